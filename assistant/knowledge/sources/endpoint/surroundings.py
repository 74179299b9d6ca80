"""Fetches what lies around some nodes, a layer at a time. Every query starts from known nodes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.endpoint.dataset import (
    SPO,
    Dataset,
    among,
    batches,
    distinct_rows,
    is_askable,
)
from assistant.knowledge.sources.endpoint.node_routes import REST_OF_LIST, Leg, NodeRoutes
from assistant.knowledge.sources.endpoint.sparql_results import Row
from assistant.knowledge.store.interface import TYPING

SUBCLASS = (
    "<http://www.w3.org/2000/01/rdf-schema#subClassOf>",
    "<http://www.wikidata.org/prop/direct/P279>",
)
_OWL = "http://www.w3.org/2002/07/owl#"
_BOTH_WAYS = tuple(
    f"<{_OWL}{each}>" for each in ("equivalentClass", "equivalentProperty", "inverseOf")
)
_UPWARDS = (*SUBCLASS, "<http://www.w3.org/2000/01/rdf-schema#subPropertyOf>", *_BOTH_WAYS)
_END_OF_LIST = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#nil>"
_CLAIM, _ENTITY = "<http://www.wikidata.org/prop/direct/", "<http://www.wikidata.org/entity/"

# These bound the fetch at about what the walker of `knowledge.walk` would use.
_LONGEST_PATH = 24
_MOST_SHARED_HOPS = 2
_LINKS_TO_A_SHARED_NODE = 20
_MOST_LINKS = 500_000
"""Of one property in one layer."""
_SHORT_LIST = 1_000
"""So many shared things, such as genres, are always worth fetching."""
_MOST_HUBS = 4
"""How often links are counted again without the commonest property, if they were too many."""


class _Group(NamedTuple):
    """Nodes of a layer that are treated alike."""

    shared_hops: int
    """How many things that the cases share lie on the way, the nodes included."""
    is_shared: bool


_Layer = dict[_Group, dict[str, Leg | None]]
"""Each node with the link that led to it."""


class Surroundings:
    def __init__(self, dataset: Dataset, routes: NodeRoutes) -> None:
        self.rows: dict[Row, None] = {}
        """The triples, each once."""
        self.passed_over: set[Leg] = set()
        """The links that led to too many nodes."""
        self._dataset, self._routes = dataset, routes
        self._seen: set[str] = set()

    def add(self, members: Sequence[str], sampled_from: Collection[str]) -> None:
        """If they are a sample of some classes, the other members of those are left out."""
        self._seen.update(members)
        cases = set(members)
        layer: _Layer = {_Group(0, False): dict.fromkeys(members)}
        for _ in range(_LONGEST_PATH):
            following: _Layer = defaultdict(dict)
            for group, arrivals in sorted(layer.items()):
                outgoing = self.links("s", arrivals)
                others = {s for s, p, o in outgoing if o in sampled_from and p in TYPING} - cases
                outgoing = [row for row in outgoing if row[0] not in others]
                self.rows.update(dict.fromkeys(outgoing))
                if group.shared_hops > _MOST_SHARED_HOPS:
                    continue
                nodes = {node: leg for node, leg in arrivals.items() if node not in others}
                incoming = self._incoming(nodes, group.is_shared, bool(sampled_from))
                self.rows.update(dict.fromkeys(incoming))
                for leg, pairs in sorted(_by_leg(outgoing, incoming).items()):
                    self._follow(leg, pairs, group, len(members), following)
            layer = following
        self.passed_over.update(leg for nodes in layer.values() for leg in nodes.values() if leg)

    def _follow(
        self, leg: Leg, pairs: list[tuple[str, str]], group: _Group, cases: int, layer: _Layer
    ) -> None:
        """Puts the nodes at the far end of a link into the next layer, all or none of them."""
        pairs = [each for each in pairs if each[1] != _END_OF_LIST]
        targets = {far for _, far in pairs}
        new = targets - self._seen
        if not new or leg.predicate in TYPING:
            return
        is_shared = len(targets) < 0.9 * len(pairs)
        is_list = is_shared and len(pairs) > 1.2 * len({near for near, _ in pairs})
        most = max(_SHORT_LIST, cases) if is_list else _MOST_LINKS
        if len(new) > most or len(self.rows) > limits.MAX_ROWS or leg in self.passed_over:
            self.passed_over.add(leg)
            return
        self._seen |= new
        # Of a film's actors, only their own values are of use.
        hops = _MOST_SHARED_HOPS + 1 if is_list else group.shared_hops + is_shared
        layer[_Group(hops, hops > 0)].update(dict.fromkeys(sorted(new), leg))

    def _incoming(
        self, nodes: dict[str, Leg | None], is_shared: bool, is_sample: bool
    ) -> list[Row]:
        """Counts first, so that the links to a hub such as a country are never fetched."""
        arrived = Counter(leg.predicate for leg in nodes.values() if leg and leg.forwards)
        # Going back the way we came would lead to the cases that are not wanted.
        turns_back = not (is_shared or is_sample) and self._dataset.keeps_labels is not False
        spent = [] if turns_back else sorted(arrived)
        most = min(
            _MOST_LINKS, len(nodes) * (_LINKS_TO_A_SHARED_NODE if is_shared else _MOST_LINKS)
        )
        for _ in range(_MOST_HUBS):
            counts = self._count_incoming(nodes, spent, 2 * most)
            hubs = [each for each, count in counts.items() if count > most]
            is_complete = counts.total() < 2 * most
            spent += hubs or ([] if is_complete else [max(sorted(counts), key=counts.__getitem__)])
            if not is_shared:
                self.passed_over.update(Leg(each, False) for each in spent if each not in arrived)
            if is_complete:
                wanted = [p for p, count in counts.items() if arrived[p] < count and p not in spent]
                return self.links("o", nodes, sorted(wanted)) if wanted else []
        return []

    def _count_incoming(self, nodes: Collection[str], spent: list[str], most: int) -> Counter[str]:
        """Stops once there are `most`."""
        counts: Counter[str] = Counter()
        but = among("p", spent, negated=True) if spent else ""
        for route in self._routes.gather(nodes):
            for anchors in batches(sorted(route.anchors), self._dataset.anchors_per_query):
                where = f"{self._routes.triples_at('o', route.legs, anchors)} {but}"
                counts.update(self._dataset.tally("p", distinct_rows(SPO, where, f"LIMIT {most}")))
                if counts.total() >= most:
                    return counts
        return counts

    def add_schema(self, classes: Collection[str]) -> None:
        """What is said of the properties and classes that were met, and of those above them."""
        terms = {p for _, p, _ in self.rows} | {o for _, p, o in self.rows if p in TYPING}
        terms |= {each.replace(_CLAIM, _ENTITY) for each in terms} | set(classes)
        while new := sorted(filter(is_askable, terms - self._seen)):
            self._seen.update(new)
            # A class may have a class in turn, but its members are no cases.
            found = [
                row for row in self.links("s", new) if row[2] not in classes or row[1] not in TYPING
            ]
            found += self.links("o", new, _BOTH_WAYS)
            self.rows.update(dict.fromkeys(found))
            terms = {end for s, p, o in found if p in _UPWARDS for end in (s, o)}

    def links(self, end: str, nodes: Collection[str], predicates: Sequence[str] = ()) -> list[Row]:
        """The triples that have one of the nodes at one end, "s" or "o"."""
        near, wanted = SPO.index(end), set(nodes)
        rows: list[Row] = []
        for route in self._routes.gather(nodes):
            where = partial(self._where, end, route.legs, predicates)
            found = self._dataset.triples_from(sorted(route.anchors), where)
            is_renamed = bool(route.legs) and not self._dataset.keeps_labels
            if not is_renamed and route.legs[-1:] != (REST_OF_LIST,):
                found = [row for row in found if row[near] in wanted]
            for row in found:
                far, leg = row[2 - near], Leg(row[1], forwards=end == "s")
                # Nodes that come under new names each time would lead round and round.
                is_known = is_renamed and (
                    Leg(leg.predicate, not leg.forwards) in route.legs
                    or route.legs[-1] == leg == REST_OF_LIST
                )
                if far[0] != '"' and not is_askable(far) and not is_known:
                    self._routes.note(far, (self._routes.to(row[near]) or route).then(leg))
            rows += found
        return rows

    def _where(
        self, end: str, legs: tuple[Leg, ...], predicates: Sequence[str], anchors: Sequence[str]
    ) -> str:
        only = among("p", predicates) if predicates else ""
        return f"{self._routes.triples_at(end, legs, anchors)} {only}"


def _by_leg(outgoing: Iterable[Row], incoming: Iterable[Row]) -> dict[Leg, list[tuple[str, str]]]:
    """The near and the far end of each link to a node."""
    found = defaultdict(list)
    for subject, predicate, value in outgoing:
        if value[0] != '"':
            found[Leg(predicate, forwards=True)].append((subject, value))
    for subject, predicate, value in incoming:
        found[Leg(predicate, forwards=False)].append((value, subject))
    return found
