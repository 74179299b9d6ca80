"""The rule above the prompt: quick answers, progress or completions, and what is out of sight."""

from collections.abc import Sequence

from rich.text import Text

from assistant.tui import theme
from assistant.tui.background_turns import Activity
from assistant.tui.fitting import shared_start, shortened
from assistant.tui.key_bindings import KeyRow, Shortcut, fitting, legend
from assistant.wording import printable, screen
from assistant.wording.phrases import percent

_BAR_WIDTH = 12


class Status(KeyRow):
    def show_keys(self, answers: Sequence[Shortcut], page: Shortcut | None) -> None:
        left = fitting(answers, self.size.width - 2)
        self._rule(left, fitting([*left, page], self.size.width - 2)[len(left) :] if page else [])

    def show_progress(self, progress: Activity, seconds: int, waiting: int) -> None:
        figures = Text(" ")
        if progress.total:
            share = min(progress.done / progress.total, 1)
            filled = round(share * _BAR_WIDTH)
            figures.append("█" * filled, theme.ACCENT).append("░" * (_BAR_WIDTH - filled))
            figures.append(f" {percent(share)} ")
        if seconds:
            figures.append(f"{seconds} s ", theme.FAINT)
        queue = Text(f" {screen.waiting(waiting)} " if waiting else "")
        room = self.size.width - 4 - figures.cell_len - queue.cell_len
        self._rule(
            [Text(f" {shortened(progress.activity + '…', room)}"), figures],
            [queue],
        )

    def show_completions(self, completions: Sequence[str], typed: str) -> None:
        """The endings that differ, beginning with the one in use if they cannot all be shown."""
        stem = shared_start(completions).rfind(" ") + 1
        endings = [
            Text(f" {printable(each[stem:])} ", theme.CURSOR if each == typed else theme.PLAIN)
            for each in completions
        ]
        current = completions.index(typed) if typed in completions else 0
        if sum(each.cell_len + 1 for each in endings[: current + 1]) > self.size.width - 2:
            endings = endings[current:]
        self._rule([Text("·", theme.FAINT).join(endings)], [])

    def _rule(self, left: Sequence[Text | Shortcut], right: Sequence[Text | Shortcut]) -> None:
        used = sum(
            (each if isinstance(each, Text) else legend(each)).cell_len for each in (*left, *right)
        )
        end, middle = Text("─", theme.FAINT), Text("─" * (self.size.width - used - 2), theme.FAINT)
        self._paint(end, *left, middle, *right, end)
