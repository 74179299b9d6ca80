"""Answers "how big is the effect?" for any two values, a doubling, a unit, or every level."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from assistant.causal.answers.rankings import LINKED
from assistant.causal.answers.subject import AnalysisSubject, mean_interval, subject_of
from assistant.causal.estimate.asked_values import read_value
from assistant.causal.estimate.contrasts import effect_size, round_values, settings_of
from assistant.causal.estimate.estimator import Fit
from assistant.causal.estimate.uncertainty import Estimate
from assistant.causal.verdict.verdict_rule import Appraiser
from assistant.model.acts import Act, Change, Statistic, Verb
from assistant.model.constraints import Arc
from assistant.model.document import Interval
from assistant.model.replies.analyses import Contrast, Contrasts, Hindrance
from assistant.model.replies.explanations import Chances, NoEffect, OutOfRange, UnknownValue
from assistant.model.replies.findings import EffectSize, Verdict
from assistant.model.replies.reply import Reply
from assistant.model.table import Kind
from assistant.stats.regression_terms import Levels
from assistant.text.numbers import read_quantity

_RATIOS = (Statistic.RISK_RATIO, Statistic.ODDS_RATIO)
_MOST_LEVELS = 8
_Pairs = list[tuple[float, float]]


def effect_of(appraiser: Appraiser, pair: Arc, act: Act) -> Iterator[Reply]:
    """Where no effect was found the verdict comes first, and figures only if they are asked for."""
    finding, subject = appraiser.appraise(*pair).finding, subject_of(appraiser, pair, act.verb)
    is_specific = bool(act.values or act.contrast or act.statistic)
    if finding.verdict not in LINKED:
        if finding.verdict in (Verdict.NOT_SUPPORTED, Verdict.REVERSED):
            yield NoEffect(*pair)
        if not is_specific or not isinstance(subject, AnalysisSubject) or subject.pair != pair:
            yield finding
            return
        yield replace(finding, size=None, remarks=())
    reply = _contrasts(subject, act) if isinstance(subject, AnalysisSubject) else subject
    yield reply
    if (
        isinstance(subject, AnalysisSubject)
        and isinstance(reply, Contrasts)
        and finding.verdict in LINKED
    ):
        yield from _distribution(subject, reply)
        yield from () if is_specific else finding.remarks


def _distribution(subject: AnalysisSubject, reply: Contrasts) -> Iterator[Chances]:
    """One level's change does not tell what becomes of the others."""
    column, size = subject.table[subject.effect], reply.contrasts[0].size
    if 2 < len(column.levels) <= _MOST_LEVELS and not (reply.contrasts[1:] or reply.through):
        end = settings_of(subject.table[subject.cause], size)[1]
        fits = {level: subject.refit(level=level) for level in column.levels}
        shares = {level: mean_interval(f, f.expected(end))[0] for level, f in fits.items() if f}
        yield Chances(subject.effect, tuple(shares.items()))


def _contrasts(subject: AnalysisSubject, act: Act) -> Reply:
    fit, through = subject.fit, subject.appraisal.through
    if act.statistic in _RATIOS and fit.spec.level is None:
        return subject.hindered(Verb.EFFECT, Hindrance.NOT_A_CATEGORY, subject.effect)
    is_category = subject.table[subject.cause].kind is Kind.CATEGORY
    pairs = _level_pairs(subject, act) if is_category else _number_pairs(subject, act)
    if isinstance(pairs, Reply):
        return pairs
    if subject.size.log_cause and (least := min(map(min, pairs))) <= 0:
        values = subject.table[subject.cause].values[fit.sample.cause_rows]
        return OutOfRange(subject.cause, f"{least:g}", float(values.min()), float(values.max()))
    if not (is_category or through) and fit.spec.level is not None and pairs != [subject.contrast]:
        # A risk is bounded, so a line that serves across the middle is wrong elsewhere.
        fit = subject.refit(curved=True) or fit
    found = []
    for start, end in pairs:
        size = subject.appraisal.size(start, end) if through else effect_size(fit, start, end)
        size = subject.size if (start, end) == subject.contrast and fit is subject.fit else size
        if size is None or (through and act.statistic in _RATIOS):
            return subject.hindered(Verb.EFFECT, Hindrance.HIDDEN_CAUSE)
        size = replace(size, within=subject.size.within)
        before, after = fit.expected(start), fit.expected(end)
        means = None if through else (mean_interval(fit, before), mean_interval(fit, after))
        found.append(Contrast(size, means))
        if act.statistic in _RATIOS:
            ratio = _ratio(before, after, act.statistic is Statistic.ODDS_RATIO)
            if ratio is None:
                return subject.hindered(Verb.EFFECT, Hindrance.NO_EVENTS)
            found[-1] = replace(found[-1], ratio=ratio)
    return Contrasts(
        *subject.heading,
        tuple(found),
        fit.sample.cases,
        act.contrast,
        act.statistic,
        fit.link.p_value if len(found) > 1 and not through else None,
        _crude(subject, pairs[0], found[0].size) if len(found) == 1 else None,
        is_straight=not fit.spec.curved,
        adjustments=subject.finding.adjustments,
        through=through,
    )


