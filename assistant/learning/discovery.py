"""Search and audit in turn, until every edge stands."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from assistant.learning.audit.edge_audit import Audit, Given
from assistant.learning.kernels.kernel_arrays import MOST_LEVELS, Flags
from assistant.learning.kernels.kernel_threads import KernelJob
from assistant.learning.orient.drawing import turned_to_obey
from assistant.learning.prepare.constraint_matrices import Knowledge
from assistant.learning.search import order_search
from assistant.learning.search.order_search import Dag
from assistant.learning.search.scoring import Scorer
from assistant.model.graph import CROWDED
from assistant.model.table import Floats
from assistant.stats.reachability import closure_matrix

Pair = frozenset[int]

_MOST_REPAIRS = 3
"""After so many, edges that still fail are dropped and nothing is sought in their place."""
_SMALL_FAMILY = 4
"""Parents. In a larger family, an edge that has passed once is not tested at every change."""
_UNRELATED = 0.1
"""A p-value, with nothing held fixed, above which a pair of dependent rows is not searched."""
_MANY_ROWS, _EXPLAINED_IF_MANY, _EXPLAINED_IF_FEW = 1000, 0.1, 3.0
"""Times the level, for an edge that is tested against a supposed common cause. With many rows a
true edge clears a high bar easily; with few, it could hardly clear any."""
_UNSCORED = 0.1
"""Times the level, for an edge that has the test alone to vouch for it."""
_LEAST_STRENGTH = 1e-6


@dataclass(frozen=True, eq=False)
class Discovery:
    """A DAG that owes nothing to assumed knowledge."""

    knowledge: Knowledge
    """Without the pairs that the audit rejected."""
    dag: Dag
    strengths: Floats
    """By child and parent."""
    p_values: Mapping[Pair, float]
    """The audit's last word on each pair that it tested."""
    unscored: Flags | None = None
    """The edges that only the test of a link can show."""


def discover(scorer: Scorer, audit: Audit, knowledge: Knowledge, job: KernelJob) -> Discovery:
    if not scorer.data.has_numbers:
        run = _Run(scorer, audit, knowledge, {}, job)
        return run.finish(run.audited(scorer, order_search.search(scorer, knowledge, job)))
    # A Gaussian fits a flat cause better as a curve in its own effect, by enough to pay for a
    # false edge to another cause. So the order is found with strong edges alone, between pairs
    # that go together by themselves, and others are let in only where it leaves a trace of them.
    # Factors that are exactly crossed are never let in.
    knowledge = knowledge.barring(scorer.balanced_pairs())
    run = _Run(scorer, audit, knowledge, {}, job)
    strict, alone = scorer.sketch.strict, order_search.gains_alone(scorer.sketch, job)
    related = order_search.related_pairs(scorer.sketch, alone)
    dag = run.audited(strict, order_search.search(strict, knowledge.barring(~related), job))
    dag = order_search.with_weak_edges(scorer, run.knowledge, dag, alone, job)
    return run.finish(run.audited(scorer, dag))


def rediscover(
    scorer: Scorer, audit: Audit, knowledge: Knowledge, base: Discovery, job: KernelJob
) -> Discovery:
    """Under more knowledge than `base` had. What that knowledge does not touch stays as it was.

    To require an edge that could be drawn that way changes no link. Other knowledge may show that
    an edge was only needed because the order was wrong.
    """
    keeps_edges = bool(knowledge.required.any())
    is_small = scorer.size <= order_search.EXHAUSTIVE
    allowed = knowledge.allowed & base.knowledge.allowed | knowledge.required
    run = _Run(scorer, audit, replace(knowledge, allowed=allowed), dict(base.p_values), job)
    turned = turned_to_obey(scorer, base.dag, run.knowledge, job)
    if turned and (keeps_edges or (not is_small and _all_pay(scorer, turned, base.dag, job))):
        unscored = base.unscored
        if unscored is not None:
            unscored = (unscored | unscored.T) & turned.parents
        strengths = np.where(turned.parents & base.dag.parents, base.strengths, base.strengths.T)
        return Discovery(run.knowledge, turned, strengths, base.p_values, unscored)
    if is_small:
        return discover(scorer, audit, knowledge, job)
    dag = order_search.repair(scorer, run.knowledge, turned or base.dag, job)
    return run.finish(run.audited(scorer, dag, 1))


def _all_pay(scorer: Scorer, turned: Dag, old: Dag, job: KernelJob) -> bool:
    """Whether each edge into a family that has changed still adds to the score."""
    changed = turned.parents & (turned.parents != old.parents).any(axis=1)[:, None]
    return bool((scorer.gains(turned.parents, changed, job)[changed] > 0).all())


