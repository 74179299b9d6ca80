"""Tells apart the nodes that one property leads to: by a key, by class, or by a neighbour's."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from assistant.knowledge.rdf.merged_graph import Edges, LinkIndex
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import FEW_UNITS, Qualifier, Reach
from assistant.knowledge.rdf.term_labels import language_rank
from assistant.knowledge.rdf.vocabulary_hints import Hint, expand
from assistant.knowledge.store.integer_sets import (
    Index,
    Mask,
    changes,
    distinct,
    groups,
    locate,
    union,
)
from assistant.knowledge.store.rdf_terms import Term, folded, text_of
from assistant.knowledge.walk.iri_words import parts_by_spelling, spell_their_values
from assistant.knowledge.walk.variable_keys import MOST_KEYS, Key, KeyFinder

_MOST_QUALIFIERS = 3
_MOST_PLACES = 12
_PERIOD = re.compile(r"(1[89]|20)\d\d([ /-]?(Q[1-4]|M?\d\d|\d{4}))?")
_BEST_RANK = expand("wikibase:BestRank")
_NAMING = Hint.IDENTIFIER | Hint.CODE | Hint.NAME | Hint.POSITION | Hint.GROUP | Hint.WHEN

Parts = dict[Qualifier, Index]
"""For each qualifier, the positions of the pairs that it keeps."""


class Splitter:
    def __init__(self, ontology: Ontology, units: int, unit_keys: tuple[Term, ...]) -> None:
        self._ontology = ontology
        self._graph = ontology.graph
        self._tiny = units < FEW_UNITS
        self._unit_keys = unit_keys

    def split(self, reach: Reach, links: LinkIndex) -> Iterator[tuple[Reach, dict[Term, Edges]]]:
        """The reach, or its parts, each described and with the edges that leave it."""
        edges = links.at(reach.members)
        self._describe(reach, edges)
        parts = self._parts(reach, edges) if len(reach.hop.qualifiers) < _MOST_QUALIFIERS else {}
        if not parts:
            yield reach, edges
        for qualifier, pairs in parts.items():
            hop = replace(reach.hop, qualifiers=(*reach.hop.qualifiers, qualifier))
            part = Reach(hop, reach.parent, reach.rows[pairs], reach.nodes[pairs], reach.pooled)
            part.value = reach.value
            yield from self.split(part, links)

    def _describe(self, reach: Reach, edges: dict[Term, Edges]) -> None:
        size, has = len(reach.members), self._ontology.has
        reach.classes = self._ontology.common_classes(edges, size)
        shares = {p: min(1, len(each.sources) / size) for p, each in edges.items()}
        reach.bears_values = not self._is_unit(reach) and self._ontology.bear_values(shares)
        if value := reach.value or self._shared_value(reach, edges):
            reach.value, reach.bears_values, reach.pooled = value, True, False
        reach.is_bare = not any(map(self._ontology.is_data, edges))
        for labels in (each for p, each in edges.items() if has(p, Hint.LABEL)):
            if len(labels.targets) == size > 1 and (labels.targets == labels.targets[0]).all():
                reach.label = self._graph.term(int(labels.targets[0]))

    def _shared_value(self, reach: Reach, edges: dict[Term, Edges]) -> Term | None:
        """The property of nodes that only stand for a number, one node for each number."""
        has, way = self._ontology.has, reach.hop.way
        own = [p for p in edges if self._ontology.is_data(p) and not has(p, Hint.MEASURE)]
        if len(own) != 1 or way is None or way.backward or way.predicate in self._unit_keys:
            return None
        if has(own[0], Hint.SHARED_VALUE):
            return own[0]
        values, members = edges[own[0]], reach.members
        if any(has(each, _NAMING) for each in (own[0], way.predicate, *reach.classes)):
            return None
        # Equal numbers in other units of measure have other nodes.
        is_one_to_one = len(distinct(values.targets)) >= 0.8 * len(members) > 1
        if not (is_one_to_one and self._graph.store.is_literal(values.targets).all()):
            return None
        if reach.pooled and reach.bears_values and reach.parent and not reach.parent.is_shared:
            # A batch's reading serves all its samples. Equal values meet by chance, and many don't.
            uses = np.bincount(locate(reach.nodes, members))
            if (uses == 1).mean() >= 0.25:
                return own[0]
        is_doubtful = reach.pooled or not reach.bears_values
        return own[0] if is_doubtful and spell_their_values(self._graph, members, values) else None

    def _parts(self, reach: Reach, edges: dict[Term, Edges]) -> Parts:
        several = len(reach.rows) > 1.02 * reach.count
        nameless = reach.bears_values and self._is_nameless(reach)
        data = [predicate for predicate in edges if self._ontology.is_data(predicate)]
        if self._is_unit(reach) or not (several or nameless or reach.bears_values):
            return {}
        if reach.pooled and not data and not self._tiny:
            return {}
        if reach.bears_values and (best := self._best_statements(reach, edges)):
            return best
        used = {*self._unit_keys, *(p for each in reach.hop.qualifiers for p in each.via[:1])}
        edges_left = {p: each for p, each in edges.items() if p not in used}
        certain = {p: each for p, each in edges_left.items() if self._is_key(reach, p, each)}
        finder = KeyFinder(self._ontology, reach, self._least(reach))
        if len(data) > 1 and (key := finder.best(certain, forced=True)):
            return self._by_key(reach, key)
        if not (several or nameless):
            return {}
        if parts := self._by_class(reach, edges_left):
            return parts
        is_variable = not nameless and (reach.bears_values or reach.parent is None)
        if is_variable and (parts := self._by_period(reach, edges_left)):
            return parts
        if (key := finder.best(edges_left, nameless)) and set(data) - {key.via[0]}:
            return self._by_key(reach, key)
        if not (several and data) or reach.pooled or reach.value:
            return {}
        return self._by_spelling(reach, edges) or self._by_place(reach, edges)

    def _by_spelling(self, reach: Reach, edges: dict[Term, Edges]) -> Parts:
        """The last resort: what the IRIs say, or labels such as "mass of sample 12"."""
        parts = parts_by_spelling(self._graph, reach)
        for label in (each for each in edges if self._ontology.has(each, Hint.LABEL)):
            if not parts and reach.bears_values and (reach.fan_out(edges[label]) == 1).all():
                parts = parts_by_spelling(self._graph, reach, label, edges[label])
        return parts

    def _is_key(self, reach: Reach, predicate: Term, edges: Edges) -> bool:
        """It says so, or it is the one name that stands beside every value."""
        has = self._ontology.has
        is_name = reach.bears_values and not reach.hop.qualifiers and has(predicate, Hint.NAME)
        return has(predicate, Hint.KEY) or (is_name and len(distinct(edges.targets)) == 1)

    def _is_unit(self, reach: Reach) -> bool:
        return reach.parent is None and not self._unit_keys

    def _is_nameless(self, reach: Reach) -> bool:
        """Whether nothing so far says which variable the values belong to."""
        way, ontology = reach.hop.way, self._ontology
        named_by = [*reach.classes, *(each.term for each in reach.hop.qualifiers if each.term)]
        vague = Hint.UPPER | Hint.CONTAINER | Hint.VALUE
        if any(not ontology.has(term, vague) for term in named_by):
            return False
        if reach.parent and reach.parent.bears_values:
            return False
        return way is None or way.backward or ontology.has(way.predicate, Hint.CONTAINER)

    def _by_class(self, reach: Reach, edges: dict[Term, Edges]) -> Parts:
        ontology = self._ontology
        typing = next((each for each in ontology.typing if each in edges), None)
        if typing is None:
            return {}
        pairs, codes = reach.follow(ontology.memberships(edges[typing]))
        stated = {self._graph.term(code): pairs[at] for code, at in groups(codes)}
        if not (reach.bears_values or self._tiny) and self._are_tags(reach, stated):
            return {}
        valued = np.zeros(len(reach.rows), dtype=np.bool_)
        for values in (each for p, each in edges.items() if ontology.has(p, Hint.VALUE)):
            valued |= reach.bears_values & (reach.fan_out(values) > 0)
        below: dict[Term, list[Term]] = defaultdict(list)
        for kind in sorted(stated)[:MOST_KEYS]:
            wider = () if valued[stated[kind]].any() else ontology.classes.above(kind)
            for each in (kind, *wider):
                below[each].append(kind)
        members: dict[Term, Index] = {
            kind: union(stated[each] for each in kinds) for kind, kinds in below.items()
        }
        parts = {
            Qualifier((typing,), tuple(below[kind]), kind): members[kind]
            for kind in self._separate(reach, members, set(stated), valued)
        }
        if not parts or not self._worth_splitting(reach, parts):
            return {}
        telling = sorted(kind for kind, at in stated.items() if len(at) < len(reach.rows))
        taken = union(stated[kind] for kind in telling)
        return parts | self._rest(reach, Qualifier((typing,), tuple(telling), None), taken)

    def _are_tags(self, reach: Reach, stated: dict[Term, Index]) -> bool:
        """Whether each node is in many unrelated classes, as a film is in an encyclopedia."""
        wider = {each for kind in stated for each in self._ontology.classes.above(kind)}
        sizes = [len(at) for kind, at in stated.items() if kind not in wider]
        return sum(size for size in sizes if size < len(reach.rows)) > 2.5 * len(reach.rows)

    def _separate(
        self, reach: Reach, members: dict[Term, Index], stated: set[Term], valued: Mask
    ) -> list[Term]:
        """Classes that share no nodes: the widest that leave a row one node, else the narrowest."""

        def rank(kind: Term) -> tuple[bool, int, int, Term]:
            size = len(members[kind])
            single = size <= 1.02 * changes(reach.rows[members[kind]]).sum()
            widen = single and not valued[members[kind]].any()
            depth = len(self._ontology.classes.above(kind))
            return not single, -size if widen else size, -depth, kind

        taken = np.zeros(len(reach.rows), dtype=np.bool_)
        chosen = []
        for single_first, *_, kind in sorted(map(rank, members)):
            pairs = members[kind]
            usable = kind in stated or not (single_first or self._tiny)
            if usable and self._least(reach) <= len(pairs) < len(taken) and not taken[pairs].any():
                taken[pairs] = True
                chosen.append(kind)
        return sorted(chosen)

    def _worth_splitting(self, reach: Reach, parts: Parts) -> bool:
        """A unit's own parts differ by class. Shared things (actors) are rather a list."""
        kept = sum(map(len, parts.values()))
        if self._tiny or not reach.pooled:
            return kept >= 0.05 * len(reach.rows)
        rows = sum(int(changes(reach.rows[pairs]).sum()) for pairs in parts.values())
        several_each = len(reach.members) >= 2 * len(parts)
        dense = rows >= 0.5 * reach.count * len(parts)
        return several_each and dense and 0.8 * len(reach.rows) <= kept <= 1.25 * rows

    def _by_key(self, reach: Reach, key: Key) -> Parts:
        pairs, values = reach.follow(key.edges)
        found = dict(groups(values))
        alike: dict[str, dict[Term, Index]] = defaultdict(dict)
        for term, at in sorted(zip(self._graph.terms(found), found.values(), strict=True)):
            # Short keys differ by case alone, as Co and CO do.
            text = text_of(term).strip()
            alike[folded(text) if term[0] == '"' and len(text) > 3 else text][term] = pairs[at]
        alike.pop("", None)
        parts: Parts = {}
        for spellings in sorted(alike.values(), key=lambda each: min(map(language_rank, each))):
            name = max(spellings, key=lambda term: len(spellings[term]))
            kept = distinct(np.concatenate(list(spellings.values())))
            if len(kept) >= self._least(reach):
                parts[Qualifier(key.via, tuple(spellings), name)] = kept
        self._ontology.labels.fetch(each.term for each in parts if each.term)
        return parts | self._rest(reach, Qualifier(key.via, (), None), pairs) if parts else {}

    def _by_period(self, reach: Reach, edges: dict[Term, Edges]) -> Parts:
        """One variable in a few years or quarters becomes an attribute for each."""
        for predicate, each in edges.items():
            periods = distinct(each.targets)
            if self._ontology.has(predicate, Hint.WHEN) and 1 < len(periods) <= _MOST_PLACES:
                key = KeyFinder(self._ontology, reach, self._least(reach)).measure(
                    (predicate,), each
                )
                names = map(self._ontology.labels.level, self._graph.terms(periods))
                if (
                    key.fan_out <= 1.02
                    and key.density >= 0.5
                    and all(map(_PERIOD.fullmatch, names))
                ):
                    return self._by_key(reach, key)
        return {}

    def _best_statements(self, reach: Reach, edges: dict[Term, Edges]) -> Parts:
        """Wikibase keeps superseded and wrong values, and marks those that are neither."""
        typing, code = expand("rdf:type"), self._graph.store.code(_BEST_RANK[1:-1])
        if typing not in edges or code is None:
            return {}
        pairs, kinds = reach.follow(edges[typing])
        best = pairs[kinds == code]
        if not 0 < len(best) < len(reach.rows):
            return {}
        return {Qualifier((typing,), (self._graph.term(code),), _BEST_RANK): best}

    def _by_place(self, reach: Reach, edges: dict[Term, Edges]) -> Parts:
        """Steps that differ in nothing but their order, where the cases have equally many."""
        sizes = np.bincount(reach.rows)
        length = int(sizes.max())
        has = self._ontology.has
        order = next((each for each in edges if has(each, Hint.ORDER)), None)
        if order is None or length > _MOST_PLACES or (sizes == length).sum() < 0.95 * reach.count:
            return {}
        targets = locate(edges[order].targets, reach.members)
        if (targets < 0).any():
            return {}
        onward = np.zeros(len(reach.members), dtype=np.int64)
        for _ in range(length):
            np.maximum.at(onward, edges[order].sources, onward[targets] + 1)
        parts = {}
        for count, pairs in groups(onward[locate(reach.nodes, reach.members)]):
            if count >= length or not changes(reach.rows[pairs]).all():
                return {}
            place = length - count if has(order, Hint.BEFORE) else count + 1
            parts[Qualifier((order,), (), f'"step {place}"', count)] = pairs
        return parts

    def _rest(self, reach: Reach, qualifier: Qualifier, taken: Index) -> Parts:
        left = np.ones(len(reach.rows), dtype=np.bool_)
        left[taken] = False
        wanted = left.sum() >= max(self._least(reach), 0.1 * reach.count)
        return {qualifier: np.flatnonzero(left)} if wanted else {}

    def _least(self, reach: Reach) -> int:
        return 1 if self._tiny else min(3, reach.count)
