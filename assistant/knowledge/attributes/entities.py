"""Every name that the expert may type, and the attributes that it stands for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.attributes.path_words import PathWords
from assistant.knowledge.attributes.step_order import StepOrder
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Reach
from assistant.knowledge.rdf.vocabulary_hints import FLOW_TO_STEP, Hint
from assistant.knowledge.store.rdf_terms import Term, folded, tidy
from assistant.model.replies.remarks import Aggregate
from assistant.model.survey import Entity

MOST_FOREIGN_NAMES = 5_000
_MOST_CLASSES = 40
_LEAD_IN = re.compile(r"^((percent(age)?|number|share|proportion) of|mean|average) ", re.I)
_TRAILER = re.compile(r"( per \d| at | in \d{4}| \d{4}$| ?\(|, ).*")
_SMALL_WORDS = frozenset({"of", "per", "in", "at", "the", "de", "du", "la", "and", "to", "for"})


@dataclass
class _Entry:
    name: str
    keys: tuple[str, ...]
    is_attribute: bool = False
    aliases: list[str] = field(default_factory=list)


class NameIndex:
    """A name belongs to the first that claims it: attributes, then terms, then short forms."""

    def __init__(
        self,
        ontology: Ontology,
        namer: PathWords,
        drafts: list[Draft],
        steps: StepOrder,
        foreign: Iterable[Term],
    ) -> None:
        self._ontology = ontology
        self._entries: dict[str, _Entry] = {}
        self._by_keys: dict[tuple[str, ...], _Entry] = {}
        self._drafts = {draft.key: draft for draft in drafts}
        self._add_attributes(drafts)
        self._claim(_synonyms(ontology, namer, drafts))
        inside = defaultdict(list)
        for draft in drafts:
            inside[steps.of(draft.trail.reach)].append(draft.key)
        for step in steps.names.values():
            self._add([step], tuple(inside[step]))
        standing = _standing(ontology, drafts)
        ontology.labels.fetch(standing)
        self._add_terms(standing)
        self._claim(_shortened(ontology, namer, drafts), favour_fullest=True)
        for term in sorted(set(foreign) - standing.keys())[:MOST_FOREIGN_NAMES]:
            names = ontology.labels.names(term)
            self._add([*names, *_short_forms(names[0])], ())

    def find(self, name: str) -> tuple[str, ...]:
        """The keys of the attributes that a name stands for."""
        entry = self._entries.get(folded(name))
        return entry.keys if entry else ()

    def own(self, name: str) -> str | None:
        """The key of the one attribute that goes by a name."""
        entry = self._entries.get(folded(name))
        return entry.keys[0] if entry and (entry.is_attribute or len(entry.keys) == 1) else None

    def entities(self, names: Mapping[str, str]) -> tuple[Entity, ...]:
        """`names` gives each key's present name. One that was replaced stays as an alias."""
        renamed = {folded(name) for key, name in names.items() if name != self._drafts[key].name}
        entities = []
        for entry in {id(each): each for each in self._entries.values()}.values():
            others = [each for each in (entry.name, *entry.aliases) if folded(each) not in renamed]
            own = [names[entry.keys[0]]] if entry.is_attribute else []
            if spellings := list(dict.fromkeys([*own, *others])):
                attributes = tuple(names[key] for key in entry.keys)
                entities.append(Entity(spellings[0], tuple(spellings[1:]), attributes))
        return tuple(entities)

    def _add_attributes(self, drafts: list[Draft]) -> None:
        """A list stands also for its count and flags, and a link for what lies beyond it."""
        beyond = defaultdict(list)
        for draft in drafts:
            hops = draft.trail.hops
            for length in range(2, len(hops) + 1):
                beyond[hops[:length]].append(draft.key)
        for draft in drafts:
            is_category = self._ontology.has(draft.trail.predicate, Hint.TYPE) and not draft.reserve
            more = [] if draft.variant or is_category else beyond[draft.trail.hops]
            entry = _Entry(draft.name, tuple(dict.fromkeys([draft.key, *more])), is_attribute=True)
            self._entries[folded(draft.name)] = self._by_keys[(draft.key,)] = entry

    def _add(self, names: Sequence[str], keys: tuple[str, ...]) -> None:
        entry = self._entries.get(folded(names[0]))
        if entry is None or not keys or entry.keys != keys:
            entry = None
        for name in names:
            if folded(name) not in self._entries:
                if entry:
                    entry.aliases.append(name)
                entry = self._entries[folded(name)] = entry or _Entry(name, keys)

    def _add_terms(self, standing: dict[Term, list[str]]) -> None:
        """Classes come first, so that "participant" is the class and not "has participant"."""
        names, predicates = self._ontology.labels.names, self._ontology.graph.predicates
        place = {key: index for index, key in enumerate(self._drafts)}
        alike: dict[tuple[bool, str], list[Term]] = defaultdict(list)
        for term in sorted(standing):
            alike[term in predicates, folded(names(term)[0])].append(term)
        for _, terms in sorted(alike.items()):
            keys = {key for term in terms for key in standing[term]}
            spellings = [name for term in terms for name in names(term)]
            self._add(spellings, tuple(sorted(keys, key=place.__getitem__)))

    def _claim(self, claims: Iterable[tuple[str, Draft]], favour_fullest: bool = False) -> None:
        """Makes each name an alias of its attribute, or of all that lay claim to it."""
        claimants: dict[str, dict[str, None]] = defaultdict(dict)
        spelling: dict[str, str] = {}
        for name, draft in claims:
            if folded(name) and folded(name) not in self._entries:
                spelling.setdefault(folded(name), name)
                claimants[folded(name)][draft.key] = None
        for name, found in claimants.items():
            keys = tuple(found)
            if favour_fullest:
                counts = {key: self._drafts[key].trail.count for key in keys}
                keys = tuple(key for key in keys if 1.5 * counts[key] > max(counts.values()))
                keys = _latest({key: self._drafts[key].name for key in keys})
            if keys in self._by_keys:
                self._by_keys[keys].aliases.append(spelling[name])
            self._entries[name] = self._by_keys.setdefault(keys, _Entry(spelling[name], keys))


