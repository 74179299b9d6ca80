"""Asks about nodes: by their IRIs or, where no query can name them, by the way that led to them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from assistant.knowledge.sources.endpoint.dataset import (
    Dataset,
    among,
    distinct_rows,
    is_askable,
    values,
)
from assistant.knowledge.store.interface import TYPING


class Leg(NamedTuple):
    predicate: str
    """Empty for any that gives a class."""
    forwards: bool


REST_OF_LIST = Leg("<http://www.w3.org/1999/02/22-rdf-syntax-ns#rest>", forwards=True)
"""Followed to the end of the list in one go."""


class Route(NamedTuple):
    anchors: frozenset[str]
    """The IRIs that it starts from."""
    legs: tuple[Leg, ...] = ()

    def then(self, leg: Leg) -> "Route":
        if self.legs[-1:] == (leg,) == (REST_OF_LIST,):
            return self
        return Route(self.anchors, (*self.legs, leg))


class NodeRoutes:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._routes: dict[str, Route] = {}

    def to(self, term: str) -> Route | None:
        return Route(frozenset([term])) if is_askable(term) else self._routes.get(term)

    def note(self, term: str, route: Route) -> None:
        """Keeps the first route, which is the shortest."""
        self._routes.setdefault(term, route)

    def gather(self, terms: Iterable[str]) -> list[Route]:
        """Together they reach all the terms, and maybe more."""
        anchors: dict[tuple[Leg, ...], set[str]] = defaultdict(set)
        for route in set(filter(None, map(self.to, terms))):
            anchors[route.legs].update(route.anchors)
        return [Route(frozenset(anchors[legs]), legs) for legs in sorted(anchors)]

    def triples_at(self, end: str, legs: tuple[Leg, ...], anchors: Sequence[str]) -> str:
        """Binds ?s ?p ?o to the triples that have, at one end, where the legs lead."""
        stops = [*(f"stop{number}" for number in range(len(legs))), end]
        where = values(stops[0], anchors)
        for number, (predicate, forwards) in enumerate(legs):
            here, there, link = stops[number], stops[number + 1], f"link{number}"
            ends = (here, link, there) if forwards else (there, link, here)
            if legs[number] == REST_OF_LIST:
                hop = self._dataset.in_any_graph(f"?{here} {predicate}+ ?{there} .", link, where)
            else:
                only = among(link, [predicate] if predicate else TYPING)
                hop = f"{self._dataset.triple(*ends, start=where)} {only}"
            where = distinct_rows((there,), hop)
        return self._dataset.triple("s", "p", "o", start=where)
