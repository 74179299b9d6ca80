"""Family scores of one table without gaps, kept for as long as it is studied."""

import threading
from functools import cache
from math import log

import numpy as np

from assistant.learning.encoding import Data
from assistant.learning.kernels import layout
from assistant.learning.kernels.layout import Flags, Sample, Scratch
from assistant.learning.kernels.search import score_families
from assistant.learning.workers import THREADS, Job
from assistant.model.table import Floats, Integers

_CHUNK = 8192
KNOBS = np.array(
    [1.0, 1.0, 0.03, 4.0, 6, 1.5, 0, 0, 4, 1.0, 1.0, 1.0, 8.0, 0.3, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0]
)


def edge_cost(variables: int) -> float:
    """Nats that an edge must earn: the more pairs there are, the more look linked by chance."""
    return KNOBS[0] * log(max(variables, 5))


@cache
def _keys(variables: int) -> Integers:
    return np.random.default_rng(0).integers(1, 1 << 63, (variables, variables))


class Scorer:
    def __init__(self, data: Data, cost: float, memo_size: int = 1 << 10) -> None:
        self.data = data
        self.cost = cost
        self.size = len(data.variables)
        self.sample = _sample(data, cost, memo_size)
        self._local = threading.local()

    @property
    def scratch(self) -> Scratch:
        """The calling thread's own. Pages that are never touched cost nothing."""
        if not hasattr(self._local, "scratch"):
            rows, levels = self.data.rows, int(self.sample.shapes[:, layout.LEVELS].max())
            tables = min(rows, layout.SLOTS) * (2 * levels + 1)
            self._local.scratch = Scratch(
                np.zeros(self.size + layout.SLOTS + 2 * rows, dtype=np.int32),
                np.empty(tables + (layout.MOST_TERMS + 1) * layout.MOST_TERMS),
            )
        scratch: Scratch = self._local.scratch
        return scratch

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
    )


def _views(data: Data) -> tuple[list[Data], list[int]]:
    """A shared entity's attribute is scored on one row for each entity."""
    places: dict[bytes, int] = {}
    views, view_of = [], []
    for variable in data.variables:
        owners = variable.owners
        key = b"" if owners is None else owners.tobytes()
        if key not in places:
            places[key] = len(views)
            views.append(data if owners is None else data.take(one_row_each(owners)))
        view_of.append(places[key])
    return views, view_of


def one_row_each(owners: Integers) -> Integers:
    return np.unique(owners, return_index=True)[1]


def _moments(data: Data) -> Floats:
    width = sum(variable.terms.shape[1] for variable in data.variables)
    products, sums = np.zeros((width, width)), np.zeros(width)
    for start in range(0, data.rows, _CHUNK):
        rows = slice(start, start + _CHUNK)
        terms = np.hstack([data.terms(each, rows) for each in range(len(data.variables))])
        products += terms.T @ terms
        sums += terms.sum(axis=0)
    return (products - np.outer(sums, sums) / data.rows) / data.rows
