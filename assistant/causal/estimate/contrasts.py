"""The size of an effect: what changes when the cause is set from one value to another."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from assistant.causal.estimate.estimator import Fit
from assistant.causal.estimate.uncertainty import ALPHA, Estimate
from assistant.model.replies.findings import EffectSize
from assistant.model.table import Column, Floats, Kind, Scale
from assistant.stats.regression_terms import FEW_VALUES, Levels

Interval = tuple[float, float, float]

_CARRIES = 0.3
"""The usual contrast is shown if it is at least this clear, beside the clearest."""
_MOST_TRIED = 8
_BEYOND = 20
"""The cases that should lie beyond each end of a contrast, since a spline is loose at its edges."""
_CONTROL = re.compile(
    r"(none|no|not|non|never|control|ctrl|placebo|vehicle|untreated|sham|wt|wild ?type|baseline"
    r"|observation|usual care|standard|reference|before|absent)\b",
    re.IGNORECASE,
)


def effect_size(fit: Fit, start: float, end: float, change: Estimate | None = None) -> EffectSize:
    """For a contrast that was named beforehand, in the effect's own units. `change` takes the place
    of the fit's own, for a part of the effect."""
    change = change or fit.change(start, end)
    return _size(fit, start, end, change, change.p_value, ALPHA)


def telling_size(fit: Fit) -> EffectSize:
    """For the contrast that carries the effect. One that was picked among many owes something to
    luck, so its interval is wider, and it counts only if the test of any effect is passed too
    (Fisher's protected comparison). The interval holds zero exactly when the p-value says so."""
    start, end = telling_contrast(fit)
    change = fit.change(start, end)
    luck = min(fit.link.terms, _MOST_TRIED)  # Bonferroni's factor
    p_value = min(1.0, change.p_value * luck)
    if fit.link.terms > 1 or len(np.unique(fit.sample.values(fit.spec.cause))) > 2:
        p_value = max(p_value, fit.link.p_value)
    alpha = ALPHA * change.p_value / p_value if p_value >= ALPHA > change.p_value else ALPHA / luck
    return _size(fit, start, end, change, p_value, max(alpha, 1e-300))


def telling_contrast(fit: Fit) -> tuple[float, float]:
    """A doubling, the range of a few doses, or the quartiles; or a pair that is much clearer."""
    term, column = fit.terms[0], fit.table[fit.spec.cause]
    values = column.values[fit.sample.cause_rows]
    if isinstance(term, Levels):
        return _telling_levels(fit, column, sorted(term.kept.tolist()), values)
    points = _doses(values)
    is_few = len(np.unique(values)) <= FEW_VALUES
    is_log = fit.spec.cause_scale is Scale.LOG
    usual = (points[0], points[-1]) if is_few else _usual_numbers(values, is_log)
    if len(points) < 3 or not fit.spec.curved:
        return usual
    return _unless_hidden(fit, usual, _clearest(fit, list(combinations(points, 2)), values))


def turning_point(fit: Fit) -> tuple[float, bool] | None:
    """A dose at which the effect is clearly above both ends (True), or below both."""
    if not fit.spec.curved:
        return None
    points = _doses(fit.table[fit.spec.cause].values[fit.sample.cause_rows])
    means = fit.predict(np.array(points)[:, None])
    for place, is_peak in ((int(means.argmax()), True), (int(means.argmin()), False)):
        arms = (fit.change(end, points[place]) for end in (points[0], points[-1]))
        if 0 < place < len(points) - 1 and all(arm.p_value < ALPHA / 5 for arm in arms):
            return points[place], is_peak
    return None


def _doses(values: Floats) -> list[float]:
    """The values of a number at which the data can bear a comparison."""
    if len(doses := np.unique(values)) <= FEW_VALUES:
        common = Levels.of(np.searchsorted(doses, values).astype(np.float64), FEW_VALUES).kept
        return [float(each) for each in doses[np.sort(common).astype(np.int64)]]
    tail = min(0.1, max(0.02, _BEYOND / len(values)))
    return sorted(set(round_values(values, [tail, 0.25, 0.5, 0.75, 1 - tail])))


def _telling_levels(
    fit: Fit, column: Column, points: list[float], values: Floats
) -> tuple[float, float]:
    """From the control, if a level is named like one."""
    control = next((each for each in points if _CONTROL.match(column.levels[int(each)])), None)
    best = _clearest(fit, list(combinations(points, 2)), values)
    if control is not None:
        against = [(control, each) for each in points if each != control]
        return _unless_hidden(fit, _clearest(fit, against, values), best)
    return _unless_hidden(fit, (points[0], points[-1]), best) if column.ordered else best


def _unless_hidden(
    fit: Fit, usual: tuple[float, float], clearest: tuple[float, float]
) -> tuple[float, float]:
    """The usual contrast, which nobody picked for standing out, unless it misses the effect."""
    own, its = fit.change(*usual), fit.change(*clearest)
    is_curve = fit.spec.curved and own.value * its.value <= 0
    carries = own.p_value < ALPHA / 5 and own.clarity >= _CARRIES * its.clarity and not is_curve
    return usual if carries or its.p_value >= ALPHA or set(usual) == set(clearest) else clearest


