"""Matches words to attributes by what they mean: "death toll", "heavier", "the females"."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from assistant.language.encoder.transformer import Vectors, adapter, encoder, softmax, unit_length
from assistant.language.names.short_forms import is_short_for, matched, numbers_in, telling_words

NO_MATCH = 0.27
"""The likeness that unrelated words seldom pass. Every name competes with it."""
SPREAD = 0.055
"""A name that is this much less alike is e times less probable."""
_HOPELESS = 0.1
_SHORTENED = 0.72
"""The likeness of an abbreviation, of which the encoder can make little."""
_SYNONYMOUS = 0.56
"""Most pairs of related but different quantities are less alike than this."""
_REWORDED = 0.8
"""The likeness of the same thing in other words: "health spending", "health expenditure"."""
_CONTEXT = 0.6
"""The weight of the words around a mention, which tell "lighter" babies from lighter mothers."""

# What is added to a likeness, or taken from it, to settle near ties.
_OTHER_NUMBER, _IN_PART, _IN_FOCUS, _A_LEVEL, _SET_ASIDE = 0.3, 0.1, 0.07, 0.05, 0.12

# These bound the time that a line takes, and the memory.
_MOST_ENCODED, _SHORTLIST, _MOST_WORDS, _MOST_KEPT = 500, 8, 4, 20_000

_GENERAL = frozenset(
    {"size", "level", "levels", "status", "rate", "score", "count", "amount", "toll"}
)
_OPPOSING = ("un", "in", "il", "im", "non", "dis", "fe", "wo")
_encoded: dict[str, dict[str, Vectors]] = defaultdict(dict)


class Cues(NamedTuple):
    """What else is known of some typed words."""

    focus: tuple[str, ...] = ()
    """The names under study or last spoken of."""
    numbers: frozenset[str] = frozenset()
    """Those that stand near: the year of "earned more in 78"."""
    surroundings: str = ""
    spelt_in_part: tuple[str, ...] = ()
    """The entities that have the words as part of a label."""


class Overlap(Enum):
    CLEAN = auto()
    SAYS_MORE = auto()
    """The words add to the label, and may be something else: "weight change" for weight."""
    AKIN = auto()
    """They are near in meaning, but so are weight and height."""
    CLASHES = auto()
    """They have its noun with another qualifier: "room temperature" for oven temperature."""


class Form(NamedTuple):
    """One way to speak of an entity: a label, or a level of it."""

    name: str
    text: str
    level: str | None = None
    useful: bool = True

    @property
    def numbers(self) -> frozenset[str]:
        """A shorter label does not shed the year of its entity."""
        return numbers_in(self.text if self.level else self.name)


class Candidate(NamedTuple):
    name: str
    probability: float
    level: str | None = None
    """The level that the words name, if they name the attribute through one."""
    overlap: Overlap = Overlap.CLEAN


class Meanings:
    def __init__(self, forms: Iterable[Form]) -> None:
        self._forms = [form for form in dict.fromkeys(forms) if telling_words(form.text)]

    def prepare(self) -> None:
        """Does ahead of time the work that the first line would do."""
        adapter("names")
        _ = self._outline, self._holding, self._initialled

    def candidates(self, typed: str, cues: Cues) -> list[Candidate]:
        """The likeliest first."""
        if not telling_words(typed) or not self._forms:
            return []
        alone, in_context = typed_vectors([typed, cues.surroundings or typed])
        ours = unit_length(alone + _CONTEXT * in_context)
        forms = self._shortlist(typed, ours, cues.focus + cues.spelt_in_part)
        dated = {phrase_of(form.text) for form in forms if _has_its_number(form, cues)}
        best: dict[str, tuple[float, float, Form]] = {}
        for form, vector in zip(forms, _vectors([form.text for form in forms]), strict=True):
            cosine = round(float(ours @ vector), 3)
            likeness = _likeness(typed, form, cosine) + _IN_PART * (form.name in cues.spelt_in_part)
            likeness -= _OTHER_NUMBER * (
                phrase_of(form.text) in dated and not _has_its_number(form, cues)
            )
            likeness += _IN_FOCUS * (form.name in cues.focus)
            if likeness > best.get(form.name, (_HOPELESS,))[0]:
                best[form.name] = likeness, max(cosine, float(alone @ vector)), form
        ranked = sorted(best.values(), key=lambda each: -each[0])
        shares = softmax(np.array([*(each[0] for each in ranked), NO_MATCH], np.float32) / SPREAD)
        return [
            Candidate(form.name, share, form.level, _overlap(typed, form, cosine))
            for (_, cosine, form), share in zip(ranked, shares.tolist(), strict=False)
        ]

    def _shortlist(self, typed: str, meaning: Vectors, focus: Collection[str]) -> list[Form]:
        """Among many, only the nearest and those with a like word are worth comparing."""
        if len(self._forms) <= 2 * _SHORTLIST:
            return self._forms
        words = telling_words(typed)[:_MOST_WORDS]
        nearness = self._outline @ (meaning if self._is_small else _rough_vector(typed))
        for word in words:
            holding = self._holding.get(word[0], {})
            for other in (
                each for each in holding if is_short_for(word, each) or is_short_for(each, word)
            ):
                nearness[holding[other]] += _IN_PART
        initials = "".join(word[0] for word in words)
        abbreviated = self._holding.get(initials[0], {}).get(initials, []) + self._initialled.get(
            words[0], []
        )
        nearness[abbreviated] += 1
        size = _SHORTLIST * (1 + self._is_small)
        near = [self._forms[at] for at in np.argsort(-nearness, kind="stable")[:size]]
        return near + [form for form in self._forms if form.name in focus][:_SHORTLIST]

    @property
    def _is_small(self) -> bool:
        return len(self._forms) <= _MOST_ENCODED

    @cached_property
    def _outline(self) -> Vectors:
        """The meaning of each form; where they are too many to encode, the sum of its words."""
        texts = [form.text for form in self._forms]
        return np.array(_vectors(texts) if self._is_small else [*map(_rough_vector, texts)])

    @cached_property
    def _holding(self) -> dict[str, dict[str, list[int]]]:
        """The forms that hold each word, by its first letter."""
        found: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for at, form in enumerate(self._forms):
            for word in telling_words(form.text):
                found[word[0]].setdefault(word, []).append(at)
        return found

    @cached_property
    def _initialled(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for at, form in enumerate(self._forms):
            found["".join(word[0] for word in telling_words(form.text))].append(at)
        return found


def _likeness(typed: str, form: Form, cosine: float) -> float:
    ours, theirs = telling_words(typed), telling_words(form.text)
    own_numbers, other_numbers = numbers_in(typed), form.numbers
    if own_numbers and other_numbers and not _agree(own_numbers, other_numbers):
        return 0
    met, covered = matched(ours, theirs)
    if any(all(sum(map(str.isalpha, word)) <= 2 for word in each) for each in (ours, theirs)):
        cosine *= bool(met)  # the encoder finds all short codes alike
    spelling = _SHORTENED * (len(met) / len(ours)) ** 0.5 * (len(covered) / len(theirs)) ** 0.25
    return max(cosine, spelling) - _A_LEVEL * bool(form.level) - _SET_ASIDE * (not form.useful)


def _has_its_number(form: Form, cues: Cues) -> bool:
    return not form.level and _agree(form.numbers, cues.numbers)


def _agree(ours: Collection[str], theirs: Collection[str]) -> bool:
    """A year may be cut to its last two digits."""
    return any(
        a == b or ({len(a), len(b)} == {2, 4} and a[-2:] == b[-2:]) for a in ours for b in theirs
    )


def _overlap(typed: str, form: Form, cosine: float) -> Overlap:
    ours, theirs = telling_words(typed), telling_words(form.text)
    met, covered = matched(ours, theirs)
    short, long = sorted(("".join(ours), "".join(theirs)), key=len)
    if long.removesuffix(short) in _OPPOSING:
        return Overlap.CLASHES
    adds_nothing = all(at in met or word in _GENERAL for at, word in enumerate(ours))
    rewords = cosine > _REWORDED and len(ours) <= len(theirs)
    if not met and cosine < _SYNONYMOUS:
        return Overlap.AKIN
    if not met or adds_nothing or rewords:
        return Overlap.CLEAN
    same_head = len(ours) - 1 in met and len(theirs) - 1 in covered
    return Overlap.CLASHES if same_head and len(covered) < len(theirs) else Overlap.SAYS_MORE


def phrase_of(text: str) -> str:
    """What the encoder is given for a name."""
    return " ".join(telling_words(text))


def typed_vectors(texts: Sequence[str]) -> list[Vectors]:
    """Several take little longer than one, so it pays to ask for all of a line's at once."""
    return _vectors(texts, "names")


def _vectors(texts: Sequence[str], adapted: str = "") -> list[Vectors]:
    """Kept from survey to survey, since most edits leave the labels as they are."""
    phrases, kept = [phrase_of(text) for text in texts], _encoded[adapted]
    found = {phrase: kept[phrase] for phrase in phrases if phrase in kept}
    if new := sorted(set(phrases) - found.keys()):
        vectors = encoder().meanings(new, adapter(adapted)[0] if adapted else None)
        found.update(zip(new, vectors, strict=True))
        if len(kept) < _MOST_KEPT:
            kept.update(found)
    return [found[phrase] for phrase in phrases]


def _rough_vector(text: str) -> Vectors:
    pieces = encoder().pieces_of(phrase_of(text))[1:-1]
    return unit_length(encoder().embed(pieces).sum(0))
