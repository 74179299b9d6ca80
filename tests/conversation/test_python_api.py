import doctest
from pathlib import Path

import pytest
import rdflib

import assistant

DOCS = Path(__file__).parents[2] / "docs"


def test_the_documented_examples_run(own_state_folder):
    for results in (
        doctest.testfile(str(DOCS / "python.md"), False, optionflags=doctest.ELLIPSIS),
        doctest.testmod(assistant),
    ):
        assert results.attempted
        assert not results.failed


def test_a_graph_in_memory_gives_the_study_that_ask_gives(orchard, ask):
    chat = assistant.open(rdflib.Graph().parse(orchard))
    chat.say("Does rain cause crop?")
    study = chat.study()
    assert study.to_dict() == ask(orchard, "Does rain cause crop?")
    assert study.table["rain"].mean() == pytest.approx(20, abs=0.2)
    assert study._repr_svg_().count("<svg") == 1
    network = study.model
    assert network.existsArc("rain", "growth")


def test_a_bad_source_raises_the_public_error():
    with pytest.raises(assistant.InputError, match=r"missing\.ttl"):
        assistant.open("missing.ttl")
