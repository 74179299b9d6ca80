"""The paper's method: pyAgrum's hill climbing on binned values, with every placement hard."""

import tempfile
from pathlib import Path

import numpy as np

from assistant.learning.agrum.probability_tables import write_codes
from assistant.learning.kernels.kernel_threads import KernelJob
from assistant.learning.kernels.processes import run_module
from assistant.learning.prepare.constraint_matrices import Knowledge
from assistant.learning.search.order_search import Dag
from assistant.model.table import Floats, Integers
from assistant.stats.reachability import closure_matrix


def without_gaps(codes: Integers) -> Integers:
    """pyAgrum takes no gaps. Rows with one are dropped or, if most have one, filled at random."""
    complete = (codes >= 0).all(axis=1)
    if 2 * complete.sum() >= len(codes):
        return codes[complete]
    random, filled = np.random.default_rng(0), codes.copy()
    for column in filled.T:
        known = column[column >= 0]
        column[column < 0] = random.choice(known if len(known) else [0], len(column) - len(known))
    return filled


def hill_climb(
    samples: list[Integers], knowledge: Knowledge, ranks: Floats, job: KernelJob
) -> list[tuple[Dag, Floats]]:
    """For each sample, the DAG and what each arc adds to the score. A rank of NaN binds nothing."""
    allowed = knowledge.allowed & ~(ranks[:, None] < ranks) | knowledge.required
    sizes = np.max([sample.max(axis=0) + 1 for sample in samples], axis=0)
    with tempfile.TemporaryDirectory(prefix="ontocause-") as name:
        folder = Path(name)
        for place, sample in enumerate(samples):
            job.check()
            write_codes(
                folder / f"{place}.csv",
                [f"v{each}" for each in range(len(sizes))],
                without_gaps(sample),
            )
        np.savez(folder / "task", sizes=sizes, allowed=allowed, required=knowledge.required)
        run_module("assistant.learning.agrum.hill_climbing", name, check=job.check)
        found = [np.load(folder / f"{place}.npy") for place in range(len(samples))]
    return [(_in_order(gains, knowledge), gains) for gains in found]


def _in_order(gains: Floats, knowledge: Knowledge) -> Dag:
    """pyAgrum can forbid arcs but not paths, so the weakest arc of a path against time goes."""
    parents, reach = knowledge.required.copy(), knowledge.precedes.copy()
    for child, parent in sorted(
        np.argwhere(~np.isnan(gains)).tolist(), key=lambda arc: -gains[*arc]
    ):
        if not reach[child, parent]:
            parents[child, parent] = reach[parent, child] = True
            reach = closure_matrix(reach)
    return Dag(np.argsort(reach.sum(axis=0), kind="stable"), parents, parents)