def spanning(size: EffectSize, others: Sequence[EffectSize]) -> EffectSize:
    """With intervals that also hold those of the others."""

    def span(own: Interval | None, theirs: Sequence[Interval | None]) -> Interval | None:
        every = [each for each in (own, *theirs) if each]
        return own and (own[0], min(each[1] for each in every), max(each[2] for each in every))

    return replace(
        size,
        low=min(each.low for each in (size, *others)),
        high=max(each.high for each in (size, *others)),
        ratio=span(size.ratio, [each.ratio for each in others]),
        slope=span(size.slope, [each.slope for each in others]),
    )


def round_values(values: Floats, shares: Sequence[float]) -> list[float]:
    """Quantiles, with no more digits than their spread calls for."""
    *picked, low, high = np.quantile(values, [*shares, 0.1, 0.9], method="nearest").tolist()
    least, most = float(values.min()), float(values.max())
    spread = (high - low) or (most - least) or 1.0

    def rounded(value: float) -> float:
        scale = min(spread, value) if least > 0 else spread
        return float(min(max(round(value, 1 - math.floor(math.log10(scale))), least), most)) + 0.0

    return [rounded(each) for each in picked]


def settings_of(cause: Column, size: EffectSize) -> tuple[float, float]:
    """The size's from and to, as a fit takes them."""
    start, end = (
        float(cause.levels.index(value)) if isinstance(value, str) else value
        for value in (size.start, size.end)
    )
    return start, end


def shown_value(column: Column, value: float) -> float | str:
    return column.levels[int(value)] if column.kind is Kind.CATEGORY else float(value)


def clipped(interval: Interval, least: float) -> Interval:
    """A share, or a change in one, kept within what is possible."""
    value, low, high = (min(1.0, max(least, each)) for each in interval)
    return value, low, high


def _usual_numbers(values: Floats, is_log: bool) -> tuple[float, float]:
    lower, middle, upper = round_values(values, [0.25, 0.5, 0.75])
    if is_log and 2 * middle <= values.max():
        return middle, 2 * middle
    if lower < upper:
        return lower, upper
    other = float(np.quantile(values[values != middle], 0.5, method="nearest"))
    return min(middle, other), max(middle, other)


def _clearest(fit: Fit, pairs: list[tuple[float, float]], values: Floats) -> tuple[float, float]:
    points = sorted({each for pair in pairs for each in pair})
    if isinstance(fit.terms[0], Levels) and len(pairs) > _MOST_TRIED:
        means = dict(zip(points, fit.predict(np.array(points)[:, None]), strict=True))
        noise = {each: 1 / np.count_nonzero(values == each) for each in points}
        gaps = {(a, b): (means[a] - means[b]) ** 2 / (noise[a] + noise[b]) for a, b in pairs}
        pairs = sorted(pairs, key=lambda pair: -gaps[pair])[:_MOST_TRIED]
    at = {point: fit.at(point) for point in {each for pair in pairs for each in pair}}
    return max(pairs, key=lambda pair: (at[pair[1]] - at[pair[0]]).clarity)


def _size(
    fit: Fit, start: float, end: float, change: Estimate, p_value: float, alpha: float
) -> EffectSize:
    spec, interval = fit.spec, change.interval(alpha)
    cause, effect = fit.table[spec.cause], fit.table[spec.effect]
    log_cause, log_effect = spec.cause_scale is Scale.LOG, spec.effect_scale is Scale.LOG
    slope = ratio = None
    if cause.kind is Kind.NUMBER and not spec.curved and start != end:
        run = math.log(end / start) if log_cause else end - start
        slope = (change * (1 / run)).interval(alpha)
    if log_effect:
        value, low, high = (math.exp(min(each, 700)) for each in interval)
        ratio = value, low, high
        interval = _in_own_units(ratio, fit.expected(start))
    elif spec.level is not None:
        interval = clipped(interval, -1.0)
    shown = shown_value(cause, start), shown_value(cause, end)
    size = EffectSize(*shown, *interval, spec.level, cause.measure, effect.measure)
    return replace(size, p_value=p_value, ratio=ratio, slope=slope, log_cause=log_cause)


def _in_own_units(ratio: Interval, base: Estimate) -> Interval:
    """The base's own error widens the interval in proportion, so it never carries it past zero."""
    value, *bounds = (base.value * (each - 1) for each in ratio)
    margin = (base.interval()[2] - base.value) / base.value

    def widened(bound: float) -> float:
        if bound * value <= 0:
            return bound
        distance = math.log(bound / value)
        return value * math.exp(math.copysign(math.hypot(distance, margin), distance))

    return value, widened(bounds[0]), widened(bounds[1])
