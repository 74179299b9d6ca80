"""The verdict on one pair, and the remarks that go with it."""

from collections.abc import Iterator

from assistant.model.findings import (
    AccountedFor,
    Bar,
    Detectable,
    Finding,
    Fragile,
    HiddenCauseHint,
    Inseparable,
    LeftOutCause,
    Randomised,
    RuledOut,
    Sensitivity,
    ShakyDirection,
    StatedHiddenCause,
    Unbacked,
    Unexplained,
    Verdict,
)
from assistant.model.replies import Line, Tone
from assistant.wording.phrases import counted, listing, percent
from assistant.wording.short_labels import arrow
from assistant.wording.sizes import correlation, intervention, what_fixed
from assistant.wording.speech import phrase

_CLAIMS = {
    Verdict.SUPPORTED: "The evidence is that {cause} affects {effect}",
    Verdict.IF_DIRECTION_HOLDS: (
        "There is a link between {cause} and {effect}, but it is not settled that {cause} is "
        "the cause"
    ),
    Verdict.REVERSED: "The evidence is that {effect} affects {cause}, not the other way",
    Verdict.TOO_LITTLE_DATA: "There is too little data to tell whether {cause} affects {effect}",
    Verdict.NOT_SUPPORTED: "I find no sound evidence that {cause} affects {effect}",
    Verdict.CANNOT_CHECK: "I cannot check whether {cause} affects {effect}",
}
_BARS = {
    Bar.TIME: "{effect} comes at an earlier step, so {cause} cannot cause it",
    Bar.ORDER: "by what you told me, {effect} comes first, so {cause} cannot cause it",
    Bar.BAN: "you said that {cause} cannot cause {effect}",
    Bar.RANDOMISED: "you said that {effect} was randomised, so nothing causes it",
    Bar.REMOVED: "you removed the link between {cause} and {effect}",
}
_STRIKING = 0.4
_STRENGTHS = ((0.2, "faint"), (0.45, "moderate"), (0.7, "strong"), (float("inf"), "very strong"))


@phrase.register
def _finding(reply: Finding) -> Iterator[Line]:
    claim = _CLAIMS[reply.verdict].format(cause=reply.cause, effect=reply.effect)
    if reply.verdict is Verdict.CANNOT_CHECK:
        yield Line(f"{claim}." if reply.remarks else f"{claim}: no case has a value for both.")
    else:
        again = reply.confidence
        steady = "" if again is None else f"; found again in {percent(again)} of resamples"
        yield Line(f"{claim} ({counted(reply.cases, 'case')}{steady}).")
    if reply.size:
        opening = "On average," if reply.verdict is Verdict.SUPPORTED else "If it is,"
        yield Line(f"{opening} {intervention(reply.cause, reply.effect, reply.size)}.")
    for edge in reply.path:
        yield Line(f"{arrow(edge)}: {what_fixed(edge)}.", Tone.DETAIL)
    if reply.on_expert_word:
        yield Line("The direction rests on your word.", Tone.DETAIL)
    for remark in reply.remarks:
        yield from phrase(remark)


@phrase.register
def _detectable(reply: Detectable) -> Iterator[Line]:
    reach = f"a correlation of about {max(reply.correlation, 0.01):.2f} or more"
    if not reply.cases_needed:
        yield Line(f"The data would have shown an effect with {reach}.", Tone.DETAIL)
        return
    shown = "hardly any link" if reply.correlation > 0.9 else f"only a link with {reach}"
    yield Line(
        f"These data could show {shown}. One of ordinary strength (0.3) takes about "
        f"{reply.cases_needed:,} independent cases.",
        Tone.DETAIL,
    )


@phrase.register
def _accounted_for(reply: AccountedFor) -> Iterator[Line]:
    reasons = [*reply.names, *(f"differences from one {each} to another" for each in reply.groups)]
    reasons += ["a shared trend over time"] if reply.trend else []
    yield Line(
        f"They do go together ({correlation(reply.correlation)}), but that is accounted for by "
        f"{listing(reasons)}."
    )


@phrase.register
def _inseparable(reply: Inseparable) -> Iterator[Line]:
    others = listing(reply.names) or "the passing of time"
    yield Line(f"They go together, but this cannot be told apart from the part of {others}.")


@phrase.register
def _unexplained(reply: Unexplained) -> Iterator[Line]:
    figure = correlation(reply.correlation)
    if reply.faint and abs(reply.correlation) >= _STRIKING:
        yield Line(
            f"They go together ({figure}), but too few independent cases show it to be sure."
        )
    elif reply.faint:
        yield Line(f"There is a hint of a link ({figure}), but it could be chance.")
    else:
        yield Line(
            f"They go together ({figure}) in a way that the graph does not account for.",
            Tone.WARNING,
        )


@phrase.register
def _fragile(reply: Fragile) -> Iterator[Line]:
    yield Line(f"A path cannot be ruled out: {percent(reply.share)} of resamples find one.")


@phrase.register
def _shaky_direction(reply: ShakyDirection) -> Iterator[Line]:
    way = "the other way" if reply.backward else "this way"
    if reply.crowded:
        yield Line(f"The graph points {way}, but it has too many links for that to be trusted.")
    else:
        yield Line(f"The graph points {way}, but only {percent(reply.share)} of resamples agree.")


@phrase.register
def _unbacked(reply: Unbacked) -> Iterator[Line]:
    yield Line(
        f"The graph has {arrow(reply.edge)}, but the data do not bear that link out firmly.",
        Tone.WARNING,
    )


@phrase.register
def _ruled_out(reply: RuledOut) -> Iterator[Line]:
    reason = _BARS[reply.bar].format(cause=reply.cause, effect=reply.effect)
    yield Line(f"It is ruled out: {reason}.")
    if reply.route:
        shown = f"a route through {listing(reply.route[1:-1])}" if reply.route[2:] else "a link"
        yield Line(f"The data do show {shown} between them all the same.", Tone.WARNING)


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
