"""The essential graph as a picture, with a band for each class."""

from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise
from xml.etree.ElementTree import Element

from rich.cells import chop_cells

from assistant.export.graph_layout import Slot, lay_out
from assistant.export.latent_nodes import hidden_causes
from assistant.export.markup import ACCENT, INK, MUTED, add, canvas, points, serialised, text_width
from assistant.export.safe_names import label
from assistant.model.constraints import Arc, Basis
from assistant.model.graph import Edge
from assistant.model.schema import Role, SchemaClass
from assistant.model.study import Study
from assistant.wording import legends
from assistant.wording.short_labels import BASIS_NAMES, arrow, class_title

Point = tuple[float, float]

_MARGIN = 16
_LINE = 16
_CELLS_IN_LINE = 18
_MOST_LINES = 3
_HEAD = 9
_PORT_GAP = 15
_LEAST_WIDTH = 640
_MOST_SPREAD = 1.8
_KEY_HEIGHT = 66
_BAND_FILL = {Role.EXPLAINING: "#f7f8fa", Role.CONSEQUENCE: "#eceff3"}
_CAUSE_BOX = {"fill": "#dcebfa", "stroke": ACCENT, "stroke_width": "2"}
_EFFECT_BOX = {"fill": ACCENT, "stroke": ACCENT, "stroke_width": "2"}
_OTHER_BOX = {"fill": "#ffffff", "stroke": MUTED, "stroke_width": "1"}
_HIDDEN_BOX = _OTHER_BOX | {"stroke_dasharray": "2 3"}


def graph_svg(study: Study, only: Collection[str] | None = None) -> str:
    """The whole graph, or the part of it among the attributes in `only`."""
    return serialised(_Drawing(study, study.schema.position if only is None else only).draw())


