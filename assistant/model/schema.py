"""The relational schema of the PRM: a stack of explaining and consequence classes."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property


class Role(StrEnum):
    EXPLAINING = "explaining"
    CONSEQUENCE = "consequence"


@dataclass(frozen=True)
class SchemaClass:
    role: Role
    attributes: tuple[str, ...]
    step: str | None = None
    depth: int = 0
    """Above 0 for a class that was added after the step's own, to hold a correction."""


@dataclass(frozen=True)
class Schema:
    classes: tuple[SchemaClass, ...] = ()
    """The earliest first; none is empty."""

    @cached_property
    def position(self) -> dict[str, int]:
        return {name: index for index, each in enumerate(self.classes) for name in each.attributes}
