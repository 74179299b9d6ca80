from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from assistant.causal import establish
from assistant.causal.direction.design import design_factors, is_ladder
from assistant.causal.direction.fixed_attributes import FixedBy, named_kind
from assistant.causal.direction.past import foretelling_lag
from assistant.model.constraints import Basis, Constraints
from assistant.model.graph import Edge, EssentialGraph, Ground
from assistant.model.table import Grouping
from tests.learning.tables import draws, table_of


def arrows(table, arcs, constraints=None):
    """What becomes of arcs that the learner took to be fixed by the data."""
    graph = EssentialGraph(table.names, tuple(Edge(*arc, Basis.DATA) for arc in arcs))
    edges = establish(graph, table, constraints or Constraints()).edges
    return {edge.arc: edge.direction.ground if edge.direction else edge.basis for edge in edges}


def two_causes():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 300))
    return table_of(a=a, b=b, y=a + b + noise)


def test_a_witness_turns_an_arrow_round():
    assert arrows(two_causes(), ["ya", "by"]) == dict.fromkeys(map(tuple, ["ay", "by"]), "witness")


def test_no_arrow_is_claimed_into_what_looks_fixed():
    found = arrows(two_causes(), ["ay", "by"], Constraints(presumed_fixed=frozenset("y")))
    assert set(found.values()) == {Basis.ASSUMED} and set(found) == {("y", "a"), ("y", "b")}


def chain():
    a, one, other = np.random.default_rng(0).normal(size=(3, 500))
    return table_of(a=a, b=a + one, c=a + one + other)


def test_an_arrow_without_evidence_is_a_leaning():
    assert set(arrows(chain(), ["ab", "cb"]).values()) == {Basis.OPEN}


def test_a_known_first_cause_directs_the_next_link():
    found = arrows(chain(), ["ab", "cb"], Constraints(fixed=frozenset("a")))
    assert found == {("a", "b"): Ground.SET, ("b", "c"): Ground.RELAY}


def test_the_result_is_acyclic_and_keeps_the_stated_order():
    for draw in draws(10):
        values = draw.normal(size=(6, 6)) * (draw.random((6, 6)) < 0.4) + np.eye(6)
        table = table_of(**dict(zip("abcdef", values @ draw.normal(size=(6, 200)), strict=True)))
        arcs = [arc for arc in combinations("abcdef", 2) if draw.random() < 0.6]
        known = Constraints(before={("b", "e"): Basis.EXPERT}, presumed_fixed=frozenset("f"))
        found = arrows(table, arcs, known)
        assert set(map(frozenset, found)) == set(map(frozenset, arcs))
        assert nx.is_directed_acyclic_graph(nx.DiGraph([*found, ("b", "e")]))


def test_a_factorial_is_a_design_and_chance_is_not():
    rows = np.arange(36)
    assert design_factors(table_of(a=rows % 3, b=rows // 18)) == {"a": ("b",), "b": ("a",)}
    random = [table_of(a=d.integers(3, size=36), b=d.integers(2, size=36)) for d in draws(200)]
    assert sum(bool(design_factors(each)) for each in random) <= 6


def test_what_is_measured_once_on_each_patient_was_not_set():
    patients, visits = np.divmod(np.arange(120), 6)
    table = table_of(survived=patients % 2, visit=1.0 * visits)
    found = design_factors(replace(table, groupings=(Grouping("patient", patients),)))
    assert "survived" not in found and "visit" in found


@pytest.mark.parametrize(
    ("values", "expected"), [([0, 1, 3, 10, 30], True), ([1, 2, 3, 4, 6], False)]
)
def test_doses_are_told_from_counts(values, expected):
    assert is_ladder(table_of(x=np.repeat(values, 6) * 1.0)["x"]) is expected


def series(**values):
    table = table_of(**values)
    return replace(table, clock=np.arange(table.rows) * 1.0)


def test_each_of_two_series_may_foretell_the_other():
    values = np.random.default_rng(0).normal(size=(400, 2))
    for now in range(1, 400):
        values[now] += [0.5, -0.5] * values[now - 1, ::-1]
    table = series(x=values[:, 0], y=values[:, 1])
    assert (foretelling_lag(table, "x", "y"), foretelling_lag(table, "y", "x")) == (1, 1)


def test_a_driver_that_reaches_one_series_sooner_makes_it_no_cause():
    rain, one, other = np.random.default_rng(0).normal(size=(3, 601))
    table = series(rain=rain[1:], x=rain[1:] + one[1:], y=rain[:-1] + other[1:])
    assert (foretelling_lag(table, "rain", "y"), foretelling_lag(table, "x", "y")) == (1, 0)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("mother age", FixedBy.AGE),
        ("age at weaning", None),
        ("sex", FixedBy.BIRTH),
        ("is male", FixedBy.BIRTH),
        ("mortality male", None),
        ("deaths per year", None),
        ("country income", None),
        ("outside temperature", FixedBy.WEATHER),
        ("oven temperature", None),
    ],
)
def test_names_that_suggest_something_fixed(name, kind):
    assert named_kind(name, outdoors=False) is kind
