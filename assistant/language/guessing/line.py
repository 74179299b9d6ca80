"""A tagged line, and what its mentions may name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from math import prod

from assistant.language.encoder.word_pieces import Span
from assistant.language.guessing.mentions import mended
from assistant.language.guessing.tagger import NAMING, Hint, Mention, Slot, Tagging, tag
from assistant.language.lexing.tokens import Lattice, Piece
from assistant.language.lexing.words import keys, spoken_number
from assistant.language.names.by_meaning import Candidate
from assistant.language.names.lexicon import Lexicon
from assistant.language.names.short_forms import numbers_in
from assistant.model.acts import ANALYSES, Act
from assistant.model.questions import Question

UNACCOUNTED = 0.5
"""A reading is this much less probable for each mention that it leaves out."""
_QUOTES = "\"'“”‘’` "
_BEFORE_ITS_TIME = 0.2
"""A finding is this much less likely to be asked about while there is none."""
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
        """The last, as the units of "from pounds to kilograms"."""
        return next((each.text.strip(_QUOTES) for each in self.mentions(slot)[::-1]), "")

    @property
    def named(self) -> list[Mention]:
        return self.mentions(*NAMING)

    @property
    def levels(self) -> list[Mention]:
        return [each for each in self.mentions(Slot.VALUE) if spoken_number(each.text) is None]

    @property
    def figures(self) -> list[Mention]:
        return [each for each in self.mentions(Slot.VALUE) if spoken_number(each.text) is not None]

    @property
    def pointed_at(self) -> tuple[str, ...]:
        return self.situation.recent if _POINTS_BACK.search(self.text) else ()

    def unread_names(self, acts: Sequence[Act]) -> list[str]:
        """The names typed in full that neither the acts, the question nor a mention explain."""
        question, hypothesis = self.situation.question, self.situation.hypothesis
        explained = {name for act in (*acts, hypothesis) if act for name in act.mentioned}
        explained.update(question.names if question else ())
        return [
            piece.names[0]
            for (start, end), piece in whole_names(self.lattice).items()
            if explained.isdisjoint(piece.names)
            if not any(start < each.end and each.start < end for each in self.tagging.mentions)
        ]

    def candidates(self, mention: Mention) -> list[Candidate]:
        typed = mention.text.strip(_QUOTES)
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


def read_line(text: str, lattice: Lattice, lexicon: Lexicon, situation: Situation) -> Line | None:
    """None if the model cannot read it."""
    levels = (token for row in lattice.tokens for token in row if "LEVEL" in token.kinds)
    hints = {lattice.span(each): Hint.NAME for each in lattice.names}
    hints |= {lattice.span(each): Hint.LEVEL for each in levels}
    if (
        tagging := tag(text, hints, situation.question.kind if situation.question else None)
    ) is None:
        return None
    mentions = mended(text, tagging.mentions, list(whole_names(lattice)))
    intents = tagging.intents
    if situation.hypothesis is None and not any(each.slot is Slot.EFFECT for each in mentions):
        weights = {
            key: share * (_BEFORE_ITS_TIME if key in ANALYSES else 1)
            for key, share in intents.items()
        }
        total = sum(weights.values())
        intents = {
            key: weights[key] / total for key in sorted(weights, key=lambda key: -weights[key])
        }
    return Line(text, Tagging(intents, tagging.details, mentions), lattice, lexicon, situation)


def whole_names(lattice: Lattice) -> dict[Span, Piece]:
    return {lattice.span(piece): piece for piece in lattice.names if piece.whole}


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
