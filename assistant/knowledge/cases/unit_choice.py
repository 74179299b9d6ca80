"""Chooses the unit of analysis, among the kinds of thing that a graph holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse
from math import log1p

from assistant.knowledge.cases.census import Census, ClassProfile
from assistant.knowledge.cases.foreign_keys import find_references
from assistant.knowledge.cases.indirect_keys import find_shortcuts
from assistant.knowledge.cases.learned_hints import learn_hints
from assistant.knowledge.cases.measurement_records import joined
from assistant.knowledge.cases.unit_scores import (
    FACTORS,
    UnitCandidate,
    odds,
    score_unit,
    wholes_first,
)
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import FEW_UNITS
from assistant.knowledge.rdf.vocabulary_hints import Hint, expand
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.store.integer_sets import distinct, union
from assistant.knowledge.store.rdf_terms import Term, folded, is_opaque, namespace_of
from assistant.knowledge.walk.populations import Cases, Population, cases_of
from assistant.model.progress import Monitor
from assistant.model.replies.overview import Trait, UnitScore
from assistant.model.survey import Unit

_MOST_RIVALS = 3
_MOST_PARTS = 50
_NAMELESS = "record"
_WORTH_A_STUDY = 20
"""The score of about five attributes of a hundred cases."""
_CLOSE = 0.7
"""The share of the best score from which another unit is offered as the runner-up."""
_NO_NAME = Hint.UPPER | Hint.NO_UNIT | Hint.PERIOD
_Traits = tuple[Trait, ...]


class UnitChoice:
    def __init__(self, ontology: Ontology, monitor: Monitor) -> None:
        self.ontology = ontology
        self._namespaces = Counter(map(namespace_of, ontology.graph.predicates))
        self.census = Census(ontology, monitor)
        self._profiles = [p for p in self.census.profiles if p.is_described]
        learn_hints(ontology, self._profiles)
        ontology.graph.references.update(find_references(ontology, self._profiles))
        ontology.graph.references.update(find_shortcuts(ontology, self._profiles))
        scouted = self._scout_all([p for p in self._profiles if p.size >= FEW_UNITS], monitor)
        if not any(_will_do(ontology, each) for each in scouted):
            scouted += self._scout_all([p for p in self._profiles if p.size < FEW_UNITS], monitor)
        self.candidates = sorted(
            wholes_first(scouted), key=lambda each: -each.score * self._tie_break(each.population)
        )
        """The best first."""
        if not self.candidates:
            raise SourceError(
                ontology.graph.store.origin,
                "it has no instances with values to learn from. "
                "If it is only an ontology, open the files of data together with it",
            )

    def name(self, population: Population) -> str:
        if population.keys:
            return " and ".join(self._key_name(population, each) for each in population.keys)
        kind = population.kind or self._domain(population)
        return self.ontology.labels.name(kind) if kind else _NAMELESS

    def _domain(self, population: Population) -> Term | None:
        """The class that things without one are in by the domain of their properties."""
        if population.classes:
            return None
        stated = self.ontology.graph.statements(expand("rdfs:domain"))
        kinds = {kind for each, kind in stated if each in population.predicates}
        return next(filter(self.ontology.is_kind, kinds), None) if len(kinds) == 1 else None

    def _key_name(self, population: Population, key: Term) -> str:
        """That of the class of its values, which says more than "feature of interest"."""
        records = replace(population, keys=())
        profile = next((each for each in self._profiles if each.population == records), None)
        kinds = self._ranges(profile).get(key, ()) if profile else ()
        names = (self.ontology.labels.name(k) for k in kinds if not self.ontology.has(k, _NO_NAME))
        own = re.sub(r"(?i)(^| )(id|identifier)$", "", self.ontology.labels.name(key))
        return next(filterfalse(is_opaque, names), None) or own or "subject"

    def called(self, name: str) -> Population | None:
        """The candidate that goes by a name in the replies."""
        found = (each.population for each in self.candidates)
        return next((each for each in found if folded(self.name(each)) == folded(name)), None)

    @property
    def terms(self) -> set[Term]:
        """The properties, classes and keys that any unit may have."""
        ontology = self.ontology
        terms = {term for each in self.candidates for term in each.terms}
        terms |= {each.population.kind for each in self._profiles if each.population.kind}
        return {each for each in (*terms, *ontology.graph.predicates) if ontology.is_data(each)}

    def scores(self) -> tuple[UnitScore, ...]:
        best = {self.name(each.population): each for each in reversed(self.candidates)}
        return tuple(
            UnitScore(
                self.name(each.population),
                each.size,
                each.attributes,
                tuple((trait, FACTORS[trait]) for trait in each.traits),
                each.score,
            )
            for each in self.candidates
            if each.score and each in best.values()
        )

    def runner_up(self, population: Population, count: int) -> Unit | None:
        return next(iter(self.others(population, count, _CLOSE)), None)

    def others(self, population: Population, count: int, share: float = 0.2) -> tuple[Unit, ...]:
        """The units with that share of the best score, but those that go one to one with this."""
        likely = [each for each in self.candidates if each.score > share * self.candidates[0].score]
        likely = list({each.size: each for each in reversed(likely)}.values())
        found = {
            self.name(each.population): each.size
            for each in sorted(likely, key=self.candidates.index)
            if each.population != population
            and not (each.population.classes and {*each.population.classes} < {*population.classes})
            and each.size != count
            and each.size >= min(count, FEW_UNITS)
        }
        found.pop(self.name(population), None)
        found.pop(_NAMELESS, None)
        return tuple(Unit(name, size) for name, size in found.items() if not is_opaque(name))

    def rivals(self, names: list[str]) -> list[Population]:
        """The units that may suit a question with these names better than the usual one."""

        def covered(terms: set[Term] | frozenset[Term]) -> tuple[int, int]:
            known = {folded(name) for term in terms for name in self.ontology.labels.names(term)}
            wanted = [folded(name) for name in names]
            partly = sum(any(f" {each} " in f" {name} " for each in known) for name in wanted)
            return sum(name in known for name in wanted), partly

        ranked = {}
        for each in self.candidates:
            ranked[each.population] = (covered(each.terms), (0, 0), each.score)
        for profile in (each for each in self._profiles if each.size >= FEW_UNITS):
            own = covered({p for p, share in profile.shares.items() if share >= 0.2})
            reached = max(own, ranked.get(profile.population, (own,))[0])
            weight = log1p(profile.size) * self._preference(profile.population)
            ranked[profile.population] = (reached, own, weight)
        best = sorted(ranked, key=ranked.__getitem__, reverse=True)[:_MOST_RIVALS]
        return [each for each in best if ranked[each][0][1]]

    def asked_for(self, terms: list[list[Term]], current: Population) -> Population | None:
        """The unit that the expert names: a class, or one or more keys. Each name has its terms."""
        if not terms:
            return None
        if len(terms) == 1:
            for term in terms[0]:
                if population := self.census.population_of(term):
                    return population
        profiles = sorted(
            self._profiles,
            key=lambda each: (each.population != replace(current, keys=()), -each.size),
        )
        for profile in profiles:
            keys = [self._key(profile, each) for each in terms]
            if all(keys) and len(set(keys)) == len(keys):
                return replace(profile.population, keys=tuple(filter(None, keys)))
        return None

    def _key(self, profile: ClassProfile, terms: list[Term]) -> Term | None:
        usual = [p for p, share in profile.shares.items() if share >= 0.3]
        if direct := [each for each in terms if each in usual]:
            return direct[0]
        ranges = self._ranges(profile)
        return next((each for each in usual if set(terms) & set(ranges.get(each, ()))), None)

    def _ranges(self, profile: ClassProfile) -> dict[Term, tuple[Term, ...]]:
        """For each property, the classes that its values have in common."""
        graph, ontology = self.ontology.graph, self.ontology
        edges = graph.outgoing(profile.nodes, list(profile.shares)).at(profile.nodes)
        values = {predicate: distinct(each.targets) for predicate, each in edges.items()}
        types = graph.outgoing(union(values.values()), ontology.typing)
        return {p: ontology.common_classes(types.at(each), len(each)) for p, each in values.items()}

    def _scout_all(self, profiles: list[ClassProfile], monitor: Monitor) -> list[UnitCandidate]:
        scouted = (
            score_unit(self.ontology, cases, size, traits + self._naming(cases.population), monitor)
            for cases, size, traits in self._shortlist(profiles)
        )
        return [each for each in scouted if each.terms]

    def _shortlist(self, profiles: list[ClassProfile]) -> Iterator[tuple[Cases, int, _Traits]]:
        """A sample of each likely unit, with the number of all and its traits."""

        def links(profile: ClassProfile) -> float:
            return profile.outward + min(profile.inward, 10) or 1

        def promise(profile: ClassProfile) -> float:
            return links(profile) * log1p(profile.size) * self._preference(profile.population)

        by_kind = {each.population.kind: each for each in self._profiles}
        whole = [each for each in profiles if not _is_subset(self.ontology, each, by_kind)]
        whole = [each for each in whole if not _is_a_trait(each, profiles)]
        ranked = _without_synonyms(sorted(whole, key=promise, reverse=True))
        things = [each for each in ranked if not self.ontology.bear_values(each.shares)]
        roots = [each for each in ranked if each.inward < 0.5]
        linked = sorted(things, key=links, reverse=True)
        hubs = [each for each in things if 1.5 <= each.inward <= _MOST_PARTS]
        chosen = dict.fromkeys([*things[:3], *roots[:2], *linked[:2], *hubs[:1]] or ranked[:2])
        rows = {each: found for each in ranked[:6] if (found := joined(self.ontology, each))}
        for profile in chosen:
            graph = self.ontology.graph
            cases = cases_of(graph, profile.population, profile.nodes, is_sample=True)
            yield (
                cases,
                profile.size,
                (Trait.JOINABLE,) if profile in rows else self._standing(profile),
            )
        yield from ((*found, ()) for joins in rows.values() for found in joins)

    def _standing(self, profile: ClassProfile) -> _Traits:
        """A case is rather a whole than a measurement, a step, a nameless part or a result."""
        has, kind = self.ontology.has, profile.population.kind
        # A house with a type, a value and rooms is no pair of key and value.
        is_lean = all(map(self.ontology.hints, profile.shares)) or (
            kind and has(kind, Hint.OBSERVATION)
        )
        keys = Hint.KEY | Hint.MAYBE_KEY if is_lean else Hint.KEY
        is_keyed = any(has(each, keys) for each in profile.varied)
        if self.ontology.bear_values(profile.shares) and (is_keyed or profile.inward >= 0.9):
            return (Trait.ONE_VALUE,)
        if _is_code_list(self.ontology, profile):
            return (Trait.CODE_LIST,)
        if any(share >= 0.3 and has(p, Hint.ORDER) for p, share in profile.shares.items()):
            return (Trait.STEP,)
        if not profile.classes and 0.9 <= profile.inward <= 1.1:
            return (Trait.NAMELESS_PART,)
        if kind and has(kind, Hint.OBSERVATION):
            return (Trait.RESULT,)
        return (Trait.STANDS_ALONE,) if profile.inward < 0.5 else ()

    def _naming(self, population: Population) -> _Traits:
        ontology, kind = self.ontology, population.kind
        if population.keys:
            return (Trait.JOINED,)
        if kind is None:
            return (Trait.CLASSLESS,)
        is_vague = is_opaque(ontology.labels.name(kind)) or ontology.has(kind, Hint.UPPER)
        return (Trait.VAGUE_CLASS,) if is_vague else ()

    def _tie_break(self, population: Population) -> float:
        """Of classes with much the same members, the graph's own and the narrow one win."""
        ontology, kind = self.ontology, population.kind
        if population.keys or kind is None:
            return 1.0
        local = self._namespaces[namespace_of(kind)] / self._namespaces.total()
        depth = min(len(ontology.classes.above(kind)), 5) + 0.01 * min(len(population.classes), 9)
        return 1.0 + 0.02 * local + 0.001 * depth

    def _preference(self, population: Population) -> float:
        return odds(self._naming(population)) * self._tie_break(population)


