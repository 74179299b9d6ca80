"""Decides which clauses of a line count, and whether to act on them or to ask first."""

from assistant.language.rules import ANSWERS, ENQUIRIES, PROPS, REACTIONS
from assistant.language.search import Clause
from assistant.language.tokens import NAME_KINDS, STRANGE_WORD, Lattice
from assistant.language.trust import Trust, any_of, is_faint, trust


def heed(found: list[Clause], lattice: Lattice) -> tuple[list[Clause], bool]:
    """The clauses that count, and whether they are clear enough to act on."""
    by_trust: dict[Trust, list[Clause]] = {level: [] for level in Trust}
    for clause in found:
        passing = len(found) > 1 and _is_about_something_else(clause)
        by_trust[Trust.NONE if passing else trust(clause, lattice)].append(clause)
    clear, hazy = by_trust[Trust.ACT], by_trust[Trust.ASK]
    rest = hazy + by_trust[Trust.NONE]
    if all(clause.rule in REACTIONS | PROPS or is_faint(clause, lattice) for clause in clear):
        if not clear or any(clause.rule not in REACTIONS | PROPS for clause in hazy):
            return hazy, False
        if all(is_faint(clause, lattice) for clause in clear):
            return (
                clear if all(_weight(each, lattice) < STRANGE_WORD for each in rest) else []
            ), True
        if any(_objects(remark, clear, lattice) for remark in rest):
            return clear, False
    return clear, not _loses_a_list(clear, lattice) and not _leaves_names_out(
        clear, rest
    ) and not _may_be_an_order(clear, rest, lattice)


def _is_about_something_else(clause: Clause) -> bool:
    """Beside other clauses, "the kit is useless" is a remark, not an attribute to look for."""
    names = clause.tokens("NAME")
    commands = bool(names) and clause.rule not in ENQUIRIES and clause.taken[0].terminal != "NAME"
    return not commands and not all(token.known for token in names)


def _weight(clause: Clause, lattice: Lattice) -> float:
    return sum(piece.price for piece in lattice.between(clause.start, clause.end))


def _objects(remark: Clause, answers: list[Clause], lattice: Lattice) -> bool:
    """In "yes, but ..." the point is in the part that was not understood."""
    agreed = all(answer.rule in ("yes", "approve") for answer in answers)
    opposed = any_of(lattice.between(max(remark.start - 1, 0), remark.start + 1), "EXCEPT")
    return agreed and opposed and _weight(remark, lattice) > STRANGE_WORD


def _leaves_names_out(clear: list[Clause], rest: list[Clause]) -> bool:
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
        if sum(piece.price for piece in clause.passed) <= STRANGE_WORD
        for token in clause.tokens("MENTIONED")
    )


def _loses_a_list(clear: list[Clause], lattice: Lattice) -> bool:
    names = (token for clause in clear for token in clause.tokens(*NAME_KINDS))
    return sum(bool(lattice.listed_after(token)) for token in names) < len(lattice.elided)


def _may_be_an_order(clear: list[Clause], rest: list[Clause], lattice: Lattice) -> bool:
    """After "salt causes taste", an order that was not understood may say what to do about it."""
    openings = (lattice.between(clause.start, clause.end)[:2] for clause in rest)
    only_a_claim = [clause.rule for clause in clear] == ["claim"]
    return only_a_claim and any(any_of(each, "PUT", "FORCE", "DROP") for each in openings)
