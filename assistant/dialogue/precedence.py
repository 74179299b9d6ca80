"""Order that gives way to firmer order."""

from collections.abc import Collection
from graphlib import CycleError, TopologicalSorter

from assistant.model.constraints import Arc
from assistant.stats.reachability import closure, successors


def upstream_first(arcs: Collection[Arc]) -> list[str]:
    """The names in an order that every arc follows. Raises CycleError if there is none."""
    return list(TopologicalSorter(successors(arcs)).static_order())[::-1]


def yielding(soft: Collection[Arc], hard: Collection[Arc]) -> set[Arc]:
    """The soft arcs that lie on no cycle once the hard ones are added."""
    if not soft or not hard:
        return set(soft)
    arcs = {*soft, *hard}
    try:
        upstream_first(arcs)
    except CycleError:
        reach = closure(arcs)
        return {(tail, head) for tail, head in soft if (head, tail) not in reach}
    return set(soft)
