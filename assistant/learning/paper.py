"""The paper's method: pyAgrum's hill climbing on binned values, with every placement hard."""

import tempfile
from pathlib import Path

import numpy as np

from assistant.learning.kernels.layout import Flags
from assistant.learning.knowledge import Knowledge, closure
from assistant.learning.network import empty_net, write_codes
from assistant.learning.processes import run_module
from assistant.learning.search import Dag
from assistant.learning.workers import Job
from assistant.model.table import Floats, Integers


def without_gaps(codes: Integers) -> Integers:
    """By row and variable. pyAgrum takes no gaps: if most rows have one, they are filled at random."""
    complete = (codes >= 0).all(axis=1)
    if 2 * complete.sum() >= len(codes):
        return codes[complete]
    random, filled = np.random.default_rng(0), codes.copy()
    for column in filled.T:
        known = column[column >= 0]
        column[column < 0] = random.choice(known if len(known) else [0], len(column) - len(known))
    return filled


def hill_climb(
    samples: list[Integers], knowledge: Knowledge, ranks: Floats, job: Job
) -> list[tuple[Dag, Floats]]:
    """For each sample, the DAG and what each arc adds to the score. A rank of NaN binds nothing."""
    allowed = knowledge.allowed & ~(ranks[:, None] < ranks) | knowledge.required
    sizes = np.max([sample.max(axis=0) + 1 for sample in samples], axis=0)
    with tempfile.TemporaryDirectory(prefix="ontocause-") as name:
        folder = Path(name)
        for place, sample in enumerate(samples):
            job.check()
            write_codes(folder / f"{place}.csv", _names(len(sizes)), without_gaps(sample))
        np.savez(folder / "task", sizes=sizes, allowed=allowed, required=knowledge.required)
        run_module(__name__, name, check=job.check)
        found = [np.load(folder / f"{place}.npy") for place in range(len(samples))]
    return [(_in_order(gains, knowledge), gains) for gains in found]


def _names(count: int) -> list[str]:
    return [f"v{place}" for place in range(count)]


def _in_order(gains: Floats, knowledge: Knowledge) -> Dag:
    """pyAgrum can forbid arcs but not paths, so the weakest arc of a path against time goes."""
    parents, reach = knowledge.required.copy(), knowledge.precedes.copy()
    for child, parent in sorted(
        np.argwhere(~np.isnan(gains)).tolist(), key=lambda arc: -gains[*arc]
    ):
        if not reach[child, parent]:
            parents[child, parent] = reach[parent, child] = True
            reach = closure(reach)
    return Dag(np.argsort(reach.sum(axis=0), kind="stable"), parents, parents)


def _climb(path: Path, sizes: Integers, allowed: Flags, required: Flags) -> Floats:
    import pyagrum

    names = _names(len(sizes))
    template = empty_net(dict(zip(names, sizes.tolist(), strict=True)))
    learner = pyagrum.BNLearner(str(path), template)
    learner.setNumberOfThreads(1)
    learner.useGreedyHillClimbing()
    learner.useScoreBDeu()
    for child, parent in np.argwhere(~allowed & ~np.eye(len(names), dtype=np.bool_)):
        learner.addForbiddenArc(names[parent], names[child])
    for child, parent in np.argwhere(required):
        learner.addMandatoryArc(names[parent], names[child])
    dag = learner.learnDAG()
    gains = np.full(allowed.shape, np.nan)
    for parent, child in dag.arcs():
        parents = dag.parents(child)
        bits = learner.score(child, sorted(parents)) - learner.score(
            child, sorted(parents - {parent})
        )
        gains[child, parent] = bits * np.log(2)
    return gains


if __name__ == "__main__":
    import sys

    for each in sorted(Path(sys.argv[1]).glob("*.csv")):
        np.save(each.with_suffix(".npy"), _climb(each, **np.load(each.with_name("task.npz"))))
