"""From a typed line to what it was meant to do."""

from dataclasses import replace

from assistant.language.discourse import combine
from assistant.language.grammar import grammar
from assistant.language.guards import heed
from assistant.language.lattice import scan
from assistant.language.lexicon import Lexicon
from assistant.language.long_lines import LONGEST_LINE
from assistant.language.meaning import Said, meaning, unchained
from assistant.language.reference import Context, is_answer
from assistant.language.search import Clause, clauses
from assistant.language.tokens import NAME_KINDS, NAME_PRICE, Token
from assistant.language.trust import any_of, may_name_the_unknown
from assistant.model.acts import Act, Reading, Verb
from assistant.model.questions import Question

_REMARK_SHARES = (0.45, 0.95)
"""First what fits well; failing that, whatever fits at all."""
_MOST_OPTIONS = 6


def understand(
    text: str, lexicon: Lexicon, question: Question | None = None, recent: tuple[str, ...] = ()
) -> Reading:
    """`recent` holds the names last spoken of, which "it" and "them" stand for."""
    if len(text) > LONGEST_LINE:
        return Reading(too_long=True)
    language = grammar()
    lattice = scan(text, lexicon, language.vocabulary)
    for share in _REMARK_SHARES:
        context = Context(lattice, clauses(lattice, language.start, share), question, recent)
        if (reading := _read(context)) != Reading():
            return reading
    return _from_names_alone(context)


def _read(context: Context) -> Reading:
    heeded, sure = heed(context.clauses, context.lattice)
    unknown = tuple(dict.fromkeys(name for clause in heeded for name in _unknown(clause)))
    if any(_unknown(clause) and not may_name_the_unknown(clause) for clause in heeded):
        chatter = all(clause.rule in ("claim", "hypothesis") for clause in heeded)
        return Reading(unknown=unknown if sure and not chatter else ())
    choices = _choices([token for clause in heeded for token in clause.tokens(*NAME_KINDS)])
    readings = [_acts(context, heeded, choice) for choice in (choices if sure else [{}])]
    readings = list(dict.fromkeys(filter(None, readings)))
    if len(readings) == 1 and sure:
        return Reading(readings[0], unknown=unknown)
    return Reading(options=tuple(readings), unknown=unknown if sure and readings else ())


def _unknown(clause: Clause) -> list[str]:
    return [token.values[0] for _, token in clause.taken if not token.known]


def _choices(names: list[Token]) -> list[dict[Token, str]]:
    """The best match of every name, then each near tie in turn."""
    others = [
        {token: token.values[rank]}
        for rank in range(1, _MOST_OPTIONS)
        for token in names
        if rank < len(token.values)
    ]
    return [{}, *others][:_MOST_OPTIONS]


def _acts(context: Context, heeded: list[Clause], choice: dict[Token, str]) -> tuple[Act, ...]:
    said = [each for clause in heeded for each in _said(context, clause, choice)]
    asks = any(word.text == "?" for word in context.lattice.words)
    return combine(said, context.question, asks)


def _said(context: Context, clause: Clause, choice: dict[Token, str]) -> list[Said]:
    referents = context.referents(clause)

    def resolve(token: Token) -> tuple[str, ...]:
        named = (choice.get(token, token.values[0]),) if token.values else referents
        return (*named, *context.lattice.listed_after(token))

    resolved = is_answer(clause) or all(map(resolve, clause.tokens(*NAME_KINDS)))
    said = meaning(clause, context.lattice, resolve) if resolved else None
    if said is None:
        return []
    if is_answer(clause) and not said.act.mentioned:
        return [replace(said, act=replace(said.act, names=referents))]
    return unchained(said, resolve)


def _from_names_alone(context: Context) -> Reading:
    """The nearest readings of a line in which little but the names was understood."""
    pieces = context.lattice.between(0, len(context.lattice.words))
    names = [piece.names[0] for piece in pieces if piece.names and piece.price >= NAME_PRICE]
    alone = all(piece.names or piece.price <= 1 or "STOP" in piece.kinds for piece in pieces)
    asks = any_of(pieces[:1], "DOES", "IS") or any_of(pieces, "TEST", "AFFECTS")
    if len(set(names)) == len(names) == 2 and (alone or asks):
        first, second = (names[0],), (names[-1],)
        acts = [Act(Verb.HYPOTHESIS, first, second), Act(Verb.HYPOTHESIS, second, first)]
        acts.append(Act(Verb.WHY, names=first + second))
    elif alone and len(names) == 1:
        acts = [
            Act(verb, names=(names[0],)) for verb in (Verb.SHOW, Verb.CAUSES_OF, Verb.EFFECTS_OF)
        ]
    else:
        acts = []
    return Reading(options=tuple((act,) for act in acts))
