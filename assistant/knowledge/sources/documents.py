"""Finds the files that a source names."""

import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.source_errors import SourceError
from assistant.model.progress import Monitor

PACKED_SUFFIXES = (".gz", ".bz2", ".xz")
RDF_SUFFIXES = (".ttl", ".nt", ".nq", ".trig", ".rdf", ".owl", ".jsonld")
OTHER_RDF_SUFFIXES = (".turtle", ".ntriples", ".nquads", ".n3", ".rdfs", ".json-ld", ".owx")
SHARED_SUFFIXES = (".xml", ".json")
"""Other programs use these too, so in a folder only the content tells."""
TEXT_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET_SUFFIXES = (".parquet", ".pq")
TABLE_SUFFIXES = TEXT_TABLE_SUFFIXES + WORKBOOK_SUFFIXES + PARQUET_SUFFIXES
DATA_SUFFIXES = RDF_SUFFIXES + OTHER_RDF_SUFFIXES + SHARED_SUFFIXES + TABLE_SUFFIXES
_HIDDEN = (".", "~$", "__MACOSX")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


@dataclass(eq=False)
class Document:
    name: str
    path: Path | None
    inline: bytes = field(default=b"", repr=False)
    """The content, where there is no path."""
    member: zipfile.ZipInfo | None = None
    """Its place in the zip archive at `path`."""
    short_name: str = field(default="", init=False)
    """What replies call it. It does not depend on where the sources lie."""
    digest: str = field(default="", init=False)
    _stamp: tuple[int, int] | None = field(default=None, init=False)

    @property
    def place(self) -> Path | None:
        """Its full path, as if a zip archive were a folder."""
        if not self.path:
            return None
        return self.path.resolve() / (self.member.filename.lstrip("/") if self.member else "")

    @property
    def suffix(self) -> str:
        """Browsers add .txt to what they download, so that is looked behind."""
        if not self.path:
            return ".ttl"
        path = unpacked(Path(self.member.filename) if self.member else self.path)
        inner = Path(path.stem).suffix.lower()
        return (
            inner
            if path.suffix.lower() == ".txt" and inner in DATA_SUFFIXES
            else path.suffix.lower()
        )

    @property
    def is_named_as_table(self) -> bool:
        return self.suffix in TABLE_SUFFIXES

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _reporting(self.name):
            if self.path and self.member:
                with zipfile.ZipFile(self.path) as archive, archive.open(self.member) as file:
                    yield file
            else:
                with self.path.open("rb") if self.path else io.BytesIO(self.inline) as file:
                    yield file

    def size(self) -> int:
        if self.member:
            return self.member.file_size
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


def outgrown(name: str) -> SourceError:
    cause = f"it unpacks to over {limits.MAX_GROWTH} times its size, which is the limit"
    return SourceError(name, cause)


def find_documents(location: str) -> list[Document]:
    """The file itself, or all the files in a folder or a zip archive, to any depth."""
    path = Path(os.path.expanduser(location))  # noqa: PTH111 - Path raises for an unknown user
    with _reporting(location):
        if location and path.is_dir():
            files = sorted(_files_below(path), key=Path.as_posix)
            return [each for file in files for each in _documents_in(str(file), file)]
        if not location or not path.exists():
            raise SourceError(location or '""', "there is no such file or folder")
        if not path.is_file():
            raise SourceError(
                location, "it is a pipe or a device. Save its content to a file first"
            )
        whole = Document(location, path)
        with whole.open() as file:
            is_zip = file.read(4) == b"PK\x03\x04"
    return _members(whole) if is_zip and whole.suffix not in WORKBOOK_SUFFIXES else [whole]


def _files_below(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith(_HIDDEN):
            continue
        if path.is_dir():
            if not path.is_symlink():
                yield from _files_below(path)
        elif not path.is_fifo():
            yield path


def _documents_in(name: str, path: Path) -> list[Document]:
    whole = Document(name, path)
    return _members(whole) if path.suffix.lower() == ".zip" else [whole]


def _members(archive: Document) -> list[Document]:
    with archive.open() as file:
        members = checked_members(archive.name, file)
    if _WORKBOOK_PARTS & {each.filename for each in members}:
        return [archive]
    return [
        Document(f"{archive.name}/{each.filename}", archive.path, member=each)
        for each in sorted(members, key=lambda each: each.filename)
        if not each.is_dir()
        and not any(part.startswith(_HIDDEN) for part in PurePosixPath(each.filename).parts)
    ]


def checked_members(name: str, archive: IO[bytes]) -> list[zipfile.ZipInfo]:
    """A member never unpacks to more than the size that it declares."""
    with _reporting(name), zipfile.ZipFile(archive) as opened:
        members = opened.infolist()
    if limits.outgrown(sum(each.file_size for each in members), archive.seek(0, os.SEEK_END)):
        raise outgrown(name)
    if any(each.flag_bits & 1 for each in members):
        raise SourceError(name, "it is locked with a password. Unpack it first")
    return members


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise SourceError(str(error.filename or name), f"it cannot be read: {cause}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise SourceError(name, f"it is damaged or cut short ({error})") from error
    except NotImplementedError as error:
        raise SourceError(name, f"I cannot unpack it ({error}). Unpack it first") from error
