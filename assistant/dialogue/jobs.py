"""The work that the dialogue hands out.

The dialogue's functions are generators: each yields a job and is sent its result. They read no
file and no clock, and states are frozen, so a job that fails or is cancelled is simply not
answered, and the state is as it was.
"""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from assistant.model.acts import Act
from assistant.model.constraints import Constraints, Method
from assistant.model.graph import Edge, EssentialGraph, Resampling
from assistant.model.replies.findings import Finding
from assistant.model.replies.reply import Reply
from assistant.model.study import Evidence, Study
from assistant.model.survey import Recipe, Survey
from assistant.model.table import Table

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
class ExplainRows(Job[Reply]):
    survey: Survey


@dataclass(frozen=True)
class DescribeSources(Job[tuple[Reply, ...]]):
    """How the sources were joined, and what was not read."""

    recipe: Recipe


@dataclass(frozen=True)
class FindNearNames(Job[tuple[str, ...]]):
    survey: Survey
    threshold: float | None
    name: str


@dataclass(frozen=True)
class FindFixed(Job[Mapping[str, str]]):
    """Those of the names that look set, or fixed from the start, each with the reason."""

    survey: Survey
    names: tuple[str, ...]


@dataclass(frozen=True)
class ChooseRelevant(Job[tuple[str, ...]]):
    survey: Survey
    names: tuple[str, ...]
    asked: tuple[str, ...]
    kept: frozenset[str]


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
class PictureEdge(Job[Reply]):
    table: Table
    graph: EssentialGraph
    edge: Edge


@dataclass(frozen=True)
class WriteMethods(Job[tuple[Reply, ...]]):
    act: Act
    study: Study


@dataclass(frozen=True)
class SuggestFollowUps(Job[Reply]):
    study: Study


@dataclass(frozen=True)
class WouldOverwrite(Job[bool]):
    """Raises InputError for a file that must not be written at all."""

    path: str


@dataclass(frozen=True)
class Export(Job[None]):
    study: Study
    path: str
