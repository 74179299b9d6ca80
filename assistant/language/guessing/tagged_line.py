"""A tagged line, and what its mentions may name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from assistant.language.guessing.mentions import mended, whole_names
from assistant.language.guessing.tagger import NAMING, Clue, Mention, Slot, Tagging, tag
from assistant.language.lexing.tokens import Lattice
from assistant.language.lexing.words import keys, spoken_number
from assistant.language.names.by_meaning import Candidate, Cues, Overlap, typed_vectors
from assistant.language.names.lexicon import Lexicon
from assistant.language.names.short_forms import numbers_in
from assistant.model.acts import ANALYSES, Act
from assistant.model.questions import Question

UNACCOUNTED = 0.5
"""A reading is this much less probable for each mention that it leaves out."""
DOUBTFUL = 0.7
"""A reading with this factor in it is offered early, but is never sure."""
_IDLE = 0.05
"""The least probability that a mention is none."""
_BEFORE_ITS_TIME = 0.2
"""A finding is this much less likely to be asked about while there is none."""
_UNSURE = (Overlap.AKIN, Overlap.CLASHES)
_RIVALS, _BEAM = 3, 6
_QUOTES = "\"'“”‘’` "
_IN_SO_MANY_WORDS = re.compile(
    r"(?i)do(es)? (?!not)[^,;.?]+ cause (?!.* (through|via|by) )[^,;?]+\??"
)
_POINTS_BACK = re.compile(r"(?i)\b(it|them|they|that|this|these|those)\b")

Linking = tuple[tuple[Mention, Candidate], ...]
Proposals = Iterator[tuple[tuple[Act, ...], float]]
"""The ways to fill one intent, each with its probability given that intent."""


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
class TaggedLine:
    text: str
    tagging: Tagging
    lattice: Lattice
    lexicon: Lexicon
    situation: Situation
    _candidates: dict[Mention, list[Candidate]] = field(default_factory=dict)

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
        return [each for each in self.mentions(Slot.VALUE) if each not in self.figures]

    @cached_property
    def figures(self) -> list[Mention]:
        levels = {self.lattice.span(each) for each in self.lattice.of_kind("LEVEL")}
        values = (
            each for each in self.mentions(Slot.VALUE) if (each.start, each.end) not in levels
        )
        return [each for each in values if spoken_number(each.text) is not None]

    @property
    def numbers(self) -> list[float]:
        return [spoken_number(each.text) or 0 for each in self.figures]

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
        if mention not in self._candidates:
            following = " ".join(keys(self.text[mention.end :])[:3])
            numbers = numbers_in(f"{mention.text} {following}") or numbers_in(self.text)
            cues = Cues(self.situation.focus, numbers, self.surroundings(mention))
            found = self.lexicon.meant(mention.text.strip(_QUOTES), cues)
            if mention.slot is Slot.EFFECT:  # of "day 7" and "day 21", the later is the outcome
                found.sort(key=lambda each: (-round(each.probability, 2), -_last_number(each.name)))
            self._candidates[mention] = [
                each._replace(probability=each.probability * DOUBTFUL ** (each.overlap in _UNSURE))
                for each in found[:_RIVALS]
            ]
        return self._candidates[mention]

    def surroundings(self, mention: Mention) -> str:
        """With the two words after it, as far as the next mention or mark."""
        end = min(
            (each.start for each in self.tagging.mentions if each.start >= mention.end),
            default=None,
        )
        following = re.match(r"(?: +[\w'’]+){0,2}", self.text[mention.end : end])
        return mention.text + (following[0] if following else "")

    def rest(self) -> Mention:
        """The words of no mention, for a name that the model missed."""
        ends = [0, *(at for each in self.tagging.mentions for at in (each.start, each.end)), None]
        text = " ".join(
            self.text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)
        )
        return Mention(Slot.NAME, len(self.text), len(self.text), text)

    def linked(self, mentions: Sequence[Mention]) -> list[tuple[Linking, float]]:
        """The likeliest ways to give the mentions entities. One may be left out, at a price."""
        ways: list[tuple[Linking, float]] = [((), 1)]
        for mention in mentions:
            found = self.candidates(mention)
            idle = UNACCOUNTED * max(1 - sum(each.probability for each in found), _IDLE)
            longer = [(way, share * idle) for way, share in ways]
            for way, share in ways:
                # An effect is not its own cause, so the other candidates become likelier.
                taken = {each.name for other, each in way if _are_opposed(mention, other)}
                left = max(1 - sum(each.probability for each in found if each.name in taken), _IDLE)
                longer += [
                    ((*way, (mention, each)), share * each.probability / left)
                    for each in found
                    if each.name not in taken
                ]
            ways = sorted(longer, key=lambda each: -each[1])[:_BEAM]
        return ways


def read_line(
    text: str, lattice: Lattice, lexicon: Lexicon, situation: Situation
) -> TaggedLine | None:
    """None if the model cannot read it."""
    hints = {lattice.span(each): Clue.NAME for each in lattice.names}
    hints |= {lattice.span(each): Clue.LEVEL for each in lattice.of_kind("LEVEL")}
    tagging = tag(text, hints, situation.question.kind if situation.question else None)
    if tagging is None:
        return None
    tagging = replace(tagging, mentions=mended(text, tagging.mentions, lattice))
    if situation.hypothesis is None and all(
        each.slot is not Slot.EFFECT for each in tagging.mentions
    ):
        tagging = _with_no_finding(tagging)
    if _IN_SO_MANY_WORDS.fullmatch(text.strip()):
        others = dict.fromkeys((each for each in tagging.intents if each != "hypothesis"), 0.0)
        tagging = replace(tagging, intents={"hypothesis": 1.0} | others)
    line = TaggedLine(text, tagging, lattice, lexicon, situation)
    loose = [each for each in line.named + line.levels if not lexicon.spelt(each.text)]
    typed_vectors([text for each in loose for text in (each.text, line.surroundings(each))])
    return line


def _with_no_finding(tagging: Tagging) -> Tagging:
    weights = {
        key: share * _BEFORE_ITS_TIME ** (key in ANALYSES) for key, share in tagging.intents.items()
    }
    total = sum(weights.values())
    ranked = sorted(weights, key=lambda key: -weights[key])
    return replace(tagging, intents={key: weights[key] / total for key in ranked})


def _last_number(name: str) -> int:
    return max(map(int, numbers_in(name)), default=0)


def _are_opposed(one: Mention, other: Mention) -> bool:
    return (one.slot is Slot.EFFECT) != (other.slot is Slot.EFFECT)


def names_in(way: Linking, *slots: Slot) -> tuple[str, ...]:
    """Of these slots, or with none given, of all."""
    return tuple({each.name: None for mention, each in way if mention.slot in slots or not slots})
