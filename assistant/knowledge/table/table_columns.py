"""The table: a column for each attribute, and what ties the rows to one another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.screening.copies import Item
from assistant.knowledge.screening.determination import Screen
from assistant.knowledge.store.integer_sets import Index, distinct, numbered_by_appearance
from assistant.knowledge.store.rdf_terms import Term
from assistant.knowledge.values.written_numbers import number_text
from assistant.model.table import Column, Floats, Grouping, Kind

_LEAST_THINGS = 8
"""Fewer shared things than this are taken for plain categories, like shapes or kinds of flour."""
_LEAST_CODES = 20
_MOST_GROUPS = 0.7
"""For each row."""
_OCCASIONS = Hint.WHEN | Hint.PERIOD | Hint.GROUP


def column_of(draft: Draft, rows: Index) -> Column:
    values, levels = draft.values[rows], draft.levels
    present = ~np.isnan(values)
    owners = None
    if draft.sources is not None:
        owners = numbered_by_appearance(draft.sources[rows], present)
        owners = owners if owners.max(initial=-1) + 1 < present.sum() else None
    if levels is None and not draft.as_category:
        measure = "" if draft.is_tally else draft.cells.measure or draft.measure
        return Column(draft.name, Kind.NUMBER, values, (), owners, draft.cuts, measure)
    if draft.cells.unfit and not draft.is_tally:
        return Column(draft.name, Kind.CATEGORY, values)
    found = distinct(values[present])
    values[present] = np.searchsorted(found, values[present])
    names = (levels[int(each)] if levels else number_text(each) for each in found.tolist())
    return Column(draft.name, Kind.CATEGORY, values, tuple(names), owners)


def makes_pairs(ontology: Ontology, item: Item) -> bool:
    """Patients seen about twice each are too many for a category, but their visits go together."""
    trail, count = item.draft.trail, len(item.column.levels)
    is_direct = trail.reach.parent is None and not ontology.has(trail.predicate, Hint.TYPE)
    are_things = not ontology.graph.store.is_literal(trail.values[:1]).all()
    names_a_case = are_things or ontology.has(trail.predicate, Hint.GROUP)
    return is_direct and names_a_case and not item.draft.reserve and 2 * count > trail.count


def find_groupings(
    ontology: Ontology, items: Sequence[Item], keys: tuple[Term, ...]
) -> tuple[Grouping, ...]:
    """Batches, sites and other shared things, those that the graph marks as such first."""
    found = []
    for item in items:
        draft, column = item.draft, item.column
        present = ~np.isnan(column.values)
        count, trail = len(column.levels), draft.trail
        if draft.is_tally or present.mean() < 0.8 or not 3 <= count <= _MOST_GROUPS * present.sum():
            continue
        hinted = (trail.predicate in keys and len(trail.hops) == 2) or any(
            ontology.has(term, Hint.GROUP) for term in (trail.predicate, *trail.classes)
        )
        are_things = not ontology.graph.store.is_literal(trail.values).all()
        members = np.where(present, column.values, -1).astype(np.int64)
        even = np.bincount(members[present]).max() <= present.sum() / 3
        if hinted or (even and count >= (_LEAST_THINGS if are_things else _LEAST_CODES)):
            found.append((not hinted, len(trail.hops), -count, Grouping(item.name, members)))
    return tuple(each[-1] for each in sorted(found, key=lambda each: each[:-1]))


def with_owners(columns: list[Column], groupings: Sequence[Grouping]) -> list[Column]:
    """A value that is copied onto every row of a group belongs to the group."""
    by_name = {column.name: column for column in columns}
    for grouping in sorted(groupings, key=lambda each: each.members.max()):
        unowned = [each for each in by_name.values() if each.owners is None]
        group = by_name[grouping.name]
        if len(group.levels) < _LEAST_THINGS or not unowned:
            continue
        for column in Screen(unowned).determined_by(group):
            present = ~np.isnan(column.values)
            if (grouping.members[present] >= 0).all():
                owners = numbered_by_appearance(grouping.members, present)
                by_name[column.name] = replace(column, owners=owners)
    return list(by_name.values())


def find_clock(ontology: Ontology, drafts: Sequence[Draft]) -> Draft | None:
    """The date of the unit's own, or of a part of it, that most units have."""
    dated = [
        draft
        for draft in drafts
        if draft.is_date
        and ontology.has(draft.trail.predicate, Hint.WHEN)
        and not _is_of_a_shared_thing(ontology, draft)
    ]
    return min(
        dated,
        key=lambda each: (-round(_coverage(each.values), 1), len(each.trail.hops), each.key),
        default=None,
    )


def _is_of_a_shared_thing(ontology: Ontology, draft: Draft) -> bool:
    links = (each.hop for each in draft.trail.reach.lineage() if each.pooled)
    return any(
        hop.way and not hop.qualifiers and not ontology.has(hop.way.predicate, _OCCASIONS)
        for hop in links
    )


def _coverage(values: Floats) -> float:
    return float((~np.isnan(values)).mean())
