import networkx as nx
import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from assistant.stats.correlations import correlations
from assistant.stats.link_test import measure_link
from assistant.stats.partialling import Partialling
from assistant.stats.reachability import closure, shortest_path, successors
from tests.learning.tables import draws, table_of


def test_closure_and_paths_agree_with_networkx():
    for seed in range(5):
        graph = nx.gnp_random_graph(12, 0.15, seed, directed=True)
        assert closure(graph.edges) == set(nx.transitive_closure(graph, reflexive=None).edges)
        for end, length in nx.shortest_path_length(graph, 0).items():
            assert not end or len(shortest_path(successors(graph.edges), 0, end)) == length + 1


def test_partialling_leaves_the_residuals_of_least_squares():
    draw, groups = np.random.default_rng(0), np.arange(90) % 6
    x, y = draw.normal(size=(90, 3)), draw.normal(size=(90, 1))
    held = Partialling(90)
    held.hold(x)
    held.absorb(groups)
    oracle = sm.OLS(y, np.hstack([x, np.eye(6)[groups]])).fit()
    assert held.residual(y)[:, 0] == pytest.approx(oracle.resid)
    assert held.leverage == pytest.approx(oracle.get_influence().hat_matrix_diag)
    assert held.freedom == oracle.df_resid


def test_the_screen_matches_pearsons_test_for_categories_and_copes_with_gaps():
    draw = np.random.default_rng(0)
    a, b, x = draw.integers(3, size=300), draw.integers(4, size=300), draw.normal(size=300)
    y = np.where(draw.random(300) < 0.3, np.nan, x + draw.normal(size=300))
    every = correlations(table_of(a=a, b=b, x=x, y=y))
    oracle = stats.chi2_contingency(stats.contingency.crosstab(a, b).count)
    assert every.partial("a", "b", [])[1] == pytest.approx(oracle.pvalue, abs=0.01)
    known = ~np.isnan(y)
    assert every.between("x", "y") == pytest.approx(np.corrcoef(x[known], y[known])[0, 1], abs=0.02)


def test_the_test_keeps_its_level_given_a_curved_common_cause():
    def p_value(draw):
        z, one, other = draw.normal(size=(3, 300))
        return measure_link(table_of(z=z, x=z**2 + one, y=z**2 + other), "x", "y", ["z"]).p_value

    assert np.mean([p_value(draw) < 0.05 for draw in draws(100)]) <= 0.1


def test_it_sees_curves_and_products():
    x, z, noise = np.random.default_rng(0).normal(size=(3, 300))
    table = table_of(x=x, z=z, bent=x**2 + noise, product=x * z + noise)
    assert measure_link(table, "x", "bent").p_value < 1e-6
    assert measure_link(table, "x", "product", ["z"]).p_value < 1e-6
