"""What an example is, and the drawing and writing that all of them share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray

from assistant.model.constraints import Arc
from assistant.model.table import Integers

PREFIXES = """\
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix time: <http://www.w3.org/2006/time#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Example:
    write: Callable[[RandomState, int], Iterator[str]]
    """Draws that many units and gives them as pieces of Turtle."""
    size: int
    tiers: tuple[tuple[str, ...], ...]
    """The attributes of each step, in time order; a single tier where there are no steps."""
    arcs: frozenset[Arc]
    """The true causal graph."""


def graded(
    random: RandomState, drive: NDArray[np.floating[Any]], cuts: Sequence[float]
) -> Integers:
    """An ordered category: the band in which the drive falls, once standard noise is added."""
    return np.digitize(drive + random.normal(size=len(drive)), cuts).astype(np.int64)


def pick(options: Sequence[Any], codes: Integers) -> NDArray[Any]:
    return np.asarray(options)[codes]


def fill(template: str, columns: Mapping[str, NDArray[Any]]) -> Iterator[str]:
    """The template once for each row of the columns; `{n}` is the row's number, from 1."""
    size = len(next(iter(columns.values())))
    columns = {"n": np.arange(1, size + 1), **columns}
    for start in range(0, size, _ROWS_AT_ONCE):
        block = [column[start : start + _ROWS_AT_ONCE].tolist() for column in columns.values()]
        rows = (dict(zip(columns, row, strict=True)) for row in zip(*block, strict=True))
        yield "".join(map(template.format_map, rows))
