"""A tagged line, and what its mentions may name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from math import prod

from assistant.language.guessing.tagger import Mention, Slot, Tagging
from assistant.language.lexing.tokens import Lattice
from assistant.language.lexing.words import keys, spoken_number
from assistant.language.names.by_meaning import Candidate
from assistant.language.names.lexicon import Lexicon
from assistant.language.names.short_forms import numbers_in
from assistant.model.acts import Act
from assistant.model.questions import Question

UNACCOUNTED = 0.5
"""A reading is this much less probable for each mention that it leaves out."""
_RIVALS = 3
_MOST_COMBINATIONS = 60
_POINTS_BACK = re.compile(r"(?i)\b(it|them|they|that|this|these|those)\b")


@dataclass(frozen=True)
class Situation:
    """What has gone before a line."""

    question: Question | None = None
    recent: tuple[str, ...] = ()
    """The names last spoken of, which "it" and "them" stand for."""
    hypothesis: Act | None = None

    @property
    def focus(self) -> tuple[str, ...]:
        return (*(self.hypothesis.mentioned if self.hypothesis else ()), *self.recent)


@dataclass(frozen=True)
class Line:
    text: str
    tagging: Tagging
    lattice: Lattice
    lexicon: Lexicon
    situation: Situation
    _candidates: dict[str, list[Candidate]] = field(default_factory=dict)

    def mentions(self, *slots: Slot) -> list[Mention]:
        return [each for each in self.tagging.mentions if each.slot in slots]

    def typed(self, slot: Slot) -> str:
        return next((each.text.strip("\"'“”‘’` ") for each in self.mentions(slot)), "")

    @property
    def named(self) -> list[Mention]:
        return self.mentions(Slot.CAUSE, Slot.EFFECT, Slot.NAME)

    @property
    def levels(self) -> list[Mention]:
        return [each for each in self.mentions(Slot.VALUE) if spoken_number(each.text) is None]

    @property
    def figures(self) -> list[Mention]:
        return [each for each in self.mentions(Slot.VALUE) if spoken_number(each.text) is not None]

    @property
    def pointed_at(self) -> tuple[str, ...]:
        return self.situation.recent if _POINTS_BACK.search(self.text) else ()

    def has(self, *terminals: str) -> bool:
        """Whether a phrase of the grammar is in the line."""
        found = (token.kinds for row in self.lattice.tokens for token in row)
        return any(terminal in kinds for kinds in found for terminal in terminals)

    def candidates(self, mention: Mention) -> list[Candidate]:
        typed = mention.text.strip("\"'“”‘’` ")
        if typed not in self._candidates:
            after = " ".join(keys(self.text[mention.end :])[:3])
            numbers = numbers_in(f"{typed} {after}") or numbers_in(self.text)
            found = self.lexicon.meant(typed, self.situation.focus, numbers)
            self._candidates[typed] = found[:_RIVALS]
        return self._candidates[typed]

    def linked(self, mentions: Sequence[Mention]) -> Iterator[tuple[list[Candidate], float]]:
        """The likeliest ways to give each mention an entity, with their probabilities."""
        ways = islice(product(*map(self.candidates, mentions)), _MOST_COMBINATIONS)
        weighed = [(list(way), prod(each.probability for each in way)) for way in ways]
        possible = [each for each in weighed if _has_two_ends(mentions, each[0])]
        # What the impossible ways held goes to the others, but not what no name matched.
        lost = sum(share for _, share in weighed) - sum(share for _, share in possible)
        for way, share in sorted(possible, key=lambda each: -each[1])[:_RIVALS]:
            yield way, share / max(1 - lost, 0.05)


def _has_two_ends(mentions: Sequence[Mention], way: Sequence[Candidate]) -> bool:
    """An effect is not its own cause."""
    pairs = list(zip(mentions, way, strict=True))
    effects = {each.name for mention, each in pairs if mention.slot is Slot.EFFECT}
    return effects.isdisjoint(
        each.name for mention, each in pairs if mention.slot is not Slot.EFFECT
    )


def names_of(candidates: Sequence[Candidate]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.name for each in candidates))


Proposals = Iterator[tuple[tuple[Act, ...], float]]
"""The ways to fill one intent, each with its probability given that intent."""
