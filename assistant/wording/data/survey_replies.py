"""What is said about a knowledge base and its attributes. Reasons follow a name and a colon."""

from collections.abc import Iterable

from assistant.model.acts import Treatment
from assistant.model.replies import remarks as said
from assistant.model.replies.remarks import Aggregate, Obstacle, Relation, Reserve
from assistant.model.replies.reply import Line, Tone
from assistant.text.numbers import Mark, number_text, read_quantity
from assistant.wording.phrases import counted, listing, number
from assistant.wording.speech import phrase

_RELATIONS = {
    Relation.COPY: "a copy of {}",
    Relation.BOUND: "only a bound on {}",
    Relation.TOTAL: "the total of {}",
    Relation.ARITHMETIC: "worked out from {}",
}
_RESERVES = {
    Reserve.LIST: "a list, so it is counted and its common values are taken one by one",
    Reserve.ONE_OF_MANY: "one of many values in a list",
    Reserve.REMOTE: "pooled over things that many cases share",
    Reserve.FAR: "one of many that are only indirectly linked to the cases",
    Reserve.BOOKKEEPING: "it describes a measurement, not what was measured",
    Reserve.STAMP: "it dates a step, and serves to put the steps in order",
}
_AGGREGATES = {
    Aggregate.MEAN: "their mean",
    Aggregate.MEDIAN: "their median",
    Aggregate.SUM: "their sum",
    Aggregate.MIN: "the lowest",
    Aggregate.MAX: "the highest",
    Aggregate.COUNT: "how many",
    Aggregate.MODE: "the most common",
    Aggregate.HAS: "whether this one is among them",
}
_OBSTACLES = {
    Obstacle.NO_ATTRIBUTE: "{name} is not an attribute of these cases.",
    Obstacle.SEVERAL: "{name} stands for several attributes. Name one: {choices}.",
    Obstacle.NO_UNIT: "I can't make one row per {name}.",
    Obstacle.NO_DATE: "These cases have no date. Name the attribute to choose them by.",
    Obstacle.NOT_NUMBERS: "The values of {name} are not numbers.",
    Obstacle.NO_SUCH_VALUE: "{name} never has the value {value}.",
    Obstacle.UNREADABLE: "I can't read “{value}” as a value of {name}.",
    Obstacle.NOTHING_LEFT: "That would leave fewer than two cases.",
    Obstacle.OUT_OF_RANGE: "{name} has no values on both sides of {value}.",
    Obstacle.TOO_MANY_LEVELS: "{name} has too many different values to be a category.",
    Obstacle.NAME_TAKEN: "The name {value} is taken.",
    Obstacle.BAD_NAME: "A name needs a letter, and at most 60 characters on one line.",
    Obstacle.NOT_DATES: "The values of {name} are not dates when they are read that way.",
    Obstacle.NOT_A_CATEGORY: "Only a category can have a level for gaps, and {name} is a number.",
    Obstacle.UNORDERED: "I don't know the order of {name}. Give it from the lowest, "
    "as in “treat {name} as ordered: {value}”.",
    Obstacle.LEVEL_LEFT_OUT: "The order of {name} needs each level once: {choices}.",
    Obstacle.NO_GAPS: "{name} has no gaps.",
    Obstacle.NO_GROUPS: "{name} makes no groups: the cases all differ in it, or all agree.",
    Obstacle.NO_VALUES: "That formula gives a number for fewer than two cases.",
    Obstacle.NO_LOGARITHM: "Only values above 0 have a logarithm, and {name} has too few of them.",
    Obstacle.DEFINED_ALREADY: "That is the formula of {name}.",
    Obstacle.WORKED_OUT: "{name} is worked out by a formula. Say that of its inputs instead.",
    Obstacle.NO_MEASURE: "Nothing says what unit {name} is in, so I can't put it in {value}. "
    "A formula can: “define NAME as {name} * FACTOR”.",
    Obstacle.UNKNOWN_MEASURE: "I have no sure factor for the unit “{value}”. "
    "A formula can convert it: “define NAME as {name} * FACTOR”.",
    Obstacle.OTHER_MEASURE: "{name} is in {choices}, which I can't convert to {value}.",
}


def _detail(text: str) -> Iterable[Line]:
    return [Line(text, Tone.DETAIL)]


def _warning(text: str) -> Iterable[Line]:
    return [Line(text, Tone.WARNING)]


