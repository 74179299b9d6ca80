"""Attributes in the making: a trail, its values, and how they become one value for each unit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import (
    FEW_UNITS,
    OPTIONAL,
    Reach,
    Trail,
    enough,
    is_list,
)
from assistant.knowledge.rdf.vocabulary_hints import Hint, hints_of_term
from assistant.knowledge.store.integer_sets import Index, changes, distinct, distinct_pairs
from assistant.knowledge.store.rdf_terms import Term
from assistant.knowledge.values.cells import CellReader, Cells
from assistant.knowledge.walk.class_partitions import partitions
from assistant.model.remarks import (
    AbsenceCounts,
    Aggregate,
    Aggregated,
    FreeText,
    Identifier,
    OnRequest,
    Reserve,
)
from assistant.model.replies import Reply
from assistant.model.table import Floats, Integers

FLAG_LEVELS = ("no", "yes")
TRUTHS = frozenset({"true", "yes", "y", "x", "1", "present"})
_UNIT_WORDS = ("unit", "units", "currency", "uom")
_MOST_FLAGS = 30
_SHORT_LIST = 12
_FLAGS_OF_A_LONG_LIST = 3


@dataclass(frozen=True, eq=False)
class Draft:
    trail: Trail
    cells: Cells
    units: int
    aggregate: Aggregate
    having: float = np.nan
    """The value that a flag looks for, as `cells` holds it."""
    closed: bool = False
    """A unit with no value has none, rather than a gap: it counts 0, or is flagged "no"."""
    as_category: bool = False
    variant: str = ""
    """Tells apart the attributes that one trail gives."""
    kind: Term | None = None
    """The class above those that are its values."""
    reserve: Reply | None = None
    name: str = ""
    measure: str = ""
    cuts: tuple[float, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.trail.key} {self.variant}".strip()

    @property
    def is_tally(self) -> bool:
        return self.aggregate in (Aggregate.COUNT, Aggregate.HAS)

    @property
    def levels(self) -> tuple[str, ...] | None:
        """What `values` are positions in. None for numbers."""
        if self.is_tally:
            return FLAG_LEVELS if self.aggregate is Aggregate.HAS else None
        return self.cells.levels

    @property
    def is_own(self) -> bool:
        """Whether it is of the unit or a part of it, and not of a shared thing or a list."""
        reach = self.trail.reach
        return not reach.is_outside and (reach.bears_values or not reach.is_list)

    @property
    def is_date(self) -> bool:
        return self.cells.calendar is not None and not self.is_tally

    @cached_property
    def values(self) -> Floats:
        present = ~np.isnan(self.cells.values)
        rows, values = self.trail.rows[present], self.cells.values[present]
        result = np.full(self.units, np.nan)
        if self.closed:
            result[self.trail.reach.rows] = 0
        if not self.is_tally and changes(rows).all():
            result[rows] = values
        elif len(rows):
            # Sorted, so that sums do not depend on the order of the triples.
            order = np.lexsort((values, rows))
            result[distinct(rows)] = _combine(self, rows[order], values[order])
        return result

    @cached_property
    def sources(self) -> Integers | None:
        """For each unit, a number for the nodes that hold its values, if any of them are shared."""
        if not any(len(each.members) < len(each.nodes) for each in self.trail.reach.lineage()):
            return None
        rows, holders = distinct_pairs(self.trail.rows, self.trail.holders)
        if self.closed:
            rows, holders = self.trail.reach.rows, self.trail.reach.nodes
        mixed = (holders.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        sums = np.zeros(self.units, dtype=np.uint64)
        np.add.at(sums, rows, mixed ^ (mixed >> np.uint64(29)))
        return sums.view(np.int64)

    @property
    def remarks(self) -> tuple[Reply, ...]:
        sizes = np.bincount(self.trail.rows[~np.isnan(self.cells.values)])
        remarks = list(self.cells.remarks)
        if (several := int((sizes > 1).sum())) and self.aggregate is not Aggregate.HAS:
            remarks.append(Aggregated(self.aggregate, several))
        absent = self.trail.reach.count - self.trail.count
        if self.closed and absent and not hints_of_term(self.trail.predicate) & Hint.TYPE:
            remarks.append(AbsenceCounts(self.aggregate, absent))
        return tuple(remarks)


def _combine(draft: Draft, rows: Index, values: Floats) -> Floats:
    starts = np.flatnonzero(changes(rows))
    sizes = np.diff(starts, append=len(rows))
    match draft.aggregate:
        case Aggregate.COUNT:
            return sizes.astype(np.float64)
        case Aggregate.HAS:
            return np.maximum.reduceat(values == draft.having, starts).astype(np.float64)
        case Aggregate.MIN:
            return values[starts]
        case Aggregate.MAX:
            return values[starts + sizes - 1]
        case Aggregate.MEDIAN:
            medians: Floats = (values[starts + (sizes - 1) // 2] + values[starts + sizes // 2]) / 2
            return medians
        case Aggregate.MODE:
            runs = np.flatnonzero(changes(rows) | changes(values))
            longest_first = runs[np.lexsort((-np.diff(runs, append=len(rows)), rows[runs]))]
            return values[longest_first[changes(rows[longest_first])]]
        case Aggregate.SUM:
            return np.add.reduceat(values, starts)
        case Aggregate.MEAN:
            lowest = values[starts]  # equal values must give exactly that value
            means: Floats = lowest + np.add.reduceat(values - lowest.repeat(sizes), starts) / sizes
            return means


def draft_all(ontology: Ontology, trails: list[Trail], units: int) -> Iterator[Draft]:
    siblings: dict[Reach, list[Trail]] = {}
    for trail in trails:
        siblings.setdefault(trail.reach, []).append(trail)
    beside: dict[Trail, Trail | None] = {}
    for group in siblings.values():
        stating = [each for each in group if ontology.has(each.predicate, Hint.MEASURE)]
        alone = len(group) == len(stating) + 1
        beside |= {each: _measure_beside(ontology, each, stating, alone) for each in group}
    measures = set(beside.values())
    for trail in trails:
        cells = CellReader(ontology, trail, beside[trail]).read()
        reserve = _reserve(ontology, trail, cells, units)
        if trail in measures and cells.levels:
            reserve = reserve or OnRequest(Reserve.BOOKKEEPING)
        if reserve == OnRequest(Reserve.REMOTE) and cells.levels is not None:
            continue
        for draft in _drafts(ontology, Draft(trail, cells, units, Aggregate.MODE)):
            yield replace(draft, reserve=reserve) if reserve else draft


def _measure_beside(
    ontology: Ontology, trail: Trail, stating: list[Trail], alone: bool
) -> Trail | None:
    """The property that gives this one's unit: one beside a bare value, or named after it."""
    name = ontology.labels.name
    if not stating or trail in stating:
        return None
    for each in stating:
        if name(each.predicate).lower().startswith(name(trail.predicate).lower() + " "):
            return each
    general = [each for each in stating if name(each.predicate).lower().split()[0] in _UNIT_WORDS]
    if ontology.has(trail.predicate, Hint.VALUE):
        return max(general or stating, key=lambda each: each.count)
    return general[0] if general and alone else None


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
        binary = found.tolist() == [0, 1] and changes(trail.rows).all()
        how = Aggregate.MIN if cells.calendar else Aggregate.MEAN
        if _is_code(ontology, trail, found):
            how, binary = Aggregate.MODE, True
            if len(found) > 0.7 * len(trail.rows):
                draft = replace(draft, cells=replace(cells, unfit=Identifier()))
        yield replace(draft, aggregate=how, as_category=bool(binary))
    elif is_type and (several or trail.count < 0.9 * trail.reach.count):
        yield from _memberships(ontology, draft)
    elif several:
        yield from _list(draft, counted=True)
    else:
        yield draft
        if not changes(trail.rows[present]).all() and len(cells.levels) <= _MOST_FLAGS:
            yield from _flags(draft, in_use=0)


