"""Time and peak memory from an RDF file to a verdict, beside two hand-written scripts. Linux only.

python -m benchmarks.loading [--triples N ...] [--runs N] [--rdflib-up-to N]
"""

import argparse
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

QUESTION = "Do attributes of p1 and p2 cause o4?"
TRIPLES_PER_RUN = 35
ONTOCAUSE = str(Path(sysconfig.get_path("scripts")) / "ontocause")
PEERS = str(Path(__file__).with_name("loading_peers.py"))
LOAD_ONLY = """
import sys, time
from assistant.knowledge.sources import load
start = time.perf_counter()
load(sys.argv[1:])
print("seconds", time.perf_counter() - start)
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def resident_bytes(pid: int) -> int:
    """Of a process and all below it."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for each in lists for child in each.read_text().split()]
        return pages * os.sysconf("SC_PAGE_SIZE") + sum(map(resident_bytes, children))
    return 0


def measure(command: list[str], folder: Path) -> Run:
    settings = {"ONTOCAUSE_CACHE": str(folder / "cache"), "XDG_STATE_HOME": str(folder)}
    with tempfile.TemporaryFile("w+") as output:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | settings)
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, resident_bytes(process.pid))
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        _, process.returncode, usage = ended
        output.seek(0)
        text = output.read()
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{text}")
    megabytes = max(peak, usage.ru_maxrss * 1024) / 1e6
    return Run(seconds, usage.ru_utime + usage.ru_stime, megabytes, text)


def median_run(command: list[str], folder: Path, runs: int, cold: bool) -> Run:
    results = []
    for _ in range(runs):
        for entry in (folder / "cache").glob("graph-*") if cold else ():
            entry.unlink()
        run = measure(command, folder)
        timed_inside = re.search(r"^seconds (\S+)", run.output)
        results.append(run._replace(seconds=float(timed_inside[1])) if timed_inside else run)
    return sorted(results)[runs // 2]


def write_example(triples: int, folder: Path) -> str:
    path, size = str(folder / "process.ttl"), str(triples // TRIPLES_PER_RUN)
    measure([ONTOCAUSE, "example", "process", "--size", size, "-o", path], folder)
    return path


def ask(path: str) -> list[str]:
    return [ONTOCAUSE, "ask", path, "--say", QUESTION, "--json"]


def compare(triples: int, folder: Path, options: argparse.Namespace) -> None:
    path = write_example(triples, folder)
    load = [sys.executable, "-c", LOAD_ONLY, path]
    ways = [
        ("ontocause, cold", ask(path), options.runs, True),
        ("ontocause, cached", ask(path), options.runs, False),
        ("its loading alone, cold", load, options.runs, True),
        ("its loading alone, cached", load, options.runs, False),
    ]
    if triples <= options.pyoxigraph_up_to:
        command = [sys.executable, "-P", PEERS, "pyoxigraph", path]
        ways.append(("pyoxigraph `Store` and pyAgrum", command, options.runs, False))
    if triples <= options.rdflib_up_to:
        ways.append(("rdflib and pyAgrum", [sys.executable, "-P", PEERS, "rdflib", path], 1, False))
    ours = 0.0
    for name, command, runs, cold in ways:
        run = median_run(command, folder, runs, cold)
        ours = ours or run.seconds
        verdicts = re.findall(r'(?:"verdict": "|^)([a-z_]+)(?:"|$)', run.output, re.MULTILINE)
        print(
            f"| {triples:,} | {name} | {run.seconds:.2f} | {run.seconds / ours:.2f} "
            f"| {run.cpu_seconds:.1f} | {run.megabytes:,.0f} | {''.join(verdicts[-1:])} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triples", type=int, nargs="+", default=[170_000, 1_700_000])
    parser.add_argument("--runs", type=int, default=3, help="the median is shown; rdflib runs once")
    parser.add_argument("--rdflib-up-to", type=int, default=2_000_000, metavar="TRIPLES")
    parser.add_argument("--pyoxigraph-up-to", type=int, default=2_000_000, metavar="TRIPLES")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        # The learner and the grammar are compiled once, which is no part of a cold load.
        measure(ask(write_example(10_000, Path(name))), Path(name))
        print("| Triples | Way | Seconds | Against ours | CPU seconds | Peak MB | Verdict |")
        print("|---:|---|---:|---:|---:|---:|---|")
        for triples in options.triples:
            compare(triples, Path(name), options)


if __name__ == "__main__":
    main()
