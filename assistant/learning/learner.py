"""The learner of one table."""

from collections import deque
from dataclasses import replace
from typing import Protocol

import numpy as np

from assistant.learning.agrum.paper_method import hill_climb
from assistant.learning.audit.edge_audit import Audit
from assistant.learning.discovery import Discovery, Resample, discover
from assistant.learning.kernels.kernel_arrays import MOST_VARIABLES
from assistant.learning.kernels.kernel_threads import Job, one_thread_algebra
from assistant.learning.kernels.machine_code import warm_up
from assistant.learning.prepare.binning import bin_column
from assistant.learning.prepare.canonical_order import canonical_order
from assistant.learning.prepare.constraint_matrices import firm_knowledge
from assistant.learning.prepare.encoding import encode
from assistant.learning.resampling import draws, summarise
from assistant.learning.search.imputation import completed
from assistant.learning.search.order_search import rivals
from assistant.learning.search.scoring import Scorer
from assistant.model.constraints import Constraints, Method
from assistant.model.errors import InputError
from assistant.model.graph import CROWDED, EssentialGraph, Resampling
from assistant.model.progress import Monitor, unwatched
from assistant.model.table import Integers, Table

_IF_CROWDED = 10
"""Resamples. They are slow there, and decide only whether a link is present."""


class _Engine(Protocol):
    audit: Audit

    def discover(self, constraints: Constraints, job: Job) -> Discovery: ...

    def rediscover(
        self, constraints: Constraints, parts: list[Integers], job: Job
    ) -> list[Discovery]:
        """On each set of rows."""


class Learner:
    """Keeps the scores of one table between calls. Earlier calls never change a result."""

    def __init__(self, table: Table, method: Method = Method.ORDER) -> None:
        self._table = table if table.rows else _one_empty_row(table)
        self._method = method
        self._engine: _Engine | None = None

    @one_thread_algebra()
    def learn(self, constraints: Constraints, monitor: Monitor = unwatched) -> EssentialGraph:
        if not self._table.columns:
            return EssentialGraph()
        engine = self._prepared(monitor)
        return self._draw(
            engine.discover(constraints, Job(monitor, "Learning the graph")), constraints
        )

    @one_thread_algebra()
    def resample(
        self, constraints: Constraints, graph: EssentialGraph, monitor: Monitor = unwatched
    ) -> Resampling:
        if not self._table.columns:
            return Resampling()
        engine = self._prepared(monitor)
        job = Job(monitor, "Checking how well the graph holds up")
        graphs = []
        for each in engine.rediscover(constraints, draws(engine.audit.observed), job):
            job.check()
            graphs.append(self._draw(each, constraints))
        return summarise(graph, graphs)

    def _draw(self, found: Discovery, constraints: Constraints) -> EssentialGraph:
        return found.essential_graph(self._table.names, constraints, self._method is Method.ORDER)

    def _prepared(self, monitor: Monitor) -> _Engine:
        if len(self._table.columns) > MOST_VARIABLES:
            raise InputError(
                f"A study takes at most {MOST_VARIABLES} attributes, and this one has "
                f"{len(self._table.columns)}. Leave some out."
            )
        if self._engine is None:
            warm_up(monitor)
            observed = encode(self._table, monitor)
            audit = Audit(observed, completed(observed, Job(monitor, "Allowing for gaps")))
            self._engine = (
                _Orders(audit) if self._method is Method.ORDER else _Paper(audit, self._table)
            )
        return self._engine


def _one_empty_row(table: Table) -> Table:
    """Holds as little as no rows do, and is no special case."""
    gap = np.array([np.nan])
    return Table(tuple(replace(each, values=gap, owners=None) for each in table.columns), 1)


class _Orders:
    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        self._scorer = Scorer(audit.completed)
        self._recent: deque[tuple[Constraints, Discovery]] = deque(maxlen=8)
        self._base: tuple[Constraints, Discovery] | None = None
        self._resamples: list[Resample] = []

    def discover(self, constraints: Constraints, job: Job) -> Discovery:
        firm = _firm(constraints)
        for asked, found in (*self._recent, *filter(None, [self._base])):
            if asked == firm:
                return found
        knowledge = firm_knowledge(self.audit.observed.names, firm)
        found = discover(self._scorer, self.audit, knowledge, job)
        self._recent.appendleft((firm, found))
        return found

    def rediscover(
        self, constraints: Constraints, parts: list[Integers], job: Job
    ) -> list[Discovery]:
        """Always by way of the graph without the answers on edges, so that a fresh run agrees."""
        unanswered = replace(_firm(constraints), required=frozenset(), forbidden=frozenset())
        base, whole = self.discover(unanswered, job), self.discover(constraints, job)
        if base.dag.parents.sum() >= CROWDED * len(base.dag.order):
            parts = parts[:_IF_CROWDED]
        if self._base is None or self._base[1] is not base:
            # A short search keeps most of the arrows that it starts with. Had all the same start,
            # they would agree on arrows that are an accident of where the first search ended.
            starts = [base.dag, *rivals(self._scorer, base.knowledge, base.dag, job)]
            self._resamples = job.count(
                lambda place: Resample(base, starts[place % len(starts)], parts[place], job, place),
                range(len(parts)),
            )
            self._base = unanswered, base
        return job.count(lambda each: each.beside(whole, job), self._resamples)


def _firm(constraints: Constraints) -> Constraints:
    return replace(constraints, assumed_rank={}, supposed=(), confounded=frozenset())


class _Paper:
    """The audit removes no edge here: it only tells which colliders the data show by themselves."""

    def __init__(self, audit: Audit, table: Table) -> None:
        self.audit = audit
        names, rows = canonical_order(table)
        self._codes = np.column_stack([bin_column(table[name]).codes[rows] for name in names])

    def discover(self, constraints: Constraints, job: Job) -> Discovery:
        return self.rediscover(constraints, [np.arange(len(self._codes))], job)[0]

    def rediscover(
        self, constraints: Constraints, parts: list[Integers], job: Job
    ) -> list[Discovery]:
        names = self.audit.observed.names
        knowledge = firm_knowledge(names, constraints)
        ranks = np.array([constraints.assumed_rank.get(name, np.nan) for name in names])
        found = hill_climb([self._codes[rows] for rows in parts], knowledge, ranks, job)
        return [
            Discovery(self.audit.part(rows), knowledge, *each)
            for rows, each in zip(parts, found, strict=True)
        ]
