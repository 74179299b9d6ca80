"""Recognises tables of subject, variable and value whose properties have unknown names."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from assistant.knowledge.cases.census import SAMPLE, ClassProfile
from assistant.knowledge.rdf.merged_graph import Edges, Graph
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.integer_sets import changes, distinct, distinct_pairs, groups, join
from assistant.knowledge.store.rdf_terms import Term
from assistant.knowledge.store.sampling import sample
from assistant.knowledge.walk.variable_keys import numbers_by_key, sets_the_scale

_BESIDE = (
    Hint.MEASURE
    | Hint.MULTIPLIER
    | Hint.METHOD
    | Hint.NOTE
    | Hint.IDENTIFIER
    | Hint.WHEN
    | Hint.PERIOD
)
_MOST_RECORDS = 2_000_000
_OTHER_SCALE = 3
"""No treatment makes values so many times larger with no overlap, so these are other variables."""


def find_long_tables(
    ontology: Ontology, profiles: list[ClassProfile]
) -> Iterator[tuple[Term, Hint]]:
    """The hints that the properties for the variable and the value would have had."""
    graph, has = ontology.graph, ontology.has
    for profile in profiles:
        own = [each for each in profile.shares if not has(each, _BESIDE)]
        is_known = any(has(each, Hint.VALUE) for each in own)
        fits = len(own) == 3 and profile.inward < 0.5 and SAMPLE < profile.size <= _MOST_RECORDS
        if is_known or not fits or min(profile.shares[each] for each in own) < 0.8:
            continue
        edges = graph.outgoing(profile.nodes, own).at(profile.nodes)
        for subject, key, value in permutations(own) if len(edges) == 3 else ():
            if _sorts_values(graph, edges[key], edges[value]) and _is_dense(graph, subject, key):
                yield from ((key, Hint.KEY), (value, Hint.VALUE))
                break


def _sorts_values(graph: Graph, key: Edges, value: Edges) -> bool:
    """Whether each of a few keys has values of its own: other words, or another scale."""
    if not 1 < len(distinct(key.targets)) <= len(key.targets) / 3:
        return False
    keys, numbers = numbers_by_key(graph, key, value)
    if not np.isfinite(numbers).any():
        words, _ = distinct_pairs(value.targets[join(key.sources, value.sources)[1]], keys)
        return bool(changes(words).all()) and len(distinct(keys)) < len(words) <= len(keys) / 2
    sizes = [np.median(np.abs(numbers[at])) for _, at in groups(keys)]
    return bool(max(sizes) > _OTHER_SCALE * min(sizes)) and sets_the_scale(graph, key, value)


def _is_dense(graph: Graph, subject: Term, key: Term) -> bool:
    """Whether a subject has one record for each of several keys."""
    subjects = np.sort(sample(graph.store, graph.objects(subject), SAMPLE))
    owned = graph.incoming(subjects, [subject]).at(subjects).get(subject)
    if owned is None:
        return False
    records = distinct(owned.targets)
    keys = graph.outgoing(records, [key]).at(owned.targets).get(key)
    if keys is None:
        return False
    cells, _ = distinct_pairs(owned.sources[keys.sources], keys.targets)
    return len(cells) >= max(0.9 * len(records), 1.5 * len(subjects))
