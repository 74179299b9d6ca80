"""The phrases of grammar/words/, and how to find them in a line."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from lark import Token, Tree
from lark.load_grammar import load_grammar
from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.language.lexing.words import split

_LONGEST_PHRASE = 10
_VOWELS = "aeiou"
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm"


@dataclass(frozen=True)
class Vocabulary:
    short_forms: dict[str, tuple[str, ...]]
    prices: dict[str, int] = field(default_factory=dict)
    """What it costs to pass over a phrase of each terminal."""
    phrases: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The terminals of each phrase; none for what is only the start of a longer one."""
    by_initial: dict[str, list[str]] = field(default_factory=dict)
    words: set[str] = field(default_factory=set)

    def kinds(self, phrase: str) -> tuple[str, ...]:
        return self.phrases.get(phrase, ())

    def find(self, texts: Sequence[str], start: int) -> Iterator[tuple[int, tuple[str, ...]]]:
        """The end and the terminals of each phrase that begins at `start`."""
        open_phrases = [""]
        for position in range(start, min(start + _LONGEST_PHRASE, len(texts))):
            text = texts[position]
            longer = [
                p for each in open_phrases if (p := f"{each} {text}".lstrip()) in self.phrases
            ]
            if kinds := tuple(kind for phrase in longer for kind in self.phrases[phrase]):
                yield position + 1, kinds
            inside = position > start and "FILLER" in self.kinds(text)
            open_phrases = list(dict.fromkeys(longer + open_phrases)) if inside else longer
            if not open_phrases:
                return

    def mend(self, typed: str) -> str | None:
        """The word that `typed` is a slip for, if there is one; "does not" for "dosnt"."""
        if len(typed) < 3:
            return None
        near = process.extract(
            typed,
            self.by_initial.get(typed[0], ()),
            scorer=OSA.distance,
            score_cutoff=2 if len(typed) > 8 else 1,
        )
        slips = [
            (far, -self.weight(word), word) for word, far, _ in near if _slip(typed, word, far)
        ]
        return self._written_out(min(slips)[2]) if slips else None

    def _written_out(self, word: str) -> str:
        return " ".join(self.short_forms.get(word, (word,)))

    def price(self, kinds: Iterable[str]) -> int | None:
        """None if the terminals mean nothing outside their rules."""
        return min(
            (price for kind in kinds if (price := self.prices.get(kind, -1)) >= 0), default=None
        )

    def weight(self, word: str) -> int:
        kinds = self.kinds(self._written_out(word))
        return max((self.prices[kind] for kind in kinds), default=0)


def _slip(typed: str, word: str, slips: float) -> bool:
    """Short words lie too close together for any but a swapped, doubled or lost letter."""
    if typed in (word + "s", word + "d", word + "ed") or (slips > 1 and typed[-1] != word[-1]):
        return False
    wrong = [a + b for a, b in zip(typed, word, strict=False) if a != b]
    if len(typed) == len(word) in (6, 7) and len(wrong) == 1:  # "logged" is not "lagged"
        return wrong[0] in _KEYBOARD or wrong[0][::-1] in _KEYBOARD
    if len(word) > 5 or sorted(typed) == sorted(word):
        return True
    return set(typed) == set(word) or (len(word) == 5 and len(typed) == 4)


def compile_vocabulary(spelling: str, words: str) -> Vocabulary:
    short_forms = {
        phrase: tuple(name.lower().split("_"))
        for name, _, phrases in _terminals(spelling)
        for phrase in phrases
    }
    vocabulary = Vocabulary(short_forms)
    for name, price, phrases in _terminals(words):
        vocabulary.prices[name] = price
        for phrase in phrases:
            _add(vocabulary, name, phrase)
    # A misspelt negation that went unnoticed would turn a sentence into its opposite.
    negations = {form for form, words in short_forms.items() if "not" in words}
    for word in sorted(vocabulary.words | negations):
        vocabulary.by_initial.setdefault(word[0], []).append(word)
    return vocabulary


def _add(vocabulary: Vocabulary, kind: str, written: str) -> None:
    texts = [word.text for word in split(written, vocabulary.short_forms)]
    vocabulary.words.update(texts)
    for length in range(1, len(texts)):
        vocabulary.phrases.setdefault(" ".join(texts[:length]), ())
    phrase = " ".join(texts)
    if phrase and kind not in vocabulary.kinds(phrase):
        vocabulary.phrases[phrase] = (*vocabulary.kinds(phrase), kind)


def operator_phrases(source: str) -> dict[str, str]:
    """The terminal of each phrase in the grammar of formulas."""
    grammar, _ = load_grammar(source, "operators", [], False)  # type: ignore[no-untyped-call]
    defined = [(str(name), tree) for name, (tree, _) in grammar.term_defs if tree]
    return {phrase: name for name, tree in defined for phrase in _expand(tree)}


def _terminals(source: str) -> Iterator[tuple[str, int, list[str]]]:
    grammar, _ = load_grammar(source, "words", [], False)  # type: ignore[no-untyped-call]
    for name, (tree, price) in grammar.term_defs:
        if not name.startswith("_"):
            yield str(name), price, _expand(tree)


def _expand(tree: Tree[Token]) -> list[str]:
    """Every phrase that a terminal's definition allows."""
    first = tree.children[0]
    if isinstance(first, Token):
        parts = [_forms(word) for word in first[1:-1].split()]
    else:
        parts = [_expand(child) for child in tree.children if isinstance(child, Tree)]
    if tree.data == "expansions":
        return [phrase for part in parts for phrase in part]
    if tree.data == "expr":
        return [*parts[0], ""]
    return [" ".join(filter(None, choice)) for choice in product(*parts)]


def _forms(written: str) -> list[str]:
    word = written.removesuffix("~")
    if word == written:
        return [word]
    if word[-1] == "e":
        return [word, word + "s", word + "d", word[:-1] + "ing"]
    if word[-1] == "y" and word[-2] not in _VOWELS:
        return [word, word[:-1] + "ies", word[:-1] + "ied", word + "ing"]
    plural = word + ("es" if word.endswith(("s", "x", "sh", "ch")) else "s")
    stems = [word, word + word[-1]] if word[-2] in _VOWELS and word[-1] in "glmnpt" else [word]
    return [word, plural, *(stem + ending for stem in stems for ending in ("ed", "ing"))]
