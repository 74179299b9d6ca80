"""Corrects what the names of properties suggest by the values that they have."""

import re

import numpy as np

from assistant.knowledge.cases.census import SAMPLE, ClassProfile
from assistant.knowledge.cases.long_tables import find_long_tables
from assistant.knowledge.rdf.merged_graph import Graph
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.literals import read_literals
from assistant.knowledge.values.written_numbers import read_numbers

_PERIOD_IRI = re.compile(
    r"<.*(?:(?i:year|quarter|month|week|day|date|period|interval|instant)[/#_-]?(?:1[89]|20)\d\d|"
    r"[/#](?:19|20)\d\d-(?:Q[1-4]|0[1-9]|1[0-2]))(?:\D.*)?>"
)


def learn_hints(ontology: Ontology, profiles: list[ClassProfile]) -> None:
    for profile in profiles:
        _learn_periods(ontology, profile)
        _unlearn_measures(ontology, profile)
        if any(ontology.has(each, Hint.KEY) for each in profile.varied):
            _learn_beside_a_key(ontology, profile)
    for term, hint in find_long_tables(ontology, profiles):
        ontology.learn(term, hint)


def _learn_periods(ontology: Ontology, profile: ClassProfile) -> None:
    """A link to .../month/2017-03 gives a time, whatever it is called."""
    graph = ontology.graph
    for predicate in profile.varied:
        values = profile.values[predicate]
        is_link = not graph.store.is_literal(values[:1]).any()
        is_free = not ontology.hints(predicate) & ~Hint.PERIOD
        if is_link and is_free and all(map(_PERIOD_IRI.fullmatch, graph.terms(values))):
            is_bare = not any(map(ontology.is_data, graph.outgoing(values).at(values)))
            ontology.learn(predicate, Hint.WHEN if is_bare else Hint.NONE)


def _unlearn_measures(ontology: Ontology, profile: ClassProfile) -> None:
    """A "unit" that most cases have to themselves, or that is an amount, is no unit of measure."""
    graph = ontology.graph
    for predicate in (each for each in profile.varied if ontology.has(each, Hint.MEASURE)):
        values = profile.values[predicate]
        is_blank = any(each.startswith("_") for each in graph.terms(values))
        are_own = len(values) > 0.6 * max(SAMPLE / 2, len(profile.nodes)) and not is_blank
        if are_own or _are_numbers(graph, values):
            ontology.unlearn(predicate, Hint.MEASURE)


def _learn_beside_a_key(ontology: Ontology, profile: ClassProfile) -> None:
    """Where a key says which variable it is, the one number is its value, and a date its time."""
    graph, has = ontology.graph, ontology.has
    unknown = [p for p, share in profile.shares.items() if share >= 0.8 and not ontology.hints(p)]
    numbers = [each for each in unknown if _are_numbers(graph, profile.values[each])]
    dates = [p for p in unknown if all("#date" in each for each in graph.terms(profile.values[p]))]
    for hint, found in ((Hint.VALUE, numbers), (Hint.WHEN, dates)):
        if len(found) == 1 and not any(has(each, hint) for each in profile.shares):
            ontology.learn(found[0], hint)


def _are_numbers(graph: Graph, values: Codes) -> bool:
    texts = read_literals(graph.store.spell(values)).texts
    return bool(np.isfinite(read_numbers(texts).values).mean() >= 0.8)
