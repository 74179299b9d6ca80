"""A drawing of the graph that fits its panel, with a key to the lines."""

from collections.abc import Sequence

from rich.text import Text

from assistant.model.constraints import Arc
from assistant.model.questions import Asking
from assistant.model.view import View
from assistant.tui import theme
from assistant.tui.neighbourhood import draw_around
from assistant.tui.rows import Rows
from assistant.tui.text_graph import ASSUMED, FIRM, OPEN, Drawing, Subject
from assistant.wording import screen

_GAP = "  "


def subject_of(view: View) -> Subject:
    asked, graph = view.question, view.graph
    judged = graph.between(*asked.names) if graph and asked and asked.kind is Asking.JUDGE else None
    named = frozenset(name for pair in view.pairs for name in pair)
    return Subject(view.schema, graph.edges if graph else (), judged, named)


class DrawingRows(Rows):
    drawing = Drawing()

    def name_at(self, index: int) -> str | None:
        return self.drawing.names[index] if index < len(self.drawing.names) else None


class GraphPanel(DrawingRows):
    def __init__(self, mark: str) -> None:
        """`mark` is the word for the marked edge in the key."""
        super().__init__()
        self._mark = mark

    def draw(self, subject: Subject, centre: Sequence[str], pairs: Sequence[Arc] = ()) -> None:
        width, height = self.size
        mark = self._mark if subject.marked else ""
        for cut in (False, True):
            key = _key(width, mark, cut)
            self.drawing = draw_around(subject, centre, width, height - len(key), pairs)
            shown = set(filter(None, self.drawing.names))
            if all(len(shown.intersection(edge.arc)) != 1 for edge in subject.edges):
                break
        self.border_title = screen.graph_title(len(shown), len(subject.schema.position))
        filler = [Text()] * (height - len(self.drawing.rows) - len(key))
        self.show([*self.drawing.rows, *filler, *key])


def _key(width: int, mark: str, cut: bool) -> list[Text]:
    entries = [
        (FIRM.sample, theme.ACCENT, screen.FIRM),
        (OPEN.sample, theme.PLAIN, screen.OPEN),
        (ASSUMED.sample, theme.PLAIN, screen.ASSUMED),
        *[("?", theme.MARKED, mark)] * bool(mark),
        *[("+n", theme.PLAIN, screen.UNDRAWN)] * cut,
    ]
    rows: list[Text] = []
    for sign, style, meaning in entries:
        entry = Text.assemble((sign, style), (f" {meaning}", theme.FAINT))
        if rows and rows[-1].cell_len + len(_GAP) + entry.cell_len <= width:
            rows[-1].append(_GAP).append(entry)
        else:
            rows.append(entry)
    return rows