class _Drawing:
    def __init__(self, study: Study, shown: Collection[str]) -> None:
        self.study = study
        self.edges = [e for e in study.evidence.graph.edges if all(end in shown for end in e.arc)]
        self.hidden = {
            name: pair
            for name, pair in hidden_causes(study).items()
            if all(end in shown for end in pair)
        }
        self.edges += [
            Edge(name, end, Basis.EXPERT) for name, pair in self.hidden.items() for end in pair
        ]
        bands = [(["not measured"], "#ffffff", list(self.hidden))]
        bands += [
            (_title_lines(each), _BAND_FILL[each.role], [n for n in each.attributes if n in shown])
            for each in study.schema.classes
        ]
        self.bands = [band for band in bands if band[2]]
        classes = [members for _, _, members in self.bands]
        self.lines = {name: _wrapped(label(name)) for members in classes for name in members}
        self.widths = {name: self._box_width(name) for name in self.lines}
        self.layout = lay_out(classes, [edge.arc for edge in self.edges], self.widths)
        self.box_height = 16 + _LINE * max(map(len, self.lines.values()), default=1)
        # Edges that cross a wide drawing need more room to be told apart.
        self.gap = min(max(50, self.layout.width / 16), 120)
        title_width = max(
            (text_width(line, 11) for title, _, _ in self.bands for line in title), default=0
        )
        taken = title_width + 4 * _MARGIN
        self.width = max(taken + self.layout.width, _LEAST_WIDTH)
        self.spread = min((self.width - taken) / max(self.layout.width, 1), _MOST_SPREAD)
        self.left = title_width / 2 + (self.width - self.spread * self.layout.width) / 2

    def _box_width(self, name: str) -> float:
        ports = max(sum(edge.arc[side] == name for edge in self.edges) for side in (0, 1))
        return max(56, _PORT_GAP * (ports + 1), 18 + max(map(text_width, self.lines[name])))

    def _x(self, slot: Slot) -> float:
        return self.left + self.spread * self.layout.x[slot]

    def _top(self, row: int) -> float:
        return self.gap / 2 + row * (self.box_height + self.gap)

    def draw(self) -> Element:
        rows = sum(map(len, self.layout.bands))
        bottom = self._top(rows) - self.gap / 2
        kind = legends.graph_kind(self.study.evidence.graph)
        root = canvas(self.width, bottom + _KEY_HEIGHT, kind)
        add(root, "rect", width="100%", height="100%", fill="#ffffff")
        self._draw_bands(root)
        behind_verdict = {edge.arc for each in self.study.findings for edge in each.path}
        ports = self._ports()
        for edge in sorted(self.edges, key=lambda edge: edge.arc in behind_verdict):
            self._draw_edge(root, edge, ports, edge.arc in behind_verdict)
        for name in self.lines:
            self._draw_box(root, name)
        self._draw_key(add(root, "g", class_="key", font_size=11), bottom + 18, kind)
        return root

    def _draw_bands(self, root: Element) -> None:
        for (title, fill, _), rows in zip(self.bands, self.layout.bands, strict=True):
            top = self._top(rows.start) - self.gap / 2
            height = self._top(rows.stop) - self._top(rows.start) - 2
            band = add(root, "g", class_="band", font_size=11, fill=MUTED)
            add(band, "rect", y=top, width=self.width, height=height, fill=fill)
            for index, line in enumerate(title):
                add(band, "text", line, x=_MARGIN - 4, y=top + 18 + 14 * index)

    def _ports(self) -> dict[tuple[Arc, str], float]:
        """Each edge has its own place on a box, so that no line can borrow another's arrowhead."""
        sides: dict[tuple[str, int], list[tuple[float, Arc]]] = defaultdict(list)
        for arc, route in self.layout.routes.items():
            sides[arc[0], 1].append((self._x(route[1]), arc))
            sides[arc[1], 0].append((self._x(route[-2]), arc))
        ports = {}
        for (name, _), arcs in sides.items():
            spacing = min(self.widths[name] / (len(arcs) + 1), 2 * _PORT_GAP)
            for index, (_, arc) in enumerate(sorted(arcs)):
                ports[arc, name] = self._x(name) + spacing * (index - (len(arcs) - 1) / 2)
        return ports

    def _draw_edge(
        self, root: Element, edge: Edge, ports: dict[tuple[Arc, str], float], marked: bool
    ) -> None:
        route = self.layout.routes[edge.arc]
        xs = [ports[edge.arc, edge.cause], *map(self._x, route[1:-1]), ports[edge.arc, edge.effect]]
        first = self.layout.row[edge.cause]
        course = "M" + points((xs[0], self._top(first) + self.box_height))
        for row, (start, end) in enumerate(pairwise(xs), first + 1):
            leave, arrive = self._top(row) - self.gap, self._top(row) - _HEAD
            middle = (leave + arrive) / 2
            course += f" V{leave:.1f} C{points((start, middle), (end, middle), (end, arrive))}"
        tip = xs[-1], self._top(self.layout.row[edge.effect])
        group = add(root, "g", class_=f"edge {edge.basis}")
        add(group, "title", f"{arrow(edge)} ({BASIS_NAMES[edge.basis]})")
        # The pale casing shows, at a crossing, that the two lines do not meet.
        add(group, "path", d=course, fill="none", stroke="#f3f5f7", stroke_width=3.6)
        corners = (tip[0] - 4.5, tip[1] - _HEAD), (tip[0] + 4.5, tip[1] - _HEAD)
        _draw_line(group, course, (tip, *corners), edge.basis, marked)

    def _draw_box(self, root: Element, name: str) -> None:
        pairs = self.study.evidence.pairs
        is_cause, is_effect = (any(pair[side] == name for pair in pairs) for side in (0, 1))
        style = _CAUSE_BOX if is_cause else _EFFECT_BOX if is_effect else _OTHER_BOX
        style = _HIDDEN_BOX if name in self.hidden else style
        x, top, width = self._x(name), self._top(self.layout.row[name]), self.widths[name]
        ink = "#ffffff" if style is _EFFECT_BOX else INK
        group = add(root, "g", class_="node", text_anchor="middle", fill=ink)
        add(group, "title", name)
        add(
            group,
            "rect",
            x=x - width / 2,
            y=top,
            width=width,
            height=self.box_height,
            rx=5,
            **style,
        )
        first = top + self.box_height / 2 + 4.5 - _LINE * (len(self.lines[name]) - 1) / 2
        for index, line in enumerate(self.lines[name]):
            add(group, "text", line, x=x, y=first + _LINE * index)

    def _draw_key(self, key: Element, y: float, kind: str) -> None:
        drawn = {edge.basis if not edge.basis.is_firm else Basis.DATA for edge in self.edges}
        x: float = _MARGIN - 4
        for basis, meaning in legends.LINE_KEY.items():
            if basis in drawn:
                head = (x + 30, y), (x + 30 - _HEAD, y - 4.5), (x + 30 - _HEAD, y + 4.5)
                _draw_line(key, f"M{points((x, y), (x + 30 - _HEAD, y))}", head, basis, False)
                add(key, "text", meaning, x=x + 36, y=y + 4)
                x += 46 + text_width(meaning, 11)
        x = _MARGIN - 4
        if self.study.evidence.pairs:
            for style, meaning in zip((_CAUSE_BOX, _EFFECT_BOX), legends.BOX_KEY, strict=True):
                add(key, "rect", x=x + 1, y=y + 13, width=28, height=12, rx=3, **style)
                add(key, "text", meaning, x=x + 36, y=y + 23)
                x += 46 + text_width(meaning, 11)
        if any(each.path for each in self.study.findings):
            add(key, "path", d=f"M{x:.1f},{y + 19:.1f} h30", stroke=ACCENT, stroke_width=2.6)
            add(key, "text", legends.PATH_KEY, x=x + 36, y=y + 23)
        add(key, "text", kind, x=_MARGIN - 4, y=y + 42, fill=MUTED)


def _draw_line(
    parent: Element, course: str, head: tuple[Point, ...], basis: Basis, marked: bool
) -> None:
    """Firm, assumed and open edges differ in shape, so they survive printing in grey."""
    colour, width = (ACCENT, 2.6) if marked else (INK, 1.3)
    if basis is Basis.OPEN:
        course += f" L{points(head[0])}"
    dashes = "none" if basis.is_firm else "6 4"
    add(
        parent,
        "path",
        d=course,
        fill="none",
        stroke=colour,
        stroke_width=width,
        stroke_dasharray=dashes,
    )
    if basis is not Basis.OPEN:
        fill = colour if basis.is_firm else "#ffffff"
        add(parent, "polygon", points=points(*head), fill=fill, stroke=colour)


def _title_lines(each: SchemaClass) -> list[str]:
    step, colon, role = label(class_title(each)).rpartition(":")
    return [*_wrapped(step + colon), role.strip()]


def _wrapped(text: str) -> list[str]:
    """A name too long for its box loses its middle: the ends are what tell names apart."""
    lines: list[str] = []
    for word in text.split():
        if lines and len(lines[-1]) + len(word) < _CELLS_IN_LINE:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, _CELLS_IN_LINE + 6)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"… {lines[-1]}"]
    return lines
