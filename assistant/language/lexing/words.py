"""Cuts a line, a label or a phrase of the grammar into comparable words."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from assistant.text.identifiers import spaced
from assistant.text.numbers import read_number, read_quantity

_PIECE = re.compile(
    r"""
      (?P<quoted> "(?:[^"\\]|\\.)*" | “[^“”]*” | «[^«»]*» | `[^`]*`
                | (?<!\w)['‘][^'‘’]+['’](?!\w) )
    | (?P<arrow> [-=–—]+> | [→⇒⟶➔] )
    | (?P<back_arrow> <[-–—]+ | [←⇐⟵] | (?<=\s)~(?=\s) )
    | (?P<number> \d{4}-\d\d-\d\d
                | (?:(?<![\w)-])-)? (?: \d{1,3}(?:,\d{3})+(?!\d) | \d+,\d(?![\d,]) | 0,\d+
                                      | (?:\d*\.)?\d+ ) (?:e[-+]?\d+)? (?!st\b|nd\b|rd\b|th\b) )
    | (?P<word> [^\W_](?:[^\W_]|[\u0300-\u036f]|['’](?=[^\W\d_]))* (?:[+#]+(?!\w))? )
    | (?P<dash> (?<!\S)[-–]+(?!\S) | — | -- | \.{2,}(?!/) | … )
    | (?P<mark> [<>!=]= | [.!?]+(?![\w/.]) | [,;:/&+<>=≤≥≠👍👎] | \n )
    | (?P<bracket> [()\[\]] )
    """,
    re.VERBOSE | re.DOTALL,
)
_SYMBOLS = {"arrow": "->", "back_arrow": "<-", "dash": "-"}
_APOSTROPHES = str.maketrans("", "", "'’")
_POSSESSIVE = re.compile(r"(?<=\w[A-Z\d])['’]s$")  # of "p1" or "pH", too short to pass for a plural
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {
    **{word: value for value, word in enumerate(_UNITS.split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **dict.fromkeys(("zeros", "zeroes", "nought", "no", "none"), 0),
}
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6}


class Word(NamedTuple):
    text: str
    """As the grammar knows it: folded, and with short forms written out."""
    key: str
    """As a name would have it. Empty for the second half of a short form."""
    start: int
    end: int
    quoted: str | None = None
    number: bool = False
    bracketed: bool = False


def fold(text: str) -> str:
    """Without case, accents or apostrophes."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(each for each in letters if not unicodedata.combining(each))
    return text.casefold().translate(_APOSTROPHES)


def split(line: str, short_forms: Mapping[str, tuple[str, ...]]) -> Iterator[Word]:
    bracketed = False
    for piece in _PIECE.finditer(line):
        kind, typed, (start, end) = piece.lastgroup, piece[0], piece.span()
        if kind == "bracket":
            bracketed = typed in "(["
        elif kind == "quoted":
            yield Word("", "", start, end, unquote(typed), bracketed=bracketed)
        else:
            key = _key(kind or "", typed)
            spelt = typed.lower().replace("’", "'")  # "we're" is not "were"
            first, *rest = short_forms.get(spelt) or short_forms.get(key, (key,))
            yield Word(first, key, start, end, None, kind == "number", bracketed)
            yield from (Word(text, "", start, end, bracketed=bracketed) for text in rest)


def _key(kind: str, typed: str) -> str:
    if kind == "mark" and typed.strip(".!?\n") == "":
        return "?" if "?" in typed else "."
    return _SYMBOLS.get(kind) or fold(_POSSESSIVE.sub("", typed))


def as_typed(line: str, words: Sequence[Word], start: int, end: int) -> str:
    return line[words[start].start : words[end - 1].end]


def label_words(label: str) -> tuple[str, ...]:
    """The words of a name, with "loafVolume" and "rate2019" taken apart."""
    return keys(label if label.islower() and label.isalpha() else spaced(label))


def keys(text: str) -> tuple[str, ...]:
    if text.isascii() and text.replace(" ", "").isalpha():
        return tuple(text.lower().split())
    pieces = _PIECE.finditer(text.replace('"', " "))
    return tuple(
        _key(piece.lastgroup or "", piece[0]) for piece in pieces if piece.lastgroup != "bracket"
    )


def quote(text: str) -> str:
    """In double quotes, on one line, with nothing in it that a terminal would act on."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in quoted)


def unquote(typed: str) -> str:
    try:
        return str(json.loads(typed, strict=False))
    except ValueError:
        return typed[1:-1]


def spoken_number(typed: str) -> float | None:
    """A number in figures or in words, with or without a unit: "five", "30s", "2.5 kg"."""
    if (found := read_quantity(typed.strip())) is not None:
        return (found.unit in ("k", "K") and read_number(typed)) or found.value
    total = 0.0
    for word in (words := [each for each in re.split(r"[\s-]+", typed.lower()) if each != "a"]):
        if word in _MULTIPLES:
            total = (total or 1) * _MULTIPLES[word]
        elif word in _NUMBER_WORDS:
            total += _NUMBER_WORDS[word]
        else:
            return None
    return total if words else None
