"""Reads documents into one store, through the cache."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.sources import cache
from assistant.knowledge.sources.arrow import scalar
from assistant.knowledge.sources.cache import Entry
from assistant.knowledge.sources.columns import Batch, Merger, rename_blank_nodes, sort_distinct
from assistant.knowledge.sources.documents import Document, FileError, unpacked
from assistant.knowledge.sources.memory import MemoryStore
from assistant.knowledge.sources.parser import Job
from assistant.knowledge.sources.reading import Reader
from assistant.knowledge.sources.syntax import Syntax, recognise
from assistant.model.progress import Monitor

_CACHE_FORMAT = 1
"""To be raised whenever the same files would be read differently."""
_ROOT = "file:///"
_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
_STUDY = "<https://w3id.org/ontocause#Study>"


def read_documents(documents: Sequence[Document], graph: str | None, monitor: Monitor) -> Entry:
    jobs = [
        Job(document.name, recognise(document), base, graph)
        for document, base in zip(documents, _bases(documents), strict=True)
    ]
    content = [(each.digest, job.syntax.value) for each, job in zip(documents, jobs, strict=True)]
    # Where a file lies matters only if it has relative IRIs.
    anywhere, here = _key(graph, content), _key(graph, content, [job.base for job in jobs])
    if entry := cache.recall(anywhere) or cache.recall(here):
        return entry
    entry = _parse(documents, jobs, monitor)
    if len(entry.store.terms):
        relative = pc.match_substring(entry.store.terms, "<file:").true_count
        cache.keep(here if relative else anywhere, entry)
    pa.default_memory_pool().release_unused()
    return entry


def _parse(documents: Sequence[Document], jobs: Sequence[Job], monitor: Monitor) -> Entry:
    merger, findings = Merger(), []
    with Reader(monitor) as reader:
        for position, (document, job) in enumerate(zip(documents, jobs, strict=True)):
            batch = reader.read(document, job)
            document.check_unchanged()
            if _is_findings(batch):
                findings.append(position)
            elif len(batch.terms):
                merger.add(rename_blank_nodes(batch, f"f{position - len(findings)}b"))
            elif not job.graph:
                raise _no_triples(job)
    monitor("Indexing the graph")
    whole = merger.finish()
    return Entry(MemoryStore(whole.terms, sort_distinct(whole.triples)), tuple(findings))


def _no_triples(job: Job) -> FileError:
    hint = ". JSON is RDF only with a JSON-LD @context that gives each key an IRI"
    return FileError(job.name, f"it holds no triples{hint if job.syntax is Syntax.JSON_LD else ''}")


def _is_findings(batch: Batch) -> bool:
    study = pc.index(batch.terms, scalar(_STUDY)).as_py()
    if study < 0:
        return False
    _, predicates, objects = batch.triples
    return pc.index(batch.terms, scalar(_TYPE)).as_py() in predicates[objects == study]


def _bases(documents: Sequence[Document]) -> list[str]:
    """As if the folder that holds them all were the root: moving it then changes no IRI."""
    paths = [unpacked(each.path.resolve()) if each.path else None for each in documents]
    folders = [path.parent for path in paths if path]
    root = Path(os.path.commonpath(folders) if folders else "")
    return [
        _ROOT + (quote(os.fsencode(path.relative_to(root).as_posix())) if path else "")
        for path in paths
    ]


def _key(*parts: object) -> str:
    return hashlib.sha256(ascii((_CACHE_FORMAT, parts)).encode()).hexdigest()
