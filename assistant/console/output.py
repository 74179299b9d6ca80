"""Lines and progress on an ordinary terminal or a pipe."""

import re
import sys
import time
from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.text import Text

from assistant.model.replies.reply import Line, Tone
from assistant.wording import printable
from assistant.wording.glyphs import terminal_is_utf8, to_ascii

_STYLES = {Tone.QUESTION: "bold", Tone.VERDICT: "bold", Tone.WARNING: "yellow", Tone.ECHO: "italic"}
_TINY_HISTOGRAM = re.compile(" [▁-█·]{4,}$")
_PATIENCE = 1.0
"""Seconds of work before progress is worth a line."""
_REMINDER = 5.0


def plain_text(line: Line) -> str:
    """Without the tiny histogram, which a screen reader would spell out block by block."""
    return line.text if line.tone is Tone.FIGURE else _TINY_HISTOGRAM.sub("", line.text)


def show(lines: Iterable[Line], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    console = Console(file=stream, highlight=False)
    unicode = terminal_is_utf8()
    for line in lines:
        text = plain_text(line) if unicode else to_ascii(plain_text(line))
        as_it_is = line.tone in (Tone.FIGURE, Tone.CODE) or not console.is_terminal
        console.print(Text(text, _STYLES.get(line.tone, "")), soft_wrap=as_it_is)
    stream.flush()


class Progress:
    """The monitor of one piece of work. Whole lines on standard error, if someone is watching."""

    def __init__(self) -> None:
        self._last_shown = time.monotonic()
        self._activity = ""

    def __call__(self, activity: str, done: float = 0, total: float = 0) -> None:
        now = time.monotonic()
        wait = _REMINDER if activity == self._activity else _PATIENCE
        if now - self._last_shown >= wait and sys.stderr.isatty():
            self._activity, self._last_shown = activity, now
            share = f" {done / total:.0%}" if total else ""
            show([Line(printable(f"{activity}...{share}"))], sys.stderr)
