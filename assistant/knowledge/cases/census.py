"""A first look at each kind of thing in a graph, from a small sample of its members."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np

from assistant.knowledge.rdf.merged_graph import LinkIndex
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.vocabulary_hints import PREFIXES, Hint, expand
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.store.integer_sets import changes, distinct, groups, union
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.rdf_terms import Term, folded, local_name, text_of
from assistant.knowledge.store.sampling import sample
from assistant.knowledge.walk.populations import Population, members
from assistant.model.progress import Monitor

SAMPLE = 40
MOST_CLASSES = 150
_LARGE = 1_000
_LINKS_AHEAD = 4
_MOST_UNTYPED = 8
_MOST_MARKERS = 6
_LISTED_EACH = 10
"""What links to so many of a sample is a file or a data set, and no whole that they are part of."""
_ANYTHING = tuple(map(expand, ("owl:NamedIndividual", "owl:Thing", "rdfs:Resource")))
_VAGUE = Hint.UPPER | Hint.STEP | Hint.OBSERVATION
_GENERAL = Hint.ORDER | Hint.FLOW | Hint.DATA_SET | Hint.WHEN | Hint.NAME | Hint.IDENTIFIER


@dataclass(frozen=True, eq=False)
class ClassProfile:
    population: Population
    size: int
    """Approximate for a class with subclasses, and for things without a class."""
    nodes: Codes
    shares: dict[Term, float]
    """For each property, the share of the members that have it."""
    classes: dict[Term, float]
    outward: float
    """The links that leave the average member."""
    inward: float
    """Those that lead to it, but for the ones from a data set that lists all the members."""
    values: dict[Term, Codes]
    """For each property, the distinct values that the members have."""

    @property
    def varied(self) -> list[Term]:
        return [predicate for predicate, each in self.values.items() if len(each) > 1]

    @property
    def is_described(self) -> bool:
        return self.outward + self.inward > 0 or any(share < 1 for share in self.classes.values())


class Census:
    def __init__(self, ontology: Ontology, monitor: Monitor) -> None:
        self._ontology = ontology
        self._graph = ontology.graph
        self._monitor = monitor
        self.sizes: dict[Population, int] = {}
        """The direct members of every class."""
        for typing in ontology.typing:
            counts = self._graph.object_counts(typing)
            for kind, size in sorted(zip(self._graph.terms(counts), counts.values(), strict=True)):
                if ontology.is_kind(kind):
                    self.sizes[Population((typing,), (kind,), kind)] = size
        kinds = [kind for each in self.sizes for kind in each.classes]
        ontology.labels.fetch(
            [*kinds, *(a for kind in kinds for a in ontology.classes.above(kind))]
        )
        typed = self._typed()
        self.profiles = [*typed, *self._wider(typed), *self._alike(typed)]
        self.profiles += [*self._overlapping(typed), *self._untyped(typed)]
        self.profiles += [kind for each in self.profiles for kind in self._sorts(each)]

    def population_of(self, kind: Term) -> Population | None:
        """The members of a class and of its subclasses."""
        above = self._ontology.classes.above
        below = [each for each in self.sizes if kind in (each.kind, *above(each.classes[0]))]
        return _united(below, kind) if below else None

    def population_named(self, typed: str) -> Population:
        """The class with this IRI, prefixed name, local name or label. Raises InputError."""
        kinds, text = self._kinds(), typed.strip().strip("<>")
        prefix, _, local = text.rpartition(":")
        exact = [
            each for each in kinds if text_of(each) in (text, PREFIXES.get(prefix, "") + local)
        ]
        by_local_name = [each for each in kinds if local_name(each) == local]
        found = exact or by_local_name or [each for each in self.named(local) if each in kinds]
        if populations := [each for each in map(self.population_of, found) if each]:
            return max(populations, key=self._size)
        wanted = folded(local_name(f"<{text}>"))

        def nearness(population: Population) -> tuple[float, int]:
            name = folded(local_name(population.classes[0]))
            likeness = SequenceMatcher(None, wanted, name).ratio()
            return likeness * (likeness > 0.6), self.sizes[population]

        near = sorted(self.sizes, key=nearness, reverse=True)[:3]
        choices = ", ".join(f"{text_of(each.classes[0])} ({self.sizes[each]:,})" for each in near)
        advice = f"Try {choices}" if near else "Its things have no classes: leave out --unit"
        raise SourceError(self._graph.store.origin, f"the class {text} has no members. {advice}")

    def _size(self, population: Population) -> int:
        return sum(n for each, n in self.sizes.items() if each.classes[0] in population.classes)

    def _kinds(self) -> list[Term]:
        """The classes that have members, directly or through a subclass."""
        above = self._ontology.classes.above
        return sorted(
            {a for each in self.sizes for a in (each.classes[0], *above(each.classes[0]))}
        )

    def _typed(self) -> list[ClassProfile]:
        eligible = [
            each
            for each, size in self.sizes.items()
            if size > 1 and not self._ontology.has(each.classes[0], Hint.NO_UNIT)
        ]
        largest = sorted(eligible, key=lambda each: -self.sizes[each])[:MOST_CLASSES]
        samples: dict[Population, Codes] = {}
        nearby: dict[Term, Codes] = {}
        for done, population in enumerate(sorted(largest, key=self._is_part)):
            self._monitor("Looking at the classes", done, len(largest))
            # Drawing from a large class is slow, so members that were met on the way will do.
            is_large = self.sizes[population] > _LARGE
            met = nearby.get(population.classes[0]) if is_large else None
            samples[population] = members(self._graph, population, SAMPLE) if met is None else met
            if is_large and met is None and done + 1 < len(largest):
                nearby = self._beyond(samples[population]) | nearby
        links = self._graph.outgoing(union(samples.values()))
        return [self._profile(each, self.sizes[each], samples[each], links) for each in largest]

    def _is_part(self, population: Population) -> bool:
        kinds = (*population.classes, *self._ontology.classes.above(population.classes[0]))
        return any(self._ontology.has(kind, Hint.CONTAINER) for kind in kinds)

    def _beyond(self, nodes: Codes) -> dict[Term, Codes]:
        """A sample of each class that has enough members a few links on from some nodes."""
        graph, ontology = self._graph, self._ontology
        found: dict[int, list[Codes]] = defaultdict(list)
        for _ in range(_LINKS_AHEAD):
            edges = graph.outgoing(nodes).at(nodes)
            for types in (edges[each] for each in ontology.typing if each in edges):
                for kind, at in groups(types.targets):
                    found[kind].append(nodes[types.sources[at]])
            nodes = union(each.targets for p, each in edges.items() if ontology.is_data(p))
            nodes = nodes[~graph.store.is_literal(nodes)]
            if len(nodes) > _LARGE * 10:
                break
        met = {graph.term(kind): union(parts) for kind, parts in found.items()}
        return {
            kind: np.sort(sample(graph.store, each, SAMPLE))
            for kind, each in met.items()
            if len(each) >= 0.75 * SAMPLE
        }

    def _profile(
        self, population: Population, size: int, nodes: Codes, links: LinkIndex
    ) -> ClassProfile:
        ontology = self._ontology
        edges = links.at(nodes)
        data = {p: each for p, each in edges.items() if ontology.is_data(p)}
        types = Counter(
            kind
            for typing in ontology.typing
            if typing in edges
            for kind in self._graph.terms(edges[typing].targets)
            if kind not in _ANYTHING
        )
        shares = {p: changes(each.sources).sum() / len(nodes) for p, each in data.items()}
        inward = {
            p: count
            for p, count in self._graph.incoming_counts(nodes).items()
            if ontology.is_data(p) and not ontology.has(p, Hint.DATA_SET)
        }
        if ontology.bear_values(shares) and len(nodes) >= SAMPLE and inward:
            once = [p for p, count in inward.items() if count <= len(nodes)]
            for predicate, owners in self._graph.incoming(nodes, once).at(nodes).items():
                if len(distinct(owners.targets)) <= len(owners.targets) / _LISTED_EACH:
                    del inward[predicate]
        return ClassProfile(
            population,
            size,
            nodes,
            shares,
            {kind: count / len(nodes) for kind, count in types.items()},
            sum(len(each.sources) for each in data.values()) / len(nodes),
            sum(inward.values()) / len(nodes),
            {p: distinct(each.targets) for p, each in data.items()},
        )

    def _wider(self, typed: list[ClassProfile]) -> Iterator[ClassProfile]:
        below = defaultdict(list)
        for profile in typed:
            kind = profile.population.classes[0]
            for each in (kind, *self._ontology.classes.above(kind)):
                below[each].append(profile)
        for kind, profiles in sorted(below.items()):
            fit = self._ontology.is_kind(kind) and not self._ontology.has(kind, Hint.UPPER)
            if len(profiles) > 1 and fit and (population := self.population_of(kind)):
                pooled = self._pooled(population, profiles)
                others = pooled.classes.keys() - {*population.classes}
                is_a_trait = not pooled.shares and any(pooled.classes[k] < 0.99 for k in others)
                if not (is_a_trait or any(self._is_the_thing(each, pooled) for each in typed)):
                    yield pooled

    def _is_the_thing(self, stated: ClassProfile, wider: ClassProfile) -> bool:
        """Where every Plant is in one subclass of Soil, the things are plants and no soils."""
        kind = stated.population.classes[0]
        is_other = kind not in wider.population.classes and not self._ontology.has(kind, _VAGUE)
        return is_other and wider.classes.get(kind, 0) > 0.99 and stated.size <= 1.1 * wider.size

    def _overlapping(self, typed: list[ClassProfile]) -> Iterator[ClassProfile]:
        """Things that have nothing but classes, and no one class in common."""
        bare = [each for each in typed if not each.shares and len(each.classes) > 1]
        if len(bare) > 1:
            pooled = self._pooled(_united([each.population for each in bare], None), bare)
            if max(pooled.classes.values()) < 1 - 1e-9:
                yield pooled

    def _alike(self, typed: list[ClassProfile]) -> Iterator[ClassProfile]:
        """Classes with the same properties and no members in common are kinds of one thing."""
        families = defaultdict(list)
        for profile in typed:
            usual = frozenset(p for p, share in profile.shares.items() if share >= 0.5)
            if len(usual) >= 2:
                families[usual].append(profile)
        for family in families.values():
            kinds = {each.population.classes[0] for each in family}
            if len(family) > 1 and all(len(kinds & each.classes.keys()) == 1 for each in family):
                yield self._pooled(_united([each.population for each in family], None), family)

    def _pooled(self, population: Population, profiles: list[ClassProfile]) -> ClassProfile:
        kinds = {each.population.classes[0] for each in profiles}
        # A member of three of the classes counts a third in each.
        sizes = [
            each.size / max(1, sum(each.classes.get(kind, 0) for kind in sorted(kinds)))
            for each in profiles
        ]
        weights = np.array(sizes) / sum(sizes)

        def mixed(tables: list[dict[Term, float]]) -> dict[Term, float]:
            result: dict[Term, float] = defaultdict(float)
            for table, weight in zip(tables, weights, strict=True):
                for term, share in table.items():
                    result[term] += weight * share
            return dict(result)

        return ClassProfile(
            population,
            round(sum(sizes)),
            np.sort(sample(self._graph.store, union(each.nodes for each in profiles), SAMPLE)),
            mixed([each.shares for each in profiles]),
            mixed([each.classes for each in profiles]),
            float(weights @ [each.outward for each in profiles]),
            float(weights @ [each.inward for each in profiles]),
            {
                p: union(each.values[p] for each in profiles if p in each.values)
                for p in sorted({p for each in profiles for p in each.values})
            },
        )

    def _untyped(self, typed: list[ClassProfile]) -> Iterator[ClassProfile]:
        """Things without a class, known by the properties that they have."""
        graph, ontology = self._graph, self._ontology
        explained: dict[Term, float] = defaultdict(float)
        for profile in typed:
            for predicate, share in profile.shares.items():
                explained[predicate] += share * profile.size
        left = sorted(
            (
                p
                for p in graph.predicates
                if ontology.is_data(p) and not explained[p] and p not in graph.slots
            ),
            key=lambda p: (ontology.has(p, Hint.NAME | Hint.IDENTIFIER), -graph.predicates[p]),
        )
        known: set[Term] = set()
        for _ in range(_MOST_UNTYPED):
            if not left:
                return
            self._monitor("Looking at the properties")
            # A larger sample than usual, since it decides which things count as one kind.
            nodes = graph.subjects(left[0], None, 5 * SAMPLE)
            links = graph.outgoing(nodes)
            found = self._profile(Population((left[0],)), 0, nodes, links)
            first = links.at(nodes).get(left[0])
            if first is None:  # it has only empty lists
                del left[0]
                continue
            markers = [p for p in left if found.shares.get(p, 0) >= 0.5]
            markers[1:] = [p for p in markers[1:] if not ontology.has(p, Hint.NAME)]
            left = [p for p in left if p not in found.shares]
            is_new = not any(found.shares.get(p, 0) >= 0.5 for p in known)
            if len(nodes) > 1 and is_new and sum(found.classes.values()) < 0.5:
                known.update(markers)
                size = len(found.nodes) * graph.predicates[markers[0]] / len(first.targets)
                population = Population(tuple(sorted(markers[:_MOST_MARKERS])))
                nodes = np.sort(sample(graph.store, nodes, SAMPLE))
                yield replace(
                    found, population=population, size=round(size), nodes=nodes, classes={}
                )

    def _sorts(self, profile: ClassProfile) -> Iterator[ClassProfile]:
        """Things that have no measured property in common are of several sorts, like activities."""
        graph, has = self._graph, self._ontology.has
        is_vague = all(has(each, _VAGUE) for each in profile.classes)
        own = {p: share for p, share in profile.shares.items() if not has(p, _GENERAL)}
        if not is_vague or len(own) < 2 or max(own.values()) > 0.7 or profile.size < 2 * SAMPLE:
            return
        edges = graph.outgoing(profile.nodes, list(own)).at(profile.nodes)
        taken: set[int] = set()
        for predicate in sorted(edges, key=lambda each: -own[each]):
            holders = set(edges[predicate].sources.tolist())
            if own[predicate] >= 0.15 and taken.isdisjoint(holders):
                taken |= holders
                nodes = graph.subjects(predicate, None, SAMPLE)
                size = min(graph.predicates[predicate], profile.size)
                yield self._profile(Population((predicate,)), size, nodes, graph.outgoing(nodes))

    def named(self, name: str) -> list[Term]:
        """The classes and properties that go by a name."""
        ontology = self._ontology
        terms = [*self._kinds(), *filter(ontology.is_data, self._graph.predicates)]
        wanted = folded(name)
        forms = {wanted, wanted.removesuffix("s"), wanted.removesuffix("ies") + "y"}
        return [term for term in terms if forms & set(map(folded, ontology.labels.names(term)))]


def _united(populations: list[Population], kind: Term | None) -> Population:
    predicates = sorted({each.predicates[0] for each in populations})
    return Population((*predicates,), (*sorted({each.classes[0] for each in populations}),), kind)
