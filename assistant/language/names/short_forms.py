"""Abbreviations, initials, run-together words and chemical formulae."""

import re
from collections.abc import Sequence
from functools import lru_cache

from assistant.language.lexing.words import fold
from assistant.language.names.label_index import GLUE, singular
from assistant.text import identifiers

_FORMULAE = {
    "CO2": "carbon dioxide", "CO": "carbon monoxide", "NO2": "nitrogen dioxide",
    "NO": "nitrogen monoxide", "NOx": "nitrogen oxides", "N2O": "nitrous oxide",
    "SO2": "sulfur dioxide", "H2S": "hydrogen sulfide", "O3": "ozone", "O2": "oxygen",
    "N2": "nitrogen", "H2": "hydrogen", "H2O": "water", "H2O2": "hydrogen peroxide",
    "CH4": "methane", "C6H6": "benzene", "NH3": "ammonia", "NH4": "ammonium", "NO3": "nitrate",
    "PO4": "phosphate", "SO4": "sulfate", "HCO3": "bicarbonate", "NaCl": "salt",
    "HCl": "hydrochloric acid", "NaOH": "sodium hydroxide", "H2SO4": "sulfuric acid",
    "CaCO3": "calcium carbonate", "CaO": "lime", "SiO2": "silica", "Al2O3": "alumina",
    "MgO": "magnesia", "TiO2": "titania", "Fe2O3": "iron oxide", "EtOH": "ethanol",
    "MeOH": "methanol", "H": "hydrogen", "Li": "lithium", "B": "boron", "C": "carbon",
    "N": "nitrogen", "O": "oxygen", "F": "fluorine", "Na": "sodium", "Mg": "magnesium",
    "Al": "aluminium", "Si": "silicon", "P": "phosphorus", "S": "sulfur", "Cl": "chlorine",
    "K": "potassium", "Ca": "calcium", "Ti": "titanium", "V": "vanadium", "Cr": "chromium",
    "Mn": "manganese", "Fe": "iron", "Co": "cobalt", "Ni": "nickel", "Cu": "copper", "Zn": "zinc",
    "Se": "selenium", "Sr": "strontium", "Nb": "niobium", "Mo": "molybdenum", "Ag": "silver",
    "Cd": "cadmium", "Sn": "tin", "Ba": "barium", "W": "tungsten", "Pt": "platinum", "Au": "gold",
    "Hg": "mercury", "Pb": "lead", "U": "uranium",
}  # fmt: skip
_IN_ANY_CASE = {fold(each): name for each, name in _FORMULAE.items() if not each.isalpha()}
_SYMBOLS = {fold(each): name for each, name in _FORMULAE.items()}
_SUBSCRIPTS = str.maketrans("₂₃₄₆", "2346")
_NUMBER = re.compile(r"\d+")
_UNIT = (
    r"[cfk]|[mckn]?m[23]?|[mku]?g|m?l|ft|oz|lbs?|cwt|ha|pp[mb]|mph|kmh|psi|[kmgh]pa|k?wh?|usd|eur"
    r"|gbp|pct|m?s|sec|min|h|hrs?|seconds|minutes|hours|days|weeks|months|years|yrs"
)
_LAST_UNIT = re.compile(rf"(?i)(?<=\w{{2}})[ _]\(?({_UNIT}|in|y|percent)\)?$")
_MOST_WORDS = 8
_LONGEST_ENDING = 3  # of a unit that is run into a label: the "mm" of "lengthmm"


@lru_cache(maxsize=20_000)
def telling_words(text: str) -> tuple[str, ...]:
    """The words of a name, with formulae written out, less its numbers and small words."""
    if text.endswith(("+", "#")) and not text[:-1].isdigit():
        return (fold(text),)  # C++ is neither C# nor carbon
    words = identifiers.words(text.translate(_SUBSCRIPTS))
    whole = text.translate(_SUBSCRIPTS).strip()
    if name := _FORMULAE.get(whole) or (len(words) == 1 and _SYMBOLS.get(fold(whole))):
        return tuple(name.split())
    written_out = (_IN_ANY_CASE.get(fold(word)) or _element(word) or fold(word) for word in words)
    found = [each for word in written_out for each in word.split()]
    return tuple(word for word in found if word not in GLUE and not word.isdigit()) or tuple(found)


def _element(word: str) -> str | None:
    """Among other words, most single letters are grades or units."""
    return _FORMULAE.get(word) if word[1:] or word in "NPK" else None


def is_unit(word: str) -> bool:
    return re.fullmatch(_UNIT, word) is not None


def without_unit(label: str) -> str:
    """ "birth weight" for "birth weight oz"."""
    return _LAST_UNIT.sub("", label)


@lru_cache(maxsize=20_000)
def numbers_in(text: str) -> frozenset[str]:
    """The numbers that tell one name from its neighbour: p1 from p10, 1990 from 2019."""
    words = (word for word in identifiers.words(text) if fold(word) not in _IN_ANY_CASE)
    return frozenset(found for word in words for found in _NUMBER.findall(word))


def matched(typed: Sequence[str], label: Sequence[str]) -> tuple[set[int], set[int]]:
    """The positions, on each side, of the words that the other side has in full or in short."""
    ours, theirs = set[int](), set[int]()
    typed = typed[:_MOST_WORDS]
    for shorts, longs, short_side, long_side in (
        (typed, label, ours, theirs),
        (label, typed, theirs, ours),
    ):
        for at, short in enumerate(shorts):
            for start in range(len(longs)):
                for end in range(start + 1, min(start + 4, len(longs)) + 1):
                    if _stands_for(short, longs[start:end]):
                        short_side.add(at)
                        long_side.update(range(start, end))
    return ours, theirs


def is_short_for(short: str, word: str) -> bool:
    return len(short) <= len(word) and _stands_for(short, (word,))


def _stands_for(short: str, words: Sequence[str]) -> bool:
    if short[0] != words[0][0]:  # "sbp" is a kind of blood pressure
        return (
            len(words) > 1
            and short[1:] == "".join(word[0] for word in words)
            and not {*short} & {*"aeiou"}
        )
    joined = "".join(words)
    if singular(short) == singular(joined):
        return True
    if words[1:] and short.startswith(joined):
        return len(short) - len(joined) <= _LONGEST_ENDING
    return short[1:] != "" and short.isalpha() and _is_made_of(short, words, alone=not words[1:])


def _is_made_of(short: str, words: Sequence[str], alone: bool = False) -> bool:
    """Whether it has a piece of each word in turn: "bwt" of birth weight."""
    if not words or not short:
        return not words and not short
    if (
        words[1:]
        and short[1:]
        and short[:2] == words[0][0] + "p"
        and _is_made_of(short[2:], words[1:])
    ):
        return True  # the "per" of "mpg" is no telling word
    return any(
        _shortens(short[:end], words[0], alone) and _is_made_of(short[end:], words[1:])
        for end in range(1, len(short) + 1)
    )


def _shortens(piece: str, word: str, alone: bool) -> bool:
    """By its start, "temp", or by its consonants, "wt"."""
    if word.startswith(piece):
        return len(piece) > 2 or not alone
    letters = iter(word[1:])
    consonants = piece[0] == word[0] and set("aeiouy").isdisjoint(piece[1:])
    return consonants and len(word) > len(piece) + 1 and all(each in letters for each in piece[1:])
