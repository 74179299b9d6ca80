"""However the same experiment is modelled, the same table comes out."""

import random

import pyoxigraph
import pytest

from tests.knowledge.community_styles import COMMUNITY_STYLES
from tests.knowledge.graphs import (
    FIELDS,
    PREFIXES,
    SIZE,
    STYLES,
    cells,
    check_query,
    entity,
    open_graph,
    oracle,
    survey_of,
)

EVERY_STYLE = STYLES | COMMUNITY_STYLES


def shuffled(turtle):
    """The same graph with its triples in another order, and other labels on its blank nodes."""
    quads = pyoxigraph.parse(
        PREFIXES + turtle, pyoxigraph.RdfFormat.TURTLE, rename_blank_nodes=True
    )
    lines = [f"{quad.triple} ." for quad in quads]
    random.Random(1).shuffle(lines)
    return "\n".join(lines)


@pytest.mark.parametrize("style", EVERY_STYLE)
def test_a_style_gives_the_experiment(style):
    base = open_graph(EVERY_STYLE[style])
    survey = base.survey()
    names = [entity(survey, field).attributes[0] for field in FIELDS]

    assert survey.unit.count == SIZE
    assert sorted(survey.useful) == sorted(names)
    assert [name.lower() for name in names] == list(FIELDS)
    rows = zip(*(cells(survey, name) for name in names), strict=True)
    expected = sorted(zip(*(each.tolist() for each in FIELDS.values()), strict=True))
    assert sorted(rows) == [pytest.approx(each) for each in expected]
    store = oracle(EVERY_STYLE[style])
    for name in names:
        check_query(base, survey, name, store)


@pytest.mark.parametrize("style", list(EVERY_STYLE)[::2])
def test_the_order_of_triples_makes_no_difference(style):
    first, second = survey_of(EVERY_STYLE[style]), survey_of(shuffled(EVERY_STYLE[style]))

    assert (first.attributes, first.entities) == (second.attributes, second.entities)
    assert first.unit.labels == second.unit.labels
    for name in first.table.names:
        assert cells(first, name) == cells(second, name)
