"""Opens the sources that the expert named."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from assistant.knowledge.sources.files.file_store import read_documents
from assistant.knowledge.sources.interning import Batch
from assistant.knowledge.sources.memory_store import MemoryStore, store_of
from assistant.knowledge.sources.source_contents import Contents, SourceOpener
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.store.interface import Loaded
from assistant.model.errors import InputError
from assistant.model.progress import Monitor, unwatched
from assistant.model.replies.reply import Reply
from assistant.model.source import NotRead, Source, Stacked, Unlinked, is_url


def load(
    sources: Sequence[Source],
    monitor: Monitor = unwatched,
    graph: str | None = None,
    unit: str | None = None,
    join_on: Mapping[str, str] | None = None,
) -> Loaded:
    """Joins files, folders, tables and at most one SPARQL endpoint into one store.

    `graph` picks a named graph of the endpoint or, without one, of the files that have graphs.
    `unit` is the class whose members, with what lies around them, are fetched from the endpoint.
    `join_on` answers AmbiguousJoinError: for a table's name a heading, or "" for no join.
    """
    if not sources:
        raise InputError("Name a file, a folder or a SPARQL endpoint to open.")
    addresses = list(
        dict.fromkeys(each for each in sources if isinstance(each, str) and is_url(each))
    )
    if len(addresses) > 1:
        raise InputError("I can open one SPARQL endpoint at a time, with any files beside it.")
    opener = SourceOpener(monitor)
    found = {each: opener.open(each) for each in dict.fromkeys(sources) if each not in addresses}
    fingerprints = {source: contents.fingerprint for source, contents in found.items()}
    remarks = [each for contents in found.values() for each in contents.remarks]
    documents = [each for contents in found.values() for each in contents.graphs]
    entry = read_documents(documents, None if addresses else graph, monitor)
    for remark, positions in ((Stacked, entry.stacked), (Unlinked, entry.unlinked)):
        if positions and not (addresses and remark is Unlinked):
            remarks.append(remark(tuple(documents[each].short_name for each in positions)))
    findings = [documents[each] for each in entry.findings]
    if zipped := tuple(each.short_name for each in findings if each.member):
        remarks.append(NotRead(zipped, "exported findings count only once they are unpacked"))
    graph_names = [each.short_name for each in found.values() if each.graphs]
    store = replace(entry.store, origin=", ".join(graph_names))
    if addresses:
        from assistant.knowledge.sources.endpoint import open_endpoint  # slow to import

        store, fingerprint, said = open_endpoint(addresses[0], graph, unit, store, monitor)
        fingerprints[addresses[0]] = fingerprint
        remarks += said
    if any(each.tables for each in found.values()):
        in_order = [found.get(each) for each in dict.fromkeys(sources)]
        store, said = _with_tables(store, in_order, join_on or {}, monitor)
        remarks += said
    names = ", ".join(each.location for each in fingerprints.values())
    if not store.predicate_counts():
        raise SourceError(names, "these are exported findings. Name the data as well")
    return Loaded(
        replace(store, origin=names),
        tuple(fingerprints[source] for source in sources),
        tuple(dict.fromkeys(path for each in found.values() for path in each.files)),
        tuple(each.path for each in findings if each.path and not each.member),
        tuple(remarks),
    )


def _with_tables(
    graph: MemoryStore,
    sources: Sequence[Contents | None],
    join_on: Mapping[str, str],
    monitor: Monitor,
) -> tuple[MemoryStore, list[Reply]]:
    """None among the sources is the endpoint."""
    from assistant.knowledge.sources.tables.joining import Joiner  # only tables need these
    from assistant.knowledge.sources.tables.stacking import stack_alike

    tables, remarks = stack_alike([table for each in sources if each for table in each.tables])
    first_graph = next((at for at, each in enumerate(sources) if not each or each.graphs), 0)
    homes = {table.name: at for at, each in enumerate(sources) if each for table in each.tables}
    joiner = Joiner(graph, join_on)
    for table in tables:
        monitor(f"Reading {table.name}")
        home = sources[homes[table.name]]
        lies_among_graphs = bool(home and home.graphs and len(graph.triples.subjects))
        joiner.add(table, homes[table.name] < first_graph, only_if_linked=lies_among_graphs)
    batches, joins = joiner.finish()
    whole = store_of([Batch(graph.terms, graph.triples), *batches])
    return replace(whole, unit_limit=graph.unit_limit), remarks + joins
