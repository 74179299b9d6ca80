"""An order of columns, levels and rows that depends on the values alone.

Seeded choices then fall alike whatever the attributes are called and however the rows came.
"""

import numpy as np
from numpy.typing import NDArray

from assistant.model.table import Column, Integers, Kind, Table

Hashes = NDArray[np.uint64]

_ROUNDS = 2


def _scramble(values: Hashes) -> Hashes:
    values = (values ^ (values >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9) + np.uint64(1)
    return (values ^ (values >> np.uint64(29))) * np.uint64(0x94D049BB133111EB)


def _label_hashes(labels: Integers, rows: Hashes) -> Hashes:
    """Each row's label (-1 for none), known only by the rows that share it."""
    sums = np.zeros(labels.max(initial=0) + 2, dtype=np.uint64)
    np.add.at(sums, labels, rows)
    sums[-1] = 0
    return _scramble(sums)[labels]


def labels_of(column: Column) -> Integers:
    return np.nan_to_num(column.values, nan=-1).astype(np.int64)


def _cell_hashes(column: Column, rows: Hashes) -> Hashes:
    if column.kind is Kind.CATEGORY:
        return _label_hashes(labels_of(column), rows)
    # Single precision, since a mean's last digits depend on the order of its terms.
    with np.errstate(over="ignore"):
        rounded = np.nan_to_num(column.values + 0.0, nan=np.pi).astype(np.float32)
    return _scramble(rounded.view(np.uint32).astype(np.uint64))


def canonical_order(table: Table) -> tuple[tuple[str, ...], Integers]:
    """The names and the rows, in order. Only columns that mirror each other go by name."""
    rows = np.ones(table.rows, dtype=np.uint64)
    marks: dict[str, int] = {}
    partitions = [each.members for each in table.groupings]
    partitions += [each.owners for each in table.columns if each.owners is not None]
    for _ in range(_ROUNDS):
        refined = rows.copy()
        for column in table.columns:
            cells = _cell_hashes(column, rows)
            mark = _scramble(cells ^ rows).sum()
            marks[column.name] = int(mark)
            refined += _scramble(cells + mark)
        for labels in partitions:
            refined += _label_hashes(labels, rows)
        rows = _scramble(refined)
    order = np.argsort(rows) if table.clock is None else np.lexsort((table.clock, rows))
    return tuple(sorted(marks, key=lambda name: (marks[name], name))), order


def renumber(labels: Integers) -> Integers:
    """Labels from 0, the commonest first and then by first appearance; -1 stays."""
    known = np.flatnonzero(labels >= 0)
    counts = np.bincount(labels[known], minlength=1)
    first = np.full(len(counts), len(labels))
    np.minimum.at(first, labels[known], known)
    places = np.argsort(np.lexsort((first, -counts)))
    return np.where(labels >= 0, places[labels], -1)
