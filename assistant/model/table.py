"""The values that a study learns from: a row for each unit, a column for each attribute."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class Kind(StrEnum):
    NUMBER = "number"
    CATEGORY = "category"


class Scale(StrEnum):
    """The scale on which a number is analysed."""

    RAW = "raw"
    LOG = "log"


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Floats
    """NaN is a gap. For a category, positions in `levels`."""
    levels: tuple[str, ...] = ()
    owners: Integers | None = None
    """The shared instance (a director) that each value came from, numbered from 0, with -1 for
    none. None where every unit has a value of its own."""
    cuts: tuple[float, ...] = ()
    """Cut points that the expert chose, for tables and display."""
    measure: str = ""
    """The unit of measure, as shown to the expert."""
    scale: Scale | None = None
    """The one that the expert chose; None leaves it to the estimator. `values` are always raw."""
    inputs: tuple[str, ...] = ()
    """The attributes that the expert's formula works it out from."""
    ordered: bool = False
    """For a category: its levels run from the lowest to the highest."""


@dataclass(frozen=True, eq=False)
class Grouping:
    """Units that belong together and may not be independent: a batch, a country's years."""

    name: str
    members: Integers
    """Each unit's group, numbered from 0, with -1 for none."""
    stated: bool = False
    """The expert said that such rows are not independent."""


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    rows: int
    groupings: tuple[Grouping, ...] = ()
    clock: Floats | None = None
    """When each unit was observed, if the graph says, so that a shared trend can be told."""
    clock_name: str = ""
    """The attribute that is the clock."""
    clock_unit: str = ""
    """What 1 on the clock is, as the value of a `TimeUnit`: "step" for a counter."""

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._by_name)

    def __getitem__(self, name: str) -> Column:
        return self._by_name[name]

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def select(self, names: Iterable[str]) -> "Table":
        return replace(self, columns=tuple(self[name] for name in names))

    def complete_rows(self, names: Iterable[str]) -> NDArray[np.bool_]:
        """Which units have a value for every one of `names`."""
        present = np.ones(self.rows, dtype=np.bool_)
        for name in names:
            present &= ~np.isnan(self[name].values)
        return present
