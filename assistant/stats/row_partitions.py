"""Ways of sorting rows into groups, as a label for each row."""

import numpy as np
from numpy.typing import NDArray

from assistant.model.table import Floats, Integers


def dense(labels: Floats | Integers) -> Integers:
    """The same partition, numbered from 0 without holes."""
    if labels.dtype.kind == "i" and 0 <= labels.min() <= labels.max() <= 64 * len(labels):
        whole = labels.astype(np.int64, copy=False)
        return np.asarray(np.cumsum(np.bincount(whole) > 0)[whole] - 1)  # spares a sort
    return np.unique(labels, return_inverse=True)[1].astype(np.int64)


def clusters_of(members: Integers) -> Integers:
    """Numbers the groups from 0, making each row that has none a group of its own."""
    alone = members.max() + 1 + np.arange(len(members))
    return dense(np.where(members < 0, alone, members))


def is_constant_in(values: Floats | NDArray[np.integer], groups: Integers) -> bool:
    sample = np.zeros(groups.max(initial=0) + 1)
    sample[groups] = values
    return bool((sample[groups] == values).all())
