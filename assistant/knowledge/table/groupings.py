"""Rows that belong together: a batch, a family, one country's years."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.screening.copies import Tabulated
from assistant.knowledge.screening.determination import Screen
from assistant.knowledge.store.integer_sets import Index, numbered_by_appearance
from assistant.knowledge.store.rdf_terms import Term
from assistant.model.source import FILE_PROPERTY
from assistant.model.table import Column, Grouping, Integers, Kind

_LEAST_THINGS = 8
"""Fewer shared things than this are taken for plain categories, like shapes or kinds of flour."""
_LEAST_CODES = 20
"""The same for texts, which are more often plain categories."""
_MOST_GROUPS = 0.7
"""For each row. With more, most rows are alone in their group."""
_NAMING = Hint.GROUP | Hint.IDENTIFIER


def members_of(draft: Draft, rows: Index) -> Integers | None:
    """Each row's group, by its value, also where that is an identifier. None if they make none."""
    values = draft.values
    if draft.cells.unfit and draft.levels == ():
        values = np.full(draft.units, np.nan)
        np.fmin.at(values, draft.trail.rows, draft.trail.values)
    present = ~np.isnan(values[rows])
    members = numbered_by_appearance(values[rows], present)
    return members if 1 < members.max(initial=0) + 1 < present.sum() else None


def makes_pairs(ontology: Ontology, item: Tabulated) -> bool:
    """Patients seen about twice each are too many for a category, but their visits go together."""
    trail, count = item.draft.trail, len(item.column.levels)
    is_direct = trail.reach.parent is None and not ontology.has(trail.predicate, Hint.TYPE)
    are_things = not ontology.graph.store.is_literal(trail.values[:1]).all()
    names_a_case = are_things or ontology.has(trail.predicate, _NAMING)
    return is_direct and names_a_case and not item.draft.reserve and 2 * count > trail.count


def find_groupings(
    ontology: Ontology, items: Sequence[Tabulated], keys: tuple[Term, ...]
) -> list[Grouping]:
    """Batches, sites and other shared things, those that the graph marks as such first."""
    found = []
    for item in items:
        draft, column = item.draft, item.column
        present = ~np.isnan(column.values)
        count, trail = len(column.levels), draft.trail
        is_plain = not (draft.is_tally or draft.derivation)
        is_file = trail.predicate == FILE_PROPERTY
        is_several = 3 - is_file <= count <= _MOST_GROUPS * present.sum()
        if not is_plain or present.mean() < 0.8 or not is_several:
            continue
        hinted = (
            is_file
            or (trail.predicate in keys and len(trail.hops) == 2)
            or any(ontology.has(term, _NAMING) for term in (trail.predicate, *trail.classes))
        )
        are_things = not ontology.graph.store.is_literal(trail.values).all()
        members = np.where(present, column.values, -1).astype(np.int64)
        even = np.bincount(members[present]).max() <= present.sum() / 3
        if hinted or (
            even
            and not draft.is_ordered
            and count >= (_LEAST_THINGS if are_things else _LEAST_CODES)
        ):
            found.append((not hinted, len(trail.hops), -count, Grouping(item.name, members)))
    return [each[-1] for each in sorted(found, key=lambda each: each[:-1])]


def with_owners(columns: list[Column], groupings: Sequence[Grouping]) -> list[Column]:
    """A value that is copied onto every row of a group belongs to the group."""
    by_name = {column.name: column for column in columns}
    for grouping in sorted(groupings, key=lambda each: each.members.max()):
        members = grouping.members
        unowned = [c for c in by_name.values() if c.owners is None and c.name != grouping.name]
        if members.max() + 1 < _LEAST_THINGS or not unowned:
            continue
        group = Column(grouping.name, Kind.CATEGORY, np.where(members < 0, np.nan, members))
        for column in Screen(unowned).determined_by(group):
            present = ~np.isnan(column.values)
            if (members[present] >= 0).all():
                owners = numbered_by_appearance(members, present)
                by_name[column.name] = replace(column, owners=owners)
    return list(by_name.values())
