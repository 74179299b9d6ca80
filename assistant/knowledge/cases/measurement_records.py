"""Records that each hold a single measurement, and the keys that join them into rows."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from assistant.knowledge.cases.census import SAMPLE, ClassProfile
from assistant.knowledge.rdf.merged_graph import Edges, Graph
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Hop, Reach
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.integer_sets import Index, distinct, paired
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.rdf_terms import Term
from assistant.knowledge.store.sampling import sample
from assistant.knowledge.walk.iri_words import parts_by_spelling
from assistant.knowledge.walk.populations import Cases, join_on_keys, records_of
from assistant.knowledge.walk.variable_keys import sets_the_scale

_MOST_KEYS = 3
_MOST_DIMENSIONS = 8
_MOST_RECORDS = 50_000
_NO_DIMENSION = Hint.VALUE | Hint.KEY | Hint.MEASURE | Hint.MULTIPLIER | Hint.ORDER


def joined(ontology: Ontology, profile: ClassProfile) -> list[tuple[Cases, int]]:
    """Samples of the rows that the records can make, each with about how many there are."""
    is_cube = any(ontology.has(kind, Hint.OBSERVATION) for kind in profile.population.classes)
    is_cube = is_cube or any(ontology.has(each, Hint.DATA_SET) for each in profile.shares)
    partial = sum(share < 0.6 for share in profile.shares.values())
    if profile.inward >= 0.9 and not any(ontology.has(p, Hint.SUBJECT) for p in profile.shares):
        return []  # they are parts of something, which is the better unit
    if not (ontology.bear_values(profile.shares) or (is_cube and partial > 1)):
        return []
    dimensions = [
        predicate
        for predicate, share in profile.shares.items()
        if share >= 0.9 and not ontology.has(predicate, _NO_DIMENSION)
    ]
    joins = (_join(ontology, profile, each, dimensions) for each in _anchors(ontology, dimensions))
    return next(filter(None, joins), [])


def _join(
    ontology: Ontology, profile: ClassProfile, anchor: Term, dimensions: list[Term]
) -> list[tuple[Cases, int]]:
    graph = ontology.graph
    values = graph.objects(anchor)
    limit = int(np.clip(_MOST_RECORDS * len(values) / profile.size, 2, SAMPLE))
    drawn = np.sort(sample(graph.store, values, limit))
    records = records_of(graph, replace(profile.population, keys=(anchor,)), drawn)
    if not len(records):
        return []
    edges = graph.outgoing(records).at(records)
    keys = _keys(ontology, edges, records, anchor, [p for p in dimensions if p in edges])
    if not keys:
        return []
    joins = [join_on_keys(graph, replace(profile.population, keys=keys), records, is_sample=True)]
    # A cube that has no years meets the others only on the area.
    if len(keys) > 1 and joins[0].keyless >= 0.5 * len(drawn):
        coarse = replace(profile.population, keys=(anchor,))
        joins.append(join_on_keys(graph, coarse, records, is_sample=True))
    return [
        (each, round(each.count * len(values) / len(drawn))) for each in joins if each.count > 1
    ]


def _anchors(ontology: Ontology, dimensions: list[Term]) -> list[Term]:
    """What the records may be about: what says so, what has the most values, and last a date."""
    graph = ontology.graph
    things = [each for each in dimensions if not ontology.has(each, Hint.WHEN | Hint.MAYBE_KEY)]
    sizes = {each: len(graph.objects(each)) for each in things[:_MOST_DIMENSIONS]}
    recurring = [each for each, size in sizes.items() if 1 < size <= graph.predicates[each] / 1.5]
    dated = [each for each in dimensions if ontology.has(each, Hint.WHEN)]
    recurring.sort(key=lambda p: (not (ontology.has(p, Hint.SUBJECT) and sizes[p] > 4), -sizes[p]))
    return recurring[:2] + dated[:1]


def _keys(
    ontology: Ontology,
    edges: dict[Term, Edges],
    records: Codes,
    anchor: Term,
    dimensions: list[Term],
) -> tuple[Term, ...]:
    """The fewest keys that leave a row one record of each variable, or else the anchor alone."""
    size = len(records)
    columns = {each: _column(edges[each], size) for each in dimensions}
    variable = _variables(ontology, edges, size, columns, anchor)
    if _count(variable) == 1 and 1.5 * _count(*columns.values()) <= size:
        variable = _spelt_variables(ontology.graph, records, columns[anchor])
    # A sensor that measures one thing would give rows with one value each.
    if _count(variable, columns[anchor]) < 1.2 * _count(columns[anchor]):
        return ()
    others = [each for each in dimensions if each != anchor and _count(columns[each]) > 1]
    others = [each for each in others if _count(variable, columns[each]) > _count(variable)]
    others = [p for p in others if _count(variable, columns[p]) > _count(columns[p])]
    others.sort(key=lambda each: not ontology.has(each, Hint.WHEN | Hint.SUBJECT))
    for extra in range(_MOST_KEYS):
        for more in combinations(others[:_MOST_DIMENSIONS], extra):
            row = [columns[each] for each in (anchor, *more)]
            if _count(variable, *row) >= 0.9 * size >= 1.3 * _count(*row):
                return (anchor, *more)
    return (anchor,) if size >= 1.5 * _count(columns[anchor]) else ()


def _variables(
    ontology: Ontology,
    edges: dict[Term, Edges],
    size: int,
    dimensions: dict[Term, Index],
    anchor: Term,
) -> Index:
    """A number for the variable of each record: by its key, its class or its properties."""
    for hint in (Hint.KEY, Hint.TYPE):
        for predicate in (each for each in edges if ontology.has(each, hint)):
            column = _column(edges[predicate], size)
            if 1 < _count(column) <= size / 2:
                return column
    # Each cube has its own measures. Its name is a better guide, since records may have gaps.
    cubes = [each for each in dimensions if ontology.has(each, Hint.DATA_SET)]
    if cubes and _count(dimensions[cubes[0]]) > 1:
        return dimensions[cubes[0]]
    signature: Index = np.zeros(size, dtype=np.int64)
    measures = [p for p in edges if ontology.is_data(p) and p not in dimensions]
    for predicate in measures:
        signature = _numbered(signature, np.isin(np.arange(size), edges[predicate].sources) * 1)
    if 1 < _count(signature) <= len(measures):
        return signature
    nothing = np.zeros(size, dtype=np.int64)
    if any(not ontology.hints(p) and _count(each) > 0.6 * size for p, each in dimensions.items()):
        return nothing  # a second measurement beside the value: these are cases as they are
    values = [each for predicate, each in edges.items() if ontology.has(predicate, Hint.VALUE)]
    unnamed = [
        column
        for predicate, column in dimensions.items()
        if predicate != anchor
        and not ontology.has(predicate, Hint.WHEN | Hint.SUBJECT)
        and 1 < _count(column) <= size / 5
        and (
            ontology.has(predicate, Hint.MAYBE_KEY)
            or any(sets_the_scale(ontology.graph, edges[predicate], each) for each in values)
        )
    ]
    return max(unnamed, key=_count, default=nothing)


def _spelt_variables(graph: Graph, records: Codes, rows: Index) -> Index:
    """Where the keys do not tell the records apart, their IRIs may."""
    order = np.argsort(rows, kind="stable")
    reach = Reach(Hop(None), None, rows[order].astype(np.int32), records[order])
    variable = np.zeros(len(records), dtype=np.int64)
    for number, at in enumerate(parts_by_spelling(graph, reach).values(), 1):
        variable[order[at]] = number
    return variable


def _column(edges: Edges, size: int) -> Index:
    """A number for each node that is the same for nodes with the same targets."""
    sums = np.zeros(size, dtype=np.int64)
    np.add.at(sums, edges.sources, (edges.targets.astype(np.int64) + 1) ** 3 * 0x9E3779B1)
    return np.unique(sums, return_inverse=True)[1]


def _numbered(*columns: Index) -> Index:
    result = columns[0]
    for column in columns[1:]:
        result = np.unique(paired(result, column), return_inverse=True)[1]
    return result


def _count(*columns: Index) -> int:
    return len(distinct(_numbered(*columns)))
