"""Answers "is it robust?": the same contrast under other reasonable analyses."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from assistant.causal.answers.subject import AnalysisSubject
from assistant.causal.estimate.contrasts import effect_size
from assistant.causal.estimate.estimator import Fit, fit, with_scales
from assistant.causal.estimate.uncertainty import ALPHA
from assistant.model.constraints import Arc
from assistant.model.progress import Monitor
from assistant.model.replies.analyses import Agreement, Robustness, Variant, Variation
from assistant.model.replies.findings import EffectSize, Randomised, Sensitivity
from assistant.model.table import Kind, Scale
from assistant.stats.correlations import correlations
from assistant.stats.link_test import measure_link
from assistant.stats.regression_terms import FEW_VALUES, Levels
from assistant.stats.row_partitions import dense, is_constant_in
from assistant.stats.row_structure import Mask

_SWAY = 0.25
"""A case is influential if it alone moves the estimate by so many standard errors."""
_MOST_LEFT_OUT = 10
"""Nor more than one in twenty: to drop many cases for being surprising biases any estimate."""
_FACTOR = 2.0
"""A size that is so many times larger or smaller is another size."""
_STRAY_ALPHA = 0.01
"""Strict, since among so many checks one would often fail by chance."""
_OUTLYING = 0.005
"""The share of each side that is too far out to count as a counterpart for the other."""
_AMPLE_OVERLAP = 0.9
_PLACEBO_SHIFTS = (0.382, 0.236, 0.854)
"""Shares of the rows, from the golden section, which lines up with no cycle and no group's length.
One placebo in twenty shows an effect by chance: if the first does, the middle of three counts."""
_MOST_RETESTED = 3
_NOTABLE_LINK = 0.1
"""A partial correlation. With thousands of cases, smaller ones are significant and harmless."""


def robustness(subject: AnalysisSubject, monitor: Monitor) -> Robustness:
    overlap, comparable = _overlap(subject)
    variants = []
    for variant in _variants(subject, comparable):
        monitor("Trying other analyses")
        variants += [variant] if variant else []
    tested, violated = _independences(subject)
    finding, cases = subject.finding, subject.fit.sample.cases
    hidden = tuple(each for each in finding.remarks if isinstance(each, Sensitivity | Randomised))
    missed = tuple(dict.fromkeys(name for name, _ in violated if _may_confound(subject, name)))
    return Robustness(
        *subject.heading,
        finding.verdict,
        cases,
        tuple(variants),
        overlap,
        tested,
        violated,
        missed,
        tuple(_aliases(subject)),
        hidden,
    )


def _variants(subject: AnalysisSubject, comparable: Mask | None) -> Iterator[Variant | None]:
    own = subject.spec.adjust_for
    for rival in subject.appraisal.rivals or filter(None, _other_adjustments(subject)):
        other = rival.spec.adjust_for
        added = tuple(name for name in other if name not in (*own, *subject.fit.sample.groups))
        dropped = tuple(name for name in own if name not in other)
        variant = _variant(subject, Variation.ADJUSTMENT, rival, added)
        yield variant and replace(variant, dropped=dropped)
    yield _without_influential(subject)
    yield from _other_scales(subject)
    if subject.fit.spec.curved is False and _is_continuous(subject, subject.cause):
        yield _variant(subject, Variation.SHAPE, subject.refit(curved=True))
    if ((complete := _complete_rows(subject)) != subject.rows).any():
        yield _variant(subject, Variation.COMPLETE, subject.refit(rows=complete))
    if comparable is not None:
        yield _variant(subject, Variation.OVERLAP, subject.refit(rows=comparable))
    yield _placebo(subject)


def _other_adjustments(subject: AnalysisSubject) -> Iterator[Fit | None]:
    """If the verdict weighed none: with the effect's other causes; for a trial, with nothing."""
    own, graph = subject.spec.adjust_for, subject.evidence.graph
    held = {*own, *subject.fit.sample.groups}
    if more := [n for n in graph.parents(subject.effect) if n not in held and subject.may_hold(n)]:
        yield subject.refit(adjust_for=(*own, *more))
    if own and subject.cause in subject.evidence.constraints.randomised:
        yield subject.refit(adjust_for=())


