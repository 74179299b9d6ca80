import random
from datetime import UTC, datetime, timedelta

import pytest

from assistant.text.dates import read_date, read_time_of_day


def seconds(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y",
     "%d%b%Y", "%Y %b %d", "%b %d %y"],
)  # fmt: skip
def test_what_python_formats_is_read_back(form):
    chance = random.Random(2)
    for _ in range(40):
        day = datetime(1940, 1, 1, tzinfo=UTC) + timedelta(days=chance.randrange(36_000))
        assert read_date(day.strftime(form)).seconds == day.timestamp()


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("1990", (1990, 1, 1), (1991, 1, 1)),
        ("2020-Q4", (2020, 10, 1), (2021, 1, 1)),
        ("2020-W53", (2020, 12, 28), (2021, 1, 4)),
        ("Jan-16", (2016, 1, 1), (2016, 2, 1)),
        ("Fri Jan 24 10:00:00 CET 2020", (2020, 1, 24, 10), (2020, 1, 24, 10, 0, 1)),
        ("March 2020", (2020, 3, 1), (2020, 4, 1)),
        ("1915-11-6", (1915, 11, 6), (1915, 11, 7)),
        ("1er février 2020", (2020, 2, 1), (2020, 2, 2)),
        ("3 de mayo de 2021", (2021, 5, 3), (2021, 5, 4)),
        ("2019-10-02T24:00:00", (2019, 10, 3), (2019, 10, 3, 0, 0, 1)),
        ("5/3/2020 2:30 PM", (2020, 3, 5, 14, 30), (2020, 3, 5, 14, 30, 1)),
    ],
)
def test_a_date_is_a_period(text, start, end):
    moment = read_date(text)
    assert (moment.seconds, moment.end) == (seconds(*start), seconds(*end))


@pytest.mark.parametrize(
    "text",
    ["2021-02-29", "31/04/2020", "11/13/2020", "32 Jan 20", "30 Feb 2020", "2020-01-01T25:00",
     "May", "May 5", "12", "1.5", "plot 3 of May 2020"],
)  # fmt: skip
def test_impossible_dates_and_other_texts_are_refused(text):
    assert read_date(text) is None


def test_zones_fractions_and_the_order_of_day_and_month():
    moment = read_date("2020-06-01T12:00:00.25-05:30")
    assert moment.seconds - moment.offset == seconds(2020, 6, 1, 17, 30) + 0.25
    assert read_date("11/13/2020", month_first=True).seconds == seconds(2020, 11, 13)
    assert read_time_of_day("12:15 am") == 900