@phrase.register
def _constant(reply: said.Constant) -> Iterable[Line]:
    value = reply.value if isinstance(reply.value, str) else number(reply.value)
    return _detail(f"constant (always {value})")


@phrase.register
def _identifier(reply: said.Identifier) -> Iterable[Line]:
    return _detail("an identifier (most cases have their own)")


@phrase.register
def _free_text(reply: said.FreeText) -> Iterable[Line]:
    return _detail("free text")


@phrase.register
def _unreadable(reply: said.Unreadable) -> Iterable[Line]:
    return _detail(f"I can't read values such as “{reply.example}” as numbers or dates")


@phrase.register
def _too_few(reply: said.TooFew) -> Iterable[Line]:
    return _detail(f"too few values ({reply.count:,} of {counted(reply.units, 'case')})")


@phrase.register
def _redundant(reply: said.Redundant) -> Iterable[Line]:
    return _detail(_RELATIONS[reply.relation].format(listing(reply.others, most=8)))


@phrase.register
def _on_request(reply: said.OnRequest) -> Iterable[Line]:
    return _detail(_RESERVES[reply.why])


@phrase.register
def _aggregated(reply: said.Aggregated) -> Iterable[Line]:
    cases = counted(reply.several, "case has", "cases have")
    return _detail(f"{cases} several values; I take {_AGGREGATES[reply.how]}")


@phrase.register
def _absence_counts(reply: said.AbsenceCounts) -> Iterable[Line]:
    value = "0" if reply.how is Aggregate.COUNT else "“no”"
    return _detail(f"read as {value} for {counted(reply.count, 'case')} with none recorded")


@phrase.register
def _gaps(reply: said.Gaps) -> Iterable[Line]:
    if not reply.example:
        return _detail(f"{counted(reply.count, 'empty value')} read as missing")
    return _detail(f"{counted(reply.count, 'value')} such as “{reply.example}” read as missing")


@phrase.register
def _converted(reply: said.Converted) -> Iterable[Line]:
    source = f", taking them to be in {reply.assumed}" if reply.assumed else ""
    return _detail(f"{counted(reply.count, 'value')} converted to {reply.measure}{source}")


@phrase.register
def _multiplied(reply: said.Multiplied) -> Iterable[Line]:
    return _detail(f"{counted(reply.count, 'value')} multiplied by the stated power of ten")


@phrase.register
def _respelt(reply: said.Respelt) -> Iterable[Line]:
    return _detail(f"spellings such as “{reply.written}” and “{reply.level}” read as one level")


@phrase.register
def _in_order(reply: said.InOrder) -> Iterable[Line]:
    return _detail(f"ordered: {' < '.join(reply.levels)}")


@phrase.register
def _ambiguous_notation(reply: said.AmbiguousNotation) -> Iterable[Line]:
    if reply.in_force in (Treatment.DAY_FIRST, Treatment.MONTH_FIRST):
        doubt = f"could have the day or the month first; I read it with the {reply.in_force}"
        return _warning(f"“{reply.value}” {doubt}")
    found = (read_quantity(reply.value, mark) for mark in Mark)
    values = [number_text(each.value) for each in found if each]
    return _warning(
        f"“{reply.value}” could have thousands or decimals: it is {values[0]} with a decimal "
        f"point, as I read it for now, and {values[-1]} with a decimal comma"
    )


@phrase.register
def _on_log_scale(reply: said.OnLogScale) -> Iterable[Line]:
    if not reply.without:
        return _detail("analysed on a log scale")
    lost = counted(reply.without, "value of 0 or less has", "values of 0 or less have")
    return _warning(f"analysed on a log scale; {lost} no logarithm, so I read that as missing")


@phrase.register
def _gap_codes(reply: said.GapCodes) -> Iterable[Line]:
    return _warning(
        f"{reply.example} lies far from all other values, so I read it as missing "
        f"({counted(reply.count, 'value')}); "
        f"if not, say “{reply.example} is a real value for {reply.name}”"
    )


@phrase.register
def _zeros_as_gaps(reply: said.ZerosAsGaps) -> Iterable[Line]:
    why = "whole rows of measurements are 0" if reply.together else "0 is far from all other values"
    return _warning(
        f"{counted(reply.count, 'zero')} read as missing, since {why}; "
        f"if not, say “0 is a real value for {reply.name}”"
    )


