"""The things that can be the rows of a table: members of a class, or records joined on keys."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from assistant.knowledge.rdf.merged_graph import Graph
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Hop, Reach, Trail, Way, is_list
from assistant.knowledge.rdf.term_labels import language_rank
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.arrow_columns import to_numpy
from assistant.knowledge.store.integer_sets import Index, changes, distinct, locate, union
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.literals import read_literals
from assistant.knowledge.store.rdf_terms import Term, text_of, tidy
from assistant.knowledge.store.sampling import sample
from assistant.knowledge.values.written_dates import read_times
from assistant.model.source import FILE_PROPERTY

BLANK = "[]"
_OF_A_VALUE = Hint.VALUE | Hint.KEY | Hint.MEASURE | Hint.MULTIPLIER


@dataclass(frozen=True)
class Population:
    """The subjects of some predicates, or of one with some classes as its object."""

    predicates: tuple[Term, ...]
    classes: tuple[Term, ...] = ()
    kind: Term | None = None
    """The class that they are named after."""
    keys: tuple[Term, ...] = ()
    """If there are any, the subjects are records, and a row holds all with the same keys."""


@dataclass(frozen=True, eq=False)
class Cases:
    population: Population
    rows: Codes
    """The row of each record, ascending."""
    records: Codes
    keys: tuple[Codes, ...] = ()
    """For each key, its value in each row."""
    is_sample: bool = False
    keyless: int = 0
    """The records that were left out because a key was missing or unreadable."""
    unreadable: tuple[list[Term], ...] = ()
    """For each key, the dates that are none."""

    @property
    def count(self) -> int:
        return int(self.rows[-1]) + 1 if len(self.rows) else 0

    def labels(self, graph: Graph) -> list[str]:
        """An IRI or the keys for each row. A blank node is spelt `BLANK`."""
        if not self.keys:
            terms = graph.store.spell(self.records).to_pylist()
            return [term[1:-1] if term[0] == "<" else BLANK for term in terms]
        columns = [graph.store.spell(each).to_pylist() for each in self.keys]
        texts = [[text_of(term) or BLANK for term in column] for column in columns]
        return list(map(" ".join, zip(*texts, strict=True)))

    def names(self, ontology: Ontology) -> list[str]:
        """What each row is called by its label or name, or by those of its keys. Empty for none."""
        graph, labels = ontology.graph, ontology.labels
        if self.keys:
            columns = [graph.terms(each) for each in self.keys]
            labels.fetch({term for column in columns for term in column})
            return [" ".join(map(labels.level, row)) for row in zip(*columns, strict=True)]
        naming = [each for each in graph.predicates if ontology.has(each, Hint.LABEL | Hint.NAME)]
        found = graph.outgoing(distinct(self.records), naming).at(self.records)
        for predicate in sorted(found, key=lambda each: not ontology.has(each, Hint.LABEL)):
            rows, literals = found[predicate]
            if (
                len(distinct(literals)) >= 0.9 * self.count
                and graph.store.is_literal(literals).all()
            ):
                spelt = zip(graph.store.spell(literals).to_pylist(), rows.tolist(), strict=True)
                best_last = sorted(spelt, key=lambda n: (language_rank(n[0]), n[0]), reverse=True)
                names = {row: tidy(text_of(literal)) for literal, row in best_last}
                return [names.get(row, "") for row in range(self.count)]
        return []


def members(graph: Graph, population: Population, limit: int | None) -> Codes:
    return union(
        graph.subjects(predicate, kind, limit)
        for predicate in population.predicates
        for kind in population.classes or (None,)
    )


def gather(graph: Graph, population: Population, limit: int | None) -> Cases:
    """The rows in the order of their spelling; past `limit`, a sample."""
    if population.keys:
        return _join_records(graph, population, limit)
    nodes = members(graph, population, limit and limit + 1)
    is_sample = limit is not None and len(nodes) > limit
    return cases_of(graph, population, sample(graph.store, nodes, limit), is_sample)


def cases_of(graph: Graph, population: Population, nodes: Codes, is_sample: bool) -> Cases:
    ordered = nodes[np.argsort(_ranks(graph, nodes))]
    return Cases(population, np.arange(len(nodes), dtype=np.int32), ordered, is_sample=is_sample)


def records_of(graph: Graph, population: Population, values: Codes) -> Codes:
    """The records whose first key has one of the values."""
    linked = graph.incoming(values, population.keys[:1]).at(values)
    records = union(edges.targets for edges in linked.values())
    classes = graph.codes(population.classes)
    return union(
        records[edges.sources[np.isin(edges.targets, classes)] if len(classes) else edges.sources]
        for edges in graph.outgoing(records, population.predicates).at(records).values()
    )


def _join_records(graph: Graph, population: Population, limit: int | None) -> Cases:
    values = graph.objects(population.keys[0]) if limit else None
    if values is not None and limit and len(values) > limit:
        records = records_of(graph, population, np.sort(sample(graph.store, values, limit)))
        return join_on_keys(graph, population, records, is_sample=True)
    return join_on_keys(graph, population, members(graph, population, None), is_sample=False)


def join_on_keys(graph: Graph, population: Population, records: Codes, is_sample: bool) -> Cases:
    edges = graph.outgoing(records, population.keys).at(records)
    values = np.full((len(population.keys), len(records)), -1, dtype=np.int32)
    ranks = values.astype(np.int64)
    for index, key in enumerate(population.keys):
        if key in edges:
            sources, targets = edges[key]
            alone = np.bincount(sources)[sources] == 1
            values[index, sources[alone]] = targets[alone]
            ranks[index, sources[alone]] = _key_ranks(graph, targets[alone])
    whole = np.flatnonzero((ranks >= 0).all(axis=0))
    order = whole[np.lexsort(ranks[::-1, whole])]
    first = np.logical_or.reduce([changes(each[order]) for each in ranks])
    rows = (np.cumsum(first) - 1).astype(np.int32)
    keys = tuple(each[order[first]] for each in values)
    unreadable = tuple(
        sorted(graph.terms(distinct(codes[(codes >= 0) & (rank < 0)])))
        for codes, rank in zip(values, ranks, strict=True)
    )
    keyless = len(records) - len(whole)
    return Cases(population, rows, records[order], keys, is_sample, keyless, unreadable)


def row_properties(ontology: Ontology, cases: Cases) -> Iterator[Trail]:
    """What all the records of a row repeat, like a subject's sex in a long table, is the row's."""
    records = Reach(Hop(None), None, cases.rows, cases.records)
    if not is_list(cases.rows):
        return
    for predicate, edges in ontology.graph.outgoing(records.members).at(records.members).items():
        is_data = ontology.is_data(predicate) or predicate == FILE_PROPERTY
        if (
            not is_data
            or predicate in cases.population.keys
            or ontology.has(predicate, _OF_A_VALUE)
        ):
            continue
        pairs, values = records.follow(edges)
        rows = cases.rows[pairs]
        first = changes(rows)
        is_repeated = len(pairs) >= 0.9 * np.isin(cases.rows, rows).sum() and is_list(rows)
        if is_repeated and not (changes(values) & ~first).any():
            row = Reach(Hop(None), None, rows[first], cases.records[pairs[first]])
            yield Trail(row, Hop(Way(predicate)), row.rows, row.nodes, values[first])


def _key_ranks(graph: Graph, values: Codes) -> Index:
    """Dates rank by time, however they are spelt, and a date that is none has the rank -1."""
    terms = distinct(values)
    at = locate(values, terms)
    seconds = read_times(read_literals(graph.store.spell(terms)).texts, universal=True)[at]
    dated = ~np.isnan(seconds)
    if dated.sum() <= 0.7 * len(values):
        return _ranks(graph, terms)[at]
    return np.where(dated, np.searchsorted(distinct(seconds[dated]), seconds), -1)


def _ranks(graph: Graph, nodes: Codes) -> Index:
    return np.argsort(to_numpy(pc.sort_indices(graph.store.spell(nodes))))
