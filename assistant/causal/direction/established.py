"""Which directions are established, and by what."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property

from assistant.causal.direction.design import design_factors, is_ladder
from assistant.causal.direction.graph_fit import FEWEST_TO_TEST, graph_directions, graph_fits
from assistant.causal.direction.past import foretelling_lag
from assistant.causal.direction.routes import Routes, stops
from assistant.causal.direction.stated import bar, formula_inputs, stated_direction
from assistant.causal.direction.witnesses import Witnesses, is_relayed, witness_views
from assistant.model.constraints import Arc, Basis, Constraints, Method
from assistant.model.graph import Direction, Edge, EssentialGraph, Ground
from assistant.model.replies.findings import Bar
from assistant.model.table import Table
from assistant.stats.correlations import ALIKE, correlations
from assistant.stats.link_test import ORDINARY
from assistant.stats.reachability import reachable, successors


class Directions:
    """For any pair of attributes, whether an edge joins them or not."""

    def __init__(
        self,
        table: Table,
        constraints: Constraints,
        graph: EssentialGraph,
        method: Method = Method.ORDER,
    ) -> None:
        self._data = _evidence_in(table)
        self.table, self.constraints, self.method = self._data.table, constraints, method
        self.routes = Routes(graph)

    @property
    def designed(self) -> dict[str, tuple[str, ...]]:
        return self._data.designed

    def bar(self, cause: str, effect: str) -> Bar | None:
        return bar(self.constraints, cause, effect)

    def between(self, cause: str, effect: str) -> Direction | None:
        """Given a graph that `establish` has been through."""
        if found := self.stated(cause, effect):
            return found
        if not self.is_free(cause, effect):
            return None
        if path := self.routes.firm(cause, effect):
            chain = Direction(cause, effect, Ground.CHAIN, stops(cause, path)[1:-1])
            return (path[0].direction if len(path) == 1 else self.shown(cause, effect)) or chain
        found = self.shown(cause, effect)
        is_opposed = found and found.ground is not Ground.PAST and self.routes.firm(effect, cause)
        return None if is_opposed else found

    def stated(self, cause: str, effect: str) -> Direction | None:
        if cause in formula_inputs(self.table, effect):
            return Direction(cause, effect, Ground.FORMULA)
        return stated_direction(self.constraints, cause, effect)

    def is_free(self, cause: str, effect: str) -> bool:
        """Whether the data may decide: nothing stated or presumed stands against the arrow."""
        if self.bar(cause, effect) or self.stated(effect, cause):
            return False
        return self.method is Method.PAPER or not self.looks_fixed(effect)

    def looks_fixed(self, name: str) -> bool:
        presumed = name in self.constraints.presumed_fixed or name == self.table.clock_name
        return presumed or name in self.designed

    def shown(self, cause: str, effect: str) -> Direction | None:
        """By evidence in the data that does not rest on the graph."""
        return None if self.method is Method.PAPER else self._data.direction(cause, effect)


class _DataEvidence:
    """It is the same whatever the expert says, so it is kept from one question to the next."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.direction = cache(self._direction)
        self.is_relayed = cache(lambda *names: is_relayed(table, *names))

    @cached_property
    def designed(self) -> dict[str, tuple[str, ...]]:
        return design_factors(self.table)

    @cached_property
    def views(self) -> list[Witnesses]:
        return witness_views(self.table)

    def _direction(self, cause: str, effect: str) -> Direction | None:
        if cause in self.designed:
            return Direction(cause, effect, Ground.DESIGN, self.designed[cause])
        if lag := foretelling_lag(self.table, cause, effect):
            return Direction(cause, effect, Ground.PAST, lag=lag)
        if foretelling_lag(self.table, effect, cause):
            return None
        for view in self.views:
            if witness := view.witness(cause, effect):
                return Direction(cause, effect, Ground.WITNESS, (witness,))
        if is_ladder(self.table[cause]) and (other := self.views[-1].bystander(cause, effect)):
            return Direction(cause, effect, Ground.LADDER, (other,))
        return None


_recent: deque[_DataEvidence] = deque(maxlen=4)


def _evidence_in(table: Table) -> _DataEvidence:
    """Each question selects its own table, from the same columns."""
    for each in list(_recent):
        same_rows = each.table.groupings == table.groupings and each.table.clock is table.clock
        if same_rows and set(each.table.columns) == set(table.columns):
            return each
    _recent.appendleft(found := _DataEvidence(table))
    return found


