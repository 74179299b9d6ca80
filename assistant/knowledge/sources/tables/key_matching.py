"""Finds the columns of a table that name the rows of another table, or the nodes of a graph."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.store.arrow_columns import concatenated, positions, to_arrow, to_mask
from assistant.knowledge.store.integer_sets import Index, distinct, join, paired, union
from assistant.knowledge.store.literals import matching
from assistant.model.source import AmbiguousJoinError
from assistant.text.identifiers import words

_NEARLY_ALL = 0.9
"""A key is still a key if a few rows were entered twice."""
_MOST_PARTS = 3
_MOST_SHARED = 8
"""Bounds the combinations of shared columns that are tried as one key."""
_ID_WORDS = frozenset({"id", "identifier", "no", "nr", "number", "code", "key", "name", "label"})
_NO_KEY = r"|na|n/a|nan|null|[-?.]+"


def key_texts(texts: pa.Array) -> pa.Array:
    """A form in which "Plot_7" and "plot 7" are equal, and so are 007, 7 and 7.0."""
    coded = texts.dictionary_encode()
    if matching(coded.dictionary, r"[1-9]\d*|0|[a-z]+\d+|").all():  # by far the commonest
        return texts
    keys = pc.utf8_lower(pc.utf8_normalize(coded.dictionary, "NFC"))
    for pattern, replacement in (
        (r"[\s_\x{a0}]+", " "),
        (r"^0+(\d+)$", r"\1"),
        (r"^(-?\d+)(?:\.0+|(\.\d*[1-9])0+)$", r"\1\2"),
        (f"^({_NO_KEY})$", ""),
    ):
        keys = pc.replace_substring_regex(keys, pattern, replacement)
    return keys.take(coded.indices)


def compound(parts: Sequence[pa.Array]) -> pa.Array:
    return concatenated(*[piece for part in parts for piece in (", ", part)][1:])


@dataclass(frozen=True, eq=False)
class KeyColumn:
    """Texts that may name rows. In a graph, a node can have several."""

    name: str
    rows: Index
    texts: pa.Array
    """As `key_texts` gives them, and none empty."""
    aliases: tuple[str, ...] = ()
    is_address: bool = False
    """The texts are the IRIs of nodes, or their ends."""

    @classmethod
    def of(
        cls, name: str, texts: pa.Array, rows: Index | None = None, **more: object
    ) -> "KeyColumn":
        keys = key_texts(texts)
        given = np.flatnonzero(to_mask(pc.binary_length(keys).cast(pa.bool_())))
        return cls(name, given if rows is None else rows[given], keys.take(to_arrow(given)), **more)  # type: ignore[arg-type]

    @cached_property
    def distinct(self) -> pa.Array:
        return self.texts.unique()

    @cached_property
    def is_unique(self) -> bool:
        return len(self.distinct) >= _NEARLY_ALL * len(self.texts)

    @cached_property
    def are_numbers(self) -> bool:
        return bool(matching(self.distinct[:1000], r"[-\d.,e]+").mean() > 0.5)

    @cached_property
    def are_dates(self) -> bool:
        return bool(
            matching(self.distinct[:1000], r"(1[6-9]|20)\d\d|\d+[-/.]\w+[-/.].+|\d{4}-\d\d").all()
        )

    @cached_property
    def names(self) -> set[tuple[str, ...]]:
        """Its names as words, so that plant, plant_id and PlantNo are one."""
        found = [tuple(map(str.lower, words(each))) for each in (self.name, *self.aliases)]
        return {
            tuple(w.removesuffix("s") for w in each if w not in _ID_WORDS) or each for each in found
        }

    @cached_property
    def is_identifier(self) -> bool:
        return self.is_address or bool(_ID_WORDS & set(map(str.lower, words(self.name))))


def may_be_key(texts: pa.Array) -> bool:
    """Measurements never are."""
    return not pc.match_substring_regex(texts[:1000], r"^-?\d*[.,]\d*[1-9]\d*$").true_count


@dataclass(frozen=True, eq=False)
class JoinSide:
    """The rows of a table, or the members of a class."""

    source: str
    nodes: pa.Array
    """What each row is in the graph, as N-Triples spells it."""
    keys: Sequence[KeyColumn]
    kind: str = ""
    """The class of a graph's nodes, if they have one."""


