"""Ties the widgets to the conversation. Whatever the expert does leaves here as a sentence."""

from collections.abc import Callable, Sequence
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, ClassVar

from textual.app import App, ComposeResult
from textual.containers import Horizontal
from textual.filter import LineFilter
from textual.widgets import ContentSwitcher, Static

from assistant.language import spell
from assistant.model.acts import Act, Verb
from assistant.model.replies import Line, Tone
from assistant.model.view import Stage, View
from assistant.tui import palette, theme, worker
from assistant.tui.chat import Chat
from assistant.tui.checklist import Checklist
from assistant.tui.explorer import Explorer
from assistant.tui.heading import Heading
from assistant.tui.keys import ANSWER_KEYS, Footer, Shortcut
from assistant.tui.pane import Pane
from assistant.tui.prompt import Prompt
from assistant.tui.side import Side
from assistant.tui.status import Status
from assistant.tui.terminal import AsciiOnly
from assistant.wording import screen
from assistant.wording.labels import quick_answers

if TYPE_CHECKING:
    from assistant.conversation import Conversation

_CHAT = "chat"
_PROGRESS_SECONDS = 0.2


class ChatApp(App[Exception]):
    """Exits with the error that ended the conversation, if one did."""

    CSS_PATH = "app.tcss"
    TITLE = screen.TITLE
    AUTO_FOCUS = "Prompt"
    HORIZONTAL_BREAKPOINTS: ClassVar = [(0, "-narrow"), (80, "-medium"), (104, "-wide")]

    def __init__(
        self, open_conversation: Callable[[], "Conversation"], unicode: bool = True
    ) -> None:
        super().__init__(ansi_color=True)
        self.register_theme(theme.THEME)
        self.theme = theme.THEME.name
        self.worker = worker.Worker(open_conversation, self.post_message)
        self.view = View()
        self.unanswered = 1
        """The sentences that were sent and have no reply yet; the opening counts as one."""
        self.settled = False
        self._ascii = [] if unicode else [AsciiOnly()]
        self._busy_since = monotonic()
        self._pane: Pane | None = None
        self._heading, self._status, self._footer = Heading(), Status(), Footer()
        self._chat, self._side = Chat(unicode), Side(lambda act: self.act([act]))
        self._talk = Horizontal(self._chat, self._side, id=_CHAT)
        self._explorer, self._checklist = Explorer(self.act), Checklist(self.act)
        self._panes = ContentSwitcher(self._talk, self._explorer, self._checklist, initial=_CHAT)
        self._prompt = Prompt(self, self.worker.complete)

    def compose(self) -> ComposeResult:
        yield self._heading
        yield self._panes
        yield self._status
        yield Horizontal(Static("›", id="sign"), self._prompt, id="typing")
        yield self._footer

    def on_mount(self) -> None:
        self._ticker = self.set_interval(_PROGRESS_SECONDS, self._show_status)
        self.call_after_refresh(self.worker.start)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    # What the expert does

    def send(self, *sentences: str) -> None:
        if not self.unanswered:
            self._busy_since = monotonic()
        for sentence in sentences:
            self.unanswered += 1
            self.worker.send(sentence)
        self.settled &= not sentences
        self._ticker.reset()
        self._switch_to(None)

    def act(self, acts: Sequence[Act]) -> None:
        self.send(*map(spell, acts))

    def take_key(self, key: str) -> bool:
        """A pane has the arrows, Space and Enter only for as long as nothing is typed."""
        moves = self._pane.shortcuts() if self._pane and not self._prompt.value else []
        for shortcut in (*moves, *self._answers(), *self._shortcuts()):
            if shortcut.key == key:
                shortcut.run()
                return True
        return False

    def action_command_palette(self) -> None:
        if not palette.Palette.is_open(self):
            panes = [
                palette.Command(screen.COMMAND_NAMES[each.label], each.run)
                for each in self._views()
            ]
            self.push_screen(palette.Palette([*panes, *palette.sentences(self.view, self.send)]))

    def _answers(self) -> list[Shortcut]:
        """None while work runs: the key would answer a question that has not been seen."""
        if self.unanswered:
            return []
        if self._pane:
            return self._pane.answers()
        return [
            Shortcut(key, answer.label, partial(self._answer, answer.sentence))
            for key, answer in zip(ANSWER_KEYS, quick_answers(self.view.question), strict=False)
        ]

    def _answer(self, sentence: str) -> None:
        if not self.unanswered:
            self.send(sentence)

    def _views(self) -> list[Shortcut]:
        panes = ("ctrl+l", screen.LIST, self._checklist), ("ctrl+g", screen.GRAPH, self._explorer)
        return [
            Shortcut(key, label, partial(self._toggle, pane))
            for key, label, pane in panes
            if pane.can_show(self.view)
        ]

    def _shortcuts(self) -> list[Shortcut]:
        """The most needed first, since the footer drops those that it has no room for."""
        escape = screen.BACK if self._pane else screen.CANCEL if self.unanswered else ""
        return [
            Shortcut("escape", escape, self._escape),
            Shortcut("f1", screen.HELP, partial(self.act, [Act(Verb.HELP)])),
            *self._views(),
            Shortcut("ctrl+z", screen.UNDO, partial(self.act, [Act(Verb.UNDO)])),
            Shortcut("ctrl+p", screen.COMMANDS, self.action_command_palette),
            Shortcut("ctrl+q", screen.QUIT, self.exit),
            Shortcut("ctrl+t", screen.PANELS, partial(self._talk.toggle_class, "alone")),
            Shortcut("ctrl+c", "", self._interrupt),
            Shortcut("pageup", "", partial(self._chat.turn_page, -1)),
            Shortcut("pagedown", "", partial(self._chat.turn_page, 1)),
        ]

    def _escape(self) -> None:
        if self._pane:
            self._switch_to(None)
        elif unsent := self.worker.cancel():
            self.unanswered -= len(unsent)
            self._chat.add_reply([Line(screen.unsent(len(unsent)), Tone.WARNING)], from_start=False)
            self._show_keys()

    def _interrupt(self) -> None:
        """Ctrl+C does the least drastic thing that it could mean."""
        if selected := self.screen.get_selected_text():
            self.copy_to_clipboard(selected)
            self.clear_selection()
        elif self._pane or self.unanswered:
            self._escape()
        elif self._prompt.value:
            self._prompt.fill("")
        else:
            self.exit()

    def _toggle(self, pane: Pane) -> None:
        self._switch_to(None if self._pane is pane else pane)

    def _switch_to(self, pane: Pane | None) -> None:
        self._pane = pane
        self._panes.current = pane.id if pane else _CHAT
        if pane:
            pane.open(self.view)
        # Most replies come at once: leaving the keys as they are until then saves a flicker.
        if pane or not self.unanswered:
            self._show_keys()

    # What the conversation does

    def on_opened(self, event: worker.Opened) -> None:
        self._prompt.history[:0] = [turn.typed for turn in event.turns if turn.typed]
        for turn in event.turns:
            self._chat.open_turn(turn.typed)
            self._chat.add_reply(turn.lines, from_start=event.view.question is None)
        self._show_reply(event.view)

    def on_heard(self, event: worker.Heard) -> None:
        self._chat.open_turn(event.text)

    def on_answered(self, event: worker.Answered) -> None:
        self._chat.add_reply(event.turn.lines, _read_from_start(self.view, event.view))
        self._show_reply(event.view)
        if event.turn.finished:
            self.exit()

    def on_settled(self, event: worker.Settled) -> None:
        self.view, self.settled = event.view, not self.unanswered
        self._heading.show(event.view)

    def on_failed(self, event: worker.Failed) -> None:
        self.exit(event.error)

    def _show_reply(self, view: View) -> None:
        self.view = view
        self.unanswered -= 1
        self._busy_since = monotonic()
        if not self.unanswered:
            self._ticker.pause()
        self._talk.set_class(bool(view.schema.classes), "has-classes")
        self._heading.show(view)
        self._side.show(view)
        self._switch_to(self._pane if self._pane and self._pane.can_show(view) else None)

    # The rows around the prompt

    def on_key_row_resized(self) -> None:
        self._show_keys()

    def on_pane_moved(self) -> None:
        self._show_keys()

    def on_chat_scrolled(self) -> None:
        if not self.unanswered:
            self._show_status()

    def on_prompt_offered(self) -> None:
        self._show_status()

    def _show_keys(self) -> None:
        self._prompt.placeholder = self._hint()
        self._show_status()

    def _show_status(self) -> None:
        self._footer.show([*(self._pane.shortcuts() if self._pane else ()), *self._shortcuts()])
        if self._prompt.completions:
            self._status.show_completions(self._prompt.completions, self._prompt.value)
        elif self.unanswered:
            seconds = int(monotonic() - self._busy_since)
            self._status.show_progress(self.worker.progress, seconds, self.worker.waiting)
        else:
            self._status.show_keys(self._answers(), [] if self._pane else self._pages())

    def _pages(self) -> list[Shortcut]:
        above, below = self._chat.unseen
        if below:
            return [Shortcut("pagedown", screen.more(below), partial(self._chat.turn_page, 1))]
        if above:
            return [Shortcut("pageup", screen.more(above), partial(self._chat.turn_page, -1))]
        return []

    def _hint(self) -> str:
        if self._pane:
            return screen.PANE_HINT
        if self.view.question:
            return screen.LIST_HINT if self.view.pending[2:] else screen.ANSWER_HINT
        return screen.AFTER_HINT if self.view.stage is Stage.VERDICT else screen.ASK_HINT


def _read_from_start(before: View, after: View) -> bool:
    """A new question must be in sight; an answer or a verdict is read from its first line."""
    return after.question is None or after.question == before.question
