"""Finds the steps among the things that a walk reached, and the order on which the cases agree."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

import numpy as np

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.attributes.occasions import find_occasions
from assistant.knowledge.rdf.ontology import Hierarchy, Ontology
from assistant.knowledge.rdf.property_paths import Reach, Way, enough
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.integer_sets import (
    distinct,
    distinct_pairs,
    join,
    locate,
    paired,
    union,
)
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.literals import read_literals
from assistant.knowledge.store.rdf_terms import Term, folded
from assistant.knowledge.values.written_dates import read_times
from assistant.model.table import Floats

_PERIOD_ALONE = re.compile(r"(y|yr|year|month|week|day|hour|wave|visit)?\W*\d+", re.IGNORECASE)
_YEAR = re.compile(r"(1[89]|20)\d\d")
_Pair = tuple[Reach, Reach]
_Links = tuple[Codes, Codes]


@dataclass(frozen=True, eq=False)
class StepOrder:
    names: dict[Reach, str]
    """In time order."""
    precedes: frozenset[tuple[str, str]]
    disputed: tuple[str, ...]
    makers: dict[Reach, Reach]
    """The step that each product comes out of."""
    stamps: frozenset[str]
    """The keys of the attributes that date a step."""
    occasions: dict[str, str]
    """By an attribute's key, the year or visit in its name, where it lies in no step."""

    @property
    def order(self) -> tuple[str, ...]:
        """The steps and then the occasions, each in time order."""
        return tuple(dict.fromkeys([*self.names.values(), *self.occasions.values()]))

    @cached_property
    def last(self) -> frozenset[str]:
        """Those that come after some step, and before none."""
        return frozenset({b for _, b in self.precedes} - {a for a, _ in self.precedes})

    def of_attribute(self, draft: Draft) -> str | None:
        return self.occasions.get(draft.key) or self.of(draft.trail.reach)

    def of(self, reach: Reach) -> str | None:
        """The step that a reach lies in. None if it lies in none, or in several."""
        for each in reach.lineage():
            if each.parent is None and not _is_a_value_of_the_unit(reach):
                return None  # the unit may be a step, but the whole that it links to is older
            if name := self.names.get(each) or self.names.get(self.makers.get(each, each)):
                return name
            if each.parent and len(self._around(each)) > 1:
                return None
        return None

    def made(self, reach: Reach) -> bool:
        """Whether a reach is what a step yields, or a value of that."""
        return (
            next((each for each in reach.lineage() if not each.bears_values), None) in self.makers
        )

    def _around(self, reach: Reach) -> set[str]:
        holders = [each for each in (reach.parent, *reach.also_from) if each]
        nearest = (
            next((self.names[each] for each in holder.lineage() if each in self.names), None)
            for holder in holders
        )
        return {name for name in nearest if name}


def find_steps(
    ontology: Ontology, reaches: list[Reach], drafts: list[Draft], name: Callable[[Reach], str]
) -> StepOrder:
    finder = _Finder(ontology, reaches, drafts)
    made = finder.links(Hint.OUTPUT, Hint.OUTPUT_OF)
    products, users = distinct_pairs(*finder.links(Hint.INPUT_OF, Hint.INPUT))
    first, second = join(made[1], products)
    # Shared things have successors that are no steps, but what makes an input is always one.
    stated = finder.pairs(finder.links(Hint.BEFORE, Hint.AFTER))
    graph = ontology.graph
    stated += finder.pairs(
        graph.successions([p for p in graph.listing if ontology.has(p, Hint.STEP)])
    )
    own = Counter({pair: n for pair, n in stated.items() if not any(r.is_outside for r in pair)})
    linked = finder.planned() | _between_steps(own + finder.pairs((made[0][first], users[second])))
    stamps = finder.stamps(drafts)
    timed, overlapping = finder.timed(stamps)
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
    earlier = Counter(second for _, second in firm)
    makers: dict[Reach, set[Reach]] = defaultdict(set)
    for maker, product in finder.pairs(made):
        makers[product] |= {maker} & names.keys()
    steps = StepOrder(
        dict(
            sorted(
                names.items(), key=lambda item: (item[0] not in ordered, earlier[item[1]], item[1])
            )
        ),
        firm,
        tuple(sorted({step for pair in torn for step in pair})),
        {product: steps.pop() for product, steps in makers.items() if len(steps) == 1},
        frozenset(each.key for step in names for each in stamps.get(step, ())),
        {},
    )
    return _with_occasions(ontology, steps, drafts)


