"""A scrolling list of rows that only draws those in sight."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.segment import Segment
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from assistant.tui import theme


class Rows(ScrollView, can_focus=False):
    """Rows are `Text`, so nothing in them is ever read as markup."""

    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        rows: "Rows"
        index: int

    class Resized(Message):
        """Whoever fills the rows may now want to lay them out again."""

    rows: Sequence[Text] = ()
    cursor: int | None = None

    def show(self, rows: Sequence[Text], cursor: int | None = None) -> None:
        self.rows, self.cursor = rows, cursor
        self.virtual_size = Size(0, len(rows))
        if cursor is not None:
            self.reveal(cursor)
        self.refresh()

    def reveal(self, index: int) -> None:
        """Scrolls as little as will show a row and those next to it."""
        top = min(max(self.scroll_offset.y, index + 2 - self.size.height), index - 1)
        self.scroll_to_row(top)

    def scroll_to_row(self, top: int) -> None:
        self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def row(self, index: int) -> Text:
        return self.rows[index]

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.size.width
        if index >= len(self.rows):
            return Strip.blank(width, theme.PLAIN)
        row = self.row(index)
        style = self.app.console.get_style(row.style)
        segments = Segment.apply_style(row.render(self.app.console), style)
        strip = Strip(segments).adjust_cell_length(width, theme.PLAIN).simplify()
        return strip.apply_style(theme.CURSOR) if index == self.cursor else strip

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (index := offset.y + self.scroll_offset.y) < len(self.rows):
            self.post_message(self.Clicked(self, index))

    def on_resize(self) -> None:
        self.post_message(self.Resized())
