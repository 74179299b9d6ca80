"""Takes a unit of measure off the end of a name: height (cm), yield [t/ha], body mass g."""

import re

_SYMBOL = (
    r"(?:[nµμumcdhkMG]?(?:g|m|[lL]|s|mol|M|Pa|bar|N|J|W|Wh|V|A|Hz|cal|Gy|S|eq|Eq|U|IU)|t|h|d|K|ha|"
    r"(?:[°º]|[Dd]eg\.?) ?[CF]?|[CF]|%|‰|[$€£]|"
    r"USD|EUR|GBP|min|sec|hrs?|yrs?|wk|in|ft|mi|lbs?|oz|mph|mpg|rpm|bpm|"
    r"pp[mbt]|psi|dB|lux|mmHg|Nm|deg|(?:second|minute|hour|day|week|month|year|gram|degree|mile)s?|"
    r"percent)(?:\^?-?[123]|⁻?[¹²³])?"
)
_IN_BRACKETS = re.compile(
    rf"(?P<name>.*\w.*?) ?(?:\[(?P<square>(?!\d+\])[^\[\]]{{1,16}})\]|"
    rf"\((?:in )?(?P<round>{_SYMBOL}(?:(?: ?[/·*] ?| per )(?:{_SYMBOL}|[a-z]+)|[ .]{_SYMBOL})*)\))"
)
_UNMISTAKABLE = re.compile(
    r"[km]g|[mck]m|k?m2|ml|sec|pct|usd|eur|gbp|mmhg|[kmh]pa|°[cf]|%|pp[mb]|mph|lbs?|oz|kcal|kwh",
    re.IGNORECASE,
)
_RATIO = re.compile(
    r"(?P<name>.+) (?P<top>[kmµu]?g|t|m?mol|ml) (per )?(?P<bottom>ha|kg|[dm]?l|m[23])",
    re.IGNORECASE,
)
_TIME = "age|interval|time|duration|lifespan|survival|gestation"
_BY_QUANTITY = {
    "g": "mass|weight|matter|biomass",
    **dict.fromkeys(("m", "in", "ft"), "length|height|width|depth|distance|rain|rainfall"),
    **dict.fromkeys(("c", "f"), "temp|temperature"),
    **dict.fromkeys(("s", "h", "min", "minutes", "hours", "weeks", "months"), _TIME),
    **dict.fromkeys(("d", "days", "years"), f"{_TIME}|length"),
}
"""A letter or an everyday word is a unit only after a quantity that is measured in it."""


def split_measure(name: str) -> tuple[str, str]:
    """The name without its unit, and the unit, which is empty if there is none."""
    if found := _IN_BRACKETS.fullmatch(name):
        return found["name"].strip(), found["square"] or found["round"]
    if found := _RATIO.fullmatch(name):
        return found["name"], f"{found['top']}/{found['bottom']}"
    rest, _, last = name.rpartition(" ")
    rest = rest.removesuffix(" in")
    # In "survival after 5 years" the years belong to the number.
    if not rest or re.search(r"( per|\b\d{1,3})$", rest):
        return name, ""
    quantities = _BY_QUANTITY.get(last.lower())
    fits = quantities and re.search(rf"\b({quantities})\b", rest, re.IGNORECASE)
    if not (fits or _UNMISTAKABLE.fullmatch(last)):
        return name, ""
    return rest, f"°{last.upper()}" if last.lower() in ("c", "f") else last
