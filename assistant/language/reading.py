"""From a typed line to what it was meant to do."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from assistant.language.discourse import combine
from assistant.language.grammar import grammar
from assistant.language.guards import TAKE_NAMES, heed, may_name_the_unknown
from assistant.language.lattice import scan
from assistant.language.lexicon import Lexicon
from assistant.language.meaning import Said, meaning, unchained
from assistant.language.search import Clause, clauses
from assistant.language.tokens import NAME_KINDS, Lattice, Token
from assistant.model.acts import Act, Reading, Verb
from assistant.model.questions import Question

LONGEST_LINE = 4000
_STRICT, _LENIENT = 0.45, 0.95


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
    heeded, sure = heed(found, line.lattice)
    missing = tuple(name for clause in heeded for name in _unknown(clause))
    if any(_unknown(clause) and not may_name_the_unknown(clause) for clause in heeded):
        return Reading(unknown=missing if sure else ())
    names = [token for clause in heeded for token in clause.tokens(*NAME_KINDS)]
    readings = [_acts(line, heeded, choice) for choice in _choices(names)]
    readings = list(dict.fromkeys(filter(None, readings)))
    if len(readings) == 1 and sure:
        return Reading(readings[0], unknown=missing)
    return Reading(options=tuple(readings))


def _unknown(clause: Clause) -> list[str]:
    return [token.values[0] for _, token in clause.taken if not token.known]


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
    said = [each for clause in heeded for each in _said(line, clause, choice)]
    asks = any(word.text == "?" for word in line.lattice.words)
    return combine(said, line.question, asks)


def _said(line: _Line, clause: Clause, choice: dict[Token, str]) -> list[Said]:
    own = _names_outside(clause, line.lattice)
    bare = clause.rule in TAKE_NAMES and not clause.has("CAUSE")
    asked = line.question.names if line.question else ()
    referents = own or (() if bare and asked else line.recent or asked)

    def resolve(token: Token) -> tuple[str, ...]:
        return (choice.get(token, token.values[0]),) if token.values else referents

    resolved = bare or all(map(resolve, clause.tokens(*NAME_KINDS)))
    said = meaning(clause, line.lattice, resolve) if resolved else None
    if said is None:
        return []
    if bare and not said.act.mentioned and (own or _points(clause)):
        return [replace(said, act=replace(said.act, names=referents))]
    return unchained(said, resolve)


def _points(clause: Clause) -> bool:
    return clause.has("PRONOUN") or any("PRONOUN" in piece.kinds for piece in clause.passed)


def _names_outside(clause: Clause, lattice: Lattice) -> tuple[str, ...]:
    """The names before the clause, in the same line: "humidity is junk, drop it"."""
    pieces = lattice.pieces[max(0, clause.start - 20) : clause.start]
    return tuple({piece.names[0]: None for piece in pieces if piece.names and piece.price >= 5})
