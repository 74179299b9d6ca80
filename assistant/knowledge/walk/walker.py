"""Walks outward from the units, a layer at a time, and gathers every path that ends in values."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from assistant.knowledge.rdf.merged_graph import SLICE_LINK, Edges, LinkIndex
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import (
    FEW_UNITS,
    OPTIONAL,
    Hop,
    Reach,
    Trail,
    Way,
    enough,
)
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.integer_sets import (
    changes,
    distinct,
    distinct_pairs,
    locate,
    union,
)
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.rdf_terms import Term
from assistant.knowledge.walk.outgoing_links import are_categories, merged, synonyms, telling_types
from assistant.knowledge.walk.populations import Cases, row_properties
from assistant.knowledge.walk.qualifiers import Splitter
from assistant.knowledge.walk.statement_twins import without_twins
from assistant.knowledge.walk.visited_nodes import VisitedNodes, are_own, note_link
from assistant.model.progress import Monitor, unwatched
from assistant.model.source import FILE_PROPERTY

LONGEST_PATH = 24
MOST_ATTRIBUTES = 2_000
_MOST_SHARED_HOPS = 2
_HUB = 10_000
"""The links to a unit's own node that are still worth fetching."""
_SHARED_HUB = 20


@dataclass
class Walk:
    reaches: list[Reach] = field(default_factory=list)
    trails: list[Trail] = field(default_factory=list)
    cut_short: bool = False
    of_cases: set[Term] = field(default_factory=set)
    """The properties that the cases themselves have."""
    met: set[Term] = field(default_factory=set)
    """Those that any node on the way has."""
    links_back: set[Term] = field(default_factory=set)
    """Those that led to other cases, or to nodes that were already known."""


def walk(
    ontology: Ontology, cases: Cases, monitor: Monitor = unwatched, most_links: float = np.inf
) -> Walk:
    """A predicate with over `most_links` links to the nodes of a layer is not followed back."""
    return _Walker(ontology, cases, most_links).run(monitor)


