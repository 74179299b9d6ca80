"""Files as people save them give the same triples as rdflib finds in a clean one."""

import bz2
import codecs
import gzip
import hashlib
import lzma

import numpy as np
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal

from assistant.knowledge.sources import load, unpacking
from assistant.knowledge.sources.files import document_reader
from assistant.knowledge.sources.interning import Merger, encode, sort_distinct
from assistant.knowledge.sources.memory_store import MemoryStore
from assistant.model.errors import CancelledError, InputError
from assistant.model.source import InlineSource
from tests.knowledge.sources.graphs import (
    EX,
    PREFIXES,
    SAMPLE,
    TYPE,
    as_turtle,
    canonical,
    everything,
    loaves,
    spelt,
    write,
)

RDF_XML = """<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE rdf:RDF [ <!ENTITY host 'http://example.org'> <!ENTITY ex "&host;/"> ]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="&ex;">
  <rdf:Description rdf:about="&ex;été"><name>crème &amp; thé</name></rdf:Description>
</rdf:RDF>"""


def saved_as(syntax):
    dataset = rdflib.Dataset()
    graph = dataset.graph(rdflib.URIRef(EX + "g")).parse(data=SAMPLE, format="turtle")
    return (dataset if syntax in ("trig", "nquads") else graph).serialize(format=syntax).encode()


def triples_of(*sources, **options):
    return everything(load(sources, **options).store)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(
    ("name", "syntax", "pack"),
    [
        ("a.ttl", "turtle", bytes),
        ("a.nt.gz", "nt", gzip.compress),
        ("a.nq.bz2", "nquads", bz2.compress),
        ("a.trig.xz", "trig", lzma.compress),
        ("a.rdf", "xml", bytes),
        ("A.OWL.GZ", "pretty-xml", gzip.compress),
        ("a.jsonld", "json-ld", bytes),
        ("turtle.owl", "turtle", bytes),
        ("turtle.nt", "turtle", gzip.compress),
        ("download", "xml", bytes),
        ("unpacked.ttl.gz", "json-ld", bytes),
    ],
)
def test_every_syntax_with_a_mark_and_windows_line_ends(tmp_path, name, syntax, pack):
    content = codecs.BOM_UTF8 + saved_as(syntax).replace(b"\n", b"\r\n")
    found = triples_of(write(tmp_path, name, pack(content)))
    assert canonical(as_turtle(found)) == canonical(SAMPLE)


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "windows-1252", "UTF-16"])
def test_rdf_xml_in_its_stated_encoding_with_entities(tmp_path, encoding):
    path = write(tmp_path, "a.rdf", RDF_XML.format(encoding=encoding).encode(encoding))
    assert triples_of(path) == [(f"<{EX}été>", f"<{EX}name>", '"crème & thé"')]


def test_literals_and_untidy_iris_stay_as_written(tmp_path):
    path = write(tmp_path, "a.ttl", PREFIXES + f'<{EX}a b> <{EX}c d> "01"^^xsd:int, <{EX}e f> .')
    assert triples_of(path) == [
        (f"<{EX}a b>", f"<{EX}c d>", '"01"^^<http://www.w3.org/2001/XMLSchema#int>'),
        (f"<{EX}a b>", f"<{EX}c d>", f"<{EX}e f>"),
    ]


def test_relative_iris_join_files_wherever_the_folder_lies(tmp_path):
    for folder in ("here", "there"):
        write(tmp_path, f"{folder}/a.ttl", "<#x> <p> <y> .")
        write(tmp_path, f"{folder}/more/b.ttl", "<../a.ttl#x> <../p> <#x> .")
        assert triples_of(str(tmp_path / folder)) == [
            ("<file:///a.ttl#x>", "<file:///p>", "<file:///more/b.ttl#x>"),
            ("<file:///a.ttl#x>", "<file:///p>", "<file:///y>"),
        ]


def test_blank_nodes_of_two_files_stay_apart_but_a_file_counts_once(tmp_path):
    first, _ = (write(tmp_path, name, PREFIXES + "_:b a :Loaf .") for name in ("a.ttl", "b.ttl"))
    loaded = load([first, str(tmp_path)])
    assert len(everything(loaded.store)) == len(loaded.files) == len(loaded.fingerprints) == 2


def test_a_folder_is_read_for_its_rdf_only(tmp_path):
    write(tmp_path, "data/deep/a.xml", RDF_XML.format(encoding="UTF-8"))
    for name, content in {
        "notes.txt": "x",
        "._a.ttl": "\0",
        "catalog-v001.xml": '<catalog prefer="public"/>',
        "study.json": '{"verdict": "supported"}',
    }.items():
        write(tmp_path, f"data/{name}", content)
    assert load([str(tmp_path / "data")]).files == (tmp_path / "data/deep/a.xml",)


def test_a_graph_is_picked_from_a_dataset_and_plain_files_stay(tmp_path):
    dataset = write(tmp_path, "a.trig", PREFIXES + ":g { :a :p :b } :h { :a :p :c } :a :p :d .")
    schema = write(tmp_path, "b.ttl", PREFIXES + ":a :p :e .")
    assert len(triples_of(dataset)) == 3
    found = triples_of(dataset, schema, graph=EX + "g")
    assert [value for _, _, value in found] == [f"<{EX}b>", f"<{EX}e>"]
    with pytest.raises(InputError, match=f"no triples in a graph named {EX}i"):
        load([dataset, schema], graph=EX + "i")


