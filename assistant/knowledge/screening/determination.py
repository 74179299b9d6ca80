"""Categories that other attributes fully determine."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from assistant.model.table import Column, Floats, Kind
from assistant.stats.row_partitions import dense, is_constant_in

_SCREENING_ROWS = 2_000
_SCREENING_PAIRS = 100
_ROWS_FOR_CUTS = 50
_MOST_FOR_PAIRS = 30
_LEAST_SURPRISE = 10
"""How many exceptions chance would have given, for their absence to count."""


def spaced(rows: int, most: int) -> slice:
    """At most about so many rows, from all over the table."""
    return slice(None, None, max(1, rows // most))


def disagreement(cause: Floats, effect: Floats) -> float:
    """Of the rows that repeat a cause, the share that differ in effect from its usual one."""
    both = ~np.isnan(cause + effect)
    if not both.any():
        return 1.0
    causes = np.unique(cause[both], return_inverse=True)[1]
    _, effects, sizes = np.unique(effect[both], return_inverse=True, return_counts=True)
    cells, counts = np.unique(causes * len(sizes) + effects, return_counts=True)
    usual = np.zeros(causes.max() + 1)
    np.maximum.at(usual, cells // len(sizes), counts)
    repeats = len(causes) - len(usual)
    return float(len(causes) - usual.sum()) / max(1, repeats)


def determines(cause: Floats, effect: Floats) -> bool:
    both = ~np.isnan(cause + effect)
    if not both.any() or not is_constant_in(effect[both], groups := dense(cause[both])):
        return False
    repeats = both.sum() - groups.max() - 1
    commonest = np.bincount(dense(effect[both])).max() / both.sum()
    return bool(repeats * (1 - commonest) >= _LEAST_SURPRISE)


class Screen:
    """Quickly rules out most of the columns that a cause does not determine."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self._rows = spaced(len(columns[0].values) if columns else 0, _SCREENING_ROWS)
        self._values = np.array([each.values[self._rows] for each in columns])

    def determined_by(self, *causes: Column) -> Iterator[Column]:
        cause = _cells([each.values[self._rows] for each in causes], causes)
        order = np.argsort(cause)
        same = np.flatnonzero(cause[order[1:]] == cause[order[:-1]])
        same = same[spaced(len(same), _SCREENING_PAIRS)]
        differences = self._values[:, order[same]] - self._values[:, order[same + 1]]
        for index in np.flatnonzero(~(np.abs(differences) > 0).any(axis=1)).tolist():
            column = self.columns[index]
            if column not in causes:
                whole = _cells([each.values for each in causes], causes)
                if determines(whole, column.values):
                    yield column


def _cells(values: list[Floats], columns: Sequence[Column]) -> Floats:
    return values[0] if len(values) == 1 else values[0] * len(columns[1].levels) + values[1]


def find_determined(columns: Sequence[Column]) -> dict[str, tuple[str, ...]]:
    """For each such category, one or two categories, or a number, that determine it."""
    categories = sorted(
        (each for each in columns if each.kind is Kind.CATEGORY), key=lambda c: len(c.levels)
    )
    if not categories:
        return {}
    screen = Screen(categories)
    small = [each for each in categories if len(each.levels) <= 12][:_MOST_FOR_PAIRS]
    found: dict[str, tuple[str, ...]] = {}
    for causes in (*combinations(categories, 1), *combinations(small, 2)):
        for effect in screen.determined_by(*causes):
            found.setdefault(effect.name, tuple(each.name for each in causes))
    numbers = [each for each in columns if each.kind is Kind.NUMBER]
    rows = spaced(len(categories[0].values), _ROWS_FOR_CUTS)
    sample = np.array([each.values[rows] for each in numbers]).reshape(
        len(numbers), -1 if numbers else 0
    )
    orders = np.argsort(sample, axis=1)
    known = ~np.isnan(np.take_along_axis(sample, orders, axis=1))
    for effect in (each for each in small if each.name not in found):
        # In the order of a number that it is cut from, each level is one run.
        levels = np.where(known, effect.values[rows][orders], np.nan)
        runs = (np.abs(np.diff(levels, axis=1)) > 0).sum(axis=1) + 1
        likely = (numbers[each] for each in np.flatnonzero(runs <= len(effect.levels)))
        if name := next((n.name for n in likely if _is_cut_from(n.values, effect.values)), None):
            found[effect.name] = (name,)
    return found


def _is_cut_from(numbers: Floats, category: Floats) -> bool:
    both = ~np.isnan(numbers + category)
    order = np.argsort(numbers[both])
    values, levels = numbers[both][order], category[both][order].astype(np.int64)
    steps, sizes = np.flatnonzero(np.diff(levels)), np.bincount(levels, minlength=1)
    if len(steps) >= np.count_nonzero(sizes) or (values[steps] == values[steps + 1]).any():
        return False
    return bool(len(levels) - sizes.max() >= _LEAST_SURPRISE)
