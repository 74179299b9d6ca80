"""Loads the lark files of grammar/, through a cache, and steps through their parser."""

import io
import pickle
import threading
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import lark
from lark import Lark, Token, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from assistant.compiled import compiled_once
from assistant.language.lexing.grammar_phrases import (
    Vocabulary,
    compile_vocabulary,
    operator_phrases,
)

_loading = threading.Lock()
_HERE = Path(__file__).resolve().parent
# A wheel has the folder inside the package; a checkout has it at the top.
FOLDER = next(folder for base in _HERE.parents[1:3] if (folder := base / "grammar").is_dir())


class ParserState:
    """The parser part-way through a clause. The same stack is always the same ParserState."""

    def __init__(
        self, parser: InteractiveParser, known: dict[tuple[int, ...], "ParserState"]
    ) -> None:
        self._parser = parser
        self._known = known
        self._next: dict[str, ParserState | None] = {}
        self.expected = frozenset(parser.choices())  # type: ignore[no-untyped-call]

    def after(self, terminal: str) -> "ParserState | None":
        if terminal not in self._next:
            self._next[terminal] = self._feed(terminal)
        return self._next[terminal]

    def _copy(self) -> InteractiveParser:
        parser: InteractiveParser = self._parser.copy(deepcopy_values=False)  # type: ignore[no-untyped-call]
        return parser

    def _feed(self, terminal: str) -> "ParserState | None":
        parser = self._copy()
        try:
            parser.feed_token(Token(terminal, ""))
        except UnexpectedToken:
            return None
        stack = tuple(parser.parser_state.state_stack)
        return self._known.get(stack) or self._known.setdefault(
            stack, ParserState(parser, self._known)
        )

    @cached_property
    def rule(self) -> str | None:
        """The rule that the clause would be if it ended here."""
        if "$END" not in self.expected:
            return None
        try:
            return str(self._copy().feed_token(Token("$END", "")).data)
        except UnexpectedToken:
            return None


@dataclass(frozen=True)
class Grammar:
    vocabulary: Vocabulary
    start: ParserState
    formulas: Lark
    operators: dict[str, str]
    """The terminal of each phrase in a formula."""


def grammar() -> Grammar:
    """A chat calls this early, on a thread of its own, so that the first sentence need not wait."""
    with _loading:
        return _load()


@cache
def _load() -> Grammar:
    sources = [*sorted(FOLDER.rglob("*.lark")), *sorted((_HERE.parent / "lexing").glob("*.py"))]
    kept = compiled_once("grammar.pickle", sources, lark.__version__, _compile)
    vocabulary, operators, *tables = pickle.loads(kept)
    parser, formulas = (Lark.load(io.BytesIO(each)) for each in tables)
    return Grammar(vocabulary, ParserState(parser.parse_interactive(""), {}), formulas, operators)


def compile_rules(vocabulary: Vocabulary) -> Lark:
    rules = "\n".join(_read(path) for path in sorted(FOLDER.glob("*.lark")))
    declared = f"%declare {' '.join(vocabulary.prices)}\n"
    return Lark(declared + rules, parser="lalr", lexer="basic")


def _compile() -> bytes:
    spelling = FOLDER / "words" / "spelling.lark"
    words = [_read(path) for path in sorted(FOLDER.glob("words/*.lark")) if path != spelling]
    vocabulary = compile_vocabulary(_read(spelling), "\n".join(words))
    formulas = _read(FOLDER / "formulas" / "formula.lark")
    parsers = (compile_rules(vocabulary), Lark(formulas, parser="lalr", lexer="basic"))
    return pickle.dumps((vocabulary, operator_phrases(formulas), *map(_saved, parsers)))


def _saved(parser: Lark) -> bytes:
    tables = io.BytesIO()
    parser.save(tables)
    return tables.getvalue()


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
