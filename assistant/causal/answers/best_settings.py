"""Answers "how do I get Y high?" with the settings of its direct causes that do best."""

from dataclasses import replace

import numpy as np

from assistant.causal.estimate.asked_values import read_value
from assistant.causal.estimate.contrasts import clipped, round_values, shown_value
from assistant.causal.estimate.estimator import Fit, Specification, fit
from assistant.causal.estimate.uncertainty import ALPHA, Estimate
from assistant.causal.verdict.verdict_rule import Appraiser
from assistant.model.replies.explanations import BestSettings, BestValue, TooFewCases, UnknownValue
from assistant.model.replies.findings import Verdict
from assistant.model.replies.reply import Reply
from assistant.model.table import Column, Kind
from assistant.stats.adjusted_sample import count_cases
from assistant.stats.regression_terms import FEWEST_IN_LEVEL, Levels, normal_scores

_MOST_CAUSES = 5
_CASES_PER_CAUSE = 10
_GRID = (0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95)
_SHORTLIST = 300
_NEAR = 0.8
"""In standard deviations of each cause."""


def best_settings(appraiser: Appraiser, name: str, high: bool, typed: str | None) -> Reply:
    column = appraiser.table[name]
    level = None
    if column.kind is Kind.CATEGORY:
        code = read_value(column, typed) if typed else _implied_level(column, high)
        if isinstance(code, Reply):
            return code
        level, high = column.levels[int(code)], high or not typed
    causes, unsettled = _levers(appraiser, name)
    if not causes:
        return BestSettings(name, high, level, (), unsettled=unsettled)
    while count_cases(appraiser.table, (*causes, name)) < _CASES_PER_CAUSE * (len(causes) + 1):
        causes = causes[:-1]
        if not causes:
            return TooFewCases((name,))
    held, ignored = _held(appraiser, causes, name), appraiser.evidence.plan.never_adjust_for
    spec = Specification(causes[0], name, held, ignored, level=level, also_set=causes[1:])
    fitted = fit(appraiser.table, spec)
    if fitted is None or (best := _best(fitted, high)) is None:
        return TooFewCases((*causes, name))
    now = _as_things_are(fitted)
    # The winner of many settings owes some of its lead to luck, so its interval is made wider.
    gain = (fitted.expected(*best) - now).interval(ALPHA / 2)
    if level is not None:
        value, low, top = clipped(
            (now.value + gain[0], now.value + gain[1], now.value + gain[2]), 0
        )
        gain = value - now.value, low - now.value, top - now.value
    settings = tuple(
        BestValue(cause, shown_value(appraiser.table[cause], value), appraiser.table[cause].measure)
        for cause, value in zip(causes, best, strict=True)
    )
    return BestSettings(name, high, level, settings, now.value, gain, column.measure, unsettled)


def _implied_level(column: Column, high: bool) -> float | Reply:
    """A level called "high" or "low"; or else, of two, the later (yes, true) or the earlier."""
    named = read_value(column, "high" if high else "low")
    if isinstance(named, Reply) and len(column.levels) == 2:
        return float(high)
    return UnknownValue(column.name, "", column.levels) if isinstance(named, Reply) else named


def _as_things_are(fitted: Fit) -> Estimate:
    """The mean in the effect's own units, whatever the scale of the analysis."""
    if fitted.spec.level is not None:
        return fitted.now()
    values = fitted.table[fitted.spec.effect].values[fitted.sample.rows]
    influence = fitted.sample.spread_out((values - values.mean()) / len(values))
    return replace(fitted.now(), value=float(values.mean()), influence=influence)


def _levers(appraiser: Appraiser, name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The direct causes that are supported and measurable, and the neighbours that only may be."""
    routes = appraiser.routes
    causes, unsettled = [], []
    for other in (*routes.firm_parents(name), *routes.open_neighbours(name)):
        appraisal = appraiser.appraise(other, name)
        if appraisal.finding.verdict is Verdict.SUPPORTED and not appraisal.through:
            causes.append(other)
        elif appraisal.finding.verdict is Verdict.IF_DIRECTION_HOLDS:
            unsettled.append(other)
    return tuple(causes[:_MOST_CAUSES]), tuple(unsettled)


def _held(appraiser: Appraiser, causes: tuple[str, ...], name: str) -> tuple[str, ...]:
    """What their verdicts adjust for, but for that which would follow the settings."""
    routes, fits = appraiser.routes, (appraiser.appraise(each, name).fit for each in causes)
    names = dict.fromkeys(held for each in fits if each for held in each.spec.adjust_for)
    return tuple(
        held
        for held in names
        if held not in causes and not any(routes.firm(cause, held) for cause in causes)
    )


def _best(fitted: Fit, high: bool) -> list[float] | None:
    """The best point of a grid among those that some real cases come near."""
    sample = fitted.sample
    axes, scales = [], []
    for cause, term in zip(sample.causes, fitted.terms, strict=True):
        values = fitted.table[cause].values[sample.cause_rows]
        if isinstance(term, Levels):
            axes.append(term.kept[: len(_GRID) if len(sample.causes) > 3 else None])
        else:
            axes.append(np.unique(round_values(values, _GRID)))
        # On these scores, different levels are never near.
        scales.append((values, values if isinstance(term, Levels) else normal_scores(values)))
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))
    merit = fitted.predict(grid) * (1 if high else -1)
    ranked = grid[np.argsort(-merit, kind="stable")]
    for point in ranked[np.unique(np.geomspace(1, len(ranked), _SHORTLIST).astype(int)) - 1]:
        near = np.ones(sample.size, dtype=np.bool_)
        for value, (values, scores) in zip(point, scales, strict=True):
            near &= np.abs(scores - scores[np.abs(values - value).argmin()]) <= _NEAR
        if near.sum() >= FEWEST_IN_LEVEL:
            return [float(value) for value in point]
    return None
