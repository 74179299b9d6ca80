import numpy as np
import pytest
from scipy import stats

from assistant.learning import bin_column, fit_network
from assistant.model.constraints import Basis
from assistant.model.graph import Edge, EssentialGraph
from assistant.stats.distributions import f_tail, needed_signal, t_critical
from tests.learning.tables import table_of


@pytest.mark.parametrize("bottom", [1, 7.5, 200, 50_000])
@pytest.mark.parametrize("top", [1, 3, 120])
def test_the_distributions_agree_with_scipy(top, bottom):
    for statistic in (0.01, 1, 4, 30):
        expected = stats.f.sf(statistic, top, bottom)
        assert f_tail(statistic, top, bottom) == pytest.approx(expected, rel=1e-5, abs=1e-200)
    assert t_critical(top) == pytest.approx(stats.t.ppf(0.975, top), rel=1e-5)
    power = stats.ncx2.sf(stats.chi2.isf(0.05, top), top, needed_signal(top, 0.05, 0.8))
    assert power == pytest.approx(0.8, abs=0.05)


def test_bins_survive_ties_and_many_zeros():
    values = np.concatenate([np.zeros(80), np.arange(1.0, 21.0), [np.nan]])
    bins = bin_column(table_of(x=values)["x"])
    assert np.bincount(bins.codes[:-1]).tolist() == [80, 10, 10]
    assert bins.codes[-1] == -1


def test_the_tables_hold_the_observed_shares():
    draw = np.random.default_rng(0)
    cause = draw.integers(2, size=4000)
    effect = draw.random(4000) < 0.2 + 0.5 * cause
    graph = EssentialGraph(("cause", "effect"), (Edge("cause", "effect", Basis.TIME),))
    network = fit_network(table_of(cause=cause, effect=effect), graph)
    fitted = network.net.cpt(network.variables["effect"]).tolist()
    observed = [effect[cause == each].mean() for each in (0, 1)]
    assert [row[1] for row in fitted] == pytest.approx(observed, abs=1e-3)
