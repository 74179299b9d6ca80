"""Causes on which a Gaussian score goes wrong by itself."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from tests.learning.tables import draws, links, table_of

CAUSES = {
    "flat": lambda draw, rows: draw.random(rows) - 0.5,
    "ten doses": lambda draw, rows: draw.integers(10, size=rows) - 4.5,
    "two levels": lambda draw, rows: draw.integers(2, size=rows) - 0.5,
    "normal": lambda draw, rows: draw.normal(size=rows),
}


def bystanders(draw, rows, count):
    return {f"z{each}": draw.normal(size=rows) for each in range(count)}


@pytest.mark.parametrize("others", [0, 8])
@pytest.mark.parametrize("kind", CAUSES)
def test_independent_causes_get_no_edge_between_them(kind, others):
    for draw in draws(3):
        a, b = CAUSES[kind](draw, 10_000), CAUSES["flat"](draw, 10_000)
        y = a / a.std() + b / b.std() + 0.4 * draw.normal(size=10_000)
        assert links(table_of(a=a, b=b, y=y, **bystanders(draw, 10_000, others))) == {"a-y", "b-y"}


def test_the_factors_of_a_small_factorial_get_no_edge_between_them():
    dose, soil, _ = np.array(list(product([0.0, 5.0, 10.0], [0, 1], range(6)))).T
    for draw in draws(5):
        height = dose + 2.5 * soil + draw.normal(size=36)
        found = links(table_of(dose=dose, soil=soil.astype(int), height=height))
        assert found == {"dose-height", "height-soil"}


@pytest.mark.parametrize("others", [0, 8])
@pytest.mark.parametrize("kind", CAUSES)
def test_causes_that_act_only_as_a_product_get_their_edges(kind, others):
    draw = np.random.default_rng(0)
    a, b = CAUSES[kind](draw, 2000), CAUSES[kind](draw, 2000)
    y = a * b / (a * b).std() + draw.normal(size=2000)
    found = links(table_of(a=a, b=b, y=y, **bystanders(draw, 2000, others)))
    assert {link for link in found if link[0] != "z"} == {"a-y", "b-y"}


@pytest.mark.parametrize(("levels", "each"), [(150, 12), (400, 4)])
def test_a_category_of_many_levels_gets_an_edge_to_what_it_explains(levels, each):
    draw, site = np.random.default_rng(0), np.repeat(np.arange(levels), each)
    y, z = draw.normal(size=(2, len(site)))
    assert links(table_of(site=site, y=y + 3 * draw.normal(size=levels)[site], z=z)) == {"site-y"}


DAYS = np.arange(730.0)
SERIES = {
    "trend": lambda draw: DAYS + 5 * draw.normal(size=len(DAYS)),
    "walk": lambda draw: np.cumsum(0.5 + draw.normal(size=len(DAYS))),
    "season": lambda draw: 3 * np.sin(2 * np.pi * DAYS / 365.25) + draw.normal(size=len(DAYS)),
}


@pytest.mark.parametrize("kind", SERIES)
def test_series_that_only_share_time_get_no_edge_and_linked_ones_do(kind):
    def found(draw, slope):
        x, y = SERIES[kind](draw), SERIES[kind](draw)
        return links(replace(table_of(x=x, y=y + slope * x), clock=DAYS, clock_unit="day"))

    assert sum(bool(found(draw, 0)) for draw in draws(20)) <= 1
    assert found(np.random.default_rng(0), 1) == {"x-y"}
