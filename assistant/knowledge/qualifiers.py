"""Tells apart the nodes that one property leads to: by a key, by class, or by a neighbour's."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from assistant.knowledge.arrays import (
    Index,
    changes,
    distinct,
    distinct_pairs,
    groups,
    join,
    locate,
)
from assistant.knowledge.graph import Edges, Links
from assistant.knowledge.hints import Hint
from assistant.knowledge.labels import language_rank
from assistant.knowledge.ontology import Ontology
from assistant.knowledge.paths import FEW_UNITS, Qualifier, Reach
from assistant.knowledge.terms import Term, folded, text_of

MOST_KEYS = 1_000
_LONGEST_CHAIN = 4
_MOST_QUALIFIERS = 3
_NO_KEY = Hint.VALUE | Hint.MEASURE | Hint.WHEN | Hint.PERIOD | Hint.BEFORE | Hint.AFTER

Parts = dict[Qualifier, Index]
"""For each qualifier, the positions of the pairs that it keeps."""


@dataclass(frozen=True)
class _Key:
    """A chain of properties, with how well its values sort the pairs of a reach."""

    via: tuple[Term, ...]
    edges: Edges
    levels: int
    support: float
    """The share of the pairs whose value is found in many rows."""
    density: float
    """The share of the rows in which the average value is found."""
    fan_out: float
    """The nodes that are left to a row for each value."""


class Splitter:
    def __init__(self, ontology: Ontology, units: int, unit_keys: tuple[Term, ...]) -> None:
        self._ontology = ontology
        self._graph = ontology.graph
        self._tiny = units < FEW_UNITS
        self._unit_keys = unit_keys

    def split(self, reach: Reach, links: Links) -> Iterator[tuple[Reach, dict[Term, Edges]]]:
        """The reach, or its parts, each described and with the edges that leave it."""
        edges = links.at(reach.members)
        self._describe(reach, edges)
        parts = self._parts(reach, edges) if len(reach.hop.qualifiers) < _MOST_QUALIFIERS else {}
        if not parts:
            yield reach, edges
        for qualifier, pairs in parts.items():
            hop = replace(reach.hop, qualifiers=(*reach.hop.qualifiers, qualifier))
            part = Reach(hop, reach.parent, reach.rows[pairs], reach.nodes[pairs], reach.pooled)
            yield from self.split(part, links)

    def _describe(self, reach: Reach, edges: dict[Term, Edges]) -> None:
        size, has = len(reach.members), self._ontology.has
        reach.classes = self._ontology.common_classes(edges, size)
        valued = sum(len(each.sources) for p, each in edges.items() if has(p, Hint.VALUE))
        reach.bears_values = valued >= 0.5 * size
        for labels in (each for p, each in edges.items() if has(p, Hint.LABEL)):
            if len(labels.targets) == size > 1 and (labels.targets == labels.targets[0]).all():
                reach.label = self._graph.term(int(labels.targets[0]))

    def _parts(self, reach: Reach, edges: dict[Term, Edges]) -> Parts:
        several = len(reach.rows) > 1.02 * reach.count
        nameless = reach.bears_values and self._is_nameless(reach)
        data = [predicate for predicate in edges if self._ontology.is_data(predicate)]
        is_unit = reach.parent is None and not self._unit_keys
        if is_unit or not (several or nameless or reach.bears_values):
            return {}
        if reach.pooled and not data and not self._tiny:
            return {}
        used = {*self._unit_keys, *(each.via[0] for each in reach.hop.qualifiers)}
        edges_left = {p: each for p, each in edges.items() if p not in used}
        certain = {p: each for p, each in edges_left.items() if self._ontology.has(p, Hint.KEY)}
        if certain and len(data) > 1 and (key := self._best(reach, certain, forced=True)):
            return self._by_key(reach, key)
        if not (several or nameless):
            return {}
        if parts := self._by_class(reach, edges_left):
            return parts
        key = self._best(reach, edges_left, nameless) if data else None
        return self._by_key(reach, key) if key and set(data) - {key.via[0]} else {}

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
        below: dict[Term, list[Term]] = defaultdict(list)
        for kind in sorted(stated)[:MOST_KEYS]:
            wider = () if reach.bears_values else ontology.classes.above(kind)
            for each in (kind, *wider):
                below[each].append(kind)
        members = {
            kind: distinct(np.concatenate([stated[each] for each in kinds]))
            for kind, kinds in below.items()
        }
        parts = {
            Qualifier((typing,), tuple(below[kind]), kind): members[kind]
            for kind in self._separate(reach, members, set(stated))
        }
        if not parts or not self._worth_splitting(reach, parts):
            return {}
        telling = sorted(kind for kind, at in stated.items() if len(at) < len(reach.rows))
        taken = np.concatenate([stated[kind] for kind in telling])
        return parts | self._rest(reach, Qualifier((typing,), tuple(telling), None), taken)

    def _separate(self, reach: Reach, members: dict[Term, Index], stated: set[Term]) -> list[Term]:
        """Classes that share no nodes: the widest that leave a row one node, else the narrowest."""

        def rank(kind: Term) -> tuple[bool, int, int, Term]:
            size = len(members[kind])
            single = size <= 1.02 * changes(reach.rows[members[kind]]).sum()
            widen = single and not reach.bears_values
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

    def _best(self, reach: Reach, edges: dict[Term, Edges], forced: bool) -> _Key | None:
        """Values that mean nothing without a key are `forced` to take the best that there is."""
        has = self._ontology.has
        keys = [
            self._measure(reach, via, chain)
            for predicate, first in edges.items()
            for via, chain in self._chains(reach, (predicate,), first)
        ]
        return min(
            (key for key in keys if self._accepts(reach, key, forced)),
            key=lambda key: (
                not has(key.via[0], Hint.KEY | Hint.MAYBE_KEY),
                round(key.fan_out, 1),
                not (len(key.via) > 1 and has(key.via[-1], Hint.LABEL | Hint.NAME)),
                -round(key.support, 1),
                key.levels,
                len(key.via),
                key.via,
            ),
            default=None,
        )

    def _chains(
        self, reach: Reach, via: tuple[Term, ...], edges: Edges
    ) -> Iterator[tuple[tuple[Term, ...], Edges]]:
        """The chains that start so and end in values that recur."""
        ontology, last = self._ontology, via[-1]
        if ontology.has(last, Hint.TYPE):
            if len(via) > 1:
                yield via, self._narrowest(ontology.memberships(edges))
            return
        if ontology.has(last, _NO_KEY) or not (
            ontology.is_data(last) or ontology.has(last, Hint.LABEL)
        ):
            return
        if 2 * len(edges.targets) < len(reach.members) and not ontology.has(via[0], Hint.KEY):
            return
        targets = distinct(edges.targets)
        if reach.parent and len(via) == 1 and np.isin(targets, reach.parent.members).all():
            return
        literal = self._graph.store.is_literal(targets).any()
        if len(targets) <= min(MOST_KEYS, len(edges.targets) / (1 if literal else 2)):
            yield via, edges
        elif not literal and len(via) < _LONGEST_CHAIN and reach.bears_values:
            at = locate(edges.targets, targets)
            for predicate, onward in self._graph.outgoing(targets).at(targets).items():
                first, second = join(at, onward.sources)
                chain = Edges(*distinct_pairs(edges.sources[first], onward.targets[second]))
                yield from self._chains(reach, (*via, predicate), chain)

    def _narrowest(self, types: Edges) -> Edges:
        codes = distinct(types.targets)
        kinds = self._graph.terms(codes)
        wider = {each for kind in kinds for each in self._ontology.classes.above(kind)}
        keep = np.isin(types.targets, codes[[kind not in wider for kind in kinds]])
        if changes(types.sources[keep]).sum() < changes(types.sources).sum():
            return types
        return Edges(types.sources[keep], types.targets[keep])

    def _measure(self, reach: Reach, via: tuple[Term, ...], edges: Edges) -> _Key:
        pairs, values = reach.follow(edges)
        cells, _ = distinct_pairs(values, reach.rows[pairs])
        levels, rows = np.unique(cells, return_counts=True)
        common = np.isin(values, levels[rows >= max(self._least(reach), 0.05 * reach.count)])
        return _Key(
            via,
            edges,
            len(levels),
            support=changes(pairs[common]).sum() / len(reach.rows),
            density=len(cells) / max(1, len(levels) * reach.count),
            fan_out=len(values) / max(1, len(cells)),
        )

    def _accepts(self, reach: Reach, key: _Key, forced: bool) -> bool:
        has = self._ontology.has
        if has(key.via[0], Hint.KEY) and len(key.via) == 1:
            return True
        if key.support < 0.5 or has(key.via[0], Hint.IDENTIFIER):
            return False
        if reach.pooled and key.levels > len(reach.members) / 2:
            return False
        hinted = has(key.via[0], Hint.KEY | Hint.MAYBE_KEY) or has(key.via[-1], Hint.TYPE)
        if hinted and reach.bears_values and (forced or key.fan_out < 1.25 or key.density > 0.5):
            return forced or key.levels > 1
        if key.levels < 2:
            return False
        if key.fan_out <= 1.02 and key.density >= 0.8:
            return key.levels <= 12 or not self._is_numeric(key)
        several = len(reach.rows) > 1.02 * reach.count
        sorts = (forced and several) or (reach.is_list and key.fan_out <= 1.02 and hinted)
        return sorts and not self._is_numeric(key) and not has(key.via[0], Hint.SUBJECT)

    def _is_numeric(self, key: _Key) -> bool:
        terms = self._graph.terms(distinct(key.edges.targets))
        return 2 * sum(term[0] == '"' and term[1] in "+-.0123456789" for term in terms) > len(terms)

    def _by_key(self, reach: Reach, key: _Key) -> Parts:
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

    def _rest(self, reach: Reach, qualifier: Qualifier, taken: Index) -> Parts:
        left = np.ones(len(reach.rows), dtype=np.bool_)
        left[taken] = False
        wanted = left.sum() >= max(self._least(reach), 0.1 * reach.count)
        return {qualifier: np.flatnonzero(left)} if wanted else {}

    def _least(self, reach: Reach) -> int:
        return 1 if self._tiny else min(3, reach.count)
