"""Finds the cheapest way to read a line as clauses of the grammar and remarks between them."""

from dataclasses import dataclass
from typing import NamedTuple

from assistant.language.lexing.tokens import Lattice, Piece, Token
from assistant.language.parsing.grammar import ParserState

BREAKS = frozenset(["STOP", "PAUSE", "BECAUSE"])
_REACTS = frozenset(["YES", "NO", "OKAY"])
_BEAM = 9.0
_MOST_PATHS = 40
_CLAUSE = 0.19
_MENTION = 0.9  # names alone explain little
_RUN_ON = 0.5
_REWARD = 0.1  # for each word taken, so that "okay" is an answer when there is nothing else


class Taken(NamedTuple):
    terminal: str
    token: Token


@dataclass(frozen=True)
class Clause:
    rule: str | None
    """None for a remark that fits no rule."""
    start: int
    end: int
    taken: tuple[Taken, ...]
    passed: tuple[Piece, ...]

    @property
    def opening(self) -> int:
        """Where the first word that a rule took stands."""
        return self.taken[0].token.start

    @property
    def has_a_phrase(self) -> bool:
        """Whether its rule took several words as one, which chatter seldom offers."""
        return any(token.end - token.start > 1 for _, token in self.taken)

    def tokens(self, *terminals: str) -> list[Token]:
        return [token for terminal, token in self.taken if terminal in terminals]

    def has(self, *terminals: str) -> bool:
        return any(terminal in terminals for terminal, _ in self.taken)


class _Closed(NamedTuple):
    rule: str | None
    end: int
    resume: int


# A path is its cost and its last step, linked to the steps before.
_Trail = tuple[Taken | _Closed, "_Trail"] | None
_Paths = dict[ParserState | None, tuple[float, _Trail]]


def clauses(lattice: Lattice, start: ParserState, remark_share: float) -> list[Clause]:
    """A word passed over in a remark costs `remark_share` of what it would in a clause.

    Paths that leave the parser in the same state are merged, so the work is linear in the words.
    The state None is a remark.
    """
    count = len(lattice.words)
    chart: list[_Paths] = [{} for _ in range(count + 1)]
    chart[0] = {start: (0.0, None), None: (0.0, None)}
    for at, piece in enumerate(lattice.pieces):
        if piece.start == at and _follows_a_reaction(at, lattice):
            cost, trail = _close(chart[at], at, at)
            _offer(chart[at], start, cost + _RUN_ON, trail)
            if {"SUBJECT", "PRONOUN"} <= set(lattice.shreds[at].kinds):  # "yes that's chemistry"
                _offer(chart[at], None, cost + _RUN_ON, trail)
        paths = _pruned(chart[at])
        if piece.start == at and not BREAKS.isdisjoint(piece.kinds):
            closed = _close(paths, at, piece.end)
            _offer(chart[piece.end], None, *closed)
            _offer(chart[piece.end], start, *closed)
        passes = [(piece.end, piece.price)] if piece.start == at else []
        if piece.end - piece.start > 1:
            passes.append((at + 1, lattice.shreds[at].price))
        for state, (cost, trail) in paths.items():
            for end, price in passes:
                _offer(chart[end], state, cost + price * (1 if state else remark_share), trail)
            if state:
                _take(chart, lattice.tokens[at], state, cost, trail)
    return _unwind(_close(chart[count], count, count)[1], lattice)


def _follows_a_reaction(at: int, lattice: Lattice) -> bool:
    """The comma of "yes, keep it" is often left out. But "no export" is not "no, export"."""
    if not 0 < at < 6:
        return False
    before, kinds = lattice.pieces[at - 1], lattice.shreds[at].kinds
    if any(piece.price > 1 and _REACTS.isdisjoint(piece.kinds) for piece in lattice.pieces[:at]):
        return False
    if lattice.words[at - 1].text == "no":
        return "AFTER_NO" in kinds
    reacts = not _REACTS.isdisjoint(before.kinds) and "FILLER" not in before.kinds
    return reacts and before.start == at - 1


def _pruned(paths: _Paths) -> _Paths:
    costs = sorted(cost for cost, _ in paths.values())[:_MOST_PATHS] or [0]
    limit = min(costs[0] + _BEAM, costs[-1])
    return {state: path for state, path in paths.items() if path[0] <= limit or state is None}


def _offer(paths: _Paths, state: ParserState | None, cost: float, trail: _Trail) -> None:
    if state not in paths or cost < paths[state][0] - 1e-9:
        paths[state] = (cost, trail)


def _take(
    chart: list[_Paths], tokens: list[Token], state: ParserState, cost: float, trail: _Trail
) -> None:
    for token in tokens:
        for terminal in token.kinds:
            if terminal in state.expected and (after := state.after(terminal)):
                total = cost + token.cost - _REWARD * (token.end - token.start)
                _offer(chart[token.end], after, total, (Taken(terminal, token), trail))


def _ending(state: ParserState | None) -> float:
    if state is None:
        return _CLAUSE
    return _CLAUSE + (_MENTION if state.rule == "mention" else _REWARD / 2)


def _close(paths: _Paths, end: int, resume: int) -> tuple[float, _Trail]:
    endings = [
        (cost + _ending(state), state.rule if state else None, trail)
        for state, (cost, trail) in paths.items()
        if state is None or state.rule
    ]
    cost, rule, trail = min(endings, key=lambda ending: round(ending[0], 6))
    return cost, (_Closed(rule, end, resume), trail)


def _unwind(trail: _Trail, lattice: Lattice) -> list[Clause]:
    steps = []
    while trail:
        step, trail = trail
        steps.append(step)
    found, start = [], 0
    taken: list[Taken] = []
    for step in reversed(steps):
        if isinstance(step, Taken):
            taken.append(step)
            continue
        used = {at for _, token in taken for at in range(token.start, token.end)}
        passed = {
            _passed(at, used, lattice): None for at in range(start, step.end) if at not in used
        }
        if step.end > start:
            found.append(Clause(step.rule, start, step.end, tuple(taken), tuple(passed)))
        start, taken = step.resume, []
    return found


def _passed(at: int, used: set[int], lattice: Lattice) -> Piece:
    piece = lattice.pieces[at]
    if not used.isdisjoint(range(piece.start, piece.end)):
        return lattice.shreds[at]
    apart = sum(shred.price for shred in lattice.shreds[piece.start : piece.end])
    return piece._replace(price=min(piece.price, apart))
