"""Answers to the expert's questions about a study: why, how large, what next."""

from dataclasses import dataclass
from enum import StrEnum

from assistant.model.graph import Edge
from assistant.model.replies.findings import EffectSize
from assistant.model.replies.reply import Reply
from assistant.model.table import Floats

Value = float | str


@dataclass(frozen=True)
class Band:
    """The cases with one level of the cause, or with values between two bounds."""

    label: str | tuple[float, float]
    outcome: float
    cases: int


@dataclass(frozen=True)
class Picture(Reply):
    """The mean of the effect, or the share of one of its levels, along the cause."""

    cause: str
    effect: str
    bands: tuple[Band, ...]
    cases: int
    level: str | None = None
    measure: str = ""
    geometric: bool = False


@dataclass(frozen=True, eq=False)
class Scatter:
    """The cases behind a finding. The levels of a cause stand at 0, 1, 2, as in the picture."""

    picture: Picture
    centres: tuple[float, ...]
    """Where each of the picture's bands lies along the cause."""
    causes: Floats
    effects: Floats
    """A sample, where there are many; none, where the effect is a category."""


@dataclass(frozen=True)
class EdgeAccount(Reply):
    edge: Edge
    presence: float | None


@dataclass(frozen=True)
class NoEdge(Reply):
    one: str
    other: str
    cases: int
    removed: bool = False
    route: tuple[str, ...] = ()
    """A chain of causes from one to the other."""


@dataclass(frozen=True)
class Unrelated(Reply):
    """Not even a plain correlation."""

    correlation: float


@dataclass(frozen=True)
class Chances(Reply):
    """The distribution of a category under an intervention."""

    effect: str
    levels: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class NoEffect(Reply):
    cause: str
    effect: str


@dataclass(frozen=True)
class OutOfRange(Reply):
    name: str
    typed: str
    low: float
    high: float
    measure: str = ""


@dataclass(frozen=True)
class UnknownValue(Reply):
    name: str
    typed: str
    levels: tuple[str, ...] = ()
    """Empty where a number was wanted."""


@dataclass(frozen=True)
class TooFewCases(Reply):
    names: tuple[str, ...]


@dataclass(frozen=True)
class Influence:
    cause: str
    effect: str
    size: EffectSize | None
    through: tuple[str, ...]
    settled: bool
    drawn: bool = True


@dataclass(frozen=True)
class Ranking(Reply):
    """The causes of an attribute, or its effects, the largest first."""

    name: str
    upstream: bool
    influences: tuple[Influence, ...]
    unweighed: int = 0
    """Fainter candidates, which were passed over."""


@dataclass(frozen=True)
class BestValue:
    name: str
    value: Value
    measure: str = ""


@dataclass(frozen=True)
class BestSettings(Reply):
    name: str
    high: bool
    level: str | None
    settings: tuple[BestValue, ...]
    """Empty where no cause is known."""
    now: float = 0.0
    gain: tuple[float, float, float] = (0.0, 0.0, 0.0)
    measure: str = ""
    unsettled: tuple[str, ...] = ()
    """Attributes that are linked to it, but not known to be causes."""


@dataclass(frozen=True)
class Experiment(Reply):
    name: str | None
    """What to randomise; None where no direction is open and there is no hypothesis."""
    measure: tuple[str, ...] = ()
    settles: int = 0
    open_edges: int = 0


class Lack(StrEnum):
    PAIR = "pair"
    NAME = "name"


@dataclass(frozen=True)
class NeedsNames(Reply):
    lack: Lack
