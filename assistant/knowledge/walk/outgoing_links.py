"""The links that leave some nodes: which mean the same, and which types and labels tell much."""

from collections import Counter, defaultdict

import numpy as np

from assistant.knowledge.rdf.merged_graph import Edges
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Reach, Way
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.integer_sets import changes, distinct, distinct_pairs
from assistant.knowledge.store.rdf_terms import Term


def are_categories(reach: Reach, labels: Edges) -> bool:
    """Whether nodes of the units' own have labels that recur, and so say what kind they are."""
    is_own = not (reach.pooled or reach.bears_values)
    return is_own and 1 < len(distinct(labels.targets)) <= len(reach.members) / 3


def telling_types(ontology: Ontology, reach: Reach, types: Edges) -> Edges:
    """The types without those that all the nodes have, or that only repeat narrower ones."""
    types = ontology.memberships(types)
    codes, counts = np.unique(types.targets, return_counts=True)
    sizes = dict(zip(ontology.graph.terms(codes), counts.tolist(), strict=True))
    below: Counter[Term] = Counter()
    for kind, size in sizes.items():
        below.update(dict.fromkeys(ontology.classes.above(kind), size))
    telling = [below[kind] < size < len(reach.members) for kind, size in sizes.items()]
    keep = np.isin(types.targets, codes[telling])
    return Edges(types.sources[keep], types.targets[keep])


def synonyms(ontology: Ontology, ways: dict[Way, Edges]) -> dict[Way, list[Way]]:
    """Each way with all that mean the same: inverses, and sub-properties used in its place."""
    found: dict[Way, list[Way]] = defaultdict(list)
    for way in ways:
        inverse = ontology.inverse.get(way.predicate) if way.backward else None
        found[Way(inverse) if inverse else way].append(way)
    generic = [w for w in ways if not w.backward and ontology.has(w.predicate, Hint.VALUE)]
    are_slots = len(generic) > 1 and all(w.predicate in ontology.graph.slots for w in generic)
    if are_slots or _are_exclusive([ways[each] for each in generic]):
        found[generic[0]] = [way for each in generic for way in found.pop(each)]
    families: dict[Way, list[Way]] = defaultdict(list)
    for way in found:
        for parent in ontology.properties.above(way.predicate):
            if ontology.is_data(parent) and not ontology.has(parent, Hint.VALUE):
                families[Way(parent, way.backward)] += found[way]
    united = {}
    for wider, children in families.items():
        family = sorted({*found.get(wider, ()), *children})
        if _are_exclusive([ways[each] for each in family]):
            united[wider] = family
    return united | {way: alike for way, alike in found.items() if way not in united}


def _are_exclusive(family: list[Edges]) -> bool:
    """Whether there are several properties, of which each node uses one."""
    if len(family) < 2:
        return False
    sources = [edges.sources[changes(edges.sources)] for edges in family]
    return len(distinct(np.concatenate(sources))) >= 0.95 * sum(map(len, sources))


def merged(family: list[Edges]) -> Edges:
    if len(family) == 1:
        return family[0]
    sources, targets = (np.concatenate(each) for each in zip(*family, strict=True))
    return Edges(*distinct_pairs(sources, targets))
