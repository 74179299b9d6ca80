"""Verdicts on a hypothesis, and the remarks that go with them."""

from dataclasses import dataclass
from enum import StrEnum

from assistant.model.graph import Edge
from assistant.model.replies import Reply


class Verdict(StrEnum):
    """In order of precedence: a hypothesis takes the first that any of its pairs has."""

    SUPPORTED = "supported"
    IF_DIRECTION_HOLDS = "if_direction_holds"
    REVERSED = "reversed"
    TOO_LITTLE_DATA = "too_little_data"
    NOT_SUPPORTED = "not_supported"
    CANNOT_CHECK = "cannot_check"


@dataclass(frozen=True)
class EffectSize:
    """The change in the effect when the cause is set from `start` to `end`; a 95% interval."""

    start: float | str
    end: float | str
    value: float
    low: float
    high: float
    level: str | None = None
    """Where the effect is a category: the level whose probability changes."""
    cause_measure: str = ""
    effect_measure: str = ""

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class Finding(Reply):
    cause: str
    effect: str
    verdict: Verdict
    path: tuple[Edge, ...] = ()
    """The edges behind the verdict, in order along the path. An open one may be drawn backwards."""
    cases: int = 0
    size: EffectSize | None = None
    remarks: tuple[Reply, ...] = ()
    confidence: float | None = None
    """How often a path with settled directions is found again under resampling."""
    on_expert_word: bool = False
    """Whether a direction on the path is the expert's, or follows from one that is."""


@dataclass(frozen=True)
class Detectable(Reply):
    """The weakest correlation that the data would have shown four times in five."""

    correlation: float
    cases_needed: int = 0
    """For a link of ordinary strength, where there are fewer."""


@dataclass(frozen=True)
class AccountedFor(Reply):
    """Two attributes go together, but not once these are allowed for."""

    correlation: float
    names: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    trend: bool = False


@dataclass(frozen=True)
class Inseparable(Reply):
    """The others leave an attribute no variation of its own."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Unexplained(Reply):
    """A link in the data for which the graph has no causal path."""

    correlation: float
    faint: bool = False


@dataclass(frozen=True)
class Fragile(Reply):
    """A path comes and goes under resampling."""

    share: float


@dataclass(frozen=True)
class ShakyDirection(Reply):
    """The graph has a firm path, for the hypothesis or against it, that too few resamples share."""

    share: float
    backward: bool = False
    crowded: bool = False
    """The share would do, were the graph not so full of links."""


@dataclass(frozen=True)
class Unbacked(Reply):
    """An edge of the graph that the data do not bear out well enough to affirm."""

    edge: Edge


class Bar(StrEnum):
    """Firm knowledge that rules a hypothesis out."""

    TIME = "time"
    ORDER = "order"
    BAN = "ban"
    RANDOMISED = "randomised"
    REMOVED = "removed"


@dataclass(frozen=True)
class RuledOut(Reply):
    cause: str
    effect: str
    bar: Bar
    route: tuple[str, ...] = ()
    """The attributes along which the data link the two all the same."""


@dataclass(frozen=True)
class Sensitivity(Reply):
    """How closely a hidden common cause would have to follow both to explain the link away."""

    correlation: float


@dataclass(frozen=True)
class Randomised(Reply):
    name: str


@dataclass(frozen=True)
class StatedHiddenCause(Reply):
    """The expert said that the two share one, so their link is no evidence of an effect."""

    one: str
    other: str


@dataclass(frozen=True)
class HiddenCauseHint(Reply):
    """`witness` moves `cause` but not `effect`, which it should if the arrow were causal."""

    cause: str
    effect: str
    witness: str


@dataclass(frozen=True)
class LeftOutCause(Reply):
    """A dropped attribute that goes with both ends and takes away much of their correlation."""

    name: str
    before: float
    after: float
