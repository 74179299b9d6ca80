"""Keeps parsed graphs, so that they reopen fast. Losing or damaging an entry only costs time."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import platformdirs

from assistant.files import is_private, private_folder
from assistant.knowledge.sources.memory_store import MemoryStore
from assistant.knowledge.store.arrow_columns import cut_strings
from assistant.knowledge.store.interface import Triples

MAX_BYTES = 4 * 10**9
MAX_ENTRIES = 100
_PREFIX = "graph-"


class Entry(NamedTuple):
    store: MemoryStore
    findings: tuple[int, ...]
    """The positions of the documents that are exported findings."""
    stacked: tuple[int, ...]
    """Of those that hold cases of the same shape."""
    unlinked: tuple[int, ...]


def recall(key: str) -> Entry | None:
    path = _path(key)
    try:
        # An .npz file is a zip archive, so reading it verifies a checksum.
        with path.open("rb") as file, np.load(file) as saved:
            if not is_private(file.fileno()) or saved["key"] != key:
                return None
            terms = cut_strings(saved["text"], saved["offsets"])
            triples = Triples(*(saved[name] for name in Triples._fields))
            positions = (tuple(saved[name].tolist()) for name in Entry._fields[1:])
            entry = Entry(MemoryStore(terms, triples), *positions)
    except Exception:  # damage surfaces as a dozen kinds of error, and none of them matters
        return None
    with suppress(OSError):
        path.touch()
    return entry


def keep(key: str, entry: Entry) -> None:
    terms, triples = entry.store.terms, entry.store.triples
    size = terms.nbytes + sum(column.nbytes for column in triples)
    if size > MAX_BYTES:
        return
    _, offsets, text = terms.buffers()
    arrays = {
        "key": np.array(key),
        "text": np.frombuffer(text, np.uint8),
        "offsets": np.frombuffer(offsets, np.int64, len(terms) + 1, 8 * terms.offset),
        **{name: np.array(getattr(entry, name), np.int64) for name in Entry._fields[1:]},
        **triples._asdict(),
    }
    path = _path(key)
    partial = path.with_suffix(f".{secrets.token_hex(4)}.npz")
    try:
        with suppress(OSError):
            private_folder(path.parent)
            _make_room(path.parent, size)
            with open(
                partial, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)
            ) as file:
                np.savez(file, **arrays)
            partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


def _make_room(folder: Path, size: int) -> None:
    """Drops the entries that were used longest ago, and nothing else that lies in the folder."""
    entries = {path: path.stat() for path in folder.glob(f"{_PREFIX}{'[0-9a-f]' * 64}*.npz")}
    newest_first = sorted(entries, key=lambda path: -entries[path].st_mtime_ns)
    for count, path in enumerate(newest_first, 2):
        size += entries[path].st_size
        if size > MAX_BYTES or count > MAX_ENTRIES:
            path.unlink(missing_ok=True)


def _path(key: str) -> Path:
    folder = (
        os.environ.get("ONTOCAUSE_CACHE") or platformdirs.user_cache_path("ontocause") / "graphs"
    )
    return Path(folder) / f"{_PREFIX}{key}.npz"
