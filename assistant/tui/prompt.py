"""The line that the expert types on. It keeps the focus, so that typing always works."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, Self

from rich.cells import cell_len
from textual import events
from textual.binding import Binding
from textual.geometry import Region
from textual.message import Message
from textual.suggester import Suggester
from textual.widgets import Input

from assistant.model.errors import internal_fault
from assistant.tui.fitting import shared_start
from assistant.wording import printable

# Ctrl+J is how Enter arrives when it was pressed before the screen was up.
_ENTER = ("enter", "ctrl+j")
_EDITING = {each.key: each.action for each in Binding.make_bindings(Input.BINDINGS)}


class Listener(Protocol):
    def take_key(self, key: str) -> bool:
        """Acts on a key that is a shortcut at this moment, and says whether it was one."""

    def send(self, sentence: str) -> None: ...


class Completer(Suggester):
    """Works in one thread of its own: the first completion may have to compile the grammar."""

    def __init__(self, complete: Callable[[str], Sequence[str]]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.latest = ""
        self._complete = complete
        self._thread = ThreadPoolExecutor(1)

    async def choices(self, text: str) -> list[str]:
        try:
            lines = await asyncio.wrap_future(self._thread.submit(self._complete, text))
        except Exception as error:
            internal_fault(error)  # A completion is not worth the chat.
            return []
        return [printable(line) for line in lines]

    async def get_suggestion(self, value: str) -> str | None:
        """How the word being typed may end. Guesses at the next word would only distract."""
        choices = [] if value.endswith(" ") else await self.choices(value)
        if not choices or choices[0].startswith(f"{value} "):
            return None
        self.latest = choices[0]
        return self.latest


class InputLine(Input):
    """Every key is dealt with as it arrives.

    Textual runs bindings later than it inserts characters, so on a slow link, where keys come in
    bursts, Enter or Backspace would otherwise be overtaken by the letters that follow it.
    """

    _reach = 0

    class Offered(Message):
        """The completions that Tab is going through have changed."""

    def __init__(self, listener: Listener, complete: Callable[[str], Sequence[str]]) -> None:
        self._completer = Completer(complete)
        super().__init__(suggester=self._completer, compact=True, select_on_focus=False)
        self.set_reactive(Input.cursor_blink, False)
        self.history: list[str] = []
        self.completions: Sequence[str] = ()
        self._listener = listener
        self._steps_back = 0
        self._draft = ""

    def fill(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)

    async def on_key(self, event: events.Key) -> None:
        if event.key not in ("tab", "shift+tab"):
            self._offer(())
        if not self._listener.take_key(event.key) and not await self._edit(event.key):
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        """Sends each whole line, and leaves an unfinished last one to be edited."""
        event.stop()
        event.prevent_default()
        for line in event.text.splitlines(keepends=True):
            text = line.splitlines()[0]
            self.replace(printable(text), *self.selection)
            if text != line:
                self._submit()

    async def _edit(self, key: str) -> bool:
        if key in _ENTER:
            self._submit()
        elif key in ("up", "down"):
            self._recall(1 if key == "up" else -1)
        elif key in ("tab", "shift+tab"):
            await self._cycle(1 if key == "tab" else -1)
        else:
            return key in _EDITING and await self.app.run_action(_EDITING[key], self)
        return True

    def _submit(self) -> None:
        text = self.value.strip()
        self.fill("")
        self._steps_back = 0
        if text:
            if self.history[-1:] != [text]:
                self.history.append(text)
            self._listener.send(text)

    def _recall(self, step: int) -> None:
        if not self._steps_back:
            self._draft = self.value
        self._steps_back = min(max(self._steps_back + step, 0), len(self.history))
        self.fill(self.history[-self._steps_back] if self._steps_back else self._draft)

    async def _cycle(self, step: int) -> None:
        """Completes as far as is certain; once nothing is, goes through the choices."""
        choices = self.completions or await self._completer.choices(self.value)
        if not choices:
            return
        shared = shared_start(choices)
        if self.completions and self.value in choices:
            self.fill(choices[(choices.index(self.value) + step) % len(choices)])
        else:
            self.fill(shared if len(shared) > len(self.value) else choices[0])
        self._offer(choices if len(choices) > 1 else ())

    def _offer(self, completions: Sequence[str]) -> None:
        if completions or self.completions:
            self.completions = completions
            self.post_message(self.Offered())

    def watch_value(self, old: str, new: str) -> None:
        """Keeps a completion that is being typed out, which Input would wipe and draw again."""
        if len(new) > len(old) > 0 and self._completer.latest.startswith(new):
            self._suggestion = self._completer.latest

    def refresh(
        self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False
    ) -> Self:
        """Repaints no further than the text reaches: a wide line of blanks costs bytes too."""
        if repaint and not regions and self.is_mounted:
            text = (self._suggestion or self.value) if self.value else self.placeholder
            reach = cell_len(text) + 1
            regions = (Region(0, 0, min(max(reach, self._reach), self.size.width), 1),)
            self._reach = reach
        return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)
