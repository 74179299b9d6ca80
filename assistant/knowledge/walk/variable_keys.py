"""Finds the property that says which variable a value belongs to."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from assistant.knowledge.rdf.merged_graph import Edges, Graph
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import FEW_UNITS, Reach
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.integer_sets import (
    changes,
    distinct,
    distinct_pairs,
    groups,
    join,
    locate,
)
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.literals import read_literals
from assistant.knowledge.store.rdf_terms import Term
from assistant.knowledge.values.written_numbers import read_numbers
from assistant.model.table import Floats

MOST_KEYS = 1_000
_LONGEST_CHAIN = 4
_NO_KEY = Hint.VALUE | Hint.MEASURE | Hint.MULTIPLIER | Hint.WHEN | Hint.PERIOD | Hint.ORDER
_KEYLIKE = Hint.KEY | Hint.MAYBE_KEY


@dataclass(frozen=True)
class Key:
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


class KeyFinder:
    def __init__(self, ontology: Ontology, reach: Reach, least: int) -> None:
        """A value that fewer than `least` rows have is no variable."""
        self._ontology = ontology
        self._graph = ontology.graph
        self._reach = reach
        self._least = least

    def best(self, edges: dict[Term, Edges], forced: bool) -> Key | None:
        """Values that mean nothing without a key are `forced` to take the best that there is."""
        has = self._ontology.has
        keys = [
            self.measure(via, chain)
            for predicate, first in edges.items()
            for via, chain in self._chains((predicate,), first)
        ]
        values = [each for predicate, each in edges.items() if has(predicate, Hint.VALUE)]
        return min(
            (key for key in keys if self._accepts(key, forced, values)),
            key=lambda key: (
                not has(key.via[0], _KEYLIKE),
                key.support < 0.5,
                round(key.fan_out, 1),
                not any(has(each, Hint.LABEL | Hint.NAME) for each in key.via[1:]),
                has(key.via[0], Hint.POSITION | Hint.METHOD),
                self._is_numeric(key),
                has(key.via[0], Hint.IDENTIFIER | Hint.CODE),
                -round(key.support, 1),
                key.levels,
                len(key.via),
                key.via,
            ),
            default=None,
        )

    def _chains(
        self, via: tuple[Term, ...], edges: Edges
    ) -> Iterator[tuple[tuple[Term, ...], Edges]]:
        """The chains that start so and end in values that recur."""
        reach = self._reach
        if len(via) > 1 and self._ontology.has(via[-1], Hint.TYPE):
            yield via, self._narrowest(self._ontology.memberships(edges))
        if not self._may_be_key(via, edges):
            return
        targets = distinct(edges.targets)
        if reach.parent and len(via) == 1 and np.isin(targets, reach.parent.members).all():
            return
        literal = self._graph.store.is_literal(targets).any()
        recur = len(targets) <= min(MOST_KEYS, len(edges.targets) / (1 if literal else 2))
        # A blank node has no name to call a variable by, but its label or its class has.
        are_blank = recur and not literal and self._graph.term(int(targets[0])).startswith("_")
        if recur and not are_blank:
            yield via, edges
        # Each case may have a property node of its own, whose class is the key.
        are_own = are_blank or not recur or len(targets) >= max(FEW_UNITS, reach.count)
        longest = (
            _LONGEST_CHAIN if reach.bears_values or are_blank else 1 if recur or reach.pooled else 2
        )
        if are_own and not literal and len(via) < longest:
            at = locate(edges.targets, targets)
            is_open = reach.bears_values or are_blank
            wanted = None if is_open else [*self._ontology.typing, *self._graph.hinted(Hint.VALUE)]
            for predicate, onward in self._graph.outgoing(targets, wanted).at(targets).items():
                first, second = join(at, onward.sources)
                chain = Edges(*distinct_pairs(edges.sources[first], onward.targets[second]))
                yield from self._chains((*via, predicate), chain)

    def _may_be_key(self, via: tuple[Term, ...], edges: Edges) -> bool:
        has, last = self._ontology.has, via[-1]
        # FHIR wraps every text in a node, so a key too ends in a bare value.
        is_wrapped = len(via) > 1 and has(last, Hint.VALUE) and not has(via[0], _NO_KEY)
        usable = self._ontology.is_data(last) or has(last, Hint.LABEL)
        usual = 2 * len(edges.targets) >= len(self._reach.members) or has(via[0], Hint.KEY)
        return usable and usual and (is_wrapped or not has(last, _NO_KEY))

    def _narrowest(self, types: Edges) -> Edges:
        codes = distinct(types.targets)
        kinds = self._graph.terms(codes)
        wider = {each for kind in kinds for each in self._ontology.classes.above(kind)}
        keep = np.isin(types.targets, codes[[kind not in wider for kind in kinds]])
        if changes(types.sources[keep]).sum() < changes(types.sources).sum():
            return types
        return Edges(types.sources[keep], types.targets[keep])

    def measure(self, via: tuple[Term, ...], edges: Edges) -> Key:
        reach = self._reach
        pairs, values = reach.follow(edges)
        cells, _ = distinct_pairs(values, reach.rows[pairs])
        levels, rows = np.unique(cells, return_counts=True)
        common = np.isin(values, levels[rows >= max(self._least, 0.05 * reach.count)])
        return Key(
            via,
            edges,
            len(levels),
            support=changes(pairs[common]).sum() / len(reach.rows),
            density=len(cells) / max(1, len(levels) * reach.count),
            fan_out=len(values) / max(1, len(cells)),
        )

    def _accepts(self, key: Key, forced: bool, values: list[Edges]) -> bool:
        has, reach = self._ontology.has, self._reach
        if has(key.via[0], Hint.KEY) and len(key.via) == 1:
            return True
        is_many = reach.pooled or len(reach.members) > 3 * FEW_UNITS
        names_each_node = is_many and key.levels > len(reach.members) / (2 if reach.pooled else 1.1)
        if key.support < 0.5 or names_each_node or has(key.via[0], Hint.IDENTIFIER):
            return False
        hinted = has(key.via[0], _KEYLIKE) or has(key.via[-1], Hint.TYPE)
        if hinted and reach.bears_values and (forced or key.fan_out < 1.25 or key.density > 0.5):
            return forced or key.levels > 1
        if key.levels < 2:
            return False
        if key.fan_out <= 1.02 and key.density >= 0.8:
            return key.levels <= 12 or not self._is_numeric(key)
        if self._is_numeric(key) or has(key.via[0], Hint.SUBJECT):
            return False
        if hinted and reach.is_list and key.fan_out <= 1.02:
            return True
        return reach.bears_values and any(sets_the_scale(self._graph, key.edges, v) for v in values)

    def _is_numeric(self, key: Key) -> bool:
        terms = self._graph.terms(distinct(key.edges.targets))
        return 2 * sum(term[0] == '"' and term[1] in "+-.0123456789" for term in terms) > len(terms)


def numbers_by_key(graph: Graph, key: Edges, values: Edges) -> tuple[Codes, Floats]:
    """Each value with the key beside it. What is no number is infinite."""
    keyed, valued = join(key.sources, values.sources)
    texts = read_literals(graph.store.spell(values.targets[valued])).texts
    return key.targets[keyed], np.nan_to_num(read_numbers(texts).values, nan=np.inf)


def sets_the_scale(graph: Graph, key: Edges, values: Edges) -> bool:
    """Whether the values of some nodes lie in another range for each value of a key."""
    keys, numbers = numbers_by_key(graph, key, values)
    ranks = np.searchsorted(np.sort(numbers), numbers).astype(np.float64)
    within = sum(len(at) * ranks[at].var() for _, at in groups(keys))
    return len(ranks) > 0 and bool(within < 0.35 * len(ranks) * ranks.var())
