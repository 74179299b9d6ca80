"""Durations and times of day as numbers: P6M, PT1H30M, 08:30, 1 h 30 min."""

import re

import numpy as np
import pyarrow as pa

from assistant.knowledge.store.integer_sets import Mask
from assistant.knowledge.store.literals import matching, pick
from assistant.knowledge.values.units_of_measure import conversions, written_measure
from assistant.model.table import Floats
from assistant.text.dates import DAY, HOUR, MONTH, YEAR, read_time_of_day
from assistant.text.numbers import Quantity

_AMOUNT = r"(\d{1,15}(?:\.\d+)?)"
_DURATION = (
    rf"(-?)P(?:{_AMOUNT}Y)?(?:{_AMOUNT}M)?(?:{_AMOUNT}W)?(?:{_AMOUNT}D)?"
    rf"(?:T(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?"
)
_SECONDS_IN = (YEAR, MONTH, 7 * DAY, DAY, HOUR, 60, 1)
_ELAPSED = r"(?:(\d{1,6}) days?,? )?(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?"
_SPANS = {"years": YEAR, "months": MONTH, "days": DAY, "h": HOUR, "min": 60, "s": 1}
_TWO_PARTS = re.compile(rf"(\d{{1,6}}) ?([a-z]+|'),? ?{_AMOUNT} ?([a-z]*|\"|''|\\)")
_SMALLER = {"h": "min", "ft": "in"}


def read_durations(texts: pa.Array) -> tuple[Mask, Floats, str]:
    """Which are durations, and their values in the largest unit that makes most of them whole."""
    clocks = matching(texts, r"\d{1,4}:\d\d.{0,20}")
    spans = clocks | matching(texts, r"-?PT?\d.{0,60}[YMWDHS]|\d+ days?,? \d+:.{0,20}")
    if not spans.any():
        return spans, np.empty(0), ""
    seconds = np.array([_seconds(text) for text in pick(texts, spans).to_pylist()])
    whole = (name for name, size in _SPANS.items() if (seconds % size == 0).mean() >= 0.9)
    measure = "h" if clocks[spans].all() else next(whole, "s")
    # 45:30 is no time of day, and nothing says whether it counts hours or minutes.
    is_open = (seconds > DAY).any() and matching(pick(texts, spans), r"\d+:\d\d").all()
    return spans, seconds / _SPANS[measure], "" if is_open else measure


def read_two_parts(text: str) -> Quantity | None:
    """1 h 30 min, 1h30, 5 ft 11 in or 5'11", in the larger unit."""
    if not (found := _TWO_PARTS.fullmatch(text)):
        return None
    large = "ft" if found[2] == "'" else found[2]
    small = found[4] if found[4].isalpha() else _SMALLER.get(large, "")
    small = "min" if (large, small) == ("h", "m") else small
    ways = conversions(written_measure(small), written_measure(large)) if small else []
    if not ways or ways[0].factor >= 1:
        return None
    return Quantity(int(found[1]) + float(found[3]) * ways[0].factor, large)


def _seconds(text: str) -> float:
    if elapsed := re.fullmatch(_ELAPSED, text):
        parts = zip(elapsed.groups("0"), (DAY, HOUR, 60, 1), strict=True)
        return sum(float(each) * size for each, size in parts)
    if duration := re.fullmatch(_DURATION, text):
        sign, *amounts = duration.groups("0")
        total = sum(float(each) * size for each, size in zip(amounts, _SECONDS_IN, strict=True))
        return -total if sign else total
    of_day = read_time_of_day(text)
    return np.nan if of_day is None else of_day
