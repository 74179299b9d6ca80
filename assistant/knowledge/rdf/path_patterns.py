"""The SPARQL patterns that follow a hop as the walk did."""

import json
import re
from collections.abc import Iterator

from assistant.knowledge.rdf.merged_graph import (
    FIRST,
    NIL,
    REST,
    SAME_AS,
    SLICE_LINK,
    Graph,
    OnwardLink,
)
from assistant.knowledge.rdf.property_paths import Hop, Qualifier, Way
from assistant.knowledge.store.rdf_terms import Term, text_of

_SAME = f"({SAME_AS}|^{SAME_AS})*"
_SLOT = FIRST[1:].replace("first>", "_")
_UNSAFE_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')


def quoted(text: str) -> str:
    """JSON's escapes are SPARQL's too. What would steer a terminal is escaped as well."""
    spelt = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08X}" for each in spelt)


def sparql_term(term: Term) -> str:
    """An IRI that was read leniently may hold what SPARQL cannot; it is escaped as in a URL."""
    if term[0] == '"':
        return quoted(text_of(term))
    return f"<{_UNSAFE_IN_IRI.sub(lambda found: f'%{ord(found[0]):02X}', term[1:-1])}>"


def link_path(graph: Graph, hop: Hop) -> str:
    """A property path for the hop's link, without its qualifiers."""
    assert hop.way is not None
    ways = [_way(graph, each) for each in hop.alternatives or [hop.way]]
    link = ways[0] if len(ways) == 1 else f"({'|'.join(ways)})"
    return f"{_SAME}/{link}" if graph.merges_nodes else link


def hop_patterns(graph: Graph, start: str, hop: Hop, end: str) -> Iterator[str]:
    """Binds the variable `end`, and those of `place_variables`."""
    assert hop.way is not None
    predicate, backward = sparql_term(hop.way.predicate), hop.way.backward
    reference = graph.references.get(hop.way.predicate)
    if places := place_variables(graph, hop, end):
        yield from _members(start, predicate, end, *places)
    elif reference is None:
        yield f"{start} {link_path(graph, hop)} {end} ."
    elif isinstance(reference, OnwardLink):
        path = f"{_way(graph, Way(hop.way.predicate))}/{_onward(graph, reference)}"
        yield f"{start} {f'^({path})' if backward else path} {end} ."
    else:
        record, member = (end, start) if backward else (start, end)
        code = f"{end}_code"
        yield f"{record} {predicate} {code} ."
        yield f"{member} {sparql_term(reference.typing)} {sparql_term(reference.kind)} ."
        if reference.identifier:
            yield f"{member} {sparql_term(reference.identifier)} {code}_own ."
            yield f"FILTER(STR({code}) = STR({code}_own))"
        else:
            yield f'FILTER(STR({code}) = REPLACE(STR({member}), "^.*[/#:]", ""))'


def place_variables(graph: Graph, hop: Hop, end: str) -> list[str]:
    """What tells equal members of a list apart, so that DISTINCT keeps them all."""
    if (
        hop.way is None
        or hop.way.backward
        or hop.alternatives
        or hop.way.predicate in graph.references
    ):
        return []
    return [f"{end}_cell", f"{end}_slot"] if hop.way.predicate in graph.listing else []


def qualifier_patterns(graph: Graph, node: str, hop: Hop) -> Iterator[str]:
    for number, qualifier in enumerate(hop.qualifiers):
        yield _qualifier(graph, node, qualifier, f"{node}_is{number}")


def _way(graph: Graph, way: Way) -> str:
    path = sparql_term(way.predicate)
    if way.predicate in graph.listing:
        path = f"({path}/({'|'.join([f'{REST}*/{FIRST}', *graph.slots])})?)"
    if way.predicate in graph.inherited:
        path = f"(^{SLICE_LINK}/{path})"
    return "^" * way.backward + path


def _onward(graph: Graph, shortcut: OnwardLink) -> str:
    return "/".join(_way(graph, Way(each, shortcut.backward)) for each in shortcut.onward)


def _members(start: str, predicate: str, end: str, cell: str, slot: str) -> Iterator[str]:
    is_slot = f"{slot} = {FIRST} || STRSTARTS(STR({slot}), {quoted(_SLOT)})"
    yield f"{start} {predicate}/{REST}* {cell} . FILTER({cell} != {NIL})"
    yield f"OPTIONAL {{ {cell} {slot} {end}_member . FILTER({is_slot}) }}"
    yield f"BIND(COALESCE({end}_member, {cell}) AS {end})"


def _qualifier(graph: Graph, node: str, qualifier: Qualifier, variable: str) -> str:
    chain = "/".join(link_path(graph, Hop(Way(each))) for each in qualifier.via)
    if qualifier.by_pattern:
        label, tested = (f"{node} {chain} {variable} . ", variable) if chain else ("", node)
        tests = (
            f"{'!' * text.startswith('!')}REGEX(STR({tested}), {quoted(text.lstrip('!'))})"
            for text in map(text_of, qualifier.values)
        )
        return f"{label}FILTER({' && '.join(tests)})"
    if qualifier.onward is not None:
        longer, own = ("/".join([chain] * (qualifier.onward + n)) for n in (1, 0))
        last = f"FILTER NOT EXISTS {{ {node} {longer} [] }}"
        return f"{node} {own} [] . {last}" if own else last
    if isinstance(shortcut := graph.references.get(qualifier.via[0]), OnwardLink):
        chain += f"/{_onward(graph, shortcut)}"
    pattern = f"{node} {chain} {variable} ."
    if len(qualifier.values) == 1 and qualifier.values[0][0] == "<":
        pattern = f"{node} {chain} {sparql_term(qualifier.values[0])} ."
    elif qualifier.values:
        texts = ", ".join(quoted(text_of(each)) for each in qualifier.values)
        pattern += f" FILTER(STR({variable}) IN ({texts}))"
    return pattern if qualifier.term else f"FILTER NOT EXISTS {{ {pattern} }}"
