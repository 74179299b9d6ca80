"""Fills the acts that speak of a cause and an effect."""

import re
from collections.abc import Iterator
from dataclasses import replace

from assistant.language.guessing.line import UNACCOUNTED, Line, Proposals, names_of
from assistant.language.guessing.tagger import Mention, Slot
from assistant.language.lexing.words import keys, spoken_number
from assistant.language.names.by_meaning import Candidate
from assistant.model.acts import Act, Change, Doubt, Lag, Statistic, TimeUnit, Verb
from assistant.text.numbers import number_text

_DAYS = {"yesterday", "yesterdays", "tomorrow", "tomorrows", "night", "morning", "overnight"}
_LONGER = {
    "quarter": (3, TimeUnit.MONTH),
    "decade": (10, TimeUnit.YEAR),
    "fortnight": (2, TimeUnit.WEEK),
}
_FROM_THE_STUDY = 0.7
"""The probability that a side which a new question leaves out is that of the last one."""


def _sides(
    line: Line, mentions: list[Mention]
) -> Iterator[tuple[dict[Slot, list[Candidate]], float]]:
    """Mentions that name nothing are left out, at a price."""
    known = [each for each in mentions if line.candidates(each)]
    for way, share in line.linked(known):
        sides: dict[Slot, list[Candidate]] = {slot: [] for slot in Slot}
        for mention, candidate in zip(known, way, strict=True):
            sides[mention.slot].append(candidate)
        yield sides, share * UNACCOUNTED ** (len(mentions) - len(known))


def arcs(line: Line, intent: str) -> Proposals:
    """A hypothesis, the size of an effect, or a statement about two ends."""
    verb = Verb(intent)
    for sides, share in _sides(line, line.named + line.levels):
        causes, effects = names_of(sides[Slot.CAUSE]), names_of(sides[Slot.EFFECT])
        spare = names_of(sides[Slot.VALUE] + sides[Slot.NAME])
        spare = tuple(name for name in spare if name not in causes + effects)
        if not spare and not (causes and effects):
            spare = tuple(name for name in line.unread_names([Act(verb, causes, effects)]))
        if not causes:
            causes, spare = spare[:1], spare[1:]
        if not effects and verb is not Verb.EFFECT:
            effects, spare = spare[:1], spare[1:]
        act = Act(verb, causes, effects)
        levels = [each.level for each in sides[Slot.VALUE] if each.level and each.name in causes]
        share *= UNACCOUNTED ** len(spare)
        if verb is Verb.EFFECT:
            yield from _effect(line, act, levels, share)
        elif verb is Verb.HYPOTHESIS:
            yield from _hypothesis(line, act, levels, share)
        elif (causes and effects) or (act.mentioned and verb in (Verb.ORDER, Verb.FORBID)):
            yield (act,), share * (1 if causes and effects else _FROM_THE_STUDY)
        elif not act.mentioned and verb in (Verb.KEEP, Verb.REVERSE) and line.situation.question:
            yield (act,), share


def _completed(line: Line, act: Act) -> Act | None:
    """With the side that is not named taken from the hypothesis."""
    last = line.situation.hypothesis or Act(Verb.HYPOTHESIS)
    act = replace(act, causes=act.causes or last.causes, effects=act.effects or last.effects)
    return act if act.causes and act.effects and set(act.causes).isdisjoint(act.effects) else None


def _hypothesis(line: Line, act: Act, levels: list[str], share: float) -> Proposals:
    if not act.mentioned or not (whole := _completed(line, act)):
        return
    lag = _lag(line.typed(Slot.LAG))
    share *= (1 if whole == act else _FROM_THE_STUDY) * UNACCOUNTED ** bool(
        line.typed(Slot.LAG) and not lag
    )
    attribute = line.lexicon.attribute(whole.causes[0])
    is_a_choice = len(set(levels)) == 2 and attribute and len(attribute.levels) > 2 and not lag
    yield (replace(whole, lag=lag, values=tuple(levels[::-1]) if is_a_choice else ()),), share


