"""Verdicts on a hypothesis, and the remarks that go with them."""

from dataclasses import dataclass
from enum import StrEnum

from assistant.model.acts import Lag
from assistant.model.graph import Direction, Edge
from assistant.model.replies.reply import Reply


class Verdict(StrEnum):
    """In order of precedence: a hypothesis takes the first that any of its pairs has."""

    SUPPORTED = "supported"
    IF_DIRECTION_HOLDS = "if_direction_holds"
    REVERSED = "reversed"
    TOO_LITTLE_DATA = "too_little_data"
    NOT_SUPPORTED = "not_supported"
    CANNOT_CHECK = "cannot_check"


@dataclass(frozen=True)
class Stratum:
    """The cases with one level of an attribute, or with values above or below a bound."""

    name: str
    value: float | str
    above: bool = False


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
    p_value: float | None = None
    """Below 0.05 exactly when the interval excludes no change."""
    ratio: tuple[float, float, float] | None = None
    """Where the effect is analysed as logs: the factor by which it changes, with its interval."""
    slope: tuple[float, float, float] | None = None
    """Where the relation is straight: its slope on the scales of the analysis, likewise."""
    log_cause: bool = False
    within: Stratum | None = None
    """The cases that it is for, where the effect cancels out over all of them."""

    @property
    def log_effect(self) -> bool:
        return self.ratio is not None

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


class Motive(StrEnum):
    """Why something was adjusted for, or was not."""

    COMMON_CAUSE = "common cause"
    EARLIER = "earlier"
    """It is known to come before the cause, or to be fixed, and goes with the effect."""
    OTHER_CAUSE = "other cause"
    """Of the effect alone: it sharpens the comparison."""
    ASKED = "asked"
    GROUP = "group"
    TREND = "trend"
    SEASON = "season"
    PAST = "past"
    MEDIATOR = "mediator"
    COMMON_EFFECT = "common effect"
    """It follows from the effect, or from both ends."""
    COPY = "copy"
    DERIVED = "derived"
    DECLINED = "declined"
    """The expert said not to adjust for it, or left it out."""


@dataclass(frozen=True)
class Adjustment:
    name: str
    """An attribute or a grouping; for a trend, a season or the past, the clock."""
    motive: Motive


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
    on_expert_word: bool = False
    """Whether a direction on the path is the expert's, or follows from one that is."""
    direction: Direction | None = None
    """What establishes the direction; for `reversed`, that from the effect to the cause."""
    p_value: float | None = None
    adjustments: tuple[Adjustment, ...] = ()
    unadjusted: tuple[Adjustment, ...] = ()
    """Attributes that go with both ends, and were left free on purpose."""
    lag: int | None = None
    """In a series, the steps from the cause to the effect."""
    delay: Lag | None = None
    """The same in the clock's unit."""

    @property
    def adjusted_for(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.name for each in self.adjustments))


@dataclass(frozen=True)
class Detectable(Reply):
    """The weakest correlation that the data would have shown four times in five."""

    correlation: float
    cases_needed: int = 0
    """For a link of ordinary strength, where there are fewer."""
    worth: int = 0
    """The independent cases that the data are worth, where that is far below their number."""


@dataclass(frozen=True)
class AccountedFor(Reply):
    """Two attributes go together, but not once these are allowed for."""

    correlation: float
    names: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    trend: bool = False
    season: bool = False


@dataclass(frozen=True)
class Inseparable(Reply):
    """The others leave an attribute no variation of its own."""

    names: tuple[str, ...]


@dataclass(frozen=True)
class Unexplained(Reply):
    """A link in the data for which the graph has no causal path."""

    correlation: float
    faint: bool = False
    by_ranks: bool = False
    """Only their ranks show it, not their averages."""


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
    FIXED = "fixed"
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


@dataclass(frozen=True)
class Disagreement(Reply):
    """The effect hangs on whether `names` are common causes, to be adjusted for, or mediators."""

    cause: str
    effect: str
    names: tuple[str, ...]
    without: EffectSize
    adjusted: EffectSize
    is_spanned: bool = False
    """Only the size is in doubt, and the finding's interval holds both."""


@dataclass(frozen=True)
class NearCopy(Reply):
    """Attributes that follow an end so closely that they are taken for the same thing."""

    name: str
    copies: tuple[str, ...]
    correlation: float
    fits_better: bool = False
    """Whether the copy tells more of the effect than the cause does."""


@dataclass(frozen=True)
class SelectedOn(Reply):
    """The cases were chosen by something that may follow from both ends."""

    name: str
    cause: str
    effect: str


@dataclass(frozen=True)
class ByDefinition(Reply):
    derived: str
    source: str


@dataclass(frozen=True)
class UnwiseAdjustment(Reply):
    name: str
    motive: Motive


@dataclass(frozen=True)
class UnusableLag(Reply):
    lag: Lag
    step: Lag | None = None
    """The time from one case to the next; None where they make no series."""
    too_long: bool = False


@dataclass(frozen=True)
class Suggestive(Reply):
    """The interval excludes no change, but the p-value is above the level that a claim needs."""

    p_value: float
    needed: float


@dataclass(frozen=True)
class LargestEffect(Reply):
    """What the data leave room for, where they support no claim."""

    cause: str
    effect: str
    size: EffectSize
    is_bound: bool = False
    """Whether the interval is narrow enough to rule out an effect of ordinary strength."""


@dataclass(frozen=True)
class FewUnits(Reply):
    """The rows go together in so few clusters that the interval rests on those."""

    name: str
    count: int
    rows: int


@dataclass(frozen=True)
class CurveTurns(Reply):
    cause: str
    effect: str
    at: float
    is_peak: bool


@dataclass(frozen=True)
class LooksFixed(Reply):
    """The supposed effect is taken to be fixed from the start, so no arrow into it is claimed."""

    name: str


@dataclass(frozen=True)
class UnevenGaps(Reply):
    """Whether the effect was recorded depends on the cause."""

    cause: str
    effect: str
    share: float


@dataclass(frozen=True)
class Censored(Reply):
    """A time to an event, beside a flag that may say whether the event was seen."""

    name: str
    flag: str
