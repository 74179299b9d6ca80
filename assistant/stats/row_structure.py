"""How rows depend on one another: through groups, shared instances and time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from assistant.model.acts import TimeUnit
from assistant.model.table import Floats, Integers, Kind, Table
from assistant.stats.distributions import f_tail
from assistant.stats.regression_terms import totals
from assistant.stats.row_partitions import clusters_of, dense, is_constant_in

Mask = NDArray[np.bool_]

FEWEST_IN_SERIES = 5
_SUSPECTED = 0.1
"""A generous p-value: to overlook a grouping risks a false claim, to add one costs little power."""
_MOST_LAGS = 50
_PERSISTENT = 1.5
_BIAS = 12
"""Over the number of rows, about the share of an autocorrelation that fitting a trend removes."""
_BREAK = 5
"""A pause of more than so many steps starts a series afresh."""
DAYS = {
    TimeUnit.SECOND: 1 / 86_400,
    TimeUnit.MINUTE: 1 / 1440,
    TimeUnit.HOUR: 1 / 24,
    TimeUnit.DAY: 1.0,
    TimeUnit.WEEK: 7.0,
    TimeUnit.MONTH: 365.25 / 12,
    TimeUnit.YEAR: 365.25,
}
_CALENDAR_CYCLES = (TimeUnit.DAY, TimeUnit.WEEK, TimeUnit.YEAR)
_COUNTED_CYCLES = (4.0, 7.0, 12.0, 24.0, 52.0, 365.25)
"""In steps of unknown length: quarters, weekdays, months, hours, weeks and days."""
_HARMONICS = 6
"""Enough for each month to have a mean of its own."""


@dataclass(frozen=True, eq=False)
class Dependence:
    clusterings: Mapping[str, Integers] = field(default_factory=dict)
    """By name, partitions within which errors may go together."""
    sequence: Integers | None = None
    """The rows in time order, one series after another."""

    def __or__(self, other: "Dependence") -> "Dependence":
        sequence = other.sequence if self.sequence is None else self.sequence
        return Dependence({**self.clusterings, **other.clusterings}, sequence)

    def __bool__(self) -> bool:
        return bool(self.clusterings) or self.sequence is not None

    def inflation(self, influence: Floats, weights: Floats) -> tuple[float, float]:
        """The factor by which dependence raises the variance of a sum over the table's rows, by
        the worst of the clusterings (Liang and Zeger, 1986) and the order in time; and the
        degrees of freedom. `weights` are the rows' squared parts in the sum, without their errors.
        """
        independent = float(influence @ influence)
        if not independent:
            return 1.0, np.inf
        variance, freedom = independent + self._serial(influence), np.inf
        if variance > _PERSISTENT * independent:  # few stretches of time, then, stand alone
            stretches = weights.sum() ** 2 / (weights @ weights) * independent / variance
            freedom = max(1.0, float(stretches) / 2)
        for clusters in self.clusterings.values():
            # A few large clusters say little about the variance, however many small ones there are.
            shares = np.bincount(clusters, weights) / (weights.sum() or 1.0)
            count = max(2.0, 1 / (float(shares @ shares) or 1.0))
            sums = np.bincount(clusters, influence)
            variance = max(variance, float(sums @ sums) * count / max(count - 2, 1))
            freedom = min(freedom, count - 1)
        return variance / independent, freedom

    def _serial(self, influence: Floats) -> float:
        """Twice the autocovariances, as far as they stay positive (after Geyer, 1992)."""
        if self.sequence is None:
            return 0.0
        ordered = influence[self.sequence]
        ordered = ordered[ordered != 0]
        total = 0.0
        for lag in range(1, min(_MOST_LAGS, len(ordered) // 4)):
            if (shared := float(ordered[lag:] @ ordered[:-lag])) <= 0:
                break
            total += 2 * shared
        if not total:
            return 0.0
        # Residuals understate a slow drift, so a first-order model of it, less Kendall's (1954)
        # bias, sets a floor.
        variance = float(ordered @ ordered)
        carry = float(ordered[1:] @ ordered[:-1]) / variance
        carry = min(carry * (1 + _BIAS / len(ordered)), 0.99)
        return max(total, variance * 2 * carry / (1 - carry))


@dataclass(frozen=True, eq=False)
class Timeline:
    """Rows that follow one another, in a single series or in one for each member of a panel."""

    clock: Floats
    series: Integers
    sequence: Integers
    """The dated rows in time order, one series after another."""
    step: float
    """The usual time from one row to the next, in the clock's unit."""

    @property
    def length(self) -> float:
        return len(self.sequence) / (int(self.series.max()) + 1)

    def previous(self, among: Mask | None = None) -> Integers:
        """For each row, the one before it in its series, or -1; rows not `among` are skipped."""
        order = self.sequence if among is None else self.sequence[among[self.sequence]]
        earlier, later = order[:-1], order[1:]
        follows = self.series[earlier] == self.series[later]
        pauses = self.clock[later] - self.clock[earlier] > _BREAK * self.step
        if pauses.mean() < 0.05 if len(pauses) else False:  # else the times are just irregular
            follows &= ~pauses
        found = np.full(len(self.clock), -1)
        found[later[follows]] = earlier[follows]
        return found


