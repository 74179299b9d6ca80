"""What an attribute would be on average if its causes were set, estimated on the numbers."""

import math
from dataclasses import dataclass

import numpy as np

from assistant.causal.estimate.frame import Frame
from assistant.causal.estimate.regression_terms import (
    Curve,
    Levels,
    orthonormal,
    products,
    standardised,
    term,
)
from assistant.model.table import Floats, Kind
from assistant.stats.distributions import t_critical

_MOST_INTERPLAY = 120
_CASES_PER_TERM = 25
_PRICE_OF_TERM = 3.0
"""In error variances: a little above Akaike's 2."""
_DETAILS = (2, 4)
_CASES_PER_KNOT = 10
_EXCEPTION = 0.75
"""The error, in a share, of a case that is unlike all those seen."""
_UNSEEN_INTERPLAY = 0.05
"""The likely size of interplay that no case shows, in standard deviations of the outcome."""


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    pulls: Floats
    """How each row's own error would move the value."""
    errors: Floats
    drift: Floats
    """Each row's part in the value's error, through the mix of cases that happened to be drawn."""
    unseen: Floats
    """How far the value leans on each term of interplay that the cases say nothing of."""

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(
            self.value - other.value,
            self.pulls - other.pulls,
            self.errors,
            self.drift - other.drift,
            self.unseen - other.unseen,
        )


def _shape(frame: Frame, cause: str, outcome: Floats) -> Levels | Curve:
    """A relation that bends gets a curve one step finer than the best, or the misfit that is too
    slight to see would still shift the estimate out of its interval."""
    kind, values = frame.table[cause].kind, frame.values(cause)
    shapes = [term(kind, values, frame.cases)]
    if kind is Kind.CATEGORY:
        return shapes[0]
    finer = (term(kind, values, frame.cases, detail=detail) for detail in _DETAILS)
    shapes += [each for each in finer if each(values[:1]).size * _CASES_PER_KNOT <= frame.cases]
    left = frame.residual(outcome[:, None])[:, 0]

    def cost(columns: Floats) -> float:
        basis = orthonormal(frame.residual(standardised(columns)))
        misfit = max(float(left @ left - ((left @ basis) ** 2).sum()), 1e-12)
        return frame.cases * math.log(misfit) + _PRICE_OF_TERM * len(basis.T)

    costs = [cost(values[:, None]), *(cost(shape(values)) for shape in shapes)]
    return shapes[min(int(np.argmin(costs)), len(shapes) - 1)]


