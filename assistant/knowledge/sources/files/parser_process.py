"""Drives a worker process, and puts its complaints into plain words."""

import pickle
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.files import parser_worker
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.syntax import Syntax

_TITLES = dict(zip(Syntax, ("Turtle", "TriG", "N-Quads", "RDF/XML", "JSON-LD"), strict=True))
_CUT_SHORT = "the file is cut short, or a quote or bracket is left open"
_PLAIN_CAUSES = {
    r"Unexpected end|end of file": _CUT_SHORT,
    r"LoadDocumentCallback|remote context": (
        "its JSON-LD @context lies in another document, which I do not fetch. "
        "Paste that context into the file in place of its address"
    ),
    r"buffer maximal size": "a value is past the limit of 16 MB, or a quote is left open",
}


@dataclass(frozen=True)
class ParseJob:
    name: str
    syntax: Syntax
    base: str
    graph: str | None


class Parser:
    """Parses one text after another. The process starts with the first and ends with `close`."""

    def __init__(self) -> None:
        self.prelude = b""
        """The base and the prefixes in force at the end of the last text, as Turtle."""
        self._process: subprocess.Popen[bytes] | None = None

    def n_triples(self, job: ParseJob, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """Batches of whole lines."""
        unread = iter(blocks)
        size_in = size_out = 0
        block = None
        self._send((job.syntax.value, job.base, job.graph))
        while True:
            kind, value = self._receive(job)
            if kind == parser_worker.MORE:
                block = next(unread, b"")
                size_in += len(block)
                self._send(block)
            elif kind == parser_worker.TRIPLES:
                size_out += len(value)
                _check_growth(job, size_in, size_out)
                yield value
            elif kind == parser_worker.FAILED:
                message, line = value
                # Only an unfinished JSON text makes the parser ask for more and then fail.
                cut_short = job.syntax is Syntax.JSON_LD and block == b""
                raise SourceError(job.name, _CUT_SHORT if cut_short else _cause(job, message), line)
            else:
                self.prelude = _prelude(*value)
                return

    def close(self) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._process:
                self._process.kill()
        self._process = None

    def _send(self, message: object) -> None:
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", parser_worker.__file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pipesize=1 << 20,
        )
        assert self._process.stdin
        with suppress(BrokenPipeError):  # `_receive` reports it
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()

    def _receive(self, job: ParseJob) -> Any:
        assert self._process and self._process.stdout
        try:
            return pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError) as error:
            cause = "the parser gave up: the file is nested too deeply, or memory ran out"
            raise SourceError(job.name, cause) from error


def _check_growth(job: ParseJob, size_in: int, size_out: int) -> None:
    if limits.outgrown(size_out, size_in):
        cause = f"its prefixes or entities expand it over {limits.MAX_GROWTH} times, the limit"
        raise SourceError(job.name, cause)


def _prelude(base: str | None, prefixes: dict[str, str]) -> bytes:
    lines = [f"@prefix {name}: <{iri}> .\n" for name, iri in sorted(prefixes.items())]
    return "".join([f"@base <{base}> .\n", *lines]).encode()


def _cause(job: ParseJob, message: str) -> str:
    for pattern, plain in _PLAIN_CAUSES.items():
        if re.search(pattern, message):
            return plain
    detail = re.sub(r"^Parser error [^:]*: ", "", message)[:200]
    return f"this is not valid {_TITLES[job.syntax]}: {detail}"
