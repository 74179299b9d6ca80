"""Which colliders of a DAG the data show by themselves.

A score can prefer a collider for reasons of its own, such as a curve that fits better one way
round. The mark of a real one is that its causes go together more once their effect is known.
"""

import numpy as np

from assistant.learning.kernels.kernel_threads import KernelJob
from assistant.learning.search.order_search import Dag
from assistant.learning.search.scoring import Scorer
from assistant.model.table import Integers

_COLLIDER_COST = 0.5
"""Nats: what noise gains for one coefficient."""


def shown_colliders(scorer: Scorer, dag: Dag, job: KernelJob) -> Integers:
    """Rows of a cause, the common effect and the other cause."""
    triples = _colliders(dag)
    early, effect, late = triples.T
    shown, fixed = np.zeros(len(triples), dtype=np.bool_), np.zeros_like(dag.parents)
    # Straight lines first; then curves and tables, which may show from one end only.
    for judge, one, other in (
        (scorer.straight, late, early),
        (scorer, late, early),
        (scorer, early, late),
    ):
        # One shown collider fixes an arc, so the slower scores are kept for arcs that have none.
        rows = np.flatnonzero(~(fixed[effect, early] & fixed[effect, late]))
        alone = judge.pack(one[rows], dag.parents[late[rows]])
        beside = judge.toggled(alone, effect[rows])
        with_cause = [judge.toggled(each, other[rows]) for each in (alone, beside)]
        scores = judge.scores(np.vstack([alone, beside, *with_cause]), job).reshape(4, -1)
        shown[rows] = scores[3] - scores[1] - (scores[2] - scores[0]) > _COLLIDER_COST
        fixed[effect[shown], early[shown]] = fixed[effect[shown], late[shown]] = True
    return np.asarray(triples[shown])


def _colliders(dag: Dag) -> Integers:
    """Rows of the earlier cause, the effect and the later cause."""
    places = np.argsort(dag.order)
    apart = ~(dag.parents | dag.parents.T) & (places[:, None] < places)
    effects, causes = np.nonzero(dag.parents)
    arcs, others = np.nonzero(dag.parents[effects] & apart[causes])
    return np.column_stack([causes[arcs], effects[arcs], others])
