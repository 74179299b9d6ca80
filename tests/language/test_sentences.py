import re
from collections import Counter
from pathlib import Path

import pytest

from benchmarks.language import SENTENCES, Example, batch, outcome, read, utterances

MANUAL = Path(__file__).parents[2] / "docs" / "sentences.md"


def shares(examples):
    outcomes = Counter(outcome(example, read(example)) for example in examples)
    return outcomes["right"] / outcomes.total(), outcomes["misread"] / outcomes.total()


@pytest.mark.parametrize(
    "example", list(batch(SENTENCES / "canonical.txt")), ids=lambda each: each.text
)
def test_a_canonical_sentence(example):
    assert outcome(example, read(example)) == "right", read(example)


def test_the_sentences_learned_from_stay_understood():
    paths = sorted(SENTENCES.glob("practice-*"))
    right, misread = shares([each for path in paths for each in batch(path)][::20])
    assert right >= 0.9
    assert misread <= 0.015


def test_public_utterances(public_data):
    right, misread = shares(utterances(public_data / "utterances.jsonl"))
    assert right >= 0.85
    assert misread <= 0.02


def manual_examples():
    """Each table row of the manual gives an act and sentences for it, in backticks."""
    stage = "open"
    for line in MANUAL.read_text(encoding="utf-8").splitlines():
        if asked := re.fullmatch(r"<!-- asked: (\w+) -->", line):
            stage = asked[1]
        elif row := re.match(r"\| (`.*`) \|.*\| `?([\w +]+?)`? \|$", line):
            for text in re.findall(r"`([^`]+)`", row[1]):
                yield Example("bakery", stage, text, row[2])


def test_the_manual_has_examples():
    assert len(list(manual_examples())) > 100


@pytest.mark.parametrize("example", list(manual_examples()), ids=lambda each: each.text)
def test_an_example_of_the_manual(example):
    assert (" + ".join(act.verb for act in read(example).acts) or "nothing") == example.label