@phrase.register
def _beyond_limit(reply: said.BeyondLimit) -> Iterable[Line]:
    side, value = ("below a detection", "half the") if reply.below else ("above a", "the")
    values = counted(reply.count, "value")
    return _warning(f"{values} {side} limit, such as “{reply.example}”, read as {value} limit")


@phrase.register
def _outside_domain(reply: said.OutsideDomain) -> Iterable[Line]:
    return _warning(
        f"missing for {counted(reply.count, 'case')} where the formula gives no number "
        "(a division by 0, or the log or root of a value that has none)"
    )


@phrase.register
def _other_measures(reply: said.OtherMeasures) -> Iterable[Line]:
    others = listing((each or "no stated unit" for each in reply.others), "or", most=4)
    kept = f"; the rest are in {reply.kept}" if reply.kept else "; the rest state no unit"
    return _warning(f"{counted(reply.count, 'value')} in {others} left out{kept}")


@phrase.register
def _zeros_like_gaps(reply: said.ZerosLikeGaps) -> Iterable[Line]:
    zeros = counted(reply.count, "zero looks like a gap", "zeros look like gaps")
    return _warning(f"{zeros}; if so, say “treat 0 as missing for {reply.name}”")


@phrase.register
def _outlier(reply: said.Outlier) -> Iterable[Line]:
    value, nearest = number(reply.value), number(reply.nearest)
    remedy = f'"treat {reply.value:.12g} as missing" leaves it out'
    return _warning(f"the value {value} may be a slip, as the next is {nearest}; {remedy}")


@phrase.register
def _total_among_parts(reply: said.TotalAmongParts) -> Iterable[Line]:
    return _warning(
        f"{reply.level} looks like the total of the other values; "
        f"to drop it, say “only where {reply.name} is not {reply.level}”"
    )


@phrase.register
def _determined(reply: said.Determined) -> Iterable[Line]:
    return _detail(f"fully determined by {listing(reply.by)}")


@phrase.register
def _groups(reply: said.Groups) -> Iterable[Line]:
    return _detail(f"sorts the cases into {reply.count:,} groups, so it could be a common cause")


@phrase.register
def _sampled(reply: said.Sampled) -> Iterable[Line]:
    return _warning(f"This is a random sample of {counted(reply.count, 'case')}; there are more.")


@phrase.register
def _filtered(reply: said.Filtered) -> Iterable[Line]:
    gaps = f" Of the others, {reply.without_value:,} have no value to compare." * bool(
        reply.without_value
    )
    return _detail(
        f"{reply.kept:,} of {counted(reply.total, 'case')} are kept, as you asked.{gaps}"
    )


@phrase.register
def _keyless(reply: said.Keyless) -> Iterable[Line]:
    records = counted(reply.count, "record is", "records are")
    return _warning(f"{records} left out for a missing or unreadable key.")


@phrase.register
def _order_disputed(reply: said.OrderDisputed) -> Iterable[Line]:
    return _warning(f"The cases disagree on the order of {listing(reply.steps)}; it is not firm.")


@phrase.register
def _cut_short(reply: said.CutShort) -> Iterable[Line]:
    return _warning(
        f"I stopped looking at {reply.attributes:,} attributes or {reply.hops} links from a case."
    )


@phrase.register
def _grouped(reply: said.Grouped) -> Iterable[Line]:
    return _detail(
        f"{reply.name} sorts the cases into {reply.count:,} groups. I'll allow for them."
    )


@phrase.register
def _tied(reply: said.Tied) -> Iterable[Line]:
    return _detail(
        f"That is {counted(reply.taken, 'case')}, not {reply.asked:,}: "
        f"some have the same {reply.name}."
    )


@phrase.register
def _many_changed(reply: said.ManyChanged) -> Iterable[Line]:
    return _detail(f"That changes {listing(reply.names, most=8)}.")


@phrase.register
def _edit_refused(reply: said.EditRefused) -> Iterable[Line]:
    choices = listing(
        reply.choices, "and" if reply.why is Obstacle.LEVEL_LEFT_OUT else "or", most=8
    )
    template = _OBSTACLES[reply.why]
    text = template.format(name=reply.name or "An attribute", value=reply.value, choices=choices)
    if reply.why is Obstacle.NO_SUCH_VALUE and not reply.name:
        text = f"No attribute has the value {reply.value}."
    if choices and "{choices}" not in template:
        text += f" Try {choices}."
    return _warning(text)
