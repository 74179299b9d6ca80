"""Finds the factors of a designed study, by a balance that chance does not give."""

import numpy as np

from assistant.model.table import Column, Integers, Kind, Table
from assistant.stats.distributions import chi_square_below
from assistant.stats.row_partitions import clusters_of, dense, is_constant_in

_MOST_SETTINGS = 20
"""A number with more distinct values than this is taken for a measurement."""
_FEWEST_REPEATS = 4
_FALSE_DESIGNS = 0.01
"""How often a table without a design may be taken for one."""
_SUGGESTIVE = 0.05
"""The p-value below which the balance against one other attribute adds to the evidence."""
_MOST_LOST = 0.15
"""The share by which lost cases may leave a factor's levels short of equal size."""


def design_factors(table: Table) -> dict[str, tuple[str, ...]]:
    """Each attribute whose levels are spread evenly within the levels of others, with those; or
    with none, for the equal groups of a one-way design."""
    levels = {each.name: codes for each in table.columns if (codes := _levels(each)) is not None}
    wholes = levels | {each.name: clusters_of(each.members) for each in table.groupings}
    factors = {}
    for name in sorted(name for name, codes in levels.items() if _is_even(codes)):
        own, column = levels[name], table[name]
        fewest = own.max() + (column.kind is Kind.CATEGORY)
        others = [each for other, each in wholes.items() if other != name]
        others += [] if column.owners is None else [clusters_of(column.owners)]
        finer = [each for each in others if each.max() >= fewest and is_constant_in(own, each)]
        partners = {
            other: p_value
            for other, codes in levels.items()
            if other != name
            and (p_value := _balance(own, codes)) < _SUGGESTIVE
            # Whatever is measured once on each patient is balanced against their visits.
            and not any(_balance(whole, codes) < _SUGGESTIVE for whole in finer)
        }
        if np.prod([min(1, p * (len(levels) - 1)) for p in partners.values()]) < _FALSE_DESIGNS:
            factors[name] = tuple(sorted(partners, key=lambda other: (partners[other], other)))
        elif not finer and _is_one_way(column, own, len(levels)):
            factors[name] = ()
    return factors


def is_ladder(column: Column) -> bool:
    """Whether a number takes a few values at uneven steps, each many times, as doses do. Counts
    and grades take every value in their range."""
    if column.kind is not Kind.NUMBER or column.inputs or column.owners is not None:
        return False
    values, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    if not 3 <= len(values) <= _MOST_SETTINGS or np.median(counts) < _FEWEST_REPEATS:
        return False
    steps = np.diff(values) / np.diff(values).min()
    return bool(np.mean(np.abs(steps - 1) < 0.05) <= 0.5)


def _is_one_way(column: Column, codes: Integers, tried: int) -> bool:
    """Two equal groups may be cases and controls, and equal grades the quartiles of an outcome."""
    is_graded = column.ordered or (column.kind is Kind.NUMBER and not is_ladder(column))
    equal = _balance(codes, np.zeros_like(codes))
    return codes.max() >= 2 and not is_graded and equal * tried < _SUGGESTIVE


def _levels(column: Column) -> Integers | None:
    """A factor is known for every case, and each of its levels is repeated."""
    if column.inputs or not len(column.values) or np.isnan(column.values).any():
        return None
    is_number = column.kind is Kind.NUMBER
    if is_number and len(np.unique(column.values[:1000])) > _MOST_SETTINGS:
        return None  # spares sorting the whole column
    codes = dense(column.values)
    most = min(len(codes) // 2, _MOST_SETTINGS if is_number else len(codes))
    return codes if 2 <= codes.max() + 1 <= most else None


def _is_even(codes: Integers) -> bool:
    counts = np.bincount(codes)
    return bool(counts.min() >= (1 - _MOST_LOST) * counts.max() - (counts.max() >= 5))


def _balance(factor: Integers, within: Integers) -> float:
    """The p-value of so even a spread: the lower tail of Pearson's statistic (Fisher, 1936)."""
    width, height = int(factor.max()) + 1, int(within.max()) + 1
    if width * height > 1.25 * len(factor):
        return 1.0
    counts = np.bincount(within * width + factor, minlength=width * height).reshape(height, width)
    # Counts are whole, so half the cost of moving one case is added to each statistic.
    p_values = [
        chi_square_below(float(((counts - even) ** 2 / even).sum() + 1 / counts.mean()), freedom)
        for even, freedom in (
            (counts.mean(axis=1, keepdims=True), height * (width - 1)),
            (counts.mean(), height * width - 1),  # where the other's levels are equal too
        )
    ]
    return min(p_values)
