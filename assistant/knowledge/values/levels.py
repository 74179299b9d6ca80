"""The levels of a category: one spelling for each, and their order where they have one."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from assistant.knowledge.store.rdf_terms import folded
from assistant.knowledge.values.gap_codes import PLACEHOLDERS
from assistant.text.numbers import read_number

_ANSWERS = dict.fromkeys(("yes", "y", "true", "t"), "yes") | dict.fromkeys(
    ("no", "n", "false", "f"), "no"
)
_GENOTYPE = re.compile(r"(?:([a-z])/?\1)+", re.IGNORECASE)
# Each scale runs from its lowest rung. A bar parts the names of one rung.
_SCALES = tuple(
    {name: rung for rung, names in enumerate(scale.split(", ")) for name in names.split("|")}
    for scale in (
        "none|no|zero|absent|control|placebo, very low|minimal|trace, low|lo|lower|light|weak, "
        "mild|slight, lower middle|medium low, medium|med|mid|middle|moderate|intermediate|normal|"
        "average, upper middle|medium high, high|hi|higher|upper|heavy|strong|severe, "
        "very high|very strong|very severe|extreme|critical",
        "very small|tiny|xs, small|s|short|thin|narrow|shallow, medium|m|mid|average, "
        "large|big|l|long|tall|thick|wide|deep, very large|extra large|huge|xl, xxl",
        "l, m, h",
        "-, ±, +, ++, +++, ++++",
        "very poor|very bad|terrible, poor|bad, fair|average|ok|moderate|satisfactory, good, "
        "very good|great, excellent",
        "never, almost never|very rarely, rarely|seldom, occasionally, sometimes, "
        "often|frequently|regularly, usually|very often|most of the time, almost always, always",
        "never, yearly, monthly, weekly, daily",
        "not at all, slightly|a little, somewhat, moderately, quite a bit, very|very much|a lot, "
        "extremely",
        "much worse, worse, same|unchanged|no change, better|improved, much better|much improved",
        "underweight, normal|normal weight|healthy, overweight, obese",
        "infant, child|juvenile, adolescent|subadult, young|young adult, adult|middle aged|middle, "
        "old|elderly|senior",
        "none|no schooling, primary|elementary, secondary|high school, some college, "
        "tertiary|university|college|higher|bachelor, master, phd|doctorate",
        "cold, cool, mild, warm, hot",
        "slow, medium|moderate, fast",
        "early, mid|middle, late",
        "first, second, third, fourth, fifth",
        *(
            f"strongly {no}|very {no}|completely {no}, {no}, somewhat {no}|slightly {no}, "
            f"neutral|neither|undecided|neither {yes} nor {no}|neither {no} nor {yes}, "
            f"somewhat {yes}|slightly {yes}, {yes}, strongly {yes}|very {yes}|completely {yes}"
            for no, yes in (
                ("disagree", "agree"),
                ("dissatisfied", "satisfied"),
                ("unsatisfied", "satisfied"),
                ("unlikely", "likely"),
                ("unimportant", "important"),
                ("unhappy", "happy"),
                ("negative", "positive"),
            )
        ),
    )
)
_NUMERALS = {name: rank for rank, name in enumerate(("0", "i", "ii", "iii", "iv", "v", "vi"))}
_RANKS = "(?:stage|grade|level|class|tier)"
_RANKED = re.compile(rf"^{_RANKS} | (?:class|dose|risk|income|grade)$")
_CODED = re.compile(r"^\d+ ?[-=:.)] ?(?=[^\W\d])")
_NUMBER = r"[$€£]?(-?\d[\d,]*(?:\.\d+)?k?)"
_BAND = re.compile(
    rf"(?P<under>(?:<=?|≤|under|below|less than|up to) ?)?"
    r"(?P<over>(?:>=?|≥|over|above|more than) ?)?"
    rf"[(\[]?{_NUMBER}(?P<rest>st|nd|rd|th| ?\+| (?:or|and) \w+|"
    rf"(?: ?[-–] ?| to |, ?){_NUMBER}[)\]]?)?"
    r"(?: ?(?P<unit>[a-z%]+))?"
)
_MOST_RUNGS = 30


def one_spelling(names: list[str], counts: list[int], exact: Collection[str] = ()) -> list[str]:
    """Makes rye and RYE one value, and M, m and Male. Aa and aA, and `exact` ones, stay apart."""
    keys = [name if name in exact else folded(name) or name for name in names]
    keys = [
        name if re.search(r"\W", name[:1] + name[-1:]) else key
        for name, key in zip(names, keys, strict=True)
    ]
    kept = set(keys) - placeholders(set(keys))
    are_genotypes = any(_GENOTYPE.fullmatch(n) and not (n.isupper() or n.islower()) for n in names)
    if are_genotypes or (len(kept) == 1 and len(min(kept)) == 1):
        return names
    if kept <= _ANSWERS.keys():
        keys = [_ANSWERS.get(key, key) for key in keys]
    else:
        spelt_out = {key[0]: key for key in kept if len(key) > 2}
        if kept == {*spelt_out, *spelt_out.values()} or kept <= {"m", "f", "male", "female"}:
            keys = [spelt_out.get(key, key) for key in keys]
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for key, name, count in zip(keys, names, counts, strict=True):
        tally[key][name] += count
    best = {key: max(sorted(found), key=found.__getitem__) for key, found in tally.items()}
    return [best[key] for key in keys]


def without_list_name(names: list[str], attribute: str) -> list[str]:
    """SDMX spells each code after its list, as in freq-A and freq-M."""
    prefix = f"{attribute.lower()}-"
    if all(name.lower().startswith(prefix) and name[len(prefix) :] for name in names):
        return [name[len(prefix) :] for name in names]
    return names


def placeholders(names: set[str]) -> set[str]:
    """The names that stand for a gap. Among other codes of two letters, NA is one more."""
    found = {name for name in names if re.fullmatch(PLACEHOLDERS, name)}
    others = names - found
    if len(others) > 2 and all(len(name) == 2 and name[0].isupper() for name in others):
        found -= {"NA", "Na"}
    if "+" in names:
        found -= {"-", "–"}
    return found


def natural_order(
    levels: Sequence[str], attribute: str = "", ranked: bool = False
) -> tuple[str, ...] | None:
    """From the lowest, if they are rungs of a known scale, or bands of numbers like 10-19."""
    if not 2 <= len(levels) <= _MOST_RUNGS:
        return None
    names = [_RANKED.sub("", folded(_CODED.sub("", each))) or each for each in levels]
    found: list[Sequence[object]] = [[scale.get(each) for each in names] for scale in _SCALES]
    # Blocks and strains are numbered I, II and III too, in no order.
    if ranked or re.search(_RANKS, " ".join([attribute, *levels]).lower()):
        found.append([_NUMERALS.get(each) for each in names])
    spelt = [_RANKED.sub("", each.lower()) for each in levels]
    bands = list(map(_band, spelt))
    are_codes = all(re.fullmatch(r"\d+[a-z]?", each.lower()) for each in levels)
    units = {
        band["unit"].rstrip("s") for n in spelt if (band := _BAND.fullmatch(n)) and band["unit"]
    }
    for ranks in found if are_codes or len(units) > 1 else [*found, bands]:
        if None not in ranks and len(set(ranks)) == len(levels):
            return tuple(level for _, level in sorted(zip(ranks, levels, strict=True)))
    return None


def _band(name: str) -> tuple[float, int] | None:
    """Where it starts, and whether it lies below that, at it, from it or above it."""
    if name in ("none", "never", "control", "placebo"):
        return 0, -1
    found = _BAND.fullmatch(name)
    if not found or (start := read_number(found[3].rstrip(","))) is None:
        return None
    return start, -1 if found["under"] else 2 if found["over"] else int(bool(found["rest"]))
