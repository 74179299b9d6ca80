"""The doubts that go with a verdict."""

from collections.abc import Iterator

from assistant.model.acts import TimeUnit
from assistant.model.replies.findings import (
    ByDefinition,
    Censored,
    CurveTurns,
    Disagreement,
    FewUnits,
    HiddenCauseHint,
    LargestEffect,
    LeftOutCause,
    LooksFixed,
    Motive,
    NearCopy,
    Randomised,
    SelectedOn,
    Sensitivity,
    StatedHiddenCause,
    Suggestive,
    UnevenGaps,
    UnusableLag,
    UnwiseAdjustment,
)
from assistant.model.replies.reply import Line, Tone
from assistant.wording.phrases import listing, percent
from assistant.wording.results.sizes import (
    change_of,
    correlation,
    extent,
    intervention,
    largest,
    outcome,
    value_of,
)
from assistant.wording.speech import phrase

_STRENGTHS = ((0.2, "faint"), (0.45, "moderate"), (0.7, "strong"), (float("inf"), "very strong"))


@phrase.register
def _sensitivity(reply: Sensitivity) -> Iterator[Line]:
    strength = next(name for limit, name in _STRENGTHS if reply.correlation < limit)
    needs = "Even a faint" if strength == "faint" else f"It would take a {strength}"
    verb = "could" if strength == "faint" else "to"
    yield Line(
        f"{needs} hidden common cause {verb} explain this away "
        f"({correlation(reply.correlation)} with each).",
        Tone.DETAIL,
    )


@phrase.register
def _randomised(reply: Randomised) -> Iterator[Line]:
    yield Line(
        f"No hidden common cause can explain this away, since {reply.name} was randomised.",
        Tone.DETAIL,
    )


@phrase.register
def _stated_hidden_cause(reply: StatedHiddenCause) -> Iterator[Line]:
    yield Line(
        f"You said that {reply.one} and {reply.other} share a hidden cause, which may be all "
        "that links them.",
        Tone.WARNING,
    )


@phrase.register
def _hidden_cause_hint(reply: HiddenCauseHint) -> Iterator[Line]:
    yield Line(
        f"The data hint at a hidden common cause of {reply.cause} and {reply.effect}: "
        f"{reply.witness} moves {reply.cause}, yet {reply.effect} does not follow.",
        Tone.WARNING,
    )


@phrase.register
def _left_out_cause(reply: LeftOutCause) -> Iterator[Line]:
    yield Line(
        f"{reply.name}, which was left out, looks like a common cause: allowing for it takes "
        f'their correlation from {reply.before:.2f} to {reply.after:.2f}. Say "include '
        f'{reply.name}" to bring it back.',
        Tone.WARNING,
    )


@phrase.register
def _disagreement(reply: Disagreement) -> Iterator[Line]:
    names, first, cause = listing(reply.names), reply.names[0], reply.cause
    if reply.is_spanned:
        yield Line(
            f"The size depends on whether one adjusts for {names}, and the interval allows for "
            f'either. Say "{first} comes before {cause}", or the reverse, to narrow it.',
            Tone.DETAIL,
        )
        return
    turns = reply.without.value * reply.adjusted.value < 0
    what = "Even the sign" if turns else "The answer"
    yield Line(
        f"{what} depends on whether one adjusts for {names}: {change_of(cause, reply.without)} "
        f"moves {outcome(reply.effect, reply.without.level)} by {extent(reply.without)} without, "
        f"and by {extent(reply.adjusted)} with.",
        Tone.WARNING,
    )
    yield Line(
        f'Which comes first, {first} or {cause}? Say "{first} comes before {cause}" if it may be a '
        f'common cause, or "{cause} comes before {first}" if the effect runs through it.'
    )


