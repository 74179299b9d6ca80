"""Contrasts, subgroups and mediation in words and plots, for the chat and the reports alike."""

import math
from collections.abc import Iterator
from functools import singledispatch

from assistant import language
from assistant.causal.estimate.uncertainty import ALPHA
from assistant.model.acts import Act, Change, Statistic, Verb
from assistant.model.document import Chart, Forest, ForestRow, Interval
from assistant.model.replies.analyses import (
    CannotAnalyse,
    Contrast,
    Contrasts,
    FollowUps,
    Hindrance,
    Label,
    Mediation,
    PairAnalysis,
    Subgroups,
)
from assistant.model.replies.findings import Adjustment, EffectSize, Motive
from assistant.model.replies.reply import Line, Tone
from assistant.wording.phrases import counted, listing, number, percent
from assistant.wording.results.sizes import intervention, outcome, span, value_of
from assistant.wording.speech import phrase
from assistant.wording.text_plots import as_lines

Parts = Iterator[Line | Forest | Chart]

_LEAST_RATIO = 0.01
_OF_TIME = {
    Motive.TREND: "the trend over time",
    Motive.SEASON: "the season or time of day",
    Motive.PAST: "the recent past of each series",
}
_HINDRANCES = {
    Hindrance.UNESTIMABLE: "I have no estimate of the effect of {cause} on {effect} to take "
    "further: too few cases have both, or {cause} does not vary enough on its own.",
    Hindrance.RULED_OUT: "What is known rules out an effect of {cause} on {effect}, so there is "
    "none to take further.",
    Hindrance.HIDDEN_CAUSE: "These data cannot tell that for {cause} and {effect}: no adjustment "
    "removes the hidden cause that you stated. It would take measuring that cause, or randomising "
    "{cause}.",
    Hindrance.OWN_END: "{names} is one of the two attributes in the question. Name a third, or say "
    '"show the curve" to see the effect along {cause}.',
    Hindrance.NO_SPLIT: 'Name what to split the cases by, as in "does the effect differ by Z?".',
    Hindrance.NO_STRATA: "I can't compare the effect across {names}: fewer than two of its groups "
    "have enough cases in which {cause} varies.",
    Hindrance.NO_MEDIATOR: "The graph has nothing between {cause} and {effect}, so as far as "
    'these attributes go the effect is direct. To try one, say "how much goes through Z?".',
    Hindrance.NOT_BETWEEN: "Nothing can go through {names}: by what is known, it does not come "
    "between {cause} and {effect}.",
    Hindrance.INSEPARABLE: "I can't split the effect: too few cases differ in {cause} while being "
    "alike in {names}.",
    Hindrance.NOT_A_NUMBER: "{names} is a category, so it has no units to add or to double.",
    Hindrance.NOT_A_CATEGORY: "{names} is a number, so it has no risk or odds to compare.",
    Hindrance.NO_DOUBLING: "I can't say what a doubling does: the data hold no value of {cause} "
    "that is twice another.",
    Hindrance.RARE_LEVEL: "Too few cases have {cause} = {names} for a comparison.",
    Hindrance.NO_EVENTS: "I can't give that ratio: at one of the two values of {cause}, the "
    "estimated risk is 0% or 100%. The risk difference still holds.",
}


@singledispatch
def parts(reply: PairAnalysis) -> Parts:
    """The opening sentence first."""
    raise NotImplementedError(f"no wording for {type(reply).__name__}")


def blocks(reply: PairAnalysis) -> Parts:
    yield from parts(reply)
    if not reply.established:
        yield Line(
            f"It is not established that {reply.cause} acts on {reply.effect}. These are effects "
            "only if the direction holds, and nothing else explains the link.",
            Tone.WARNING,
        )


@phrase.register
def _analysis(reply: PairAnalysis) -> Iterator[Line]:
    return as_lines(blocks(reply))


def p_text(p_value: float) -> str:
    if p_value < 0.001:
        return "p < 0.001"
    return f"p = {p_value:.{3 if p_value < 0.1 else 2}f}"


def label_text(label: Label) -> str:
    return label if isinstance(label, str) else " to ".join(dict.fromkeys(map(number, label)))


