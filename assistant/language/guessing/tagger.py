"""The learned model: what a line asks for, and the part that each of its words plays.

One encoder answers both, as in Chen et al. 2019 (arXiv 1902.10909). benchmarks/language_model
trains it.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

import numpy as np

from assistant.language.encoder.transformer import (
    MOST_PIECES,
    Vectors,
    adapter,
    encoder,
    softmax,
)
from assistant.language.encoder.word_pieces import Span, word_spans
from assistant.model.questions import Asking

STAGES = (None, Asking.CONFIRM, Asking.PLACE, Asking.JUDGE)


class Clue(IntEnum):
    """What the lexicon knows of a word."""

    NOTHING = 0
    NAME = 1
    LEVEL = 2


class Slot(StrEnum):
    """The part that some words play. The values mark them in the training sentences."""

    CAUSE = "c"
    EFFECT = "e"
    NAME = "n"
    VALUE = "v"
    NEW_NAME = "new"
    FILE = "f"
    MEASURE = "u"
    LAG = "lag"


NAMING = (Slot.CAUSE, Slot.EFFECT, Slot.NAME)
TAGS = (None, *((slot, opens) for slot in Slot for opens in (True, False)))
"""A word is outside every slot, opens one, or continues it."""


class Mention(NamedTuple):
    slot: Slot
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Tagging:
    intents: dict[str, float]
    """The probability of each label of the training sentences, the likeliest first."""
    details: dict[str, str]
    """For each intent that has variants, the likeliest: "above" for a filter."""
    mentions: tuple[Mention, ...]


def tag(text: str, hints: Mapping[Span, Clue], asking: Asking | None) -> Tagging | None:
    """None for a line that is empty, or longer than the encoder can read."""
    spans = word_spans(text)
    pieces, owners = encoder().pieces.encode([text[start:end] for start, end in spans])
    if not spans or len(pieces) > MOST_PIECES:
        return None
    weights, labels = adapter("sentences")
    intents, variants = labels["intents"], labels["variants"]
    hinted = [*(hint_at(span, hints) for span in spans), Clue.NOTHING]
    inputs = encoder().embed(pieces) + weights["hints"][[hinted[owner] for owner in owners]]
    inputs += weights["stages"][STAGES.index(asking) if asking in STAGES else 1]
    states = encoder().run([inputs], weights)[0]

    def scores(head: str, vectors: Vectors) -> Vectors:
        found: Vectors = vectors @ weights[f"{head}.weight"].T + weights[f"{head}.bias"]
        return found

    whole = states.mean(0)
    shares = dict(zip(intents, softmax(scores("intent", whole)).tolist(), strict=True))
    ranked = (variants[each].partition(".") for each in np.argsort(scores("detail", whole)))
    first_pieces = [owners.index(word) for word in range(len(spans))]
    tags = softmax(scores("tag", states[first_pieces]))
    return Tagging(
        dict(sorted(shares.items(), key=lambda each: -each[1])),
        {intent: detail for intent, _, detail in ranked},
        _mentions(text, spans, tags),
    )


def hint_at(word: Span, hints: Mapping[Span, Clue]) -> Clue:
    return next((hint for (start, end), hint in hints.items() if start <= word[0] < end), Clue(0))


def _mentions(text: str, words: list[Span], tags: Vectors) -> tuple[Mention, ...]:
    """First where the stretches are, then the part that each plays, by the vote of its words."""
    opening, continuing = tags[:, 1::2], tags[:, 2::2]
    stretches: list[list[int]] = []
    for at in np.flatnonzero(tags[:, 0] < 0.5).tolist():
        follows = bool(stretches) and stretches[-1][-1] == at - 1
        if follows and continuing[at].sum() > opening[at].sum():
            stretches[-1].append(at)
        else:
            stretches.append([at])
    found = []
    for stretch in stretches:
        slot = list(Slot)[(opening[stretch] + continuing[stretch]).sum(0).argmax()]
        start, end = words[stretch[0]][0], words[stretch[-1]][1]
        found.append(Mention(slot, start, end, text[start:end]))
    return tuple(found)
