"""Tokens that are neither phrases nor known names: values, files, new names and unknown ones."""

import re
from collections.abc import Iterator

from assistant.language.labels import singular
from assistant.language.lexicon import Lexicon
from assistant.language.tokens import NAME_KINDS, NAME_PRICE, STRANGE_WORD, Piece, Token
from assistant.language.words import Word, as_typed, fold

_SUFFIX = re.compile(r"\S*?\.[A-Za-z][A-Za-z0-9]{1,7}(?=[.,;:!?)]*(?:\s|$))")
_LONGEST = 8
_OPENS_TEXT = frozenset(["TO", "AS", "EXPORT", "WHAT", "DEFINE"])
_ENDS_TEXT = frozenset(["STOP", "PAUSE", "MEANING", "BECAUSE"])
_SYNTAX = frozenset(
    """DOES IS JOIN PAUSE STOP BECAUSE NOT CANNOT PRONOUN PERSONAL WHAT WHY HOW ARROW BACK_ARROW
    DEPENDS_ON A_CAUSE_OF BEFORE AFTER TO WHETHER IMPACT HEARSAY BETWEEN FILLER EVERY ANYTHING""".split()
)


def free_tokens(
    line: str, words: list[Word], pieces: list[Piece], lexicon: Lexicon
) -> Iterator[Token]:
    yield from _values(line, words, pieces, lexicon)
    yield from _texts(line, words, pieces)
    yield from _files(line, words, pieces)
    yield from _unknown_names(line, words, pieces)
    for word, piece in zip(words, pieces, strict=True):
        if not piece.kinds and piece.price == STRANGE_WORD and word.text.isalpha():
            yield Token(piece.start, piece.end, ("SOME_VERB",), 1.2)


def _values(line: str, words: list[Word], pieces: list[Piece], lexicon: Lexicon) -> Iterator[Token]:
    unit = fold(lexicon.survey.unit.name) if lexicon.survey else None
    for at, word in enumerate(words):
        typed = as_typed(line, words, at, at + 1)
        if word.quoted is not None:
            yield Token(at, at + 1, ("VALUE", "TEXT", "FILE", "QUOTED"), 0.1, (word.quoted,))
        elif word.number:
            inside_name = bool(pieces[at].names) and pieces[at].end - pieces[at].start > 1
            yield Token(at, at + 1, ("NUMBER", "VALUE"), 2.0 * inside_name, (typed,))
        elif "ZERO" in pieces[at].kinds:
            yield Token(at, at + 1, ("VALUE",), 0, ("0",))
        elif singular(word.key) == unit:
            yield Token(at, at + 1, ("UNIT_NAME",))
        elif not pieces[at].kinds or "MISSING" in pieces[at].kinds:
            yield Token(at, at + 1, ("VALUE",), 1.2, (typed,))
        for end in range(at + 1, min(at + 3, len(words)) + 1):
            level = lexicon.levels.get(" ".join(each.key for each in words[at:end]))
            if level and not word.number and word.key:
                everyday = bool(pieces[at].kinds)
                yield Token(at, end, ("VALUE",) + ("LEVEL",) * (not everyday), 0.5, level)


def _texts(line: str, words: list[Word], pieces: list[Piece]) -> Iterator[Token]:
    """The rest of a clause, as typed: a new name, a term, a file with no suffix."""
    for start in range(1, len(words)):
        before = pieces[start - 1]
        if before.end != start or not (before.names or _OPENS_TEXT.intersection(before.kinds)):
            continue
        end = start
        while end < min(len(words), start + _LONGEST) and _ENDS_TEXT.isdisjoint(pieces[end].kinds):
            end += 1
        while end > start + 1 and "POLITE" in pieces[end - 1].kinds:
            end = pieces[end - 1].start
        if end > start and words[start].quoted is None:
            yield Token(start, end, ("TEXT",), 0.9, (as_typed(line, words, start, end),))


def _files(line: str, words: list[Word], pieces: list[Piece]) -> Iterator[Token]:
    """A word with a suffix, alone or with all that stands between it and a "to"."""
    if "." not in line:
        return
    ends = {word.end: at + 1 for at, word in enumerate(words)}
    for chunk in re.finditer(r"\S+", line):
        found = _SUFFIX.match(chunk[0])
        stop = chunk.start() + found.end() if found else -1
        if stop not in ends or found is None:
            continue
        end = ends[stop]
        for start in range(end - 1, max(end - 4 * _LONGEST, -1), -1):
            gap = words[start - 1].end if start else 0
            if start and not line[gap : gap + 1].isspace():
                continue
            opened = start > 0 and not _OPENS_TEXT.isdisjoint(pieces[start - 1].kinds)
            if opened and "EXPORT" in pieces[start - 1].kinds and gap < chunk.start() - 1:
                continue
            if opened or gap <= chunk.start() <= words[start].start:
                path = line[gap:stop].strip()
                cost = 0.05 * path.count(" ") + (0 if opened else 0.6)
                yield Token(start, end, ("FILE",), cost, (path,))


def _unknown_names(line: str, words: list[Word], pieces: list[Piece]) -> Iterator[Token]:
    """Runs of words around one that nothing accounts for: "moon phase", "step 9"."""
    strange = [at for at, piece in enumerate(pieces) if _is_plain(piece)]
    spans = {
        (start, end)
        for at in strange[: 2 * _LONGEST]
        for start in _reach(pieces, at, -1)
        for end in (last + 1 for last in _reach(pieces, at, +1))
    }
    for start, end in sorted(spans):
        inner = pieces[start:end]
        qualified = inner[-1].whole and inner[-1].price >= NAME_PRICE  # "box office gross"
        if qualified or all(word.number for word in words[start:end]):
            continue
        cost = (
            2.2
            + all(map(_is_phrase, inner))
            + sum(0.1 + 0.4 * piece.price * _is_phrase(piece) for piece in inner)
        )
        if _ends_a_list(start, end, words, pieces):
            cost -= 2
        yield Token(start, end, NAME_KINDS[:3], cost, (as_typed(line, words, start, end),), False)


def _ends_a_list(start: int, end: int, words: list[Word], pieces: list[Piece]) -> bool:
    """The last words of "drop salt and peper" are a name, not a remark."""
    joined = start > 1 and words[start - 1].text == "and" and bool(pieces[start - 2].names)
    last = end == len(pieces) or "STOP" in pieces[end].kinds
    return joined and last and not any(map(_is_phrase, pieces[start:end]))


def _is_ordinary(piece: Piece) -> bool:
    return "ORDINARY" in piece.kinds or "LOOKALIKE" in piece.kinds


def _is_plain(piece: Piece) -> bool:
    return piece.price >= 1 and (not piece.kinds or _is_ordinary(piece))


def _is_phrase(piece: Piece) -> bool:
    return bool(piece.kinds) and not piece.names


def _reach(pieces: list[Piece], at: int, step: int) -> Iterator[int]:
    """Where a name that holds word `at` could stop, going one way."""
    for position in range(at, at + 4 * step, step):
        if not 0 <= position < len(pieces) or _SYNTAX.intersection(pieces[position].kinds):
            return
        piece = pieces[position]
        if piece.price and position == (piece.end - 1 if step > 0 else piece.start):
            yield position
