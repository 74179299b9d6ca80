"""What the expert's statements and the assumptions do to a graph."""

import random
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from assistant.learning import Learner
from assistant.model.constraints import Basis, Constraints
from benchmarks.networks import STYLES, errors, random_network, tiered
from tests.learning.oracles import dag_of, obeys
from tests.learning.tables import table_of


def skeleton(graph):
    return {frozenset(edge.arc) for edge in graph.edges}


def stated(constraints):
    return replace(constraints, before=dict.fromkeys(constraints.before, Basis.EXPERT))


@pytest.mark.parametrize("seed", range(10))
def test_nothing_but_another_fixed_attribute_points_into_a_fixed_one(seed):
    network = random_network(6 if seed % 2 else 14, STYLES[seed % len(STYLES)], seed)
    fixed = frozenset(random.Random(seed).sample(network.names, 4))
    graph = Learner(network.sample(800, seed)).learn(Constraints(fixed=fixed))
    assert obeys(dag_of(network.names, (e.arc for e in graph.edges)), Constraints(fixed=fixed))
    for edge in graph.edges:
        if edge.cause in fixed:
            assert edge.basis is (Basis.OPEN if edge.effect in fixed else Basis.EXPERT)


def test_a_presumption_turns_an_open_edge_and_yields_to_a_collider():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 1000))
    presumed = Constraints(presumed_fixed=frozenset({"age"}), supposed=(("a", "age"),))
    (edge,) = Learner(table_of(a=a, age=a + noise)).learn(presumed).edges
    assert (edge.arc, edge.basis) == (("age", "a"), Basis.ASSUMED)
    graph = Learner(table_of(a=a, b=b, age=a + b + noise)).learn(presumed)
    assert set(graph.parents("age")) == {"a", "b"}


@pytest.mark.parametrize("size", [7, 16])
@pytest.mark.parametrize("style", ["weak", "mixed"])
def test_keeping_an_arrow_as_it_is_drawn_changes_no_link(style, size):
    network = random_network(size, style, 1)
    learner = Learner(network.sample(600))
    known = Constraints(
        before={network.names[:-3:-1]: Basis.EXPERT}, presumed_fixed=frozenset(network.names[2:4])
    )
    graph = learner.learn(known)
    assert graph.edges
    for edge in graph.edges:
        kept = learner.learn(replace(known, required=frozenset({edge.arc})))
        assert skeleton(kept) == skeleton(graph)
        assert kept.between(*edge.arc).arc == edge.arc


def test_tiers_that_the_expert_states_serve_about_as_well_as_the_order_of_steps():
    repaired = searched = 0
    for style in STYLES:
        network = random_network(20, style)
        table, steps = network.sample(2000), tiered(network.tiers(4))
        truth = network.essential_graph(steps)
        searched += sum(errors(Learner(table).learn(steps), truth))
        repaired += sum(errors(Learner(table).learn(stated(steps)), truth))
    assert repaired <= 1.2 * searched


@pytest.mark.parametrize("seed", range(3))
def test_on_a_dense_table_statements_hold_and_relearning_equals_a_fresh_run(seed):
    draw = np.random.default_rng(seed)
    values = draw.normal(size=(20, 4)) @ draw.normal(size=(4, 800)) + draw.normal(size=(20, 800))
    table = table_of(**{f"x{place}": each for place, each in enumerate(values)})
    learner, order = Learner(table), draw.permutation(table.names).tolist()
    for count in (2, 4, 6):
        known = Constraints(
            before=dict.fromkeys(combinations(order[:count], 2), Basis.EXPERT),
            required=frozenset({(order[0], order[-count])}),
        )
        graph = learner.learn(known)
        figures = learner.resample(known, graph)
        assert obeys(dag_of(order, (edge.arc for edge in graph.edges)), known)
    fresh = Learner(table)
    assert fresh.learn(known) == graph
    assert fresh.resample(known, graph) == figures


def test_a_required_edge_that_the_data_do_not_back_has_no_confidence():
    x, y = np.random.default_rng(0).normal(size=(2, 500))
    learner, known = Learner(table_of(x=x, y=y)), Constraints(required=frozenset({("x", "y")}))
    graph = learner.learn(known)
    assert graph.edges[0].strength <= 0
    assert learner.resample(known, graph).presence == {("x", "y"): 0}