def _variant(
    subject: AnalysisSubject, variation: Variation, other: Fit | None, names: tuple[str, ...] = ()
) -> Variant | None:
    if other is None or not subject.can_compare(other):
        return None
    change = other.change(*subject.contrast)
    if variation is Variation.INFLUENTIAL and change.error:
        # To drop the cases with the largest errors makes the rest look more precise than they are,
        # and picking them adds noise of its own.
        own = subject.fit.change(*subject.contrast)
        least = math.hypot(own.error, min(abs(change.value - own.value), own.error))
        change = replace(change, influence=change.influence * max(1.0, least / change.error))
    size = effect_size(other, *subject.contrast, change)
    if subject.size.log_effect and not size.log_effect:
        base = subject.fit.expected(subject.contrast[0]).value
        size = replace(
            size, ratio=(1 + size.value / base, 1 + size.low / base, 1 + size.high / base)
        )
    return Variant(variation, size, other.sample.cases, _compared(size, subject.size), names)


def _compared(size: EffectSize, own: EffectSize) -> Agreement:
    if not own.is_clear:
        return Agreement.WAVERS if (size.p_value or 0.0) < _STRAY_ALPHA else Agreement.AGREES
    is_wide = size.high - size.low > _FACTOR * (own.high - own.low)
    covers = size.low <= own.value <= size.high
    if is_wide and covers and not size.is_clear:
        return Agreement.VAGUE
    if size.value * own.value <= 0:
        return Agreement.CONTRADICTS
    if not size.is_clear:
        return Agreement.WAVERS
    is_alike = covers or 1 / _FACTOR < size.value / own.value < _FACTOR
    return Agreement.AGREES if is_alike else Agreement.RESIZED


def _complete_rows(subject: AnalysisSubject) -> Mask:
    """In every attribute; or, where that leaves too few, in those that were adjusted for."""
    every = subject.rows & subject.table.complete_rows(subject.evidence.table.names)
    if _FACTOR * every.sum() >= subject.rows.sum():
        return every
    fits = (subject.fit, *subject.appraisal.rivals)
    return subject.rows & subject.table.complete_rows(n for f in fits for n in f.sample.given)


