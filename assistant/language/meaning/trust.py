"""How far one clause that fits the grammar can be taken at its word.

Its doubt is the price of the words that its rule passed over. The more telling the words that
the rule took, the more doubt it can bear.
"""

from collections.abc import Iterable
from enum import IntEnum

from assistant.language.lexing.tokens import NAME_KINDS, NAME_PRICE, STRANGE_WORD, Lattice, Piece
from assistant.language.meaning.rule_families import ENQUIRIES, JUDGEMENTS, SUPPOSITIONS
from assistant.language.parsing.clause_search import Clause

_TALK = ("HEARSAY", "PAST", "SOMEDAY", "SMALL_TALK")
_NEGATIONS = ("NOT", "CANNOT", "IMPOSSIBLE", "NO", "FORBID", "BUT")
_QUESTION_WORDS = ("WHAT", "WHY", "HOW", "HOW_TO", "WHERE", "IS", "DOES", "WHETHER", "IS_THERE")
_WEAK_OPENINGS = ("ONLY", "NOT", "WHAT_IS", "OPTION")
_RIVALS = {
    "claim": ("BEFORE", "AFTER"),
    "include": ("EXPLAINING", "CONSEQUENCE", "DROP", "OUT"),
    "exclude": ("INCLUDE", "RETAIN", "EXPLAINING", "CONSEQUENCE"),
    "place": ("DROP", "OUT", "EXPLAINING", "CONSEQUENCE"),
    "remove": ("BACKWARDS", "REVERSE", "RETAIN"),
    "keep": ("BACKWARDS", "REVERSE", "DROP"),
    "causes_of": ("AFFECTS", "DEPENDS_ON"),
}
"""For each rule, the weighty words that it may not pass over."""
_CLASHES = (
    ("NO", "KNOW"),
    ("LAST", "FIRST"),
    ("SET_ASIDE", "WHETHER"),
    ("AFTER", "EARLIER"),
    ("BEFORE", "LATER"),
)
"""A word taken, and a small word that changes its sense: "no way for me to know"."""
_VERDICTS_ON_A_NAME = ("IRRELEVANT", "EXPLAINING", "CONSEQUENCE", "RANDOMISED", "HIDDEN_CAUSE")
_ORDERS = ("EXPORT", "DROP", "INCLUDE", "REVERSE", "PUT", "RETAIN")
_TIGHT = STRANGE_WORD - 0.1
_WORTH_ASKING = 4.0


class Trust(IntEnum):
    NONE = 0
    ASK = 1
    ACT = 2


def trust(clause: Clause, lattice: Lattice) -> Trust:
    if clause.rule in (None, "mention") or _negated(clause) or _only_talk(clause, lattice):
        return Trust.NONE
    if _is_a_noun(clause, lattice) or _is_a_habit(clause, lattice) or _asks_nothing(clause):
        return Trust.NONE
    doubt, allowed = doubt_of(clause), _allowance(clause, lattice)
    named = {token.values for _, token in clause.taken}
    others = [piece for piece in _after_the_source(clause) if piece.names not in named]
    lost_name = any(piece.names and piece.price >= NAME_PRICE for piece in others)
    if doubt <= allowed and not lost_name and not _passes_a_rival(clause):
        return Trust.ACT
    worth_asking = doubt <= allowed + _WORTH_ASKING and not is_faint(clause, lattice)
    return Trust.ASK if worth_asking else Trust.NONE


def _passes_a_rival(clause: Clause) -> bool:
    """In "take salt out of the inputs", the word left over would make it another act."""
    if any(clause.has(taken) and any_of(clause.passed, left) for taken, left in _CLASHES):
        return True
    telling = [piece for piece in clause.passed if piece.price > STRANGE_WORD]
    return any_of(telling, *_RIVALS.get(clause.rule or "", ()))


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
            clause.rule == "hypothesis" and not clause.has("SOME_VERB", "SOME_PARTICIPLE", "BY")
        )
    return tidy and clause.has("DOES")


def any_of(pieces: Iterable[Piece], *kinds: str) -> bool:
    return any(kind in piece.kinds for piece in pieces for kind in kinds)


