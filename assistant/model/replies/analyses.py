"""Answers that take a finding further: contrasts, subgroups, mediation, the curve, robustness."""

from dataclasses import dataclass
from enum import StrEnum, auto

from assistant.model.acts import Act, Change, Statistic, Verb
from assistant.model.document import Interval
from assistant.model.replies.findings import Adjustment, EffectSize, Finding, Verdict
from assistant.model.replies.reply import Reply
from assistant.model.study import Study

Label = str | tuple[float, float]
"""A level, or the least and the greatest value in a part of a range."""


@dataclass(frozen=True)
class PairAnalysis(Reply):
    cause: str
    effect: str
    established: bool
    """False where the answer holds only if the direction does."""
    size: EffectSize
    """The finding's own."""


@dataclass(frozen=True)
class Contrast:
    size: EffectSize
    means: tuple[Interval, Interval] | None
    """The effect's mean, or its level's share, with the cause set to each of the two values."""
    ratio: Interval | None = None
    """The risk ratio or the odds ratio, if one was asked for."""


@dataclass(frozen=True)
class Contrasts(PairAnalysis):
    contrasts: tuple[Contrast, ...]
    cases: int
    change: Change | None = None
    statistic: Statistic | None = None
    overall_p_value: float | None = None
    """Of any difference between the levels, where there are several contrasts."""
    crude: EffectSize | None = None
    """With nothing adjusted for, where that gives something else."""
    is_straight: bool = True
    adjustments: tuple[Adjustment, ...] = ()
    through: tuple[str, ...] = ()
    """The intermediates of a front-door estimate."""


@dataclass(frozen=True)
class Subgroup:
    label: Label
    cases: int
    size: EffectSize | None
    """None where it has too few cases, or lacks a level that is compared."""
    extrapolated: bool = False
    """Its cases do not reach the values that are compared."""


@dataclass(frozen=True)
class Subgroups(PairAnalysis):
    by: str
    strata: tuple[Subgroup, ...]
    p_value: float
    """Of a difference between the strata."""
    follows_cause: bool = False
    """The cause may itself change which stratum a case is in."""
    omitted: int = 0


@dataclass(frozen=True)
class Mediation(PairAnalysis):
    mediators: tuple[str, ...]
    cases: int
    total: EffectSize
    direct: EffectSize
    indirect: EffectSize
    share: Interval | None
    """Indirect over total, where the total is clear and the parts do not clearly oppose."""
    also_adjusted: tuple[str, ...] = ()
    """Common causes of the mediators and the effect, which the total is adjusted for as well."""
    released: tuple[str, ...] = ()
    """Mediators that the verdict had adjusted for."""
    unordered: tuple[str, ...] = ()
    """Mediators that nothing firm puts between the cause and the effect."""
    fewer_cases: bool = False


class CurveShape(StrEnum):
    FLAT = auto()
    STRAIGHT = auto()
    LEVELS_OFF = "levels off"
    STEEPENS = auto()
    PEAKS = auto()
    DIPS = auto()
    BENDS = auto()


@dataclass(frozen=True)
class DoseCurve:
    doses: tuple[float | str, ...]
    means: tuple[Interval, ...]
    """The effect's mean in its own units, or its level's share, with the cause set to each dose."""
    label: Label = ""


@dataclass(frozen=True)
class DoseResponse(PairAnalysis):
    curves: tuple[DoseCurve, ...]
    cases: int
    shape: CurveShape | None = None
    """Of the curve for all cases, in the attributes' own units. None for a category."""
    turn: float | None = None
    """The dose at the peak or the dip, or by which most of the change has happened."""
    slopes: tuple[float, float] = (0.0, 0.0)
    """Over the lowest and over the highest doses."""
    p_value: float | None = None
    """Of a bend; with `by`, of a difference in course between the curves."""
    by: str = ""


