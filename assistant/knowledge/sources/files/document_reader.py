"""Reads one document whole, or not at all."""

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Self

from assistant.knowledge.sources import limits, unpacking
from assistant.knowledge.sources.documents import Document, too_large
from assistant.knowledge.sources.files import rdfxml
from assistant.knowledge.sources.files.parser_process import ParseJob, Parser
from assistant.knowledge.sources.files.schema_org import with_schema_org
from assistant.knowledge.sources.interning import Batch, Merger, OpenIriError, encode
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.syntax import Syntax, shallow_json, whole_numbers
from assistant.model.progress import Monitor

SPLIT_FROM_BYTES = 1 << 20
_MAX_PIECE_BYTES = 1 << 24
OPENING_BYTES = 1 << 15
_STATEMENT_END = b".\n"


class _BadSplitError(Exception):
    """The pieces of a file would not mean what the whole does."""


class Reader:
    def __init__(self, monitor: Monitor) -> None:
        self._monitor = monitor
        self._parsers = [Parser() for _ in range(min(os.cpu_count() or 1, 4))]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_parsers()

    def read(self, document: Document, job: ParseJob) -> Batch:
        if job.syntax in (Syntax.TURTLE, Syntax.N_QUADS) and document.size() > SPLIT_FROM_BYTES:
            try:
                return _merge(job, self._in_pieces(document, job))
            except _BadSplitError:
                # If the file itself is at fault, reading it in one go finds the line.
                self._stop_parsers()
        try:
            batches = self._parsers[0].n_triples(job, self._blocks(document, job))
            return _merge(job, map(encode, batches))
        except OpenIriError:
            cause = "an IRI lacks its closing '>', or holds a line break or an angle bracket"
            raise SourceError(job.name, cause, self._line_of_open_iri(document)) from None

    def _blocks(self, document: Document, job: ParseJob) -> Iterator[bytes]:
        if job.syntax is Syntax.RDF_XML:
            return rdfxml.checked_blocks(document, self._monitor)
        blocks = unpacking.blocks(document, self._monitor)
        if job.syntax is Syntax.JSON_LD:
            return with_schema_org(shallow_json(job.name, blocks))
        return whole_numbers(job.name, blocks)

    def _in_pieces(self, document: Document, job: ParseJob) -> Iterator[Batch]:
        """Parses on every core.

        Each piece is cut where a statement seems to end, and is given the prefixes of the first.
        The guess is right if every piece parses to its end and leaves the prefixes as they were.
        """
        pieces = _pieces(self._blocks(document, job))
        yield from _parse_piece(self._parsers[0], job, next(pieces), None)
        prelude = self._parsers[0].prelude if job.syntax is Syntax.TURTLE else None
        idle: SimpleQueue[Parser] = SimpleQueue()
        for parser in self._parsers:
            idle.put(parser)

        def parse(piece: bytes) -> list[Batch]:
            parser = idle.get()
            try:
                return _parse_piece(parser, job, piece, prelude)
            finally:
                idle.put(parser)

        pending: deque[Future[list[Batch]]] = deque()
        with ThreadPoolExecutor(len(self._parsers)) as threads:
            for piece in pieces:
                pending.append(threads.submit(parse, piece))
                if len(pending) > len(self._parsers):
                    yield from pending.popleft().result()
        for future in pending:
            yield from future.result()

    def _line_of_open_iri(self, document: Document) -> int | None:
        lines_before = 0
        for block in unpacking.blocks(document, self._monitor):
            if found := re.search(rb'(?m)^[^"\n]*<\w+:[^<>\n]*[<\n]', block):
                return lines_before + block.count(b"\n", 0, found.start()) + 1
            lines_before += block.count(b"\n")
        return None

    def _stop_parsers(self) -> None:
        for parser in self._parsers:
            parser.close()


def _pieces(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The first is short, because the others wait for its prefixes."""
    rest, reach = b"", OPENING_BYTES
    for block in blocks:
        rest += block
        if len(rest) > _MAX_PIECE_BYTES:
            raise _BadSplitError
        while (cut := rest.rfind(_STATEMENT_END, 0, reach)) >= 0:
            cut += len(_STATEMENT_END)
            yield rest[:cut]
            rest, reach = rest[cut:], _MAX_PIECE_BYTES
        reach = _MAX_PIECE_BYTES
    yield rest


def _parse_piece(parser: Parser, job: ParseJob, piece: bytes, prelude: bytes | None) -> list[Batch]:
    try:
        batches = [encode(each) for each in parser.n_triples(job, [(prelude or b"") + piece])]
    except (SourceError, OpenIriError) as error:
        parser.close()
        raise _BadSplitError from error
    if prelude not in (None, parser.prelude):
        raise _BadSplitError
    return batches


def _merge(job: ParseJob, batches: Iterable[Batch]) -> Batch:
    merger = Merger()
    for batch in batches:
        merger.add(batch)
        if merger.size > limits.MAX_TRIPLES:
            raise too_large(job.name)
    return merger.finish()
