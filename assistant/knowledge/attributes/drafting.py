"""Decides which attributes a path gives: a number, a category, flags, a count."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from assistant.knowledge.attributes.drafts import TRUTHS, Draft
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import (
    FEW_UNITS,
    OPTIONAL,
    Trail,
    enough,
    is_list,
)
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.integer_sets import changes, distinct, distinct_pairs
from assistant.knowledge.values.cells import CellReader, Cells, Notation
from assistant.knowledge.values.stated_units import find_beside
from assistant.knowledge.walk.class_partitions import are_traits, partitions
from assistant.model.replies.remarks import (
    Aggregate,
    FreeText,
    Identifier,
    OnRequest,
    Reserve,
)
from assistant.model.replies.reply import Reply
from assistant.model.table import Floats
from assistant.text.identifiers import words

_MOST_FLAGS = 30
_SHORT_LIST = 12
_FLAGS_OF_A_LONG_LIST = 3
_MOST_CODES = 0.7
"""With more different codes than this for each row, they name cases and not groups."""


def draft_all(ontology: Ontology, trails: list[Trail], units: int) -> Iterator[Draft]:
    beside = find_beside(ontology, trails)
    stating = {trail for each in beside.values() for trail in each}
    for trail in trails:
        cells = CellReader(ontology, trail, beside[trail], Notation()).read()
        reserve = _reserve(ontology, trail, cells, units)
        if trail in stating and (cells.levels or ontology.has(trail.predicate, Hint.MULTIPLIER)):
            reserve = reserve or OnRequest(Reserve.BOOKKEEPING)
        if reserve == OnRequest(Reserve.REMOTE) and cells.levels is not None:
            continue
        for draft in _drafts(ontology, Draft(trail, cells, units, Aggregate.MODE)):
            yield replace(draft, reserve=reserve) if reserve else draft


def read_again(ontology: Ontology, draft: Draft, notation: Notation) -> Draft:
    """In a notation that the expert states. It may turn from a category into a number."""
    cells = CellReader(ontology, draft.trail, draft.cells.beside, notation).read()
    fresh = replace(draft, cells=cells, aggregate=Aggregate.MODE, as_category=False)
    return fresh if cells.levels is not None else _numbers(ontology, fresh)


def _reserve(ontology: Ontology, trail: Trail, cells: Cells, units: int) -> Reply | None:
    if units >= FEW_UNITS and trail.reach.is_remote:
        return OnRequest(Reserve.REMOTE)
    has, predicate, levels = ontology.has, trail.predicate, cells.levels
    if (
        levels
        and has(predicate, Hint.NOTE)
        and 2 * sum(" " in each for each in levels) > len(levels)
    ):
        return FreeText()
    is_detail = cells.calendar or has(
        predicate, Hint.METHOD | (Hint.MEASURE if levels else Hint.NONE)
    )
    if trail.reach.bears_values and is_detail and not has(predicate, Hint.VALUE):
        return OnRequest(Reserve.BOOKKEEPING)
    return None


def _drafts(ontology: Ontology, draft: Draft) -> Iterator[Draft]:
    trail, cells = draft.trail, draft.cells
    present = ~np.isnan(cells.values)
    found = distinct(cells.values[present])
    is_type = ontology.has(trail.predicate, Hint.TYPE)
    several = is_list(trail.rows[present])
    if len(found) == 1 and not cells.unfit and _is_flag(ontology, draft, float(found[0])):
        yield replace(draft, aggregate=Aggregate.HAS, having=float(found[0]), closed=True)
    elif trail.are_parts and not several and trail.count <= OPTIONAL * trail.reach.count:
        yield replace(draft, aggregate=Aggregate.HAS, having=0, closed=True)
    elif cells.levels is None:
        yield _numbers(ontology, draft)
    elif is_type and (several or trail.count < 0.9 * trail.reach.count):
        yield from _memberships(ontology, draft)
    elif several:
        yield from _list(draft, counted=True)
    else:
        yield draft
        if not changes(trail.rows[present]).all() and len(cells.levels) <= _MOST_FLAGS:
            yield from _flags(draft, in_use=0)


def _numbers(ontology: Ontology, draft: Draft) -> Draft:
    trail, cells = draft.trail, draft.cells
    found = distinct(cells.values[~np.isnan(cells.values)])
    if not cells.calendar and _is_code(ontology, trail, cells.values):
        unfit = Identifier() if len(found) > _MOST_CODES * len(trail.rows) else None
        return replace(draft, cells=replace(cells, unfit=unfit), as_category=True)
    binary = found.tolist() == [0, 1] and changes(trail.rows).all()
    how = Aggregate.MIN if cells.calendar else Aggregate.MEAN
    return replace(draft, aggregate=how, as_category=bool(binary))


def _is_code(ontology: Ontology, trail: Trail, values: Floats) -> bool:
    """Whether numbers only name things, as those of batches do."""
    if not ontology.has(trail.predicate, Hint.GROUP | Hint.IDENTIFIER | Hint.CODE):
        return False
    found, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
    if (found % 1).any() or ontology.has(trail.predicate, Hint.IDENTIFIER | Hint.CODE):
        return not (found % 1).any()
    # "Years school" and "pods plant" count something, and some counts are far commoner than others.
    is_qualified = (
        len(words(re.sub(r" (no|number)$", "", ontology.labels.name(trail.predicate)))) > 1
    )
    return 3 * len(found) <= trail.count and not (is_qualified and sizes.max() > 3 * sizes.min())


def _is_flag(ontology: Ontology, draft: Draft, value: float) -> bool:
    """Whether a property that always has one value says something by being there."""
    trail, levels = draft.trail, draft.cells.levels
    share = trail.count / trail.reach.count
    backward = trail.hop.way is not None and trail.hop.way.backward
    if share == 1 or backward or trail.reach.bears_values or draft.units < FEW_UNITS:
        return False
    if levels is None:
        return value == 1 and share <= OPTIONAL
    stated = levels[int(value)].lower() in TRUTHS or ontology.has(trail.predicate, Hint.TYPE)
    is_usual = trail.count >= enough(draft.units) and share <= OPTIONAL
    return stated or (is_usual and not ontology.has(trail.predicate, Hint.MEASURE | Hint.DATA_SET))


def _memberships(ontology: Ontology, draft: Draft) -> Iterator[Draft]:
    """Classes that share the units out among them are one category. The others are flags."""
    cells, trail = draft.cells, draft.trail
    families = [] if cells.unfit or trail.reach.is_list else partitions(ontology, trail)
    for family in families:
        inside = np.isin(trail.values, family.classes)
        own = replace(cells, values=np.where(inside, cells.values, np.nan))
        yield replace(draft, cells=own, variant=family.variant, kind=family.wider)
    traits = not cells.unfit and are_traits(trail)
    if families or traits:
        taken = np.isin(trail.values, [kind for each in families for kind in each.classes])
        rest = replace(cells, values=np.where(taken, np.nan, cells.values))
        yield from _flags(
            replace(draft, cells=rest, closed=True), in_use=_SHORT_LIST, traits=traits
        )
    else:
        yield from _list(replace(draft, closed=True), counted=False)


def _list(draft: Draft, counted: bool) -> Iterator[Draft]:
    """A unit's several categories become their number, and a flag for each common one."""
    levels = draft.cells.levels or ()
    # No visits may well mean none. No actors, out of all there are, mean that none were entered.
    are_typed = draft.trail.are_parts and bool(draft.trail.classes)
    by_chance = (are_typed or 0 < len(levels) <= _MOST_FLAGS) and _absence_is_chance(draft.trail)
    # Where parts of other classes are listed, there are none of this one.
    draft = replace(draft, closed=draft.closed or by_chance or bool(draft.trail.hop.qualifiers))
    repeats = len(distinct_pairs(draft.trail.rows, draft.trail.values)[0]) < len(draft.trail.rows)
    if (
        repeats
        and draft.trail.reach.is_list
        and (draft.trail.reach.bears_values or len(levels) < 3)
    ):
        # One variable that was recorded several times, rather than a list.
        yield replace(draft, closed=False)
        yield from _flags(draft, in_use=0)
        return
    if not draft.trail.are_parts:
        yield replace(draft, closed=False, reserve=OnRequest(Reserve.LIST))
    if len(levels) <= _SHORT_LIST:
        yield from _flags(draft, in_use=_SHORT_LIST)
    else:
        yield from _flags(draft, _FLAGS_OF_A_LONG_LIST if len(levels) <= _MOST_FLAGS else 0)
    is_text = draft.cells.unfit and not draft.trail.are_parts
    if counted and not draft.trail.reach.is_list and not is_text:
        yield replace(draft, aggregate=Aggregate.COUNT, variant="count")


