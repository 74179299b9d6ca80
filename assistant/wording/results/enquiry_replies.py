"""Answers about the evidence, the size of effects, and what to do next."""

from collections.abc import Iterator

from assistant.model.replies.explanations import (
    Band,
    BestSettings,
    Chances,
    EdgeAccount,
    Experiment,
    Influence,
    Lack,
    NeedsNames,
    NoEdge,
    NoEffect,
    OutOfRange,
    Picture,
    Ranking,
    TooFewCases,
    UnknownValue,
    Unrelated,
)
from assistant.model.replies.reply import Line, Tone
from assistant.wording.phrases import counted, listing, number, percent
from assistant.wording.results.sizes import (
    amount,
    correlation,
    interval,
    outcome,
    percent_change,
    span,
    value_of,
    what_fixed,
)
from assistant.wording.short_labels import arrow
from assistant.wording.speech import phrase
from assistant.wording.text_plots import bars

_MOST_RANKED = 8


def _figure(value: float, level: str | None, measure: str = "") -> str:
    return f"{number(value)} {measure}".rstrip() if level is None else percent(value)


def _band_label(band: Band) -> str:
    if isinstance(band.label, str):
        return band.label
    return " to ".join(dict.fromkeys(map(number, band.label)))


@phrase.register
def _picture(reply: Picture) -> Iterator[Line]:
    if not reply.bands:
        yield Line(f"No case has both {reply.cause} and {reply.effect}.", Tone.DETAIL)
        return
    measure = f" ({reply.measure})" if reply.measure else ""
    what = f"{'Geometric mean' if reply.geometric else 'Mean'} {reply.effect}{measure}"
    if reply.level is not None:
        what = f"Share with {reply.effect} = {reply.level}"
    outcomes = [band.outcome for band in reply.bands]
    low, spread = min(outcomes), max(outcomes) - min(outcomes)
    # Bars from zero would hide how means far from it differ, and cannot show negative ones.
    from_zero = reply.level is not None or 0 <= low <= 2 * spread or not spread
    base = 0.0 if from_zero else low - spread / 2
    start = "" if from_zero else f"; bars start at {number(base)}"
    yield Line(f"{what}, by {reply.cause} ({counted(reply.cases, 'case')}{start}):", Tone.DETAIL)
    yield from bars(
        [(_band_label(b), b.outcome - base, _figure(b.outcome, reply.level)) for b in reply.bands]
    )


@phrase.register
def _edge_account(reply: EdgeAccount) -> Iterator[Line]:
    edge = reply.edge
    yield Line(f"{arrow(edge)}: {what_fixed(edge)}.")
    if reply.presence is None:
        return
    sureness = "solid" if reply.presence >= 0.9 else "likely" if reply.presence >= 0.6 else "shaky"
    yield Line(
        f"The link is {sureness}: it stands on {counted(edge.cases, 'case')}; "
        f"{percent(reply.presence)} of resamples find it again.",
        Tone.DETAIL,
    )


@phrase.register
def _no_edge(reply: NoEdge) -> Iterator[Line]:
    pair = f"{reply.one} and {reply.other}"
    if reply.removed:
        yield Line(f"There is no direct link between {pair} because you ruled it out.")
    else:
        yield Line(f"I found no direct link between {pair} in {counted(reply.cases, 'case')}.")
    if reply.route:
        yield Line(f"They are joined through {listing(reply.route[1:-1])}.")


@phrase.register
def _unrelated(reply: Unrelated) -> Iterator[Line]:
    yield Line(f"They go together no more than chance allows ({correlation(reply.correlation)}).")


@phrase.register
def _chances(reply: Chances) -> Iterator[Line]:
    yield Line(f"{reply.effect} would then be:", Tone.DETAIL)
    yield from bars([(level, share, percent(share)) for level, share in reply.levels])


@phrase.register
def _no_effect(reply: NoEffect) -> Iterator[Line]:
    yield Line(f"I would expect no change in {reply.effect} from setting {reply.cause}.")


@phrase.register
def _out_of_range(reply: OutOfRange) -> Iterator[Line]:
    yield Line(
        f"I can't say: {reply.typed} is far outside the data, where {reply.name} nearly always "
        f"lies between {number(reply.low)} and {_figure(reply.high, None, reply.measure)}.",
        Tone.WARNING,
    )


