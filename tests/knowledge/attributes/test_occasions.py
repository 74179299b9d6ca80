"""Years and visits in names give time order, and other numbers give none."""

import pytest

from assistant.knowledge.attributes.occasions import find_occasions


def order_of(names):
    found = find_occasions(names)
    return {(a, b) for a in found for b in found if found[a].precedes(found[b])}


@pytest.mark.parametrize(
    "names",
    [
        "cover 1990, cover 2005, cover 2019",
        "smoking 1971, died by 1992",
        "GDP 1995 (constant 2010 US$), GDP 2005 (constant 2010 US$)",
        "growth 1990-2000, debt 2001",
        "1990, 2000",
        "pay74, pay75, pay78",
        "wt71, wt82",
        "baseline pain, pain week 4, pain week 12, pain month 6",
        "dose visit 1, dose visit 2, response visit 3",
        "trust wave 1, vote wave 2",
        "stress t0, stress t1, stress t2",
        "score pre, score post, score follow-up",
        "pretest, posttest",
        "pH before heating, pH after heating",
        "initial mass, final mass",
        "mass at 2 weeks, mass at 3 months",
    ],
)
def test_names_in_time_order(names):
    names = names.split(", ")
    assert order_of(names) == {(a, b) for i, a in enumerate(names) for b in names[i + 1 :]}


@pytest.mark.parametrize(
    "names",
    [
        "pm10, pm25",
        "x1, x2, x70, x83",
        "sensor 71, sensor 82",
        "temp 71, temp 72, temp 73",
        "river 6, river 61, river 78",
        "income p75, income p90, delay95, delay99",
        "cd68, cd86, sr86, sr88",
        "band 1100, band 1900, band 2050",
        "absorbance 1900 nm, absorbance 2100 nm",
        "GDP (constant 2010 US$), prices (2015 = 100)",
        "built before 1950, sold since 2000",
        "income 1990, age 2019",
        "cover 1990, change 1990-2019",
        "free T3, free T4, total T3, total T4",
        "lesion T1, lesion T2",
        "t0, t1, t2",
        "post code, pre term",
        "rain 7 days, rain 30 days",
        "rain day 1 before, rain day 2 before",
        "sales week -1, sales week -2",
        "baseline mass, mass visit 1",
        "mass week 4, mass month 1",
        "child's height at 5 years, mother's height at 20 years",
    ],
)
def test_names_in_no_order(names):
    assert order_of(names.split(", ")) == set()


def test_each_event_has_its_own_before_and_after():
    names = ["pre op pain", "post op pain", "pre meal sugar", "post meal sugar"]
    assert order_of(names) == {(names[0], names[1]), (names[2], names[3])}


def test_a_family_makes_the_year_plain_for_others():
    assert ("exercise71", "wt82") in order_of(["wt71", "wt82", "exercise71", "wt82_71"])
