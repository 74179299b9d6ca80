"""Takes a unit of measure off the end of a name: height (cm), yield [t/ha], body mass g."""

import re

_SYMBOL = (
    r"(?:[nµμumcdhkMG]?(?:g|m|[lL]|s|mol|M|Pa|bar|N|J|W|Wh|V|A|Hz|cal|Gy|S|eq|Eq|U|IU)|t|h|d|K|ha|"
    r"[°º] ?[CF]?|[CF]|%|‰|[$€£]|USD|EUR|GBP|min|sec|hrs?|yrs?|wk|in|ft|mi|lbs?|oz|mph|mpg|rpm|bpm|"
    r"pp[mbt]|psi|dB|lux|mmHg|Nm|deg|(?:second|minute|hour|day|week|month|year|gram|degree|mile)s?|"
    r"percent)(?:\^?-?[123]|⁻?[¹²³])?"
)
_IN_BRACKETS = re.compile(
    rf"(?P<name>.*\w.*?) ?(?:\[(?P<square>(?!\d+\])[^\[\]]{{1,16}})\]|"
    rf"\((?:in )?(?P<round>{_SYMBOL}(?:(?: ?[/·*] ?| per )(?:{_SYMBOL}|[a-z]+)|[ .]{_SYMBOL})*)\))"
)
_UNMISTAKABLE = frozenset(
    "kg mg mm cm km km2 m2 ml min sec pct usd eur mmhg kpa mpa °c %".split()  # noqa: SIM905
)
_TIME = "age|interval|time|duration"
_BY_QUANTITY = {
    "g": "mass|weight",
    "m": "length|height|width|depth|distance",
    **dict.fromkeys(("s", "h", "d", "hours", "days", "years"), _TIME),
    **dict.fromkeys(("days", "d", "years"), f"{_TIME}|length"),
}
"""A letter or an everyday word is a unit only after a quantity that is measured in it."""


def split_measure(name: str) -> tuple[str, str]:
    """The name without its unit, and the unit, which is empty if there is none."""
    if found := _IN_BRACKETS.fullmatch(name):
        return found["name"].strip(), found["square"] or found["round"]
    rest, _, last = name.rpartition(" ")
    rest = rest.removesuffix(" in")
    if not rest or rest.endswith(" per") or (last == "min" and not re.search(_TIME, rest)):
        return name, ""
    quantities = _BY_QUANTITY.get(last.lower())
    fits = quantities and re.search(rf"\b({quantities})\b", rest, re.IGNORECASE)
    return (rest, last) if fits or last.lower() in _UNMISTAKABLE else (name, "")
