"""Puts a survey together from a reading and the expert's edits."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.attributes.entities import terms_on_path
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.screening.copies import Tabulated
from assistant.knowledge.screening.usefulness import Judgement, judge
from assistant.knowledge.store.rdf_terms import folded, text_of
from assistant.knowledge.table.clock import find_clock
from assistant.knowledge.table.columns import all_inputs, column_of
from assistant.knowledge.table.edits import EditedReading
from assistant.knowledge.table.groupings import find_groupings, makes_pairs, members_of, with_owners
from assistant.model.acts import Act, Verb
from assistant.model.formula import written
from assistant.model.replies import remarks as said
from assistant.model.replies.remarks import Redundant
from assistant.model.replies.reply import Reply
from assistant.model.replies.talk import Profile
from assistant.model.schema import Role
from assistant.model.survey import Attribute, Entity, Survey, Unit
from assistant.model.table import Grouping, Kind, Scale, Table

_MOST_PROFILES = 3


class SurveyBuilder:
    def __init__(self, sheet: EditedReading, other_units: tuple[Unit, ...]) -> None:
        self.sheet = sheet
        self._reading = reading = sheet.reading
        self._ontology = reading.ontology
        self._other_units = other_units
        self._rows = reading.order[sheet.kept[reading.order]]
        drafts = list(sheet.drafts.values())
        self._items = [Tabulated(d, column_of(d, self._rows, sheet.drafts)) for d in drafts]
        self._clock = find_clock(self._ontology, drafts)
        self._unasked = self._judge(frozenset())
        self._surveys: dict[frozenset[str], Survey] = {}

    def survey(self, names: Iterable[str]) -> Survey:
        wanted = self._wanted(names)
        if wanted not in self._surveys:
            judgement = self._judge(wanted) if wanted else self._unasked
            self._surveys[wanted] = self._build(judgement)
        return self._surveys[wanted]

    def fit(self, names: Iterable[str]) -> tuple[int, bool]:
        """How many names it can study together, and whether one is of the unit itself."""
        aside = self._unasked.set_aside.keys() - self._unasked.on_request
        found = [[d for d in self.sheet.named(name) if d.name not in aside] for name in names]
        present = [np.any([~np.isnan(d.values) for d in each], axis=0) for each in found if each]
        apart = len(present) > 1 and not np.all(present, axis=0).any()
        return len(present) - apart, any(d.is_own for drafts in found for d in drafts)

    def _judge(self, wanted: frozenset[str]) -> Judgement:
        clock = self._clock.draft.name if self._clock else ""
        return judge(self._ontology, self._items, wanted, clock)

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
        table = self._table(judgement)
        grouped = {g.name: [said.Groups(int(g.members.max()) + 1)] for g in table.groupings}
        attributes = tuple(
            self._attribute(
                item,
                judgement.set_aside.get(item.name),
                [*judgement.remarks[item.name], *grouped.get(item.name, ())],
            )
            for item in self._items
        )
        conditions = self.sheet.conditions
        not_against = np.logical_and.reduce(
            [each.kept | np.isnan(each.draft.values) for each in conditions]
        )
        without_value = int(not_against.sum()) - len(rows)
        filtered = (
            [said.Filtered(len(rows), reading.cases.count, without_value)] if conditions else []
        )
        labels = tuple(reading.labels[row] for row in rows.tolist())
        names = (
            tuple(reading.case_names[row] for row in rows.tolist()) if reading.case_names else ()
        )
        return Survey(
            Unit(reading.name, len(rows), labels, names=names),
            attributes,
            tuple(self._entities()),
            table,
            reading.steps.order,
            reading.steps.precedes,
            self._other_units,
            (*reading.remarks, *filtered),
            outcome=tuple(self._outcome(attributes, table)),
        )

    def _table(self, judgement: Judgement) -> Table:
        groupings, rows = self._groupings(judgement), self._rows
        readable = [i.column for i in self._items if i.draft.is_tally or not i.draft.cells.unfit]
        columns = with_owners([c for c in readable if not np.isnan(c.values).all()], groupings)
        table, clock = Table(tuple(columns), len(rows), groupings), self._clock
        times = clock.values[rows] if clock else np.empty(0)
        if not clock or np.isnan(times).mean() > 0.5 or np.nanmax(times) == np.nanmin(times):
            return table
        return replace(table, clock=times, clock_name=clock.draft.name, clock_unit=clock.unit)

    def _groupings(self, judgement: Judgement) -> tuple[Grouping, ...]:
        """The expert's first, then what a panel follows, then those that the data suggest."""
        named = [self.sheet.drafts[key] for key in self.sheet.groups]
        followed = [self._clock.followed] if self._clock and self._clock.followed else []
        found = [
            Grouping(draft.name, members, stated=draft in named)
            for draft in (*named, *followed)
            if (members := members_of(draft, self._rows)) is not None
        ]
        items = [
            each
            for each in self._items
            if each.name not in judgement.set_aside or makes_pairs(self._ontology, each)
        ]
        found += find_groupings(self._ontology, items, self._reading.cases.population.keys)
        firsts = {each.name: each for each in reversed(found)}
        return tuple(each for each in found if firsts[each.name] is each)

    def _entities(self) -> Iterator[Entity]:
        drafts = self.sheet.drafts
        defined = {folded(each.name): each.name for each in drafts.values() if each.derivation}
        names = {key: each.name for key, each in drafts.items() if not each.derivation}
        for entity in self._reading.glossary.entities(names):
            if not defined:
                yield entity
            elif free := [n for n in (entity.name, *entity.aliases) if folded(n) not in defined]:
                yield replace(entity, name=free[0], aliases=tuple(free[1:]))
        yield from (Entity(name, (), (name,)) for name in defined.values())

    def _outcome(self, attributes: tuple[Attribute, ...], table: Table) -> Iterator[Reply]:
        verb = self.sheet.last.verb if self.sheet.last else None
        touched = [each for each in attributes if each.key in self.sheet.touched]
        names = tuple(each.name for each in touched)
        if verb is Verb.FILTER:
            yield from filter(None, [self.sheet.conditions[-1].tied])
        elif verb is Verb.GROUP:
            groupings = (each for each in table.groupings if each.name in names)
            yield from (said.Grouped(each.name, int(each.members.max()) + 1) for each in groupings)
        elif len(touched) > _MOST_PROFILES:
            yield said.ManyChanged(names)
        elif verb is not Verb.RENAME:
            columns = {each.name: each for each in table.columns}
            for each in touched:
                yield Profile(each, columns.get(each.name), table.rows, in_full=verb is Verb.CUT)

    def _attribute(
        self, item: Tabulated, set_aside: Reply | None, remarks: list[Reply]
    ) -> Attribute:
        draft, column, namer = item.draft, item.column, self._reading.namer
        values = column.values[~np.isnan(column.values)]
        is_number = column.kind is Kind.NUMBER
        sizes = np.bincount(values.astype(np.int64)).tolist() if column.levels else []
        if column.ordered and len(column.levels) > 2:
            remarks = [said.InOrder(column.levels), *remarks]
        if column.scale is Scale.LOG:
            remarks = [said.OnLogScale(int((draft.values[self._rows] <= 0).sum())), *remarks]
        attribute = Attribute(
            draft.name,
            draft.key,
            "",
            column.kind,
            len(values),
            mean=float(values.mean()) if is_number and len(values) else None,
            levels=tuple(sorted(zip(column.levels, sizes, strict=False), key=lambda n: -n[1])),
            set_aside=set_aside,
            remarks=(*draft.remarks, *remarks),
            readings=tuple(
                Act(Verb.RETYPE, names=(draft.name,), treat_as=each)
                for each in draft.cells.readings
            ),
        )
        if draft.derivation:
            drafts = self.sheet.drafts
            roles = {self._role(drafts[key]) for key in all_inputs(draft)}
            role = Role.CONSEQUENCE if Role.CONSEQUENCE in roles else Role.EXPLAINING
            path = written(draft.derivation.stated, lambda key: drafts[key].name)
            return replace(attribute, path=f"worked out as {path}", role=role)
        terms = [namer.telling_part(draft).term, *terms_on_path(self._ontology, draft)]
        return replace(
            attribute,
            path=namer.path_in_words(draft, self._reading.name),
            iris=tuple(text_of(each) for each in dict.fromkeys(terms) if each and each[0] == "<"),
            step=self._reading.steps.of_attribute(draft),
            role=self._role(draft),
            hops=sum(hop.way is not None for hop in draft.trail.hops),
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
        is_last = step in steps.last
        is_direct = all(
            not r.hop.qualifiers or r in steps.names for r in draft.trail.reach.lineage()
        )
        has_product = step in map(steps.names.get, steps.makers.values())
        return Role.CONSEQUENCE if is_last and is_direct and not has_product else Role.EXPLAINING
