"""Tests whether two attributes go together once others are held fixed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from assistant.causal.estimate.frame import FEWEST_CASES, Frame, count_cases
from assistant.causal.estimate.regression_terms import Curve, orthonormal, products, standardised
from assistant.model.table import Floats, Kind, Table
from assistant.stats.distributions import f_tail, needed_signal

ORDINARY = 0.3
"""The correlation of a link of ordinary strength."""
_POWER = 0.8
_STRAIGHT_SHARE = 0.7
"""Of the chance of a false alarm; the rest is spent on curves and on interplay."""


@dataclass(frozen=True)
class Link:
    chance: float = 1.0
    """The p-value."""
    correlation: float = 0.0
    """Negative only between two numbers of which one mainly falls as the other rises."""
    information: float = 0.0
    """How many independent cases the test is worth."""
    terms: int = 1
    groups: tuple[str, ...] = ()
    trend: bool = False
    inseparable: bool = False

    @property
    def strength(self) -> float:
        return abs(self.correlation)

    @property
    def could_be_ordinary(self) -> bool:
        margin = 2 / math.sqrt(max(self.information, 1))
        return math.atanh(min(self.strength, 0.99)) + margin >= math.atanh(ORDINARY)

    def detectable(self, alpha: float) -> float:
        """The weakest correlation that this test would most likely have shown."""
        if self.information < 1:
            return 1.0
        return math.tanh(math.sqrt(self._signal(alpha) / self.information))

    def cases_needed(self, alpha: float) -> int:
        return 10 * math.ceil((self._signal(alpha) / math.atanh(ORDINARY) ** 2 + 3) / 10)

    def _signal(self, alpha: float) -> float:
        return needed_signal(self.terms, alpha * _STRAIGHT_SHARE, _POWER)


def measure_link(
    table: Table, cause: str, effect: str, given: Sequence[str] = (), plain: bool = False
) -> Link:
    """A plain link takes no account of groups and trends."""
    if count_cases(table, (cause, effect)) < FEWEST_CASES:
        return Link()
    frame = Frame(table, [cause], effect, given, plain)
    one, other = frame.scores(cause), frame.scores(effect)
    straight = _compare(frame, one, other)
    if not one.shape[1] == other.shape[1] == 1 or Kind.CATEGORY in _kinds(frame):
        straight = replace(straight, correlation=straight.strength)
    is_plain = straight.chance < 1e-9 and straight.strength > ORDINARY
    shapes = [] if is_plain else _other_shapes(frame, one, other)
    bent = [_compare(frame, *sides) for sides in shapes]
    best = replace(straight, chance=straight.chance / (_STRAIGHT_SHARE if bent else 1))
    for link in bent:
        chance = link.chance * len(bent) / (1 - _STRAIGHT_SHARE)
        if chance < min(best.chance, 1.0):
            best = replace(best, chance=chance)
            if link.strength > 1.25 * best.strength:
                is_falling = straight.correlation < -link.strength / 2
                best = replace(best, correlation=-link.strength if is_falling else link.strength)
    return replace(best, chance=min(best.chance, 1.0), groups=frame.groups, trend=frame.trend)


def _kinds(frame: Frame) -> tuple[Kind, Kind]:
    return frame.table[frame.causes[0]].kind, frame.table[frame.effect].kind


def _other_shapes(frame: Frame, one: Floats, other: Floats) -> list[tuple[Floats, Floats]]:
    """A curve in either attribute, and an effect that depends on what is held fixed."""
    if frame.cases < 30 or not one.size or not other.size:
        return []
    shapes = []
    cause_kind, effect_kind = _kinds(frame)
    if cause_kind is Kind.NUMBER:
        shapes.append((_curved(one, frame.cases), other))
    if effect_kind is Kind.NUMBER:
        shapes.append((one, _curved(other, frame.cases)))
    moderators = frame.moderators(min(40, frame.cases // 40) // one.shape[1])
    if moderators.size:
        interplay = products(frame.residual(one), moderators)
        shapes.append((np.hstack([one, standardised(interplay)]), other))
    return shapes


def _curved(scores: Floats, cases: int) -> Floats:
    values = scores[:, 0]
    return standardised(Curve.of(values, pieces=max(2, int(cases**0.2)))(values))


def _compare(frame: Frame, one: Floats, other: Floats) -> Link:
    """Pillai's test between two sets of columns, scaled by Rao and Scott's design effect."""
    own = frame.residual(one)
    left, right = orthonormal(own), orthonormal(frame.residual(other))
    wide, high = left.shape[1], right.shape[1]
    narrow, terms = min(wide, high), wide * high
    spare = frame.freedom - wide - high + narrow
    if spare < 2 or not narrow:
        if high == 0 < wide and other.size:  # the effect is fixed already, so nothing moves it
            return Link(information=min(spare, frame.cases - 3))
        return Link(inseparable=not narrow and bool(one.size and other.size))
    overlap = left.T @ right
    explained = float((overlap**2).sum())
    errors = (right.T - overlap.T @ left.T).T
    noise = frame.dependence.noise(left, errors)
    inflation = max(1.0, noise.variance * frame.size / (wide * max(high - explained, 1e-12)))
    statistic = (explained / terms) / (max(narrow - explained, 1e-12) / (narrow * spare))
    chance = f_tail(statistic / inflation, terms, narrow * min(spare, noise.freedom))
    # Uneven scatter is no reason to call the data scarce; rows that repeat one another are.
    repeats = frame.dependence.clusterings or frame.dependence.sequence is not None
    information = min(spare / (inflation if repeats else 1), frame.cases - 2) - 1
    largest = float(np.linalg.norm(overlap, 2)) ** 2
    by_luck = min(0.99, (wide + high - 2) / max(information, 1))
    correlation = math.sqrt(min(1.0, max(0.0, (largest - by_luck) / (1 - by_luck))))
    sign = float(own[:, 0] @ other[:, 0]) if terms == 1 else 1.0
    return Link(chance, math.copysign(correlation, sign), information, terms)
