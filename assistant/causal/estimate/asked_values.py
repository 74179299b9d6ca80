"""Reads the values and delays that the expert names in a question."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process, utils

from assistant.causal.estimate.contrasts import round_values
from assistant.model.acts import Lag, TimeUnit
from assistant.model.replies.explanations import OutOfRange, UnknownValue
from assistant.model.replies.findings import UnusableLag
from assistant.model.replies.reply import Reply
from assistant.model.table import Column, Kind, Table
from assistant.stats.regression_terms import Levels
from assistant.stats.row_structure import DAYS, timeline
from assistant.text.numbers import read_number

REACH = 0.1
"""How far beyond the data a value may be set, as a share of their range."""


def read_value(column: Column, text: str) -> float | Reply:
    """A value as typed, or why it cannot be set."""
    if column.kind is Kind.CATEGORY:
        if text in column.levels:
            return float(column.levels.index(text))
        match = process.extractOne(
            text, column.levels, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=85
        )
        digits = [each for each in text if each.isdigit()]
        if match is None or digits != [each for each in match[0] if each.isdigit()]:
            return UnknownValue(column.name, text, column.levels)
        return float(match[2])
    value = read_number(text.removesuffix(column.measure).strip())
    if value is None:
        return UnknownValue(column.name, text)
    # A lone outlier must not license all the values between it and the rest.
    present = np.sort(column.values[~np.isnan(column.values)])
    trimmed = len(present) // 500
    low, high = float(present[trimmed]), float(present[-1 - trimmed])
    is_near = low - REACH * (high - low) <= value <= high + REACH * (high - low)
    return value if is_near else OutOfRange(column.name, text, low, high, column.measure)


def read_contrast(column: Column, typed: Sequence[str]) -> tuple[float, float] | Reply:
    """From and to. A single value is compared with a typical one."""
    values = []
    for text in typed[-2:]:
        if isinstance(value := read_value(column, text), Reply):
            return value
        values.append(value)
    if len(values) == 1:
        present = column.values[~np.isnan(column.values)]
        if column.kind is Kind.CATEGORY:
            typical = Levels.of(present, 2).kept.tolist()
        else:
            typical = round_values(present, [0.5, 0.25, 0.75, 0, 1])
        values.insert(0, next((each for each in typical if each != values[0]), typical[0]))
    return values[0], values[1]


def lag_in_steps(table: Table, lag: Lag) -> int | UnusableLag:
    if (line := timeline(table)) is None:
        return UnusableLag(lag)
    steps, unit = lag.amount, TimeUnit(table.clock_unit or TimeUnit.STEP)
    if lag.unit is not TimeUnit.STEP:
        if unit is TimeUnit.STEP:
            return UnusableLag(lag, Lag(1, unit))
        steps *= DAYS[lag.unit] / DAYS[unit] / line.step
    # Months and years are not all alike, so a near miss will do.
    if abs(steps - round(steps)) > 0.1 * max(round(steps), 1) or steps >= line.length:
        return UnusableLag(lag, delay_of(table, 1), too_long=steps >= line.length)
    return round(steps)


def delay_of(table: Table, steps: int) -> Lag:
    line, unit = timeline(table), TimeUnit(table.clock_unit or TimeUnit.STEP)
    return Lag(steps * line.step if line and unit is not TimeUnit.STEP else steps, unit)
