"""Finds the keys of records that lie further on: an instant's date, a sensor's station."""

from collections.abc import Iterator

import numpy as np

from assistant.knowledge.cases.census import ClassProfile
from assistant.knowledge.rdf.merged_graph import Edges, OnwardLink, Renaming
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Way
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.integer_sets import changes, distinct, distinct_pairs, join
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.rdf_terms import Term

_MOST_RECORDS = 2_000_000
_DEEPEST_BOX = 3
_BOXED = Hint.SUBJECT | Hint.KEY | Hint.MAYBE_KEY | Hint.WHEN
_Chain = tuple[Term, ...]


def find_shortcuts(ontology: Ontology, profiles: list[ClassProfile]) -> dict[Term, OnwardLink]:
    found = {}
    for profile in profiles:
        are_records = profile.inward < 0.9 and ontology.bear_values(profile.shares)
        if are_records and profile.size <= _MOST_RECORDS:
            ways: list[tuple[Term, _Chain, bool]]
            ways = [(p, chain, False) for p, chain in _boxed_keys(ontology, profile)]
            ways += [(p, (way.predicate,), way.backward) for p, way in _ways_on(ontology, profile)]
            for predicate, chain, backward in ways:
                if predicate not in found and (
                    shortcut := _shortcut(ontology, predicate, chain, backward)
                ):
                    found[predicate] = shortcut
    return found


def _ways_on(ontology: Ontology, profile: ClassProfile) -> Iterator[tuple[Term, Way]]:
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


def _boxed_keys(ontology: Ontology, profile: ClassProfile) -> Iterator[tuple[Term, _Chain]]:
    """In FHIR each record has nodes of its own for its subject, its variable and its time."""
    graph, has = ontology.graph, ontology.has
    usual = [p for p, share in profile.shares.items() if share >= 0.9 and has(p, _BOXED)]
    if not any(has(each, Hint.SUBJECT) for each in usual):
        return
    chains = {}
    for predicate, edges in graph.outgoing(profile.nodes, usual).at(profile.nodes).items():
        if all(each.startswith("_") for each in graph.terms(edges.targets)):
            chains[predicate] = list(_ends(ontology, distinct(edges.targets)))
    subjects = [ends for predicate, ends in chains.items() if has(predicate, Hint.SUBJECT)]
    # Subjects that have a class are the cases themselves, and the walk finds their records.
    if any(subjects) and not any(is_typed for ends in subjects for _, is_typed in ends):
        for predicate, ends in (each for each in chains.items() if each[1]):
            names = [c for c, _ in ends if any(has(p, Hint.NAME | Hint.LABEL) for p in c)]
            is_subject = has(predicate, Hint.SUBJECT)  # two patients may have one name
            others = [c for c, _ in ends if c not in names]
            best = (others or names) if is_subject else (names or others)
            yield predicate, min(best, key=lambda chain: (len(chain), chain))


def _ends(ontology: Ontology, nodes: Codes, chain: _Chain = ()) -> Iterator[tuple[_Chain, bool]]:
    """The chains through blank nodes to terms that vary, and whether those have a class."""
    graph = ontology.graph
    for predicate, edges in graph.outgoing(nodes).at(nodes).items():
        targets = distinct(edges.targets)
        if not ontology.is_data(predicate) or len(edges.sources) < 0.9 * len(nodes):
            continue
        if not all(each.startswith("_") for each in graph.terms(targets)):
            if len(targets) > 1:
                yield (
                    (*chain, predicate),
                    bool(graph.outgoing(targets, ontology.typing).at(targets)),
                )
        elif len(chain) < _DEEPEST_BOX:
            yield from _ends(ontology, targets, (*chain, predicate))


def _shortcut(
    ontology: Ontology, predicate: Term, chain: _Chain, backward: bool
) -> OnwardLink | None:
    """None unless nearly every object leads on to exactly one term."""
    graph = ontology.graph
    starts = ends = graph.objects(predicate)
    total = len(starts)
    follow = graph.incoming if backward else graph.outgoing
    for link in chain:
        edges = follow(distinct(ends), [link]).at(ends).get(link)
        if edges is None:
            return None
        alone = np.bincount(edges.sources)[edges.sources] == 1
        starts, ends = starts[edges.sources[alone]], edges.targets[alone]
    return (
        OnwardLink(Renaming(starts, ends), chain, backward) if len(starts) >= 0.9 * total else None
    )
