"""Checks the factors between QUDT's units against QUDT's own multipliers.

python -m benchmarks.unit_factors VOCAB_QUDT-UNITS-ALL.ttl   (from github.com/qudt/qudt-public-repo)
"""

import math
import sys
from collections import defaultdict
from itertools import combinations

import pyoxigraph

from assistant.knowledge.values.units_of_measure import conversions, named_measure

QUDT = "http://qudt.org/schema/qudt/"


def main(path: str) -> None:
    multipliers: dict[str, float] = {}
    dimensions: dict[str, list[str]] = defaultdict(list)
    for quad in pyoxigraph.parse(path=path, format=pyoxigraph.RdfFormat.TURTLE):
        if quad.predicate.value == f"{QUDT}conversionMultiplier":
            multipliers[str(quad.subject)] = float(str(quad.object).split('"')[1])
        elif quad.predicate.value == f"{QUDT}hasDimensionVector":
            dimensions[str(quad.object)].append(str(quad.subject))
    pairs, converted, differing = 0, 0, []
    for units in dimensions.values():
        measures = {each: named_measure(each, []) for each in units if multipliers.get(each)}
        for source, target in combinations(measures, 2):
            pairs += 1
            for way in conversions(measures[source], measures[target])[:1]:
                converted += 1
                stated = multipliers[source] / multipliers[target]
                if not math.isclose(way.factor, stated, rel_tol=1e-5):
                    differing.append((measures[source].name, measures[target].name, way, stated))
    for old, new, way, stated in differing:
        print(f"{old} to {new}: {way.factor:g}, QUDT {stated:g}")
    print(f"{pairs:,} pairs of one dimension, {converted:,} converted, {len(differing)} differ")


if __name__ == "__main__":
    main(sys.argv[1])
