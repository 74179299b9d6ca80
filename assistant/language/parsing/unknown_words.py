"""Tokens for words that nothing accounts for, which may be a name that the graph lacks."""

import itertools
from collections.abc import Iterator

from assistant.language.lexing.tokens import NAME_PRICE, SHADOWED, STRANGE_WORD, Piece, Token
from assistant.language.lexing.words import Word, as_typed

_SYNTAX = frozenset(
    {
        "DOES",
        "IS",
        "JOIN",
        "PAUSE",
        "STOP",
        "BECAUSE",
        "NOT",
        "CANNOT",
        "PRONOUN",
    }
    | {"WHAT", "WHY", "HOW", "WHETHER", "TO", "BETWEEN", "FILLER", "EVERY"}
    | {"ARROW", "BACK_ARROW", "DEPENDS_ON", "A_CAUSE_OF", "BEFORE", "AFTER", "IMPACT", "MODAL"}
)
"""No unknown name runs across one of these."""
_NO_NAME = _SYNTAX - {"FILLER", "IMPACT"}
_NAME_COST = STRANGE_WORD - 0.15
_SLOT_COST = 0.7
_MOST_WORDS = 16
_REACH = 4


def unknown_tokens(
    line: str, words: list[Word], pieces: list[Piece], names: list[Token]
) -> Iterator[Token]:
    for start, end in _spans(words, pieces):
        inner = pieces[start:end]
        cost = _NAME_COST + sum(0.1 + 0.4 * each.price * _is_phrase(each) for each in inner)
        cost += all(map(_is_phrase, inner)) - 1.6 * _ends_a_list(start, end, words, pieces)
        typed = as_typed(line, words, start, end)
        yield Token(start, end, ("CAUSE", "EFFECT", "NAME"), cost, (typed,), known=False)
    for start, end in _slots(words, pieces):
        if not any(start <= name.start < end and name.cost < SHADOWED for name in names):
            typed = as_typed(line, words, start, end)
            yield Token(start, end, ("CAUSE", "EFFECT"), _SLOT_COST, (typed,), known=False)


def _slots(words: list[Word], pieces: list[Piece]) -> Iterator[tuple[int, int]]:
    """In the plain "Does X cause Y?", X and Y are names even if they are words of the language."""
    texts = [word.text for word in words]
    if texts[:1] not in (["do"], ["does"]) or texts.count("cause") != 1:
        return
    walls = [at for at, text in enumerate(texts) if text in ("cause", "and", "?", ".")]
    for wall, end in itertools.pairwise([0, *walls, len(words)]):
        filled = [at for at in range(wall + 1, end) if pieces[at].price]
        inner = pieces[filled[0] : end] if filled else []
        alien = [each for each in inner if each.names or not _NO_NAME.isdisjoint(each.kinds)]
        if 0 < len(inner) <= _REACH + 1 and not alien and texts[wall] not in ("?", "."):
            yield filled[0], end


def _spans(words: list[Word], pieces: list[Piece]) -> list[tuple[int, int]]:
    """Runs of words around a strange one: "moon phase", "step 9"."""
    seeds = [at for at, piece in enumerate(pieces) if not piece.kinds and piece.price >= 1][
        :_MOST_WORDS
    ]
    spans = {
        (first, last + 1)
        for at in seeds
        for first in _reach(pieces, at, -1)
        for last in _reach(pieces, at, +1)
    }
    return [
        (start, end)
        for start, end in sorted(spans)
        if not all(word.number for word in words[start:end]) and not _has_a_head(pieces[start:end])
    ]


def _has_a_head(pieces: list[Piece]) -> bool:
    """ "box office gross" is the gross, and "shape of mass" the shape; "baker age" is no baker."""
    heads = [pieces[-1], *(a for a, b in itertools.pairwise(pieces) if "IN" in b.kinds)]
    distinct = set(pieces)
    if len(distinct) > 2:  # with several more words, a name is part of a phrase
        heads += distinct
    return any(head.whole and head.price >= NAME_PRICE for head in heads)


def _is_phrase(piece: Piece) -> bool:
    return bool(piece.kinds) and not piece.names


def _reach(pieces: list[Piece], at: int, step: int) -> Iterator[int]:
    """Where a name that holds word `at` could stop, going one way."""
    for position in range(at, at + _REACH * step, step):
        if not 0 <= position < len(pieces) or _SYNTAX.intersection(pieces[position].kinds):
            return
        piece = pieces[position]
        if piece.price and position == (piece.end - 1 if step > 0 else piece.start):
            yield position


def _ends_a_list(start: int, end: int, words: list[Word], pieces: list[Piece]) -> bool:
    """The last word of "drop salt and peper" is a name, not a remark."""
    joined = start > 1 and words[start - 1].text == "and" and bool(pieces[start - 2].names)
    last = end == len(pieces) or "STOP" in pieces[end].kinds
    return joined and last and not any(map(_is_phrase, pieces[start:end]))
