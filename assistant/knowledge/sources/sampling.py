"""The sample of nodes that every store takes: those whose IRIs have the lowest MD5 hashes.

It is as good as random, never changes, and a server can work it out in SPARQL.
"""

import hashlib

import numpy as np

from assistant.knowledge.store import Codes, Store


def sample(store: Store, nodes: Codes, limit: int | None) -> Codes:
    if limit is None or len(nodes) <= limit:
        return nodes
    hashes = [rank(spelling) for spelling in store.spell(nodes).to_pylist()]
    return nodes[np.argsort(np.array(hashes, "S32"))[:limit]]


def rank(spelling: str) -> str:
    """What MD5(STR(?node)) gives."""
    text = spelling.removeprefix("<").removesuffix(">")
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