class Variation(StrEnum):
    ADJUSTMENT = auto()
    INFLUENTIAL = auto()
    LOG_SCALE = auto()
    RAW_SCALE = auto()
    SHAPE = auto()
    COMPLETE = auto()
    OVERLAP = auto()
    PLACEBO = auto()


class Agreement(StrEnum):
    """How another analysis compares with the finding."""

    AGREES = auto()
    VAGUE = auto()
    """Too imprecise, or on too poor a scale, to count either way."""
    QUALIFIED = auto()
    """Of the checks as a whole: the estimates agree, but the overlap or the graph fails."""
    RESIZED = auto()
    WAVERS = auto()
    """One of the two is clearly different from no change, and the other is not."""
    CONTRADICTS = auto()


@dataclass(frozen=True)
class Variant:
    variation: Variation
    size: EffectSize
    cases: int
    outcome: Agreement
    names: tuple[str, ...] = ()
    """What is adjusted for as well, or put on another scale; or the cases left out."""
    dropped: tuple[str, ...] = ()
    """What is no longer adjusted for."""


@dataclass(frozen=True)
class Robustness(PairAnalysis):
    verdict: Verdict
    cases: int
    variants: tuple[Variant, ...]
    overlap: float | None
    """The share of cases that have counterparts at the other value; None with no adjustment."""
    independences: int
    """How many of those that the graph implies were tested."""
    violated: tuple[tuple[str, str], ...] = ()
    missed_causes: tuple[str, ...] = ()
    """Attributes in those that failed which could be common causes."""
    aliases: tuple[str, ...] = ()
    """Attributes whose effect cannot be told from the cause's."""
    remarks: tuple[Reply, ...] = ()

    @property
    def overlaps_poorly(self) -> bool:
        """Whether most cases have no counterpart."""
        return self.overlap is not None and self.overlap < 0.5

    @property
    def outcome(self) -> Agreement:
        """The worst."""
        counted = (each.outcome for each in self.variants if each.outcome is not Agreement.VAGUE)
        fails = self.missed_causes or self.aliases or self.overlaps_poorly
        least = Agreement.QUALIFIED if fails else Agreement.AGREES
        return max([least, *counted], key=list(Agreement).index)


class Hindrance(StrEnum):
    UNESTIMABLE = auto()
    RULED_OUT = auto()
    HIDDEN_CAUSE = auto()
    OWN_END = auto()
    """The name is the cause or the effect itself."""
    NO_SPLIT = auto()
    """No attribute was named to split the cases by."""
    NO_STRATA = auto()
    NO_MEDIATOR = auto()
    NOT_BETWEEN = auto()
    INSEPARABLE = auto()
    NOT_A_NUMBER = auto()
    NOT_A_CATEGORY = auto()
    NO_DOUBLING = auto()
    RARE_LEVEL = auto()
    NO_EVENTS = auto()


@dataclass(frozen=True)
class CannotAnalyse(Reply):
    verb: Verb
    cause: str
    effect: str
    hindrance: Hindrance
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Technique:
    """How the estimate behind a finding was made."""

    finding: Finding
    size: EffectSize
    with_both: int
    """The rows that have a value for the cause and for the effect."""
    rows: int
    """Those that were analysed."""
    curved: bool
    interactions: bool
    clusters: tuple[str, ...]
    serial: bool
    filled: tuple[str, ...]
    """Adjusted attributes whose gaps were kept, with an indicator."""
    rivals: int
    """How many other adjustments were tried."""
    front_door: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Methods(Reply):
    study: Study
    techniques: tuple[Technique, ...]
    """For the leading findings that have an estimate."""
    release: str


@dataclass(frozen=True)
class AdjustmentAccount(Reply):
    finding: Finding


@dataclass(frozen=True)
class FollowUps(Reply):
    acts: tuple[Act, ...] = ()
    interaction: Subgroups | None = None
    looked_at: int = 0
    """The attributes among which that one stood out."""
