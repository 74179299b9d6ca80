"""Dates and times as people write them, in a sentence or in a cell."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np

HOUR, DAY = 3_600, 86_400
YEAR = 31_557_600
"""The Julian year of 365.25 days."""
MONTH = YEAR // 12
Precision = Literal["year", "quarter", "month", "week", "day", "second"]

_TIME = r"(\d\d?):([0-5]\d)(?::((?:[0-5]\d|60)(?:[.,]\d+)?))? ?(?i:([ap])\.?m\.?)?"
_ZONE_HOURS = {
    "Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "EST": -5,
    "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
_ZONE = rf"{'|'.join(_ZONE_HOURS)}|(?:UTC|GMT)?[+-][01]\d(?::?[0-5]\d)?"
_TIME_OF_DAY = re.compile(rf"{_TIME} ?(?:{_ZONE})?", re.ASCII)
_WITH_TIME = re.compile(rf"(.+?)(?:T|,? (?:at )?){_TIME} ?({_ZONE})?", re.ASCII)
_YEAR_AFTER_TIME = re.compile(r"^(\D+\d\d?) (\d\d:[\d:]+(?: [A-Z]+)?) (\d{4})$")
_WEEK = re.compile(r"(\d{4})-?W(\d\d)", re.ASCII)
_WITH_ZONE = re.compile(r"(.*\d)(Z|[+-][01]\d:[0-5]\d)", re.ASCII)
_YEAR_FIRST = re.compile(r"(-?\d{4})(?:(?:([-/.])(\d\d?)\2(\d\d?))|[-/M](\d\d)|\.0)?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)", re.ASCII)
_MONTH_OF_YEAR = re.compile(r"(\d\d?)/(\d{4})", re.ASCII)
_QUARTER = re.compile(r"(\d{4})[- ]?Q([1-4])|Q([1-4])[-/ ]?(\d{4})", re.ASCII)
_MONTH_NAMES = (  # in English, French, German, Spanish, Italian, Portuguese and Dutch
    "jan january janv janvier januar ene enero gen gennaio janeiro januari",
    "feb february févr février februar febrero febbraio fev fevereiro februari",
    "mar march mars mär märz marzo março mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo mag maggio maio mei",
    "jun june juin juni junio giu giugno junho",
    "jul july juil juillet juli julio lug luglio julho",
    "aug august août ago agosto augustus",
    "sep sept september septembre septiembre settembre setembro",
    "oct october octobre okt oktober octubre ott ottobre outubro",
    "nov november novembre noviembre novembro",
    "dec december déc décembre dez dezember dic diciembre dicembre dezembro",
)
_MONTHS = frozenset(" ".join(_MONTH_NAMES).split())
MONTH_NAME = "|".join(sorted(_MONTHS))
"""A pattern for the name of a month, in lower case."""
_LONGEST = 60
_FIRST_SHORT_YEAR = 1940
"""Years of two digits run from this one. It is fixed, so that no result depends on today."""


class Moment(NamedTuple):
    seconds: float
    """Since 1970, by the clock as it is written."""
    precision: Precision
    offset: int | None = None
    """Seconds ahead of universal time, if a zone is stated."""

    @property
    def end(self) -> float:
        """Where the next year, quarter, month, week, day or second starts."""
        if seconds := {"week": 7 * DAY, "day": DAY, "second": 1}.get(self.precision):
            return self.seconds + seconds
        month = np.datetime64(int(self.seconds), "s").astype("M8[M]")
        length = {"year": 12, "quarter": 3, "month": 1}[self.precision]
        return float((month + length).astype("M8[s]").astype(np.int64))


def read_date(text: str, month_first: bool = False) -> Moment | None:
    """2020, 2020-Q3, 2020-11-13T10:30Z, 13/11/20 or 13 Nov 2020. None for an impossible date.

    `month_first` only concerns dates in numbers that end with the year.
    """
    if len(text) > _LONGEST:
        return None
    text = _YEAR_AFTER_TIME.sub(r"\1 \3 \2", " ".join(text.split()))
    if timed := _WITH_TIME.fullmatch(text):
        day, time = _day(timed[1], month_first), _seconds(*timed.groups()[1:5])
        if day is None or time is None or day.precision != "day":
            return None
        return Moment(day.seconds + time, "second", zone_offset(timed[6]) if timed[6] else None)
    zoned = _WITH_ZONE.fullmatch(text)
    return _day(zoned[1] if zoned else text, month_first)


def read_time_of_day(text: str) -> float | None:
    """The seconds since midnight of 14:30, 2:30 pm or 14:30:05.5."""
    found = _TIME_OF_DAY.fullmatch(text.strip())
    return _seconds(*found.groups()) if found else None


def zone_offset(zone: str) -> int:
    """The seconds by which Z, +02:00 or UTC-0530 is ahead of universal time."""
    if zone in _ZONE_HOURS:
        return HOUR * _ZONE_HOURS[zone]
    digits = re.sub(r"\D", "", zone).ljust(4, "0")
    return (-1 if "-" in zone else 1) * (HOUR * int(digits[:2]) + 60 * int(digits[2:]))


def _seconds(hours: str, minutes: str, seconds: str | None, half: str | None) -> float | None:
    hour = int(hours) % 12 + 12 * (half.lower() == "p") if half else int(hours)
    total = HOUR * hour + 60 * int(minutes) + float((seconds or "0").replace(",", "."))
    return total if total <= DAY and (not half or int(hours) <= 12) else None


@lru_cache(maxsize=4_096)
def _day(text: str, month_first: bool) -> Moment | None:
    if found := _YEAR_FIRST.fullmatch(text):
        precision: Precision = "day" if found[4] else "month" if found[5] else "year"
        return _start(int(found[1]), int(found[3] or found[5] or 1), int(found[4] or 1), precision)
    if found := _YEAR_LAST.fullmatch(text):
        month, day = (found[1], found[3]) if month_first else (found[3], found[1])
        year = _full_year(int(found[4])) if len(found[4]) == 2 else int(found[4])
        return _start(year, int(month), int(day), "day")
    if found := _MONTH_OF_YEAR.fullmatch(text):
        return _start(int(found[2]), int(found[1]), 1, "month")
    if found := _QUARTER.fullmatch(text):
        return _start(int(found[1] or found[4]), 3 * int(found[2] or found[3]) - 2, 1, "quarter")
    if found := _WEEK.fullmatch(text):
        with suppress(ValueError):
            monday = datetime.fromisocalendar(int(found[1]), int(found[2]), 1)
            return _start(monday.year, monday.month, monday.day, "week")
    if found := re.fullmatch(r"([A-Za-z]{3})-([0-9]{2})", text):  # as spreadsheets show a month
        text = f"{found[1]} {_full_year(int(found[2]))}"
    return _in_words(text)


def _start(year: int, month: int, day: int, precision: Precision) -> Moment | None:
    try:  # NumPy's dates, unlike Python's, go back beyond the year 1
        date = np.datetime64(f"{year:04}-{month:02}-{day:02}", "s")
    except ValueError:
        return None
    return Moment(float(date.astype(np.int64)), precision)


def _full_year(short: int) -> int:
    return _FIRST_SHORT_YEAR + (short - _FIRST_SHORT_YEAR) % 100


def _in_words(text: str) -> Moment | None:
    """dateutil fills in whatever is missing, so it only gets a month with its year."""
    numbers = re.findall(r"[0-9]+", text)
    has_year = len(numbers) == 2 or (len(numbers) == 1 and len(numbers[0]) == 4)
    if not has_year or _MONTHS.isdisjoint(re.findall(r"[^\W\d]+", text.lower())):
        return None
    try:
        date = _parser().parse(text, default=datetime(1, 1, 1), dayfirst=len(numbers[0]) <= 2)
    except (ValueError, OverflowError):
        return None
    # It would take the 32 of "32 Jan 20" for the year.
    days = [int(each) for each in numbers if len(each) <= 2][:1]
    if date.year == 1 or days not in ([], [date.day]):
        return None
    return _start(date.year, date.month, date.day, "day" if days else "month")


@cache
def _parser() -> Any:
    from dateutil.parser import parser, parserinfo

    class Words(parserinfo):
        MONTHS: Any = tuple(tuple(each.split()) for each in _MONTH_NAMES)
        JUMP: Any = (*parserinfo.JUMP, "de", "del", "er")

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified or year >= 100 else _full_year(year)

    return parser(Words())
