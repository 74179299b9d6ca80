"""From a typed line to what it was meant to do."""

from dataclasses import replace

from assistant.language.lexing.tokens import NAME_KINDS, NAME_PRICE, STRANGE_WORD, Lattice, Token
from assistant.language.lexing.words import keys
from assistant.language.meaning.clause_meaning import Said, meaning, unchained
from assistant.language.meaning.discourse import combine
from assistant.language.meaning.guards import heed
from assistant.language.meaning.pronouns import Context, is_answer
from assistant.language.meaning.rule_families import ENQUIRIES, JUDGEMENTS, SUPPOSITIONS
from assistant.language.meaning.trust import Trust, any_of, may_name_the_unknown, trust
from assistant.language.names.lexicon import Lexicon
from assistant.language.names.long_lines import LONGEST_LINE
from assistant.language.parsing.clause_search import Clause, clauses
from assistant.language.parsing.grammar import grammar
from assistant.language.parsing.lattice import scan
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
    if (unquoted := _without_quoted_sentence(text, lattice)) != text:
        lattice = scan(unquoted, lexicon, language.vocabulary)
    for share in _REMARK_SHARES:
        found = clauses(lattice, language.start, share)
        if not all(_earns_its_unknown_names(clause, found, lattice) for clause in found):
            found = clauses(lattice.without_unknown_names(), language.start, share)
        context = Context(lattice, found, question, recent)
        if (reading := _read(context)) != Reading():
            return _with_all_else(reading, lexicon)
    return _from_names_alone(context)


def _with_all_else(reading: Reading, lexicon: Lexicon) -> Reading:
    """Fills in the other side of "age precedes everything else" and "nothing can cause age"."""
    useful = lexicon.survey.useful if lexicon.survey else ()

    def filled(act: Act) -> Act:
        if act.verb not in (Verb.ORDER, Verb.FORBID) or bool(act.causes) == bool(act.effects):
            return act
        entities = lexicon.survey.entity if lexicon.survey else {}
        own = {
            each for name in act.mentioned if name in entities for each in entities[name].attributes
        }
        others = tuple(name for name in useful if name not in own)
        return replace(act, causes=act.causes or others, effects=act.effects or others)

    options = tuple(tuple(map(filled, acts)) for acts in reading.options)
    return replace(reading, acts=tuple(map(filled, reading.acts)), options=options)


def _without_quoted_sentence(text: str, lattice: Lattice) -> str:
    """The quotes of 'test "salt causes taste"' mark no name, file or value."""
    quoted = [piece for piece in lattice.pieces if lattice.words[piece.start].quoted]
    if len(quoted) != 1 or any(piece.price >= NAME_PRICE for piece in lattice.pieces):
        return text
    word, kinds = lattice.words[quoted[0].start], grammar().vocabulary.kinds
    causal = any("PLAINLY" in kinds(each) for each in keys(word.quoted or "")[1:-1])
    if not causal or any_of(lattice.pieces[: quoted[0].start], "EXPORT", "MISSING"):
        return text
    return f"{text[: word.start]} {word.quoted} {text[word.end :]}"


def _earns_its_unknown_names(clause: Clause, line: list[Clause], lattice: Lattice) -> bool:
    """Any word can be taken for an unknown name, so only a clear clause may do so."""
    if not _unknown(clause):
        return True
    if clause.rule in SUPPOSITIONS:
        return may_name_the_unknown(clause)
    if clause.rule == "why" or clause.has("WHERE", "WRONG", "ATTRIBUTES"):
        return False  # too many everyday words follow these
    commands = clause.rule not in ENQUIRIES and clause.taken[0].terminal not in NAME_KINDS
    tidy = sum(piece.price for piece in clause.passed) < STRANGE_WORD
    plain = clause.rule not in JUDGEMENTS or clause.has("CAUSE", "JOIN")
    return tidy and plain and (commands or len(line) == 1) and trust(clause, lattice) is Trust.ACT


def _read(context: Context) -> Reading:
    heeded, sure = heed(context.clauses, context.lattice)
    unknown = tuple(dict.fromkeys(name for clause in heeded for name in _unknown(clause)))
    if any(_unknown(clause) and clause.rule not in SUPPOSITIONS for clause in heeded):
        return Reading(unknown=unknown)
    choices = _choices([token for clause in heeded for token in clause.tokens(*NAME_KINDS)])
    readings = [_acts(context, heeded, choice) for choice in (choices if sure else [{}])]
    readings = list(dict.fromkeys(filter(None, readings)))
    readings = [acts for acts in readings if not any(map(_is_circular, acts))]
    if len(readings) == 1 and sure and not _changes_the_subject(readings[0], heeded, context):
        return Reading(readings[0], unknown=unknown)
    return Reading(options=tuple(readings), unknown=unknown if sure and readings else ())


def _is_circular(act: Act) -> bool:
    """A name on both sides of a longer list is a word that was taken for a name."""
    listed = len(act.mentioned) > 2 and act.verb in (Verb.ORDER, Verb.REQUIRE)
    return listed and not set(act.causes).isdisjoint(act.effects)


def _changes_the_subject(acts: tuple[Act, ...], heeded: list[Clause], context: Context) -> bool:
    """Under a question, a bare statement starts a new study only if the whole line was clear."""
    if context.question is None or [clause.rule for clause in heeded] != ["claim"]:
        return False
    (claim,) = heeded
    unread = [piece for piece in claim.passed if piece.start < claim.opening and piece.strange]
    for other in (clause for clause in context.clauses if clause is not claim):
        unread += context.lattice.between(other.start, other.end)
    return acts[0].verb is Verb.HYPOTHESIS and sum(each.price for each in unread) >= STRANGE_WORD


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
