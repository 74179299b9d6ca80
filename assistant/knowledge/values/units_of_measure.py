"""Units of measure: what to call them, and how one converts to another where that is sure."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

from assistant.knowledge.store.rdf_terms import Term, local_name, text_of, tidy
from assistant.knowledge.values.qudt_units import Factors, read_qudt
from assistant.text.identifiers import words
from assistant.text.numbers import CURRENCY

_CURRENCY = re.compile(
    rf"{CURRENCY}|(?i:.*(dollar|euro|sterling|kron[ae]|franc|yen|rupee|peso|yuan)s?)"
)
# Symbols, and the codes of UCUM, UN/CEFACT and Wikidata, that pint would misread or not know.
_SPELLINGS = {
    "$": "USD", "US$": "USD", "US $": "USD", "usDollar": "USD", "€": "EUR", "euro": "EUR",
    "£": "GBP", "poundSterling": "GBP", "¥": "JPY", "japaneseYen": "JPY",
    "C": "°C", "Cel": "°C", "CEL": "°C", "DEG_C": "°C", "celsius": "°C", "degreeCelsius": "°C",
    "ºC": "°C", "° C": "°C", "ºF": "°F", "° F": "°F",
    "F": "°F", "[degF]": "°F", "FAH": "°F", "DEG_F": "°F", "degreeFahrenheit": "°F", "KEL": "K",
    "KGM": "kg", "GRM": "g", "MGM": "mg", "LBR": "lb", "[lb_av]": "lb", "lbs": "lb", "TNE": "t",
    "MTR": "m", "CMT": "cm", "MMT": "mm", "KMT": "km", "INH": "in", "[in_i]": "in", "FOT": "ft",
    "LTR": "L", "MLT": "mL", "HUR": "h", "hrs": "h", "mins": "min", "MIN": "min", "SEC": "s",
    "DAY": "d", "WEE": "week", "MON": "month", "ANN": "year", "mm[Hg]": "mmHg", "mm Hg": "mmHg",
    "PERCENT": "%", "pct": "%", "kmh": "km/h",
    "Q11570": "kg", "Q41803": "g", "Q100995": "lb", "Q191118": "t", "Q11573": "m", "Q174728": "cm",
    "Q174789": "mm", "Q828224": "km", "Q3710": "ft", "Q218593": "in", "Q11574": "s", "Q7727": "min",
    "Q25235": "h", "Q573": "d", "Q577": "year", "Q712226": "km^2", "Q25343": "m^2", "Q35852": "ha",
    "Q25267": "°C", "Q4917": "USD", "Q4916": "EUR",
}  # fmt: skip
_FACTOR_NAMES = {
    "c": "degC", "f": "degF", "°c": "degC", "°f": "degF", "%": "percent", "‰": "permille",
    "°": "degree", "y": "year", "yrs": "year", "mo": "month", "mos": "month", "wk": "week",
    "wks": "week", "gm": "gram", "rev": "turn", "mpa": "MPa", "kpa": "kPa", "hpa": "hPa",
    "mmhg": "mmHg", "hz": "Hz", "khz": "kHz", "kw": "kW", "kwh": "kWh", "kj": "kJ",
    "acre": "international_acre", "acres": "international_acre", "1": "dimensionless",
}  # fmt: skip
_OF_SEVERAL_SIZES = re.compile(
    r"(gal|gallon|ton|pint|pt|qt|quart|cup|cwt|gr|mil|bushel|bbl|pc|Cal)s?"
)
_FACTOR = re.compile(r"(1|[%‰°]|°?[^\W\d]+)\^?(-?[1-9])?")
_POWERS = str.maketrans("¹²³⁻·*.()μ", "123-     µ")
_IN_WORDS = (
    (r"\bper cent\b", "percent"),
    (r"\bdeg(?:rees?)? ?(c|f|celsius|fahrenheit)\b", r"\1"),
    (r"\bsq(?:uare)? (\w+)", r"\1^2"),
    (r"\bcubic (\w+)", r"\1^3"),
    (r" squared\b", "^2"),
    (r"\bper\b", "/"),
)
_LONGEST = 60


@dataclass(frozen=True, order=True)
class Measure:
    spellings: tuple[str, ...] = ("",)
    """The one to show first. An empty one stands for no stated unit."""
    factors: Factors | None = None
    """What a vocabulary defines it to be, empty if that is not known. None: go by the spelling."""

    @property
    def name(self) -> str:
        return self.spellings[0]


class Conversion(NamedTuple):
    factor: float = 1.0
    offset: float = 0.0

    def then(self, other: "Conversion") -> "Conversion":
        return Conversion(self.factor * other.factor, self.offset * other.factor + other.offset)


def written_measure(text: str) -> Measure:
    text = tidy(text)
    return Measure((_SPELLINGS.get(text, text),))


def named_measure(term: Term, labels: list[str]) -> Measure:
    if term[0] == '"':
        return written_measure(text_of(term))
    local = local_name(term)
    if "qudt.org/vocab/" in term:
        unit = read_qudt(local)
        name = unit.symbol if unit else min(labels, key=len, default=local.removeprefix("CCY_"))
        return Measure((name,), unit.factors if unit else ())
    spelt = " ".join(words(local)).removeprefix("unit ")  # as in OWL-Time's unitHour
    spellings = [_SPELLINGS.get(local), *sorted(labels, key=len), spelt]
    return Measure(tuple(_SPELLINGS.get(each, each) for each in spellings if each) or ("",))


def conversions(source: Measure, target: Measure) -> list[Conversion]:
    """The ways to put values in the one into the other, the literal reading of both first.

    There are several where capitals may be a slip (ML for mL), and none where it is not sure.
    """
    if source.name == target.name:
        return [Conversion()]
    if not all(each.name and not _CURRENCY.fullmatch(each.name) for each in (source, target)):
        return []
    found = [_conversion(old, new) for old in _readings(source) for new in _readings(target)]
    if source.name.lower() == target.name.lower() and source.factors is target.factors is None:
        found.append(Conversion())
    return list(dict.fromkeys(filter(None, found)))


def measure_in_name(name: str, target: Measure) -> Measure | None:
    """The unit that "height (cm)", "wind mph" or "weeks worked" states, if it suits the target."""
    parts = name.replace("_", " ").split()
    endings = (" ".join(parts[-size:]) for size in (4, 3, 2, 1) if size < len(parts))
    # Short words inside a name are seldom units: "time in school" has no inches.
    stated = [*re.findall(r"[(\[]([^)\]]+)", name), *endings, *(p for p in parts if len(p) > 3)]
    return next((each for each in map(written_measure, stated) if conversions(each, target)), None)


def is_measure(measure: Measure) -> bool:
    return any(_readings(measure))


def _readings(measure: Measure) -> Iterator[Factors]:
    if measure.factors is not None:
        yield from [measure.factors] if measure.factors else []
        return
    for spelling in measure.spellings:
        # ML, Kg and Degree Celsius may have their capitals by habit, but not MOhm.
        by_habit = spelling.isupper() or not re.search("[A-Z]{2}|[a-z][A-Z]", spelling)
        variants = dict.fromkeys((spelling, spelling.lower() if by_habit else spelling))
        if found := list(filter(None, map(_factors, variants))):
            yield from found
            return


@lru_cache(maxsize=1_000)
def _factors(text: str) -> Factors:
    """pint would evaluate a whole text as arithmetic, so it is asked for one name at a time."""
    if len(text) > _LONGEST:
        return ()
    if whole := " " in text and _pint_name(text.replace(" ", "_")):
        return ((whole, 1),)
    for pattern, replacement in _IN_WORDS:
        text = re.sub(pattern, replacement, text)
    above, _, below = text.translate(_POWERS).partition("/")
    factors = []
    for side, sign in ((above, 1), (below.replace("/", " "), -1)):
        for part in side.split():
            found = _FACTOR.fullmatch(part)
            if not found or not (name := _pint_name(found[1])):
                return ()
            factors.append((name, sign * int(found[2] or 1)))
    return tuple(factors)


def _pint_name(text: str) -> str:
    from pint import PintError

    text = _FACTOR_NAMES.get(text, text)
    if _OF_SEVERAL_SIZES.fullmatch(text):
        return ""
    try:
        return str(_registry().get_name(text)) or "dimensionless"
    except PintError:
        return ""


@lru_cache(maxsize=1_000)
def _conversion(source: Factors, target: Factors) -> Conversion | None:
    from pint import PintError

    registry = _registry()
    try:
        old, new = _beside(source, target), _beside(target, source)
        if registry.get_root_units(old)[1] != registry.get_root_units(new)[1]:
            return None  # unlike dimensions, or an angle or a count beside a plain number
        if _differ_in_kind(source, target):
            return None
        zero, one, two = (float(registry.convert(each, old, new)) for each in (0.0, 1.0, 2.0))
    except PintError:
        return None
    is_linear = math.isclose(two - one, one - zero, rel_tol=1e-6)
    return Conversion(float(f"{one - zero:.12g}"), float(f"{zero:.12g}")) if is_linear else None


def _unit(factors: Factors) -> Any:
    return _registry().parse_units(" * ".join(f"{name} ** {power}" for name, power in factors))


def _beside(factors: Factors, other: Factors) -> Any:
    """pint and QUDT hold a hertz to be a radian a second. Beside rpm, people mean a turn."""
    turns = any(name == "turn" or name.startswith("revolutions_per") for name, _ in factors)
    is_hertz = len(other) == 1 and other[0][0].endswith("hertz")
    return _unit(factors) / _registry().turn if turns and is_hertz else _unit(factors)


def _differ_in_kind(source: Factors, target: Factors) -> bool:
    """Decibels are logarithms, a gray is no sievert, and mg/kg is no µL/L."""
    names = " ".join(name for name, _ in (*source, *target))
    if re.search("decibel|neper|octave|decade", names) or ("gray" in names and "sievert" in names):
        return True
    cancelled = [_cancelled(each) for each in (source, target)]
    return all(cancelled) and cancelled[0] != cancelled[1]


def _cancelled(factors: Factors) -> str:
    """For a ratio of like things, what they are."""
    above = tuple(each for each in factors if each[1] > 0)
    is_ratio = above and _unit(factors).dimensionless and not _unit(above).dimensionless
    return str(sorted(_unit(above).dimensionality.items())) if is_ratio else ""


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(on_redefinition="ignore")
    for added in ("ppb = 1e-9", "permille = 1e-3", "international_acre = 4046.8564224 * m ** 2"):
        registry.define(added)
    return registry
