"""Every format, and the round trip, through the command as an expert would type it."""

import json
import re
import shlex
from xml.etree import ElementTree

import pandas as pd
import pyagrum
import pyagrum.prm
import pytest
import rdflib

from assistant import export
from assistant.cli import main
from assistant.examples import generate

QUESTION = "Does yeast dose cause loaf volume?"
MODELS = (".o3prm", ".bifxml")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs `ontocause ARGUMENTS --json` in a folder that holds a small bakery."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bakery.ttl").write_bytes(generate("bakery", 250))

    def run(*arguments):
        assert main([*arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def ask(run):
    def ask(sources, *sentences, files=()):
        options = [f"--say={each}" for each in sentences] + [f"--export={each}" for each in files]
        return run("ask", *sources, *options)

    return ask


def bases(study):
    return {(edge["from"], edge["to"]): edge["basis"] for edge in study["edges"]}


def check_every_format(ask, folder, source, *sentences):
    study = ask([source], *sentences, files=[f"out{suffix}" for suffix in export.SUFFIXES])
    names = [each["name"] for each in study["attributes"]]

    assert json.loads((folder / "out.json").read_text()) == study
    table = pd.read_csv(folder / "out.csv", index_col=0, keep_default_na=False, na_values="")
    assert len(table) == study["unit"]["count"]
    assert table.count().to_dict() == {each["name"]: each["count"] for each in study["attributes"]}
    for suffix in MODELS:
        net = pyagrum.loadBN(str(folder / f"out{suffix}"))
        assert (net.size(), net.sizeArcs()) == (len(names), len(study["edges"]))
    drawn = [each.get("class", "") for each in ElementTree.parse(folder / "out.svg").getroot()]
    assert sum(each.startswith("edge") for each in drawn) == len(study["edges"])
    graph = rdflib.Graph().parse(folder / "out.ttl")
    assert len(graph.query("SELECT ?edge { ?edge oc:basis [] }")) == len(study["edges"])
    assert "How to reproduce" in (folder / "out.html").read_text(encoding="utf-8")
    return study


@pytest.mark.parametrize(
    ("sentence", "verdict"), [(QUESTION, "supported"), ("find all causal relations", None)]
)
def test_every_format_agrees_with_the_study(ask, tmp_path, sentence, verdict):
    assert check_every_format(ask, tmp_path, "bakery.ttl", sentence)["verdict"] == verdict


def test_a_hypothesis_that_cannot_be_checked_is_exported_with_the_reason(ask, tmp_path):
    study = check_every_format(ask, tmp_path, "bakery.ttl", "Does moonlight cause loaf volume?")
    assert study["verdict"] == "cannot_check"
    assert "moonlight" in (tmp_path / "out.md").read_text(encoding="utf-8").split("## ")[1]


def test_a_tiny_table_is_exported(ask, tmp_path):
    (tmp_path / "tiny.ttl").write_bytes(generate("bakery", 6))
    assert check_every_format(ask, tmp_path, "tiny.ttl", QUESTION)["verdict"] == "too_little_data"


@pytest.mark.parametrize(
    ("folder", "question"),
    [("dbpedia_films", "Does budget cause gross?"), ("mammographic", "Does age influence shape?")],
)
def test_real_knowledge_bases_are_exported(ask, tmp_path, public_data, folder, question):
    study = check_every_format(ask, tmp_path, str(public_data / "rdf" / folder), question)
    assert study["verdict"] != "cannot_check"


def test_the_next_study_starts_from_what_the_expert_said_and_nothing_else(ask):
    statements = ["yeast dose comes before baker", "humidity can't cause loaf volume"]
    renaming = "rename baker to shift"
    unaided = ask(["bakery.ttl"], QUESTION, files=["unaided.ttl"])
    guided = ask(["bakery.ttl"], QUESTION, *statements)
    ask(["bakery.ttl"], QUESTION, *statements, renaming, files=["guided.ttl"])

    assert bases(guided)["yeast dose", "baker"] == "expert"
    assert ask(["bakery.ttl", "guided.ttl"], QUESTION) == guided | {
        "findings_files": ["guided.ttl"]
    }
    assert ask(["bakery.ttl", "unaided.ttl"], QUESTION) == unaided != guided


def test_the_reports_command_reproduces_the_study(ask, run, tmp_path):
    sentences = [
        "rename dough pH to acidity",
        QUESTION,
        "leave out crust colour",
        "baker comes before yeast dose",
        "we randomised flour type",
        "remove the link between baker and oven temperature",
    ]
    study = ask(["bakery.ttl"], *sentences, files=["report.md"])
    text = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert "| left out by the expert | crust colour |" in text
    assert re.search(r"\| constant.* \| humidity unit", text)
    command = re.search(r"(?s)```\n(ontocause ask.*?)```", text)[1].replace("\\\n", "")
    assert run(*shlex.split(command)[1:]) == study
