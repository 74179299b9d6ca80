"""Time order that the names of attributes state: years, visits, before and after.

The order is firm knowledge, so a number counts as a time only where it can hardly be anything else.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

_YEARS = range(1800, 2101)
_SHORT_YEARS = range(60, 100)
"""Lower numbers are more often sizes, ages or serial numbers, as in pm10 and pm25."""
_DAYS = {"hour": 1 / 24, "day": 1.0, "week": 7.0, "month": 30.4, "year": 365.25}
_SPELT_OUT = {"wk": "week", "mo": "month", "yr": "year", "hr": "hour", "timepoint": "time point"}
_SPAN = "hour|hr|day|week|wk|month|mo|year|yr"
_COUNTER = re.compile(
    rf"(?<!per )\b(?P<unit>{_SPAN}|visit|wave|session|trimester|time ?point|follow ?up|time|t|w)"
    r" (?P<number>\d{1,3})\b(?! \d)"
)
_ELAPSED = re.compile(rf"\b(?:at|after) (?P<number>\d{{1,3}}) (?P<unit>{_SPAN})s?\b")
_AMBIGUOUS_COUNTERS = ("time", "t", "w")
_PHASES = {
    "baseline": 0, "pre": 0, "before": 0, "initial": 0,
    "post": 1, "after": 1, "final": 1, "endline": 1, "follow up": 2, "followup": 2,
}  # fmt: skip
_PHASE = re.compile(rf"\b({'|'.join(_PHASES)})(?:\b|(?=test|treat|op))")
_EVENT = re.compile(r"op|operative|surgery|meal|prandial|dose|exercise|tax|harvest|\w+ing")
_COUNTS_BACK = re.compile(r"\b(ago|lag|lagged|minus|prior|previous|last|past)\b|\s[-−]\d|\bt-\d")
_NOT_OF_THAT_YEAR = re.compile(
    r"\b(constant|base|ref|since|before|after|pre|post|born|per|over|under|above|below|iso|top)"
    r"( year)? \d{4}\b(?! \d{4})|\b\d{4} (100|prices|dollars|us|usd|ppp|international|euros?|"
    r"[kcmn]?m|k?hz|rpm|[km]?g|m?l|ft|ppm|kcal|cc|k|c|m?s)\b"
)
_TIMELESS = re.compile(
    r"\b(age|sex|gender|race|ethnicity|birth year|latitude|longitude)\b(?! \w\D)"
)
"""Recorded later, but settled long before."""
_NUMBERS_THINGS = re.compile(
    r"\b(\w|sensor|station|site|probe|channel|ch|band|item|question|var|col|feature|gene|marker|"
    r"well|no|id|over|under|aged?|pct|perc|percentile|quantile|[eil][cd]|cd|hsp|gp|grp|hpv|mir|"
    r"ni|cu|zn|ga|ge|se|br|kr|rb|sr|zr|mo)$"
)
"""Before two digits: serial numbers, percentiles, doses, proteins and isotopes."""


@dataclass(frozen=True, order=True)
class Occasion:
    clock: str
    """Only occasions on one clock can be compared."""
    start: float
    end: float
    name: str

    def precedes(self, other: "Occasion") -> bool:
        if self.name == "baseline" and other.clock in ("elapsed", "visit", "wave", "follow up"):
            # The first visit or day may well be the baseline.
            return other.end > 1 or other.clock == "follow up"
        same_unit = self.clock == "elapsed" and self.name.split()[0] == other.name.split()[0]
        end = self.start if same_unit else self.end
        return self.clock == other.clock and end < other.start


@dataclass(frozen=True)
class _Mention:
    attribute: str
    stem: str
    """The rest of the name."""
    occasion: Occasion


def find_occasions(names: Iterable[str]) -> dict[str, Occasion]:
    """The occasion of each attribute whose name puts it before or after another."""
    texts = {name: _plain(name) for name in names if not _COUNTS_BACK.search(name.lower())}
    texts = {name: text for name, text in texts.items() if not _TIMELESS.search(text)}
    found: dict[str, Occasion] = {}
    for reader in (_years, _short_years, _counted, _phases):
        for mention in reader({name: text for name, text in texts.items() if name not in found}):
            found[mention.attribute] = mention.occasion
    every = set(found.values())
    ordered = {a for a in every if any(a.precedes(b) or b.precedes(a) for b in every)}
    return {name: each for name, each in found.items() if each in ordered}


def _plain(name: str) -> str:
    return " ".join(re.findall(r"\d+|[^\W\d_]+", name.lower()))


def _stem(text: str, found: re.Match[str]) -> str:
    return " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())


def _families(mentions: Iterable[_Mention]) -> list[list[_Mention]]:
    """The quantities that were recorded on several occasions."""
    alike = defaultdict(list)
    for each in mentions:
        alike[each.stem, each.occasion.clock].append(each)
    return [family for family in alike.values() if len({m.occasion for m in family}) > 1]


def _numbers_by_stem(texts: dict[str, str]) -> dict[str, set[int]]:
    found = defaultdict(set)
    for text in texts.values():
        for number in re.finditer(r"\b\d{1,9}\b", text):
            found[_stem(text, number)].add(int(number[0]))
    return found


def _calendar(years: list[int]) -> Occasion:
    first, last = min(years), max(years)
    return Occasion("calendar", first, last, f"{first}" if first == last else f"{first}–{last}")


def _years(texts: dict[str, str]) -> Iterator[_Mention]:
    """A band at 1900 beside one at 1100 is no year, nor is the base of constant prices."""
    numbers = _numbers_by_stem(texts)
    for name, whole in texts.items():
        text = _NOT_OF_THAT_YEAR.sub("", whole)
        found = [each for each in re.finditer(r"\b\d{4}\b", text) if int(each[0]) in _YEARS]
        stem = _stem(text, found[0]) if found else ""
        if found and stem not in ("year", "cohort") and all(n in _YEARS for n in numbers[stem]):
            yield _Mention(name, stem, _calendar([int(each[0]) for each in found]))


def _short_years(texts: dict[str, str]) -> Iterator[_Mention]:
    """Like re74, re75 and re78: high numbers, neither a run nor round, after the same word."""
    numbers = _numbers_by_stem(texts)

    def may_be_years(stem: str) -> bool:
        is_word = bool(stem) and not (_NUMBERS_THINGS.search(stem) or re.search(r"\d", stem))
        return is_word and all(each in _SHORT_YEARS for each in numbers[stem])

    years = {
        year
        for stem, found in list(numbers.items())
        if may_be_years(stem) and max(found) - min(found) >= len(found)
        if any(each % 5 and each != 99 for each in found)
        for year in found
    }
    for name, text in texts.items():
        if (found := re.fullmatch(r"(\D+) (\d\d)(?: (\d\d))?", text)) and may_be_years(found[1]):
            own = [int(each) for each in found.groups()[1:] if each]
            if years.issuperset(own):
                yield _Mention(name, found[1], _calendar([1900 + each for each in own]))


def _counted(texts: dict[str, str]) -> Iterator[_Mention]:
    """Like week 4, visit 2, at 6 months and t0."""
    doubtful: dict[str, list[_Mention]] = defaultdict(list)
    for name, text in texts.items():
        found = _ELAPSED.search(text) or _COUNTER.search(text)
        if not found or re.search(r"\bbefore\b", text):
            continue
        unit, number = _SPELT_OUT.get(found["unit"], found["unit"]), int(found["number"])
        label = f"{unit}{' ' * (len(unit) > 1)}{number}"
        occasion = Occasion(unit, number, number, label)
        if days := _DAYS.get(unit):
            occasion = Occasion("elapsed", (number - 1) * days, number * days, label)
        mention = _Mention(name, _stem(text, found), occasion)
        if found.re is _ELAPSED and not mention.stem.startswith("follow"):
            doubtful["elapsed"].append(mention)  # whose 5 years: the mother's or the child's?
        elif unit in _AMBIGUOUS_COUNTERS:
            doubtful[unit].append(mention)
        else:
            yield mention
    for family in _families(doubtful.pop("elapsed", [])):
        yield from family
    for mentions in doubtful.values():
        # T1 and T2 are also relaxation times, T3 and T4 hormones, and any of them thermometers.
        families = [each for each in _families(mentions) if each[0].stem]
        first = min((m.occasion.start for family in families for m in family), default=2)
        if first == 0 or (first == 1 and len(families) > 1):
            yield from (each for each in mentions if each.stem)


def _phases(texts: dict[str, str]) -> Iterator[_Mention]:
    """Only where one quantity has two phases, since a post code is not after anything."""
    mentions = []
    for name, text in texts.items():
        if found := _PHASE.search(text):
            phase, rest = found[1].replace("followup", "follow up"), text[found.end() :].split()
            # Before a meal may be after an operation, so each event has a clock of its own.
            is_event = rest and (phase in ("before", "after") or _EVENT.fullmatch(rest[0]))
            event = rest[0] if is_event and phase in ("before", "after", "pre", "post") else ""
            clock = "first and last" if phase in ("initial", "final") else f"phase {event}"
            occasion = Occasion(clock, _PHASES[phase], _PHASES[phase], f"{phase} {event}".strip())
            mentions.append(_Mention(name, _stem(text, found), occasion))
    yield from (each for each in mentions if each.occasion.name == "baseline")
    for family in _families(mentions):
        yield from family