def shown_interval(size: EffectSize, like: EffectSize) -> Interval:
    """In the terms of `like`: per cent for logs, points for a share, else the effect's units."""
    value, low, high = size.value, size.low, size.high
    if like.ratio and size.ratio:
        value, low, high = (100 * (each - 1) for each in size.ratio)
    factor = 1 if size.level is None else 100
    return value * factor, low * factor, high * factor


def size_row(label: str, size: EffectSize, like: EffectSize, note: str = "") -> ForestRow:
    interval = shown_interval(size, like)
    noise = 1e-9 * max(map(abs, interval))
    value, low, high = ("+" * (e > noise) + number(e * (abs(e) > noise)) for e in interval)
    if like.ratio and size.ratio:  # so that halving and doubling look alike
        middle, left, right = (math.log(max(each, _LEAST_RATIO)) for each in size.ratio)
        interval = middle, left, right
    return ForestRow(label, interval, f"{value}{'%' * bool(like.ratio)} ({low} to {high})", note)


def change_heading(reply: PairAnalysis, contrast: str = "") -> str:
    size = reply.size
    unit = "%" if size.ratio else size.effect_measure if size.level is None else "points"
    contrast = contrast or f"as {reply.cause} goes {span(size)}"
    what = outcome(reply.effect, size.level) + (f" ({unit})" if unit else "")
    return f"Change in {what} {contrast}, with its 95% interval"


def line_on_logs(cause: str, effect: str, size: EffectSize) -> str:
    """Empty unless the relation is straight, and one end or both are logs."""
    logged = [cause] * size.log_cause + [effect] * size.log_effect
    if not (logged and size.slope):
        return ""
    value, low, high = map(number, size.slope)
    scales = "log scales" if logged[1:] else f"the log scale of {logged[0]}"
    return f"On {scales} it is a straight line, with a slope of {value} ({low} to {high})."


def mean_text(mean: Interval, size: EffectSize) -> str:
    value, low, high = map(number if size.level is None else percent, mean)
    measure = size.effect_measure if size.level is None else ""
    return f"{value} {measure}".rstrip() + f" ({low} to {high})"


@parts.register
def _contrasts(reply: Contrasts) -> Parts:
    if reply.contrasts[1:]:
        yield from _against_reference(reply)
        return
    contrast, size = reply.contrasts[0], reply.contrasts[0].size
    opening = "On average," if reply.established else f"If {reply.cause} is the cause,"
    if contrast.ratio:
        yield Line(
            f"The {_ratio_name(reply)} for {reply.effect} = {size.level} is "
            f"{_ratio_text(contrast, '95% interval ')}, as {reply.cause} goes {span(size)}."
        )
    yield Line(f"{opening} {intervention(reply.cause, reply.effect, size)}.")
    if reply.statistic is Statistic.P_VALUE and size.p_value is not None:
        exact = f"is {size.p_value:.2g}" if size.p_value > 1e-15 else "is below 1e-15"
        yield Line(f"The two-sided p-value, against no change, {exact}.")
    if reply.change in (Change.DOUBLING, Change.PER_UNIT):
        on_logs = reply.change is Change.DOUBLING
        if not reply.is_straight or size.log_cause != on_logs:
            yield Line(
                'From another starting value it would differ: "show the curve".', Tone.DETAIL
            )
    if line := line_on_logs(reply.cause, reply.effect, size):
        yield Line(line, Tone.DETAIL)
    if contrast.means:
        before, after = (mean_text(mean, size) for mean in contrast.means)
        what = (
            "mean of " + reply.effect if size.level is None else outcome(reply.effect, size.level)
        )
        yield Line(
            f"The {what.removeprefix('the ')} would be {before} at {value_of(size.start)}, and "
            f"{after} at {value_of(size.end)}; {counted(reply.cases, 'case')}.",
            Tone.DETAIL,
        )
    if size.level is not None and size.is_clear and isinstance(size.start, str):
        number_needed, *ends = (
            math.ceil(1 / abs(each)) for each in (size.value, size.low, size.high)
        )
        yield Line(
            f"That is one case {'more' if size.value > 0 else 'fewer'} in every {number_needed:,} "
            f"({min(ends):,} to {max(ends):,}): the number needed to treat.",
            Tone.DETAIL,
        )
    yield _held(reply)
    if reply.crude:
        crude = size_row("", reply.crude, size).figures + " points" * (size.level is not None)
        yield Line(f"A plain comparison, with nothing adjusted for, would suggest {crude}.")


