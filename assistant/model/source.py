"""Where triples come from, and what there is to say about opening them."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from assistant.model.errors import InputError
from assistant.model.replies.reply import Reply

FILE_PROPERTY = "<urn:ontocause:source:file>"
"""Gives the file or sheet that a case came from, where several of one shape were stacked."""


@dataclass(frozen=True)
class InlineSource:
    """Turtle held in memory: a built-in example, or a graph passed from Python."""

    name: str
    turtle: bytes = field(repr=False)


@dataclass(frozen=True, eq=False)
class InlineTable:
    """A pandas DataFrame passed from Python."""

    name: str
    frame: Any = field(repr=False)


Source = str | InlineSource | InlineTable


@dataclass(frozen=True)
class Fingerprint:
    """A source as the expert named it (file, folder, example or URL) and a hash of its content."""

    location: str
    digest: str


class AmbiguousJoinError(InputError):
    """Only the expert can say which column of a table names the cases of another source."""

    def __init__(self, source: str, other: str, headings: tuple[str, ...]) -> None:
        self.source, self.other, self.headings = source, other, headings
        choices = " or ".join(map(repr, headings))
        super().__init__(f"{source}: I cannot tell whether to join it to {other} on {choices}.")


class UnitNeededError(InputError):
    """An endpoint is too large or too slow to be surveyed whole."""

    def __init__(self, source: str, cause: str, classes: tuple[tuple[str, int | None], ...]):
        self.source, self.classes = source, classes
        """Each class's IRI and number of members, if that is known; the largest first."""
        examples = ", ".join(iri for iri, _ in classes[:5] if iri.isprintable())
        super().__init__(
            f"{source}: {cause}. Name the class whose members are the cases, with --unit CLASS."
            + (examples and f" Among its classes are {examples}")
        )


class Unread(Enum):
    OTHER_KIND = auto()
    NO_TABLE = auto()
    HIDDEN = auto()
    UNLINKED = auto()
    DUPLICATE = auto()
    NESTED = auto()


@dataclass(frozen=True)
class NotRead(Reply):
    """Files of a folder or a zip, sheets of a workbook, or columns."""

    names: tuple[str, ...]
    reason: Unread | str
    """A text is what the reader found wrong."""


@dataclass(frozen=True)
class RowsPassedOver(Reply):
    """Rows that are no cases: totals, notes, the headings again, a second table."""

    source: str
    first_cells: tuple[str, ...]
    count: int


@dataclass(frozen=True)
class NoHeadings(Reply):
    source: str


@dataclass(frozen=True)
class Stacked(Reply):
    sources: tuple[str, ...]


@dataclass(frozen=True)
class ReplicatesStacked(Reply):
    source: str
    headings: tuple[str, ...]
    names: tuple[str, ...]
    """What the replicates measure."""


@dataclass(frozen=True)
class Joined(Reply):
    source: str
    other: str
    headings: tuple[str, ...]
    matched: int
    rows: int
    unmatched: tuple[str, ...]
    """A few of the keys that found no partner."""
    unmatched_left_out: bool
    repeated: int = 0
    """The rows that name a case which an earlier row named, in a table of one row a case."""


@dataclass(frozen=True)
class Unlinked(Reply):
    sources: tuple[str, ...]


@dataclass(frozen=True)
class EndpointSampled(Reply):
    """Only some members of the class were fetched."""

    taken: int
    members: int | None
    """None if the server could not go through the class, so that they are the first it gave."""


@dataclass(frozen=True)
class LinksNotFetched(Reply):
    """Properties that lead to too many things on an endpoint."""

    properties: tuple[str, ...]


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))
