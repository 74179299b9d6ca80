"""Units of measure: what to call them, and how one converts to another."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from assistant.knowledge.store.rdf_terms import Term, local_name, text_of, tidy, words

_CURRENCY_CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|SEK|NOK|DKK|FRF|DEM|BRL|RUB|KRW|MXN|ITL"
CURRENCY_SIGNS = rf"[A-Z]{{0,3}} ?\$|[€£¥₹]|{_CURRENCY_CODES}"
_CURRENCY = re.compile(
    rf"{CURRENCY_SIGNS}|(?i:.*(dollar|euro|sterling|kron[ae]|franc|yen|rupee|peso|yuan)s?)"
)
# Symbols, and the codes of QUDT, UCUM and UN/CEFACT, that pint would misread or not know.
_SPELLINGS = {
    "$": "USD", "US$": "USD", "US $": "USD", "usDollar": "USD", "€": "EUR", "euro": "EUR",
    "£": "GBP", "poundSterling": "GBP", "¥": "JPY", "japaneseYen": "JPY",
    "C": "°C", "Cel": "°C", "CEL": "°C", "DEG_C": "°C", "celsius": "°C", "degreeCelsius": "°C",
    "F": "°F", "[degF]": "°F", "FAH": "°F", "DEG_F": "°F", "degreeFahrenheit": "°F", "KEL": "K",
    "KGM": "kg", "GRM": "g", "MGM": "mg", "LBR": "lb", "[lb_av]": "lb", "lbs": "lb", "TNE": "t",
    "MTR": "m", "CMT": "cm", "MMT": "mm", "KMT": "km", "INH": "in", "[in_i]": "in", "FOT": "ft",
    "LTR": "L", "MLT": "mL", "HUR": "h", "hrs": "h", "mins": "min", "MIN": "min", "SEC": "s",
    "DAY": "d", "mm[Hg]": "mmHg", "PERCENT": "%",
}  # fmt: skip
_QUDT_PREFIXES = {
    "Giga": "G", "Mega": "M", "Kilo": "k", "Hecto": "h", "Deci": "d", "Centi": "c", "Milli": "m",
    "Micro": "µ", "Nano": "n",
}  # fmt: skip
_QUDT_BASES = {
    "GM": "g", "M": "m", "SEC": "s", "HR": "h", "PA": "Pa", "LB": "lb", "IN": "in", "FT": "ft",
    "OZ": "oz", "MI": "mi", "MOL": "mol", "BAR": "bar", "YR": "year", "WK": "week", "TONNE": "t",
}  # fmt: skip
_QUDT_PART = re.compile(rf"({'|'.join(_QUDT_PREFIXES)})?([A-Za-z_]+)(\d?)")
# pint evaluates what it is given, so it gets nothing but a few names with small powers.
_FACTOR = r"[^\W\d]*[%°]?[^\W\d]*(\^-?\d|[²³])?"
_HARMLESS = re.compile(rf"(?=.{{1,40}}$){_FACTOR}([/* ]{_FACTOR}){{0,4}}")


@dataclass(frozen=True, order=True)
class Measure:
    spellings: tuple[str, ...] = ("",)
    """The one to show first. An empty one stands for no stated unit."""

    @property
    def name(self) -> str:
        return self.spellings[0]


class Conversion(NamedTuple):
    factor: float = 1.0
    offset: float = 0.0


def written_measure(text: str) -> Measure:
    text = tidy(text)
    return Measure((_SPELLINGS.get(text, text),))


def named_measure(term: Term, labels: list[str]) -> Measure:
    if term[0] == '"':
        return written_measure(text_of(term))
    local = local_name(term)
    known = _qudt_symbol(local) if "qudt.org" in term else _SPELLINGS.get(local)
    stated = sorted(labels, key=len)
    spellings = [known, *stated, " ".join(words(local))]
    return Measure(tuple(_SPELLINGS.get(each, each) for each in spellings if each) or ("",))


def conversion(source: Measure, target: Measure) -> Conversion | None:
    """None where values in the one cannot be put in the other."""
    if source.name == target.name:
        return Conversion()
    if not all(each.name and not _CURRENCY.fullmatch(each.name) for each in (source, target)):
        return None
    for old in _parsed(source):
        for new in _parsed(target):
            if old.is_compatible_with(new):
                zero, one = (_registry().convert(each, old, new) for each in (0.0, 1.0))
                return Conversion(float(f"{one - zero:.12g}"), float(zero))
    return None


def _qudt_symbol(local: str) -> str:
    def symbol(part: str) -> str:
        found = _QUDT_PART.fullmatch(part)
        if not found:
            return part
        prefix, base, power = found.groups()
        base = _QUDT_BASES.get(base.upper()) or (base if len(base) == 1 else _SPELLINGS.get(base))
        return _QUDT_PREFIXES.get(prefix, "") + (base or found[2]) + (power and f"^{power}")

    return "/".join("*".join(map(symbol, side.split("-"))) for side in local.split("-PER-"))


def _parsed(measure: Measure) -> Iterator[Any]:
    for spelling in measure.spellings:
        text = re.sub(r"(?<=[^\W\d])(-?\d)\b", r"^\1", spelling).replace(".", "*")
        if _HARMLESS.fullmatch(text):
            for variant in (text, text.lower().replace(" ", "_")) if len(text) > 1 else (text,):
                try:
                    yield _registry().parse_units(variant)
                    break
                except Exception:  # pint raises errors of many kinds for text that is no unit
                    continue


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
