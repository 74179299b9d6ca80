"""Reads the names that QUDT gives its units, such as KiloGM-PER-M2-DAY."""

import re
from typing import NamedTuple

# Each has its symbol and its name in pint. A unit that is not listed is never converted: QUDT's
# month is the lunar one, its RAD is no dose, and gallons, tons and calories come in several sizes.
_BASES = {
    "GM": ("g", "gram"), "TONNE": ("t", "tonne"), "TON_Metric": ("t", "tonne"),
    "LB": ("lb", "pound"), "OZ": ("oz", "ounce"), "DA": ("Da", "dalton"),
    "M": ("m", "meter"), "IN": ("in", "inch"), "FT": ("ft", "foot"), "YD": ("yd", "yard"),
    "MI": ("mi", "mile"), "ANGSTROM": ("Å", "angstrom"), "HA": ("ha", "hectare"),
    "AC": ("ac", "international_acre"), "L": ("L", "liter"), "GAL_US": ("US gal", "gallon"),
    "GAL_UK": ("UK gal", "imperial_gallon"),
    "SEC": ("s", "second"), "MIN": ("min", "minute"), "HR": ("h", "hour"), "DAY": ("d", "day"),
    "WK": ("week", "week"), "YR": ("year", "year"), "HZ": ("Hz", "hertz"),
    "K": ("K", "kelvin"), "DEG_C": ("°C", "degC"), "DEG_F": ("°F", "degF"),
    "DEG_R": ("°R", "degR"),
    "MOL": ("mol", "mole"), "KAT": ("kat", "katal"), "BQ": ("Bq", "becquerel"),
    "GRAY": ("Gy", "gray"), "SV": ("Sv", "sievert"),
    "N": ("N", "newton"), "LB_F": ("lbf", "force_pound"), "PA": ("Pa", "pascal"),
    "BAR": ("bar", "bar"), "ATM": ("atm", "atmosphere"), "PSI": ("psi", "psi"),
    "TORR": ("Torr", "torr"), "M_HG": ("mHg", "meter_Hg"), "POISE": ("P", "poise"),
    "J": ("J", "joule"), "EV": ("eV", "electron_volt"), "CAL_TH": ("cal", "calorie"),
    "BTU_IT": ("Btu", "international_british_thermal_unit"), "W": ("W", "watt"),
    "A": ("A", "ampere"), "V": ("V", "volt"), "C": ("coulomb", "coulomb"), "OHM": ("Ω", "ohm"),
    "S": ("S", "siemens"), "FARAD": ("farad", "farad"), "H": ("H", "henry"), "T": ("T", "tesla"),
    "LUX": ("lx", "lux"), "KN": ("kn", "knot"),
    "DEG": ("°", "degree"), "RAD": ("rad", "radian"), "REV": ("rev", "turn"),
    "PERCENT": ("%", "percent"), "PERMILLE": ("‰", "permille"), "PPM": ("ppm", "ppm"),
    "PPB": ("ppb", "ppb"), "NUM": ("1", "dimensionless"), "BYTE": ("B", "byte"),
}  # fmt: skip
_PREFIXES = {
    "Tera": "T", "Giga": "G", "Mega": "M", "Kilo": "k", "Hecto": "h", "Deca": "da", "Deci": "d",
    "Centi": "c", "Milli": "m", "Micro": "µ", "Nano": "n", "Pico": "p", "Femto": "f",
}  # fmt: skip
_FACTOR = re.compile(rf"({'|'.join(_PREFIXES)})?({'|'.join(_BASES)})([2-9]?)")

Factors = tuple[tuple[str, int], ...]
"""A product of units, each by its name in pint, with its power."""


class QudtUnit(NamedTuple):
    symbol: str
    factors: Factors


def read_qudt(local: str) -> QudtUnit | None:
    """Everything after PER is the denominator."""
    above, _, below = f"-{local}".partition("-PER-")
    sides: list[list[str]] = [[], []]
    factors = []
    for symbols, names, sign in zip(sides, (above[1:], below), (1, -1), strict=True):
        for name in filter(None, names.split("-")):
            if not (found := _FACTOR.fullmatch(name)):
                return None
            prefix, base, power = found.groups("")
            symbols.append(_PREFIXES.get(prefix, "") + _BASES[base][0] + (power and f"^{power}"))
            factors.append((prefix.lower() + _BASES[base][1], sign * int(power or 1)))
    return QudtUnit("/".join(["*".join(sides[0]) or "1", *sides[1]]), tuple(factors))
