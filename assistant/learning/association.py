"""How two variables go together once other variables, groups and time are allowed for."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from assistant.learning.encoding import Data, rank_terms, same_within
from assistant.model.table import Floats, Integers

_ROWS_A_TERM = 8
_FEWEST_CLUSTERS = 8
_CURVES = (1, 2, 5)
"""How many of a number's terms are tried."""


@dataclass(frozen=True, eq=False)
class _Setting:
    """What makes the rows depend on each other, as far as it bears on the first two variables."""

    absorbed: list[Integers]
    """Groupings whose means are taken out."""
    clusters: list[Integers]
    weights: Floats
    """So that each shared instance counts once."""
    instances: int
    trend: Floats


def _dense(labels: Integers) -> Integers:
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]


def _setting(data: Data) -> _Setting:
    ends = data.variables[:2]
    shared = [_dense(each.owners) for each in ends if each.owners is not None]
    absorbed, clusters = [], []
    for members in map(_dense, data.groupings):
        groups = members.max() + 1
        fixed = [same_within(codes, members) for codes in data.codes[:2]]
        if any(each.is_grouping and same for each, same in zip(ends, fixed, strict=True)):
            continue
        if any(fixed):
            shared.append(members)
            continue
        if 2 * groups <= data.rows:
            absorbed.append(members)
        if groups >= _FEWEST_CLUSTERS:
            clusters.append(members)
    trend = np.zeros((data.rows, 0))
    if data.clock is not None and not any(each.is_clock for each in ends):
        moments, terms = rank_terms(data.clock)
        trend = np.vstack([terms, np.zeros(terms.shape[1])])[moments]
        if 2 * _FEWEST_CLUSTERS <= len(terms) <= data.rows / 4:
            clusters.append(moments + 1)
    coarsest = min(shared, key=np.max, default=np.arange(data.rows))
    weights = 1 / np.bincount(coarsest)[coarsest]
    return _Setting(absorbed, clusters + shared, weights, int(coarsest.max()) + 1, trend)


def _orthonormal(matrix: Floats, size: float) -> Floats:
    """A basis of the columns, without directions that are tiny beside a squared length `size`."""
    values, vectors = np.linalg.eigh(matrix.T @ matrix)
    kept = values > 1e-9 * size
    return matrix @ (vectors[:, kept] / np.sqrt(values[kept]))


class Association:
    """Between the first two variables of rows without gaps: the child, then the parent."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.setting = _setting(data)
        self._scale = np.sqrt(self.setting.weights)[:, None]

    def _terms(self, variable: int, most: int) -> Floats:
        return self.data.variables[variable].leading(most).take(self.data.codes[variable], axis=0)

    def _centred(self, matrix: Floats) -> Floats:
        weights, absorbed = self.setting.weights, self.setting.absorbed
        columns = np.ascontiguousarray(matrix.T) - (weights @ matrix / weights.sum())[:, None]
        for members in absorbed * (1 if len(absorbed) == 1 else 4):
            sizes = np.bincount(members, weights)
            for column in columns:
                column -= (np.bincount(members, column * weights) / sizes)[members]
        centred: Floats = columns.T * self._scale
        return centred

    def _basis(self, given: list[int], flexible: bool) -> Floats:
        """Terms for the given variables and the trend, as many as the cases can bear."""
        room = self.setting.instances // _ROWS_A_TERM
        most = max(1, room // (len(given) + 1))
        blocks = [
            self.setting.trend[:, : max(most, 3)],
            *(self._terms(each, most) for each in given),
        ]
        basis = _orthonormal(self._centred(np.hstack(blocks)), self.setting.instances)
        if not flexible or len(given) < 2 or room < basis.shape[1] + 10:
            return basis
        more = self._joint_terms(given, basis)[:, : room - basis.shape[1]]
        more = _orthonormal(_without(self._centred(more), basis), self.setting.instances)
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
            _without(self._centred(self._terms(end, most)), basis), self.setting.instances
        )

    def chance(self, given: list[int]) -> float:
        """The p-value of the link, by the most cautious of the estimates of its variance."""
        basis = self._basis(given, flexible=True)
        child = self._left(0, 1, basis)
        curves = _CURVES if not self.data.variables[1].levels else (1,)
        chances = [
            self._chance(child, self._left(1, most, basis), basis.shape[1]) for most in curves
        ]
        return min(1.0, *(each * (1.5 + 3 * place) for place, each in enumerate(chances)))

    def _chance(self, child: Floats, parent: Floats, used: int) -> float:
        from scipy.special import fdtrc

        freedom = child.shape[1] * parent.shape[1]
        used += parent.shape[1] + 1
        spare = self.data.rows - used - sum(each.max() for each in self.setting.absorbed)
        if not freedom or spare < 1:
            return 1.0
        left, correlations, right = np.linalg.svd(child.T @ parent, full_matrices=False)
        squares = np.minimum(correlations**2, 1 - 1e-9)
        ratio = spare * (squares / (1 - squares)).sum() / freedom
        # The variance is judged on the pair of directions that go together most.
        cause = parent @ right[0]
        noise = (child @ left[:, 0] - correlations[0] * cause) / np.sqrt(1 - squares[0])
        return max(
            float(fdtrc(freedom, max(min(cases, spare), 1), ratio / max(inflation, 1)))
            for inflation, cases in self._inflations(cause, noise, used)
        )

    def _inflations(self, cause: Floats, noise: Floats, used: int) -> list[tuple[float, float]]:
        """Estimates of the slope's variance over what independent rows give, with their cases."""
        rows, products = self.data.rows, cause * noise
        found = [(rows * float(products @ products), float(rows))]
        for members in self.setting.clusters:
            sums, shares = np.bincount(members, products), np.bincount(members, cause * cause)
            groups = np.count_nonzero(shares)
            # A cluster that weighs much in the fit hides its own error.
            sums = sums / np.sqrt(np.maximum(1 - shares, 1e-3))
            found.append((rows * float(sums @ sums), max(groups - used, groups / 2 - 1)))
        for earlier, later in self._successions:
            carry = max(0.0, cause[earlier] @ cause[later]) * max(
                0.0, noise[earlier] @ noise[later]
            )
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

    def information(self, given: list[int]) -> list[float]:
        """Nats by which the link fits better than none, straight and then curved.

        Unlike the search's score, these are the same from either end.
        """
        basis = self._basis(given, flexible=False)
        found = []
        for most in (1, 2) if not all(each.levels for each in self.data.variables[:2]) else (1,):
            cross = self._left(0, most, basis).T @ self._left(1, most, basis)
            squares = np.minimum(np.linalg.svd(cross, compute_uv=False) ** 2, 0.999)
            found.append(-0.5 * self.setting.instances * float(np.log1p(-squares).sum()))
        return found


def _without(matrix: Floats, basis: Floats) -> Floats:
    return matrix - basis @ (basis.T @ matrix)


def table_information(data: Data, given: list[int]) -> float:
    """The same for categories, by counts, less what chance alone would give."""

    def fit(variables: list[int]) -> float:
        cells = np.zeros(data.rows, dtype=np.int64)
        for each in variables:
            cells = _dense(cells * data.variables[each].levels + data.codes[each])
        counts = np.bincount(cells)
        return float(counts @ np.log(counts) - CELL * len(counts))

    return fit([*given, 0, 1]) + fit(given) - fit([*given, 0]) - fit([*given, 1])


CELL = 0.6
