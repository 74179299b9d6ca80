"""An estimate with each row's part in its error, from which its interval and tests follow.

Estimates from any fits of one table can be added and transformed, and keep their covariance: this
is the delta method on influence functions (Hampel, 1974).
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assistant.model.table import Floats
from assistant.stats.distributions import f_tail, t_critical
from assistant.stats.row_structure import Dependence

ALPHA = 0.05
"""The level of tests and intervals."""


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    influence: Floats
    """For each row of the table, about how much lower the value would be without it."""
    weights: Floats
    """For each row, how far a unit change in its outcome would move the value."""
    dependence: Dependence
    residual_freedom: float
    surprise: float = 0.0
    """For a share: the error of one more case that is unlike all those seen. It keeps a rule with
    no exception so far from getting an interval of no width."""

    def __add__(self, other: "Estimate | float") -> "Estimate":
        if not isinstance(other, Estimate):
            return replace(self, value=self.value + other)
        return Estimate(
            self.value + other.value,
            self.influence + other.influence,
            self.weights + other.weights,
            self.dependence | other.dependence,
            min(self.residual_freedom, other.residual_freedom),
            max(self.surprise, other.surprise),
        )

    def __sub__(self, other: "Estimate | float") -> "Estimate":
        return self + other * -1.0

    def __mul__(self, factor: float) -> "Estimate":
        return replace(
            self,
            value=self.value * factor,
            influence=self.influence * factor,
            weights=self.weights * factor,
        )

    def map(self, function: Callable[[float], float], slope: float) -> "Estimate":
        """A smooth function of the value, given its slope there."""
        return replace(self * slope, value=function(self.value))

    @cached_property
    def _spread(self) -> tuple[float, float]:
        squares = self.weights**2
        inflation, clusters = self.dependence.inflation(self.influence, squares)
        variance = float(self.influence @ self.influence) * inflation
        # A value that leans on a few rows has as few degrees of freedom (Satterthwaite, 1946).
        leaning = float(squares.sum() ** 2 / (squares @ squares)) if squares.any() else math.inf
        freedom = max(1.0, min(clusters, 2 * leaning, self.residual_freedom))
        return math.sqrt(variance + float(squares.max()) * self.surprise**2), freedom

    @property
    def error(self) -> float:
        """The standard error, allowing for uneven scatter, groups and time."""
        return self._spread[0]

    @property
    def freedom(self) -> float:
        return self._spread[1]

    @property
    def clarity(self) -> float:
        """How many standard errors it lies from zero."""
        return abs(self.value) / self.error if self.error else math.inf if self.value else 0.0

    @property
    def p_value(self) -> float:
        return f_tail(self.clarity**2, 1, self.freedom)

    def interval(self, alpha: float = ALPHA) -> tuple[float, float, float]:
        """The value, and its lower and upper bounds."""
        margin = t_critical(self.freedom, alpha) * self.error
        return self.value, self.value - margin, self.value + margin


def covariance(estimates: Sequence[Estimate]) -> Floats:
    """The correlations of the influences, scaled by each estimate's own standard error."""
    influences = np.array([each.influence for each in estimates])
    lengths = np.linalg.norm(influences, axis=1)
    scales = np.array([each.error for each in estimates]) / np.where(lengths > 0, lengths, 1.0)
    return np.asarray(influences @ influences.T * np.outer(scales, scales))


def joint_p_value(estimates: Sequence[Estimate]) -> float:
    """Wald's test that all are zero."""
    errors = np.array([each.error or 1.0 for each in estimates])
    spreads, directions = np.linalg.eigh(covariance(estimates) / np.outer(errors, errors))
    kept = spreads > 1e-8
    if not kept.any():
        return 1.0
    along = (np.array([each.value for each in estimates]) / errors) @ directions[:, kept]
    statistic = float((along**2 / spreads[kept]).mean())
    return f_tail(statistic, int(kept.sum()), min(each.freedom for each in estimates))
