"""Which edges to put to the expert, and in what order."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable

from assistant.model.constraints import Arc, Basis
from assistant.model.graph import Edge, EssentialGraph
from assistant.model.schema import Schema

Answered = frozenset[frozenset[str]]

_TURN = 100
"""The cost of following a firm arrow backwards, against 1 for a step along any edge."""
_UNDECIDED = 10
"""The cost of an open edge on which the expert has already had nothing to say."""
_WEAK = 10.0
"""The strength, in the score's units, below which an edge may well be chance."""


def edges_to_ask(
    graph: EssentialGraph,
    pairs: Iterable[Arc],
    schema: Schema,
    answered: Answered,
    only_what_matters: bool,
) -> tuple[Edge, ...]:
    """Edges between classes, then those within one; in each group the most important first."""
    pairs = tuple(pairs)
    waiting = [edge for edge in graph.edges if frozenset(edge.arc) not in answered]
    stakes = _stakes(graph, pairs, answered)
    if only_what_matters:
        waiting = [e for e in waiting if (e in stakes if pairs else not e.basis.is_firm)]
    doubts = _doubts(graph)

    def rank(edge: Edge) -> tuple[bool, float, float, Arc]:
        within = schema.position.get(edge.cause) == schema.position.get(edge.effect)
        return within, -stakes.get(edge, 0.0), -doubts[edge], edge.arc

    return tuple(sorted(waiting, key=rank))


def _stakes(graph: EssentialGraph, pairs: tuple[Arc, ...], answered: Answered) -> dict[Edge, float]:
    """The edges on which a verdict hangs, each with how much hangs on it."""
    stakes: dict[Edge, float] = defaultdict(float)
    steps = _steps(graph, answered)
    for cause, effect in pairs:
        route = _cheapest(steps, cause, effect)
        if route and not any(turned for _, turned in route):
            for edge, _ in route:
                stakes[edge] += 2 if edge.basis.is_firm else 3
            continue
        # One answer could open a path; and a path the other way is a verdict too.
        for edge, turned in route:
            if turned:
                stakes[edge] += 1
        back = _cheapest(steps, effect, cause)
        if not any(turned for _, turned in back):
            for edge, _ in back:
                stakes[edge] += 1
    return stakes


def _steps(graph: EssentialGraph, answered: Answered) -> dict[str, list[tuple[int, str, Edge]]]:
    steps = defaultdict(list)
    for edge in sorted(graph.edges, key=lambda edge: (-edge.strength, edge.arc)):
        is_answered = frozenset(edge.arc) in answered
        if edge.basis.is_firm:
            steps[edge.cause].append((0 if is_answered else 1, edge.effect, edge))
            if edge.basis in (Basis.DATA, Basis.IMPLIED) and not is_answered:
                steps[edge.effect].append((_TURN, edge.cause, edge))
        else:
            cost = _UNDECIDED if is_answered else 2
            steps[edge.cause].append((cost, edge.effect, edge))
            steps[edge.effect].append((cost, edge.cause, edge))
    return steps


def _cheapest(
    steps: dict[str, list[tuple[int, str, Edge]]], start: str, end: str
) -> tuple[tuple[Edge, bool], ...]:
    """The route that needs the fewest answers, with at most one firm arrow turned round."""
    queue: list[tuple[int, int, str, tuple[tuple[Edge, bool], ...]]] = [(0, 0, start, ())]
    done, pushed = set(), 0
    while queue:
        cost, _, here, route = heapq.heappop(queue)
        if here == end:
            return route
        if here in done:
            continue
        done.add(here)
        for price, there, edge in steps[here]:
            if cost + price < 2 * _TURN:
                pushed += 1
                heapq.heappush(
                    queue, (cost + price, pushed, there, (*route, (edge, price == _TURN)))
                )
    return ()


def _doubts(graph: EssentialGraph) -> dict[Edge, float]:
    """How likely an answer is to correct each edge, or others that lean on it."""
    leaning = Counter(arc for edge in graph.edges for arc in edge.witnesses)
    open_at = Counter(name for edge in graph.edges if not edge.basis.is_firm for name in edge.arc)
    doubts = {}
    for edge in graph.edges:
        weakness = _WEAK / (_WEAK + max(edge.strength, 0))
        if not edge.basis.is_firm:
            doubts[edge] = 1 + weakness + sum(open_at[name] for name in edge.arc) / 10
        elif edge.basis in (Basis.DATA, Basis.IMPLIED):
            doubts[edge] = weakness * (1 + leaning[edge.arc] / 4)
        else:
            doubts[edge] = weakness / 2
    return doubts
