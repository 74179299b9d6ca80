"""Values that are stated both directly and by a statement about them, and count once."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from assistant.knowledge.rdf.property_paths import Reach, Trail
from assistant.knowledge.rdf.vocabulary_hints import expand
from assistant.knowledge.store.integer_sets import paired

STATEMENT_KEYS = ((expand("rdf:predicate"),), (expand("owl:annotatedProperty"),))
_OBJECTS = (expand("rdf:object"), expand("owl:annotatedTarget"))
_PROPERTY = re.compile(r"/prop/(direct/|statement/|statement/value/)(P\d+)>")
_BEST_FIRST = ("statement/value/", "direct/", "statement/")


def without_twins(trails: list[Trail]) -> list[Trail]:
    dropped = {*_reified(trails), *_wikibase(trails)}
    return [each for each in trails if each not in dropped]


def _reified(trails: list[Trail]) -> Iterator[Trail]:
    """The objects of statements whose triples are there too."""
    for trail in trails:
        stated = {q.term for q in trail.reach.hop.qualifiers if q.via in STATEMENT_KEYS}
        if stated and trail.predicate in _OBJECTS:
            direct = (each for each in trails if each.predicate in stated)
            own = paired(trail.rows, trail.values)
            if any(np.isin(own, paired(each.rows, each.values)).all() for each in direct):
                yield trail


def _wikibase(trails: list[Trail]) -> set[Trail]:
    """All but the one that knows its unit of measure, else the direct one, unless that has gaps."""
    twins: dict[tuple[Reach | None, str], list[tuple[int, Trail]]] = defaultdict(list)
    for trail in trails:
        reach: Reach | None = trail.reach
        predicate = trail.predicate
        if predicate.endswith("#quantityAmount>") and trail.reach.hop.way:
            reach, predicate = trail.reach.parent, trail.reach.hop.way.predicate
        if reach and not trail.are_parts and (found := _PROPERTY.search(predicate)):
            subject = reach if found[1] == "direct/" else reach.parent
            twins[subject, found[2]].append((_BEST_FIRST.index(found[1]), trail))
    return {
        trail
        for family in twins.values()
        for rank, trail in family
        if any(better < rank and other.count >= 0.9 * trail.count for better, other in family)
    }
