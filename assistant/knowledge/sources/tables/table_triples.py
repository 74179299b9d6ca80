"""Spells tables as triples, a column at a time."""

from collections.abc import Iterator, Mapping
from urllib.parse import quote_plus

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.sources.interning import Batch
from assistant.knowledge.sources.tables.key_matching import may_be_key
from assistant.knowledge.sources.tables.source_table import SourceTable, TextColumn
from assistant.knowledge.store.arrow_columns import concatenated, strings, to_arrow, to_numpy
from assistant.knowledge.store.integer_sets import Index
from assistant.knowledge.store.interface import Triples
from assistant.knowledge.store.literals import spelt_literals

LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"
_PLACE = "<http://purl.org/linked-data/cube#order>"


def column_property(heading: str) -> str:
    """Depends on the heading alone, so that findings still apply when a file is renamed."""
    return f"<urn:ontocause:column:{quote_plus(heading, errors='replace').replace('.', '%2E')}>"


def row_nodes(table: SourceTable, number: int) -> pa.Array:
    """They sort in the order of the file, and end in the row's name if the first column has one."""
    first = next(iter(table.columns.values()))
    places = to_arrow(np.arange(1, table.rows + 1)).cast(pa.large_string())
    if first.filled.all() and may_be_key(first.texts) and len(first.texts.unique()) == table.rows:
        names = pc.replace_substring_regex(
            pc.utf8_slice_codeunits(first.texts, 0, 60), r"[^\pL\pN.-]+", "_"
        )
    else:
        names = concatenated("row_", places)
    padded = pc.ascii_lpad(places, len(str(table.rows)), "0")
    return concatenated(f"<urn:ontocause:row:{number}/", padded, "/", names, ">")


class TripleColumns:
    """Gathers the triples about some subjects, whose spellings it holds only once."""

    def __init__(self, subjects: pa.Array) -> None:
        self._terms = [subjects]
        self._size = len(subjects)
        self._triples: list[Triples] = []

    def add(self, rows: Index, predicate: str, terms: pa.Array, at: Index) -> None:
        """For each of the rows, the term at the position beside it."""
        link = self._code(strings([predicate.encode()]))
        objects = self._code(terms) + at
        self._triples.append(Triples(rows, np.full(len(rows), link), objects))  # type: ignore[arg-type]

    def add_cells(self, rows: Index, predicate: str, column: TextColumn, cells: Index) -> None:
        coded = column.texts.dictionary_encode()
        given = column.filled[cells]
        terms = spelt_literals(coded.dictionary, column.datatype)
        self.add(rows[given], predicate, terms, to_numpy(coded.indices)[cells[given]])

    def add_constant(self, rows: Index, predicate: str, term: str) -> None:
        self.add(rows, predicate, strings([term.encode()]), np.zeros_like(rows))

    def batches(self) -> Iterator[Batch]:
        """A term may stand twice in one: merging finds those."""
        if self._triples:
            columns = (
                np.concatenate(each, dtype=np.int32) for each in zip(*self._triples, strict=True)
            )
            yield Batch(pa.concat_arrays(self._terms), Triples(*columns))

    def _code(self, terms: pa.Array) -> int:
        self._terms.append(terms)
        self._size += len(terms)
        return self._size - len(terms)


def described(terms: Mapping[str, str], first_place: int | None = None) -> Iterator[Batch]:
    """Gives each term its label and, from `first_place` on, its place among the columns."""
    triples, every = (
        TripleColumns(strings([each.encode() for each in terms])),
        np.arange(len(terms)),
    )
    labels = strings([each.encode(errors="replace") for each in terms.values()])
    triples.add(every, LABEL, spelt_literals(labels), every)
    if first_place is not None:
        places = to_arrow(first_place + every).cast(pa.large_string())
        triples.add(every, _PLACE, spelt_literals(places), every)
    return triples.batches()
