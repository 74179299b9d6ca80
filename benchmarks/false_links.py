"""How often a pair is affirmed when only chance, a group, a trend or a hidden cause links it."""

import random
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import networkx as nx
import numpy as np
import pyagrum

from assistant.causal import assess
from assistant.model.constraints import Arc, Basis, Constraints
from assistant.model.replies.findings import Finding, HiddenCauseHint, Verdict
from assistant.model.table import Column, Floats, Grouping, Kind, Table
from assistant.stats.binning import bin_column
from benchmarks.causal_trials import (
    arguments,
    learned,
    print_table,
    public_networks,
    random_networks,
    share,
    true_dag,
)
from benchmarks.networks import KnownNetwork, tiered

Draw = np.random.Generator
RUNS_PER_SEED = 50
AFFIRMED = (Verdict.SUPPORTED, Verdict.IF_DIRECTION_HOLDS)


def table_of(x: Floats, y: Floats, owners: np.ndarray | None = None) -> Table:
    columns = (Column(name, Kind.NUMBER, v, owners=owners) for name, v in (("x", x), ("y", y)))
    return Table(tuple(columns), len(x))


def chance(draw: Draw) -> Table:
    return table_of(*draw.normal(size=(2, 60)))


def shared_entities(draw: Draw) -> Table:
    owners = np.unique(draw.integers(60, size=3000), return_inverse=True)[1]
    return table_of(*draw.normal(size=(2, 60))[:, owners], owners)


def batches(count: int, common: bool) -> Callable[[Draw], Table]:
    def make(draw: Draw) -> Table:
        members = np.arange(600) % count
        offsets = draw.normal(size=(1 if common else 2, count))[:, members]
        table = table_of(*(offsets + draw.normal(size=(2, 600))))
        return replace(table, groupings=(Grouping("batch", members),))

    return make


def trend(draw: Draw) -> Table:
    clock = np.arange(150.0)
    return replace(table_of(*((clock / 70) ** 2 + draw.normal(size=(2, 150)))), clock=clock)


def random_walks(draw: Draw) -> Table:
    return replace(table_of(*draw.normal(size=(2, 200)).cumsum(axis=1)), clock=np.arange(200.0))


def drifting_walks(draw: Draw) -> Table:
    walks = (0.5 + draw.normal(size=(2, 300))).cumsum(axis=1)
    return replace(table_of(*walks), clock=np.arange(300.0))


def steep_trend(draw: Draw) -> Table:
    clock = np.arange(300.0)
    return replace(table_of(*(2 * clock + draw.normal(size=(2, 300)))), clock=clock)


def season(draw: Draw) -> Table:
    clock = np.arange(120.0)
    summer = 3 * np.maximum(np.sin(2 * np.pi * clock / 12), 0) ** 3
    return replace(
        table_of(*(summer + draw.normal(size=(2, 120)))), clock=clock, clock_unit="month"
    )


def single_step(draw: Draw) -> Table:
    drift = np.convolve(draw.normal(size=229), 0.8 ** np.arange(30), "valid") / 6
    return replace(table_of(1.0 * (np.arange(200) >= 120), drift), clock=np.arange(200.0))


def arms_over_visits(draw: Draw) -> Table:
    patients, visits = np.divmod(np.arange(60 * 6), 6)
    table = table_of(
        1.0 * (patients % 2), (draw.normal(size=60)[patients] + draw.normal(size=360)) / 2
    )
    return replace(table, groupings=(Grouping("patient", patients),), clock=1.0 * visits)


def panel(draw: Draw) -> Table:
    countries, years = np.divmod(np.arange(30 * 25), 25)
    growth = draw.uniform(0, 0.3, 30)[countries] * years
    walks = draw.normal(size=(2, 30, 25)).cumsum(axis=2).reshape(2, -1) / 3
    table = table_of(*(draw.normal(size=30)[countries] + growth + walks))
    return replace(table, groupings=(Grouping("country", countries),), clock=1.0 * years)


TRAPS = {
    "Independent, 60 rows": chance,
    "Two attributes of 60 shared entities, 3,000 rows": shared_entities,
    "Each varies by batch, 6 batches": batches(6, common=False),
    "Each varies by batch, 40 batches": batches(40, common=False),
    "The batch causes both, 40 batches": batches(40, common=True),
    "A shared trend, 150 rows": trend,
    "Two random walks, 200 rows": random_walks,
    "Two walks that drift upwards, 300 rows": drifting_walks,
    "A steep shared trend, 300 rows": steep_trend,
    "A shared season, 120 months": season,
    "A single step beside a slow series, 200 rows": single_step,
    "Two arms of 30 patients, 6 visits each": arms_over_visits,
    "30 countries over 25 years, each growing at its own pace": panel,
}


