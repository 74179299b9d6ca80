"""Classes of which each node has exactly one, and which so make up a category."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Trail
from assistant.knowledge.store.integer_sets import groups
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.rdf_terms import Term, is_opaque, local_name

_MOST_TRAITS = 200
_MOST_TAGS = 40
_COVERED = 0.9


@dataclass(frozen=True)
class Partition:
    classes: Codes
    wider: Term | None
    """The class right above them, unless every node has it, or a literal to call them by."""
    variant: str


def are_traits(types: Trail) -> bool:
    """Whether the cases' own classes describe them, unlike an encyclopedia's many rare tags."""
    sizes = np.unique(types.values, return_counts=True)[1]
    is_own = types.reach.parent is None
    are_common = bool(np.median(sizes) >= 0.05 * types.reach.count)
    return is_own and are_common and len(sizes) <= _MOST_TRAITS


def partitions(ontology: Ontology, types: Trail) -> list[Partition]:
    """Tries siblings in the hierarchy, then names that start alike, then any that never meet."""
    graph = ontology.graph
    found = dict(groups(types.values))
    if len(found) > _MOST_TAGS and not are_traits(types):
        return []
    rows = {
        term: frozenset(types.rows[at].tolist())
        for term, at in sorted(zip(graph.terms(found), found.values(), strict=True))
    }
    siblings: dict[Term | None, list[Term]] = defaultdict(list)
    for term in rows:
        for parent in ontology.classes.above(term)[:1]:
            siblings[parent].append(term)
    for term in rows:
        stem, joint, _ = local_name(term).rpartition("_")
        if joint and not is_opaque(local_name(term)):
            siblings[f'"{stem.split("_")[0]}"'].append(term)
    result: list[Partition] = []
    for wider, family in (*siblings.items(), (None, list(rows))):
        while chosen := _covering([rows[each] for each in family if each in rows], types):
            terms = [each for each in family if rows.get(each) in chosen]
            named = wider if wider not in types.reach.classes and terms == family else None
            variant = f"among {named or terms[0]}" if result or named else ""
            if result and not named:
                named = f'"{" or ".join(ontology.labels.name(each) for each in terms[:2])}"'
            result.append(Partition(np.sort(graph.codes(terms)), named, variant))
            rows = {term: each for term, each in rows.items() if term not in terms}
    return result


def _covering(sets: list[frozenset[int]], types: Trail) -> list[frozenset[int]]:
    """Several sets that share no rows and leave few out, or none."""
    if len(set(sets)) < len(sets):
        return []
    largest_first = sorted(sets, key=len, reverse=True)
    for first in largest_first:
        chosen, covered = [first], set(first)
        for each in largest_first:
            if covered.isdisjoint(each):
                chosen.append(each)
                covered |= each
        if len(chosen) > 1 and len(covered) >= _COVERED * types.reach.count:
            return chosen
    return []
