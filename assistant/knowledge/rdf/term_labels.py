"""What terms are called: by their labels in any language, their synonyms, or their local names."""

import re
from collections import Counter, defaultdict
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
)
from assistant.text.identifiers import run_together_words, words

_RANKS = (Hint.LABEL, Hint.NAME, Hint.SYNONYM)
_LANGUAGES = {"en": 0, "": 1}
_MOST_LABELS = 24
_LONG_NAME = 36
_NUMBERING = re.compile(r"(.*?\d)[_-](?=[^\W\d])")
_CSVW = f"<{PREFIXES['csvw']}"
_LEAST_NUMBERED = 5
_WIKIDATA_PROPERTY = re.compile(rf"<{re.escape(PREFIXES['wikiprop'])}(?:[\w-]+/)*(P\d+)>")
_CLAIMS = ("directClaim", "claim", "statementProperty", "statementValue", "qualifier")


def language_rank(literal: Term) -> tuple[int, str]:
    language = language_of(literal)
    return _LANGUAGES.get(language, 2), language


class TermLabels:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._predicates = graph.hinted(Hint.LABEL | Hint.NAME | Hint.SYNONYM)
        self._stated: dict[Term, list[str]] = {}
        self._names: dict[Term, tuple[str, ...]] = {}
        # Wikidata labels an entity that stands for the property, not the property.
        claims = graph.statements(*(expand(f"wikibase:{each}") for each in _CLAIMS))
        self._described_by = {claim: entity for entity, claim in claims}
        for predicate in graph.predicates.keys() - self._described_by.keys():
            found = _WIKIDATA_PROPERTY.fullmatch(predicate)
            iris = (PREFIXES[each] + found[1] for each in ("wd", "wdt")) if found else ()
            codes = [code for code in map(graph.store.code, iris) if code is not None]
            if codes:
                self._described_by[predicate] = graph.term(codes[0])
        self._described_by |= _csvw_columns(graph)
        self._bare = _without_preambles(graph)

    def local(self, term: Term) -> str:
        """The local name, without what only says where a property belongs."""
        return self._bare.get(term) or local_name(term)

    def fetch(self, terms: Iterable[Term]) -> None:
        """Gets the labels of many terms in one call to the store."""
        graph = self._graph
        described = {self._described_by.get(term, term) for term in terms}
        new = [term for term in described if term not in self._stated and term[0] != '"']
        nodes = distinct(graph.codes(new))
        owners = graph.terms(nodes)
        found: dict[Term, list[tuple[tuple[int, ...], tuple[int, str], str]]] = defaultdict(list)
        for predicate, edges in graph.outgoing(nodes, self._predicates).at(nodes).items():
            rank = next(i for i, hint in enumerate(_RANKS) if hints_of_term(predicate) & hint)
            labels = graph.store.spell(edges.targets).to_pylist()
            for source, label in zip(edges.sources.tolist(), labels, strict=True):
                if label[0] == '"' and (text := tidy(text_of(label))):
                    # A CSVW column's name is its title with the spaces and brackets taken out.
                    order = (rank, predicate.startswith(_CSVW) and text.isalnum())
                    found[owners[source]].append((order, language_rank(label), text))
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
        stated, local = self.stated(term), self.local(term)
        spelt = self._spelt_out(local)
        everyday = EVERYDAY_NAMES.get(phrase_of(local), ())
        # A label that only repeats the local name is no better than it.
        labels = [without_verb(label) for label in stated if label != local or _is_plain(label)]
        yield from everyday
        is_long = labels and len(labels[0]) > max(_LONG_NAME, len(spelt)) and " " in spelt
        is_long = is_long and labels[0] != local
        if is_long or (stated and stated[0] in self._overused and not is_opaque(local)):
            yield spelt
        yield from (self._readable(each) for each in labels)
        yield from NAMES.get(term, ())
        yield spelt
        yield from stated
        yield from (
            each.replace("_", "") for each in stated if len(each) <= 8
        )  # a symbol, as T_max
        yield " ".join(words(local)) if "_" not in local else local
        yield from (local, local_name(term))

    def _readable(self, label: str) -> str:
        """A label that is an identifier, like dryingTime [min], is split into its words."""
        name, _, rest = label.partition(" ")
        is_code = re.search(r"_|[a-z][A-Z][a-z]|[a-z]{2}\.[A-Za-z]{2}", name) and re.fullmatch(
            r"\d*|[(\[].*", rest
        )
        return f"{self._spelt_out(name)} {rest}".strip() if is_code else label

    def _spelt_out(self, name: str) -> str:
        if is_opaque(name):
            return name
        parts = words(name)
        if self._runs_words_together and name.islower():
            parts = tuple(piece for part in parts for piece in _split(part))
        spelt = without_verb(" ".join(ABBREVIATIONS.get(part, part) for part in parts))
        return re.sub(r"^num (of )?", "number of ", spelt)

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
        names = map(self.local, self._graph.predicates)
        return sum(name.islower() and bool(re.search("[a-z]{14}", name)) for name in names) >= 2


def _is_plain(label: str) -> bool:
    return label.isalpha() or " " in label


def _split(word: str) -> tuple[str, ...]:
    return (word,) if word in ABBREVIATIONS else run_together_words(word)


def _csvw_columns(graph: Graph) -> dict[Term, Term]:
    """For each property of a lifted table, the column that has its name, and so its titles."""
    naming = expand("csvw:name")
    if naming not in graph.predicates:
        return {}
    nodes = graph.subjects(naming, None, None)
    columns: dict[str, Term] = {}
    for sources, targets in graph.outgoing(nodes, [naming]).at(nodes).values():
        names = map(text_of, graph.terms(targets))
        columns |= sorted(zip(names, graph.terms(nodes[sources]), strict=True))
    own = set(columns.values())
    named = (each for each in graph.predicates if local_name(each) in columns and each not in own)
    return {each: columns[local_name(each)] for each in named}


def _leads_to_nodes(graph: Graph, predicate: Term) -> bool:
    nodes = graph.subjects(predicate, None, 5)
    edges = graph.outgoing(nodes, [predicate]).at(nodes)
    return any(not graph.store.is_literal(each.targets).any() for each in edges.values())


def _without_preambles(graph: Graph) -> dict[Term, str]:
    """Local names without their owner (Patient.age, item.text) or a numbering (q12_age)."""
    names = {each: local_name(each) for each in graph.predicates}
    dotted = {part for name in names.values() for part in name.split(".")[:-1]}
    links = (t for t, name in names.items() if name.rpartition(".")[2] in dotted)
    owners = {names[each].rpartition(".")[2] for each in links if _leads_to_nodes(graph, each)}
    if dotted:
        kinds = (graph.terms(graph.object_counts(each)) for each in graph.hinted(Hint.TYPE))
        owners |= {local_name(kind) for each in kinds for kind in each}
    bare = {}
    for term, name in names.items():
        *path, last = name.split(".")
        # In R's style, as in age.group beside age, the dots only stand for spaces.
        if path and last[:1].islower() and (path[-1] in owners or PREFIXES["fhir"] in term):
            bare[term] = last
    numbered = {t: found for t, name in names.items() if (found := _NUMBERING.match(name))}
    shapes = {t: re.sub(r"\d[\d-]*", "#", found[1]) for t, found in numbered.items()}
    for shape, count in Counter(shapes.values()).items():
        rests = {t: names[t][numbered[t].end() :] for t in shapes if shapes[t] == shape}
        # Where the rest recurs, as in p1_size and p2_size, the number tells things apart.
        if count >= _LEAST_NUMBERED and len(set(rests.values())) == count:
            bare |= rests
    return bare