def with_effect(table: Table) -> Table:
    x, y = table.columns
    return replace(table, columns=(x, replace(y, values=y.values + 0.6 * x.values)))


def as_surveyed(table: Table) -> Table:
    """In a knowledge base, the group and the date are attributes too."""
    more = [] if table.clock is None else [Column("date", Kind.NUMBER, table.clock)]
    for each in table.groupings:
        levels = tuple(map(str, range(each.members.max() + 1)))
        more.append(Column(each.name, Kind.CATEGORY, 1.0 * each.members, levels))
    return replace(
        table, columns=(*table.columns, *more), clock_name="date" if table.clock is not None else ""
    )


def verdict_on(table: Table) -> Verdict:
    """The order is known, which is the hardest case: any link at all would be called causal."""
    evidence = learned(as_surveyed(table), Constraints(before={("x", "y"): Basis.TIME}))
    return assess(replace(evidence, pairs=(("x", "y"),)))[0].verdict


def trap_rows(runs: int) -> Iterator[list[str]]:
    for name, make in TRAPS.items():
        tables = [make(np.random.default_rng(seed)) for seed in range(runs)]
        false = [verdict_on(table) for table in tables]
        true = [verdict_on(with_effect(table)) for table in tables[: runs // 2]]
        yield [
            name,
            share(verdict in AFFIRMED for verdict in false),
            share(verdict is Verdict.SUPPORTED for verdict in true),
        ]


def miic_hints(table: Table) -> set[frozenset[str]]:
    """The pairs that pyAgrum's MIIC marks as sharing a hidden cause."""
    codes = np.column_stack([bin_column(column).codes for column in table.columns])
    header = ",".join(f"v{index}" for index in range(len(table.columns)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "codes.csv"
        np.savetxt(path, codes, fmt="s%d", delimiter=",", header=header, comments="")
        learner = pyagrum.BNLearner(str(path))
        learner.useMIIC()
        learner.learnPDAG()
        return {frozenset(table.names[end] for end in arc) for arc in learner.latentVariables()}


def hidden_runs(
    network: KnownNetwork, seed: int, tiers: int
) -> Iterator[tuple[bool, Finding, bool]]:
    """Whether a pair is causal, its finding, and whether MIIC marks it; one common cause hidden."""
    dag, draw = true_dag(network), random.Random(seed)

    def fooled(name: str) -> list[Arc]:
        return [pair for pair in permutations(dag[name], 2) if not nx.has_path(dag, *pair)]

    hidden = draw.choice([name for name in network.names if fooled(name)])
    table = network.sample(5000, seed).select(name for name in network.names if name != hidden)
    order = [[name for name in tier if name != hidden] for tier in network.tiers(tiers)]
    evidence, marked = learned(table, tiered(order)), miic_hints(table)
    true = [arc for arc in network.arcs if hidden not in arc]
    for is_causal, pairs in ((False, fooled(hidden)), (True, true)):
        for pair in draw.sample(pairs, min(len(pairs), 6)):
            finding = assess(replace(evidence, pairs=(pair,)))[0]
            yield is_causal, finding, frozenset(pair) in marked


def hidden_rows(networks: list[tuple[KnownNetwork, int]]) -> Iterator[list[object]]:
    for tiers in (1, 4):
        runs = [run for network, seed in networks for run in hidden_runs(network, seed, tiers)]
        for is_causal, title in ((False, "Share the hidden cause"), (True, "A true direct cause")):
            found = [(finding, marked) for truth, finding, marked in runs if truth is is_causal]
            yield [
                title + (f", {tiers} tiers" if tiers > 1 else ""),
                len(found),
                *(share(f.verdict is verdict for f, _ in found) for verdict in AFFIRMED),
                share(any(isinstance(r, HiddenCauseHint) for r in f.remarks) for f, _ in found),
                share(marked for _, marked in found),
            ]


def main() -> None:
    options = arguments(__doc__, seeds=2)
    print_table(
        ["What links the two", "Affirmed", "`supported` once a true effect is added"],
        trap_rows(RUNS_PER_SEED * options.seeds),
    )
    public = public_networks(options.data, most=25)
    networks = [
        (network, seed)
        for seed in range(options.seeds)
        for network in (*public, *random_networks(15, seed))
    ]
    hints = ["With our hint", "Marked by MIIC"]
    print_table(
        ["The pair", "Runs", *(f"`{verdict}`" for verdict in AFFIRMED), *hints],
        hidden_rows(networks),
    )


if __name__ == "__main__":
    main()
