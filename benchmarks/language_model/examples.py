"""The sentences that the model learns from, and the variations that it sees of each.

A line of sentences/training is "intent.detail | text", where "[c salt]" marks a slot. The
practice batches serve too: their names are found by the lexicon.
"""

import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from assistant.language.guessing.tagger import NAMING, STAGES, Clue, Slot
from assistant.language.parsing.grammar import grammar
from assistant.language.parsing.lattice import scan
from assistant.model.questions import Asking
from benchmarks.language import SENTENCES, Example, batch, lexicon_of

_MARK = re.compile(rf"\[({'|'.join(Slot)}) ([^\]]*)\]")
_WIDER = {
    "filter": ("filter_keep", "filter_drop"),
    "include": ("include", "adjust"),
}
"""The practice batches have fewer labels, so one of theirs may stand for any of several."""
_WITH_VALUES = {"filter", "missing", "cut", "rename", "export", "save", "effect", "multiple"}
_ANSWERS_AN_EDGE = {"hypothesis", "require", "forbid", "order", "reverse", "remove"}
_LISTING = {"set", "only", "exclude", "include", "adjust", "unadjust", "randomised", "missing"}
_CHANGING = {"exclude", "filter_keep", "filter_drop", "only", "adjust", "rescale", "define", "cut"}
_ASKS = re.compile(r"(?i)(do|does|did|is|are|can|could|wh\w+|how)\b(?!')")
_SUFFIXES = ("", "", "", "", " 1974", " 2", "_mm", " pct", " (kg)", "_t0")


@dataclass(frozen=True)
class Stretch:
    text: str
    slot: Slot | None = None
    hint: Clue = Clue.NOTHING
    known: bool = True
    """False where the label does not say whether the words fill a slot."""
    continues: bool = False
    """It is the rest of the slot before it."""


@dataclass(frozen=True)
class Sentence:
    intents: tuple[str, ...]
    """Any one of them is right."""
    detail: str
    stretches: tuple[Stretch, ...]
    stage: Asking | None = None
    topic: str = ""
    """The field that it is about; empty for a practice sentence."""


def sentences() -> list[Sentence]:
    found = [each for path in sorted(SENTENCES.glob("training/*.txt")) for each in _marked(path)]
    batches = [SENTENCES / "canonical.txt", *sorted(SENTENCES.glob("practice-*.txt"))]
    return found + [_practised(example) for path in batches for example in batch(path)]


def _marked(path: Path) -> Iterator[Sentence]:
    topic = path.stem
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("# field: "):
            topic = line.removeprefix("# field: ")
        elif line and not line.startswith("#"):
            label, text = line.split(" | ", 1)
            intent, _, detail = label.partition(".")
            first, *rest = _MARK.split(text)
            stretches = [Stretch(first)]
            for slot, marked, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                stretches += [Stretch(marked, Slot(slot)), Stretch(after)]
            yield Sentence((intent,), detail, tuple(stretches), topic=topic)


def _practised(example: Example) -> Sentence:
    labels = example.label.split(" | ")
    verbs = ["multiple" if " + " in label else label.split()[0] for label in labels]
    head, *fields = labels[0].split(" @")
    given = dict(field.split("=", 1) for field in fields)
    sides = head.partition(" ")[2].split(" > ")
    slots = (Slot.CAUSE, Slot.EFFECT) if len(sides) == 2 else (Slot.NAME,)
    parts = {
        name: slot
        for slot, side in zip(slots, sides, strict=False)
        for name in side.split("; ")
        if name and verbs[0] != "multiple"
    }
    text, stretches, at = example.text, [], 0
    lattice = scan(text, lexicon_of(example.domain), grammar().vocabulary)
    named = [piece for piece in lattice.between(0, len(lattice.words)) if piece.names]
    complete = parts.keys() <= {piece.names[0] for piece in named} and verbs[0] not in _WITH_VALUES
    for piece in named:
        start, end = lattice.words[piece.start].start, lattice.words[piece.end - 1].end
        slot = parts.get(piece.names[0])
        stretches.append(Stretch(text[at:start], known=complete))
        stretches.append(Stretch(text[start:end], slot, Clue.NAME, slot is not None))
        at = end
    detail = given.get("role") or given.get("text", "")
    return Sentence(
        tuple(intent for verb in verbs for intent in _WIDER.get(verb, (verb,))),
        detail if verbs[0] in ("place", "show", "why", "optimise", "retype", "aggregate") else "",
        (*stretches, Stretch(text[at:], known=complete)),
        None if example.stage == "open" else Asking(example.stage),
    )


def names_in(found: list[Sentence]) -> list[str]:
    return sorted({each.text for one in found for each in one.stretches if each.slot is Slot.NAME})


