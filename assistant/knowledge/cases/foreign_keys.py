"""Finds literals that name the members of a class, as a foreign key does in a table."""

from collections.abc import Iterator

import numpy as np

from assistant.knowledge.cases.census import ClassProfile
from assistant.knowledge.rdf.merged_graph import Reference, Renaming
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.rdf_terms import Term, local_name, text_of
from assistant.knowledge.walk.populations import members
from assistant.text.identifiers import words

_MOST_MEMBERS = 200_000


def find_references(ontology: Ontology, profiles: list[ClassProfile]) -> dict[Term, Reference]:
    """Equal texts alone could be chance, so the property must also be named after the class."""
    found = {}
    for target in profiles:
        kinds = target.population.classes
        if len(kinds) != 1 or target.inward >= 0.5 or target.size > _MOST_MEMBERS:
            continue
        for predicate in _named_after(ontology, kinds[0], profiles):
            if predicate not in found and (reference := _match(ontology, predicate, target)):
                found[predicate] = reference
    return found


def _named_after(ontology: Ontology, kind: Term, profiles: list[ClassProfile]) -> Iterator[Term]:
    def words_of(term: Term) -> set[str]:
        return {word.lower() for name in ontology.labels.names(term) for word in words(name)}

    own = {word.lower() for word in words(ontology.labels.name(kind))[-1:]}
    used = {p for each in profiles if each.classes.get(kind, 0) < 0.5 for p in each.shares}
    return (p for p in sorted(used) if own & words_of(p) and not ontology.has(p, Hint.KEY))


def _match(ontology: Ontology, predicate: Term, target: ClassProfile) -> Reference | None:
    graph = ontology.graph
    some = graph.subjects(predicate, None, 5)
    edges = graph.outgoing(some, [predicate]).at(some).get(predicate)
    if edges is None or not graph.store.is_literal(edges.targets).all():
        return None
    literals = np.sort(np.fromiter(graph.object_counts(predicate), np.int32))
    texts = list(map(text_of, graph.store.spell(literals).to_pylist()))
    for identifier, directory in _directories(ontology, predicate, target):
        nodes = np.array([directory.get(text, -1) for text in texts], np.int32)
        if len(nodes) > 1 and (nodes >= 0).mean() >= 0.8:
            renaming = Renaming(literals[nodes >= 0], nodes[nodes >= 0])
            population = target.population
            return Reference(renaming, population.predicates[0], population.classes[0], identifier)
    return None


def _directories(
    ontology: Ontology, predicate: Term, target: ClassProfile
) -> Iterator[tuple[Term | None, dict[str, int]]]:
    """Each way in which the members can be told apart by a text."""
    graph = ontology.graph
    nodes = members(graph, target.population, None)
    naming = Hint.IDENTIFIER | Hint.NAME | Hint.MAYBE_KEY
    identifiers = [p for p in target.shares if p == predicate or ontology.has(p, naming)]
    for identifier, edges in graph.outgoing(nodes, identifiers).at(nodes).items():
        texts = map(text_of, graph.store.spell(edges.targets).to_pylist())
        directory = dict(zip(texts, nodes[edges.sources].tolist(), strict=True))
        if len(directory) == len(edges.targets):
            yield identifier, directory
    names = map(local_name, graph.store.spell(nodes).to_pylist())
    directory = dict(zip(names, nodes.tolist(), strict=True))
    if len(directory) == len(nodes):
        yield None, directory
