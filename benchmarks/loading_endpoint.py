"""Queries and time to fetch the bakery from a server on loopback, alone and among other data.

python -m benchmarks.loading_endpoint [--server oxigraph|virtuoso] [--batches N] [--unrelated N]
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from assistant.examples import generate
from assistant.knowledge.sources import load
from assistant.knowledge.sources.endpoint.client import Client
from tests.knowledge.sources import servers

BATCH = "https://example.org/bakery/Batch"
PIECE = 100_000


def unrelated(triples: int) -> Iterator[str]:
    """Typed and labelled things, so that they share two properties with the bakery."""
    things = triples // 5
    for first in range(0, things, PIECE):
        yield "@prefix : <http://example.org/other/> .\n" + "".join(
            f':t{n} a :Kind{n % 50} ; <http://www.w3.org/2000/01/rdf-schema#label> "t{n}" ; '
            f":size {n % 997} ; :p{n % 200} {n % 13} ; :near :t{n * 7 % things} .\n"
            for n in range(first, min(first + PIECE, things))
        )


def measure(title: str, url: str, unit: str | None, runs: int) -> None:
    seconds = []
    for _ in range(runs):
        with patch.object(Client, "ask", autospec=True, side_effect=Client.ask) as ask:
            start = time.perf_counter()
            triples = sum(load([url], unit=unit).store.predicate_counts().values())
            seconds.append(time.perf_counter() - start)
    median = statistics.median(seconds)
    print(f"| {title} | {triples:,} | {ask.call_count} | {median:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", choices=["oxigraph", "virtuoso"], default="oxigraph")
    parser.add_argument("--batches", type=int, help="the example's own size if left out")
    parser.add_argument("--unrelated", type=int, default=3_000_000, metavar="TRIPLES")
    parser.add_argument("--runs", type=int, default=3, help="the median is shown")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        getattr(servers, options.server)(Path(folder)) as server,
    ):
        server.add(generate("bakery", options.batches))
        print("| Way | Triples fetched | Queries | Seconds |\n|---|---:|---:|---:|")
        measure("Whole", server.url, None, options.runs)
        measure("`--unit`", server.url, BATCH, options.runs)
        for piece in unrelated(options.unrelated):
            server.add(piece)
        measure(f"`--unit`, beside {options.unrelated:,} triples", server.url, BATCH, options.runs)


if __name__ == "__main__":
    main()
