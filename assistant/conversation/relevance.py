"""Chooses the attributes that bear on a question, where there are too many to study them all."""

from collections.abc import Collection, Sequence

import numpy as np

from assistant.model.table import Column, Floats, Kind, Table

CHOSEN = 60
"""Room for the common causes of a pair, and few enough to learn in a second or two."""
_MOST_ROWS = 5_000
_MOST_LEVELS = 8


def most_relevant(
    table: Table, names: Sequence[str], asked: Sequence[str], kept: Collection[str]
) -> tuple[str, ...]:
    """`kept`, and the attributes most associated with the `asked` ones, in the order of `names`.

    This is sure independence screening (Fan and Lv, 2008). Associations with the two closest
    asked attributes multiply, as a common cause's bias does; half the places go by that product
    and half by the closest alone.
    """
    rows = slice(None, None, 1 + table.rows // _MOST_ROWS)
    targets = [_standardised(table[name], rows) for name in asked]
    others = [name for name in names if name not in kept]
    association = np.zeros((len(others), len(targets)))
    for index, name in enumerate(others):
        terms = _standardised(table[name], rows)
        association[index] = [np.abs(terms.T @ target).max(initial=0) for target in targets]
    association.sort(axis=1)
    chosen = set(kept)
    for score in (association[:, -2:].prod(axis=1), association[:, -1]):
        ranked = (others[index] for index in np.argsort(-score, kind="stable"))
        chosen.update([name for name in ranked if name not in chosen][: CHOSEN // 2])
    return tuple(name for name in names if name in chosen)


def _standardised(column: Column, rows: slice) -> Floats:
    """Ranks, or an indicator for each common level; centred, of length 1, and 0 at gaps."""
    values = column.values[rows]
    present = ~np.isnan(values)
    _, codes, counts = np.unique(values[present], return_inverse=True, return_counts=True)
    if column.kind is Kind.CATEGORY:
        known = codes[:, None] == np.argsort(-counts, kind="stable")[:_MOST_LEVELS]
    else:
        known = (counts.cumsum() - counts / 2)[codes, None]
    terms = np.zeros((len(values), known.shape[1]))
    terms[present] = known - known.sum(axis=0) / max(len(known), 1)
    scaled: Floats = terms / np.maximum(np.linalg.norm(terms, axis=0), 1e-12)
    return scaled