@dataclass(frozen=True, eq=False)
class KeyMatch:
    own: KeyColumn
    other: KeyColumn
    side: JoinSide
    headings: tuple[str, ...]
    is_named: bool
    """The two sides call the key the same."""

    @cached_property
    def shared(self) -> int:
        return int((positions(self.own.distinct, self.other.distinct) >= 0).sum())

    @cached_property
    def pairs(self) -> tuple[Index, Index]:
        """The rows of the table, and those of the other side that have the same key."""
        own = positions(self.own.texts, self.other.distinct)
        other = positions(self.other.texts, self.other.distinct)
        order = np.argsort(other, kind="stable")
        left, right = join(own, other[order])
        both = distinct(paired(self.own.rows[left], self.other.rows[order[right]]))
        return both >> 32, both & 0xFFFFFFFF

    @property
    def is_one_to_one(self) -> bool:
        return self.own.is_unique and self.other.is_unique

    @property
    def is_plausible(self) -> bool:
        fewest = min(len(self.own.distinct), len(self.other.distinct))
        return (self.own.is_unique or self.other.is_unique) and self.shared >= max(2, fewest / 2)

    @property
    def is_sure(self) -> bool:
        """Equal numbers are often chance; equal names are not."""
        return self.is_named or not self.own.are_numbers

    @property
    def rank(self) -> tuple[bool, bool, bool]:
        return self.is_sure, self.is_one_to_one, self.is_named


def best_match(table: JoinSide, others: Sequence[JoinSide], chosen: str | None) -> KeyMatch | None:
    """`chosen` is the heading that the expert named. Raises AmbiguousJoinError if one is needed."""
    keys = [each for each in table.keys if chosen in (None, each.name)]
    found = [each for side in others for each in _single(keys, side, chosen is not None)]
    if chosen is None and not any(each.is_sure and each.is_one_to_one for each in found):
        found += [each for side in others for each in _compound(keys, side)]
    if not found:
        return None
    found.sort(key=lambda each: (each.rank, each.shared, -len(each.side.nodes)), reverse=True)
    best = found[0]
    rivals = [
        each
        for each in found
        if (each.rank, len(each.headings)) == (best.rank, 1)
        and each.headings != best.headings
        and each.side is best.side
        and not _pair_alike(each, best)
    ]
    if chosen is None and len(best.headings) == 1 and (rivals or not best.is_sure):
        headings = dict.fromkeys(each.headings[0] for each in (best, *rivals))
        raise AmbiguousJoinError(table.source, best.side.source, tuple(headings))
    return best


def _single(keys: Sequence[KeyColumn], side: JoinSide, is_chosen: bool) -> Iterator[KeyMatch]:
    unique = [each for each in side.keys if each.is_unique]
    for own in keys:
        for other in side.keys if own.is_unique else unique:
            is_named = not own.names.isdisjoint(other.names)
            is_named |= other.is_address and own.names == {("id",)}
            could_be = own.is_unique and (own.is_identifier or other.is_identifier)
            if is_named or not own.are_numbers or (other.is_unique and (could_be or is_chosen)):
                match = KeyMatch(own, other, side, (own.name,), is_named)
                yield from [match] if match.is_plausible else []


def _compound(keys: Sequence[KeyColumn], side: JoinSide) -> Iterator[KeyMatch]:
    """The fewest columns of the same names that are a key together, as country and year are."""
    repeating = {name: each for each in side.keys if not each.is_unique for name in each.names}
    named_alike = (
        (own, repeating[name])
        for own in keys
        for name in sorted(own.names & repeating.keys())[:1]
        if not own.is_unique and KeyMatch(own, repeating[name], side, (), True).shared
    )
    alike = list(islice(named_alike, _MOST_SHARED))
    found: list[KeyMatch] = []
    for size in range(2, _MOST_PARTS + 1):
        for parts in combinations(alike, size):
            own, other = (_together(each) for each in zip(*parts, strict=True))
            match = KeyMatch(own, other, side, tuple(each.name for each, _ in parts), True)
            # Nearly unique is not enough here: one more column may tell the rest apart.
            if any(len(e.distinct) == len(e.texts) for e in (own, other)) and match.is_plausible:
                found.append(match)
        if found:
            break
    return iter(found)


def _together(parts: Sequence[KeyColumn]) -> KeyColumn:
    rows: Index = union([parts[0].rows])
    for part in parts[1:]:
        rows = np.intersect1d(rows, part.rows)
    texts = [each.texts.take(to_arrow(np.searchsorted(each.rows, rows))) for each in parts]
    return KeyColumn(" and ".join(each.name for each in parts), rows, compound(texts))


def _pair_alike(first: KeyMatch, second: KeyMatch) -> bool:
    """An identifier and a name lead to the same partners, so it does not matter which is used."""
    common = np.isin(paired(*first.pairs), paired(*second.pairs))
    return bool(common.mean() >= _NEARLY_ALL)
