"""Answers to "how big is the effect?", "what causes Y?" and "what does X affect?"."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz, process, utils

from assistant.causal.answers.prm_interventions import chances
from assistant.causal.direction.routes import stops
from assistant.causal.estimate.effects import estimate_effect, plain_difference
from assistant.causal.estimate.inquiry import Inquiry
from assistant.causal.estimate.leeway import Alternatives, alternatives, with_leeway
from assistant.causal.verdict.verdicts import judge, with_doubts
from assistant.model.explanations import (
    Effect,
    EffectRange,
    Influence,
    NoEffect,
    OutOfRange,
    Ranking,
    TooFewCases,
    Unidentifiable,
    UnknownValue,
)
from assistant.model.findings import Finding, Verdict
from assistant.model.progress import Monitor
from assistant.model.replies import Reply
from assistant.model.table import Column, Kind

REACH = 0.1
"""How far beyond the data a value may be set, as a share of their range."""
_LINKED = (Verdict.SUPPORTED, Verdict.IF_DIRECTION_HOLDS)


def effect_of(inquiry: Inquiry, cause: str, effect: str, typed: Sequence[str]) -> Iterator[Reply]:
    settings = []
    for text in typed[-2:]:
        value = read_value(inquiry.table[cause], text)
        if isinstance(value, Reply):
            yield value
            return
        settings.append(value)
    finding = with_doubts(inquiry, cause, effect)
    if finding.verdict not in _LINKED:
        if finding.verdict in (Verdict.NOT_SUPPORTED, Verdict.REVERSED):
            yield NoEffect(cause, effect)
        yield finding
        return
    door = inquiry.door(cause, effect)
    if door is None:
        yield Unidentifiable(cause, effect)
    elif estimate := estimate_effect(inquiry.table, cause, effect, door, settings):
        others, settled = alternatives(inquiry, estimate), finding.verdict is Verdict.SUPPORTED
        shown = with_leeway(inquiry, _beside_plain(inquiry, estimate), others if settled else {})
        yield replace(shown, settled=settled)
        yield from _range(inquiry, finding, estimate, others)
        yield from _distribution(inquiry, estimate)
        yield from finding.remarks
    else:
        yield TooFewCases((cause, effect))


def read_value(column: Column, text: str) -> float | Reply:
    """A value as typed, or why it cannot be set."""
    if column.kind is Kind.CATEGORY:
        if text in column.levels:
            return float(column.levels.index(text))
        match = process.extractOne(
            text, column.levels, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=85
        )
        digits = [each for each in text if each.isdigit()]
        if match is None or digits != [each for each in match[0] if each.isdigit()]:
            return UnknownValue(column.name, text, column.levels)
        return float(match[2])
    try:
        value = float(text.removesuffix(column.measure))
    except ValueError:
        value = math.nan
    if math.isnan(value):
        return UnknownValue(column.name, text)
    # A lone outlier must not license all the values between it and the rest.
    present = np.sort(column.values[~np.isnan(column.values)])
    trimmed = len(present) // 500
    low, high = float(present[trimmed]), float(present[-1 - trimmed])
    if not low - REACH * (high - low) <= value <= high + REACH * (high - low):
        return OutOfRange(column.name, text, low, high, column.measure)
    return value


def ranking(inquiry: Inquiry, name: str, upstream: bool, monitor: Monitor) -> Ranking:
    others = [other for other in inquiry.evidence.graph.nodes if other != name]
    pairs = [(other, name) if upstream else (name, other) for other in others]
    pairs = [pair for pair in pairs if not inquiry.bar(*pair)]
    pairs = [pair for pair in pairs if not inquiry.routes.firm(*pair[::-1])]
    influences = []
    for done, (cause, effect) in enumerate(pairs):
        monitor("Measuring effects", done, len(pairs))
        finding = judge(inquiry, cause, effect)
        if finding.verdict in _LINKED:
            estimate = inquiry.effect(cause, effect)
            through = stops(cause, finding.path)[1:-1]
            settled = finding.verdict is Verdict.SUPPORTED
            size = estimate.size if estimate else None
            influences.append(Influence(cause, effect, size, through, settled, bool(finding.path)))
    influences.sort(key=lambda each: (not each.settled, -_standard_size(inquiry, each)))
    return Ranking(name, upstream, tuple(influences))


def _standard_size(inquiry: Inquiry, influence: Influence) -> float:
    """In standard deviations, so that effects in different units can be ranked."""
    if influence.size is None:
        return 0.0
    is_share = influence.size.level is not None
    spread = 0.5 if is_share else float(np.nanstd(inquiry.table[influence.effect].values))
    return abs(influence.size.value) / (spread or 1.0)


def _beside_plain(inquiry: Inquiry, estimate: Effect) -> Effect:
    plain, size = plain_difference(inquiry.table, estimate), estimate.size
    outside = not size.low <= plain <= size.high and abs(plain - size.value) > abs(size.value) / 20
    differs = outside or abs(plain - size.value) > abs(size.value) / 4
    return replace(estimate, plain=plain) if differs else estimate


def _range(
    inquiry: Inquiry, finding: Finding, estimate: Effect, others: Alternatives
) -> Iterator[EffectRange]:
    routes, cause, effect, size = inquiry.routes, estimate.cause, estimate.effect, estimate.size
    sizes = {parents: other.size.value if other else 0.0 for parents, other in others.items()}
    values = [size.value, *sizes.values()]
    if finding.verdict is Verdict.IF_DIRECTION_HOLDS:
        values.append(0.0)
        along = stops(cause, finding.path)
        steps = [i for i, edge in enumerate(finding.path) if not edge.basis.is_firm] or [0]
        question = (along[steps[0]], along[steps[0] + 1]) if finding.path else (cause, effect)
    elif min(values) < size.low or max(values) > size.high:
        neighbours = routes.open_neighbours(cause)
        question = cause, min(neighbours, key=lambda name: _spread_after(sizes, name))
    else:
        return
    yield EffectRange(
        min(values), max(values), size.level is not None, size.effect_measure, question
    )


def _spread_after(sizes: dict[tuple[str, ...], float], neighbour: str) -> float:
    """The widest range that could remain once it is known whether this is a parent."""
    sides = [
        [size for parents, size in sizes.items() if (neighbour in parents) is is_parent]
        for is_parent in (True, False)
    ]
    return max((max(side) - min(side) for side in sides if side), default=0.0)


def _distribution(inquiry: Inquiry, estimate: Effect) -> Iterator[Reply]:
    """One level's change does not tell what becomes of the others."""
    end = estimate.size.end
    if isinstance(end, str) and len(inquiry.table[estimate.effect].levels) > 2:
        found = chances(inquiry.evidence, estimate.effect, {estimate.cause: end})
        yield from [found] if found else []
