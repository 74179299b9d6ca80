"""Carries out what the expert says about how the table is to be made."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from assistant.knowledge.attributes.drafting import read_again
from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.attributes.first_reading import FirstReading
from assistant.knowledge.screening.false_zeros import find_false_zeros, without_zeros
from assistant.knowledge.store.integer_sets import Mask
from assistant.knowledge.store.rdf_terms import folded, tidy
from assistant.knowledge.table.attribute_edits import changed
from assistant.knowledge.table.clock import date_to_filter_by
from assistant.knowledge.table.derived_attributes import derived, with_names
from assistant.knowledge.table.filters import Condition, condition_of
from assistant.knowledge.table.groupings import members_of
from assistant.knowledge.table.typed_values import EditError, span_of, typed_in, within
from assistant.knowledge.values.cells import Notation
from assistant.model.acts import Act, GapRule, Treatment, Verb
from assistant.model.replies.remarks import Obstacle, ZerosAsGaps
from assistant.text.numbers import Mark

_MARKS = {Treatment.DECIMAL_POINT: Mark.POINT, Treatment.DECIMAL_COMMA: Mark.COMMA}
_ORDERS = {Treatment.DAY_FIRST: False, Treatment.MONTH_FIRST: True}
_FALSE_ZEROS: WeakKeyDictionary[FirstReading, dict[str, ZerosAsGaps]] = WeakKeyDictionary()
_UNEDITED: WeakKeyDictionary[FirstReading, dict[str, Draft]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class EditedReading:
    reading: FirstReading
    drafts: dict[str, Draft]
    """By key."""
    conditions: tuple[Condition, ...] = ()
    groups: tuple[str, ...] = ()
    """The keys of the attributes by which the expert grouped the rows."""
    touched: tuple[str, ...] = ()
    """The keys of the attributes that the last edit was about."""
    last: Act | None = None
    _notations: dict[str, Notation] = field(default_factory=dict)
    _history: tuple[tuple[str, Act], ...] = ()
    """Each edit with the key that it applied to, so that it can be applied to new values."""

    @classmethod
    def of(cls, reading: FirstReading) -> "EditedReading":
        if reading not in _UNEDITED:
            zeros = _FALSE_ZEROS[reading] = find_false_zeros(reading.ontology, reading.drafts)
            _UNEDITED[reading] = {d.key: without_zeros(d, zeros.get(d.key)) for d in reading.drafts}
        return cls(reading, _UNEDITED[reading])

    @cached_property
    def kept(self) -> Mask:
        everything = np.ones(self.reading.cases.count, dtype=np.bool_)
        kept: Mask = np.logical_and.reduce([everything, *(each.kept for each in self.conditions)])
        return kept

    def own(self, name: str) -> Draft | None:
        """The one attribute that goes by a name."""
        return self._by_name.get(folded(name)) or self.drafts.get(
            self.reading.glossary.own(name) or ""
        )

    @cached_property
    def _by_name(self) -> dict[str, Draft]:
        return {folded(each.name): each for each in self.drafts.values()}

    def named(self, name: str) -> list[Draft]:
        own = self.own(name)
        return [own] if own else [self.drafts[key] for key in self.reading.glossary.find(name)]

    def edited(self, act: Act) -> "EditedReading":
        """Raises EditError."""
        start = replace(self, touched=(), last=act)
        if act.verb is Verb.DEFINE:
            return start._defined(act)
        if act.verb is Verb.RENAME:
            self._check_name(act.new_name, self._one(act.names[0] if act.names else ""))
        if act.verb is Verb.MISSING:
            return start._with_gaps(act)
        if act.verb is Verb.FILTER and not act.names:
            dated = date_to_filter_by(self.reading.ontology, list(self.drafts.values()))
            if dated is None:
                raise EditError(Obstacle.NO_DATE)
            return start._applied(dated.key, act)
        for draft in [self._one(name) for name in act.names or ("",)]:
            is_unread = (
                act.treat_as is Treatment.NUMBER and draft.cells.unfit and draft.levels == ()
            )
            if is_unread or act.treat_as in _MARKS or act.treat_as in _ORDERS:
                start = start._in_notation(draft, act)
            else:
                start = start._applied(draft.key, act)
        return start

    def _one(self, name: str) -> Draft:
        found = self.named(name)
        if len(found) != 1:
            why = Obstacle.SEVERAL if found else Obstacle.NO_ATTRIBUTE
            raise EditError(why, name, choices=tuple(each.name for each in found))
        return found[0]

    def _check_name(self, typed: str, draft: Draft | None = None) -> str:
        name = " ".join(typed.split())
        if name != tidy(typed) or not any(each.isalpha() for each in name):
            raise EditError(Obstacle.BAD_NAME, draft.name if draft else "")
        is_step = folded(name) in map(folded, self.reading.steps.names.values())
        if is_step or self._by_name.get(folded(name), draft) is not draft:
            raise EditError(Obstacle.NAME_TAKEN, draft.name if draft else "", name)
        return name

    def _defined(self, act: Act) -> "EditedReading":
        name = self._check_name(act.new_name)
        formula = with_names(act.formula or 0.0, lambda each: self._one(each).key)
        key = derived(name, formula, self.drafts).key
        if key in self.drafts:
            raise EditError(Obstacle.DEFINED_ALREADY, self.drafts[key].name)
        return self._applied(key, replace(act, new_name=name, formula=formula))

    def _applied(self, key: str, act: Act) -> "EditedReading":
        new = replace(self, touched=(*self.touched, key), _history=(*self._history, (key, act)))
        if act.verb is Verb.DEFINE:
            draft = derived(act.new_name, act.formula or 0.0, self.drafts)
            return replace(new, drafts=self.drafts | {key: draft})
        if key not in self.drafts:
            raise EditError(Obstacle.NO_ATTRIBUTE)
        draft = self.drafts[key]
        if act.verb is Verb.FILTER:
            new = replace(new, conditions=(*self.conditions, condition_of(draft, act, self.kept)))
            if new.kept.sum() < 2:
                raise EditError(Obstacle.NOTHING_LEFT, draft.name)
            return new
        if act.verb is Verb.GROUP:
            if members_of(draft, np.flatnonzero(self.kept)) is None:
                raise EditError(Obstacle.NO_GROUPS, draft.name)
            return replace(new, groups=tuple(dict.fromkeys((*self.groups, key))))
        drafts = new._recomputed(self.drafts | {key: changed(draft, act)}, {key})
        moved = [k for k, each in drafts.items() if k != key and _differ(each, self.drafts[k])]
        return replace(new, drafts=drafts, touched=(*new.touched, *moved))

    def _recomputed(self, drafts: dict[str, Draft], stale: set[str]) -> dict[str, Draft]:
        """A defined attribute follows its inputs, as a formula in a spreadsheet does."""
        for key, draft in drafts.items():
            if draft.derivation and stale & draft.derivation.inputs.keys():
                stale.add(key)
                draft = derived(draft.name, draft.derivation.stated, drafts)
                for edited, act in self._history:
                    if edited == key and act.verb not in (Verb.DEFINE, Verb.FILTER, Verb.GROUP):
                        with suppress(EditError):
                            draft = changed(draft, act)
                drafts[key] = draft
        return drafts

    def _with_gaps(self, act: Act) -> "EditedReading":
        """It holds for those of the attributes that it fits, and is refused if there are none."""
        drafts = [each for name in act.names for each in self.named(name) or [self._one(name)]]
        if act.gaps is GapRule.REAL or (act.gaps and typed_in(act)):
            return self._with_real_values(drafts or list(self.drafts.values()), act)
        if not act.names:
            drafts = [each for each in self.drafts.values() if act.gaps or not each.as_category]
        new, why = self, Obstacle.NO_GAPS if act.gaps else Obstacle.NO_SUCH_VALUE
        for draft in drafts:
            try:
                new = new._applied(draft.key, act)
            except EditError:
                if len(drafts) == 1:
                    raise
        if not new.touched:
            raise EditError(why, "".join(act.names[:1]), ", ".join(typed_in(act)))
        return new

    def _with_real_values(self, drafts: list[Draft], act: Act) -> "EditedReading":
        typed, notations = typed_in(act), {}
        for draft in drafts:
            if draft.cells.remarks and not (draft.variant or draft.is_tally or draft.derivation):
                old = self._notations.get(draft.key, Notation())
                notations[draft.key] = replace(old, real=old.real | set(typed))
        keys = {each.key for each in drafts}

        def without(key: str, edit: Act) -> tuple[str, Act]:
            if key not in keys or edit.verb is not Verb.MISSING:
                return key, edit
            return key, replace(edit, values=tuple(set(typed_in(edit)) - set(typed)), numbers=())

        new = replace(self, _history=tuple(without(*each) for each in self._history))
        new = new._read_again(notations)
        having = [each for each in drafts if _has_any(new.drafts[each.key], typed)]
        if not having:
            raise EditError(Obstacle.NO_SUCH_VALUE, "".join(act.names[:1]), ", ".join(typed))
        differing = [d for d in having if d.cells.remarks != new.drafts[d.key].cells.remarks]
        return replace(new, touched=tuple(each.key for each in differing))

    def _in_notation(self, draft: Draft, act: Act) -> "EditedReading":
        if draft.derivation:
            raise EditError(Obstacle.WORKED_OUT, draft.name)
        notation, is_order = self._notations.get(draft.key, Notation()), act.treat_as in _ORDERS
        if act.treat_as in _ORDERS:
            notation = replace(notation, month_first=_ORDERS[act.treat_as])
        elif act.treat_as in _MARKS:
            notation = replace(notation, mark=_MARKS[act.treat_as])
        else:
            notation = replace(notation, as_numbers=True)
        new = self if draft.is_tally or draft.variant else self._read_again({draft.key: notation})
        result = new.drafts[draft.key]
        if result.levels is not None or result.is_date != is_order:
            raise EditError(Obstacle.NOT_DATES if is_order else Obstacle.NOT_NUMBERS, draft.name)
        return replace(new, touched=(*self.touched, draft.key))

    def _read_again(self, notations: dict[str, Notation]) -> "EditedReading":
        """A notation holds from the start, so the edits so far are applied to the new values."""
        reading, notations = self.reading, self._notations | notations
        drafts = dict(_UNEDITED[reading])
        for key, notation in notations.items():
            zeros = None if 0 in notation.real_numbers else _FALSE_ZEROS[reading].get(key)
            drafts[key] = without_zeros(read_again(reading.ontology, drafts[key], notation), zeros)
        new = EditedReading(reading, drafts, last=self.last, _notations=notations)
        for key, act in self._history:
            try:
                new = new._applied(key, act)
            except EditError:
                if act.verb in (Verb.FILTER, Verb.DEFINE):
                    raise
        return new


def _differ(new: Draft, old: Draft) -> bool:
    return new is not old and not np.array_equal(new.values, old.values, equal_nan=True)


def _has_any(draft: Draft, typed: tuple[str, ...]) -> bool:
    for each in typed:
        with suppress(EditError):
            if within(draft.cells.values, (span_of(draft, each),)).any():
                return True
    return False
