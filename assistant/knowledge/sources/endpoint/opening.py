"""Finds out what kind of server an endpoint is, and fetches all its data or those of one class."""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.endpoint.client import (
    Client,
    RejectedQueryError,
    setting,
)
from assistant.knowledge.sources.endpoint.dataset import (
    SPO,
    Dataset,
    distinct_rows,
    is_askable,
    values,
)
from assistant.knowledge.sources.endpoint.members import (
    find_members,
    local_subjects,
    with_subclasses,
)
from assistant.knowledge.sources.endpoint.node_routes import Leg, NodeRoutes, Route
from assistant.knowledge.sources.endpoint.sparql_results import Row, quoted
from assistant.knowledge.sources.endpoint.surroundings import Surroundings
from assistant.knowledge.sources.interning import Batch, rename_blank_nodes
from assistant.knowledge.sources.memory_store import MemoryStore, store_of
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.store.arrow_columns import strings, to_numpy
from assistant.knowledge.store.interface import TYPING, Triples
from assistant.knowledge.store.rdf_terms import local_name
from assistant.model.progress import Monitor
from assistant.model.replies.reply import Reply
from assistant.model.source import EndpointSampled, Fingerprint, LinksNotFetched, UnitNeededError

UNIT_LIMIT = 50_000
FIRST_CASES = 5_000
"""What these bring tells how many more fit in the limit."""

_MOST_CLASSES = 20
_VIRTUOSO_GRAPH = "<http://www.openlinksw.com/schemas/virtrdf#>"
_SYSTEM_GRAPHS = (
    "^(http://www[.]openlinksw[.]com/schemas/|http://www[.]w3[.]org/(ns/ldp|2002/07/owl)#$"
    "|https?://(localhost(:[0-9]+)?|localuriqaserver)/(sparql|DAV/?)$"
    "|urn:(core:services:sparql|activitystreams-owl:map)$|virtrdf-label$|facets$|b3s(ifp|onto)$)"
)
_VOCABULARIES = (
    "<http://www.w3.org/2002/07/owl#",
    "<http://www.w3.org/2000/01/",
    "<http://www.w3.org/1999/",
    "<http://www.openlinksw.com/",
)


def open_endpoint(
    address: str, graph: str | None, unit: str | None, local: MemoryStore, monitor: Monitor
) -> tuple[MemoryStore, Fingerprint, list[Reply]]:
    """The digest covers how many triples of each property came: their spelling is the server's."""
    limit = math.ceil(setting("ONTOCAUSE_SPARQL_UNITS", UNIT_LIMIT))
    client = Client(address, monitor)
    graphs = [graph] if graph else client.url.params.get_list("default-graph-uri")
    graphs = list(filter(None, graphs))
    client.url = client.url.copy_remove_param("default-graph-uri")
    for kind, iri in [*(("graph", each) for each in graphs), ("class", unit)]:
        if iri and not is_askable(f"<{iri}>"):
            raise client.error(f"the name of a {kind} is a full IRI, which {iri} is not")
    dataset = _find_dataset(client, graphs)
    rows, remarks = _around(dataset, f"<{unit}>", local, limit) if unit else (_whole(dataset), [])
    if not rows:
        raise client.error(
            "the endpoint holds no triples" + (" in " * bool(graphs) + ", ".join(graphs))
        )
    rows = sorted(dataset.with_sure_labels(rows))
    counts = sorted(Counter(predicate for _, predicate, _ in rows).items())
    digest = hashlib.sha256(ascii(counts).encode()).hexdigest()
    coded = strings(
        [term.encode(errors="replace") for row in rows for term in row]
    ).dictionary_encode()
    remote = Batch(coded.dictionary, Triples(*np.reshape(to_numpy(coded.indices), (-1, 3)).T))
    store = store_of([Batch(local.terms, local.triples), rename_blank_nodes(remote, "remote")])
    store = replace(store, origin=client.location, unit_limit=limit)
    return store, Fingerprint(client.location, digest), remarks


