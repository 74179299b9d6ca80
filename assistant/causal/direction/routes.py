"""Paths through an essential graph."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping

from assistant.model.graph import Edge, EssentialGraph

Path = tuple[Edge, ...]
Steps = Mapping[str, list[tuple[str, Edge]]]


def _any_edge(edge: Edge) -> bool:
    return True


class Routes:
    """A firm edge is followed along its arrow; any other may be followed either way."""

    def __init__(self, graph: EssentialGraph) -> None:
        self.graph = graph
        self._firm: Steps = defaultdict(list)
        self._back: Steps = defaultdict(list)
        self._possible: Steps = defaultdict(list)
        for edge in sorted(graph.edges, key=lambda edge: (-edge.strength, edge.arc)):
            self._possible[edge.cause].append((edge.effect, edge))
            if edge.basis.is_firm:
                self._firm[edge.cause].append((edge.effect, edge))
                self._back[edge.effect].append((edge.cause, edge))
            else:
                self._possible[edge.effect].append((edge.cause, edge))

    def firm(self, start: str, end: str, usable: Callable[[Edge], bool] = _any_edge) -> Path:
        """The shortest path of firm arrows; empty if there is none."""
        return _shortest(self._firm, start, end, usable, ())

    def possible(self, start: str, end: str, usable: Callable[[Edge], bool] = _any_edge) -> Path:
        """The shortest path that some way of directing the open edges makes causal."""
        return _shortest(self._possible, start, end, usable, self._closed(start, end))

    def ancestors(self, name: str) -> set[str]:
        return set(_reach(self._back, name, ()))

    def possible_descendants(self, name: str, avoiding: Iterable[str] = ()) -> set[str]:
        return set(_reach(self._possible, name, {*self._closed(name), *avoiding}))

    def _closed(self, start: str, end: str | None = None) -> set[str]:
        """Where no possible path leads: upstream, or through the backdrop but by firm arrows."""
        closed = self.ancestors(start)
        if backdrop := self.graph.backdrop - {end}:
            closed |= backdrop.difference(_reach(self._firm, start, ()))
        return closed

    def firm_parents(self, name: str) -> tuple[str, ...]:
        """The strongest first."""
        return tuple(parent for parent, _ in self._back[name])

    def open_neighbours(self, name: str) -> tuple[str, ...]:
        return tuple(other for other, edge in self._possible[name] if not edge.basis.is_firm)


def stops(start: str, path: Path) -> tuple[str, ...]:
    """The attributes along a path, both ends included."""
    names = [start]
    for edge in path:
        names.append(edge.effect if edge.cause == names[-1] else edge.cause)
    return tuple(names)


def _reach(steps: Steps, start: str, avoiding: Iterable[str]) -> dict[str, tuple[str, Edge]]:
    """For each attribute that can be reached, the last step of a shortest way there."""
    closed = {start, *avoiding}
    arrivals = {}
    queue = deque([start])
    while queue:
        here = queue.popleft()
        for there, edge in steps[here]:
            if there not in closed:
                closed.add(there)
                arrivals[there] = here, edge
                queue.append(there)
    return arrivals


def _shortest(
    steps: Steps, start: str, end: str, usable: Callable[[Edge], bool], avoiding: Iterable[str]
) -> Path:
    """`usable` may be costly, so it is asked only about the edges of a candidate."""
    while end in (arrivals := _reach(steps, start, avoiding)):
        path: list[Edge] = []
        here = end
        while here != start:
            here, edge = arrivals[here]
            path.insert(0, edge)
        unusable = next((edge for edge in path if not usable(edge)), None)
        if unusable is None:
            return tuple(path)
        steps = defaultdict(list, steps)
        for name in unusable.arc:
            steps[name] = [step for step in steps[name] if step[1] is not unusable]
    return ()
