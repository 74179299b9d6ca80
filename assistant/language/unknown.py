"""Tokens for words that nothing accounts for: they may be a name, or a verb."""

import itertools
from collections.abc import Iterator

from assistant.language.tokens import NAME_PRICE, STRANGE_WORD, Piece, Token
from assistant.language.words import Word, as_typed

_SYNTAX = frozenset(
    {"DOES", "IS", "JOIN", "PAUSE", "STOP", "BECAUSE", "NOT", "CANNOT", "PRONOUN", "PERSONAL"}
    | {"WHAT", "WHY", "HOW", "WHETHER", "TO", "BETWEEN", "FILLER", "EVERY", "ANYTHING", "HEARSAY"}
    | {"ARROW", "BACK_ARROW", "DEPENDS_ON", "A_CAUSE_OF", "BEFORE", "AFTER", "IMPACT"}
)
"""No unknown name runs across one of these."""
_NAME_COST = STRANGE_WORD - 0.15
_VERB_COST = 1.2
_MOST_WORDS = 16
_REACH = 4


def unknown_tokens(line: str, words: list[Word], pieces: list[Piece]) -> Iterator[Token]:
    for start, end in _spans(words, pieces):
        inner = pieces[start:end]
        cost = _NAME_COST + sum(0.1 + 0.4 * each.price * _is_phrase(each) for each in inner)
        cost += all(map(_is_phrase, inner)) - 1.6 * _ends_a_list(start, end, words, pieces)
        typed = as_typed(line, words, start, end)
        yield Token(start, end, ("CAUSE", "EFFECT", "NAME"), cost, (typed,), known=False)
    for at in range(1, len(words) - 1):
        if pieces[at].strange and words[at].text.isalpha():
            yield Token(at, at + 1, (_verb_kind(at, words, pieces),), _VERB_COST)


def _verb_kind(at: int, words: list[Word], pieces: list[Piece]) -> str:
    """ "x fuels y" runs one way; "x is fuelled by y" and "x is a sign of y" run the other."""
    noun = words[at - 1].text in ("a", "an", "the")
    turned = noun or not {"OF", "BY", "WITH", "TO"}.isdisjoint(pieces[at + 1].kinds)
    return "SOME_PARTICIPLE" if turned else "SOME_VERB"


def _spans(words: list[Word], pieces: list[Piece]) -> list[tuple[int, int]]:
    """Runs of words around a strange one: "moon phase", "step 9"."""
    seeds = [at for at, piece in enumerate(pieces) if _may_be_a_noun(piece)][:_MOST_WORDS]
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
    return any(head.whole and head.price >= NAME_PRICE for head in heads)


def _may_be_a_noun(piece: Piece) -> bool:
    plain = not piece.kinds or "ORDINARY" in piece.kinds or "LOOKALIKE" in piece.kinds
    return plain and piece.price >= 1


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
