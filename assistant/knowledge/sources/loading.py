"""Opens the sources that the expert named."""

import gzip
import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyoxigraph import RdfFormat, parse, serialize

from assistant.knowledge.sources.memory import MemoryStore
from assistant.knowledge.store import Loaded, Triples
from assistant.model.errors import InputError
from assistant.model.progress import Monitor, unwatched
from assistant.model.source import Fingerprint, InlineSource


def load(
    sources: Sequence[str | InlineSource], monitor: Monitor = unwatched, graph: str | None = None
) -> Loaded:
    texts, fingerprints, files = [], [], []
    for source in sources:
        if isinstance(source, InlineSource):
            name, contents = source.name, [(source.name, source.turtle)]
        else:
            path = Path(source)
            if not path.exists():
                raise InputError(f"{source}: there is no such file or folder.")
            paths = sorted(path.iterdir()) if path.is_dir() else [path]
            files += paths
            name, contents = source, [(each.name, each.read_bytes()) for each in paths]
        digest = hashlib.sha256(b"".join(data for _, data in contents)).hexdigest()
        fingerprints.append(Fingerprint(name, digest))
        for file, data in contents:
            monitor(f"Reading {file}")
            data = gzip.decompress(data) if file.endswith(".gz") else data
            syntax = RdfFormat.RDF_XML if data.startswith(b"<?xml") else RdfFormat.TURTLE
            try:
                quads = parse(
                    data, syntax, base_iri="file:///", rename_blank_nodes=True, lenient=True
                )
                texts.append(serialize(quads, format=RdfFormat.N_TRIPLES))
            except SyntaxError as error:
                raise InputError(f"{file}: {error}") from error
    lines = pc.split_pattern(pa.array([b"".join(texts)], pa.large_string()), " .\n").flatten()[:-1]
    coded = pc.split_pattern(lines, " ", max_splits=2).flatten().dictionary_encode()
    rows = np.asarray(coded.indices).reshape(-1, 3)
    rows = rows[np.lexsort(rows.T[::-1])]
    rows = rows[np.r_[True, (rows[1:] != rows[:-1]).any(axis=1)]]
    store = MemoryStore(coded.dictionary, Triples(*rows.T.copy()))
    return Loaded(store, tuple(fingerprints), tuple(files))
