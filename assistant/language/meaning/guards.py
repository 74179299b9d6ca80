"""Decides which clauses of a line count, and whether to act on them or to ask first."""

from assistant.language.lexing.tokens import NAME_KINDS, STRANGE_WORD, Lattice
from assistant.language.meaning.rule_families import ANSWERS, ENQUIRIES, PROPS, REACTIONS
from assistant.language.meaning.trust import Trust, any_of, doubt_of, is_faint, trust
from assistant.language.parsing.clause_search import Clause


def heed(found: list[Clause], lattice: Lattice) -> tuple[list[Clause], bool]:
    """The clauses that count, and whether they are clear enough to act on."""
    if _is_taken_back(lattice):
        return [], True
    by_trust: dict[Trust, list[Clause]] = {level: [] for level in Trust}
    for clause in found:
        level = Trust.NONE if _is_lost_in_talk(clause, found, lattice) else trust(clause, lattice)
        by_trust[level].append(clause)
    clear, hazy = by_trust[Trust.ACT], by_trust[Trust.ASK]
    rest = hazy + by_trust[Trust.NONE]
    minor = REACTIONS | PROPS | {"choose"}
    pending = [each for each in hazy if each.rule not in minor and not _repeats(each, clear)]
    if not clear or (pending and all(_is_slight(clause, lattice) for clause in clear)):
        return hazy, False
    if [each.rule for each in clear] == ["no"] and any(map(_is_a_negated_order, rest)):
        return [], True
    if all(_is_a_word(clause, lattice) for clause in clear):
        return [] if any(_weight(each, lattice) >= STRANGE_WORD for each in rest) else clear, True
    if orders := [clause for clause in pending if _is_another_order(clause, clear)]:
        return sorted(clear + orders, key=lambda clause: clause.start), False
    doubts = (_objects, _loses_a_list, _leaves_names_out, _may_be_an_order)
    return clear, not any(doubt(clear, rest, lattice) for doubt in doubts)


def _is_taken_back(lattice: Lattice) -> bool:
    """As in "we could flip it, but let's not"."""
    last = max((piece.end for piece in lattice.pieces if "STOP" not in piece.kinds), default=0)
    closing = (token for row in lattice.tokens for token in row if token.end >= last)
    return any("TAKEN_BACK" in token.kinds for token in closing)


def _is_lost_in_talk(clause: Clause, line: list[Clause], lattice: Lattice) -> bool:
    """Among strange words, a clause without names must be clean, and open or close the line."""
    if not clause.taken or any(token.values for _, token in clause.taken):
        return False
    talk = [each for each in line if each is not clause and _strange_words(each) > 0]
    if sum(map(_strange_words, talk)) < 2:
        return False
    inside = talk[0].start < clause.start < talk[-1].start
    joined = talk[0].start < clause.start and lattice.words[clause.start - 1].text == "and"
    return inside or (joined and len(clause.taken) == 1) or doubt_of(clause) > 1


def _is_a_negated_order(clause: Clause) -> bool:
    """The "no" of "no, don't export it" belongs to it, and answers no question."""
    orders = ("EXPORT", "QUIT", "UNDO", "REDO", "SHOW")
    negated = any_of(clause.passed[:1], "NOT")
    return negated and (clause.has(*orders) or any_of(clause.passed[1:2], *orders))


def _repeats(clause: Clause, clear: list[Clause]) -> bool:
    """The second half of "consequence, we measure it last" only says the first again."""
    terminals = [terminal for terminal, _ in clause.taken]
    same = any(terminals == [terminal for terminal, _ in each.taken] for each in clear)
    return same and not clause.has(*NAME_KINDS)


def _strange_words(clause: Clause) -> int:
    return sum(piece.strange for piece in clause.passed)


def _is_a_word(clause: Clause, lattice: Lattice) -> bool:
    """One that is an answer only if nothing else of weight is said."""
    return is_faint(clause, lattice) or any("ONWARD" in token.kinds for _, token in clause.taken)


def _is_slight(clause: Clause, lattice: Lattice) -> bool:
    return clause.rule in REACTIONS | PROPS | {"bare_place"} or is_faint(clause, lattice)


def _is_another_order(clause: Clause, clear: list[Clause]) -> bool:
    """Half of a line is not carried out while the other half is in doubt."""
    imperative = clause.taken[0].terminal not in NAME_KINDS and clause.rule != "bare_place"
    strong = clause.rule in ("defaults", "undo", "export", "reverse") or clause.has(*NAME_KINDS)
    other = clause.rule not in ENQUIRIES | {each.rule for each in clear}
    return imperative and other and strong


def _weight(clause: Clause, lattice: Lattice) -> float:
    return sum(piece.price for piece in lattice.between(clause.start, clause.end))


def _objects(clear: list[Clause], rest: list[Clause], lattice: Lattice) -> bool:
    """In "yes, but ..." the point is in the part that was not understood."""
    return all(clause.rule in ("yes", "approve") for clause in clear) and any(
        any_of(lattice.between(max(remark.start - 1, 0), remark.start + 1), "EXCEPT")
        and _weight(remark, lattice) > STRANGE_WORD
        for remark in rest
    )


def _leaves_names_out(clear: list[Clause], rest: list[Clause], lattice: Lattice) -> bool:
    """A name that stands alone beside an instruction was probably meant to be part of it."""
    tokens = [token for clause in clear for token in clause.tokens(*NAME_KINDS)]
    takes_them = not tokens and any(clause.rule in ANSWERS for clause in clear)
    if takes_them or not all(token.values for token in tokens):
        return False
    if not tokens and all(clause.rule in ("yes", "approve", "unsure") for clause in clear):
        return False
    used = {token.values for token in tokens}
    return any(
        token.values not in used
        for clause in rest
        if not any_of(lattice.pieces[: clause.start][-1:], "BECAUSE")
        if sum(piece.price for piece in clause.passed) <= STRANGE_WORD
        for token in clause.tokens("MENTIONED")
    )


def _loses_a_list(clear: list[Clause], _: list[Clause], lattice: Lattice) -> bool:
    names = (token for clause in clear for token in clause.tokens(*NAME_KINDS))
    return sum(bool(lattice.listed_after(token)) for token in names) < len(lattice.elided)


def _may_be_an_order(clear: list[Clause], rest: list[Clause], lattice: Lattice) -> bool:
    """After "salt causes taste", an order that was not understood may say what to do about it."""
    openings = (lattice.between(clause.start, clause.end)[:2] for clause in rest)
    only_a_claim = [clause.rule for clause in clear] == ["claim"]
    return only_a_claim and any(any_of(each, "PUT", "FORCE", "DROP") for each in openings)
