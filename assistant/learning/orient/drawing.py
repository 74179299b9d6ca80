"""From a DAG of numbered variables to edges between attributes."""

from dataclasses import replace

import numpy as np

from assistant.learning.kernels.kernel_threads import KernelJob
from assistant.learning.orient.colliders import shown_colliders
from assistant.learning.orient.essential_graph import (
    Collider,
    Orientation,
    equivalent_order,
    orient,
)
from assistant.learning.prepare.constraint_matrices import Knowledge
from assistant.learning.search.order_search import Dag
from assistant.learning.search.scoring import Scorer
from assistant.model.constraints import Arc, Constraints


def oriented(
    scorer: Scorer, dag: Dag, constraints: Constraints, job: KernelJob, redraw: bool = False
) -> dict[Arc, Orientation]:
    order, arcs, shown = _named(scorer, dag, job)
    return orient(order, arcs, constraints, shown, redraw, scorer.data.backdrop)


def turned_to_obey(scorer: Scorer, dag: Dag, knowledge: Knowledge, job: KernelJob) -> Dag | None:
    """The same edges under this knowledge, if at most some open ones need to be turned."""
    if knowledge.admits(dag.parents):
        return replace(dag, order=knowledge.in_order(dag.order, dag.parents))
    names, links = scorer.data.names, dag.parents | dag.parents.T
    if (knowledge.required & ~links).any():
        return None
    pairs = np.argwhere(knowledge.precedes | links & ~knowledge.allowed).tolist()
    wanted = [(names[early], names[late]) for early, late in pairs]
    if (found := equivalent_order(*_named(scorer, dag, job), wanted)) is None:
        return None
    places = np.array([found[name] for name in names])
    return Dag(np.argsort(places), links & (places[:, None] > places), dag.candidates)


def _named(
    scorer: Scorer, dag: Dag, job: KernelJob
) -> tuple[tuple[str, ...], list[Arc], list[Collider]]:
    """The order, the arcs, and the colliders that the data show."""
    names = scorer.data.names
    arcs = [(names[parent], names[child]) for child, parent in np.argwhere(dag.parents).tolist()]
    shown = [
        (names[one], names[effect], names[other])
        for one, effect, other in shown_colliders(scorer, dag, job).tolist()
        # Whatever varies by group is tied to the group, which is no sign that it causes the group.
        if names[effect] not in scorer.data.backdrop
    ]
    return tuple(names[each] for each in dag.order.tolist()), arcs, shown
