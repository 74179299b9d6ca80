"""The PRM's tables, fitted by pyAgrum on binned values."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from assistant.model.errors import InputError
from assistant.model.graph import EssentialGraph
from assistant.model.table import Integers, Table
from assistant.stats.binning import Bins, bin_column

MOST_CELLS = 20_000_000
"""In one attribute's table."""


@dataclass(frozen=True, eq=False)
class Network:
    """Keep this alive while using anything borrowed from `net`: pyAgrum does not."""

    net: Any
    """A pyagrum.BayesNet that knows only codes: variables v0, v1.. with labels s0, s1.."""
    variables: Mapping[str, str]
    """Each attribute's variable in `net`."""
    bins: Mapping[str, Bins]
    """For each attribute, what its states stand for, in order."""


def fit_network(table: Table, graph: EssentialGraph) -> Network:
    """Each table is fitted on the cases that have its values, a shared entity counting once."""
    bins = {name: bin_column(table[name]) for name in graph.nodes}
    variables = {name: f"v{place}" for place, name in enumerate(graph.nodes)}
    sizes = {variables[name]: len(each.labels) for name, each in bins.items()}
    for name in graph.nodes:
        if prod(sizes[variables[each]] for each in (name, *graph.parents(name))) > MOST_CELLS:
            raise InputError(f"{name} has too many direct causes for a table of probabilities.")
    net = empty_net(sizes)
    for edge in graph.edges:
        net.addArc(variables[edge.cause], variables[edge.effect])
    for name in graph.nodes:
        family = (name, *graph.parents(name))
        codes = np.column_stack([bins[each].codes for each in family])[_cases(table, family)]
        _fit_table(net, {variables[each]: sizes[variables[each]] for each in family}, codes)
    return Network(net, variables, bins)


def _cases(table: Table, family: Sequence[str]) -> Integers:
    rows = np.flatnonzero(table.complete_rows(family))
    owners = [each[rows] for name in family if (each := table[name].owners) is not None]
    if len(owners) < len(family):
        return rows
    instances = np.column_stack([np.where(each < 0, -1 - rows, each) for each in owners])
    return rows[np.unique(instances, axis=0, return_index=True)[1]]


def _fit_table(net: Any, sizes: Mapping[str, int], codes: Integers) -> None:
    """`sizes` has the child first."""
    child, *parents = sizes
    if not len(codes):
        net.cpt(child).fillWith(1).normalizeAsCPT()
        return
    family = empty_net(sizes)
    for parent in parents:
        family.addArc(parent, child)
    learner = agrum_learner(family, list(sizes), codes)
    learner.useSmoothingPrior(1 / sizes[child])
    fitted = learner.learnParameters(family.dag())
    net.cpt(child).fillWith(fitted.cpt(child))


def empty_net(sizes: Mapping[str, int]) -> Any:
    import pyagrum

    net = pyagrum.BayesNet()
    for name, size in sizes.items():
        labels = [f"s{state}" for state in range(max(size, 1))]
        net.add(pyagrum.LabelizedVariable(name, name, labels))
    return net


def agrum_learner(template: Any, names: Sequence[str], codes: Integers) -> Any:
    """Given a data frame, pyAgrum would leave a copy of it in the temp folder."""
    import pyagrum

    with tempfile.TemporaryDirectory(prefix="ontocause-") as folder:
        path = Path(folder) / "codes.csv"
        write_codes(path, names, codes)
        learner = pyagrum.BNLearner(str(path), template)
    learner.setNumberOfThreads(1)
    return learner


def write_codes(path: Path, names: Sequence[str], codes: Integers) -> None:
    labels = np.array([f"s{state}" for state in range(codes.max() + 1)], dtype=object)
    lines = map(",".join, [names, *labels[codes].tolist()])
    path.write_text("\n".join(lines) + "\n", encoding="ascii")
