"""How often each verdict is given to random pairs of known networks, with no expert to help."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product

from assistant.causal.direction.routes import Routes
from assistant.causal.verdict.verdict_rule import Appraiser
from assistant.model.constraints import Arc
from assistant.model.replies.findings import Verdict
from assistant.model.study import Evidence
from benchmarks.causal_trials import (
    Truth,
    arguments,
    learned,
    pairs_by_truth,
    print_table,
    public_networks,
    random_networks,
)
from benchmarks.networks import KnownNetwork, tiered

PAIRS = 40
HYPOTHESES = 10
NO_PATH = "No path either way"
SIX_BACKWARDS = "Six pairs: no path, and some run the other way"
SIX_UNRELATED = "Six pairs: no path either way"
SETTINGS = ((5000, 1), (200, 1), (100, 1), (200, 4), (100, 4))
"""Rows, and the tiers of time order that are known."""


def pools(network: KnownNetwork) -> dict[str, list[Arc]]:
    pairs = pairs_by_truth(network)
    return {
        Truth.PATH: pairs[Truth.PATH],
        Truth.REVERSE: pairs[Truth.REVERSE],
        NO_PATH: pairs[Truth.UNDECIDED] + pairs[Truth.NONE],
        Truth.NONE: pairs[Truth.NONE],
    }


def false_hypotheses(network: KnownNetwork, draw: random.Random) -> Iterator[tuple[str, list[Arc]]]:
    """Two causes and three effects, with no causal path from any of the one to any of the other."""
    pairs = pools(network)
    true, backwards = set(pairs[Truth.PATH]), set(pairs[Truth.REVERSE])
    left = {SIX_BACKWARDS: HYPOTHESES, SIX_UNRELATED: HYPOTHESES}
    for _ in range(2000):
        names = draw.sample(network.names, 5)
        hypothesis = list(product(names[:2], names[2:]))
        kind = SIX_UNRELATED if backwards.isdisjoint(hypothesis) else SIX_BACKWARDS
        if left[kind] and true.isdisjoint(hypothesis):
            left[kind] -= 1
            yield kind, hypothesis


def verdicts(network: KnownNetwork, evidence: Evidence, seed: int) -> Iterator[tuple[str, Verdict]]:
    draw = random.Random(seed)
    alone, among_six = Appraiser(evidence), Appraiser(evidence, pairs=6)
    for truth, pairs in pools(network).items():
        for pair in draw.choices(pairs, k=PAIRS) if pairs else ():
            yield truth, alone.appraise(*pair).finding.verdict
    for kind, hypothesis in false_hypotheses(network, draw):
        given = {among_six.appraise(*pair).finding.verdict for pair in hypothesis}
        yield kind, next(verdict for verdict in Verdict if verdict in given)


def ceiling(network: KnownNetwork) -> float:
    """The share of causal paths that the true essential graph directs all the way."""
    routes, pairs = Routes(network.essential_graph()), pools(network)[Truth.PATH]
    return sum(bool(routes.firm(*pair)) for pair in pairs) / len(pairs)


def main() -> None:
    options = arguments(__doc__, seeds=2)
    public = public_networks(options.data)
    runs = [
        (network, seed)
        for seed in range(options.seeds)
        for network in (*public, *random_networks(20, seed))
    ]
    print("Public networks:", ", ".join(network.name for network in public))
    best = sum(ceiling(network) for network, _ in runs) / len(runs)
    print(f"The true essential graphs direct {best:.1%} of the causal paths.")
    shown = list(Verdict)[:-1]
    for rows, tiers in SETTINGS:
        given: dict[str, Counter[Verdict]] = defaultdict(Counter)
        for network, seed in runs:
            evidence = learned(network.sample(rows, seed), tiered(network.tiers(tiers)))
            sizes = {truth: len(pairs) for truth, pairs in pools(network).items()}
            for truth, verdict in verdicts(network, evidence, seed):
                given[truth][verdict] += 1
                if truth in (Truth.PATH, Truth.REVERSE) and (rows, tiers) == SETTINGS[0]:
                    given[f"{truth}; each pair weighs the same"][verdict] += sizes[truth]
        title = f"{rows:,} rows" + (f", {tiers} tiers" if tiers > 1 else "")
        print_table(
            [title, *(f"`{verdict}`" for verdict in shown)],
            (
                [truth, *(f"{counts[verdict] / counts.total():.1%}" for verdict in shown)]
                for truth, counts in given.items()
            ),
        )


if __name__ == "__main__":
    main()
