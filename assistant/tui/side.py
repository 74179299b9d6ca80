"""The panels beside the chat: the class stack and the graph."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from assistant.model.acts import Act, Verb
from assistant.model.schema import Schema
from assistant.model.view import View
from assistant.tui import theme
from assistant.tui.fitting import listed, padded, shortened
from assistant.tui.graph_panel import DrawingRows, GraphPanel, subject_of
from assistant.tui.rows import Rows
from assistant.tui.text_graph import Arrangement, Drawing, Subject
from assistant.wording import screen

_ROWS_FOR_BOTH = 28


class Side(Vertical):
    """Until there is a graph the stack has all the room. After that it is summed up above the
    graph, or left to the graph's own class titles where room is short."""

    def __init__(self, act: Callable[[Sequence[Act]], None]) -> None:
        super().__init__()
        self._act = act
        self._view = View()
        self._stack = DrawingRows(id="stack")
        self._graph = GraphPanel(screen.ASKED)

    def compose(self) -> ComposeResult:
        yield self._stack
        yield self._graph

    def show(self, view: View) -> None:
        self._view = view
        learned = view.graph is not None
        self._graph.display = learned
        self._stack.display = not learned or self.size.height >= _ROWS_FOR_BOTH
        self._stack.set_class(learned, "summary")
        self._draw()

    def on_resize(self) -> None:
        self.show(self._view)

    def on_rows_resized(self) -> None:
        self._draw()

    def on_rows_clicked(self, event: Rows.Clicked) -> None:
        panel = self._graph if event.rows is self._graph else self._stack
        if name := panel.name_at(event.index):
            self._act([Act(Verb.SHOW, names=(name,))])

    def _draw(self) -> None:
        view, width = self._view, self._stack.size.width
        subject = subject_of(view)
        if view.graph is not None:
            centre = list(dict.fromkeys(name for pair in view.pairs for name in pair))
            self._graph.draw(subject, centre, view.pairs)
            self._show_stack(_summary(view.schema, width, self.size.height // 4))
        elif view.schema.classes:
            asked = frozenset(view.question.names) if view.question else subject.stressed
            stack = Arrangement(
                Subject(view.schema, stressed=asked), view.schema.position, width
            ).draw()
            self._show_stack(stack)
            first = next((row for row, name in enumerate(stack.names) if name in asked), 0)
            self._stack.reveal(first)
        else:
            note = Text(screen.NO_CLASSES, theme.FAINT).wrap(self.app.console, max(width, 1))
            self._show_stack(Drawing(tuple(note)))

    def _show_stack(self, drawing: Drawing) -> None:
        self._stack.drawing = drawing
        self._stack.show(drawing.rows)
        hidden = len(drawing.rows) - self._stack.size.height
        self._stack.border_title = screen.stack_title(hidden)


def _summary(schema: Schema, width: int, height: int) -> Drawing:
    """Each class with its attributes beside it. The fullest classes are cut short first."""
    titles = [screen.class_heading(schema, at, width * 3 // 5) for at in range(len(schema.classes))]
    column = max(map(cell_len, titles), default=0) + 1
    members = [listed(each.attributes, width - column) for each in schema.classes]
    while sum(map(len, members)) > max(height, len(members)):
        fullest = max(members, key=len)
        fullest[-2:] = [" ".join(fullest[-2:])]
    return Drawing(
        tuple(
            Text.assemble(
                (padded("" if number else title, column), theme.FAINT),
                shortened(line, width - column),
            )
            for title, lines in zip(titles, members, strict=True)
            for number, line in enumerate(lines)
        )
    )
