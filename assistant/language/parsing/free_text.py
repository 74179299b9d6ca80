"""Tokens that are taken as typed: values, files and new names."""

import re
from collections.abc import Iterator

from assistant.language.lexing.tokens import Piece, Token
from assistant.language.lexing.words import Word, as_typed, fold, keys
from assistant.language.names.label_index import singular
from assistant.language.names.lexicon import Lexicon
from assistant.language.names.short_forms import is_unit
from assistant.language.parsing.formulas import formula_of
from assistant.model.formula import Operation, inputs_of
from assistant.text.dates import read_date
from assistant.text.numbers import number_text, read_number, read_quantity

_SUFFIX = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,7}(?=[.,;:!?)]{0,3}(?:\s|$))")
_OPENS_TEXT = frozenset({"TO", "AS", "EXPORT", "IN", "ON"})
_DEFINES = ("define", "let", "compute", "calculate", "create", "make")
_JOINTS = ("as", "=", "be")
_OPENS_FILE = frozenset({"TO", "AS", "EXPORT", "READ"})
_ENDS_TEXT = frozenset({"STOP", "PAUSE", "MEANING", "BECAUSE"})
_NUMERIC = ("NUMBER", "FIGURE", "VALUE")
_LONGEST_TEXT = 6
_LONGEST_LEVEL = 4
_LONGEST_PATH = 40


def free_tokens(
    line: str, words: list[Word], pieces: list[Piece], lexicon: Lexicon
) -> Iterator[Token]:
    yield from _values(line, words, pieces)
    yield from _of_the_survey(words, pieces, lexicon)
    yield from _texts(line, words, pieces)
    yield from _files(line, words, pieces)
    yield from _definition(line, words, lexicon)


def _definition(line: str, words: list[Word], lexicon: Lexicon) -> Iterator[Token]:
    """The two sides of "define NAME as FORMULA"."""
    texts = [word.text for word in words]
    opening = next((at for at, text in enumerate(texts) if text in _DEFINES), -1)
    joints = _JOINTS if opening >= 0 else ("=",)
    joint = next((at for at in range(opening + 2, len(texts) - 1) if texts[at] in joints), None)
    if joint is None or (formula := formula_of(line[words[joint].end :], lexicon)) is None:
        return
    if not inputs_of(formula) or not (isinstance(formula, Operation) or "define" in texts):
        return
    opening += texts[opening + 1] in ("a", "an", "the") and opening + 2 < joint
    if words[opening + 1].quoted is None:
        name = line[words[opening + 1].start : words[joint].start].strip()
        yield Token(opening + 1, joint, ("TEXT",), 0, (name,))
    unknown = tuple(name for name in inputs_of(formula) if name not in lexicon.entities)
    yield Token(joint + 1, len(words), ("FORMULA",), 0, unknown, not unknown, formula)


def _values(line: str, words: list[Word], pieces: list[Piece]) -> Iterator[Token]:
    for at, (word, piece) in enumerate(zip(words, pieces, strict=True)):
        typed = line[word.start : word.end]
        if word.quoted is not None:
            kinds = ("VALUE", "FIGURE", "TEXT", "QUOTED")
            is_file = at and not _OPENS_FILE.isdisjoint(pieces[at - 1].kinds)
            yield Token(at, at + 1, kinds + ("FILE",) * bool(is_file), 0.1, (word.quoted,))
        elif word.number:
            inside_a_name = bool(piece.names) and piece.end - piece.start > 1
            yield Token(at, at + 1, _NUMERIC, 2.0 * inside_a_name, (typed,))
            yield from _longer_figures(line, words, at)
        elif "ZERO" in piece.kinds:
            yield Token(at, at + 1, ("VALUE",), 0, ("0",))
        elif not piece.kinds or _is_a_code(at, typed, pieces):
            yield Token(at, at + 1, ("VALUE",), 1.2, (typed,))


def _is_a_code(at: int, typed: str, pieces: list[Piece]) -> bool:
    """A word of the language that is a value too: "unknown", or the "A" of "grade = A"."""
    assigned = at > 0 and "EQUALS" in pieces[at - 1].kinds and typed.isalpha()
    return assigned or ("MISSING" in pieces[at].kinds and pieces[at].end == at + 1)