def _without_influential(subject: AnalysisSubject) -> Variant | None:
    change = subject.fit.change(*subject.contrast)
    influence = np.abs(change.influence)
    swaying = int(np.count_nonzero(influence > _SWAY * change.error))
    count = max(2, min(swaying, _MOST_LEFT_OUT, subject.fit.sample.size // 20))
    most = np.argsort(-influence, kind="stable")[:count]
    rows = subject.rows.copy()
    rows[most] = False
    labels = subject.evidence.case_labels
    names = tuple(labels[row] if labels else f"row {row + 1}" for row in most.tolist())
    return _variant(subject, Variation.INFLUENTIAL, subject.refit(rows=rows), names)


def _other_scales(subject: AnalysisSubject) -> Iterator[Variant | None]:
    spec, table = subject.spec, subject.table
    scales = {subject.cause: spec.cause_scale, subject.effect: spec.effect_scale}
    logged = tuple(name for name, scale in scales.items() if scale is Scale.LOG)
    positive = tuple(
        name
        for name in scales
        if _is_continuous(subject, name) and np.nanmin(table[name].values) > 0
    )
    if logged:
        raw = subject.refit(cause_scale=Scale.RAW, effect_scale=Scale.RAW, curved=None)
        variant = _variant(subject, Variation.RAW_SCALE, raw, logged)
        # Where a few huge values decide a raw analysis, it is no reasonable alternative.
        unasked = replace(table, columns=tuple(replace(table[n], scale=None) for n in scales))
        usual = with_scales(unasked, replace(spec, cause_scale=None, effect_scale=None))
        if variant and Scale.LOG in (usual.cause_scale, usual.effect_scale):
            variant = replace(variant, outcome=Agreement.VAGUE)
        yield variant
    if set(positive) - set(logged):
        cause, effect = (
            Scale.LOG if name in (*positive, *logged) else Scale.RAW for name in scales
        )
        logs = subject.refit(cause_scale=cause, effect_scale=effect, curved=None)
        yield _variant(subject, Variation.LOG_SCALE, logs, positive)


def _is_continuous(subject: AnalysisSubject, name: str) -> bool:
    column = subject.table[name]
    return column.kind is Kind.NUMBER and len(np.unique(column.values[subject.rows])) > FEW_VALUES


def _placebo(subject: AnalysisSubject) -> Variant | None:
    """The cause's values, dealt to other cases. Rows that depend on one another are moved
    together, so that the placebo is as lumpy or as smooth as the cause."""
    table, column = subject.table, subject.table[subject.cause]
    rows = np.flatnonzero(~np.isnan(column.values))
    dependence = subject.fit.sample.dependence
    keys = [each for each in (table.clock, *dependence.clusterings.values()) if each is not None]
    if dependence.sequence is not None:
        rows = dependence.sequence[np.isin(dependence.sequence, rows)]
    elif dependence:
        rows = rows[np.lexsort([key[rows] for key in keys])]
    else:
        rows = np.random.default_rng(0).permutation(rows)
    shams: list[Variant] = []
    for shift in _PLACEBO_SHIFTS:
        values = column.values.copy()
        values[rows] = np.roll(values[rows], round(shift * len(rows)))
        columns = tuple(replace(c, values=values) if c is column else c for c in table.columns)
        sham = fit(replace(table, columns=columns), subject.spec)
        shams += filter(None, [_variant(subject, Variation.PLACEBO, sham)])
        if shams and not shams[0].size.is_clear:
            break
    if not shams:
        return None
    middle = sorted(shams, key=lambda each: each.size.value)[len(shams) // 2]
    is_large = _FACTOR * abs(middle.size.value) > abs(subject.size.value)
    fails = subject.size.is_clear and middle.size.is_clear and is_large and len(shams) > 1
    return replace(middle, outcome=Agreement.CONTRADICTS if fails else Agreement.AGREES)


def _overlap(subject: AnalysisSubject) -> tuple[float | None, Mask | None]:
    """The share of cases on the common support of a linear propensity score (Dehejia and Wahba,
    1999); and, where that share is not ample, which they are."""
    sample, (start, end) = subject.fit.sample, subject.contrast
    if not subject.is_adjusted:
        return None, None
    values = subject.table[subject.cause].values[sample.cause_rows]
    if isinstance(subject.fit.terms[0], Levels):
        one, other = values == start, values == end
    else:
        one, other = values <= (start + end) / 2, values > (start + end) / 2
    if not (one.any() and other.any()):
        return None, None
    side = other.astype(np.float64) - one
    score = (side - sample.residual(side[:, None])[:, 0]).round(9)
    low = max(np.quantile(score[each], _OUTLYING, method="lower") for each in (one, other))
    high = min(np.quantile(score[each], 1 - _OUTLYING, method="higher") for each in (one, other))
    inside = (low <= score) & (score <= high)
    share = float(inside[one | other].mean())
    return share, sample.spread_out(inside * 1.0) > 0 if share < _AMPLE_OVERLAP else None


def _may_confound(subject: AnalysisSubject, name: str) -> bool:
    if subject.cause in subject.evidence.constraints.randomised or subject.moves(name):
        return False
    every = correlations(subject.directions.table)
    is_linked = all(every.p_value(name, end) < ALPHA for end in subject.pair)
    return is_linked and not subject.directions.bar(name, subject.cause)


def _aliases(subject: AnalysisSubject) -> Iterator[str]:
    """Attributes within whose values the cause never varies: each batch had one treatment."""
    graph, sample, table = subject.evidence.graph, subject.fit.sample, subject.table
    causes = table[subject.cause].values[sample.cause_rows]
    for name in (*graph.parents(subject.cause), *graph.children(subject.cause)):
        is_later = (subject.cause, name) in subject.evidence.constraints.before
        is_derived = table[name].inputs or name in table[subject.cause].inputs
        if (
            name == subject.effect
            or name in sample.dependence.clusterings
            or is_later
            or is_derived
        ):
            continue
        groups = dense(table[name].values[sample.cause_rows])
        if _FACTOR * (groups.max() + 1) <= sample.size and is_constant_in(causes, groups):
            yield name


def _independences(subject: AnalysisSubject) -> tuple[int, tuple[Arc, ...]]:
    """Each end against every attribute that is not joined to it or adjusted for. The plainest
    failures are tested again, allowing for groups and time."""
    graph, table = subject.evidence.graph, subject.directions.table
    others = [name for name in graph.nodes if name not in (*subject.pair, *subject.spec.adjust_for)]
    pairs = [(other, end) for end in subject.pair for other in others]
    # In any DAG, the parents of two attributes that are not adjacent separate them.
    given = {
        pair: tuple(dict.fromkeys((*graph.parents(pair[0]), *graph.parents(pair[1]))))
        for pair in pairs
        if not graph.between(*pair)
    }
    left = {pair: correlations(table).partial(*pair, held) for pair, held in given.items()}

    def fails(strength: float, p_value: float) -> bool:
        return strength > _NOTABLE_LINK and p_value < _STRAY_ALPHA / len(given)

    suspects = sorted((pair for pair in left if fails(*left[pair])), key=lambda p: -left[p][0])
    links = {
        pair: measure_link(table, *pair, given[pair], straight=True)
        for pair in suspects[:_MOST_RETESTED]
    }
    return len(given), tuple(p for p, link in links.items() if fails(link.strength, link.p_value))
