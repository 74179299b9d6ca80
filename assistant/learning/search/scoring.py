"""Family scores of one table without gaps, kept for as long as it is studied."""

import threading
from copy import copy
from functools import cache, cached_property
from math import log

import numpy as np

from assistant.learning.kernels import kernel_arrays
from assistant.learning.kernels.kernel_arrays import Flags, Sample, Scratch
from assistant.learning.kernels.kernel_threads import THREADS, KernelJob
from assistant.learning.kernels.machine_code import score_families
from assistant.learning.prepare.encoding import Data
from assistant.model.table import Floats, Integers

_CHUNK = 8192
_ROUNDING = 1e-12
_WORTH_THREADS = 1_000_000
_SKETCH_ROWS = 15_000
"""Enough to show which way a search should go."""
_EDGE_COST, _FEWEST_VARIABLES = 0.9, 5
"""Nats for each log of the number of variables, as in the extended BIC (Chen and Chen, 2008)."""
_TOLL = 5e-4
"""Nats for each row. No model of numbers is exact, and many rows would show up its flaws."""
_STRICT_TOLL = 2.5e-3
"""About what a correlation of 0.07 gains."""

_local = threading.local()


@cache
def _keys(variables: int) -> Integers:
    return np.random.default_rng(0).integers(1, 1 << 63, (variables, variables))


