"""A column of texts as dates. The order of day and month is decided for the whole column."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.store.arrow_columns import to_numpy
from assistant.knowledge.store.integer_sets import distinct
from assistant.knowledge.store.literals import matching, pick
from assistant.knowledge.store.rdf_terms import unescape
from assistant.knowledge.values.written_numbers import trimmed
from assistant.model.table import Floats
from assistant.text.dates import DAY, HOUR, MONTH_NAME, YEAR, read_date, zone_offset

_ISO = r"\d{4}-\d\d-\d\d(?:[T ](?:[01]\d|2[0-3]):\d\d(?::\d\d(?:\.\d{1,6})?)?)?"
_ZONE = r"Z|[+-]\d\d:\d\d"
_YEAR = rf"-?\d{{4}}(?:\.0)?(?:{_ZONE})?"
_YEAR_LAST = r"\d\d?[-/.] ?\d\d?[-/.] ?\d\d.*"
_SHORT_YEAR = r"(?:\d\d?[-/. ]+\w+|[^\d ]+\.? \d\d?,?)[-/. ]+\d\d(?:[ T].*)?"
_LIKE_A_DATE = (
    rf"-?\d{{4}}[- /.]?[MQW]?\d.*|{_YEAR_LAST}|\d\d?/\d{{4}}|Q\d.?\d{{4}}"
    rf"|(?i:(?:.*[^a-z])?(?:{MONTH_NAME}).*\d\d.*)"
)
_MOST_ON_ONE_WORD = 20
"""One date that rules out an order may be a slip, if more than these allow both."""


class Dates(NamedTuple):
    seconds: Floats
    """Since 1970, by the clock as written. NaN for what is no date."""
    offsets: Floats
    """Seconds ahead of universal time. NaN where no zone is stated."""
    month_first: bool = False
    doubtful: str = ""
    """A date that the other order would read differently, if nothing shows which is meant."""

    @property
    def in_one_zone(self) -> Floats:
        """By the clock of the commonest zone, in which dates with no zone are taken to be."""
        zones, sizes = np.unique(self.offsets[~np.isnan(self.offsets)], return_counts=True)
        if len(zones) < 2:
            return self.seconds
        shifted: Floats = self.seconds - np.nan_to_num(self.offsets - zones[sizes.argmax()])
        return shifted


def read_times(texts: pa.Array, years: bool = False, universal: bool = False) -> Floats:
    """Seconds since 1970, by the clock as written unless `universal` time is asked for."""
    dates = read_dates(texts, years)
    return dates.seconds - np.nan_to_num(dates.offsets) if universal else dates.seconds


def period_seconds(terms: pa.Array) -> Floats:
    """The start of each period that an IRI names: .../month/2017-03, .../2016-2017, .../Y2011."""
    return read_times(period_texts(terms), years=True)


def period_texts(terms: pa.Array) -> pa.Array:
    """The last part of each IRI's path that holds a date."""
    path = pc.replace_substring_regex(terms, r"^<\w+://[^/]*", "")
    date = r"\d{4}(?:-\d\d-\d\d(?:T[\d:]+)?|[-M]\d\d|-?Q\d)?"
    form = rf"^.*[/#:_=][A-Za-z_-]*({date})(?:-\d{{4}}|Z)?(?:/P\w+|/)?>$"
    return pc.replace_substring_regex(path, form, r"\1")


def read_dates(texts: pa.Array, years: bool = False, month_first: bool | None = None) -> Dates:
    """`years`: whether four digits alone are a date."""
    encoded = texts.dictionary_encode()
    texts, at = trimmed(encoded.dictionary), to_numpy(encoded.indices)
    if len(texts) and len(texts[0].as_py()) < len("2020-01-31"):
        texts = _with_full_years(texts)
    seconds, offsets = np.full(len(texts), np.nan), np.full(len(texts), np.nan)
    iso = matching(texts, rf"{_ISO}(?:{_ZONE})?")
    with suppress(pa.ArrowInvalid):  # one impossible date, and they are all read one by one
        seconds[iso], offsets[iso] = _read_iso(pick(texts, iso))
    rest = np.isnan(seconds)
    if rest.any():
        is_year = matching(texts, _YEAR)
        is_number = matching(texts, r"-?[\d]*\.?\d*")
        rest &= np.where(is_year, years, matching(texts, _LIKE_A_DATE) & ~is_number)
    doubtful = ""
    if rest.any():
        if month_first is None:
            month_first, doubtful = _order(pick(texts, matching(texts, _YEAR_LAST)).to_pylist())
        seconds[rest], offsets[rest] = _read_each(pick(texts, rest).to_pylist(), month_first)
        short = matching(texts, _SHORT_YEAR) & ~np.isnan(seconds)
        seconds[short] = _in_one_run(seconds[short])
    return Dates(seconds[at], offsets[at], bool(month_first), doubtful)


