"""The edits that change one attribute: its kind, gaps, unit, scale, cuts and aggregate."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from assistant.knowledge.attributes.drafts import GAP_LEVEL, Draft
from assistant.knowledge.store.integer_sets import distinct
from assistant.knowledge.store.rdf_terms import tidy
from assistant.knowledge.table.typed_values import (
    EditError,
    Span,
    assumed_measure,
    conversion_to,
    level_of,
    span_of,
    truth_of,
    typed_in,
    unordered,
    within,
)
from assistant.knowledge.values.gap_codes import is_limit
from assistant.knowledge.values.levels import natural_order
from assistant.knowledge.values.units_of_measure import Conversion, written_measure
from assistant.model.acts import Act, GapRule, Treatment, Verb
from assistant.model.formula import Formula, Operation, Operator
from assistant.model.replies.remarks import Aggregate, BeyondLimit, Converted, Gaps, Obstacle
from assistant.model.table import Floats, Scale
from assistant.text.numbers import number_text, read_quantity

_MOST_CATEGORIES = 1_000
_FOR_ANY_VALUES = (Aggregate.COUNT, Aggregate.MODE, Aggregate.HAS)


def changed(draft: Draft, act: Act) -> Draft:
    """Raises EditError."""
    return _CHANGES[act.verb](draft, act)


def as_number(draft: Draft) -> Draft:
    """Levels become the numbers that they spell, yes and no 1 and 0, and ordered ones 1, 2, 3."""
    if draft.levels is None:
        cells = (
            replace(draft.cells, ordered=False, unfit=None) if draft.as_category else draft.cells
        )
        return replace(draft, cells=cells, as_category=False)
    levels = draft.cells.levels or ()
    if draft.is_tally:
        raise EditError(Obstacle.NOT_NUMBERS, draft.name)
    numbers = np.array([_number_of(each) for each in levels])
    if draft.is_ordered and np.isnan(numbers).any():
        numbers = np.arange(1.0, len(levels) + 1)
    if len(distinct(numbers[~np.isnan(numbers)])) < 2:
        raise EditError(Obstacle.NOT_NUMBERS, draft.name)
    values = _recoded(draft.cells.values, numbers)
    lost = np.isnan(values) & ~np.isnan(draft.cells.values)
    remarks = list(draft.cells.remarks)
    if lost.any():
        remarks.append(Gaps(int(lost.sum()), levels[int(draft.cells.values[lost].min())]))
    cells = replace(draft.cells, values=values, levels=None, remarks=tuple(remarks), ordered=False)
    return replace(draft, cells=cells, aggregate=Aggregate.MEAN, as_category=False, gap_level=False)


def _number_of(level: str) -> float:
    quantity, truth = read_quantity(level), truth_of(level)
    return quantity.value if quantity else np.nan if truth is None else truth


def _recoded(positions: Floats, codes: Floats) -> Floats:
    return np.append(codes, np.nan)[np.nan_to_num(positions, nan=-1).astype(np.int64)]


def _retyped(draft: Draft, act: Act) -> Draft:
    if act.treat_as is Treatment.NUMBER:
        return as_number(draft)
    many = len(distinct(draft.values[~np.isnan(draft.values)])) > _MOST_CATEGORIES
    if (draft.levels is None and many) or (draft.cells.unfit and not draft.is_tally):
        raise EditError(Obstacle.TOO_MANY_LEVELS, draft.name)
    ordered = act.treat_as is Treatment.ORDERED
    draft = replace(draft, as_category=True, cuts=(), scale=None)
    if ordered and not draft.is_tally and (act.values or draft.levels):
        draft = _in_order(_with_levels(draft), act.values)
    return replace(draft, cells=replace(draft.cells, ordered=ordered))


def _with_levels(draft: Draft) -> Draft:
    """Numbers that serve as a category become its levels."""
    if draft.levels is not None or draft.is_tally:
        return draft
    values = draft.cells.values
    found = distinct(values[~np.isnan(values)])
    positions = np.where(np.isnan(values), np.nan, np.searchsorted(found, values))
    levels = tuple(map(number_text, found.tolist()))
    cells = replace(draft.cells, values=positions, levels=levels, calendar=None)
    return replace(draft, cells=cells, aggregate=Aggregate.MODE)


def _in_order(draft: Draft, typed: tuple[str, ...]) -> Draft:
    levels, values = draft.cells.levels or (), draft.cells.values
    used = tuple(levels[int(each)] for each in distinct(values[~np.isnan(values)]))
    known = used if draft.cells.ordered or len(used) == 2 else None
    if not (typed := typed or natural_order(used, ranked=True) or known or ()):
        raise unordered(draft)
    order = tuple(levels[level_of(draft, levels, each)] for each in typed)
    if len(set(order)) < len(order) or set(used) - set(order):
        raise EditError(Obstacle.LEVEL_LEFT_OUT, draft.name, choices=used)
    codes = np.array([order.index(each) if each in order else np.nan for each in levels])
    return replace(draft, cells=replace(draft.cells, values=_recoded(values, codes), levels=order))


def _with_gaps(draft: Draft, act: Act) -> Draft:
    if act.gaps is GapRule.LEVEL:
        return _with_gap_level(draft)
    cells, typed = draft.cells, typed_in(act)
    spans: list[Span] = []
    for each in () if draft.is_tally or (cells.unfit and cells.levels is not None) else typed:
        with suppress(EditError):
            spans.append(span_of(draft, each))
    gone = within(cells.values, tuple(spans)) if spans else np.zeros(len(cells.values), np.bool_)
    remarks = cells.remarks
    if cells.limits is not None and any(map(is_limit, typed)):
        gone = gone | (cells.limits & ~np.isnan(cells.values))
        remarks = tuple(each for each in remarks if not isinstance(each, BeyondLimit))
    if not gone.any():
        raise EditError(Obstacle.NO_SUCH_VALUE, draft.name, ", ".join(typed))
    remarks = (*remarks, Gaps(int(gone.sum()), tidy(typed[0])))
    cells = replace(cells, values=np.where(gone, np.nan, cells.values), remarks=remarks)
    derivation = draft.derivation
    derivation = derivation and replace(derivation, gaps=(*derivation.gaps, *spans))
    return replace(draft, cells=cells, derivation=derivation)


def _with_gap_level(draft: Draft) -> Draft:
    draft = _with_levels(draft) if draft.as_category and not draft.cells.unfit else draft
    if not draft.levels:
        raise EditError(Obstacle.NOT_A_CATEGORY, draft.name)
    if not np.isnan(draft.values).any():
        raise EditError(Obstacle.NO_GAPS, draft.name)
    if GAP_LEVEL in draft.levels:
        raise EditError(Obstacle.NAME_TAKEN, draft.name, GAP_LEVEL)
    return replace(draft, gap_level=True)


def _rescaled(draft: Draft, act: Act) -> Draft:
    if draft.levels is not None:
        raise EditError(Obstacle.NOT_NUMBERS, draft.name)
    if act.measure:
        return _converted(draft, act.measure)
    if act.scale is Scale.LOG and len(distinct(draft.values[draft.values > 0])) < 2:
        raise EditError(Obstacle.NO_LOGARITHM, draft.name)
    return replace(as_number(draft) if act.scale is Scale.LOG else draft, scale=act.scale)


def _converted(draft: Draft, typed: str) -> Draft:
    if draft.is_date or draft.is_tally:
        own = "dates" if draft.is_date else "counts"
        raise EditError(Obstacle.OTHER_MEASURE, draft.name, typed, (own,))
    cells, measure = draft.cells, written_measure(typed).name
    factor, offset = way = conversion_to(draft, typed)
    earlier = (each for each in cells.remarks if not isinstance(each, Converted))
    cells = replace(
        cells,
        values=cells.values * factor + offset,
        measure=measure,
        remarks=(
            *earlier,
            Converted(int((~np.isnan(cells.values)).sum()), measure, assumed_measure(draft)),
        ),
        conversions={unit: each.then(way) for unit, each in cells.conversions.items()},
    )
    if derivation := draft.derivation:
        gaps = tuple(
            (low * factor + offset, high * factor + offset) for low, high in derivation.gaps
        )
        derivation = replace(derivation, computed=scaled(derivation.computed, way), gaps=gaps)
    cuts = tuple(each * factor + offset for each in draft.cuts)
    return replace(draft, cells=cells, cuts=cuts, derivation=derivation)


def scaled(formula: Formula, way: Conversion) -> Formula:
    product = Operation(Operator.MULTIPLY, (formula, way.factor))
    return Operation(Operator.ADD, (product, way.offset)) if way.offset else product


def _cut(draft: Draft, act: Act) -> Draft:
    if draft.levels is not None or draft.as_category:
        raise EditError(Obstacle.NOT_NUMBERS, draft.name)
    for point in act.numbers:
        if not ((draft.values < point).any() and (draft.values >= point).any()):
            raise EditError(Obstacle.OUT_OF_RANGE, draft.name, number_text(point))
    return replace(draft, cuts=tuple(sorted(set(act.numbers))))


def _aggregated(draft: Draft, act: Act) -> Draft:
    how = act.aggregate
    if draft.derivation:
        raise EditError(Obstacle.WORKED_OUT, draft.name)
    if how is None:
        raise EditError(Obstacle.UNREADABLE, draft.name)
    unread = draft.cells.unfit and how is not Aggregate.COUNT
    if unread or (draft.cells.levels is not None and how not in _FOR_ANY_VALUES):
        raise EditError(Obstacle.NOT_NUMBERS, draft.name)
    plain = replace(draft, aggregate=Aggregate.MODE, as_category=False, reserve=None)
    plain = replace(plain, cuts=(), gap_level=False, scale=None)
    having = np.nan
    if how is Aggregate.HAS:
        typed = act.values[0] if act.values else ""
        having = span_of(plain, typed)[0]
        if not (draft.cells.values == having).any():
            raise EditError(Obstacle.NO_SUCH_VALUE, draft.name, typed)
    closed = how in (Aggregate.COUNT, Aggregate.HAS)
    return replace(
        plain, aggregate=how, having=having, closed=closed, scale=None if closed else draft.scale
    )


_CHANGES: dict[Verb, Callable[[Draft, Act], Draft]] = {
    Verb.RETYPE: _retyped,
    Verb.MISSING: _with_gaps,
    Verb.RESCALE: _rescaled,
    Verb.CUT: _cut,
    Verb.AGGREGATE: _aggregated,
    Verb.RENAME: lambda draft, act: replace(draft, name=" ".join(act.new_name.split())),
}
