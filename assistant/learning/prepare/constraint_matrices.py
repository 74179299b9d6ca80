"""Firm constraints as matrices over the learner's variables."""

from dataclasses import dataclass, replace

import numpy as np

from assistant.learning.kernels.kernel_arrays import Flags
from assistant.model.constraints import Arc, Constraints
from assistant.model.errors import InputError
from assistant.model.table import Integers


@dataclass(frozen=True, eq=False)
class Knowledge:
    allowed: Flags
    """By child and parent."""
    required: Flags
    """By child and parent."""
    precedes: Flags
    """By earlier and later variable: the firm order and the required arcs, transitively closed."""

    def barring(self, pairs: Flags) -> "Knowledge":
        return replace(self, allowed=self.allowed & ~(pairs | pairs.T) | self.required)

    def admits(self, parents: Flags) -> bool:
        fits = not (parents & ~self.allowed).any() and not (self.required & ~parents).any()
        return fits and not closure(self.precedes | parents.T).diagonal().any()

    def in_order(self, order: Integers, parents: Flags | None = None) -> Integers:
        """The order, with each variable held back until all that must precede it have come."""
        reach = self.precedes if parents is None else closure(self.precedes | parents.T)
        places = np.argsort(order)
        latest = np.maximum(places, (reach * places[:, None]).max(axis=0))
        return np.lexsort((places, reach.sum(axis=0), latest))


def firm_knowledge(names: tuple[str, ...], constraints: Constraints) -> Knowledge:
    place = {name: index for index, name in enumerate(names)}

    def matrix(arcs: frozenset[Arc]) -> Flags:
        flags = np.zeros((len(names), len(names)), dtype=np.bool_)
        for cause, effect in arcs:
            if cause in place and effect in place:
                flags[place[cause], place[effect]] = True
        return flags

    required = matrix(constraints.required)
    precedes = closure(matrix(frozenset(constraints.before)) | required)
    if precedes.diagonal().any():
        circle = ", ".join(sorted(names[each] for each in np.flatnonzero(precedes.diagonal())))
        raise InputError(f"What is known about the order of {circle} runs in a circle.")
    allowed = ~(matrix(constraints.forbidden).T | precedes | np.eye(len(names), dtype=np.bool_))
    randomised = np.array([name in constraints.randomised for name in names], dtype=np.bool_)
    fixed = np.array([name in constraints.fixed for name in names], dtype=np.bool_)
    allowed[randomised] = False
    # Two fixed attributes may go together, as sex and age do, and an edge must say so.
    allowed[fixed] &= fixed & ~randomised
    return Knowledge(allowed | required.T, required.T.copy(), precedes)


def closure(arcs: Flags) -> Flags:
    reach = arcs.copy()
    for middle in np.flatnonzero(arcs.any(axis=0) & arcs.any(axis=1)):
        reach[reach[:, middle]] |= reach[middle]
    return reach
