"""Search and audit in turn, until every edge stands; then the essential graph."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assistant.learning.audit.edge_audit import BEYOND_DOUBT, Audit
from assistant.learning.kernels.kernel_arrays import Flags
from assistant.learning.kernels.kernel_threads import Job
from assistant.learning.orient.essential_graph import Collider, orient
from assistant.learning.prepare.constraint_matrices import Knowledge
from assistant.learning.search.order_search import Dag, climb, polish, search
from assistant.learning.search.scoring import Scorer
from assistant.model.constraints import Constraints
from assistant.model.graph import Edge, EssentialGraph
from assistant.model.progress import unwatched
from assistant.model.table import Floats, Integers

_MOST_AUDITS = 4
_UNRELATED = -2.5
"""The audit's margin below which a pair is not worth searching."""
_MANY_ROWS = 1000
_MOST_KEPT = 80
"""Variables up to which each resample keeps its scores between answers."""


@dataclass(frozen=True, eq=False)
class Discovery:
    """A DAG that owes nothing to assumed knowledge."""

    audit: Audit
    knowledge: Knowledge
    """Without the pairs that the audit rejected."""
    dag: Dag
    strengths: Floats
    """By child and parent."""

    @cached_property
    def _place(self) -> dict[str, int]:
        """In causal order."""
        return {self.audit.observed.names[each]: each for each in self.dag.order.tolist()}

    @cached_property
    def beyond_doubt(self) -> Flags:
        """The pairs whose edge needs no audit on a resample."""
        parents = self.dag.parents
        clear = parents & (
            _margins(self.audit, parents, parents, Job(unwatched, "")) > BEYOND_DOUBT
        )
        return clear | clear.T

    def _is_shown(self, collider: Collider) -> bool:
        # Whatever varies by group is tied to the group, which is no sign that it causes the group.
        if collider[1] in self.audit.observed.backdrop:
            return False
        one, effect, other = (self._place[name] for name in collider)
        later = max(one, other, key=self.dag.order.tolist().index)
        given = _members(self.dag.parents[later])
        return self.audit.collider(min(one, other), max(one, other), effect, given) > 0

    def essential_graph(
        self, nodes: tuple[str, ...], constraints: Constraints, redraw: bool = True
    ) -> EssentialGraph:
        data = self.audit.observed
        arcs = [(data.names[p], data.names[c]) for c, p in np.argwhere(self.dag.parents).tolist()]
        edges = []
        order = tuple(self._place)
        drawn = orient(order, arcs, constraints, self._is_shown, redraw, data.backdrop)
        for arc, how in drawn.items():
            a, b = (self._place[name] for name in arc)
            strength = self.strengths[b, a] if self.dag.parents[b, a] else self.strengths[a, b]
            edges.append(Edge(*arc, how.basis, data.cases(a, b), float(strength), how.witnesses))
        edges.sort(key=lambda edge: sorted(self._place[name] for name in edge.arc))
        return EssentialGraph(nodes, tuple(edges), data.backdrop)


def discover(scorer: Scorer, audit: Audit, knowledge: Knowledge, job: Job) -> Discovery:
    numbers = not all(each.levels for each in scorer.data.variables)
    if numbers and scorer.data.rows >= _MANY_ROWS:
        knowledge, dag = _strong_edges_first(scorer, audit, knowledge, job)
    else:
        dag = search(scorer, knowledge, job)
    knowledge, dag = _standing(scorer, audit, knowledge, dag, job)
    return _without(
        _failures(scorer, audit, knowledge, dag.parents, job), scorer, audit, knowledge, dag, job
    )


def _strong_edges_first(
    scorer: Scorer, audit: Audit, knowledge: Knowledge, job: Job
) -> tuple[Knowledge, Dag]:
    """With many rows, a slightly better fit one way round could pay for the false edges it needs.

    So a sparse graph is found first, and weak edges are only let in where it leaves a trace of one.
    """
    strict = scorer.sketch.strict
    knowledge, dag = _standing(strict, audit, knowledge, search(strict, knowledge, job), job)
    places = np.argsort(dag.order)
    traces = scorer.gains(dag.parents, places[:, None] > places, job) > -scorer.cost / 2
    traces |= traces.T | dag.parents | dag.parents.T
    knowledge = knowledge.barring(~traces)
    return knowledge, polish(scorer, knowledge, replace(dag, candidates=traces), job)


def _standing(
    scorer: Scorer, audit: Audit, knowledge: Knowledge, dag: Dag, job: Job
) -> tuple[Knowledge, Dag]:
    """Bars the edges that fail the audit and searches again, until none does."""
    for turn in range(_MOST_AUDITS):
        failed = _failures(scorer, audit, knowledge, dag.parents, job) & ~knowledge.required
        if not failed.any():
            break
        if turn == 0:
            failed |= _unrelated(audit, dag.candidates & knowledge.allowed, job)
        knowledge = knowledge.barring(failed)
        dag = polish(scorer, knowledge, dag, job)
    return knowledge, dag


