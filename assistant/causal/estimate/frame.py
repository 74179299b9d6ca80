"""The cases on which causes are compared with an effect, and all that is held fixed meanwhile."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from assistant.causal.estimate.regression_terms import (
    Levels,
    normal_scores,
    orthonormal,
    standardised,
    term,
    totals,
)
from assistant.causal.estimate.repeated_rows import Dependence, explains, varies_by
from assistant.model.table import Column, Floats, Integers, Kind, Table
from assistant.stats.row_partitions import clusters_of, dense, is_constant_in

MOST_ROWS = 50_000
"""Past this many, tests and estimates use a seeded sample."""
FEWEST_CASES = 8
_MOST_OUTCOME_LEVELS = 10
_ROWS_PER_STRATUM = 10
_ROWS_PER_SERIES = 5


def count_cases(table: Table, names: Sequence[str]) -> int:
    """The independent cases that have all these values: a shared entity counts once."""
    rows = table.complete_rows(names)
    shared = [owners[rows] for name in names if (owners := table[name].owners) is not None]
    if not rows.any():
        return 0
    return min([int(rows.sum()), *(int(clusters_of(owners).max()) + 1 for owners in shared)])


class Frame:
    """Holds fixed the attributes in `given` and, unless it is `plain`, any grouping or trend
    that both the causes and the effect follow. The causes and the effect must share some rows."""

    def __init__(
        self,
        table: Table,
        causes: Sequence[str],
        effect: str,
        given: Sequence[str] = (),
        plain: bool = False,
    ) -> None:
        self.table, self.causes, self.effect = table, tuple(causes), effect
        self.given = tuple(given)
        self.rows = _choose_rows(table, (*causes, effect), given)
        self.size = len(self.rows)
        ends = [table[name] for name in (*causes, effect)]
        shared = [clusters_of(end.owners[self.rows]) for end in ends if end.owners is not None]
        self.cases = min([self.size, *(int(owners.max()) + 1 for owners in shared)])
        self.groups: tuple[str, ...] = ()
        self.trend = False
        self._clusterings = [owners for owners in shared if owners.max() + 1 < self.size]
        self._sequence: Integers | None = None
        self._strata: Integers = np.zeros(self.size, dtype=np.int64)
        self._slopes: Floats | None = None
        self._terms = [np.empty((self.size, 0))]
        self._scores: dict[str, Floats] = {}
        self._hold_attributes()
        if not plain:
            self._hold_groups()
            self._hold_trend()

    def values(self, name: str) -> Floats:
        return self.table[name].values[self.rows]

    def scores(self, name: str) -> Floats:
        """An attribute as few columns as show a straight relation: its ranks, or its levels."""
        if name not in self._scores:
            self._scores[name] = self._scored(name)
        return self._scores[name]

    def _scored(self, name: str) -> Floats:
        values = self.values(name)
        if self.table[name].kind is Kind.NUMBER:
            return standardised(normal_scores(values)[:, None])
        if name == self.effect:
            most = min(_MOST_OUTCOME_LEVELS, max(3, self.size // 10))
            return standardised(Levels.of(values, most)(values))
        return standardised(term(Kind.CATEGORY, values, self.size)(values))

    def residual(self, columns: Floats) -> Floats:
        """What is left of the columns once all that is held fixed has had its say."""
        within = self._within_strata(columns)
        basis = self._basis
        return (within.T - (within.T @ basis) @ basis.T).T if basis.size else within

    @property
    def freedom(self) -> int:
        strata = int(self._strata.max()) + 1
        return self.size - strata * (1 if self._slopes is None else 2) - len(self._basis.T)

    @property
    def leverage(self) -> Floats:
        """How much each row decides its own fitted value, through what is held fixed."""
        slopes = 0.0 if self._slopes is None else self._slopes**2
        in_stratum = 1 / np.bincount(self._strata)[self._strata]
        return np.asarray(in_stratum + slopes + (self._basis**2).sum(axis=1))

    @property
    def dependence(self) -> Dependence:
        return Dependence(tuple(self._clusterings), self._sequence)

    def outline(self, name: str) -> Floats:
        """Any attribute as a few centred columns, whatever its gaps and outliers."""
        column = self.table[name]
        values = _filled(column, self.values(name))
        if column.kind is Kind.CATEGORY:
            return standardised(Levels.of(values, 6)(values))
        return standardised(np.clip(values, *np.quantile(values, [0.01, 0.99]))[:, None])

    def moderators(self, most: int) -> Floats:
        """At most so many centred columns along which an effect may differ in size."""
        columns = [np.empty((self.size, 0))]
        categories = [name for name in self.given if self.table[name].kind is Kind.CATEGORY]
        joint = np.zeros(self.size, dtype=np.int64)
        for name in categories:
            joint = _crossed(joint, self.values(name))
        if crossed := 0 < joint.max() <= most:
            columns.append(Levels.of(joint.astype(np.float64), most + 1)(joint.astype(np.float64)))
        columns += [self.outline(n) for n in self.given if not (crossed and n in categories)]
        return standardised(np.hstack(columns))[:, :most]

    @cached_property
    def _basis(self) -> Floats:
        return orthonormal(self._within_strata(standardised(np.hstack(self._terms))))

    def _within_strata(self, columns: Floats) -> Floats:
        strata = self._strata
        means = totals(columns, strata).T / np.bincount(strata)
        within = (columns.T - means.take(strata, axis=1)).T
        if self._slopes is not None:
            slopes = self._slopes[:, None]
            within -= slopes * totals(within * slopes, strata)[strata]
        return np.asarray(within)

    def _hold_attributes(self) -> None:
        """Categories are crossed while the cases allow it, so that their interplay is held too."""
        for name in self.given:
            column, values = self.table[name], self.values(name)
            if column.kind is Kind.CATEGORY:
                crossed = _crossed(self._strata, values)
                if (crossed.max() + 1) * _ROWS_PER_STRATUM <= self.size:
                    self._strata = crossed
                    continue
            filled = _filled(column, values)
            self._terms.append(term(column.kind, filled, self.cases, fine=True)(filled))
            if filled is not values:
                self._terms.append(np.isnan(values)[:, None].astype(np.float64))

    def _hold_groups(self) -> None:
        for grouping in self.table.groupings:
            groups = clusters_of(grouping.members[self.rows])
            # Holding the group's name fixed takes out its means, but its rows still go together.
            is_held = any(self._are_levels(groups, name) for name in self.given)
            if not is_held and not self._both_vary_by(groups):
                continue
            # Cases are compared within their group only where that leaves something to compare.
            ends_vary = not any(is_constant_in(self.values(name), groups) for name in self._ends)
            if within := ends_vary and groups.max() + 1 <= self.size * 2 / 3:
                self.groups += (grouping.name,)
                self._absorb(groups)
            # Once its mean is out, only a group that is followed over time still hangs together.
            if not within or (self.table.clock is not None and self._is_panel(groups)):
                self._clusterings.append(groups)

    def _is_panel(self, groups: Integers) -> bool:
        return bool((groups.max() + 1) * _ROWS_PER_SERIES <= self.size)

    def _absorb(self, groups: Integers) -> None:
        """The finer of two partitions makes the strata; the other gets indicators."""
        coarse, self._strata = sorted((self._strata, groups), key=lambda each: int(each.max()))
        labels = coarse.astype(np.float64)
        self._hold(Levels.of(labels, most=100)(labels))

    def _hold_trend(self) -> None:
        if self.table.clock is None or np.isnan(clock := self.table.clock[self.rows]).all():
            return
        clock = np.where(np.isnan(clock), np.nanmedian(clock), clock)
        moments = dense(clock)
        if not moments.any() or any(_is_clock(self.table[n], self.rows, clock) for n in self._ends):
            return
        if self._both_vary_by(moments):
            self._clusterings.append(moments)
        curve = term(Kind.NUMBER, clock, self.size, fine=True)(clock)
        trend = orthonormal(self.residual(standardised(curve)))
        self.trend = all(
            explains(float(((trend.T @ side) ** 2).sum()), trend.shape[1], side)
            for side in self._sides()
        )
        if self.trend:
            self._hold(curve)
        if self.groups and self._is_panel(self._strata):
            self._hold_own_trends(clock)
        # Rows of one moment have no order among them, but for that of their groups.
        if self.groups or moments.max() + 1 > self.size / 2:
            self._sequence = np.lexsort((clock, self._strata) if self.groups else (clock,))

    def _hold_own_trends(self, clock: Floats) -> None:
        """Each group may drift at a pace of its own."""
        centred = self._within_strata(standardised(clock[:, None]))
        spread = np.sqrt(totals(centred**2, self._strata))[self._strata]
        slopes = np.divide(centred, spread, out=np.zeros_like(centred), where=spread > 1e-6)
        count = int(self._strata.max()) + 1
        if all(
            explains(float((totals(side * slopes, self._strata) ** 2).sum()), count, side)
            for side in self._sides()
        ):
            self._slopes, self.trend = slopes[:, 0], True
            self._hold(np.empty((self.size, 0)))

    def _hold(self, columns: Floats) -> None:
        self._terms.append(columns)
        self.__dict__.pop("_basis", None)

    @property
    def _ends(self) -> tuple[str, ...]:
        return (*self.causes, self.effect)

    def _sides(self) -> tuple[Floats, Floats]:
        causes = np.hstack([self.scores(name) for name in self.causes])
        return self.residual(causes), self.residual(self.scores(self.effect))

    def _both_vary_by(self, groups: Integers) -> bool:
        if any(self._are_levels(groups, name) for name in self._ends):
            return False
        return all(varies_by(side, groups) for side in self._sides())

    def _are_levels(self, groups: Integers, name: str) -> bool:
        """Whether the attribute tells each case's group."""
        values = self.values(name)
        is_category = self.table[name].kind is Kind.CATEGORY
        return is_category and bool(_crossed(groups, values).max() == dense(values).max())