def _against_reference(reply: Contrasts) -> Parts:
    reference = f"{reply.cause} = {value_of(reply.contrasts[0].size.start)}"
    clear = sum(each.size.is_clear for each in reply.contrasts)
    overall = "" if reply.overall_p_value is None else p_text(reply.overall_p_value)
    overall = overall and f"any difference at all: {overall}; "
    yield Line(
        f"Against {reference}, {outcome(reply.effect, reply.size.level)} clearly differs for "
        f"{clear} of {len(reply.contrasts)} other values ({overall}"
        f"{counted(reply.cases, 'case')})."
    )
    rows = []
    for each in reply.contrasts:
        label = value_of(each.size.end)
        ratio = each.ratio and ForestRow(label, each.ratio, _ratio_text(each))
        rows.append(ratio or size_row(label, each.size, reply.size))
    heading, null = change_heading(reply, f"from {reference}"), 0.0
    if reply.contrasts[0].ratio:
        what = f"{_ratio_name(reply).capitalize()} for {reply.effect} = {reply.size.level}"
        heading, null = f"{what} against {reference}, with its 95% interval", 1.0
    yield Forest((reply.cause, heading), tuple(rows), null)
    if reply.statistic is Statistic.P_VALUE:
        sizes = (each.size for each in reply.contrasts)
        yield Line("; ".join(f"{value_of(s.end)}: {p_text(s.p_value or 0.0)}" for s in sizes) + ".")
    yield Line("Each interval stands alone, with no allowance for their number.", Tone.DETAIL)
    yield _held(reply)


def adjusted_name(adjustment: Adjustment) -> str:
    return _OF_TIME.get(adjustment.motive, adjustment.name)


def _held(reply: Contrasts) -> Line:
    text = f"Adjusted for {listing(map(adjusted_name, reply.adjustments)) or 'nothing'}."
    if reply.through:
        text = f"Traced through {listing(reply.through)}, to get round the hidden cause."
    return Line(text, Tone.DETAIL)


def _ratio_name(reply: Contrasts) -> str:
    return "odds ratio" if reply.statistic is Statistic.ODDS_RATIO else "risk ratio"


def _ratio_text(contrast: Contrast, lead: str = "") -> str:
    value, low, high = map(number, contrast.ratio or ())
    return f"{value} ({lead}{low} to {high})"


@parts.register
def _subgroups(reply: Subgroups) -> Parts:
    effect, test = f"effect of {reply.cause} on {reply.effect}", p_text(reply.p_value)
    terms = ", in per cent," if reply.size.ratio else ""
    if reply.p_value < ALPHA:
        yield Line(f"The {effect}{terms} differs by {reply.by} ({test}): {_extremes(reply)}.")
    else:
        yield Line(
            f"I find no clear difference by {reply.by} in the {effect} ({test}). The intervals "
            "show how large a difference could still be there."
        )
    rows = _subgroup_rows(reply)
    yield Forest(
        (reply.by, change_heading(reply)), (*rows, size_row("all", reply.size, reply.size))
    )
    if untold := [label_text(each.label) for each in reply.strata if each.size is None]:
        yield Line(f"Too few cases differ in {reply.cause} for {listing(untold)}.", Tone.DETAIL)
    if reply.omitted:
        yield Line(f"{counted(reply.omitted, 'smaller group')} not shown.", Tone.DETAIL)
    if beyond := [label_text(each.label) for each in reply.strata if each.extrapolated]:
        yield Line(
            f"For {listing(beyond, most=6)}, the cases do not span that range of {reply.cause}, "
            "so the figure is extrapolated.",
            Tone.WARNING,
        )
    if reply.follows_cause:
        yield Line(
            f"{reply.cause} may itself change {reply.by}. If so, these are not effects in fixed "
            "groups of cases, and splitting by it can mislead.",
            Tone.WARNING,
        )


def _subgroup_rows(reply: Subgroups) -> list[ForestRow]:
    return [
        size_row(label_text(each.label), each.size, reply.size, counted(each.cases, "case"))
        for each in reply.strata
        if each.size
    ]


