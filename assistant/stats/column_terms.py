"""The regression terms of a whole column, remembered: a graph's tests use each one many times."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

import numpy as np

from assistant.model.table import Column, Floats, Kind, Scale
from assistant.stats.regression_terms import Curve, normal_scores, spans_orders, standardised

Result = TypeVar("Result")

_MOST_REMEMBERED, _LONGEST_REMEMBERED = 256, 12_000


def _remembered(terms: Callable[..., Result]) -> Callable[..., Result]:
    """Not for long columns, whose terms would fill the memory."""
    cached = lru_cache(maxsize=_MOST_REMEMBERED)(terms)

    @wraps(terms)
    def either(column: Column, *options: int) -> Result:
        return (cached if len(column.values) <= _LONGEST_REMEMBERED else terms)(column, *options)

    return either


@lru_cache(maxsize=_MOST_REMEMBERED)
def is_skewed(column: Column) -> bool:
    """Whether it is better taken as logs, by the expert's word or by its values."""
    if column.kind is not Kind.NUMBER or (column.values <= 0).any():
        return False
    return column.scale is Scale.LOG if column.scale else spans_orders(column.values)


@_remembered
def ranks(column: Column) -> Floats:
    """Normal scores, with 0 for a gap."""
    known = ~np.isnan(column.values)
    scores = np.zeros(len(known))
    scores[known] = normal_scores(column.values[known])
    return scores


@_remembered
def rank_curve(column: Column, pieces: int) -> Floats:
    scores = ranks(column)
    return standardised(Curve.of(scores[~np.isnan(column.values)], pieces)(scores))


@_remembered
def spline(column: Column, pieces: int) -> Floats:
    """A gap takes the median, and has an indicator of its own."""
    values = np.log(column.values) if is_skewed(column) else column.values
    if (gaps := np.isnan(values)).all():
        return np.empty((len(values), 0))
    known = values[~gaps]
    curve = Curve.of(known, pieces)(np.where(gaps, np.median(known), values))
    return standardised(np.column_stack([curve, gaps]))


@_remembered
def trimmed(column: Column) -> Floats:
    """With the outermost hundredths drawn in, and the median for a gap."""
    known = np.sort(column.values[~np.isnan(column.values)])
    if not len(known):
        return np.zeros(len(column.values))
    low, middle, high = known[[len(known) // 100, len(known) // 2, -1 - len(known) // 100]]
    return np.asarray(np.clip(np.where(np.isnan(column.values), middle, column.values), low, high))
