"""Rank correlations among all of a table's attributes at once, to screen many pairs quickly.

They take the rows to be independent, so what they find is confirmed by `link_test`.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from assistant.model.table import Column, Floats, Grouping, Integers, Kind, Table
from assistant.stats.algebra import whitener
from assistant.stats.distributions import chi_square_tails
from assistant.stats.regression_terms import (
    Levels,
    normal_scores,
    orthonormal,
    standardised,
    totals,
)
from assistant.stats.row_partitions import clusters_of, dense

NEAR_COPY = 0.9
"""The rank correlation from which two attributes are taken to measure one thing."""
ALIKE = 0.8
"""And that from which they may well do."""
_MOST_ROWS = 10_000
_MOST_LEVELS = 8
_BEND_CAP = 4.0
"""Squared normal scores are cut off here, or the few most extreme cases would decide."""


class Correlations:
    """Each matrix has a row and a column for each attribute, in the order of `names`. Cases
    are compared `within` their group, if a grouping is given."""

    def __init__(self, table: Table, within: Grouping | None = None) -> None:
        self.names = tuple(sorted(table.names))
        self.place = {name: index for index, name in enumerate(self.names)}
        rows = np.arange(table.rows)
        if table.rows > _MOST_ROWS:
            rows = np.random.default_rng(0).choice(rows, _MOST_ROWS, replace=False)
        columns = [table[name] for name in self.names]
        known = np.array([~np.isnan(each.values[rows]) for each in columns], dtype=np.float32)
        groups = clusters_of(within.members[rows]) if within else None
        blocks = [_terms(each, each.values[rows], groups) for each in columns]
        widths = np.array([len(block) for block in blocks])
        starts = np.cumsum(widths) - widths
        owner = np.repeat(np.arange(len(blocks)), widths)
        terms = np.vstack(blocks)
        shared = (known @ known.T).astype(np.float64)
        if known.all():
            products = terms @ terms.T / max(len(rows), 1)
        else:
            products = _pairwise(terms, known, owner, shared)
        self._products = products.astype(np.float64)
        is_number = np.array([each.kind is Kind.NUMBER for each in columns])
        straight = ~is_number[owner] | np.isin(np.arange(len(owner)), starts)
        self._all = np.split(np.arange(len(owner)), starts[1:])
        self._straight = [each[straight[each]] for each in self._all]

        self._starts, self._is_straight = starts, straight
        squares = self._products**2
        line = self._summed(squares * np.outer(straight, straight))
        counts = np.add.reduceat(straight.astype(np.int64), starts)
        self.cases: Floats = shared
        self.freedom = np.outer(counts, counts)
        by_luck = (self.freedom - 1) / np.maximum(shared, 1)
        total = np.sqrt(np.maximum(line - by_luck, 0))
        self.strength: Floats = np.minimum(total, 1)
        """The size of the correlation; for a category, the canonical ones taken together."""
        self.p_values = chi_square_tails(line * (shared - 1), self.freedom)
        self.curved_p_values = chi_square_tails(
            self._summed(squares) * (shared - 1), np.outer(widths, widths)
        )
        self.overlap: Floats = total / np.sqrt(np.minimum.outer(counts, counts))
        """Cramér's V: 1 where one attribute tells the other."""

    def between(self, one: str, other: str) -> float:
        """Signed, unless one is a category of several levels."""
        i, j = self.place[one], self.place[other]
        if self.freedom[i, j] > 1:
            return float(self.strength[i, j])
        return float(np.clip(self._products[self._all[i][0], self._all[j][0]], -1, 1))

    def p_value(self, one: str, other: str) -> float:
        """Of a straight or a curved link, whichever shows more."""
        at = self.place[one], self.place[other]
        return min(1.0, 2 * float(self.p_values[at]), 2 * float(self.curved_p_values[at]))

    def through(self, middle: int, starts: Integers) -> Floats:
        """From each of `starts` to every attribute, the strength that their links with `middle`
        alone would give them."""
        links = self._products[:, self._straight[middle]] * self._is_straight[:, None]
        rows = [((links[self._all[start]] @ links.T) ** 2).sum(axis=0) for start in starts]
        squares = np.reshape(rows, (len(starts), len(links)))
        return np.asarray(np.sqrt(np.add.reduceat(squares, self._starts, axis=1)))

    def _summed(self, squares: Floats) -> Floats:
        starts = self._starts
        return np.asarray(np.add.reduceat(np.add.reduceat(squares, starts), starts, axis=1))

    def partial(self, one: str, other: str, given: Sequence[str]) -> tuple[float, float]:
        """The size of the correlation once others are held fixed, and its p-value."""
        i, j, *rest = (self.place[name] for name in (one, other, *given))
        ends = np.concatenate([self._straight[i], self._straight[j]])
        products = self._products[np.ix_(ends, ends)]
        if rest:
            held = np.concatenate([self._all[each] for each in rest])
            whitened = whitener(self._products[np.ix_(held, held)], 1e5)
            explained = self._products[np.ix_(ends, held)] @ whitened
            products = products - explained @ explained.T
        cut = len(self._straight[i])
        left, right = whitener(products[:cut, :cut], 1e4), whitener(products[cut:, cut:], 1e4)
        cross = left.T @ products[:cut, cut:] @ right
        cases = float(self.cases[np.ix_([i, j], [i, j, *rest])].min()) - 2 * len(rest) - 2
        if not cross.size or cases < 1:
            return 0.0, 1.0
        squared = float((cross**2).sum())
        p_value = chi_square_tails(np.array(squared * cases), np.array(cross.size))
        return math.sqrt(min(1.0, max(0.0, squared - (cross.size - 1) / cases))), float(p_value)


