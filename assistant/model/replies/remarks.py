"""What there is to say about a knowledge base and its attributes."""

from dataclasses import dataclass
from enum import StrEnum, auto

from assistant.model.replies.reply import Reply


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
class Unreadable(Reply):
    """Most cases have their own value, which looks like an amount or a date but is neither."""

    example: str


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
    assumed: str = ""
    """The unit that they were taken to be in, where nothing states one."""


@dataclass(frozen=True)
class Multiplied(Reply):
    count: int


@dataclass(frozen=True)
class Respelt(Reply):
    """An example of two spellings that are read as one level."""

    written: str
    level: str


@dataclass(frozen=True)
class InOrder(Reply):
    levels: tuple[str, ...]


@dataclass(frozen=True)
class AmbiguousNotation(Reply):
    value: str
    in_force: str
    """The value of a `Treatment`."""


@dataclass(frozen=True)
class OnLogScale(Reply):
    without: int
    """The values of 0 or less, which become gaps."""


@dataclass(frozen=True)
class ValuesChanged(Reply):
    """A remark that bears on any result about its attribute."""


@dataclass(frozen=True)
class GapCodes(ValuesChanged):
    count: int
    example: str
    name: str = ""


@dataclass(frozen=True)
class ZerosAsGaps(ValuesChanged):
    name: str
    count: int
    together: bool
    """Every other measurement of those cases is 0 too."""


@dataclass(frozen=True)
class BeyondLimit(ValuesChanged):
    count: int
    example: str
    below: bool


@dataclass(frozen=True)
class OutsideDomain(ValuesChanged):
    """Cases that have all of a formula's inputs, but for which it gives no number."""

    count: int


@dataclass(frozen=True)
class OtherMeasures(ValuesChanged):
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
    without_value: int = 0
    """Those that went only because they have no value to compare."""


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


# What an edit did, where an attribute's profile does not show it.


@dataclass(frozen=True)
class Grouped(Reply):
    name: str
    count: int


@dataclass(frozen=True)
class Tied(Reply):
    """A filter by rank took more cases than were asked for, since they have the same value."""

    name: str
    asked: int
    taken: int


@dataclass(frozen=True)
class ManyChanged(Reply):
    names: tuple[str, ...]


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
    NOT_DATES = auto()
    NOT_A_CATEGORY = auto()
    UNORDERED = auto()
    LEVEL_LEFT_OUT = auto()
    NO_GAPS = auto()
    NO_GROUPS = auto()
    NO_VALUES = auto()
    NO_LOGARITHM = auto()
    DEFINED_ALREADY = auto()
    WORKED_OUT = auto()
    NO_MEASURE = auto()
    UNKNOWN_MEASURE = auto()
    OTHER_MEASURE = auto()


@dataclass(frozen=True)
class EditRefused(Reply):
    why: Obstacle
    name: str = ""
    value: str = ""
    choices: tuple[str, ...] = ()
