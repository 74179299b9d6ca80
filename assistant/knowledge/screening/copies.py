"""Attributes that repeat another: the same quantity, the same grouping, or a bound on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.screening.determination import Screen, determines, disagreement, spaced
from assistant.knowledge.store.rdf_terms import local_name
from assistant.model.replies.remarks import Relation
from assistant.model.table import Column, Floats, Kind
from assistant.text.identifiers import words

LEAST_OVERLAP = 8
_SCREENING_ROWS = 1_000
_LOWER = frozenset({"lower", "low", "min", "minimum", "lo", "lcl", "lci"})
_UPPER = frozenset({"upper", "high", "max", "maximum", "hi", "ucl", "uci"})
_BOUND = frozenset({"bound", "limit", "ci", "confidence", "interval", "estimate", "95", "90"})


@dataclass(frozen=True, eq=False)
class Tabulated:
    """An attribute with its column of the table."""

    draft: Draft
    column: Column

    @property
    def name(self) -> str:
        return self.column.name


def find_repeats(items: Sequence[Tabulated]) -> Iterator[tuple[Tabulated, Tabulated, Relation]]:
    """Pairs that say the same. Of a bound and its measure, the bound comes first."""
    numbers = [each for each in items if each.column.kind is Kind.NUMBER]
    for first, second in _close_pairs(numbers):
        if _is_bound(first, second):
            yield first, second, Relation.BOUND
        elif _is_bound(second, first):
            yield second, first, Relation.BOUND
        elif _same_quantity(first, second):
            yield first, second, Relation.COPY
    categories = {each.column: each for each in items if each.column.kind is Kind.CATEGORY}
    screen = Screen(list(categories))
    for column, item in categories.items():
        for other in screen.determined_by(column):
            if _same_categories(item, categories[other]):
                yield item, categories[other], Relation.COPY
    yield from _twins(items)


def correlations(matrix: Floats) -> Floats:
    """Between the rows of a matrix, each pair on the positions that both have."""
    if matrix.shape[1] >= LEAST_OVERLAP and not np.isnan(matrix).any():
        scores = unit_rows(matrix)
        return scores @ scores.T
    present = (~np.isnan(matrix)).astype(np.float64)
    values = np.nan_to_num(matrix)
    counts, sums = present @ present.T, values @ present.T
    spread = counts * (values**2 @ present.T) - sums**2
    covariance = counts * (values @ values.T) - sums * sums.T
    scale = np.sqrt((spread * spread.T).clip(min=1e-12))
    return np.where(counts >= LEAST_OVERLAP, covariance / scale, 0.0)


def unit_rows(matrix: Floats) -> Floats:
    """Each row centred and of length 1, so that their products are correlations."""
    centred = matrix - matrix.mean(axis=1, keepdims=True)
    scores: Floats = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1e-150)
    return scores


def ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    middle = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, side="right")
    return np.where(np.isnan(values), np.nan, middle / 2)


def _close_pairs(items: Sequence[Tabulated]) -> Iterator[tuple[Tabulated, Tabulated]]:
    if len(items) > 1:
        rows = spaced(len(items[0].column.values), _SCREENING_ROWS)
        close = np.abs(correlations(np.array([ranks(each.column.values[rows]) for each in items])))
        for first, second in np.argwhere(np.triu(close > 0.8, 1)):
            yield items[first], items[second]


def _overlap(first: Tabulated, second: Tabulated) -> tuple[Floats, Floats]:
    a, b = first.column.values, second.column.values
    both = np.flatnonzero(~np.isnan(a + b))
    both = both[spaced(len(both), _SCREENING_ROWS)]
    return a[both], b[both]


def _same_quantity(first: Tabulated, second: Tabulated) -> bool:
    a, b = _overlap(first, second)
    sizes = np.unique(a, return_counts=True)[1]
    if len(a) - sizes.max() < LEAST_OVERLAP - 1:
        return False
    linear, monotone = np.abs(
        [correlations(np.array([a, b]))[0, 1], correlations(np.array([ranks(a), ranks(b)]))[0, 1]]
    )
    is_linear = linear > 0.9995 and monotone > 0.995 and _differ_by_rounding(a, b)
    if is_linear or (monotone > 0.99999 and len(sizes) >= 30):
        return True
    if len(sizes) < 10 or sizes.max() > 0.5 * len(a):
        return False
    return _is_multiple(a, b) or _is_multiple(b, a)


def _differ_by_rounding(a: Floats, b: Floats) -> bool:
    """A sensor that follows a setting closely still has noise, beyond its last digit."""
    slope, intercept = np.polyfit(b - b.mean(), a, 1)
    rounding = _last_digit(a) + abs(slope) * _last_digit(b)
    return bool(np.quantile(np.abs(a - intercept - slope * (b - b.mean())), 0.9) <= rounding)


def _last_digit(values: Floats) -> float:
    """What 1 in the last place is worth, counting six digits at most."""
    top = int(np.log10(np.abs(values).max()) // 1)
    places = (10.0**power for power in range(top, top - 5, -1))
    whole = (p for p in places if np.allclose(values / p, np.round(values / p), rtol=0, atol=1e-6))
    return next(whole, 10.0 ** (top - 5))


def _is_multiple(a: Floats, b: Floats) -> bool:
    """Whether the first is the second in other units, but for rounding and a few slips."""
    large = (np.abs(b) >= np.median(np.abs(b))) & (b != 0)
    spread = np.ptp(np.quantile(a, [0.25, 0.75]))
    tolerance = np.minimum(0.005 * np.abs(a), 0.02 * spread)
    if spread >= 50:
        tolerance = np.maximum(tolerance, a % 1 == 0)
    return bool((np.abs(a - np.median(a[large] / b[large]) * b) <= tolerance).mean() >= 0.85)


def _is_bound(bound: Tabulated, measure: Tabulated) -> bool:
    own, other = ({word.lower() for word in words(each.name)} for each in (bound, measure))
    rest = own - _LOWER - _UPPER - _BOUND
    if other & (_LOWER | _UPPER) - rest or not (rest == other or (own & _BOUND and rest <= other)):
        return False
    a, b = _overlap(bound, measure)
    sides = [(a <= b).mean() >= 0.98 and own & _LOWER, (a >= b).mean() >= 0.98 and own & _UPPER]
    return any(sides)


def _same_categories(first: Tabulated, second: Tabulated) -> bool:
    """Two short lists of values can match in nature, so those need a common source as well."""
    a, b = first.draft.trail, second.draft.trail
    related = (
        a is b
        or (a.predicate == b.predicate and a.reach is not b.reach and not a.reach.bears_values)
        or any(x.hops == y.hops[:-1] for x, y in ((a, b), (b, a)))
    )  # fmt: skip
    many = len(first.column.levels) > 12
    return (related or many) and determines(second.column.values, first.column.values)


def _twins(items: Sequence[Tabulated]) -> Iterator[tuple[Tabulated, Tabulated, Relation]]:
    """Properties of one name in two vocabularies need only agree on the whole."""
    families: dict[tuple[object, ...], list[Tabulated]] = {}
    for item in items:
        trail = item.draft.trail
        family = (trail.reach, local_name(trail.predicate).lower(), item.draft.variant)
        families.setdefault(family, []).append(item)
    for family_items in families.values():
        for first, second in combinations(family_items, 2):
            a, b = _overlap(first, second)
            if first.column.kind is not second.column.kind or len(a) < LEAST_OVERLAP:
                continue
            if first.column.kind is Kind.NUMBER:
                alike = correlations(np.array([ranks(a), ranks(b)]))[0, 1] > 0.7
            else:
                alike = min(disagreement(a, b), disagreement(b, a)) < 0.2
            if alike:
                yield first, second, Relation.COPY
