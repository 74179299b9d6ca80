"""Decides how far the clauses that fit the grammar can be taken at their word."""

from collections.abc import Iterable
from enum import IntEnum

from assistant.language.search import Clause
from assistant.language.tokens import NAME_KINDS, NAME_PRICE, STRANGE_WORD, Lattice, Piece

ENQUIRIES = frozenset(
    ["why", "effect", "causes_of", "effects_of", "optimise", "experiment", "show", "query", "help"]
)
REACTIONS = frozenset(["yes", "no", "approve", "acknowledge", "disapprove", "unsure"])
TAKE_NAMES = frozenset(
    [
        "exclude",
        "include",
        "discard",
        "retain",
        "place",
        "bare_place",
        "keep",
        "reverse",
        "remove",
        "why",
    ]
)
"""Rules that can go without names, and then take those said before them or those asked about."""
_SUPPOSITIONS = frozenset(["hypothesis", "claim", "check", "explore"])
_TALK = ("HEARSAY", "PAST", "SOMEDAY")
_NEGATIONS = ("NOT", "CANNOT", "IMPOSSIBLE", "NO", "FORBID", "BUT")
_QUESTION_WORDS = ("WHAT", "WHY", "HOW", "HOW_TO", "WHERE", "IS", "DOES", "WHETHER", "IS_THERE")
_WORTH_ASKING = 4.0


class Trust(IntEnum):
    NONE = 0
    ASK = 1
    ACT = 2


def heed(found: list[Clause], lattice: Lattice) -> tuple[list[Clause], bool]:
    """The clauses that count, and whether they are clear enough to act on without asking."""
    trusted = [(clause, trust(clause, lattice)) for clause in found]
    clear = [clause for clause, level in trusted if level is Trust.ACT]
    hazy = [clause for clause, level in trusted if level is Trust.ASK]
    rest = [clause for clause in found if clause not in clear]
    if all(_is_slight(clause, lattice) for clause in clear):
        if not clear or any(clause.has("NAME", "CAUSE", "MENTIONED") for clause in hazy):
            return hazy, False
        if any(_outweighs(other, clear, lattice) for other in rest):
            return ([], False) if all(map(_is_faint, clear)) else (clear, False)
    return clear, not _leaves_names_out(clear, rest) and not _may_be_more(clear, rest, lattice)


def trust(clause: Clause, lattice: Lattice) -> Trust:
    if clause.rule in (None, "mention") or _negated(clause) or _only_talk(clause, lattice):
        return Trust.NONE
    doubt, allowed = _doubt(clause), _allowance(clause)
    lost_name = any(piece.price >= NAME_PRICE for piece in clause.passed if piece.names)
    if doubt <= allowed and not (lost_name and clause.rule not in ENQUIRIES):
        return Trust.ACT
    return Trust.ASK if doubt <= allowed + _WORTH_ASKING else Trust.NONE


def may_name_the_unknown(clause: Clause) -> bool:
    """Only a clear hypothesis may: it gets the verdict that it cannot be checked."""
    inside = [piece for piece in clause.passed if piece.start > clause.opening]
    if clause.rule not in ("hypothesis", "claim") or _any(inside, "PERSONAL"):
        return False
    plain = any("PLAINLY" in token.kinds for _, token in clause.taken)
    tidy = plain and sum(piece.price for piece in clause.passed) < STRANGE_WORD
    if any(token.known and token.values for _, token in clause.taken):
        return tidy or (clause.rule == "hypothesis" and not clause.has("SOME_VERB"))
    return tidy and clause.has("DOES")


def _any(pieces: Iterable[Piece], *kinds: str) -> bool:
    return any(kind in piece.kinds for piece in pieces for kind in kinds)


def _doubt(clause: Clause) -> float:
    """Words before an instruction cast more doubt on it than words after."""
    source = max((piece.end for piece in clause.passed if "HEARSAY" in piece.kinds), default=0)
    heeded = [piece for piece in clause.passed if piece.end > min(source, clause.opening)]
    passed = sum(
        piece.price * (0.6 if piece.price <= 1 else 1.5 if piece.start < clause.opening else 1)
        for piece in heeded
    )
    return passed + sum(token.cost for _, token in clause.taken if not token.values)