class Resample:
    """A shorter search, on some of the rows, that sets out from a graph of them all."""

    def __init__(self, whole: Discovery, start: Dag, rows: Integers, job: Job, seed: int) -> None:
        self._audit, self._seed = whole.audit.part(rows), seed
        scorer = Scorer(self._audit.completed, memo=32)
        self._dag = climb(scorer, whole.knowledge, start, 2 + scorer.size // 8, job, seed)[1]
        self._first = whole, self._audited(whole, scorer, self._dag, job)
        self._scorer = scorer if scorer.size <= _MOST_KEPT else None

    def beside(self, whole: Discovery, job: Job) -> Discovery:
        """Under more knowledge of single edges. Most answers leave most resamples as they were."""
        if whole is self._first[0]:
            return self._first[1]
        scorer, knowledge = self._scorer or Scorer(self._audit.completed, memo=32), whole.knowledge
        dag = replace(self._dag, candidates=whole.dag.candidates)
        if knowledge.admits(dag.parents):
            order = knowledge.in_order(dag.order, dag.parents)
            return self._audited(whole, scorer, replace(dag, order=order), job)
        starts = whole.dag, replace(dag, order=knowledge.in_order(dag.order))
        climbs = (climb(scorer, knowledge, start, 1, job, self._seed) for start in starts)
        return self._audited(whole, scorer, max(climbs, key=lambda each: each[0])[1], job)

    def _audited(self, whole: Discovery, scorer: Scorer, dag: Dag, job: Job) -> Discovery:
        failed = _margins(self._audit, dag.parents, dag.parents & ~whole.beyond_doubt, job) <= 0
        return _without(failed, scorer, self._audit, whole.knowledge, dag, job)


def _without(
    failed: Flags, scorer: Scorer, audit: Audit, knowledge: Knowledge, dag: Dag, job: Job
) -> Discovery:
    """Drops the failed edges, but for required ones, which are left with no strength."""
    dag = replace(dag, parents=dag.parents & (~failed | knowledge.required))
    gains = scorer.gains(dag.parents, dag.parents, job)
    # An edge that the data chose keeps some strength, even if it leant on one that failed.
    gains = np.where(knowledge.required, gains, np.maximum(gains, 1e-6))
    return Discovery(audit, knowledge, dag, np.where(failed, np.minimum(gains, 0), gains))


def _members(flags: Flags) -> tuple[int, ...]:
    return tuple(np.flatnonzero(flags).tolist())


def _others(parents: Flags, child: int, parent: int) -> tuple[int, ...]:
    return tuple(each for each in _members(parents[child]) if each != parent)


def _margins(audit: Audit, parents: Flags, wanted: Flags, job: Job) -> Floats:
    margins = np.full(parents.shape, np.inf)
    for child, parent in np.argwhere(wanted).tolist():
        job.check()
        margins[child, parent] = audit.link(child, parent, _others(parents, child, parent))
    return margins


def _failures(
    scorer: Scorer, audit: Audit, knowledge: Knowledge, parents: Flags, job: Job
) -> Flags:
    failed: Flags = _margins(audit, parents, parents, job) <= 0
    if not audit.may_lean(*range(scorer.size)):
        return failed
    # With many rows a true edge clears a high bar easily; with few, it could hardly clear any.
    explained = 2.5 if scorer.data.rows >= _MANY_ROWS else -1.0
    alone = scorer.gains(np.zeros_like(parents), parents, job)
    for child, parent in np.argwhere(parents & ~failed).tolist():
        # A common cause, if the score drew it as a common effect, would leave this edge behind.
        arms = np.minimum(alone[:, child], alone[:, parent])
        arms[knowledge.precedes[child]] = -np.inf
        third = int(arms.argmax())
        if arms[third] > alone[child, parent] / 2 and audit.may_lean(third, child, parent):
            job.check()
            given = (*_others(parents, child, parent), third)
            failed[child, parent] = audit.link(child, parent, given) <= explained
    return failed


def _unrelated(audit: Audit, pairs: Flags, job: Job) -> Flags:
    """Groups or a trend can link everything at once; barring edge by edge would take too long."""
    unrelated = np.zeros_like(pairs)
    for a, b in np.argwhere(np.triu(pairs | pairs.T)).tolist():
        if audit.rows_depend(a, b):
            job.check()
            unrelated[a, b] = all(audit.link(*ends, ()) < _UNRELATED for ends in ((a, b), (b, a)))
    return unrelated