def _lag(typed: str) -> Lag | None:
    words = [word.removesuffix("s") for word in keys(typed.replace("-", " "))]
    amounts = [number for word in words if (number := spoken_number(word)) is not None]
    units = (
        {unit.value: (1, unit) for unit in TimeUnit}
        | dict.fromkeys(_DAYS, (1, TimeUnit.DAY))
        | _LONGER
    )
    for times, unit in (units[word] for word in words if word in units):
        return Lag(times * (amounts[0] if amounts else 0.5 if "half" in words else 1), unit)
    return None


def _effect(line: Line, act: Act, levels: list[str], share: float) -> Proposals:
    detail = line.tagging.details["effect"]
    figures = [
        number_text(n) for each in line.figures if (n := spoken_number(each.text)) is not None
    ]
    values = list(dict.fromkeys(levels)) or figures
    if len(values) == 2 and not re.search(r"(?i)\b(from|between)\b", line.text):
        values.reverse()  # "a against b" starts from b
    contrast = Change(detail) if detail in set(Change) else None
    if (
        len(values) == 1
        and not levels
        and re.search(rf"(?i)\b(by|extra|another) {values[0]}\b", line.text)
    ):
        contrast = contrast or Change.PER_UNIT
    if values[2:]:
        contrast = Change.EVERY_LEVEL if levels else contrast
    act = replace(
        act,
        values=() if contrast or values[2:] else tuple(values),
        contrast=contrast,
        statistic=Statistic(detail) if detail in set(Statistic) else None,
    )
    if not act.mentioned and not (act.values and line.situation.hypothesis):
        yield (act,), share
    elif whole := _completed(line, act):
        yield (whole,), share
    elif not act.effects:
        yield from (
            ((replace(act, effects=(each.name,)),), share * each.probability * UNACCOUNTED)
            for each in line.lexicon.meant(line.text)[:3]
            if each.name not in act.causes
        )


def analyses(line: Line, intent: str) -> Proposals:
    """These are about the last finding, unless the line names another."""
    verb = Verb(intent)
    groups = line.levels if verb in (Verb.SUBGROUPS, Verb.CURVE) else []
    for sides, share in _sides(line, line.named + groups):
        act = Act(verb, names_of(sides[Slot.CAUSE]), names_of(sides[Slot.EFFECT]))
        whole = (_completed(line, act) if act.mentioned else None) or Act(verb)
        last = line.situation.hypothesis
        ends = whole.mentioned or (last.mentioned if last else ())
        others = names_of(sides[Slot.NAME]) or names_of(sides[Slot.VALUE])
        others = tuple(name for name in others if name not in ends)
        if verb is Verb.SUBGROUPS and not others:
            continue
        if verb is Verb.MEDIATION and not others and line.mentions(Slot.NAME):
            share *= UNACCOUNTED
        if verb is Verb.CURVE and not ends:
            share *= UNACCOUNTED
        yield (replace(whole, names=() if verb is Verb.CHECKS else others),), share


def links(line: Line, intent: str) -> Proposals:
    """These may name an arrow, its ends in any order, or nothing."""
    verb, detail = Verb(intent), line.tagging.details.get(intent)
    doubt = Doubt(detail) if verb is Verb.WHY and detail in set(Doubt) else None
    for sides, share in _sides(line, line.named):
        causes, effects = names_of(sides[Slot.CAUSE]), names_of(sides[Slot.EFFECT])
        names = names_of([each for slot in Slot for each in sides[slot]])
        if verb is Verb.WHY and causes and effects:
            yield (Act(verb, causes, effects, doubt=doubt),), share
        elif verb is Verb.WHY or len(names) == 2 or (not names and line.situation.question):
            yield (Act(verb, names=names, doubt=doubt),), share
        elif verb is Verb.CONFOUNDED and not names[2:]:
            yield (Act(verb),), share
