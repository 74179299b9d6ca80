"""Graphs and ways to look at a store, for the tests of files and of endpoints."""

import numpy as np
import rdflib
from rdflib.compare import to_canonical_graph

EX = "http://example.org/"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
PREFIXES = f"@prefix : <{EX}> .\n@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n"
SAMPLE = (
    PREFIXES
    + '''
:loaf1 a :Loaf ; :name "Pain d'été"@fr ; :weight 812 ; :oven :left ;
    :note """two
lines with "quotes", a > sign and a dot .
""" ;
    :reading [ :key "pH" ; :value 4.5 ], [ :key "rise" ; :value 2.5 ] .
:loaf2 a :Loaf ; :weight 790 ; :oven :left ; :note "<b> ." .
'''
)


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(path)


def spelt(store, triples):
    return sorted(zip(*(store.spell(column).to_pylist() for column in triples), strict=True))


def everything(store):
    return spelt(store, store.having(list(store.predicate_counts())))


def canonical(turtle):
    """As rdflib reads it, whatever the blank nodes are called."""
    return set(to_canonical_graph(rdflib.Graph().parse(data=turtle, format="turtle")))


def as_turtle(triples):
    return "".join(f"{' '.join(triple)} .\n" for triple in triples).replace("nodeID://", "")


def codes(store, *names):
    return np.array([store.code(EX + name) for name in names], np.int32)


def loaves(count):
    """Loaves whose readings are blank nodes, two deep."""
    return PREFIXES + "".join(
        f':loaf{n} a :Loaf ; :weight {700 + n} ; :oven :oven{n % 3} ; :shift "s{n % 2}" ;\n'
        f'  :reading [ :key "pH" ; :result [ :value {n} ] ], [ :key "rise" ; :value {2 * n} ] .\n'
        for n in range(count)
    )
