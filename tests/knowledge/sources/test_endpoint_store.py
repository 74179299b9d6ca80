"""An endpoint answers as a file with the same triples does."""

from hashlib import md5
from itertools import count

import pytest

from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load
from assistant.model.errors import InputError
from assistant.model.source import EndpointSampled, InlineSource, LinksNotFetched, UnitNeededError
from tests.knowledge.sources.graphs import (
    EX,
    PREFIXES,
    SAMPLE,
    TYPE,
    as_turtle,
    canonical,
    everything,
    loaves,
    write,
)
from tests.knowledge.sources.servers import GRAPH, VIRTUOSO_ROW_CAP

LOAF = EX + "Loaf"
AROUND = f"""{PREFIXES} @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Rye rdfs:subClassOf :Loaf . :Loaf rdfs:subClassOf :Food ; rdfs:label "loaf" .
:weight rdfs:label "mass" . :Food rdfs:label "food" .
:loaf1 a :Loaf ; :weight 1 ; :oven :left ; :heats ({" ".join(map(str, range(30)))}) .
:loaf2 a :Rye ; :weight 2 ; :oven :left ; :crust [ :layer [ :depth 3 ] ] .
:left :maker :acme . :acme :founded 1900 . :service :of :left ; :cost 5 .
[] :about :loaf1 ; :score [ :value 4 ] .
"""


def from_file(turtle):
    return load([InlineSource("file", turtle.encode())]).store


def as_graph(store):
    return canonical(as_turtle(everything(store)))


def members(store, kind="Loaf"):
    return sorted(store.spell(store.subjects(store.code(TYPE), store.code(EX + kind))).to_pylist())


def values(store):
    """A table of many blank nodes is compared much sooner than its graph."""
    table = KnowledgeBase(store).survey().table
    return {each.name: each.values.tolist() for each in table.columns}


def relabel(_, rows):
    labels, numbers = {}, count()
    for term in (term for row in rows for term in row.values() if term["type"] == "bnode"):
        if term["value"] not in labels:
            labels[term["value"]] = f"b{next(numbers)}"
        term["value"] = labels[term["value"]]
    return rows


