"""How often the 95% interval of an effect covers the truth, which a simulated experiment gives."""

import random
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from assistant.causal import assess
from assistant.model.replies.findings import EffectSize, Verdict
from assistant.model.table import Floats
from benchmarks.causal_trials import (
    Truth,
    arguments,
    learned,
    pairs_by_truth,
    print_table,
    public_networks,
    random_networks,
    share,
)
from benchmarks.networks import KnownNetwork, tiered, with_gaps

PAIRS = 10
POPULATION = 50_000
SETTINGS = ((5000, 0.0), (1000, 0.2), (200, 0.0), (100, 0.0))
"""Rows, and the share of gaps in each attribute."""


def true_effect(network: KnownNetwork, cause: str, effect: str, size: EffectSize) -> float:
    start, end = (
        mean_if_set(network, cause, each, effect, size) for each in (size.start, size.end)
    )
    return end - start


def mean_if_set(
    network: KnownNetwork, cause: str, value: float | str, effect: str, size: EffectSize
) -> float:
    """Both arms share their noise. The mechanisms of numbers standardise their inputs over all
    the rows, so there only a few rows are treated, which leaves the scale as it was."""
    treated = slice(0, POPULATION if all(network.levels.values()) else POPULATION // 100)
    values: dict[str, Floats] = {}
    for place, (name, parents) in enumerate(network.parents.items()):
        inputs = np.array([values[each] for each in parents]).reshape(-1, POPULATION).T
        values[name] = network.mechanisms[name](inputs, np.random.default_rng(place))
        if name == cause:
            values[name][treated] = int(value[1:]) if isinstance(value, str) else value
        if name == effect:
            break
    outcome = values[effect][treated]
    return float(np.mean(outcome if size.level is None else outcome == int(size.level[1:])))


def trials(network: KnownNetwork, rows: int, gaps: float, seed: int) -> Iterator[bool]:
    """For each true pair that is supported, whether its interval covers the truth."""
    table = with_gaps(network.sample(rows, seed), gaps, seed)
    evidence = learned(table, tiered(network.tiers(4)))
    pairs = pairs_by_truth(network)[Truth.PATH]
    for pair in random.Random(seed).sample(pairs, min(PAIRS, len(pairs))):
        (finding,) = assess(replace(evidence, pairs=(pair,)))
        if finding.verdict is Verdict.SUPPORTED and (size := finding.size) and not size.within:
            yield size.low <= true_effect(network, *pair, size) <= size.high


def main() -> None:
    options = arguments(__doc__, seeds=2)
    public = public_networks(options.data)
    seeds = range(options.seeds)
    generated = [
        (each, seed) for seed in range(4 * options.seeds) for each in random_networks(10, seed)
    ]
    families = {
        "Public networks": [(network, seed) for seed in seeds for network in public],
        "Random, categories": [run for run in generated if all(run[0].levels.values())],
        "Random, numbers and mixed": [run for run in generated if not all(run[0].levels.values())],
    }

    def coverage(runs: list[tuple[KnownNetwork, int]], rows: int, gaps: float) -> str:
        found = [hit for net, seed in runs for hit in trials(net, rows, gaps, seed)]
        return f"{share(found)} of {len(found)}"

    print_table(
        ["Data", *families],
        (
            [
                f"{rows:,} rows" + (f", {gaps:.0%} gaps" if gaps else ""),
                *(coverage(runs, rows, gaps) for runs in families.values()),
            ]
            for rows, gaps in SETTINGS
        ),
    )


if __name__ == "__main__":
    main()
