"""Turns N-Triples into integer columns, a batch at a time."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assistant.knowledge.store.arrow_columns import (
    cut_strings,
    scalar,
    strings,
    to_arrow,
    to_mask,
    to_numpy,
)
from assistant.knowledge.store.integer_sets import changes, paired
from assistant.knowledge.store.interface import Codes, Triples, concatenate

_WELL_FORMED = r'^(<[^<>\n]*>|_:.*|".*"(@.*|\^\^<[^<>\n]*>)?|<<\(.*\)>>)$'
_MERGE_BYTES = 1 << 25


class OpenIriError(Exception):
    """An IRI ran on into the text after it. The lenient parser lets that pass."""


@dataclass(frozen=True, eq=False)
class Batch:
    terms: pa.Array
    """The spelling of each code."""
    triples: Triples


def encode(n_triples: bytes) -> Batch:
    """Takes whole lines as pyoxigraph writes them. Terms are told by offsets, and not copied."""
    text = np.frombuffer(n_triples, np.uint8)
    line_ends = np.flatnonzero(text == ord("\n")) + 1
    # An IRI may hold a space, but never an angle bracket.
    predicates = _next(text, "<", np.concatenate([[0], line_ends[:-1]]))
    objects = _next(text, ">", predicates) + 2
    if (objects >= line_ends).any():
        raise OpenIriError
    offsets = np.concatenate([[0], np.column_stack([predicates, objects, line_ends]).ravel()])
    padded = cut_strings(n_triples, offsets).dictionary_encode()
    # xml:lang="" leaves an @ with no language after it.
    terms = pc.ascii_rtrim(padded.dictionary, "@ .\n").dictionary_encode()
    if pc.match_substring_regex(terms.dictionary, _WELL_FORMED).false_count:
        raise OpenIriError
    codes = to_numpy(terms.indices)[to_numpy(padded.indices)]
    return Batch(terms.dictionary, Triples(*codes.reshape(-1, 3).T.copy()))


def _next(text: NDArray[np.uint8], sign: str, starts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where the sign first stands after each start; the end of the text if nowhere."""
    places = np.append(np.flatnonzero(text == ord(sign)), len(text))
    return places[np.searchsorted(places[:-1], starts, side="right")]


class Merger:
    """Joins batches into one, in time and memory that grow linearly."""

    def __init__(self) -> None:
        self.size = 0
        self._terms = strings([])
        self._merged: list[Triples] = []
        self._waiting: list[Batch] = []
        self._waiting_bytes = 0

    def add(self, batch: Batch) -> None:
        if not len(batch.triples.subjects):
            return
        self.size += len(batch.triples.subjects)
        self._waiting.append(batch)
        self._waiting_bytes += batch.terms.nbytes
        if self._waiting_bytes > max(_MERGE_BYTES, 2 * self._terms.nbytes):
            self._merge()

    def finish(self) -> Batch:
        if len(self._waiting) == 1 and not self._merged:
            return self._waiting.pop()
        if self._waiting:
            self._merge()
        return Batch(self._terms, concatenate(self._merged))

    def _merge(self) -> None:
        """Arrow numbers terms as it meets them, so the codes given earlier stay valid."""
        pieces = [self._terms, *(batch.terms for batch in self._waiting)]
        coded = pa.chunked_array(pieces).dictionary_encode()
        recoding = np.concatenate([to_numpy(chunk.indices) for chunk in coded.chunks])
        start = len(self._terms)
        for batch in self._waiting:
            self._merged.append(Triples(*(recoding[start:][column] for column in batch.triples)))
            start += len(batch.terms)
        self._terms = coded.chunk(0).dictionary
        self._waiting, self._waiting_bytes = [], 0


def rename_blank_nodes(batch: Batch, prefix: str) -> Batch:
    """Numbers them in the order of the file, so that labels are the same in every run."""
    is_blank = pc.starts_with(batch.terms, "_:")
    blank = to_mask(is_blank)
    if not blank.any():
        return batch
    subjects, _, objects = batch.triples
    first_seen = np.full(len(blank), 2 * len(subjects))
    for side, column in enumerate((subjects, objects)):
        rows = np.flatnonzero(blank[column])
        np.minimum.at(first_seen, column[rows], 2 * rows + side)
    numbers = to_arrow(first_seen[blank]).cast(pa.large_string())
    labels = pc.binary_join_element_wise(scalar(f"_:{prefix}"), numbers, scalar(""))
    return Batch(pc.replace_with_mask(batch.terms, is_blank, labels), batch.triples)


def sort_distinct(triples: Triples) -> Triples:
    """Each triple once, sorted by predicate, subject and object."""
    order = sorted_rows(triples.predicates)
    predicates = triples.predicates[order]
    pairs = paired(triples.subjects[order], triples.objects[order])
    starts = changes(predicates)
    for run in np.split(pairs, np.flatnonzero(starts)):
        run.sort()
    new = starts | changes(pairs)
    pairs = pairs[new]
    return Triples((pairs >> 32).astype(np.int32), predicates[new], pairs.astype(np.int32))


def sorted_rows(column: Codes) -> Codes:
    """A stable argsort. Sorting plain numbers is several times faster than NumPy's own."""
    keys = paired(column, np.arange(len(column), dtype=np.int32))
    keys.sort()
    return keys.astype(np.int32)
