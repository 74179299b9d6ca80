"""An endpoint answers as a file with the same triples does."""

from itertools import count

import pytest

from assistant.knowledge.sources import load
from assistant.model.errors import InputError
from assistant.model.source import InlineSource
from tests.knowledge.sources.graphs import (
    EX,
    PREFIXES,
    SAMPLE,
    TYPE,
    as_turtle,
    canonical,
    codes,
    everything,
    loaves,
    spelt,
    write,
)
from tests.knowledge.sources.servers import GRAPH, VIRTUOSO_ROW_CAP


def from_file(turtle):
    return load([InlineSource("file", turtle.encode())]).store


def named(store, counts):
    return dict(zip(store.spell(list(counts)).to_pylist(), counts.values(), strict=True))


def walk(store, limit):
    """Every kind of question, from a sample of loaves down through their blank nodes and back."""
    is_a, (loaf, key, oven, shift) = store.code(TYPE), codes(store, "Loaf", "key", "oven", "shift")
    units = store.subjects(is_a, loaf, limit)
    first = store.outgoing(units)
    readings = first.objects[first.predicates == store.code(EX + "reading")]
    second = store.outgoing(readings)
    third = store.outgoing(second.objects)
    shifts = first.objects[first.predicates == shift]
    return {
        "predicates": named(store, store.predicate_counts()),
        "classes": named(store, store.object_counts(is_a)),
        "keys": named(store, store.object_counts(key)),
        "sample": sorted(store.spell(units).to_pylist()),
        "graph": canonical(
            as_turtle(row for triples in (first, second, third) for row in spelt(store, triples))
        ),
        "literals": store.is_literal(second.objects).sum(),
        "back from blanks": spelt(store, store.incoming(readings))
        == spelt(store, first.pick(first.predicates == store.code(EX + "reading"))),
        "back from literals": spelt(store, store.incoming(shifts, [shift])),
        "counts back": named(store, store.incoming_counts(first.objects)),
        "with a literal": len(
            store.subjects(shift, min(shifts, key=lambda each: store.spell([each])[0].as_py()))
        ),
        "blank subjects": len(store.outgoing(store.subjects(key), [key]).objects),
        "ovens": spelt(store, store.having([oven])),
        "absent": len(store.having([]).objects) + len(store.outgoing(units, [loaf]).objects),
    }


def test_real_servers_answer_as_the_file_does(server):
    turtle = loaves(VIRTUOSO_ROW_CAP + 100)
    server.add(turtle)
    assert walk(load([server.url]).store, 6) == walk(from_file(turtle), 6)


def test_all_graphs_are_merged_unless_one_is_named(server):
    server.add(SAMPLE)
    server.add(PREFIXES + ":loaf2 a :Loaf . :loaf3 a :Loaf .", GRAPH + "2")
    merged = load([server.url]).store
    assert canonical(as_turtle(everything(merged))) == canonical(SAMPLE + ":loaf3 a :Loaf .")
    assert merged.predicate_counts()[merged.code(TYPE)] == 3
    assert len(everything(load([server.url], graph=GRAPH + "2").store)) == 2
    assert len(everything(load([f"{server.url}?default-graph-uri={GRAPH}2"]).store)) == 2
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
    turtle = PREFIXES + f":a :p <{EX}b c> . <{EX}b c> <{EX}p q> :d ; :r 1 ."
    server.add(turtle)
    store = load([server.url]).store
    odd = store.outgoing(codes(store, "a")).objects
    assert spelt(store, store.outgoing(odd, codes(store, "p q"))) == [
        (f"<{EX}b c>", f"<{EX}p q>", f"<{EX}d>")
    ]


def test_a_server_that_labels_blank_nodes_anew_in_each_answer(mock):
    def relabel(_, rows):
        labels, numbers = {}, count()
        for term in (term for row in rows for term in row.values() if term["type"] == "bnode"):
            if term["value"] not in labels:
                labels[term["value"]] = f"b{next(numbers)}"
            term["value"] = labels[term["value"]]
        return rows

    mock.add(loaves(20))
    mock.tamper = relabel
    assert walk(load([mock.url]).store, 6) == walk(from_file(loaves(20)), 6)


def test_a_sample_brings_back_little_more_than_itself(mock, monkeypatch):
    monkeypatch.setenv("ONTOCAUSE_SPARQL_UNITS", "50")
    mock.add(loaves(3000))
    store = load([mock.url]).store
    units = store.subjects(store.code(TYPE), store.code(EX + "Loaf"), store.unit_limit)
    readings = store.outgoing(units, codes(store, "reading")).objects
    assert len(store.outgoing(readings).objects) == 200
    assert mock.rows_sent < 600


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
