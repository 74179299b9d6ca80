"""Which attributes are of use in learning, why the others are not, and what to say of them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from assistant.knowledge.attributes.naming import merit
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import FEW_UNITS, enough
from assistant.knowledge.rdf.vocabulary_hints import PREFIXES, Hint
from assistant.knowledge.screening.arithmetic import find_arithmetic
from assistant.knowledge.screening.copies import Tabulated, find_repeats
from assistant.knowledge.screening.determination import find_determined
from assistant.knowledge.screening.false_zeros import zeros_stand_apart
from assistant.knowledge.store.integer_sets import distinct
from assistant.knowledge.values.cells import why_unique
from assistant.knowledge.walk.class_partitions import are_traits
from assistant.model.replies import remarks as said
from assistant.model.replies.remarks import Redundant, Relation
from assistant.model.replies.reply import Reply
from assistant.model.table import Column, Floats, Kind

_AMPLE = 30
_ENOUGH = 15
_LEAST_INDIRECT = 10
_SERIAL = re.compile(r"\b(number|no|nr|index|row|code|key)$", re.IGNORECASE)
_TOTAL = re.compile(r"total|overall|_t|(all|both) \w+|all", re.IGNORECASE)


@dataclass
class Judgement:
    set_aside: dict[str, Reply] = field(default_factory=dict)
    remarks: dict[str, list[Reply]] = field(default_factory=lambda: defaultdict(list))
    on_request: set[str] = field(default_factory=set)
    """Those set aside that would come back if the expert named them."""


def judge(
    ontology: Ontology, items: Sequence[Tabulated], wanted: frozenset[str], clock: str
) -> Judgement:
    """A defined attribute is neither set aside for the sake of others, nor sets them aside."""
    judgement = Judgement()
    defined = [each for each in items if each.draft.derivation]
    judgement.set_aside = {i.name: why for i in defined if (why := _too_little(i.column))}
    items = [each for each in items if each not in defined]
    unfitness = {item: _unfitness(ontology, item, item.name == clock) for item in items}
    for item in _surplus(ontology, [item for item in items if unfitness[item][0] is None]):
        unfitness[item] = said.OnRequest(said.Reserve.FAR), False
    for item, (reason, is_final) in unfitness.items():
        if reason and (is_final or item.name not in wanted):
            judgement.set_aside[item.name] = reason
            judgement.on_request |= set() if is_final else {item.name}
        elif reason and not isinstance(reason, said.OnRequest):
            judgement.remarks[item.name].append(reason)

    def useful() -> list[Tabulated]:
        return [each for each in items if each.name not in judgement.set_aside]

    def note(name: str, reason: Redundant) -> None:
        if name in wanted:
            judgement.remarks[name].append(reason)
        else:
            judgement.set_aside[name] = reason
            judgement.on_request.add(name)

    for name, reason in _repeats(ontology, useful(), wanted):
        note(name, reason)
    numbers = [each.column for each in useful() if each.column.kind is Kind.NUMBER]
    for name, reason in find_arithmetic([c for c in numbers if not _is_named_copy(judgement, c)]):
        note(name, reason)
    own = [each.column for each in useful() if each.column.owners is None]
    for name, causes in find_determined(own).items():
        judgement.remarks[name].append(said.Determined(causes))
    for item in useful():
        judgement.remarks[item.name] += _oddities(ontology, item)
    return judgement


def _surplus(ontology: Ontology, items: list[Tabulated]) -> list[Tabulated]:
    """In a densely linked graph, what is only indirectly the unit's would swamp what is its own."""

    def rank(item: Tabulated) -> tuple[int, bool, float]:
        draft = item.draft
        distance = sum(each.is_outside and each.pooled for each in draft.trail.reach.lineage())
        coverage = draft.trail.count / draft.units
        return distance + (coverage < 0.5) + draft.is_tally, draft.is_tally, -round(coverage, 1)

    typings = {i.draft.trail for i in items if ontology.has(i.draft.trail.predicate, Hint.TYPE)}
    traits = set(filter(are_traits, typings))
    others = (each for each in items if each.draft.trail not in traits)
    indirect = sorted((i for i in others if i.draft.is_tally or not i.draft.is_own), key=rank)
    own = len(items) - len(indirect)
    weak = [
        i for i in indirect if _is_weak(i) or (own >= _AMPLE and _is_one_of_a_list(ontology, i))
    ]
    strong = [each for each in indirect if each not in weak]
    room = max(_LEAST_INDIRECT, _AMPLE - own)
    return strong[room:] + weak[max(0, _ENOUGH - own - len(strong[:room])) :]


def _is_one_of_a_list(ontology: Ontology, item: Tabulated) -> bool:
    """A flag for one of its values, or the count of a list that many units lack."""
    draft, trail = item.draft, item.draft.trail
    is_minor = draft.aggregate is said.Aggregate.HAS or trail.count < 0.9 * draft.units
    return is_minor and bool(draft.variant) and not ontology.has(trail.predicate, Hint.TYPE)


