"""RDF terms as N-Triples spells them, and text fit to be typed back."""

import re
from functools import lru_cache
from itertools import takewhile
from unicodedata import normalize
from urllib.parse import unquote_plus

Term = str
"""<iri>, _:label, "text", "text"@en or "1"^^<iri>. Unlike a code, it is the same in any store."""

_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_OPAQUE = re.compile(
    r"(?![A-Za-z]{3,}_(19|20)\d\d$)([A-Z][A-Za-z]{1,8}|[A-Za-z]{0,2})_\d{3,}|[PQ]\d+|[\d_.-]*|[0-9a-f-]{24,}"
)
_LEADING_VERB = re.compile(r"^(has for|has|is|was|had|a pour|tiene) (?=\w\w)", re.IGNORECASE)


def unescape(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)

    return _ESCAPE.sub(character, text) if "\\" in text else text


def text_of(term: Term) -> str:
    """What SPARQL's STR gives: an IRI without its brackets, or the text of a literal."""
    if term.startswith('"'):
        return unescape(term[1 : term.rindex('"')])
    return term[1:-1] if term.startswith("<") else ""


def language_of(term: Term) -> str:
    suffix = term[term.rfind('"') + 1 :]
    return suffix[1:].split("-")[0].lower() if suffix.startswith("@") else ""


@lru_cache(maxsize=20_000)
def namespace_of(term: Term) -> str:
    return re.sub(r"[^/#:]*[/#]?$", "", text_of(term))


@lru_cache(maxsize=20_000)
def local_name(term: Term) -> str:
    return unquote_plus(text_of(term)[len(namespace_of(term)) :].rstrip("/#"))


def is_opaque(name: str) -> bool:
    """Whether a name is only a catalogue number, like Q5 or OBI_0000299."""
    return _OPAQUE.fullmatch(name) is not None


def common_start(names: list[tuple[str, ...]]) -> int:
    """How many words they all begin with."""
    alike = (len(set(each)) == 1 for each in zip(*names, strict=False))
    return sum(takewhile(bool, alike))


def without_verb(name: str) -> str:
    return _LEADING_VERB.sub("", name)


def one_line(text: str) -> str:
    """With single spaces, and each accent joined to its letter."""
    return " ".join(normalize("NFC", text).split())


@lru_cache(maxsize=20_000)
def folded(name: str) -> str:
    """A form in which names that would be typed alike are equal."""
    return " ".join(re.split(r"[\s_-]+", one_line(name).casefold())).strip()


def tidy(text: str, longest: int = 60) -> str:
    """Text fit to be typed back: one line, no control characters or double quotes, not too long."""
    visible = text[:400].replace('"', " ")
    if not visible.isprintable():
        visible = "".join(each if each.isprintable() else " " for each in visible)
    line = one_line(visible)
    return line if len(line) <= longest else line[: longest + 1].rsplit(" ", 1)[0][:longest]
