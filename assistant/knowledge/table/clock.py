"""Finds the attribute that says when each row was observed, and whom a panel follows over time."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.integer_sets import distinct
from assistant.model.acts import TimeUnit
from assistant.model.table import Floats
from assistant.text.dates import DAY, HOUR, read_date

_OCCASIONS = Hint.WHEN | Hint.PERIOD | Hint.GROUP
_OF_A_LIFE = re.compile(r"\b(birth\w*|born|dob|death|died|found(ed|ing)|inception|expir\w+)\b")
_COUNTER = re.compile(
    r"(?:(?!.*\b(?:per|age|of)\b).* )?(?P<word>second|minute|hour|day|week|month|year|quarter|"
    r"(?:time ?)?step|time ?point|time|t|period|visit|wave|round|cycle)(?: (?:number|no|index))?"
    r"|(?:time|elapsed(?: time)?) (?:in )?(?P<unit>\w+)|(?P<plural>second|minute|hour|day|week)s"
)
_UNITS = {each.value: each for each in TimeUnit} | {
    "sec": TimeUnit.SECOND, "s": TimeUnit.SECOND, "min": TimeUnit.MINUTE, "h": TimeUnit.HOUR,
    "d": TimeUnit.DAY,
}  # fmt: skip
_TICKS = {TimeUnit.DAY: DAY, TimeUnit.HOUR: HOUR, TimeUnit.MINUTE: 60, TimeUnit.SECOND: 1}
_PARTS = {"month": (1, 12), "day": (1, 31), "hour": (0, 24), "minute": (0, 59)}
_NEARLY_ALL = 0.95
"""A few rows may be entered twice."""
_LEAST_MOMENTS = 3


class Clock(NamedTuple):
    draft: Draft
    values: Floats
    """For each unit. A regular series has even steps."""
    unit: TimeUnit
    followed: Draft | None = None
    """In a panel, what is observed again and again."""


def find_clock(ontology: Ontology, drafts: Sequence[Draft]) -> Clock | None:
    """The unit's own date that most rows have, or else a counter of time that tells rows apart."""
    own = [each for each in drafts if _is_of_the_row(ontology, each)]
    own.sort(key=lambda each: (-round(_coverage(each.values), 1), len(each.trail.hops), each.key))
    parts = _calendar_parts(own)
    dated = [each for each in own if _is_occasion(ontology, each)]
    if dated:
        # Of a year and a date, the date.
        first = min(dated, key=lambda each: (not _is_alike(each, dated[0]), _is_year(each)))
        assert first.cells.calendar is not None
        seconds = first.cells.calendar.seconds(first.values)
        values, unit = _evenly(_refined(seconds, parts, "month" if _is_year(first) else "hour"))
        return Clock(first, values, unit, _followed(ontology, values, own, first))
    for draft, values, unit in _counters(own, parts):
        if _tells_apart(values) and (_is_regular(values) or values is not draft.values):
            return Clock(draft, values, unit)
        if not _tells_apart(values) and (followed := _followed(ontology, values, own, draft)):
            return Clock(draft, values, unit, followed)
    return None


def date_to_filter_by(ontology: Ontology, drafts: Sequence[Draft]) -> Draft | None:
    """What "only cases after 1990" is about."""
    clock = find_clock(ontology, drafts)
    dates = [each for each in (*([clock.draft] if clock else []), *drafts) if each.is_date]
    years = [d for d in drafts if d.levels is None and "year" in d.name.lower().split()]
    years = [each for each in years if not re.search(r"\bper\b", each.name)]
    return next(iter(dates or years), clock.draft if clock else None)


def is_named_as_time(draft: Draft) -> bool:
    return draft.is_date or _COUNTER.fullmatch(draft.name.lower()) is not None


def _is_of_the_row(ontology: Ontology, draft: Draft) -> bool:
    links = (each.hop for each in draft.trail.reach.lineage() if each.pooled)
    is_shared = any(
        hop.way and not hop.qualifiers and not ontology.has(hop.way.predicate, _OCCASIONS)
        for hop in links
    )
    is_plain = not (draft.is_tally or draft.derivation or draft.cells.unfit or is_shared)
    return is_plain and _coverage(draft.values) >= 0.5


def _is_occasion(ontology: Ontology, draft: Draft) -> bool:
    if not draft.is_date or _OF_A_LIFE.search(draft.name.lower()):
        return False
    is_direct = draft.trail.reach.parent is None
    varies = np.nanmax(draft.values) > np.nanmin(draft.values)
    return bool(varies) and (is_direct or ontology.has(draft.trail.predicate, Hint.WHEN))


def _is_alike(draft: Draft, best: Draft) -> bool:
    is_as_full = round(_coverage(draft.values), 1) == round(_coverage(best.values), 1)
    return is_as_full and len(draft.trail.hops) == len(best.trail.hops)


def _is_year(draft: Draft) -> bool:
    return draft.cells.measure == "year" and not (draft.values % 1 > 0).any()


