import threading

import numpy as np
import pytest

from assistant.learning import bin_column, fit_network
from assistant.model.constraints import Basis
from assistant.model.graph import Edge, EssentialGraph
from tests.learning.tables import table_of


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


def test_plain_numba_takes_over_where_the_machine_code_is_not_to_be_had(monkeypatch):
    """The real kernels take too long to compile, so the entry point is a small one."""
    from assistant.learning.kernels import entry_point, machine_code

    def broken():
        raise RuntimeError("no object code")

    def count_arguments(at, sizes, count):
        sizes[0] = count

    monkeypatch.setattr(machine_code, "_kept_code", broken)
    monkeypatch.setattr(machine_code, "_falling_back", threading.Event())
    monkeypatch.setattr(entry_point, "_run", count_arguments)
    sizes = np.zeros(1, dtype=np.int64)
    machine_code._entry_point()(None, sizes.ctypes.data, 12)
    assert sizes[0] == 12
