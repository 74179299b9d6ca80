"""What makes rows depend on each other, as far as it bears on a pair of variables."""

from dataclasses import dataclass

import numpy as np

from assistant.learning.prepare.encoding import Data, rank_terms
from assistant.model.table import Floats, Integers
from assistant.stats.distributions import f_tail
from assistant.stats.row_partitions import dense, is_constant_in

_FEWEST_CLUSTERS = 8
_ROWS_A_TREND_TERM = 20
_GROUPS_DIFFER = 0.02
"""The p-value below which a variable is taken to vary by group."""


@dataclass(frozen=True, eq=False)
class Dependence:
    shared: list[Integers]
    """Partitions within which one of the pair has a single value."""
    absorbed: list[Integers]
    """Groupings that may be a common cause, and whose means are taken out."""
    clusters: list[Integers]
    """Other partitions within which errors may go together."""
    weights: Floats
    """So that each shared instance counts once."""
    instances: int
    trend: Floats
    """Regression terms for the clock."""


def dependence(data: Data) -> Dependence:
    """For the first two variables, in rows without gaps."""
    ends = data.variables[:2]
    shared = [dense(each.owners) for each in ends if each.owners is not None]
    trend, clusters = _time(data)
    absorbed = []
    for members in map(dense, data.groupings):
        fixed = [end for end in (0, 1) if is_constant_in(data.codes[end], members)]
        if any(ends[end].is_grouping for end in fixed):
            continue
        if fixed:
            shared.append(members)
        elif all(_varies_by_group(data.terms(end), members, trend) for end in (0, 1)):
            # Taking out the means of groups of one or two would leave too little.
            absorbed += [members] if 2 * members.max() < data.rows else []
            clusters += [members] if members.max() + 1 >= _FEWEST_CLUSTERS else []
    coarsest = min(shared, key=np.max, default=np.arange(data.rows))
    weights = 1 / np.bincount(coarsest)[coarsest]
    return Dependence(shared, absorbed, clusters, weights, int(coarsest.max()) + 1, trend)


def _time(data: Data) -> tuple[Floats, list[Integers]]:
    """The trend's terms; and the moments as clusters, if many rows share each."""
    if data.clock is None or any(each.is_clock for each in data.variables[:2]):
        return np.zeros((data.rows, 0)), []
    moments, terms = rank_terms(data.clock)
    terms = terms[:, : max(3, data.rows // _ROWS_A_TREND_TERM)]
    repeated = 2 * _FEWEST_CLUSTERS <= len(terms) <= data.rows / 4
    return np.vstack([terms, np.zeros(terms.shape[1])])[moments], [moments + 1] * repeated


def _varies_by_group(terms: Floats, members: Integers, trend: Floats) -> bool:
    """A one-way analysis of variance of the first terms, less their trend."""
    sizes = np.bincount(members)
    left, trend = terms[:, :3] - terms[:, :3].mean(axis=0), trend - trend.mean(axis=0)
    left -= trend @ np.linalg.solve(trend.T @ trend + 1e-6 * np.eye(trend.shape[1]), trend.T @ left)
    between = np.array([np.bincount(members, each) ** 2 @ (1 / sizes) for each in left.T])
    within = np.maximum((left**2).sum(axis=0) - between, 1e-12)
    groups, spare = len(sizes) - 1, len(members) - len(sizes)
    if not groups or not spare or not len(within):
        return False
    return f_tail(float((between / within).max()) * spare / groups, groups, spare) < _GROUPS_DIFFER