def _will_do(ontology: Ontology, candidate: UnitCandidate) -> bool:
    """Whether there is no need to try classes that are too small for a study.

    A few runs of a process are still the cases, though their steps and products be many.
    """
    if any(ontology.has(each, Hint.ORDER | Hint.FLOW) for each in ontology.graph.predicates):
        return candidate.score >= _WORTH_A_STUDY
    is_a_whole = all(FACTORS[each] >= FACTORS[Trait.VAGUE_CLASS] for each in candidate.traits)
    return is_a_whole and candidate.attributes > 1


def _is_code_list(ontology: Ontology, profile: ClassProfile) -> bool:
    """Whether the things are codes with their hierarchy, or units of measure."""
    kinds = [each for kind in profile.classes for each in (kind, *ontology.classes.above(kind))]
    if any(
        ontology.has(each, Hint.CODE_LIST) and not ontology.has(each, Hint.UPPER) for each in kinds
    ):
        return True
    listing = sum(share for p, share in profile.shares.items() if ontology.has(p, Hint.CODE_LIST))
    return listing > 0 and 2 * listing >= sum(profile.shares.values())


def _is_subset(
    ontology: Ontology, profile: ClassProfile, by_kind: dict[Term | None, ClassProfile]
) -> bool:
    """Whether a much larger class holds the same sort of things, as films hold horror films."""
    usual = [p for p, share in profile.shares.items() if share >= 0.5]
    shares: dict[Term, float] = defaultdict(float)
    for stated, share in profile.classes.items():
        for kind in (stated, *ontology.classes.above(stated)):
            shares[kind] += share
    for kind, share in shares.items():
        wider = by_kind.get(kind)
        if wider and share >= 0.9 and wider.size > 1.3 * profile.size:
            alike = sum(wider.shares.get(p, 0) >= 0.6 * profile.shares[p] for p in usual)
            if alike > 0.7 * len(usual):
                return True
    return False


def _is_a_trait(profile: ClassProfile, profiles: list[ClassProfile]) -> bool:
    """Whether a class whose members have no properties is only some of a larger such kind."""
    kind = profile.population.kind
    larger = (each for each in profiles if not each.shares and each.size > profile.size)
    return not profile.shares and any(
        (each.population.kind is None and kind in each.population.classes)
        or profile.classes.get(each.population.kind or "", 0) >= 0.9
        for each in larger
    )


def _without_synonyms(profiles: list[ClassProfile]) -> list[ClassProfile]:
    kept: list[ClassProfile] = []
    for profile in profiles:
        if not any(
            profile.classes.get(each.population.kind or "", 0) >= 0.9
            and 0.9 <= profile.size / each.size <= 1.02
            for each in kept
        ):
            kept.append(profile)
    return kept