def test_findings_are_listed_and_kept_out_of_the_store(tmp_path):
    findings = (
        "<urn:ontocause:study:1:study> a <https://w3id.org/ontocause#Study> .\n"
        "<urn:ontocause:study:1:edge> a <https://w3id.org/ontocause#Relation> ."
    )
    data, alone = write(tmp_path, "a.ttl", SAMPLE), write(tmp_path, "b.ttl", findings)
    appended = write(tmp_path, "c.ttl", SAMPLE + findings)
    for sources, name in [([alone, data], "b.ttl"), ([appended], "c.ttl")] * 2:
        loaded = load(sources)
        assert loaded.findings == (tmp_path / name,)
        assert everything(loaded.store) == triples_of(data)
    with pytest.raises(InputError, match="exported findings"):
        load([alone])


def test_fingerprints_follow_the_content(tmp_path):
    path = write(tmp_path, "a.ttl", SAMPLE)
    file, inline = load([path, InlineSource("example:x", SAMPLE.encode())]).fingerprints
    assert (file.location, inline.location) == (path, "example:x")
    assert file.digest == inline.digest == hashlib.sha256(SAMPLE.encode()).hexdigest()


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(unpacking, "BLOCK_SIZE", 300)
    monkeypatch.setattr(document_reader, "SPLIT_FROM_BYTES", 0)
    monkeypatch.setattr(document_reader, "OPENING_BYTES", 100)


@pytest.mark.parametrize(
    "middle",
    [
        "",
        "@prefix : <http://other.org/> .\n",
        "@base <http://other.org/> .\n",
        ':a :p """' + ":not :a :triple .\n" * 60 + '""" .\n',
        ":a :p 1" + ", # a comment that ends.\n 2" * 30 + " .\n",
    ],
)
def test_reading_in_pieces_changes_nothing(tmp_path, cache, request, middle):
    half = "_:shared :p <x> .\n" + loaves(10).removeprefix(PREFIXES)
    path = write(tmp_path, "a.ttl", PREFIXES + half + middle + half + "_:shared :q <x> .")
    whole = triples_of(path)
    next(cache.iterdir()).unlink()
    request.getfixturevalue("small_pieces")
    assert triples_of(path) == whole


@pytest.mark.usefixtures("small_pieces")
def test_an_error_in_a_later_piece_has_its_true_line(tmp_path):
    with pytest.raises(InputError, match=r"a\.ttl, line 63: .*prefix no:"):
        load([write(tmp_path, "a.ttl", loaves(30) + "no:a :p 1 .\n" + loaves(5))])


@pytest.mark.usefixtures("small_pieces")
def test_loading_shows_progress_and_can_be_cancelled(tmp_path, cache):
    shares = []

    def cancel_halfway(activity, done=0, total=0):
        if activity == "Reading a.ttl":
            shares.append(done / total)
            if shares[-1] > 0.5:
                raise CancelledError

    with pytest.raises(CancelledError):
        load([write(tmp_path, "a.ttl", loaves(300))], cancel_halfway)
    assert shares == sorted(shares)
    assert shares[0] < 0.5 < shares[-1] < 1
    assert not cache.exists()


NODES = st.sampled_from(["<x:a>", "<x:b c>", "<x:p>", "_:n"])
TRIPLE = st.tuples(
    NODES,
    st.sampled_from(["<x:p>", "<x:q r>"]),
    NODES | st.text('a<> ."\n\\é', max_size=4).map(lambda each: str(Literal(each))),
)


@given(st.lists(st.lists(TRIPLE, min_size=1), min_size=1, max_size=4), st.data())
def test_the_store_agrees_with_brute_force(batches, data):
    merger = Merger()
    for batch in batches:
        merger.add(encode(as_turtle(batch).encode()))
    whole = merger.finish()
    store = MemoryStore(whole.terms, sort_distinct(whole.triples))
    triples = sorted({triple for batch in batches for triple in batch})
    some = st.lists(st.integers(0, len(whole.terms) - 1))
    nodes, predicates = np.array(data.draw(some), np.int32), data.draw(st.none() | some)
    names = store.spell(nodes).to_pylist()
    allowed = [
        t for t in triples if predicates is None or t[1] in store.spell(predicates).to_pylist()
    ]
    assert everything(store) == triples
    assert spelt(store, store.outgoing(nodes, predicates)) == [t for t in allowed if t[0] in names]
    assert spelt(store, store.incoming(nodes, predicates)) == [t for t in allowed if t[2] in names]
    assert sum(store.incoming_counts(nodes).values()) == sum(t[2] in names for t in triples)


def test_a_sample_does_not_depend_on_the_order_of_triples():
    lines = [f":loaf{n} a :Loaf ." for n in range(100)]
    samples = []
    for order in (lines, lines[::-1]):
        store = load([InlineSource("x", (PREFIXES + "\n".join(order)).encode())]).store
        samples.append(set(store.spell(store.subjects(store.code(TYPE), limit=10)).to_pylist()))
    assert samples[0] == samples[1]
    assert len(samples[0]) == 10


@pytest.mark.parametrize(
    "context",
    [
        '"https://schema.org"',
        r'"http:\/\/schema.org\/"',
        '[{"a": {"@id": "b:c"}}, "https://schema.org/"]',
    ],
)
def test_the_context_of_schema_org_is_known_offline(tmp_path, monkeypatch, context):
    monkeypatch.setattr("assistant.knowledge.sources.unpacking.BLOCK_SIZE", 7)
    text = f'{{"@context": {context}, "id": "a:b", "type": "Book", "name": "https://schema.org"}}'
    assert [row[1:] for row in everything(load([write(tmp_path, "a.jsonld", text)]).store)] == [
        ("<http://schema.org/name>", '"https://schema.org"'),
        ("<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>", "<http://schema.org/Book>"),
    ]
