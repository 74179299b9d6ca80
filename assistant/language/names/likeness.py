"""Scores the stretches of a line against labels that they resemble."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from string import digits
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from assistant.language.lexing.words import label_words
from assistant.language.names.label_index import GLUE, Label, Labels, singular

RELATED = 0.85
"""The likeness of "temp" to "temperature", of "bake" to "baking", of "BMI" to its words."""
_PART = 0.85  # what a name scores when almost none of it is typed
_ENDING = re.compile(r"(?<=...)(?:ing|ed|e|y)$|(?<=.....)(?:ion|ity|al|ness)$")
_AKIN = 75
_LABELS_PER_WORD = 60
_MOST_LABELS = 400

_Alike = dict[str, float]
"""How like a typed word each word of the labels is."""


class Score(NamedTuple):
    likeness: float
    """How well the typed words are spelt."""
    share: float
    """How much of the label they cover."""

    @property
    def overall(self) -> float:
        return min(self.likeness, _PART + (1 - _PART) * self.share)


def resemblances(
    words: Sequence[str], fixed: Sequence[bool], labels: Labels, threshold: float
) -> Iterator[tuple[int, int, str, Score]]:
    """Start, end, entity and score, for labels misspelt, in another order or typed in part.

    A `fixed` word belongs to the language, so it is taken for no slip or abbreviation.
    """
    alike = [_alike(word, sure, labels, threshold) for word, sure in zip(words, fixed, strict=True)]
    _join_neighbours(words, alike, labels)
    places = defaultdict(list)
    for position, likenesses in enumerate(alike):
        for word in likenesses:
            places[word].append(position)
    for label in _candidates([word for word in places if word not in GLUE], labels):
        parts = [singular(word) for word in label.words]
        for start in {position for part in parts for position in places.get(part, ())}:
            for end, score in _runs(parts, words, alike, start):
                if score.overall >= threshold and (score.likeness == 1 or score.share >= 0.5):
                    yield start, end, label.name, score
    for position, word in enumerate(words):
        if not fixed[position] and word not in labels.holding and threshold <= RELATED:
            for name in labels.initials.get(word, ()):
                yield position, position + 1, name, Score(RELATED, 1)


def kinship(typed: str, name: str) -> float:
    """How near a name is to one that matched nothing. 0 unless some word of theirs is akin."""
    ours, theirs = (
        [word for word in label_words(each) if word not in GLUE and word[0].isalpha()]
        for each in (typed, name)
    )
    akin = sum(any(_akin(word, other) for other in theirs) for word in ours)
    return akin and akin + fuzz.ratio(" ".join(ours), " ".join(theirs)) / 100


def _akin(word: str, other: str) -> bool:
    """Equal but for a number, an ending or a slip or two."""
    short, long = sorted((word.rstrip(digits), other.rstrip(digits)), key=len)
    if len(short) < 4:
        return short == long
    return long.startswith(short) or fuzz.ratio(short, long) >= _AKIN


def _candidates(words: list[str], labels: Labels) -> list[Label]:
    """The rarest words say most about which label is meant."""
    rarest = sorted((labels.holding[word] for word in words), key=len)
    found = {label: None for holding in rarest for label in holding[:_LABELS_PER_WORD]}
    return list(found)[:_MOST_LABELS]


def _alike(typed: str, fixed: bool, labels: Labels, threshold: float) -> _Alike:
    """Digits, short words and first letters must be equal: p1 is not p10, nor height weight."""
    word = singular(typed)
    alike = {word: 1.0} if word in labels.holding else {}
    if fixed or len(typed) < 3 or not typed.isalpha():
        return alike
    others = labels.starting.get(word[0], [])
    for other, _, _ in process.extract(word, others, scorer=fuzz.ratio, score_cutoff=50, limit=12):
        shortened = other.startswith(word) and word not in alike and len(word) > 3
        if shortened or _ENDING.sub("", word) == _ENDING.sub("", other):
            alike.setdefault(other, RELATED)
        elif word not in alike and (likeness := _spelling(word, other)) >= threshold:
            alike[other] = likeness
    return alike


def _spelling(typed: str, word: str) -> float:
    """A second slip counts for more than the first, so that only a long word can bear it."""
    slips = OSA.distance(typed, word)
    return 1 - (slips + 0.5 * (slips > 1)) / max(len(typed), len(word))


def _join_neighbours(words: Sequence[str], alike: list[_Alike], labels: Labels) -> None:
    """Lets "per capita" meet "percapita", and "gestation length" meet "gestationlen"."""
    for position, (first, second) in enumerate(pairwise(words)):
        joined = singular(first + second)
        if not (1 < len(first) < 30 and 1 < len(second) < 30 and joined.isalpha()):
            continue
        cuts = [joined, *(joined[:cut] for cut in range(len(joined) - 1, len(first) + 2, -1))]
        if word := next((cut for cut in cuts if cut in labels.holding), None):
            alike[position][word] = alike[position + 1][word] = 1 if word == joined else RELATED


def _runs(
    parts: Sequence[str], words: Sequence[str], alike: Sequence[_Alike], start: int
) -> Iterator[tuple[int, Score]]:
    """The stretches from `start` in which every word is one of a label's `parts`."""
    telling = {part for part in parts if part not in GLUE and part[0].isalnum()} or set(parts)
    met: dict[str, str] = {}
    likenesses = []
    for position in range(start, min(len(words), start + 2 * len(parts) + 2)):
        word = words[position]
        likeness, part = max((alike[position].get(part, 0), part) for part in parts)
        if likeness and part in telling and met.get(part) != word:
            met[part] = word
            likenesses.append(likeness)
            if len(met) == len(telling) or any(each[1:] and each[0].isalpha() for each in met):
                yield (
                    position + 1,
                    Score(sum(likenesses) / len(likenesses), len(met) / len(telling)),
                )
        elif not met or not (word in GLUE or (likeness and part not in telling)):
            return
