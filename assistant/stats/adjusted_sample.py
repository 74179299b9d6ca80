"""The rows on which causes are compared with an effect, and all that is held fixed meanwhile."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from assistant.model.table import Floats, Integers, Kind, Table
from assistant.stats.column_terms import is_skewed, rank_curve, ranks, spline, trimmed
from assistant.stats.partialling import Partialling
from assistant.stats.regression_terms import (
    FEW_VALUES,
    Curve,
    Levels,
    common_levels,
    normal_scores,
    orthonormal,
    standardised,
    totals,
)
from assistant.stats.row_partitions import clusters_of, dense, is_constant_in
from assistant.stats.row_structure import (
    FEWEST_IN_SERIES,
    Dependence,
    Mask,
    cycles,
    explains,
    is_clock,
    shifted,
    timeline,
    varies_by,
)

MOST_ROWS = 50_000
"""Past this many, tests and estimates use a seeded sample."""
FEWEST_CASES = 8
_MOST_OUTCOME_LEVELS = 10
_CASES_PER_TERM = 10
_MOST_CURVE_TERMS = 60
"""For all the adjusted numbers together, which bounds the time that a fit takes."""
_HISTORY = 2
"""The steps of a series' past that are held fixed."""
_FEWEST_MOVES = 6
_ENOUGH_CLUSTERS = 20
_SPLIT = 0.02
"""The p-value that shows a split plot. It is strict, since a few blocks leave little freedom."""


def count_cases(table: Table, names: Sequence[str]) -> int:
    """The independent cases that have all these values: a shared instance counts once."""
    rows = table.complete_rows(names)
    shared = [owners[rows] for name in names if (owners := table[name].owners) is not None]
    if not rows.any():
        return 0
    return min([int(rows.sum()), *(int(clusters_of(owners).max()) + 1 for owners in shared)])


