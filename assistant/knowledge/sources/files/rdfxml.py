"""Prepares RDF/XML for pyoxigraph, whose XML parser is not a complete one.

It accepts a file that is cut short, and refuses other encodings than UTF-8 and entities in single
quotes. So expat checks the whole text on its way there, and the prolog is written anew.
"""

import codecs
import re
from collections.abc import Iterator
from xml.parsers import expat

from assistant.knowledge.sources import limits, unpacking
from assistant.knowledge.sources.documents import Document
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.syntax import SAVE_AS_RDF, UTF_16_MARKS, too_deep
from assistant.model.progress import Monitor

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_OWL_XML_ROOT = "http://www.w3.org/2002/07/owl# Ontology"
_REFERENCE = re.compile(r"&([^#;&\s]+);")


def checked_blocks(document: Document, monitor: Monitor) -> Iterator[bytes]:
    checker = _Checker(document.name)
    prolog: bytearray | None = bytearray()
    for block in unpacking.blocks(document, monitor, _encoding(document)):
        checker.feed(block)
        if prolog is None:
            yield block
            continue
        prolog += block
        if checker.root_offset is not None:
            # As many lines as before, so that errors are reported in the right place.
            line_ends = b"\n" * prolog.count(b"\n", 0, checker.root_offset)
            yield checker.doctype() + line_ends + prolog[checker.root_offset :]
            prolog = None
    checker.feed(b"")


def _encoding(document: Document) -> str:
    start = unpacking.head(document)
    if start.startswith(UTF_16_MARKS):
        return "utf-16"
    stated = re.match(rb"<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)", start)
    name = stated[1].decode() if stated else "utf-8"
    try:
        "".encode(name).decode(name)
    except LookupError:
        raise SourceError(document.name, f"I do not know the encoding {name}", 1) from None
    # A declaration that reads as ASCII is not in UTF-16, whatever it says.
    return "utf-8-sig" if codecs.lookup(name).name.startswith("utf") else name


class _Checker:
    def __init__(self, name: str) -> None:
        self.root_offset: int | None = None
        self._name = name
        self._depth = 0
        self._namespaces: set[str | None] = set()
        self._entities: dict[str, str] = {}
        self._parser = expat.ParserCreate("utf-8", namespace_separator=" ")
        self._parser.EntityDeclHandler = self._declare
        self._parser.StartNamespaceDeclHandler = lambda _, iri: self._namespaces.add(iri)
        self._parser.StartElementHandler = self._enter_root
        self._parser.EndElementHandler = self._leave

    def feed(self, block: bytes) -> None:
        """An empty block is the end of the file."""
        try:
            self._parser.Parse(block, not block)
        except expat.ExpatError as error:
            cause = f"the XML is broken: {expat.ErrorString(error.code)}"
            raise SourceError(
                self._name, cause if block else "the file is cut short", error.lineno
            ) from error

    def doctype(self) -> bytes:
        declarations = (f'<!ENTITY {name} "{self._expand(name)}">' for name in self._entities)
        return f"<!DOCTYPE RDF [{''.join(declarations)}]>".encode()

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is None:
            raise self._error(f"the entity {name} lies in another file, which I do not fetch")
        if "<" in value:
            raise self._error(f"the entity {name} holds markup, which I cannot read")
        if not is_parameter:
            self._entities[name] = value.replace('"', "&quot;").replace(">", "&gt;")

    def _expand(self, name: str) -> str:
        value = self._entities[name].replace("\n", "&#10;")
        for _ in range(limits.MAX_ENTITY_DEPTH):
            inner = [self._entities.get(each, "") for each in _REFERENCE.findall(value)]
            if len(value) + sum(map(len, inner)) > limits.MAX_ENTITY_LENGTH:
                break
            expanded = _REFERENCE.sub(lambda found: self._entities.get(found[1], found[0]), value)
            if expanded == value:
                return value
            value = expanded
        raise SourceError(
            self._name,
            f"the entity {name} expands past the limit of {limits.MAX_ENTITY_LENGTH:,} "
            f"characters or {limits.MAX_ENTITY_DEPTH} levels",
        )

    def _enter_root(self, element: str, attributes: object) -> None:
        if element == _OWL_XML_ROOT:
            raise self._error(f"it is OWL/XML, not RDF. {SAVE_AS_RDF}")
        if _RDF not in self._namespaces or element.endswith(" html"):
            raise self._error(f"it is XML, but not RDF: it opens with <{element.split()[-1]}>")
        self.doctype()  # refuses entities that are too large, before any is used
        self.root_offset = self._parser.CurrentByteIndex
        self._parser.StartElementHandler = self._enter
        self._enter(element, attributes)

    def _enter(self, _element: str, _attributes: object) -> None:
        self._depth += 1
        if self._depth > limits.MAX_XML_DEPTH:
            raise too_deep(self._name, limits.MAX_XML_DEPTH, self._parser.CurrentLineNumber)

    def _leave(self, _element: str) -> None:
        self._depth -= 1

    def _error(self, cause: str) -> SourceError:
        return SourceError(self._name, cause, self._parser.CurrentLineNumber)