def _flags(draft: Draft, in_use: int, traits: bool = False) -> Iterator[Draft]:
    """The `in_use` most evenly split are of use unasked, and all of them if they are `traits`."""
    levels, values = draft.cells.levels, draft.cells.values
    if not levels:
        return
    present = ~np.isnan(values)
    held, _ = distinct_pairs(values[present].astype(np.int64), draft.trail.rows[present])
    total = draft.trail.reach.count if draft.closed else draft.trail.count
    sizes = np.bincount(held, minlength=len(levels))
    minority = np.minimum(sizes, total - sizes)
    most = _MOST_FLAGS if draft.is_own or len(levels) <= _SHORT_LIST else in_use
    for rank, level in enumerate(
        np.argsort(-minority, kind="stable")[: None if traits else most].tolist()
    ):
        if minority[level] >= max(min(5, total / 4), 0.02 * total):
            common = traits or len(levels) <= _SHORT_LIST or minority[level] >= 0.15 * total
            common = common and not re.fullmatch(r"Q\d+", levels[level])
            yield replace(
                draft,
                aggregate=Aggregate.HAS,
                having=level,
                variant=f"has {levels[level]}",
                reserve=None
                if common and (traits or rank < in_use)
                else OnRequest(Reserve.ONE_OF_MANY),
            )


def _absence_is_chance(trail: Trail) -> bool:
    """Whether as many units have an empty list as chance would give. More than that are gaps."""
    mean = len(trail.rows) / trail.count
    rate = mean
    for _ in range(30):  # the rate of the Poisson law whose values above 0 have that mean
        rate = mean * (1 - np.exp(-rate))
    return bool(1 - trail.count / trail.reach.count <= 1.5 * np.exp(-rate))
