"""The size of an effect: what changes when the cause is set from one value to another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from assistant.causal.estimate.frame import FEWEST_CASES, Frame, count_cases
from assistant.causal.estimate.identification import Door
from assistant.causal.estimate.regression_terms import Levels, term, totals
from assistant.causal.estimate.response import Estimate, Response
from assistant.model.explanations import Effect, Value
from assistant.model.findings import EffectSize
from assistant.model.table import Column, Floats, Kind, Table

_MOST_LEVELS = 12


def estimate_effect(
    table: Table,
    cause: str,
    effect: str,
    door: Door,
    settings: Sequence[float] = (),
    level: str | None = None,
) -> Effect | None:
    """`settings` are the value to set, or the values from and to. None if the cases cannot tell."""
    if count_cases(table, (cause, effect, *door.through)) < FEWEST_CASES:
        return None
    if door.through:
        table = _only_complete(table, (cause, effect, *door.through))
    frame = Frame(table, [cause], effect, door.held)
    # What was picked for standing out owes some of that to luck, so its interval is wider.
    choices = 1
    if level is None:
        choices *= _choices(frame, effect)
        level = telling_level(
            table[cause], table[effect], frame.values(cause), frame.values(effect)
        )
    outcome = outcome_of(table[effect], frame.values(effect), level)
    onward = None
    if door.through:
        onward = Response(Frame(table, door.through, effect, [cause]), outcome)
    response = Response(frame, outcome if onward is None else onward.contribution())
    if not response.is_estimable or not all(_is_known(frame, value) for value in settings):
        return None
    start, end = _contrast(response, settings)
    change = response.at(end) - response.at(start)
    expected = response.interval(response.at(end))
    choices *= 1 if settings else _choices(frame, cause)
    interval = response.interval(change, 0.05 / np.sqrt(choices))
    if onward is not None:
        interval = _widened(interval, onward, change)
        centre = float(outcome.mean()) + expected[0]
        expected = centre, centre + interval[1] - interval[0], centre + interval[2] - interval[0]
    if level is not None:
        interval, expected = clipped(interval, -1.0), clipped(expected, 0.0)
    shown = shown_value(table[cause], start), shown_value(table[cause], end)
    size = EffectSize(*shown, *interval, level, table[cause].measure, table[effect].measure)
    adjusted = (*dict.fromkeys(door.held + frame.groups), *["the trend over time"] * frame.trend)
    return Effect(cause, effect, size, frame.cases, expected, adjusted, door.through)


def plain_difference(table: Table, effect: Effect) -> float:
    """The same contrast with nothing held fixed."""
    frame = Frame(table, [effect.cause], effect.effect, plain=True)
    outcome = outcome_of(table[effect.effect], frame.values(effect.effect), effect.size.level)
    settings = np.array(settings_of(table[effect.cause], effect.size))
    start, end = Response(frame, outcome).predict(settings[:, None])
    return float(end - start)


def settings_of(cause: Column, size: EffectSize) -> list[float]:
    return [
        float(cause.levels.index(value)) if isinstance(value, str) else value
        for value in (size.start, size.end)
    ]


def shown_value(column: Column, value: float) -> Value:
    return column.levels[int(value)] if column.kind is Kind.CATEGORY else float(value)


def outcome_of(column: Column, values: Floats, level: str | None) -> Floats:
    return values if level is None else (values == column.levels.index(level)).astype(np.float64)


def clipped(interval: tuple[float, float, float], least: float) -> tuple[float, float, float]:
    """A share, or a change in one, kept within what is possible."""
    value, low, high = (min(1.0, max(least, each)) for each in interval)
    return value, low, high


def telling_level(cause: Column, effect: Column, causes: Floats, effects: Floats) -> str | None:
    """The level of a category whose share varies most with the cause; of two, the later."""
    if effect.kind is Kind.NUMBER:
        return None
    levels = Levels.of(effects, _MOST_LEVELS).kept
    if len(levels) <= 2:
        return effect.levels[int(levels.max())]
    if cause.kind is Kind.NUMBER:
        causes = np.searchsorted(np.quantile(causes, [0.25, 0.5, 0.75]), causes).astype(np.float64)
    bands = causes.astype(np.int64)
    matches = (effects[:, None] == levels).astype(np.float64)
    sums = totals(matches - matches.mean(axis=0), bands)
    spread = (sums**2 / np.maximum(np.bincount(bands), 1)[:, None]).sum(axis=0)
    return effect.levels[int(levels[spread.argmax()])]


def round_values(values: Floats, shares: Sequence[float]) -> list[float]:
    """Quantiles, with no more digits than their spread calls for."""
    picked = np.quantile(values, shares, method="nearest")
    spread = float(np.subtract(*np.quantile(values, [0.9, 0.1]))) or float(np.ptp(values)) or 1.0
    rounded = np.round(picked, 1 - int(np.floor(np.log10(spread))))
    return [float(each) + 0.0 for each in np.clip(rounded, values.min(), values.max())]


def _choices(frame: Frame, name: str) -> int:
    if frame.table[name].kind is Kind.NUMBER:
        return 1
    return max(len(Levels.of(frame.values(name), _MOST_LEVELS).kept) - 1, 1)


def _is_known(frame: Frame, value: float) -> bool:
    kind, values = frame.table[frame.causes[0]].kind, frame.values(frame.causes[0])
    shape = term(kind, values, frame.cases)
    return not isinstance(shape, Levels) or value in shape.kept


def _contrast(response: Response, settings: Sequence[float]) -> tuple[float, float]:
    if len(settings) == 2:
        return settings[0], settings[1]
    frame = response.frame
    kind, values = frame.table[frame.causes[0]].kind, frame.values(frame.causes[0])
    shape = term(kind, values, frame.cases)
    if isinstance(shape, Levels):
        levels = [float(level) for level in shape.kept]
        if settings:
            return next(level for level in levels if level != settings[0]), settings[0]
        return _level_contrast(response, levels, values)
    if settings:
        typical = round_values(values, [0.5, 0.25, 0.75, 0, 1])
        return next((each for each in typical if each != settings[0]), typical[0]), settings[0]
    return _number_contrast(response, values)


def _level_contrast(response: Response, levels: list[float], values: Floats) -> tuple[float, float]:
    """From the commonest level to the one that differs from it most clearly."""
    if len(levels) == 2:
        return min(levels), max(levels)
    means = response.predict(np.array(levels)[:, None])
    counts = (values[:, None] == levels).sum(axis=0)
    gaps = np.abs(means - means[0])[1:] / np.sqrt(1 / counts[1:] + 1 / counts[0])
    baseline = response.at(levels[0])

    def clarity(level: float) -> float:
        value, low, _ = response.interval(response.at(level) - baseline)
        return abs(value) / (value - low or 1.0)

    return levels[0], max((levels[1 + place] for place in np.argsort(-gaps)[:3]), key=clarity)


def _number_contrast(response: Response, values: Floats) -> tuple[float, float]:
    """Between the quartiles, unless the curve turns between them and hides its own effect."""
    points = round_values(values, [0.1, 0.25, 0.5, 0.75, 0.9])
    low, lower, middle, upper, high = points
    if lower == upper:
        others = values[values != middle]
        other = round_values(others, [0.5])[0] if len(others) else middle
        return min(middle, other), max(middle, other)
    means = response.predict(np.array(points)[:, None])
    rise, fall, across = means[2] - means[0], means[4] - means[2], means[3] - means[1]
    if rise * fall < 0 and max(abs(rise), abs(fall)) > 2 * abs(across):
        return (low, middle) if abs(rise) > abs(fall) else (middle, high)
    return lower, upper


def _only_complete(table: Table, names: Sequence[str]) -> Table:
    """Both stages of a front-door estimate must see the same rows."""
    rows = table.complete_rows(names)
    columns = (replace(each, values=np.where(rows, each.values, np.nan)) for each in table.columns)
    return replace(table, columns=tuple(columns))


def _widened(
    interval: tuple[float, float, float], onward: Response, change: Estimate
) -> tuple[float, float, float]:
    """Adds the uncertainty of the second stage, from the intermediates to the effect."""
    value, low, _ = interval
    second = replace(onward.now(), pulls=onward.pulls(change.pulls), drift=change.drift * 0)
    centre, bound, _ = onward.interval(second)
    margin = float(np.hypot(value - low, centre - bound))
    return value, value - margin, value + margin
