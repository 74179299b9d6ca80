"""What each stretch of a line could be, and what it costs to read it so or to pass it over."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from assistant.language.lexing.words import Word
from assistant.model.formula import Formula

NAME_KINDS = ("CAUSE", "EFFECT", "NAME", "BYSTANDER", "MENTIONED")
NAME_PRICE = 5.0
STRANGE_WORD = 2.0
SHADOWED = 0.45
"""The cost of reading a small word, such as "a" or "it", as a name."""


class Token(NamedTuple):
    start: int
    end: int
    kinds: tuple[str, ...]
    """The terminals that it can serve as."""
    cost: float = 0.0
    values: tuple[str, ...] = ()
    """For a name, the entities that it may mean, the best first. For free text, the text."""
    known: bool = True
    """False for a name that matches nothing."""
    formula: Formula | None = None


class Piece(NamedTuple):
    """A stretch of the line in its plainest reading, the one that passing over it gives up."""

    start: int
    end: int
    price: float
    kinds: tuple[str, ...] = ()
    """None for a word that is neither a name nor a word of the language."""
    names: tuple[str, ...] = ()
    whole: bool = False
    """A name or a phrase that was typed in full."""

    @property
    def strange(self) -> bool:
        return not self.kinds and self.price == STRANGE_WORD


@dataclass(frozen=True)
class Lattice:
    words: list[Word]
    pieces: list[Piece]
    """For each word, the piece that it is part of."""
    shreds: list[Piece]
    """Each word on its own, as it is passed over when the rest of its piece is read."""
    tokens: list[list[Token]]
    """For each word, the tokens that start there."""
    elided: dict[int, list[str]]

    def without_unknown_names(self) -> "Lattice":
        return replace(self, tokens=[[each for each in row if each.known] for row in self.tokens])

    def listed_after(self, token: Token) -> list[str]:
        """The names that were left out of a long list after this one."""
        return self.elided.get(self.words[token.end - 1].end, [])

    def between(self, start: int, end: int) -> list[Piece]:
        return list(dict.fromkeys(self.pieces[start:end]))

    @property
    def names(self) -> list[Piece]:
        """The pieces that name something with data, but for the noun for the cases."""
        pieces = (
            each for each in self.between(0, len(self.words)) if "UNIT_NAME" not in each.kinds
        )
        return [piece for piece in pieces if piece.names and piece.price >= NAME_PRICE]

    def of_kind(self, *kinds: str) -> list[Token]:
        return [
            token for row in self.tokens for token in row if not set(kinds).isdisjoint(token.kinds)
        ]

    def span(self, stretch: Piece | Token) -> tuple[int, int]:
        """Where it starts and ends, in characters."""
        return self.words[stretch.start].start, self.words[stretch.end - 1].end

    def spoken(self, token: Token) -> str:
        return " ".join(word.text for word in self.words[token.start : token.end])


def any_of(pieces: Iterable[Piece], *kinds: str) -> bool:
    return any(kind in piece.kinds for piece in pieces for kind in kinds)
