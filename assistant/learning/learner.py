"""The learner of one table."""

from collections import deque
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from assistant.learning.agrum.paper_method import hill_climb
from assistant.learning.audit.edge_audit import Audit
from assistant.learning.discovery import Discovery, discover, rediscover
from assistant.learning.kernels.kernel_arrays import MOST_VARIABLES
from assistant.learning.kernels.kernel_threads import KernelJob, one_thread_algebra
from assistant.learning.kernels.machine_code import warm_up
from assistant.learning.orient.drawing import oriented
from assistant.learning.prepare.canonical_order import canonical_order
from assistant.learning.prepare.constraint_matrices import firm_knowledge
from assistant.learning.prepare.encoding import Data, encode, in_canonical_order
from assistant.learning.prepare.products import with_products
from assistant.learning.resampling import Resampler, Tally, draws
from assistant.learning.search.imputation import completed
from assistant.learning.search.scoring import Scorer
from assistant.model.constraints import Basis, Constraints, Method
from assistant.model.errors import InputError
from assistant.model.graph import Edge, EssentialGraph, Resampling
from assistant.model.progress import Monitor, unwatched
from assistant.model.table import Integers, Table
from assistant.stats.binning import bin_column

_REMEMBERED = 8
"""Sets of constraints whose results are kept, so that undoing is immediate."""


class _Strategy(Protocol):
    def discover(self, constraints: Constraints, job: KernelJob) -> Discovery: ...

    def tally(self, found: Discovery, constraints: Constraints, job: KernelJob) -> Tally: ...


@dataclass(frozen=True)
class _Prepared:
    observed: Data
    scorer: Scorer
    strategy: _Strategy


@dataclass
class _Learned:
    constraints: Constraints
    found: Discovery
    tally: Tally | None = None


class Learner:
    """Keeps the scores of one table between calls. Earlier calls never change a result."""

    def __init__(self, table: Table, method: Method = Method.ORDER) -> None:
        self._table = table if table.rows else _one_empty_row(table)
        self._method = method
        self._prepared: _Prepared | None = None
        self._recent: deque[_Learned] = deque(maxlen=_REMEMBERED)

    @one_thread_algebra()
    def learn(self, constraints: Constraints, monitor: Monitor = unwatched) -> EssentialGraph:
        if not self._table.columns:
            return EssentialGraph()
        prepared, job = self._prepare(monitor), KernelJob(monitor, "Learning the graph")
        found, data = self._learned(prepared, constraints, job).found, prepared.observed
        drawn = oriented(prepared.scorer, found.dag, constraints, job, self._method is Method.ORDER)
        place = {name: index for index, name in enumerate(data.names)}
        edges = []
        for arc in sorted(drawn, key=lambda arc: sorted(place[name] for name in arc)):
            a, b, how = place[arc[0]], place[arc[1]], drawn[arc]
            strength = found.strengths[b, a] if found.dag.parents[b, a] else found.strengths[a, b]
            edges.append(Edge(*arc, how.basis, data.cases(a, b), float(strength), how.witnesses))
        return EssentialGraph(self._table.names, tuple(edges), data.backdrop)

    @one_thread_algebra()
    def resample(
        self, constraints: Constraints, graph: EssentialGraph, monitor: Monitor = unwatched
    ) -> Resampling:
        if not graph.edges:
            return Resampling()
        prepared, job = (
            self._prepare(monitor),
            KernelJob(monitor, "Checking how well the graph holds up"),
        )
        learned = self._learned(prepared, constraints, job)
        if learned.tally is None:
            learned.tally = prepared.strategy.tally(learned.found, learned.constraints, job)
        return learned.tally.figures(graph)

    def _learned(self, prepared: _Prepared, constraints: Constraints, job: KernelJob) -> _Learned:
        """Assumptions only change the drawing, except under the paper's method."""
        ranks = constraints.assumed_rank if self._method is Method.PAPER else {}
        firm = replace(constraints, assumed_rank=ranks, supposed=(), presumed_fixed=frozenset())
        for each in self._recent:
            if each.constraints == firm:
                return each
        self._recent.appendleft(_Learned(firm, prepared.strategy.discover(firm, job)))
        return self._recent[0]

    def _prepare(self, monitor: Monitor) -> _Prepared:
        if len(self._table.columns) > MOST_VARIABLES:
            raise InputError(
                f"A study takes at most {MOST_VARIABLES} attributes, and this one has "
                f"{len(self._table.columns)}. Leave some out."
            )
        if self._prepared is None:
            warm_up(monitor)
            monitor("Preparing the values")
            table = in_canonical_order(self._table)
            observed = encode(table, monitor)
            scorer = Scorer(
                with_products(completed(observed, KernelJob(monitor, "Allowing for gaps")))
            )
            strategy = (
                _OrderSearch(scorer, Audit(table, observed))
                if self._method is Method.ORDER
                else _PaperMethod(scorer, self._table)
            )
            self._prepared = _Prepared(observed, scorer, strategy)
        return self._prepared


