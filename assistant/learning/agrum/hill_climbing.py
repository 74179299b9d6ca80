"""pyAgrum's hill climbing on each sample in a folder. It holds the GIL, so it runs as a process."""

import sys
from pathlib import Path

import numpy as np
import pyagrum

from assistant.learning.agrum.probability_tables import empty_net
from assistant.learning.kernels.kernel_arrays import Flags
from assistant.model.table import Floats, Integers


def _climb(path: Path, sizes: Integers, allowed: Flags, required: Flags) -> Floats:
    """By child and parent, the nats that each arc adds to the score; NaN for no arc."""
    names = [f"v{place}" for place in range(len(sizes))]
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
        others = [names[each] for each in dag.parents(child) - {parent}]
        bits = learner.score(names[child], [*others, names[parent]])
        bits -= learner.score(names[child], others)
        gains[child, parent] = bits * np.log(2)
    return gains


if __name__ == "__main__":
    for each in sorted(Path(sys.argv[1]).glob("*.csv")):
        np.save(each.with_suffix(".npy"), _climb(each, **np.load(each.with_name("task.npz"))))
