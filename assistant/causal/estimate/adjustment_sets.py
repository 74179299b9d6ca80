"""What to adjust for: what surely must be, and what may be either a common cause or a mediator."""

from collections.abc import Iterator
from dataclasses import dataclass

from assistant.causal.direction.established import Directions
from assistant.causal.direction.stated import formula_inputs
from assistant.causal.direction.witnesses import CLEAR
from assistant.model.constraints import Basis
from assistant.model.graph import Ground
from assistant.model.replies.findings import Adjustment, Motive
from assistant.model.study import Evidence
from assistant.model.table import Kind
from assistant.stats.adjusted_sample import count_cases
from assistant.stats.correlations import ALIKE, NEAR_COPY, correlations
from assistant.stats.link_test import ORDINARY

_RELEVANT = 0.05
"""The p-value below which an attribute is taken to go with an end."""
_FACTOR = 0.3
"""The same for another factor of a design, or a neighbour of the cause: to miss one costs more."""
_CASES_PER_NAME = 10
_MOST_NAMES = 12
_MOST_UNDECIDED = 6
_LEAST_FILLED = 0.5
"""The share of the pair's cases in which an attribute must be known, to be adjusted for unasked."""


@dataclass(frozen=True)
class AdjustmentSets:
    sure: tuple[Adjustment, ...]
    undecided: tuple[str, ...]
    """Each may come before the cause or after it; those that bear on the estimate most first."""
    leaning: tuple[str, ...]
    """Those of `undecided` that the graph draws before the cause."""
    left: tuple[Adjustment, ...]
    """Not adjusted for, though they go with both ends."""
    unwise: tuple[Adjustment, ...]
    """Those that the expert asked for, though they follow from an end."""


