"""Turns a reply into lines. Each module of this package registers the replies of its topic."""

import unicodedata
from collections.abc import Iterable
from functools import singledispatch

from assistant.model.replies.reply import Line, Reply

_BIDI_CONTROLS = frozenset(
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)


@singledispatch
def phrase(reply: Reply) -> Iterable[Line]:
    raise NotImplementedError(f"no wording for {type(reply).__name__}")


def word(reply: Reply) -> tuple[Line, ...]:
    """The reply's lines, safe to put on a terminal."""
    return tuple(Line(printable(line.text), line.tone) for line in phrase(reply))


def sentence(reply: Reply) -> str:
    """The reply as running text."""
    return " ".join(line.text for line in word(reply))


def printable(text: str) -> str:
    """The text without the characters that would steer a terminal or reorder a line."""
    if text.isprintable():
        return text
    return "".join(
        " " if unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp") else each
        for each in text
        if each not in _BIDI_CONTROLS
    )
