"""Writes an example to a file, in the RDF syntax that its suffix names."""

import gzip
from pathlib import Path

from pyoxigraph import RdfFormat, parse, serialize

from assistant.examples import generate
from assistant.files import write_atomically
from assistant.model.errors import InputError

_SYNTAXES = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}


def save(name: str, size: int | None, seed: int, path: Path) -> None:
    zipped = path.suffix.lower() == ".gz"
    syntax = _SYNTAXES.get(Path(path.stem if zipped else path.name).suffix.lower())
    if syntax is None:
        raise InputError(
            f"Cannot write {path}: its name must end in one of {' '.join(_SYNTAXES)}, "
            "with or without .gz."
        )
    content = generate(name, size, seed)
    if syntax != RdfFormat.TURTLE:
        content = serialize(parse(content, RdfFormat.TURTLE), format=syntax) or b""
    write_atomically(path, gzip.compress(content, compresslevel=6, mtime=0) if zipped else content)
