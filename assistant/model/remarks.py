"""What there is to say about a knowledge base and its attributes."""

from dataclasses import dataclass
from enum import StrEnum, auto

from assistant.model.replies import Reply


class Aggregate(StrEnum):
    """How a unit's several values become one."""

    MEAN = auto()
    MEDIAN = auto()
    SUM = auto()
    MIN = auto()
    MAX = auto()
    COUNT = auto()
    MODE = auto()
    HAS = auto()


# Why an attribute is set aside.


@dataclass(frozen=True)
class Constant(Reply):
    value: str | float


@dataclass(frozen=True)
class Identifier(Reply):
    pass


@dataclass(frozen=True)
class FreeText(Reply):
    pass


@dataclass(frozen=True)
class TooFew(Reply):
    count: int
    units: int


class Relation(StrEnum):
    COPY = auto()
    BOUND = auto()
    TOTAL = auto()
    ARITHMETIC = auto()


@dataclass(frozen=True)
class Redundant(Reply):
    """It tells nothing that other attributes do not. A remark, if the expert named it."""

    relation: Relation
    others: tuple[str, ...]


class Reserve(StrEnum):
    LIST = auto()
    ONE_OF_MANY = auto()
    REMOTE = auto()
    FAR = auto()
    BOOKKEEPING = auto()
    STAMP = auto()


@dataclass(frozen=True)
class OnRequest(Reply):
    """It would do, but is left out until the expert names it."""

    why: Reserve


# Remarks on an attribute.


@dataclass(frozen=True)
class Aggregated(Reply):
    how: Aggregate
    several: int
    """The units that have more than one value."""


@dataclass(frozen=True)
class AbsenceCounts(Reply):
    """Units of which the graph says nothing are read as "no", or as 0."""

    how: Aggregate
    count: int


@dataclass(frozen=True)
class Gaps(Reply):
    """Values that were read as gaps: placeholders, or text among numbers."""

    count: int
    example: str


@dataclass(frozen=True)
class Converted(Reply):
    count: int
    measure: str


@dataclass(frozen=True)
class OtherMeasures(Reply):
    count: int
    kept: str
    others: tuple[str, ...]


@dataclass(frozen=True)
class ZerosLikeGaps(Reply):
    name: str
    count: int


@dataclass(frozen=True)
class Outlier(Reply):
    value: float
    nearest: float


@dataclass(frozen=True)
class TotalAmongParts(Reply):
    name: str
    level: str


@dataclass(frozen=True)
class Determined(Reply):
    by: tuple[str, ...]


@dataclass(frozen=True)
class Groups(Reply):
    count: int


# Remarks on a survey.


@dataclass(frozen=True)
class Sampled(Reply):
    count: int


@dataclass(frozen=True)
class Filtered(Reply):
    kept: int
    total: int


@dataclass(frozen=True)
class Keyless(Reply):
    count: int


@dataclass(frozen=True)
class OrderDisputed(Reply):
    steps: tuple[str, ...]


@dataclass(frozen=True)
class CutShort(Reply):
    attributes: int
    hops: int


@dataclass(frozen=True)
class Overview(Reply):
    triples: int
    unit: str
    count: int
    useful: tuple[str, ...]
    set_aside: int
    steps: tuple[str, ...]
    """Those whose place in time is known, the earliest first."""
    other_units: tuple[tuple[str, int], ...]
    questions: tuple[tuple[str, str], ...]
    """Each a cause and an effect."""
    remarks: tuple[Reply, ...]
    recorded: tuple[str, ...] = ()
    """Where the cases are too few for any attribute to vary, some of those that they have."""
    unordered: tuple[str, ...] = ()
    """The other steps."""


class Obstacle(StrEnum):
    NO_ATTRIBUTE = auto()
    SEVERAL = auto()
    NO_UNIT = auto()
    NO_DATE = auto()
    NOT_NUMBERS = auto()
    NO_SUCH_VALUE = auto()
    UNREADABLE = auto()
    NOTHING_LEFT = auto()
    OUT_OF_RANGE = auto()
    TOO_MANY_LEVELS = auto()
    NAME_TAKEN = auto()
    BAD_NAME = auto()


@dataclass(frozen=True)
class EditRefused(Reply):
    why: Obstacle
    name: str = ""
    value: str = ""
    choices: tuple[str, ...] = ()
