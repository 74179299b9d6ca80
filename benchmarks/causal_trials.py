"""What the benchmarks of verdicts share: networks, the truth about pairs, and tables of rates."""

import argparse
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import permutations
from pathlib import Path

import networkx as nx

from assistant.causal import establish
from assistant.causal.direction.routes import Routes
from assistant.learning import Learner
from assistant.model.constraints import Arc, Constraints
from assistant.model.graph import Resampling
from assistant.model.study import Evidence
from assistant.model.table import Table
from benchmarks.networks import KNOWN, STYLES, KnownNetwork, load_network, random_network


class Truth(StrEnum):
    PATH = "A causal path exists"
    REVERSE = "The path runs the other way"
    UNDECIDED = "No path, though the true essential graph allows one"
    NONE = "No path, and the true essential graph allows none"


def arguments(description: str | None, seeds: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--seeds", type=int, default=seeds)
    return parser.parse_args()


def public_networks(folder: Path, fewest: int = 0, most: int = 30) -> list[KnownNetwork]:
    networks = (load_network(folder, name) for name in ("asia", *KNOWN))
    return [network for network in networks if fewest <= len(network.names) <= most]


def random_networks(size: int, seed: int) -> list[KnownNetwork]:
    return [random_network(size, style, seed) for style in STYLES]


def learned(table: Table, constraints: Constraints | None = None) -> Evidence:
    learner, constraints = Learner(table), constraints or Constraints()
    graph = establish(learner.learn(constraints), table, constraints)
    return Evidence(table, constraints, graph, Resampling())


def true_dag(network: KnownNetwork) -> "nx.DiGraph[str]":
    dag = nx.DiGraph(network.arcs)
    dag.add_nodes_from(network.names)
    return dag


def pairs_by_truth(network: KnownNetwork) -> dict[Truth, list[Arc]]:
    dag, essential = true_dag(network), Routes(network.essential_graph())
    pairs: dict[Truth, list[Arc]] = {truth: [] for truth in Truth}
    for cause, effect in permutations(network.names, 2):
        if nx.has_path(dag, cause, effect):
            truth = Truth.PATH
        elif nx.has_path(dag, effect, cause):
            truth = Truth.REVERSE
        else:
            truth = Truth.UNDECIDED if essential.possible(cause, effect) else Truth.NONE
        pairs[truth].append((cause, effect))
    return pairs


def share(outcomes: Iterable[bool]) -> str:
    flags = list(outcomes)
    return f"{sum(flags) / len(flags):.1%}" if flags else "-"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
