"""Reachability among named arcs, on a matrix: an order of 200 attributes has 20,000 pairs."""

from collections.abc import Collection

import numpy as np

from assistant.model.constraints import Arc


def closed(arcs: Collection[Arc]) -> set[Arc]:
    """The transitive closure (Warshall)."""
    names = sorted({name for arc in arcs for name in arc})
    index = {name: position for position, name in enumerate(names)}
    reach = np.zeros((len(names), len(names)), dtype=np.bool_)
    reach[[index[tail] for tail, _ in arcs], [index[head] for _, head in arcs]] = True
    for middle in range(len(names)):
        reach[reach[:, middle]] |= reach[middle]
    return {(names[tail], names[head]) for tail, head in np.argwhere(reach).tolist()}


def yielding(soft: Collection[Arc], hard: Collection[Arc]) -> set[Arc]:
    """The soft arcs that lie on no cycle once the hard ones are added."""
    if not soft or not hard:
        return set(soft)
    reach = closed({*soft, *hard})
    return {(tail, head) for tail, head in soft if (head, tail) not in reach}