@phrase.register
def _unknown_value(reply: UnknownValue) -> Iterator[Line]:
    levels = listing(reply.levels, "or")
    if not reply.levels:
        yield Line(f'{reply.name} is a number, and "{reply.typed}" is not one.', Tone.WARNING)
    elif reply.typed:
        yield Line(f'{reply.name} is never "{reply.typed}". It can be {levels}.', Tone.WARNING)
    else:
        yield Line(f"Which value of {reply.name} do you want? It can be {levels}.")


@phrase.register
def _too_few_cases(reply: TooFewCases) -> Iterator[Line]:
    yield Line(f"Too few cases have the values of {listing(reply.names)} that this needs.")


@phrase.register
def _ranking(reply: Ranking) -> Iterator[Line]:
    if not reply.influences:
        relation = f"causes {reply.name}" if reply.upstream else f"{reply.name} affects"
        yield Line(f"Among these attributes I found nothing that {relation}.")
        return
    title = f"What causes {reply.name}" if reply.upstream else f"What {reply.name} affects"
    settled = [each for each in reply.influences if each.settled]
    unsettled = [each for each in reply.influences if not each.settled]
    groups = {f"{title}, the largest first:": settled, "Only if the direction holds:": unsettled}
    if not settled:
        yield Line(f"{title} is not settled.")
    for heading, influences in groups.items():
        yield from [Line(heading)] if influences else []
        for place, each in enumerate(influences[:_MOST_RANKED], 1):
            yield Line(f"{place}. {_influence(each, reply.upstream)}")
        if rest := influences[_MOST_RANKED:]:
            names = (each.cause if reply.upstream else each.effect for each in rest)
            yield Line(f"Smaller: {listing(names)}.", Tone.DETAIL)
    if reply.unweighed:
        fainter = counted(reply.unweighed, "attribute")
        yield Line(f"I passed over {fainter} with fainter links; ask of any by name.", Tone.DETAIL)


def _influence(each: Influence, upstream: bool) -> str:
    way = f"indirect, through {listing(each.through)}" if each.through else "direct"
    way = way if each.drawn else "not in the graph"
    title = f"{each.cause if upstream else each.effect} ({way})"
    if (size := each.size) is None:
        return f"{title}: its size cannot be told."
    of_level = "" if size.level is None else f" for {size.level}"
    by = amount(size.value, size.level is not None, size.effect_measure)
    by = percent_change(size.ratio[0]) if size.ratio else by
    unclear = "" if size.is_clear else ", not clearly different from none"
    return f"{title}: {by}{of_level} as {each.cause} goes {span(size)}{unclear}."


@phrase.register
def _best_settings(reply: BestSettings) -> Iterator[Line]:
    what, is_share = outcome(reply.name, reply.level), reply.level is not None
    if reply.settings:
        settings = (f"{s.name} to {value_of(s.value, s.measure)}" for s in reply.settings)
        yield Line(f"To {'raise' if reply.high else 'lower'} {what}, set {listing(settings)}.")
        gain, low, high = reply.gain
        yield Line(
            f"Expect about {_figure(reply.now + gain, reply.level, reply.measure)}, against "
            f"{_figure(reply.now, reply.level)} now: {amount(gain, is_share, reply.measure)} "
            f"({interval(low, high, is_share)})."
        )
        yield Line("I considered its direct causes, at settings seen in the data.", Tone.DETAIL)
    else:
        yield Line(f"I know of no settled cause of {reply.name} that could be set.")
    if reply.unsettled:
        names = listing(reply.unsettled)
        yield Line(f"Linked to it, but not known to be a cause: {names}.", Tone.DETAIL)


@phrase.register
def _experiment(reply: Experiment) -> Iterator[Line]:
    if reply.name is None:
        yield Line("No direction that matters is open, so no experiment is needed to settle one.")
        return
    yield Line(f"Set {reply.name} at random, and measure {listing(reply.measure)}.")
    if reply.open_edges:
        directions = counted(reply.open_edges, "open direction")
        yield Line(f"That should settle {reply.settles} of the {directions} on the way.")
    else:
        yield Line(
            "No arrow on the way is open, but this would test the question directly, and rule "
            "out a hidden common cause."
        )


@phrase.register
def _needs_names(reply: NeedsNames) -> Iterator[Line]:
    if reply.lack is Lack.PAIR:
        yield Line('Name two attributes, as in "how big is the effect of X on Y?".')
    else:
        yield Line('Name an attribute, as in "what causes Y?".')