def adjustment_sets(
    evidence: Evidence, directions: Directions, cause: str, effect: str
) -> AdjustmentSets:
    """Causes of either end that are not effects of the cause (VanderWeele and Shpitser, 2011)."""
    pair = _Pair(evidence, directions, cause, effect)
    plan = evidence.plan
    asked = sorted(plan.adjust_for - {cause, effect})
    sure, undecided, left = [], [], []
    for name in pair.candidates():
        motive = pair.motive(name)
        if motive is None:
            undecided += [name] if pair.may_confound(name) else []
        elif motive in (Motive.COMMON_CAUSE, Motive.EARLIER, Motive.OTHER_CAUSE):
            sure += [Adjustment(name, motive)] if pair.is_worth_holding(name) else []
        elif motive is Motive.COPY or pair.goes_with_both(name):
            left.append(Adjustment(name, motive))
    room = max(3, min(_MOST_NAMES, count_cases(evidence.table, (cause, effect)) // _CASES_PER_NAME))
    sure = sure[:room]
    if cause in directions.designed or cause in evidence.constraints.randomised:
        blocks = (
            each.name for each in evidence.table.groupings if each.name in directions.designed
        )
        skipped = {cause, effect, *asked, *plan.never_adjust_for}
        sure = [Adjustment(name, Motive.GROUP) for name in blocks if name not in skipped] + sure
    left += [Adjustment(name, Motive.DECLINED) for name in sorted(plan.never_adjust_for)]
    undecided = undecided[: min(_MOST_UNDECIDED, room)]
    motives = (Adjustment(n, m) for n in asked if n in evidence.table and (m := pair.motive(n)))
    return AdjustmentSets(
        (*(Adjustment(name, Motive.ASKED) for name in asked), *sure),
        tuple(undecided),
        tuple(filter(pair.leans_before, undecided)),
        tuple(left),
        tuple(each for each in motives if each.motive in (Motive.MEDIATOR, Motive.COMMON_EFFECT)),
    )


class _Pair:
    def __init__(self, evidence: Evidence, directions: Directions, cause: str, effect: str) -> None:
        self.evidence, self.directions = evidence, directions
        self.cause, self.effect, self.ends = cause, effect, (cause, effect)
        self.table, self.graph = evidence.table, evidence.graph
        self.all = correlations(self.table)
        self.drawn_before = directions.routes.drawn_ancestors(cause, avoiding=[effect])
        self._inputs = formula_inputs(self.table, cause) | formula_inputs(self.table, effect)

    def candidates(self) -> Iterator[str]:
        """The cause's neighbours, the effect's, then those that could shift the estimate most."""
        plan, every = self.evidence.plan, self.all
        # Groups and time are held by the sample, where both ends follow them.
        skipped = {*self.ends, *plan.adjust_for, *plan.never_adjust_for, self.table.clock_name}
        skipped |= {each.name for each in self.table.groupings}
        x, y = (every.place[end] for end in self.ends)

        def rank(name: str) -> tuple[bool, bool, float]:
            z = every.place[name]
            bias = (every.strength[x, z] + 0.1) * every.strength[y, z]
            is_apart = self.graph.between(name, self.cause) is None
            return is_apart, not self._is_neighbour(name), -round(float(bias), 5)

        for name in sorted((name for name in every.names if name not in skipped), key=rank):
            known = every.cases[[x, y], every.place[name]].min()
            if known >= _LEAST_FILLED * every.cases[x, y] or self.graph.between(name, self.cause):
                yield name

    def motive(self, name: str) -> Motive | None:
        """None if nothing says whether it comes before the cause or after."""
        directions, constraints = self.directions, self.evidence.constraints
        if name in self._inputs or formula_inputs(self.table, name).intersection(self.ends):
            return Motive.DERIVED
        is_set = name in constraints.fixed or name in constraints.randomised
        if directions.stated(name, self.cause) or is_set:
            return self._earlier(name)
        if (self.cause, name) not in constraints.before and directions.looks_fixed(name):
            return Motive.COPY if self._restates(name) else self._earlier(name)
        if self._is_baseline(name):
            return Motive.OTHER_CAUSE
        if directions.routes.firm(self.cause, name) and directions.routes.firm(name, self.effect):
            return Motive.MEDIATOR
        if self._is_copy(name):
            return Motive.COPY
        if not self._is_neighbour(name) and not self.goes_with_both(name):
            return None
        if directions.between(self.effect, name):
            return Motive.COMMON_EFFECT
        upstream = directions.routes.firm(name, self.cause)
        is_sound = all(
            not e.direction or e.direction.ground not in (Ground.WITNESS, Ground.RELAY)
            for e in upstream
        )
        if upstream and is_sound and directions.is_free(name, self.effect):
            return self._earlier(name)
        if self._is_other_cause(name):
            return Motive.OTHER_CAUSE
        is_later = directions.looks_fixed(self.cause) or directions.between(self.cause, name)
        return Motive.MEDIATOR if is_later else None

    def _earlier(self, name: str) -> Motive:
        if self._restates(name) and self.cause in self.evidence.constraints.randomised:
            return Motive.COPY
        if self.goes_with_both(name):
            return Motive.COMMON_CAUSE
        return Motive.EARLIER if self._goes_with(name, self.cause) else Motive.OTHER_CAUSE

    def _is_copy(self, name: str) -> bool:
        """To hold a copy of the effect fixed only weakens a link. What turns it round, or brings it
        out, is something else."""
        every, before = self.all, self.evidence.constraints.before
        of_cause, of_effect = (
            every.overlap[every.place[name], every.place[end]] >= NEAR_COPY
            and (name, end) not in before
            for end in self.ends
        )
        if of_cause and self.table[name].kind is Kind.NUMBER:
            return True
        if of_cause:  # a category is a recoding, unless each has a part of its own in the effect
            rivals = ((name, self.cause), (self.cause, name))
            return any(
                every.partial(one, self.effect, [other])[1] >= CLEAR for one, other in rivals
            )
        if not of_effect:
            return False
        plain, (left, p_value) = every.between(*self.ends), every.partial(*self.ends, [name])
        shared = every.between(name, self.cause) * every.between(name, self.effect)
        return p_value >= CLEAR or (left < abs(plain) and (plain - shared) * plain > 0)

    def _is_baseline(self, name: str) -> bool:
        """Earlier in time than the effect, and untouched by the cause."""
        before = self.evidence.constraints.before
        is_earlier = before.get((name, self.effect)) is Basis.TIME
        return (
            is_earlier
            and (self.cause, name) not in before
            and not self._goes_with(name, self.cause)
        )

    def _restates(self, name: str) -> bool:
        """Whether each of it and the cause tells the other."""
        x, z = self.all.place[self.cause], self.all.place[name]
        return bool(
            self.all.overlap[x, z] > 0.999 and self.all.freedom[x, x] >= self.all.freedom[z, z]
        )

    def _is_other_cause(self, name: str) -> bool:
        stated = self.directions.stated(self.cause, name)
        if (stated and stated.ground is not Ground.SET) or self._goes_with(name, self.cause):
            return False
        return bool(
            self.graph.between(name, self.effect) and self.directions.between(name, self.effect)
        )

    def is_worth_holding(self, name: str) -> bool:
        constraints = self.evidence.constraints
        strength, p_value = self.all.partial(name, self.effect, [self.cause])
        if not self._goes_with(name, self.cause):  # its link with the effect may be a curve
            p_value = min(p_value, self.all.p_value(name, self.effect))
        if self.cause in constraints.randomised:
            # A trial's own analysis: its other factors, and baselines that foretell the outcome.
            is_factor = name in constraints.randomised or name in self.directions.designed
            is_near = self.graph.between(name, self.effect) is not None
            return is_near or p_value < _FACTOR if is_factor else strength >= ORDINARY
        level = _FACTOR if name in self.directions.designed else _RELEVANT
        return p_value < level or self._is_neighbour(name)

    def may_confound(self, name: str) -> bool:
        """It has a link of its own with each end."""
        if self.graph.between(name, self.cause):
            own = self.all.partial(name, self.effect, [self.cause])[1]
            return own < _FACTOR or bool(self.graph.between(name, self.effect))
        return self.goes_with_both(name) and all(
            self.all.partial(name, end, [other])[1] < _RELEVANT / 5
            for end, other in (self.ends, self.ends[::-1])
        )

    def leans_before(self, name: str) -> bool:
        """What closely follows the effect is more likely a part of it than a common cause."""
        return name in self.drawn_before and abs(self.all.between(name, self.effect)) < ALIKE

    def goes_with_both(self, name: str) -> bool:
        return all(self._goes_with(name, end) for end in self.ends)

    def _goes_with(self, name: str, end: str) -> bool:
        return self.all.p_value(name, end) < _RELEVANT

    def _is_neighbour(self, name: str) -> bool:
        return any(self.graph.between(name, end) for end in self.ends)
