"""Gives each attribute a short, unique name, from the most telling terms on its path."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from assistant.knowledge.attributes.drafts import TRUTHS, Draft
from assistant.knowledge.attributes.measures_in_names import split_measure
from assistant.knowledge.attributes.path_words import NamePart, PathWords, most_telling
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.integer_sets import distinct
from assistant.knowledge.store.rdf_terms import (
    common_start,
    folded,
    is_opaque,
    local_name,
    namespace_of,
    tidy,
)
from assistant.knowledge.walk.statement_twins import STATEMENT_KEYS
from assistant.model.replies.remarks import Aggregate
from assistant.text.identifiers import words

_LONG_PART = 30


@dataclass(eq=False)
class _Name:
    draft: Draft
    parts: list[NamePart]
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


def name_all(
    ontology: Ontology, paths: PathWords, drafts: list[Draft], has_one_key: bool
) -> list[Draft]:
    return _Namer(ontology, paths, drafts).name_all(drafts, has_one_key)


class _Namer:
    def __init__(self, ontology: Ontology, paths: PathWords, drafts: list[Draft]) -> None:
        self._ontology, self._paths = ontology, paths
        values = (each for each in drafts if ontology.has(each.trail.predicate, Hint.VALUE))
        self._quantities = {each.trail.reach for each in values if each.levels is None}

    def name_all(self, drafts: list[Draft], has_one_key: bool) -> list[Draft]:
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

    def _first_choice(self, draft: Draft, has_one_key: bool) -> _Name:
        parts = self._paths.parts(draft)
        telling = most_telling(parts)
        text, measure = split_measure(parts[telling].text)
        if measure and draft.cells.levels is None:
            parts[telling] = replace(parts[telling], text=text)
            draft = replace(draft, measure=draft.cells.measure or measure)
        used = {telling}
        if telling and self._needs_owner(draft, parts, telling, has_one_key):
            used.add(most_telling(parts[:telling]))
        level = ""
        if draft.aggregate is Aggregate.HAS and draft.cells.levels:
            level = tidy(draft.cells.levels[int(draft.having)], 40)
            if self._ontology.has(draft.trail.predicate, Hint.TYPE):
                used.discard(telling)
            elif level.lower() in TRUTHS and not draft.variant:
                level = ""
        return _Name(draft, parts, used, "count" if draft.variant == "count" else level)

    def _needs_owner(
        self, draft: Draft, parts: list[NamePart], telling: int, one_key: bool
    ) -> bool:
        """Whether the name alone would be taken for an attribute of the unit itself."""
        reach = draft.trail.reach
        if all(part.vague for part in parts[:telling]):
            return False
        if (link := parts[telling - 1].term) and self._ontology.has(link, Hint.VALUE):
            return True  # the code of a coded answer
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
        keeper = _best_copy(self._ontology, clash)
        if len(values) == 1:
            node = values[0].draft.trail.reach
            links = [
                n
                for n in clash
                if (n.draft.trail.reach, n.draft.trail.hop) == (node.parent, node.hop)
            ]
            if all(name.draft.trail.reach is node or name in links for name in clash):
                keeper = values[0]
                for link in links:
                    link.tail = link.tail or "group"  # the cases that share one reading
                clash = [each for each in clash if each not in links]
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


def _by_text(names: list[_Name]) -> dict[str, list[_Name]]:
    found = defaultdict(list)
    for name in names:
        found[folded(str(name))].append(name)
    return found
