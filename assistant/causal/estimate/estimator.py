"""The estimator: what an attribute would be on average if its causes were set.

It regresses the effect on the causes and on what is held fixed, and averages the predictions over
the cases (standardisation; Hernán and Robins, 2020, chapter 13).
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assistant.causal.estimate.uncertainty import ALPHA, Estimate
from assistant.model.table import Floats, Kind, Scale, Table
from assistant.stats.adjusted_sample import FEWEST_CASES, AdjustedSample
from assistant.stats.distributions import f_tail
from assistant.stats.link_test import Link, compare
from assistant.stats.regression_terms import (
    FEW_VALUES,
    Curve,
    Levels,
    common_levels,
    is_evener_as_logs,
    orthonormal,
    products,
    spans_orders,
    standardised,
)
from assistant.stats.row_structure import Mask

_MOST_INTERACTIONS = 60
_CASES_PER_INTERACTION = 25
_CASES_PER_KNOT = 10
_PRICE_OF_TERM = 3.0
"""In error variances: a little above Akaike's 2."""
_MANY_CASES = 1000
"""From here on, an interaction too faint to prove can bias an average by more than its error."""
_EXTRAPOLATION = 20.0
"""Interactions that multiply the variance by more than this rest on cases that do not exist."""
_CURVE_SHARE = 0.1
"""Of the test's level, what a curve gets beside the straight line."""
_EXCEPTION = 0.75
"""The error, in a share, of a case that is unlike all those seen."""


@dataclass(frozen=True, eq=False)
class Specification:
    """One analysis. What is left as None is chosen from the data, and filled in on the fit."""

    cause: str
    effect: str
    adjust_for: tuple[str, ...] = ()
    """Attributes; also groupings or the clock, which are otherwise held only if both ends follow
    them."""
    ignore: frozenset[str] = frozenset()
    """Groupings, or the clock's name, that are never held fixed."""
    rows: Mask | None = None
    level: str | None = None
    """For an effect that is a category, the level whose share is the outcome."""
    cause_scale: Scale | None = None
    effect_scale: Scale | None = None
    curved: bool | None = None
    knots: Floats | None = None
    """For the cause's spline, on the scale of the analysis, so that two fits bend alike."""
    lag: int = 0
    """In steps of the table's timeline."""
    acts_at_once: bool = False
    """With a lag: whether what the cause does at its own moment counts as part of its effect."""
    also_set: tuple[str, ...] = ()
    """Further causes, which are set together with the first."""
    plain: bool = False
    """Takes no account of groups and time."""


def fit(table: Table, spec: Specification) -> "Fit | None":
    """None where the cases are too few, or the cause does not vary once the rest is held fixed."""
    spec = with_scales(table, spec)
    scales = ((spec.cause, spec.cause_scale), (spec.effect, spec.effect_scale))
    sample = AdjustedSample(
        table,
        (spec.cause, *spec.also_set),
        spec.effect,
        spec.adjust_for,
        rows=spec.rows,
        ignore=spec.ignore,
        logged=[name for name, scale in scales if scale is Scale.LOG],
        lag=spec.lag,
        acts_at_once=spec.acts_at_once,
        plain=spec.plain,
    )
    if sample.cases < FEWEST_CASES or any(np.ptp(sample.values(n)) == 0 for n in sample.causes):
        return None
    fitted = Fit(sample, spec)
    return fitted if fitted.is_estimable else None


