"""Draws a graph by class: a row for each attribute, and an upright line for each edge.

    ●··· flour type
    │ ○· yeast dose
    │ ╎  2 Baking, consequence
    ▼·▽· loaf volume

Lines never bend, merge or touch, so the only thing that one can be read as joining is the two
rows that hold its ends. Every edge between the attributes shown is drawn.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import pairwise

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from assistant.model.constraints import Basis
from assistant.model.graph import Edge
from assistant.model.schema import Schema
from assistant.tui import theme
from assistant.tui.fitting import shortened, shortened_apart
from assistant.wording import screen

_LEADER = "·"
_MARK = " ?"
_SHORTEST_NAME = 9
"""Names are not cut below this many cells to make room for lines."""
_NAME_BEFORE_SPACING = 20
"""Lines are set apart by a blank column if that leaves names this many cells."""

_Entry = str | int | None
"""What a row holds: an attribute, the position of a class, or nothing."""


@dataclass(frozen=True)
class Stroke:
    """The characters of one kind of edge. The ends alone tell the kinds apart."""

    tail: str
    line: str
    marked_line: str
    head_down: str
    head_up: str
    sample: str


FIRM = Stroke("●", "│", "┃", "▼", "▲", "●─►")
ASSUMED = Stroke("○", "╎", "╏", "▽", "△", "○╌▷")
OPEN = Stroke("○", "┊", "┋", "○", "○", "○┈○")


def stroke_of(edge: Edge) -> Stroke:
    return {Basis.ASSUMED: ASSUMED, Basis.OPEN: OPEN}.get(edge.basis, FIRM)


@dataclass(frozen=True)
class Drawing:
    rows: tuple[Text, ...] = ()
    names: tuple[str | None, ...] = ()
    """The attribute on each row; None for any other row."""


@dataclass(frozen=True)
class Subject:
    """What there is to draw."""

    schema: Schema
    edges: tuple[Edge, ...] = ()
    marked: Edge | None = None
    stressed: frozenset[str] = frozenset()


@dataclass(frozen=True)
class _Line:
    edge: Edge
    start: int
    end: int

    @property
    def rows(self) -> range:
        return range(min(self.start, self.end), max(self.start, self.end) + 1)

    def character(self, row: int, marked: bool) -> str:
        stroke = stroke_of(self.edge)
        if row == self.start:
            return stroke.tail
        if row == self.end:
            return stroke.head_down if self.end > self.start else stroke.head_up
        return stroke.marked_line if marked else stroke.line


class Arrangement:
    """Where the rows and lines go when only `shown` is drawn, `width` cells wide."""

    def __init__(
        self, subject: Subject, shown: Collection[str], width: int, airy: bool = False
    ) -> None:
        self._subject = subject
        inside = [edge for edge in subject.edges if all(end in shown for end in edge.arc)]
        rows = _stacked(subject.schema, shown, inside)
        self._rows = _aired(rows, inside) if airy else rows
        row_of = {entry: row for row, entry in enumerate(self._rows)}
        self._lanes = _lanes(
            _Line(each, row_of[each.cause], row_of[each.effect]) for each in inside
        )
        self._notes = _notes(subject, shown)

        names = [entry for entry in self._rows if isinstance(entry, str)]
        note_widths = {name: len(self._notes[name]) for name in names}
        wanted = max((cell_len(name) + note_widths[name] for name in names), default=0)
        spaced = 2 * len(self._lanes) + 1 + min(wanted, _NAME_BEFORE_SPACING) <= width
        self._pitch = 2 if spaced else 1
        self._room = width - self._pitch * len(self._lanes) - 1
        rooms = {name: self._room - note_widths[name] for name in names}
        self._labels = shortened_apart(rooms)
        self._legible = len(set(self._labels.values())) == len(names) and all(
            room >= min(cell_len(name), _SHORTEST_NAME) for name, room in rooms.items()
        )

    def fits(self, height: int, lanes: int) -> bool:
        return self._legible and len(self._rows) <= height and len(self._lanes) <= lanes

    def draw(self) -> Drawing:
        cells = [[(" ", theme.PLAIN)] * (self._pitch * len(self._lanes)) for _ in self._rows]
        for index, lane in enumerate(self._lanes):
            for line in lane:
                self._trace(line, cells, self._pitch * index)
        return Drawing(
            tuple(
                Text.assemble(*drawn, " ", self._caption(entry))
                for drawn, entry in zip(cells, self._rows, strict=True)
            ),
            tuple(entry if isinstance(entry, str) else None for entry in self._rows),
        )

    def _trace(self, line: _Line, cells: list[list[tuple[str, Style]]], column: int) -> None:
        """Lanes are traced from the left, so a line covers the leaders that cross it."""
        marked = line.edge == self._subject.marked
        firm = line.edge.basis.is_firm
        style = theme.MARKED if marked else theme.ACCENT if firm else theme.PLAIN
        for row in (line.start, line.end):
            cells[row][column:] = [(_LEADER, theme.FAINT)] * (len(cells[row]) - column)
        for row in line.rows:
            cells[row][column] = line.character(row, marked), style

    def _caption(self, entry: _Entry) -> Text:
        subject = self._subject
        if entry is None:
            return Text()
        if isinstance(entry, int):
            title = screen.class_heading(subject.schema, entry, self._room)
            return Text(shortened(title, self._room), theme.FAINT + Style(underline=True))
        style = theme.STRONG if entry in subject.stressed else theme.PLAIN
        if subject.marked and entry in subject.marked.arc:
            style = theme.MARKED
        return Text.assemble((self._labels[entry], style), (self._notes[entry], theme.FAINT))


def _stacked(schema: Schema, shown: Collection[str], edges: Sequence[Edge]) -> list[_Entry]:
    """Each class's position and then its attributes, causes above their effects."""
    rows: list[_Entry] = []
    for position, each in enumerate(schema.classes):
        causes: dict[str, list[str]] = {name: [] for name in each.attributes if name in shown}
        for edge in edges:
            if edge.cause in causes and edge.effect in causes and edge.basis is not Basis.OPEN:
                causes[edge.effect].append(edge.cause)
        if causes:
            rows += [position, *TopologicalSorter(causes).static_order()]
    return rows


def _aired(rows: Sequence[_Entry], edges: Sequence[Edge]) -> list[_Entry]:
    """A blank row between classes, and between the two ends of a line, so that the line shows."""
    linked = {frozenset(edge.arc) for edge in edges}
    aired = list(rows[:1])
    for above, entry in pairwise(rows):
        apart = isinstance(entry, int) or frozenset((above, entry)) in linked
        aired += [None, entry] if apart else [entry]
    return aired


def _lanes(lines: Iterable[_Line]) -> list[list[_Line]]:
    """The fewest columns that leave a blank row between two lines, lest they look like a chain."""
    lanes: list[list[_Line]] = []
    for line in sorted(lines, key=lambda each: (each.rows.start, -len(each.rows))):
        free = (lane for lane in reversed(lanes) if lane[-1].rows.stop < line.rows.start)
        if lane := next(free, None):
            lane.append(line)
        else:
            lanes.append([line])
    return lanes


def _notes(subject: Subject, shown: Collection[str]) -> dict[str, str]:
    """What follows each name: the mark of the edge in question, and its edges left undrawn."""
    undrawn = Counter(
        end
        for edge in subject.edges
        for end, other in (edge.arc, edge.arc[::-1])
        if other not in shown
    )
    marked = subject.marked.arc if subject.marked else ()
    return {
        name: (_MARK if name in marked else "") + (f" +{undrawn[name]}" if undrawn[name] else "")
        for name in shown
    }
