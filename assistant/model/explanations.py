"""Answers to the expert's questions about a study: why, how large, what next."""

from dataclasses import dataclass
from enum import StrEnum

from assistant.model.constraints import Arc
from assistant.model.findings import EffectSize
from assistant.model.graph import Edge
from assistant.model.replies import Reply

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


@dataclass(frozen=True)
class EdgeAccount(Reply):
    edge: Edge
    presence: float | None
    direction: float | None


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
class Agreement(Reply):
    """What the resamples say of a pair, as shares of them."""

    cause: str
    effect: str
    resamples: int
    forward: float
    undecided: float
    backward: float


@dataclass(frozen=True)
class Effect(Reply):
    cause: str
    effect: str
    size: EffectSize
    cases: int
    expected: tuple[float, float, float]
    """The effect's mean, or its level's share, at the value set; with its interval."""
    adjusted: tuple[str, ...] = ()
    through: tuple[str, ...] = ()
    """The intermediates of a front-door estimate."""
    plain: float | None = None
    """What a plain comparison would give, where that differs."""
    settled: bool = True


@dataclass(frozen=True)
class EffectRange(Reply):
    """The sizes that the ways of directing the open edges give."""

    least: float
    most: float
    share: bool
    measure: str
    question: Arc


@dataclass(frozen=True)
class Chances(Reply):
    """The distribution of a category under an intervention, by the PRM's tables."""

    effect: str
    levels: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class NoEffect(Reply):
    cause: str
    effect: str


@dataclass(frozen=True)
class Unidentifiable(Reply):
    """A stated hidden cause leaves nothing that one could adjust for."""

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


@dataclass(frozen=True)
class Setting:
    name: str
    value: Value
    measure: str = ""


@dataclass(frozen=True)
class BestSettings(Reply):
    name: str
    high: bool
    level: str | None
    settings: tuple[Setting, ...]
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