class Response:
    """A regression of an outcome on the frame's causes, averaged over what is held fixed.

    Where the cases allow it, a cause's effect may vary with what is held fixed and with the
    other causes; without that, the average would favour the cases in which the cause varies most.
    """

    def __init__(self, frame: Frame, outcome: Floats) -> None:
        self.frame, self._outcome = frame, outcome
        self._step = _EXCEPTION if frame.table[frame.effect].kind is Kind.CATEGORY else 0.0
        self._terms = [_shape(frame, name, outcome) for name in frame.causes]
        observed = np.column_stack([frame.values(name) for name in frame.causes])
        self._budget = min(_MOST_INTERPLAY, frame.cases // _CASES_PER_TERM)
        raw, self._plain_width = self._expand(observed)
        self._centre = raw.mean(axis=0)
        self._scale = np.where(raw.std(axis=0) > 0, raw.std(axis=0), 1.0)
        main = (raw - self._centre) / self._scale
        self._width = main.shape[1]
        self._moderators = frame.moderators(self._budget // max(self._width, 1))
        self._design = np.hstack([main, products(main, self._moderators)])
        self._fit()

    @property
    def is_estimable(self) -> bool:
        """False where the causes hardly vary once the rest is held fixed."""
        own = (self._own[:, : self._width] ** 2).sum()
        return bool(self.frame.freedom > self._width + 2 and own > 1e-4 * self.frame.size)

    def predict(self, settings: Floats) -> Floats:
        """The mean outcome for each row of settings, which has a column for each cause."""
        return np.asarray(self._outcome.mean() + self._offsets(settings) @ self._slopes)

    def at(self, *setting: float) -> Estimate:
        settings = np.array([setting])
        offset = self._offsets(settings)[0]
        varying = self._slopes[self._width :].reshape(self._width, self._moderators.shape[1])
        each_case = self._outcome - self._design @ self._slopes
        each_case = each_case + self._moderators @ (offset[: self._width] @ varying)
        leaning = self._inverse @ offset
        return Estimate(
            float(self.predict(settings)[0]),
            self._own @ leaning,
            self._errors,
            (each_case - each_case.mean()) / self.frame.size,
            leaning[self._plain_width :],
        )

    def now(self) -> Estimate:
        """The mean outcome as things are."""
        mean = float(self._outcome.mean())
        drift = (self._outcome - mean) / self.frame.size
        return Estimate(mean, np.zeros(self.frame.size), self._errors, drift, np.zeros(1))

    def contribution(self) -> Floats:
        """What the causes add to each case's outcome, on average over what is held fixed."""
        return np.asarray(self._design[:, : self._width] @ self._slopes[: self._width])

    def pulls(self, weights: Floats) -> Floats:
        """How each row's error would move a weighted sum of `contribution`."""
        offset = np.zeros(self._design.shape[1])
        offset[: self._width] = weights @ self._design[:, : self._width]
        return np.asarray(self._own @ (self._inverse @ offset))

    def interval(self, estimate: Estimate, alpha: float = 0.05) -> tuple[float, float, float]:
        """The value, and its lower and upper bounds."""
        dependence = self.frame.dependence
        noise = dependence.noise(estimate.pulls[:, None], estimate.errors[:, None])
        drift = dependence.noise(np.ones((self.frame.size, 1)), estimate.drift[:, None])
        # A value that leans on a few rows has as few degrees of freedom.
        weights = estimate.pulls**2
        leaning = float(weights.sum() ** 2 / (weights @ weights)) if weights.any() else np.inf
        freedom = min(noise.freedom, 2 * leaning, self.frame.freedom - self._width)
        critical = t_critical(int(np.clip(freedom, 1, 500)), alpha)
        # One more case, unlike all those seen, could move it: a rule with no exception so far.
        surprise = float(np.abs(estimate.pulls).max()) * self._step
        unseen = _UNSEEN_INTERPLAY**2 * self._outcome.var() * (estimate.unseen @ estimate.unseen)
        margin = critical * math.sqrt(noise.variance + drift.variance + surprise**2 + unseen)
        return estimate.value, estimate.value - margin, estimate.value + margin

    def _fit(self) -> None:
        self._own = self.frame.residual(self._design)
        # A ridge worth one case makes interplay vanish where no case shows it.
        ridge = np.full(self._design.shape[1], 1.0)
        ridge[: self._plain_width] = 1e-8 * self.frame.size
        gram = self._own.T @ self._own + np.diag(ridge)
        self._inverse = np.linalg.inv(gram)
        outcome = self.frame.residual(self._outcome[:, None])[:, 0]
        self._slopes = self._inverse @ (self._own.T @ outcome)
        leverage = self.frame.leverage + ((self._own @ self._inverse) * self._own).sum(axis=1)
        self._errors = (outcome - self._own @ self._slopes) / np.sqrt(1 - np.minimum(leverage, 0.9))
        self._slopes = self._simplest(gram, float(np.mean(self._errors**2)))

    def _simplest(self, gram: Floats, variance: float) -> Floats:
        """Straight lines, where curves fit no better. The intervals stay those of the curves,
        since a slight bend may have gone unseen."""
        lines = np.eye(self._width)
        start = 0
        for each in self._terms:
            width = each(np.zeros(1)).shape[1]
            block = slice(start, start + width)
            if isinstance(each, Curve):
                lines[block, block] = 0
                lines[block, start] = (each.knots[1:] - each.knots[0]) * self._scale[block]
            start += width
        lines = lines[:, lines.any(axis=0)]
        lines /= np.linalg.norm(lines, axis=0)
        interplay = np.kron(lines, np.eye(self._moderators.shape[1]))
        best, least = self._slopes, _PRICE_OF_TERM * variance * len(gram)
        for main in (np.eye(self._width), lines):
            corner = np.zeros((len(main), interplay.shape[1]))
            span = np.block(
                [[main, corner], [np.zeros((len(interplay), main.shape[1])), interplay]]
            )
            slopes = span @ np.linalg.solve(span.T @ gram @ span, span.T @ gram @ self._slopes)
            misfit = float((slopes - self._slopes) @ gram @ (slopes - self._slopes))
            if (cost := misfit + _PRICE_OF_TERM * variance * span.shape[1]) < least:
                best, least = slopes, cost
        return best

    def _expand(self, settings: Floats) -> tuple[Floats, int]:
        """Each cause's own columns, then their products in pairs if those fit the budget."""
        blocks = [each(values) for each, values in zip(self._terms, settings.T, strict=True)]
        pairs = [(one, other) for index, one in enumerate(blocks) for other in blocks[:index]]
        if sum(one.shape[1] * other.shape[1] for one, other in pairs) > self._budget:
            pairs = []
        crossed = [products(one, other) for one, other in pairs]
        return np.hstack(blocks + crossed), sum(block.shape[1] for block in blocks)

    def _offsets(self, settings: Floats) -> Floats:
        main = (self._expand(settings)[0] - self._centre) / self._scale
        interplay = -self._design[:, self._width :].mean(axis=0)
        return np.hstack([main, np.broadcast_to(interplay, (len(main), len(interplay)))])
