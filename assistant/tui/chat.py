"""The conversation so far."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.message import Message
from textual.selection import Selection
from textual.strip import Strip

from assistant.model.replies.reply import Line, Tone
from assistant.tui import theme
from assistant.tui.key_bindings import Shortcut
from assistant.tui.rows import Rows
from assistant.wording import printable, screen
from assistant.wording.glyphs import to_ascii

SCROLLBACK = 4000
"""The lines kept on screen, so that a resize stays quick. The transcript has them all."""

_TYPED = "› "
_INDENTS = " -•!›"
_PLOTTED = "[▁-█]+"


class ChatLog(Rows):
    ALLOW_SELECT = True

    class Scrolled(Message):
        """More or less of the latest turn is out of sight."""

    def __init__(self, unicode: bool) -> None:
        super().__init__()
        self._unicode = unicode
        self._said: list[tuple[str, Style, bool]] = []
        self._wrapped: list[Text] = []
        self._width = 0
        self._turn_lines = 0
        self._turn_rows = 0
        self._from_start = True

    def open_turn(self, typed: str | None) -> None:
        if len(self._said) > SCROLLBACK * 1.1:
            self._forget_oldest()
        if self._said:
            self._add([("", theme.PLAIN, True)])
        self._turn_lines = self._turn_rows = 0
        if typed is not None:
            self._add([(_TYPED + self._shown(typed), theme.KEY, True)])
        self._place()

    def add_reply(self, lines: Iterable[Line], from_start: bool) -> None:
        """`from_start` says which end to show of a turn that is taller than the screen."""
        self._from_start = from_start
        self._add(
            (self._shown(_signed(line)), theme.TONES[line.tone], line.tone is not Tone.FIGURE)
            for line in lines
        )
        self._place()

    def page_keys(self) -> tuple[Shortcut, Shortcut]:
        page = max(self.size.height - 2, 1)
        return (
            Shortcut("pageup", "", lambda: self.scroll_to_row(self.scroll_offset.y - page)),
            Shortcut("pagedown", "", lambda: self.scroll_to_row(self.scroll_offset.y + page)),
        )

    def key_to_unseen(self) -> Shortcut | None:
        """The key that leads to the rows below the screen, or to the start of the latest turn."""
        up, down = self.page_keys()
        to_end = len(self._wrapped) - self.scroll_offset.y
        if to_end > self.size.height:
            return replace(down, label=screen.more(to_end - self.size.height))
        if to_end < self._turn_rows:
            return replace(up, label=screen.more(self._turn_rows - to_end))
        return None

    def on_resize(self) -> None:
        if self.size.width != self._width and self.size.width:
            self._width = self.size.width
            split = len(self._said) - self._turn_lines
            turn = list(self._wrap(self._said[split:]))
            self._wrapped = [*self._wrap(self._said[:split]), *turn]
            self._turn_rows = len(turn)
        self._place()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Scrolled())

    def row(self, index: int) -> Text:
        row = super().row(index).copy()
        row.highlight_regex(_PLOTTED, theme.ACCENT)
        if self.text_selection and (span := self.text_selection.get_span(index)):
            row.stylize(theme.CURSOR, span[0], None if span[1] == -1 else span[1])
        return row

    def render_line(self, y: int) -> Strip:
        return super().render_line(y).apply_offsets(0, y + self.scroll_offset.y)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        return selection.extract("\n".join(row.plain for row in self.rows)), "\n"

    def _shown(self, text: str) -> str:
        return printable(text if self._unicode else to_ascii(text))

    def _add(self, said: Iterable[tuple[str, Style, bool]]) -> None:
        lines = list(said)
        rows = list(self._wrap(lines))
        self._said += lines
        self._wrapped += rows
        self._turn_lines += len(lines)
        self._turn_rows += len(rows)

    def _forget_oldest(self) -> None:
        oldest = self._said[:-SCROLLBACK]
        del self._wrapped[: sum(1 for _ in self._wrap(oldest))]
        del self._said[: len(oldest)]

    def _wrap(self, said: Sequence[tuple[str, Style, bool]]) -> Iterator[Text]:
        """The rows of each line; those after its first are indented to where its words start."""
        for text, style, wraps in said:
            if not wraps or not self._width or cell_len(text) <= self._width:
                yield Text(text, style)
                continue
            indent = min(len(text) - len(text.lstrip(_INDENTS)), self._width // 2)
            parts = Text(text[indent:]).wrap(self.app.console, self._width - indent)
            for number, part in enumerate(parts):
                yield Text((" " * indent if number else text[:indent]) + part.plain, style)

    def _place(self) -> None:
        self.show(self._wrapped)
        end = len(self._wrapped) - self.size.height
        start = len(self._wrapped) - self._turn_rows
        self.scroll_to_row(min(start, end) if self._from_start else end)
        self.post_message(self.Scrolled())


def _signed(line: Line) -> str:
    """A warning must stand out without colour too."""
    return f"! {line.text.lstrip()}" if line.tone is Tone.WARNING else line.text
