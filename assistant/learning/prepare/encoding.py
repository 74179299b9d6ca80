"""A table as the learner sees it: small whole numbers, and the regression terms of each."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assistant.learning.kernels.kernel_arrays import MOST_LEVELS, Codes
from assistant.learning.prepare.canonical_order import canonical_order, labels_of, renumber
from assistant.model.progress import Monitor
from assistant.model.table import Column, Floats, Grouping, Integers, Kind, Table
from assistant.stats.distributions import normal_quantiles
from assistant.stats.row_partitions import clusters_of, is_constant_in
from assistant.stats.row_structure import is_clock

_MOST_RANKS = 8192
"""Finer ranks would change no score, and codes must fit in 16 bits."""
_MOST_BENDS, _FEWEST_BENDS, _TERMS_IN_ALL = 12, 3, 1200
"""The covariances of all terms are kept, so the numbers of a wide table get fewer bends each."""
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
    line: Floats | None = None
    """By code, the normal scores of a number that is scored as a category."""

    def leading(self, most: int) -> Floats:
        """A number's first terms, or all of a category's."""
        return self.terms if self.levels else self.terms[:, :most]


@dataclass(frozen=True, eq=False)
class Product:
    """A regression term for `child`: the product of a centred column of each of two variables."""

    child: int
    factors: tuple[int, int]
    columns: tuple[Floats, Floats]
    """By code."""


@dataclass(frozen=True, eq=False)
class Data:
    variables: tuple[Variable, ...]
    codes: Codes
    """By variable and row; -1 is a gap."""
    groupings: tuple[Integers, ...] = ()
    clock: Floats | None = None
    products: tuple[Product, ...] = ()

    @property
    def rows(self) -> int:
        return int(self.codes.shape[1])

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @cached_property
    def has_numbers(self) -> bool:
        return not all(variable.levels for variable in self.variables)

    @cached_property
    def backdrop(self) -> frozenset[str]:
        return frozenset(each.name for each in self.variables if each.is_grouping or each.is_clock)

    @cached_property
    def gappy(self) -> tuple[bool, ...]:
        return tuple(bool(row.min(initial=0) < 0) for row in self.codes)

    def cases(self, *ends: int) -> int:
        """The instances that have all these values, of the class that has fewest."""
        owners = [each for end in ends if (each := self.variables[end].owners) is not None]
        if not owners and not any(self.gappy[end] for end in ends):
            return self.rows
        known = (self.codes[list(ends)] >= 0).all(axis=0)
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
            self.products if variables is None else (),
        )


def in_canonical_order(table: Table) -> Table:
    """The same table, with nothing left in the order of its parts that came from names or files.

    A category with more levels than the score keeps apart becomes a grouping too.
    """
    names, rows = canonical_order(table)
    groupings = [
        replace(each, members=renumber(clusters_of(each.members[rows]))) for each in table.groupings
    ]
    columns = []
    for column in (table[name] for name in names):
        owners = None if column.owners is None else renumber(clusters_of(column.owners[rows]))
        column = replace(column, values=column.values[rows], owners=owners)
        if column.kind is Kind.CATEGORY:
            labels = renumber(labels_of(column))
            values = np.where(labels < 0, np.nan, labels)
            levels = tuple(map(str, range(labels.max() + 1)))
            column = replace(column, values=values, levels=levels, ordered=False)
            if np.count_nonzero(np.bincount(labels + 1)[1:] >= _RARE) >= MOST_LEVELS:
                groupings.append(Grouping(column.name, renumber(clusters_of(labels))))
        else:
            finite = np.where(np.isfinite(column.values), column.values, np.nan)
            column = replace(column, values=finite)
        columns.append(column)
    distinct = {
        each.members.tobytes(): each
        for each in reversed(groupings)
        if 0 < each.members.max() < table.rows - 1
    }
    clock = None if table.clock is None or np.isnan(table.clock).all() else table.clock[rows]
    ordered = tuple(distinct[key] for key in sorted(distinct))
    return replace(table, columns=tuple(columns), groupings=ordered, clock=clock)


def encode(table: Table, monitor: Monitor) -> Data:
    """Of a table that is in canonical order."""
    groupings = tuple(each.members for each in table.groupings)
    bends = int(np.clip(_TERMS_IN_ALL // len(table.columns) - 1, _FEWEST_BENDS, _MOST_BENDS))
    codes = np.empty((len(table.columns), table.rows), dtype=np.int16)
    variables = []
    for place, column in enumerate(table.columns):
        monitor("Preparing the values", place, len(table.columns))
        if column.kind is Kind.CATEGORY:
            variable, codes[place] = _category(column, groupings)
        else:
            variable, codes[place] = _number(column, groupings, bends)
        sparse = bool(np.mean(codes[place] >= 0) < _SPARSE)
        variables.append(replace(variable, sparse=sparse, is_clock=_tells_time(column, table)))
    return Data(tuple(variables), codes, groupings, table.clock)


def _tells_time(column: Column, table: Table) -> bool:
    if table.clock is None:
        return False
    known = np.isfinite(column.values) & np.isfinite(table.clock)
    return column.name == table.clock_name or (
        bool(known.any()) and is_clock(column.values[known], table.clock[known])
    )


def _shared(owners: Integers | None, codes: Integers) -> Integers | None:
    known = codes >= 0
    return owners if owners is not None and np.bincount(owners[known]).max(initial=0) > 1 else None


def _number(
    column: Column, groupings: tuple[Integers, ...], bends: int
) -> tuple[Variable, Integers]:
    """A number with few values may be a code. Given enough cases, a table fits it either way."""
    ranks, terms = _rank_terms(column.values, bends)
    owners = _shared(column.owners, ranks)
    known = ranks >= 0
    cases = np.count_nonzero(known) if owners is None else len(np.unique(owners[known]))
    if len(terms) > np.clip(cases // _CASES_A_VALUE, 2, _MOST_VALUES):
        return Variable(column.name, 0, terms, owners), ranks
    variable, codes = _category(replace(column, values=np.where(known, ranks, np.nan)), groupings)
    line = np.zeros(variable.levels + 1)  # The last is for a gap.
    line[codes[known]] = terms[ranks[known], 0]
    return replace(variable, line=line), codes


def _category(column: Column, groupings: tuple[Integers, ...]) -> tuple[Variable, Integers]:
    """Pools rare levels."""
    labels = renumber(labels_of(column))
    known = labels >= 0
    counts = np.bincount(labels[known], minlength=1)
    common = len(counts) if len(counts) <= 2 else int((counts >= _RARE).sum())
    # One code is kept free for the gaps of a sparse variable.
    levels = min(len(counts), common + 1, MOST_LEVELS - 1)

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


def _rank_terms(values: Floats, most_bends: int) -> tuple[Integers, Floats]:
    """Each value's rank, and the terms by rank: its normal score, which skew and outliers cannot
    sway (Liu, Lafferty and Wasserman, 2009), and a cosine series that grows with the cases."""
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
    bends = int(np.clip(min(1.2 * len(ranks) ** 0.25, len(counts) - 2), 0, most_bends))
    # Waves over a blend of rank and score reach into the tails, yet stay bounded.
    span = 0.5 * shares + 0.5 * (scores / (2 * np.abs(scores).max(initial=1e-9)) + 0.5)
    waves = np.cos(np.pi * span[:, None] * np.arange(1, bends + 1)[None, :])
    if bends > 1:
        waves[:, [0, 1]] = waves[:, [1, 0]]
    return codes, np.column_stack([scores, waves])
