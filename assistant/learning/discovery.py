"""Search and audit in turn, until every edge stands; then the essential graph."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assistant.learning.audit import Audit
from assistant.learning.essential import Collider, orient
from assistant.learning.kernels.layout import Flags
from assistant.learning.knowledge import Knowledge
from assistant.learning.scoring import Scorer
from assistant.learning.search import Dag, polish, search
from assistant.learning.workers import Job
from assistant.model.constraints import Constraints
from assistant.model.graph import Edge, EssentialGraph
from assistant.model.table import Floats

_MOST_AUDITS = 6
_UNRELATED = -2.5
"""The audit's margin below which a pair is not worth searching."""
TRI = -1.0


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

    def _is_shown(self, collider: Collider) -> bool:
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
        for arc, how in orient(
            tuple(self._place), arcs, constraints, self._is_shown, redraw
        ).items():
            a, b = (self._place[name] for name in arc)
            strength = self.strengths[b, a] if self.dag.parents[b, a] else self.strengths[a, b]
            edges.append(Edge(*arc, how.basis, data.cases(a, b), float(strength), how.witnesses))
        edges.sort(key=lambda edge: sorted(self._place[name] for name in edge.arc))
        return EssentialGraph(nodes, tuple(edges))


def discover(scorer: Scorer, audit: Audit, knowledge: Knowledge, job: Job) -> Discovery:
    dag = search(scorer, knowledge, job)
    for turn in range(_MOST_AUDITS):
        failed = _failures(audit, dag.parents, job) & ~knowledge.required
        if not failed.any():
            break
        if turn == 0:
            failed |= _unrelated(audit, dag.candidates & knowledge.allowed, job)
        knowledge = knowledge.barring(failed)
        dag = polish(scorer, knowledge, dag, job)
    return audited(scorer, audit, knowledge, dag, job)


def audited(scorer: Scorer, audit: Audit, knowledge: Knowledge, dag: Dag, job: Job) -> Discovery:
    """Drops the edges that fail, but for required ones, which are left with no strength."""
    failed = _failures(audit, dag.parents, job)
    dag = replace(dag, parents=dag.parents & (~failed | knowledge.required))
    gains = scorer.gains(dag.parents, dag.parents, job)
    strengths = np.where(failed, np.minimum(gains, 0), gains)
    return Discovery(
        audit, knowledge, dag, np.where(knowledge.required, strengths, np.maximum(strengths, 1e-6))
    )


def _members(flags: Flags) -> tuple[int, ...]:
    return tuple(np.flatnonzero(flags).tolist())


def _failures(audit: Audit, parents: Flags, job: Job) -> Flags:
    failed = np.zeros_like(parents)
    for child, parent in np.argwhere(parents).tolist():
        job.check()
        given = tuple(each for each in _members(parents[child]) if each != parent)
        failed[child, parent] = audit.link(child, parent, given) <= 0 or any(
            audit.link(child, parent, (*given, third)) <= TRI
            # A common cause that the score drew as a common effect would leave this edge.
            for third in _members(parents[:, child] & parents[:, parent])
            if audit.favours_effect(third, child, parent)
        )
    return failed


def _unrelated(audit: Audit, pairs: Flags, job: Job) -> Flags:
    """Groups or a trend can link everything at once; barring edge by edge would take too long."""
    unrelated = np.zeros_like(pairs)
    for a, b in np.argwhere(np.triu(pairs | pairs.T)).tolist():
        if audit.rows_depend(a, b):
            job.check()
            unrelated[a, b] = all(audit.link(*ends, ()) < _UNRELATED for ends in ((a, b), (b, a)))
    return unrelated
