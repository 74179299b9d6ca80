"""One look at the evidence, which remembers the tests that it has made."""

from functools import cached_property

from assistant.causal.direction.routes import Path, Routes
from assistant.causal.estimate.effects import estimate_effect
from assistant.causal.estimate.identification import Door, assumed_parents, background, identify
from assistant.causal.estimate.links import Link, measure_link
from assistant.model.constraints import Basis
from assistant.model.explanations import Agreement, Effect
from assistant.model.findings import Bar
from assistant.model.graph import Edge
from assistant.model.study import Evidence

ALPHA = 0.05
"""The chance of a false alarm, for a hypothesis as a whole."""
_LEAST_PRESENCE = 0.5
_OVERWHELMING = 30.0
"""Nats. So strong an edge only fails to recur where another tells the same, and takes its place."""


class Inquiry:
    def __init__(self, evidence: Evidence, pairs: int = 1) -> None:
        self.evidence = evidence
        self.table = evidence.table
        self.routes = Routes(evidence.graph)
        self.pairs = max(pairs, 1)
        self.alpha = ALPHA / self.pairs
        self._links: dict[tuple[str, str, tuple[str, ...], bool], Link] = {}

    def link(self, cause: str, effect: str, given: tuple[str, ...], plain: bool = False) -> Link:
        is_structured = bool(self.table.groupings) or self.table.clock is not None
        key = cause, effect, given, plain and is_structured
        if key not in self._links:
            self._links[key] = measure_link(self.table, *key)
        return self._links[key]

    def plain_link(self, cause: str, effect: str) -> Link:
        return self.link(cause, effect, (), plain=True)

    def held_for(self, cause: str, effect: str) -> tuple[str, ...]:
        return background(self.evidence, self.routes, cause, effect, self._parents(cause, effect))

    def door(self, cause: str, effect: str) -> Door | None:
        return identify(self.evidence, self.routes, cause, effect, self._parents(cause, effect))

    def possible_path(self, cause: str, effect: str) -> Path:
        """The best that the data bear out; through a stated hidden cause only if need be."""
        routes = self.routes
        sound = routes.firm(cause, effect, self.is_sound)
        sound = sound or routes.possible(cause, effect, self.is_sound)
        return sound or routes.possible(cause, effect, self.is_backed)

    def total_link(self, cause: str, effect: str) -> Link:
        """What is left of a correlation when the common causes are held fixed."""
        return self.link(cause, effect, self.held_for(cause, effect))

    def edge_link(self, edge: Edge) -> Link:
        others = tuple(p for p in self.evidence.graph.parents(edge.effect) if p != edge.cause)
        return self.link(edge.cause, edge.effect, others)

    def is_backed(self, edge: Edge) -> bool:
        """Whether the data bear the edge out, whoever put it there."""
        presence = self.evidence.resampling.presence.get(edge.arc, 1.0)
        recurs = presence >= _LEAST_PRESENCE or edge.strength >= _OVERWHELMING
        return recurs and self.edge_link(edge).chance < self.alpha

    def is_confounded(self, edge: Edge) -> bool:
        constraints = self.evidence.constraints
        stated = tuple(sorted(edge.arc)) in constraints.confounded
        return stated and constraints.randomised.isdisjoint(edge.arc)

    def is_sound(self, edge: Edge) -> bool:
        return not self.is_confounded(edge) and self.is_backed(edge)

    def bar(self, cause: str, effect: str) -> Bar | None:
        """The firm knowledge that rules out every path from the cause to the effect."""
        constraints = self.evidence.constraints
        if (basis := constraints.before.get((effect, cause))) is not None:
            return Bar.TIME if basis is Basis.TIME else Bar.ORDER
        if effect in constraints.randomised:
            return Bar.RANDOMISED
        if (cause, effect) in constraints.forbidden and not self.is_removed(cause, effect):
            return Bar.BAN
        return None

    def is_removed(self, one: str, other: str) -> bool:
        return {(one, other), (other, one)} <= self.evidence.constraints.forbidden

    def rests_on_expert(self, path: Path) -> bool:
        graph, before = self.evidence.graph, self.evidence.constraints.before
        waiting, seen = list(path), set(path)
        for edge in waiting:
            # An implied edge with no witnesses follows from the order as a whole.
            by_order = edge.basis is Basis.IMPLIED and not edge.witnesses
            if edge.basis is Basis.EXPERT or (by_order and Basis.EXPERT in before.values()):
                return True
            if edge.basis is Basis.IMPLIED:
                grounds = {each for arc in edge.witnesses if (each := graph.between(*arc))}
                waiting += grounds - seen
                seen |= grounds
        return False

    def agreement(self, cause: str, effect: str) -> Agreement:
        forward = undecided = backward = 0
        for routes in self._resampled:
            if routes.firm(cause, effect):
                forward += 1
            elif routes.firm(effect, cause):
                backward += 1
            elif routes.possible(cause, effect):
                undecided += 1
        count = len(self._resampled)
        shares = (each / max(count, 1) for each in (forward, undecided, backward))
        return Agreement(cause, effect, count, *shares)

    def effect(self, cause: str, effect: str) -> Effect | None:
        """Its size, if the directions on the way from the cause to the effect hold."""
        door = self.door(cause, effect)
        return None if door is None else estimate_effect(self.table, cause, effect, door)

    def _parents(self, cause: str, effect: str) -> tuple[str, ...]:
        path = self.possible_path(cause, effect) or self.routes.possible(cause, effect)
        return assumed_parents(self.routes, cause, path)

    @cached_property
    def _resampled(self) -> list[Routes]:
        return [Routes(graph) for graph in self.evidence.resampling.graphs]
