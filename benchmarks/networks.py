"""Networks with a known graph: reading or making one, sampling it, and counting errors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from graphlib import TopologicalSorter
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from assistant.learning.orient.essential_graph import orient
from assistant.model.constraints import Arc, Basis, Constraints
from assistant.model.graph import Edge, EssentialGraph
from assistant.model.table import Column, Floats, Kind, Table

KNOWN = (
    *("sachs", "child", "insurance", "water", "alarm", "hailfinder", "hepar2", "win95pts"),
    *("corrosion", "covid", "estuary", "flood", "kosterhavet", "sports"),
)
STYLES = ("tables", "weak", "ranked", "linear", "mixed")

Mechanism = Callable[[Floats, np.random.Generator], Floats]
"""From the parents' values, by row and parent, to the child's."""


@dataclass(frozen=True)
class KnownNetwork:
    name: str
    parents: Mapping[str, tuple[str, ...]]
    """In causal order."""
    levels: Mapping[str, int]
    """0 for a number."""
    mechanisms: Mapping[str, Mechanism]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.parents)

    @property
    def arcs(self) -> list[Arc]:
        return [(parent, child) for child, parents in self.parents.items() for parent in parents]

    def sample(self, rows: int, seed: int = 0) -> Table:
        """Columns and levels are shuffled, so that neither order gives anything away."""
        random = np.random.default_rng(seed)
        values: dict[str, Floats] = {}
        for name, parents in self.parents.items():
            inputs = np.array([values[each] for each in parents]).reshape(-1, rows).T
            values[name] = self.mechanisms[name](inputs, random)
        columns = []
        for name in random.permutation(self.names).tolist():
            drawn = values.pop(name)
            if levels := self.levels[name]:
                places = random.permutation(levels)
                labels = tuple(f"s{state}" for state in np.argsort(places))
                columns.append(Column(name, Kind.CATEGORY, 1.0 * places[drawn.astype(int)], labels))
            else:
                columns.append(Column(name, Kind.NUMBER, drawn))
        return Table(tuple(columns), rows)

    def tiers(self, count: int) -> list[list[str]]:
        """Equal cuts of a true causal order."""
        return [tier.tolist() for tier in np.array_split(np.array(self.names), count)]

    def essential_graph(self, constraints: Constraints | None = None) -> EssentialGraph:
        return essential_graph(self.arcs, self.names, constraints)

    def true_graph(self) -> EssentialGraph:
        """With every arrow fixed."""
        return EssentialGraph(self.names, tuple(Edge(*arc, Basis.EXPERT) for arc in self.arcs))


def tiered(tiers: list[list[str]]) -> Constraints:
    pairs = (
        pair
        for place, early in enumerate(tiers)
        for late in tiers[place + 1 :]
        for pair in product(early, late)
    )
    return Constraints(before=dict.fromkeys(pairs, Basis.TIME))


def _causal_order(arcs: list[Arc], names: tuple[str, ...]) -> tuple[str, ...]:
    parents = {name: [cause for cause, effect in arcs if effect == name] for name in names}
    return tuple(TopologicalSorter(parents).static_order())


def essential_graph(
    arcs: list[Arc], names: tuple[str, ...], constraints: Constraints | None = None
) -> EssentialGraph:
    drawn = orient(_causal_order(arcs, names), arcs, constraints or Constraints())
    return EssentialGraph(names, tuple(Edge(*arc, how.basis) for arc, how in drawn.items()))


def with_gaps(table: Table, share: float, seed: int = 0) -> Table:
    random = np.random.default_rng([seed, 1])
    columns = (
        replace(each, values=np.where(random.random(table.rows) < share, np.nan, each.values))
        for each in table.columns
    )
    return replace(table, columns=tuple(columns))


class Errors(NamedTuple):
    """Their sum is the structural Hamming distance."""

    false: int
    missed: int
    misdirected: int


def errors(learned: EssentialGraph, truth: EssentialGraph) -> Errors:
    def marks(graph: EssentialGraph) -> dict[frozenset[str], Arc | None]:
        return {frozenset(e.arc): e.arc if e.basis.is_firm else None for e in graph.edges}

    found, true = marks(learned), marks(truth)
    wrong = sum(found[pair] != true[pair] for pair in found.keys() & true.keys())
    return Errors(len(found.keys() - true.keys()), len(true.keys() - found.keys()), wrong)


def load_network(folder: Path, name: str) -> KnownNetwork:
    """Reads NAME.bif or NAME.xdsl from the `networks` of the public data `folder`."""
    import pyagrum

    net = pyagrum.loadBN(str(next((folder / "networks").glob(f"{name}.*"))))
    names = tuple(net.variable(node).name() for node in sorted(net.nodes()))
    # A table's axes are its variables in reverse, the child last.
    parents = {each: tuple(reversed(net.cpt(each).names[1:])) for each in names}
    order = _causal_order([(cause, each) for each in names for cause in parents[each]], names)
    return KnownNetwork(
        name,
        {each: parents[each] for each in order},
        {each: net.variable(each).domainSize() for each in order},
        {each: partial(_look_up, np.array(net.cpt(each).tolist())) for each in order},
    )


def _draw(chances: Floats, rows: int, random: np.random.Generator) -> Floats:
    bounds = np.cumsum(chances, axis=-1)
    return 1.0 * (random.random((rows, 1)) * bounds[..., -1:] > bounds).sum(axis=1)


def _look_up(table: Floats, inputs: Floats, random: np.random.Generator) -> Floats:
    return _draw(table[tuple(inputs.T.astype(int))], len(inputs), random)


def random_network(size: int, style: str, seed: int = 0) -> KnownNetwork:
    """A network of one of the STYLES.

    `tables` draws each row of a table afresh. `weak` and `ranked` are as experts build them,
    with up to five parents: a weighted mixture of their votes, or a noisy weighted mean of their
    ranks. `linear` is Gaussian. `mixed` has categories, curves, skew and outliers.
    """
    random = np.random.default_rng([seed, size, STYLES.index(style)])
    names = [f"x{place}" for place in range(size)]
    counts = [0, 0, 0, 1, 2, 2, 3, 3, 4, 5] if style in ("weak", "ranked") else [0, 1, 1, 2, 2, 3]
    choices = {"linear": [0], "mixed": [0, 0, 0, 0, 2, 3]}.get(style, [2, 2, 3, 3, 4, 5])
    levels = {name: int(random.choice(choices)) for name in names}
    parents, mechanisms = {}, {}
    for place, name in enumerate(names):
        count = min(place // 2 + (place == 1), random.choice(counts))
        parents[name] = tuple(names[each] for each in random.permutation(place)[:count])
        shape = [levels[each] for each in parents[name]]
        if style in ("linear", "mixed"):
            mechanisms[name] = _equation(shape, levels[name], style == "mixed", random)
        else:
            mechanisms[name] = partial(_look_up, _table(shape, levels[name], style, random))
    return KnownNetwork(f"{style}-{size}-{seed}", parents, levels, mechanisms)


def _table(shape: list[int], levels: int, style: str, random: np.random.Generator) -> Floats:
    if style == "tables" or not shape:
        return random.dirichlet(np.full(levels, 0.7 if shape else 3.0), shape)
    weights = random.dirichlet(np.full(len(shape), 2.0))
    states = np.indices(shape)
    if style == "weak":
        votes = [random.dirichlet(np.full(levels, 0.6), each) for each in shape]
        return np.tensordot(weights, [each[s] for each, s in zip(votes, states, strict=True)], 1)
    mean = np.tensordot(weights, [s / (n - 1) for s, n in zip(states, shape, strict=True)], 1)
    distance = (np.linspace(0, 1, levels) - mean[..., None]) / random.uniform(0.2, 0.5)
    chances = np.exp(-0.5 * distance**2)
    return chances / chances.sum(axis=-1, keepdims=True)


_CURVES: tuple[Callable[[Floats], Floats], ...] = (
    lambda x: x,
    lambda x: x,
    lambda x: np.tanh(1.5 * x),
    lambda x: np.minimum(x**2, 9),
    lambda x: np.exp(0.6 * np.minimum(x, 3)),
)


def _equation(
    shape: list[int], levels: int, untidy: bool, random: np.random.Generator
) -> Mechanism:
    outputs = max(levels, 1)
    weights = random.uniform(0.3, 0.9, (len(shape), outputs))
    weights *= random.choice([-1, 1], weights.shape)
    if levels:
        weights = np.array([random.permutation(levels) for _ in shape]).reshape(weights.shape)
        weights = weights / (levels - 1) * random.uniform(0.7, 1.6, (len(shape), 1))
    curves = [_CURVES[random.integers(len(_CURVES)) if untidy else 0] for _ in shape]
    effects = [random.permutation(each) for each in shape]
    noise = random.choice(["normal", "skewed", "outliers"]) if untidy else "normal"

    def standard(values: Floats) -> Floats:
        return (values - values.mean()) / (values.std() or 1)

    def mechanism(inputs: Floats, random: np.random.Generator) -> Floats:
        rows = len(inputs)
        signal = np.zeros((rows, outputs))
        for place, values in enumerate(inputs.T):
            if shape[place]:
                term = effects[place][values.astype(int)]
            else:
                term = curves[place](standard(values))
            signal += standard(term)[:, None] * weights[place]
        if levels:
            return _draw(np.exp(signal - signal.max(axis=1, keepdims=True)), rows, random)
        if noise == "skewed":
            return signal[:, 0] + standard(random.lognormal(0, 0.7, rows))
        if noise == "outliers":
            return signal[:, 0] + 0.7 * random.standard_t(3, rows)
        return signal[:, 0] + random.normal(size=rows)

    return mechanism
