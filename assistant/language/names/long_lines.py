"""Keeps the work on a line bounded, while letting it list hundreds of names."""

from itertools import islice

from assistant.language.lexing.words import Word, as_typed, split
from assistant.language.names.lexicon import Lexicon

LONGEST_LINE = 4000
"""In characters."""
MOST_WORDS = 120
"""Besides the inner names of a list. Marks of punctuation count as words."""
_MOST_LISTED_WORDS = 1700
_LONGEST_NAME = 12

Elided = dict[int, list[str]]
"""The names left out of a list, by where the name before them ends in the line."""


def bounded(
    line: str, lexicon: Lexicon, short_forms: dict[str, tuple[str, ...]]
) -> tuple[list[Word], Elided]:
    """The words to parse; none if there are too many."""
    stream = split(line, short_forms)
    words = list(islice(stream, MOST_WORDS + 1))
    if len(words) <= MOST_WORDS:
        return words, {}
    if not any(word.text in (",", "and") for word in words):
        return [], {}
    words += islice(stream, _MOST_LISTED_WORDS)
    kept: list[Word] = []
    elided: Elided = {}
    at = 0
    while at < len(words) and len(kept) <= MOST_WORDS:
        if kept and (inner := _inner_name(line, words, at, lexicon)):
            name, at = inner
            elided.setdefault(kept[-1].end, []).append(name)
        else:
            kept.append(words[at])
            at += 1
    return (kept, elided) if at == len(words) and not any(stream) else ([], {})


def _inner_name(line: str, words: list[Word], at: int, lexicon: Lexicon) -> tuple[str, int] | None:
    """The name that stands, spelt exactly, between the comma at `at` and the next one."""
    if words[at].text not in (",", "and"):
        return None
    for end in range(at + 2, min(at + _LONGEST_NAME, len(words))):
        if words[end].text in (",", "and"):
            quoted = words[at + 1].quoted if end == at + 2 else None
            name = as_typed(line, words, at + 1, end) if quoted is None else quoted
            return (entity, end) if (entity := lexicon.spelt(name)) else None
    return None
