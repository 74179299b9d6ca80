"""Turns an attribute's values into the columns of a regression."""

from dataclasses import dataclass

import numpy as np

from assistant.causal.distributions import normal_quantiles
from assistant.model.table import Floats, Integers, Kind

FEWEST_IN_LEVEL = 5
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False)
class Levels:
    """An indicator for each level that is common enough. The commonest is the baseline."""

    kept: Floats
    """The commonest first."""
    pooled: bool
    """Whether there are rarer levels, which share one indicator."""

    @classmethod
    def of(cls, values: Floats, most: int) -> "Levels":
        codes, counts = np.unique(values, return_counts=True)
        order = np.argsort(-counts, kind="stable")[:most]
        order = order[: max(2, int((counts[order] >= FEWEST_IN_LEVEL).sum()))]
        return cls(codes[order], len(values) - counts[order].sum() >= FEWEST_IN_LEVEL)

    def __call__(self, values: Floats) -> Floats:
        matches = values[:, None] == self.kept
        rest = [~matches.any(axis=1, keepdims=True)] if self.pooled else []
        return np.hstack([matches[:, 1:], *rest]).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Curve:
    """A natural cubic spline, as a column for its height at each knot but the first."""

    knots: Floats

    @classmethod
    def of(cls, values: Floats, pieces: int) -> "Curve":
        # Knots reach well into the tails, or a U-shaped common cause would leak through there.
        outermost = normal_quantiles(np.array([min(0.1, max(0.002, 5 / len(values)))]))[0]
        ordered = np.sort(values)
        scores = normal_quantiles((np.arange(len(values)) + 0.5) / len(values))
        places = np.searchsorted(scores, np.linspace(outermost, -outermost, pieces + 1))
        knots = np.unique(ordered[np.minimum(places, len(values) - 1)])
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
        left = scale * ((1 - inside) ** 3 - (1 - inside) + beyond * (1 - 3 * (1 - inside) ** 2))
        right = scale * (inside**3 - inside + beyond * (3 * inside**2 - 1))
        bends = self._bends()
        columns = left[:, None] * bends[piece] + right[:, None] * bends[piece + 1]
        rows = np.arange(len(values))
        columns[rows, piece] += 1 - along
        columns[rows, piece + 1] += along
        return np.asarray(columns[:, 1:])

    def _bends(self) -> Floats:
        """The second derivative at each knot, for a unit height at each knot."""
        widths = np.diff(self.knots)
        heights = np.eye(len(self.knots))
        kinks = np.diff(np.diff(heights, axis=0) / widths[:, None], axis=0)
        sides = np.diag(widths[1:-1] / 6, 1)
        band = np.diag((widths[:-1] + widths[1:]) / 3) + sides + sides.T
        return np.pad(np.linalg.solve(band, kinks), ((1, 1), (0, 0))).astype(np.float64)


def term(kind: Kind, values: Floats, cases: int, fine: bool = False) -> Levels | Curve:
    """As flexible as the cases allow. A common cause gets a finer curve than a cause."""
    if kind is Kind.CATEGORY:
        return Levels.of(values, most=max(3, min(30, cases // 10)))
    pieces = 1 if cases < 40 else int(cases ** (0.25 if fine else 0.2))
    return Curve.of(values, pieces)


def normal_scores(values: Floats) -> Floats:
    """Ranks on a normal scale, which skew and outliers cannot sway."""
    _, positions, counts = np.unique(values, return_inverse=True, return_counts=True)
    return normal_quantiles((np.cumsum(counts) - counts / 2) / len(values))[positions]


def renumber(labels: Floats | Integers) -> Integers:
    return np.unique(labels, return_inverse=True)[1].astype(np.int64)


def totals(columns: Floats, groups: Integers) -> Floats:
    """A row of sums for each group."""
    sums = np.zeros((groups.max() + 1, columns.shape[1]))
    for index, column in enumerate(columns.T):
        sums[:, index] = np.bincount(groups, column)
    return sums


def standardised(columns: Floats) -> Floats:
    centred = columns - columns.mean(axis=0)
    spread = np.sqrt((centred**2).mean(axis=0))
    varies = spread > _NEGLIGIBLE * np.abs(columns).max(axis=0, initial=0)
    return np.asarray(centred[:, varies] / spread[varies])


def orthonormal(columns: Floats) -> Floats:
    """A basis of what is left of standardised columns; one that has vanished adds nothing."""
    sizes, directions = np.linalg.eigh(columns.T @ columns)
    kept = sizes > _NEGLIGIBLE * len(columns)
    return np.asarray(columns @ (directions[:, kept] / np.sqrt(sizes[kept])))
