"""From a typed line to what it was meant to do."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from assistant.language.discourse import combine
from assistant.language.grammar import grammar
from assistant.language.guards import Trust, trust
from assistant.language.lattice import scan
from assistant.language.lexicon import Lexicon
from assistant.language.meaning import Said, meaning
from assistant.language.search import Clause, clauses
from assistant.language.tokens import Lattice, Token
from assistant.model.acts import Act, Reading, Verb
from assistant.model.questions import Question

LONGEST_LINE = 4000
_STRICT, _LENIENT = 0.45, 0.95
_BARE = frozenset(
    "exclude include discard retain place bare_place keep reverse remove why unsure".split()
)
"""Rules that can go without names: the dialogue then takes those of its question."""


@dataclass(frozen=True)
class _Line:
    lattice: Lattice
    question: Question | None
    recent: tuple[str, ...]


def understand(
    text: str, lexicon: Lexicon, question: Question | None = None, recent: tuple[str, ...] = ()
) -> Reading:
    """`recent` holds the names last spoken of, which "it" and "them" stand for."""
    if len(text) > LONGEST_LINE:
        return Reading(too_long=True)
    language = grammar()
    line = _Line(scan(text, lexicon, language.vocabulary), question, recent)
    reading = _read(line, clauses(line.lattice, language.start, _STRICT))
    if reading == Reading():
        reading = _read(line, clauses(line.lattice, language.start, _LENIENT))
    return reading


def _read(line: _Line, found: list[Clause]) -> Reading:
    trusts = [trust(clause, line.lattice) for clause in found]
    level = max((t for c, t in zip(found, trusts) if c.rule != "mention"), default=Trust.NONE)
    heeded = [clause for clause, each in zip(found, trusts, strict=True) if each >= max(level, 1)]
    names = [token for clause in heeded for token in clause.tokens("CAUSE", "EFFECT", "NAME")]
    unknown = [clause for clause in heeded if _unknown(clause)]
    missing = tuple(
        name for clause in unknown if clause.rule != "mention" for name in _unknown(clause)
    )
    if any(
        not _may_name_the_unknown(clause, line) for clause in unknown if clause.rule != "mention"
    ):
        return Reading(unknown=missing if level is Trust.ACT else ())
    readings = [_acts(line, heeded, choice) for choice in _choices(names)]
    readings = list(dict.fromkeys(filter(None, readings)))
    if len(readings) == 1 and level is Trust.ACT:
        return Reading(readings[0], unknown=missing)
    return Reading(options=tuple(readings))


def _unknown(clause: Clause) -> list[str]:
    return [token.values[0] for _, token in clause.taken if not token.known]


def _may_name_the_unknown(clause: Clause, line: _Line) -> bool:
    """Only a clear hypothesis may: it gets the verdict that it cannot be checked."""
    if clause.rule not in ("hypothesis", "claim"):
        return False
    if any(
        "PERSONAL" in piece.kinds
        for piece in clause.passed
        if piece.start > clause.taken[0].token.start
    ):
        return False
    tidy = sum(piece.price for piece in clause.passed) < 2
    if any(token.known and token.values for _, token in clause.taken):
        return tidy or clause.rule == "hypothesis"
    return tidy and clause.has("DOES") and clause.has("AFFECTS")


def _choices(names: list[Token]) -> Iterator[dict[Token, str]]:
    """The best match of every name, then each near tie in turn."""
    yield {}
    tied = [token for token in names if len(token.values) > 1][:3]
    others = [
        {token: token.values[rank]}
        for rank in range(1, 5)
        for token in tied
        if rank < len(token.values)
    ]
    yield from others[:5]


def _acts(line: _Line, heeded: list[Clause], choice: dict[Token, str]) -> tuple[Act, ...]:
    said = [each for clause in heeded if (each := _said(line, clause, choice))]
    asks = any(word.text == "?" for word in line.lattice.words)
    return combine(said, line.question, asks)


def _said(line: _Line, clause: Clause, choice: dict[Token, str]) -> Said | None:
    own = _names_outside(clause, line.lattice)
    bare = clause.rule in _BARE and not clause.has("CAUSE")
    asked = line.question.names if line.question else ()
    referents = own or (() if bare and asked else line.recent or asked)

    def resolve(token: Token) -> tuple[str, ...]:
        return (choice.get(token, token.values[0]),) if token.values else referents

    if not bare and not all(map(resolve, clause.tokens("CAUSE", "EFFECT", "NAME"))):
        return None
    said = meaning(clause, line.lattice, resolve)
    if (
        said
        and bare
        and not said.act.mentioned
        and _points(clause)
        and said.act.verb is not Verb.UNSURE
    ):
        return replace(said, act=replace(said.act, names=referents))
    return said


def _points(clause: Clause) -> bool:
    return any("PRONOUN" in piece.kinds for piece in clause.passed)


def _names_outside(clause: Clause, lattice: Lattice) -> tuple[str, ...]:
    """The names before the clause, in the same line: "humidity is junk, drop it"."""
    pieces = lattice.pieces[max(0, clause.start - 20) : clause.start]
    return tuple({piece.names[0]: None for piece in pieces if piece.names and piece.price >= 5})
