"""Terminals that do not speak UTF-8."""

import codecs
import sys
from functools import cache, partial

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from assistant.wording.glyphs import to_ascii

# Each kind of line in a drawing keeps ends of its own: * and V, o and v, o and o.
_ONE_CELL = {
    "*": "●✓",
    "o": "○",
    "V": "▼►",
    "A": "▲",
    "v": "▽▷↓",
    "^": "△↑",
    "|": "│",
    ":": "╎╌",
    "!": "┊┈",
    "#": "┃╏┋",
    "-": "─░",
    "+": "╭╮╰╯┌┐",
    ">": "›→",
    "<": "←",
    "~": "…",
}
_STAND_INS = {glyph: stand_in for stand_in, glyphs in _ONE_CELL.items() for glyph in glyphs}


class AsciiOnly(LineFilter):
    """The last step before the terminal. It keeps every character in its cell."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [each._replace(text=in_ascii(each.text)) for each in segments]


def in_ascii(text: str) -> str:
    return text if text.isascii() else "".join(map(_stand_in, text))


@cache
def _stand_in(character: str) -> str:
    return _STAND_INS.get(character) or set_cell_size(to_ascii(character), cell_len(character))


def read_keys_in_the_locale() -> None:
    """Textual has no setting for it: it reads strict UTF-8, and a Latin-1 "é" would end the app."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        decoder = partial(codecs.getincrementaldecoder(sys.stdin.encoding), errors="replace")
        vars(linux_driver)["getincrementaldecoder"] = lambda _: decoder
