"""The verdict on one pair, and the reasons for a denial."""

from collections.abc import Iterator

from assistant.model.graph import Ground
from assistant.model.replies.findings import (
    AccountedFor,
    Bar,
    Detectable,
    Disagreement,
    Finding,
    Inseparable,
    LargestEffect,
    LooksFixed,
    Motive,
    RuledOut,
    Unbacked,
    Unexplained,
    UnwiseAdjustment,
    Verdict,
)
from assistant.model.replies.reply import Line, Reply, Tone
from assistant.wording.phrases import counted, listing
from assistant.wording.results.sizes import (
    correlation,
    grounds,
    intervention,
    what_fixed,
)
from assistant.wording.short_labels import arrow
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
    Bar.TIME: "{effect} comes earlier in time, so {cause} cannot cause it",
    Bar.ORDER: "by what you told me, {effect} comes first, so {cause} cannot cause it",
    Bar.BAN: "you said that {cause} cannot cause {effect}",
    Bar.RANDOMISED: "you said that {effect} was randomised, so nothing causes it",
    Bar.FIXED: "you said that {effect} was set or fixed from the start, so nothing here causes it",
    Bar.REMOVED: "you removed the link between {cause} and {effect}",
}
_OPENINGS = {Verdict.SUPPORTED: "On average,", Verdict.IF_DIRECTION_HOLDS: "If it is,"}
_LINKED = (Verdict.SUPPORTED, Verdict.IF_DIRECTION_HOLDS, Verdict.REVERSED)
_NOT_LATER = (Verdict.IF_DIRECTION_HOLDS, Verdict.REVERSED)
"""Their claims do not end in the effect, so a delay cannot follow them."""
_TIMED = {
    Motive.TREND: "the trend over time",
    Motive.SEASON: "the season",
    Motive.PAST: "the recent past of each series",
}
_STRIKING = 0.4


@phrase.register
def _finding(reply: Finding) -> Iterator[Line]:
    claim = _CLAIMS[reply.verdict]
    if reply.verdict is Verdict.IF_DIRECTION_HOLDS and reply.direction:
        claim = "There is a link from {cause} to {effect}, but it may not be an effect"
    if is_direct(reply):
        claim = claim.replace(" affects ", " directly affects ")
    claim = claim.format(cause=reply.cause, effect=reply.effect)
    if reply.verdict is Verdict.CANNOT_CHECK:
        yield Line(f"{claim}." if reply.remarks else f"{claim}: no case has a value for both.")
    else:
        later = f" {reply.delay} later" if reply.delay and reply.verdict not in _NOT_LATER else ""
        yield Line(f"{claim}{later} ({counted(reply.cases, 'case')}).")
    is_sized = any(map(_replaces_size, reply.remarks))
    if reply.size and not is_sized:
        later = f"{reply.delay} later, " if reply.delay and reply.verdict in _NOT_LATER else ""
        size = intervention(reply.cause, reply.effect, reply.size)
        yield Line(f"{_OPENINGS.get(reply.verdict, 'As far as they go,')} {later}{size}.")
        if reply.size.slope and reply.size.log_cause and reply.size.log_effect:
            slope, low, high = (f"{each:.2g}" for each in reply.size.slope)
            yield Line(f"That is a slope of {slope} on log scales ({low} to {high}).", Tone.DETAIL)
    yield from _direction(reply)
    for remark in reply.remarks:
        yield from phrase(remark)
    if reply.adjustments and reply.verdict is not Verdict.REVERSED:
        held = (_TIMED.get(each.motive, each.name) for each in reply.adjustments)
        yield Line(f"Adjusted for {listing(held)}.", Tone.DETAIL)


def _replaces_size(remark: Reply) -> bool:
    if isinstance(remark, Disagreement):
        return not remark.is_spanned
    return isinstance(remark, LargestEffect | LooksFixed)


def is_direct(finding: Finding) -> bool:
    """Whether a mediator was held fixed, so that only a part of the effect was looked for."""
    return any(
        isinstance(each, UnwiseAdjustment) and each.motive is Motive.MEDIATOR
        for each in finding.remarks
    )


def _direction(finding: Finding) -> Iterator[Line]:
    direction = finding.direction
    is_explained = direction or any(isinstance(each, LooksFixed) for each in finding.remarks)
    if finding.verdict is Verdict.IF_DIRECTION_HOLDS and not is_explained:
        yield Line(
            "Nothing establishes the direction. If you know it, say "
            f'"{finding.cause} comes before {finding.effect}".'
        )
    if not direction or finding.verdict not in _LINKED:
        return
    opening = "The direction rests on your word" if finding.on_expert_word else "Direction"
    yield Line(f"{opening}: {grounds(direction)}.")
    for edge in finding.path if direction.ground is Ground.CHAIN else ():
        yield Line(f"{arrow(edge)}: {what_fixed(edge)}.", Tone.DETAIL)


@phrase.register
def _detectable(reply: Detectable) -> Iterator[Line]:
    reach = f"a correlation of about {max(reply.correlation, 0.01):.2f} or more"
    if not reply.cases_needed:
        yield Line(f"The data would have shown an effect with {reach}.", Tone.DETAIL)
        return
    shown = "hardly any link" if reply.correlation > 0.9 else f"only a link with {reach}"
    data = (
        f"These data are worth about {reply.worth:,} independent cases, and" if reply.worth else ""
    )
    yield Line(
        f"{data or 'These data'} could show {shown}. One of ordinary strength (0.3) takes about "
        f"{reply.cases_needed:,} independent cases.",
        Tone.DETAIL,
    )


@phrase.register
def _accounted_for(reply: AccountedFor) -> Iterator[Line]:
    reasons = [*reply.names, *(f"differences from one {each} to another" for each in reply.groups)]
    reasons += ["a shared trend over time"] if reply.trend else []
    reasons += ["a shared season"] if reply.season else []
    yield Line(
        f"They do go together ({correlation(reply.correlation)}), but that is accounted for by "
        f"{listing(reasons)}."
    )


@phrase.register
def _inseparable(reply: Inseparable) -> Iterator[Line]:
    others = listing(reply.names) or "groups or time"
    yield Line(f"The part that it plays cannot be told apart from that of {others}.")


@phrase.register
def _unexplained(reply: Unexplained) -> Iterator[Line]:
    figure = correlation(reply.correlation)
    if reply.by_ranks:
        yield Line(
            f"Their ranks do go together ({figure}). A few extreme values may hide that from the "
            "average: check those for slips.",
            Tone.WARNING,
        )
    elif reply.faint and abs(reply.correlation) >= _STRIKING:
        yield Line(
            f"They go together ({figure}), but too few independent cases show it to be sure."
        )
    elif reply.faint:
        yield Line(f"There is a hint of a link ({figure}), but it could be chance.")
    else:
        yield Line(
            f"They do go together ({figure}), in a way that I cannot account for.",
            Tone.WARNING,
        )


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