class Scorer:
    def __init__(self, data: Data, memo: int = 512) -> None:
        """`memo` is about how many scores to keep for each pair of variables."""
        self.data = data
        self.size = len(data.variables)
        self.cost = _EDGE_COST * log(max(self.size, _FEWEST_VARIABLES))
        """Nats that an edge must earn: the more pairs there are, the more look linked by luck."""
        self._memo_size = 1 << min((memo * self.size**2).bit_length(), 21)
        settings = np.array([self.cost, _TOLL, kernel_arrays.THOROUGH])
        self.sample = _sample(data, settings, self._memo_size, data.has_numbers)
        self._variants: dict[tuple[int, float], Scorer] = {}

    @property
    def rough(self) -> "Scorer":
        """Scores without the slower local model: enough to find the way."""
        categories = sum(each.levels > 1 for each in self.data.variables)
        return self._variant(kernel_arrays.MODELS, kernel_arrays.ROUGH) if categories > 2 else self

    @property
    def straight(self) -> "Scorer":
        """Scores by linear regression alone, which are the same from either end of an edge."""
        return self._variant(kernel_arrays.MODELS, kernel_arrays.STRAIGHT)

    @property
    def strict(self) -> "Scorer":
        """Scores under which an edge at a number must be strong."""
        return self._variant(kernel_arrays.TOLL, _STRICT_TOLL)

    @cached_property
    def sketch(self) -> "Scorer":
        """For a long table, scores of its first rows, which are as good as a random draw."""
        long = self.data.rows > 2 * _SKETCH_ROWS
        return Scorer(self.data.take(np.arange(_SKETCH_ROWS))) if long else self

    def _variant(self, setting: int, value: float) -> "Scorer":
        if (setting, value) not in self._variants:
            settings = self.sample.settings.copy()
            settings[setting] = value
            variant = copy(self)
            variant.sample = self.sample._replace(memo=_memo(self._memo_size), settings=settings)
            if settings[kernel_arrays.MODELS] == kernel_arrays.STRAIGHT:
                variant.sample = variant.sample._replace(memo=_memo(1))  # Quicker to work out.
                if not self.data.has_numbers:
                    variant.sample = _sample(self.data, settings, 1, True)
            variant._variants, variant.sketch = {}, variant
            self._variants[setting, value] = variant
        return self._variants[setting, value]

    @property
    def scratch(self) -> Scratch:
        """The calling thread's own. Pages that are never touched cost nothing."""
        rows = self.data.rows
        integers = (
            kernel_arrays.MOST_VARIABLES
            + kernel_arrays.SLOTS
            + (kernel_arrays.MOST_ADDITIVE + 2) * rows
        )
        reals = (2 * kernel_arrays.MOST_LEVELS + 2) * rows + 2 * (kernel_arrays.MOST_TERMS + 1) ** 2
        if getattr(_local, "rows", -1) < rows:
            _local.rows = rows
            _local.scratch = Scratch(
                np.zeros(integers, dtype=np.int32), np.empty(reals), np.zeros(2, dtype=np.int64)
            )
        scratch: Scratch = _local.scratch
        return scratch

    def balanced_pairs(self) -> Flags:
        """Those between whose terms no covariance at all is left, as only a design makes them."""
        shapes = self.sample.shapes
        fullest = shapes[shapes[:, kernel_arrays.ROWS].argmax(), kernel_arrays.VIEW]
        owners = np.repeat(np.arange(self.size), shapes[:, kernel_arrays.TERMS])
        moments = self.sample.moments[fullest, : len(owners), : len(owners)]
        balanced = np.ones((self.size, self.size), dtype=np.bool_)
        rows, columns = np.nonzero(np.abs(moments) > _ROUNDING)
        balanced[owners[rows], owners[columns]] = False
        return balanced

    def pack(self, children: Integers, parents: Flags) -> Integers:
        """Families as rows of a state, not yet scored."""
        words = -(-self.size // 64)
        families = np.zeros((len(children), kernel_arrays.PARENTS + words), dtype=np.int64)
        keys = self.sample.keys
        families[:, kernel_arrays.ORDER] = children
        families[:, kernel_arrays.KEY] = keys[children, children]
        rows, members = np.nonzero(parents)
        np.bitwise_xor.at(families[:, kernel_arrays.KEY], rows, keys[children[rows], members])
        np.bitwise_or.at(
            families, (rows, kernel_arrays.PARENTS + (members >> 6)), 1 << (members & 63)
        )
        return families

    def toggled(self, families: Integers, members: Integers) -> Integers:
        """Each packed family with one parent added, or taken away if it is there."""
        changed = families.copy()
        changed[:, kernel_arrays.KEY] ^= self.sample.keys[changed[:, kernel_arrays.ORDER], members]
        words = kernel_arrays.PARENTS + (members >> 6)
        changed[np.arange(len(changed)), words] ^= 1 << (members & 63)
        return changed

    def unpack(self, families: Integers) -> Flags:
        members = np.arange(self.size)
        parents: Flags = (
            families[:, kernel_arrays.PARENTS + (members >> 6)] >> (members & 63) & 1 == 1
        )
        return parents

    def scores(self, families: Integers, job: KernelJob) -> Floats:
        """In nats."""

        def score(part: Integers) -> None:
            score_families(self.sample, self.scratch, part, job.stop)

        if len(families) * self.data.rows < _WORTH_THREADS:
            score(families)
        else:
            job.map(score, np.array_split(families, 2 * THREADS))
        return families[:, kernel_arrays.SCORE] / kernel_arrays.UNIT

    def gains(self, parents: Flags, wanted: Flags, job: KernelJob) -> Floats:
        """By child and parent, what each wanted arc adds to the child's other parents."""
        children, others = np.nonzero(wanted)
        families = self.pack(np.arange(self.size), parents)
        changed = self.scores(self.toggled(families[children], others), job)
        gains = np.full(parents.shape, -np.inf)
        gains[children, others] = changed - self.scores(families, job)[children]
        return np.where(parents & wanted, -gains, gains)


def _memo(size: int) -> Integers:
    return np.zeros((size, 2), dtype=np.int64)


def _sample(data: Data, settings: Floats, memo_size: int, regresses: bool) -> Sample:
    views, view_of = _views(data)
    lengths = np.array([view.rows for view in views])
    terms = np.array([variable.terms.shape[1] for variable in data.variables])
    shapes = np.empty((len(terms), 6), dtype=np.int64)
    shapes[:, kernel_arrays.LEVELS] = [variable.levels for variable in data.variables]
    shapes[:, kernel_arrays.FIRST_TERM] = np.cumsum(terms) - terms
    shapes[:, kernel_arrays.TERMS] = terms
    shapes[:, kernel_arrays.VIEW] = view_of
    shapes[:, kernel_arrays.FIRST_ROW] = (np.cumsum(lengths) - lengths)[view_of]
    shapes[:, kernel_arrays.ROWS] = lengths[view_of]
    products = np.full((len(terms), kernel_arrays.MOST_PRODUCTS, 3), -1)
    for term, each in enumerate(data.products, int(terms.sum())):
        products[each.child, np.count_nonzero(products[each.child, :, 0] >= 0)] = (
            *each.factors,
            term,
        )
    return Sample(
        np.concatenate([view.codes for view in views], axis=1),
        shapes,
        np.array([_moments(view) for view in views]) if regresses else np.zeros((1, 1, 1)),
        products,
        _keys(len(terms)),
        _memo(memo_size),
        settings,
    )


def _views(data: Data) -> tuple[list[Data], list[int]]:
    """Each variable is scored on the rows that have its value, one for each shared entity."""
    places: dict[bytes, int] = {}
    views: list[Data] = []
    view_of = []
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
    """The covariances of the variables' terms, followed by the products."""
    tables = [np.ascontiguousarray(variable.terms.T) for variable in data.variables]
    ends = np.cumsum([len(table) for table in tables]).tolist()
    width = ends[-1] + len(data.products)
    squares, sums = np.zeros((width, width)), np.zeros(width)
    for start in range(0, data.rows, _CHUNK):
        codes = data.codes[:, start : start + _CHUNK].astype(np.intp)
        terms = np.empty((width, codes.shape[1]))
        for table, end, column in zip(tables, ends, codes, strict=True):
            table.take(column, axis=1, out=terms[end - len(table) : end], mode="clip")
        for term, each in enumerate(data.products, ends[-1]):
            one, other = each.factors
            terms[term] = each.columns[0][codes[one]] * each.columns[1][codes[other]]
        squares += terms @ terms.T
        sums += terms.sum(axis=1)
    squares -= np.outer(sums, sums / data.rows)
    squares /= data.rows
    return squares
