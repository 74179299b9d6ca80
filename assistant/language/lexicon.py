"""Matches what the expert types against the names of a knowledge base."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from assistant.language.words import fold, keys, label_words
from assistant.model.survey import Entity, Survey

DEFAULT_THRESHOLD = 0.75
"""The paper's alpha: how alike a typed name and a label must be, from 0 to 1."""

_GLUE = frozenset(["", "of", "the", "in", "per", "at", "for", "de", "a", "an", "/", "has", "is"])
_ENDING = re.compile(r"(?<=...)(?:ing|ed|e|ion|ity|al|y|ness)$")
_RELATED = 0.85  # the likeness of "temp" to "temperature", and of "bake" to "baking"
_PART = 0.85  # what a name scores when almost none of it is typed
_TIE = 0.11
_LABELS_PER_WORD = 60
_MOST_OFFERED = 5


class Match(NamedTuple):
    start: int
    end: int
    names: tuple[str, ...]
    """The best first. More than one is a near tie."""
    likeness: float
    """How well the typed words are spelt."""
    whole: bool
    """No word of the label was left out."""


class _Label(NamedTuple):
    name: str
    words: tuple[str, ...]


class _Score(NamedTuple):
    likeness: float
    share: float


def singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word[-2] == "s":
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "ches", "shes", "xes")) else word[:-1]


def _run_together(words: Iterable[str]) -> str:
    """Lets "step 1" meet "step1", but never "step 1 2" meet "step 12"."""
    joined = ""
    for word in words:
        joined += " " + word if word[:1].isdigit() and joined[-1:].isdigit() else word
    return singular(joined)


