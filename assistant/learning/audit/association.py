"""How two variables go together once other variables, groups and time are allowed for."""

from functools import cached_property
from itertools import combinations
from math import prod

import numpy as np

from assistant.learning.audit.row_dependence import dependence
from assistant.learning.prepare.encoding import Data
from assistant.model.table import Floats, Integers
from assistant.stats.algebra import whitener
from assistant.stats.distributions import f_tail
from assistant.stats.row_partitions import dense

_ROWS_A_TERM = 8
_CELL_COST = 0.6
"""Nats; a little over what chance gains for each cell of a table."""
_CERTAIN = 1e-10
_CURVES = (1, 2, 5)
"""How many of a number's terms are tried."""


def _orthonormal(matrix: Floats, size: float) -> Floats:
    return matrix @ whitener(matrix.T @ matrix, size)


class Association:
    """Between the first two variables of rows without gaps: the child, then the parent."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.dependence = dependence(data)
        self._scale = np.sqrt(self.dependence.weights)[:, None]

    def _terms(self, variable: int, most: int) -> Floats:
        terms = self.data.variables[variable].leading(most)
        return np.asarray(terms.take(self.data.codes[variable], axis=0))

    def _centred(self, matrix: Floats) -> Floats:
        weights, absorbed = self.dependence.weights, self.dependence.absorbed
        columns = np.ascontiguousarray(matrix.T) - (weights @ matrix / weights.sum())[:, None]
        for members in absorbed * (1 if len(absorbed) == 1 else 4):
            sizes = np.bincount(members, weights)
            for column in columns:
                column -= (np.bincount(members, column * weights) / sizes)[members]
        centred: Floats = columns.T * self._scale
        return centred

    def _given_terms(self, given: list[int]) -> list[Floats]:
        """Terms for the trend and the given variables, as many as the cases can bear."""
        room = self.dependence.instances // _ROWS_A_TERM
        most = max(1, room // (len(given) + 1))
        trend = self.dependence.trend[:, : max(room, 3)]
        return [trend, *(self._terms(each, most) for each in given)]

    def _basis(self, given: list[int]) -> Floats:
        room = self.dependence.instances // _ROWS_A_TERM
        terms = self._centred(np.hstack(self._given_terms(given)))
        basis = _orthonormal(terms, self.dependence.instances)
        if len(given) < 2 or room < basis.shape[1] + 10:
            return basis
        more = self._joint_terms(given, basis)[:, : room - basis.shape[1]]
        more = _orthonormal(_without(self._centred(more), basis), self.dependence.instances)
        return np.hstack([basis, more])

    def _joint_terms(self, given: list[int], basis: Floats) -> Floats:
        """Curves in what the additive terms predict of each end, and products of the variables."""
        blocks = []
        for end in (0, 1):
            fits = basis @ (basis.T @ self._centred(self._terms(end, 1)[:, :2])) / self._scale
            for fit in fits.T:
                angle = np.arctan(fit / (1.5 * fit.std() + 1e-12))
                blocks += [
                    np.cos(2 * angle),
                    np.sin(3 * angle),
                    np.cos(4 * angle),
                    np.sin(5 * angle),
                ]
        straight = [self._terms(each, 1)[:, :3].T for each in given[:6]]
        blocks += [a * b for one, other in combinations(straight, 2) for a in one for b in other]
        return np.array(blocks).reshape(-1, self.data.rows).T

    def _left(self, end: int, most: int, basis: Floats) -> Floats:
        return _orthonormal(
            _without(self._centred(self._terms(end, most)), basis), self.dependence.instances
        )

    def chance(self, given: list[int]) -> float:
        """The p-value of the link, by the most cautious of the estimates of its variance."""
        basis = self._basis(given)
        child = self._left(0, 1, basis)
        least = 1.0
        for place, most in enumerate(_CURVES if not self.data.variables[1].levels else (1,)):
            if least > _CERTAIN:
                chance = self._chance(child, self._left(1, most, basis), basis.shape[1])
                # The straight line gets two thirds of the level, and the curves the rest.
                least = min(least, chance * (1.5, 5, 7.5)[place])
        return least

    def _chance(self, child: Floats, parent: Floats, used: int) -> float:
        freedom = child.shape[1] * parent.shape[1]
        used += parent.shape[1] + 1
        spare = self.data.rows - used - sum(each.max() for each in self.dependence.absorbed)
        if not freedom or spare < 1:
            return 1.0
        left, correlations, right = np.linalg.svd(child.T @ parent, full_matrices=False)
        squares = np.minimum(correlations**2, 1 - 1e-9)
        ratio = spare * (squares / (1 - squares)).sum() / freedom
        # The variance is judged on the pair of directions that go together most.
        cause = parent @ right[0]
        noise = (child @ left[:, 0] - correlations[0] * cause) / np.sqrt(1 - squares[0])
        return max(
            f_tail(float(ratio) / max(inflation, 1), freedom, float(max(min(cases, spare), 1)))
            for inflation, cases in self._inflations(cause, noise, used)
        )

    def _inflations(self, cause: Floats, noise: Floats, used: int) -> list[tuple[float, float]]:
        """Estimates of the slope's variance over what independent rows give, with their cases."""
        rows, products = self.data.rows, cause * noise
        found = [(rows * float(products @ products), float(rows))]
        partitions = [(each, 1) for each in self.dependence.clusters]
        for members, spent in partitions + [(each, used) for each in self.dependence.shared]:
            sums, shares = np.bincount(members, products), np.bincount(members, cause * cause)
            groups = int(np.count_nonzero(shares))
            # A cluster that weighs much in the fit hides its own error.
            scaled = sums / np.sqrt(np.maximum(1 - shares, 1e-3))
            found.append((rows * float(scaled @ scaled), max(groups - spent, groups / 2 - 1)))
        for earlier, later in self._successions:
            carry = prod(max(0.0, float(each[earlier] @ each[later])) for each in (cause, noise))
            carry = min(carry * (rows / max(len(later), rows / 2)) ** 2, 0.995)
            found.append(((1 + carry) / (1 - carry), rows * (1 - carry) / (1 + carry) - 2))
        return found

    @cached_property
    def _successions(self) -> list[tuple[Integers, Integers]]:
        """Pairs of rows that follow each other in time: overall, and within each grouping."""
        if self.data.clock is None:
            return []
        found = []
        for members in (np.zeros(self.data.rows), *self.data.groupings):
            order = np.lexsort((self.data.clock, members))
            same = members[order[:-1]] == members[order[1:]]
            found.append((order[:-1][same], order[1:][same]))
        return found

    def gains(self, third: int, given: list[int]) -> list[float]:
        """Nats that the link gains when a third variable is known too: straight, then curved.

        Unlike the search's score, these are the same from either end.
        """
        *held, last = self._given_terms([*given, third])
        blocks = [np.hstack(held), last, self._terms(0, 2), self._terms(1, 2)]
        columns = self._centred(np.hstack(blocks))
        products, size = columns.T @ columns, self.dependence.instances
        *known, one, other = np.split(
            np.arange(len(products)), np.cumsum([each.shape[1] for each in blocks[:-1]])
        )
        straight = [
            terms if end.levels else terms[:1]
            for terms, end in zip((one, other), self.data.variables, strict=False)
        ]
        shapes = [straight] + [[one, other]] * (sum(map(len, straight)) < len(one) + len(other))
        found = []
        for terms in known:
            explained = products[:, terms] @ whitener(products[terms][:, terms], size)
            products = products - explained @ explained.T
            found.append([_information(products, *shape, size=size) for shape in shapes])
        return [after - before for before, after in zip(*found, strict=True)]


def _information(products: Floats, *sides: Integers, size: int) -> float:
    one, other = (whitener(products[terms][:, terms], size) for terms in sides)
    cross = one.T @ products[sides[0]][:, sides[1]] @ other
    squares = np.minimum(np.linalg.svd(cross, compute_uv=False) ** 2, 0.999)
    return -0.5 * size * float(np.log1p(-squares).sum())


def _without(matrix: Floats, basis: Floats) -> Floats:
    return matrix - basis @ (basis.T @ matrix)


def table_information(data: Data, given: list[int]) -> float:
    """The same for categories, by counts, less what chance alone would give."""

    def fit(variables: list[int]) -> float:
        cells = np.zeros(data.rows, dtype=np.int64)
        for each in variables:
            cells = dense(cells * data.variables[each].levels + data.codes[each])
        counts = np.bincount(cells)
        return float(counts @ np.log(counts) - _CELL_COST * len(counts))

    return fit([*given, 0, 1]) + fit(given) - fit([*given, 0]) - fit([*given, 1])
