"""Cuts text into pieces for the encoder, by WordPiece (Wu et al. 2016, arXiv 1609.08144)."""

import re
from collections.abc import Iterable, Sequence

from assistant.language.lexing.words import fold

UNKNOWN, OPENING, CLOSING = "[UNK]", "[CLS]", "[SEP]"
_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*|\S")
_LONGEST_WORD = 30

Span = tuple[int, int]
"""Where a stretch of a line starts and ends, in characters."""


def word_spans(text: str) -> list[Span]:
    """Each mark of punctuation is a word of its own."""
    return [found.span() for found in _WORD.finditer(text)]


class WordPieces:
    def __init__(self, pieces: Iterable[str]) -> None:
        self.index = {piece: position for position, piece in enumerate(pieces)}

    def encode(self, words: Sequence[str]) -> tuple[list[int], list[int]]:
        """The pieces, and for each the position of its word. The two at the ends have -1."""
        pieces, owners = [self.index[OPENING]], [-1]
        for position, word in enumerate(words):
            own = self._of_word(fold(word) or "'")
            pieces += own
            owners += [position] * len(own)
        return [*pieces, self.index[CLOSING]], [*owners, -1]

    def _of_word(self, word: str) -> list[int]:
        """The longest known piece each time, from the left."""
        pieces: list[int] = []
        rest = word[:_LONGEST_WORD]
        while rest:
            prefix = "##" if pieces else ""
            end = next((n for n in range(len(rest), 0, -1) if prefix + rest[:n] in self.index), 0)
            if not end:
                return [self.index[UNKNOWN]]
            pieces.append(self.index[prefix + rest[:end]])
            rest = rest[end:]
        return pieces
