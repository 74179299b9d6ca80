import gzip
from dataclasses import replace
from pathlib import Path

import pytest
import rdflib
from rdflib import PROV, RDF

from assistant.knowledge.sources.earlier_findings import FORMAT_VERSION, NAMESPACE, read_priors
from assistant.model.acts import Act, Verb
from assistant.model.errors import InputError
from assistant.model.schema import Role
from tests.export.studies import awkward_study, full_study

OC = rdflib.Namespace(NAMESPACE)
FROZEN = Path(__file__).with_name("findings_format_1.ttl")
FROZEN_2 = FROZEN.with_name("findings_format_2.ttl")
EVERY_KIND = (
    Act(Verb.KEEP, ("dose",), ("dough pH",)),
    Act(Verb.REVERSE, ("flour",), ("dough pH",)),
    Act(Verb.REQUIRE, ("flour", "dose"), ("volume",)),
    Act(Verb.REMOVE, ("flour",), ("crust",)),
    Act(Verb.FORBID, ("salt",), ("flour",)),
    Act(Verb.ORDER, ("salt",), ("dough pH", "volume")),
    Act(Verb.PLACE, names=("crust",), role=Role.CONSEQUENCE),
    Act(Verb.PLACE, names=("salt",), step="step 1"),
    Act(Verb.RANDOMISED, names=("flour",)),
    Act(Verb.CONFOUNDED, names=("salt", "crust")),
)
ADDED_IN_2 = (Act(Verb.SET, names=("flour", "dose")), Act(Verb.SELECTED, names=("crust",)))


def named(priors, study):
    name = {each.key: each.name for each in study.attributes}
    return tuple(
        replace(
            prior.act,
            **{
                side: tuple(name[key] for key in getattr(prior.act, side))
                for side in ("causes", "effects", "names")
            },
        )
        for prior in priors
    )


def select(graph, query):
    rows = graph.query(query, initNs={"oc": OC, "prov": PROV, "rdfs": rdflib.RDFS})
    return {tuple(term.toPython() for term in row) for row in rows}


@pytest.fixture
def graph(exported):
    return rdflib.Graph().parse(exported(full_study(), ".ttl"))


def test_only_firm_edges_have_a_cause_and_an_effect(graph):
    arcs = select(graph, "SELECT ?a ?b { [] oc:cause/rdfs:label ?a ; oc:effect/rdfs:label ?b }")
    assert arcs == {edge.arc for edge in full_study().evidence.graph.edges if edge.basis.is_firm}
    loose = select(graph, "SELECT ?end { [] a oc:UndirectedRelation ; oc:between/rdfs:label ?end }")
    assert loose == {("dose",), ("salt",), ("volume",), ("crust",)}
    assert (None, OC.graphKind, OC.PartlyDirectedGraph) in graph


def test_a_relation_has_the_ontologys_terms_a_basis_a_confidence_and_a_source(graph):
    ((term, confidence, source),) = select(
        graph,
        """SELECT ?term ?confidence ?source { [] oc:basis oc:expert ; oc:cause/oc:term ?term ;
           oc:confidence ?confidence ; prov:wasGeneratedBy/prov:used/rdfs:label ?source }""",
    )
    assert (term, float(confidence), source) == (
        "https://example.org/property1",
        0.96,
        "my data.ttl",
    )


def test_a_finding_keeps_its_verdict_and_interval(graph):
    query = "SELECT ?low ?high { [] oc:verdict oc:supported ; oc:low ?low ; oc:high ?high }"
    assert select(graph, query) == {(51.5, 69.125)}


def test_every_term_in_use_is_documented(exported):
    study = replace(full_study(), decisions=EVERY_KIND + ADDED_IN_2)
    graph = rdflib.Graph().parse(exported(study, ".ttl"))
    manual = (Path(__file__).parents[2] / "docs" / "exports.md").read_text(encoding="utf-8")
    terms = {str(term).removeprefix(NAMESPACE) for triple in graph for term in triple if term in OC}
    assert len(terms) > 40
    assert {term for term in terms if f"`oc:{term}`" not in manual} == set()