def _allowance(clause: Clause) -> float:
    """The more of a clause the grammar accounts for, the more stray words it can bear."""
    if clause.rule in ("exclude", "include", "filter") and clause.taken[0].terminal in _TERSE:
        return 1.9 + 2 * (len(clause.taken) > 2)
    if clause.rule in ("yes", "no") and clause.opening == 0:
        return 4.5
    if _is_faint(clause):
        return 0.5
    if clause.rule in ("include", "exclude", "place") and clause.taken[0].terminal == "NAME":
        return 2.9 - 1.0 * clause.has("INCLUDE", "RETAIN", "RIGHT")
    if len(clause.taken) == 1 and clause.rule not in ENQUIRIES | {"unsure"}:
        return 1.9 + (clause.taken[0].token.end - clause.opening > 1)
    names = sum(bool(token.values) and token.known for _, token in clause.taken)
    return 2.1 + 2 * min(names, 2) + (len(clause.taken) > 1) + (clause.rule in ENQUIRIES)


_TERSE = ("NO", "NOT", "WITHOUT", "ALSO", "ONLY")


def _is_faint(clause: Clause) -> bool:
    """A lone "okay", "right" or "show", which chatter is full of."""
    lone = (
        len(clause.taken) == 1
        and clause.taken[0].token.end - clause.opening == 1
        and clause.opening == clause.start
    )
    return clause.rule == "acknowledge" or (lone and clause.rule in ("approve", "show"))


def _is_slight(clause: Clause, lattice: Lattice) -> bool:
    return clause.rule in REACTIONS or clause.rule == "spare" or _is_faint(clause)


def _outweighs(remark: Clause, answers: list[Clause], lattice: Lattice) -> bool:
    """In "yes, but ..." and "right, the printer is jammed", the point is in the other part."""
    weight = sum(piece.price for piece in lattice.between(remark.start, remark.end))
    if all(map(_is_faint, answers)):
        return weight >= STRANGE_WORD
    agreed = all(answer.rule in ("yes", "approve") for answer in answers)
    opposed = _any(lattice.between(max(remark.start - 1, 0), remark.start + 1), "EXCEPT")
    return agreed and opposed and weight > STRANGE_WORD


def _leaves_names_out(clear: list[Clause], rest: list[Clause]) -> bool:
    """A name that stands alone beside an instruction was probably meant to be part of it."""
    tokens = [token for clause in clear for token in clause.tokens(*NAME_KINDS)]
    if not all(token.values for token in tokens):
        return False  # a pronoun stands for it
    if not tokens and all(clause.rule in TAKE_NAMES | REACTIONS for clause in clear):
        return False
    lone = [
        clause for clause in rest if sum(piece.price for piece in clause.passed) <= STRANGE_WORD
    ]
    used = {token.values for token in tokens}
    return any(token.values not in used for clause in lone for token in clause.tokens("MENTIONED"))


def _may_be_more(clear: list[Clause], rest: list[Clause], lattice: Lattice) -> bool:
    """Whether a part that was not understood gives an order of its own."""
    if any(clause.rule == "claim" for clause in clear) and len(clear) == 1:
        return any(_any(lattice.between(c.start, c.end)[:2], "PUT", "FORCE", "DROP") for c in rest)
    return False


def _negated(clause: Clause) -> bool:
    if clause.rule == "no":
        return False
    return _any((piece for piece in clause.passed if piece.price > STRANGE_WORD), *_NEGATIONS)


def _only_talk(clause: Clause, lattice: Lattice) -> bool:
    """Narration, hearsay, a plan for later, a reason, or a question about an instruction."""
    before = _sentence_before(clause, lattice)
    if _any(before[-1:], "BECAUSE") and clause.rule not in ("claim", "denial"):
        return True
    if clause.rule in ENQUIRIES:
        return False
    if clause.rule in _SUPPOSITIONS and (clause.has("DOES") or _any(lattice.pieces, "TEST")):
        return False
    if _any(clause.passed, *_TALK) or _any(before[:3], *_TALK):
        return True
    opening = [piece for piece in clause.passed[:1] if piece.start < clause.opening and piece.price]
    return _any(opening, *_QUESTION_WORDS) and clause.rule not in _SUPPOSITIONS


def _sentence_before(clause: Clause, lattice: Lattice) -> list[Piece]:
    start = clause.start
    while start > max(0, clause.start - 30) and "STOP" not in lattice.pieces[start - 1].kinds:
        start -= 1
    return lattice.between(start, clause.start)
