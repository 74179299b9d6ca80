"""Ties the widgets to the conversation. Whatever the expert does leaves here as a sentence."""

from collections.abc import Callable, Sequence
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from textual import on
from textual.app import App, ComposeResult
from textual.containers import Horizontal
from textual.filter import LineFilter
from textual.widgets import Static

from assistant.language import spell
from assistant.model.acts import Act, Verb
from assistant.model.replies.reply import Line, Tone
from assistant.model.view import View
from assistant.tui import background_turns, theme
from assistant.tui.chat import ChatLog
from assistant.tui.heading import Heading
from assistant.tui.key_bindings import Footer, KeyRow, Shortcut, answer_keys
from assistant.tui.middle import Middle
from assistant.tui.palette import Command, Palette, sentences
from assistant.tui.pane import Pane
from assistant.tui.prompt import InputLine
from assistant.tui.status import Status
from assistant.tui.terminal import AsciiOnly
from assistant.wording import screen
from assistant.wording.chat.quick_answers import quick_answers

if TYPE_CHECKING:
    from assistant.conversation import Conversation

_PROGRESS_SECONDS = 0.2
"""How often progress is drawn. Work that is over sooner shows none, and so does not flicker."""


class ChatApp(App[Exception]):
    """Exits with the error that ended the conversation, if one did."""

    CSS_PATH = "app.tcss"
    TITLE = screen.TITLE
    AUTO_FOCUS = "InputLine"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (80, "-medium"), (104, "-wide")]  # noqa: RUF012

    def __init__(
        self, open_conversation: Callable[[], "Conversation"], unicode: bool = True
    ) -> None:
        super().__init__(ansi_color=True)
        self.register_theme(theme.THEME)
        self.theme = theme.THEME.name
        self.worker = background_turns.Worker(open_conversation, self.post_message)
        self.view = View()
        self._unanswered = 1  # The opening is awaited like the reply to a sentence.
        self._settling = False
        self._busy_since = monotonic()
        self._ascii = [] if unicode else [AsciiOnly()]
        self._heading, self._status, self._footer = Heading(), Status(), Footer()
        self._chat = ChatLog(unicode)
        self._middle = Middle(self._chat, self.act)
        self._prompt = InputLine(self, self.worker.complete)

    @property
    def idle(self) -> bool:
        return not (self._unanswered or self._settling)

    def compose(self) -> ComposeResult:
        yield self._heading
        yield self._middle
        yield self._status
        yield Horizontal(Static("›", id="sign"), self._prompt, id="typing")
        yield self._footer

    def on_mount(self) -> None:
        self._ticker = self.set_interval(_PROGRESS_SECONDS, self._show_keys)
        self.call_after_refresh(self.worker.start)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    # What the expert does

    def send(self, sentence: str) -> None:
        if not self._unanswered:
            self._busy_since = monotonic()
            self._ticker.reset()
        self._unanswered += 1
        self.worker.send(sentence)
        self._middle.switch_to(None)

    def act(self, acts: Sequence[Act]) -> None:
        for act in acts:
            self.send(spell(act))
        self._middle.switch_to(None)

    def take_key(self, key: str) -> bool:
        """A pane has the arrows, Space and Enter only for as long as nothing is typed."""
        moves = [] if self._prompt.value else self._moves()
        for shortcut in (*moves, *self._answers(), *self._shortcuts()):
            if shortcut.key == key:
                shortcut.run()
                return True
        return False

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, Palette):
            doors = [Command(screen.DOORS[each.label], each.run) for each in self._middle.doors()]
            self.push_screen(Palette([*doors, *sentences(self.view, self.send)]))

    def _moves(self) -> list[Shortcut]:
        return self._middle.pane.moves() if self._middle.pane else []

    def _answers(self) -> list[Shortcut]:
        """None while work runs: the key would answer a question that has not been seen."""
        if self._unanswered:
            return []
        if self._middle.pane:
            return self._middle.pane.answers()
        answers = quick_answers(self.view.question)
        return answer_keys({each.label: partial(self._answer, each.sentence) for each in answers})

    def _answer(self, sentence: str) -> None:
        # The second click of a double click finds the row as it was.
        if not self._unanswered:
            self.send(sentence)

    def _shortcuts(self) -> list[Shortcut]:
        """The most needed first, since the footer drops those that it has no room for."""
        escape = screen.BACK if self._middle.pane else screen.CANCEL if self._unanswered else ""
        return [
            Shortcut("escape", escape, self._escape),
            Shortcut("f1", screen.HELP, partial(self.act, [Act(Verb.HELP)])),
            *self._middle.doors(),
            Shortcut("ctrl+z", screen.UNDO, partial(self.act, [Act(Verb.UNDO)])),
            Shortcut("ctrl+p", screen.COMMANDS, self.action_command_palette),
            Shortcut("ctrl+q", screen.QUIT, self.exit),
            Shortcut("ctrl+t", screen.PANELS, self._middle.toggle_side),
            Shortcut("ctrl+c", "", self._interrupt),
            *self._chat.page_keys(),
        ]

    def _escape(self) -> None:
        if self._middle.pane:
            self._middle.switch_to(None)
        elif self._unanswered and (unsent := self.worker.cancel()):
            self._unanswered -= unsent
            self._chat.add_reply([Line(screen.unsent(unsent), Tone.WARNING)], from_start=False)

    def _interrupt(self) -> None:
        """Ctrl+C does the least drastic thing that it could mean."""
        if selected := self.screen.get_selected_text():
            self.copy_to_clipboard(selected)
            self.clear_selection()
        elif self._middle.pane or self._unanswered:
            self._escape()
        elif self._prompt.value:
            self._prompt.fill("")
        else:
            self.exit()

    # What the conversation does

    def on_opened(self, event: background_turns.Opened) -> None:
        self._prompt.history[:0] = [turn.typed for turn in event.turns if turn.typed]
        for turn in event.turns:
            self._chat.open_turn(turn.typed)
            self._chat.add_reply(turn.lines, from_start=event.view.question is None)
        self._show(event.view)

    def on_heard(self, event: background_turns.Heard) -> None:
        self._chat.open_turn(event.text)

    def on_answered(self, event: background_turns.Answered) -> None:
        # A new question must be in sight; an answer or a verdict is read from its first line.
        asks_anew = event.view.question not in (None, self.view.question)
        self._chat.add_reply(event.turn.lines, from_start=not asks_anew)
        self._show(event.view)
        if event.turn.finished:
            self.exit()

    def on_settled(self, event: background_turns.Settled) -> None:
        self.view, self._settling = event.view, False
        self._heading.show(event.view, settling=bool(self._unanswered))

    def on_failed(self, event: background_turns.Failed) -> None:
        self.exit(event.error)

    def _show(self, view: View) -> None:
        self.view, self._settling = view, True
        self._unanswered -= 1
        self._busy_since = monotonic()
        self._heading.show(view, settling=True)
        self._middle.show(view)
        self._update_keys()

    # The rows around the prompt

    @on(Pane.Moved)
    @on(ChatLog.Scrolled)
    def _update_keys(self) -> None:
        if not self._unanswered:
            self._show_keys()

    @on(KeyRow.Resized)
    @on(InputLine.Offered)
    def _show_keys(self) -> None:
        prompt, pane = self._prompt, self._middle.pane
        prompt.placeholder = screen.PANE_HINT if pane else screen.hint(self.view)
        self._footer.show([*self._moves(), *self._shortcuts()])
        if prompt.completions:
            self._status.show_completions(prompt.completions, prompt.value)
        elif self._unanswered:
            seconds = int(monotonic() - self._busy_since)
            self._status.show_progress(self.worker.progress, seconds, self.worker.waiting)
        else:
            self._ticker.pause()
            self._status.show_keys(self._answers(), None if pane else self._chat.key_to_unseen())
