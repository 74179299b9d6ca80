"""What the grammar makes of a whole line, and which words it could not account for."""

from dataclasses import dataclass, replace

from assistant.language.lexing.tokens import NAME_KINDS, Lattice, Piece, Token, any_of
from assistant.language.meaning.clause_meaning import ClauseAct, meaning, unchained
from assistant.language.meaning.discourse import combine
from assistant.language.meaning.pronouns import Context, is_answer
from assistant.language.parsing.clause_search import Clause, clauses
from assistant.language.parsing.grammar import grammar
from assistant.model.acts import Act, Verb
from assistant.model.questions import Question

_REMARK_SHARE = 0.45
_MOST_READINGS = 6
_MARKS = frozenset({"STOP", "PAUSE"})


@dataclass(frozen=True)
class Parsed:
    readings: tuple[tuple[Act, ...], ...]
    """More than one where a name is a near tie, the best first."""
    unknown: tuple[str, ...]
    """Words that stand where a name should, and match none."""
    passed: tuple[Piece, ...]
    """The words inside its clauses that no rule took."""
    remarks: tuple[Piece, ...]
    """The words of the clauses that fit no rule."""
    taken: tuple[Token, ...]
    quotes_the_unknown: bool
    """Then the expert meant those very words."""

    @property
    def is_whole(self) -> bool:
        """Whether all that was left over is articles, politeness and the like."""
        left = self.passed + self.remarks
        return all(piece.price == 0 or not _MARKS.isdisjoint(piece.kinds) for piece in left)


def parse(lattice: Lattice, question: Question | None, recent: tuple[str, ...]) -> Parsed:
    """Any word can be taken for an unknown name, so that must leave nothing else unexplained."""
    parsed = _parse(lattice, question, recent)
    is_a_question = [word.text for word in lattice.words[:1]] in (["do"], ["does"])
    is_idle = len(parsed.unknown) > 1 and not lattice.names and not is_a_question
    if parsed.unknown and (is_idle or not parsed.is_whole):
        return _parse(lattice.without_unknown_names(), question, recent)
    return parsed


def _parse(lattice: Lattice, question: Question | None, recent: tuple[str, ...]) -> Parsed:
    found = clauses(lattice, grammar().start, _REMARK_SHARE)
    context = Context(lattice, found, question, recent)
    heeded = [each for each in found if _may_be_an_act(each, lattice) and _said(context, each, {})]
    names = [token for clause in heeded for token in clause.tokens(*NAME_KINDS)]
    asks = any(word.text == "?" for word in lattice.words)
    readings = (
        combine(
            [each for clause in heeded for each in _said(context, clause, choice)], question, asks
        )
        for choice in _choices(names)
    )
    taken = tuple(token for clause in heeded for _, token in clause.taken)
    keeps_its_lists = sum(bool(lattice.listed_after(each)) for each in names) == len(lattice.elided)
    return Parsed(
        tuple(
            {
                acts: None
                for acts in readings
                if acts and keeps_its_lists and not any(map(_is_circular, acts))
            }
        ),
        tuple({name: None for token in taken if not token.known for name in token.values}),
        tuple(piece for clause in heeded for piece in clause.passed),
        tuple(
            piece
            for each in found
            if each not in heeded
            for piece in lattice.between(each.start, each.end)
        ),
        taken,
        any(not each.known and lattice.words[each.start].quoted for each in taken),
    )


def _may_be_an_act(clause: Clause, lattice: Lattice) -> bool:
    gives_a_reason = any_of(lattice.pieces[: clause.start][-1:], "BECAUSE")
    return clause.rule in ("claim", "denial") or not (
        gives_a_reason or clause.rule in (None, "mention")
    )


def _is_circular(act: Act) -> bool:
    """A name on both sides of a longer list is a word that was taken for a name."""
    listed = len(act.mentioned) > 2 and act.verb in (Verb.ORDER, Verb.REQUIRE)
    return listed and not set(act.causes).isdisjoint(act.effects)


def _choices(names: list[Token]) -> list[dict[Token, str]]:
    """The best match of every name, then each near tie in turn."""
    others = [
        {token: token.values[rank]}
        for rank in range(1, _MOST_READINGS)
        for token in names
        if rank < len(token.values)
    ]
    return [{}, *others][:_MOST_READINGS]


def _said(context: Context, clause: Clause, choice: dict[Token, str]) -> list[ClauseAct]:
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