@lru_cache(maxsize=4)
def timeline(table: Table) -> Timeline | None:
    """None unless the clock tells the rows apart, alone or within the members of a panel."""
    if table.clock is None or not (dated := np.flatnonzero(~np.isnan(table.clock))).size:
        return None
    clock = table.clock
    moments = dense(clock[dated])
    for series in _possible_series(table):
        cells = dense(series[dated] * (moments.max() + 1) + moments)
        is_long = (series.max() + 1) * FEWEST_IN_SERIES <= len(dated)
        if is_long and cells.max() + 1 >= 0.9 * len(dated):
            sequence = dated[np.lexsort((clock[dated], series[dated]))]
            steps = np.diff(clock[sequence])[np.diff(series[sequence]) == 0]
            if (steps > 0).any():
                return Timeline(clock, series, sequence, float(np.median(steps[steps > 0])))
    return None


def _possible_series(table: Table) -> Iterator[Integers]:
    yield np.zeros(table.rows, dtype=np.int64)
    groups = [clusters_of(each.members) for each in table.groupings]
    categories = [
        dense(each.values)
        for each in table.columns
        if each.kind is Kind.CATEGORY and not np.isnan(each.values).any()
    ]
    yield from sorted(groups, key=np.max)
    # A category names a series only if each of its levels is seen at nearly every moment.
    moments = len(np.unique(table.clock if table.clock is not None else ()))
    crossed = (dense(a * (b.max() + 1) + b) for a, b in combinations([*groups, *categories][:6], 2))
    for each in (*categories, *crossed):
        if table.rows >= 0.8 * moments * (each.max() + 1):
            yield each


def shifted(rows: Integers, previous: Integers, steps: int = 1) -> Integers:
    """The rows so many steps earlier, with -1 where there is none."""
    for _ in range(steps):
        rows = np.where(rows < 0, -1, previous[rows])
    return rows


def cycles(clock: Floats, unit: str) -> Iterator[Floats]:
    """Harmonics for each daily, weekly or yearly cycle that the clock covers and resolves."""
    moments = np.unique(clock)
    step, span = float(np.median(np.diff(moments))), float(moments[-1] - moments[0])
    days = DAYS.get(TimeUnit(unit or TimeUnit.STEP))
    periods = [DAYS[each] / days for each in _CALENDAR_CYCLES] if days else _COUNTED_CYCLES
    for period in periods:
        count = min(_HARMONICS, int(period / step / 2 + 0.05), len(clock) // 10)
        if count and span >= 1.5 * period:
            angles = 2 * np.pi * np.outer((clock - moments[0]) / period, np.arange(1, count + 1))
            waves = np.hstack([np.cos(angles), np.sin(angles)])
            yield waves[:, waves.std(axis=0) > 0.1]


def is_clock(values: Floats, clock: Floats) -> bool:
    """Whether the values are the date itself, or its year, which no trend can explain away."""
    if not is_constant_in(values, dense(clock)):
        return False
    order = np.argsort(clock, kind="stable")
    steps, elapsed = np.diff(values[order]), np.diff(clock[order])
    if not ((steps >= 0).all() or (steps <= 0).all()) or np.count_nonzero(steps) < 2:
        return False
    # A total that only ever grows is no clock: a clock ticks evenly.
    ticks = np.abs(steps[steps != 0])
    if len(ticks) < np.count_nonzero(elapsed):
        return bool(np.ptp(ticks) <= 1e-6 * ticks.max())
    pace = ticks / elapsed[elapsed != 0]
    return bool(np.ptp(pace) <= 0.01 * pace.max())


def varies_by(columns: Floats, groups: Integers) -> bool:
    """Whether centred columns differ between the groups: a one-way analysis of variance."""
    sizes = np.bincount(groups)
    between = float((totals(columns, groups) ** 2 / sizes[:, None]).sum())
    return explains(between, len(sizes) - 1, columns)


def explains(explained: float, terms: int, columns: Floats, alpha: float = _SUSPECTED) -> bool:
    """Whether so many terms explain more of centred columns than chance would."""
    rows, width = columns.shape
    spare = rows - terms - 1
    if min(terms, spare, width) < 1:
        return False
    rest = max(float((columns**2).sum()) - explained, 1e-12)
    return f_tail((explained / terms) / (rest / spare), terms * width, spare * width) < alpha
