"""Which directions of a DAG are fixed, by what, and how the others are drawn.

Colliders and firm knowledge are closed under the four rules of Meek (1995).
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from heapq import heappop, heappush
from itertools import combinations, pairwise

from assistant.model.constraints import Arc, Basis, Constraints
from assistant.stats.reachability import reachable, shortest_path, successors

Collider = tuple[str, str, str]
"""A cause, the common effect, and another cause that is not linked to the first."""


@dataclass(frozen=True)
class Orientation:
    basis: Basis
    witnesses: tuple[Arc, ...] = ()


def orient(
    order: tuple[str, ...],
    arcs: list[Arc],
    constraints: Constraints,
    shown: Iterable[Collider] | None = None,
    redraw: bool = True,
    backdrop: frozenset[str] = frozenset(),
) -> dict[Arc, Orientation]:
    """The edges of a DAG whose nodes are in causal `order`, as they are to be drawn.

    Where the colliders that the data show are given, any other fixes nothing, and is neither kept
    nor ruled out.
    """
    pattern = _Pattern(order, arcs, constraints)
    pattern.fix_colliders(shown)
    pattern.close()
    if constraints.before:
        pattern.fix_by_order()
    first = backdrop - {effect for _, effect in constraints.supposed} | constraints.presumed_fixed
    if redraw and (constraints.assumed_rank or constraints.supposed or first):
        pattern.redraw(constraints.assumed_rank, constraints.supposed, first)
    return {a: pattern.fixed.get(a) or _unfixed(a, constraints, first) for a in pattern.arcs}


def equivalent_order(
    order: tuple[str, ...], arcs: list[Arc], shown: Iterable[Collider], wanted: list[Arc]
) -> dict[str, int] | None:
    """Positions that put each `wanted` pair in order by turning open edges alone, if any do."""
    pattern = _Pattern(order, arcs, Constraints())
    pattern.fix_colliders(shown)
    if any(arc[::-1] in pattern.fixed for arc in wanted):
        return None
    return pattern.extend({}, *wanted)


def _unfixed(arc: Arc, constraints: Constraints, first: frozenset[str]) -> Orientation:
    rank, (cause, effect) = constraints.assumed_rank, arc
    ranked = cause in rank and effect in rank and rank[cause] < rank[effect]
    is_assumed = ranked or (cause in first and effect not in first) or arc in constraints.supposed
    return Orientation(Basis.ASSUMED if is_assumed else Basis.OPEN)


def _known_basis(arc: Arc, constraints: Constraints) -> Basis | None:
    if arc in constraints.before:
        return constraints.before[arc]
    stated = arc in constraints.required or arc[::-1] in constraints.forbidden
    leaves_fixed = arc[0] in constraints.fixed and arc[1] not in constraints.fixed
    return Basis.EXPERT if stated or leaves_fixed or arc[0] in constraints.randomised else None


class _Pattern:
    def __init__(self, order: tuple[str, ...], arcs: list[Arc], constraints: Constraints) -> None:
        self.order = order
        self.confounded = {each for pair in constraints.confounded for each in (pair, pair[::-1])}
        self.arcs = arcs
        self.uncaused = constraints.fixed
        # Dictionaries as sets that keep their order.
        self.near: dict[str, dict[str, None]] = {name: {} for name in order}
        self.parents: dict[str, dict[str, None]] = {name: {} for name in order}
        self.fixed: dict[Arc, Orientation] = {}
        self.before = constraints.before
        for cause, effect in arcs:
            self.near[cause][effect] = self.near[effect][cause] = self.parents[effect][cause] = None
            if basis := _known_basis((cause, effect), constraints):
                self.fixed[cause, effect] = Orientation(basis)

    @cached_property
    def later(self) -> dict[str, list[str]]:
        return successors(self.before)

    def fix_colliders(self, shown: Iterable[Collider] | None) -> None:
        known, fixed = set(self.fixed), self.fixed
        for one, effect, other in self._colliders() if shown is None else shown:
            arcs = (one, effect), (other, effect)
            if arcs[0] in fixed and arcs[1] in fixed:
                continue
            if effect in self.uncaused or not self.confounded.isdisjoint(arcs):
                continue
            for arc, witness in (arcs, arcs[::-1]):
                if arc not in known:
                    seen = fixed[arc].witnesses if arc in fixed else ()
                    fixed[arc] = Orientation(Basis.DATA, (*seen, witness))

    def _colliders(self) -> Iterator[Collider]:
        for effect, causes in self.parents.items():
            for one, other in combinations(causes, 2):
                if other not in self.near[one]:
                    yield one, effect, other

    def close(self) -> None:
        """Applies Meek's rules until they fix nothing more."""
        size = -1
        while size != len(self.fixed):
            size = len(self.fixed)
            for arc in self._undecided():
                if reasons := next(self._reasons(*arc), None):
                    self.fixed[arc] = Orientation(Basis.IMPLIED, reasons)

    def _undecided(self) -> list[Arc]:
        """An edge between two attributes that nothing causes is no arrow, so nothing implies it."""
        return [arc for arc in self.arcs if arc not in self.fixed and arc[1] not in self.uncaused]

    def _reasons(self, cause: str, effect: str) -> Iterator[tuple[Arc, ...]]:
        """Sets of fixed arcs with which the reverse would make a cycle or a new collider."""
        into = [each for each in self.parents[effect] if (each, effect) in self.fixed]
        for other in self.parents[cause]:
            if (other, cause) in self.fixed and other not in self.near[effect]:
                yield ((other, cause),)
        for middle in into:
            if (cause, middle) in self.fixed:
                yield (cause, middle), (middle, effect)
        for one, other in combinations(into, 2):
            if self._cannot_meet(one, cause, other):
                yield (one, effect), (other, effect)
        for middle in into:
            for start in self.parents[middle]:
                if (start, middle) in self.fixed and self._cannot_meet(start, cause, effect):
                    yield (start, middle), (middle, effect)

    def _cannot_meet(self, one: str, middle: str, other: str) -> bool:
        """Whether arrows from both into `middle` would be a collider that the DAG lacks."""
        near, parents = self.near[middle], self.parents[middle]
        if one in parents and other in parents:
            return False
        return one in near and other in near and other not in self.near[one]

    def fix_by_order(self) -> None:
        """Fixes arcs whose reverse would force a path from a later attribute to an earlier one."""
        undecided = self._undecided()
        if not undecided:
            return
        possible = self._possible_arcs()
        ahead, behind = successors(possible), successors(arc[::-1] for arc in possible)
        beside = successors([*undecided, *(arc[::-1] for arc in undecided)])
        at_risk: dict[str, bool] = {}
        for cause, effect in undecided:
            # Turning an arc can only force the undecided arcs that it is connected with.
            if cause not in at_risk:
                above, below = ({cause, *reachable(each, cause)} for each in (behind, ahead))
                clash = any(not above.isdisjoint(self.later.get(name, ())) for name in below)
                at_risk |= dict.fromkeys((cause, *reachable(beside, cause)), clash)
            if at_risk[cause] and not self.extend({}, (effect, cause)):
                self.fixed[cause, effect] = Orientation(Basis.IMPLIED)

    def _possible_arcs(self) -> list[Arc]:
        """Each edge in every direction that goes against no fixed arc."""
        both = ((name, other) for name, near in self.near.items() for other in near)
        return [arc for arc in both if arc[::-1] not in self.fixed]

    def extend(self, rank: Mapping[str, int], *also: Arc) -> dict[str, int] | None:
        """Positions in an order that keeps the fixed arcs and adds no collider, if there is one.

        Takes away one possible last node at a time (Dor and Tarsi, 1992), the highest rank first.
        """
        earlier = successors(
            (late, early)
            for early, late in {*self.before, *self.fixed, *also}
            if early in self.near and late in self.near
        )
        waiting = Counter(name for names in earlier.values() for name in names)
        ranked = sorted(self.order, key=lambda name: rank.get(name, 0))
        left = {name: (-place, name) for place, name in enumerate(ranked)}
        queue = sorted(entry for name, entry in left.items() if not waiting[name])
        places: dict[str, int] = {}
        while queue:
            last = heappop(queue)[1]
            if last not in left or waiting[last]:
                continue
            near = [each for each in self.near[last] if each in left]
            if any(self._cannot_meet(one, last, other) for one, other in combinations(near, 2)):
                continue
            del left[last]
            places[last] = len(left)
            waiting.subtract(earlier.get(last, ()))
            for name in (*near, *earlier.get(last, ())):
                if not waiting[name]:
                    heappush(queue, left[name])
        return None if left else places

    def redraw(
        self, rank: Mapping[str, int], supposed: tuple[Arc, ...], first: frozenset[str]
    ) -> None:
        """Turns open arcs away from `first`, then along the hypothesis, then with the ranks."""
        wanted: list[Arc] = []
        outward = [
            [(name, other)]
            for name in self.order
            if name in first
            for other in self.near[name]
            if other not in first and (other, name) not in self.fixed
        ]
        ahead = successors(self._possible_arcs())
        routes = (list(pairwise(shortest_path(ahead, *pair))) for pair in supposed)
        for route in outward + sorted(routes, key=len):
            new = [arc for arc in route if arc not in self.fixed and arc not in wanted]
            if new and self.extend(rank, *wanted, *new):
                wanted += new
        if places := self.extend(rank, *wanted):
            self.arcs = [(a, b) if places[a] < places[b] else (b, a) for a, b in self.arcs]