class _Walker:
    def __init__(self, ontology: Ontology, cases: Cases, most_links: float) -> None:
        self._ontology = ontology
        self._graph = ontology.graph
        self._cases = cases
        self._most_links = most_links
        self._tiny = cases.count < FEW_UNITS
        self._splitter = Splitter(ontology, cases.count, cases.population.keys)
        self._walk = Walk()
        self._visited = VisitedNodes(self._walk.reaches)
        self._arrivals: dict[Reach, Trail] = {}
        self._followed: set[Term] = set(cases.population.keys)
        self._of_rows: set[Term] = set(cases.population.keys)

    def run(self, monitor: Monitor) -> Walk:
        layer = self._starts()
        for _ in range(LONGEST_PATH):
            if not layer or len(self._walk.trails) > MOST_ATTRIBUTES:
                break
            monitor("Looking for attributes")
            outgoing = self._graph.outgoing(union(each.members for each in layer))
            if self._cases.is_sample:
                self._find_shared(layer, outgoing)
            reaches = [found for arrival in layer for found in self._enter(arrival, outgoing)]
            incoming = self._incoming([reach for reach, _ in reaches])
            layer = []
            for reach, edges in reaches:
                if reach.parent is None:
                    self._walk.of_cases.update(edges)
                self._walk.met.update(edges)
                monitor("Looking for attributes")
                inward = {} if reach.value else incoming[reach.is_shared].at(reach.members)
                layer += self._leave(reach, edges, inward)
            # A step's product belongs to that step, though the next step links to it too.
            layer.sort(key=lambda each: not self._is_product(each))
            self._walk.trails = [each for each in self._walk.trails if not self._is_stray(each)]
        self._walk.cut_short = bool(layer) or len(self._walk.trails) > MOST_ATTRIBUTES
        self._walk.trails = without_twins(self._walk.trails)
        del self._walk.trails[MOST_ATTRIBUTES:]
        return self._walk

    def _find_shared(self, layer: list[Reach], outgoing: LinkIndex) -> None:
        """In a sample each review has a film of its own. The links to those films tell better."""
        for reach in layer:
            way = reach.hop.way
            unsure = way and not reach.pooled and way.predicate not in self._keys
            if way and unsure and self._strangers(reach, way, outgoing) > 0.1 * len(reach.members):
                reach.pooled = True
                self._arrivals[reach] = replace(self._arrivals[reach], are_parts=False)

    def _strangers(self, reach: Reach, way: Way, outgoing: LinkIndex) -> int:
        """How many nodes outside the sample, and of the parent's class, lead to a reach too."""
        assert reach.parent is not None
        graph, members = self._graph, reach.members
        if not way.backward:
            count = graph.incoming_counts(members).get(way.predicate, 0)
            if not 1.1 < count / len(members) <= _SHARED_HUB:
                return count - len(members)
        links = outgoing if way.backward else graph.incoming(members, [way.predicate])
        nodes = union(each.targets for p, each in links.at(members).items() if p == way.predicate)
        nodes = self._visited.unvisited(nodes)
        if not reach.parent.classes:
            return len(nodes)
        kind = graph.codes(reach.parent.classes[:1])
        types = graph.outgoing(nodes, self._ontology.typing).at(nodes)
        return sum(int(np.isin(each.targets, kind).sum()) for each in types.values())

    def _is_stray(self, trail: Trail) -> bool:
        """Few values of the unit's own are worth a mention. Few of something else's are not."""
        indirect = trail.reach.is_outside or trail.reach.is_list
        is_detail = (
            self._ontology.has(trail.predicate, Hint.IDENTIFIER) and trail.reach.bears_values
        )
        few = not self._tiny and trail.count < enough(self._cases.count)
        return is_detail or (few and indirect and not trail.reach.bears_values)

    def _starts(self) -> list[Reach]:
        cases = self._cases
        records = Reach(Hop(None), None, cases.rows, cases.records)
        if not cases.keys:
            return [records]
        # The keys belong to the row as a whole, for which any one of its records can stand.
        first = changes(cases.rows)
        row = Reach(Hop(None), None, cases.rows[first], cases.records[first])
        layer = [records]
        for predicate, values in zip(cases.population.keys, cases.keys, strict=True):
            trail = Trail(row, Hop(Way(predicate)), row.rows, row.nodes, values)
            layer += self._arrive(trail, pooled=len(cases.keys) > 1)
        for trail in row_properties(self._ontology, cases):
            self._of_rows.add(trail.predicate)
            layer += self._arrive(trail, pooled=len(distinct(trail.values)) < 0.9 * trail.count)
        return layer

    def _enter(self, arrival: Reach, outgoing: LinkIndex) -> list[tuple[Reach, dict[Term, Edges]]]:
        """The parts of an arrival that are new and worth going on from."""
        parts = list(self._splitter.split(arrival, outgoing))
        trail = self._arrivals.pop(arrival, None)
        # Nodes that stand for a number are open to any path, and are no attribute themselves.
        numbers = [(each, edges) for each, edges in parts if each.value]
        self._walk.reaches += [each for each, _ in numbers]
        parts = [(each, edges) for each, edges in parts if not each.value]
        if not parts:
            return numbers
        new = [
            (r, edges)
            for r, edges in parts
            if not self._are_units(r, edges) and self._visited.admit(r)
        ]
        if trail and arrival.is_bare and self._ontology.has(trail.predicate, Hint.WHEN):
            trail = replace(trail, are_parts=False)  # a period, which its IRI names
        if trail and not new:
            self._walk.links_back.add(trail.predicate)
        if trail and parts[0][0] is arrival and (new or arrival.pooled):
            if not trail.are_parts or trail.predicate in self._keys or self._tells(arrival):
                self._walk.trails.append(replace(trail, classes=arrival.classes))
        elif trail and trail.are_parts:
            self._walk.trails += [_part_of(trail, each) for each, _ in new if self._tells(each)]
        elif trail and arrival.pooled:
            # A country lies in one region and in one income group, though by the same property.
            kinds = (each for each, _ in new if not (each.is_list or each.bears_values))
            usual = (each for each in kinds if each.count > OPTIONAL * trail.reach.count)
            self._walk.trails += [_part_of(trail, each) for each in usual if not self._tiny]
        return numbers + [(reach, edges) for reach, edges in new if self._leads_on(reach)]

    def _tells(self, parts: Reach) -> bool:
        """Whether it says something how many of these parts a unit has, or that it has one."""
        assert parts.parent is not None
        is_optional = parts.count <= OPTIONAL * parts.parent.count and parts.parent.parent is None
        is_flag = is_optional and not self._tiny and (bool(parts.classes) or not parts.is_bare)
        return not parts.bears_values and (parts.is_list or is_flag)

    @property
    def _keys(self) -> tuple[Term, ...]:
        return self._cases.population.keys

    def _are_units(self, reach: Reach, edges: dict[Term, Edges]) -> bool:
        """In a sample, the other units have not been visited, and are known by their class."""
        population = self._cases.population
        classes = self._graph.codes(population.classes)
        types = [edges[each].targets for each in population.predicates if each in edges]
        found = sum(np.isin(each, classes).sum() for each in types)
        return reach.parent is not None and bool(found >= 0.5 * len(reach.members))

    def _leads_on(self, reach: Reach) -> bool:
        way = reach.hop.way
        of_value = way and reach.parent and reach.parent.bears_values
        if way and of_value and self._ontology.has(way.predicate, Hint.MEASURE):
            return False
        if self._tiny or reach.parent is None:
            return True
        parent = reach.parent
        if parent.is_outside and reach.is_list and not (reach.bears_values or parent.is_list):
            return False
        if reach.is_remote and (parent.is_list or parent.is_outside):
            return False
        shared_hops = sum(each.pooled for each in reach.lineage())
        indirect = reach.is_outside or (reach.is_list and not reach.hop.qualifiers)
        least = max(enough(self._cases.count), indirect * 0.25 * shared_hops * self._cases.count)
        supported = reach.bears_values or reach.count >= least
        return supported and len(reach.members) > 1 and shared_hops <= _MOST_SHARED_HOPS

    def _is_product(self, reach: Reach) -> bool:
        way = reach.hop.way
        return way is not None and self._ontology.has(
            way.predicate, Hint.OUTPUT_OF if way.backward else Hint.OUTPUT
        )

    def _incoming(self, reaches: list[Reach]) -> dict[bool, LinkIndex]:
        """The links to the units' own nodes, and to shared ones, without those just followed."""
        links = {}
        for shared in (False, True):
            chosen = [r for r in reaches if r.is_shared == shared and not self._is_remote(r)]
            chosen = [each for each in chosen if not each.value]
            chosen = [] if shared and self._tiny else chosen
            nodes = union(each.members for each in chosen)
            arrived: Counter[Term] = Counter()
            for way, size in ((each.hop.way, len(each.members)) for each in chosen):
                if way and not way.backward:
                    arrived[way.predicate] += size
            limit = min(self._most_links, len(nodes) * (_SHARED_HUB if shared else _HUB))
            wanted = [
                predicate
                for predicate, count in self._graph.incoming_counts(nodes).items()
                if arrived[predicate] < count <= limit
                and self._ontology.is_data(predicate)
                and not self._is_spent(predicate, shared)
                and not (predicate == SLICE_LINK and self._graph.inherited)
            ]
            links[shared] = self._graph.incoming(nodes, wanted)
        return links

    def _is_spent(self, predicate: Term, shared: bool) -> bool:
        """Going back from a shared thing leads to other units, unless it is to what made it."""
        if shared and not self._tiny and self._ontology.has(predicate, Hint.OUTPUT):
            return False
        return predicate in (self._followed if shared or self._tiny else self._keys)

    def _is_remote(self, reach: Reach) -> bool:
        return not self._tiny and reach.is_remote

    def _leave(
        self, reach: Reach, outgoing: dict[Term, Edges], incoming: dict[Term, Edges]
    ) -> Iterator[Reach]:
        for hop, edges in self._hops(reach, outgoing, incoming):
            assert hop.way is not None
            size = reach.fan_out(edges).sum()
            if not size or size > 2 * len(edges.targets) + 20 * len(reach.rows) + _HUB:
                continue
            targets = distinct(edges.targets)
            are_nodes = not self._graph.store.is_literal(targets).all()
            is_type = self._ontology.has(hop.way.predicate, Hint.TYPE)
            if are_nodes and not is_type and self._turns_back(reach, hop.way, targets):
                continue
            pooled = len(targets) < 0.9 * len(edges.targets)
            pairs, values = reach.follow(edges)
            parts = are_nodes and not pooled and not is_type
            trail = Trail(reach, hop, reach.rows[pairs], reach.nodes[pairs], values, parts)
            if is_type:
                self._walk.trails.append(trail)
            else:
                yield from self._arrive(trail, pooled)

    def _turns_back(self, reach: Reach, way: Way, targets: Codes) -> bool:
        earlier = self._visited.holding(targets, 0.9)
        if earlier and self._ontology.has(way.predicate, Hint.ORDER):
            return True
        if earlier and are_own(earlier):
            note_link(earlier, reach)
            self._walk.links_back.add(way.predicate)
            return True
        return self._is_remote(reach)

    def _arrive(self, trail: Trail, pooled: bool) -> Iterator[Reach]:
        """Keeps a trail of literals. One of nodes waits until it is known what they are."""
        nodes = ~self._graph.store.is_literal(trail.values)
        if 2 * nodes.sum() < len(nodes):
            self._walk.trails.append(replace(trail, are_parts=False))
            return
        rows, targets = trail.rows[nodes], trail.values[nodes]
        if len(trail.reach.rows) > trail.reach.count:
            rows, targets = distinct_pairs(rows, targets)
        arrival = Reach(trail.hop, trail.reach, rows, targets, pooled)
        self._arrivals[arrival] = trail
        self._followed.add(trail.predicate)
        yield arrival

    def _hops(
        self, reach: Reach, outgoing: dict[Term, Edges], incoming: dict[Term, Edges]
    ) -> Iterator[tuple[Hop, Edges]]:
        """The ways on from a reach, those that mean the same taken together."""
        ontology = self._ontology
        came = reach.hop.alternatives or ([reach.hop.way] if reach.hop.way else [])
        spent = {Way(way.predicate, not way.backward) for way in came}
        if self._may_be_a_whole(reach):
            spent.clear()
        elif reach.parent and not reach.parent.parent and came and not came[0].backward:
            # Whatever else links here as the units do is of their kind, not part of this one.
            own = self._walk.of_cases
            spent |= {Way(each, True) for each in own if not ontology.has(each, Hint.OUTPUT)}
        spent |= {Way(key) for key in self._of_rows if reach.parent is None}
        for via in (each.via for each in reach.hop.qualifiers if each.via):
            # A side node may have more to tell than its class.
            if len(via) == 1 or ontology.has(via[0], Hint.KEY) or via[-1] not in ontology.typing:
                spent.add(Way(via[0]))
        ways = {Way(p): each for p, each in outgoing.items() if ontology.is_data(p)}
        if FILE_PROPERTY in outgoing and reach.parent is None and not self._keys:
            ways[Way(FILE_PROPERTY)] = outgoing[FILE_PROPERTY]
        labels = {p: each for p, each in outgoing.items() if ontology.has(p, Hint.LABEL)}
        ways |= {Way(p): each for p, each in labels.items() if are_categories(reach, each)}
        ways |= {Way(p, True): each for p, each in incoming.items()}
        ways = {way: edges for way, edges in ways.items() if way not in spent}
        for typing in (each for each in ontology.typing if each in outgoing):
            if not (reach.bears_values or self._is_remote(reach)):
                yield Hop(Way(typing)), telling_types(ontology, reach, outgoing[typing])
        for way, alike in synonyms(ontology, ways).items():
            alternatives = () if alike == [way] else tuple(alike)
            yield Hop(way, alternatives), merged([ways[each] for each in alike])

    def _may_be_a_whole(self, reach: Reach) -> bool:
        """One unit links to each of its nodes, so that what else does may be of another class."""
        way, population = reach.hop.way, self._cases.population
        is_first = reach.parent is not None and reach.parent.parent is None
        is_typed = bool(population.classes) and not population.keys
        is_one = not (reach.pooled or reach.is_list)
        return is_first and is_typed and is_one and way is not None and not way.backward


def _part_of(trail: Trail, part: Reach) -> Trail:
    kept = locate(trail.values, part.members) >= 0
    rows, holders, values = trail.rows[kept], trail.holders[kept], trail.values[kept]
    return Trail(trail.reach, part.hop, rows, holders, values, trail.are_parts, part.classes)
