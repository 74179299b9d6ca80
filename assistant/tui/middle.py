"""The middle of the screen: the chat with its side panels, or a pane in their place."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.containers import Horizontal
from textual.widgets import ContentSwitcher

from assistant.model.acts import Act
from assistant.model.view import View
from assistant.tui.chat import ChatLog
from assistant.tui.checklist import Checklist
from assistant.tui.explorer import Explorer
from assistant.tui.key_bindings import Shortcut
from assistant.tui.pane import Pane
from assistant.tui.side import Side
from assistant.wording import screen

_CHAT = "chat"


class Middle(ContentSwitcher):
    def __init__(self, chat: ChatLog, act: Callable[[Sequence[Act]], None]) -> None:
        self.pane: Pane | None = None
        self._view = View()
        self._side = Side(act)
        self._talk = Horizontal(chat, self._side, id=_CHAT)
        self._others = {
            ("ctrl+l", screen.LIST): Checklist(act),
            ("ctrl+g", screen.GRAPH): Explorer(act),
        }
        super().__init__(self._talk, *self._others.values(), initial=_CHAT)

    def show(self, view: View) -> None:
        self._view = view
        self._talk.set_class(bool(view.schema.classes), "has-classes")
        self._side.show(view)
        self.switch_to(self.pane if self.pane and self.pane.can_show(view) else None)

    def switch_to(self, pane: Pane | None) -> None:
        if pane:
            pane.open(self._view)
        if pane is not self.pane:
            self.pane = pane
            self.current = pane.id if pane else _CHAT
            self.post_message(Pane.Moved())

    def doors(self) -> list[Shortcut]:
        """The keys that open and close the panes which have something to show."""
        return [
            Shortcut(key, label, partial(self._toggle, pane))
            for (key, label), pane in self._others.items()
            if pane.can_show(self._view)
        ]

    def toggle_side(self) -> None:
        self._talk.toggle_class("alone")

    def _toggle(self, pane: Pane) -> None:
        self.switch_to(None if self.pane is pane else pane)
