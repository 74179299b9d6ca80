"""The arrays that kernels work on. Python allocates them all."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.model.table import Floats, Integers

Codes = NDArray[np.int16]
Flags = NDArray[np.bool_]
Indices = NDArray[np.int32]

ENTRY = "ontocause_kernels"
BUILDING = "ONTOCAUSE_BUILDING_KERNELS"
"""Set in the environment of the process that compiles them to stand alone."""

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

MOST_PRODUCTS = 2
"""Pairs of parents whose product is tried, for one child."""

BARRED, ALLOWED, REQUIRED = 0, 1, 2

# A state has a row for each variable; ORDER alone is indexed by position. The parents follow
# PARENTS as bits.
ORDER, KEY, SCORE, PARENTS = 0, 1, 2, 3

# Columns of `Sample.shapes`.
LEVELS, FIRST_TERM, TERMS, VIEW, FIRST_ROW, ROWS = range(6)

# Places in `Sample.settings`: nats for each edge; nats more for each row, for an edge at a number;
# which local models are weighed.
EDGE_COST, TOLL, MODELS = range(3)

# Straight regression alone, even for categories; all but the slow additive logit; all.
STRAIGHT, ROUGH, THOROUGH = range(3)

# Rows of a climb's notes: variables still to be moved; working space; the state of the random
# numbers; variables at which shakes start.
PENDING, GAINS, SEED, FOCUS = range(4)

# Places in `Scratch.effort`.
WORK_LEFT, SHAKES = range(2)


class Sample(NamedTuple):
    """Rows without gaps. A variable is scored on its view: one row for each of its instances."""

    codes: Codes
    """By variable and row, the views one after another."""
    shapes: Integers
    """By variable. LEVELS is 0 for a number."""
    moments: Floats
    """By view, the covariances of all regression terms."""
    products: Integers
    """By child and product: its two parents and its term, or -1."""
    keys: Integers
    """By child and parent, random bits; a family's key is their exclusive or with the diagonal."""
    memo: Integers
    """Family scores by key. Threads share it without locks, and an entry may be overwritten."""
    settings: Floats


class Scratch(NamedTuple):
    """One thread's working memory."""

    integers: Indices
    reals: Floats
    effort: Integers
    """What a climb may still spend. A score costs the same whether or not it was kept."""


class Rules(NamedTuple):
    arcs: NDArray[np.int8]
    """By child and parent: BARRED, ALLOWED or REQUIRED."""
    precedes: Flags
    """By earlier and later variable, transitively closed."""


ARGUMENTS = (
    *((np.int16, 2), (np.int64, 2), (np.float64, 3), (np.int64, 3)),
    *((np.int64, 2), (np.int64, 2), (np.float64, 1)),
    *((np.int32, 1), (np.float64, 1), (np.int64, 1)),
    (np.bool_, 1),
    (np.int64, 3),
    *((np.int8, 2), (np.bool_, 2), (np.int64, 2)),
)
"""The type and dimensions of each array that the entry point takes: a sample, a scratch, the flag
that stops it and the states; and for a climb, the rules and the notes."""
