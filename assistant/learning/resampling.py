"""How often each edge is found again on part of the rows: stability selection (Meinshausen and
Bühlmann, 2010), with short searches that set out from graphs of all the rows."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from assistant.learning.audit.edge_audit import Audit
from assistant.learning.discovery import Discovery
from assistant.learning.kernels.kernel_threads import KernelJob
from assistant.learning.orient.drawing import oriented
from assistant.learning.orient.essential_graph import Orientation
from assistant.learning.prepare.encoding import Data
from assistant.learning.search.order_search import SHORT_WORK, Dag, climb, rivals
from assistant.learning.search.scoring import Scorer
from assistant.model.constraints import Arc, Constraints
from assistant.model.graph import CROWDED, EssentialGraph, Resampling
from assistant.model.table import Integers

_SHARE = 2 / 3
"""Drawn without replacement: the duplicates of a bootstrap would look like evidence for edges."""
_MOST_ROWS = 30_000
_RESAMPLES, _IF_LARGE = 20, 10
"""Enough to tell a solid edge from a shaky one. Those of a wide or crowded graph are slow."""
_WIDE = 100
_FEWEST_GROUPS = 9
"""Two thirds of fewer groups can be drawn in too few ways."""
_TIME_BLOCKS = 24
"""Runs of neighbours in time that are drawn together (Künsch, 1989)."""
_MOST_BYTES = 25 << 20
"""Of covariances, up to which a resample keeps them and its scores between answers."""


@dataclass(frozen=True)
class Tally:
    resamples: int
    links: Mapping[frozenset[str], int]
    arrows: Mapping[Arc, int]
    """Those whose direction was firm."""
    passing: Mapping[frozenset[str], float]
    """The share of resamples in which a link would pass the audit, where it was tested."""

    @classmethod
    def of(cls, graphs: list[dict[Arc, Orientation]]) -> "Tally":
        links = Counter(frozenset(arc) for graph in graphs for arc in graph)
        arrows = Counter(arc for graph in graphs for arc, how in graph.items() if how.basis.is_firm)
        return cls(len(graphs), links, arrows, {})

    def figures(self, graph: EssentialGraph) -> Resampling:
        presence, direction = {}, {}
        for edge in graph.edges:
            link = frozenset(edge.arc)
            found = self.links.get(link, 0)
            passing = round(self.passing.get(link, 1.0) * self.resamples)
            presence[edge.arc] = min(found, passing) / self.resamples
            direction[edge.arc] = self.arrows.get(edge.arc, 0) / max(found, 1)
        return Resampling(presence=presence, direction=direction)


class Resampler:
    def __init__(self, scorer: Scorer, audit: Audit) -> None:
        self._scorer, self._audit = scorer, audit
        self._rows = draws(scorer.data)
        self._kept: dict[int, Scorer] = {}

    def tally(self, found: Discovery, constraints: Constraints, job: KernelJob) -> Tally:
        knowledge = found.knowledge
        if found.unscored is not None and found.unscored.any():
            knowledge = knowledge.requiring(found.unscored)
        # A short search keeps most of the arrows that it starts with. Had all the same start,
        # they would agree on arrows that are an accident of where the first search ended.
        starts = [found.dag, *rivals(self._scorer, knowledge, found.dag, job)]
        size = self._scorer.size
        is_large = size > _WIDE or found.dag.parents.sum() >= CROWDED * size

        def again(place: int) -> dict[Arc, Orientation]:
            scorer, start = self._scorer_of(place), starts[place % len(starts)]
            shakes = 2 + scorer.size // 8
            dag = climb(scorer, knowledge, start, shakes, job, place, SHORT_WORK)[1]
            drawn = oriented(scorer, dag, constraints, job)
            for arc in _unbacked(scorer, dag, found, job):
                del drawn[arc]
            return drawn

        graphs = job.count(again, range(_IF_LARGE if is_large else _RESAMPLES))
        names = self._scorer.data.names
        links = [frozenset(names[each] for each in pair) for pair in found.p_values]
        shares = self._audit.share_passing(np.array(list(found.p_values.values())), _SHARE)
        return replace(Tally.of(graphs), passing=dict(zip(links, shares.tolist(), strict=True)))

    def _scorer_of(self, place: int) -> Scorer:
        scorer = self._kept.get(place) or Scorer(self._scorer.data.take(self._rows[place]), memo=32)
        if scorer.sample.moments.nbytes <= _MOST_BYTES:
            self._kept[place] = scorer
        return scorer


def _unbacked(scorer: Scorer, dag: Dag, found: Discovery, job: KernelJob) -> Iterable[Arc]:
    """The required arcs that these rows would not have chosen."""
    required, names = found.knowledge.required, scorer.data.names
    if not required.any():
        return ()
    weak = required & (scorer.gains(dag.parents, required, job) <= 0)
    return ((names[parent], names[child]) for child, parent in np.argwhere(weak).tolist())


def draws(data: Data) -> list[Integers]:
    """The rows of each resample. Rows that depend on each other are drawn together."""
    units = _units(data)
    count = int(units.max()) + 1
    size = max(1, round(count * min(_SHARE, _MOST_ROWS / data.rows)))
    random = np.random.default_rng(0)
    return [np.flatnonzero((random.permutation(count) < size)[units]) for _ in range(_RESAMPLES)]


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