class Lexicon:
    """The names of one survey. Its indexes are built when they are first needed."""

    def __init__(self, survey: Survey | None, threshold: float = DEFAULT_THRESHOLD) -> None:
        self.survey = survey
        self.threshold = threshold
        self.entities: dict[str, Entity] = survey.entity if survey else {}

    @cached_property
    def _standing(self) -> dict[str, int]:
        """2 for an entity with a useful attribute, 1 with any attribute; others are absent."""
        useful = set(self.survey.useful if self.survey else ())
        return {
            name: 1 if useful.isdisjoint(entity.attributes) else 2
            for name, entity in self.entities.items()
            if entity.attributes
        }

    def standing(self, name: str) -> int:
        return self._standing.get(name, 0)

    @cached_property
    def ranked(self) -> list[str]:
        return sorted(self.entities, key=lambda name: -self.standing(name))

    @cached_property
    def levels(self) -> dict[str, tuple[str, str]]:
        """The attribute and the level that a typed value stands for."""
        attributes = self.survey.attributes if self.survey else ()
        return {
            " ".join(keys(level)): (attribute.name, level)
            for attribute in reversed(attributes)
            if attribute.set_aside is None
            for level, _ in attribute.levels
        }

    @cached_property
    def _labels(self) -> list[_Label]:
        return [
            _Label(name, words)
            for name in self.ranked
            for words in dict.fromkeys(map(label_words, (name, *self.entities[name].aliases)))
            if words
        ]

    @cached_property
    def _spelt(self) -> dict[str, list[str]]:
        spelt = defaultdict(list)
        for name, words in self._labels:
            spelt[_run_together(words)].append(name)
        return dict(spelt)

    @cached_property
    def _longest(self) -> dict[str, int]:
        """The length of the longest label that starts with each pair of letters."""
        longest: dict[str, int] = {}
        for key in self._spelt:
            longest[key[:2]] = max(len(key), longest.get(key[:2], 0))
        return longest

    @cached_property
    def _holding(self) -> dict[str, list[_Label]]:
        holding = defaultdict(list)
        for label in self._labels:
            for word in label.words:
                holding[singular(word)].append(label)
        return dict(holding)

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        by_start = defaultdict(list)
        for word in self._holding:
            if word.isalpha() and len(word) > 3:
                by_start[word[0]].append(word)
        return dict(by_start)

    def spelt_out(self, words: Sequence[str], start: int) -> Iterator[Match]:
        """The labels that are typed in full, from `start` on."""
        for end in range(start + 1, len(words) + 1):
            key = _run_together(words[start:end])
            if len(key) > max(2, self._longest.get(key[:2], 0)):
                return
            if key in self._spelt and words[start]:
                scores = dict.fromkeys(self._spelt[key], _Score(1, 1))
                yield self._match(start, end, scores)

    def resembled(self, words: Sequence[str], fixed: Sequence[bool]) -> list[Match]:
        """The labels that are misspelt, in another order, or typed in part.

        A `fixed` word is a word of the language, so it is taken for no slip or abbreviation.
        """
        alike = [self._alike(word, sure) for word, sure in zip(words, fixed, strict=True)]
        self._join_neighbours(words, alike)
        places = defaultdict(list)
        for position, likenesses in enumerate(alike):
            for word in likenesses:
                places[word].append(position)
        labels = {
            label: None
            for word in places
            if word not in _GLUE
            for label in self._holding[word][:_LABELS_PER_WORD]
        }
        spans: dict[tuple[int, int], dict[str, _Score]] = defaultdict(dict)
        for label in labels:
            parts = [singular(word) for word in label.words]
            for start in {position for part in parts for position in places.get(part, ())}:
                for end, score in _runs(parts, words, alike, start):
                    if _overall(score) >= self.threshold:
                        scores = spans[start, end]
                        scores[label.name] = max(score, scores.get(label.name, score))
        return [self._match(start, end, scores) for (start, end), scores in sorted(spans.items())]

    def _alike(self, typed: str, fixed: bool) -> dict[str, float]:
        """Digits and short words must be equal: p1 is not p10."""
        word = singular(typed)
        alike = {word: 1.0} if word in self._holding else {}
        if fixed or len(typed) < 4 or not typed.isalpha():
            return alike
        others = self._by_start.get(word[0], [])
        for other, _, _ in process.extract(
            word, others, scorer=fuzz.ratio, score_cutoff=50, limit=12
        ):
            related = _ENDING.sub("", word) == _ENDING.sub("", other)
            if related or (other.startswith(word) and not alike):
                alike.setdefault(other, _RELATED)
            elif word not in alike and (likeness := _likeness(word, other)) >= self.threshold:
                alike[other] = likeness
        return alike

    def _join_neighbours(self, words: Sequence[str], alike: list[dict[str, float]]) -> None:
        """Lets "per capita" meet "percapita", and "gestation length" meet "gestationlen"."""
        for position, (first, second) in enumerate(zip(words, words[1:], strict=False)):
            joined = singular(first + second)
            if len(first) < 2 or len(second) < 2:
                continue
            for cut in range(len(joined), len(first) + 1, -1):
                if joined[:cut] in self._holding and (cut == len(joined) or cut > len(first) + 2):
                    likeness = 1.0 if cut == len(joined) else _RELATED
                    alike[position][joined[:cut]] = alike[position + 1][joined[:cut]] = likeness
                    break

    def _match(self, start: int, end: int, scores: dict[str, _Score]) -> Match:
        def merit(name: str) -> float:
            likeness, share = scores[name]
            return 2 * likeness + 0.2 * (share == 1) + 0.1 * share + 0.25 * self.standing(name)

        ranked = sorted(scores, key=lambda name: (-merit(name), -self._coverage(name)))
        distinct: dict[object, str] = {}
        for name in ranked:
            if merit(name) > merit(ranked[0]) - _TIE:
                distinct.setdefault(self._meaning(name), name)
        best = scores[ranked[0]]
        names = tuple(distinct.values())[:_MOST_OFFERED]
        return Match(start, end, names, best.likeness, best.share == 1)

    def _coverage(self, name: str) -> int:
        attribute = self.survey.attribute.get(name) if self.survey else None
        return attribute.count if attribute else 0

    def _meaning(self, name: str) -> object:
        """Entities that stand for the same attributes are not worth choosing between."""
        return frozenset(self.entities[name].attributes) or fold(name)

    def lookup(self, typed: str) -> tuple[str, ...]:
        """The entities that the whole of `typed` names, the best first."""
        if typed in self.entities:
            return (typed,)
        words = keys(typed)
        found = [*self.spelt_out(words, 0), *self.resembled(words, [False] * len(words))]
        return next((each.names for each in found if each.end - each.start == len(words)), ())

    def narrowed(self, first: str, second: str) -> str | None:
        """What two names mean together: the budget of the film, the temperature of step 1."""
        shared = set(self.entities[first].attributes) & set(self.entities[second].attributes)
        for name in (second, first):
            if shared and shared == set(self.entities[name].attributes):
                return name
        return shared.pop() if len(shared) == 1 else None

    def near(self, typed: str) -> tuple[str, ...]:
        """A few names to offer in place of one that is of no use."""
        names = [name for name in self.ranked if self.standing(name) == 2 and name != typed]
        nearest = process.extract(typed, names, scorer=fuzz.WRatio, processor=fold, limit=3)
        return tuple(name for name, _, _ in nearest)


def _likeness(typed: str, word: str) -> float:
    """Two slips are allowed only in a long word: "bakery" is nearer "baker" than it looks."""
    slips = OSA.distance(typed, word)
    return 1 - (slips + 0.5 * (slips > 1)) / max(len(typed), len(word))


def _overall(score: _Score) -> float:
    return min(score.likeness, _PART + (1 - _PART) * score.share)


def _runs(
    parts: Sequence[str], words: Sequence[str], alike: Sequence[dict[str, float]], start: int
) -> Iterator[tuple[int, _Score]]:
    """The stretches from `start` in which every word is one of a label's `parts`."""
    telling = {part for part in parts if part not in _GLUE and part.isalnum()} or set(parts)
    met: dict[str, str] = {}
    likenesses = []
    for position in range(start, min(len(words), start + 2 * len(parts) + 2)):
        word = words[position]
        likeness, part = max((alike[position].get(part, 0), part) for part in parts)
        if likeness and part in telling and met.get(part) != word:
            met[part] = word
            likenesses.append(likeness)
            if any(len(each) > 1 and each[0].isalpha() for each in met) or len(met) == len(telling):
                yield (
                    position + 1,
                    _Score(sum(likenesses) / len(likenesses), len(met) / len(telling)),
                )
        elif not met or not (word in _GLUE or (likeness and part not in telling)):
            return
