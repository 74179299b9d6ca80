"""Seconds to compile, to relearn after an answer, and to learn very wide or very long tables."""

import resource
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from statistics import median
from time import perf_counter

from assistant.learning import Learner, warm_up
from assistant.learning.kernels.machine_code import compiled
from assistant.model.constraints import Constraints
from benchmarks.causal_trials import print_table
from benchmarks.networks import errors, random_network

STYLES = ("tables", "weak", "mixed")
ANSWERS = 12


def relearning(style: str) -> list[str]:
    """An expert who knows the truth judges one edge after another."""
    network = random_network(40, style)
    learner, known = Learner(network.sample(5000)), Constraints()
    times = []
    for edge in learner.learn(known).edges[::3][:ANSWERS]:
        either = {edge.arc, edge.arc[::-1]}
        if true := either.intersection(network.arcs):
            known = replace(known, required=known.required | true)
        else:
            known = replace(known, forbidden=known.forbidden | either)
        start = perf_counter()
        learner.learn(known)
        times.append(perf_counter() - start)
    return [style, f"{median(times):.2f}", f"{max(times):.2f}"]


def large(style: str, attributes: int, rows: int) -> list[object]:
    warm_up()
    network = random_network(attributes, style)
    learner, start = Learner(network.sample(rows)), perf_counter()
    graph = learner.learn(Constraints())
    searched = perf_counter()
    learner.resample(Constraints(), graph)
    seconds = f"{searched - start:.1f}", f"{perf_counter() - searched:.1f}"
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    wrong = f"{sum(errors(graph, network.essential_graph()))} of {len(network.arcs)}"
    return [f"{attributes} × {rows:,}", style, *seconds, f"{megabytes:,}", wrong]


def large_rows() -> Iterator[list[object]]:
    """Each in a process of its own, for its peak memory."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for shape in ((200, 5000), (40, 1_000_000)):
            for style in STYLES:
                yield pool.submit(large, style, *shape).result()


def main() -> None:
    start = perf_counter()
    compiled()
    print(f"Compiling takes {perf_counter() - start:.1f} s.")
    print_table(["Relearning, 40 × 5,000", "Median seconds", "Slowest"], map(relearning, STYLES))
    print_table(
        ["Attributes × rows", "Network", "Search", "Resampling", "Peak MB", "Errors"], large_rows()
    )


if __name__ == "__main__":
    main()
