"""Where triples come from."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class InlineSource:
    """Turtle held in memory: a built-in example, or a graph passed from Python."""

    name: str
    turtle: bytes = field(repr=False)


@dataclass(frozen=True)
class Fingerprint:
    """A source as the expert named it (file, folder, example or URL) and a hash of its content."""

    location: str
    digest: str
