"""Tells the RDF syntaxes and the kinds of table apart, and from files that are neither."""

import codecs
import re
from collections.abc import Iterable, Iterator
from enum import Enum, StrEnum, auto

import numpy as np

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.documents import (
    DATA_SUFFIXES,
    SHARED_SUFFIXES,
    TABLE_SUFFIXES,
    Document,
)
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.unpacking import head


class Syntax(StrEnum):
    """Each value is the usual suffix."""

    TURTLE = "ttl"
    """N-Triples too: it is a subset, and many files that claim it are in fact Turtle."""
    TRIG = "trig"
    N_QUADS = "nq"
    RDF_XML = "rdf"
    JSON_LD = "jsonld"

    @property
    def has_graphs(self) -> bool:
        return self not in (Syntax.TURTLE, Syntax.RDF_XML)


class TableFormat(Enum):
    TEXT = auto()
    WORKBOOK = auto()
    PARQUET = auto()


SAVE_AS_RDF = "Open it in Protégé, choose File > Save as, and pick Turtle or RDF/XML"
UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BY_SUFFIX = {".trig": Syntax.TRIG, ".nq": Syntax.N_QUADS, ".nquads": Syntax.N_QUADS}
_XML = re.compile(r"<(\?xml|!--|!DOCTYPE|[\w:.-]+\s+[\w:.-]+\s*=\s*[\"'])")
_JSON = re.compile(r"(\[\s*)*\{\s*[\"}]|\[\s*\]\s*$|\[\s*\[")
_TABLE_MARKS = {
    b"PK\x03\x04": TableFormat.WORKBOOK,
    b"\xd0\xcf\x11\xe0": TableFormat.WORKBOOK,
    b"PAR1\x15": TableFormat.PARQUET,
}
_RDF_OPENING = re.compile(
    r"(#.*\s+)*+([<\[{(@]|_:|\S*:\S*\s|(?i:prefix|base|version|graph)\s+[\w.-]*[:<\"]|$)"
)
_HEADINGS = re.compile(r"(?=[^<>@#{\[:\n]*\n)[^\n]*[,;\t]")
_MISTAKES = (
    (r".{257}ustar", "it is a tar archive. Unpack it and give me the folder"),
    (r"([^\x00]{0,1000}\x00){3}", "it is a binary file, neither RDF nor a table"),
    (
        r"(?i:<!doctype html|<html)",
        "it is a web page, not RDF or a table. Download the raw file instead",
    ),
    (r"version https://git-lfs", "it is a Git LFS pointer. Fetch the data with 'git lfs pull'"),
    (r"(Prefix|Ontology)\s*\(", f"it is in OWL functional syntax, not RDF. {SAVE_AS_RDF}"),
    (r"(Prefix|Ontology): ", f"it is in Manchester syntax, not RDF. {SAVE_AS_RDF}"),
    (r"format-version: ", f"it is in OBO format, not RDF. {SAVE_AS_RDF}"),
)


def table_format(document: Document) -> TableFormat | None:
    """None for what may be RDF. Goes by the content first: many an .xls file is plain text."""
    start = head(document)
    for mark, kind in _TABLE_MARKS.items():
        if start.startswith(mark):
            return kind
    text = _checked_opening(document, start)
    if document.suffix in TABLE_SUFFIXES:
        return None if _XML.match(text) else TableFormat.TEXT
    if document.suffix in DATA_SUFFIXES:
        return TableFormat.TEXT if _HEADINGS.match(text) else None
    return None if _RDF_OPENING.match(text) else TableFormat.TEXT


def _checked_opening(document: Document, start: bytes) -> str:
    text = _opening(start)
    if not text and len(start) < 1 << 16:
        raise SourceError(document.name, "the file is empty")
    for pattern, cause in _MISTAKES:
        if re.match(pattern, text, re.DOTALL):
            raise SourceError(document.name, cause)
    return text


def recognise(document: Document) -> Syntax:
    """Goes by the content first, since a file called .owl can hold anything."""
    start = head(document)
    text = _checked_opening(document, start)
    if _XML.match(text):
        return Syntax.RDF_XML
    if start.startswith(UTF_16_MARKS):
        raise SourceError(document.name, "it is saved as UTF-16. Save it as UTF-8")
    if _JSON.match(text) or document.suffix in (".json", ".jsonld"):
        return Syntax.JSON_LD
    return _BY_SUFFIX.get(document.suffix, Syntax.TURTLE)


def holds_data(document: Document) -> bool:
    """Whether a file that lies in a folder is to be read, going by its name if that tells."""
    if document.suffix not in SHARED_SUFFIXES:
        return document.suffix in DATA_SUFFIXES
    marks = r'xmlns[:\w]*\s*=\s*["\'](&rdf;|[^"\']*22-rdf-syntax-ns#)|"@(context|id|graph)"'
    return re.search(marks, _opening(head(document))) is not None


def whole_numbers(name: str, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Passes Turtle on unless it is cut after a decimal point, which reads as a full stop."""
    block, lines = b"", 1
    for block in blocks:
        lines += block.count(b"\n")
        yield block
    if re.search(rb"\s[+-]?\d+\.\Z", block[-40:]) and b" .\n" in block:
        raise SourceError(name, "the file is cut short in the middle of a number", lines)


def shallow_json(name: str, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Passes JSON on unless it is nested too deeply: the parser's cost grows with depth squared."""
    depth, quoted, escape = 0, 0, b""
    for block in blocks:
        plain = (escape + block).replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if plain.endswith(b"\\") else b""
        signs = np.frombuffer(b" " + plain.translate(None, _NOT_STRUCTURE), np.uint8)
        in_string = (quoted + np.cumsum(signs == ord('"'))) % 2
        steps = np.isin(signs, list(b"[{")).astype(int) - np.isin(signs, list(b"]}"))
        depths = depth + np.cumsum(steps * (1 - in_string))
        if depths.max() > limits.MAX_JSON_DEPTH:
            raise too_deep(name, limits.MAX_JSON_DEPTH)
        depth, quoted = depths[-1], in_string[-1]
        yield block


_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


def too_deep(name: str, limit: int, line: int | None = None) -> SourceError:
    return SourceError(name, f"it is nested more than {limit:,} deep, which is the limit", line)


def _opening(start: bytes) -> str:
    encoding = "utf-16" if start.startswith(UTF_16_MARKS) else "utf-8-sig"
    return start.decode(encoding, errors="replace").lstrip()