@phrase.register
def _near_copy(reply: NearCopy) -> Iterator[Line]:
    copies, closeness = listing(reply.copies, most=4), correlation(reply.correlation)
    if reply.fits_better:
        yield Line(
            f"{copies} is nearly a copy of {reply.name} ({closeness}) and fits better, so the "
            "effect may be that of either.",
            Tone.WARNING,
        )
        return
    verb = "is nearly a copy" if len(reply.copies) == 1 else "are nearly copies"
    yield Line(
        f"{copies} {verb} of {reply.name} ({closeness}), so I take them to measure the same "
        "thing, and do not adjust for a copy.",
        Tone.DETAIL,
    )


@phrase.register
def _selected_on(reply: SelectedOn) -> Iterator[Line]:
    yield Line(
        f"The cases were selected on {reply.name}. If {reply.cause} and {reply.effect} both bear "
        "on that, the selection alone would link them.",
        Tone.WARNING,
    )


@phrase.register
def _by_definition(reply: ByDefinition) -> Iterator[Line]:
    yield Line(f"{reply.derived} is worked out from {reply.source}, so a link is no finding.")


@phrase.register
def _unwise_adjustment(reply: UnwiseAdjustment) -> Iterator[Line]:
    risk = (
        "it comes after the cause, so any part of the effect that runs through it is left out"
        if reply.motive is Motive.MEDIATOR
        else "it comes after the effect, and that can make a link or hide one"
    )
    yield Line(f"I adjusted for {reply.name} as you asked, but {risk}.", Tone.WARNING)


@phrase.register
def _unusable_lag(reply: UnusableLag) -> Iterator[Line]:
    if reply.step is None:
        reason = "no date or time puts the cases in a series"
    elif reply.too_long:
        reason = "the series is not that long"
    elif reply.step.unit is TimeUnit.STEP:
        reason = 'the cases are numbered, not dated. Give the delay in steps: "2 steps later"'
    else:
        reason = f"the cases lie {reply.step} apart"
    yield Line(f"I cannot look {reply.lag} ahead: {reason}.")


@phrase.register
def _suggestive(reply: Suggestive) -> Iterator[Line]:
    yield Line(
        f"That is suggestive (p = {reply.p_value:.2g}), but a claim here needs p below "
        f"{reply.needed:.2g}."
    )


@phrase.register
def _largest_effect(reply: LargestEffect) -> Iterator[Line]:
    if reply.is_bound:
        yield Line(f"The data rule out that {largest(reply.cause, reply.effect, reply.size)}.")
    else:
        yield Line(f"As far as they go, {intervention(reply.cause, reply.effect, reply.size)}.")


@phrase.register
def _few_units(reply: FewUnits) -> Iterator[Line]:
    yield Line(
        f"Cases with the same {reply.name} are not independent, so the interval rests on "
        f"{reply.count} groups rather than on {reply.rows:,} cases.",
        Tone.DETAIL,
    )


@phrase.register
def _curve_turns(reply: CurveTurns) -> Iterator[Line]:
    extreme, then = ("highest", "falls") if reply.is_peak else ("lowest", "rises")
    yield Line(
        f"The relation turns: {reply.effect} is {extreme} where {reply.cause} is about "
        f"{value_of(reply.at)}, and {then} on either side."
    )


@phrase.register
def _looks_fixed(reply: LooksFixed) -> Iterator[Line]:
    yield Line(
        f"{reply.name} looks set, or fixed from the start, so the link more likely runs the other "
        f'way. If so, say "we set {reply.name}".'
    )


@phrase.register
def _uneven_gaps(reply: UnevenGaps) -> Iterator[Line]:
    yield Line(
        f"{reply.effect} is missing for {percent(reply.share)} of the cases, and more often at "
        f"some values of {reply.cause} than at others. If those cases differ, that alone can "
        "make or hide an effect, even in a trial.",
        Tone.WARNING,
    )


@phrase.register
def _censored(reply: Censored) -> Iterator[Line]:
    yield Line(
        f"If {reply.flag} marks the cases whose {reply.name} was cut short, this calls for a "
        "survival analysis, which I cannot do: I take every time as complete.",
        Tone.WARNING,
    )
