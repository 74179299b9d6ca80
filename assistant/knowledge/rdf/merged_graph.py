"""A store seen as a graph, in which two names for one thing are one node."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from assistant.knowledge.rdf.list_members import Collections
from assistant.knowledge.rdf.vocabulary_hints import Hint, expand, hints_of_term
from assistant.knowledge.store.integer_sets import (
    Index,
    distinct,
    groups,
    join,
    locate,
    paired,
    union,
)
from assistant.knowledge.store.interface import Codes, Store, Triples, concatenate, tally
from assistant.knowledge.store.rdf_terms import Term, is_opaque, local_name

SAME_AS = expand("owl:sameAs")
FIRST, REST, NIL = map(expand, ("rdf:first", "rdf:rest", "rdf:nil"))
SLICE_LINK = expand("qb:observation")
_SLOT = re.compile(re.escape(expand("rdf:_")[:-1]) + r"(\d{1,9})>")
MOST_SCHEMA_TRIPLES = 1_000_000
"""Of one predicate. A larger hierarchy, or more owl:sameAs links, are not fetched."""

_MOST_ALIASES = 3
_NONE = np.empty(0, np.int32)


class Edges(NamedTuple):
    """The links of one predicate from some nodes."""

    sources: Index
    """Positions among those nodes, ascending."""
    targets: Codes


class Renaming(NamedTuple):
    """Terms that stand for other terms."""

    old: Codes = _NONE
    """Sorted."""
    new: Codes = _NONE

    def apply(self, terms: Codes) -> Codes:
        if not len(self.old):
            return terms
        positions = locate(terms, self.old)
        return np.where(positions >= 0, self.new[positions], terms)

    def widen(self, nodes: Codes) -> Codes:
        """The nodes, with the terms that stand for them."""
        return union([nodes, self.old[np.isin(self.new, nodes)]]) if len(self.old) else nodes


@dataclass(frozen=True)
class Reference:
    """A property whose literals name the members of a class, like a foreign key."""

    renaming: Renaming
    typing: Term
    kind: Term
    identifier: Term | None
    """The members' property that holds the same text. None if their IRIs end with it."""


@dataclass(frozen=True)
class OnwardLink:
    """A property whose objects stand for what lies further on, as an instant for its date."""

    renaming: Renaming
    onward: tuple[Term, ...]
    backward: bool


class LinkIndex:
    """Triples that were fetched together, to be looked up by the node at one end."""

    def __init__(self, graph: "Graph", near: Codes, predicates: Codes, far: Codes) -> None:
        order = np.argsort(near, kind="stable")
        self._graph = graph
        self._near, self._predicates, self._far = near[order], predicates[order], far[order]

    def at(self, nodes: Codes) -> dict[Term, Edges]:
        sources, found = join(nodes, self._near)
        term = self._graph.term
        edges = {
            term(predicate): Edges(sources[positions], self._far[found[positions]])
            for predicate, positions in groups(self._predicates[found])
        }
        return dict(sorted(edges.items()))


