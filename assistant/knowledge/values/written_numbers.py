"""Numbers as people write them: with decimal commas, currencies, units, or as durations."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.store.arrow_columns import strings, to_numpy
from assistant.knowledge.store.literals import matching, pick
from assistant.knowledge.values.units_of_measure import CURRENCY_SIGNS
from assistant.knowledge.values.written_dates import DAY, HOUR
from assistant.model.table import Floats

PLAIN = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_WRITTEN = (
    rf"(?P<before>{CURRENCY_SIGNS})? ?"
    r"(?P<digits>[+−-]?(?:\d{1,3}(?:[ '\xa0]\d{3})+(?:[.,]\d+)?|\d[\d.,]*|[.,]\d+)"
    r"(?:[eE][+-]?\d+)?)"
    r" ?(?P<scale>thousand|million|billion)?"
    r" ?(?P<after>[%‰€£$]|[A-Za-z°µμ][A-Za-z°µμ²³/^. -]{0,18}(?:[\^-]?[123])?)?"
)
_SCALES = {"": 1.0, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_DECIMAL_COMMA = r"[+−-]?(?:(?:[\d. '\xa0]*,(?:\d\d?|\d{4,}))|0?,\d+|\d{4,},\d+|.*\.\d{3},\d+)"
_DURATION = re.compile(
    r"(-?)P(?:([\d.]+)Y)?(?:([\d.]+)M)?(?:([\d.]+)W)?(?:([\d.]+)D)?"
    r"(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?"
)
_SECONDS_IN = (365.25 * DAY, 365.25 * DAY / 12, 7 * DAY, DAY, HOUR, 60, 1)
_CLOCK = r"(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?Z?"
_SPANS = {"years": _SECONDS_IN[0], "days": DAY, "h": HOUR, "min": 60, "s": 1}


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats
    """NaN for a text that is no number."""
    measures: dict[int, str] = field(default_factory=dict)
    """By position, the units that the texts themselves state."""
    decimal_comma: bool = False


def read_numbers(texts: pa.Array) -> Numbers:
    try:
        return Numbers(_finite(texts))
    except pa.ArrowInvalid:
        plain = matching(texts, PLAIN)
    values = np.full(len(texts), np.nan)
    values[plain] = _finite(pick(texts, plain))
    measures: dict[int, str] = {}
    written = matching(texts, _WRITTEN) & ~plain
    parts = [re.fullmatch(_WRITTEN, text) for text in pick(texts, written).to_pylist()]
    found = {int(at): each for at, each in zip(np.flatnonzero(written), parts, strict=True) if each}
    comma = any(re.fullmatch(_DECIMAL_COMMA, each["digits"]) for each in found.values())
    for position, each in found.items():
        values[position] = _digits(each["digits"], comma) * _SCALES[each["scale"] or ""]
        if measure := (each["before"] or each["after"] or "").strip(" ."):
            measures[position] = measure
    if comma:
        _regroup_thousands(texts, values)
    _read_spans(texts, values, measures)
    return Numbers(values, measures, comma)


def read_number(typed: str) -> float | None:
    value = read_numbers(strings([typed.strip().encode(errors="replace")])).values[0]
    return None if np.isnan(value) else float(value)


def number_text(value: float) -> str:
    return f"{value + 0.0:.12g}"


def _finite(texts: pa.Array) -> Floats:
    values = to_numpy(pc.cast(texts, pa.float64()))
    # Squares of larger numbers overflow, and no measurement is so large.
    return np.where(np.abs(values) < 1e100, values, np.nan)


def _digits(text: str, decimal_comma: bool) -> float:
    text = re.sub(r"[ '\xa0]", "", text).replace("−", "-")
    if re.fullmatch(r"[+-]?\d{1,3}(\.\d{3})+,\d+|[+-]?\d{1,3}(\.\d{3}){2,}", text):
        text = text.replace(".", "").replace(",", ".")
    elif decimal_comma and text.count(",") == 1 and "." not in text:
        text = text.replace(",", ".")
    elif re.fullmatch(r"[+-]?\d{1,3}(,\d{2,3})*,\d{3}(\.\d*)?", text):
        text = text.replace(",", "")
    value = float(text) if re.fullmatch(PLAIN, text) else np.nan
    return value if abs(value) < 1e100 else np.nan


def _regroup_thousands(texts: pa.Array, values: Floats) -> None:
    """Beside 1.234,5 the point in 1.234 marks thousands too."""
    if matching(texts, r".*\d\.\d{3},\d+.*").any():
        values[matching(texts, r"[+-]?[1-9]\d{0,2}\.\d{3}")] *= 1_000


def _read_spans(texts: pa.Array, values: Floats, measures: dict[int, str]) -> None:
    """Durations and times of day, in the largest unit that makes most of them whole."""
    spans = matching(texts, rf"-?PT?\d[\d.YMWDTHS]*[YMWDHS]|{_CLOCK}")
    if not spans.any():
        return
    seconds = np.array([_seconds(text) for text in pick(texts, spans).to_pylist()])
    of_day = matching(pick(texts, spans), _CLOCK).all()
    whole = (name for name, size in _SPANS.items() if (seconds % size == 0).mean() >= 0.9)
    measure = "h" if of_day else next(whole, "s")
    values[spans] = seconds / _SPANS[measure]
    measures.update(dict.fromkeys(np.flatnonzero(spans).tolist(), measure))


def _seconds(text: str) -> float:
    if clock := re.fullmatch(_CLOCK, text):
        return HOUR * int(clock[1]) + 60 * int(clock[2]) + float(clock[3] or 0)
    duration = _DURATION.fullmatch(text)
    if not duration:
        return np.nan
    sign, *amounts = duration.groups()
    sizes = zip(amounts, _SECONDS_IN, strict=True)
    return (-1 if sign else 1) * sum(_digits(each, False) * size for each, size in sizes if each)