def _longer_figures(line: str, words: list[Word], at: int) -> Iterator[Token]:
    """A number with the words that belong to it: "1.5 million", "70000 g", "June 2020", "<2"."""
    if at + 1 < len(words):
        typed = as_typed(line, words, at, at + 2)
        if (value := read_number(typed)) is not None:
            yield Token(at, at + 2, _NUMERIC, 0, (number_text(value),))
        elif words[at + 1].key != "s" and is_unit(words[at + 1].key) and read_quantity(typed):
            yield Token(at, at + 2, ("FIGURE",), 0, (typed,))
    for start in range(max(at - 2, 0), at):
        typed = as_typed(line, words, start, at + 1)
        if any(word.key.isalpha() for word in words[start:at]) and read_date(typed):
            yield Token(start, at + 1, ("FIGURE", "VALUE"), 0, (typed,))
        elif start == at - 1 and words[start].text in ("<", ">"):
            yield Token(start, at + 1, ("BOUND",), 0, (typed,))


def _of_the_survey(words: list[Word], pieces: list[Piece], lexicon: Lexicon) -> Iterator[Token]:
    """The unit's name, and the levels of categories. A level's second value is its attribute."""
    unit = fold(lexicon.survey.unit.name) if lexicon.survey else None
    others = lexicon.survey.other_units if lexicon.survey else ()
    units = {singular(" ".join(keys(each.name))): each.name for each in others}
    for at, word in enumerate(words):
        for end in range(at + 1, min(at + _LONGEST_TEXT, len(words)) + 1):
            typed = " ".join(
                each.key or " ".join(keys(each.quoted or "")) for each in words[at:end]
            )
            if name := units.get(singular(typed)):
                yield Token(at, end, ("OTHER_UNIT",), 0.05, (name,))
        if singular(word.key) == unit:
            yield Token(at, at + 1, ("UNIT_NAME",))
        if not word.key:
            continue
        for end in range(at + 1 + word.number, min(at + _LONGEST_LEVEL, len(words)) + 1):
            if level := lexicon.levels.get(singular(" ".join(each.key for each in words[at:end]))):
                everyday = bool(pieces[at].kinds) and not pieces[at].names and end == at + 1
                yield Token(at, end, ("VALUE", "FIGURE") + ("LEVEL",) * (not everyday), 0.5, level)


def _texts(line: str, words: list[Word], pieces: list[Piece]) -> Iterator[Token]:
    """The rest of a clause: a new name, a term, a file with no suffix."""
    for start in range(1, len(words)):
        before = pieces[start - 1]
        if before.end != start or not (before.names or _OPENS_TEXT.intersection(before.kinds)):
            continue
        end = start
        while end < len(words) and _ENDS_TEXT.isdisjoint(pieces[end].kinds):
            end += 1
        while end > start + 1 and "POLITE" in pieces[end - 1].kinds:
            end = pieces[end - 1].start
        if 0 < end - start <= _LONGEST_TEXT and all(w.quoted is None for w in words[start:end]):
            yield Token(start, end, ("TEXT",), 0.9, (as_typed(line, words, start, end),))


def _files(line: str, words: list[Word], pieces: list[Piece]) -> Iterator[Token]:
    """A word with a suffix, alone or with all that stands between it and a "to"."""
    ends = {word.end: at + 1 for at, word in enumerate(words)}
    for stop in (found.end() for found in _SUFFIX.finditer(line) if found.end() in ends):
        starts = range(ends[stop] - 1, max(ends[stop] - _LONGEST_PATH, -1), -1)
        after_a_space = (at for at in starts if not at or line[words[at - 1].end].isspace())
        for spaces, start in enumerate(after_a_space):
            opener = pieces[start - 1].kinds if start else ()
            opened = bool({"TO", "AS", "READ"}.intersection(opener)) or (
                not spaces and "EXPORT" in opener
            )
            path = line[words[start - 1].end if start else 0 : stop].strip()
            if (opened or not spaces) and "://" not in path:
                yield Token(start, ends[stop], ("FILE",), 0.05 * spaces if opened else 0.6, (path,))
