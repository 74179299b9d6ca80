"""Opens the sources that the expert named."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

from assistant.knowledge.sources.documents import RDF_SUFFIXES, Document, find_documents
from assistant.knowledge.sources.files.file_store import read_documents
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.syntax import belongs_to_graph, recognise
from assistant.knowledge.store.interface import Loaded, Store
from assistant.model.errors import InputError
from assistant.model.progress import Monitor, unwatched
from assistant.model.source import Fingerprint, InlineSource


def load(
    sources: Sequence[str | InlineSource], monitor: Monitor = unwatched, graph: str | None = None
) -> Loaded:
    """Joins files, folders and at most one SPARQL endpoint into one store.

    `graph` picks a named graph of the endpoint or, without one, of the files that have graphs.
    """
    if not sources:
        raise InputError("Name a file, a folder or a SPARQL endpoint to open.")
    addresses = list(
        dict.fromkeys(each for each in sources if isinstance(each, str) and _is_url(each))
    )
    if len(addresses) > 1:
        raise InputError("I can open one SPARQL endpoint at a time, with any files beside it.")
    found = {source: _documents(source, monitor) for source in sources if source not in addresses}
    documents = _once_each(each for group in found.values() for each in group)
    local, findings = read_documents(documents, None if addresses else graph, monitor)
    fingerprints = {source: _fingerprint(source, group) for source, group in found.items()}
    names = ", ".join(each.location for each in fingerprints.values())
    store: Store = replace(local, origin=names)
    if addresses:
        from assistant.knowledge.sources.endpoint import open_endpoint  # slow to import

        store, fingerprints[addresses[0]] = open_endpoint(addresses[0], graph, local, monitor)
        store.report_to(unwatched)
    elif not local.predicate_counts():
        raise SourceError(names, "these are exported findings. Name the data as well")
    return Loaded(
        store,
        tuple(fingerprints[source] for source in sources),
        tuple(each.path for each in documents if each.path),
        tuple(path for position in findings if (path := documents[position].path)),
    )


def _is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def _documents(source: str | InlineSource, monitor: Monitor) -> list[Document]:
    if isinstance(source, InlineSource):
        documents = [Document(source.name, None, source.turtle)]
    else:
        documents = [
            each for each in find_documents(source) if each.name == source or belongs_to_graph(each)
        ]
        if not documents:
            raise SourceError(source, f"the folder holds no RDF files ({', '.join(RDF_SUFFIXES)})")
    for document in documents:
        recognise(document)  # so that a huge file of another kind is refused at once
        document.take_digest(monitor)
    return documents


def _once_each(documents: Iterable[Document]) -> list[Document]:
    """Reading a file twice would double the cases that are blank nodes."""
    return list({each.path.resolve() if each.path else each: each for each in documents}.values())


def _fingerprint(source: str | InlineSource, documents: Sequence[Document]) -> Fingerprint:
    location = source.name if isinstance(source, InlineSource) else source
    digests = sorted(each.digest for each in documents)
    if len(digests) == 1:
        return Fingerprint(location, digests[0])
    return Fingerprint(location, hashlib.sha256(" ".join(digests).encode()).hexdigest())
