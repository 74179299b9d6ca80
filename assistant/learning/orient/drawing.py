"""From a DAG of numbered variables to edges between attributes."""

import numpy as np

from assistant.learning.kernels.kernel_threads import Job
from assistant.learning.orient.colliders import shown_colliders
from assistant.learning.orient.essential_graph import Collider, Orientation, orient
from assistant.learning.search.order_search import Dag
from assistant.learning.search.scoring import Scorer
from assistant.model.constraints import Arc, Constraints


def oriented(
    scorer: Scorer, dag: Dag, constraints: Constraints, job: Job, redraw: bool = False
) -> dict[Arc, Orientation]:
    names, backdrop = scorer.data.names, scorer.data.backdrop
    arcs = [(names[parent], names[child]) for child, parent in np.argwhere(dag.parents).tolist()]
    shown: set[Collider] = set()
    for one, effect, other in shown_colliders(scorer, dag, job).tolist():
        # Whatever varies by group is tied to the group, which is no sign that it causes the group.
        if names[effect] not in backdrop:
            shown.add((names[min(one, other)], names[effect], names[max(one, other)]))
    order = tuple(names[each] for each in dag.order.tolist())
    return orient(order, arcs, constraints, shown.__contains__, redraw, backdrop)
