"""Answers "how do I get Y high?" with the settings of its direct causes that do best."""

import numpy as np

from assistant.causal.answers.interventions import read_value
from assistant.causal.estimate.effects import clipped, outcome_of, round_values, shown_value
from assistant.causal.estimate.frame import Frame, count_cases
from assistant.causal.estimate.inquiry import ALPHA, Inquiry
from assistant.causal.estimate.regression_terms import FEWEST_IN_LEVEL, Levels, normal_scores, term
from assistant.causal.estimate.response import Response
from assistant.causal.verdict.verdicts import judge
from assistant.model.explanations import BestSettings, Setting, TooFewCases, UnknownValue
from assistant.model.findings import Verdict
from assistant.model.replies import Reply
from assistant.model.table import Column, Floats, Kind

_MOST_CAUSES = 5
_CASES_PER_CAUSE = 10
_GRID = (0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95)
_SHORTLIST = 300
_NEAR = 0.8
"""In standard deviations of each cause."""


def best_settings(inquiry: Inquiry, name: str, high: bool, typed: str | None) -> Reply:
    column = inquiry.table[name]
    level = None
    if column.kind is Kind.CATEGORY:
        code = read_value(column, typed) if typed else _implied_level(column, high)
        if isinstance(code, Reply):
            return code
        level, high = column.levels[int(code)], high or not typed
    causes, unsettled = _levers(inquiry, name)
    if not causes:
        return BestSettings(name, high, level, (), unsettled=unsettled)
    while count_cases(inquiry.table, (*causes, name)) < _CASES_PER_CAUSE * (len(causes) + 1):
        causes = causes[:-1]
        if not causes:
            return TooFewCases((name,))
    frame = Frame(inquiry.table, causes, name, _held(inquiry, causes, name))
    response = Response(frame, outcome_of(column, frame.values(name), level))
    best = _best(response, high) if response.is_estimable else None
    if best is None:
        return TooFewCases((*causes, name))
    now = response.now()
    # The winner of many settings owes some of its lead to luck, so its interval is made wider.
    gain = response.interval(response.at(*best) - now, ALPHA / 2)
    if level is not None:
        value, low, top = clipped(
            (now.value + gain[0], now.value + gain[1], now.value + gain[2]), 0
        )
        gain = value - now.value, low - now.value, top - now.value
    settings = tuple(
        Setting(cause, shown_value(inquiry.table[cause], value), inquiry.table[cause].measure)
        for cause, value in zip(causes, best, strict=True)
    )
    return BestSettings(name, high, level, settings, now.value, gain, column.measure, unsettled)


def _implied_level(column: Column, high: bool) -> float | Reply:
    """A level called "high" or "low"; or else, of two, the later (yes, true) or the earlier."""
    named = read_value(column, "high" if high else "low")
    if isinstance(named, Reply) and len(column.levels) == 2:
        return float(high)
    return UnknownValue(column.name, "", column.levels) if isinstance(named, Reply) else named


def _levers(inquiry: Inquiry, name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The direct causes that are supported and measurable, and the neighbours that only may be."""
    routes = inquiry.routes
    causes, unsettled = [], []
    for other in (*routes.firm_parents(name), *routes.open_neighbours(name)):
        verdict = judge(inquiry, other, name).verdict
        if verdict is Verdict.SUPPORTED:
            door = inquiry.door(other, name)
            causes += [other] if door and not door.through else []
        elif verdict is Verdict.IF_DIRECTION_HOLDS:
            unsettled.append(other)
    return tuple(causes[:_MOST_CAUSES]), tuple(unsettled)


def _held(inquiry: Inquiry, causes: tuple[str, ...], name: str) -> tuple[str, ...]:
    """The other direct causes, but for those that would follow the settings."""
    following = {each for cause in causes for each in inquiry.routes.possible_descendants(cause)}
    others = inquiry.evidence.graph.parents(name)
    return tuple(each for each in others if each not in causes and each not in following)


def _best(response: Response, high: bool) -> list[float] | None:
    """The best point of a grid among those that some real cases come near."""
    frame = response.frame
    axes = [_axis(frame, cause) for cause in frame.causes]
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))
    merit = response.predict(grid) * (1 if high else -1)
    ranked = grid[np.argsort(-merit, kind="stable")]
    scales = [_scale(frame, cause) for cause in frame.causes]
    for point in ranked[np.unique(np.geomspace(1, len(ranked), _SHORTLIST).astype(int)) - 1]:
        near = np.ones(frame.size, dtype=np.bool_)
        for value, (values, scores) in zip(point, scales, strict=True):
            near &= np.abs(scores - scores[np.abs(values - value).argmin()]) <= _NEAR
        if near.sum() >= FEWEST_IN_LEVEL:
            return [float(value) for value in point]
    return None


def _axis(frame: Frame, cause: str) -> Floats:
    values = frame.values(cause)
    shape = term(frame.table[cause].kind, values, frame.cases)
    if isinstance(shape, Levels):
        return shape.kept[: len(_GRID) if len(frame.causes) > 3 else None]
    return np.unique(round_values(values, _GRID))


def _scale(frame: Frame, cause: str) -> tuple[Floats, Floats]:
    """A cause's values, and the same on a scale on which different levels are never near."""
    values = frame.values(cause)
    return values, values if frame.table[cause].kind is Kind.CATEGORY else normal_scores(values)
