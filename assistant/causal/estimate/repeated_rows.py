"""How far rows repeat one another: shared entities, groups, and neighbours in time."""

from dataclasses import dataclass

import numpy as np

from assistant.causal.estimate.regression_terms import totals
from assistant.model.table import Floats, Integers
from assistant.stats.distributions import f_tail

_MOST_LAGS = 50
_UNSEEN_DRIFT = 1.3
"""Taking out a fitted trend makes a series look less persistent than it is."""
_CHANCE = 0.1
"""Generous: to overlook a grouping costs a false claim, to see one too many only some power."""


@dataclass(frozen=True)
class Noise:
    variance: float
    freedom: float
    """How many independent pieces the variance was estimated from."""


@dataclass(frozen=True, eq=False)
class Dependence:
    clusterings: tuple[Integers, ...] = ()
    sequence: Integers | None = None
    """The rows in time order."""

    def noise(self, leverage: Floats, errors: Floats) -> Noise:
        """The summed variance of leverage' @ errors, under the worst of the dependences."""
        weights = (leverage**2).sum(axis=1)
        variance = float(weights @ (errors**2).sum(axis=1)) * self._serial(leverage, errors)
        freedom = float(len(errors))
        for clusters in self.clusterings:
            # A few large clusters say little about the variance, however many small ones there are.
            shares = np.bincount(clusters, weights) / (weights.sum() or 1.0)
            count = max(2.0, 1 / (float(shares @ shares) or 1.0))
            summed = sum(
                float((totals(leverage * error[:, None], clusters) ** 2).sum())
                for error in errors.T
            )
            variance = max(variance, summed * count / max(count - 2, 1))
            freedom = min(freedom, count - 1)
        return Noise(variance, freedom)

    def _serial(self, one: Floats, other: Floats) -> float:
        """Bartlett's factor: two series that each drift agree by chance more than others do."""
        if self.sequence is None:
            return 1.0
        one, other = one[self.sequence], other[self.sequence]
        scale = float(np.vdot(one, one) * np.vdot(other, other)) or 1.0
        factor = 1.0
        lag = 1
        while lag < len(one) // 3:
            step = 1 + lag // _MOST_LAGS
            drifts = np.vdot(one[lag:], one[:-lag]), np.vdot(other[lag:], other[:-lag])
            if min(drifts) <= 0:
                break
            factor += 2 * _UNSEEN_DRIFT * step * float(drifts[0] * drifts[1]) / scale
            lag += step
        return factor


def varies_by(columns: Floats, groups: Integers) -> bool:
    """Whether centred columns differ between the groups by more than chance."""
    sizes = np.bincount(groups)
    between = float((totals(columns, groups) ** 2 / sizes[:, None]).sum())
    return explains(between, len(sizes) - 1, columns)


def explains(explained: float, terms: int, columns: Floats) -> bool:
    """Whether so many terms explain more of centred columns than chance would."""
    rows, width = columns.shape
    spare = rows - terms - 1
    if min(terms, spare, width) < 1:
        return False
    rest = max(float((columns**2).sum()) - explained, 1e-12)
    return f_tail((explained / terms) / (rest / spare), terms * width, spare * width) < _CHANCE
