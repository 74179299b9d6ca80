"""Order that gives way to firmer order."""

from collections.abc import Collection

from assistant.model.constraints import Arc
from assistant.stats.reachability import closure


def yielding(soft: Collection[Arc], hard: Collection[Arc]) -> set[Arc]:
    """The soft arcs that lie on no cycle once the hard ones are added."""
    if not soft or not hard:
        return set(soft)
    reach = closure({*soft, *hard})
    return {(tail, head) for tail, head in soft if (head, tail) not in reach}
