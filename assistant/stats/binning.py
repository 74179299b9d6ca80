"""Values as a few labelled bins, for the PRM's tables and for display."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from assistant.model.table import Column, Floats, Integers, Kind

_MOST_LEVELS = 12
_MANY_VALUES = 1000
"""From here on a table of probabilities can bear four bins a number; before, three."""
_OTHER = "(other)"


@dataclass(frozen=True, eq=False)
class Bins:
    labels: tuple[str, ...]
    codes: Integers
    """Each unit's bin; -1 is a gap."""
    cuts: tuple[float, ...] = ()
    """For a number. A value that equals a cut belongs to the bin above it."""
    centres: tuple[float, ...] = ()
    """For a number, the mean of each bin."""


def bin_column(column: Column, count: int | None = None, most_levels: int = _MOST_LEVELS) -> Bins:
    """Cuts a number where the expert said, or else into `count` bins of about equal size.

    A category keeps its levels that occur; beyond `most_levels`, the rarest are pooled.
    """
    known = ~np.isnan(column.values)
    values = column.values[known]
    codes = np.full(len(known), -1)
    if column.kind is Kind.CATEGORY:
        labels, codes[known] = _pool(column.levels, values.astype(np.int64), most_levels)
        return Bins(labels, codes)
    wanted = count or (3 if len(values) < _MANY_VALUES else 4)
    cuts = tuple(sorted(set(column.cuts))) or even_cuts(values, wanted)
    codes[known] = np.searchsorted(cuts, values, side="right")
    inside = [values[codes[known] == each] for each in range(len(cuts) + 1)]
    centres = tuple(
        float(each.mean()) if len(each) else (cuts or (0.0,))[max(place - 1, 0)]
        for place, each in enumerate(inside)
    )
    if not column.cuts and all(len(each) and each.min() == each.max() for each in inside):
        return Bins(_spelt(tuple(float(each[0]) for each in inside)), codes, cuts, centres)
    return Bins(_range_labels(cuts), codes, cuts, centres)


def _pool(levels: tuple[str, ...], codes: Integers, most: int) -> tuple[tuple[str, ...], Integers]:
    counts = np.bincount(codes, minlength=len(levels))
    kept = np.flatnonzero(counts).tolist()
    rest: tuple[str, ...] = ()
    if len(kept) > most:
        kept = sorted(sorted(kept, key=lambda level: (-counts[level], levels[level]))[: most - 1])
        rest = (_OTHER,)
    places = np.full(len(counts), len(kept))
    places[kept] = range(len(kept))
    return (*(levels[level] for level in kept), *rest), places[codes]


def even_cuts(values: Floats, count: int) -> tuple[float, ...]:
    """Round numbers that cut the values into at most so many bins of about equal size.

    A value that equals a cut belongs above it. Ties stay together, and what a large tie leaves is
    shared among the other bins.
    """
    distinct, counts = np.unique(values, return_counts=True)
    below = np.cumsum(counts)[:-1]
    cuts, start = [], 0
    for bins in range(min(count, len(distinct)), 1, -1):
        taken = below[start - 1] if start else 0
        choices = below[start : len(distinct) - bins + 1]
        start += int(np.abs(choices - taken - (len(values) - taken) / bins).argmin()) + 1
        cuts.append(_round_between(float(distinct[start - 1]), float(distinct[start])))
    return tuple(cuts)


def _round_between(low: float, high: float) -> float:
    """The number with the fewest digits above `low`, up to `high`."""
    for digits in range(1, 17):
        for value in (high, (low + high) / 2):
            if low < (rounded := float(f"{value:.{digits}g}")) <= high:
                return rounded
    return high


def _spelt(values: tuple[float, ...]) -> tuple[str, ...]:
    """With as few digits as tell them apart."""
    for digits in range(4, 18):
        words = tuple(
            f"{value:.0f}" if 1000 <= abs(value) < 1e15 and digits == 4 else f"{value:.{digits}g}"
            for value in values
        )
        if len(set(words)) == len(words):
            break
    return words


def _range_labels(cuts: tuple[float, ...]) -> tuple[str, ...]:
    if not cuts:
        return ("any",)
    words = _spelt(cuts)
    middle = (f"{low} to {high}" for low, high in pairwise(words))
    return (f"under {words[0]}", *middle, f"{words[-1]} or more")
