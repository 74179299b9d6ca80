"""Set operations and joins on columns of integers."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from assistant.knowledge.store.interface import Codes

Index = NDArray[np.int32] | NDArray[np.int64]
Mask = NDArray[np.bool_]
Item = TypeVar("Item", bound=np.generic)


def changes(ordered: NDArray[Item]) -> Mask:
    """Where each run of equal values starts."""
    starts = np.ones(len(ordered), dtype=np.bool_)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def distinct(values: NDArray[Item]) -> NDArray[Item]:
    """Several times quicker than np.unique, which hashes."""
    ordered = np.sort(values)
    return ordered[changes(ordered)]


def union(parts: Iterable[Index]) -> Codes:
    return distinct(np.concatenate([np.empty(0, np.int32), *parts], dtype=np.int32))


def paired(first: Index, second: Index) -> NDArray[np.int64]:
    """One number for each pair, in the order of the pairs."""
    keys: NDArray[np.int64] = first.astype(np.int64) << 32 | second.astype(np.int64)
    return keys


def distinct_pairs(first: Index, second: Index) -> tuple[Codes, Codes]:
    keys = distinct(paired(first, second))
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


def ranges(starts: Index, lengths: Index) -> tuple[Index, Index]:
    """Every position in every range, with the number of its range."""
    if lengths.max(initial=0) <= 1:
        owners = np.flatnonzero(lengths)
        return owners, starts[owners]
    owners = np.repeat(np.arange(len(starts)), lengths)
    ends = np.cumsum(lengths, dtype=np.int64)
    return owners, np.arange(len(owners)) + (starts - ends + lengths)[owners]


def join(left: Index, ordered_right: Index) -> tuple[Index, Index]:
    """The positions of equal values on the two sides, in the order of the left."""
    starts = np.searchsorted(ordered_right, left)
    return ranges(starts, np.searchsorted(ordered_right, left, side="right") - starts)


def locate(values: Index, ordered: Index) -> Index:
    """Each value's position among distinct sorted ones, or -1."""
    if not len(ordered):
        return np.full(len(values), -1)
    positions = np.searchsorted(ordered, values).clip(max=len(ordered) - 1)
    return np.where(ordered[positions] == values, positions, -1)


def groups(keys: Index) -> Iterator[tuple[int, Index]]:
    """Each key with its positions, which keep their order."""
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(changes(keys[order]))
    return zip(keys[order[starts]].tolist(), np.split(order, starts[1:]), strict=False)


def numbered_by_appearance(keys: NDArray[Item], present: Mask) -> NDArray[np.int64]:
    """Numbers from 0 in place of the keys, and -1 where there is none."""
    _, first, inverse = np.unique(keys[present], return_index=True, return_inverse=True)
    numbers = np.full(len(keys), -1, dtype=np.int64)
    numbers[present] = np.argsort(np.argsort(first))[inverse]
    return numbers
