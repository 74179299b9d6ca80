"""Family scores of one table without gaps, kept for as long as it is studied."""

import threading
from copy import copy
from functools import cache, cached_property
from math import log

import numpy as np

from assistant.learning.encoding import Data
from assistant.learning.kernels import layout
from assistant.learning.kernels.layout import Flags, Sample, Scratch
from assistant.learning.kernels.machine import score_families
from assistant.learning.workers import THREADS, Job
from assistant.model.table import Floats, Integers

SKETCH_ROWS = 15_000
_CHUNK = 8192
KNOBS = np.array(
    [1.0, 1.0, 0.03, 4.0, 6, 1.5, 4, 0, 4, 1.0, 1.0, 1.0, 8.0, 0.3, 0, 2, 3, 2, 4] + [0] * 20
)


def edge_cost(variables: int) -> float:
    """Nats that an edge must earn: the more pairs there are, the more look linked by chance."""
    return KNOBS[0] * log(max(variables, 5))


@cache
def _keys(variables: int) -> Integers:
    return np.random.default_rng(0).integers(1, 1 << 63, (variables, variables))


class Scorer:
    def __init__(self, data: Data, among: int = 0, memo_size: int = 16) -> None:
        """`among` is how many variables the study has, if these are only some of them."""
        self.data = data
        self.cost = edge_cost(among or len(data.variables))
        self.size = len(data.variables)
        self.sample = _sample(data, self.cost, memo_size)
        self._local = threading.local()

    @property
    def scratch(self) -> Scratch:
        """The calling thread's own. Pages that are never touched cost nothing."""
        if not hasattr(self._local, "scratch"):
            rows, levels = self.data.rows, int(self.sample.shapes[:, layout.LEVELS].max())
            tables = min(rows, layout.SLOTS) * (2 * levels + 2)
            self._local.scratch = Scratch(
                np.zeros(
                    self.size + layout.SLOTS + (layout.MOST_ADDITIVE + 2) * rows, dtype=np.int32
                ),
                np.empty(tables + (layout.MOST_TERMS + 1) * layout.MOST_TERMS),
            )
        scratch: Scratch = self._local.scratch
        return scratch

    @cached_property
    def rough(self) -> "Scorer":
        """Scores without the slower local models: enough to find the way."""
        rough = copy(self)
        rough.sample = self.sample._replace(memo=np.zeros_like(self.sample.memo), thorough=0)
        return rough

    @cached_property
    def sketch(self) -> "Scorer":
        """Scores of the first rows of a long table, which are as good as a random draw."""
        return Scorer(self.data.take(np.arange(SKETCH_ROWS)), memo_size=len(self.sample.memo))

    def pack(self, children: Integers, parents: Flags) -> Integers:
        """Families as rows of a state, not yet scored."""
        words = -(-self.size // 64)
        families = np.zeros((len(children), layout.PARENTS + words), dtype=np.int64)
        keys = self.sample.keys
        families[:, layout.ORDER] = children
        families[:, layout.KEY] = keys[children, children]
        rows, members = np.nonzero(parents)
        np.bitwise_xor.at(families[:, layout.KEY], rows, keys[children[rows], members])
        np.bitwise_or.at(families, (rows, layout.PARENTS + (members >> 6)), 1 << (members & 63))
        return families

    def unpack(self, families: Integers) -> Flags:
        members = np.arange(self.size)
        parents: Flags = families[:, layout.PARENTS + (members >> 6)] >> (members & 63) & 1 == 1
        return parents

    def scores(self, children: Integers, parents: Flags, job: Job) -> Floats:
        """In nats, for each child with its row of parents."""
        families = self.pack(children, parents)

        def score(part: Integers) -> None:
            score_families(self.sample, self.scratch, part, job.stop)

        if len(families) * self.data.rows < 1_000_000:
            score(families)
        else:
            job.map(score, np.array_split(families, 2 * THREADS))
        return families[:, layout.SCORE] / layout.UNIT

    def gains(self, parents: Flags, wanted: Flags, job: Job) -> Floats:
        """By child and parent, what each wanted arc adds to the child's other parents."""
        children, others = np.nonzero(wanted)
        changed = parents[children]
        changed[np.arange(len(children)), others] ^= True
        now = self.scores(np.arange(self.size), parents, job)
        gains = np.full(parents.shape, -np.inf)
        gains[children, others] = self.scores(children, changed, job) - now[children]
        return np.where(parents & wanted, -gains, gains)


def _sample(data: Data, cost: float, memo_size: int) -> Sample:
    views, view_of = _views(data)
    lengths = np.array([view.rows for view in views])
    numbers = any(not variable.levels for variable in data.variables)
    terms = np.array([variable.terms.shape[1] for variable in data.variables])
    shapes = np.empty((len(terms), 6), dtype=np.int64)
    shapes[:, layout.LEVELS] = [variable.levels for variable in data.variables]
    shapes[:, layout.FIRST_TERM] = np.cumsum(terms) - terms
    shapes[:, layout.TERMS] = terms
    shapes[:, layout.VIEW] = view_of
    shapes[:, layout.FIRST_ROW] = (np.cumsum(lengths) - lengths)[view_of]
    shapes[:, layout.ROWS] = lengths[view_of]
    knobs = KNOBS.copy()
    knobs[0] = cost
    return Sample(
        np.concatenate([view.codes for view in views], axis=1),
        shapes,
        np.array([_moments(view) for view in views]) if numbers else np.zeros((1, 1, 1)),
        _keys(len(terms)),
        np.zeros((memo_size, 2), dtype=np.int64),
        knobs,
        1,
    )


def _views(data: Data) -> tuple[list[Data], list[int]]:
    """Each variable is scored on the rows that have its value, one for each shared entity."""
    places: dict[bytes, int] = {}
    views, view_of = [], []
    for variable, codes in zip(data.variables, data.codes, strict=True):
        rows = None
        if variable.sparse or variable.owners is not None:
            rows = np.flatnonzero(codes != variable.gap)
            if variable.owners is not None:
                rows = rows[np.unique(variable.owners[rows], return_index=True)[1]]
            rows = rows if len(rows) else np.arange(1)
        key = b"" if rows is None else rows.tobytes()
        if key not in places:
            places[key] = len(views)
            views.append(data if rows is None else data.take(rows))
        view_of.append(places[key])
    return views, view_of


def _moments(data: Data) -> Floats:
    width = sum(variable.terms.shape[1] for variable in data.variables)
    products, sums = np.zeros((width, width)), np.zeros(width)
    for start in range(0, data.rows, _CHUNK):
        rows = slice(start, start + _CHUNK)
        terms = np.hstack([data.terms(each, rows) for each in range(len(data.variables))])
        products += terms.T @ terms
        sums += terms.sum(axis=0)
    return (products - np.outer(sums, sums) / data.rows) / data.rows
