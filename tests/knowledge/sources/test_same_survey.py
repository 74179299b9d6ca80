"""A file and an endpoint with the same triples give the same survey."""

import numpy as np
import pytest

from assistant.examples import NAMES, generate
from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load
from assistant.model.source import InlineSource
from tests.knowledge.sources.graphs import as_turtle, everything, loaves

UNITS = {
    "process": "http://opendata.inra.fr/PO2/process",
    "films": "http://dbpedia.org/ontology/Film",
    "bakery": "https://example.org/bakery/Batch",
    "blank nodes": "http://example.org/Loaf",
}


def survey(source, unit=None):
    return KnowledgeBase(load([source], unit=unit).store).survey()


def assert_same(remote, local):
    assert remote.unit == local.unit
    assert (remote.steps, remote.precedes) == (local.steps, local.precedes)
    assert remote.entities == local.entities
    assert [vars(each) for each in remote.attributes] == [
        vars(each) | {"mean": pytest.approx(each.mean)} for each in local.attributes
    ]
    for theirs, ours in zip(remote.table.columns, local.table.columns, strict=True):
        assert (theirs.name, theirs.levels, theirs.measure) == (
            ours.name,
            ours.levels,
            ours.measure,
        )
        np.testing.assert_allclose(theirs.values, ours.values, rtol=1e-6, err_msg=ours.name)
        np.testing.assert_array_equal(theirs.owners, ours.owners)


@pytest.mark.parametrize("name", UNITS)
def test_examples(server, name):
    turtle = generate(name, size=60) if name in NAMES else loaves(60).encode()
    server.add(turtle)
    local = survey(InlineSource(name, turtle))
    assert len(local.useful) >= 3
    assert_same(survey(server.url), local)
    assert_same(survey(server.url, UNITS[name]), local)


@pytest.mark.parametrize("name", ["mammographic", "ungulate_traits"])
def test_public_data(public_data, server, name):
    folder = str(public_data / "rdf" / name)
    server.add(as_turtle(everything(load([folder]).store)))
    assert_same(survey(server.url), survey(folder))
