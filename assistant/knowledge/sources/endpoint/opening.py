"""Finds out what kind of server an endpoint is, and which of its graphs hold the data."""

import hashlib
import math
from dataclasses import replace

import numpy as np

from assistant.knowledge.sources.endpoint.client import Client, RejectedQueryError, setting
from assistant.knowledge.sources.endpoint.dataset import Dataset, distinct_rows, is_askable
from assistant.knowledge.sources.endpoint.endpoint_store import EndpointStore
from assistant.knowledge.sources.endpoint.remote import Remote
from assistant.knowledge.sources.endpoint.sparql_results import quoted
from assistant.knowledge.sources.interning import Batch, Merger, rename_blank_nodes, sort_distinct
from assistant.knowledge.sources.memory_store import MemoryStore
from assistant.knowledge.store.arrow_columns import strings, to_numpy
from assistant.knowledge.store.interface import Triples
from assistant.model.progress import Monitor
from assistant.model.source import Fingerprint

UNIT_LIMIT = 50_000
_VIRTUOSO_GRAPH = "<http://www.openlinksw.com/schemas/virtrdf#>"
_SYSTEM_GRAPHS = (
    "^(http://www[.]openlinksw[.]com/schemas/|http://www[.]w3[.]org/(ns/ldp|2002/07/owl)#$"
    "|https?://(localhost(:[0-9]+)?|localuriqaserver)/(sparql|DAV/?)$"
    "|urn:(core:services:sparql|activitystreams-owl:map)$|virtrdf-label$|facets$|b3s(ifp|onto)$)"
)


def open_endpoint(
    address: str, graph: str | None, local: MemoryStore, monitor: Monitor
) -> tuple[EndpointStore, Fingerprint]:
    """The digest covers how many triples each property has: hashing them all would mean a dump."""
    unit_limit = math.ceil(setting("ONTOCAUSE_SPARQL_UNITS", UNIT_LIMIT))
    client = Client(address, monitor)
    graph = graph or client.url.params.get("default-graph-uri")
    client.url = client.url.copy_remove_param("default-graph-uri")
    dataset = _find_dataset(client, graph)
    remote = Remote(dataset)
    counts = sorted(remote.predicate_counts.items())
    if not counts:
        raise client.error("the endpoint holds no triples" + (f" in {graph}" if graph else ""))
    if not dataset.is_virtuoso and not _keeps_labels(dataset):
        local = _with_blank_triples(local, dataset)
        remote = Remote(replace(dataset, without_blank_nodes=True))
    digest = hashlib.sha256(ascii(counts).encode()).hexdigest()
    return EndpointStore(remote, local, unit_limit), Fingerprint(client.location, digest)


def _find_dataset(client: Client, graph: str | None) -> Dataset:
    if graph and not is_askable(f"<{graph}>"):
        raise client.error(f"the name of a graph is a full IRI, which {graph} is not")
    plain = Dataset(client)
    has_default = bool(plain.peek(("s",), "?s ?p ?o", "LIMIT 1"))
    try:
        is_virtuoso = bool(plain.peek(("s",), f"GRAPH {_VIRTUOSO_GRAPH} {{ ?s ?p ?o }}", "LIMIT 1"))
    except RejectedQueryError:
        if graph:
            raise
        return plain  # a store of triples only, which knows no graphs
    if graph:
        return Dataset(client, f"FROM <{graph}>", is_virtuoso=is_virtuoso)
    return _virtuoso_dataset(plain) if is_virtuoso else _standard_dataset(plain, has_default)


def _standard_dataset(plain: Dataset, has_default: bool) -> Dataset:
    """The default graph and all named ones, just as a file's graphs are merged."""
    graphs = plain.peek(("g",), distinct_rows(("g",), "GRAPH ?g { ?s ?p ?o }"), "LIMIT 2")
    if not graphs:
        return plain
    return replace(plain, named_graphs_too=True, has_repeats=has_default or len(graphs) > 1)


def _virtuoso_dataset(plain: Dataset) -> Dataset:
    """Its default graph is the union of all, those that describe the server among them."""
    graphs = distinct_rows(("g",), "GRAPH ?g { ?s ?p ?o }")
    system = plain.select(("g",), f"{graphs} FILTER(REGEX(STR(?g), {quoted(_SYSTEM_GRAPHS)}))")
    clauses = " ".join(f"NOT FROM {graph}" for (graph,) in system if is_askable(graph))
    has_repeats = plain.count(("g",), graphs) > len(system) + 1
    return replace(plain, clauses=clauses, has_repeats=has_repeats, is_virtuoso=True)


def _keeps_labels(dataset: Dataset) -> bool:
    """Whether a blank node has the same label in every answer. The standard does not promise it."""
    triple = dataset.triple("s", "p", "o")
    either = f"{{ {triple} FILTER(isBlank(?s)) BIND(?s AS ?b) }} UNION "
    either += f"{{ {triple} FILTER(isBlank(?o)) BIND(?o AS ?b) }}"
    blanks = distinct_rows(("b",), either)
    first_two = dataset.peek(("b",), blanks, "LIMIT 2")
    if not first_two:
        return True
    return len(first_two) == 2 and first_two[1:] == dataset.peek(("b",), blanks, "LIMIT 1 OFFSET 1")


def _with_blank_triples(local: MemoryStore, dataset: Dataset) -> MemoryStore:
    """Labels hold within one answer at least, so all the triples that have one come in one."""
    where = f"{dataset.triple('s', 'p', 'o')} FILTER(isBlank(?s) || isBlank(?o))"
    rows = dataset.select_at_once(("s", "p", "o"), where)
    coded = strings([term.encode() for row in rows for term in row]).dictionary_encode()
    columns = np.reshape(to_numpy(coded.indices), (-1, 3)).T
    merger = Merger()
    merger.add(Batch(local.terms, local.triples))
    merger.add(rename_blank_nodes(Batch(coded.dictionary, Triples(*columns)), "remote"))
    whole = merger.finish()
    return MemoryStore(whole.terms, sort_distinct(whole.triples))
