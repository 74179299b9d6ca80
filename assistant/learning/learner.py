"""The learner of one table."""

from dataclasses import replace

import numpy as np

from assistant.learning.encoding import encode
from assistant.learning.essential import orient
from assistant.learning.knowledge import firm_knowledge
from assistant.learning.scoring import Scorer, edge_cost
from assistant.learning.search import Dag, climb, search
from assistant.learning.workers import Job
from assistant.model.constraints import Constraints, Method
from assistant.model.graph import Edge, EssentialGraph, Resampling
from assistant.model.progress import Monitor, unwatched
from assistant.model.table import Table


class Learner:
    def __init__(self, table: Table, method: Method = Method.ORDER) -> None:
        self._table = table
        self._scorer: Scorer | None = None

    def _prepared(self, monitor: Monitor) -> Scorer:
        if self._scorer is None:
            warm_up(monitor)
            data = encode(self._table, monitor)
            codes = data.codes.copy()
            for row in codes:
                known = row[row >= 0]
                row[row < 0] = np.random.default_rng(0).choice(
                    known if len(known) else [0], (row < 0).sum()
                )
            self._scorer = Scorer(replace(data, codes=codes), edge_cost(len(codes)), 1 << 19)
        return self._scorer

    def learn(self, constraints: Constraints, monitor: Monitor = unwatched) -> EssentialGraph:
        scorer = self._prepared(monitor)
        job = Job(monitor, "Learning the graph")
        dag = search(scorer, firm_knowledge(scorer.data.names, constraints), job)
        return self._graph(scorer, dag, constraints, job)

    def _graph(
        self, scorer: Scorer, dag: Dag, constraints: Constraints, job: Job
    ) -> EssentialGraph:
        names = scorer.data.names
        gains = scorer.gains(dag.parents, dag.parents, job)
        strengths = {(names[p], names[c]): gains[c, p] for c, p in np.argwhere(dag.parents)}
        drawn = orient(tuple(names[each] for each in dag.order), list(strengths), constraints)
        edges = (
            Edge(
                *arc,
                how.basis,
                int(self._table.complete_rows(arc).sum()),
                float(strengths.get(arc) or strengths[arc[::-1]]),
                how.witnesses,
            )
            for arc, how in drawn.items()
        )
        return EssentialGraph(self._table.names, tuple(edges))

    def resample(
        self, constraints: Constraints, graph: EssentialGraph, monitor: Monitor = unwatched
    ) -> Resampling:
        scorer = self._prepared(monitor)
        job = Job(monitor, "Checking how well the graph holds up")
        knowledge = firm_knowledge(scorer.data.names, constraints)
        dag = search(scorer, knowledge, job)

        def once(seed: int) -> EssentialGraph:
            rows = np.flatnonzero(np.random.default_rng(seed).permutation(scorer.data.rows) % 3)
            part = Scorer(scorer.data.take(rows), scorer.cost, 1 << 15)
            return self._graph(
                part, climb(part, knowledge, dag, part.size // 2, job, seed)[1], constraints, job
            )

        graphs = job.map(once, range(30))
        found = {
            e.arc: [x for g in graphs if (x := g.between(*e.arc)) and x.strength > 0]
            for e in graph.edges
        }
        return Resampling(
            tuple(graphs),
            {arc: len(each) / len(graphs) for arc, each in found.items()},
            {
                arc: sum(x.arc == arc and x.basis.is_firm for x in each) / max(len(each), 1)
                for arc, each in found.items()
            },
        )


def warm_up(monitor: Monitor = unwatched) -> None:
    """Compiles the kernels, or loads them."""
    from assistant.learning.compilation import load_kernels

    load_kernels(monitor)
