"""A process of its own that rewrites RDF of any syntax as N-Triples.

In a thread, pyoxigraph would wait for the GIL after every triple, and some nested input overflows
its stack. This file is run as a script and imports nothing of the package, so that it starts fast.

All messages are pickled. The parent sends the arguments of `convert`. It then gets pairs of a kind
and a value: any number of TRIPLES and of MORE, which it answers with a block of text (an empty one
at the end), and at last DONE or FAILED.
"""

import io
import pickle
import signal
import sys
from contextlib import suppress
from operator import attrgetter

from pyoxigraph import RdfFormat, parse, serialize

TRIPLES, MORE, DONE, FAILED = range(4)
_BATCH_SIZE = 1 << 23


def _send(kind: int, value: object) -> None:
    pickle.dump((kind, value), sys.stdout.buffer)
    sys.stdout.buffer.flush()


class _Input(io.RawIOBase):
    def __init__(self, by_line: bool) -> None:
        self._by_line = by_line
        self._block = b""
        self._rest = io.BytesIO()
        self._lines_before = 0

    def read(self, size: int = -1) -> bytes:
        read = self._rest.readline if self._by_line else self._rest.read
        if data := read(size):
            return data
        _send(MORE, None)
        self._lines_before += self._block.count(b"\n")
        self._block = pickle.load(sys.stdin.buffer)
        self._rest = io.BytesIO(self._block)
        return self.read(size) if self._block else b""

    def line(self) -> int | None:
        """The line that the parser has reached, if it is fed by line."""
        reached = self._block.count(b"\n", 0, max(self._rest.tell() - 1, 0))
        return self._lines_before + reached + 1 if self._by_line else None


class _Output(io.BytesIO):
    def write(self, data: bytes) -> int:  # type: ignore[override]
        super().write(data)
        if self.tell() > _BATCH_SIZE and b"\n" in data:
            self.send_lines()
        return len(data)

    def send_lines(self) -> None:
        text = self.getvalue()
        end = text.rfind(b"\n") + 1
        self.__init__()  # type: ignore[misc]
        super().write(text[end:])
        if end:
            _send(TRIPLES, text[:end])


def convert(suffix: str, base: str, graph: str | None) -> None:
    syntax = RdfFormat.from_extension(suffix)
    assert syntax is not None
    # The RDF/XML parser does not say where it failed.
    text, output = _Input(by_line=syntax == RdfFormat.RDF_XML), _Output()
    try:
        # Lenient, because real graphs have IRIs with spaces in them.
        quads = parse(text, syntax, base_iri=base, lenient=True)  # type: ignore[arg-type]
        if syntax.supports_datasets:
            wanted = (q for q in quads if str(q.graph_name) == f"<{graph}>") if graph else quads
            serialize(map(attrgetter("triple"), wanted), output, RdfFormat.N_TRIPLES)
        else:
            serialize(quads, output, RdfFormat.N_TRIPLES)
    except SyntaxError as error:
        _send(FAILED, (error.msg, error.lineno or text.line()))
    except (MemoryError, ValueError) as error:
        _send(FAILED, (str(error), text.line()))
    else:
        output.send_lines()
        _send(DONE, (quads.base_iri, quads.prefixes))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, BrokenPipeError):
        while True:
            convert(*pickle.load(sys.stdin.buffer))
