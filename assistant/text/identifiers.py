"""The words inside identifiers: loafVolume, shed_temp, rate2019, particlesize."""

import re
from functools import lru_cache

_JOINT = re.compile(
    r"(?<=[a-zà-ÿ]{2})(?=[A-ZÀ-Þ])"  # loaf|Volume, but pH
    r"|(?<=[a-zà-ÿ\d])(?=[A-ZÀ-Þ][a-zà-ÿ])"  # p|Value
    r"|(?<=[A-Z])(?=[A-Z][a-z]{2})"  # GDP|Growth
    r"|(?<=[A-Za-z][a-z]{3})(?=\d)"  # visit|2, but PM10 and log10
    r"|(?<=[A-Za-z]{3})(?=(?:19|20)\d\d(?!\d))"  # BMI|2019
)
_WORD = re.compile(r"[^\W_]+")
_SHORT_WORDS = frozenset({"at", "of", "in", "to", "by", "on"})


def spaced(name: str) -> str:
    """With a space wherever two words meet in camelCase. Everything else is left as it is."""
    return _JOINT.sub(" ", name)


@lru_cache(maxsize=20_000)
def words(name: str) -> tuple[str, ...]:
    """The words of a name in camelCase or snake_case. Acronyms keep their capitals."""
    found = _WORD.findall(spaced(name))
    return tuple(word.lower() if word.istitle() and len(word) > 1 else word for word in found)


@lru_cache(maxsize=20_000)
def run_together_words(word: str) -> tuple[str, ...]:
    """The English words of "particlesize", or the word itself if it only falls into scraps.

    The first call loads a dictionary, which takes about 0.2 s.
    """
    if not (word.isascii() and word.isalpha()):
        return (word,)
    import wordninja

    pieces = tuple(wordninja.split(word))
    return pieces if all(len(each) > 2 or each in _SHORT_WORDS for each in pieces) else (word,)
