from dataclasses import replace

import numpy as np
import pytest

from assistant.learning import Learner
from assistant.model.constraints import Constraints
from benchmarks.causal_trials import true_dag
from benchmarks.networks import STYLES, errors, load_network, random_network, with_gaps
from benchmarks.untidy import resampled
from tests.learning.tables import draws, links, table_of

SHAPES = {"straight": lambda z: z, "U-shaped": np.square, "skewed": np.exp}


@pytest.mark.parametrize("rows", [5000, 50_000])
@pytest.mark.parametrize("shapes", ["straight straight", "U-shaped U-shaped", "skewed U-shaped"])
def test_a_numeric_common_cause_leaves_no_edge_between_its_effects(shapes, rows):
    for draw in draws(2):
        z = draw.normal(size=rows)
        x, y = (SHAPES[each](z) + draw.normal(size=rows) for each in shapes.split())
        assert links(table_of(x=x, y=y, z=z)) == {"x-z", "y-z"}
        assert links(table_of(x=x > 0.5, y=y > 0.5, z=z)) == {"x-z", "y-z"}


def test_outliers_neither_make_nor_hide_a_link():
    x, noise, other = np.random.default_rng(0).normal(size=(3, 200))
    y = x + noise
    x[:2], other[:2] = 1e6, 1e6
    assert links(table_of(x=x, y=y, other=other)) == {"x-y"}


def test_a_fifth_missing_costs_at_most_half_as_many_errors_again():
    complete = gappy = 0
    for style in ("weak", "ranked", "mixed"):
        network = random_network(20, style)
        table, truth = network.sample(2000), network.essential_graph()
        complete += sum(errors(Learner(table).learn(Constraints()), truth))
        gappy += sum(errors(Learner(with_gaps(table, 0.2)).learn(Constraints()), truth))
    assert gappy <= 1.5 * complete


@pytest.mark.parametrize("missing", [0.3, 0.7])
def test_attributes_that_are_missing_together_get_no_edge(missing):
    for draw in draws(5):
        table = table_of(a=draw.integers(3, size=5000), b=draw.integers(3, size=5000))
        table = replace(table, columns=(*table.columns, *table_of(c=draw.random(5000)).columns))
        gaps = draw.random(5000) < missing
        columns = (replace(c, values=np.where(gaps, np.nan, c.values)) for c in table.columns)
        assert links(replace(table, columns=tuple(columns))) == set()


def test_a_sparse_attribute_does_not_shrink_the_data_for_the_rest():
    x, noise, rare = np.random.default_rng(0).normal(size=(3, 2000))
    rare = rare + 2 * x
    rare[60:] = np.nan
    graph = Learner(table_of(x=x, y=0.15 * x + noise, rare=rare)).learn(Constraints())
    assert graph.between("x", "y").cases == 2000
    assert graph.between("x", "rare").cases == 60


def test_attributes_of_shared_entities_count_once_for_each():
    def graph(draw, slope):
        owners = draw.permutation(5000) % 60
        age, height = draw.normal(size=(2, 60))
        table = table_of(age=age[owners], height=(height + slope * age)[owners])
        columns = tuple(replace(each, owners=owners) for each in table.columns)
        return Learner(replace(table, columns=columns)).learn(Constraints())

    assert sum(bool(graph(draw, 0).edges) for draw in draws(60)) <= 3
    assert [edge.cases for edge in graph(np.random.default_rng(0), 1).edges] == [60]


def test_a_category_with_hundreds_of_levels_does_not_swamp_the_graph():
    draw = np.random.default_rng(0)
    x, noise, other = draw.normal(size=(3, 1500))
    town, shop = draw.integers(400, size=(2, 1500))
    assert links(table_of(x=x, y=x + noise, other=other, town=town, shop=shop)) == {"x-y"}


@pytest.mark.parametrize("rows", [0, 1, 3])
def test_next_to_no_rows_give_no_edges(rows):
    table = table_of(x=np.arange(1.0 * rows), y=np.arange(1.0 * rows))
    assert Learner(table).learn(Constraints()).edges == ()


def test_edges_that_are_found_again_nine_times_in_ten_are_true():
    outcomes = []
    for style in STYLES:
        network = random_network(15, style)
        skeleton = true_dag(network).to_undirected()
        for rows in (200, 2000):
            presence = resampled(network.sample(rows)).presence
            outcomes += [skeleton.has_edge(*arc) for arc, share in presence.items() if share >= 0.9]
    assert len(outcomes) > 80
    assert np.mean(outcomes) >= 0.9


@pytest.mark.parametrize(("name", "most"), [("child", 2), ("alarm", 8)])
def test_a_public_network_is_recovered(public_data, name, most):
    network = load_network(public_data, name)
    graph = Learner(network.sample(5000)).learn(Constraints())
    assert sum(errors(graph, network.essential_graph())) <= most
