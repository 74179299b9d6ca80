"""Attributes in a list: to confirm or place many at once, or just to look through."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from assistant.model.acts import Act, Verb
from assistant.model.questions import Asking
from assistant.model.schema import Role
from assistant.model.survey import Attribute, Survey
from assistant.model.table import Kind
from assistant.model.view import View
from assistant.tui import theme
from assistant.tui.fitting import padded, shortened
from assistant.tui.key_bindings import Shortcut, answer_keys
from assistant.tui.pane import Pane
from assistant.tui.rows import Rows
from assistant.wording import printable, screen
from assistant.wording.phrases import percent
from assistant.wording.text_plots import spark

_BINS = 8
_VALUES_FOR_A_SPARK = 20_000
_CHARACTERS_IN_A_SENTENCE = 2_000

_Choices = dict[str, Act | None]
_TO_CONFIRM: _Choices = {
    screen.INCLUDE: Act(Verb.INCLUDE),
    screen.DROP: Act(Verb.EXCLUDE),
    screen.LATER: None,
}
_TO_PLACE: _Choices = {
    screen.AS_SUGGESTED: Act(Verb.INCLUDE),
    **{str(role): Act(Verb.PLACE, role=role) for role in Role},
    screen.DROP: Act(Verb.EXCLUDE),
    screen.LATER: None,
}


_TO_FIX: _Choices = {screen.NOT_FIXED: None, screen.FIXED: Act(Verb.SET)}
_CHOICES = {Asking.CONFIRM: _TO_CONFIRM, Asking.FIXED: _TO_FIX, Asking.PLACE: _TO_PLACE}


class Checklist(Pane):
    def __init__(self, act: Callable[[Sequence[Act]], None]) -> None:
        super().__init__(act)
        self._rows = Rows()
        self._caption = Static(markup=False)
        self._attributes: list[Attribute] = []
        self._sparks: list[str] = []
        self._choices: _Choices = {}
        self._chosen: dict[str, str] = {}
        self._cursor = 0

    def compose(self) -> ComposeResult:
        yield self._rows
        yield self._caption

    @staticmethod
    def can_show(view: View) -> bool:
        return bool(view.survey and view.survey.attributes)

    def open(self, view: View) -> None:
        """Choices outlast a visit to the chat for as long as the same attributes are pending."""
        assert view.survey is not None
        if not view.pending or (view.listed, view.pending) != (self.view.listed, self.view.pending):
            self._cursor = 0
            self._choices = _CHOICES[view.listed.kind] if view.listed and view.pending else {}
            self._chosen = {name: next(iter(self._choices)) for name in view.pending}
            if view.listed and view.listed.kind is Asking.FIXED:
                self._chosen |= dict.fromkeys(view.listed.names, screen.FIXED)
        super().open(view)
        survey = view.survey
        pending = [survey.attribute[name] for name in view.pending]
        self._attributes = pending or sorted(
            survey.attributes, key=lambda each: bool(each.set_aside)
        )
        self._sparks = [_spark(each, survey) for each in self._attributes]
        self._rows.border_title = screen.list_title(
            view.listed, len(pending), len(self._attributes)
        )
        self._draw()

    def moves(self) -> list[Shortcut]:
        page = self._rows.size.height
        moves = [
            Shortcut("up", screen.MOVE, partial(self._move, -1)),
            Shortcut("down", "", partial(self._move, 1)),
            Shortcut("pageup", "", partial(self._move, -page)),
            Shortcut("pagedown", "", partial(self._move, page)),
        ]
        if not self._choices:
            return [*moves, Shortcut("enter", screen.SHOW, self._show)]
        return [
            *moves,
            Shortcut("space", screen.CHANGE, partial(self._cycle, 1)),
            Shortcut("right", "", partial(self._cycle, 1)),
            Shortcut("left", "", partial(self._cycle, -1)),
            Shortcut("enter", screen.SEND, self._send),
            Shortcut("ctrl+a", screen.SAME_FOR_ALL, self._same_for_all),
        ]

    def answers(self) -> list[Shortcut]:
        return answer_keys({choice: partial(self._choose, choice) for choice in self._choices})

    def on_rows_resized(self) -> None:
        self._draw()

    def on_rows_clicked(self, event: Rows.Clicked) -> None:
        if event.index != self._cursor:
            self._move(event.index - self._cursor)
        elif self._choices:
            self._cycle(1)
        else:
            self._show()

    @property
    def _current(self) -> str:
        return self._attributes[self._cursor].name

    def _move(self, step: int) -> None:
        self._cursor = min(max(self._cursor + step, 0), len(self._attributes) - 1)
        self._draw()

    def _choose(self, choice: str) -> None:
        self._chosen[self._current] = choice
        self._move(1)

    def _cycle(self, step: int) -> None:
        choices = list(self._choices)
        index = choices.index(self._chosen[self._current]) + step
        self._chosen[self._current] = choices[index % len(choices)]
        self._draw()

    def _same_for_all(self) -> None:
        self._chosen = dict.fromkeys(self._chosen, self._chosen[self._current])
        self._draw()

    def _show(self) -> None:
        self.act([Act(Verb.SHOW, names=(self._current,))])

    def _send(self) -> None:
        """What is dropped goes first, and what is accepted as it stands goes last."""
        ticked = self.view.listed.names if self.view.listed and self._choices is _TO_FIX else ()
        unticked = [name for name in ticked if self._chosen[name] != screen.FIXED]
        # Those that were unticked are still in question. One "no" parts them, and one denies each.
        denials = [Act(Verb.NO)] * (len(unticked) + (len(unticked) > 1))
        self.act(
            [
                Act(act.verb, names=names, role=act.role)
                for choice, act in reversed(self._choices.items())
                if act
                for names in _batches(
                    [name for name, each in self._chosen.items() if each == choice]
                )
            ]
            + denials
        )

    def _draw(self) -> None:
        if not self._attributes or not (survey := self.view.survey):
            return
        longest = max(cell_len(each.name) for each in self._attributes)
        name_width = min(longest, self._rows.size.width * 2 // 5)
        rows = [
            self._row(attribute, shape, name_width, survey.unit.count)
            for attribute, shape in zip(self._attributes, self._sparks, strict=True)
        ]
        self._rows.show(rows, self._cursor)
        caption = screen.attribute_caption(self._attributes[self._cursor], survey.unit.count)
        self._caption.update(Text(printable(caption)))

    def _row(self, attribute: Attribute, shape: str, name_width: int, units: int) -> Text:
        row = Text(style=theme.FAINT if attribute.set_aside else theme.PLAIN)
        if self._choices:
            choice = self._chosen[attribute.name]
            changed = choice != next(iter(self._choices))
            label = f"[{self._label(attribute.name, choice)}]"
            row.append(
                padded(label, max(map(len, self._choices)) + 4), theme.KEY if changed else None
            )
        row.append(padded(shortened(attribute.name, name_width, share=0.6), name_width))
        row.append(f" {percent(attribute.count / max(units, 1)):>4} ")
        row.append(f"{shape:<{_BINS}} ", theme.ACCENT)
        values = screen.SET_ASIDE if attribute.set_aside else screen.values_in_brief(attribute)
        return row.append(shortened(values, self._rows.size.width - row.cell_len))

    def _label(self, name: str, choice: str) -> str:
        if choice != screen.AS_SUGGESTED:
            return choice
        schema = self.view.schema
        return screen.suggested(schema.classes[schema.position[name]].role)


def _spark(attribute: Attribute, survey: Survey) -> str:
    if attribute.kind is Kind.CATEGORY:
        return spark(sorted((count for _, count in attribute.levels), reverse=True)[:_BINS])
    if attribute.name not in survey.table:
        return ""
    values = survey.table[attribute.name].values[:: 1 + attribute.count // _VALUES_FOR_A_SPARK]
    return spark(np.histogram(values[np.isfinite(values)], _BINS)[0].tolist())


def _batches(names: Sequence[str]) -> list[tuple[str, ...]]:
    """Few enough names at a time that their sentence is not refused as too long."""
    size = max(_CHARACTERS_IN_A_SENTENCE // (max(map(len, names), default=0) + 4), 1)
    return [tuple(names[start : start + size]) for start in range(0, len(names), size)]
