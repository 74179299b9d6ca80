"""Seconds on dense tables: to a verdict beside Tetrad, for each later turn, and as tables grow."""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter

import numpy as np
import pandas as pd

from assistant.learning import Learner, warm_up
from assistant.model.constraints import Constraints
from assistant.model.table import Column, Floats, Kind, Table
from benchmarks.causal_trials import print_table
from benchmarks.networks import tiered

REAL = {
    "chambers_light": ("red", "ir_1"),
    "chambers_light_interventions": ("red", "ir_1"),
    "danube_floods": None,
    "sachs": None,
    "seoul_bikes": None,
    "lalonde_cps": None,
}
"""The larger public tables, and a pair to ask about; by default, the last two columns."""
POKEMON = "pokemon"
CORRELATED = "100 correlated"
ROWS, FACTORS = 2000, 5
STATEMENTS = 5
ONTOCAUSE = sys.executable, "-m", "assistant"
TETRAD = sys.executable, str(Path(__file__).with_name("tetrad_script.py"))
PATIENCE = 90
"""Seconds after which Tetrad is stopped, and its time given as a lower bound."""


def correlated(attributes: int) -> Floats:
    """Each attribute is noise plus a mixture of a few hidden factors, so all are correlated."""
    random = np.random.default_rng(0)
    common = random.normal(size=(ROWS, FACTORS)) @ random.normal(size=(FACTORS, attributes))
    return common + random.normal(size=(ROWS, attributes))


def frame_of(name: str, data: Path) -> pd.DataFrame:
    if name == POKEMON:
        return pokemon(data)
    if name in REAL:
        return pd.read_csv(data / "real" / name / "data.csv")
    return pd.DataFrame(correlated(int(name.split()[0])).round(4)).add_prefix("x")


def pokemon(data: Path) -> pd.DataFrame:
    """The attributes that a study of the graph takes, as a table that Tetrad can read too."""
    from assistant.knowledge import KnowledgeBase
    from assistant.knowledge.sources import load
    from assistant.model.progress import unwatched
    from assistant.model.survey import Recipe

    store = load([str(data / "rdf" / POKEMON)], unwatched, None).store
    survey = KnowledgeBase(store).survey(Recipe(), unwatched)
    columns = {
        each.name: pd.Categorical.from_codes(
            np.nan_to_num(each.values, nan=-1).astype(int), each.levels
        )
        if each.levels
        else each.values
        for each in survey.table.select(survey.useful).columns
    }
    return pd.DataFrame(columns)


def question(name: str, path: Path) -> str:
    with path.open(encoding="utf-8", newline="") as lines:
        cause, effect = REAL.get(name) or next(csv.reader(lines))[-2:]
    return f'Does "{cause}" cause "{effect}"?'


def seconds(*command: str | Path, most: float | None = None) -> float:
    start = perf_counter()
    try:
        subprocess.run(command, check=True, capture_output=True, timeout=most)
    except subprocess.TimeoutExpired:
        return most or 0.0
    return perf_counter() - start


def race_rows(paths: dict[str, Path]) -> Iterator[list[str]]:
    """Whole processes. Ours gives JSON, so it too resamples."""
    ratios = []
    for name, path in paths.items():
        ours = seconds(*ONTOCAUSE, "ask", path, "--say", question(name, path), "--json")
        if not os.environ.get("ONTOCAUSE_TETRAD"):
            yield [name, f"{ours:.1f}", "ONTOCAUSE_TETRAD is not set", ""]
            continue
        theirs = seconds(*TETRAD, path, most=PATIENCE)
        ratios.append(theirs / ours)
        over = "over " * (theirs == PATIENCE)
        yield [name, f"{ours:.1f}", f"{over}{theirs:.1f}", f"{over}{ratios[-1]:.1f}"]
    if ratios:
        yield ["Geometric mean", "", "", f"{geometric_mean(ratios):.1f}"]


def turn_row(name: str, path: Path) -> list[str]:
    """Through `chat --json`. Every order and every answer on an edge goes against the graph."""
    command = *ONTOCAUSE, "chat", path, "--json"
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as chat:
        chat.stdout.readline()

        def say(sentence: str) -> tuple[float, list[dict]]:
            """Seconds until there is a study again, and its edges."""
            start = perf_counter()
            for line in (sentence, "use the defaults"):
                print(line, file=chat.stdin, flush=True)
                if study := json.loads(chat.stdout.readline())["study"]:
                    return perf_counter() - start, study["edges"]
            raise RuntimeError(f"no study after: {sentence}")

        edges, random, spoken_of = say(question(name, path))[1], np.random.default_rng(0), set()
        times: dict[str, list[float]] = {
            'Does "{from}" cause "{to}"?': [],
            '"{to}" comes before "{from}"': [],
            'there is no link between "{from}" and "{to}"': [],
        }
        for sentence, taken in times.items():
            for _ in range(STATEMENTS):
                free = [e for e in edges if e["basis"] != "time" and e["to"] not in spoken_of]
                if free:
                    edge = free[random.integers(len(free))]
                    spoken_of |= {edge["to"], edge["from"]} if "before" in sentence else set()
                    took, edges = say(sentence.format(**edge))
                    taken.append(took)
            spoken_of.clear()
        chat.kill()
    return [name, *(f"{median(each):.2f} ({max(each):.2f})" for each in times.values())]


def growth_row(label: str, values: Floats, steps: int = 1) -> list[object]:
    names = [f"x{place}" for place in range(values.shape[1])]
    columns = (
        Column(name, Kind.NUMBER, each.copy()) for name, each in zip(names, values.T, strict=True)
    )
    tiers = [each.tolist() for each in np.array_split(np.array(names), steps)]
    learner, constraints = Learner(Table(tuple(columns), len(values))), tiered(tiers)
    start = perf_counter()
    graph = learner.learn(constraints)
    searched = perf_counter()
    learner.resample(constraints, graph)
    return [label, len(graph.edges), f"{searched - start:.2f}", f"{perf_counter() - searched:.2f}"]


def growth_rows() -> Iterator[list[object]]:
    Learner(Table((Column("x", Kind.NUMBER, np.arange(9.0)),), 9)).learn(Constraints())  # Imports.
    for attributes in (30, 100, 300):
        yield growth_row(f"{attributes} correlated attributes", correlated(attributes))
    for steps in (10, 100, 400):
        values = np.random.default_rng(0).normal(size=(ROWS, steps))
        for step in range(1, steps):
            values[:, step] += 0.8 * values[:, step - 1]
        yield growth_row(f"{steps} steps, each affecting the next", values, steps)


def main() -> None:
    parts, tables = ("race", "turns", "growth"), (*REAL, POKEMON, CORRELATED)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--tables", nargs="+", default=tables, help='also, say, "300 correlated"')
    options = parser.parse_args()
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"ONTOCAUSE_CACHE": f"{folder}/cache", "XDG_STATE_HOME": f"{folder}/state"}
        paths = {name: Path(folder, f"{name}.csv") for name in options.tables}
        for name, path in paths.items():
            frame_of(name, options.data).to_csv(path, index=False)
        if "race" in options.only:
            print_table(["Table", "ontocause", "Tetrad", "Times as fast"], race_rows(paths))
        if "turns" in options.only:
            header = ["Median seconds (slowest)", "Another question", "An order", "A removed edge"]
            print_table(header, (turn_row(*each) for each in paths.items()))
    if "growth" in options.only:
        print_table([f"{ROWS:,} rows", "Edges", "Search", "Resampling"], growth_rows())


if __name__ == "__main__":
    main()