def establish(
    graph: EssentialGraph, table: Table, constraints: Constraints, method: Method = Method.ORDER
) -> EssentialGraph:
    """The same links. An arrow whose direction is established carries the evidence, and is turned
    round if need be; any other is a leaning, with basis `open` or `assumed`."""
    if method is Method.PAPER or not graph.edges:
        return graph
    directions = Directions(table, constraints, graph)
    fixed = [name for name in graph.nodes if directions.looks_fixed(name)]
    fits = graph_fits(graph, table, fixed)
    arrows = _Arrows(constraints.before)
    ranked = sorted(graph.edges, key=lambda edge: (-edge.strength, edge.arc))
    both_ways = [arc for edge in ranked for arc in (edge.arc, edge.arc[::-1])]
    for arc in both_ways:
        arrows.add(directions.stated(*arc))
    free = [arc for arc in both_ways if arrows.is_open(arc) and directions.is_free(*arc)]
    shown = [found for arc in free if (found := directions.shown(*arc))]
    for found in shown:
        arrows.add(found if found.ground in (Ground.DESIGN, Ground.PAST) or not fits else None)
    for found in graph_directions(graph, table) if fits else ():
        arrows.add(found if directions.is_free(found.cause, found.effect) else None)
    for found in shown:
        arrows.add(found)
    _add_relays(arrows, free, graph, _evidence_in(table))
    for cause, effect in both_ways:
        if effect not in fixed and cause in fixed and not directions.bar(cause, effect):
            arrows.lean((cause, effect))
    redrawn = {edge: _redrawn(edge, arrows) for edge in ranked}
    return replace(graph, edges=tuple(redrawn[edge] for edge in graph.edges))


def _add_relays(
    arrows: "_Arrows", free: list[Arc], graph: EssentialGraph, data: _DataEvidence
) -> None:
    """One step on from each arrow that does not itself rest on a pattern in the data."""
    every = correlations(data.table)
    near = successors(arc for edge in graph.edges for arc in (edge.arc, edge.arc[::-1]))

    def may_relay(source: str, cause: str, effect: str) -> bool:
        """A better reading of one thing screens off a worse, and paths cancel. So a source that
        merely comes first must start a plain chain of unlike attributes, seen on many cases."""
        if (found := arrows.found.get((source, cause))) is None or source == effect:
            return False
        if found.ground not in (Ground.TIME, Ground.ORDER):
            return found.ground in (Ground.RANDOMISED, Ground.SET, Ground.DESIGN)
        return (
            data.table.rows >= FEWEST_TO_TEST
            and set(near[cause]).isdisjoint(near[effect])
            and abs(every.between(source, effect)) >= ORDINARY
            and abs(every.between(source, cause)) < ALIKE
        )

    for cause, effect in free:
        for source in near[cause] if arrows.is_open((cause, effect)) else ():
            if may_relay(source, cause, effect) and data.is_relayed(source, cause, effect):
                arrows.add(Direction(cause, effect, Ground.RELAY, (source,)))
                break


class _Arrows:
    """Arcs that are added one by one, each only if it makes no cycle with those before it."""

    def __init__(self, order: Iterable[Arc]) -> None:
        self.found: dict[Arc, Direction] = {}
        self.leanings: set[Arc] = set()
        self._later = {name: set(heads) for name, heads in successors(order).items()}

    def is_open(self, arc: Arc) -> bool:
        return arc not in self.found and arc[::-1] not in self.found

    def add(self, direction: Direction | None) -> None:
        if direction and self._join(arc := (direction.cause, direction.effect)):
            self.found[arc] = direction

    def lean(self, arc: Arc) -> None:
        if self._join(arc):
            self.leanings.add(arc)

    def _join(self, arc: Arc) -> bool:
        tail, head = arc
        if not self.is_open(arc):
            return False
        if head not in self._later.get(tail, ()) and tail in reachable(self._later, head):
            return False
        self._later.setdefault(tail, set()).add(head)
        return True

    def drawn(self, arc: Arc) -> Arc:
        """The arc itself, unless those before it have settled the other way."""
        if arc in self.found or self._join(arc):
            return arc
        self._join(arc[::-1])
        return arc[::-1]


def _redrawn(edge: Edge, arrows: _Arrows) -> Edge:
    cause, effect = arrows.drawn(edge.arc)
    is_kept = (cause, effect) == edge.arc
    if direction := arrows.found.get((cause, effect)):
        basis = direction.ground.basis
    else:
        is_assumed = (cause, effect) in arrows.leanings or (is_kept and edge.basis is Basis.ASSUMED)
        basis = Basis.ASSUMED if is_assumed else Basis.OPEN
    witnesses = edge.witnesses if is_kept and basis is edge.basis else ()
    return replace(
        edge, cause=cause, effect=effect, basis=basis, witnesses=witnesses, direction=direction
    )
