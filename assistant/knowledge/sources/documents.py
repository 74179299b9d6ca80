"""Finds the files that a source names."""

import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.source_errors import SourceError
from assistant.model.progress import Monitor

PACKED_SUFFIXES = (".gz", ".bz2", ".xz")
RDF_SUFFIXES = (".ttl", ".nt", ".nq", ".trig", ".rdf", ".owl", ".jsonld")
OTHER_RDF_SUFFIXES = (".turtle", ".ntriples", ".nquads", ".n3", ".rdfs", ".json-ld", ".owx")
SHARED_SUFFIXES = (".xml", ".json")
"""Other programs use these too, so in a folder only the content tells."""


@dataclass(eq=False)
class Document:
    name: str
    path: Path | None
    inline: bytes = field(default=b"", repr=False)
    """The content, where there is no path."""
    digest: str = field(default="", init=False)
    _stamp: tuple[int, int] | None = field(default=None, init=False)

    @property
    def suffix(self) -> str:
        return unpacked(self.path).suffix.lower() if self.path else ".ttl"

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with (
            _reporting(self.name),
            self.path.open("rb") if self.path else io.BytesIO(self.inline) as file,
        ):
            yield file

    def size(self) -> int:
        with self.open() as file:
            return file.seek(0, os.SEEK_END)

    def take_digest(self, monitor: Monitor) -> None:
        self._stamp = self._current_stamp()
        size, digest = self.size(), hashlib.sha256()
        if size > limits.MAX_TEXT_BYTES:
            raise too_large(self.name)
        with self.open() as file:
            while block := file.read(1 << 23):
                digest.update(block)
                monitor(f"Checking {Path(self.name).name}", file.tell(), size)
        self.digest = digest.hexdigest()

    def check_unchanged(self) -> None:
        """A file that is still being written may be half a file, and its digest would be wrong."""
        if self._stamp != self._current_stamp():
            raise SourceError(self.name, "it changed while I was reading it. Try again")

    def _current_stamp(self) -> tuple[int, int] | None:
        if not self.path:
            return None
        with _reporting(self.name):
            status = self.path.stat()
        return status.st_size, status.st_mtime_ns


def too_large(name: str) -> SourceError:
    return SourceError(
        name,
        f"it is past the limit of {limits.MAX_TEXT_BYTES // 10**9} GB or {limits.MAX_TRIPLES:,} "
        "triples. Put it in a triple store and give me the URL of its SPARQL endpoint",
    )


def unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in PACKED_SUFFIXES else path


def find_documents(location: str) -> list[Document]:
    """The file itself, or all in a folder and below it that may be RDF, going by their names."""
    path = Path(os.path.expanduser(location))  # noqa: PTH111 - Path raises for an unknown user
    with _reporting(location):
        if location and path.is_dir():
            return [Document(str(each), each) for each in sorted(_files_below(path))]
        if not location or not path.exists():
            raise SourceError(location or '""', "there is no such file or folder")
        if not path.is_file():
            raise SourceError(
                location, "it is a pipe or a device. Save its content to a file first"
            )
    return [Document(location, path)]


def _files_below(folder: Path) -> Iterator[Path]:
    suffixes = RDF_SUFFIXES + OTHER_RDF_SUFFIXES + SHARED_SUFFIXES
    for path in folder.iterdir():
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if path.is_dir():
            if not path.is_symlink():
                yield from _files_below(path)
        elif unpacked(path).suffix.lower() in suffixes and not path.is_fifo():
            yield path


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise SourceError(str(error.filename or name), f"it cannot be read: {cause}") from error
