"""The effect across doses, in words and as a plot."""

from dataclasses import replace

from assistant.causal.estimate.uncertainty import ALPHA
from assistant.model.document import Chart, ChartAxis, Forest, ForestRow, Trace
from assistant.model.replies.analyses import CurveShape, DoseCurve, DoseResponse
from assistant.model.replies.findings import EffectSize
from assistant.model.replies.reply import Line, Tone
from assistant.wording.phrases import counted
from assistant.wording.results.analysis_replies import (
    Parts,
    label_text,
    line_on_logs,
    mean_text,
    p_text,
    parts,
)
from assistant.wording.results.sizes import amount, outcome, value_of

_QUOTED_DOSES = 4


def chart_axis(name: str, measure: str, log: bool, level: str | None = None) -> ChartAxis:
    if level is not None:
        return ChartAxis(f"share with {name} = {level}", share=True)
    return ChartAxis(f"{name} ({measure})" if measure else name, log)


@parts.register
def _dose_response(reply: DoseResponse) -> Parts:
    what = outcome(reply.effect, reply.size.level)
    if reply.by:
        yield Line(_difference(reply))
    if reply.shape is None:
        yield Line(f"{reply.cause} is a category, so there is a point for each level, not a curve.")
        rows = tuple(row for curve in reply.curves for row in _levels(curve, reply.size))
        unit = f" ({reply.size.effect_measure})" if reply.size.effect_measure else ""
        heading = f"What {what}{unit} would be on average, with its 95% interval"
        yield Forest((reply.cause, heading), rows, null=None)
        return
    size = reply.size
    if not reply.by:
        line = line_on_logs(reply.cause, reply.effect, size) * (reply.shape is not CurveShape.FLAT)
        # A bend that the logs imply may be too gentle for its own test, which does not deny it.
        is_told = line and reply.shape is CurveShape.STRAIGHT
        yield Line(line if is_told else f"{_shape(reply, what)} {line}".rstrip())
    traces = tuple(
        Trace(tuple(map(float, curve.doses)), curve.means, label_text(curve.label))
        for curve in reply.curves
    )
    caption = (
        f"The line is the average to expect if {reply.cause} were set to each value, adjusted as "
        f"in the verdict; around it, the 95% band ({counted(reply.cases, 'case')})."
    )
    x = chart_axis(reply.cause, size.cause_measure, size.log_cause)
    y = chart_axis(reply.effect, size.effect_measure, size.log_effect, size.level)
    yield Chart(x, y, traces, caption)
    for curve in reply.curves:
        last = len(curve.doses) - 1
        picked = dict.fromkeys(round(last * n / (_QUOTED_DOSES - 1)) for n in range(_QUOTED_DOSES))
        quoted = (
            f"at {value_of(curve.doses[n])}, {mean_text(curve.means[n], size)}" for n in picked
        )
        yield Line(f"{label_text(curve.label) or 'Expected'}: {'; '.join(quoted)}.", Tone.DETAIL)


def _levels(curve: DoseCurve, size: EffectSize) -> list[ForestRow]:
    group = f"{label_text(curve.label)}: " if curve.label else ""
    return [
        ForestRow(f"{group}{dose}", mean, mean_text(mean, replace(size, effect_measure="")))
        for dose, mean in zip(curve.doses, curve.means, strict=True)
    ]


def _difference(reply: DoseResponse) -> str:
    if reply.p_value is None:
        return f"The groups of {reply.by} share too little of {reply.cause}'s range to compare."
    effect, test = f"the effect of {reply.cause} on {reply.effect}", p_text(reply.p_value)
    if reply.p_value < ALPHA:
        return f"The course of {effect} differs by {reply.by} ({test})."
    return f"I find no clear difference by {reply.by} in the course of {effect} ({test})."


def _shape(reply: DoseResponse, what: str) -> str:
    size, (curve,) = reply.size, reply.curves
    if reply.shape is CurveShape.FLAT:
        return f"The curve could be flat: the data show no clear change in {what}."
    moves = f"{what} {'rises' if curve.means[-1][0] > curve.means[0][0] else 'falls'}"
    if reply.p_value is None:
        return f"{reply.cause} has only two values, so I can say that {moves}, but not how."
    turn = "" if reply.turn is None else value_of(reply.turn, size.cause_measure)
    early, late = (
        amount(each, size.level is not None, size.effect_measure) for each in reply.slopes
    )
    slopes = f"{early} per {size.cause_measure or 'unit'} at the low end, {late} at the high end"
    match reply.shape:
        case CurveShape.STRAIGHT:
            bend = "a slight bend at most" if reply.p_value < ALPHA else "no clear bend"
            test = f"{bend} ({p_text(reply.p_value)})"
            return f"The curve is straight: {moves} steadily with {reply.cause}, with {test}."
        case CurveShape.PEAKS:
            return f"The curve peaks: {what} is highest with {reply.cause} near {turn}."
        case CurveShape.DIPS:
            return f"The curve dips: {what} is lowest with {reply.cause} near {turn}."
        case CurveShape.LEVELS_OFF:
            reached = f" Nine tenths of the change has come by {turn}." if turn else ""
            return (
                f"The curve levels off: {moves} ever less with {reply.cause} ({slopes}).{reached}"
            )
        case CurveShape.STEEPENS:
            return f"The curve steepens: {moves} ever faster with {reply.cause} ({slopes})."
    return f"The curve bends: {moves} with {reply.cause}, but unevenly ({slopes})."
