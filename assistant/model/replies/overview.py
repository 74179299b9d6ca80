"""What a knowledge base holds, and why its rows are what they are."""

from dataclasses import dataclass
from enum import StrEnum, auto

from assistant.model.replies.reply import Reply


class Omission(StrEnum):
    BETWEEN_CASES = auto()
    DOCUMENTATION = auto()
    INDIRECT = auto()
    NOT_REACHED = auto()


@dataclass(frozen=True)
class PropertiesOmitted(Reply):
    """Properties in the graph that gave no attribute of these cases."""

    reason: Omission
    names: tuple[str, ...]
    """The most used first."""
    triples: int


@dataclass(frozen=True)
class Overview(Reply):
    triples: int | None
    """None where the sources are all tables."""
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
    runner_up: tuple[str, int] | None = None
    """The name and size of a unit that scored nearly as well."""
    occasions: tuple[str, ...] = ()
    """The years or visits in the names of attributes, the earliest first."""


class Trait(StrEnum):
    """What speaks for or against a kind of thing as the rows, besides its attributes and size."""

    STANDS_ALONE = auto()
    ONE_VALUE = auto()
    JOINABLE = auto()
    STEP = auto()
    NAMELESS_PART = auto()
    RESULT = auto()
    PART = auto()
    JOINED = auto()
    CLASSLESS = auto()
    VAGUE_CLASS = auto()
    CODE_LIST = auto()


class ChosenBy(StrEnum):
    SCORE = auto()
    EXPERT = auto()
    QUESTION = auto()


@dataclass(frozen=True)
class UnitScore:
    name: str
    count: int
    attributes: float
    """Those that vary, each weighted by how complete, how near and how much its own it is."""
    traits: tuple[tuple[Trait, float], ...]
    """Each with the factor by which it multiplies the score."""
    score: float


@dataclass(frozen=True)
class WhyTheseRows(Reply):
    unit: str
    count: int
    chosen_by: ChosenBy
    candidates: tuple[UnitScore, ...]
    """The best first."""
