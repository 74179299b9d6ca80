"""The texts by which a table may name the nodes of a graph: IRIs, their ends, labels and values."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.sources.memory_store import MemoryStore
from assistant.knowledge.sources.tables.key_matching import JoinSide, KeyColumn, may_be_key
from assistant.knowledge.store.arrow_columns import strings, to_mask
from assistant.knowledge.store.integer_sets import distinct, groups, union
from assistant.knowledge.store.interface import TYPING, Codes
from assistant.knowledge.store.literals import read_literals
from assistant.knowledge.store.rdf_terms import local_name, text_of

_LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
_SCHEMA = ("<http://www.w3.org/2002/07/owl#", "<http://www.w3.org/2000/01/rdf-schema#")


def sides_of(store: MemoryStore) -> Iterator[JoinSide]:
    """One for each class, and one for the nodes without a class."""
    typing = [code for each in TYPING if (code := store.code(each[1:-1])) is not None]
    members, _, kinds = store.having(typing)
    for kind, at in groups(kinds):
        if len(at) > 1 and not _spelt(store, kind).startswith(_SCHEMA):
            yield _side(store, distinct(members[at]), kind)
    nodes = union([store.triples.subjects, store.triples.objects])
    nodes = np.setdiff1d(nodes[~store.is_literal(nodes)], union([members, kinds]))
    if len(nodes) > 1:
        yield _side(store, nodes, None)


def property_names(store: MemoryStore) -> list[str]:
    return [name for each in store.predicate_counts() for name in _names(store, each)]


def _side(store: MemoryStore, nodes: Codes, kind: int | None) -> JoinSide:
    spelt = store.spell(nodes)
    called = () if kind is None else _names(store, kind)
    keys = [
        KeyColumn.of("IRI", texts, aliases=called, is_address=True)
        for texts in (pc.ascii_trim(spelt, "<>"), _texts(spelt))
    ]
    triples = store.outgoing(nodes)
    for predicate, at in groups(triples.predicates):
        if _spelt(store, predicate) in TYPING:
            continue
        if not may_be_key(_texts(store.spell(triples.objects[at[:100]]))):
            continue
        rows = np.searchsorted(nodes, triples.subjects[at])
        name, *aliases = _names(store, predicate)
        key = KeyColumn.of(name, _texts(store.spell(triples.objects[at])), rows)
        # A plant's own number or label is what a table calls "plant".
        own = called if key.is_identifier else ()
        if len(key.rows) > 1:
            keys.append(KeyColumn(name, key.rows, key.texts, (*aliases, *own)))
    return JoinSide(store.origin, spelt, keys, "" if kind is None else _spelt(store, kind))


def _texts(terms: pa.Array) -> pa.Array:
    """The text of each literal, and the end of each IRI."""
    ends = pc.replace_substring_regex(terms, r"^<(?:.*[/#:])?([^/#:]+)[/#]?>$", r'"\1"')
    texts = read_literals(ends).texts
    if not to_mask(pc.match_substring_regex(texts, r"[%\\]")).any():
        return texts
    spelt = terms.to_pylist()
    plain = (local_name(each) if each[0] == "<" else text_of(each).strip() for each in spelt)
    return strings([each.encode(errors="replace") for each in plain])


def _names(store: MemoryStore, term: int) -> tuple[str, ...]:
    label = store.code(_LABEL)
    stated = store.outgoing(np.array([term], np.int32))
    labels = store.spell(stated.objects[stated.predicates == label]).to_pylist()
    return local_name(_spelt(store, term)), *sorted(map(text_of, labels))


def _spelt(store: MemoryStore, term: int) -> str:
    return str(store.terms[term].as_py())