def correlations(table: Table) -> Correlations:
    """Remembered for the same columns, whichever table holds them."""
    return _remembered(frozenset(table.columns), table.rows)


@lru_cache(maxsize=4)
def _remembered(columns: frozenset[Column], rows: int) -> Correlations:
    return Correlations(Table(tuple(columns), rows))


def _terms(column: Column, values: Floats, groups: Integers | None) -> np.ndarray:
    """Uncorrelated rows of variance 1, with 0 for a gap: the levels, or ranks and their bend."""
    known = ~np.isnan(values)
    present = values[known]
    nothing = np.zeros((1, len(values)), dtype=np.float32)
    if not len(present) or np.ptp(present) == 0:
        return nothing

    def centred(columns: Floats) -> Floats:
        columns = standardised(columns)
        if groups is None:
            return columns
        members = dense(groups[known])
        return np.asarray(columns - (totals(columns, members).T / np.bincount(members)).T[members])

    if column.kind is Kind.CATEGORY:
        basis = orthonormal(centred(Levels.of(present, _MOST_LEVELS)(present)))
    else:
        scores = normal_scores(present)[:, None]
        line, bend = orthonormal(centred(scores)), centred(np.minimum(scores**2, _BEND_CAP))
        line *= np.sign(line.T @ scores).T
        basis = np.hstack([line, orthonormal(bend - line @ (line.T @ bend))])
    terms = np.zeros((basis.shape[1], len(values)), dtype=np.float32)
    terms[:, known] = basis.T * math.sqrt(len(present))
    return terms if len(terms) else nothing


def _pairwise(terms: np.ndarray, known: np.ndarray, owner: np.ndarray, shared: Floats) -> Floats:
    """Each correlation on the rows that have both values."""
    counts = np.maximum(shared, 1)[np.ix_(owner, owner)]
    means = (terms @ known.T)[:, owner] / counts
    spreads = np.sqrt(np.maximum((terms**2 @ known.T)[:, owner] / counts - means**2, 1e-6))
    return np.asarray((terms @ terms.T / counts - means * means.T) / (spreads * spreads.T))
