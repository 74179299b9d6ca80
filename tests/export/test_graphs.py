import json
import re
import shutil
import subprocess
from dataclasses import replace
from itertools import combinations, pairwise, permutations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest

from assistant import export
from assistant.model.constraints import Basis, Constraints, Method
from assistant.model.study import AnalysisPlan
from tests.export.studies import AWKWARD, awkward_study, full_study, study_of

SVG = {"": "http://www.w3.org/2000/svg"}
needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def random_study(seed):
    random = np.random.default_rng(seed)
    names = [f"{'long name ' * random.integers(4)}{n}" for n in range(random.integers(4, 26))]
    cuts = sorted({0, len(names), *random.integers(len(names), size=3).tolist()})
    bases = [Basis.DATA, Basis.OPEN, Basis.ASSUMED]
    pairs = [pair for pair in combinations(names, 2) if random.random() < 3 / len(names)]
    edges = [(*pair, bases[random.integers(3)]) for pair in pairs]
    return study_of([names[start:end] for start, end in pairwise(cuts)], edges)


def boxes_of(root):
    boxes = {}
    for node in root.findall("g[@class='node']", SVG):
        x, y, width, height = (float(node.find("rect", SVG).get(key)) for key in BOX)
        boxes[node.find("title", SVG).text] = x, y, x + width, y + height
    return boxes


BOX = ("x", "y", "width", "height")


