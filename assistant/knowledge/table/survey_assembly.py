"""Puts a survey together from a reading and the expert's edits."""

from collections.abc import Iterable

import numpy as np

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.attributes.entities import terms_on_path
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.screening.copies import Item
from assistant.knowledge.screening.usefulness import Judgement, judge
from assistant.knowledge.store.rdf_terms import text_of
from assistant.knowledge.table.edits import Sheet
from assistant.knowledge.table.table_columns import (
    column_of,
    find_clock,
    find_groupings,
    makes_pairs,
    with_owners,
)
from assistant.model.remarks import Filtered, Groups, Redundant
from assistant.model.replies import Reply
from assistant.model.schema import Role
from assistant.model.survey import Attribute, Survey, Unit
from assistant.model.table import Kind, Table


class Assembly:
    def __init__(self, sheet: Sheet, other_units: tuple[Unit, ...]) -> None:
        self.sheet = sheet
        self._reading = reading = sheet.reading
        self._ontology = reading.ontology
        self._other_units = other_units
        self._rows = reading.order[sheet.kept[reading.order]]
        self._items = [Item(each, column_of(each, self._rows)) for each in sheet.drafts.values()]
        self._unasked = judge(self._ontology, self._items, frozenset())
        self._surveys: dict[frozenset[str], Survey] = {}

    def survey(self, names: Iterable[str]) -> Survey:
        wanted = self._wanted(names)
        if wanted not in self._surveys:
            judgement = judge(self._ontology, self._items, wanted) if wanted else self._unasked
            self._surveys[wanted] = self._build(judgement)
        return self._surveys[wanted]

    def fit(self, names: Iterable[str]) -> tuple[int, bool]:
        """How many names it can study together, and whether one is of the unit itself."""
        aside = self._unasked.set_aside.keys() - self._unasked.on_request
        found = [[d for d in self.sheet.named(name) if d.name not in aside] for name in names]
        present = [np.any([~np.isnan(d.values) for d in each], axis=0) for each in found if each]
        apart = len(present) > 1 and not np.all(present, axis=0).any()
        return len(present) - apart, any(d.is_own for drafts in found for d in drafts)

    def _wanted(self, names: Iterable[str]) -> frozenset[str]:
        """Of the attributes that were named, those for which that makes a difference."""
        aside = self._unasked.set_aside
        named = set()
        for name in names:
            own = self.sheet.own(name)
            keys = self._reading.glossary.find(name)
            drafts = [self.sheet.drafts[key] for key in keys]
            # A list is asked for through its count and flags, as long as any of them is of use.
            stand_ins = [d for d in drafts if d.name not in aside and own and d.trail is own.trail]
            if own and stand_ins in ([], [own]):
                named.add(own.name)
            elif all(each.name in aside for each in drafts):
                named |= {d.name for d in drafts if not isinstance(aside[d.name], Redundant)}
        returning = named & self._unasked.on_request
        reasons = [aside[each] for each in returning]
        rivals = {o for each in reasons if isinstance(each, Redundant) for o in each.others}
        return frozenset(returning | (rivals & named))

    def _build(self, judgement: Judgement) -> Survey:
        reading, rows = self._reading, self._rows
        useful = [each for each in self._items if each.name not in judgement.set_aside]
        pairs = [each for each in self._items if makes_pairs(self._ontology, each)]
        items = list(dict.fromkeys([*useful, *pairs]))
        groupings = find_groupings(self._ontology, items, reading.cases.population.keys)
        grouped = {each.name: [Groups(int(each.members.max()) + 1)] for each in groupings}
        attributes = tuple(
            self._attribute(
                item,
                judgement.set_aside.get(item.name),
                [*judgement.remarks[item.name], *grouped.get(item.name, ())],
            )
            for item in self._items
        )
        readable = [i.column for i in self._items if i.draft.is_tally or not i.draft.cells.unfit]
        columns = with_owners([c for c in readable if not np.isnan(c.values).all()], groupings)
        clock = find_clock(self._ontology, list(self.sheet.drafts.values()))
        times = clock.values[rows] if clock else np.empty(0)
        ticks = (~np.isnan(times)).sum() >= 0.5 * len(rows) and np.nanmax(times) > np.nanmin(times)
        filtered = [Filtered(len(rows), reading.cases.count)] if self.sheet.conditions else []
        return Survey(
            Unit(reading.name, len(rows), tuple(reading.labels[row] for row in rows.tolist())),
            attributes,
            reading.glossary.entities({key: d.name for key, d in self.sheet.drafts.items()}),
            Table(tuple(columns), len(rows), groupings, times if ticks else None),
            tuple(reading.steps.names.values()),
            reading.steps.precedes,
            self._other_units,
            (*reading.remarks, *filtered),
        )

    def _attribute(self, item: Item, set_aside: Reply | None, remarks: list[Reply]) -> Attribute:
        draft, column, namer = item.draft, item.column, self._reading.namer
        terms = [namer.telling_part(draft).term, *terms_on_path(self._ontology, draft)]
        values = column.values[~np.isnan(column.values)]
        is_number = column.kind is Kind.NUMBER
        sizes = np.bincount(values.astype(np.int64)).tolist() if column.levels else []
        return Attribute(
            draft.name,
            draft.key,
            namer.path_in_words(draft, self._reading.name),
            column.kind,
            len(values),
            tuple(text_of(each) for each in dict.fromkeys(terms) if each and each[0] == "<"),
            mean=float(values.mean()) if is_number and len(values) else None,
            levels=tuple(sorted(zip(column.levels, sizes, strict=False), key=lambda n: -n[1])),
            step=self._reading.steps.of(draft.trail.reach),
            role=self._role(draft),
            hops=sum(hop.way is not None for hop in draft.trail.hops),
            set_aside=set_aside,
            remarks=(*draft.remarks, *remarks),
        )

    def _role(self, draft: Draft) -> Role:
        for reach in draft.trail.reach.lineage():
            way = reach.hop.way
            above = self._ontology.classes.above
            kinds = [each for kind in reach.classes for each in (kind, *above(kind))]
            terms = [way.predicate] if way and not way.backward else []
            if way and any(self._ontology.has(t, Hint.OBSERVATION) for t in [*terms, *kinds]):
                return Role.CONSEQUENCE
            if not way and reach.hop.qualifiers:
                return Role.CONSEQUENCE
        steps = self._reading.steps
        if steps.made(draft.trail.reach):
            return Role.CONSEQUENCE
        step = steps.of(draft.trail.reach)
        # What the last step yields is the outcome, unless the graph says which the inputs are.
        is_last = step in {b for _, b in steps.precedes} - {a for a, _ in steps.precedes}
        is_direct = all(
            not r.hop.qualifiers or r in steps.names for r in draft.trail.reach.lineage()
        )
        has_product = step in map(steps.names.get, steps.makers.values())
        return Role.CONSEQUENCE if is_last and is_direct and not has_product else Role.EXPLAINING
