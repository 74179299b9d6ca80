"""The sample of nodes that every store takes: those whose IRIs have the lowest MD5 hashes.

It is as good as random, never changes, and a server can work it out in SPARQL.
"""

from hashlib import md5

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.store.interface import Codes, Store


def sample(store: Store, nodes: Codes, limit: int | None) -> Codes:
    if limit is None or len(nodes) <= limit:
        return nodes
    texts = pc.ascii_trim(store.spell(nodes), "<>").cast(pa.large_binary()).to_pylist()
    digests = b"".join([md5(text, usedforsecurity=False).digest() for text in texts])
    return nodes[np.argsort(np.frombuffer(digests, ">u8")[::2].astype(np.uint64))[:limit]]


def rank(spelling: str) -> str:
    """What MD5(STR(?node)) gives."""
    return md5(spelling.strip("<>").encode(), usedforsecurity=False).hexdigest()
