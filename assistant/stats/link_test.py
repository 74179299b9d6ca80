"""The test of whether two attributes go together once others are held fixed."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from assistant.model.table import Floats, Kind, Table
from assistant.stats.adjusted_sample import FEWEST_CASES, AdjustedSample
from assistant.stats.distributions import f_tail, needed_signal
from assistant.stats.regression_terms import orthonormal, products, standardised
from assistant.stats.row_structure import Mask

ORDINARY = 0.3
"""The correlation of a link of ordinary strength (Cohen, 1988)."""
_POWER = 0.8
_STRAIGHT_SHARE = 0.7
"""Of the test's level; the rest is spent on curves and on interactions."""
_CASES_PER_SHAPE = 30
_BEYOND_DOUBT = 1e-9


@dataclass(frozen=True)
class Link:
    p_value: float = 1.0
    correlation: float = 0.0
    """Partial. Negative only where each side is one column, and one falls as the other rises."""
    information: float = 0.0
    """How many independent cases the test is worth."""
    terms: int = 1
    room: float = 1.0
    """The share of the cause's spread that is left once the rest is held fixed, over the effect's.
    Where it is small, a large effect makes only a small correlation."""

    @property
    def strength(self) -> float:
        return abs(self.correlation)

    @property
    def rules_out_ordinary(self) -> bool:
        """Whether an effect of ordinary strength lies beyond the one-sided 95% bound."""
        bound = math.atanh(min(self.strength, 0.99)) + 1.645 / math.sqrt(max(self.information, 1))
        return math.tanh(bound) < ORDINARY * min(self.room, 1.0)

    def detectable(self, alpha: float) -> float:
        """The weakest correlation that this test would most likely have shown."""
        if self.information < 1:
            return 1.0
        return math.tanh(math.sqrt(needed_signal(self.terms, alpha, _POWER) / self.information))

    def cases_needed(self, alpha: float) -> int:
        signal = needed_signal(self.terms, alpha, _POWER)
        return 10 * math.ceil((signal / math.atanh(ORDINARY) ** 2 + 3) / 10)


def measure_link(
    table: Table,
    cause: str,
    effect: str,
    given: Sequence[str] = (),
    *,
    rows: Mask | None = None,
    ignore: Collection[str] = (),
    lag: int = 0,
    plain: bool = False,
    straight: bool = False,
) -> Link:
    """On ranks. A `plain` link takes no account of groups and time. Unless only a `straight` one
    is wanted, curves and interactions with what is given are tried too."""
    sample = AdjustedSample(
        table, [cause], effect, given, rows=rows, ignore=ignore, lag=lag, plain=plain
    )
    if sample.cases < FEWEST_CASES:
        return Link()
    one, other = sample.scores(cause), sample.scores(effect)
    line = compare(sample, one, other)
    if straight or (line.p_value < _BEYOND_DOUBT and line.strength > ORDINARY):
        return line
    bent = [compare(sample, *sides) for sides in _other_shapes(sample, one, other)]
    best = replace(line, p_value=min(1.0, line.p_value / (_STRAIGHT_SHARE if bent else 1)))
    for link in bent:
        p_value = link.p_value * len(bent) / (1 - _STRAIGHT_SHARE)
        if p_value < best.p_value:
            is_falling = line.correlation < -link.strength / 2
            strength = max(link.strength, best.strength)
            best = replace(best, p_value=p_value, correlation=-strength if is_falling else strength)
    return best


def _other_shapes(
    sample: AdjustedSample, one: Floats, other: Floats
) -> list[tuple[Floats, Floats]]:
    """A curve in either attribute, and an effect that depends on what is held fixed."""
    if sample.cases < _CASES_PER_SHAPE or not one.size or not other.size:
        return []
    shapes = []
    if sample.table[sample.causes[0]].kind is Kind.NUMBER:
        shapes.append((sample.curved_scores(sample.causes[0]), other))
    if sample.table[sample.effect].kind is Kind.NUMBER:
        shapes.append((one, sample.curved_scores(sample.effect)))
    moderators = sample.moderators(min(40, sample.cases // _CASES_PER_SHAPE) // one.shape[1])
    if moderators.size:
        interplay = products(sample.residual(one), moderators)
        shapes.append((np.hstack([one, standardised(interplay)]), other))
    return shapes


def compare(sample: AdjustedSample, one: Floats, other: Floats) -> Link:
    """Pillai's (1955) test between two sets of standardised columns, divided by the design effect
    of uneven scatter and dependent rows (Rao and Scott, 1981)."""
    own, its = sample.residual(one), sample.residual(other)
    left, right = orthonormal(own), orthonormal(its)
    wide, high = left.shape[1], right.shape[1]
    narrow, terms = min(wide, high), wide * high
    spare = sample.held.freedom - wide - high + narrow
    if spare < 2 or not narrow:
        is_settled = high == 0 < wide and other.size  # the rest fixes the effect: nothing moves it
        return Link(information=max(min(spare, sample.cases - 3), 0) if is_settled else 0)
    overlap = left.T @ right
    explained = float((overlap**2).sum())
    errors = (right.T - overlap.T @ left.T).T
    scatter = float(np.einsum("ij,ij->i", left, left) @ np.einsum("ij,ij->i", errors, errors))
    uneven = scatter * sample.size / (wide * max(high - explained, 1e-12))
    towards, correlations, back = np.linalg.svd(overlap, full_matrices=False)
    repeated, freedom = 1.0, math.inf
    if dependence := sample.dependence:
        # Judged on the pair of directions that go together most.
        leading = sample.spread_out(left @ towards[:, 0])
        influence = leading * sample.spread_out(errors @ back[0])
        repeated, freedom = dependence.inflation(influence, leading**2)
    statistic = (explained / terms) / (max(narrow - explained, 1e-12) / (narrow * spare))
    p_value = f_tail(statistic / max(1.0, uneven * repeated), terms, narrow * min(spare, freedom))
    information = min(spare / repeated, sample.cases - 2) - 1
    by_luck = min(0.99, (wide + high - 2) / max(information, 1))
    correlation = math.sqrt(min(1.0, max(0.0, (correlations[0] ** 2 - by_luck) / (1 - by_luck))))
    sign = float(own[:, 0] @ its[:, 0]) if one.shape[1] == other.shape[1] == 1 else 1.0
    room = math.sqrt(float(np.mean(own**2) / np.mean(its**2)))
    return Link(p_value, math.copysign(correlation, sign), information, terms, room)
