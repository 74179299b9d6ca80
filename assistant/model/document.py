"""The parts of a report, before they are set as HTML, as Markdown or for a terminal.

Every string is plain text.
"""

from dataclasses import dataclass
from statistics import median

from assistant.model.replies.findings import Verdict
from assistant.model.replies.reply import Line
from assistant.model.table import Column, Floats

Interval = tuple[float, float, float]
"""A value, and the ends of its 95% interval."""


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""
    """Set smaller, beneath the text."""
    plot: Column | None = None
    """Drawn where the format can; the text says the same without it."""


@dataclass(frozen=True)
class ReportTable:
    headings: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    figures: tuple[int, ...] = ()
    """The columns that hold numbers, and so align to the right."""


@dataclass(frozen=True)
class ForestRow:
    label: str
    interval: Interval
    """Where it is drawn."""
    figures: str
    note: str = ""


@dataclass(frozen=True)
class Forest:
    """Intervals on one axis: a forest plot."""

    headings: tuple[str, str]
    rows: tuple[ForestRow, ...]
    null: float | None = 0.0
    """The value that stands for no effect, which the axis always holds."""

    @property
    def limits(self) -> tuple[float, float]:
        """An interval far wider than the rest is cut short, or it would squash them."""
        values, lows, highs = zip(*(row.interval for row in self.rows), strict=True)
        reach = 2 * median(high - low for low, high in zip(lows, highs, strict=True))
        ends = [max(min(lows), min(values) - reach), min(max(highs), max(values) + reach)]
        ends += [] if self.null is None else [self.null]
        return min(ends), max(ends)


@dataclass(frozen=True)
class ChartAxis:
    title: str
    log: bool = False
    share: bool = False
    levels: tuple[str, ...] = ()
    """For a category: what stands at 0, 1, 2 and so on."""


@dataclass(frozen=True)
class Trace:
    at: tuple[float, ...]
    heights: tuple[Interval, ...]
    label: str = ""
    joined: bool = True
    """A line with a band, rather than points with bars."""


@dataclass(frozen=True, eq=False)
class Chart:
    x: ChartAxis
    y: ChartAxis
    traces: tuple[Trace, ...]
    caption: str
    dots: tuple[Floats, Floats] | None = None
    """Single cases."""
    stand_in: tuple[Line, ...] = ()
    """What to show where only characters can be drawn, if not the traces."""


@dataclass(frozen=True)
class Card:
    title: str
    verdict: Verdict | None
    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class Steps:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Preformatted:
    lines: tuple[str, ...]


@dataclass(frozen=True)
class GraphFigure:
    names: tuple[str, ...]
    caption: str


Block = Line | ReportTable | Forest | Chart | Card | Steps | Preformatted | GraphFigure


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
