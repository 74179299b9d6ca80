"""The drawing is read back as a person would read it: from its characters alone."""

import random
import re
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.model.constraints import Basis
from assistant.model.graph import Edge
from assistant.model.schema import Role, Schema, SchemaClass
from assistant.tui.neighbourhood import draw_around
from assistant.tui.terminal import in_ascii
from assistant.tui.text_graph import Subject

# From the top end to the bottom end: the kind of edge, and whether it points down, up or nowhere.
SHAPES = {
    "●[│┃]*▼": ("firm", 1),
    "▲[│┃]*●": ("firm", -1),
    "○[╎╏]*▽": ("assumed", 1),
    "△[╎╏]*○": ("assumed", -1),
    "○[┊┋]*○": ("open", 0),
}
ASCII_SHAPES = {
    r"\*[|#]*V": ("firm", 1),
    r"A[|#]*\*": ("firm", -1),
    "o[:#]*v": ("assumed", 1),
    r"\^[:#]*o": ("assumed", -1),
    "o[!#]*o": ("open", 0),
}
ROW = re.compile(r"(?P<lanes>\D*?) (?:(?P<name>n\d+)(?P<asked> \?)?(?: \+(?P<more>\d+))?|\d+ .*|)")


def read(drawing, shapes=SHAPES, convert=str):
    """Each unbroken upright run of marks must be exactly one edge between two named rows."""
    rows = [ROW.fullmatch(convert(row.plain)) for row in drawing.rows]
    links = []
    for column in zip(*(row["lanes"] for row in rows), strict=True):
        for run in re.finditer(r"[^ ·.]+", "".join(column)):
            [(kind, way)] = [each for shape, each in shapes.items() if re.fullmatch(shape, run[0])]
            ends = rows[run.start()]["name"], rows[run.end() - 1]["name"]
            links.append((kind, *(ends[::way] if way else sorted(ends))))
    return {row["name"]: row for row in rows if row["name"]}, sorted(links)


def as_read(edge):
    if edge.basis is Basis.OPEN:
        return "open", *sorted(edge.arc)
    return "assumed" if edge.basis is Basis.ASSUMED else "firm", *edge.arc


def one_class(*names):
    return Schema((SchemaClass(Role.EXPLAINING, names),))


def random_subject(seed, size, degree):
    """Edges may run against the stack too: the drawing must not count on their not doing so."""
    rng = random.Random(seed)
    names = [f"n{index}" for index in range(size)]
    edges = tuple(
        Edge(cause, effect, rng.choice(list(Basis)), strength=rng.random())
        for cause, effect in combinations(names, 2)
        if rng.random() < degree / size
    )
    members = {}
    for name in rng.sample(names, size):
        members.setdefault(rng.randrange(5), []).append(name)
    classes = (SchemaClass(rng.choice(list(Role)), tuple(each)) for each in members.values())
    return Subject(Schema(tuple(classes)), edges, rng.choice([None, *edges]))


@settings(max_examples=200)
@given(
    st.builds(random_subject, st.integers(0, 10**6), st.integers(1, 30), st.integers(0, 8)),
    st.integers(20, 90),
    st.integers(6, 40),
)
def test_a_drawing_reads_back_as_exactly_the_edges_between_the_names_on_it(subject, width, height):
    drawing = draw_around(subject, ["n0"], width, height)
    shown, links = read(drawing)

    inside = [edge for edge in subject.edges if set(edge.arc) <= shown.keys()]
    assert links == sorted(map(as_read, inside))
    assert read(drawing, ASCII_SHAPES, in_ascii)[1] == links
    for name, row in shown.items():
        undrawn = [edge for edge in subject.edges if name in edge.arc and edge not in inside]
        assert int(row["more"] or 0) == len(undrawn)
    asked = {name for name, row in shown.items() if row["asked"]}
    assert asked == set(subject.marked.arc if subject.marked else ())
    assert shown.keys() >= {"n0"}
    if len(shown) < len(subject.schema.position):
        assert shown.keys() - {"n0"} <= {name for edge in inside for name in edge.arc}
    assert len(drawing.rows) <= height
    assert max(row.cell_len for row in drawing.rows) <= width


@given(st.builds(random_subject, st.integers(0, 10**6), st.integers(1, 20), st.just(3)))
def test_each_attribute_stands_under_the_number_of_its_class(subject):
    drawing = draw_around(subject, [], 200, 100)
    under, titles = {}, []
    for row, name in zip(drawing.rows, drawing.names, strict=True):
        if name:
            under[name] = titles[-1] - 1
        else:
            titles += map(int, re.findall(r"\d+", row.plain))
    assert under and under.items() <= subject.schema.position.items()


def test_a_large_graph_shows_the_route_between_cause_and_effect_before_other_neighbours():
    chain = [Edge(f"n{index}", f"n{index + 1}", Basis.DATA) for index in range(4)]
    crowd = [Edge("n0", f"n{index}", Basis.DATA, strength=99) for index in range(5, 200)]
    subject = Subject(one_class(*(f"n{index}" for index in range(200))), (*crowd, *chain))
    shown, _ = read(draw_around(subject, ["n0", "n4"], 30, 8, [("n0", "n4")]))
    assert {"n0", "n1", "n2", "n3", "n4"} <= shown.keys()


@pytest.mark.parametrize(
    "names",
    [
        ("life expectancy at birth 1990", "life expectancy at birth 2018"),
        ("minimum oven temperature", "maximum oven temperature"),
        ("measured inlet gas temperature", "measured outlet gas temperature"),
        ("温度センサー入口の平均値の記録", "温度センサー出口の平均値の記録"),
    ],
)
def test_long_names_are_cut_so_that_they_still_differ(names):
    subject = Subject(one_class(*names), (Edge(*names, Basis.DATA),))
    _, first, second = draw_around(subject, names, 20, 3).rows
    assert first.plain[2:] != second.plain[2:]
    assert max(first.cell_len, second.cell_len) <= 20


def test_a_name_stays_text():
    drawing = draw_around(Subject(one_class("[/b] \x1b]0;x\x07 [kg]")), [], 40, 5)
    assert drawing.rows[1].plain.split() == ["[/b]", "]0;x", "[kg]"]
