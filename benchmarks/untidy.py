"""The learner on gaps and on real measurements, and how far its confidence can be trusted."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from assistant.learning import Learner
from assistant.model.constraints import Constraints
from assistant.model.graph import EssentialGraph, Resampling
from assistant.model.table import Column, Kind, Table
from benchmarks import peers
from benchmarks.causal_trials import (
    arguments,
    print_table,
    public_networks,
    random_networks,
    share,
    true_dag,
)
from benchmarks.learning import OURS, Runs
from benchmarks.networks import errors, essential_graph, tiered, with_gaps

SURE = 0.9
MOST_LEVELS = 3
"""A column of a public table with no more values than this is a category."""


def gap_rows(families: dict[str, Runs]) -> Iterator[list[object]]:
    for name, runs in families.items():
        for rows, tiers in ((5000, 1), (5000, 4), (200, 4)):
            totals = np.zeros(2, dtype=int)
            for network, seed in runs:
                table, constraints = network.sample(rows, seed), tiered(network.tiers(tiers))
                truth = network.essential_graph(constraints)
                tables = table, with_gaps(table, 0.2, seed)
                totals += [sum(errors(Learner(each).learn(constraints), truth)) for each in tables]
            yield [name, f"{rows:,}", tiers, *totals, f"{totals[1] / totals[0]:.2f}"]


def resampled(table: Table) -> Resampling:
    learner = Learner(table)
    return learner.resample(Constraints(), learner.learn(Constraints()))


def confidence_rows(runs: Runs) -> Iterator[list[object]]:
    for rows in (5000, 200, 60):
        present, directed = [], []
        for network, seed in runs:
            figures, dag = resampled(network.sample(rows, seed)), true_dag(network)
            for arc, presence in figures.presence.items():
                if presence >= SURE:
                    present.append(dag.has_edge(*arc) or dag.has_edge(*arc[::-1]))
                    directed += [dag.has_edge(*arc)] * (figures.direction[arc] >= SURE)
        yield [f"{rows:,}", len(present), share(present), len(directed), share(directed)]


def read_table(path: Path) -> Table:
    frame = pd.read_csv(path, sep=r"\s+", na_values="*").dropna()
    columns = []
    for name, values in frame.items():
        codes, levels = pd.factorize(values)
        if len(levels) <= MOST_LEVELS:
            columns.append(Column(name, Kind.CATEGORY, 1.0 * codes, tuple(map(str, levels))))
        else:
            columns.append(Column(name, Kind.NUMBER, values.to_numpy(float)))
    return Table(tuple(columns), len(frame))


def graphs(table: Table, others: dict[str, peers.Peer]) -> Iterator[tuple[str, EssentialGraph]]:
    yield OURS, Learner(table).learn(Constraints())
    for name, peer in others.items():
        yield name, essential_graph(peer(table, [list(table.names)]).arcs, table.names)


def sachs_rows(folder: Path) -> Iterator[list[object]]:
    consensus = (folder / "sachs.2005.ground.truth.graph.txt").read_text()
    for kind, others in (("continuous", peers.MIXED), ("discrete", peers.DISCRETE)):
        table = read_table(folder / f"sachs.2005.{kind}.txt")
        truth = essential_graph(re.findall(r"(\w+) --> (\w+)", consensus), table.names)
        for name, graph in graphs(table, peers.available(others)):
            counts = errors(graph, truth)
            yield [kind, name, sum(counts), *counts]


def tier_rows(folder: Path) -> Iterator[list[object]]:
    """Of the edges between two accepted tiers: those that point with them, against them, or not."""
    others = peers.available(peers.MIXED)
    for knowledge in sorted(folder.glob("*/*.knowledge.txt")):
        lines = re.findall(r"^(\d+)\*? +(.+)", knowledge.read_text(), re.MULTILINE)
        tier = {name: int(number) for number, names in lines for name in names.split()}
        (data,) = set(knowledge.parent.iterdir()) - {knowledge}
        for name, graph in graphs(read_table(data), others):
            steps = [
                np.sign(tier[edge.effect] - tier[edge.cause]) * edge.basis.is_firm
                for edge in graph.edges
                if tier.keys() >= set(edge.arc) and tier[edge.cause] != tier[edge.effect]
            ]
            yield [knowledge.parent.name, name, *map(steps.count, (1, -1, 0))]


def main() -> None:
    options = arguments(__doc__, seeds=2)
    seeds, public = range(options.seeds), public_networks(options.data, most=40)
    families = {
        "Public": [(network, seed) for seed in seeds for network in public],
        "Random": [(network, seed) for seed in seeds for network in random_networks(20, seed)],
    }
    print_table(
        ["Networks", "Rows", "Tiers", "Errors, complete", "With a fifth missing", "Ratio"],
        gap_rows(families),
    )
    print_table(
        ["Rows", f"Links at {SURE} or more", "True", "Directions too", "True"],
        confidence_rows([run for runs in families.values() for run in runs]),
    )
    print_table(
        ["Sachs", "Learner", "Errors", "False", "Missed", "Misdirected"],
        sachs_rows(options.data / "tables" / "sachs"),
    )
    print_table(
        ["Table", "Learner", "With the tiers", "Against", "Open"],
        tier_rows(options.data / "tables"),
    )


if __name__ == "__main__":
    main()
