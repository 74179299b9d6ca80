"""Step 2 of the paper: the attributes that the names of the hypothesis stand for."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from assistant.dialogue.decisions import Decisions
from assistant.dialogue.name_meanings import candidates, entity_named, useful_attributes
from assistant.model.constraints import Arc
from assistant.model.replies.reply import Reply
from assistant.model.replies.talk import Matched, Notice, SetAside, Topic, UnknownName
from assistant.model.survey import Survey

Meanings = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Identification:
    causes: Meanings = ()
    effects: Meanings = ()
    connected: int = 0
    """The units that have a value at both ends of the best connected pair."""

    @property
    def cause_attributes(self) -> tuple[str, ...]:
        return _attributes(self.causes)

    @property
    def effect_attributes(self) -> tuple[str, ...]:
        return _attributes(self.effects)

    @property
    def attributes(self) -> tuple[str, ...]:
        return _attributes(self.causes + self.effects)

    @property
    def pairs(self) -> tuple[Arc, ...]:
        every = product(self.cause_attributes, self.effect_attributes)
        return tuple(pair for pair in every if pair[0] != pair[1])

    @property
    def empty_names(self) -> tuple[str, ...]:
        return tuple(name for name, meant in self.causes + self.effects if not meant)

    @property
    def cannot_check(self) -> bool:
        return bool(self.causes) and (bool(self.empty_names) or not self.connected)


def identify(decisions: Decisions) -> Identification:
    if decisions.hypothesis is None:
        return Identification()
    causes = _meanings(decisions.hypothesis.causes, decisions)
    effects = _meanings(decisions.hypothesis.effects, decisions)
    found = Identification(_less_named(causes, effects), _less_named(effects, causes))
    table = decisions.survey.table
    connected = max((int(table.complete_rows(pair).sum()) for pair in found.pairs), default=0)
    return Identification(found.causes, found.effects, connected)


def report(found: Identification, survey: Survey) -> Iterator[Reply]:
    yield Matched(found.causes + found.effects, found.connected, survey.unit.name)
    aside = {
        each.name: each
        for name, _ in found.causes + found.effects
        for each in candidates(survey, name)
        if each.set_aside
    }
    if aside:
        yield SetAside(tuple(aside.values()))


def why_empty(name: str, survey: Survey, near: tuple[str, ...]) -> Iterator[Reply]:
    """Why a name stands for no attribute of the study."""
    if entity_named(survey, name) is None:
        yield UnknownName(name, near)
        return
    if useful := useful_attributes(survey, name):
        yield Notice(Topic.EXCLUDED, useful)
    elif aside := candidates(survey, name):
        yield SetAside(aside)
    else:
        yield Notice(Topic.OUT_OF_REACH, (name,), survey.unit.name)
    if others := tuple(each for each in near if each != name):
        yield Notice(Topic.NEAR_NAMES, others)


def _meanings(names: tuple[str, ...], decisions: Decisions) -> Meanings:
    def kept(name: str) -> tuple[str, ...]:
        useful = useful_attributes(decisions.survey, name)
        return tuple(each for each in useful if each not in decisions.excluded)

    return tuple((name, kept(name)) for name in names)


def _less_named(side: Meanings, other_side: Meanings) -> Meanings:
    """In "Do attributes of Batch cause volume?", Batch does not also stand for volume."""

    def narrowed(meant: tuple[str, ...]) -> tuple[str, ...]:
        taken = {each for _, other in other_side if set(other) < set(meant) for each in other}
        return tuple(each for each in meant if each not in taken)

    return tuple((name, narrowed(meant)) for name, meant in side)


def _attributes(meanings: Meanings) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each for _, meant in meanings for each in meant))
