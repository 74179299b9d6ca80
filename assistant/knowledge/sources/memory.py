"""A store of triples held as sorted integer columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assistant.knowledge.store import Codes, Triples, tally


@dataclass(frozen=True, eq=False)
class MemoryStore:
    terms: pa.Array
    """The spelling of each code."""
    triples: Triples
    """Distinct, and sorted by subject."""

    @property
    def unit_limit(self) -> None:
        return None

    def code(self, iri: str) -> int | None:
        found: int = pc.index(self.terms, f"<{iri}>").as_py()
        return found if found >= 0 else None

    def spell(self, terms: Codes) -> pa.Array:
        return self.terms.take(terms)

    def is_literal(self, terms: Codes) -> NDArray[np.bool_]:
        return self._literals[terms]

    def predicate_counts(self) -> dict[int, int]:
        return tally(self.triples.predicates)

    def object_counts(self, predicate: int) -> dict[int, int]:
        return tally(self.triples.objects[self.triples.predicates == predicate])

    def subjects(self, predicate: int, value: int | None = None, limit: int | None = None) -> Codes:
        rows = self.triples.predicates == predicate
        if value is not None:
            rows &= self.triples.objects == value
        found = np.unique(self.triples.subjects[rows])
        return found[:limit]

    def outgoing(self, nodes: Codes, predicates: Sequence[int] | None = None) -> Triples:
        return self._pick(np.isin(self.triples.subjects, nodes, kind="table"), predicates)

    def incoming(self, nodes: Codes, predicates: Sequence[int] | None = None) -> Triples:
        return self._pick(np.isin(self.triples.objects, nodes, kind="table"), predicates)

    def incoming_counts(self, nodes: Codes) -> dict[int, int]:
        return tally(self.incoming(nodes).predicates)

    def having(self, predicates: Sequence[int]) -> Triples:
        return self._pick(np.ones(len(self.triples.subjects), bool), predicates)

    def _pick(self, rows, predicates):
        if predicates is not None:
            rows &= np.isin(self.triples.predicates, np.array(predicates, np.int32))
        return Triples(*(column[rows] for column in self.triples))

    @cached_property
    def _literals(self) -> NDArray[np.bool_]:
        return np.asarray(pc.starts_with(self.terms, '"'))
