"""Gives each attribute a short, unique name, from the most telling terms on its path."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from assistant.knowledge.attributes.drafts import TRUTHS, Draft
from assistant.knowledge.attributes.measures_in_names import split_measure
from assistant.knowledge.rdf.merged_graph import Shortcut
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Hop, Qualifier, Reach, Trail, Way
from assistant.knowledge.rdf.vocabulary_hints import FLOW_TO_STEP, Hint
from assistant.knowledge.store.integer_sets import distinct
from assistant.knowledge.store.rdf_terms import (
    Term,
    common_start,
    folded,
    is_opaque,
    local_name,
    namespace_of,
    tidy,
)
from assistant.knowledge.walk.iri_words import name_in_iris
from assistant.knowledge.walk.statement_twins import STATEMENT_KEYS
from assistant.model.remarks import Aggregate
from assistant.text.identifiers import words

_VAGUE = Hint.UPPER | Hint.CONTAINER | Hint.VALUE | Hint.PERIOD | Hint.ORDER
_QUALIFIED_CONTAINER = re.compile(
    r"(?!specified|additional|observed|measure|makes|data|simple)\w+ (?!of|by)\w+", re.IGNORECASE
)
_LONG_PART = 30


@dataclass(frozen=True)
class Part:
    """A word or two that one hop adds to a name."""

    text: str
    term: Term | None = None
    vague: bool = False
    """Like "value" or "has part": used only where there is nothing better."""
    trailing: bool = False
    """Like a year: always at the end of the name, and never the whole of it."""


@dataclass
class _Name:
    draft: Draft
    parts: list[Part]
    used: set[int]
    tail: str
    tag: str = ""

    def __str__(self) -> str:
        text = ""
        for index in sorted(self.used, reverse=True):
            part = self.parts[index].text
            if f" {folded(part)} " not in f" {folded(text)} ":
                text = f"{part} {text.removeprefix(part.rpartition(' ')[2] + ' ')}".strip()
        trailing = (p.text for i, p in enumerate(self.parts) if p.trailing and i not in self.used)
        return " ".join(filter(None, (self.tag, text, *trailing, self.tail)))


class Namer:
    def __init__(self, ontology: Ontology, reaches: list[Reach]) -> None:
        self._carried: dict[Way | None, set[Term]] = defaultdict(set)
        """The classes of the value nodes that each link leads to."""
        for reach in (each for each in reaches if each.bears_values):
            self._carried[reach.hop.way].update(reach.classes[:1])
        self._ontology = ontology
        self._short_keys = _without_common_start(ontology, reaches)
        self._labels = ontology.labels
        self._parts: dict[Reach, list[Part]] = {}
        self._paths: dict[str, list[Part]] = {}
        self._quantities: set[Reach] = set()

    def name_all(self, drafts: list[Draft], has_one_key: bool) -> list[Draft]:
        values = (each for each in drafts if self._ontology.has(each.trail.predicate, Hint.VALUE))
        self._quantities = {each.trail.reach for each in values if each.levels is None}
        names = [self._first_choice(draft, has_one_key) for draft in drafts]
        for _ in range(8):
            clashes = [each for each in _by_text(names).values() if len(each) > 1]
            if not clashes:
                break
            for clash in clashes:
                self._settle(clash)
        _shorten(names)
        taken: set[str] = set()
        named = []
        for name in names:
            text, number = tidy(str(name), 80) or "value", 1
            while folded(unique := text if number == 1 else f"{text} {number}") in taken:
                number += 1
            taken.add(folded(unique))
            named.append(replace(name.draft, name=unique))
        return named

    def reach_name(self, reach: Reach) -> str:
        parts = self.own_parts(reach)
        if not parts:
            parts = list(map(self._part, [reach.label] if reach.label else reach.classes[:1]))
        telling = [part.text for part in parts if not part.vague]
        return " ".join(telling) or (parts[-1].text if parts else "step")

    def telling_part(self, draft: Draft) -> Part:
        parts = self.parts(draft)
        return parts[_most_telling(parts)]

    def parts(self, draft: Draft) -> list[Part]:
        if draft.key not in self._paths:
            self._paths[draft.key] = self._parts_of(draft)
        return list(self._paths[draft.key])

    def _parts_of(self, draft: Draft) -> list[Part]:
        trail = draft.trail
        last = self._part(draft.kind or trail.predicate)
        if trail.hop.qualifiers:
            last = self._qualifier_part(trail.hop.qualifiers[-1])
        elif self._is_called_by_class(trail, last):
            last = next(filter(_is_telling, map(self._part, trail.classes)), last)
        elif self._is_the_value(draft):
            last = replace(last, vague=True)
        elif draft.trail.hop.way and draft.trail.hop.way.backward:
            kinds = [self._part(kind) for kind in draft.trail.classes]
            last = next((each for each in kinds if not each.vague), None) or replace(
                last, text=f"{last.text} of"
            )
        elif draft.trail.reach.bears_values and len(words(last.text)) > 1 and self._is_unit(draft):
            last = replace(last, text="unit")
        elif not self._ontology.has(draft.trail.predicate, Hint.VALUE | Hint.CONTAINER):
            last = replace(last, vague=False)
        return [*self._parts_up_to(trail.reach), last]

    def _is_called_by_class(self, trail: Trail, link: Part) -> bool:
        is_vague = link.vague and not (trail.are_parts or trail.reach.bears_values)
        forward = trail.hop.way is not None and not trail.hop.way.backward
        return forward and bool(trail.classes) and (is_vague or self._is_stand_in(trail.predicate))

    def _is_the_value(self, draft: Draft) -> bool:
        """Whether a node of the unit's own has nothing but a class or a label, its value."""
        reach = draft.trail.reach
        if draft.trail.predicate == reach.value:
            return True
        is_type = (
            self._ontology.has(draft.trail.predicate, Hint.TYPE | Hint.LABEL) and not draft.kind
        )
        return is_type and reach.is_bare and not reach.pooled and not draft.is_tally

    def _parts_up_to(self, reach: Reach) -> list[Part]:
        """In a chain of steps, those on the way to a step are no part of its name."""
        way, own = reach.hop.way, self.own_parts(reach)
        in_chain = way and self._ontology.has(
            way.predicate, Hint.ORDER | FLOW_TO_STEP[way.backward]
        )
        if reach.parent is None or (in_chain and not all(part.vague for part in own)):
            return own
        return [*self._parts_up_to(reach.parent), *own]

    def _is_unit(self, draft: Draft) -> bool:
        return self._ontology.has(draft.trail.predicate, Hint.MEASURE)

    def path_in_words(self, draft: Draft, unit: str) -> str:
        return " > ".join([unit, *filter(None, map(self._hop_in_words, draft.trail.hops))])

    def _hop_in_words(self, hop: Hop) -> str:
        link = self._labels.name(hop.way.predicate) if hop.way else ""
        backward = " of" if hop.way and hop.way.backward else ""
        kinds = ", ".join(self._qualifier_part(each).text for each in hop.qualifiers)
        return f"{link}{backward} ({kinds})" if link and kinds else link + backward + kinds

    def own_parts(self, reach: Reach) -> list[Part]:
        if reach not in self._parts:
            self._parts[reach] = list(self._find_parts(reach))
        return self._parts[reach]

    def _find_parts(self, reach: Reach) -> Iterator[Part]:
        qualified = [self._qualifier_part(each) for each in reach.hop.qualifiers]
        for index, each in enumerate(reach.hop.qualifiers):
            is_number = (
                each.via and qualified[index].text[-1:].isdigit() and each.term in each.values
            )
            is_period = each.via and each.term and self._ontology.has(each.via[0], Hint.WHEN)
            if is_period or (is_number and not all(part.vague for part in qualified[:index])):
                qualified[index] = replace(qualified[index], vague=True, trailing=True)
        yield from self._link_parts(reach, [each for each in qualified if not each.trailing])
        yield from (each for each in qualified if each.trailing)

    def _link_parts(self, reach: Reach, qualified: list[Part]) -> Iterator[Part]:
        way = reach.hop.way
        link = self._part(way.predicate) if way else None
        if link is None or way is None or not all(part.vague for part in qualified):
            yield from [replace(link, vague=True)] if link else []
            yield from qualified
        elif not (link.vague or way.backward or self._class_says_more(link, reach)):
            yield link
        else:
            described = [reach.label, *reach.classes] if reach.label else reach.classes
            found = [part for part in map(self._part, described) if _is_telling(part)]
            yield replace(link, vague=True)
            yield from found[:1] or qualified + self._part_in_iris(reach)

    def _is_stand_in(self, predicate: Term) -> bool:
        """Whether a link is named after a role in a standard, or after a node that it skips."""
        skips = isinstance(self._ontology.graph.references.get(predicate), Shortcut)
        return skips or self._labels.name(predicate) == "feature of interest"

    def _class_says_more(self, link: Part, reach: Reach) -> bool:
        assert link.term is not None
        is_general = self._ontology.has(link.term, Hint.STEP) or self._is_stand_in(link.term)
        is_general = is_general or (reach.bears_values and len(self._carried[reach.hop.way]) > 1)
        is_phrase = link.text.endswith((" of", " to", " in", " at", " for"))
        telling = (part for part in map(self._part, reach.classes) if _is_telling(part))
        return (is_general or is_phrase) and any(each.text not in link.text for each in telling)

    def _part(self, term: Term) -> Part:
        name = self._labels.name(term)
        vague = term[0] != '"' and self._ontology.has(term, _VAGUE)
        # "Blood measurement" says something, though "measurement" and "has part" do not.
        if vague and not self._ontology.has(term, _VAGUE & ~Hint.CONTAINER):
            vague = not _QUALIFIED_CONTAINER.fullmatch(name)
        return Part(name, term, vague)

    def _qualifier_part(self, qualifier: Qualifier) -> Part:
        if qualifier.term is None:
            return Part("other", vague=True)
        part = self._part(qualifier.term)
        if qualifier.by_pattern:
            return part
        part = replace(part, text=self._short_keys.get(qualifier.term, part.text))
        if self._ontology.has(qualifier.via[0], Hint.WHEN):
            return replace(part, text=self._labels.level(qualifier.term))
        if part.text.replace(".", "").isdigit():
            return replace(part, text=f"{self._labels.name(qualifier.via[0])} {part.text}")
        is_class = self._ontology.has(qualifier.via[-1], Hint.TYPE)
        return replace(part, vague=is_class and part.vague)

    def _part_in_iris(self, reach: Reach) -> list[Part]:
        is_variable = reach.bears_values and reach.parent and not reach.parent.bears_values
        name = name_in_iris(self._ontology.graph, reach) if is_variable else ""
        return [Part(name)] if name else []

    def _first_choice(self, draft: Draft, has_one_key: bool) -> _Name:
        parts = self.parts(draft)
        telling = _most_telling(parts)
        text, measure = split_measure(parts[telling].text)
        if measure and draft.cells.levels is None:
            parts[telling] = replace(parts[telling], text=text)
            draft = replace(draft, measure=draft.cells.measure or measure)
        used = {telling}
        if telling and self._needs_owner(draft, parts, telling, has_one_key):
            used.add(_most_telling(parts[:telling]))
        level = ""
        if draft.aggregate is Aggregate.HAS and draft.cells.levels:
            level = tidy(draft.cells.levels[int(draft.having)], 40)
            if self._ontology.has(draft.trail.predicate, Hint.TYPE):
                used.discard(telling)
            elif level.lower() in TRUTHS and not draft.variant:
                level = ""
        return _Name(draft, parts, used, "count" if draft.variant == "count" else level)

    def _needs_owner(self, draft: Draft, parts: list[Part], telling: int, one_key: bool) -> bool:
        """Whether the name alone would be taken for an attribute of the unit itself."""
        reach = draft.trail.reach
        if all(part.vague for part in parts[:telling]):
            return False
        is_last = telling == len(parts) - 1
        general = Hint.LABEL | Hint.TYPE | Hint.MEASURE | Hint.IDENTIFIER | Hint.WHEN | Hint.NAME
        short = len(words(parts[telling].text)) <= 2
        # Beside a statement's object stand measurements. Beside a quantity, details of it.
        is_statement = any(each.via[:1] in STATEMENT_KEYS for each in reach.hop.qualifiers)
        is_own = is_statement and reach not in self._quantities
        if is_last and (
            (reach.bears_values and not is_own)
            or (short and self._ontology.has(draft.trail.predicate, general))
        ):
            return not (one_key and reach.parent and reach.parent.parent is None)
        return reach.is_outside

    def _settle(self, clash: list[_Name]) -> None:
        """Lengthens names that are alike by the first part in which their paths differ."""
        shared = set.intersection(*({part.text for part in each.parts} for each in clash))
        stuck = []
        # A quantity keeps the short name, and what else its node says takes the longer ones.
        values = [n for n in clash if self._ontology.has(n.draft.trail.predicate, Hint.VALUE)]
        is_one_node = len({name.draft.trail.reach for name in clash}) == 1
        keeper = (
            values[0] if is_one_node and len(values) == 1 else _best_copy(self._ontology, clash)
        )
        for name in (each for each in clash if each is not keeper):
            unused = [
                index
                for index, part in enumerate(name.parts)
                if index not in name.used and part.text not in shared and not part.trailing
            ]
            if unused:
                name.used.add(min(unused, key=lambda index: name.parts[index].vague))
            else:
                stuck.append(name)
        for name in sorted(stuck, key=lambda each: merit(self._ontology, each.draft))[not keeper :]:
            place = words(local_name(f"<{namespace_of(name.draft.trail.predicate)}>"))
            if name.draft.measure and not name.tail:
                name.tail = name.draft.measure
            elif place and not name.tag and not is_opaque(place[-1]):
                name.tag = place[-1]


