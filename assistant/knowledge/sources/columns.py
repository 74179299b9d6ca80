"""Turns N-Triples into integer columns, a batch at a time."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assistant.knowledge.sources.arrays import scalar, strings, to_arrow, to_mask, to_numpy
from assistant.knowledge.store import Codes, Triples, concatenate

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
    """Takes whole lines as pyoxigraph writes them."""
    lines = pc.split_pattern(strings([n_triples]), " .\n").flatten()[:-1]
    # An IRI may hold a space, but never an angle bracket.
    subjects, rest = _halves(lines, " <")
    predicates, objects = _halves(rest, "> ")
    coded = [column.dictionary_encode() for column in (subjects, predicates, objects)]
    spelt = [column.dictionary for column in coded]
    spelt[1] = pc.binary_join_element_wise(scalar("<"), spelt[1], scalar(">"), scalar(""))
    terms = pa.concat_arrays(spelt).dictionary_encode()
    if pc.match_substring_regex(terms.dictionary, _WELL_FORMED).false_count:
        raise OpenIriError
    recodings = np.split(to_numpy(terms.indices), np.cumsum([len(each) for each in spelt[:2]]))
    columns = (new[to_numpy(old.indices)] for new, old in zip(recodings, coded, strict=True))
    return Batch(terms.dictionary, Triples(*columns))


def _halves(texts: pa.Array, separator: str) -> tuple[pa.Array, pa.Array]:
    parts = pc.split_pattern(texts, separator, max_splits=1).flatten()
    if len(parts) != 2 * len(texts):
        raise OpenIriError
    firsts = np.arange(0, len(parts), 2)
    return parts.take(to_arrow(firsts)), parts.take(to_arrow(firsts + 1))


class Merger:
    """Joins batches into one, in time and memory that grow linearly."""

    def __init__(self) -> None:
        self.size = 0
        self._terms = strings([])
        self._merged: list[Triples] = []
        self._waiting: list[Batch] = []
        self._waiting_bytes = 0

    def add(self, batch: Batch) -> None:
        if not len(batch.terms):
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
    pairs = _pack(triples.subjects[order], triples.objects[order])
    del order
    starts = np.flatnonzero(np.diff(predicates, prepend=np.int32(-1)))
    for run in np.split(pairs, starts[1:]):
        run.sort()
    new = np.ones(len(pairs), np.bool_)
    np.not_equal(pairs[1:], pairs[:-1], out=new[1:])
    new[starts] = True
    pairs = pairs[new]
    return Triples((pairs >> 32).astype(np.int32), predicates[new], pairs.astype(np.int32))


def sorted_rows(column: Codes) -> Codes:
    """A stable argsort. Sorting plain numbers is several times faster than NumPy's own."""
    keys = _pack(column, np.arange(len(column), dtype=np.int32))
    keys.sort()
    return keys.astype(np.int32)


def _pack(high: Codes, low: Codes) -> NDArray[np.int64]:
    packed = high.astype(np.int64)
    packed <<= 32
    packed |= low
    return packed
