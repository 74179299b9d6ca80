"""Which colliders of a DAG the data show by themselves.

A score can prefer a collider for reasons of its own, such as a curve that fits better one way
round. The mark of a real one is that its causes go together more once their effect is known.
"""

import numpy as np

from assistant.learning.kernels.kernel_threads import Job
from assistant.learning.search.order_search import Dag
from assistant.learning.search.scoring import Scorer
from assistant.model.table import Floats, Integers

_COLLIDER_COST = 0.5
"""Nats: what noise gains for one coefficient."""
_FLEXIBLE_COST = 1.0
"""Nats more for showing only with curves or tables, which are a second try."""


def shown_colliders(scorer: Scorer, dag: Dag, job: Job) -> Integers:
    """Rows of a cause, the common effect and the other cause."""
    triples = _colliders(dag)
    early, effect, late = triples.T
    families = scorer.pack(np.arange(scorer.size), dag.parents)[late]

    def excess(judge: Scorer, rows: Integers) -> Floats:
        alone = families[rows]
        beside = judge.toggled(alone, effect[rows])
        with_cause = [judge.toggled(each, early[rows]) for each in (alone, beside)]
        scores = judge.scores(np.vstack([alone, beside, *with_cause]), job).reshape(4, -1)
        return np.asarray(scores[3] - scores[1] - (scores[2] - scores[0]))

    shown = excess(scorer.straight, np.arange(len(triples))) > _COLLIDER_COST
    # One shown collider fixes an arc, so the slower scores are kept for arcs that have none.
    fixed = np.zeros_like(dag.parents)
    fixed[effect[shown], early[shown]] = fixed[effect[shown], late[shown]] = True
    rest = np.flatnonzero(~(fixed[effect, early] & fixed[effect, late]))
    shown[rest] = excess(scorer, rest) > _COLLIDER_COST + _FLEXIBLE_COST
    return np.asarray(triples[shown])


def _colliders(dag: Dag) -> Integers:
    """Rows of the earlier cause, the effect and the later cause."""
    places = np.argsort(dag.order)
    apart = ~(dag.parents | dag.parents.T) & (places[:, None] < places)
    effects, causes = np.nonzero(dag.parents)
    arcs, others = np.nonzero(dag.parents[effects] & apart[causes])
    return np.column_stack([causes[arcs], effects[arcs], others])
