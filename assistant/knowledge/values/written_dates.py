"""Dates and times, as seconds since 1970 and as numbers that people can read."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.store.arrow_columns import strings, to_numpy
from assistant.knowledge.store.literals import matching, pick
from assistant.model.table import Floats

HOUR, DAY = 3_600, 86_400
_ISO = (
    r"(?P<year>-?\d{4,5})[-/](?P<month>0[1-9]|1[0-2])(?:[-/](?P<day>0[1-9]|[12]\d|3[01])"
    r"(?:[T ](?P<hour>[01]\d|2[0-4]):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d)(?:\.\d+)?)?)?)?"
    r"(?:Z| ?UTC|(?P<sign>[+-])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d))?"
)
_YEAR = r"(-?\d{4})(?:\.0)?(?:Z|[+-]\d\d:\d\d)?"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_LAST = r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})( \d\d:\d\d(?::\d\d)?)?"


def read_times(texts: pa.Array, years: bool = False, universal: bool = False) -> Floats:
    """NaN for what is no date. The clock is read as written, unless `universal` time is asked."""
    if years:
        texts = pc.replace_substring_regex(texts, f"^{_YEAR}$", r"\1-01")
    texts = _year_first(_numbered_months(texts))
    dated = matching(texts, _ISO)
    seconds = np.full(len(texts), np.nan)
    if not dated.any():
        return seconds
    parts = pc.extract_regex(pick(texts, dated), f"^{_ISO}$")

    def field(name: str) -> Floats:
        return to_numpy(pc.utf8_lpad(parts.field(name), 1, "0").cast(pa.float64()))

    months = (12 * (field("year") - 1970) + field("month") - 1).astype(np.int64)
    days = months.astype("M8[M]").astype("M8[D]").astype(np.int64) + field("day").clip(min=1) - 1
    seconds[dated] = DAY * days + HOUR * field("hour") + 60 * field("minute") + field("second")
    if universal:
        offsets = HOUR * field("zone_hour") + 60 * field("zone_minute")
        seconds[dated] -= np.where(matching(parts.field("sign"), "-"), -offsets, offsets)
    return seconds


def _numbered_months(texts: pa.Array) -> pa.Array:
    """Rewrites 5 Jan 2020 and January 5, 2020."""
    if not matching(texts, rf"(?i)(\d\d?[ -])?({'|'.join(_MONTHS)}).* ?\d{{4}}").any():
        return texts
    for number, month in enumerate(_MONTHS, 1):
        name = rf"{month}[a-z]*\.?"
        forms = rf"(?i)^(?:(\d\d?)[ -]{name}|{name} (\d\d?),?)[ -](\d{{4}})$"
        texts = pc.replace_substring_regex(texts, forms, rf"\3-{number:02}-0\1\2")
    return pc.replace_substring_regex(texts, r"^(\d{4}-\d\d)-0(\d\d)$", r"\1-\2")


def _year_first(texts: pa.Array) -> pa.Array:
    """Rewrites 31/12/2020. The day comes first unless some date shows that it cannot."""
    if not matching(texts, _YEAR_LAST).any():
        return texts
    month_first = matching(texts, r"\d\d?[/.-](1[3-9]|[23]\d)[/.-]\d{4}.*").any()
    order = r"\3-0\1-0\2\4" if month_first else r"\3-0\2-0\1\4"
    padded = pc.replace_substring_regex(texts, f"^{_YEAR_LAST}$", order)
    return pc.replace_substring_regex(padded, r"^(\d{4})-0?(\d\d)-0?(\d\d)\b", r"\1-\2-\3")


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

    def period(self, typed: str) -> tuple[float, float] | None:
        """Where a typed year, month, day or moment starts, and where the next one does."""
        start = read_times(strings([typed.encode(errors="replace")]), years=True)[0]
        if np.isnan(start):
            return None
        step = "Y" if len(typed) <= 6 else "M" if len(typed) == 7 else "D"
        moment = np.datetime64(int(start), "s")
        end = moment + 1 if len(typed) > 10 else moment.astype(f"M8[{step}]") + 1
        first, following = self.scale(np.array([start, end.astype("M8[s]").astype(np.int64)]))
        return float(first), float(following)
