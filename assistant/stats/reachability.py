"""What can be reached along arcs."""

from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import TypeVar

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


def closure(arcs: Iterable[tuple[Node, Node]]) -> set[tuple[Node, Node]]:
    """Every pair of different nodes that a path joins (Warshall's algorithm, on sets)."""
    later = {tail: set(heads) for tail, heads in successors(arcs).items()}
    for middle, onward in later.items():
        for heads in later.values():
            if middle in heads:
                heads |= onward
    return {(tail, head) for tail, heads in later.items() for head in heads if head != tail}
