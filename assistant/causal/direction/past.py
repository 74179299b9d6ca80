"""Whether the past of one series foretells another (Granger, 1969).

Each series is reduced to its surprises, which its trend, season and own past do not foretell, and
those are correlated at each lag (Haugh, 1976).
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from assistant.causal.direction.witnesses import CLEAR
from assistant.model.table import Floats, Integers, Table
from assistant.stats.adjusted_sample import FEWEST_CASES, AdjustedSample
from assistant.stats.distributions import chi_square_tails
from assistant.stats.regression_terms import orthonormal
from assistant.stats.row_structure import shifted, timeline

_MOST_LAGS = 24
_STEPS_PER_LAG = 15


@dataclass(frozen=True)
class Lead:
    """The lag at which one series goes most closely with another."""

    lag: int = 0
    strength: float = 0.0
    p_value: float = 1.0
    """It allows for the number of lags tried."""
    at_once: float = 0.0
    """The strength of their link at the same moment."""


def lead(table: Table, cause: str, effect: str) -> Lead:
    earlier = _earlier_rows(table)
    if not earlier or table.clock_name in (cause, effect):
        return Lead()
    one, other = _surprises(table, cause), _surprises(table, effect)
    strengths, p_values = np.zeros(len(earlier)), np.ones(len(earlier))
    for lag, rows in enumerate(earlier):
        past = one[rows] * (rows >= 0)[:, None]
        if (cases := np.count_nonzero(past.any(axis=1) & other.any(axis=1))) >= FEWEST_CASES:
            squares = (past.T @ other / cases) ** 2
            strengths[lag] = np.sqrt(squares.sum())
            p_values[lag] = chi_square_tails(squares.sum() * cases, np.array(squares.size))
    best = 1 + int(strengths[1:].argmax())
    p_value = min(1.0, float(p_values[best]) * (len(earlier) - 1))
    return Lead(best, float(strengths[best]), p_value, float(strengths[0]))


def foretelling_lag(table: Table, cause: str, effect: str) -> int:
    """The lag at which the cause foretells the effect, or 0.

    Series that share a driver foretell each other a little, and move together at once. So the lead
    must be twice as strong as the reverse, or else, for two that feed back, stronger than their
    link at the same moment.
    """
    forward = lead(table, cause, effect)
    if forward.p_value >= CLEAR:
        return 0
    backward = lead(table, effect, cause)
    return forward.lag if forward.strength > min(2 * backward.strength, forward.at_once) else 0


@lru_cache(maxsize=4)
def _earlier_rows(table: Table) -> list[Integers]:
    """For each lag from 0, each row's predecessor."""
    if (line := timeline(table)) is None:
        return []
    previous, rows = line.previous(), [np.arange(table.rows)]
    for _ in range(max(1, min(_MOST_LAGS, int(line.length) // _STEPS_PER_LAG))):
        rows.append(shifted(rows[-1], previous))
    return rows


@lru_cache(maxsize=512)
def _surprises(table: Table, name: str) -> Floats:
    """A row for each of the table's, with 0 for a gap."""
    sample = AdjustedSample(table, [name], name)
    columns = np.zeros((table.rows, 0))
    if sample.size >= FEWEST_CASES:
        scores = sample.scores(name)
        left = orthonormal(sample.residual(scores)) * np.sqrt(sample.size)
        columns = np.zeros((table.rows, left.shape[1]))
        columns[sample.rows] = left
    return columns