def doubt_of(clause: Clause) -> float:
    """Words before an instruction cast more doubt on it than words after, small words less."""
    ahead = 2.6 if clause.has("DROP", "INCLUDE") and clause.taken[0].terminal != "NAME" else 1.5
    passed = sum(
        piece.price * (0.6 if piece.price <= 1 else ahead if piece.start < clause.opening else 1)
        for piece in _after_the_source(clause)
    )
    return passed + sum(token.cost for _, token in clause.taken if not token.values)


def _after_the_source(clause: Clause) -> list[Piece]:
    """The words passed over, but for those of "the baker says"."""
    source = max((piece.end for piece in clause.passed if "HEARSAY" in piece.kinds), default=0)
    return [piece for piece in clause.passed if piece.end > min(source, clause.opening)]


def _allowance(clause: Clause, lattice: Lattice) -> float:
    terminal = clause.taken[0].terminal
    names = sum(bool(token.values) and token.known for token in clause.tokens(*NAME_KINDS))
    if is_faint(clause, lattice):
        return 0.5 if clause.rule == "show" else 1.3
    if len(clause.taken) == 1:
        return _lone_allowance(clause, lattice)
    if terminal in ("WITHOUT", "ALSO") or clause.has("SAID_NO"):
        return 0.5
    if terminal in _WEAK_OPENINGS:
        return _TIGHT + STRANGE_WORD * (len(clause.taken) > 2)
    if terminal == "NAME":
        return _TIGHT + clause.has(*_VERDICTS_ON_A_NAME) + clause.has("NOT_A")
    if clause.rule in ("bare_place", "loose_claim") or (terminal == "PUT" and clause.has("ADDED")):
        return _TIGHT
    if clause.rule == "order" and clause.has("BEFORE", "AFTER"):
        return 10  # each side is often a whole clause: "we weigh the salt before we mix"
    if clause.rule in JUDGEMENTS:
        return _TIGHT + 1.2
    return 3.1 + STRANGE_WORD * min(names, 2) + (clause.rule in ENQUIRIES)


def _lone_allowance(clause: Clause, lattice: Lattice) -> float:
    """For a clause of one phrase. "Why did you draw that?" is about the screen, so it gets more."""
    piece, length = lattice.pieces[clause.opening], clause.taken[0].token.end - clause.opening
    if piece.price <= 3 or clause.has("NO", "DROP", "QUIT", "EXPORT"):
        return _TIGHT + (length > 2)
    idiom = length > 1 + (clause.rule == "why")  # "why is" opens many an idle question
    pointed = clause.rule in ("why", "help") and any_of(clause.passed, "YOU", "LINK", "THAT")
    return _TIGHT + (clause.has("UNDO", "REDO", "BACKWARDS") + idiom) + 3 * pointed


def _is_a_noun(clause: Clause, lattice: Lattice) -> bool:
    """As in "the exit" and "undo is great"."""
    if len(clause.taken) > 1 or not clause.has("QUIT", "EXPORT", "UNDO", "DROP", "HELP", "RETAIN"):
        return False
    start, end = clause.opening, clause.taken[0].token.end
    before, after = lattice.words[clause.start : start][-1:], lattice.words[end : clause.end][:1]
    article = [word.text for word in before] == ["the"] and not clause.has("HELP")
    return end - start == 1 and (article or [word.text for word in after] == ["is"])


def _is_a_habit(clause: Clause, lattice: Lattice) -> bool:
    """As in "we export our bread to Belgium". "We drop salt" has nothing left over."""
    doer = any_of(lattice.shreds[clause.start : clause.opening][-1:], "DOER")
    terminal, strange = clause.taken[0].terminal, any(piece.strange for piece in clause.passed)
    return doer and (terminal == "BACKWARDS" or (terminal in _ORDERS and strange))


def _asks_nothing(clause: Clause) -> bool:
    """ "Is that one solid?" asks why, and "that one is solid" does not."""
    subject = [piece for piece in clause.passed if piece.start < clause.opening]
    return clause.has("GROUNDS") and any_of(subject, "PRONOUN", "LINK", "DIRECTION")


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
        any_of(opening, "IS", "WHAT") or not any_of(opening, "PADDING") or clause.has("WANT")
    )
    return asks and clause.rule not in SUPPOSITIONS


def _sentence_before(clause: Clause, lattice: Lattice) -> list[Piece]:
    start = clause.start
    while start > max(0, clause.start - 30) and "STOP" not in lattice.pieces[start - 1].kinds:
        start -= 1
    return lattice.between(start, clause.start)
