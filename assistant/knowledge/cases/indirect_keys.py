"""Finds the keys of records that lie one link further on: an instant's date, a sensor's station."""

from collections.abc import Iterator

import numpy as np

from assistant.knowledge.cases.census import Profile
from assistant.knowledge.rdf.merged_graph import Edges, Renaming, Shortcut
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Way
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.integer_sets import changes, distinct, distinct_pairs, join
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.rdf_terms import Term

_MOST_RECORDS = 2_000_000


def find_shortcuts(ontology: Ontology, profiles: list[Profile]) -> dict[Term, Shortcut]:
    found = {}
    for profile in profiles:
        are_records = profile.inward < 0.9 and ontology.bear_values(profile.shares)
        if are_records and profile.size <= _MOST_RECORDS:
            for predicate, way in _ways_on(ontology, profile):
                if predicate not in found and (shortcut := _shortcut(ontology, predicate, way)):
                    found[predicate] = shortcut
    return found


def _ways_on(ontology: Ontology, profile: Profile) -> Iterator[tuple[Term, Way]]:
    graph, has = ontology.graph, ontology.has
    edges = graph.outgoing(profile.nodes).at(profile.nodes)
    usual = [each for each, share in profile.shares.items() if share >= 0.9 and each in edges]
    subjects = [each for each in usual if has(each, Hint.SUBJECT)]
    for predicate in usual:
        nodes = distinct(edges[predicate].targets)
        if graph.store.is_literal(nodes).any():
            continue
        if has(predicate, Hint.PERIOD | Hint.WHEN):
            onward = graph.outgoing(nodes).at(nodes)
            dates = (p for p in onward if has(p, Hint.WHEN))
            literal = (p for p in dates if graph.store.is_literal(onward[p].targets).all())
            yield from ((predicate, Way(each)) for each in literal)
        elif subjects == [predicate] and _measures_one_thing(ontology, edges, predicate):
            for backward, hint in ((False, Hint.HOSTED_BY), (True, Hint.HOSTS)):
                links = (each for each in graph.predicates if has(each, hint))
                yield from ((predicate, Way(each, backward)) for each in links)


def _measures_one_thing(ontology: Ontology, edges: dict[Term, Edges], subject: Term) -> bool:
    for variables in (each for p, each in edges.items() if ontology.has(p, Hint.KEY)):
        first, second = join(edges[subject].sources, variables.sources)
        sensors, keys = distinct_pairs(edges[subject].targets[first], variables.targets[second])
        if changes(sensors).all() and len(distinct(keys)) > 1:
            return True
    return False


def _shortcut(ontology: Ontology, predicate: Term, way: Way) -> Shortcut | None:
    """None unless nearly every object leads on to exactly one term."""
    graph = ontology.graph
    nodes: Codes = graph.objects(predicate)
    follow = graph.incoming if way.backward else graph.outgoing
    edges = follow(nodes, [way.predicate]).at(nodes).get(way.predicate)
    if edges is None:
        return None
    alone = np.bincount(edges.sources)[edges.sources] == 1
    if alone.sum() < 0.9 * len(nodes):
        return None
    return Shortcut(Renaming(nodes[edges.sources[alone]], edges.targets[alone]), *way)