def _calendar_parts(drafts: Sequence[Draft]) -> dict[str, Floats]:
    """The columns called month, day, hour and minute, where they hold what those would."""
    parts = {}
    for draft in drafts:
        name, values = draft.name.lower(), draft.values
        if name == "time" and draft.unit_of_measure == "h":
            name = "hour"
        if name == "month" and draft.levels:
            moments = [read_date(f"{each} 1970") for each in draft.levels]
            months = [round(m.seconds / (30 * DAY)) + 1 if m else np.nan for m in moments]
            values = np.array([*months, np.nan])[np.nan_to_num(values, nan=-1).astype(np.int64)]
        elif draft.levels is not None:
            continue
        low, high = _PARTS.get(name, (0, -1))
        if ((values >= low) & (values <= high)).mean() >= _NEARLY_ALL:
            parts[name] = values
    return parts


def _refined(seconds: Floats, parts: dict[str, Floats], first: str) -> Floats:
    """Adds to years the columns for the month and so on, and to days those for the hour."""
    if first == "hour" and (seconds % DAY > 0).any():
        return seconds
    for name in list(_PARTS)[list(_PARTS).index(first) :]:
        if name not in parts:
            break
        if name == "month":
            months = _months(seconds) + np.nan_to_num(parts[name] - 1).astype(np.int64)
            starts = months.astype("M8[M]").astype("M8[s]").astype(np.int64)
            seconds = np.where(np.isnan(seconds + parts[name]), np.nan, starts)
        else:
            seconds = seconds + (parts[name] - _PARTS[name][0]) * _TICKS[TimeUnit(name)]
    return seconds


def _months(seconds: Floats) -> np.ndarray:
    return np.nan_to_num(seconds).astype(np.int64).astype("M8[s]").astype("M8[M]").astype(np.int64)


def _evenly(seconds: Floats) -> tuple[Floats, TimeUnit]:
    """In the largest unit in which the moments are whole steps apart."""
    moments = distinct(seconds[~np.isnan(seconds)])
    if np.diff(moments).min(initial=np.inf) >= 28 * DAY and np.diff(_months(moments)).all():
        months = np.where(np.isnan(seconds), np.nan, _months(seconds))
        steps = np.diff(_months(moments))
        # Dates 5 or 6 weeks apart are no monthly series.
        if (np.abs(np.diff(moments) / DAY - steps * 30.44) < 4 + steps / 100).all():
            if not (steps % 12).any():
                return 1970 + months // 12, TimeUnit.YEAR
            return months - np.nanmin(months), TimeUnit.MONTH
    whole = (unit for unit, size in _TICKS.items() if not ((moments - moments[0]) % size).any())
    unit = next(whole, TimeUnit.SECOND)
    return np.round(seconds - moments[0], 3) / _TICKS[unit], unit


def _counters(
    drafts: Sequence[Draft], parts: dict[str, Floats]
) -> Iterator[tuple[Draft, Floats, TimeUnit]]:
    for draft in drafts:
        found = _COUNTER.fullmatch(draft.name.lower())
        if found and found["word"] == "month" and {"month", "day"} <= parts.keys():
            yield draft, *_evenly(_refined(np.zeros(draft.units), parts, "month"))
        elif found and draft.levels is None:
            values = draft.values
            stated = (draft.unit_of_measure, found["unit"], found["word"], found["plural"])
            units = (_UNITS.get(each) or _UNITS.get(each[:-1]) for each in stated if each)
            unit = next(filter(None, units), TimeUnit.STEP)
            if unit is TimeUnit.DAY and "hour" in parts and not _tells_apart(values):
                yield draft, *_evenly(_refined(values * DAY, parts, "hour"))
            if len(distinct(values[~np.isnan(values)])) >= _LEAST_MOMENTS:
                yield draft, values, unit


def _tells_apart(values: Floats) -> bool:
    present = values[~np.isnan(values)]
    return len(distinct(present)) >= _NEARLY_ALL * len(present)


def _is_regular(values: Floats) -> bool:
    """Whether most steps are equal. Those between durations, like times to failure, are not."""
    steps = np.diff(distinct(values[~np.isnan(values)]))
    return bool(np.isclose(steps, np.median(steps), rtol=0.05).mean() > 2 / 3)


def _followed(
    ontology: Ontology, times: Floats, drafts: Sequence[Draft], clock: Draft
) -> Draft | None:
    """The attribute within each value of which the times tell the rows apart."""
    moments = distinct(times[~np.isnan(times)])
    if _tells_apart(times) or len(moments) < 2:
        return None
    found = []
    for draft in drafts:
        both = ~np.isnan(times + draft.values)
        if draft is clock or is_named_as_time(draft) or (draft.values[both] % 1).any():
            continue
        members, at = np.unique(draft.values[both], return_inverse=True)
        is_hinted = ontology.has(draft.trail.predicate, Hint.GROUP | Hint.IDENTIFIER | Hint.SUBJECT)
        # Any number with many values tells rows apart by chance, but leaves most cells empty.
        is_full = 2 * len(at) >= len(members) * len(moments)
        if 2 <= len(members) <= len(at) / 2 and (is_hinted or is_full):
            cells = at * len(moments) + np.searchsorted(moments, times[both])
            if _tells_apart(cells.astype(np.float64)):
                rank = (not is_hinted, draft.levels is None, len(draft.trail.hops), draft.key)
                found.append((rank, draft))
    return min(found, key=lambda each: each[0])[1] if found else None


def _coverage(values: Floats) -> float:
    return float((~np.isnan(values)).mean())
