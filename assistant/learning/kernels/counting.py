"""Counts of a child's levels in each configuration of its parents that occurs."""

import numpy as np

from assistant.learning.kernels.kernel_arrays import FIRST_ROW, LEVELS, ROWS, SLOTS, Indices, Sample
from assistant.learning.kernels.maths import kernel
from assistant.model.table import Floats


@kernel
def _extend_index(index: Indices, sample: Sample, child: int, variable: int, radix: int) -> None:
    column = sample.codes[variable][sample.shapes[child, FIRST_ROW] :]
    for row in range(sample.shapes[child, ROWS]):
        index[row] = (index[row] * radix + column[row]) & (SLOTS - 1)


@kernel
def tally(sample: Sample, child: int, parents: Indices, integers: Indices, counts: Floats) -> int:
    """Returns how many configurations occur.

    `counts` gets a run of that length for each level, and one of totals. `integers` starts
    with SLOTS zeros, which it is left with, followed by the configurations' numbers.
    """
    rows, levels = sample.shapes[child, ROWS], sample.shapes[child, LEVELS]
    slots, found, index = integers[:SLOTS], integers[SLOTS:], integers[SLOTS + rows :]
    width = 1
    while width < levels:
        width *= 2
    for row in range(rows):
        index[row] = 0
    cells = width
    for parent in parents:
        radix = sample.shapes[parent, LEVELS]
        cells = min(cells * radix, 2 * SLOTS)
        # An odd radix loses no parent when the index wraps round.
        _extend_index(index, sample, child, parent, radix | (cells > SLOTS))
    _extend_index(index, sample, child, child, width)
    if 8 * cells > rows or 4 * cells > SLOTS:
        for row in range(rows):
            slots[np.uint32(index[row])] += 1
    else:
        # Four tables, since a run of equal cells would make each addition wait for the last.
        for row in range(rows):
            slots[np.uint32(index[row] + (row & 3) * cells)] += 1
        for cell in range(cells, 4 * cells):
            slots[cell % cells] += slots[cell]
            slots[cell] = 0
    configs = _list_configs(slots, found, index, rows, cells, width)
    for config in range(configs):
        total = 0
        for level in range(levels):
            cell = found[config] + level
            count = slots[cell] & 0x3FFFFFFF
            counts[level * configs + config], slots[cell] = count, 0
            total += count
        counts[levels * configs + config] = total
        found[config] //= width
    return configs


@kernel
def _list_configs(
    slots: Indices, found: Indices, index: Indices, rows: int, cells: int, width: int
) -> int:
    """Notes the first cell of each configuration with a count, by a pass over cells or rows."""
    configs = 0
    if cells <= min(2 * rows, SLOTS):
        for config in range(cells // width):
            seen = 0
            for level in range(width):
                seen |= slots[config * width + level]
            if seen:
                found[configs] = config * width
                configs += 1
    else:
        for row in range(rows):
            first = np.uint32(index[row] & -width)
            if not slots[first] >> 30:
                slots[first] |= 1 << 30
                found[configs] = first
                configs += 1
    return configs