def trace(course):
    """Points all along an SVG path of moves, verticals, lines and cubic curves."""
    t = np.linspace(0, 1, 12)[:, None]
    points = []
    for command, arguments in re.findall(r"([MVLC])([^MVLC]+)", course):
        values = np.array(re.findall(r"[-\d.]+", arguments), dtype=float)
        if command == "M":
            points.append(values)
        elif command == "C":
            a, (b, c, d) = points[-1], values.reshape(3, 2)
            points += list((1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d)
        else:
            end = np.array([points[-1][0], *values]) if command == "V" else values
            points += list((1 - t) * points[-1] + t * end)
    return np.array(points)


def touched(boxes, points, margin):
    x, y = points.T
    return {
        name
        for name, (left, top, right, bottom) in boxes.items()
        if (
            (left - margin < x) & (x < right + margin) & (top - margin < y) & (y < bottom + margin)
        ).any()
    }


@pytest.mark.parametrize("seed", range(12))
def test_a_drawing_shows_the_edges_that_are_there_and_no_others(seed):
    study = random_study(seed)
    root = ElementTree.fromstring(export.graph_svg(study))
    boxes = boxes_of(root)
    drawn, ends = [], []
    for group in (each for each in root if each.get("class", "").startswith("edge")):
        line, head = trace(group.findall("path", SVG)[-1].get("d")), group.find("polygon", SVG)
        tip = (
            line[-1] if head is None else np.array(head.get("points").split()[0].split(","), float)
        )
        (cause,), (effect,) = touched(boxes, line[:1], 1), touched(boxes, tip[None], 1)
        assert touched(boxes, line, 5) <= {cause, effect}
        style = None if head is None else head.get("fill") == "#ffffff"
        drawn.append(
            (cause, effect, {None: Basis.OPEN, True: Basis.ASSUMED, False: Basis.DATA}[style])
        )
        ends += [line[0], tip]
    assert sorted(drawn) == sorted((*edge.arc, edge.basis) for edge in study.evidence.graph.edges)
    assert all(np.hypot(*(one - other)) > 10 for one, other in combinations(ends, 2))


@pytest.mark.parametrize("seed", range(12))
def test_boxes_stay_apart_on_the_page_and_classes_stay_in_order(seed):
    study = random_study(seed)
    root = ElementTree.fromstring(export.graph_svg(study))
    boxes, position = boxes_of(root), study.schema.position
    assert boxes.keys() == position.keys()
    assert all(box[0] > 0 and box[2] < float(root.get("width")) for box in boxes.values())
    for (one, a), (other, b) in permutations(boxes.items(), 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]
        assert position[one] >= position[other] or a[3] < b[1]


def test_a_label_cannot_add_an_element_to_the_drawing(exported):
    root = ElementTree.parse(exported(awkward_study(), ".svg")).getroot()
    tags = {element.tag.partition("}")[2] for element in root.iter()}
    assert tags == {"svg", "title", "g", "rect", "text", "path", "polygon"}
    assert AWKWARD[0] in boxes_of(root)


def read_by_graphviz(path):
    return json.loads(
        subprocess.run(["dot", "-Tjson", path], capture_output=True, check=True).stdout
    )


@needs_graphviz
def test_graphviz_reads_the_classes_and_gives_an_open_edge_no_arrowhead(exported):
    study = full_study()
    drawn = read_by_graphviz(exported(study, ".dot"))
    name = {each["_gvid"]: each["name"] for each in drawn["objects"]}
    edges = {(name[e["tail"]], name[e["head"]]): "_hdraw_" in e for e in drawn["edges"]}
    hidden = {("hidden cause", "salt"): True, ("hidden cause", "crust"): True}
    assert edges == hidden | {e.arc: e.basis is not Basis.OPEN for e in study.evidence.graph.edges}
    classes = [{name[n] for n in each["nodes"]} for each in drawn["objects"] if "nodes" in each]
    assert classes == [set(each.attributes) for each in study.schema.classes]


@needs_graphviz
def test_graphviz_shows_awkward_names_as_they_are(exported):
    objects = read_by_graphviz(exported(awkward_study(), ".dot"))["objects"]
    shown = {step["text"] for each in objects for step in each["_ldraw_"] if "text" in step}
    assert shown > set(AWKWARD) - {AWKWARD[3]}


@pytest.mark.parametrize("suffix", [".svg", ".dot", ".html", ".md"])
def test_an_export_says_whether_it_is_a_dag(exported, suffix):
    firm = study_of([["a"], ["b"]], [("a", "b", Basis.TIME)])
    assumed = study_of([["a"], ["b"]], [("a", "b", Basis.ASSUMED)])
    assert "a DAG" in exported(firm, suffix).read_text()
    assert "partly directed" in exported(assumed, suffix).read_text()


def test_dagitty_gets_an_arrow_only_where_the_direction_is_firm(exported):
    text = exported(full_study(), ".dagitty").read_text()
    links = re.findall(r'"(.+)" (--|->|<->) "(.+)"', text)
    assert text.startswith("pdag {")
    assert [link for link in links if link[1] != "->"] == [
        ("dose", "--", "salt"),
        ("volume", "--", "crust"),
    ]
    assert len(links) == 9
    assert re.findall(r'"(.+)" \[(exposure|outcome)', text) == [
        ("dose", "exposure"),
        ("volume", "outcome"),
    ]


def confounded_arrow():
    """An attribute even has the name that the hidden cause would get."""
    stated = Constraints(confounded=frozenset({("a", "b")}))
    return study_of([["a", "hidden cause"], ["b"]], [("a", "b", Basis.TIME)], None, stated)


def test_dagitty_keeps_a_back_door_through_a_hidden_cause_beside_an_arrow(exported):
    text = exported(confounded_arrow(), ".dagitty").read_text()
    (latent,) = re.findall(r'"(.+)" \[latent', text)
    graph = nx.DiGraph(re.findall(r'"(.+)" -> "(.+)"', text))
    graph.remove_edge("a", "b")
    assert latent != "hidden cause"
    assert not nx.is_d_separator(graph, "a", "b", set())
    assert nx.is_d_separator(graph, "a", "b", {latent})


@pytest.mark.parametrize("suffix", [".svg", ".dot", ".html", ".o3prm", ".bifxml"])
def test_no_graph_or_model_passes_over_a_hidden_cause(exported, suffix):
    text = exported(confounded_arrow(), suffix).read_text()
    assert "hidden cause_2" in text or "hidden cause of a and b" in text


def test_dagitty_is_told_what_the_cases_were_selected_on(exported):
    study = full_study()
    plan = AnalysisPlan(selected_on=frozenset({"crust"}))
    study = replace(study, evidence=replace(study.evidence, plan=plan))
    assert '"crust" [selected,' in exported(study, ".dagitty").read_text()


def test_dagitty_is_told_of_a_dag(exported):
    study = study_of([["a"], ["b"]], [("a", "b", Basis.TIME)])
    assert exported(study, ".dagitty").read_text().startswith("dag {")


def read_as_tetrad(path):
    """The tiers, the arcs that they and the list forbid, and the required arcs."""
    parts = re.fullmatch(
        r"(?s)/knowledge\naddtemporal(.*)\nforbiddirect(.*)\nrequiredirect(.*)", path.read_text()
    )
    numbered, forbidden, required = (
        [tuple(line.split()) for line in part.splitlines() if line] for part in parts.groups()
    )
    tiers = [list(line[1:]) for line in numbered]
    backwards = {(b, a) for early, late in combinations(tiers, 2) for a in early for b in late}
    return tiers, backwards | set(forbidden), set(required)


def test_tetrad_gets_the_firm_tiers_and_not_the_assumed_ones(exported):
    tiers, forbidden, required = read_as_tetrad(exported(full_study(), ".tetrad"))
    assert tiers == [["flour", "dose", "salt", "dough_pH"], ["volume", "crust"]]
    assert ("salt", "flour") in forbidden
    assert required == {("dose", "dough_pH")}


def test_under_the_papers_method_tetrad_gets_every_class_as_a_tier(exported):
    study = full_study()
    study = replace(study, evidence=replace(study.evidence, method=Method.PAPER))
    assert len(read_as_tetrad(exported(study, ".tetrad"))[0]) == 4


@pytest.mark.parametrize("seed", range(15))
def test_tetrad_forbids_exactly_what_a_partial_order_does(exported, seed):
    random = np.random.default_rng(seed)
    names = list("abcdefg")
    pairs = [
        pair
        for pair in combinations(random.permutation(names).tolist(), 2)
        if random.random() < 0.5
    ]
    order = nx.transitive_closure(nx.DiGraph(pairs)).edges
    before = {arc: random.choice([Basis.TIME, Basis.EXPERT]) for arc in order}
    constraints = Constraints(
        {arc: Basis(each) for arc, each in before.items()},
        randomised=frozenset("a"),
        fixed=frozenset("g"),
    )
    _, forbidden, _ = read_as_tetrad(exported(study_of([names], [], None, constraints), ".tetrad"))
    assert forbidden == {arc[::-1] for arc in order} | {
        (name, uncaused) for uncaused in "ag" for name in names if name != uncaused
    }
