"""A store of triples held as sorted integer columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assistant.knowledge.sources.interning import Batch, Merger, sort_distinct, sorted_rows
from assistant.knowledge.store.arrow_columns import scalar, to_arrow, to_mask
from assistant.knowledge.store.integer_sets import distinct, ranges
from assistant.knowledge.store.interface import Codes, Triples, concatenate, tally
from assistant.knowledge.store.sampling import sample


class _Index:
    """Finds the rows in which a column holds given terms."""

    def __init__(self, column: Codes, term_count: int) -> None:
        self._order = sorted_rows(column)
        self._sizes = np.bincount(column, minlength=term_count).astype(np.int32)
        self._starts = np.cumsum(self._sizes, dtype=np.int32) - self._sizes

    def rows(self, terms: Codes) -> Codes:
        terms = distinct(terms)
        return self._order[ranges(self._starts[terms], self._sizes[terms])[1]]


@dataclass(frozen=True, eq=False)
class MemoryStore:
    terms: pa.Array
    """The spelling of each code."""
    triples: Triples
    """Distinct, and sorted by predicate, then subject."""
    origin: str = ""
    unit_limit: int | None = None

    def code(self, iri: str) -> int | None:
        found: int = pc.index(self.terms, scalar(f"<{iri}>")).as_py()
        return found if found >= 0 else None

    def spell(self, terms: Codes) -> pa.Array:
        return self.terms.take(to_arrow(np.asarray(terms, np.int32)))

    def is_literal(self, terms: Codes) -> NDArray[np.bool_]:
        return self._literals[terms]

    def predicate_counts(self) -> dict[int, int]:
        return {predicate: len(run.subjects) for predicate, run in self._runs.items()}

    def object_counts(self, predicate: int) -> dict[int, int]:
        return tally(self.having([predicate]).objects)

    def subjects(self, predicate: int, value: int | None = None, limit: int | None = None) -> Codes:
        subjects, _, objects = self.having([predicate])
        found = distinct(subjects if value is None else subjects[objects == value])
        return sample(self, found, limit)

    def outgoing(self, nodes: Codes, predicates: Sequence[int] | None = None) -> Triples:
        if predicates is None:
            return self.triples.pick(self._by_subject.rows(nodes))
        wanted = self._flags(nodes)
        return concatenate([run.pick(wanted[run.subjects]) for run in self._runs_of(predicates)])

    def incoming(self, nodes: Codes, predicates: Sequence[int] | None = None) -> Triples:
        if predicates is None:
            return self.triples.pick(self._by_object.rows(nodes))
        wanted = self._flags(nodes)
        return concatenate([run.pick(wanted[run.objects]) for run in self._runs_of(predicates)])

    def incoming_counts(self, nodes: Codes) -> dict[int, int]:
        return tally(self.triples.predicates[self._by_object.rows(nodes)])

    def having(self, predicates: Sequence[int]) -> Triples:
        return concatenate(self._runs_of(predicates))

    def _flags(self, nodes: Codes) -> NDArray[np.bool_]:
        flags = np.zeros(len(self.terms), np.bool_)
        flags[nodes] = True
        return flags

    def _runs_of(self, predicates: Sequence[int]) -> list[Triples]:
        return [self._runs[each] for each in dict.fromkeys(predicates) if each in self._runs]

    @cached_property
    def _runs(self) -> dict[int, Triples]:
        predicates = self.triples.predicates
        bounds = np.flatnonzero(np.diff(predicates, prepend=np.int32(-1), append=np.int32(-1)))
        return {
            int(predicates[start]): self.triples.pick(slice(start, stop))
            for start, stop in pairwise(bounds)
        }

    @cached_property
    def _by_subject(self) -> _Index:
        return _Index(self.triples.subjects, len(self.terms))

    @cached_property
    def _by_object(self) -> _Index:
        return _Index(self.triples.objects, len(self.terms))

    @cached_property
    def _literals(self) -> NDArray[np.bool_]:
        return to_mask(pc.starts_with(self.terms, '"'))


def store_of(batches: Iterable[Batch]) -> MemoryStore:
    merger = Merger()
    for batch in batches:
        merger.add(batch)
    whole = merger.finish()
    return MemoryStore(whole.terms, sort_distinct(whole.triples))
