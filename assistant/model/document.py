"""A report, before it is set as HTML or as Markdown. Every string is plain text."""

from dataclasses import dataclass

from assistant.model.findings import EffectSize, Verdict
from assistant.model.replies import Line
from assistant.model.table import Column


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""
    """Set smaller, beneath the text."""
    plot: Column | EffectSize | None = None
    """Drawn where the format can; the text says the same without it."""


@dataclass(frozen=True)
class Grid:
    headings: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    figures: tuple[int, ...] = ()
    """The columns that hold numbers, and so align to the right."""


@dataclass(frozen=True)
class Card:
    title: str
    verdict: Verdict
    lines: tuple[Line, ...]


@dataclass(frozen=True)
class Steps:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Preformatted:
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Drawing:
    names: tuple[str, ...]
    caption: str


Block = Line | Grid | Card | Steps | Preformatted | Drawing


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    headline: str
    verdict: Verdict | None
    sections: tuple[Section, ...]