class AdjustedSample:
    """Holds fixed what is `given` (attributes, groupings, the clock), and any grouping, trend,
    season or past that both ends follow, unless the sample is `plain` or it is to be `ignore`d.

    With a `lag`, all but the effect is read so many steps earlier: a lag-augmented local
    projection (Montiel Olea and Plagborg-Møller, 2021). The effect's value at that earlier
    moment is held fixed too, unless the cause `acts_at_once`.

    Nothing but `size` and `cases` may be
    used where there are fewer than `FEWEST_CASES` rows.
    """

    def __init__(
        self,
        table: Table,
        causes: Sequence[str],
        effect: str,
        given: Sequence[str] = (),
        *,
        rows: Mask | None = None,
        ignore: Collection[str] = (),
        logged: Collection[str] = (),
        lag: int = 0,
        acts_at_once: bool = False,
        plain: bool = False,
    ) -> None:
        self.table, self.causes, self.effect, self.lag = table, tuple(causes), effect, lag
        groupings = {each.name for each in table.groupings}
        self.given = tuple(name for name in given if name in table and name not in groupings)
        self._forced, self._ignore, self._logged, self._plain = given, ignore, logged, plain
        self._acts_at_once = acts_at_once
        self._timeline = None if plain else timeline(table)
        self._earlier = np.arange(table.rows)
        if lag:
            previous = self._timeline.previous() if self._timeline else np.full(table.rows, -1)
            self._earlier = shifted(self._earlier, previous, lag)
        self._present = self._rows_with_values(rows)
        self.past = lag > 0
        if not self.past:
            self._hold_all(np.flatnonzero(self._present))
            self.past = self._is_followed and self._causes_move() and self._effect_persists()
        if self.past:
            self._hold_all(np.flatnonzero(self._present & (self._history[-1] >= 0)))

    def values(self, name: str) -> Floats:
        """On the scale of the analysis."""
        return self._values_at(name, self._rows_of(name))

    def scores(self, name: str) -> Floats:
        """An attribute as few columns as show a straight relation: its ranks, or its levels."""
        if name not in self._scores:
            self._scores[name] = self._scored(name)
        return self._scores[name]

    def curved_scores(self, name: str) -> Floats:
        """A spline in a number's scores."""
        pieces, scores = max(2, int(self.cases**0.2)), self.scores(name)[:, 0]
        if self.is_timed:
            return standardised(Curve.of(scores, pieces)(scores))
        return standardised(rank_curve(self.table[name], pieces)[self._rows_of(name)])

    def residual(self, columns: Floats) -> Floats:
        """What is left of the columns once all that is held fixed has explained what it can."""
        return self.held.residual(columns)

    def spread_out(self, values: Floats) -> Floats:
        """With a place for every row of the table, and 0 for those not in the sample."""
        whole = np.zeros(self.table.rows)
        whole[self.rows] = values
        return whole

    @property
    def is_timed(self) -> bool:
        return self.trend or self.season or self.past

    @property
    def units(self) -> tuple[str, int] | None:
        """The coarsest clustering, with its number of clusters."""
        counts = {name: len(np.unique(each[self.rows])) for name, each in self._clusterings.items()}
        return min(reversed(counts.items()), key=lambda each: each[1], default=None)

    @property
    def dependence(self) -> Dependence:
        line = self._timeline
        return Dependence(self._clusterings, line.sequence if line and self._is_serial else None)

    def outline(self, name: str) -> Floats:
        """Any attribute as a few centred columns, whatever its gaps and outliers."""
        if self.table[name].kind is Kind.NUMBER:
            return standardised(trimmed(self.table[name])[self._rows_of(name), None])
        values = self._filled(name, self.values(name))
        return standardised(Levels.of(values, 6)(values))

    def moderators(self, most: int) -> Floats:
        """At most so many centred columns along which an effect may differ in size."""
        columns = [np.empty((self.size, 0))]
        categories = [name for name in self.given if self.table[name].kind is Kind.CATEGORY]
        joint = np.zeros(self.size, dtype=np.int64)
        for name in categories:
            joint = _crossed(joint, self.values(name))
        if crossed := 0 < joint.max() <= most:
            columns.append(Levels.of(joint.astype(np.float64), most + 1)(joint.astype(np.float64)))
        others = [name for name in self.given if not (crossed and name in categories)]
        columns += [self.outline(name) for name in others[:most]]
        return standardised(np.hstack(columns))[:, :most]

    def _rows_with_values(self, rows: Mask | None) -> Mask:
        """Rows that lack a value to be held fixed are left out, unless too few would remain."""

        def known(name: str) -> Mask:
            places = np.arange(self.table.rows) if name == self.effect else self._earlier
            return (places >= 0) & ~np.isnan(self._values_at(name, places))

        present = np.logical_and.reduce([known(name) for name in self._ends])
        present &= True if rows is None else rows
        enough = max(0.5 * present.sum(), min(200, 0.8 * present.sum()))
        for name in self.given:
            if (narrowed := present & known(name)).sum() >= enough:
                present = narrowed
        return np.asarray(present)

    def _values_at(self, name: str, rows: Integers) -> Floats:
        values = self.table[name].values[rows]
        return np.log(np.where(values > 0, values, np.nan)) if name in self._logged else values

    def _filled(self, name: str, values: Floats) -> Floats:
        gaps = np.isnan(values)
        if not gaps.any():
            return values
        is_level = self.table[name].kind is Kind.CATEGORY or gaps.all()
        return np.where(gaps, -1.0 if is_level else np.median(values[~gaps]), values)

    def _scored(self, name: str) -> Floats:
        values = self.values(name)
        if self.table[name].kind is Kind.CATEGORY:
            most = min(_MOST_OUTCOME_LEVELS, max(3, self.size // _CASES_PER_TERM))
            is_effect = name == self.effect
            levels = Levels.of(values, most) if is_effect else common_levels(values, self.size)
            return standardised(levels(values))
        if not self.is_timed:
            return standardised(ranks(self.table[name])[self._rows_of(name), None])
        # Ranks would bend a trend out of shape, so it is taken out first.
        left = self.residual(standardised(self._unskewed(name, values)[:, None])).sum(axis=1)
        return standardised(normal_scores(left.round(9))[:, None])

    def _unskewed(self, name: str, values: Floats) -> Floats:
        return (
            np.log(values) if name not in self._logged and is_skewed(self.table[name]) else values
        )

    def _rows_of(self, name: str) -> Integers:
        return self.rows if name == self.effect else self.cause_rows

    def _hold_all(self, rows: Integers) -> None:
        if len(rows) > MOST_ROWS:
            rows = np.sort(np.random.default_rng(0).choice(rows, MOST_ROWS, replace=False))
        self.rows, self.size, self.cases = rows, len(rows), len(rows)
        self.cause_rows = self._earlier[rows]
        self.groups: tuple[str, ...] = ()
        self.trend = self.season = self._is_followed = self._is_serial = False
        self._clusterings: dict[str, Integers] = {}
        self.held = Partialling(self.size)
        self._scores: dict[str, Floats] = {}
        if self.size < FEWEST_CASES:
            return
        self._cluster_shared_instances()
        self._hold_attributes()
        if self.past:
            self._hold_past()
        if not self._plain:
            self._hold_groups()
            self._hold_time()
        if self.is_timed:
            self._scores = {}

    def _cluster_shared_instances(self) -> None:
        for name in self._ends:
            if (owners := self.table[name].owners) is None:
                continue
            clusters = clusters_of(owners)
            among = dense(clusters[self.rows])
            if among.max() + 1 < self.size and not self._are_levels(among, name):
                self.cases = min(self.cases, int(among.max()) + 1)
                self._clusterings[f"{name} value"] = clusters

    def _hold_attributes(self) -> None:
        """Categories are crossed while the cases allow it, so that their interplay is held too."""
        room = min(_MOST_CURVE_TERMS, self.cases // _CASES_PER_TERM) // max(len(self.given), 1)
        pieces = max(1, min(room, int(self.cases**0.25)))
        for name in self.given:
            if self.table[name].kind is Kind.NUMBER:
                terms = spline(self.table[name], pieces)
                is_whole = self.size == self.table.rows
                self.held.hold_standardised(terms if is_whole else terms.T[:, self.cause_rows].T)
                continue
            values = self._filled(name, self.values(name))
            crossed = _crossed(self.held.strata, values)
            if (crossed.max() + 1) * _CASES_PER_TERM <= self.size:
                self.held.stratify(crossed)
            else:
                self.held.hold(common_levels(values, self.cases)(values))

    def _hold_groups(self) -> None:
        for grouping in self.table.groupings:
            whole = clusters_of(grouping.members)
            groups = dense(whole[self.rows])
            if not groups.any() or any(self._are_levels(groups, name) for name in self._ends):
                continue
            count, is_forced = groups.max() + 1, grouping.name in self._forced
            causes_vary, effect_varies = (
                grouping.stated or varies_by(side, groups) for side in self._sides()
            )
            is_cheap = count * 3 <= self.size  # to take out the means leaves most of the freedom
            if not is_forced and not (effect_varies and (causes_vary or is_cheap)):
                continue
            if any(is_constant_in(self.values(name), groups) for name in self._ends):
                hang_together = causes_vary
            elif grouping.name in self._ignore:
                hang_together = grouping.stated
            elif is_forced or count <= self.size * 2 / 3:
                self.groups += (grouping.name,)
                self.held.absorb(groups)
                is_followed = self.table.clock is not None or grouping.stated
                hang_together = (is_followed and count >= _ENOUGH_CLUSTERS) or self._is_split(
                    groups
                )
            else:
                hang_together = causes_vary
            if hang_together:
                self._clusterings[grouping.name] = whole

    def _is_split(self, groups: Integers) -> bool:
        """Whether each group had each setting of the cause as a whole, as in a split plot or a
        crossover: the effect then differs between those cells beyond group and cause."""
        settings = dense(self.values(self.causes[0]))
        cells = dense(groups * (settings.max() + 1) + settings)
        if settings.max() >= FEW_VALUES or (cells.max() + 1) * 2 > self.size or groups.max() < 2:
            return False
        if groups.max() >= FEW_VALUES:  # with so many groups it costs little to assume so
            return True
        by_cause = orthonormal(self.residual(standardised(np.eye(settings.max() + 1)[settings])))
        left = self._sides(ranked=False)[1]
        left = left - by_cause @ (by_cause.T @ left)
        between = float((totals(left, cells) ** 2 / np.bincount(cells)[:, None]).sum())
        return explains(between, cells.max() - groups.max() - settings.max(), left, _SPLIT)

    def _hold_time(self) -> None:
        table = self.table
        if table.clock is None or np.isnan(table.clock[self.rows]).all():
            return
        whole = np.where(np.isnan(table.clock), np.nanmedian(table.clock), table.clock)
        clock = whole[self.rows]
        moments = dense(clock)
        if not moments.any():
            return
        self._is_serial = True
        if (line := self._timeline) and (series := dense(line.series[self.rows])).any():
            between = (n for n in self.causes if is_constant_in(self.values(n), series))
            if any(not self._are_levels(series, name) for name in between):
                self._clusterings["series"] = line.series
        if table.clock_name in self._ends or any(
            is_clock(self.values(n), clock) for n in self._ends
        ):
            return
        # A few dates, each with one setting of the cause, are batches rather than a trend.
        are_batches = moments.max() < FEW_VALUES and all(
            is_constant_in(self.values(name), moments) for name in self.causes
        )
        if table.clock_name not in self._ignore and not are_batches:
            self._is_followed = self._timeline is not None
            self._hold_trend(clock)
            for waves in cycles(clock, table.clock_unit):
                self.season |= self._hold_if_shared(waves)
        if moments.max() + 1 <= self.size / 2 and all(varies_by(s, moments) for s in self._sides()):
            self._clusterings[table.clock_name or "date"] = every = dense(whole)
            if self._timeline is None:  # neighbouring moments may go together too
                self._clusterings["period"] = every * _ENOUGH_CLUSTERS // (every.max() + 1)

    def _hold_trend(self, clock: Floats) -> None:
        curve = Curve.of(clock, 1 if self.size < 30 else int(self.size**0.25))(clock)
        self.trend = self._hold_if_shared(curve, self.table.clock_name in self._forced)
        if not self.groups or (self.held.strata.max() + 1) * FEWEST_IN_SERIES > self.size:
            return
        # Each group may drift at a pace of its own.
        slopes, strata = self.held.own_slopes(clock), self.held.strata
        if all(
            explains(float((totals(side * slopes, strata) ** 2).sum()), strata.max() + 1, side)
            for side in self._sides(ranked=False)
        ):
            self.held.hold_own_slopes(slopes)
            self.trend = True

    def _hold_if_shared(self, columns: Floats, always: bool = False) -> bool:
        basis = orthonormal(self.residual(standardised(columns)))
        is_shared = always or all(
            explains(float(((basis.T @ side) ** 2).sum()), basis.shape[1], side)
            for side in self._sides(ranked=False)
        )
        if is_shared:
            self.held.hold(columns)
        return is_shared

    @cached_property
    def _history(self) -> list[Integers]:
        """For each row, those before the cause's own moment at which both ends are known."""
        if self._timeline is None:
            return [np.full(self.table.rows, -1)]
        known = [~np.isnan(self._values_at(n, np.arange(self.table.rows))) for n in self._ends]
        previous = self._timeline.previous(np.logical_and.reduce(known))
        return [shifted(self._earlier, previous, step + 1) for step in range(_HISTORY)]

    def _causes_move(self) -> bool:
        """The effect of a cause that stays as it is, like a law or a trial's arm, lies in the
        effect's own past too, so holding that fixed would hide it."""
        earlier = self._history[0][self.rows]
        changes = (self.values(name) != self._values_at(name, earlier) for name in self.causes)
        return all(
            each[earlier >= 0].sum() >= max(_FEWEST_MOVES, self.size / 50) for each in changes
        )

    def _effect_persists(self) -> bool:
        """Whether it goes with its own last value, beyond what is held fixed."""
        earlier = self._history[0][self.rows]
        if np.count_nonzero(self._history[-1][self.rows] >= 0) < 2 * FEWEST_CASES:
            return False
        now = self._sides(ranked=False)[1][:, :1].sum(axis=1)
        last = np.where(earlier >= 0, self.spread_out(now)[earlier], 0)
        return explains(float(now @ last) ** 2 / (float(last @ last) or 1), 1, now[:, None])

    def _hold_past(self) -> None:
        series = [name for name in self.given if self.table[name].kind is Kind.NUMBER]
        for name in dict.fromkeys((*self._ends, *series[: self.size // (5 * _CASES_PER_TERM)])):
            is_held_then = self.lag and name == self.effect and not self._acts_at_once
            since = [self._earlier] if is_held_then else []
            for rows in (*since, *self._history):
                values = self._filled(name, self._values_at(name, rows[self.rows]))
                if self.table[name].kind is Kind.CATEGORY:
                    self.held.hold(Levels.of(values, 6)(values))
                    continue
                self.held.hold(values[:, None])
                if (logs := self._unskewed(name, values)) is not values:
                    self.held.hold(logs[:, None])

    @property
    def _ends(self) -> tuple[str, ...]:
        return (*self.causes, self.effect)

    def _sides(self, ranked: bool = True) -> tuple[Floats, Floats]:
        """What is left of the causes, and of the effect."""

        def columns(name: str) -> Floats:
            if self.table[name].kind is Kind.CATEGORY or (ranked and not self.is_timed):
                return self.scores(name)
            return standardised(self._unskewed(name, self.values(name))[:, None])

        causes = np.hstack([columns(name) for name in self.causes])
        return self.residual(causes), self.residual(columns(self.effect))

    def _are_levels(self, groups: Integers, name: str) -> bool:
        """Whether the attribute tells each case's group."""
        values = self.values(name)
        if any(each.name == name for each in self.table.groupings):
            values = dense(values).astype(np.float64)
        elif self.table[name].kind is not Kind.CATEGORY:
            return False
        return bool(_crossed(groups, values).max() == dense(values).max())


def _crossed(strata: Integers, values: Floats) -> Integers:
    levels = np.where(np.isnan(values), 0, values + 1).astype(np.int64)
    return dense(strata * (levels.max() + 1) + levels)
