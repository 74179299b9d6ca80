"""Fits the expert's names and labels to formats that allow fewer characters."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from assistant.wording import printable

_NOT_IN_XML = re.compile("[\ufffe\uffff]")


def plain(text: str) -> str:
    """One line that is safe on a terminal and legal in XML."""
    return _NOT_IN_XML.sub("", printable(text))


def label(text: str) -> str:
    """A name or a level as readers of XML give it back: single spaces, and never empty."""
    return " ".join(plain(text).split()) or "_"


def identifier(text: str, prefix: str) -> str:
    """ASCII letters, digits and underscores; `prefix` goes before one that has no first letter."""
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    words = "_".join(re.findall("[A-Za-z0-9]+", unaccented))
    return words if words[:1].isalpha() else f"{prefix}_{words}".rstrip("_")


def distinct(
    texts: Iterable[str], spell: Callable[[str], str], reserved: Iterable[str] = ()
) -> list[str]:
    """Each text respelt, with a number added to one that is reserved or already taken."""
    taken = set(reserved)
    spellings = []
    for text in texts:
        stem = spelling = spell(text)
        copy = 1
        while spelling in taken:
            copy += 1
            spelling = f"{stem}_{copy}"
        taken.add(spelling)
        spellings.append(spelling)
    return spellings


def respelt(
    names: Iterable[str], spell: Callable[[str], str], reserved: Iterable[str] = ()
) -> dict[str, str]:
    originals = tuple(names)
    return dict(zip(originals, distinct(originals, spell, reserved), strict=True))