def _extremes(reply: Subgroups) -> str:
    rows = sorted(_subgroup_rows(reply), key=lambda row: row.interval)
    unit = "" if reply.size.ratio else reply.size.effect_measure
    unit = unit if reply.size.level is None else "points"
    low, high = (
        f"{row.figures.split()[0]} {unit}".rstrip() + f" where {subject} is {row.label}"
        for row, subject in ((rows[0], reply.by), (rows[-1], "it"))
    )
    return f"{low}, but {high}"


@parts.register
def _mediation(reply: Mediation) -> Parts:
    through = listing(reply.mediators)
    split = _split_sentence(reply, f"the effect of {reply.cause} on {reply.effect}", through)
    if reply.unordered and reply.indirect.is_clear:
        split = f"If {_lying(reply.unordered)} between the two, then {split[0].lower()}{split[1:]}"
    yield Line(split)
    sizes = {"total": reply.total, "direct": reply.direct, "indirect": reply.indirect}
    rows = tuple(size_row(label, size, reply.size) for label, size in sizes.items())
    yield Forest(("Part", change_heading(reply)), rows)
    yield Line(
        f'"Direct" is all that does not go through {through}: the effect with that held fixed'
        f" ({counted(reply.cases, 'case')}).",
        Tone.DETAIL,
    )
    yield Line(
        f"The split assumes that the order is {reply.cause}, {through}, {reply.effect}; that "
        f"nothing else, unless adjusted for, causes both {through} and {reply.effect} (randomising "
        f"{reply.cause} does not ensure this); and that there is little error in measuring "
        f"{through}.",
        Tone.DETAIL,
    )
    if reply.unordered:
        yield Line(
            f"It is not established that {_lying(reply.unordered)} between the two.",
            Tone.WARNING,
        )
    if reply.released:
        yield Line(
            f"The verdict adjusted for {listing(reply.released)}, and this total does not, so the "
            "two differ.",
            Tone.WARNING,
        )
    elif reply.also_adjusted:
        also = f"All three are also adjusted for {listing(reply.also_adjusted)}, which may act on"
        yield Line(f"{also} both {through} and {reply.effect}.", Tone.DETAIL)
    elif reply.fewer_cases:
        yield Line(f"The total is that of the cases with a value for {through}.", Tone.DETAIL)


def _lying(names: tuple[str, ...]) -> str:
    return f"{listing(names)} {'lie' if names[1:] else 'lies'}"


def _split_sentence(reply: Mediation, effect: str, through: str) -> str:
    direct, indirect = reply.direct, reply.indirect
    if not indirect.is_clear:
        return f"I find no clear part of {effect} that goes through {through}."
    if direct.is_clear and direct.value * indirect.value < 0:
        return f"The part of {effect} that goes through {through} works against the direct part."
    if reply.share is None:
        return f"Some of {effect} goes through {through}, though the total is not clear."
    share, low, high = map(percent, reply.share)
    rest = "" if direct.is_clear else " No clear direct part is left."
    amount = f"About {share}" if reply.share[0] < 1 else "About all"
    return f"{amount} of {effect} goes through {through} (95% interval {low} to {high}).{rest}"


@phrase.register
def _cannot_analyse(reply: CannotAnalyse) -> Iterator[Line]:
    names = listing(reply.names)
    text = _HINDRANCES[reply.hindrance].format(cause=reply.cause, effect=reply.effect, names=names)
    yield Line(text, Tone.WARNING)


@phrase.register
def _follow_ups(reply: FollowUps) -> Iterator[Line]:
    acts = reply.acts
    if found := reply.interaction:
        among = f", which stands even after looking at {reply.looked_at} attributes"
        yield Line(
            f"That average hides a difference by {found.by}: {_extremes(found)} "
            f"({p_text(found.p_value)}{among * (reply.looked_at > 1)})."
        )
        acts = (Act(Verb.SUBGROUPS, names=(found.by,)), *acts)
    if acts:
        sentences = (f"“{s}”" if '"' in s else f'"{s}"' for s in map(language.spell, acts))
        yield Line(f"Next you could say {listing(sentences, 'or')}.", Tone.DETAIL)
