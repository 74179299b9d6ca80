"""The narrow interface between a source of triples and the walker."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from assistant.model.replies.reply import Reply
from assistant.model.source import Fingerprint

TYPING = (
    "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>",
    "<http://www.wikidata.org/prop/direct/P31>",
)
"""The properties that give a thing's class."""

Codes = NDArray[np.int32]
"""Terms, each as a number from 0 that means something only to its store."""


class Triples(NamedTuple):
    """Distinct triples, as three columns, in no particular order."""

    subjects: Codes
    predicates: Codes
    objects: Codes

    def pick(self, rows: Codes | NDArray[np.bool_] | slice) -> "Triples":
        return Triples(*(column[rows] for column in self))


class Store(Protocol):
    """Calls work on whole columns, so ask for many nodes at once."""

    @property
    def origin(self) -> str:
        """The sources, as a message names them."""

    @property
    def unit_limit(self) -> int | None:
        """The most units to study, for data that came from an endpoint."""

    def code(self, iri: str) -> int | None:
        """None if the store is known not to hold the IRI."""

    def spell(self, terms: Codes) -> pa.Array:
        """Terms as N-Triples spells them: <iri>, _:label, "text", "text"@en, "1"^^<iri>."""

    def is_literal(self, terms: Codes) -> NDArray[np.bool_]: ...

    def predicate_counts(self) -> dict[int, int]:
        """How many triples each predicate has."""

    def object_counts(self, predicate: int) -> dict[int, int]:
        """How many triples of one predicate each object has: the sizes of classes."""

    def subjects(self, predicate: int, value: int | None = None, limit: int | None = None) -> Codes:
        """Distinct subjects. Past `limit`, a sample that depends only on the triples."""

    def outgoing(self, nodes: Codes, predicates: Sequence[int] | None = None) -> Triples: ...

    def incoming(self, nodes: Codes, predicates: Sequence[int] | None = None) -> Triples: ...

    def incoming_counts(self, nodes: Codes) -> dict[int, int]:
        """How many triples `incoming` would give for each predicate, to avoid fetching a hub."""

    def having(self, predicates: Sequence[int]) -> Triples:
        """Every triple of these predicates. Meant for the small ones of the schema."""


@dataclass(frozen=True)
class Loaded:
    store: Store
    fingerprints: tuple[Fingerprint, ...]
    """One for each source, in the order given."""
    files: tuple[Path, ...] = ()
    """Every file that was read; an export never overwrites one."""
    findings: tuple[Path, ...] = ()
    """The files among them that hold exported findings. Those triples are not in the store."""
    remarks: tuple[Reply, ...] = ()
    """What was joined, stacked, sampled or not read."""


def tally(terms: Codes) -> dict[int, int]:
    """How often each term occurs."""
    found, counts = np.unique(terms, return_counts=True)
    return dict(zip(found.tolist(), counts.tolist(), strict=True))


def concatenate(parts: Sequence[Triples]) -> Triples:
    nothing = Triples(*np.empty((3, 0), np.int32))
    return Triples(*(np.concatenate(columns) for columns in zip(nothing, *parts, strict=True)))
