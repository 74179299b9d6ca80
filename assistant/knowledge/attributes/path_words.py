"""The words that each hop of a path offers for a name, and which of them tell something."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.rdf.merged_graph import OnwardLink
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Hop, Qualifier, Reach, Trail, Way
from assistant.knowledge.rdf.vocabulary_hints import FLOW_TO_STEP, Hint
from assistant.knowledge.store.rdf_terms import (
    Term,
    common_start,
    is_opaque,
)
from assistant.knowledge.walk.iri_words import name_in_iris
from assistant.text.identifiers import words

_VAGUE = Hint.UPPER | Hint.CONTAINER | Hint.VALUE | Hint.PERIOD | Hint.ORDER
_QUALIFIED_CONTAINER = re.compile(
    r"(?!specified|additional|observed|measure|makes|data|simple)\w+ (?!of|by)\w+", re.IGNORECASE
)


@dataclass(frozen=True)
class NamePart:
    """A word or two that one hop adds to a name."""

    text: str
    term: Term | None = None
    vague: bool = False
    """Like "value" or "has part": used only where there is nothing better."""
    trailing: bool = False
    """Like a year: always at the end of the name, and never the whole of it."""


class PathWords:
    def __init__(self, ontology: Ontology, reaches: list[Reach]) -> None:
        self._carried: dict[Way | None, set[Term]] = defaultdict(set)
        """The classes of the value nodes that each link leads to."""
        for reach in (each for each in reaches if each.bears_values):
            self._carried[reach.hop.way].update(reach.classes[:1])
        self._ontology = ontology
        self._short_keys = _without_common_start(ontology, reaches)
        self._labels = ontology.labels
        self._parts: dict[Reach, list[NamePart]] = {}
        self._paths: dict[str, list[NamePart]] = {}

    def reach_name(self, reach: Reach) -> str:
        parts = self.own_parts(reach)
        if not parts:
            parts = list(map(self._part, [reach.label] if reach.label else reach.classes[:1]))
        telling = [part.text for part in parts if not part.vague]
        return " ".join(telling) or (parts[-1].text if parts else "step")

    def telling_part(self, draft: Draft) -> NamePart:
        parts = self.parts(draft)
        return parts[most_telling(parts)]

    def parts(self, draft: Draft) -> list[NamePart]:
        if draft.key not in self._paths:
            self._paths[draft.key] = self._parts_of(draft)
        return list(self._paths[draft.key])

    def _parts_of(self, draft: Draft) -> list[NamePart]:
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

    def _is_called_by_class(self, trail: Trail, link: NamePart) -> bool:
        is_vague = link.vague and not (trail.are_parts or trail.reach.bears_values)
        forward = trail.hop.way is not None and not trail.hop.way.backward
        return forward and bool(trail.classes) and (is_vague or self._is_stand_in(trail.predicate))

    def _is_the_value(self, draft: Draft) -> bool:
        """Whether it is what a value node stands for: its number, lone class or label."""
        reach = draft.trail.reach
        if draft.trail.predicate == reach.value:
            return True
        is_type = (
            self._ontology.has(draft.trail.predicate, Hint.TYPE | Hint.LABEL) and not draft.kind
        )
        return is_type and reach.is_bare and not reach.pooled and not draft.is_tally

    def _parts_up_to(self, reach: Reach) -> list[NamePart]:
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

    def own_parts(self, reach: Reach) -> list[NamePart]:
        if reach not in self._parts:
            self._parts[reach] = list(self._find_parts(reach))
        return self._parts[reach]

    def _find_parts(self, reach: Reach) -> Iterator[NamePart]:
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

    def _link_parts(self, reach: Reach, qualified: list[NamePart]) -> Iterator[NamePart]:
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
        skips = isinstance(self._ontology.graph.references.get(predicate), OnwardLink)
        return skips or self._labels.name(predicate) == "feature of interest"

    def _class_says_more(self, link: NamePart, reach: Reach) -> bool:
        assert link.term is not None
        is_general = self._ontology.has(link.term, Hint.STEP) or self._is_stand_in(link.term)
        is_general = is_general or (reach.bears_values and len(self._carried[reach.hop.way]) > 1)
        is_phrase = link.text.endswith((" of", " to", " in", " at", " for"))
        telling = (part for part in map(self._part, reach.classes) if _is_telling(part))
        return (is_general or is_phrase) and any(each.text not in link.text for each in telling)

    def _part(self, term: Term) -> NamePart:
        name = self._labels.name(term)
        vague = term[0] != '"' and self._ontology.has(term, _VAGUE)
        # "Blood measurement" says something, though "measurement" and "has part" do not.
        if vague and not self._ontology.has(term, _VAGUE & ~Hint.CONTAINER):
            vague = not _QUALIFIED_CONTAINER.fullmatch(name)
        return NamePart(name, term, vague)

    def _qualifier_part(self, qualifier: Qualifier) -> NamePart:
        if qualifier.term is None:
            return NamePart("other", vague=True)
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

    def _part_in_iris(self, reach: Reach) -> list[NamePart]:
        is_variable = reach.bears_values and reach.parent and not reach.parent.bears_values
        name = name_in_iris(self._ontology.graph, reach) if is_variable else ""
        return [NamePart(name)] if name else []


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


def _is_telling(part: NamePart) -> bool:
    return not (part.vague or is_opaque(part.text))


def most_telling(parts: list[NamePart]) -> int:
    return max(range(len(parts)), key=lambda index: (not parts[index].vague, index))
