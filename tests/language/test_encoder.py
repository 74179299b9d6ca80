import numpy as np
import pytest

from assistant.language.encoder.transformer import adapter, encoder
from assistant.language.guessing.proposals import intents_of
from assistant.model.acts import Act, Verb


def test_texts_side_by_side_do_not_affect_each_other():
    texts = ["body mass", "does rain raise the river?", "x"]
    apart = np.concatenate([encoder().meanings([text]) for text in texts])
    assert encoder().meanings(texts) == pytest.approx(apart, abs=1e-4)


def test_an_unknown_word_falls_into_known_pieces():
    index = encoder().pieces.index
    pieces, owners = encoder().pieces.encode(["Embeddings", "水"])
    expected = ["[CLS]", "em", "##bed", "##ding", "##s", "[UNK]", "[SEP]"]
    assert pieces == [index[each] for each in expected]
    assert owners == [-1, 0, 0, 0, 0, 1, -1]


def test_the_model_knows_every_verb():
    """The grammar's reading of a free sentence needs the model's support."""
    known = set(adapter("sentences")[1]["intents"])
    assert {verb for verb in Verb if not intents_of(Act(verb)) <= known} == {Verb.CHOOSE}
