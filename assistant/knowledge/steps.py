"""Finds the steps among the things that a walk reached, and the order on which the cases agree."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from assistant.knowledge.arrays import distinct_pairs, join, locate, paired, union
from assistant.knowledge.drafts import Draft
from assistant.knowledge.hints import Hint
from assistant.knowledge.literals import read_literals
from assistant.knowledge.ontology import Hierarchy, Ontology
from assistant.knowledge.paths import Reach
from assistant.knowledge.store import Codes
from assistant.knowledge.terms import folded
from assistant.knowledge.times import read_times
from assistant.model.table import Floats

_Pair = tuple[Reach, Reach]
_Links = tuple[Codes, Codes]


@dataclass(frozen=True, eq=False)
class Steps:
    names: dict[Reach, str]
    """In time order."""
    precedes: frozenset[tuple[str, str]]
    disputed: tuple[str, ...]
    makers: dict[Reach, Reach]
    """The step that each product comes out of."""

    def of(self, reach: Reach) -> str | None:
        """The step that a reach lies in. None if it lies in none, or in several."""
        for each in reach.lineage():
            if name := self.names.get(each) or self.names.get(self.makers.get(each, each)):
                return name
            if each.parent and len(self._around(each)) > 1:
                return None
        return None

    def _around(self, reach: Reach) -> set[str]:
        holders = [each for each in (reach.parent, *reach.also_from) if each]
        nearest = (
            next((self.names[each] for each in holder.lineage() if each in self.names), None)
            for holder in holders
        )
        return {name for name in nearest if name}


def find_steps(
    ontology: Ontology, reaches: list[Reach], drafts: list[Draft], name: Callable[[Reach], str]
) -> Steps:
    finder = _Finder(ontology, [each for each in reaches if each.parent or each.hop.qualifiers])
    made = finder.links(Hint.OUTPUT, Hint.OUTPUT_OF)
    products, users = distinct_pairs(*finder.links(Hint.INPUT_OF, Hint.INPUT))
    first, second = join(made[1], products)
    linked = _between_steps(
        finder.pairs(finder.links(Hint.BEFORE, Hint.AFTER))
        + finder.pairs((made[0][first], users[second]))
    )
    timed, overlapping = finder.timed(drafts)
    pairs = {(a, b) for a, b in linked | timed if a is not b}
    ordered = {each for pair in pairs | overlapping for each in pair}
    lists = {(each.parent, each.hop.way) for each in ordered if each.hop.qualifiers}
    names = _unique_names(
        [each for each in reaches if each in ordered or (each.parent, each.hop.way) in lists], name
    )
    later = Hierarchy((names[a], names[b]) for a, b in pairs)
    closure = {(step, other) for step in names.values() for other in later.above(step)}
    torn = {pair for pair in closure if pair[::-1] in closure}
    torn |= {(names[a], names[b]) for a, b in overlapping if not {(a, b), (b, a)} & linked}
    firm = frozenset(closure - torn)
    earlier: dict[str, int] = defaultdict(int)
    for _, step in firm:
        earlier[step] += 1
    makers: dict[Reach, set[Reach]] = defaultdict(set)
    for step, product in finder.pairs(made):
        makers[product] |= {step} & names.keys()
    return Steps(
        dict(
            sorted(
                names.items(), key=lambda item: (item[0] not in ordered, earlier[item[1]], item[1])
            )
        ),
        firm,
        tuple(sorted({step for pair in torn for step in pair})),
        {product: steps.pop() for product, steps in makers.items() if len(steps) == 1},
    )


def _between_steps(links: Counter[_Pair]) -> set[_Pair]:
    """A step is a part of the unit that is usually in some order. Then every link of it counts."""
    parts = [pair for pair in links if not any(r.is_outside or r.is_remote for r in pair)]
    usual = [(a, b) for a, b in parts if a is not b and links[a, b] >= 0.2 * min(a.count, b.count)]
    steps = {each for pair in usual for each in pair}
    return {pair for pair in parts if steps.issuperset(pair)}


def _unique_names(steps: list[Reach], name: Callable[[Reach], str]) -> dict[Reach, str]:
    alike = defaultdict(list)
    for step in steps:
        alike[folded(name(step))].append(step)
    return {
        step: name(step) if len(group) == 1 else f"{name(step)} {number}"
        for group in alike.values()
        for number, step in enumerate(group, 1)
    }


class _Finder:
    def __init__(self, ontology: Ontology, reaches: list[Reach]) -> None:
        self._ontology = ontology
        self._reaches = reaches

    def links(self, forward: Hint, backward: Hint) -> _Links:
        """The pairs of nodes that one hint links, or the other links the other way."""
        graph, has = self._ontology.graph, self._ontology.has
        predicates = [each for each in graph.predicates if has(each, forward | backward)]
        nodes = union(each.members for each in self._reaches if predicates)
        found = [(nodes[:0], nodes[:0])]
        for predicate, (sources, targets) in graph.outgoing(nodes, predicates).at(nodes).items():
            ends = nodes[sources], targets
            found.append(ends if has(predicate, forward) else (ends[1], ends[0]))
        firsts, seconds = zip(*found, strict=True)
        return np.concatenate(firsts), np.concatenate(seconds)

    def pairs(self, links: _Links) -> Counter[_Pair]:
        """The reaches whose nodes are so linked within one row, and how often."""
        found: Counter[_Pair] = Counter()
        if not len(links[0]):
            return found
        ends = union(links)
        held = [(each, locate(each.nodes, ends) >= 0) for each in self._reaches]
        nodes = np.concatenate([each.nodes[kept] for each, kept in held])
        rows = np.concatenate([each.rows[kept] for each, kept in held])
        owners = np.repeat(np.arange(len(held)), [kept.sum() for _, kept in held])
        order = np.lexsort((rows, nodes))
        link, first = join(links[0], nodes[order])
        cells = paired(nodes[order], rows[order])
        at, second = join(paired(links[1][link], rows[order[first]]), cells)
        keys = owners[order[first[at]]] * len(held) + owners[order[second]]
        for key, count in zip(*np.unique(keys, return_counts=True), strict=True):
            a, b = (self._step_of(self._reaches[each]) for each in divmod(key, len(held)))
            found[a, b] += count
        return found

    def _step_of(self, reach: Reach) -> Reach:
        """An interval or an instant stands for the step that it belongs to."""
        while reach.parent and reach.hop.way and not reach.hop.qualifiers:
            terms = (reach.hop.way.predicate, *reach.classes[:1])
            hints = [self._ontology.hints(term) for term in terms]
            follows = hints[0] & (Hint.BEFORE | Hint.AFTER | Hint.CONTAINER)
            if follows or not any(each & (Hint.PERIOD | Hint.WHEN) for each in hints):
                break
            reach = reach.parent
        return reach

    def timed(self, drafts: list[Draft]) -> tuple[set[_Pair], set[_Pair]]:
        """By timestamps: the pairs in order in every case, and those in either order."""
        spans: dict[Reach, list[Draft]] = defaultdict(list)
        for draft in drafts:
            if draft.is_date and self._ontology.has(draft.trail.predicate, Hint.WHEN):
                step = self._step_of(draft.trail.reach)
                # When a thing was measured says nothing of when it came about.
                is_part = step.parent and (step.hop.qualifiers or not step.pooled)
                if is_part and not step.bears_values and not step.is_list:
                    spans[step].append(draft)
        times = {step: self._span(each) for step, each in spans.items() if len(spans) > 1}
        ordered, torn = set(), set()
        for a, b in permutations(times, 2):
            (a_start, a_end), (b_start, b_end) = times[a], times[b]
            both = ~np.isnan(a_start + b_start)
            if a.parent is not b.parent or both.sum() < min(3, len(both)):
                continue
            before = ((a_end <= b_start) & (a_start < b_end))[both]
            tied = ((a_start == b_end) & (a_end == b_start))[both]
            if (before | tied).all() and before.mean() >= 0.5:
                ordered.add((a, b))
            elif before.any() and (b_start < a_start).any():
                torn.add((a, b))
        return ordered, torn | {(b, a) for a, b in torn}

    def _span(self, drafts: list[Draft]) -> tuple[Floats, Floats]:
        start, end = np.full((2, drafts[0].units), np.nan)
        for trail in (draft.trail for draft in drafts):
            texts = read_literals(self._ontology.graph.store.spell(trail.values)).texts
            seconds = read_times(texts, years=True, universal=True)
            np.fmin.at(start, trail.rows, seconds)
            np.fmax.at(end, trail.rows, seconds)
        return start, end