@dataclass
class _Run:
    scorer: Scorer
    audit: Audit
    knowledge: Knowledge
    p_values: dict[Pair, float]
    job: KernelJob

    def audited(self, scorer: Scorer, dag: Dag, repairs: int = _MOST_REPAIRS) -> Dag:
        """Bars the edges that fail the audit and mends the graph, until none does."""
        for _ in range(repairs):
            is_first = not self.p_values
            failed = self._failures(dag.parents) & ~self.knowledge.required
            if not failed.any():
                break
            if is_first:
                failed |= self._unrelated(dag.candidates & self.knowledge.allowed)
            self.knowledge = self.knowledge.barring(failed)
            dag = order_search.repair(scorer, self.knowledge, dag, self.job)
        return dag

    def finish(self, dag: Dag) -> Discovery:
        """Drops the edges that fail, but for required ones, which are left with no strength."""
        failed, required = self._failures(dag.parents), self.knowledge.required
        knowledge = self.knowledge.barring(failed)
        dag = replace(dag, parents=dag.parents & (~failed | required))
        unscored = self._edges_of_many_levels(knowledge, dag.parents)
        if unscored.any():
            parents = dag.parents | unscored
            dag = Dag(knowledge.in_order(dag.order, parents), parents, dag.candidates)
        gains = self.scorer.gains(dag.parents, dag.parents, self.job)
        # An edge that the data chose keeps some strength, even if it leant on one that failed.
        gains = np.where(required, gains, np.maximum(gains, _LEAST_STRENGTH))
        strengths = np.where(failed, np.minimum(gains, 0), gains)
        return Discovery(knowledge, dag, strengths, self.p_values, unscored)

    def _edges_of_many_levels(self, knowledge: Knowledge, parents: Flags) -> Flags:
        """The score charges for every level, so a category with dozens of them can explain most
        of an attribute and still not pay. Its missing edges are left to the test."""
        found = parents.copy()
        for place, variable in enumerate(self.scorer.data.variables):
            if variable.levels < MOST_LEVELS - 1:
                continue
            reach = closure_matrix(knowledge.precedes | found.T)
            free = knowledge.allowed[:, place] & ~found[:, place] & ~reach[:, place]
            for child in np.flatnonzero(free).tolist():
                self.job.check()
                p_value = self.audit.p_value(child, place, _others(found, child, place))
                if p_value < _UNSCORED * self.audit.level:
                    found[child, place] = True
                    self.p_values[frozenset((child, place))] = p_value
        return found & ~parents

    def _failures(self, parents: Flags) -> Flags:
        """A crowded graph's large families stand in for hidden causes, which would fool the test
        as they did the score. So unless gaps, groups or time are at work, they go untested."""
        gains = self.scorer.gains(parents, parents, self.job)
        is_crowded = parents.sum() >= CROWDED * len(parents)
        sizes = parents.sum(axis=1)
        common_cause = self._common_causes(parents)
        explained = _EXPLAINED_IF_MANY if self.audit.data.rows >= _MANY_ROWS else _EXPLAINED_IF_FEW
        failed = np.zeros_like(parents)
        for child, parent in np.argwhere(parents).tolist():
            pair, is_small = frozenset((child, parent)), sizes[child] <= _SMALL_FAMILY
            given = _others(parents, child, parent)
            is_tangled = is_crowded and not is_small and not self.knowledge.required[child, parent]
            if is_tangled and self.audit.is_plain(child, parent, *given):
                continue
            if is_small or pair not in self.p_values:
                self.job.check()
                p_value = self.audit.p_value(child, parent, given, gains[child, parent])
                if (
                    is_small
                    and p_value < self.audit.level
                    and (third := common_cause(child, parent))
                ):
                    again = self.audit.p_value(child, parent, given + third, gains[child, parent])
                    p_value = max(p_value, again / explained)
                self.p_values[pair] = p_value
            failed[child, parent] = self.p_values[pair] >= self.audit.level
        return failed

    def _common_causes(self, parents: Flags) -> Callable[[int, int], Given]:
        """A common cause, if the score drew it as a common effect, would leave an edge between
        its effects. For an edge, this gives the likeliest such variable, if there is one."""
        if not self.audit.may_lean(*range(len(parents))):
            return lambda child, parent: ()
        alone = self.scorer.gains(np.zeros_like(parents), parents, self.job)

        def likeliest(child: int, parent: int) -> Given:
            arms = np.minimum(alone[:, child], alone[:, parent])
            arms[self.knowledge.precedes[child]] = -np.inf
            third = int(arms.argmax())
            is_likely = arms[third] > alone[child, parent] / 2
            return (third,) if is_likely and self.audit.may_lean(third, child, parent) else ()

        return likeliest

    def _unrelated(self, pairs: Flags) -> Flags:
        """Groups or a trend can link everything at once; barring edge by edge would be slow."""
        unrelated = np.zeros_like(pairs)
        for a, b in np.argwhere(np.triu(pairs | pairs.T)).tolist():
            if self.audit.rows_depend(a, b) and frozenset((a, b)) not in self.p_values:
                self.job.check()
                unrelated[a, b] = self.audit.p_value(a, b, ()) > _UNRELATED
        return unrelated


def _others(parents: Flags, child: int, parent: int) -> Given:
    return tuple(each for each in np.flatnonzero(parents[child]).tolist() if each != parent)