def _with_occasions(ontology: Ontology, steps: StepOrder, drafts: list[Draft]) -> StepOrder:
    # A flag is named after a value, and "released 1990" is no measurement made in 1990.
    free = [each for each in drafts if not (each.variant or steps.of(each.trail.reach))]
    free = [each for each in free if each.trail.count >= enough(each.units)]
    years = {each.trail.reach: year for each in drafts if (year := _reference_year(ontology, each))}
    keys = {
        _dated(each.name, years.get(each.trail.reach)): each.key
        for each in free
        if not _is_dummy(each)
    }
    found = {n: o for n, o in find_occasions(keys).items() if o.name not in steps.names.values()}
    every = set(found.values())
    later = Hierarchy((a.name, b.name) for a in every for b in every if a.precedes(b))
    precedes = {(each.name, other) for each in every for other in later.above(each.name)}
    earlier = Counter(second for _, second in precedes)
    in_turn = sorted(found, key=lambda name: (earlier[found[name].name], found[name]))
    occasions = {keys[name]: found[name].name for name in in_turn}
    return replace(steps, precedes=steps.precedes | precedes, occasions=occasions)


def _reference_year(ontology: Ontology, draft: Draft) -> str | None:
    """The one year that a cube gives for all the values of a variable."""
    trail = draft.trail
    is_stated = ontology.has(trail.predicate, Hint.REFERENCE_PERIOD) and trail.reach.hop.qualifiers
    if not is_stated or (trail.values != trail.values[0]).any():
        return None
    year = ontology.labels.level(ontology.graph.term(int(trail.values[0])))
    return year if _YEAR.fullmatch(year) else None


def _dated(name: str, year: str | None) -> str:
    return f"{name} {year}" if year and not _YEAR.search(name) else name


def _is_dummy(draft: Draft) -> bool:
    """A yes or no that is called "month 3" says which month a case is of."""
    return draft.as_category and bool(_PERIOD_ALONE.fullmatch(draft.name))


def _is_a_value_of_the_unit(reach: Reach) -> bool:
    return all(each.bears_values or each.parent is None for each in reach.lineage())


def _are_siblings(a: Reach, b: Reach) -> bool:
    """Parts of one whole, which the unit itself may be one of."""

    def whole(reach: Reach, other: Reach) -> Reach | None:
        way, above = other.hop.way, other.parent
        if reach.parent is None and way and above and above.parent is reach:
            return above if above.hop.way == Way(way.predicate, not way.backward) else None
        return reach.parent

    return whole(a, b) is whole(b, a)


