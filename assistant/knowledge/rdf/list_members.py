"""RDF lists and containers (rdf:Seq, Bag and Alt), read as several values of one property."""

from dataclasses import dataclass

import numpy as np

from assistant.knowledge.store.integer_sets import Index, distinct, join, locate, union
from assistant.knowledge.store.interface import Codes, Triples


@dataclass(frozen=True, eq=False)
class Collections:
    heads: Codes
    """For each member, the node that stands for its collection. Sorted."""
    members: Codes
    """In their order within each collection."""

    @classmethod
    def of(cls, firsts: Triples, rests: Triples, slots: Triples, places: Index) -> "Collections":
        """From the triples of rdf:first, rdf:rest and rdf:_n, with the n of each of the last."""
        cells = distinct(firsts.subjects)
        source, target = locate(rests.subjects, cells), locate(rests.objects, cells)
        linked = (source >= 0) & (target >= 0)
        # Each cell points to the one before it, then twice as far in each round, until the head.
        earlier, depth = np.arange(len(cells)), np.zeros(len(cells), np.int64)
        earlier[target[linked]], depth[target[linked]] = source[linked], 1
        for _ in range(len(cells).bit_length()):
            earlier, depth = earlier[earlier], depth + depth[earlier]
        at = locate(firsts.subjects, cells)
        heads = np.concatenate([cells[earlier[at]], slots.subjects])
        order = np.lexsort((np.concatenate([depth[at], places]), heads))
        return cls(heads[order], np.concatenate([firsts.objects, slots.objects])[order])

    def without(self, heads: Codes) -> "Collections":
        kept = ~np.isin(self.heads, heads)
        return Collections(self.heads[kept], self.members[kept])

    def opened(self, triples: Triples) -> Triples:
        """The triples with a collection's members in its place. Equal members stay several."""
        listing, found = join(triples.objects, self.heads)
        plain = triples.pick(~np.isin(triples.objects, self.heads))
        listed = (triples.subjects[listing], triples.predicates[listing], self.members[found])
        return Triples(*map(np.concatenate, zip(plain, listed, strict=True)))

    def widen(self, nodes: Codes) -> Codes:
        """The nodes, with the collections that hold them."""
        return union([nodes, self.heads[np.isin(self.members, nodes)]])

    def successions(self, heads: Codes) -> tuple[Codes, Codes]:
        """Each member of these collections but the last, and the one after it."""
        at = np.flatnonzero((self.heads[1:] == self.heads[:-1]) & np.isin(self.heads[1:], heads))
        return self.members[at], self.members[at + 1]
