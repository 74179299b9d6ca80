"""How several RDF files stand to one another: of one shape, or with nothing in common."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from assistant.knowledge.sources.interning import Batch
from assistant.knowledge.store.arrow_columns import scalar, to_mask
from assistant.knowledge.store.integer_sets import Index, distinct, distinct_pairs, groups, union
from assistant.knowledge.store.interface import TYPING, Codes

_LEAST_CASES_IN_A_FILE = 3
"""With fewer, the file is a case's name rather than a group of cases."""


def stacked_cases(whole: Batch, file_of: Index) -> tuple[Codes, Codes]:
    """Nodes and their files, for each class that several files describe in the same way.

    `file_of` gives the file of each triple. Nodes without a class count as one class.
    """
    subjects, predicates, objects = whole.triples
    is_typing = np.isin(predicates, [pc.index(whole.terms, scalar(e)).as_py() for e in TYPING])
    described, files = distinct_pairs(subjects, file_of)
    home = np.full(len(whole.terms), -1, np.int32)
    home[described] = files
    home[np.bincount(described, minlength=len(home)) > 1] = -1
    home[subjects[is_typing]] = _only_file(subjects[is_typing], file_of[is_typing], len(home))
    is_schema = to_mask(
        pc.match_substring_regex(whole.terms, r"^<http://www\.w3\.org/(1999|200[0-4])/")
    )
    kind_of = np.full(len(home), -1, np.int32)
    own_kind = is_typing & ~is_schema[objects]
    kind_of[subjects[is_typing]] = -2
    kind_of[subjects[own_kind]] = objects[own_kind]
    is_data = ~is_typing & ~is_schema[predicates] & (home[subjects] == file_of)
    rows = np.flatnonzero(is_data & (kind_of[subjects] != -2))
    found = [
        subjects[
            chosen[
                np.isin(
                    file_of[chosen], _alike(subjects[chosen], predicates[chosen], file_of[chosen])
                )
            ]
        ]
        for chosen in (rows[at] for _, at in groups(kind_of[subjects[rows]]))
    ]
    nodes = union(found)
    return nodes, home[nodes]


def _only_file(nodes: Codes, files: Index, size: int) -> Codes:
    """For each of the nodes, -1 if it stands beside several files."""
    counts = np.bincount(distinct_pairs(nodes, files)[0], minlength=size)
    return np.where(counts[nodes] == 1, files, -1).astype(np.int32)


def _alike(subjects: Codes, predicates: Codes, files: Index) -> list[int]:
    """The files that use most of the same properties as the largest does, if there are several."""
    holders, used = distinct_pairs(files, predicates)
    shapes = {file: set(used[at].tolist()) for file, at in groups(holders)}
    usual = shapes[int(np.bincount(files).argmax())]
    alike = [file for file, each in shapes.items() if 2 * len(each & usual) > len(each | usual)]
    is_stack = 1 < len(alike) <= len(distinct(subjects)) / _LEAST_CASES_IN_A_FILE
    return alike if is_stack else []


def unlinked_files(whole: Batch, file_of: Index, findings: Sequence[int]) -> list[int]:
    """Those that no shared terms tie to the largest. Numbers and W3C terms tie nothing."""
    is_common = r'^<http://www\.w3\.org/(1999|200[0-4])/|^"[-+\d.]*"|^".*"\^\^'
    telling = ~to_mask(pc.match_substring_regex(whole.terms, is_common))
    terms, files = distinct_pairs(np.concatenate(whole.triples), np.tile(file_of, 3))
    shared = telling[terms] & (np.bincount(terms)[terms] > 1)
    terms, files = terms[shared], files[shared]
    linked, size = np.array([np.bincount(file_of).argmax()]), 0
    while len(linked) > size:
        size = len(linked)
        linked = union([linked, files[np.isin(terms, terms[np.isin(files, linked)])]])
    return sorted(set(distinct(file_of).tolist()) - set(linked.tolist()) - set(findings))
