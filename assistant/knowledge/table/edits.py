"""Carries out what the expert says about how values are to be read."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from assistant.knowledge.attributes.drafts import TRUTHS, Draft
from assistant.knowledge.attributes.first_reading import Reading
from assistant.knowledge.store.integer_sets import Mask, distinct
from assistant.knowledge.store.rdf_terms import folded, tidy
from assistant.knowledge.table.table_columns import find_clock
from assistant.knowledge.values.written_numbers import number_text, read_number
from assistant.model.acts import Act, Comparison, Treatment, Verb
from assistant.model.remarks import Aggregate, EditRefused, Gaps, Obstacle
from assistant.model.table import Floats

_MOST_CATEGORIES = 1_000
_FALSEHOODS = frozenset({"false", "no", "n", "0", "absent"})
_FOR_ANY_VALUES = (Aggregate.COUNT, Aggregate.MODE, Aggregate.HAS)


class RefusedError(Exception):
    def __init__(
        self, why: Obstacle, name: str = "", value: str = "", choices: tuple[str, ...] = ()
    ) -> None:
        self.reply = EditRefused(why, name, tidy(value), choices)


@dataclass(frozen=True, eq=False)
class Condition:
    """Keeps the units whose value lies in one of the half-open ranges, or in none of them."""

    draft: Draft
    ranges: tuple[tuple[float, float], ...]
    inside: bool = True

    @property
    def kept(self) -> Mask:
        values = self.draft.values
        kept: Mask = (_within(values, self.ranges) == self.inside) & ~np.isnan(values)
        return kept


@dataclass(frozen=True, eq=False)
class Sheet:
    """A reading with the expert's edits."""

    reading: Reading
    drafts: dict[str, Draft]
    """By the key that each had before any edit."""
    conditions: tuple[Condition, ...] = ()

    @classmethod
    def of(cls, reading: Reading) -> "Sheet":
        return cls(reading, {draft.key: draft for draft in reading.drafts})

    @property
    def kept(self) -> Mask:
        everything = np.ones(self.reading.cases.count, dtype=np.bool_)
        kept: Mask = np.logical_and.reduce([everything, *(each.kept for each in self.conditions)])
        return kept

    def own(self, name: str) -> Draft | None:
        """The one attribute that goes by a name."""
        renamed = (each for each in self.drafts.values() if folded(each.name) == folded(name))
        return next(renamed, None) or self.drafts.get(self.reading.glossary.own(name) or "")

    def named(self, name: str) -> list[Draft]:
        own = self.own(name)
        return [own] if own else [self.drafts[key] for key in self.reading.glossary.find(name)]

    def edited(self, act: Act) -> "Sheet":
        """Raises RefusedError."""
        if act.verb is Verb.FILTER:
            return self._filtered(act)
        if act.verb is Verb.MISSING:
            changed = self._with_gaps(act)
        elif act.verb is Verb.RENAME:
            changed = [self._renamed(self._one(act.names[0] if act.names else ""), act.new_name)]
        else:
            drafts = [self._one(name) for name in act.names or ("",)]
            changed = [_CHANGES[act.verb](draft, act) for draft in drafts]
        return replace(self, drafts=self.drafts | {draft.key: draft for draft in changed})

    def _one(self, name: str) -> Draft:
        found = self.named(name)
        if len(found) != 1:
            why = Obstacle.SEVERAL if found else Obstacle.NO_ATTRIBUTE
            raise RefusedError(why, name, choices=tuple(each.name for each in found))
        return found[0]

    def _filtered(self, act: Act) -> "Sheet":
        drafts = list(self.drafts.values())
        dated = find_clock(self.reading.ontology, drafts) or next(
            (each for each in drafts if each.is_date), None
        )
        draft = self._one(act.names[0]) if act.names else dated
        if draft is None:
            raise RefusedError(Obstacle.NO_DATE)
        typed = act.values or tuple(map(number_text, act.numbers))
        condition = Condition(draft, _ranges(draft, act.comparison, typed), act.comparison != "!=")
        sheet = replace(self, conditions=(*self.conditions, condition))
        if sheet.kept.sum() < 2:
            raise RefusedError(Obstacle.NOTHING_LEFT, draft.name)
        return sheet

    def _with_gaps(self, act: Act) -> list[Draft]:
        typed = act.values or tuple(map(number_text, act.numbers))
        drafts = [each for name in act.names for each in self.named(name) or [self._one(name)]]
        if not act.names:
            drafts = [each for each in self.drafts.values() if not each.as_category]
        changed = [new for draft in drafts if (new := _without(draft, typed))]
        if not changed:
            name = act.names[0] if act.names else ""
            raise RefusedError(Obstacle.NO_SUCH_VALUE, name, ", ".join(typed))
        return changed

    def _renamed(self, draft: Draft, typed: str) -> Draft:
        name = " ".join(typed.split())
        if name != tidy(typed) or not any(each.isalpha() for each in name):
            raise RefusedError(Obstacle.BAD_NAME, draft.name)
        others = {folded(each.name) for each in self.drafts.values() if each is not draft}
        if folded(name) in others | set(map(folded, self.reading.steps.names.values())):
            raise RefusedError(Obstacle.NAME_TAKEN, draft.name, name)
        return replace(draft, name=name)


def _within(values: Floats, ranges: tuple[tuple[float, float], ...]) -> Mask:
    found: Mask = np.logical_or.reduce([(low <= values) & (values < high) for low, high in ranges])
    return found


