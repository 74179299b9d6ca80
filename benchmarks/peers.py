"""Other structure learners, given the same rows and tiers.

bnlearn runs where ONTOCAUSE_RSCRIPT names an Rscript that has it. Tetrad runs where
ONTOCAUSE_TETRAD names its jar, JAVA_HOME a Java 21, and JPype is installed.
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from assistant.learning.agrum.probability_tables import agrum_learner, empty_net
from assistant.model.constraints import Arc
from assistant.model.table import Integers, Kind, Table
from benchmarks.networks import tiered

Tiers = list[list[str]]


class Run(NamedTuple):
    arcs: list[Arc]
    seconds: float
    """Of the search alone, without loading the data."""


Peer = Callable[[Table, Tiers], Run]

_BNLEARN = """
suppressMessages(library(bnlearn)); files <- commandArgs(TRUE)
data <- read.csv(files[1], colClasses = "factor")
data <- data[sapply(data, nlevels) > 1]
banned <- read.csv(files[2], colClasses = "character")
banned <- banned[banned$from %in% names(data) & banned$to %in% names(data), ]
took <- system.time(net <- tabu(data, blacklist = if (nrow(banned)) banned))[["elapsed"]]
cat(took, "\\n", t(arcs(net)))
"""


def _codes(table: Table) -> Integers:
    return np.column_stack([column.values for column in table.columns]).astype(np.int64)


def _agrum(algorithm: str, table: Table, tiers: Tiers) -> Run:
    template = empty_net({column.name: len(column.levels) for column in table.columns})
    learner = agrum_learner(template, table.names, _codes(table))
    learner.setNumberOfThreads(os.cpu_count())
    getattr(learner, algorithm)()
    learner.setSliceOrder(tiers)
    start = time.perf_counter()
    dag = learner.learnDAG()
    seconds = time.perf_counter() - start
    return Run([(learner.nameFromId(a), learner.nameFromId(b)) for a, b in dag.arcs()], seconds)


def _bnlearn(table: Table, tiers: Tiers) -> Run:
    code = {name: f"v{place}" for place, name in enumerate(table.names)}
    banned = [f"{code[late]},{code[early]}\n" for early, late in tiered(tiers).before]
    with tempfile.TemporaryDirectory() as folder:
        files = script, data, bans = [Path(folder, each) for each in ("a.R", "data", "bans")]
        script.write_text(_BNLEARN)
        np.savetxt(data, _codes(table), "%d", ",", header=",".join(code.values()), comments="")
        bans.write_text("from,to\n" + "".join(banned))
        command = [os.environ["ONTOCAUSE_RSCRIPT"], *files]
        seconds, *ends = subprocess.check_output(command, text=True).split()
    names = [table.names[int(each[1:])] for each in ends]
    return Run(list(zip(names[::2], names[1::2], strict=True)), float(seconds))


def _java(name: str) -> Any:
    import jpype

    if not jpype.isJVMStarted():
        jpype.startJVM(classpath=[os.environ["ONTOCAUSE_TETRAD"]], convertStrings=True)
    return jpype.JClass(name if name.startswith("java") else f"edu.cmu.tetrad.{name}")


def _tetrad_data(table: Table) -> Any:
    from jpype import JDouble, JInt

    nodes = _java("java.util.ArrayList")()
    numbers, codes = JDouble[:, :](len(table.columns)), JInt[:, :](len(table.columns))
    for place, column in enumerate(table.columns):
        if column.kind is Kind.NUMBER:
            nodes.add(_java("data.ContinuousVariable")(column.name))
            numbers[place] = JDouble[:](np.ascontiguousarray(column.values))
        else:
            nodes.add(_java("data.DiscreteVariable")(column.name, len(column.levels)))
            codes[place] = JInt[:](column.values.astype(np.int32))
    if all(column.kind is Kind.CATEGORY for column in table.columns):
        return _java("data.BoxDataSet")(_java("data.VerticalIntDataBox")(codes), nodes)
    box = _java("data.MixedDataBox")(nodes, table.rows, numbers, codes)
    return _java("data.BoxDataSet")(box, nodes)


def _tetrad_knowledge(tiers: Tiers) -> Any:
    knowledge = _java("data.Knowledge")()
    for place, tier in enumerate(tiers if len(tiers) > 1 else ()):
        for name in tier:
            knowledge.addToTier(place, name)
    return knowledge


def tetrad_edges(algorithm: str, table: Table, tiers: Tiers) -> list[tuple[str, str, str]]:
    """The graph of "BOSS" or "FCI" on the complete rows, as in ("dose", "o->", "response").

    BOSS has the degenerate Gaussian score with penalty 2; FCI the matching test at 0.01.
    """
    alias = {name: f"v{place}" for place, name in enumerate(table.names)}
    name_of = dict(zip(alias.values(), alias, strict=True))
    rows = table.complete_rows(table.names)
    columns = (replace(c, name=alias[c.name], values=c.values[rows]) for c in table.columns)
    data = _tetrad_data(Table(tuple(columns), int(rows.sum())))
    if algorithm == "BOSS":
        score = _java("search.score.DegenerateGaussianScore")(data, True, 0.0)
        score.setPenaltyDiscount(2)
        search = _java("search.PermutationSearch")(_java("search.Boss")(score))
        search.setSeed(0)
    else:
        test = _java("search.test.IndTestDegenerateGaussianLrt")(data)
        test.setAlpha(0.01)
        search = _java("search.Fci")(test)
        search.setDepth(3)
    search.setKnowledge(_tetrad_knowledge([[alias[name] for name in tier] for tier in tiers]))
    edges = (str(edge).split()[:3] for edge in search.search().getEdges())
    return sorted((name_of[one], mark, name_of[other]) for one, mark, other in edges)


def _boss(score_name: str, settings: tuple[Any, ...], table: Table, tiers: Tiers) -> Run:
    data, knowledge = _tetrad_data(table), _tetrad_knowledge(tiers)
    start = time.perf_counter()
    score = _java(f"search.score.{score_name}")(data, *settings)
    if score_name == "BdeuScore":
        score.setSamplePrior(10)
        score.setStructurePrior(1)
    elif score_name != "ConditionalGaussianScore":
        score.setPenaltyDiscount(2)
    boss = _java("search.Boss")(score)
    search = _java("search.PermutationSearch")(boss)
    search.setKnowledge(knowledge)
    search.search()
    seconds = time.perf_counter() - start
    parents = boss.getParents()
    return Run([(a.getName(), b.getName()) for b in parents for a in parents[b]], seconds)


DISCRETE: dict[str, Peer] = {
    "pyAgrum hill climbing": partial(_agrum, "useGreedyHillClimbing"),
    "pyAgrum MIIC": partial(_agrum, "useMIIC"),
    "bnlearn tabu": _bnlearn,
    "Tetrad BOSS": partial(_boss, "BdeuScore", ()),
}
MIXED: dict[str, Peer] = {
    "Tetrad BOSS, degenerate Gaussian": partial(_boss, "DegenerateGaussianScore", (True, 0.0)),
    "Tetrad BOSS, conditional Gaussian": partial(_boss, "ConditionalGaussianScore", (2.0, True)),
    "Tetrad BOSS, basis functions": partial(_boss, "BasisFunctionBicScore", (3, 0.0)),
}
_SETTINGS = {"bnlearn": "ONTOCAUSE_RSCRIPT", "Tetrad": "ONTOCAUSE_TETRAD"}


def available(peers: dict[str, Peer]) -> dict[str, Peer]:
    """Says which peers are left out, and why."""
    usable = {}
    for name, peer in peers.items():
        setting = _SETTINGS.get(name.split()[0])
        if setting and not os.environ.get(setting):
            print(f"Not used: {name} ({setting} is not set).\n")
        else:
            usable[name] = peer
    return usable


def remembered(folder: Path | None, key: str, run: Callable[[], Run]) -> Run:
    """The peers are slow and do not change, so their runs can be kept in a folder."""
    if folder is None:
        return run()
    path = folder / f"{key}.json"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(run()))
    arcs, seconds = json.loads(path.read_text())
    return Run([(cause, effect) for cause, effect in arcs], seconds)
