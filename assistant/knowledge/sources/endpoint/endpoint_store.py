"""The store of an endpoint, joined with triples that are held in memory."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from assistant.knowledge.sources.endpoint.remote import Remote
from assistant.knowledge.sources.endpoint.sparql_results import Row
from assistant.knowledge.sources.interning import sort_distinct
from assistant.knowledge.sources.memory_store import MemoryStore
from assistant.knowledge.store.arrow_columns import strings
from assistant.knowledge.store.integer_sets import union
from assistant.knowledge.store.interface import Codes, Triples, concatenate
from assistant.knowledge.store.sampling import sample
from assistant.model.progress import Monitor


class EndpointStore:
    """The local terms keep their codes, and the server's get the next ones as they arrive."""

    def __init__(self, remote: Remote, local: MemoryStore, unit_limit: int) -> None:
        self.unit_limit = unit_limit
        self.origin = remote.dataset.client.location
        self._remote = remote
        self._local = local
        self._spellings: list[str] = local.terms.to_pylist()
        self._codes = {spelling: code for code, spelling in enumerate(self._spellings)}
        self._fetched = concatenate([])
        self._asked: dict[str, dict[int | None, set[int]]] = {
            end: defaultdict(set) for end in ("s", "o")
        }
        """For each end and predicate (None for all), the nodes whose triples have been fetched."""

    def report_to(self, monitor: Monitor) -> None:
        self._remote.dataset.client.monitor = monitor

    def code(self, iri: str) -> int:
        return self._code(f"<{iri}>")

    def spell(self, terms: Codes) -> pa.Array:
        return strings([spelling.encode() for spelling in self._spelt(terms)])

    def is_literal(self, terms: Codes) -> NDArray[np.bool_]:
        return np.array([spelling[0] == '"' for spelling in self._spelt(terms)], np.bool_)

    def predicate_counts(self) -> dict[int, int]:
        return self._sum(self._remote.predicate_counts, self._local.predicate_counts())

    def object_counts(self, predicate: int) -> dict[int, int]:
        remote = self._remote.object_counts(self._spellings[predicate])
        return self._sum(remote, self._local.object_counts(predicate))

    def subjects(self, predicate: int, value: int | None = None, limit: int | None = None) -> Codes:
        spelt = None if value is None else self._spellings[value]
        remote = self._remote.subjects(self._spellings[predicate], spelt, limit)
        found = union([self._coded(sorted(remote)), self._local.subjects(predicate, value)])
        return sample(self, found, limit)

    def outgoing(self, nodes: Codes, predicates: Sequence[int] | None = None) -> Triples:
        remote = self._links("s", nodes[~self.is_literal(nodes)], predicates)
        return _join(remote, self._local.outgoing(self._held(nodes), predicates))

    def incoming(self, nodes: Codes, predicates: Sequence[int] | None = None) -> Triples:
        remote = self._links("o", nodes, predicates)
        return _join(remote, self._local.incoming(self._held(nodes), predicates))

    def incoming_counts(self, nodes: Codes) -> dict[int, int]:
        remote = self._remote.incoming_counts(set(self._spelt(nodes)))
        return self._sum(remote, self._local.incoming_counts(self._held(nodes)))

    def having(self, predicates: Sequence[int]) -> Triples:
        rows = self._remote.having(self._spelt(predicates))
        return _join(self._triples(rows), self._local.having(predicates))

    def _links(self, end: str, nodes: Codes, predicates: Sequence[int] | None) -> Triples:
        """Asks only about what it has not asked before: the walker comes by many nodes again."""
        asked = self._asked[end]
        wanted = [None] if predicates is None else predicates
        unseen = set(nodes.tolist()) - asked[None]
        if new := set().union(*(unseen - asked[each] for each in wanted)):
            spelt = None if predicates is None else self._spelt(predicates)
            rows = self._remote.links(end, set(self._spelt(list(new))), spelt)
            self._fetched = concatenate([self._fetched, self._triples(rows)])
            for each in wanted:
                asked[each] |= new
        subjects, _, objects = self._fetched
        found = self._fetched.pick(
            np.isin(subjects if end == "s" else objects, nodes, kind="table")
        )
        return found if predicates is None else found.pick(np.isin(found.predicates, predicates))

    def _code(self, spelling: str) -> int:
        code = self._codes.setdefault(spelling, len(self._spellings))
        if code == len(self._spellings):
            self._spellings.append(spelling)
        return code

    def _coded(self, spellings: Iterable[str]) -> Codes:
        return np.fromiter(map(self._code, spellings), np.int32)

    def _spelt(self, terms: Codes | Sequence[int]) -> list[str]:
        return [self._spellings[code] for code in np.asarray(terms).tolist()]

    def _held(self, nodes: Codes) -> Codes:
        return nodes[nodes < len(self._local.terms)]

    def _triples(self, rows: list[Row]) -> Triples:
        return Triples(*self._coded(term for row in rows for term in row).reshape(-1, 3).T)

    def _sum(self, remote: Mapping[str, int], local: dict[int, int]) -> dict[int, int]:
        coded = {self._code(spelling): count for spelling, count in remote.items()}
        return dict(Counter(coded) + Counter(local))


def _join(remote: Triples, local: Triples) -> Triples:
    return sort_distinct(concatenate([remote, local]))
