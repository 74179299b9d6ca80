"""What the knowledge base says about its own terms: their hierarchy and their hints."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from assistant.knowledge.rdf.merged_graph import Edges, Graph
from assistant.knowledge.rdf.term_labels import TermLabels
from assistant.knowledge.rdf.vocabulary_hints import Hint, expand, hints_of_name, hints_of_term
from assistant.knowledge.store.integer_sets import distinct
from assistant.knowledge.store.rdf_terms import Term, is_opaque, local_name, text_of
from assistant.text.numbers import read_number


class Hierarchy:
    """Terms above and below one another. It may hold cycles."""

    def __init__(self, pairs: Iterable[tuple[Term, Term]]) -> None:
        self._parents: dict[Term, list[Term]] = defaultdict(list)
        self._above: dict[Term, tuple[Term, ...]] = {}
        for child, parent in pairs:
            self._parents[child].append(parent)

    def above(self, term: Term) -> tuple[Term, ...]:
        """The nearest first, and never the term itself."""
        if term not in self._above:
            found, seen = [term], {term}
            for each in found:
                new = [parent for parent in self._parents.get(each, ()) if parent not in seen]
                found += new
                seen.update(new)
            self._above[term] = tuple(found[1:])
        return self._above[term]


class Ontology:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.labels = TermLabels(graph)
        self.classes = _hierarchy(graph, graph.hinted(Hint.SUBCLASS), "owl:equivalentClass")
        self.properties = _hierarchy(
            graph, [expand("rdfs:subPropertyOf")], "owl:equivalentProperty"
        )
        inverses = graph.statements(expand("owl:inverseOf"))
        self.inverse = {second: first for first, second in inverses} | dict(inverses)
        self.typing = graph.hinted(Hint.TYPE)
        self._hints: dict[Term, Hint] = {}
        wider = [each for used in graph.predicates for each in self.properties.above(used)]
        self.labels.fetch([*graph.predicates, *wider, *self.inverse])

    def hints(self, term: Term) -> Hint:
        """By IRI and name. A sub-property also orders, or is a key, as its parent is."""
        if term not in self._hints:
            found = hints_of_term(term)
            if term in self.graph.predicates or (term[0] == "<" and _is_numbered(local_name(term))):
                for name in (*self.labels.stated(term)[:1], self.labels.local(term)):
                    found |= hints_of_name(name) if name != local_name(term) else Hint.NONE
            for parent in self.properties.above(term):
                found |= hints_of_term(parent) & _INHERITED
            self._hints[term] = found
        return self._hints[term]

    def learn(self, term: Term, hint: Hint) -> None:
        self._hints[term] = self.hints(term) | hint

    def unlearn(self, term: Term, hint: Hint) -> None:
        self._hints[term] = self.hints(term) & ~hint

    def has(self, term: Term, hint: Hint) -> bool:
        # Flag's own operator is many times slower, and this is asked very often.
        return bool(self.hints(term)._value_ & hint._value_)

    def stated_order(self) -> dict[Term, float]:
        """The place of each property that has one, as the column of a table does."""
        graph, order = self.graph, expand("qb:order")
        if order not in graph.predicates:
            return {}
        nodes = distinct(graph.codes(graph.predicates))
        found = graph.outgoing(nodes, [order]).at(nodes).values()
        pairs = (zip(graph.terms(nodes[a]), graph.terms(b), strict=True) for a, b in found)
        return {term: read_number(text_of(n)) or 0 for each in pairs for term, n in each}

    def is_data(self, predicate: Term) -> bool:
        return not self.has(predicate, Hint.SCHEMA | Hint.TYPE)

    def bear_values(self, shares: Mapping[Term, float]) -> bool:
        """Whether nodes that have these properties so often do little but carry one value."""
        valued = sum(share for each, share in shares.items() if self.has(each, Hint.VALUE))
        own = sum(share for each, share in shares.items() if not self.hints(each))
        return valued >= 0.5 and own <= (8 if any(self.has(p, Hint.KEY) for p in shares) else 3)

    def is_kind(self, term: Term) -> bool:
        """Whether membership of a class says something about a node."""
        return term.startswith("<") and not hints_of_term(term) & Hint.SCHEMA

    def memberships(self, types: Edges) -> Edges:
        """The types without the likes of owl:NamedIndividual."""
        codes = distinct(types.targets)
        kinds = codes[[self.is_kind(term) for term in self.graph.terms(codes)]]
        keep = np.isin(types.targets, kinds)
        return Edges(types.sources[keep], types.targets[keep])

    def common_classes(self, edges: dict[Term, Edges], nodes: int) -> tuple[Term, ...]:
        """The classes that nearly all of some nodes have, the most specific first."""
        common: list[Term] = []
        for types in (edges[each] for each in self.typing if each in edges):
            codes, counts = np.unique(types.targets, return_counts=True)
            common += filter(self.is_kind, self.graph.terms(codes[counts >= 0.8 * nodes]))
        return tuple(sorted(common, key=lambda each: (-len(self.classes.above(each)), each)))


_INHERITED = Hint.ORDER | Hint.FLOW | Hint.KEY


def _is_numbered(name: str) -> bool:
    return is_opaque(name) or any(map(str.isdigit, name))


def _hierarchy(graph: Graph, narrower: list[Term], equivalence: str) -> Hierarchy:
    equal = graph.statements(expand(equivalence))
    return Hierarchy([*graph.statements(*narrower), *equal, *((b, a) for a, b in equal)])
