"""Answers that take a finding further: subgroups, mediation, the curve, robustness, methods."""

from dataclasses import dataclass
from enum import StrEnum, auto

from assistant.model.acts import Act, Verb
from assistant.model.findings import EffectSize
from assistant.model.replies import Reply
from assistant.model.study import Study

Interval = tuple[float, float, float]
"""A value, and the ends of its 95% interval."""


@dataclass(frozen=True)
class PairAnalysis(Reply):
    cause: str
    effect: str
    established: bool
    """False where the answer holds only if the direction does."""


@dataclass(frozen=True)
class Subgroup:
    label: str | tuple[float, float]
    """A level, or the least and the greatest value in a part of the range."""
    cases: int
    size: EffectSize | None
    """None where the subgroup has too few cases, or lacks the values that are compared."""


@dataclass(frozen=True)
class Subgroups(PairAnalysis):
    by: str
    groups: tuple[Subgroup, ...]
    p_value: float | None


@dataclass(frozen=True)
class Mediation(PairAnalysis):
    mediators: tuple[str, ...]
    cases: int
    total: EffectSize
    direct: EffectSize
    indirect: EffectSize


class Obstacle(StrEnum):
    NO_MEDIATOR = auto()


@dataclass(frozen=True)
class CannotAnalyse(Reply):
    verb: Verb
    cause: str
    effect: str
    obstacle: Obstacle
    names: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Methods(Reply):
    study: Study
    release: str


@dataclass(frozen=True)
class FollowUps(Reply):
    acts: tuple[Act, ...] = ()
