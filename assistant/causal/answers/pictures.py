"""A relation between two attributes, reduced to a few bars."""

import numpy as np

from assistant.causal.estimate.effects import outcome_of, telling_level
from assistant.causal.estimate.frame import count_cases
from assistant.causal.estimate.regression_terms import Levels
from assistant.model.explanations import Band, Picture
from assistant.model.graph import Edge, EssentialGraph
from assistant.model.replies import Reply
from assistant.model.table import Column, Floats, Integers, Kind, Table

_BANDS = 4
_MOST_LEVELS = 5


def edge_evidence(table: Table, graph: EssentialGraph, edge: Edge) -> Reply:
    """The small plot, and the number of cases, that go with the question about an edge."""
    return picture(table, edge.cause, edge.effect)


def picture(table: Table, cause: str, effect: str) -> Picture:
    rows = table.complete_rows((cause, effect))
    if not rows.any():
        return Picture(cause, effect, (), 0)
    causes, effects = table[cause].values[rows], table[effect].values[rows]
    level = telling_level(table[cause], table[effect], causes, effects)
    outcome = outcome_of(table[effect], effects, level)
    bands = []
    if table[cause].kind is Kind.CATEGORY:
        for code in np.sort(Levels.of(causes, _MOST_LEVELS).kept):
            inside = outcome[causes == code]
            bands.append(Band(table[cause].levels[int(code)], float(inside.mean()), len(inside)))
    else:
        numbers = _band_numbers(table[cause], causes)
        for members in (numbers == number for number in np.unique(numbers)):
            bounds = float(causes[members].min()), float(causes[members].max())
            bands.append(Band(bounds, float(outcome[members].mean()), int(members.sum())))
    cases = count_cases(table, (cause, effect))
    return Picture(cause, effect, tuple(bands), cases, level, table[effect].measure)


def _band_numbers(column: Column, values: Floats) -> Integers:
    if column.cuts:
        return np.searchsorted(column.cuts, values, side="right")
    cuts = np.unique(values)
    if len(cuts) > _MOST_LEVELS:
        cuts = np.quantile(values, np.arange(1, _BANDS) / _BANDS)
    return np.searchsorted(cuts, values)