def test_two_studies_do_not_run_together_in_one_store(exported, graph):
    graph.parse(exported(replace(full_study(), decisions=()), ".ttl"))
    assert len(set(graph.subjects(RDF.type, OC.Study))) == 2


def test_every_kind_of_statement_comes_back_in_order(exported):
    study = replace(full_study(), decisions=EVERY_KIND * 2 + ADDED_IN_2)
    path = exported(study, ".ttl")
    assert named(read_priors(path), study) == EVERY_KIND * 2 + ADDED_IN_2
    assert {prior.source for prior in read_priors(path)} == {str(path)}


def test_neither_learned_edges_nor_choices_of_data_come_back(exported):
    choices = (Act(Verb.EXCLUDE, names=("salt",)), Act(Verb.CUT, names=("dose",), numbers=(9.0,)))
    assert read_priors(exported(replace(full_study(), decisions=choices), ".ttl")) == ()


def test_awkward_names_survive_the_round_trip(exported):
    study = awkward_study()
    assert named(read_priors(exported(study, ".ttl")), study) == study.decisions


def test_the_frozen_export_of_format_1_is_still_read():
    assert named(read_priors(FROZEN), full_study()) == EVERY_KIND


def test_the_frozen_export_of_format_2_is_still_read():
    assert named(read_priors(FROZEN_2), full_study()) == EVERY_KIND + ADDED_IN_2


@pytest.mark.parametrize(("more", "version"), [((), 1), (ADDED_IN_2[:1], 2), (ADDED_IN_2[1:], 2)])
def test_findings_are_written_in_the_lowest_format_that_holds_them(exported, more, version):
    path = exported(replace(full_study(), decisions=EVERY_KIND + more), ".ttl")
    assert select(rdflib.Graph().parse(path), "SELECT ?n { [] oc:formatVersion ?n }") == {
        (version,)
    }


def test_a_stated_hidden_cause_can_be_queried(graph):
    query = "SELECT ?end { [] a oc:HiddenCause ; oc:sharedBy/rdfs:label ?end }"
    assert select(graph, query) == {("salt",), ("crust",)}


def test_a_leaning_has_no_confidence_in_its_direction(graph):
    assert not select(graph, "SELECT ?n { [] oc:between [] ; oc:directionConfidence ?n }")


def test_a_file_saved_again_on_windows_is_read_alike(tmp_path):
    path = tmp_path / "findings.ttl"
    path.write_text(FROZEN.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert named(read_priors(path), full_study()) == EVERY_KIND


@pytest.mark.parametrize(("name", "syntax"), [("a.rdf.gz", "xml"), ("a.jsonld.gz", "json-ld")])
def test_a_copy_in_another_syntax_is_read_alike(tmp_path, name, syntax):
    converted = rdflib.Graph().parse(FROZEN).serialize(format=syntax, encoding="utf-8")
    (tmp_path / name).write_bytes(gzip.compress(converted))
    assert named(read_priors(tmp_path / name), full_study()) == EVERY_KIND


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("formatVersion 1", f"formatVersion {FORMAT_VERSION + 1}", "Upgrade ontocause"),
        ("oc:formatVersion", "oc:other", "formatVersion"),
        ("oc:verb oc:keep", "oc:verb oc:export", "unknown verb"),
        ("oc:verb oc:keep", "oc:verb oc:randomised", "which attributes"),
        ("oc:key", "oc:other", "oc:key"),
        ("oc:verb oc:keep", "oc:verb", "line"),
    ],
)
def test_findings_that_cannot_be_trusted_are_refused(tmp_path, old, new, cause):
    path = tmp_path / "findings.ttl"
    path.write_text(FROZEN.read_text("utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=f"findings.ttl.*{cause}"):
        read_priors(path)