def _without_common_start(ontology: Ontology, reaches: list[Reach]) -> dict[Term, str]:
    """Keys without labels often all start with the code of their study, which tells nothing."""
    families: dict[tuple[Term, ...], set[Term]] = defaultdict(set)
    for each in (qualifier for reach in reaches for qualifier in reach.hop.qualifiers):
        if each.term and each.term[0] == "<" and not ontology.labels.stated(each.term):
            families[each.via].add(each.term)
    short: dict[Term, str] = {}
    for terms in (each for each in families.values() if len(each) > 1):
        names = {term: tuple(ontology.labels.name(term).split()) for term in terms}
        start = next(iter(names.values()))[: common_start(list(names.values()))]
        codes = [index for index, word in enumerate(start, 1) if not word.islower()]
        if codes and all(
            len(name) > codes[-1] and name[-1][0].isalpha() for name in names.values()
        ):
            short |= {term: " ".join(name[codes[-1] :]) for term, name in names.items()}
    return short


def _best_copy(ontology: Ontology, clash: list[_Name]) -> _Name | None:
    """Where one fact is stated twice, the statement that will be used."""
    values = clash[0].draft.values
    varies = len(distinct(values[~np.isnan(values)])) > 1
    if not (varies and all(np.array_equal(n.draft.values, values, equal_nan=True) for n in clash)):
        return None
    return min(clash, key=lambda n: (n.draft.trail.reach.is_outside, merit(ontology, n.draft)))