def _is_code(ontology: Ontology, trail: Trail, found: Floats) -> bool:
    """Whether numbers only name things, as those of batches do."""
    groups = ontology.has(trail.predicate, Hint.GROUP) and 3 * len(found) <= trail.count
    whole = bool((found % 1 == 0).all())
    return whole and (groups or ontology.has(trail.predicate, Hint.IDENTIFIER | Hint.CODE))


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
    return stated or (is_usual and not ontology.has(trail.predicate, Hint.MEASURE | Hint.NO_UNIT))


def _memberships(ontology: Ontology, draft: Draft) -> Iterator[Draft]:
    """Classes that share the units out among them are one category. The others are flags."""
    cells, trail = draft.cells, draft.trail
    families = [] if cells.unfit or trail.reach.is_list else partitions(ontology, trail)
    for family in families:
        inside = np.isin(trail.values, family.classes)
        own = replace(cells, values=np.where(inside, cells.values, np.nan))
        yield replace(draft, cells=own, variant=family.variant, kind=family.wider)
    if families:
        taken = np.isin(trail.values, np.concatenate([each.classes for each in families]))
        rest = replace(cells, values=np.where(taken, np.nan, cells.values))
        yield from _flags(replace(draft, cells=rest, closed=True), in_use=_SHORT_LIST)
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


def _flags(draft: Draft, in_use: int) -> Iterator[Draft]:
    levels, values = draft.cells.levels, draft.cells.values
    if not levels:
        return
    present = ~np.isnan(values)
    held, _ = distinct_pairs(values[present].astype(np.int64), draft.trail.rows[present])
    total = draft.trail.reach.count if draft.closed else draft.trail.count
    sizes = np.bincount(held, minlength=len(levels))
    minority = np.minimum(sizes, total - sizes)
    most = _MOST_FLAGS if draft.is_own or len(levels) <= _SHORT_LIST else in_use
    for rank, level in enumerate(np.argsort(-minority, kind="stable")[:most].tolist()):
        if minority[level] >= max(min(5, total / 4), 0.02 * total):
            common = len(levels) <= _SHORT_LIST or minority[level] >= 0.15 * total
            common = common and not re.fullmatch(r"Q\d+", levels[level])
            yield replace(
                draft,
                aggregate=Aggregate.HAS,
                having=level,
                variant=f"has {levels[level]}",
                reserve=None if common and rank < in_use else OnRequest(Reserve.ONE_OF_MANY),
            )


def _absence_is_chance(trail: Trail) -> bool:
    """Whether as many units have an empty list as chance would give. More than that are gaps."""
    mean = len(trail.rows) / trail.count
    rate = mean
    for _ in range(30):  # the rate of the Poisson law whose values above 0 have that mean
        rate = mean * (1 - np.exp(-rate))
    return bool(1 - trail.count / trail.reach.count <= 1.5 * np.exp(-rate))
