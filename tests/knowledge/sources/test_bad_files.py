"""What cannot be read whole is refused with the file, the line and the cause."""

import gzip
import io
import os
import re
import subprocess
import sys
import zipfile

import pytest

from assistant.knowledge.sources import limits, load
from assistant.knowledge.sources.syntax import shallow_json
from assistant.model.errors import InputError
from tests.knowledge.sources.graphs import EX, PREFIXES, SAMPLE, everything, write

RDF = f'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{EX}">\n'
LOAF = "<Loaf><weight>1</weight></Loaf>\n"
PACKED = gzip.compress(SAMPLE.encode())


def zipped(member):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(member, SAMPLE)
    return content.getvalue()


def with_entities(declarations, text):
    return f"<!DOCTYPE r [{declarations}]>\n{RDF}<Loaf><name>{text}</name></Loaf></rdf:RDF>"


BAD_FILES = {
    "empty.ttl": ("", ": the file is empty"),
    "blank.rdf": ("\ufeff \n", ": the file is empty"),
    "prefixes.ttl": (PREFIXES, ": it holds no triples"),
    "cut.ttl": (PREFIXES + ":a :p 1 ;\n :q", ", line 4: the file is cut short"),
    "cut-string.ttl": (PREFIXES + ':a :p "te', ", line 3: the file is cut short"),
    "cut.rdf": (RDF + LOAF, ", line 3: the file is cut short"),
    "cut.jsonld": (f'{{"{EX}p":\n [1, 2', ", line 2: the file is cut short"),
    "cut.ttl.gz": (PACKED[:-6], ": the compressed file is cut short"),
    "damaged.ttl.gz": (PACKED[:-8] + bytes(8), ": the compressed file is damaged"),
    "damaged.ttl.bz2": (b"BZh91AY&SY" + bytes(99), ": .*(damaged|invalid data)"),
    "typo.ttl": (PREFIXES + ":a :p 1\n:b :p 2 .", ", line 4: .*dot is expected"),
    "open-iri.ttl": (PREFIXES + ":a :p <x:b .\n:c :p <x:d> .", ", line 3: an IRI lacks"),
    "latin.ttl": ((PREFIXES + ':a :p "été" .').encode("latin-1"), ", line 3: .*not UTF-8"),
    "latin.rdf": ((RDF + "<Loaf><p>é</p></Loaf></rdf:RDF>").encode("latin-1"), ", line 2: .*UTF-8"),
    "wide.ttl": (SAMPLE.encode("utf-16"), ": it is saved as UTF-16"),
    "encoding.rdf": ('<?xml version="1.0" encoding="hex"?>', ", line 1: .*encoding hex"),
    "tags.rdf": (RDF + LOAF + "<Loaf></loaf></rdf:RDF>", ", line 3: .*mismatched tag"),
    "stray.rdf": (
        "<!DOCTYPE r [\n]>\n" + RDF + LOAF + '<Loaf rdf:about="a" rdf:nodeID="b"/>\n</rdf:RDF>',
        ", line 5: this is not valid RDF/XML",
    ),
    "image.ttl": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", ": it is a binary file"),
    "owl-xml.owl": (
        '<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>',
        ", line 1: .*OWL/XML.*Save as",
    ),
    "functional.owl": ("Prefix(:=<x:>)\nOntology()", ": .*functional syntax"),
    "table.csv": ("a,b\n1,2\n", ": it holds no table"),
    "book.ttl": (zipped("xl/workbook.xml"), ": it is no workbook"),
    "data.zip": (zipped("a.ttl")[:-9], ": it is damaged or cut short"),
    "page.ttl": ("<!DOCTYPE html><html></html>", ": it is a web page"),
    "other.xml": ('<?xml version="1.0"?><table/>', ", line 1: it is XML, but not RDF"),
    "plain.json": ('{"weight": 1}', ": .*only with a JSON-LD @context"),
    "deep.rdf": (RDF + "<A><p>" * 600, ", line 2: it is nested more than 1,000 deep"),
    "deep.jsonld": (f'{{"{EX}p":' * 5000 + "1" + "}" * 5000, ": it is nested more than 100 deep"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_refused_even_beside_a_good_one(tmp_path, cache, name):
    content, message = BAD_FILES[name]
    path = write(tmp_path, name, content)
    with pytest.raises(InputError, match=f"^{re.escape(path)}{message}"):
        load([write(tmp_path, "good.ttl", SAMPLE), path])
    assert not cache.exists()


def test_paths_that_hold_no_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path, cause in [
        (tmp_path / "missing.ttl", "no such file"),
        (tmp_path / ("x" * 300), "cannot be read"),
        (tmp_path / "pipe", "a pipe or a device"),
        (tmp_path, "holds no RDF files"),
    ]:
        with pytest.raises(InputError, match=f"^{re.escape(str(path))}: .*{cause}"):
            load([str(path)])


def test_nothing_that_a_file_points_to_is_fetched(tmp_path, mock):
    connections = []
    mock.verify_request = lambda *request: connections.append(request)
    context = f'{{"@context": "{mock.url}", "name": "x"}}'
    entity = with_entities(f'<!ENTITY e SYSTEM "{mock.url}">', "&e;")
    for name, content in [("a.jsonld", context), ("a.rdf", entity)]:
        with pytest.raises(InputError, match="which I do not fetch"):
            load([write(tmp_path, name, content)])
    imports = f"<x:o> <http://www.w3.org/2002/07/owl#imports> <{mock.url}> ."
    assert len(everything(load([write(tmp_path, "a.ttl", imports)]).store)) == 1
    assert not connections


@pytest.mark.parametrize("limit", ["MAX_TRIPLES", "MAX_TEXT_BYTES"])
def test_a_file_past_the_size_limit_is_sent_to_a_store(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(InputError, match="SPARQL endpoint"):
        load([write(tmp_path, "a.ttl", SAMPLE)])


@pytest.mark.parametrize("size", [1, 2, 3, 1000])
def test_brackets_in_json_strings_are_not_nesting(size):
    def passed(text):
        return b"".join(shallow_json("x", (text[n : n + size] for n in range(0, len(text), size))))

    harmless = b'["\\"' + b"[" * 101 + b'\\\\", 1]'
    assert passed(harmless) == harmless
    with pytest.raises(InputError, match="nested"):
        passed(harmless + b"[" * 101)


BOMBS = {
    "laughs.rdf": lambda: with_entities(
        '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)),
        "&e9;",
    ),
    "wide.rdf": lambda: with_entities(f'<!ENTITY e "{"x" * 9000}">', "&e;" * 300_000),
    "spaces.ttl.gz": lambda: gzip.compress(b"\n" * 10**7) * 300,
    "prefix.ttl": lambda: f"@prefix : <x:{'x' * 10**5}> .\n" + ":a :a :a .\n" * 10**5,
    "long.ttl": lambda: f'<x:a> <x:p> "{"x" * 2**24}" .',
    "triple-terms.ttl": lambda: "<a> <p> " + "<<( <a> <p> " * 10**5 + "1" + " )>>" * 10**5 + ".",
}
CAPPED = """
import resource, sys
from assistant.knowledge.sources import load
from assistant.model.errors import InputError
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
for path in sys.argv[1:]:
    try:
        load([path])
    except InputError as error:
        print(error)
"""


def test_files_that_explode_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    paths = [write(tmp_path, name, make()) for name, make in BOMBS.items()]
    result = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    for path, message in zip(paths, result.stdout.splitlines(), strict=True):
        assert re.match(f"{re.escape(path)}.*(limit|nested too deeply)", message)


def test_a_file_that_ends_after_a_decimal_point_is_cut_short(tmp_path):
    path = tmp_path / "half.ttl"
    path.write_text("<a:a> <a:p> 1.5 .\n<a:b> <a:p> 2.")

    with pytest.raises(InputError, match=r"half\.ttl, line 2: the file is cut short"):
        load([str(path)])
