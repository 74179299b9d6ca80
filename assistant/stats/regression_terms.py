"""Turns an attribute's values into the columns of a regression."""

from dataclasses import dataclass

import numpy as np

from assistant.model.table import Floats, Integers
from assistant.stats.algebra import whitener
from assistant.stats.distributions import normal_below, normal_quantiles

FEWEST_IN_LEVEL = 5
FEW_VALUES = 8
"""A number with no more distinct values than this is a set of doses or grades."""
_MOST_LEVELS = 30
_WIDE_RATIO = 30
"""Of the 95th percentile to the 5th: an order of magnitude and a half."""


@dataclass(frozen=True, eq=False)
class Levels:
    """An indicator for each level that is common enough. The commonest is the baseline."""

    kept: Floats
    """The commonest first."""
    pooled: bool
    """Whether there are rarer levels, which share one indicator."""

    @classmethod
    def of(cls, values: Floats, most: int) -> "Levels":
        counts = np.bincount((values + 1).astype(np.int64))  # -1 stands for a gap
        codes = np.flatnonzero(counts).astype(np.float64) - 1
        counts = counts[counts > 0]
        order = np.argsort(-counts, kind="stable")[:most]
        fewest = min(FEWEST_IN_LEVEL, max(2, counts.max() // 2))  # small designs have small cells
        order = order[: max(2, int((counts[order] >= fewest).sum()))]
        return cls(codes[order], len(values) - counts[order].sum() >= fewest)

    def __call__(self, values: Floats) -> Floats:
        matches = self.kept[:, None] == values
        rest = [~matches.any(axis=0)] if self.pooled else []
        return np.vstack([matches[1:], *rest]).astype(np.float64).T


@dataclass(frozen=True, eq=False)
class Curve:
    """A natural cubic spline, as a column for its height at each knot but the first."""

    knots: Floats

    @classmethod
    def of(cls, values: Floats, pieces: int) -> "Curve":
        # Knots reach well into the tails, or a U-shaped common cause would leak through there.
        tail = np.clip([FEWEST_IN_LEVEL / len(values)], 0.002, 0.1)
        scores = normal_quantiles(tail) * np.linspace(1, -1, pieces + 1)
        ordered = np.sort(values)
        places = (normal_below(scores) * len(values)).astype(np.int64)
        knots = np.unique(ordered[np.minimum(places, len(values) - 1)])
        distinct = ordered[np.flatnonzero(np.diff(ordered, prepend=-np.inf))]
        if len(distinct) <= pieces + 1:
            knots = distinct
        return cls(knots if len(knots) > 1 else np.array([ordered[0], ordered[-1]]))

    def __call__(self, values: Floats) -> Floats:
        knots, widths = self.knots, np.diff(self.knots)
        if len(knots) == 2:
            return np.asarray((values - knots[0])[:, None] / (widths[0] or 1.0))
        piece = np.clip(np.searchsorted(knots, values) - 1, 0, len(widths) - 1)
        along = (values - knots[piece]) / widths[piece]
        inside = np.clip(along, 0, 1)
        beyond = along - inside  # the spline goes on straight past its outer knots
        scale = widths[piece] ** 2 / 6
        rest = 1 - inside
        left = scale * (rest * (rest**2 - 1) + beyond * (1 - 3 * rest**2))
        right = scale * (inside * (inside**2 - 1) + beyond * (3 * inside**2 - 1))
        bends, rows = self._bends().T, np.arange(len(values))
        columns = left * bends.take(piece, axis=1) + right * bends.take(piece + 1, axis=1)
        columns[piece, rows] += 1 - along
        columns[piece + 1, rows] += along
        return np.asarray(columns[1:].T)

    def _bends(self) -> Floats:
        """The second derivative at each knot, for a unit height at each knot."""
        widths = np.diff(self.knots)
        heights = np.eye(len(self.knots))
        kinks = np.diff(np.diff(heights, axis=0) / widths[:, None], axis=0)
        sides = np.diag(widths[1:-1] / 6, 1)
        band = np.diag((widths[:-1] + widths[1:]) / 3) + sides + sides.T
        return np.pad(np.linalg.solve(band, kinks), ((1, 1), (0, 0))).astype(np.float64)


def common_levels(values: Floats, cases: int) -> Levels:
    """As many as the cases can bear."""
    return Levels.of(values, most=max(3, min(_MOST_LEVELS, cases // FEWEST_IN_LEVEL)))


def spans_orders(values: Floats) -> bool:
    """Whether positive values are better analysed as logs: they span orders of magnitude, or a
    few of them hold most of the variance; and their logs are much less skewed."""
    values = _thinned(values)
    if not is_evener_as_logs(values):
        return False
    low, high = np.quantile(values, [0.05, 0.95])
    squares = np.sort((values - values.mean()) ** 2)
    few = squares[-max(2, len(values) // 50) :].sum() / squares.sum()
    return bool(high > _WIDE_RATIO * low or (few > 0.5 and high > 3 * low))


def is_evener_as_logs(values: Floats) -> bool:
    values = _thinned(values)
    if len(np.unique(values)) <= FEW_VALUES or values.min() <= 0:
        return False
    raw, logs = standardised(np.column_stack([values, np.log(values)])).T[[0, -1]]
    return bool(abs(np.mean(logs**3)) < np.mean(raw**3) / 2)


def _thinned(values: Floats) -> Floats:
    """Enough of the values to tell their shape, the least among them."""
    present = np.sort(values[~np.isnan(values)])
    return present[:: max(1, len(present) // 5000)]


def normal_scores(values: Floats) -> Floats:
    """Ranks on a normal scale, which skew and outliers cannot sway."""
    _, positions, counts = np.unique(values, return_inverse=True, return_counts=True)
    return normal_quantiles((np.cumsum(counts) - counts / 2) / len(values))[positions]


def products(one: Floats, other: Floats) -> Floats:
    """Each column of one times each of the other."""
    return np.asarray((one.T[:, None, :] * other.T[None, :, :]).reshape(-1, len(one)).T)


def totals(columns: Floats, groups: Integers) -> Floats:
    """A row of sums for each group."""
    sums = np.zeros((groups.max() + 1, columns.shape[1]))
    for index, column in enumerate(columns.T):
        sums[:, index] = np.bincount(groups, column)
    return sums


def standardised(columns: Floats) -> Floats:
    """Without the constant ones, and laid out by column, along which all the sums run."""
    lines = np.ascontiguousarray(columns.T)
    means = lines.mean(axis=1)
    centred = lines - means[:, None]
    spread = np.sqrt(np.einsum("ij,ij->i", centred, centred) / len(columns))
    varies = spread > 1e-13 * np.abs(means)
    return np.asarray((centred[varies] / spread[varies, None]).T)


def orthonormal(columns: Floats) -> Floats:
    """A basis of what is left of standardised columns; one that has vanished adds nothing."""
    return np.asarray((whitener(columns.T @ columns, len(columns)).T @ columns.T).T)
