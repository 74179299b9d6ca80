"""Firm constraints as matrices over the learner's variables."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from assistant.learning.kernels.kernel_arrays import Flags
from assistant.model.constraints import Arc, Constraints
from assistant.model.errors import InputError
from assistant.model.table import Integers
from assistant.stats.reachability import closure_matrix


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

    def requiring(self, parents: Flags) -> "Knowledge":
        precedes = closure_matrix(self.precedes | parents.T)
        return Knowledge(self.allowed & ~precedes | parents, self.required | parents, precedes)

    def admits(self, parents: Flags) -> bool:
        fits = not (parents & ~self.allowed).any() and not (self.required & ~parents).any()
        return fits and not closure_matrix(self.precedes | parents.T).diagonal().any()

    def in_order(self, order: Integers, parents: Flags | None = None) -> Integers:
        """The order, with each variable held back until all that must precede it have come."""
        reach = self.precedes if parents is None else closure_matrix(self.precedes | parents.T)
        return _held_back(order, reach)

    def pulled_forward(self, order: Integers) -> Integers:
        """The order, with each variable brought ahead of all that must follow it."""
        return _held_back(order[::-1], self.precedes.T)[::-1]


def _held_back(order: Integers, reach: Flags) -> Integers:
    places = np.argsort(order)
    latest = np.maximum(places, (reach * places[:, None]).max(axis=0))
    return np.lexsort((places, reach.sum(axis=0), latest))


def firm_knowledge(names: tuple[str, ...], constraints: Constraints) -> Knowledge:
    place = {name: index for index, name in enumerate(names)}

    def matrix(arcs: Iterable[Arc]) -> Flags:
        flags = np.zeros((len(names), len(names)), dtype=np.bool_)
        ends = np.array([place.get(name, -1) for arc in arcs for name in arc], dtype=np.int64)
        pairs = ends.reshape(-1, 2)
        flags[*pairs[(pairs >= 0).all(axis=1)].T] = True
        return flags

    required = matrix(constraints.required)
    precedes = closure_matrix(matrix(constraints.before) | required)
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
