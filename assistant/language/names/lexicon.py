"""Matches what the expert types against the names of a knowledge base."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from assistant.language.lexing.words import fold, keys
from assistant.language.names.by_meaning import Candidate, Cues, Form, Meanings
from assistant.language.names.label_index import Labels, run_together, singular
from assistant.language.names.likeness import RELATED, Score, kinship, resemblances
from assistant.language.names.short_forms import without_unit
from assistant.model.survey import Attribute, Entity, Survey
from assistant.text.identifiers import spaced

DEFAULT_THRESHOLD = 0.75
"""The paper's alpha: how alike a typed name and a label must be, from 0 to 1."""

_EXACT = Score(1, 1)
_NO_CUES = Cues()
_TIE = 0.11
_MOST_OFFERED = 5
_MOST_NEAR = 3
_SEXES = {"f": "female", "m": "male"}
_MOST_LEVELS = 20
_CODE = re.compile(r"(?i)[a-z]?[\d.]*|yes|no|true|false")
"""Labels and levels that mean nothing by themselves."""
_MOST_WORDS = 16  # in a name that is typed without quotes


class Standing(IntEnum):
    """What an entity stands for, seen from the unit of analysis."""

    NOTHING = 0
    SET_ASIDE = 1
    USEFUL = 2


class Match(NamedTuple):
    start: int
    end: int
    names: tuple[str, ...]
    """The best first. More than one is a near tie."""
    score: Score


