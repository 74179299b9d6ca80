"""Trains the adapter that brings "heavier" near to the heading "weight". It takes a minute.

    python -m benchmarks.language_model.train_names [--validate]

Headings keep the encoder's own vectors, and typed words learn to pick theirs out from all the
others (van den Oord et al. 2018, arXiv 1807.03748). With --validate, a fifth of the headings is
kept out of training and measured on.
"""

import argparse
import random
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from assistant.language.encoder.transformer import WEIGHTS, encoder
from assistant.language.names.by_meaning import SPREAD, phrase_of
from benchmarks.language import SENTENCES
from benchmarks.language_model.adapted import Adapted
from benchmarks.language_model.examples import names_in, sentences

EPOCHS, BATCH, RANK, RATE = 5, 48, 8, 1.5e-3
ANCHOR = 8.0
"""The weight of leaving other names where the encoder put them, so that it forgets nothing."""
_SYNONYMOUS = 0.6
"""Headings more alike than this are no rivals of each other."""
_CASES = (
    "people", "ones", "animals", "birds", "fish", "plants", "trees", "cars", "samples", "days",
    "months", "countries", "towns", "firms", "patients", "specimens", "plots", "batches", "mice",
)  # fmt: skip


def synonyms() -> list[tuple[str, str]]:
    lines = (SENTENCES / "training" / "synonyms.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return [
        (phrase_of(way), phrase_of(heading)) for heading, ways in rows for way in ways.split("; ")
    ]


def _said_of(way: str, rng: random.Random) -> str:
    """The noun for the cases says nothing of the heading: "heavier birds" is about weight."""
    return f"{way} {rng.choice(_CASES)}" if " " not in way and rng.random() < 0.4 else way


def _meanings(model: Adapted, texts: list[str]) -> Tensor:
    rows = [torch.from_numpy(encoder().embed(encoder().pieces_of(text))) for text in texts]
    present = pad_sequence([torch.ones(len(row), dtype=torch.bool) for row in rows], True)
    return functional.normalize(model.encode(pad_sequence(rows, True), present)[1])


def train(validate: bool, output: Path) -> None:
    rng = random.Random(0)
    torch.manual_seed(0)
    pairs = synonyms()
    headings = sorted({heading for _, heading in pairs})
    kept_out = set(headings[::5] if validate else ())
    others = sorted({phrase for name in names_in(sentences()) if (phrase := phrase_of(name))})
    targets, anchors = (torch.from_numpy(encoder().meanings(each)) for each in (headings, others))
    is_rival = targets @ targets.T < _SYNONYMOUS
    is_taught = torch.tensor([each not in kept_out for each in headings])
    right, model = set(pairs), Adapted(RANK)

    def scores(vectors: Tensor, batch: list[tuple[str, str]]) -> tuple[Tensor, Tensor]:
        """For each typed phrase, the likeness of its heading and of every true rival."""
        wanted = torch.tensor([headings.index(heading) for _, heading in batch])
        wrong = torch.tensor([[(way, each) not in right for each in headings] for way, _ in batch])
        wrong &= is_taught | (not model.training)
        counts = (wrong & is_rival[wanted]) | functional.one_hot(wanted, len(headings)).bool()
        return (vectors @ targets.T / SPREAD).masked_fill(~counts, -1e4), wanted

    taught = [pair for pair in pairs if pair[1] not in kept_out]
    unseen = [pair for pair in pairs if pair[1] in kept_out]
    step = model.optimiser(RATE, EPOCHS * -(-len(taught) // BATCH))
    for epoch in range(EPOCHS + 1):
        rng.shuffle(taught)
        for start in range(0, len(taught) if epoch else 0, BATCH):
            batch, held = taught[start : start + BATCH], rng.sample(range(len(others)), BATCH // 2)
            vectors = _meanings(
                model.train(), [_said_of(way, rng) for way, _ in batch] + [others[n] for n in held]
            )
            drift = 1 - (vectors[len(batch) :] * anchors[held]).sum(1).mean()
            step(functional.cross_entropy(*scores(vectors[: len(batch)], batch)) + ANCHOR * drift)
        if unseen:
            found, wanted = scores(_meanings(model.eval(), [way for way, _ in unseen]), unseen)
            share = (found.argmax(1) == wanted).float().mean()
            print(f"epoch {epoch}: first among {len(headings)} headings {share:.1%}", flush=True)
    model.save(output)


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains the matching of names by meaning.")
    parser.add_argument("--validate", action="store_true", help="measure on headings kept out")
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS / "names.npz")
    arguments = parser.parse_args()
    train(arguments.validate, arguments.output)


if __name__ == "__main__":
    main()
