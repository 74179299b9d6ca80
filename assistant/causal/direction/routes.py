"""Paths through an essential graph."""

from collections.abc import Collection, Iterable
from itertools import pairwise

from assistant.model.graph import Edge, EssentialGraph
from assistant.stats.reachability import reachable, shortest_path, successors

Path = tuple[Edge, ...]


class Routes:
    """A firm edge is followed along its arrow; any other may be followed either way."""

    def __init__(self, graph: EssentialGraph) -> None:
        self.graph = graph
        edges = sorted(graph.edges, key=lambda edge: (-edge.strength, edge.arc))
        self._edges = {arc: edge for edge in edges for arc in (edge.arc, edge.arc[::-1])}
        self._firm = successors(edge.arc for edge in edges if edge.basis.is_firm)
        self._back = successors(edge.arc[::-1] for edge in edges if edge.basis.is_firm)
        self._drawn_back = successors(edge.arc[::-1] for edge in edges)
        self._possible = successors(
            arc for arc, edge in self._edges.items() if arc == edge.arc or not edge.basis.is_firm
        )

    def firm(self, start: str, end: str) -> Path:
        """The shortest path of firm arrows; empty if there is none."""
        return self._along(shortest_path(self._firm, start, end))

    def possible(self, start: str, end: str) -> Path:
        """The shortest path that some way of directing the open edges makes causal."""
        return self._along(shortest_path(self._possible, start, end, self._closed(start, end)))

    def ancestors(self, name: str) -> set[str]:
        return set(reachable(self._back, name))

    def drawn_ancestors(self, name: str, avoiding: Collection[str] = ()) -> set[str]:
        """By the arrows as they lean."""
        return set(reachable(self._drawn_back, name, avoiding))

    def possible_descendants(self, name: str, avoiding: Iterable[str] = ()) -> set[str]:
        return set(reachable(self._possible, name, {*self._closed(name), *avoiding}))

    def firm_parents(self, name: str) -> tuple[str, ...]:
        """The strongest first."""
        return tuple(self._back.get(name, ()))

    def open_neighbours(self, name: str) -> tuple[str, ...]:
        others = self._possible.get(name, ())
        return tuple(other for other in others if not self._edges[name, other].basis.is_firm)

    def _closed(self, start: str, end: str | None = None) -> set[str]:
        """Where no possible path leads: upstream, or through the backdrop but by firm arrows."""
        closed = self.ancestors(start)
        if backdrop := self.graph.backdrop - {end}:
            closed |= backdrop.difference(reachable(self._firm, start))
        return closed

    def _along(self, names: tuple[str, ...]) -> Path:
        return tuple(self._edges[arc] for arc in pairwise(names))


def stops(start: str, path: Path) -> tuple[str, ...]:
    """The attributes along a path, both ends included."""
    names = [start]
    for edge in path:
        names.append(edge.effect if edge.cause == names[-1] else edge.cause)
    return tuple(names)
