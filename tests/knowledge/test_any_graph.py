"""Random untidy graphs give a survey that holds together, or a clear refusal."""

import random

import numpy as np
import pytest

from assistant.model.errors import InputError
from assistant.wording import sentence
from tests.knowledge.graphs import cells, open_graph

PREDICATES = [
    "a", ":p", ":q", ":r", ":hasPart", ":hasValue", ":unit", ":name", ":id", ":date", ":batch",
    "rdfs:label", "owl:sameAs", "time:before", "prov:used", "prov:generated", "rdfs:subClassOf",
    "sosa:observedProperty", "sosa:hasFeatureOfInterest", "sosa:hasSimpleResult", "wdt:P31",
    "rdf:first", "rdf:rest", "rdf:_1", "rdf:_2", "qb:observation", ":refYear", "rdf:predicate",
    "rdf:object", ":subject",
]  # fmt: skip
ODD_LITERALS = [
    '""', '"NaN"^^xsd:double', '"1,5"', '"3 kg"', '"2 lb"', '"P1D"', '"x"@fr', '"x"@en', "true",
    '"1e999"', '"2020-13-45"', '"1999"^^xsd:gYear', '"-"', '"\\u0000"', '"1.2.3"', '"12:30"',
    "()", "(1 2 2)", "(:A0 (:B1))",
]  # fmt: skip


def random_graph(seed):
    draw = random.Random(seed)
    sizes = {kind: draw.choice([1, 2, 5, 12, 25]) for kind in "ABCD"}

    def node(kind, n):
        return f"{'_' if kind == 'D' else ''}:{kind}{n % sizes[kind]}"

    makers = [
        lambda n, kind: node(kind, n),
        lambda n, kind: node(kind, draw.randrange(99)),
        lambda n, kind: f":{kind}",
        lambda n, kind: f"{draw.gauss(0, 1):.2f}",
        lambda n, kind: str(n % 3),
        lambda n, kind: f'"{draw.choice("xyz")}"',
        lambda n, kind: f'"2020-01-{draw.randint(10, 20)}"^^xsd:date',
        lambda n, kind: draw.choice(ODD_LITERALS),
    ]
    lines = []
    for kind, size in sizes.items():
        lines += [f"{node(kind, n)} a :{kind} ." for n in range(size) if seed % 5]
        for predicate in draw.choices(PREDICATES, k=6):
            make, other, times = draw.choice(makers), draw.choice("ABCD"), draw.choice([1, 1, 3])
            cases = [n for n in range(size) for _ in range(times) if draw.random() < 0.9]
            lines += [f"{node(kind, n)} {predicate} {make(n, other)} ." for n in cases]
    return lines


def check(seed):
    lines = random_graph(seed)
    base = open_graph("\n".join(lines))
    try:
        survey = base.survey()
    except InputError as error:
        assert "no instances" in str(error)
        return
    assert len(survey.attribute) == len(survey.attributes)
    assert len(survey.entity) == len(survey.entities)
    assert {name for each in survey.entities for name in each.attributes} == set(survey.attribute)
    assert not {(b, a) for a, b in survey.precedes} & survey.precedes
    assert sentence(base.overview(survey))
    for attribute in survey.attributes:
        assert survey.entity[attribute.name].attributes[0] == attribute.name
        assert all(map(sentence, filter(None, (attribute.set_aside, *attribute.remarks))))
        assert "SELECT" in base.query(survey, attribute.name)
    for name in survey.useful:
        values = survey.table[name].values
        assert len(values) == survey.unit.count
        assert np.nanmin(values) < np.nanmax(values) < np.inf

    again = open_graph("\n".join(reversed(lines)).replace("_:D", "_:z")).survey()
    assert (again.attributes, again.entities) == (survey.attributes, survey.entities)
    assert all(cells(again, name) == cells(survey, name) for name in survey.useful)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(15))
def test_a_random_graph(seed):
    check(seed)