def _one_empty_row(table: Table) -> Table:
    """Holds as little as no rows do, and is no special case."""
    gap = np.array([np.nan])
    return Table(tuple(replace(each, values=gap, owners=None) for each in table.columns), 1)


class _OrderSearch:
    """Searches once, under the order of steps. All that the expert states is a repair of that
    graph, never of the latest one, so that a fresh run agrees."""

    def __init__(self, scorer: Scorer, audit: Audit) -> None:
        self._scorer, self._audit = scorer, audit
        self._stages: dict[int, _Learned] = {}

    def discover(self, constraints: Constraints, job: KernelJob) -> Discovery:
        """Required edges come last, so that to keep an edge that is there changes no other."""
        whole = replace(constraints, confounded=frozenset())
        steps = {arc: basis for arc, basis in whole.before.items() if basis is Basis.TIME}
        stages = Constraints(steps), replace(whole, required=frozenset()), whole
        last = self._stage(0, stages[0], None, job)
        for place, stage in enumerate(stages[1:], 1):
            last = last if stage == last.constraints else self._stage(place, stage, last.found, job)
        return last.found

    def _stage(
        self, place: int, stage: Constraints, start: Discovery | None, job: KernelJob
    ) -> _Learned:
        if place not in self._stages or self._stages[place].constraints != stage:
            knowledge = firm_knowledge(self._scorer.data.names, stage)
            if start is None:
                found = discover(self._scorer, self._audit, knowledge, job)
            else:
                found = rediscover(self._scorer, self._audit, knowledge, start, job)
            self._stages[place] = _Learned(stage, found)
        return self._stages[place]

    @cached_property
    def _resampler(self) -> Resampler:
        return Resampler(self._scorer, self._audit)

    def tally(self, found: Discovery, constraints: Constraints, job: KernelJob) -> Tally:
        return self._resampler.tally(found, constraints, job)


class _PaperMethod:
    """No edge is audited. The score only tells which colliders the data show by themselves."""

    def __init__(self, scorer: Scorer, table: Table) -> None:
        self._scorer = scorer
        names, rows = canonical_order(table)
        self._codes = np.column_stack([bin_column(table[name]).codes[rows] for name in names])

    def discover(self, constraints: Constraints, job: KernelJob) -> Discovery:
        return self._climb(constraints, [np.arange(len(self._codes))], job)[0]

    def tally(self, found: Discovery, constraints: Constraints, job: KernelJob) -> Tally:
        place = {name: index for index, name in enumerate(self._scorer.data.names)}
        graphs = []
        for each in self._climb(constraints, draws(self._scorer.data), job):
            drawn = oriented(self._scorer, each.dag, constraints, job).items()
            graphs.append(
                {a: how for a, how in drawn if each.strengths[place[a[1]], place[a[0]]] > 0}
            )
        return Tally.of(graphs)

    def _climb(
        self, constraints: Constraints, parts: list[Integers], job: KernelJob
    ) -> list[Discovery]:
        names = self._scorer.data.names
        knowledge = firm_knowledge(names, constraints)
        ranks = np.array([constraints.assumed_rank.get(name, np.nan) for name in names])
        found = hill_climb([self._codes[rows] for rows in parts], knowledge, ranks, job)
        return [Discovery(knowledge, dag, gains, {}) for dag, gains in found]
