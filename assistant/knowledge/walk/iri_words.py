"""What the IRIs of nodes say where their triples do not: which variable, or which value."""

import re
from collections import Counter, defaultdict
from string import digits

import numpy as np
import pyarrow.compute as pc

from assistant.knowledge.rdf.merged_graph import Edges, Graph
from assistant.knowledge.rdf.property_paths import Qualifier, Reach
from assistant.knowledge.rdf.vocabulary_hints import Hint, hints_of_name
from assistant.knowledge.store.arrow_columns import to_mask
from assistant.knowledge.store.integer_sets import Index
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.rdf_terms import Term, local_name, text_of
from assistant.knowledge.store.sampling import sample
from assistant.text.identifiers import spaced

_SAMPLE = 40
_MOST_WORDS = 60
_FILLER = Hint.UPPER | Hint.CONTAINER | Hint.VALUE
_SMALL_WORDS = frozenset({"of", "for", "in", "at", "the", "obs"})
_HASH = re.compile(r"[0-9a-fA-F][0-9a-fA-F-]{15,}")
_WORD = re.compile(r"(?<![A-Za-z\d%])[A-Za-z]+(?:\d+(?![A-Za-z\d]))?|[A-Z][a-z]+|[a-z]{3,}")


def parts_by_spelling(graph: Graph, reach: Reach) -> dict[Qualifier, Index]:
    """Sorts nodes by the words that recur from case to case, as in s1_mass and Size_of_Oslo."""
    rows = reach.rows[np.isin(reach.nodes, sample(graph.store, reach.members, _SAMPLE))]
    drawn = np.flatnonzero(np.isin(reach.rows, rows))
    iris = graph.store.spell(reach.nodes[drawn]).to_pylist()
    found = [_words(iri) for iri in iris]
    cases: dict[str, set[int]] = defaultdict(set)
    for row, own in zip(reach.rows[drawn].tolist(), found, strict=True):
        for word in own:
            cases[word].add(row)
    recurring = {w for w, each in cases.items() if 2 * len(each) > max(2, len(set(rows.tolist())))}
    # Widths w1, w2 and w3 are replicates, while pm10 and pm25 are two variables.
    recurring -= {w for w in recurring if w[-1].isdigit() and f"{w.rstrip(digits)}1" in recurring}
    shapes = Counter(_longest([w for w in own if w in recurring]) for own in found)
    usual = sorted(shape for shape, count in shapes.items() if 2 * count >= len(set(rows.tolist())))
    telling = sorted({w for shape in usual for w in shape if not all(w in s for s in usual)})
    if not 2 <= len(usual) <= 1.5 * len(reach.rows) / reach.count or len(telling) > _MOST_WORDS:
        return {}
    inherited = _common_words(graph, next(r for r in reach.lineage() if not r.parent).members)
    spelt = pc.utf8_trim(graph.store.spell(reach.nodes), "<>")
    holds = {word: to_mask(pc.match_substring_regex(spelt, _pattern(word))) for word in telling}
    local = {word for iri in iris for word in _words(local_name(iri))}
    common = {word for word in local if len(word) > 3 and _says_more(word, inherited)}
    parts = {}
    for shape in usual:
        own = [w for w in shape if w in telling or w in common]
        kept = np.logical_and.reduce([holds[word] == (word in shape) for word in telling])
        tests = (f'"{"" if word in shape else "!"}{_pattern(word)}"' for word in telling)
        name = " ".join(word.lower() if word.istitle() else word for word in own) or "other"
        parts[Qualifier((), tuple(tests), f'"{name}"')] = np.flatnonzero(kept)
    are_named = len({each.term for each in parts}) == len(usual)
    return parts if are_named and all(2 * len(at) >= reach.count for at in parts.values()) else {}


def name_in_iris(graph: Graph, reach: Reach) -> str:
    """The words that the IRIs of all the nodes have, and those of their parents lack."""
    inherited = _common_words(graph, reach.parent.members) if reach.parent else []
    own = [each for each in _common_words(graph, reach.members) if _says_more(each, inherited)]
    return " ".join(word.lower() if word.istitle() else word for word in own)


def spell_their_values(graph: Graph, nodes: Codes, values: Edges) -> bool:
    """Whether each node is named after its number, as weight_437 is."""
    at = np.flatnonzero(np.isin(nodes[values.sources], sample(graph.store, nodes, _SAMPLE)))
    iris, literals = (
        graph.store.spell(each).to_pylist()
        for each in (nodes[values.sources[at]], values.targets[at])
    )
    return all(
        _digits(text_of(b)) in _digits(local_name(a)) for a, b in zip(iris, literals, strict=True)
    ) and all(re.fullmatch(r"[+-]?[\d.]+", text_of(each)) for each in literals)


def _digits(text: str) -> str:
    return re.sub(r"\D", "", re.sub(r"\.0+$", "", text))


def _words(iri: Term) -> list[str]:
    """A word with digits after it counts both ways, since they may be the number of the case."""
    found = _WORD.findall(spaced(_HASH.sub("0", iri))) if not iri.startswith("_:") else []
    return list(dict.fromkeys(w for word in found for w in (word.rstrip(digits), word)))


def _longest(found: list[str]) -> tuple[str, ...]:
    stems = {word.rstrip(digits) for word in found if word[-1].isdigit()}
    return tuple(word for word in found if word not in stems)


def _pattern(word: str) -> str:
    """Matches the word where `_words` finds it, in a dialect that SPARQL and Arrow share."""
    before = "" if word[0].isupper() else "[^A-Za-z]"
    return f"{before}{word}([^{'0-9' if word[-1].isdigit() else 'a-z'}]|$)"


def _says_more(word: str, inherited: list[str]) -> bool:
    is_filler = word.lower() in _SMALL_WORDS or hints_of_name(word) & _FILLER
    return len(word) > 2 and word not in inherited and not is_filler


def _common_words(graph: Graph, nodes: Codes) -> list[str]:
    iris = graph.store.spell(sample(graph.store, nodes, _SAMPLE)).to_pylist()
    found = [_words(local_name(each)) for each in sorted(iris)]
    return list(_longest([word for word in found[0] if all(word in each for each in found)]))
