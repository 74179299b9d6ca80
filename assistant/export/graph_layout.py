"""Places a graph in rows, class below class, so that no edge passes through a box.

This is Sugiyama's method: an edge that spans several rows gets a slot of its own in each, rows are
sorted to lessen crossings, and slots are then drawn towards their neighbours.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import pairwise
from math import inf, sqrt
from statistics import fmean

import numpy as np

from assistant.model.constraints import Arc

Slot = str | tuple[Arc, int]
"""An attribute, or the place where an edge crosses a row."""
_Links = dict[Slot, list[Slot]]

_BOX_GAP = 22.0
_LANE_GAP = 14.0
_FEWEST_IN_FULL_ROW = 5
_SORTING_SWEEPS = 8
_PLACING_SWEEPS = 12
_STRAIGHTENING_SWEEPS = 3


@dataclass(frozen=True)
class LayeredLayout:
    bands: tuple[range, ...]
    """The rows of each class."""
    row: Mapping[Slot, int]
    x: Mapping[Slot, float]
    """The centre of each slot; the leftmost border is at 0."""
    routes: Mapping[Arc, tuple[Slot, ...]]
    """For each edge, a slot in every row from its cause's to its effect's."""
    width: float


def lay_out(
    classes: Sequence[Sequence[str]], arcs: Sequence[Arc], widths: Mapping[str, float]
) -> LayeredLayout:
    """The arcs form a DAG, and none runs from a later class to an earlier one."""
    rows: list[list[Slot]] = []
    bands = []
    capacity = max(_FEWEST_IN_FULL_ROW, round(1.2 * sqrt(len(widths))))
    for members in classes:
        own = _rows_of_class(members, arcs, capacity)
        bands.append(range(len(rows), len(rows) + len(own)))
        rows += own
    row: dict[Slot, int] = {slot: index for index, slots in enumerate(rows) for slot in slots}

    routes: dict[Arc, tuple[Slot, ...]] = {}
    above: _Links = defaultdict(list)
    below: _Links = defaultdict(list)
    for arc in arcs:
        lanes = [(arc, index) for index in range(row[arc[0]] + 1, row[arc[1]])]
        for lane in lanes:
            row[lane] = lane[1]
            rows[lane[1]].append(lane)
        routes[arc] = (arc[0], *lanes, arc[1])
        for upper, lower in pairwise(routes[arc]):
            below[upper].append(lower)
            above[lower].append(upper)

    half = {slot: widths[slot] / 2 if isinstance(slot, str) else 0.0 for slot in row}
    rows = _untangle(rows, above, below)
    x = _place(rows, above, below, half)
    _straighten(list(routes.values()), rows, x, half)
    left = min((x[slot] - half[slot] for slot in x), default=0.0)
    right = max((x[slot] + half[slot] for slot in x), default=0.0)
    return LayeredLayout(
        tuple(bands), row, {slot: x[slot] - left for slot in x}, routes, right - left
    )


def _rows_of_class(members: Sequence[str], arcs: Sequence[Arc], capacity: int) -> list[list[Slot]]:
    """Each goes in the first row below its parents that has room; unlinked attributes go last."""
    linked = {name for arc in arcs for name in arc}
    parents: dict[str, list[str]] = {name: [] for name in members}
    for cause, effect in arcs:
        if cause in parents and effect in parents:
            parents[effect].append(cause)
    rows: dict[int, list[Slot]] = defaultdict(list)
    depth: dict[str, int] = {}
    ordered = TopologicalSorter(parents).static_order()
    for name in sorted(ordered, key=lambda name: name not in linked):
        depth[name] = max((depth[parent] + 1 for parent in parents[name]), default=0)
        while len(rows[depth[name]]) == capacity:
            depth[name] += 1
        rows[depth[name]].append(name)
    return [rows[index] for index in range(len(rows))]


def _untangle(rows: list[list[Slot]], above: _Links, below: _Links) -> list[list[Slot]]:
    """Sorts each row by where its neighbours are, down and up, and keeps the best order seen."""
    attempts = [rows]
    for sweep in range(_SORTING_SWEEPS):
        step, links = (-1, below) if sweep % 2 else (1, above)
        share: dict[Slot, float] = {}
        swept = []
        for slots in attempts[-1][::step]:
            share |= _shares(slots)
            pull = {slot: fmean([share[each] for each in links[slot] or [slot]]) for slot in slots}
            swept.append(sorted(slots, key=pull.__getitem__))
            share |= _shares(swept[-1])
        attempts.append(swept[::step])
    return min(attempts, key=lambda attempt: _crossings(attempt, below))


def _shares(slots: list[Slot]) -> dict[Slot, float]:
    return {slot: (index + 0.5) / len(slots) for index, slot in enumerate(slots)}


def _crossings(rows: list[list[Slot]], below: _Links) -> int:
    total = 0
    for upper, lower in pairwise(rows):
        share = _shares(lower)
        ends = np.array([end for slot in upper for end in sorted(share[to] for to in below[slot])])
        total += int(np.triu(ends[:, None] > ends).sum())
    return total


def _place(
    rows: list[list[Slot]], above: _Links, below: _Links, half: dict[Slot, float]
) -> dict[Slot, float]:
    """Moves each slot towards its neighbours, as far as the slots beside it allow."""
    packed = [_packed(slots, half) for slots in rows]
    x = {
        slot: at - offsets[-1] / 2
        for slots, offsets in zip(rows, packed, strict=True)
        for slot, at in zip(slots, offsets, strict=True)
    }
    for sweep in range(_PLACING_SWEEPS):
        for slots, offsets in list(zip(rows, packed, strict=True))[:: -1 if sweep % 2 else 1]:
            wanted = [fmean([x[each] for each in above[at] + below[at] or [at]]) for at in slots]
            slack = np.subtract(wanted, offsets)
            # Pushing overlaps right, or left, keeps the gaps; so does the mean of the two.
            shift = np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]
            x.update(zip(slots, (shift / 2 + offsets).tolist(), strict=True))
    return x


def _packed(slots: list[Slot], half: dict[Slot, float]) -> list[float]:
    """The centres of the slots when they are as close as they may be, the first at 0."""
    centres = [0.0]
    for left, right in pairwise(slots):
        centres.append(centres[-1] + _clearance(left, right, half))
    return centres


def _clearance(left: Slot, right: Slot, half: dict[Slot, float]) -> float:
    return half[left] + (_BOX_GAP if half[left] or half[right] else _LANE_GAP) + half[right]


def _straighten(
    routes: list[tuple[Slot, ...]],
    rows: list[list[Slot]],
    x: dict[Slot, float],
    half: dict[Slot, float],
) -> None:
    """A long edge runs straight down for as many rows as its neighbours leave it room."""
    lefts = {right: left for slots in rows for left, right in pairwise(slots)}
    rights = {left: right for right, left in lefts.items()}

    def room(lane: Slot) -> tuple[float, float]:
        low = x[lefts[lane]] + _clearance(lefts[lane], lane, half) if lane in lefts else -inf
        high = x[rights[lane]] - _clearance(lane, rights[lane], half) if lane in rights else inf
        return low, high

    for route in routes * _STRAIGHTENING_SWEEPS:
        runs: list[tuple[list[Slot], float, float]] = []
        for lane in route[1:-1]:
            low, high = room(lane)
            if runs and max(low, runs[-1][1]) <= min(high, runs[-1][2]):
                lanes, lowest, highest = runs.pop()
                runs.append(([*lanes, lane], max(low, lowest), min(high, highest)))
            else:
                runs.append(([lane], low, high))
        for lanes, low, high in runs:
            x.update(dict.fromkeys(lanes, min(max(fmean(x[each] for each in lanes), low), high)))
