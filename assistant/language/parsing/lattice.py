"""Turns a line into tokens: phrases of the grammar, names, and free text, overlapping freely."""

from collections.abc import Iterator

from assistant.language.lexing.grammar_phrases import Vocabulary
from assistant.language.lexing.tokens import (
    NAME_KINDS,
    NAME_PRICE,
    SHADOWED,
    STRANGE_WORD,
    Lattice,
    Piece,
    Token,
)
from assistant.language.lexing.words import Word
from assistant.language.names.lexicon import Lexicon
from assistant.language.names.long_lines import bounded
from assistant.language.parsing.free_text import free_tokens
from assistant.language.parsing.name_tokens import name_tokens
from assistant.language.parsing.unknown_words import unknown_tokens

_NUMBER_PRICE = 3.0
_SLIP = 0.4
_TORN = 0.35  # reading only part of a longer phrase or name
_SHRED = 1.0
_IN_BRACKETS = 0.1
_SEAM = 2.0  # a comma before what looks like the start of another clause
_OPENS_A_CLAUSE = frozenset({"SUBJECT", "DROP", "REVERSE", "RETAIN"})
_MOST_SLIPS = 40


def scan(line: str, lexicon: Lexicon, vocabulary: Vocabulary) -> Lattice:
    words, elided = bounded(line, lexicon, vocabulary.short_forms)
    names = name_tokens(line, words, lexicon, vocabulary)
    phrases = list(_phrases(words, names, vocabulary))
    pieces = _pieces(words, names + phrases, lexicon, vocabulary)
    shreds = [_shred(at, piece, words, vocabulary) for at, piece in enumerate(pieces)]
    found = [_priced(token, pieces) for token in names + phrases]
    tokens: list[list[Token]] = [[] for _ in words]
    found += free_tokens(line, words, pieces, lexicon)
    found += unknown_tokens(line, words, pieces, names)
    for token in found:
        tokens[token.start].append(token)
    return Lattice(words, pieces, shreds, tokens, elided)


def _phrases(words: list[Word], names: list[Token], vocabulary: Vocabulary) -> Iterator[Token]:
    named = {at for name in names if name.cost <= 0 for at in range(name.start, name.end)}
    strange = [
        at
        for at, word in enumerate(words)
        if word.text.isalpha() and word.text not in vocabulary.words and at not in named
    ]
    mended = {at: word for at in strange[:_MOST_SLIPS] if (word := vocabulary.mend(words[at].text))}
    texts = [mended.get(at, word.text) for at, word in enumerate(words)]
    for start in range(len(words)):
        for end, kinds in vocabulary.find(texts, start):
            if end < len(words) and words[end][:2] == ("not", ""):
                continue  # half of "don't"
            slips = sum(at in mended for at in range(start, end))
            if "PRONOUN" in kinds and not _determines(kinds, texts[end : end + 1], vocabulary):
                yield Token(start, end, NAME_KINDS[:3], 0.6)
            if start and "SUBJECT" in vocabulary.kinds(texts[start - 1]):
                kinds = tuple(kind for kind in kinds if kind not in ("IS", "DOES")) or ("PADDING",)
            if any("SUBJECT" in vocabulary.kinds(word) for word in texts[end : end + 1]):
                kinds = tuple(kind for kind in kinds if kind != "JOIN")  # "add salt, it matters"
            yield Token(start, end, kinds, _SLIP * slips)


def _determines(kinds: tuple[str, ...], following: list[str], vocabulary: Vocabulary) -> bool:
    """The "this" of "this software" and "this edge" stands for no name."""
    return "DETERMINER" in kinds and any(
        word not in vocabulary.words or "LINK" in vocabulary.kinds(word) for word in following
    )


def _pieces(
    words: list[Word], tokens: list[Token], lexicon: Lexicon, vocabulary: Vocabulary
) -> list[Piece]:
    """The longest stretches win, then the best spelt, then names."""
    contested = {(each.start, each.end) for each in tokens if each.values and each.cost < SHADOWED}
    pieces: list[Piece | None] = [None] * len(words)
    for token in sorted(tokens, key=lambda each: (each.start - each.end, max(each.cost, 0))):
        if any(pieces[token.start : token.end]) or (
            token.values and _is_small(token, words, vocabulary)
        ):
            continue
        price = _name_price(token, lexicon) if token.values else vocabulary.price(token.kinds)
        if price is not None:
            if token.cost or (token.start, token.end) in contested:
                price = max(price, 1)
            piece = Piece(
                token.start, token.end, price, token.kinds, token.values, token.cost < 0.1
            )
            pieces[token.start : token.end] = [piece] * (token.end - token.start)
    found = [piece or _strange(words, at, vocabulary) for at, piece in enumerate(pieces)]
    return [_in_its_place(piece, found, words) for piece in found]


def _is_small(token: Token, words: list[Word], vocabulary: Vocabulary) -> bool:
    return token.cost >= SHADOWED and all(
        word.number or vocabulary.kinds(word.text) for word in words[token.start : token.end]
    )


def _shred(at: int, piece: Piece, words: list[Word], vocabulary: Vocabulary) -> Piece:
    """One word, left over when the rest of its piece is read."""
    if piece.end - piece.start == 1:
        return piece
    kinds = vocabulary.kinds(words[at].text)
    price = vocabulary.price(kinds)
    own = piece.price / 2 if piece.names else 1 if price is None else price
    return Piece(at, at + 1, own + _SHRED, kinds)


def _name_price(name: Token, lexicon: Lexicon) -> float:
    """An ontology has a class for many an everyday word, so only names with data count."""
    if not name.known:
        return STRANGE_WORD
    return NAME_PRICE if lexicon.standing(name.values[0]) else STRANGE_WORD


def _strange(words: list[Word], at: int, vocabulary: Vocabulary) -> Piece:
    word = words[at]
    if word.number:
        return Piece(at, at + 1, _NUMBER_PRICE)
    if kinds := vocabulary.kinds(word.text):
        return Piece(at, at + 1, 1, kinds)
    measure = at > 0 and words[at - 1].number
    adverb = len(word.text) > 5 and word.text.endswith("ly")
    return Piece(at, at + 1, 0.5 if measure or adverb else STRANGE_WORD)


def _in_its_place(piece: Piece, pieces: list[Piece], words: list[Word]) -> Piece:
    """Where a piece stands changes the price of passing it over."""
    if words[piece.start].bracketed and "NOT" not in piece.kinds:
        return piece._replace(price=piece.price * _IN_BRACKETS)
    if piece.end == 1 and words[0].text == "do":  # it opens a question, and is no padding there
        return piece._replace(price=max(piece.price, 1))
    following = [each for each in pieces[piece.end : piece.end + 1] if each.end == piece.end + 1]
    if "COMMA" in piece.kinds and any(
        _OPENS_A_CLAUSE.intersection(each.kinds) for each in following
    ):
        return piece._replace(price=_SEAM)
    return piece


def _priced(token: Token, pieces: list[Piece]) -> Token:
    first, last = pieces[token.start], pieces[token.end - 1]
    cost = token.cost
    if first.start < token.start or last.end > token.end:
        cost += _TORN
    if token.values and token.cost > 0.25 and _beside_strange_word(token, pieces):
        cost += STRANGE_WORD  # "room temperature" is not "oven temperature"
    return token._replace(cost=cost)


def _beside_strange_word(token: Token, pieces: list[Piece]) -> bool:
    beside = pieces[max(token.start - 1, 0) : token.start] + pieces[token.end : token.end + 1]
    return any(not piece.kinds and piece.price >= STRANGE_WORD for piece in beside)
