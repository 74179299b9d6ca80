"""Which rows each resample gets, and what the resamples say of a graph."""

import numpy as np

from assistant.learning.prepare.encoding import Data
from assistant.model.graph import EssentialGraph, Resampling
from assistant.model.table import Integers

SHARE = 2 / 3
"""Drawn without replacement: the duplicates of a bootstrap would look like evidence for edges."""
MOST_ROWS = 30_000
_FEWEST_GROUPS = 9
_TIME_BLOCKS = 24


def draws(data: Data) -> list[Integers]:
    """Rows that depend on each other are drawn together."""
    units = _units(data)
    count = int(units.max()) + 1
    size = max(1, round(count * min(SHARE, MOST_ROWS / data.rows)))
    random = np.random.default_rng(0)
    resamples = 30 if len(data.variables) <= 30 else 20
    return [np.flatnonzero((random.permutation(count) < size)[units]) for _ in range(resamples)]


def _units(data: Data) -> Integers:
    """The coarsest partition that still gives varied draws."""
    partitions = [*data.groupings, *(v.owners for v in data.variables if v.owners is not None)]
    usable = [each for each in partitions if np.bincount(each).max() * 4 <= data.rows]
    if usable := [each for each in usable if each.max() + 1 >= _FEWEST_GROUPS]:
        return min(usable, key=np.max)
    if data.clock is None:
        return np.arange(data.rows)
    return (
        np.argsort(np.argsort(data.clock, kind="stable"))
        * min(_TIME_BLOCKS, data.rows)
        // data.rows
    )


def summarise(graph: EssentialGraph, graphs: list[EssentialGraph]) -> Resampling:
    presence, direction = {}, {}
    for edge in graph.edges:
        again = [each.between(*edge.arc) for each in graphs]
        found = [each for each in again if each and each.strength > 0]
        firm = sum(each.arc == edge.arc and each.basis.is_firm for each in found)
        presence[edge.arc] = len(found) / max(len(graphs), 1)
        direction[edge.arc] = firm / max(len(found), 1)
    return Resampling(tuple(graphs), presence, direction)
