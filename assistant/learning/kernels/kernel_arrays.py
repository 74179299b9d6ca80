"""The arrays that kernels work on. Python allocates them all."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.model.table import Floats, Integers

Codes = NDArray[np.int16]
Flags = NDArray[np.bool_]
Indices = NDArray[np.int32]

ENTRY = "ontocause_kernels"

MOST_VARIABLES = 500
MOST_LEVELS = 32
MOST_ADDITIVE = 10
"""Parents of one additive model."""
MOST_TERMS = 256
"""Of one regression."""
SLOTS = 1 << 21
"""Cells of a table that are told apart; beyond this, some share a slot."""
UNIT = 1 << 20
"""Scores are whole numbers of this part of a nat, so that sums and ties are exact."""

BARRED, ALLOWED, REQUIRED = 0, 1, 2

# A state has a row for each variable; ORDER alone is indexed by position. The parents follow
# PARENTS as bits.
ORDER, KEY, SCORE, PARENTS = 0, 1, 2, 3

# Columns of `Sample.shapes`.
LEVELS, FIRST_TERM, TERMS, VIEW, FIRST_ROW, ROWS = range(6)

# Places in `Sample.settings`: nats for each edge; nats more for each row, for an edge at a number;
# whether the slower local model is weighed too.
EDGE_COST, TOLL, THOROUGH = range(3)


class Sample(NamedTuple):
    """Rows without gaps. A variable is scored on its view: one row for each of its instances."""

    codes: Codes
    """By variable and row, the views one after another."""
    shapes: Integers
    """By variable. LEVELS is 0 for a number."""
    moments: Floats
    """By view, the covariances of all regression terms."""
    keys: Integers
    """By child and parent, random bits; a family's key is their exclusive or with the diagonal."""
    memo: Integers
    """Family scores by key. Threads share it without locks, and an entry may be overwritten."""
    settings: Floats


class Scratch(NamedTuple):
    """One thread's working memory."""

    integers: Indices
    reals: Floats


class Rules(NamedTuple):
    arcs: NDArray[np.int8]
    """By child and parent: BARRED, ALLOWED or REQUIRED."""
    precedes: Flags
    """By earlier and later variable, transitively closed."""
