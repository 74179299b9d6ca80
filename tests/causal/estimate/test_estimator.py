from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from assistant.causal.estimate.contrasts import effect_size, telling_size
from assistant.causal.estimate.estimator import Specification, fit
from assistant.causal.estimate.uncertainty import covariance, joint_p_value
from assistant.model.table import Grouping, Scale
from tests.learning.tables import draws, table_of

XY = Specification("x", "y")


def covers(size, truth):
    return size.low <= truth <= size.high


def test_a_trial_gets_the_textbook_difference_of_means():
    draw = np.random.default_rng(0)
    x = draw.random(200) < 0.4
    y = x + draw.normal(size=200) * (1 + x)
    oracle = sm.OLS(y, sm.add_constant(1.0 * x)).fit(cov_type="HC2", use_t=True)
    size = telling_size(fit(table_of(x=x, y=y), XY))
    assert (size.value, size.low, size.high) == pytest.approx(
        (oracle.params[1], *oracle.conf_int()[1]), abs=0.005
    )


def test_a_cause_that_is_set_for_whole_groups_gets_clustered_errors():
    draw = np.random.default_rng(1)
    groups = np.arange(1200) % 60
    x, y = 1.0 * (groups % 2), draw.normal(size=60)[groups] + draw.normal(size=1200)
    table = replace(table_of(x=x, y=y), groupings=(Grouping("school", groups),))
    oracle = sm.OLS(y, sm.add_constant(x)).fit(cov_type="cluster", cov_kwds={"groups": groups})
    assert fit(table, XY).change(0, 1).error == pytest.approx(oracle.bse[1], rel=0.03)


def test_values_that_span_orders_of_magnitude_give_a_power_law():
    draw = np.random.default_rng(2)
    x = np.exp(2 * draw.normal(size=300))
    y = x**0.2 * np.exp(0.3 * draw.normal(size=300))
    fitted = fit(table_of(x=x, y=y), XY)
    size, oracle = telling_size(fitted), np.polyfit(np.log(x), np.log(y), 1)[0]
    assert (fitted.spec.cause_scale, fitted.spec.effect_scale) == (Scale.LOG, Scale.LOG)
    assert size.end == 2 * size.start
    assert (size.slope[0], size.ratio[0]) == pytest.approx((oracle, 2**oracle))


def test_the_contrast_shown_is_one_that_carries_the_effect():
    draw = np.random.default_rng(3)
    x, noise = draw.normal(size=(2, 500))
    assert telling_size(fit(table_of(x=x, y=noise - x**2), XY)).is_clear
    kind = draw.choice(4, 500, p=[0.4, 0.35, 0.15, 0.1])
    size = telling_size(fit(table_of(x=kind, y=noise + (kind == 3)), XY))
    assert size.is_clear and size.end == "3"


def test_estimates_of_separate_rows_are_independent_and_of_one_fit_are_not():
    x, noise = np.random.default_rng(4).normal(size=(2, 400))
    table, first = table_of(x=x, y=x + noise), np.arange(400) < 200
    one, other = (fit(table, replace(XY, rows=rows)).change(0, 1) for rows in (first, ~first))
    assert covariance([one, other])[0, 1] == 0
    assert (one - other).error == pytest.approx(np.hypot(one.error, other.error))
    assert joint_p_value([one - other, (one - other) * 2]) == pytest.approx((one - other).p_value)


def confounded_curve(draw, rows):
    z, one, other = draw.normal(size=(3, rows))
    x = z + one
    table = table_of(x=x, z=z, y=np.tanh(x) + z**2 + other)
    return effect_size(fit(table, replace(XY, adjust_for=("z",))), -1, 1), 2 * np.tanh(1)


def uneven_effect(draw, rows):
    z = draw.random(rows) < 0.5
    x = draw.random(rows) < 0.15 + 0.4 * z
    table = table_of(x=x, z=z, y=draw.random(rows) < 0.2 + 0.2 * z + 0.5 * (x & z))
    return telling_size(fit(table, replace(XY, adjust_for=("z",)))), 0.25


def two_days_later(draw, rows):
    x, noise = draw.normal(size=(2, rows + 2))
    x = np.convolve(x, [1, 0.6, 0.3], "same")
    table = replace(table_of(x=x[2:], y=x[:-2] + noise[2:]), clock=np.arange(rows) * 1.0)
    return effect_size(fit(table, replace(XY, lag=2)), 0, 1), 1.0


@pytest.mark.parametrize("world", [confounded_curve, uneven_effect, two_days_later])
def test_intervals_cover_the_truth(world):
    assert 0.88 <= np.mean([covers(*world(draw, 400)) for draw in draws(100)]) <= 0.99


def test_the_p_value_and_the_interval_agree_and_keep_their_level():
    sizes = [
        telling_size(fit(table_of(x=draw.integers(5, size=150), y=draw.normal(size=150)), XY))
        for draw in draws(100)
    ]
    assert all(size.is_clear == (size.p_value < 0.05) for size in sizes)
    assert sum(size.is_clear for size in sizes) <= 9
