"""Fills the acts that speak of a cause and an effect."""

import re
from collections.abc import Iterator
from dataclasses import replace

from assistant.language.guessing.tagged_line import (
    DOUBTFUL,
    UNACCOUNTED,
    Proposals,
    TaggedLine,
    names_in,
)
from assistant.language.guessing.tagger import Slot
from assistant.language.lexing.words import keys, spoken_number
from assistant.model.acts import Act, Change, Doubt, Lag, Statistic, TimeUnit, Verb
from assistant.text.numbers import number_text

_IN_ORDER = re.compile(r"(?i)\b(from|between)\b")
_COMPARES = re.compile(r"(?i)\b(vs?|versus|to|than|against|instead|compar\w+|between|or|from)\b|->")
_TO_A_VALUE = re.compile(r"(?i)(\b(to|at|of|is|was|were|had|with)|=) *\W?$")
_DAYS = {"yesterday", "tomorrow", "night", "morning", "overnight"}
_LONGER = {
    "quarter": (3, TimeUnit.MONTH),
    "decade": (10, TimeUnit.YEAR),
    "fortnight": (2, TimeUnit.WEEK),
}
_UNITS = (
    {unit.value: (1, unit) for unit in TimeUnit} | dict.fromkeys(_DAYS, (1, TimeUnit.DAY)) | _LONGER
)


def arcs(line: TaggedLine, intent: str) -> Proposals:
    """A hypothesis, the size of an effect, or a statement about two ends."""
    verb = Verb(intent)
    for way, share in line.linked(line.named + line.levels):
        act = Act(verb, names_in(way, Slot.CAUSE), names_in(way, Slot.EFFECT))
        spare = [
            name for name in names_in(way, Slot.VALUE) + names_in(way) if name not in act.mentioned
        ]
        spare = list(dict.fromkeys(spare or line.unread_names([act])))
        if spare and not act.causes:
            act = replace(act, causes=(spare.pop(0),))
        if spare and not act.effects:
            act = replace(act, effects=(spare.pop(0),))
        share *= UNACCOUNTED ** len(set(spare) & set(names_in(way)))
        levels = [each.level for _, each in way if each.level and each.name in act.causes]
        for whole, fit in _completions(line, act):
            if verb is Verb.EFFECT:
                whole = _sized(line, whole, levels)
                if not levels and line.figures[1:] and not _COMPARES.search(line.text):
                    whole, fit = replace(whole, values=()), fit * UNACCOUNTED  # "at 45 °C and pH 7"
            elif verb is Verb.HYPOTHESIS:
                whole = _with_lag_or_levels(line, whole, levels)
            yield (whole,), share * fit


def _completions(line: TaggedLine, act: Act) -> Iterator[tuple[Act, float]]:
    """The act with both its sides, or with neither where that has a meaning."""
    if act.causes and act.effects:
        yield act, 1
        return
    last = _from_the_study(line, act)
    if not act.mentioned:
        if act.verb is Verb.EFFECT:
            yield last if last and line.figures else act, 1
        elif act.verb in (Verb.KEEP, Verb.REVERSE) and line.situation.question:
            yield act, 1
        return
    if act.verb in (Verb.ORDER, Verb.FORBID):  # the other side is everything else
        yield act, DOUBTFUL if len(line.named) == len(act.mentioned) else UNACCOUNTED**3
    elif last and act.verb in (Verb.EFFECT, Verb.HYPOTHESIS):
        yield last, 1 if act.verb is Verb.EFFECT else DOUBTFUL
        return
    for each in line.candidates(line.rest()):
        if each.name not in act.mentioned:
            found = (each.name,)
            whole = replace(act, causes=act.causes or found, effects=act.effects or found)
            yield whole, UNACCOUNTED * each.probability


def _from_the_study(line: TaggedLine, act: Act) -> Act | None:
    """With the side that is not named taken from the hypothesis."""
    last = line.situation.hypothesis or Act(Verb.HYPOTHESIS)
    act = replace(act, causes=act.causes or last.causes, effects=act.effects or last.effects)
    return act if act.causes and act.effects and set(act.causes).isdisjoint(act.effects) else None