def _latest(names: dict[str, str]) -> tuple[str, ...]:
    """Of one quantity in several years, the last. Otherwise all."""
    if len({re.sub(r"\d{4}", "", name) for name in names.values()}) > 1:
        return tuple(names)
    return (max(names, key=names.__getitem__),)


def _synonyms(
    ontology: Ontology, namer: PathWords, drafts: list[Draft]
) -> Iterator[tuple[str, Draft]]:
    """The other names of the term that each attribute is called after."""
    for draft in drafts:
        part = namer.telling_part(draft)
        if not draft.variant and not ontology.has(draft.trail.predicate, Hint.TYPE):
            names = ontology.labels.names(part.term) if part.term else (part.text,)
            yield from ((name, draft) for name in names)


def _shortened(
    ontology: Ontology, namer: PathWords, drafts: list[Draft]
) -> Iterator[tuple[str, Draft]]:
    for name, draft in _synonyms(ontology, namer, drafts):
        yield from ((each, draft) for each in _short_forms(name))
    for draft in drafts:
        levels = draft.cells.levels
        if draft.aggregate is Aggregate.HAS and levels:
            level = tidy(levels[int(draft.having)])
            yield from [(level, draft)] if len(level) > 3 and level[0].isalpha() else []
        elif levels and ontology.has(draft.trail.predicate, Hint.TYPE):
            yield from ((each, draft) for each in levels if len(levels) <= _MOST_CLASSES)
        elif draft.variant == "count":
            yield f"number of {draft.name.removesuffix(' count')}", draft
        else:
            telling = [part.text for part in namer.parts(draft) if not part.vague]
            yield " ".join(telling[-2:]), draft
            if len(telling) == 1:
                yield from ((each, draft) for each in _short_forms(draft.name))


def _short_forms(name: str) -> list[str]:
    """What people make of a long name: its core, its last two words, its initials."""
    core = _TRAILER.sub("", _LEAD_IN.sub("", name))
    parts = core.split()
    forms = [core] if core != name and len(core) > 3 else []
    if re.search(r" per \d", name) and len(parts) == 1:
        forms.append(f"number of {core}")
    if parts[:1] == ["per"] and len(parts) > 2:
        forms.append(" ".join(parts[2:] + parts[:2]))
    if len(parts) > 2 and parts[-1][1:].isalpha() and not _SMALL_WORDS & {parts[-2], parts[-1]}:
        forms.append(" ".join(parts[-2:]))
    if len(parts) > 2 and parts[-1].lower() in ("rate", "score", "level", "index"):
        forms.append(" ".join(parts[:-1]))
    if len(parts) > 3 and parts[-2] == "per":
        forms.append(" ".join(parts[-3:]))
    if len(parts) > 2 and all(each.istitle() for each in parts):
        forms.append("".join(each[0] for each in parts))
    return forms


def _standing(ontology: Ontology, drafts: list[Draft]) -> dict[Term, list[str]]:
    """A class stands for its attributes, and a link for those of its domain and its range."""
    standing: dict[Term, list[str]] = defaultdict(list)
    direct: dict[Reach, list[str]] = defaultdict(list)
    for draft in drafts:
        for term in terms_on_path(ontology, draft):
            standing[term].append(draft.key)
        holder = next((r for r in draft.trail.reach.lineage() if not r.bears_values), None)
        if holder:
            direct[holder].append(draft.key)
    for reach in {each for draft in drafts for each in draft.trail.reach.lineage()}:
        if reach.parent and reach.hop.way and not reach.bears_values:
            standing[reach.hop.way.predicate] += direct[reach.parent]
    return standing


def terms_on_path(ontology: Ontology, draft: Draft) -> dict[Term, None]:
    """The properties, classes and keys that lead to an attribute, with their wider terms."""
    terms: list[Term] = []

    def add(found: Iterable[Term], above: Callable[[Term], tuple[Term, ...]]) -> None:
        for term in found:
            terms.extend((term, *filter(ontology.is_kind, above(term))))

    is_type = ontology.has(draft.trail.predicate, Hint.TYPE)
    for hop in reversed(draft.trail.hops[:-1] if is_type else draft.trail.hops):
        ways = [hop.way, *hop.alternatives] if hop.way else []
        add((way.predicate for way in ways), ontology.properties.above)
        add((each.term for each in hop.qualifiers if each.term), ontology.classes.above)
    for reach in draft.trail.reach.lineage():
        add([reach.label, *reach.classes] if reach.label else reach.classes, ontology.classes.above)
        if reach.pooled and not reach.hop.qualifiers:
            break  # a director's age is no attribute of the class of films
        if (way := reach.hop.way) and ontology.has(way.predicate, FLOW_TO_STEP[way.backward]):
            break  # nor are the settings of a step those of what it makes
    return dict.fromkeys(terms)
