"""Takes a column of terms apart, without a Python object for each."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.store.arrow_columns import concatenated, to_arrow, to_mask, to_numpy
from assistant.knowledge.store.integer_sets import Index, Mask

_XSD = "http://www.w3.org/2001/XMLSchema#"
_ESCAPES = (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\r", "\\r"))


class Literals(NamedTuple):
    texts: pa.Array
    """Trimmed, and still escaped. Empty for a term that is no literal."""
    suffixes: list[str]
    """The distinct datatypes and language tags, as spelt: ^^<iri>, @en or nothing."""
    suffix_at: Index


def read_literals(terms: pa.Array) -> Literals:
    terms = pc.replace_substring_regex(terms, '^[^"].*', '""') if _has_nodes(terms) else terms
    halves = pc.split_pattern(terms, '"', max_splits=1, reverse=True).flatten()
    heads = to_arrow(np.arange(0, len(halves), 2))
    texts = pc.utf8_trim(halves.take(heads), '" \u00a0')
    suffixes = halves.take(to_arrow(np.arange(1, len(halves), 2))).dictionary_encode()
    return Literals(texts, suffixes.dictionary.to_pylist(), to_numpy(suffixes.indices))


def spelt_literals(texts: pa.Array, datatype: str = "") -> pa.Array:
    """As N-Triples spells them. `datatype` is a name of XML Schema."""
    for sign, escaped in _ESCAPES:
        texts = pc.replace_substring(texts, sign, escaped)
    return concatenated('"', texts, f'"^^<{_XSD}{datatype}>' if datatype else '"')


def matching(texts: pa.Array, pattern: str) -> Mask:
    return to_mask(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def pick(texts: pa.Array, chosen: Mask) -> pa.Array:
    return texts.take(to_arrow(np.flatnonzero(chosen)))


def _has_nodes(terms: pa.Array) -> bool:
    return not to_mask(pc.starts_with(terms, '"')).all()
