"""How far the size of an effect hangs on what the graph leaves open or may have missed."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from assistant.causal.estimate.effects import estimate_effect, settings_of
from assistant.causal.estimate.frame import Frame
from assistant.causal.estimate.identification import Door, identify, possible_parents
from assistant.causal.estimate.inquiry import Inquiry
from assistant.causal.estimate.regression_terms import orthonormal
from assistant.model.explanations import Effect
from assistant.model.findings import EffectSize

_MOST_SUSPECTS = 4
_CASES_PER_SUSPECT = 25
_NOTABLE_BIAS, _BEYOND_NOISE = 0.5, 1.5
"""In standard errors."""

Alternatives = Mapping[tuple[str, ...], Effect | None]
"""By the cause's parents; None where they leave no path to the effect."""


def alternatives(inquiry: Inquiry, estimate: Effect) -> Alternatives:
    """The same contrast in each graph that the open directions allow (Maathuis's IDA)."""
    routes, cause, effect = inquiry.routes, estimate.cause, estimate.effect
    is_drawn = bool(routes.possible(cause, effect))
    own = inquiry.door(cause, effect)
    found: dict[tuple[str, ...], Effect | None] = {}
    for parents in possible_parents(routes, cause):
        if is_drawn and effect not in routes.possible_descendants(cause, avoiding=parents):
            found[parents] = None
        elif door := identify(inquiry.evidence, routes, cause, effect, parents):
            other = estimate if door == own else _again(inquiry, estimate, door)
            if other:
                found[parents] = other
    return found


def with_leeway(inquiry: Inquiry, estimate: Effect, others: Alternatives) -> Effect:
    """Its intervals span those of every adjustment that may be the right one."""
    rivals = list(others.values())
    door = inquiry.door(estimate.cause, estimate.effect)
    if door and not door.through and (suspects := _suspects(inquiry, estimate, door)):
        rivals.append(_again(inquiry, estimate, Door((*door.held, *suspects))))
    every = [estimate, *(each for each in rivals if each and _differs(estimate.size, each.size))]
    low, high = _span((each.size.low, each.size.high) for each in every)
    expected = estimate.expected[0], *_span(each.expected[1:] for each in every)
    return replace(estimate, size=replace(estimate.size, low=low, high=high), expected=expected)


def _differs(size: EffectSize, other: EffectSize) -> bool:
    """By more than the noise that the other adjustment adds (Hausman's comparison)."""
    own, its = (((each.high - each.low) / 4) ** 2 for each in (size, other))
    return (other.value - size.value) ** 2 > _BEYOND_NOISE**2 * max(its - own, 0)


def _span(intervals: Iterable[tuple[float, float]]) -> tuple[float, float]:
    lows, highs = zip(*intervals, strict=True)
    return min(lows), max(highs)


def _again(inquiry: Inquiry, estimate: Effect, door: Door) -> Effect | None:
    table, cause, size = inquiry.table, estimate.cause, estimate.size
    settings = settings_of(table[cause], size)
    return estimate_effect(table, cause, estimate.effect, door, settings, size.level)


def _suspects(inquiry: Inquiry, estimate: Effect, door: Door) -> list[str]:
    """Common causes too faint to earn an edge, which would still shift the estimate."""
    cause, effect, constraints = estimate.cause, estimate.effect, inquiry.evidence.constraints
    if cause in constraints.randomised:
        return []
    skipped = {cause, effect, *door.held, *inquiry.routes.possible_descendants(cause)}
    skipped |= inquiry.routes.possible_descendants(effect, avoiding=door.held)
    skipped |= {late for early, late in constraints.before if early == cause}
    frame = Frame(inquiry.table, [cause], effect, door.held)
    one = orthonormal(frame.residual(frame.outline(cause)))
    other = frame.residual(frame.outline(effect))
    other = orthonormal(other - one @ (one.T @ other))
    biases = {}
    for name in inquiry.table.names:
        if name not in skipped:
            own = orthonormal(frame.residual(frame.outline(name)))
            shares = [((own.T @ end) ** 2).sum() for end in (one, other)]
            luck = [len(own.T) * len(end.T) / frame.size for end in (one, other)]
            biases[name] = np.sqrt(frame.cases * np.maximum(np.subtract(shares, luck), 0).prod())
    notable = [name for name, bias in biases.items() if bias > _NOTABLE_BIAS]
    most = min(_MOST_SUSPECTS, frame.cases // _CASES_PER_SUSPECT)
    return sorted(notable, key=lambda name: -biases[name])[:most]