@pytest.mark.parametrize("unit", [None, LOAF])
def test_real_servers_answer_as_the_file_does(server, unit):
    turtle = loaves(VIRTUOSO_ROW_CAP // 3)
    server.add(turtle)
    assert values(load([server.url], unit=unit).store) == values(from_file(turtle))


def test_a_class_brings_what_lies_around_its_members_and_no_more(server):
    server.add(AROUND + PREFIXES + ':mill1 a :Mill ; :weight 9 ; rdfs:label "mill" .')
    assert as_graph(load([server.url], unit=LOAF).store) == canonical(AROUND)
    with pytest.raises(InputError, match=f"no members of the class {EX}Cake"):
        load([server.url], unit=EX + "Cake")


def test_members_that_are_blank_nodes(server):
    turtle = PREFIXES + "[] a :Loaf ; :crust [ :colour 1 ] . [] a :Loaf ; :crust [ :colour 2 ] ."
    server.add(turtle + "[] :colour 3 .")
    assert as_graph(load([server.url], unit=LOAF).store) == canonical(turtle)


def test_all_graphs_are_merged_unless_one_is_named(server):
    server.add(SAMPLE)
    server.add(PREFIXES + ":loaf2 a :Loaf . :loaf3 a :Loaf .", GRAPH + "2")
    merged = load([server.url]).store
    assert canonical(as_turtle(everything(merged))) == canonical(SAMPLE + ":loaf3 a :Loaf .")
    assert merged.predicate_counts()[merged.code(TYPE)] == 3
    assert len(everything(load([server.url], graph=GRAPH + "2").store)) == 2
    assert len(everything(load([f"{server.url}?default-graph-uri={GRAPH}2"]).store)) == 2
    both = f"{server.url}?default-graph-uri={GRAPH}2&default-graph-uri={GRAPH}4"
    server.add(PREFIXES + ":loaf3 a :Loaf . :loaf4 a :Loaf .", GRAPH + "4")
    assert len(everything(load([both]).store)) == 3
    assert len(members(load([server.url], unit=LOAF).store)) == 4
    with pytest.raises(InputError, match=f"holds no triples in {GRAPH}3"):
        load([server.url], graph=GRAPH + "3")


def test_a_server_with_only_its_own_graphs_is_empty(server):
    with pytest.raises(InputError, match="holds no triples"):
        load([server.url])


@pytest.mark.parametrize(
    "literal",
    [
        '"1234.56789012345"^^xsd:double',
        '"1234.567"^^xsd:float',
        '"NaN"^^xsd:float',
        '"true"^^xsd:boolean',
        '"-0500-01-01T00:00:00Z"^^xsd:dateTime',
        '"P3M"^^xsd:duration',
        '"text"^^xsd:string',
        r'"é\n\"😀\t"@en-GB',
    ],
)
def test_literals_keep_their_value(server, literal):
    turtle = f"{PREFIXES} :a :p {literal} ."
    server.add(turtle)
    assert everything(load([server.url]).store) == everything(from_file(turtle))


def test_virtuoso_s_durations_keep_their_unit(virtuoso):
    virtuoso.add(PREFIXES + ':a :p "PT1H30M"^^xsd:duration .', GRAPH + "/durations")
    ((_, _, duration),) = everything(load([virtuoso.url], graph=GRAPH + "/durations").store)
    assert duration.startswith('"PT5400S"')


def test_iris_that_no_query_can_name_are_reached(server):
    turtle = PREFIXES + f":a a :Loaf ; :p <{EX}b c> . <{EX}b c> <{EX}p q> :d ; :r 1 ."
    server.add(turtle)
    assert everything(load([server.url], unit=LOAF).store) == everything(from_file(turtle))


@pytest.mark.parametrize("unit", [None, LOAF])
def test_a_server_that_labels_blank_nodes_anew_in_each_answer(mock, unit):
    mock.add(AROUND)
    mock.tamper = relabel
    assert as_graph(load([mock.url], unit=unit).store) == canonical(AROUND)


def test_a_sample_is_the_one_that_a_file_gives_and_brings_little_more(mock, monkeypatch):
    monkeypatch.setenv("ONTOCAUSE_SPARQL_UNITS", "50")
    monkeypatch.setattr("assistant.knowledge.sources.endpoint.opening.FIRST_CASES", 30)
    turtle = PREFIXES + "".join(
        f":loaf{n} a :Loaf ; :oven :oven{n % 3} ; :next :loaf{n + 1} ; :crust [ :depth {n} ] ."
        for n in range(2000)
    )
    mock.add(turtle)
    loaded = load([mock.url], unit=LOAF)
    lowest = sorted(range(2000), key=lambda n: md5(f"{EX}loaf{n}".encode()).hexdigest())[:50]
    assert members(loaded.store) == sorted(f"<{EX}loaf{n}>" for n in lowest)
    assert loaded.remarks == (EndpointSampled(50, 2000),)
    assert mock.rows_sent < 1000  # of 8,000 triples
    assert not any("ORDER BY" in each.query for each in mock.requests)


def test_a_class_that_cannot_be_counted_gives_its_first_members(mock, monkeypatch):
    monkeypatch.setenv("ONTOCAUSE_SPARQL_UNITS", "10")
    mock.add(loaves(30))
    mock.intercept = lambda r: "MD5" in r.query and r.send(504)
    mock.add(PREFIXES + "".join(f":more{n} a :Loaf ." for n in range(60)))
    loaded = load([mock.url], unit=LOAF)
    assert loaded.remarks == (EndpointSampled(10, None),)
    assert len(members(loaded.store)) == 10


def test_long_lists_of_shared_things_are_named_and_not_followed(mock, monkeypatch):
    monkeypatch.setattr("assistant.knowledge.sources.endpoint.surroundings._SHORT_LIST", 5)
    links = "".join(f":loaf{n % 4} a :Loaf ; :seeAlso :page{n // 2} ." for n in range(40))
    mock.add(PREFIXES + links + ":page1 :length 7 .")
    loaded = load([mock.url], unit=LOAF)
    assert loaded.remarks == (LinksNotFetched(("seeAlso",)),)
    assert everything(loaded.store) == everything(from_file(PREFIXES + links))


def test_a_large_store_asks_for_a_class(server, monkeypatch):
    monkeypatch.setattr("assistant.knowledge.sources.limits.MAX_WHOLE_STORE", 100)
    server.add(loaves(20) + ":oven1 a :Oven .", GRAPH)
    with pytest.raises(UnitNeededError, match="--unit") as need:
        load([server.url], graph=GRAPH)
    assert need.value.classes == ((LOAF, 20), (EX + "Oven", 1))


def test_an_ontology_in_a_file_joins_the_data_on_a_server(mock, tmp_path):
    mock.add(SAMPLE)
    schema = PREFIXES + ':Loaf :label "loaf" . :loaf1 a :Loaf .'
    loaded = load([write(tmp_path, "schema.ttl", schema), mock.url])
    assert canonical(as_turtle(everything(loaded.store))) == canonical(SAMPLE + schema)
    assert loaded.fingerprints[1].location == mock.url


def test_the_fingerprint_follows_the_data(mock):
    mock.add(SAMPLE)
    before = load([mock.url]).fingerprints
    assert load([mock.url]).fingerprints == before
    mock.add(PREFIXES + ":loaf3 a :Loaf .")
    assert load([mock.url]).fingerprints != before
