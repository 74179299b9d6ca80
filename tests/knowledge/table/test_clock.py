from datetime import date, datetime, timedelta

import numpy as np
import pytest

from tests.knowledge.graphs import MASS, SIZE, each, survey_of

STEPS = np.arange(SIZE)


def survey_with(**columns):
    template = ":s{n} a :Case ; :mass {mass}" + "".join(f" ; :{c} '{{{c}}}'" for c in columns)
    return survey_of(each(template + " .", **columns))


@pytest.mark.parametrize(
    ("columns", "unit", "step"),
    [
        ({"step": STEPS}, "step", 1),
        ({"minute": 10 * STEPS}, "minute", 10),
        ({"year": 1950 + STEPS}, "year", 1),
        ({"month": STEPS}, "month", 1),
        ({"sown": [date(2000, 1, 1) + timedelta(14 * n) for n in range(SIZE)]}, "day", 14),
        ({"date": [f"{2001 + n // 12}-{1 + n % 12:02}" for n in STEPS]}, "month", 1),
        ({"date": [f"{2001 + n // 4} Q{1 + n % 4}" for n in STEPS]}, "month", 3),
        ({"time": [datetime(2020, 2, 28) + timedelta(hours=n) for n in range(SIZE)]}, "hour", 1),
        ({"year": 2001 + STEPS // 12, "month": 1 + STEPS % 12}, "month", 1),
        ({"date": [date(2020, 5, 1 + n // 24) for n in STEPS], "hour": STEPS % 24}, "hour", 1),
        ({"month": ["Jul"] * 31 + ["Aug"] * 29, "day": 1 + STEPS % 31}, "day", 1),
    ],
)
def test_a_regular_series_has_a_clock_with_even_steps(columns, unit, step):
    survey = survey_with(**columns)
    table = survey.table

    assert (table.clock_name, table.clock_unit) == (next(iter(columns)), unit)
    assert np.diff(table.clock).tolist() == [step] * (SIZE - 1)
    assert table.clock_name in survey.useful


@pytest.mark.parametrize(
    "columns",
    [
        {"hour": STEPS % 24},
        {"time": MASS[::-1]},
        {"birthDate": [date(1950 + n, 1, 5) for n in STEPS]},
        {"visitsPerYear": STEPS},
    ],
)
def test_cycles_durations_and_births_are_no_clock(columns):
    assert survey_with(**columns).table.clock is None


def test_what_a_panel_follows_is_a_grouping():
    table = survey_with(firm=STEPS // 10 * 7, week=STEPS % 10).table

    assert table.clock_name == "week"
    assert [(each.name, each.members.max() + 1) for each in table.groupings] == [("firm", 6)]


def test_numbers_of_blocks_are_groups_but_a_count_is_not():
    years = np.random.RandomState(0).binomial(16, 0.7, SIZE)
    table = survey_with(block=STEPS % 5, yearsSchool=years).table

    assert [each.name for each in table.groupings] == ["block"]
