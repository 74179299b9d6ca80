"""Sorts the files of a source into RDF, tables and those that are not read."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from assistant.knowledge.sources.documents import Document, find_documents
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.syntax import TableFormat, holds_data, recognise, table_format
from assistant.model.progress import Monitor
from assistant.model.replies.reply import Reply
from assistant.model.source import Fingerprint, InlineSource, InlineTable, NotRead, Source, Unread

if TYPE_CHECKING:
    from assistant.knowledge.sources.tables.source_table import SourceTable


@dataclass
class Contents:
    location: str
    graphs: list[Document] = field(default_factory=list)
    """Still to be parsed."""
    tables: list["SourceTable"] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)
    remarks: list[Reply] = field(default_factory=list)

    @property
    def short_name(self) -> str:
        return PurePath(self.location).name or self.location

    @property
    def fingerprint(self) -> Fingerprint:
        if len(self.digests) == 1:
            return Fingerprint(self.location, self.digests[0])
        joined = " ".join(sorted(self.digests))
        return Fingerprint(self.location, hashlib.sha256(joined.encode()).hexdigest())


class SourceOpener:
    """Takes each file once: reading one twice would double the cases that have no IRI."""

    def __init__(self, monitor: Monitor) -> None:
        self._monitor = monitor
        self._places: set[Path] = set()
        self._names: set[str] = set()

    def open(self, source: Source) -> Contents:
        if isinstance(source, InlineTable):
            from assistant.knowledge.sources.tables.table_reading import read_inline

            table, remarks = read_inline(source, self._unused(PurePath(source.name), 1))
            return Contents(source.name, [], [table], [], [table.digest], remarks)
        if isinstance(source, InlineSource):
            return self._sort(source.name, [Document(source.name, None, source.turtle)])
        return self._sort(source, find_documents(source))

    def _sort(self, location: str, documents: list[Document]) -> Contents:
        contents = Contents(location)
        wanted, others = [], []
        for document in documents:
            inside = PurePath(document.name).parts[len(PurePath(location).parts) :]
            if inside and not holds_data(document):
                others.append("/".join(inside))
            else:
                wanted.append((document, len(inside) or 1))
        if not wanted:
            cause = "it holds no RDF files (.ttl, .rdf, .jsonld …) and no tables (.csv, .xlsx …)"
            raise SourceError(location, cause)
        if others:
            contents.remarks.append(NotRead(tuple(others), Unread.OTHER_KIND))
        # Tables come last: one that cannot be read does not keep a folder of RDF from opening.
        for document, depth in sorted(wanted, key=lambda each: each[0].is_named_as_table):
            try:
                self._take(document, depth, contents)
            except SourceError as error:
                if not (contents.graphs and document.is_named_as_table):
                    raise
                contents.remarks.append(NotRead((PurePath(document.name).name,), error.cause))
        return contents

    def _take(self, document: Document, depth: int, contents: Contents) -> None:
        kind = table_format(document)
        if kind is None:
            recognise(document)  # so that a huge file of another kind is refused at once
        document.take_digest(self._monitor)
        contents.digests.append(document.digest)
        contents.files += [document.path] if document.path else []
        if document.place in self._places:
            return
        self._places.update([document.place] if document.place else [])
        document.short_name = self._unused(document.place or PurePath(document.name), depth)
        if kind is None:
            contents.graphs.append(document)
        else:
            self._take_tables(document, kind, contents)

    def _take_tables(self, document: Document, kind: TableFormat, contents: Contents) -> None:
        from assistant.knowledge.sources.tables.table_reading import read_tables

        tables, remarks = read_tables(document, kind, self._monitor)
        contents.tables += tables
        contents.remarks += remarks

    def _unused(self, path: PurePath, depth: int) -> str:
        """The last parts of a path, as few as tell it from those of the earlier files."""
        endings = ("/".join(path.parts[-size:]) for size in range(depth, len(path.parts) + 1))
        numbered = f"{path.name} {len(self._names) + 1}"
        name = next((each for each in endings if each not in self._names), numbered)
        self._names.add(name)
        return name