def with_scales(table: Table, spec: Specification) -> Specification:
    """The expert's scales; else logs for values that span orders of magnitude, and for a skewed
    effect of a cause that does, which makes a power law a straight line."""
    cause, effect = table[spec.cause], table[spec.effect]

    def scale(is_log: bool) -> Scale:
        return Scale.LOG if is_log else Scale.RAW

    cause_scale = spec.cause_scale or cause.scale
    cause_scale = cause_scale or scale(cause.kind is Kind.NUMBER and spans_orders(cause.values))
    rule = is_evener_as_logs if cause_scale is Scale.LOG else spans_orders
    effect_scale = spec.effect_scale or effect.scale
    effect_scale = effect_scale or scale(effect.kind is Kind.NUMBER and rule(effect.values))
    return replace(
        spec,
        cause_scale=cause_scale if cause.kind is Kind.NUMBER else Scale.RAW,
        effect_scale=effect_scale if effect.kind is Kind.NUMBER else Scale.RAW,
    )


class Fit:
    """Causes are given in their own units, or as positions in their levels. Outcomes are on the
    scale of the analysis: logs if `spec.effect_scale` says so, or the share of `spec.level`.

    Where the data show it, a cause's effect may vary with what is held fixed; without that, the
    average would favour the cases in which the cause varies most.
    """

    def __init__(self, sample: AdjustedSample, spec: Specification) -> None:
        self.sample, self.table, self.spec = sample, sample.table, spec
        self._asked_level = spec.level
        self.outcome = sample.values(spec.effect)
        if self.table[spec.effect].kind is Kind.CATEGORY:
            self.spec = replace(spec, level=spec.level or self._telling_level())
            code = self.table[spec.effect].levels.index(self.spec.level or "")
            self.outcome = (self.outcome == code).astype(np.float64)
        self._left = sample.residual(self.outcome[:, None])[:, 0]
        self.terms = [self._shape(name) for name in sample.causes]
        first = self.terms[0]
        self.spec = replace(self.spec, curved=isinstance(first, Curve) and len(first.knots) > 2)
        self._budget = min(_MOST_INTERACTIONS, sample.cases // _CASES_PER_INTERACTION)
        raw = self._expand(np.column_stack([sample.values(name) for name in sample.causes]))
        self._centre, spread = raw.mean(axis=0), raw.std(axis=0)
        self._scale = np.where(spread > 0, spread, 1.0)
        self._main = (raw - self._centre) / self._scale
        self._width = raw.shape[1]
        self._solve()

    @property
    def is_estimable(self) -> bool:
        own = float((self._own[:, : self._width] ** 2).sum())
        return self.sample.held.freedom > self._width + 1 and own > 1e-8 * self.sample.size

    def at(self, *setting: float) -> Estimate:
        """The mean outcome with each cause set to its value."""
        offset = self._offsets(np.array([setting]))[0]
        each_case = self._each_case(offset)
        weights = self._own @ (self._inverse @ offset)
        drift = (each_case - each_case.mean()) / self.sample.size
        influence = weights * self._errors + drift
        return self._estimate(float(each_case.mean()), influence, weights + 1 / self.sample.size)

    def change(self, start: float, end: float) -> Estimate:
        return self.at(end) - self.at(start)

    def now(self) -> Estimate:
        """The mean outcome as things are."""
        mean, size = float(self.outcome.mean()), self.sample.size
        return self._estimate(mean, (self.outcome - mean) / size, np.full(size, 1 / size))

    def expected(self, *setting: float) -> Estimate:
        """As `at`, in the effect's own units. Predictions from logs are scaled to the observed mean
        (Snowdon, 1991), which a few wild residuals cannot inflate."""
        mean = self.at(*setting)
        if self.spec.effect_scale is not Scale.LOG:
            return mean
        each_case = self._each_case(self._offsets(np.array([setting]))[0])
        raw, misses = np.exp(self.outcome), self._left - self._own @ self._slopes
        value = float(raw.mean() * np.exp(each_case - misses).sum() / (raw / np.exp(misses)).sum())
        rest = (raw / raw.mean() - 1 - (self.outcome - self.outcome.mean())) / self.sample.size
        mean = replace(mean, influence=mean.influence + self.sample.spread_out(rest))
        return mean.map(lambda _: value, value)

    def predict(self, settings: Floats) -> Floats:
        """The mean outcome for each row of settings, which has a column for each cause."""
        return np.asarray(self.outcome.mean() + self._offsets(settings) @ self._slopes)

    def contribution(self) -> Floats:
        """What the causes add to each case's outcome, on average over what is held fixed."""
        return np.asarray(self._main @ self._slopes[: self._width])

    def weighted_contribution(self, weights: Floats) -> Estimate:
        """A weighted sum of `contribution` over the sample's rows."""
        offset = np.zeros(len(self._slopes))
        offset[: self._width] = weights @ self._main
        own = self._own @ (self._inverse @ offset)
        return self._estimate(float(offset @ self._slopes), own * self._errors, own)

    @cached_property
    def link(self) -> Link:
        """The test of any effect at all: across all levels of either end, and along the curve."""
        sample, spec = self.sample, self.spec
        every_level = spec.level is not None and self._asked_level is None
        outcome = sample.scores(spec.effect) if every_level else standardised(self.outcome[:, None])
        whole = compare(sample, self._main, outcome)
        if not spec.curved or spec.also_set:
            return whole
        line = compare(sample, standardised(sample.values(spec.cause)[:, None]), outcome)
        p_value = min(line.p_value, whole.p_value / _CURVE_SHARE)
        return replace(line if line.strength >= whole.strength else whole, p_value=p_value)

    @property
    def has_interactions(self) -> bool:
        return bool(self._moderators.size)

    def _estimate(self, value: float, influence: Floats, weights: Floats) -> Estimate:
        sample = self.sample
        return Estimate(
            value,
            sample.spread_out(influence),
            sample.spread_out(weights),
            sample.dependence,
            sample.held.freedom - len(self._slopes),
            _EXCEPTION if self.spec.level is not None else 0.0,
        )

    def _each_case(self, offset: Floats) -> Floats:
        """The outcome that each case would have had."""
        varying = self._slopes[self._width :].reshape(self._width, self._moderators.shape[1])
        main = offset[: self._width]
        own = self._moderators @ (main @ varying) + main @ self._slopes[: self._width]
        return np.asarray(self.outcome - self._fitted + own)

    def _telling_level(self) -> str:
        """The level whose share follows the cause most closely; of two, the later."""
        sample, column = self.sample, self.table[self.spec.effect]
        levels = np.sort(Levels.of(self.outcome, most=12).kept)
        if len(levels) <= 2:
            return column.levels[int(levels[-1])]
        shares = sample.residual(standardised((self.outcome[:, None] == levels).astype(np.float64)))
        cause = orthonormal(sample.residual(sample.scores(self.spec.cause)))
        closeness = ((cause.T @ shares) ** 2).sum(axis=0) / ((shares**2).sum(axis=0) + 1e-9)
        return column.levels[int(levels[closeness.argmax()])]

    def _shape(self, cause: str) -> Levels | Curve:
        """A straight line, unless a spline fits better by more than the price of its terms."""
        sample, values = self.sample, self.sample.values(cause)
        if self.table[cause].kind is Kind.CATEGORY:
            return common_levels(values, sample.cases)
        if self.spec.knots is not None and cause == self.spec.cause:
            return Curve(self.spec.knots)
        line = Curve(np.array([values.min(), values.max()]))
        if self.spec.curved is False:
            return line
        usual = max(2, int(sample.cases**0.2))
        pieces = [each for each in (usual, 2 * usual) if each * _CASES_PER_KNOT <= sample.cases]
        if len(doses := np.unique(values)) <= FEW_VALUES and sample.cases >= 3 * len(doses):
            pieces = [len(doses) - 1]
        curves = [Curve.of(values, each) for each in pieces or [usual] * bool(self.spec.curved)]

        def cost(shape: Curve) -> float:
            basis = orthonormal(sample.residual(standardised(shape(values))))
            total = float(self._left @ self._left)
            misfit = max(total - float(((self._left @ basis) ** 2).sum()), 1e-12 * total, 1e-300)
            return min(sample.cases, sample.held.freedom) * math.log(misfit) + _PRICE_OF_TERM * len(
                basis.T
            )

        best = min(curves if self.spec.curved else [line, *curves], key=cost)
        finer = len(best.knots) + 1
        if best is line or len(doses) <= FEW_VALUES or finer * _CASES_PER_KNOT > sample.cases:
            return best
        # A misfit too slight to see would still shift an estimate out of its interval.
        return Curve.of(values, finer)

    def _solve(self) -> None:
        """Least squares, with errors corrected for leverage (MacKinnon and White's HC2)."""
        sample, width = self.sample, self._width
        moderators = sample.moderators(self._budget // width)
        is_large = sample.cases >= _MANY_CASES
        if by_risk := is_large and self.spec.level is not None and moderators.size > 0:
            moderators = np.hstack(
                [self._risks(), moderators[:, : 0 if self.spec.curved else None]]
            )
        design = np.hstack([self._main, products(self._main, moderators)])
        own = sample.residual(design)
        # A ridge worth one case makes an interaction vanish where no case shows it.
        ridge = np.where(np.arange(len(own.T)) < width, 1e-11 * sample.size, 1.0)
        gram, pull = own.T @ own + np.diag(ridge), own.T @ self._left
        full, simple = np.linalg.inv(gram), np.linalg.inv(gram[:width, :width])
        gained = float(pull @ full @ pull - pull[:width] @ simple @ pull[:width])
        variance = float(self._left @ self._left - pull @ full @ pull) / max(sample.held.freedom, 1)
        extra = len(gram) - width
        p_value = (
            f_tail(gained / max(extra * variance, 1e-300), extra, sample.cases) if extra else 1
        )
        varies = by_risk or p_value < (4 * ALPHA if is_large else ALPHA)
        is_loose = np.trace(full[:width, :width]) > _EXTRAPOLATION * np.trace(simple)
        # The ends of a curve are loose in any case, and for a share they are wrong without these.
        if not varies or (is_loose and not (by_risk and self.spec.curved)):
            moderators, design, own, full = moderators[:, :0], self._main, own[:, :width], simple
        self._moderators, self._own, self._inverse = moderators, own, full
        self._slopes = full @ pull[: len(full)]
        self._fitted = design @ self._slopes
        self._interplay = design[:, width:].mean(axis=0)
        leverage = sample.held.leverage + np.einsum("ij,ij->i", own @ full, own)
        self._errors = (self._left - own @ self._slopes) / np.sqrt(1 - np.minimum(leverage, 0.9))

    def _risks(self) -> Floats:
        """A share moves most where it is near a half, so an effect on it varies with each case's
        own risk, and with the square of that."""
        own = self.sample.residual(self._main)
        slopes = np.linalg.lstsq(own, self._left, rcond=None)[0]
        risk = self.outcome - (self._left - own @ slopes) - self._main @ slopes
        return standardised(np.column_stack([risk, (risk - risk.mean()) ** 2]))

    def _expand(self, settings: Floats) -> Floats:
        """Each cause's own columns, then their products in pairs if the cases allow."""
        blocks = [each(values) for each, values in zip(self.terms, settings.T, strict=True)]
        pairs = [(one, other) for index, one in enumerate(blocks) for other in blocks[:index]]
        if sum(one.shape[1] * other.shape[1] for one, other in pairs) > self._budget:
            pairs = []
        return np.hstack(blocks + [products(one, other) for one, other in pairs])

    def _offsets(self, settings: Floats) -> Floats:
        if self.spec.cause_scale is Scale.LOG:
            settings = np.column_stack([np.log(settings[:, 0]), settings[:, 1:]])
        main = (self._expand(settings) - self._centre) / self._scale
        return np.hstack([main, np.tile(-self._interplay, (len(main), 1))])
