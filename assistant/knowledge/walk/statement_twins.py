"""Wikibase states a value up to three times: directly, in a statement, and with its unit."""

import re
from collections import defaultdict

from assistant.knowledge.rdf.property_paths import Reach, Trail

_PROPERTY = re.compile(r"/prop/(direct/|statement/|statement/value/)(P\d+)>")
_BEST_FIRST = ("statement/value/", "direct/", "statement/")


def without_twins(trails: list[Trail]) -> list[Trail]:
    """Keeps the one that knows its unit of measure, else the direct one, unless it has gaps."""
    twins: dict[tuple[Reach | None, str], list[tuple[int, Trail]]] = defaultdict(list)
    for trail in trails:
        reach: Reach | None = trail.reach
        predicate = trail.predicate
        if predicate.endswith("#quantityAmount>") and trail.reach.hop.way:
            reach, predicate = trail.reach.parent, trail.reach.hop.way.predicate
        if reach and not trail.are_parts and (found := _PROPERTY.search(predicate)):
            subject = reach if found[1] == "direct/" else reach.parent
            twins[subject, found[2]].append((_BEST_FIRST.index(found[1]), trail))
    dropped = {
        trail
        for family in twins.values()
        for rank, trail in family
        if any(better < rank and other.count >= 0.9 * trail.count for better, other in family)
    }
    return [each for each in trails if each not in dropped]
