"""Keys that do something at this moment, and the rows that name them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from assistant.tui import theme
from assistant.wording import printable, screen


@dataclass(frozen=True)
class Shortcut:
    key: str
    label: str
    """Empty for a key that is not listed."""
    run: Callable[[], object]


class KeyRow(Widget):
    """One row that ends in a list of keys, each of which can be clicked too."""

    ALLOW_SELECT = False

    class Resized(Message):
        """It has room for more keys, or for fewer."""

    _text = Text()
    _targets: Sequence[tuple[range, Shortcut]] = ()

    def render(self) -> Text:
        return self._text

    def on_resize(self) -> None:
        self.post_message(self.Resized())

    def on_click(self, event: events.Click) -> None:
        for cells, shortcut in self._targets:
            if event.x in cells:
                shortcut.run()

    def _paint(self, *parts: Text | Shortcut) -> None:
        text, targets = Text(no_wrap=True, overflow="crop"), []
        for part in parts:
            start = text.cell_len
            text.append(part if isinstance(part, Text) else legend(part))
            if isinstance(part, Shortcut):
                targets.append((range(start, text.cell_len), part))
        self._targets = targets
        if text != self._text:
            self._text = text
            self.refresh()


class Footer(KeyRow):
    def show(self, shortcuts: Iterable[Shortcut]) -> None:
        self._paint(*fitting(shortcuts, self.size.width))


def answer_keys(answers: Mapping[str, Callable[[], object]]) -> list[Shortcut]:
    """Function keys from F2 on, since a letter or a digit could be the start of a sentence."""
    return [Shortcut(f"f{number}", *answer) for number, answer in enumerate(answers.items(), 2)]


def legend(shortcut: Shortcut) -> Text:
    name = screen.key_name(shortcut.key)
    return Text.assemble(" ", (name, theme.KEY), f" {printable(shortcut.label)} ")


def fitting(shortcuts: Iterable[Shortcut], width: int) -> list[Shortcut]:
    """Those that have a label, from the first on, as far as there is room."""
    listed = []
    for shortcut in shortcuts:
        if shortcut.label and (width := width - legend(shortcut).cell_len) >= 0:
            listed.append(shortcut)
    return listed
