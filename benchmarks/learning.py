"""Errors and seconds of the learner beside its peers, on networks with a known graph."""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np

from assistant.learning import Learner, warm_up
from assistant.model.constraints import Constraints
from assistant.model.graph import EssentialGraph
from assistant.model.table import Table
from benchmarks import peers
from benchmarks.causal_trials import print_table
from benchmarks.networks import (
    KNOWN,
    KnownNetwork,
    errors,
    essential_graph,
    load_network,
    random_network,
    tiered,
)

OURS = "ontocause"
SETTINGS = ((5000, 1), (5000, 4), (200, 4))
"""Rows, and the tiers that are given."""

Runs = Sequence[tuple[KnownNetwork, int]]


@dataclass(frozen=True)
class Contest:
    peers: dict[str, peers.Peer]
    folder: Path | None

    def totals(self, runs: Runs, rows: int, tiers: int) -> dict[str, np.ndarray]:
        """False, missed and misdirected edges and seconds: summed by network, averaged by seed."""
        totals = {name: np.zeros(4) for name in (OURS, *self.peers)}
        for network, seed in runs:
            table, order = network.sample(rows, seed), network.tiers(tiers)
            constraints = tiered(order)
            truth = network.essential_graph(constraints)
            graph, seconds = timed_learning(table, constraints)
            totals[OURS] += (*errors(graph, truth), seconds)
            for name, peer in self.peers.items():
                key = f"{name} {network.name} {rows} {tiers} {seed}"
                run = peers.remembered(self.folder, key, partial(peer, table, order))
                graph = essential_graph(run.arcs, network.names, constraints)
                totals[name] += (*errors(graph, truth), run.seconds)
        return {name: total / len({seed for _, seed in runs}) for name, total in totals.items()}

    def report(self, title: str, runs: Runs, settings: Iterable[tuple[int, int]]) -> None:
        columns = "Errors", "False", "Missed", "Misdirected", "Ours ÷ theirs", "Seconds"
        print_table(
            [title, "Learner", *columns],
            (row for setting in settings for row in self._rows(runs, *setting)),
        )

    def _rows(self, runs: Runs, rows: int, tiers: int) -> Iterable[list[str]]:
        totals = self.totals(runs, rows, tiers)
        case = f"{rows:,} rows, " + (f"{tiers} tiers" if tiers > 1 else "no tiers")
        for name, (*counts, seconds) in totals.items():
            ratio = "" if name == OURS else f"{totals[OURS][:3].sum() / sum(counts):.2f}"
            figures = (f"{each:.0f}" for each in (sum(counts), *counts))
            yield [case * (name == OURS), name, *figures, ratio, f"{seconds:.1f}"]


def timed_learning(table: Table, constraints: Constraints) -> tuple[EssentialGraph, float]:
    start = perf_counter()
    graph = Learner(table).learn(constraints)
    return graph, perf_counter() - start


def stack_rows(runs: Runs) -> Iterable[list[str]]:
    """Judged against the true arrows, which is the one truth that both can share."""
    for rows in (5000, 200):
        wrong = []
        for tiers in (1, 4):
            graphs = (
                (network, Learner(network.sample(rows, seed)).learn(tiered(network.tiers(tiers))))
                for network, seed in runs
            )
            total = sum(sum(errors(graph, network.true_graph())) for network, graph in graphs)
            wrong.append(f"{total / len({seed for _, seed in runs}):.0f}")
        yield [f"{rows:,}", *wrong]


def main() -> None:
    parts = "public", "random", "mixed", "stack"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="reuse the peers' runs")
    options = parser.parse_args()
    warm_up()

    def generated(*styles: str) -> Runs:
        return [
            (random_network(size, style, seed), seed)
            for seed in options.seeds
            for style in styles
            for size in (15, 30)
        ]

    public = [(load_network(options.data, name), seed) for seed in options.seeds for name in KNOWN]
    discrete = Contest(peers.available(peers.DISCRETE), options.keep)
    if "public" in options.only:
        discrete.report("14 public networks", public, SETTINGS)
    if "random" in options.only:
        discrete.report("6 random networks", generated("tables", "weak", "ranked"), SETTINGS)
    if "mixed" in options.only:
        mixed = Contest(peers.available(peers.MIXED), options.keep)
        mixed.report("4 linear or mixed networks", generated("linear", "mixed"), SETTINGS[::2])
    if "stack" in options.only:
        print_table(["Rows", "Wrong without a class stack", "With 4 classes"], stack_rows(public))


if __name__ == "__main__":
    main()
