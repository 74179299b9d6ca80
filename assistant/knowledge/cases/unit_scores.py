"""Scores a kind of thing as the unit of analysis, by a walk from a sample of its members."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import log1p, prod

from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import FEW_UNITS, Reach, Trail, is_list
from assistant.knowledge.rdf.vocabulary_hints import Hint, expand
from assistant.knowledge.store.rdf_terms import Term
from assistant.knowledge.walk.populations import Cases, Population
from assistant.knowledge.walk.walker import walk
from assistant.model.progress import Monitor
from assistant.model.replies.overview import Trait

FACTORS = {
    Trait.STANDS_ALONE: 1.15,
    # Between things that reach the same values, these few percent prefer the better name.
    Trait.CLASSLESS: 0.97,
    Trait.JOINED: 0.95,
    Trait.RESULT: 0.95,
    Trait.VAGUE_CLASS: 0.8,
    Trait.STEP: 0.7,
    # A part sees all that its whole does, and has more members: it must lose to it nonetheless.
    Trait.NAMELESS_PART: 0.4,
    Trait.PART: 0.4,
    Trait.ONE_VALUE: 0.3,
    Trait.JOINABLE: 0.3,
    Trait.CODE_LIST: 0.3,
}
"""What each trait multiplies a score by."""

_OF_A_LIST = 0.3
"""The worth of several values that have to be averaged or counted, beside that of one."""
_MOST_LINKS = 100_000
_STATEMENT = expand("rdf:Statement")
_PART_OF = {True: Hint.CONTAINER, False: Hint.PART_OF}


@dataclass(frozen=True, eq=False)
class UnitCandidate:
    population: Population
    size: int
    attributes: float
    """The sum of their worths."""
    traits: tuple[Trait, ...]
    terms: frozenset[Term]
    """The properties, classes and keys on the paths from it."""
    stages: frozenset[Term]
    """The classes of the parts of which it has one of each kind."""
    records: frozenset[Term]
    """The classes of the things that go one to one with it, where it has them."""

    @property
    def score(self) -> float:
        return self.attributes * log1p(self.size) * odds(self.traits)


def odds(traits: Iterable[Trait]) -> float:
    return prod(FACTORS[each] for each in traits)


def score_unit(
    ontology: Ontology, cases: Cases, size: int, traits: tuple[Trait, ...], monitor: Monitor
) -> UnitCandidate:
    """`size` is the number of all the cases, and `traits` what is known of them beforehand."""
    walked = walk(ontology, cases, monitor, _MOST_LINKS)
    trails = walked.trails
    worths = {trail: _worth(ontology, trail, cases.count, size) for trail in trails}
    # One variable in several years is worth no more than the list of its values.
    years = Counter(filter(None, (_without_period(ontology, each) for each in trails)))
    for trail in trails:
        if variable := _without_period(ontology, trail):
            worths[trail] *= _OF_A_LIST / years[variable]
    sizes = Counter(trail.reach for trail in trails if worths[trail])
    wide = {reach for reach, size in sizes.items() if _are_cases(ontology, reach, size)}
    # Three plots with two values each are still two attributes.
    worth = sum(each / (len(wide) if trail.reach in wide else 1) for trail, each in worths.items())
    is_cube = any(ontology.has(each, Hint.DATA_SET) for each in walked.of_cases)
    if not is_cube and _is_one_reading(ontology, [trail for trail in trails if worths[trail]]):
        traits = tuple(dict.fromkeys((*traits, Trait.ONE_VALUE)))
    terms = {
        term
        for trail in trails
        for hop in trail.hops
        for term in (hop.way and hop.way.predicate, *(each.term for each in hop.qualifiers))
        if term
    }
    single = [r for r in walked.reaches if r.parent and r.is_single]
    stages = [each for each in single if any(_is_stage(ontology, r) for r in each.lineage())]
    return UnitCandidate(
        cases.population,
        size,
        worth,
        traits,
        frozenset(terms),
        _marks(stages, trails),
        _marks(single, trails),
    )


def _without_period(ontology: Ontology, trail: Trail) -> str:
    """The path's key without the year that it is narrowed to. Empty if there is none."""
    periods = (
        q
        for hop in trail.hops
        for q in hop.qualifiers
        if q.via and ontology.has(q.via[0], Hint.WHEN)
    )
    return next((trail.key.replace(str(each), "") for each in periods), "")


