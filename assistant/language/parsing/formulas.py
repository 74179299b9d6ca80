"""Reads the arithmetic of a new attribute, by grammar/formulas/formula.lark."""

import re
from collections.abc import Callable, Iterator
from functools import reduce

from lark import Token, Tree, UnexpectedToken

from assistant.language.lexing.words import unquote
from assistant.language.names.lexicon import Lexicon
from assistant.language.parsing.grammar import grammar
from assistant.model.formula import Formula, Operation, Operator
from assistant.text.numbers import read_number

_ATOM = re.compile(
    r""""(?:[^"\\]|\\.)*"|“[^“”]*”|`[^`]*`|(?:\d*\.)?\d+(?:e[-+]?\d+)?(?![^\W²])|[^\W²]+|\S"""
)
_SYMBOLS = frozenset("+-*/^()")
_MOST_ATOMS = 100
_LONGEST_PHRASE = 4

Resolve = Callable[[str], tuple[str, ...]]


def formula_of(text: str, lexicon: Lexicon, resolve: Resolve | None = None) -> Formula | None:
    """None if the text is no formula. A name that `resolve` cannot find stays as it was typed."""
    atoms = list(_ATOM.finditer(text.strip().rstrip("?!.")))
    if len(atoms) > _MOST_ATOMS:
        return None
    parser = grammar().formulas.parse_interactive("")
    try:
        for token in _tokens(atoms, lexicon, resolve or lexicon.lookup):
            parser.feed_token(token)
        return _built(parser.feed_token(Token("$END", "")))
    except UnexpectedToken:
        return None


def _tokens(atoms: list[re.Match[str]], lexicon: Lexicon, resolve: Resolve) -> Iterator[Token]:
    def typed(start: int, end: int) -> str:
        return atoms[start].string[atoms[start].start() : atoms[end - 1].end()]

    def named(text: str) -> Token:
        return Token("NAME", next(iter(resolve(text)), text))

    def is_label(text: str) -> bool:
        is_a_rate = re.fullmatch(r"\w[\w ]* per [\w ]*\w", text) and lexicon.lookup(text)
        return (
            bool(lexicon.spelt(text) or is_a_rate)
            and read_number(text) is None
            and text not in _SYMBOLS
        )

    at = 0
    while at < len(atoms):
        # A whole label wins over the operators inside it: "deaths per 1000", "mass (kg)".
        ends = range(len(atoms), at, -1)
        label_end = next((end for end in ends if is_label(typed(at, end))), at)
        terminal, phrase_end = _phrase(atoms, at)
        text, end = atoms[at][0], at + 1
        if terminal and phrase_end > label_end:
            end = phrase_end
            yield Token(terminal, text)
        elif label_end == at and read_number(text) is not None:
            yield Token("NUMBER", text)
        elif text[0] in '"“`' and text[1:]:
            yield named(unquote(text))
        elif label_end > at or text.lower() != "the":
            end = max(end, label_end)
            while end < len(atoms) and not _phrase(atoms, end)[0]:
                end += 1
            yield named(typed(at, end))
        at = end


def _phrase(atoms: list[re.Match[str]], start: int) -> tuple[str | None, int]:
    """The terminal of the longest operator that begins at `start`, and where it ends."""
    for end in range(min(start + _LONGEST_PHRASE, len(atoms)), start, -1):
        phrase = " ".join(atom[0].lower() for atom in atoms[start:end])
        if terminal := grammar().operators.get(phrase):
            return terminal, end
    return None, start


def _built(node: Tree[Token] | Token) -> Formula:
    if isinstance(node, Token):
        return float(node) if node.type == "NUMBER" else str(node)
    operands = [_built(child) for child in node.children]
    match node.data, operands:
        case "negate", [float(value)]:
            return -value
        case "negate", [operand]:
            return Operation(Operator.MULTIPLY, (-1.0, operand))
        case "square", [operand]:
            return Operation(Operator.POWER, (operand, 2.0))
    operator = Operator[str(node.data).upper()]
    if operator.arity == 1:
        return Operation(operator, tuple(operands))
    return reduce(lambda left, right: Operation(operator, (left, right)), operands)
