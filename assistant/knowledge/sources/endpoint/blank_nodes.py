"""Asks again for terms that a query cannot name, by the way that led to them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from assistant.knowledge.sources.endpoint.dataset import (
    Dataset,
    among,
    batches,
    distinct_rows,
    is_askable,
    values,
)

NODES_PER_QUERY = 1_000


class Step(NamedTuple):
    predicate: str
    forwards: bool


class Route(NamedTuple):
    anchor: str | None
    """The IRI that it starts from. None for anywhere."""
    steps: tuple[Step, ...] = ()
    broad: bool = False
    """It leads to a whole class, or to all values of a property."""

    def then(self, step: Step) -> "Route":
        return Route(self.anchor, (*self.steps, step), self.broad)


ANYWHERE = Route(None, broad=True)


class Routes:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._routes: dict[str, Route] = {}

    def to(self, term: str) -> Route | None:
        """None for a term that did not come from the server."""
        return Route(term) if is_askable(term) else self._routes.get(term)

    def note(self, term: str, origin: Route, step: Step) -> None:
        """Keeps the route that is likely to bring back the least."""
        if is_askable(term):
            return
        known = self._routes.get(term)
        if not known or (origin.broad, len(origin.steps) + 1) < (known.broad, len(known.steps)):
            self._routes[term] = origin.then(step)

    def gather(self, terms: Iterable[str]) -> Iterator[tuple[tuple[Step, ...], Sequence[str]]]:
        """Steps with their anchors, if any. Together they reach all the terms, and maybe more."""
        anchors: dict[tuple[Step, ...], set[str | None]] = defaultdict(set)
        for route in filter(None, map(self.to, terms)):
            anchors[route.steps].add(route.anchor)
        for steps, starts in anchors.items():
            groups = (
                [()] if None in starts else batches(sorted(filter(None, starts)), NODES_PER_QUERY)
            )
            yield from ((steps, group) for group in groups)

    def pattern(self, variable: str, steps: tuple[Step, ...], anchors: Sequence[str]) -> str:
        """Binds the variable to where the steps lead."""
        stops = [*(f"stop{number}" for number in range(len(steps))), variable]
        where = values(stops[0], anchors) if anchors else ""
        for number, (predicate, forwards) in enumerate(steps):
            here, there, link = stops[number], stops[number + 1], f"link{number}"
            ends = (here, link, there) if forwards else (there, link, here)
            restrict = among if where else values
            hop = f"{where} {restrict(link, [predicate])} {self._dataset.triple(*ends)}"
            where = distinct_rows((there,), hop)
        return where