def _span(draft: Draft, typed: str) -> tuple[float, float]:
    """The half-open range of the values that a typed one means: 1990 is a whole year."""
    if draft.levels is not None:
        level = _level(draft, draft.levels, typed)
        return level, level + 1
    calendar = draft.cells.calendar if draft.is_date else None
    if calendar and (period := calendar.period(typed.strip())):
        return period
    value = read_number(typed)
    if value is None and draft.as_category and typed.lower() in TRUTHS | _FALSEHOODS:
        value = float(typed.lower() in TRUTHS)
    if value is None:
        raise RefusedError(Obstacle.UNREADABLE, draft.name, typed)
    return value, float(np.nextafter(value, np.inf))


def _level(draft: Draft, levels: tuple[str, ...], typed: str) -> int:
    if typed in levels:
        return levels.index(typed)
    spelt = [folded(level) for level in levels]
    alike = next((each for each in (TRUTHS, _FALSEHOODS) if folded(typed) in each), frozenset())
    for wanted in ({folded(typed)}, alike):
        if found := [index for index, level in enumerate(spelt) if level in wanted]:
            return found[0]
    raise RefusedError(Obstacle.NO_SUCH_VALUE, draft.name, typed, levels)


def _ranges(
    draft: Draft, comparison: Comparison | None, typed: tuple[str, ...]
) -> tuple[tuple[float, float], ...]:
    if not typed:
        raise RefusedError(Obstacle.UNREADABLE, draft.name)
    if comparison not in (None, "=", "!=") and draft.levels is not None:
        raise RefusedError(Obstacle.NOT_NUMBERS, draft.name)
    spans = tuple(_span(draft, each) for each in typed)
    start, end = min(spans)[0], max(spans)[1]
    one_range = {
        "<": (-np.inf, start),
        "<=": (-np.inf, end),
        ">": (end, np.inf),
        ">=": (start, np.inf),
        "between": (start, end),
    }
    return (one_range[comparison],) if comparison in one_range else spans


def _without(draft: Draft, typed: tuple[str, ...]) -> Draft | None:
    """None if the attribute has none of the values."""
    cells = draft.cells
    gone = np.zeros(len(cells.values), dtype=np.bool_)
    for each in () if draft.is_tally else typed:
        try:
            gone |= _within(cells.values, (_span(draft, each),))
        except RefusedError:
            continue
    if not gone.any():
        return None
    remarks = (*cells.remarks, Gaps(int(gone.sum()), tidy(typed[0])))
    values = np.where(gone, np.nan, cells.values)
    return replace(draft, cells=replace(cells, values=values, remarks=remarks))


def _retyped(draft: Draft, act: Act) -> Draft:
    if act.treat_as is Treatment.CATEGORY:
        many = len(distinct(draft.values[~np.isnan(draft.values)])) > _MOST_CATEGORIES
        if draft.levels is None and many:
            raise RefusedError(Obstacle.TOO_MANY_LEVELS, draft.name)
        return replace(draft, as_category=True, cuts=())
    if draft.levels is None:
        return replace(draft, as_category=False)
    if draft.is_tally:
        raise RefusedError(Obstacle.NOT_NUMBERS, draft.name)
    numbers = np.array([*map(_number_of, draft.levels), np.nan])
    values = numbers[np.nan_to_num(draft.cells.values, nan=-1).astype(np.int64)]
    if len(distinct(values[~np.isnan(values)])) < 2:
        raise RefusedError(Obstacle.NOT_NUMBERS, draft.name)
    lost = np.isnan(values) & ~np.isnan(draft.cells.values)
    remarks = list(draft.cells.remarks)
    if lost.any():
        remarks.append(Gaps(int(lost.sum()), draft.levels[int(draft.cells.values[lost].min())]))
    cells = replace(draft.cells, values=values, levels=None, remarks=tuple(remarks))
    return replace(draft, cells=cells, aggregate=Aggregate.MEAN, as_category=False)


def _number_of(level: str) -> float:
    if level.lower() in TRUTHS | _FALSEHOODS:
        return float(level.lower() in TRUTHS)
    value = read_number(level)
    return np.nan if value is None else value


def _cut(draft: Draft, act: Act) -> Draft:
    if draft.levels is not None or draft.as_category:
        raise RefusedError(Obstacle.NOT_NUMBERS, draft.name)
    for point in act.numbers:
        if not ((draft.values < point).any() and (draft.values >= point).any()):
            raise RefusedError(Obstacle.OUT_OF_RANGE, draft.name, number_text(point))
    return replace(draft, cuts=tuple(sorted(set(act.numbers))))


def _aggregated(draft: Draft, act: Act) -> Draft:
    how = act.aggregate
    if how is None:
        raise RefusedError(Obstacle.UNREADABLE, draft.name)
    unread = draft.cells.unfit and how is not Aggregate.COUNT
    if unread or (draft.cells.levels is not None and how not in _FOR_ANY_VALUES):
        raise RefusedError(Obstacle.NOT_NUMBERS, draft.name)
    plain = replace(draft, aggregate=Aggregate.MODE, as_category=False, reserve=None, cuts=())
    having = np.nan
    if how is Aggregate.HAS:
        typed = act.values[0] if act.values else ""
        having = _span(plain, typed)[0]
        if not (draft.cells.values == having).any():
            raise RefusedError(Obstacle.NO_SUCH_VALUE, draft.name, typed)
    closed = how in (Aggregate.COUNT, Aggregate.HAS)
    return replace(plain, aggregate=how, having=having, closed=closed)


_CHANGES: dict[Verb, Callable[[Draft, Act], Draft]] = {
    Verb.RETYPE: _retyped,
    Verb.CUT: _cut,
    Verb.AGGREGATE: _aggregated,
}
