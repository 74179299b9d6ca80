"""Verdicts on a hypothesis."""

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


@dataclass(frozen=True)
class Finding(Reply):
    cause: str
    effect: str
    verdict: Verdict
    path: tuple[Edge, ...] = ()
    """The edges behind the verdict."""
    cases: int = 0
    size: EffectSize | None = None
    remarks: tuple[Reply, ...] = ()
