"""A table as the learner sees it: small whole numbers, and the regression terms of each."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from statistics import NormalDist

import numpy as np

from assistant.learning.canonical import canonical_order, labels_of, renumber
from assistant.learning.kernels.layout import MOST_LEVELS, Codes
from assistant.model.progress import Monitor
from assistant.model.table import Column, Floats, Integers, Kind, Table

_MOST_RANKS = 8192
_RARE = 3
"""Levels with fewer cases are pooled."""


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    levels: int
    """0 for a number, whose codes are ranks."""
    terms: Floats
    """By code. A category has indicators; a number has a straight term, then ever finer bends."""
    owners: Integers | None = None
    pooled: Integers | None = None
    """The levels in full, for a category that has too many to keep."""


@dataclass(frozen=True, eq=False)
class Data:
    variables: tuple[Variable, ...]
    codes: Codes
    """By variable and row; -1 is a gap."""
    groupings: tuple[Integers, ...] = ()
    clock: Floats | None = None

    @property
    def rows(self) -> int:
        return int(self.codes.shape[1])

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @cached_property
    def gappy(self) -> tuple[bool, ...]:
        return tuple((self.codes < 0).any(axis=1).tolist())

    def terms(self, variable: int, rows: Integers | slice = slice(None)) -> Floats:
        return self.variables[variable].terms.take(self.codes[variable, rows], axis=0)

    def complete_rows(self, variables: list[int]) -> Integers:
        return np.flatnonzero((self.codes[variables] >= 0).all(axis=0))

    def take(self, rows: Integers, variables: list[int] | None = None) -> "Data":
        def cut(labels: Integers | None) -> Integers | None:
            return None if labels is None else labels[rows]

        chosen = list(range(len(self.variables))) if variables is None else variables
        kept = (self.variables[each] for each in chosen)
        return Data(
            tuple(replace(each, owners=cut(each.owners), pooled=cut(each.pooled)) for each in kept),
            self.codes[chosen].take(rows, axis=1),
            tuple(members[rows] for members in self.groupings),
            None if self.clock is None else self.clock[rows],
        )


def encode(table: Table, monitor: Monitor) -> Data:
    names, rows = canonical_order(table)
    codes = np.empty((len(names), table.rows), dtype=np.int16)
    variables = []
    for place, name in enumerate(names):
        monitor("Preparing the values", place, len(names))
        variable, codes[place] = _encode_column(table[name], rows)
        variables.append(variable)
    groupings = sorted(
        (_partition(each.members[rows]) for each in table.groupings), key=np.ndarray.tobytes
    )
    clock = None if table.clock is None else table.clock[rows]
    return Data(tuple(variables), codes, tuple(groupings), clock)


def _partition(labels: Integers) -> Integers:
    """A unit that belongs to no group is a group of its own."""
    alone = labels.max(initial=0) + 1 + np.arange(len(labels))
    return renumber(np.where(labels < 0, alone, labels))


def _encode_column(column: Column, rows: Integers) -> tuple[Variable, Integers]:
    owners = None if column.owners is None else _partition(column.owners[rows])
    if owners is not None and owners.max(initial=0) + 1 >= len(owners):
        owners = None
    if column.kind is Kind.CATEGORY:
        labels = renumber(labels_of(column)[rows])
    else:
        labels, terms = rank_terms(column.values[rows])
        if len(terms) > 2:
            return Variable(column.name, 0, terms, owners), labels
    counts = np.bincount(labels[labels >= 0], minlength=1)
    common = len(counts) if len(counts) <= 2 else int((counts >= _RARE).sum())
    levels = min(len(counts), common + 1, MOST_LEVELS)
    pooled = _partition(labels) if common > MOST_LEVELS else None
    variable = Variable(column.name, levels, np.eye(levels)[:, 1:].copy(), owners, pooled)
    return variable, np.minimum(labels, levels - 1)


@cache
def _normal_quantiles() -> tuple[Floats, Floats]:
    scores = np.linspace(-4.5, 4.5, 901)
    return np.array([NormalDist().cdf(score) for score in scores]), scores


def rank_terms(values: Floats) -> tuple[Integers, Floats]:
    """Each value's rank, and the terms by rank. Ranks take the sting out of skew and outliers."""
    known = np.isfinite(values)
    _, ranks, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    if len(counts) > _MOST_RANKS:
        coarse = (np.cumsum(counts) - counts) * _MOST_RANKS // len(ranks)
        ranks = np.unique(coarse, return_inverse=True)[1][ranks]
        counts = np.bincount(ranks)
    codes = np.full(len(values), -1)
    codes[known] = ranks
    shares = (np.cumsum(counts) - counts / 2) / max(len(ranks), 1)
    scores = np.interp(shares, *_normal_quantiles())
    bends = int(np.clip(min(1.2 * len(ranks) ** 0.25, len(counts) - 2), 0, 12))
    # Waves over a blend of rank and score reach into the tails, yet stay bounded.
    span = 0.5 * shares + 0.5 * (scores / (2 * np.abs(scores).max(initial=1e-9)) + 0.5)
    waves = np.cos(np.pi * span[:, None] * np.arange(1, bends + 1)[None, :])
    if bends > 1:
        waves[:, [0, 1]] = waves[:, [1, 0]]
    return codes, np.column_stack([scores, waves])
