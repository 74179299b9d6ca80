"""What the assistant has to say, before and after it is put into words."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Reply:
    """Facts to tell the expert. `wording` has the sentences for each subclass."""


class Tone(StrEnum):
    PLAIN = "plain"
    ECHO = "echo"
    """What a sentence was taken to mean."""
    DETAIL = "detail"
    WARNING = "warning"
    VERDICT = "verdict"
    QUESTION = "question"
    CODE = "code"
    """Meant to be copied: the plain front end leaves it exactly as it is."""
    FIGURE = "figure"
    """A row of a plot or a table: at most 56 cells wide, and never wrapped."""


@dataclass(frozen=True)
class Line:
    """Plain text, never markup. Front ends wrap it, and style it by its tone."""

    text: str
    tone: Tone = Tone.PLAIN
