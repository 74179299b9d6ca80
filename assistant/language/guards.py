"""Decides how far a clause that fits the grammar can be taken at its word."""

from enum import IntEnum

from assistant.language.search import Clause
from assistant.language.tokens import Lattice, Piece

ENQUIRIES = frozenset("why effect causes_of effects_of optimise experiment show query help".split())
_SUPPOSITIONS = frozenset(["hypothesis", "claim", "check", "explore"])
_TALK = frozenset(["HEARSAY", "PAST", "SOMEDAY"])
_NEGATIONS = frozenset(["NOT", "CANNOT", "IMPOSSIBLE", "NO", "FORBID", "EXCEPT"])
_QUESTION_WORDS = frozenset(["WHAT", "WHY", "HOW", "HOW_TO", "WHERE", "IS", "WHETHER", "IS_THERE"])


class Trust(IntEnum):
    NONE = 0
    ASK = 1
    ACT = 2


def trust(clause: Clause, lattice: Lattice) -> Trust:
    if clause.rule is None or _negated(clause) or _only_talk(clause, lattice):
        return Trust.NONE
    doubt = _doubt(clause, lattice)
    names = sum(bool(token.values) and token.known for _, token in clause.taken)
    allowed = 1.9 + 2 * min(names, 2) + (len(clause.taken) > 1) + (clause.rule in ENQUIRIES)
    lost_name = any(piece.names and piece.price >= 5 for piece in clause.passed)
    if doubt <= allowed and not (lost_name and clause.rule not in ENQUIRIES):
        return Trust.ACT
    return Trust.ASK if doubt <= allowed + 4 else Trust.NONE


def _doubt(clause: Clause, lattice: Lattice) -> float:
    """Words before an instruction cast more doubt on it than words after."""
    first = clause.taken[0].token.start
    passed = sum(piece.price * (1.5 if piece.start < first else 1) for piece in clause.passed)
    return passed + sum(token.cost for _, token in clause.taken if not token.values)


def _negated(clause: Clause) -> bool:
    return any(piece.price > 2 and _is(piece, _NEGATIONS) for piece in clause.passed)


def _is(piece: Piece, kinds: frozenset[str]) -> bool:
    return not kinds.isdisjoint(piece.kinds)


def _only_talk(clause: Clause, lattice: Lattice) -> bool:
    """Narration, hearsay, a plan for later, a reason, or a question about an instruction."""
    before = _sentence_before(clause, lattice)
    if before and "BECAUSE" in before[-1].kinds and clause.rule not in ("claim", "denial"):
        return True
    if clause.rule in ENQUIRIES:
        return False
    if clause.rule in _SUPPOSITIONS and (clause.has("TEST", "DOES") or _checked(lattice)):
        return False
    if any(_is(piece, _TALK) for piece in clause.passed):
        return True
    if any(_is(piece, _TALK) for piece in before[:3]):
        return True
    opening = [piece for piece in clause.passed if piece.start < clause.taken[0].token.start]
    asks = bool(opening) and _is(opening[0], _QUESTION_WORDS)
    return asks and clause.rule not in _SUPPOSITIONS


def _checked(lattice: Lattice) -> bool:
    return any("TEST" in piece.kinds for piece in lattice.pieces)


def _sentence_before(clause: Clause, lattice: Lattice) -> list[Piece]:
    start = clause.start
    while start > max(0, clause.start - 30) and "STOP" not in lattice.pieces[start - 1].kinds:
        start -= 1
    return list(dict.fromkeys(lattice.pieces[start : clause.start]))