def _shorten(names: list[_Name]) -> None:
    """Long qualifiers that start alike keep their first word and what tells them apart."""
    families = defaultdict(set)
    for name in names:
        for text in (name.parts[index].text for index in sorted(name.used)[:-1]):
            if len(text) > _LONG_PART:
                families[text.split()[0]].add(text)
    short: dict[str, str] = {}
    for first, texts in families.items():
        alike = common_start([tuple(text.split()) for text in texts]) if len(texts) > 1 else 1
        short |= {text: " ".join([first, *text.split()[alike:]]) for text in texts}
    for name in names:
        for index in sorted(name.used)[:-1]:
            part = name.parts[index]
            name.parts[index] = replace(part, text=short.get(part.text, part.text))


def merit(ontology: Ontology, draft: Draft) -> tuple[float, int, str]:
    """Of attributes that say the same, the least comes first: the fullest and the tidiest."""
    weight = float(draft.trail.count)
    if ontology.has(draft.trail.predicate, Hint.RAW):
        weight *= 0.7
    if draft.measure:
        weight *= 1.15
    return -weight, len(draft.key), draft.key


def _is_telling(part: Part) -> bool:
    return not (part.vague or is_opaque(part.text))


def _most_telling(parts: list[Part]) -> int:
    return max(range(len(parts)), key=lambda index: (not parts[index].vague, index))


def _by_text(names: list[_Name]) -> dict[str, list[_Name]]:
    found = defaultdict(list)
    for name in names:
        found[folded(str(name))].append(name)
    return found
