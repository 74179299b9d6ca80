"""Reads documents into one store, through the cache."""

import hashlib
import os
from collections.abc import Sequence
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.sources.documents import Document, unpacked
from assistant.knowledge.sources.files import graph_cache
from assistant.knowledge.sources.files.document_reader import Reader
from assistant.knowledge.sources.files.file_relations import FileRelations
from assistant.knowledge.sources.files.graph_cache import Entry
from assistant.knowledge.sources.files.parser_process import ParseJob
from assistant.knowledge.sources.interning import Batch, Merger, rename_blank_nodes
from assistant.knowledge.sources.memory_store import store_of
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.syntax import Syntax, recognise
from assistant.knowledge.store.arrow_columns import scalar, strings, to_arrow, to_mask
from assistant.knowledge.store.integer_sets import distinct
from assistant.knowledge.store.interface import TYPING, Codes, Triples
from assistant.knowledge.store.literals import spelt_literals
from assistant.knowledge.store.rdf_terms import common_start
from assistant.model.progress import Monitor
from assistant.model.source import FILE_PROPERTY

_CACHE_FORMAT = 5
"""To be raised whenever the same files would be read differently."""
_ROOT = "file:///"
_STUDY = "<https://w3id.org/ontocause#Study>"
_EXPORTED_NODE = "<urn:ontocause:study:"


def read_documents(documents: Sequence[Document], graph: str | None, monitor: Monitor) -> Entry:
    jobs = [
        ParseJob(each.name, syntax := recognise(each), base, graph if syntax.has_graphs else None)
        for each, base in zip(documents, _bases(documents), strict=True)
    ]
    content = [(each.digest, job.syntax.value) for each, job in zip(documents, jobs, strict=True)]
    if len(documents) > 1:  # their names may become values
        content += [(each.short_name, "") for each in documents]
    # Where a file lies matters only if it has relative IRIs.
    anywhere, here = _key(graph, content), _key(graph, content, [job.base for job in jobs])
    if entry := graph_cache.recall(anywhere) or graph_cache.recall(here):
        return entry
    entry = _parse(documents, jobs, graph, monitor)
    if len(entry.store.triples.subjects):
        relative = pc.match_substring(entry.store.terms, "<file:").true_count
        graph_cache.keep(here if relative else anywhere, entry)
    pa.default_memory_pool().release_unused()
    return entry


def _parse(
    documents: Sequence[Document], jobs: Sequence[ParseJob], graph: str | None, monitor: Monitor
) -> Entry:
    merger, findings, graph_found, sizes = Merger(), [], False, []
    with Reader(monitor) as reader:
        for position, (document, job) in enumerate(zip(documents, jobs, strict=True)):
            batch = reader.read(document, job)
            document.check_unchanged()
            _check_holds_data(job, batch)
            if job.graph and len(batch.terms):
                graph_found = True
            if len(studies := _studies(batch)):
                findings.append(position)
                batch = _without_findings(batch, studies)
            merger.add(rename_blank_nodes(batch, f"n{merger.size}_"))
            sizes.append(len(batch.triples.subjects))
    if graph and not graph_found:
        names = ", ".join(job.name for job in jobs[:3])
        raise SourceError(names, f"there are no triples in a graph named {graph}")
    monitor("Indexing the graph")
    whole = merger.finish()
    if np.count_nonzero(sizes) < 2:
        return Entry(store_of([whole]), tuple(findings), (), ())
    relations = FileRelations(whole, sizes)
    nodes, files = relations.stacked_cases()
    store = store_of([whole, _origins(whole.terms.take(to_arrow(nodes)), files, documents)])
    stacked, unlinked = distinct(files).tolist(), relations.unlinked(findings)
    return Entry(store, tuple(findings), tuple(stacked), tuple(unlinked))


def _origins(nodes: pa.Array, files: Codes, documents: Sequence[Document]) -> Batch:
    names = strings([each.short_name.encode(errors="replace") for each in documents])
    terms = pa.concat_arrays([nodes, spelt_literals(names), strings([FILE_PROPERTY.encode()])])
    rows = np.arange(len(nodes), dtype=np.int32)
    return Batch(terms, Triples(rows, np.full_like(rows, len(terms) - 1), len(nodes) + files))


def _check_holds_data(job: ParseJob, batch: Batch) -> None:
    if job.syntax is Syntax.JSON_LD and len(batch.terms):
        predicates = batch.terms.take(to_arrow(distinct(batch.triples.predicates)))
        if not pc.match_substring(predicates, ":").true_count:
            raise SourceError(job.name, "JSON is RDF only with a JSON-LD @context, and it has none")
    if not len(batch.terms) and not job.graph:
        raise SourceError(job.name, "it holds no triples")


def _studies(batch: Batch) -> Codes:
    subjects, predicates, objects = batch.triples
    is_a, study = (pc.index(batch.terms, scalar(term)).as_py() for term in (TYPING[0], _STUDY))
    studies: Codes = subjects[(predicates == is_a) & (objects == study)]
    return studies


def _without_findings(batch: Batch, studies: Codes) -> Batch:
    """Findings may have been appended to the data, so the rest of the file is kept."""
    exported = to_mask(pc.starts_with(batch.terms, _EXPORTED_NODE))
    subjects = batch.triples.subjects
    return Batch(batch.terms, batch.triples.pick(~exported[subjects] & ~np.isin(subjects, studies)))


def _bases(documents: Sequence[Document]) -> list[str]:
    """As if the folder that holds them all were the root: moving it then changes no IRI."""
    paths = [unpacked(each.place).parts if each.place else () for each in documents]
    # Files on two drives of Windows have no folder in common.
    shared = common_start([parts[:-1] for parts in paths if parts])
    return [_ROOT + quote(os.fsencode("/".join(parts[shared:]))) for parts in paths]


def _key(*parts: object) -> str:
    return hashlib.sha256(ascii((_CACHE_FORMAT, parts)).encode()).hexdigest()
