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
from assistant.stats.correlations import NEAR_COPY, correlations
from assistant.stats.distributions import chi_square_tails
from assistant.stats.regression_terms import orthonormal
from assistant.stats.row_structure import shifted, timeline

_MOST_LAGS = 24
_STEPS_PER_LAG = 15
_SURVIVES = 0.5
_MOST_SCREENED, _MOST_RIVALS = 20, 4


@dataclass(frozen=True)
class Lead:
    """The lag at which one series goes most closely with another."""

    lag: int = 0
    strength: float = 0.0
    p_value: float = 1.0
    """It allows for the number of lags tried."""
    at_once: float = 0.0
    """The strength of their link at the same moment."""


@lru_cache(maxsize=4096)
def lead(table: Table, cause: str, effect: str) -> Lead:
    earlier = _earlier_rows(table)
    if not earlier or table.clock_name in (cause, effect):
        return Lead()
    (one, own), (other, its) = _surprises(table, cause), _surprises(table, effect)
    # Whatever rhythm is left in both makes chance agreement likelier (Bartlett, 1935).
    inflation = max(1.0, 1 + 2 * float(own @ its))
    strengths, p_values = np.zeros(len(earlier)), np.ones(len(earlier))
    for lag, rows in enumerate(earlier):
        past = one[rows] * (rows >= 0)[:, None]
        if (cases := np.count_nonzero(past.any(axis=1) & other.any(axis=1))) >= FEWEST_CASES:
            squares = (past.T @ other / cases) ** 2
            strengths[lag] = np.sqrt(squares.sum())
            statistic = squares.sum() * cases / inflation
            p_values[lag] = chi_square_tails(statistic, np.array(squares.size))
    # Short lags are the likelier, so they get more of the test's level.
    shares = 1 / np.arange(1, len(earlier)) ** 2
    weighted = p_values[1:] * shares.sum() / shares
    best = 1 + int(np.where(weighted < CLEAR, -strengths[1:], weighted).argmin())
    p_value = min(1.0, float(weighted[best - 1]))
    return Lead(best, float(strengths[best]), p_value, float(strengths[0]))


def foretelling_lag(table: Table, cause: str, effect: str) -> int:
    """The lag at which the cause foretells the effect, or 0.

    Series that share a driver foretell each other too. So the lead must be stronger than their link
    at the same moment, must not be dwarfed by the reverse, and must survive what the other series
    foretell (Runge and others, 2019).
    """
    forward = lead(table, cause, effect)
    if forward.p_value >= CLEAR or forward.strength <= forward.at_once:
        return 0
    if forward.strength < _SURVIVES * lead(table, effect, cause).strength:
        return 0
    is_own = _own_lead(table, cause, effect, forward.lag) >= _SURVIVES * forward.strength
    return forward.lag if is_own else 0


def _own_lead(table: Table, cause: str, effect: str, lag: int) -> float:
    """Its strength, given what the series that foretell the effect best had shown by then."""
    every, earlier = correlations(table), _earlier_rows(table)
    others = [n for n in every.names if n != effect and abs(every.between(n, cause)) < NEAR_COPY]
    others = sorted(others, key=lambda name: -abs(every.between(name, effect)))[:_MOST_SCREENED]
    leads = {name: lead(table, name, effect) for name in others}
    others = [name for name in others if leads[name].p_value < CLEAR]
    others = sorted(others, key=lambda name: -leads[name].strength)[:_MOST_RIVALS]

    def at(name: str, steps: int) -> Floats:
        return np.asarray(
            _surprises(table, name)[0][earlier[steps]] * (earlier[steps] >= 0)[:, None]
        )

    held = [at(name, steps) for name in others for steps in {lag, max(lag, leads[name].lag)}]
    basis = orthonormal(np.hstack([np.empty((table.rows, 0)), *held]))
    one, other = (orthonormal(z - basis @ (basis.T @ z)) for z in (at(cause, lag), at(effect, 0)))
    return float(np.linalg.norm(one.T @ other))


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
def _surprises(table: Table, name: str) -> tuple[Floats, Floats]:
    """A row for each of the table's, with 0 for a gap; and their autocorrelations."""
    sample, earlier = AdjustedSample(table, [name], name), _earlier_rows(table)[1:]
    if sample.size < FEWEST_CASES:
        return np.zeros((table.rows, 0)), np.zeros(len(earlier))
    left = orthonormal(sample.residual(sample.scores(name))) * np.sqrt(sample.size)
    columns = np.zeros((table.rows, left.shape[1]))
    columns[sample.rows] = left
    shared = [np.vdot(columns[rows[rows >= 0]], columns[rows >= 0]) for rows in earlier]
    return columns, np.array(shared) / max(left.size, 1)
