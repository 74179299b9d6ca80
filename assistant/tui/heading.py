"""The top two rows: the steps, the question under study and its verdict."""

from rich.text import Text
from textual.widget import Widget

from assistant.model.view import Stage, View
from assistant.tui import theme
from assistant.tui.fitting import shortened
from assistant.wording import screen
from assistant.wording.short_labels import STAGE_NAMES, VERDICT_NAMES


class Heading(Widget):
    ALLOW_SELECT = False

    _view = View()
    _settling = False

    def show(self, view: View, settling: bool) -> None:
        before = self.render()
        self._view, self._settling = view, settling
        if self.render() != before:
            self.refresh()

    def render(self) -> Text:
        view, width = self._view, self.size.width
        left = Text(screen.questions_left(view.questions_left) if view.questions_left else "")
        steps = _steps(view.stage, width - left.cell_len - 1)
        verdict = _verdict(view, self._settling)
        subject = Text(shortened(_subject(view), width - verdict.cell_len - 2))
        rows = _apart(steps, left, width), _apart(subject, verdict, width)
        return Text("\n", no_wrap=True, overflow="crop").join(rows)


def _apart(left: Text, right: Text, width: int) -> Text:
    return Text.assemble(left, " " * max(width - left.cell_len - right.cell_len, 1), right)


def _steps(now: Stage, width: int) -> Text:
    """With the product's name if there is room; with only the current step named if need be."""
    title = Text.assemble((screen.TITLE, theme.KEY), "  ")
    named = Text(" ").join(_step(each, now, STAGE_NAMES[each]) for each in Stage)
    brief = Text(" ").join(_step(each, now, STAGE_NAMES[each] * (each is now)) for each in Stage)
    return next((each for each in (title + named, named) if each.cell_len <= width), brief)


def _step(stage: Stage, now: Stage, name: str) -> Text:
    sign = "✓" if stage < now else "" if stage is Stage.VERDICT else str(stage.value)
    label = f"{sign} {name}".strip()
    if stage is now:
        return Text(f"[{label}]", theme.KEY + theme.CURSOR)
    return Text(f"{label} ", theme.PLAIN if stage < now else theme.FAINT)


def _subject(view: View) -> str:
    if view.hypothesis:
        return screen.hypothesis_title(view.hypothesis)
    if view.schema.classes and view.stage is not Stage.HYPOTHESIS:
        return screen.EVERYTHING
    if view.survey:
        return screen.survey_title(view.survey)
    return ""


def _verdict(view: View, settling: bool) -> Text:
    if not view.hypothesis:
        return Text()
    label = screen.VERDICT if view.stage is Stage.VERDICT else screen.VERDICT_SO_FAR
    if view.verdict is None:
        return Text(
            label + (screen.SETTLING if settling and view.graph else screen.NOT_YET), theme.FAINT
        )
    return Text.assemble(label, (VERDICT_NAMES[view.verdict], theme.verdict_style(view.verdict)))
