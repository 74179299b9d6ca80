"""The members of a class on an endpoint, or a sample of them, at a cost set by the class alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from assistant.knowledge.sources.endpoint.client import RejectedQueryError
from assistant.knowledge.sources.endpoint.dataset import (
    Dataset,
    among,
    distinct_rows,
    is_askable,
    values,
)
from assistant.knowledge.sources.endpoint.surroundings import SUBCLASS, Surroundings
from assistant.knowledge.sources.memory_store import MemoryStore
from assistant.knowledge.store.interface import TYPING
from assistant.knowledge.store.sampling import rank

_MOST_SUBCLASSES = 2_000
_HASH_DIGITS = 8


class Members(NamedTuple):
    nodes: list[str]
    """In the order of their hashes, so that the first few are a sample too."""
    total: int | None
    """None if the server could not go through them all, and these are the first that it gave."""


def with_subclasses(unit: str, around: Surroundings, local: MemoryStore) -> list[str]:
    """As the endpoint or the files beside it state them, the nearest first."""
    classes, layer = {unit: None}, [unit]
    while layer and len(classes) < _MOST_SUBCLASSES:
        rows = around.links("o", layer, SUBCLASS)
        around.rows.update(dict.fromkeys(rows))
        below = {row[0] for row in rows} | set(local_subjects(local, SUBCLASS, layer))
        layer = sorted(filter(is_askable, below - classes.keys()))
        classes |= dict.fromkeys(layer)
    return list(classes)[:_MOST_SUBCLASSES]


def local_subjects(
    local: MemoryStore, predicates: Sequence[str], objects: Sequence[str]
) -> list[str]:
    links, nodes = (
        [code for term in terms if (code := local.code(term[1:-1])) is not None]
        for terms in (predicates, objects)
    )
    found: list[str] = local.spell(
        local.incoming(np.array(nodes, np.int32), links).subjects
    ).to_pylist()
    return found


def find_members(dataset: Dataset, classes: Sequence[str], limit: int) -> Members:
    where = f"{dataset.triple('s', 'p', 'o', start=values('o', classes))} {among('p', TYPING)}"
    try:
        total = dataset.count(distinct_rows(("s",), where))
        return Members(sorted(_lowest_hashes(dataset, where, total, limit), key=rank), total)
    except RejectedQueryError:
        first = dataset.select(("s",), distinct_rows(("s",), where, f"LIMIT {limit}"))
        return Members(sorted((node for (node,) in first), key=rank), None)


def _lowest_hashes(dataset: Dataset, where: str, total: int, limit: int) -> set[str]:
    """Hashes are spread evenly, so a bound on them picks a share without the server sorting."""
    share = (1.1 * limit + 50) / max(total, 1)
    while share < 1:
        bound = f"{int(share * 16**_HASH_DIGITS):0{_HASH_DIGITS}x}"
        # A blank node has no text to hash, so those are all fetched.
        below = f'FILTER(IF(isBlank(?s), true, MD5(STR(?s)) < "{bound}"))'
        found = {node for (node,) in dataset.select(("s",), f"{where} {below}")}
        if len(found) >= limit:
            return found
        share *= 2
    return {node for (node,) in dataset.select(("s",), where)}
