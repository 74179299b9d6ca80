"""The data behind a relation, with nothing adjusted for: as a few bars, and as single cases."""

import numpy as np

from assistant.causal.estimate.estimator import Specification, fit
from assistant.model.graph import Edge, EssentialGraph
from assistant.model.replies.explanations import Band, Picture, Scatter
from assistant.model.replies.findings import Finding
from assistant.model.replies.reply import Reply
from assistant.model.table import Column, Floats, Integers, Kind, Table
from assistant.stats.adjusted_sample import count_cases
from assistant.stats.binning import even_cuts
from assistant.stats.regression_terms import Levels
from assistant.stats.row_structure import shifted, timeline

_BANDS = 4
_BANDS_IN_REPORT = 8
_CASES_PER_BAND = 15
_MOST_DOTS = 1000


def edge_evidence(table: Table, graph: EssentialGraph, edge: Edge) -> Reply:
    """The small plot, and the number of cases, that go with the question about an edge."""
    return picture(table, edge.cause, edge.effect)


def picture(table: Table, cause: str, effect: str) -> Picture:
    rows = table.complete_rows((cause, effect))
    if not rows.any():
        return Picture(cause, effect, (), 0)
    causes, level = table[cause].values[rows], _level(table, cause, effect)
    outcomes = _outcomes(table[effect], table[effect].values[rows], level)
    bands = _bands(table[cause], causes, outcomes, _band_numbers(table[cause], causes, _BANDS))
    cases = count_cases(table, (cause, effect))
    return Picture(cause, effect, bands, cases, level, table[effect].measure)


def scatter(table: Table, cause: str, effect: str, finding: Finding) -> Scatter | None:
    """At the finding's lag, and for its level. On a log scale the means are geometric."""
    causes, effects, size = table[cause].values, table[effect].values, finding.size
    if finding.lag and (line := timeline(table)):
        earlier = shifted(np.arange(table.rows), line.previous(), finding.lag)
        causes = np.where(earlier >= 0, causes[earlier], np.nan)
    logs = (size.log_cause, size.log_effect) if size else (False, False)
    lowest = [0.0 if is_log else -np.inf for is_log in logs]
    rows = (causes > lowest[0]) & (effects > lowest[1])
    if not rows.any():
        return None
    level = size.level if size else _level(table, cause, effect)
    causes, outcomes = causes[rows], _outcomes(table[effect], effects[rows], level)
    most = int(np.clip(len(causes) // _CASES_PER_BAND, _BANDS, _BANDS_IN_REPORT))
    numbers = _band_numbers(table[cause], causes, most, _BANDS_IN_REPORT + _BANDS)
    bands = _bands(table[cause], causes, outcomes, numbers, geometric=logs[1])
    across = causes if table[cause].kind is Kind.NUMBER else numbers.astype(np.float64)
    centres = [float(np.median(across[numbers == n])) for n in np.unique(numbers[numbers >= 0])]
    shown = np.random.default_rng(0).permutation(np.flatnonzero(numbers >= 0))
    shown = shown[: _MOST_DOTS if level is None else 0]
    cases = min(len(causes), count_cases(table, (cause, effect)))
    summary = Picture(cause, effect, bands, cases, level, table[effect].measure, logs[1])
    return Scatter(summary, tuple(centres), across[shown], outcomes[shown])


def _level(table: Table, cause: str, effect: str) -> str | None:
    """Of a category, the level that the estimator would follow; failing that, the last."""
    column = table[effect]
    if column.kind is Kind.NUMBER:
        return None
    fitted = fit(table, Specification(cause, effect, plain=True)) if column.levels[2:] else None
    return fitted.spec.level if fitted else column.levels[-1]


def _outcomes(column: Column, values: Floats, level: str | None) -> Floats:
    return values if level is None else (values == column.levels.index(level)).astype(np.float64)


def _bands(
    column: Column, causes: Floats, outcomes: Floats, numbers: Integers, geometric: bool = False
) -> tuple[Band, ...]:
    bands = []
    for members in (numbers == number for number in np.unique(numbers[numbers >= 0])):
        bounds = float(causes[members].min()), float(causes[members].max())
        label = column.levels[int(bounds[0])] if column.kind is Kind.CATEGORY else bounds
        mean = np.exp(np.log(outcomes[members]).mean()) if geometric else outcomes[members].mean()
        bands.append(Band(label, float(mean), int(members.sum())))
    return tuple(bands)


def _band_numbers(column: Column, values: Floats, bands: int, levels: int = _BANDS + 1) -> Integers:
    """With -1 for a level too rare to be shown."""
    if column.kind is Kind.CATEGORY:
        kept = np.sort(Levels.of(values, levels).kept)
        return np.where(np.isin(values, kept), np.searchsorted(kept, values), -1)
    distinct = len(np.unique(values))
    cuts = column.cuts or even_cuts(values, distinct if distinct <= levels else bands)
    return np.searchsorted(cuts, values, side="right")
