"""What terms are called: by their labels in any language, their synonyms, or their local names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from assistant.knowledge.rdf.merged_graph import Graph
from assistant.knowledge.rdf.vocabulary_hints import (
    ABBREVIATIONS,
    EVERYDAY_NAMES,
    NAMES,
    PREFIXES,
    Hint,
    expand,
    hints_of_term,
    phrase_of,
)
from assistant.knowledge.store.integer_sets import distinct
from assistant.knowledge.store.rdf_terms import (
    Term,
    is_opaque,
    language_of,
    local_name,
    one_line,
    text_of,
    tidy,
    without_verb,
    words,
)

_RANKS = (Hint.LABEL, Hint.NAME, Hint.SYNONYM)
_LANGUAGES = {"en": 0, "": 1}
_MOST_LABELS = 24
_LONG_NAME = 36
_SHORT_WORDS = frozenset({"at", "of", "in", "to", "by", "on"})
# A page's name or a class's, or a numbering, before the name proper: "page.htm5-1_", "Patient.".
_PREAMBLE = re.compile(r"^(\w+\.html?|([A-Z]\w+\.)+(?=[a-z]))?(\d+(-\d+)?_(?=[^\W\d]))?")


def language_rank(literal: Term) -> tuple[int, str]:
    language = language_of(literal)
    return _LANGUAGES.get(language, 2), language


class Labels:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._predicates = graph.hinted(Hint.LABEL | Hint.NAME | Hint.SYNONYM)
        self._stated: dict[Term, list[str]] = {}
        self._names: dict[Term, tuple[str, ...]] = {}
        # Wikidata labels an entity that stands for the property, not the property.
        claims = graph.statements(expand("wikibase:directClaim"))
        self._described_by = {claim: entity for entity, claim in claims}
        for predicate in graph.predicates.keys() - self._described_by.keys():
            number = text_of(predicate).removeprefix(PREFIXES["wdt"])
            code = graph.store.code(PREFIXES["wd"] + number) if number.isalnum() else None
            if code is not None:
                self._described_by[predicate] = graph.term(code)

    def fetch(self, terms: Iterable[Term]) -> None:
        """Gets the labels of many terms in one call to the store."""
        graph = self._graph
        described = {self._described_by.get(term, term) for term in terms}
        new = [term for term in described if term not in self._stated and term[0] != '"']
        nodes = distinct(graph.codes(new))
        owners = graph.terms(nodes)
        found: dict[Term, list[tuple[int, tuple[int, str], str]]] = defaultdict(list)
        for predicate, edges in graph.outgoing(nodes, self._predicates).at(nodes).items():
            rank = next(i for i, hint in enumerate(_RANKS) if hints_of_term(predicate) & hint)
            labels = graph.store.spell(edges.targets).to_pylist()
            for source, label in zip(edges.sources.tolist(), labels, strict=True):
                if label[0] == '"' and (text := tidy(text_of(label))):
                    found[owners[source]].append((rank, language_rank(label), text))
        for term in new:
            self._stated[term] = [text for *_, text in sorted(found[term])[:_MOST_LABELS]]

    def stated(self, term: Term) -> list[str]:
        """The labels that the knowledge base gives, the best first."""
        described = self._described_by.get(term, term)
        if described not in self._stated and term[0] != '"':
            self.fetch([term])
        return self._stated.get(described, [])

    def names(self, term: Term) -> tuple[str, ...]:
        """All that a property, a class or a key may be called, the best first."""
        if term not in self._names:
            found = dict.fromkeys(filter(None, map(tidy, self._all_names(term))))
            self._names[term] = tuple(found) or ("unnamed",)
        return self._names[term]

    def name(self, term: Term) -> str:
        return self.names(term)[0]

    def level(self, term: Term) -> str:
        """What a value is called."""
        if term[0] == '"':
            return one_line(text_of(term))
        known = self.stated(term) or NAMES.get(term)
        return known[0] if known else tidy(local_name(term).replace("_", " "))

    def _all_names(self, term: Term) -> Iterator[str]:
        if term[0] == '"':
            yield text_of(term).replace("_", " ")
            yield text_of(term)
            return
        stated, local = self.stated(term), local_name(term)
        spelt = self._spelt_out(local)
        everyday = EVERYDAY_NAMES.get(phrase_of(local), ())
        # A label that only repeats the local name is no better than it.
        labels = [without_verb(label) for label in stated if label != local or label.isalpha()]
        yield from everyday
        is_long = labels and len(labels[0]) > max(_LONG_NAME, len(spelt)) and " " in spelt
        if is_long or (stated and stated[0] in self._overused and not is_opaque(local)):
            yield spelt
        yield from (self._spelt_out(each) if _is_code(each) else each for each in labels)
        yield from NAMES.get(term, ())
        yield spelt
        yield from stated
        yield from (each.replace("_", "") for each in stated if len(each) <= 8)  # R_p_0.2
        yield " ".join(words(local)) if "_" not in local else local
        yield local

    def _spelt_out(self, name: str) -> str:
        if is_opaque(name):
            return name
        parts = words(_PREAMBLE.sub("", name).removeprefix("quality_"))
        if self._runs_words_together and name.islower():
            parts = tuple(piece for part in parts for piece in _split(part))
        return without_verb(" ".join(ABBREVIATIONS.get(part, part) for part in parts))

    @cached_property
    def _overused(self) -> set[str]:
        """Labels that were pasted onto several different properties."""
        users = defaultdict(set)
        for predicate in self._graph.predicates:
            for label in self.stated(predicate)[:1]:
                users[label].add(local_name(predicate))
        return {label for label, names in users.items() if len(names) > 1}

    @cached_property
    def _runs_words_together(self) -> bool:
        names = map(local_name, self._graph.predicates)
        return sum(name.islower() and bool(re.search("[a-z]{14}", name)) for name in names) >= 2


def _is_code(label: str) -> bool:
    return " " not in label and bool(re.search("_|[a-z][A-Z][a-z]", label))


def _split(word: str) -> list[str]:
    import wordninja

    if word in ABBREVIATIONS or not (word.isascii() and word.isalpha()):
        return [word]
    pieces: list[str] = wordninja.split(word)
    return pieces if all(len(each) > 2 or each in _SHORT_WORDS for each in pieces) else [word]
