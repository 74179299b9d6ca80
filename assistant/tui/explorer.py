"""The whole class stack, and the graph around whichever attribute is selected in it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from assistant.model.acts import Act, Verb
from assistant.model.graph import Edge
from assistant.model.view import View
from assistant.tui.graph_panel import DrawingRows, GraphPanel, subject_of
from assistant.tui.key_bindings import Shortcut, answer_keys
from assistant.tui.pane import Pane
from assistant.tui.rows import Rows
from assistant.tui.text_graph import Arrangement, Subject
from assistant.wording import printable, screen


class Explorer(Pane):
    def __init__(self, act: Callable[[Sequence[Act]], None]) -> None:
        super().__init__(act)
        self._stack = DrawingRows(id="names")
        self._stack.border_title = screen.CLASS_STACK
        self._graph = GraphPanel(screen.SELECTED)
        self._caption = Static(markup=False)
        self._names: list[str] = []
        self._selected = ""
        self._edge: Edge | None = None

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield self._stack
            yield self._graph
        yield self._caption

    @staticmethod
    def can_show(view: View) -> bool:
        return bool(view.graph and view.schema.classes)

    def open(self, view: View) -> None:
        super().open(view)
        self._names = list(view.schema.position)
        marked = subject_of(view).marked
        starts = [*(marked.arc if marked else ()), *(pair[0] for pair in view.pairs), *self._names]
        self._select(next(each for each in starts if each in view.schema.position), marked)

    def moves(self) -> list[Shortcut]:
        return [
            Shortcut("up", screen.ATTRIBUTE, partial(self._move, -1)),
            Shortcut("down", "", partial(self._move, 1)),
            Shortcut("pageup", "", partial(self._move, -self._stack.size.height)),
            Shortcut("pagedown", "", partial(self._move, self._stack.size.height)),
            Shortcut("left", screen.LINK, partial(self._turn, -1)),
            Shortcut("right", "", partial(self._turn, 1)),
            Shortcut("enter", screen.FOLLOW, self._follow),
        ]

    def answers(self) -> list[Shortcut]:
        if self._edge is None:
            return []
        cause, effect = (self._edge.cause,), (self._edge.effect,)
        acts = {
            screen.KEEP: Act(Verb.KEEP, cause, effect),
            screen.REVERSE: Act(Verb.REVERSE, effect, cause),
            screen.REMOVE: Act(Verb.REMOVE, names=self._edge.arc),
            screen.WHY: Act(Verb.WHY, cause, effect),
        }
        return answer_keys({label: partial(self.act, [act]) for label, act in acts.items()})

    def on_rows_resized(self) -> None:
        self._draw()

    def on_rows_clicked(self, event: Rows.Clicked) -> None:
        panel = self._graph if event.rows is self._graph else self._stack
        if name := panel.name_at(event.index):
            self._select(name)

    def _edges(self) -> list[Edge]:
        edges = self.view.graph.edges if self.view.graph else ()
        own = (edge for edge in edges if self._selected in edge.arc)
        return sorted(own, key=lambda edge: self._names.index(self._far_end(edge)))

    def _far_end(self, edge: Edge) -> str:
        return edge.effect if edge.cause == self._selected else edge.cause

    def _select(self, name: str, edge: Edge | None = None) -> None:
        self._selected = name
        self._edge = edge or next(iter(self._edges()), None)
        self._draw()
        self.post_message(self.Moved())

    def _move(self, step: int) -> None:
        index = self._names.index(self._selected) + step
        self._select(self._names[min(max(index, 0), len(self._names) - 1)])

    def _turn(self, step: int) -> None:
        if self._edge:
            edges = self._edges()
            self._select(self._selected, edges[(edges.index(self._edge) + step) % len(edges)])

    def _follow(self) -> None:
        if self._edge:
            self._select(self._far_end(self._edge), self._edge)

    def _draw(self) -> None:
        if not self._names:
            return
        view = self.view
        stack = Arrangement(Subject(view.schema), self._names, self._stack.size.width).draw()
        self._stack.drawing = stack
        self._stack.show(stack.rows, stack.names.index(self._selected))
        subject = replace(subject_of(view), marked=self._edge, stressed=frozenset([self._selected]))
        self._graph.draw(subject, [self._selected])
        self._caption.update(Text(printable(self._words())))

    def _words(self) -> str:
        if self._edge is None:
            return f"{self._selected} {screen.NO_LINKS}"
        edges = self._edges()
        return screen.link_caption(self._edge, edges.index(self._edge) + 1, len(edges))