def _find_dataset(client: Client, graphs: Sequence[str]) -> Dataset:
    """Without names, the default graph and all the named ones, as a file's graphs are merged."""
    plain = Dataset(client)
    plain.peek(("s",), f"{_VIRTUOSO_GRAPH} ?p ?s", "LIMIT 1")  # is anyone there?
    try:
        is_virtuoso = bool(plain.peek(("s",), f"GRAPH {_VIRTUOSO_GRAPH} {{ ?s ?p ?o }}", "LIMIT 1"))
    except RejectedQueryError:
        if graphs:
            raise
        return plain  # a store of triples only, which knows no graphs
    clauses = " ".join(f"FROM <{each}>" for each in dict.fromkeys(graphs))
    # Virtuoso's default graph is the union of all, and its labels of blank nodes last.
    return Dataset(
        client, clauses, not (graphs or is_virtuoso), is_virtuoso, keeps_labels=is_virtuoso or None
    )


def _whole(dataset: Dataset) -> list[Row]:
    triples, most = dataset.triple(*SPO), limits.MAX_WHOLE_STORE
    try:
        if dataset.count(f"{{ SELECT ?s WHERE {{ {triples} }} LIMIT {most + 1} }}") > most:
            raise _unit_needed(dataset, f"it holds over {most:,} triples, too many to survey")
        if dataset.is_virtuoso and not dataset.clauses:
            dataset.clauses = _without_system_graphs(dataset)
        predicates = sorted(each for (each,) in dataset.select(("p",), triples))
        return dataset.triples_from(
            predicates, lambda some: dataset.triple(*SPO, values("p", some))
        )
    except RejectedQueryError as error:
        raise _unit_needed(dataset, f"I could not survey it whole, since {error.cause}") from error


def _without_system_graphs(dataset: Dataset) -> str:
    graphs = distinct_rows(("g",), "GRAPH ?g { ?s ?p ?o }")
    system = dataset.select(("g",), f"{graphs} FILTER(REGEX(STR(?g), {quoted(_SYSTEM_GRAPHS)}))")
    return " ".join(f"NOT FROM {graph}" for (graph,) in system if is_askable(graph))


def _unit_needed(dataset: Dataset, cause: str) -> UnitNeededError:
    """With the largest classes among as many members as a small store could have."""
    most = limits.MAX_WHOLE_STORE
    members = (
        f"{{ SELECT ?o WHERE {{ {dataset.triple(*SPO, values('p', TYPING))} }} LIMIT {most} }}"
    )
    sizes: dict[str, int] = {}
    with suppress(SourceError):
        sizes = dataset.tally("o", members)
    are_exact = sum(sizes.values()) < most
    own = (each for each in sizes if is_askable(each) and not each.startswith(_VOCABULARIES))
    largest = sorted(own, key=lambda each: (-sizes[each], each))[:_MOST_CLASSES]
    classes = tuple((each[1:-1], sizes[each] if are_exact else None) for each in largest)
    return UnitNeededError(dataset.client.location, cause, classes)


def _around(
    dataset: Dataset, unit: str, local: MemoryStore, limit: int
) -> tuple[list[Row], list[Reply]]:
    routes = NodeRoutes(dataset)
    around = Surroundings(dataset, routes)
    classes = with_subclasses(unit, around, local)
    nodes, total = find_members(dataset, classes, limit)
    if not nodes:
        nodes = sorted(set(filter(is_askable, local_subjects(local, TYPING, classes))))
        total = len(nodes)
    if not nodes:
        raise dataset.client.error(f"it has no members of the class {unit[1:-1]}")
    if nameless := [each for each in nodes if not is_askable(each)]:
        # These can only be reached through their class, all at once.
        route = Route(frozenset(classes), (Leg("", forwards=False),))
        for node in nameless:
            routes.note(node, route)
        around.add(nodes, ())
        taken = len(nodes)
    else:
        taken = min(FIRST_CASES, limit, len(nodes))
        around.add(nodes[:taken], () if taken == total else set(classes))
        room = min(limit, len(nodes), taken * limits.MAX_WHOLE_STORE // max(len(around.rows), 1))
        if room > taken:
            around.add(nodes[taken:room], set(classes))
            taken = room
    around.add_schema(classes)
    remarks: list[Reply] = []
    if taken != total:
        remarks.append(EndpointSampled(taken, total))
    if names := sorted({local_name(leg.predicate) for leg in around.passed_over}):
        remarks.append(LinksNotFetched(tuple(names)))
    return list(around.rows), remarks
