"""Trains the adapter that reads sentences. It takes some minutes on one core.

    python -m benchmarks.language_model.train_sentences [--validate]

With --validate, a tenth of the fields is kept out of training and measured on.
"""

import argparse
import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from assistant.language.encoder.transformer import WEIGHTS, encoder
from assistant.language.encoder.word_pieces import word_spans
from assistant.language.guessing.tagger import STAGES, TAGS, Clue
from benchmarks.language_model.adapted import WIDTH, Adapted
from benchmarks.language_model.examples import Sentence, names_in, sentences, varied

EPOCHS, BATCH, RANK = 11, 32, 24
RATE = 1.5e-3
SMOOTHING = 0.03
"""The share of each label that is spread over all intents, which keeps probabilities modest."""
_UNLABELLED = -100


@dataclass(frozen=True)
class Labels:
    intents: list[str]
    variants: list[str]

    @staticmethod
    def of(found: list[Sentence]) -> "Labels":
        intents = {intent for each in found for intent in each.intents}
        variants = {f"{each.intents[0]}.{each.detail}" for each in found if each.detail}
        return Labels(sorted(intents), sorted(variants))


class Model(Adapted):
    """As the tagger computes it."""

    def __init__(self, labels: Labels) -> None:
        super().__init__(RANK)
        self.trained["hints"] = 0.01 * torch.randn(len(Clue), WIDTH)
        self.trained["stages"] = torch.zeros(len(STAGES), WIDTH)
        sizes = {"intent": len(labels.intents), "detail": len(labels.variants), "tag": len(TAGS)}
        for head, size in sizes.items():
            self.trained[f"{head}.weight"] = 0.02 * torch.randn(size, WIDTH)
            self.trained[f"{head}.bias"] = torch.zeros(size)

    def forward(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        known = self.trained["hints"][batch["hints"]] + self.trained["stages"][batch["stage"]]
        states, whole = self.encode(batch["inputs"] + known, batch["present"])
        whole = self.drop(whole)
        return {
            head: each @ self.trained[f"{head}.weight"].T + self.trained[f"{head}.bias"]
            for head, each in (("intent", whole), ("detail", whole), ("tag", states))
        }


def _encoded(sentence: Sentence, labels: Labels) -> dict[str, Tensor]:
    text = "".join(each.text for each in sentence.stretches)
    ends = list(accumulate(len(each.text) for each in sentence.stretches))
    spans = word_spans(text)
    pieces, owners = encoder().pieces.encode([text[start:end] for start, end in spans])
    homes = [next(at for at, end in enumerate(ends) if start < end) for start, _ in spans]
    hints, tags = [], []
    for at, word in enumerate(owners):
        stretch = sentence.stretches[homes[word]]
        hints.append(stretch.hint if word >= 0 else Clue.NOTHING)
        opens = word <= 0 or (homes[word - 1] != homes[word] and not stretch.continues)
        counts = word >= 0 and owners[at - 1] != word and stretch.known
        tags.append(TAGS.index(stretch.slot and (stretch.slot, opens)) if counts else _UNLABELLED)
    intent = sentence.intents[0]
    variant = f"{intent}.{sentence.detail}"
    return {
        "inputs": torch.from_numpy(encoder().embed(pieces)),
        "present": torch.ones(len(pieces), dtype=torch.bool),
        "hints": torch.tensor(hints),
        "tags": torch.tensor(tags),
        "stage": torch.tensor([STAGES.index(sentence.stage)]),
        "intents": torch.tensor([each in sentence.intents for each in labels.intents]),
        "rivals": torch.tensor([each.startswith(f"{intent}.") for each in labels.variants]),
        "variant": torch.tensor(
            [labels.variants.index(variant) if sentence.detail else _UNLABELLED]
        ),
    }


def _batches(
    found: list[Sentence], labels: Labels, rng: random.Random
) -> Iterator[dict[str, Tensor]]:
    """Sentences of about one length go together, so that little is padding."""
    rows = [_encoded(each, labels) for each in found]
    rows.sort(key=lambda row: len(row["tags"]) + 3 * rng.random())
    starts = range(0, len(rows), BATCH)
    for start in rng.sample(starts, len(starts)):
        yield {
            key: pad_sequence(
                [row[key] for row in rows[start : start + BATCH]],
                True,
                _UNLABELLED * (key == "tags"),
            )
            for key in rows[0]
        }


def _loss(scores: dict[str, Tensor], batch: dict[str, Tensor]) -> Tensor:
    logs = scores["intent"].log_softmax(-1)
    right = logs.masked_fill(~batch["intents"], -1e4).logsumexp(-1)
    intent = -((1 - SMOOTHING) * right + SMOOTHING * logs.mean(-1)).sum()
    rivals = scores["detail"].masked_fill(~batch["rivals"], -1e4)
    detail = functional.cross_entropy(rivals, batch["variant"][:, 0], reduction="sum")
    tags = functional.cross_entropy(
        scores["tag"].flatten(0, 1), batch["tags"].flatten(), reduction="sum"
    )
    return (intent + detail + 0.4 * tags) / BATCH


def _measured(model: Model, found: list[Sentence], labels: Labels) -> str:
    intents = tags = 0
    with torch.no_grad():
        for batch in _batches(found, labels, random.Random(0)):
            scores = model.eval()(batch)
            intents += int(batch["intents"].gather(1, scores["intent"].argmax(1, True)).sum())
            right = (scores["tag"].argmax(-1) == batch["tags"]) | (batch["tags"] == _UNLABELLED)
            tags += int(right.all(1).sum())
    return f"intent {intents / len(found):.1%}, every slot {tags / len(found):.1%}"


def train(validate: bool, epochs: int, output: Path) -> None:
    rng = random.Random(0)
    torch.manual_seed(0)
    found = sentences()
    labels, names = Labels.of(found), names_in(found)
    kept_out = {
        each.topic for each in found if validate and zlib.crc32(each.topic.encode()) % 10 == 3
    }
    unseen = [varied(each, names, rng) for each in found if each.topic in kept_out]
    found = [each for each in found if each.topic not in kept_out]
    # Half of the practice sentences are short answers, which are soon learned.
    marked, practice = (
        [each for each in found if bool(each.topic) is flag] for flag in (True, False)
    )
    share = len(practice) // 2
    model = Model(labels)
    step = model.optimiser(RATE, epochs * -(-(len(marked) + share) // BATCH))
    for epoch in range(epochs):
        lesson = [varied(each, names, rng) for each in marked + rng.sample(practice, share)]
        for batch in _batches(lesson, labels, rng):
            step(_loss(model.train()(batch), batch))
        print(f"epoch {epoch + 1}", _measured(model, unseen, labels) if unseen else "", flush=True)
    model.save(output, intents=labels.intents, variants=labels.variants)


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains the model that reads free sentences.")
    parser.add_argument("--validate", action="store_true", help="measure on fields kept out")
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS / "sentences.npz")
    arguments = parser.parse_args()
    train(arguments.validate, arguments.epochs, arguments.output)


if __name__ == "__main__":
    main()
