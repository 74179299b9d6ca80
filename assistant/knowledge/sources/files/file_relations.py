"""How several RDF files stand to one another: of one shape, or with nothing in common."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from assistant.knowledge.sources.interning import Batch
from assistant.knowledge.store.arrow_columns import scalar, to_arrow, to_mask
from assistant.knowledge.store.integer_sets import (
    Index,
    Mask,
    distinct,
    distinct_pairs,
    groups,
    union,
)
from assistant.knowledge.store.interface import TYPING, Codes

_LEAST_CASES_IN_A_FILE = 3
"""With fewer, the file is a case's name rather than a group of cases."""
_SCHEMA = (
    r"^<http://www\.w3\.org/(1999|200[0-4])/"
    r"|^<http://purl\.org/linked-data/cube#(component|dimension|measure|attribute|order)"
)
"""RDF, RDFS, OWL, XML Schema, SKOS, and the terms that lay out a data cube."""
_NUMBER_OR_DATE = r'^"[-+\d.]*"|^".*"\^\^'
_NO_FILE = -1
_NO_CLASS, _SCHEMA_CLASS = -1, -2


class FileRelations:
    def __init__(self, whole: Batch, sizes: list[int]) -> None:
        """`sizes` says how many triples each file has, in the order in which they were merged."""
        self._whole, self._sizes = whole, sizes
        self._file_of = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def stacked_cases(self) -> tuple[Codes, Codes]:
        """Nodes and their files, for each class that several files describe in the same way.

        Nodes without a class count as one class.
        """
        subjects, predicates, objects = self._whole.triples
        is_schema = self._matching(np.concatenate([distinct(predicates), self._classes]), _SCHEMA)
        is_data = ~self._is_typing & ~is_schema[predicates]
        if not (is_data & self._is_shared[predicates]).any():
            return subjects[:0], subjects[:0]
        home = self._only_file(subjects, self._file_of)
        typed, kinds = subjects[self._is_typing], objects[self._is_typing]
        home[typed] = self._only_file(typed, self._file_of[self._is_typing])[typed]
        kind_of = np.full(len(home), _NO_CLASS, np.int32)
        kind_of[typed] = _SCHEMA_CLASS
        np.maximum.at(kind_of, typed[~is_schema[kinds]], kinds[~is_schema[kinds]])
        at_home = home[subjects] == self._file_of
        rows = np.flatnonzero(is_data & at_home & (kind_of[subjects] != _SCHEMA_CLASS))
        nodes = union(self._in_alike_files(rows[at]) for _, at in groups(kind_of[subjects[rows]]))
        return nodes, home[nodes]

    def unlinked(self, findings: list[int]) -> list[int]:
        """Those outside the largest set of files that share terms. Numbers and OWL tie nothing."""
        common = self._matching(np.flatnonzero(self._is_shared), f"{_SCHEMA}|{_NUMBER_OR_DATE}")
        ties = self._is_shared & ~common
        used = [
            (column[ties[column]], self._file_of[ties[column]]) for column in self._whole.triples
        ]
        terms, files = distinct_pairs(*map(np.concatenate, zip(*used, strict=True)))
        least = np.arange(len(self._sizes))
        while True:
            of_term = np.full(len(ties), len(least))
            np.minimum.at(of_term, terms, least[files])
            if (of_term[terms] == least[files]).all():
                break
            np.minimum.at(least, files, of_term[terms])
        data = [each for each, size in enumerate(self._sizes) if size and each not in findings]
        largest = np.bincount(least[data], minlength=1).argmax()
        return [each for each in data if least[each] != largest]

    @cached_property
    def _is_typing(self) -> Mask:
        codes = [pc.index(self._whole.terms, scalar(each)).as_py() for each in TYPING]
        return np.isin(self._whole.triples.predicates, codes)

    @property
    def _classes(self) -> Codes:
        return distinct(self._whole.triples.objects[self._is_typing])

    @cached_property
    def _is_shared(self) -> Mask:
        """For each term, whether several files use it."""
        last = np.zeros(len(self._whole.terms), np.int32)
        for column in self._whole.triples:
            np.maximum.at(last, column, self._file_of)
        shared = np.zeros(len(last), np.bool_)
        for column in self._whole.triples:
            shared[column[last[column] != self._file_of]] = True
        return shared

    def _matching(self, among: Index, pattern: str) -> Mask:
        """For each term. Only some are tried."""
        found = np.zeros(len(self._whole.terms), np.bool_)
        spelt = self._whole.terms.take(to_arrow(among))
        found[among] = to_mask(pc.match_substring_regex(spelt, pattern))
        return found

    def _only_file(self, nodes: Codes, files: Codes) -> Codes:
        """For each term, the one file that it stands beside."""
        home = np.full(len(self._whole.terms), _NO_FILE, np.int32)
        home[nodes] = files
        home[nodes[home[nodes] != files]] = _NO_FILE
        return home

    def _in_alike_files(self, rows: Index) -> Codes:
        """The subjects of those files that vary in much the same properties as the largest does.

        Constant ones do not count: cubes of different measures share those.
        """
        subjects, predicates, objects = self._whole.triples.pick(rows.astype(np.int32))
        files = self._file_of[rows]
        shapes = {
            file: {used for used, at in groups(predicates[own]) if np.ptp(objects[own[at]])}
            for file, own in groups(files)
        }
        usual = shapes[int(np.bincount(files).argmax())]
        alike = [file for file, each in shapes.items() if 2 * len(each & usual) > len(each | usual)]
        nodes = distinct(subjects[np.isin(files, alike)])
        return nodes if 1 < len(alike) <= len(nodes) / _LEAST_CASES_IN_A_FILE else nodes[:0]
