"""Colours and text styles.

Only the terminal's own palette is used, so the screen suits a light or a dark background and
16 colours. Blue and yellow are avoided: each is unreadable on one of the two.
"""

from rich.style import Style
from textual.theme import Theme

from assistant.model.replies.findings import Verdict
from assistant.model.replies.reply import Tone

PLAIN = Style()
FAINT = Style(dim=True)
STRONG = Style(bold=True)
ACCENT = Style(color="cyan")
KEY = Style(color="cyan", bold=True)
CURSOR = Style(reverse=True)
MARKED = Style(color="magenta", bold=True)

TONES = {
    Tone.PLAIN: PLAIN,
    Tone.ECHO: Style(dim=True, italic=True),
    Tone.DETAIL: FAINT,
    Tone.WARNING: Style(color="red"),
    Tone.VERDICT: STRONG,
    Tone.QUESTION: MARKED,
    Tone.FIGURE: PLAIN,
    Tone.CODE: ACCENT,
}


def verdict_style(verdict: Verdict) -> Style:
    """Green is kept for the one verdict that affirms a cause."""
    return Style(bold=True, color="green") if verdict is Verdict.SUPPORTED else STRONG


THEME = Theme(
    name="terminal",
    ansi=True,
    primary="ansi_cyan",
    accent="ansi_magenta",
    foreground="ansi_default",
    background="ansi_default",
    surface="ansi_default",
    panel="ansi_default",
    boost="ansi_default",
    variables={"ansi-background": "ansi_default", "ansi-foreground": "ansi_default"},
)
