"""Takes out of columns all that some regressors and strata explain (Frisch and Waugh, 1933)."""

from functools import cached_property

import numpy as np

from assistant.model.table import Floats, Integers
from assistant.stats.regression_terms import Levels, orthonormal, standardised, totals

_MOST_INDICATORS = 100


class Partialling:
    def __init__(self, size: int) -> None:
        self.size = size
        self.strata: Integers = np.zeros(size, dtype=np.int64)
        self._slopes: Floats | None = None
        self._terms: list[Floats] = [np.empty((0, size))]

    def hold(self, columns: Floats) -> None:
        self.hold_standardised(standardised(columns))

    def hold_standardised(self, columns: Floats) -> None:
        self._terms.append(columns.T)
        self._forget()

    def stratify(self, strata: Integers) -> None:
        """In place of the strata so far, which must be no finer."""
        self.strata = strata
        self._forget()

    def absorb(self, groups: Integers) -> None:
        """The finer of two partitions makes the strata; the other gets indicators."""
        coarse, self.strata = sorted((self.strata, groups), key=lambda each: int(each.max()))
        labels = coarse.astype(np.float64)
        self.hold(Levels.of(labels, _MOST_INDICATORS)(labels))

    def own_slopes(self, values: Floats) -> Floats:
        """The values as one column that has length 1 within each stratum."""
        centred = self._within_strata(standardised(values[:, None]))
        spread = np.sqrt(totals(centred**2, self.strata))[self.strata]
        return np.asarray(
            np.divide(centred, spread, out=np.zeros_like(centred), where=spread > 1e-6)
        )

    def hold_own_slopes(self, slopes: Floats) -> None:
        self._slopes = slopes
        self._forget()

    def residual(self, columns: Floats) -> Floats:
        within = self._within_strata(columns)
        basis = self._basis
        return (within.T - (within.T @ basis) @ basis.T).T if basis.size else within

    @property
    def freedom(self) -> int:
        strata = int(self.strata.max()) + 1
        return self.size - strata * (1 if self._slopes is None else 2) - len(self._basis.T)

    @property
    def leverage(self) -> Floats:
        """How much each row decides its own fitted value."""
        slopes = 0.0 if self._slopes is None else self._slopes[:, 0] ** 2
        in_stratum = 1 / np.bincount(self.strata)[self.strata]
        return np.asarray(in_stratum + slopes + np.einsum("ij,ij->i", self._basis, self._basis))

    @cached_property
    def _basis(self) -> Floats:
        return orthonormal(self._within_strata(np.vstack(self._terms).T))

    def _forget(self) -> None:
        self.__dict__.pop("_basis", None)

    def _within_strata(self, columns: Floats) -> Floats:
        strata = self.strata
        if self._slopes is None and not strata.any():
            return np.asarray(columns - columns.sum(axis=0) / self.size)
        means = totals(columns, strata).T / np.bincount(strata)
        within = (columns.T - means.take(strata, axis=1)).T
        if self._slopes is not None:
            within -= self._slopes * totals(within * self._slopes, strata)[strata]
        return np.asarray(within)
