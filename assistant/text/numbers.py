"""Numbers as people write them, in a sentence or in a cell."""

import re
from enum import StrEnum
from typing import NamedTuple

PLAIN = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"
"""A number as a program writes it."""
LARGEST = 1e100
"""Squares of larger numbers overflow, and no measurement is so large."""
CURRENCY = (
    r"(?:[A-Z]{1,3} ?)?\$|[€£¥₹₩₽]"
    r"|USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|INR|SEK|NOK|DKK|PLN|ZAR|FRF|DEM|BRL|RUB|KRW|MXN|ITL"
)
_BELOW, _ABOVE = "(?i:less than|below|under)", "(?i:more than|greater than|above|over)"
_ABOUT = r"~|≈|ca?\.|approx\.?|about"
LEADING_WORDS = f"{CURRENCY}|{_BELOW}|{_ABOVE}|{_ABOUT}"
"""A pattern for the words that may stand before a number."""
SHORT_SCALES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "bn": 1e9}
"""Without a currency, these may also be kelvin, molar or bytes."""

_SCALES = {"thousand": 1e3, "million": 1e6, "mio": 1e6, "billion": 1e9, "trillion": 1e12}
_MONEY_SCALES = {"k": 1e3, "m": 1e6, "mm": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "t": 1e12}
_ONE_SPELLING = str.maketrans(
    dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\t\n\r", " ")
    | {"’": "'", "≤": "<", "≥": ">"}
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_DIGITS = r"\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d(?:[\d.,]*\d)?\.?|[.,]\d+"
_QUANTITY = re.compile(
    rf"(?:(?P<below><=?|{_BELOW})|(?P<above>>=?|{_ABOVE})|{_ABOUT})? ?"
    rf"(?P<sign>[+-]?) ?(?:(?P<currency>{CURRENCY}) ?(?P<late_sign>-?))?(?P<digits>{_DIGITS})"
    r"(?:[eE](?P<power>[+-]?\d{1,3})| ?[x×*·] ?10(?P<raised>\^[+-]?\d{1,3}|⁻?[⁰¹²³⁴-⁹]{1,3}))?"
    r"(?: ?\(?(?:±|\+/?-) ?[\d.,]+\)?| ?\([\d.,]+\)|(?P<end_sign>-$))?"
    rf" ?(?:(?P<scale>(?i:{'|'.join(_SCALES)}))s?\b\.?)?"
    r" ?(?P<unit>[%‰€£$¥]|/?[A-Za-z°ºµμΩÅ](?:[A-Za-z°µμΩ€£$²³¹⁻·/^*. -]|(?<! )[123](?!\d)){0,24})?",
    re.ASCII,
)
_MONEY = re.compile(rf"(?i:({'|'.join(_MONEY_SCALES)})\b)? ?({CURRENCY})?")
_FOOTNOTE = re.compile(r" ?(?:[*†‡]+|\[\w{1,2}\])$")
_LONGEST = 80


class Mark(StrEnum):
    """The decimal mark. The other of the two may separate thousands."""

    POINT = "."
    COMMA = ","


# Groups of two before the last group of three are the Indian way: 12,34,567.
_NOTATIONS = {
    Mark.POINT: re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d*)(?:\.\d*)?"),
    Mark.COMMA: re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+|\.)?"),
}


class Quantity(NamedTuple):
    value: float
    unit: str = ""
    """A unit of measure or a currency, as written."""
    bound: str = ""
    """The sign "<" or ">", where the true value lies beyond this one."""


def read_number(text: str) -> float | None:
    """The value of 20,000,000, 0,5, −3, 2.5 million, 5k or 1.2 × 10^3. None if it has a unit."""
    found = read_quantity(text)
    if found is None or found.bound or (found.unit and found.unit not in SHORT_SCALES):
        return None
    return _times(found.value, SHORT_SCALES.get(found.unit, 1))


def read_quantity(text: str, mark: Mark | None = None) -> Quantity | None:
    """A number with its unit: -$4.00, $2M, 12 ± 3 mg, <0.5, or (4.0) for minus four.

    With no `mark`, the point is the decimal mark wherever it can be: 1,000 is a thousand.
    """
    text = text.translate(_ONE_SPELLING).strip()
    if len(text) > _LONGEST:
        return None
    text = _FOOTNOTE.sub("", text)
    in_brackets = text.startswith("(") and text.endswith(")")
    parts = _QUANTITY.fullmatch(text[1:-1] if in_brackets else text)
    if not parts:
        return None
    digits = parts["digits"].replace(" ", "").replace("'", "")
    marks = (each for each in ([mark] if mark else Mark) if _NOTATIONS[each].fullmatch(digits))
    if (fitting := next(marks, None)) is None:
        return None
    if fitting is Mark.COMMA:
        digits = digits.replace(".", "").replace(",", ".")
    power = parts["power"] or (parts["raised"] or "0").lstrip("^").translate(_SUPERSCRIPTS)
    value = float(f"{digits.replace(',', '')}e{power}")
    unit, scale = (parts["unit"] or "").strip(" ."), _SCALES.get((parts["scale"] or "").lower(), 1)
    money = _MONEY.fullmatch(unit)
    if money and (currency := money[2] or parts["currency"]):
        unit, scale = currency, scale * _MONEY_SCALES.get((money[1] or "").lower(), 1)
    elif parts["currency"]:
        unit = parts["currency"] + (unit if unit.startswith("/") else f" {unit}")
    value = _times(value, scale)
    if hemisphere := re.fullmatch("° ?([NSEW])", unit):
        unit, value = "°", -value if hemisphere[1] in "SW" else value
    if in_brackets or "-" in (parts["sign"], parts["late_sign"], parts["end_sign"]):
        value = -value
    bound = "<" if parts["below"] else ">" if parts["above"] else ""
    return Quantity(value, unit, bound) if abs(value) < LARGEST else None


def number_text(value: float) -> str:
    """As one would type it, without the noise of binary fractions."""
    return f"{value + 0.0:.12g}"


def _times(value: float, scale: float) -> float:
    return value if scale == 1 else float(f"{value * scale:.15g}")
