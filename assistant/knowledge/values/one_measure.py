"""Puts a column's numbers in one unit of measure. Those that cannot be put in it become gaps."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from assistant.knowledge.store.integer_sets import Index
from assistant.knowledge.values.units_of_measure import Conversion, Measure, conversions
from assistant.model.replies.remarks import Converted, OtherMeasures
from assistant.model.replies.reply import Reply
from assistant.model.table import Floats


class Unified(NamedTuple):
    values: Floats
    measure: str
    conversions: list[Conversion | None]
    """For each of the units that were stated."""
    remarks: tuple[Reply, ...]


def in_one_measure(values: Floats, measures: list[Measure], stated: Index) -> Unified:
    """`stated` is each value's position in `measures`. The commonest unit is kept."""
    present = ~np.isnan(values)
    sizes = np.bincount(stated[present], minlength=len(measures)).tolist()
    tally: Counter[str] = Counter()
    for measure, size in zip(measures, sizes, strict=True):
        tally[measure.name] += size
    used = sorted(
        {measure for measure, size in zip(measures, sizes, strict=True) if size},
        key=lambda each: (-tally[each.name], not each.name, each.spellings),
    )
    if len(used) <= 1:
        return Unified(values, used[0].name if used else "", [Conversion()] * len(measures), ())

    def values_in(measure: Measure) -> Floats:
        chosen: Floats = values[present & np.array([m == measure for m in measures])[stated]]
        return chosen

    target = next((each for each in used if each.name), used[0])
    if not used[0].name and not _overlap(values_in(used[0]), values_in(target)):
        target = used[0]
    found = {each: _best(each, values_in(each), target, values_in(target)) for each in used}
    table = np.array([found.get(each) or (np.nan, np.nan) for each in measures])
    lost = sorted({each.name for each in used if found[each] is None})
    changed = {each.name for each in used if found[each] not in (None, Conversion())}
    remarks: list[Reply] = []
    if changed:
        remarks.append(Converted(sum(map(tally.__getitem__, changed)), target.name))
    if lost:
        remarks.append(OtherMeasures(sum(map(tally.__getitem__, lost)), target.name, (*lost,)))
    converted = values * table[stated, 0] + table[stated, 1]
    return Unified(converted, target.name, list(map(found.get, measures)), tuple(remarks))


def _best(source: Measure, values: Floats, target: Measure, others: Floats) -> Conversion | None:
    """Of several readings of a unit, the one that brings its values nearest to the others."""
    if not source.name and target.name:
        return Conversion() if not values.any() or _overlap(values, others) else None
    ways = conversions(source, target)
    if len(ways) > 1 and values.any() and others.any():
        needed = _magnitude(others) - _magnitude(values)
        return min(ways, key=lambda each: abs(np.log(each.factor) - needed))
    return ways[0] if ways else None


def _overlap(first: Floats, second: Floats) -> bool:
    """Whether numbers with a unit and without one are alike, as when people leave it off."""
    fewer, more = sorted((first, second), key=len)
    low, high = np.quantile(more, [0.01, 0.99])
    return bool(low <= np.median(fewer) <= high)


def _magnitude(values: Floats) -> float:
    return float(np.median(np.log(np.abs(values[values != 0]))))
