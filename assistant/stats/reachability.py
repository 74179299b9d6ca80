"""What can be reached along arcs."""

from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Node = TypeVar("Node", bound=Hashable)


def successors(arcs: Iterable[tuple[Node, Node]]) -> dict[Node, list[Node]]:
    """The heads of each node's arcs, in the order given."""
    heads: dict[Node, list[Node]] = defaultdict(list)
    for tail, head in arcs:
        heads[tail].append(head)
    return dict(heads)


def reachable(
    heads: Mapping[Node, Iterable[Node]], start: Node, avoiding: Collection[Node] = ()
) -> dict[Node, Node]:
    """Each other node that `start` leads to, nearest first, with the node before it on the way."""
    before: dict[Node, Node] = {}
    queue = deque([start])
    while queue:
        here = queue.popleft()
        for there in heads.get(here, ()):
            if there not in before and there != start and there not in avoiding:
                before[there] = here
                queue.append(there)
    return before


def shortest_path(
    heads: Mapping[Node, Iterable[Node]], start: Node, end: Node, avoiding: Collection[Node] = ()
) -> tuple[Node, ...]:
    """Its nodes, both ends included; empty if there is none."""
    before = reachable(heads, start, avoiding)
    if end not in before:
        return ()
    nodes = [end]
    while nodes[-1] != start:
        nodes.append(before[nodes[-1]])
    return tuple(reversed(nodes))


def closure_matrix(arcs: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether a path leads from each row's node to each column's (Warshall, 1962). The diagonal
    marks the nodes on a cycle."""
    reach = arcs.copy()
    for middle in np.flatnonzero(arcs.any(axis=0) & arcs.any(axis=1)):
        reach[reach[:, middle]] |= reach[middle]
    return reach


def closure(arcs: Iterable[tuple[Node, Node]]) -> set[tuple[Node, Node]]:
    """Every pair of different nodes that a path joins."""
    place: dict[Node, int] = {}
    ends = [place.setdefault(node, len(place)) for arc in arcs for node in arc]
    reach = np.zeros((len(place), len(place)), dtype=np.bool_)
    reach[ends[::2], ends[1::2]] = True
    reach = closure_matrix(reach)
    np.fill_diagonal(reach, False)
    nodes = list(place)
    return {(nodes[tail], nodes[head]) for tail, head in np.argwhere(reach).tolist()}
