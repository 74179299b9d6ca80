"""The store of an endpoint, joined with triples that are held in memory."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from assistant.knowledge.arrays import union
from assistant.knowledge.sources.arrow import strings
from assistant.knowledge.sources.columns import sort_distinct
from assistant.knowledge.sources.endpoint.answers import Row
from assistant.knowledge.sources.endpoint.remote import Remote
from assistant.knowledge.sources.memory import MemoryStore
from assistant.knowledge.sources.sampling import sample
from assistant.knowledge.store import Codes, Triples, concatenate
from assistant.model.progress import Monitor


class EndpointStore:
    """The local terms keep their codes, and the server's get the next ones as they arrive."""

    def __init__(self, remote: Remote, local: MemoryStore, unit_limit: int) -> None:
        self.unit_limit = unit_limit
        self._remote = remote
        self._local = local
        self._spellings: list[str] = local.terms.to_pylist()
        self._codes = {spelling: code for code, spelling in enumerate(self._spellings)}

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
        subjects = {each for each in self._spelt(nodes) if each[0] != '"'}
        rows = self._remote.links("s", subjects, self._predicates(predicates))
        return self._join(rows, self._local.outgoing(self._held(nodes), predicates))

    def incoming(self, nodes: Codes, predicates: Sequence[int] | None = None) -> Triples:
        rows = self._remote.links("o", set(self._spelt(nodes)), self._predicates(predicates))
        return self._join(rows, self._local.incoming(self._held(nodes), predicates))

    def incoming_counts(self, nodes: Codes) -> dict[int, int]:
        remote = self._remote.incoming_counts(set(self._spelt(nodes)))
        return self._sum(remote, self._local.incoming_counts(self._held(nodes)))

    def having(self, predicates: Sequence[int]) -> Triples:
        rows = self._remote.having(self._spelt(predicates))
        return self._join(rows, self._local.having(predicates))

    def _code(self, spelling: str) -> int:
        code = self._codes.setdefault(spelling, len(self._spellings))
        if code == len(self._spellings):
            self._spellings.append(spelling)
        return code

    def _coded(self, spellings: Iterable[str]) -> Codes:
        return np.fromiter(map(self._code, spellings), np.int32)

    def _spelt(self, terms: Codes | Sequence[int]) -> list[str]:
        return [self._spellings[code] for code in np.asarray(terms).tolist()]

    def _predicates(self, predicates: Sequence[int] | None) -> list[str] | None:
        return None if predicates is None else self._spelt(predicates)

    def _held(self, nodes: Codes) -> Codes:
        return nodes[nodes < len(self._local.terms)]

    def _join(self, rows: list[Row], local: Triples) -> Triples:
        remote = self._coded(term for row in rows for term in row).reshape(-1, 3)
        return sort_distinct(concatenate([Triples(*remote.T), local]))

    def _sum(self, remote: Mapping[str, int], local: dict[int, int]) -> dict[int, int]:
        coded = {self._code(spelling): count for spelling, count in remote.items()}
        return dict(Counter(coded) + Counter(local))