class Lexicon:
    """The names of one survey. Its indexes are built when they are first needed."""

    def __init__(self, survey: Survey | None, threshold: float = DEFAULT_THRESHOLD) -> None:
        self.survey = survey
        self.threshold = threshold
        self.entities: dict[str, Entity] = survey.entity if survey else {}

    @cached_property
    def _standing(self) -> dict[str, Standing]:
        useful = set(self.survey.useful if self.survey else ())
        return {
            name: Standing.SET_ASIDE if useful.isdisjoint(entity.attributes) else Standing.USEFUL
            for name, entity in self.entities.items()
            if entity.attributes
        }

    def standing(self, name: str) -> Standing:
        return self._standing.get(name, Standing.NOTHING)

    @cached_property
    def with_data(self) -> list[str]:
        """The entities that stand for some attribute, the useful ones first."""
        return sorted(self._standing, key=lambda name: -self._standing[name])

    @cached_property
    def levels(self) -> dict[str, tuple[str, str]]:
        """The level and the attribute that a typed value stands for."""
        attributes = self.survey.attributes if self.survey else ()
        return {
            singular(" ".join(keys(spoken))): (level, attribute.name)
            for attribute in sorted(attributes, key=lambda each: each.set_aside is not None)[::-1]
            for spoken, level in _spoken_levels(attribute)
        }

    @cached_property
    def _labels(self) -> Labels:
        others = (entity for entity in self.entities.values() if not entity.attributes)
        return Labels([*(self.entities[name] for name in self.with_data), *others])

    def matches(self, words: Sequence[str], fixed: Sequence[bool]) -> list[Match]:
        """Every stretch of `words` that names something. A `fixed` word is taken as it is spelt."""
        if not words:
            return []
        spans: dict[tuple[int, int], dict[str, Score]] = defaultdict(dict)
        loose = resemblances(words, fixed, self._labels, self.threshold)
        for start, end, name, score in (*self._spelt_out(words), *loose):
            if self.standing(name) or score.likeness == 1 or score.share == 1:
                spans[start, end][name] = max(score, spans[start, end].get(name, score))
        return [self._match(*span, scores) for span, scores in sorted(spans.items())]

    def _spelt_out(self, words: Sequence[str]) -> Iterator[tuple[int, int, str, Score]]:
        for start in (at for at, word in enumerate(words) if word):
            key = ""
            for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1):
                if len(key) > self._labels.longest:
                    break
                key = run_together(words[start:end])
                yield from ((start, end, name, _EXACT) for name in self._labels.spelt.get(key, ()))

    def _match(self, start: int, end: int, scores: dict[str, Score]) -> Match:
        exact = {name: score for name, score in scores.items() if score == _EXACT}
        if any(map(self.standing, exact)):  # an exact name never opens a menu
            scores = exact
        merit = {
            name: 2 * likeness + 0.2 * (share == 1) + 0.1 * share + 0.25 * self.standing(name)
            for name, (likeness, share) in scores.items()
        }
        least = max(merit.values()) - _TIE
        near = [name for name in merit if merit[name] > least]
        distinct: dict[object, str] = {}
        for name in sorted(near, key=lambda name: (-merit[name], -self._coverage(name))):
            # Entities that stand for the same attributes are not worth choosing between.
            distinct.setdefault(self.entities[name].attributes or fold(name), name)
        names = tuple(distinct.values())[:_MOST_OFFERED]
        return Match(start, end, names, scores[names[0]])

    def _coverage(self, name: str) -> int:
        return attribute.count if (attribute := self.attribute(name)) else 0

    def attribute(self, name: str) -> Attribute | None:
        return self.survey.attribute.get(name) if self.survey else None

    @cached_property
    def _by_spelling(self) -> dict[str, str]:
        entities = [self.entities[name] for name in reversed(self.with_data)]
        aliases = {_spelling(alias): each.name for each in entities for alias in each.aliases}
        return aliases | {_spelling(each.name): each.name for each in entities}

    def spelt(self, typed: str) -> str | None:
        """The entity that has `typed` as its name or label, but for case and underscores."""
        return typed if typed in self.entities else self._by_spelling.get(_spelling(typed))

    def lookup(self, typed: str) -> tuple[str, ...]:
        """The entities that the whole of `typed` names, the best first."""
        if name := self.spelt(typed):
            return (name,)
        return match.names if (match := self._whole_match(typed)) else ()

    def _whole_match(self, typed: str) -> Match | None:
        words = keys(typed)
        found = self.matches(words, [False] * len(words)) if len(words) <= _MOST_WORDS else []
        return next((each for each in found if each.end - each.start == len(words)), None)

    @cached_property
    def meanings(self) -> Meanings:
        forms = []
        for name in (each for each in self.with_data if len(self.entities[each].attributes) == 1):
            useful, attribute = self.standing(name) is Standing.USEFUL, self.attribute(name)
            labels = [each for each in self.entities[name].aliases if not _CODE.fullmatch(each)]
            forms += [
                Form(name, label, None, useful) for label in (name, without_unit(name), *labels)
            ]
            if attribute and len(attribute.levels) <= _MOST_LEVELS:
                spoken = (
                    each for each in _spoken_levels(attribute) if not _CODE.fullmatch(each[0])
                )
                forms += [Form(name, text, level, useful) for text, level in spoken]
        return Meanings(forms)

    def prepare(self) -> None:
        """Builds the indexes ahead of need."""
        _ = self._labels, self.levels, self._by_spelling
        self.meanings.prepare()

    def meant(self, typed: str, cues: Cues = _NO_CUES) -> list[Candidate]:
        """What `typed` may name by its spelling, as a level, or by its meaning; the best first."""
        if name := self.spelt(typed):
            return [Candidate(name, 1)]
        if level := self.levels.get(singular(" ".join(keys(typed)))):
            return [Candidate(level[1], 1, level[0])]
        match = self._whole_match(typed)
        names = tuple(filter(self.standing, match.names if match else ()))
        if (len(names) == 1 and match and match.score.share == 1) or self.threshold > RELATED:
            return [Candidate(name, 1 / len(names)) for name in names]
        in_part = () if typed.isupper() and match and match.score.share < 0.5 else names
        found = self.meanings.candidates(typed, cues._replace(spelt_in_part=in_part))
        classes = [name for name in in_part if self.entities[name].attributes[1:]]
        return (
            [Candidate(name, 1 / len(names)) for name in classes]
            if len(classes) == len(in_part) > 0
            else found
        )

    def narrowed(self, first: str, second: str) -> str | None:
        """What two names mean together: the budget of the film, the temperature of step 1."""
        shared = set(self.entities[first].attributes).intersection(self.entities[second].attributes)
        for name in (first, second):
            if shared and len(shared) == len(self.entities[name].attributes):
                return name
        return shared.pop() if len(shared) == 1 else None

    def near(self, typed: str) -> tuple[str, ...]:
        """A few names to offer in place of one that is of no use; none if all are far."""
        useful = (name for name in self.with_data if self.standing(name) is Standing.USEFUL)
        scores = {name: kinship(typed, name) for name in useful if name != typed}
        return tuple(
            sorted(filter(scores.get, scores), key=lambda name: -scores[name])[:_MOST_NEAR]
        )


def _spelling(label: str) -> str:
    return fold(spaced(label)).replace("_", " ")


def _spoken_levels(attribute: Attribute) -> list[tuple[str, str]]:
    """Each way to say a level, with the level."""
    levels = [level for level, _ in attribute.levels]
    is_sex = sorted(map(fold, levels)) == sorted(_SEXES)
    written_out = [(_SEXES[fold(level)], level) for level in levels] if is_sex else []
    return [(level, level) for level in levels] + written_out