def _with_lag_or_levels(line: TaggedLine, act: Act, levels: list[str]) -> Act:
    if lag := _lag(line.typed(Slot.LAG)):
        return replace(act, lag=lag)
    attribute = line.lexicon.attribute(act.causes[0])
    is_a_choice = len(set(levels)) == len(levels) == 2 and attribute and attribute.levels[2:]
    return replace(act, values=tuple(levels[::-1])) if is_a_choice else act


def _lag(typed: str) -> Lag | None:
    words = [word.removesuffix("s") for word in keys(typed.replace("-", " "))]
    amounts = [number for word in words if (number := spoken_number(word))]
    for times, unit in (_UNITS[word] for word in words if word in _UNITS):
        return Lag(times * (amounts[0] if amounts else 0.5 if "half" in words else 1), unit)
    return None


def _sized(line: TaggedLine, act: Act, levels: list[str]) -> Act:
    """With the two values, or the kind of change, that the size is wanted for."""
    detail = line.tagging.details["effect"]
    values = list(dict.fromkeys(levels)) or [number_text(each) for each in line.numbers]
    contrast = Change(detail) if detail in set(Change) else None
    if len(values) == 2 and not _IN_ORDER.search(line.text):
        values.reverse()  # "a against b" starts from b
    elif (
        len(values) == 1
        and not levels
        and not _TO_A_VALUE.search(line.text[: line.figures[0].start])
    ):
        contrast = contrast or Change.PER_UNIT  # "500 lb off" is a change, and no setting
    elif values[2:]:
        contrast, values = Change.EVERY_LEVEL if levels else contrast, []
    statistic = Statistic(detail) if detail in set(Statistic) else None
    return replace(
        act, values=() if contrast else tuple(values), contrast=contrast, statistic=statistic
    )


def analyses(line: TaggedLine, intent: str) -> Proposals:
    """These are about the last finding, unless the line names another."""
    verb, last = Verb(intent), line.situation.hypothesis
    groups = line.levels if verb in (Verb.SUBGROUPS, Verb.CURVE) else []
    for way, share in line.linked(line.named + groups):
        causes, others = (
            names_in(way, Slot.CAUSE),
            names_in(way, Slot.NAME) or names_in(way, Slot.VALUE),
        )
        if verb is Verb.SUBGROUPS and causes[1:] and not others:  # "do the two interact?"
            first, *rest = sorted(causes, key=lambda name: name not in line.situation.focus)
            causes, others = (first,), tuple(rest)
        act = _from_the_study(line, Act(verb, causes, names_in(way, Slot.EFFECT)))
        if act is None or (last and act.mentioned == last.mentioned):
            act = Act(verb)
        ends = act.mentioned or (last.mentioned if last else ())
        others = tuple(name for name in others if name not in ends)
        if others or verb is not Verb.SUBGROUPS:
            act = replace(act, names=() if verb is Verb.CHECKS else others)
            yield (act,), share * (1 if ends else UNACCOUNTED)


def links(line: TaggedLine, intent: str) -> Proposals:
    """These may name an arrow, its ends in any order, or nothing."""
    verb, detail = Verb(intent), line.tagging.details.get(intent, "")
    doubt = Doubt(detail) if detail in set(Doubt) else None
    for way, share in line.linked(line.named):
        causes, effects, names = (
            names_in(way, Slot.CAUSE),
            names_in(way, Slot.EFFECT),
            names_in(way),
        )
        if verb is Verb.WHY and causes and effects:
            yield (Act(verb, causes, effects, doubt=doubt),), share
        elif verb is Verb.WHY or len(names) == 2 or (not names and line.situation.question):
            yield (Act(verb, names=names, doubt=doubt),), share
        elif verb is Verb.CONFOUNDED and not names[2:]:
            yield (Act(verb),), share