def _typed(subject: AnalysisSubject, act: Act) -> list[float] | Reply:
    values = []
    for text in act.values[-2:]:
        value = read_value(subject.table[subject.cause], text)
        if isinstance(value, Reply):
            return value
        values.append(value)
    return values


def _level_pairs(subject: AnalysisSubject, act: Act) -> _Pairs | Reply:
    """Unless two are named, every level against the reference."""
    if act.contrast in (Change.DOUBLING, Change.PER_UNIT):
        return subject.hindered(Verb.EFFECT, Hindrance.NOT_A_NUMBER, subject.cause)
    if isinstance(typed := _typed(subject, act), Reply):
        return typed
    term, column = subject.fit.terms[0], subject.table[subject.cause]
    levels = sorted(term.kept.tolist()) if isinstance(term, Levels) else []
    if rare := [column.levels[int(each)] for each in typed if each not in levels]:
        return subject.hindered(Verb.EFFECT, Hindrance.RARE_LEVEL, *rare)
    start, end = subject.contrast
    if len(set(typed)) == 2:
        return [(typed[0], typed[1])]
    if typed and act.contrast is None:
        return [(end if typed[0] == start else start, typed[0])]
    if subject.evidence.plan.levels and act.contrast is None:
        return [(start, end)]
    reference = typed[0] if typed else start
    return [(reference, level) for level in levels if level != reference]


def _number_pairs(subject: AnalysisSubject, act: Act) -> _Pairs | Reply:
    column = subject.table[subject.cause]
    values = column.values[subject.fit.sample.cause_rows]
    middle = round_values(values, [0.5])[0]
    if act.contrast is Change.PER_UNIT:
        step = read_quantity(act.values[0] if act.values else "1")
        if step is None or not step.value:
            return UnknownValue(subject.cause, act.values[0])
        return _within_data(subject, middle, middle + step.value, middle - step.value)
    if isinstance(typed := _typed(subject, act), Reply):
        return typed
    if act.contrast is Change.DOUBLING:
        start = typed[0] if typed else middle
        if start <= 0 and (values > 0).any():
            start = round_values(values[values > 0], [0.5])[0]
        for low in (start, start / 2):
            if 0 < low >= values.min() and 2 * low <= values.max():
                return [(low, 2 * low)]
        return subject.hindered(Verb.EFFECT, Hindrance.NO_DOUBLING)
    if act.contrast is Change.EVERY_LEVEL:
        doses = np.unique(values).tolist()
        doses = (
            doses
            if len(doses) <= _MOST_LEVELS
            else round_values(values, [0.1, 0.25, 0.5, 0.75, 0.9])
        )
        reference = typed[0] if typed else doses[0]
        pairs = [(reference, dose) for dose in dict.fromkeys(doses) if dose != reference]
        return pairs or [subject.contrast]
    if len(set(typed)) == 2:
        return [(typed[0], typed[1])]
    if typed:
        return [(next(v for v in (middle, *subject.contrast) if v != typed[0]), typed[0])]
    return [subject.contrast]


def _within_data(
    subject: AnalysisSubject, middle: float, above: float, below: float
) -> _Pairs | Reply:
    """A step from the middle value, or up to it. Only a straight line is followed past the data."""
    fit = subject.fit
    values = subject.table[subject.cause].values[fit.sample.cause_rows]
    for start, end in ((middle, above), (below, middle)):
        if values.min() <= min(start, end) and max(start, end) <= values.max():
            return [(start, end)]
    if not fit.spec.curved and not subject.size.log_cause:
        return [(middle, above)]
    refusal = read_value(subject.table[subject.cause], f"{above:g}")
    return refusal if isinstance(refusal, Reply) else [(middle, above)]


def _ratio(before: Estimate, after: Estimate, of_odds: bool) -> Interval | None:
    """Of the two standardised risks, so a marginal ratio; by the delta method on its logarithm."""
    if not all(0 < each.value < 1 for each in (before, after)):
        return None

    def logged(risk: Estimate) -> Estimate:
        if of_odds:
            return risk.map(lambda p: math.log(p / (1 - p)), 1 / (risk.value * (1 - risk.value)))
        return risk.map(math.log, 1 / risk.value)

    change = logged(after) - logged(before)
    value, low, high = (math.exp(min(each, 700)) for each in change.interval())
    return value, low, high


def _crude(
    subject: AnalysisSubject, pair: tuple[float, float], size: EffectSize
) -> EffectSize | None:
    plain: Fit | None = None
    if subject.is_adjusted and not subject.spec.lag:
        plain = subject.refit(adjust_for=(), plain=True, curved=None, rows=subject.rows)
    crude = effect_size(plain, *pair) if plain else None
    return crude if crude and not size.low <= crude.value <= size.high else None