def _choose_rows(table: Table, needed: Sequence[str], given: Sequence[str]) -> Integers:
    """Rows that lack a value to be held fixed are left out, unless too few would remain."""
    present = table.complete_rows(needed)
    fewest = max(30, int(present.sum()) // 5)
    for name in given:
        narrowed = present & table.complete_rows([name])
        if narrowed.sum() >= min(fewest, 0.7 * present.sum()):
            present = narrowed
    rows = np.flatnonzero(present)
    if len(rows) > MOST_ROWS:
        rows = np.sort(np.random.default_rng(0).choice(rows, MOST_ROWS, replace=False))
    return rows.astype(np.int64)


def _filled(column: Column, values: Floats) -> Floats:
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    is_level = column.kind is Kind.CATEGORY or gaps.all()
    return np.where(gaps, -1.0 if is_level else np.median(values[~gaps]), values)


def _crossed(strata: Integers, values: Floats) -> Integers:
    levels = np.where(np.isnan(values), 0, values + 1).astype(np.int64)
    return dense(strata * (levels.max() + 1) + levels)


def _is_clock(column: Column, rows: Integers, clock: Floats) -> bool:
    """Whether the attribute is the date itself, or its year, which no trend can explain away."""
    values = column.values[rows]
    if not is_constant_in(values, dense(clock)):
        return False
    steps = np.diff(values[np.argsort(clock, kind="stable")])
    return bool((steps >= 0).all() or (steps <= 0).all())
