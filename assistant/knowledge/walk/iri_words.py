"""What the IRIs of nodes say where their triples do not: which variable, or which value."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from string import digits

import numpy as np
import pyarrow.compute as pc

from assistant.knowledge.rdf.merged_graph import Edges, Graph
from assistant.knowledge.rdf.property_paths import Qualifier, Reach
from assistant.knowledge.rdf.vocabulary_hints import Hint, hints_of_name
from assistant.knowledge.store.arrow_columns import to_mask
from assistant.knowledge.store.integer_sets import Index, distinct
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.literals import pick, read_literals
from assistant.knowledge.store.rdf_terms import Term, local_name, text_of
from assistant.knowledge.store.sampling import sample
from assistant.text.identifiers import spaced

_SAMPLE = 40
_MOST_WORDS = 60
_FILLER = Hint.UPPER | Hint.CONTAINER | Hint.VALUE
_SMALL_WORDS = frozenset({"of", "for", "in", "at", "the", "and", "obs"})
_HASH = re.compile(r"[0-9a-fA-F][0-9a-fA-F-]{15,}")
_WORD = re.compile(r"(?<![A-Za-z\d%])[A-Za-z]+(?:\d+(?![A-Za-z\d]))?|[A-Z][a-z]+|[a-z]{3,}")


def parts_by_spelling(
    graph: Graph, reach: Reach, label: Term | None = None, labels: Edges | None = None
) -> dict[Qualifier, Index]:
    """Sorts nodes by the words that recur from case to case, as in s1_mass and Size_of_Oslo.

    The words are those of the IRIs, or of `labels`, of which each node must have one.
    """
    terms = reach.nodes if labels is None else reach.follow(labels)[1]
    texts = graph.store.spell(terms)
    texts = pc.utf8_trim(texts, "<>") if labels is None else read_literals(texts).texts
    rows = distinct(reach.rows[np.isin(terms, sample(graph.store, distinct(terms), _SAMPLE))])
    drawn = np.isin(reach.rows, rows[:_SAMPLE])
    spelt = pick(texts, drawn).to_pylist()
    shapes = _usual_shapes(reach.rows[drawn].tolist(), spelt)
    telling = sorted({w for shape in shapes for w in shape if not all(w in s for s in shapes)})
    if not 2 <= len(shapes) <= 1.5 * len(reach.rows) / reach.count or len(telling) > _MOST_WORDS:
        return {}
    unit = next(each for each in reach.lineage() if not each.parent)
    inherited = _common_words(graph, unit.members)
    inherited += [w for kind in unit.classes for w in _words(local_name(kind).lower())]
    local = Counter(
        w for text in spelt for w in _words(text if labels else local_name(f"<{text}>"))
    )
    usual = (word for word, count in local.items() if 2 * count > len(spelt))
    common = {word for word in usual if len(word) > 3 and _says_more(word, inherited)}
    holds = {word: to_mask(pc.match_substring_regex(texts, _pattern(word))) for word in telling}
    parts: dict[Qualifier, Index] = {}
    for shape in shapes:
        name = _name(word for word in shape if word in telling or word in common) or "other"
        tests = tuple(f'"{"" if word in shape else "!"}{_pattern(word)}"' for word in telling)
        kept = np.logical_and.reduce([holds[word] == (word in shape) for word in telling])
        qualifier = Qualifier((label,) if label else (), tests, f'"{name}"', by_pattern=True)
        parts[qualifier] = np.flatnonzero(kept)
    are_named = len({each.term for each in parts}) == len(shapes)
    return parts if are_named and all(2 * len(at) >= reach.count for at in parts.values()) else {}


def _usual_shapes(rows: list[int], texts: list[str]) -> list[tuple[str, ...]]:
    """The texts without the words that are particular to a case, if most cases have such a one."""
    found = [_words(text) for text in texts]
    cases: dict[str, set[int]] = defaultdict(set)
    for row, own in zip(rows, found, strict=True):
        for word in own:
            cases[word].add(row)
    total = len(set(rows))
    recurring = {word for word, each in cases.items() if 2 * len(each) > max(2, total)}
    # Widths w1, w2 and w3 are replicates, while pm10 and pm25 are two variables.
    recurring -= {w for w in recurring if w[-1].isdigit() and f"{w.rstrip(digits)}1" in recurring}
    shapes = Counter(_longest([word for word in own if word in recurring]) for own in found)
    return sorted(shape for shape, count in shapes.items() if 2 * count >= total)


def _name(found: Iterable[str]) -> str:
    return " ".join(word.lower() if word.istitle() else word for word in found)


def name_in_iris(graph: Graph, reach: Reach) -> str:
    """The words that the IRIs of all the nodes have, and those of their parents lack."""
    inherited = _common_words(graph, reach.parent.members) if reach.parent else []
    own = [each for each in _common_words(graph, reach.members) if _says_more(each, inherited)]
    return _name(own)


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


def _words(text: str) -> list[str]:
    """A word with digits after it counts both ways, since they may be the number of the case."""
    found = _WORD.findall(spaced(_HASH.sub("0", text))) if not text.startswith("_:") else []
    both = [w for word in found for w in (word.rstrip(digits), word) if w not in _SMALL_WORDS]
    return list(dict.fromkeys(reversed(both)))[::-1]  # each where it last stands: in the local name


def _longest(found: list[str]) -> tuple[str, ...]:
    stems = {word.rstrip(digits) for word in found if word[-1].isdigit()}
    return tuple(word for word in found if word not in stems)


def _pattern(word: str) -> str:
    """Matches the word where `_words` finds it, in a dialect that SPARQL and Arrow share."""
    before = "" if word[0].isupper() else "(^|[^A-Za-z])"
    return f"{before}{word}([^{'0-9' if word[-1].isdigit() else 'a-z'}]|$)"


def _says_more(word: str, inherited: list[str]) -> bool:
    is_filler = word.lower() in _SMALL_WORDS or hints_of_name(word) & _FILLER
    return len(word) > 2 and word not in inherited and not is_filler


def _common_words(graph: Graph, nodes: Codes) -> list[str]:
    iris = graph.store.spell(sample(graph.store, nodes, _SAMPLE)).to_pylist()
    found = [_words(local_name(each)) for each in sorted(iris)]
    return list(_longest([word for word in found[0] if all(word in each for each in found)]))