class Graph:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.references: dict[Term, Reference | OnwardLink] = {}
        self._terms: dict[int, Term] = {}
        self._codes: dict[Term, int] = {}
        self._same = Renaming()
        self._hinted: dict[Hint, list[Term]] = {}
        counts = store.predicate_counts()
        self.predicates = dict(sorted(zip(self.terms(counts), counts.values(), strict=True)))
        """How many triples each has."""
        self._same = self._read_same_as()
        self.slots = [each for each in self.predicates if _SLOT.fullmatch(each)]
        """The properties rdf:_1, rdf:_2 and so on."""
        self.listing: list[Term] = []
        """The properties whose objects are lists or containers."""
        self._collections = self._read_collections()
        self._from_slices = self._read_slices()
        added = Counter(self.terms(self._from_slices.predicates))
        self.predicates = {each: count + added[each] for each, count in self.predicates.items()}
        self.inherited = sorted(added)
        """The dimensions that the observations of a cube have only through their slices."""

    @property
    def merges_nodes(self) -> bool:
        return len(self._same.old) > 0

    def other_names(self, nodes: Codes) -> list[Term]:
        """The terms that owl:sameAs has merged into these nodes."""
        return sorted(self.terms(self._same.old[np.isin(self._same.new, nodes)]))

    def terms(self, codes: Iterable[int]) -> list[Term]:
        """Remembers what it spells, so it is for names and not for values."""
        wanted = [int(code) for code in codes]
        if new := [code for code in wanted if code not in self._terms]:
            spelt = self.store.spell(np.array(new, np.int32)).to_pylist()
            self._terms.update(zip(new, spelt, strict=True))
            self._codes.update(zip(spelt, new, strict=True))
        return [self._terms[code] for code in wanted]

    def term(self, code: int) -> Term:
        return self._terms.get(code) or self.terms([code])[0]

    def codes(self, terms: Iterable[Term]) -> Codes:
        """Of terms that `terms` has given out."""
        return np.array([self._codes[term] for term in terms], np.int32)

    def hinted(self, hint: Hint) -> list[Term]:
        if hint not in self._hinted:
            self._hinted[hint] = [each for each in self.predicates if hints_of_term(each) & hint]
        return self._hinted[hint]

    def statements(self, *predicates: Term) -> list[tuple[Term, Term]]:
        """Subject and object of the triples of the schema that link one IRI to another."""
        subjects, _, objects = self._having(predicates)
        pairs = zip(self.terms(subjects), self.terms(objects), strict=True)
        return sorted({pair for pair in pairs if pair[0][0] == pair[1][0] == "<"})

    def subjects(self, predicate: Term, value: Term | None, limit: int | None) -> Codes:
        wanted = None if value is None else self._codes[value]
        return distinct(
            self._same.apply(self.store.subjects(self._codes[predicate], wanted, limit))
        )

    def object_counts(self, predicate: Term) -> dict[int, int]:
        return self.store.object_counts(self._codes[predicate])

    def objects(self, predicate: Term) -> Codes:
        """Distinct, and as the nodes that they stand for."""
        return distinct(
            self._resolve(predicate, np.fromiter(self.object_counts(predicate), np.int32))
        )

    def _resolve(self, predicate: Term, objects: Codes) -> Codes:
        if reference := self.references.get(predicate):
            objects = reference.renaming.apply(objects)
        return self._same.apply(objects)

    def outgoing(self, nodes: Codes, predicates: Sequence[Term] | None = None) -> LinkIndex:
        if not len(nodes) or (predicates is not None and not predicates):
            return LinkIndex(self, _NONE, _NONE, _NONE)
        wanted = None if predicates is None else self.codes(predicates).tolist()
        triples = self.store.outgoing(self._same.widen(nodes), wanted)
        return LinkIndex(self, *self._merged(self._with_inherited(triples, 0, nodes, wanted)))

    def incoming(self, nodes: Codes, predicates: Sequence[Term]) -> LinkIndex:
        if not len(nodes) or not predicates:
            return LinkIndex(self, _NONE, _NONE, _NONE)
        wanted = self.codes(predicates).tolist()
        triples = self.store.incoming(self._spellings(nodes), wanted)
        triples = self._with_inherited(triples, 2, nodes, wanted)
        return LinkIndex(self, *reversed(self._merged(triples)))

    def incoming_counts(self, nodes: Codes) -> dict[Term, int]:
        counts = self.store.incoming_counts(self._spellings(nodes)) if len(nodes) else {}
        if self.inherited:
            counts = counts | tally(
                self._with_inherited(concatenate([]), 2, nodes, None).predicates
            )
        return dict(sorted(zip(self.terms(counts), counts.values(), strict=True)))

    def _with_inherited(
        self, triples: Triples, end: int, nodes: Codes, wanted: list[int] | None
    ) -> Triples:
        """Adds those whose subject (`end` 0) or object (2) is among the nodes."""
        extra = self._from_slices
        if not self.inherited:
            return triples
        kept = np.isin(extra[end], nodes) & (wanted is None or np.isin(extra.predicates, wanted))
        return concatenate([triples, extra.pick(kept)])

    def successions(self, predicates: Sequence[Term]) -> tuple[Codes, Codes]:
        """The members that follow one another in the lists that these properties have."""
        if not self._collections:
            return _NONE, _NONE
        heads = distinct(self._having(predicates).objects)
        types = self.store.outgoing(heads, self.codes(self.hinted(Hint.TYPE)).tolist())
        unordered = [local_name(each) in ("Bag", "Alt") for each in self.terms(types.objects)]
        return self._collections.successions(np.setdiff1d(heads, types.subjects[unordered]))

    def _spellings(self, nodes: Codes) -> Codes:
        if self._collections:
            nodes = self._collections.widen(nodes)
        for reference in self.references.values():
            nodes = reference.renaming.widen(nodes)
        return self._same.widen(nodes)

    def _having(self, predicates: Sequence[Term]) -> Triples:
        held = [p for p in predicates if 0 < self.predicates.get(p, 0) <= MOST_SCHEMA_TRIPLES]
        return self.store.having(self.codes(held).tolist()) if held else Triples(*[_NONE] * 3)

    def _merged(self, triples: Triples) -> Triples:
        triples = self._renamed(triples)
        if not self._collections:
            return triples
        opened = self._collections.opened(triples)
        return opened.pick(opened.objects != self.store.code(NIL[1:-1]))

    def _renamed(self, triples: Triples) -> Triples:
        subjects, predicates, objects = triples
        for predicate, reference in self.references.items():
            named = predicates == self._codes[predicate]
            objects = np.where(named, reference.renaming.apply(objects), objects)
        if not self.merges_nodes:
            return Triples(subjects, predicates, objects)
        columns = np.stack([self._same.apply(subjects), predicates, self._same.apply(objects)])
        columns = columns[:, np.lexsort(columns)]
        first = np.diff(columns, axis=1, prepend=-1).any(axis=0)
        return Triples(*columns[:, first])

    def _read_collections(self) -> Collections | None:
        firsts, slots = self._having([FIRST]), self._having(self.slots)
        if not len(firsts.subjects) + len(slots.subjects):
            return None
        places = [int(local_name(each)[1:]) for each in self.terms(slots.predicates)]
        found = Collections.of(firsts, self._having([REST]), slots, np.array(places, np.int64))
        heads = distinct(found.heads)
        hidden = {*self.hinted(Hint.SCHEMA | Hint.TYPE), *self.slots}
        users = self.terms(self.store.incoming_counts(heads))
        self.listing = sorted(each for each in users if each not in hidden)
        if not self.listing:
            return None  # only the ontology has lists
        # A container with properties of its own, such as a unit of measure, stays a node.
        others = self.codes(each for each in self.predicates if each not in hidden).tolist()
        return found.without(self.store.outgoing(heads, others).subjects)

    def _read_slices(self) -> Triples:
        """What the Data Cube vocabulary's normalization pushes down from slices to observations."""
        slices, _, observations = self._having([SLICE_LINK])
        if not len(slices):
            return concatenate([])
        hidden = self.hinted(Hint.SCHEMA | Hint.TYPE | Hint.NAME | Hint.NOTE | Hint.DATA_SET)
        others = self.codes(each for each in self.predicates if each not in hidden).tolist()
        stated = self.store.outgoing(distinct(slices), others)
        own = self.store.outgoing(distinct(observations), distinct(stated.predicates).tolist())
        stated = stated.pick(~np.isin(stated.predicates, own.predicates))
        order = np.argsort(slices)
        at, member = join(stated.subjects, slices[order])
        return Triples(observations[order[member]], stated.predicates[at], stated.objects[at])

    def _read_same_as(self) -> Renaming:
        subjects, _, objects = self._without_false_links(self._having([SAME_AS]))
        nodes = union([subjects, objects])
        if not len(nodes):
            return Renaming()
        component = _components(locate(subjects, nodes), locate(objects, nodes), len(nodes))
        # Most links lead to another data set, of which nothing more is said: no need to merge.
        others = self.codes(each for each in self.predicates if each != SAME_AS).tolist()
        used = union(
            [
                self.store.outgoing(nodes, others).subjects,
                self.store.incoming(nodes, others).objects,
            ]
        )
        used = used[~self.store.is_literal(used)]
        component = component[locate(used, nodes)]
        twinned = np.bincount(component, minlength=1)[component] > 1
        used, component = used[twinned], component[twinned]
        spelt = self.store.spell(used).to_pylist()
        merit = [(term[0] != "<", is_opaque(local_name(term)), term) for term in spelt]
        chosen = used.copy()
        for _, members in groups(component):
            chosen[members] = used[min(members.tolist(), key=merit.__getitem__)]
        return Renaming(used[used != chosen], chosen[used != chosen])

    def _without_false_links(self, links: Triples) -> Triples:
        """Many things of one class that are all "the same as" one thing only belong to it."""
        hubs, sizes = np.unique(links.objects, return_counts=True)
        shared = links.pick(np.isin(links.objects, hubs[sizes > 1]))
        if not len(shared.subjects):
            return links
        types = self.store.outgoing(
            distinct(shared.subjects), self.codes(self.hinted(Hint.TYPE)).tolist()
        )
        order = np.argsort(types.subjects)
        link, typed = join(shared.subjects, types.subjects[order])
        cells, alike = np.unique(
            paired(shared.objects[link], types.objects[order[typed]]), return_counts=True
        )
        false = union([cells[alike > _MOST_ALIASES] >> 32, hubs[sizes > 2 * _MOST_ALIASES]])
        # One such hub shows how the link is used, so two things under another are not one either.
        return (
            links.pick(~np.isin(links.objects, union([false, cells[alike > 1] >> 32])))
            if len(false)
            else links
        )


def _components(first: Index, second: Index, size: int) -> Index:
    """For each node, the least node that it is connected to."""
    least = np.arange(size)
    while (least[first] != least[second]).any():
        ends = least[first], least[second]
        np.minimum.at(least, np.maximum(*ends), np.minimum(*ends))
        while (least[least] != least).any():
            least = least[least]
    return least
