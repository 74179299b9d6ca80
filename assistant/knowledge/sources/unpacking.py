"""Unpacks a document and hands out its text a block at a time."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.documents import TEXT_TABLE_SUFFIXES, Document, outgrown, too_large
from assistant.knowledge.sources.source_errors import SourceError
from assistant.model.progress import Monitor

BLOCK_SIZE = 1 << 20
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


def head(document: Document) -> bytes:
    with _unpacking(document) as (_, stream):
        return stream.read(1 << 16)


def blocks(document: Document, monitor: Monitor, encoding: str = "utf-8-sig") -> Iterator[bytes]:
    """UTF-8 with plain line ends."""
    size, total, line = document.size(), 0, 1
    with _unpacking(document) as (file, stream):
        # Stray bytes are let through at first, so that their line can be counted.
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        while block := text.read(BLOCK_SIZE):
            total += len(block)
            if total > limits.MAX_TEXT_BYTES:
                raise too_large(document.name)
            if limits.outgrown(total, file.tell()):
                raise outgrown(document.name)
            monitor(f"Reading {Path(document.name).name}", file.tell(), size)
            try:
                encoded = block.encode()
            except UnicodeEncodeError as error:
                line += block.count("\n", 0, error.start)
                raise SourceError(document.name, _not_utf_8(document), line) from None
            line += encoded.count(b"\n")
            yield encoded


def _not_utf_8(document: Document) -> str:
    if document.suffix in TEXT_TABLE_SUFFIXES:
        return 'its encoding is not UTF-8. Save it as "CSV UTF-8", or give me the workbook itself'
    return "this is not UTF-8 text. Save the file as UTF-8"


@contextmanager
def _unpacking(document: Document) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    with document.open() as file:
        magic = file.read(5)
        file.seek(0)
        unpack = next((each for key, each in _UNPACKERS.items() if magic.startswith(key)), None)
        try:
            yield file, unpack(file) if unpack else file
        except EOFError as error:
            raise SourceError(document.name, "the compressed file is cut short") from error
        except (gzip.BadGzipFile, zlib.error, lzma.LZMAError) as error:
            raise SourceError(document.name, f"the compressed file is damaged ({error})") from error
        except UnicodeError as error:
            raise SourceError(document.name, "it is not in the encoding that it states") from error