def _between_steps(links: Counter[_Pair]) -> set[_Pair]:
    """A step is a part of the unit that is usually in some order. Then every link of it counts."""
    parts = [pair for pair in links if not any(each.is_remote for each in pair)]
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
    def __init__(self, ontology: Ontology, reaches: list[Reach], drafts: list[Draft]) -> None:
        self._fruitful = {each for draft in drafts for each in draft.trail.reach.lineage()}
        self._ontology = ontology
        self._reaches = reaches

    def planned(self) -> set[_Pair]:
        """The order that is stated once, between the classes or kinds of the steps."""
        graph = self._ontology.graph
        kinds: dict[Term, list[Reach]] = defaultdict(list)
        for reach in (each for each in self._reaches if not each.is_outside):
            terms = (each.term for each in reach.hop.qualifiers if each.term)
            for term in filter(self._ontology.is_kind, {*terms, *reach.classes[:1]}):
                kinds[term].append(reach)
        links = self.links(Hint.BEFORE, Hint.AFTER, distinct(graph.codes(kinds)))
        return {
            (a, b)
            for first, second in zip(*map(graph.terms, links), strict=True)
            for a in kinds.get(first, ())
            for b in kinds.get(second, ())
            if a.parent is b.parent
        }

    def links(self, forward: Hint, backward: Hint, nodes: Codes | None = None) -> _Links:
        """The pairs of nodes that one hint links, or the other links the other way."""
        graph, has = self._ontology.graph, self._ontology.has
        predicates = [each for each in graph.predicates if has(each, forward | backward)]
        if nodes is None:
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
            follows = hints[0] & (Hint.ORDER | Hint.CONTAINER)
            is_empty = reach not in self._fruitful and bool(reach.parent.hop.qualifiers)
            is_time = any(each & (Hint.PERIOD | Hint.WHEN) for each in hints)
            if follows or not (is_time or (is_empty and not hints[0])):
                break
            reach = reach.parent
        return reach

    def stamps(self, drafts: list[Draft]) -> dict[Reach, list[Draft]]:
        """The dates of each part that may be a step, or failing those its number."""
        dates = self._by_step(list(filter(self._is_stamp, drafts)))
        return dates if len(dates) > 1 else self._by_step(list(filter(self._is_position, drafts)))

    def timed(self, spans: dict[Reach, list[Draft]]) -> tuple[set[_Pair], set[_Pair]]:
        """The pairs that are in order in every case, and those in either order."""
        times = {step: self._span(each) for step, each in spans.items() if len(spans) > 1}
        ordered, torn = set(), set()
        for a, b in permutations(times, 2):
            (a_start, a_end), (b_start, b_end) = times[a], times[b]
            both = ~np.isnan(a_start + b_start)
            if not _are_siblings(a, b) or both.sum() < min(3, len(both)):
                continue
            before = ((a_end <= b_start) & (a_start < b_end))[both]
            tied = ((a_start == b_end) & (a_end == b_start))[both]
            if (before | tied).all() and before.mean() >= 0.5:
                ordered.add((a, b))
            elif before.any() and (b_start < a_start).any():
                torn.add((a, b))
        return ordered, torn | {(b, a) for a, b in torn}

    def _is_stamp(self, draft: Draft) -> bool:
        """A date that is named as one, or any date of what is named as a step."""
        is_hinted = self._ontology.has(draft.trail.predicate, Hint.WHEN)
        reach = draft.trail.reach
        return draft.is_date and (
            is_hinted or (bool(reach.hop.qualifiers) and self._is_step(reach))
        )

    def _is_position(self, draft: Draft) -> bool:
        is_hinted = self._ontology.has(draft.trail.predicate, Hint.POSITION)
        return is_hinted and draft.levels is None and self._is_step(draft.trail.reach)

    def _is_step(self, reach: Reach) -> bool:
        ontology = self._ontology
        terms = [wider for kind in reach.classes for wider in (kind, *ontology.classes.above(kind))]
        terms += [reach.hop.way.predicate] if reach.hop.way else []
        return any(ontology.has(each, Hint.STEP) for each in terms)

    def _by_step(self, drafts: list[Draft]) -> dict[Reach, list[Draft]]:
        spans: dict[Reach, list[Draft]] = defaultdict(list)
        for draft in drafts:
            step = self._step_of(draft.trail.reach)
            # When a thing was measured says nothing of when it came about.
            is_value = step.bears_values and not self._is_step(step)
            is_record = is_value or (step.parent is None and step.hop.qualifiers)
            if (step.hop.qualifiers or not step.pooled) and not (is_record or step.is_list):
                spans[step].append(draft)
        return spans

    def _span(self, drafts: list[Draft]) -> tuple[Floats, Floats]:
        start, end = np.full((2, drafts[0].units), np.nan)
        for draft in drafts:
            trail, seconds = draft.trail, draft.cells.values
            if draft.is_date:
                texts = read_literals(self._ontology.graph.store.spell(trail.values)).texts
                seconds = read_times(texts, years=True, universal=True)
            np.fmin.at(start, trail.rows, seconds)
            np.fmax.at(end, trail.rows, seconds)
        return start, end