def _is_one_reading(ontology: Ontology, trails: list[Trail]) -> bool:
    """Whether each case has one value of its own, and the rest is of a thing that it shares."""
    store, has = ontology.graph.store, ontology.has
    shared = [each for each in trails if each.reach.is_outside]
    shared_data = [each for each in shared if not has(each.predicate, Hint.CODE_LIST)]
    own = [t for t in trails if t not in shared and not has(t.predicate, Hint.WHEN)]
    values = [each for each in own if store.is_literal(each.values).any()]
    return len(values) == 1 and len(own) == 2 and len(shared_data) >= 2


def _is_stage(ontology: Ontology, reach: Reach) -> bool:
    """One of the parts that make a whole. The plots of a block, told by a key, are none."""
    way, has = reach.hop.way, ontology.has
    if not (way and reach.hop.qualifiers) or reach.is_outside or reach.pooled or reach.is_list:
        return False
    terms = (*reach.hop.qualifiers[0].via, way.predicate, *reach.classes)
    return any(has(each, Hint.TYPE | Hint.STEP) for each in terms)


def _are_cases(ontology: Ontology, reach: Reach, trails: int) -> bool:
    """Parts that a key tells apart, and that have several values each, would do as rows."""
    is_keyed = reach.parent is not None and any(each.via for each in reach.hop.qualifiers)
    return is_keyed and trails > 1 and not (reach.bears_values or _is_stage(ontology, reach))


def _worth(ontology: Ontology, trail: Trail, rows: int, size: int) -> float:
    """The most goes to a value that varies, is near, and is the unit's own and only one."""
    constant = (trail.values == trail.values[0]).all()
    bookkeeping = ontology.has(trail.predicate, Hint.MEASURE | Hint.IDENTIFIER | Hint.LABEL)
    way = trail.hop.way
    names_the_whole = way is not None and way.backward
    if trail.are_parts or names_the_whole or bookkeeping or (constant and size >= FEW_UNITS):
        return 0.0
    worth: float = (trail.count / rows) ** 1.5 * 0.95 ** len(trail.hops)
    if size < FEW_UNITS:
        return 0.3 * worth
    if trail.reach.is_remote:
        return 0.0
    if any(each.pooled for each in trail.reach.lineage()):
        worth *= 0.3
    ways = [hop.way for hop in trail.hops if hop.way]
    # From a part, the rest is reached through the whole or along the order of the parts.
    upward = any(ontology.has(way.predicate, _PART_OF[way.backward]) for way in ways)
    if upward or ontology.has(ways[0].predicate, Hint.ORDER):
        worth *= 0.6
    elif any(way.backward for way in ways):
        worth *= 0.85
    is_type = ontology.has(trail.predicate, Hint.TYPE) and not trail.reach.is_list
    return worth * (_OF_A_LIST if is_list(trail.rows) and not is_type else 1)


def wholes_first(candidates: list[UnitCandidate]) -> Iterator[UnitCandidate]:
    for candidate in candidates:
        is_part = any(_is_part(candidate, whole) for whole in candidates)
        yield replace(candidate, traits=(*candidate.traits, Trait.PART)) if is_part else candidate


def _is_part(part: UnitCandidate, whole: UnitCandidate) -> bool:
    """A step is seen best from its run, and a report from the patients, of whom some have none."""
    if part.population.keys or whole.size < 2 * FEW_UNITS:
        return False
    if _is_among(part, whole.stages) and not _is_among(whole, part.stages):
        return True
    is_lesser = part.size < whole.size + (part.population.kind == _STATEMENT)
    return _is_among(part, whole.records) and is_lesser and part.size >= 0.4 * whole.size


def _is_among(candidate: UnitCandidate, marks: frozenset[Term]) -> bool:
    population = candidate.population
    if population.classes:
        return marks.issuperset(population.classes)
    return not marks.isdisjoint(population.predicates)


def _marks(reaches: list[Reach], trails: list[Trail]) -> frozenset[Term]:
    """What the nodes are known by: their classes, and for want of those their properties."""
    untyped = {each for each in reaches if not each.classes}
    properties = (each.predicate for each in trails if each.reach in untyped)
    return frozenset([*(kind for each in reaches for kind in each.classes), *properties])
