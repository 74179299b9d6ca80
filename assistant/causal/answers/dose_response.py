"""Answers "show the curve": the effect at each dose, and the shape that it takes."""

from dataclasses import replace

import numpy as np

from assistant.causal.answers.subgroups import changes_by, difference_p_value, split
from assistant.causal.answers.subject import AnalysisSubject, mean_interval
from assistant.causal.estimate.contrasts import round_values, shown_value
from assistant.causal.estimate.estimator import Fit
from assistant.causal.estimate.uncertainty import Estimate
from assistant.model.acts import Verb
from assistant.model.replies.analyses import (
    CannotAnalyse,
    CurveShape,
    DoseCurve,
    DoseResponse,
    Hindrance,
    Label,
)
from assistant.model.table import Floats, Scale
from assistant.stats.regression_terms import Levels

_DOSES = 13
_MOST_CURVES = 6
_SLIGHT = 0.05
"""A bend, a rise or a fall of less than this share of the curve's whole height is passed over."""
_SHAPE_ALPHA = 0.02
"""Shared between a peak, a dip and a bend, this is about the usual 5%."""
_STEEPER = 2.0
"""One end of a curve that levels off, or steepens, is at least so many times as steep."""
_MOST_OF_CHANGE = 0.9


def dose_response(subject: AnalysisSubject, by: str = "") -> DoseResponse | CannotAnalyse:
    fit = subject.refit(curved=True) or subject.fit
    doses = _doses(fit)
    means = [fit.expected(dose) for dose in doses]
    whole = DoseResponse(*subject.heading, (_curve(fit, doses, means),), fit.sample.cases)
    if not isinstance(fit.terms[0], Levels):
        whole = _with_shape(whole, doses, means)
    return _by_stratum(subject, whole, doses, by) if by else whole


def _doses(fit: Fit) -> list[float]:
    """Those that were given, or even steps across all but the outermost cases."""
    if isinstance(term := fit.terms[0], Levels):
        return sorted(term.kept.tolist())
    values = _causes(fit)
    if len(distinct := np.unique(values)) <= _DOSES:
        return list(distinct.tolist())
    low, high = round_values(values, [0.025, 0.975])
    if low == high:
        low, high = round_values(distinct, [0, 0.9])
    space = np.geomspace if fit.spec.cause_scale is Scale.LOG else np.linspace
    return sorted(set(round_values(space(low, high, _DOSES), np.linspace(0, 1, _DOSES).tolist())))


def _causes(fit: Fit) -> Floats:
    return fit.table[fit.spec.cause].values[fit.sample.cause_rows]


def _curve(fit: Fit, doses: list[float], means: list[Estimate], label: Label = "") -> DoseCurve:
    shown = tuple(shown_value(fit.table[fit.spec.cause], dose) for dose in doses)
    return DoseCurve(shown, tuple(mean_interval(fit, each) for each in means), label)


def _with_shape(reply: DoseResponse, doses: list[float], means: list[Estimate]) -> DoseResponse:
    """Each test allows for the number of doses at which it could have been met."""
    heights, last = np.array([each.value for each in means]), len(doses) - 1
    third = max(1, last // 3)
    early, late = (
        float((heights[b] - heights[a]) / (doses[b] - doses[a]))
        for a, b in ((0, third), (last - third, last))
    )
    probes = sorted({last // 4, last // 2, last - last // 4} - {0, last})
    along = [(doses[probe] - doses[0]) / (doses[-1] - doses[0]) for probe in probes]
    bends = [
        means[probe] - means[0] * (1 - share) - means[-1] * share
        for probe, share in zip(probes, along, strict=True)
    ]

    def is_clear(change: Estimate) -> bool:
        is_large = abs(change.value) > _SLIGHT * np.ptp(heights)
        return bool(is_large and change.p_value * len(probes) < _SHAPE_ALPHA)

    p_value = min(1.0, min(each.p_value for each in bends) * len(bends)) if bends else None
    reply = replace(reply, slopes=(early, late), p_value=p_value)
    if not reply.size.is_clear:
        return replace(reply, shape=CurveShape.FLAT)
    for shape, turn in ((CurveShape.PEAKS, heights.argmax()), (CurveShape.DIPS, heights.argmin())):
        if all(is_clear(means[turn] - end) for end in (means[0], means[-1])):
            return replace(reply, shape=shape, turn=doses[turn])
    if not any(map(is_clear, bends)):
        return replace(reply, shape=CurveShape.STRAIGHT)
    sign = 1 if heights[-1] >= heights[0] else -1
    progress = sign * (heights - heights[0])
    if _STEEPER * sign * late < max(sign * early, progress[-1] / (doses[-1] - doses[0])):
        reached = int(np.argmax(progress >= _MOST_OF_CHANGE * progress.max()))
        level = doses[reached] if reached <= last - third else None
        return replace(reply, shape=CurveShape.LEVELS_OFF, turn=level)
    if sign * late > _STEEPER * sign * early:
        return replace(reply, shape=CurveShape.STEEPENS)
    is_marked = max(abs(each.value) for each in bends) > 2 * _SLIGHT * np.ptp(heights)
    return replace(reply, shape=CurveShape.BENDS if is_marked else CurveShape.STRAIGHT)


def _by_stratum(
    subject: AnalysisSubject, whole: DoseResponse, doses: list[float], by: str
) -> DoseResponse | CannotAnalyse:
    """Each curve stops where its own cases do."""
    if by in subject.pair:
        return subject.hindered(Verb.CURVE, Hindrance.OWN_END, by)
    parts = split(subject, by)[0]
    sizes = [int((rows & subject.rows).sum()) for _, rows in parts]
    curves, fits, shared = [], [], doses
    for index in sorted(np.argsort(np.negative(sizes), kind="stable")[:_MOST_CURVES]):
        label, rows = parts[index]
        if (fit := subject.refit(rows=rows, curved=True)) is None:
            continue
        seen = _doses(fit)
        own = [dose for dose in doses if seen[0] <= dose <= seen[-1]]
        own = [dose for dose in own if dose in seen or not isinstance(fit.terms[0], Levels)]
        if len(own) > 1:
            curves.append(_curve(fit, own, [fit.expected(dose) for dose in own], label))
            fits.append(fit)
            shared = [dose for dose in shared if dose in own]
    if len(curves) < 2:
        return subject.hindered(Verb.CURVE, Hindrance.NO_STRATA, by)
    ends = sorted({shared[0], shared[len(shared) // 2], shared[-1]}) if shared else []
    spans = [(start, end) for start in ends for end in ends if start < end]
    tests = [difference_p_value(changes_by(fits, *span)) for span in spans]
    p_value = min(1.0, min(tests) * len(tests)) if tests else None
    return replace(whole, curves=tuple(curves), by=by, p_value=p_value)
