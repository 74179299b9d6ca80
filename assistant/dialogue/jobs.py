"""The work that the dialogue hands out.

The dialogue's functions are generators: each yields a job and is sent its result. They read no
file and no clock, and states are frozen, so a job that fails or is cancelled is simply not
answered, and the state is as it was.
"""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from assistant.model.acts import Act
from assistant.model.constraints import Constraints, Method
from assistant.model.findings import Finding
from assistant.model.graph import EssentialGraph, Resampling
from assistant.model.replies import Reply
from assistant.model.study import Evidence, Study
from assistant.model.survey import Recipe, Survey

Result = TypeVar("Result")


class Job(Generic[Result]):
    """`yield from job` gives its result."""

    def __iter__(self) -> Generator["Job[Result]", Result, Result]:
        return (yield self)


Work = Generator[Job[Any], Any, Result]


@dataclass(frozen=True)
class Problem:
    """What the learner is given."""

    survey: Survey
    names: tuple[str, ...]
    constraints: Constraints
    method: Method


@dataclass(frozen=True)
class TakeSurvey(Job[Survey]):
    recipe: Recipe


@dataclass(frozen=True)
class GiveOverview(Job[Reply]):
    survey: Survey


@dataclass(frozen=True)
class WriteQuery(Job[str]):
    survey: Survey
    name: str


@dataclass(frozen=True)
class Learn(Job[EssentialGraph]):
    problem: Problem


@dataclass(frozen=True)
class Resample(Job[Resampling]):
    problem: Problem
    graph: EssentialGraph


@dataclass(frozen=True)
class Assess(Job[tuple[Finding, ...]]):
    evidence: Evidence


@dataclass(frozen=True)
class Explain(Job[tuple[Reply, ...]]):
    act: Act
    evidence: Evidence


@dataclass(frozen=True)
class WouldOverwrite(Job[bool]):
    """Raises InputError for a file that must not be written at all."""

    path: str


@dataclass(frozen=True)
class Export(Job[None]):
    study: Study
    path: str
