"""A table as the learner sees it: small whole numbers, and the regression terms of each."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assistant.learning.kernels.kernel_arrays import MOST_LEVELS, Codes
from assistant.learning.prepare.canonical_order import canonical_order, labels_of, renumber
from assistant.model.progress import Monitor
from assistant.model.table import Column, Floats, Integers, Kind, Table
from assistant.stats.distributions import normal_quantiles
from assistant.stats.row_partitions import clusters_of, is_constant_in

_MOST_RANKS = 8192
_SPARSE = 0.6
"""An attribute is sparse if fewer of the units than this have it."""
_RARE = 3
"""Levels with fewer cases are pooled."""
_MOST_VALUES, _CASES_A_VALUE = 12, 40
"""For a number to be scored as a category."""


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    levels: int
    """0 for a number, whose codes are ranks."""
    terms: Floats
    """By code. A category has indicators; a number has a straight term, then ever finer bends."""
    owners: Integers | None = None
    sparse: bool = False
    """Too often missing for its gaps to be drawn."""
    gap: int = -1
    """The code of a gap."""
    is_grouping: bool = False
    is_clock: bool = False

    def leading(self, most: int) -> Floats:
        """A number's first terms, or all of a category's."""
        return self.terms if self.levels else self.terms[:, :most]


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
    def backdrop(self) -> frozenset[str]:
        return frozenset(each.name for each in self.variables if each.is_grouping or each.is_clock)

    @cached_property
    def gappy(self) -> tuple[bool, ...]:
        return tuple(bool(row.min(initial=0) < 0) for row in self.codes)

    def terms(self, variable: int, rows: Integers | slice = slice(None)) -> Floats:
        return self.variables[variable].terms.take(self.codes[variable, rows], axis=0)

    def cases(self, *ends: int) -> int:
        """The instances that have all these values, of the class that has fewest."""
        known = (self.codes[list(ends)] >= 0).all(axis=0)
        owners = [each for end in ends if (each := self.variables[end].owners) is not None]
        counts = (np.count_nonzero(np.bincount(each[known])) for each in owners)
        return int(min(counts, default=np.count_nonzero(known)))

    def take(self, rows: Integers, variables: list[int] | None = None) -> "Data":
        chosen = list(range(len(self.variables))) if variables is None else variables
        kept = (self.variables[each] for each in chosen)
        return Data(
            tuple(
                each if each.owners is None else replace(each, owners=each.owners[rows])
                for each in kept
            ),
            np.array([self.codes[each].take(rows) for each in chosen]),
            tuple(members[rows] for members in self.groupings),
            None if self.clock is None else self.clock[rows],
        )


def encode(table: Table, monitor: Monitor) -> Data:
    monitor("Preparing the values")
    names, rows = canonical_order(table)
    groupings = [renumber(clusters_of(each.members[rows])) for each in table.groupings]
    clock = None if table.clock is None or np.isnan(table.clock).all() else table.clock[rows]
    codes = np.empty((len(names), table.rows), dtype=np.int16)
    variables = []
    for place, name in enumerate(names):
        monitor("Preparing the values", place, len(names))
        column = table[name]
        owners = None if column.owners is None else renumber(clusters_of(column.owners[rows]))
        column = replace(column, values=column.values[rows], owners=owners)
        encoder = _category if column.kind is Kind.CATEGORY else _number
        variable, codes[place] = encoder(column, groupings)
        variables.append(
            replace(
                variable,
                sparse=bool(np.mean(codes[place] >= 0) < _SPARSE),
                is_clock=clock is not None and _tells_time(column, clock),
            )
        )
    distinct = {each.tobytes(): each for each in groupings if 0 < each.max() < table.rows - 1}
    return Data(tuple(variables), codes, tuple(distinct[key] for key in sorted(distinct)), clock)


def _tells_time(column: Column, clock: Floats) -> bool:
    """Whether it is the clock in other units, or a coarser reading of it, such as the year."""
    known = np.isfinite(column.values) & np.isfinite(clock)
    order = np.argsort(clock[known])
    steps, ticks = np.diff(column.values[known][order]), np.diff(clock[known][order])
    if not steps.any() or steps[ticks == 0].any() or steps.min() < 0 < steps.max():
        return False
    coarser = 2 * np.count_nonzero(steps) <= np.count_nonzero(ticks)
    return bool(coarser or abs(np.corrcoef(column.values[known], clock[known])[0, 1]) > 0.99999)


def _shared(owners: Integers | None, codes: Integers) -> Integers | None:
    known = codes >= 0
    return owners if owners is not None and np.bincount(owners[known]).max(initial=0) > 1 else None


def _number(column: Column, groupings: list[Integers]) -> tuple[Variable, Integers]:
    """A number with few values may be a code. Given enough cases, a table fits it either way."""
    codes, terms = rank_terms(column.values)
    owners = _shared(column.owners, codes)
    cases = np.count_nonzero(codes >= 0) if owners is None else len(np.unique(owners[codes >= 0]))
    if len(terms) > np.clip(cases // _CASES_A_VALUE, 2, _MOST_VALUES):
        return Variable(column.name, 0, terms, owners), codes
    return _category(replace(column, values=np.where(codes < 0, np.nan, codes)), groupings)


def _category(column: Column, groupings: list[Integers]) -> tuple[Variable, Integers]:
    """Pools rare levels. One with too many to keep is added to `groupings` in full."""
    labels = renumber(labels_of(column))
    known = labels >= 0
    counts = np.bincount(labels[known], minlength=1)
    common = len(counts) if len(counts) <= 2 else int((counts >= _RARE).sum())
    # One code is kept free for the gaps of a sparse variable.
    levels = min(len(counts), common + 1, MOST_LEVELS - 1)
    if common >= MOST_LEVELS:
        groupings.append(renumber(clusters_of(labels)))

    def names(members: Integers | None) -> bool:
        return (
            members is not None
            and is_constant_in(labels[known], members[known])
            and is_constant_in(members[known], labels[known])
        )

    # The name of a shared entity is a fact about the unit, not about the entity.
    owners = None if names(column.owners) else _shared(column.owners, labels)
    terms = np.eye(levels)[:, 1:].copy()
    variable = Variable(column.name, levels, terms, owners, is_grouping=any(map(names, groupings)))
    return variable, np.minimum(labels, levels - 1)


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
    scores = normal_quantiles(shares)
    bends = int(np.clip(min(1.2 * len(ranks) ** 0.25, len(counts) - 2), 0, 12))
    # Waves over a blend of rank and score reach into the tails, yet stay bounded.
    span = 0.5 * shares + 0.5 * (scores / (2 * np.abs(scores).max(initial=1e-9)) + 0.5)
    waves = np.cos(np.pi * span[:, None] * np.arange(1, bends + 1)[None, :])
    if bends > 1:
        waves[:, [0, 1]] = waves[:, [1, 0]]
    return codes, np.column_stack([scores, waves])
