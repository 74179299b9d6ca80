"""What can take the chat's place on the screen. The prompt stays below it."""

from collections.abc import Callable, Sequence

from textual.message import Message
from textual.widget import Widget

from assistant.model.acts import Act
from assistant.model.view import View
from assistant.tui.key_bindings import Shortcut


class Pane(Widget):
    class Moved(Message):
        """The selection has changed, and with it perhaps the keys."""

    def __init__(self, act: Callable[[Sequence[Act]], None]) -> None:
        super().__init__(id=type(self).__name__.lower())
        self.act = act
        self.view = View()

    @staticmethod
    def can_show(view: View) -> bool:
        raise NotImplementedError

    def open(self, view: View) -> None:
        self.view = view

    def moves(self) -> list[Shortcut]:
        """The keys that move about in it."""
        raise NotImplementedError

    def answers(self) -> list[Shortcut]:
        """The keys that say something about what is selected."""
        return []
