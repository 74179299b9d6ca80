"""How far one clause that fits the grammar can be taken at its word.

Its doubt is the price of the words that its rule passed over. The more telling the words that
the rule took, the more doubt it can bear.
"""

from collections.abc import Iterable
from enum import IntEnum

from assistant.language.rules import ENQUIRIES, JUDGEMENTS, SUPPOSITIONS
from assistant.language.search import Clause
from assistant.language.tokens import NAME_KINDS, NAME_PRICE, STRANGE_WORD, Lattice, Piece

_TALK = ("HEARSAY", "PAST", "SOMEDAY")
_NEGATIONS = ("NOT", "CANNOT", "IMPOSSIBLE", "NO", "FORBID", "BUT")
_QUESTION_WORDS = ("WHAT", "WHY", "HOW", "HOW_TO", "WHERE", "IS", "DOES", "WHETHER", "IS_THERE")
_WEAK_OPENINGS = ("ONLY", "NOT", "WHAT_IS")
_TIGHT = STRANGE_WORD - 0.1
_WORTH_ASKING = 4.0


class Trust(IntEnum):
    NONE = 0
    ASK = 1
    ACT = 2


def trust(clause: Clause, lattice: Lattice) -> Trust:
    if clause.rule in (None, "mention") or _negated(clause) or _only_talk(clause, lattice):
        return Trust.NONE
    if _is_a_noun(clause, lattice):
        return Trust.NONE
    doubt, allowed = doubt_of(clause), _allowance(clause, lattice)
    lost_name = any(piece.price >= NAME_PRICE for piece in clause.passed if piece.names)
    if doubt <= allowed and not lost_name:
        return Trust.ACT
    worth_asking = doubt <= allowed + _WORTH_ASKING and not is_faint(clause, lattice)
    return Trust.ASK if worth_asking else Trust.NONE


def is_faint(clause: Clause, lattice: Lattice) -> bool:
    """A lone "okay", "right" or "back", which chatter is full of."""
    if len(clause.taken) != 1 or clause.taken[0].token.end - clause.opening > 1:
        return False
    return not clause.taken[0].token.values and lattice.pieces[clause.opening].price <= 2


def may_name_the_unknown(clause: Clause) -> bool:
    """Only a clear hypothesis may: it gets the verdict that it cannot be checked."""
    inside = [piece for piece in clause.passed if piece.start > clause.opening]
    if clause.rule not in ("hypothesis", "claim") or any_of(inside, "PERSONAL"):
        return False
    plain = any("PLAINLY" in token.kinds for _, token in clause.taken)
    tidy = plain and sum(piece.price for piece in clause.passed) < STRANGE_WORD
    if any(token.known and token.values for _, token in clause.taken):
        return tidy or (
            clause.rule == "hypothesis" and not clause.has("SOME_VERB", "SOME_PARTICIPLE")
        )
    return tidy and clause.has("DOES")


def any_of(pieces: Iterable[Piece], *kinds: str) -> bool:
    return any(kind in piece.kinds for piece in pieces for kind in kinds)


def doubt_of(clause: Clause) -> float:
    """Words before an instruction cast more doubt on it than words after, small words less."""
    source = max((piece.end for piece in clause.passed if "HEARSAY" in piece.kinds), default=0)
    ahead = 2.6 if clause.has("DROP", "INCLUDE") and clause.taken[0].terminal != "NAME" else 1.5
    passed = sum(
        piece.price * (0.6 if piece.price <= 1 else ahead if piece.start < clause.opening else 1)
        for piece in clause.passed
        if piece.end > min(source, clause.opening)
    )
    return passed + sum(token.cost for _, token in clause.taken if not token.values)


def _allowance(clause: Clause, lattice: Lattice) -> float:
    terminal, _first = clause.taken[0]
    names = sum(bool(token.values) and token.known for token in clause.tokens(*NAME_KINDS))
    if is_faint(clause, lattice):
        return 1.3
    if len(clause.taken) == 1:
        return _lone_allowance(clause, lattice)
    if terminal in ("WITHOUT", "ALSO"):
        return 0.5
    if terminal in _WEAK_OPENINGS:
        return _TIGHT + STRANGE_WORD * (len(clause.taken) > 2)
    if terminal == "NAME":
        return _TIGHT + clause.has("IRRELEVANT", "EXPLAINING", "CONSEQUENCE")
    if clause.rule in ("bare_place", "loose_claim"):
        return _TIGHT
    if clause.rule == "order" and clause.has("BEFORE", "AFTER"):
        return 10  # each side is often a whole clause: "we weigh the salt before we mix"
    if clause.rule in JUDGEMENTS:
        return _TIGHT + 1.2
    return 3.1 + STRANGE_WORD * min(names, 2) + (clause.rule in ENQUIRIES)


def _lone_allowance(clause: Clause, lattice: Lattice) -> float:
    """For a clause of one phrase. "Why did you draw that?" is about the screen, so it gets more."""
    piece = lattice.pieces[clause.opening]
    if piece.price <= 3 or clause.has("NO", "DROP", "QUIT", "EXPORT"):
        return _TIGHT
    pointed = clause.rule in ("why", "help") and any_of(clause.passed, "YOU", "LINK", "THAT")
    idiom = clause.taken[0].token.end - clause.opening > 1
    return _TIGHT + (clause.has("UNDO", "REDO", "BACKWARDS") + idiom) + 3 * pointed


def _is_a_noun(clause: Clause, lattice: Lattice) -> bool:
    """As in "the exit" and "undo is great"."""
    if len(clause.taken) > 1 or not clause.has("QUIT", "EXPORT", "UNDO", "DROP", "HELP", "RETAIN"):
        return False
    start, end = clause.opening, clause.taken[0].token.end
    before, after = lattice.words[clause.start : start][-1:], lattice.words[end : clause.end][:1]
    article = [word.text for word in before] == ["the"] and not clause.has("HELP")
    return end - start == 1 and (article or [word.text for word in after] == ["is"])


def _negated(clause: Clause) -> bool:
    heavy = (piece for piece in clause.passed if piece.price > STRANGE_WORD)
    return any_of(heavy, *_NEGATIONS)


def _only_talk(clause: Clause, lattice: Lattice) -> bool:
    """Narration, hearsay, a plan for later, a reason, or a question about an instruction."""
    before = _sentence_before(clause, lattice)
    if any_of(before[-1:], "BECAUSE") and clause.rule not in ("claim", "denial"):
        return True
    if clause.rule in ENQUIRIES and not (clause.rule == "show" and is_faint(clause, lattice)):
        return False
    opening = [piece for piece in clause.passed[:1] if piece.start < clause.opening]
    if clause.has("DOES"):
        return any_of(opening, "HOW", "WHY", "HOW_MUCH")
    if clause.rule in SUPPOSITIONS and any_of(lattice.pieces, "TEST"):
        return False
    if any_of(clause.passed, *_TALK) or any_of(before[:3], *_TALK):
        return True
    asks = any_of(opening, *_QUESTION_WORDS) and (
        any_of(opening, "IS") or not any_of(opening, "PADDING")
    )
    return asks and clause.rule not in SUPPOSITIONS


def _sentence_before(clause: Clause, lattice: Lattice) -> list[Piece]:
    start = clause.start
    while start > max(0, clause.start - 30) and "STOP" not in lattice.pieces[start - 1].kinds:
        start -= 1
    return lattice.between(start, clause.start)