@cache
def _asides() -> dict[str, list[str]]:
    return tomllib.loads((SENTENCES / "training" / "asides.toml").read_text(encoding="utf-8"))


def varied(sentence: Sentence, names: list[str], rng: random.Random) -> Sentence:
    """The same request with other names, manners and punctuation, under another question."""
    intent, stretches = sentence.intents[0], list(sentence.stretches)
    if sentence.topic and intent in _LISTING and rng.random() < 0.2:
        stretches = _with_a_list(stretches, names, rng)
    stretches = [new for old in stretches for new in _varied_stretch(old, names, rng)]
    if not sentence.topic:
        return replace(sentence, stretches=tuple(stretches))
    ending = stretches[-1].text.rstrip(".?")
    mark = stretches[-1].text[len(ending) :]
    if rng.random() < 0.5:
        mark = "" if mark else "?" if _ASKS.match(sentence.stretches[0].text) else "."
    if rng.random() < 0.07:
        ending += rng.choice(_asides()["closings"])
    elif rng.random() < 0.12:
        kind = "reasons" if intent in _CHANGING else "remarks"
        mark = f"{mark or rng.choice(',.')} {rng.choice(_asides()[kind])}"
    stretches[-1] = Stretch(ending + mark)
    if rng.random() < 0.15:
        stretches.insert(0, Stretch(rng.choice(_asides()["openings"]) + " "))
    if rng.random() < 0.2:
        stretches = [replace(each, text=_mistyped(each.text, rng)) for each in stretches]
    stages = STAGES[:-1] if intent in _ANSWERS_AN_EDGE else STAGES
    stage = rng.choice(stages) if rng.random() < 0.35 else None
    return replace(sentence, stretches=tuple(stretches), stage=stage)


def _with_a_list(stretches: list[Stretch], names: list[str], rng: random.Random) -> list[Stretch]:
    at = next((at for at, each in enumerate(stretches) if each.slot is Slot.NAME), None)
    joint = rng.choice((", ", ", ", " and ", " "))
    pairs = [
        (Stretch(name, Slot.NAME), Stretch(joint)) for name in rng.sample(names, rng.randint(1, 3))
    ]
    added = [each for pair in pairs for each in pair]
    return stretches if at is None else stretches[:at] + added + stretches[at:]


def _mistyped(text: str, rng: random.Random) -> str:
    """Without apostrophes, and now and then with a letter lost."""
    inner = [found.start() for found in re.finditer(r"(?<=[a-z]{3})[a-z](?=[a-z]{2})", text)]
    if inner and rng.random() < 0.15:
        at = rng.choice(inner)
        text = text[:at] + text[at + 1 :]
    return text.replace("'", "")


def _varied_stretch(stretch: Stretch, names: list[str], rng: random.Random) -> list[Stretch]:
    """The lexicon finds only some of the names in a line, and some that are not meant."""
    luck = rng.random()
    if stretch.slot in NAMING:
        if luck < 0.15:
            return [replace(stretch, text=_as_a_label(rng.choice(names), rng), hint=Clue.NAME)]
        if luck < 0.2:
            return [replace(stretch, text=rng.choice(names), hint=Clue(rng.random() < 0.6))]
        head, space, tail = stretch.text.rpartition(" ")
        if luck < 0.28 and head:
            first = rng.random() < 0.4
            parts = (head + space, first, False), (tail, not first, True)
            return [
                replace(stretch, text=text, hint=Clue(hinted), continues=later)
                for text, hinted, later in parts
            ]
        return [replace(stretch, hint=Clue.NAME if luck < 0.65 else Clue.NOTHING)]
    if stretch.slot is Slot.VALUE and stretch.text[0].isalpha():
        return [replace(stretch, hint=Clue.LEVEL if luck < 0.55 else Clue(luck < 0.65))]
    if (
        stretch.slot is None
        and (words := list(re.finditer(r"\w{4,}", stretch.text)))
        and luck < 0.04
    ):
        word = rng.choice(words)
        before, after = stretch.text[: word.start()], stretch.text[word.end() :]
        chance = replace(stretch, text=word[0], hint=rng.choice((Clue.NAME, Clue.NAME, Clue.LEVEL)))
        return [replace(stretch, text=before), chance, replace(stretch, text=after)]
    return [stretch]


def _as_a_label(name: str, rng: random.Random) -> str:
    """As the heading of a column might have it."""
    words = name.split()
    if rng.random() < 0.4:
        words = [word[: rng.randint(2, 4)] for word in words]
    label = rng.choice((" ", " ", "_", "")).join(words) + rng.choice(_SUFFIXES)
    return f'"{label}"' if rng.random() < 0.15 else label