def _with_full_years(texts: pa.Array) -> pa.Array:
    """Rewrites what only a whole column can show: seasons like 2011/12, and 19-05-28."""
    if matching(texts, r"\d{4}[-/–](?:\d\d|\d{4})").all():
        if all((int(each[:4]) + 1) % 100 == int(each[-2:]) for each in texts.to_pylist()):
            return pc.replace_substring_regex(texts, r"^(\d{4}).*", r"\1-01")
    elif matching(texts, r"[0-2]\d-[01]\d-[0-3]\d").all():
        first, _, last = map(
            set, zip(*(each.split("-") for each in texts.to_pylist()), strict=True)
        )
        # Records have many days in a few years, unless they are all of one day in the month.
        if len(last) > max(12, 3 * len(first)) and first not in ({"01"}, {"15"}):
            return pc.replace_substring_regex(texts, r"^(.+)$", r"20\1")
    return texts


def _read_iso(texts: pa.Array) -> tuple[Floats, Floats]:
    """Arrow reads the standard form some twenty times quicker than a loop does."""
    local = pc.replace_substring_regex(texts, rf"(?:{_ZONE})$", "")
    zones = pc.replace_substring_regex(texts, f"^{_ISO}", "").dictionary_encode()
    offsets = np.array([zone_offset(z) if z else np.nan for z in zones.dictionary.to_pylist()])
    microseconds = to_numpy(local.cast(pa.timestamp("us")).cast(pa.int64()))
    return microseconds / 1e6, offsets[to_numpy(zones.indices)]


def _read_each(texts: list[str], month_first: bool) -> tuple[Floats, Floats]:
    moments = (read_date(unescape(each), month_first) for each in texts)
    pairs = [(each.seconds, each.offset) if each else (None, None) for each in moments]
    seconds, offsets = np.array(pairs, dtype=np.float64).reshape(-1, 2).T
    return seconds.round(6), offsets


def _order(texts: list[str]) -> tuple[bool, str]:
    """Whether the month comes first, by the order under which more dates are possible."""
    days = sorted({each.split(" ")[0] if ":" in each else each for each in texts})
    by_day, by_month = (_read_each(days, each)[0] for each in (False, True))
    lead = int(np.isnan(by_day).sum() - np.isnan(by_month).sum())
    differing = np.flatnonzero(np.abs(by_day - by_month) > 0)
    if not len(differing) or abs(lead) > (len(differing) > _MOST_ON_ONE_WORD):
        return lead > 0, ""
    # A series of days or of months is evenly spaced under the right order only.
    uneven = [_unevenness(each) for each in (by_day, by_month)]
    if len(differing) > 2 and (uneven[0] > 0.2) != (uneven[1] > 0.2):
        return uneven[0] > 0.2, ""
    return lead > 0, days[differing[0]]


def _unevenness(seconds: Floats) -> float:
    steps = np.diff(distinct(seconds[~np.isnan(seconds)]))
    return float(steps.std() / steps.mean()) if len(steps) else 0.0


def _in_one_run(seconds: Floats) -> Floats:
    """Years of two digits belong together: beside 55 and 70, 35 is 1935."""
    ordered = distinct(seconds)
    gaps = np.diff(ordered)
    if not len(gaps) or gaps.max() <= 100 * YEAR - np.ptp(ordered):
        return seconds
    return np.where(seconds > ordered[gaps.argmax()], seconds - 100 * YEAR, seconds)


@dataclass(frozen=True)
class Calendar:
    """Years, or for a short span the days or hours since its first midnight."""

    tick: int = 0
    origin: int = 0

    @classmethod
    def spanning(cls, seconds: Floats) -> "Calendar":
        first, last = np.nanmin(seconds), np.nanmax(seconds)
        in_years = cls().scale(np.array([first, last]))
        if last - first > 730 * DAY or (in_years % 1 == 0).all():
            return cls()
        return cls(DAY if last - first > 3 * DAY else HOUR, int(first // DAY * DAY))

    @property
    def measure(self) -> str:
        if not self.tick:
            return "year"
        start = np.datetime64(self.origin // DAY, "D")
        return f"{'days' if self.tick == DAY else 'hours'} since {start}"

    def scale(self, seconds: Floats) -> Floats:
        if self.tick:
            return (seconds - self.origin) / self.tick
        # Every month takes a twelfth of the year, which SPARQL can work out too.
        months = np.nan_to_num(seconds).astype(np.int64).astype("M8[s]").astype("M8[M]")
        days = (seconds - months.astype("M8[s]").astype(np.int64)) / DAY
        years: Floats = 1970 + (months.astype(np.int64) + days / 31) / 12
        return years

    def seconds(self, values: Floats) -> Floats:
        """The inverse of `scale`, to the millisecond."""
        if self.tick:
            return np.round(values * self.tick + self.origin, 3)
        months = np.floor(np.nan_to_num(values - 1970) * 12 + 1e-9)
        starts = months.astype(np.int64).astype("M8[M]").astype("M8[s]").astype(np.int64)
        seconds: Floats = np.round(starts + ((values - 1970) * 12 - months) * 31 * DAY, 3)
        return seconds

    def period(self, typed: str, month_first: bool = False) -> tuple[float, float] | None:
        """Where a typed year, month, day or moment starts, and where the next one does."""
        moment = read_date(typed, month_first) or read_date(typed, not month_first)
        if moment is None:
            return None
        first, following = self.scale(np.array([moment.seconds, moment.end]))
        return float(first), float(following)