def _is_weak(item: Tabulated) -> bool:
    """Known for a minority, or only of a handful of shared things, or a tally of or by those."""
    draft, owners = item.draft, item.column.owners
    if draft.trail.reach.is_outside and (
        draft.is_tally or (owners is not None and owners.max() < 7)
    ):
        return True
    way = draft.trail.hop.way
    if draft.is_tally and way and way.backward and not draft.trail.are_parts:
        return True
    return draft.trail.count < (0.15 if draft.closed else 0.5) * draft.units


def _is_named_copy(judgement: Judgement, column: Column) -> bool:
    return any(isinstance(each, Redundant) for each in judgement.remarks[column.name])


def _too_little(column: Column) -> Reply | None:
    values = column.values[~np.isnan(column.values)]
    if len(values) < 2:
        return said.TooFew(len(values), len(column.values))
    if values.min() == values.max():
        return said.Constant(column.levels[0] if column.levels else float(values[0]))
    return None


def _unfitness(ontology: Ontology, item: Tabulated, is_clock: bool) -> tuple[Reply | None, bool]:
    """The reason to set an attribute aside, and whether it stands even if the expert names it."""
    draft, column = item.draft, item.column
    if draft.cells.unfit and not draft.is_tally:
        return draft.cells.unfit, True
    values = column.values[~np.isnan(column.values)]
    rows, found = len(column.values), distinct(values)
    is_tiny = rows < FEW_UNITS
    is_named = ontology.has(draft.trail.predicate, Hint.IDENTIFIER) and not draft.is_tally
    if is_named and (is_tiny or draft.trail.reach.bears_values):
        return said.Identifier(), True
    if len(values) < max(2, enough(rows)):
        return said.TooFew(len(values), rows), len(values) < (1 if is_tiny else FEW_UNITS)
    if draft.closed and draft.trail.count < min(5, enough(rows)):
        return said.TooFew(draft.trail.count, rows), True
    if len(found) == 1:
        return _too_little(column), not is_tiny
    if not (draft.is_tally or is_clock) and _is_identifier(item, values, found):
        return why_unique(column.levels[:200]), column.kind is Kind.CATEGORY
    return draft.reserve, False


def _is_identifier(item: Tabulated, values: Floats, found: Floats) -> bool:
    column = item.column
    owned = column.owners[~np.isnan(column.values)] if column.owners is not None else None
    holders = len(values) if owned is None else len(distinct(owned))
    if column.kind is Kind.CATEGORY:
        most = len(found) > max(0.5 * len(values), 5) or len(found) == len(values) > 2
        most = most and not column.ordered
        return most or (owned is not None and len(found) >= max(8, 0.9 * holders))
    serial = not item.draft.is_date and len(found) == holders >= 15 and bool((found % 1 == 0).all())
    return serial and bool(np.ptp(found) < 1.1 * len(found) or _SERIAL.search(item.name))


def _repeats(
    ontology: Ontology, items: list[Tabulated], wanted: frozenset[str]
) -> Iterator[tuple[str, Redundant]]:
    """Of attributes that say the same, all but the one that was named, or else the best."""

    def rank(item: Tabulated) -> tuple[object, ...]:
        return (
            item.name not in wanted,
            item.draft.trail.reach.is_outside,
            merit(ontology, item.draft),
        )

    rivals: dict[Tabulated, list[Tabulated]] = defaultdict(list)
    gone = set()
    for first, second, relation in find_repeats(items):
        if relation is Relation.BOUND and first not in gone:
            gone.add(first)
            if first.name in wanted and second.name not in wanted:
                first, second, relation = second, first, Relation.COPY
            yield first.name, Redundant(relation, (second.name,))
        elif relation is Relation.COPY:
            rivals[first].append(second)
            rivals[second].append(first)
    kept: list[Tabulated] = []
    for item in sorted(rivals.keys() - gone, key=rank):
        if original := next((each for each in kept if each in rivals[item]), None):
            yield item.name, Redundant(Relation.COPY, (original.name,))
        else:
            kept.append(item)


def _oddities(ontology: Ontology, item: Tabulated) -> Iterator[Reply]:
    column = item.column
    if column.kind is Kind.CATEGORY:
        totals = list(filter(_TOTAL.fullmatch, column.levels))
        if "T" in column.levels and PREFIXES["sdmx"] in ontology.graph.term(
            item.draft.trail.values[0]
        ):
            totals.append("T")  # SDMX's code for a total
        sizes = np.bincount(column.values[~np.isnan(column.values)].astype(np.int64))
        for level in totals[:1] if len(sizes) > 2 else ():
            if sizes[column.levels.index(level)] >= 0.9 * sizes.max():
                yield said.TotalAmongParts(item.name, level)
        return
    if item.draft.is_tally or item.draft.is_date:
        return
    found, sizes = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    if zeros_stand_apart(column.values) and 0 not in item.draft.cells.notation.real_numbers:
        yield said.ZerosLikeGaps(item.name, int(sizes[0]))
    is_lone = len(found) >= 5 and sizes[-1] == 1 and sizes.sum() >= FEW_UNITS
    if is_lone and found[-1] - found[-2] > 5 * (found[-2] - found[0]):
        yield said.Outlier(float(found[-1]), float(found[-2]))
