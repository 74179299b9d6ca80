import gzip
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pyoxigraph
import pytest
import rdflib

import assistant
from assistant.examples import EXAMPLES, MOST_UNITS, NAMES, generate
from assistant.examples.saving import save
from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load
from assistant.learning import Learner
from assistant.model.constraints import Basis, Constraints
from assistant.model.errors import InputError
from assistant.model.source import InlineSource


def triples(turtle):
    return set(pyoxigraph.parse(turtle, pyoxigraph.RdfFormat.TURTLE))


def surveyed(name, **options):
    return KnowledgeBase(load([InlineSource(name, generate(name, **options))]).store).survey()


def learned(name, seed):
    tiers = EXAMPLES[name].tiers
    tier = {each: index for index, members in enumerate(tiers) for each in members}
    before = {(one, other): Basis.TIME for one in tier for other in tier if tier[one] < tier[other]}
    table = surveyed(name, seed=seed).table.select(tier)
    return Learner(table).learn(Constraints(before=before))


@pytest.mark.parametrize("name", NAMES)
def test_the_seed_alone_decides_the_content(name):
    assert generate(name, 30, seed=1) == generate(name, 30, seed=1) != generate(name, 30, seed=2)


@pytest.mark.parametrize("name", NAMES)
def test_two_parsers_read_the_same_triples_even_from_a_single_unit(name):
    turtle = generate(name, 1)
    assert len(rdflib.Graph().parse(data=turtle, format="turtle")) == len(triples(turtle)) > 0


@pytest.mark.parametrize(("name", "about"), [("process", 165_000), ("films", 90_000)])
def test_the_sizes_are_near_those_of_the_paper(name, about):
    assert len(triples(generate(name))) == pytest.approx(about, rel=0.07)


def test_units_are_numbered_right_across_blocks():
    runs = re.findall(rb":run(\d+) a ", generate("process", 20_003))
    assert list(map(int, runs)) == list(range(1, 20_004))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("cakes",), "process, films, bakery"),
        (("films", 0), "size"),
        (("films", MOST_UNITS + 1), "size"),
        (("films", 10, -1), "seed"),
    ],
)
def test_what_cannot_be_generated_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        generate(*arguments)


@pytest.mark.parametrize("name", NAMES)
def test_the_truth_names_every_useful_attribute_but_the_grouping(name):
    survey = surveyed(name, size=900)
    assert survey.unit.count == 900
    known = {each for tier in EXAMPLES[name].tiers for each in tier}
    assert set(survey.useful) - {"director"} == known


@pytest.mark.parametrize("name", ["process", "bakery"])
def test_the_graph_holds_the_order_of_steps(name):
    survey = surveyed(name, size=100)
    steps = [{survey.attribute[each].step for each in tier} for tier in EXAMPLES[name].tiers]
    assert steps == [{step} for step in survey.steps]
    assert survey.steps[:2] in survey.precedes


def test_p1_and_p2_do_not_explain_o4_and_o5():
    truth = nx.DiGraph(EXAMPLES["process"].arcs)
    assert not (nx.ancestors(truth, "o4") | nx.ancestors(truth, "o5")) & {"a1", "a2", "a3"}


@pytest.mark.parametrize(
    ("name", "unoriented"), [("process", ("a1", "a2")), ("bakery", ("baker", "yeast dose"))]
)
def test_the_true_graph_is_recovered_with_one_edge_unoriented(name, unoriented):
    edges = learned(name, seed=0).edges
    assert {edge.arc for edge in edges if edge.basis.is_firm} == EXAMPLES[name].arcs - {unoriented}
    assert [set(edge.arc) for edge in edges if not edge.basis.is_firm] == [set(unoriented)]


@pytest.mark.parametrize("name", ["process", "bakery"])
def test_the_verdicts_are_those_that_the_manual_gives(name):
    manual = (Path(__file__).parents[2] / "docs" / "examples.md").read_text(encoding="utf-8")
    section = manual.partition(f"## {name}")[2].partition("## ")[0]
    promised = dict(re.findall(r"\| (.+\?) \| `(\w+)`", section))
    found = {}
    with assistant.open(f"example:{name}") as chat:
        for question in promised:
            chat.say(question)
            found[question] = chat.study().verdict
    assert found == promised != {}


def test_a_plain_correlation_is_fooled_in_the_bakery():
    table, truth = surveyed("bakery").table, nx.DiGraph(EXAMPLES["bakery"].arcs)
    assert np.corrcoef(table["dough pH"].values, table["loaf volume"].values)[0, 1] < -0.5
    assert not nx.has_path(truth, "dough pH", "loaf volume")
    assert not nx.has_path(truth, "loaf volume", "dough pH")


def test_films_have_gaps_and_shared_directors():
    table = surveyed("films", size=600).table
    assert 0.5 < table.complete_rows(["budget", "gross"]).mean() < 0.75
    assert table["director birth year"].owners.max() < 100


@pytest.mark.parametrize("name", ["a.ttl", "a.nt.gz", "a.nq", "a.trig", "a.RDF", "a.jsonld"])
def test_an_example_is_saved_in_the_syntax_of_its_suffix(tmp_path, name):
    save("bakery", 3, 0, tmp_path / name)
    content = (tmp_path / name).read_bytes()
    syntax = pyoxigraph.RdfFormat.from_extension(name.split(".")[1].lower())
    saved = pyoxigraph.parse(gzip.decompress(content) if name.endswith("gz") else content, syntax)
    assert set(saved) == triples(generate("bakery", 3))


def test_an_example_is_not_saved_under_a_misleading_suffix(tmp_path):
    with pytest.raises(InputError, match=r"\.ttl"):
        save("bakery", 3, 0, tmp_path / "bakery.csv")
