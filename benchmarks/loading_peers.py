"""What a programmer who knows the process example would write in place of ontocause.

Run as a script: `python loading_peers.py rdflib|pyoxigraph FILE`. Both fetch the eight attributes,
learn a network under the order of the steps with pyAgrum, and look for a path to o4.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import pyagrum

PO2 = "http://opendata.inra.fr/PO2/"
TIERS = [["a1", "a2", "o1", "o2"], ["a3", "o3", "o4", "o5"]]
CAUSES, EFFECT = ("a1", "a2", "a3"), "o4"
Cell = tuple[str, str, str]
"""A run, an attribute's class and its value."""


def with_rdflib(path: str) -> Iterator[Cell]:
    """Walks the graph, which is far quicker in rdflib than SPARQL is."""
    import rdflib

    po2 = rdflib.Namespace(PO2)
    graph = rdflib.Graph().parse(path)
    for run, step in graph.subject_objects(po2.hasForStep):
        nodes = list(graph.objects(step, po2.hasForObservation))
        for participant in graph.objects(step, po2.hasForParticipant):
            nodes += graph.objects(participant, po2.hasForAttribute)
        for node in nodes:
            kind, value = graph.value(node, rdflib.RDF.type), graph.value(node, po2.hasForValue)
            yield str(run), str(kind), str(value)


def with_pyoxigraph(path: str) -> Iterator[Cell]:
    import pyoxigraph

    store = pyoxigraph.Store()
    store.bulk_load(path=path)
    for way in (":hasForObservation", ":hasForParticipant/:hasForAttribute"):
        query = f"""PREFIX : <{PO2}> SELECT ?run ?kind ?value
            {{ ?run :hasForStep/{way} ?node . ?node a ?kind ; :hasForValue ?value }}"""
        for run, kind, value in store.query(query):
            yield run.value, kind.value, value.value


def verdict(cells: Iterator[Cell]) -> str:
    long = pd.DataFrame(cells, columns=["run", "kind", "value"])
    table = long.pivot(index="run", columns="kind", values="value")
    table.columns = [kind.rpartition("/")[2] for kind in table.columns]
    for name in ("a1", "o3", "o5"):
        table[name] = pd.qcut(table[name].astype(float), 3, labels=["low", "medium", "high"])
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(Path(folder) / "table.csv", index=False)
        learner = pyagrum.BNLearner(str(Path(folder) / "table.csv"))
    learner.useGreedyHillClimbing()
    learner.setSliceOrder(TIERS)
    network = learner.learnBN()
    ancestors = {network.variable(node).name() for node in network.ancestors(EFFECT)}
    return "supported" if ancestors.intersection(CAUSES) else "not_supported"


if __name__ == "__main__":
    reader = {"rdflib": with_rdflib, "pyoxigraph": with_pyoxigraph}[sys.argv[1]]
    print(verdict(reader(sys.argv[2])))
