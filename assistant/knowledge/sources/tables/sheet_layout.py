"""Finds the table in a sheet as people lay one out: under titles, and above totals and notes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.sources.tables.source_table import (
    SourceTable,
    TextColumn,
    distinct_headings,
)
from assistant.knowledge.store.arrow_columns import scalar, to_mask
from assistant.knowledge.store.integer_sets import Index, Mask
from assistant.knowledge.store.literals import matching
from assistant.model.replies import Reply
from assistant.model.source import NoHeadings, RowsPassedOver
from assistant.text.numbers import PLAIN, read_number

_TOP_ROWS = 200
"""The headings are looked for among these."""
_SUMMARY = re.compile(
    r"((grand|sub) ?)?totals?|totaux|sum(me)?|gesamt|mean|average|avg|median|min(imum)?|"
    r"max(imum)?|s\.?d|st\.? ?dev|std|standard (deviation|error)|sem?|n|count",
    re.IGNORECASE,
)
_PLAIN = re.compile(PLAIN)
_NO_UNIT = re.compile(r"na|n/a|nan|null|n\.?d\.?|missing|[-?.]+|[<>\d].*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Grid:
    """All the cells of a sheet, as text."""

    columns: Sequence[pa.Array]
    numeric: Sequence[Mask] = ()
    """For each column, the cells that the file itself holds as numbers."""


def find_table(grid: Grid, name: str, title: str) -> tuple[SourceTable | None, list[Reply]]:
    """None if there are no headings with two rows below them."""
    columns = [TextColumn(pc.utf8_trim_whitespace(each)) for each in grid.columns]
    filled = np.array([each.filled for each in columns], np.bool_, ndmin=2)
    rows = np.flatnonzero(filled.any(axis=0))
    if len(rows) < 3:
        return None, []
    top = [*zip(*(each.take(rows[:_TOP_ROWS]).texts.to_pylist() for each in columns), strict=True)]
    written, start = _headings(top)
    if len(rows) - start < 2:
        return None, []
    remarks: list[Reply] = [] if any(written) else [NoHeadings(name)]
    body = rows[start:]
    is_case = ~_repeat_headings(columns, top[:start])[body]
    is_case[len(body) - _footer_size(columns, filled, body) :] = False
    if not is_case.all():
        firsts = (_first_cell(columns, row) for row in body[~is_case][:20])
        remarks.append(RowsPassedOver(name, tuple(dict.fromkeys(firsts))))
    found = {}
    cases = body[is_case]
    for at, heading in enumerate(distinct_headings(written)):
        column = columns[at].take(cases)
        if grid.numeric and grid.numeric[at][cases[column.filled]].all():
            column = TextColumn(column.texts, "double")
        if column.filled.any() and (written[at] or not any(written) or not _counts_rows(column)):
            found[heading] = column
    return SourceTable(name, title, found) if found else None, remarks


def _headings(top: Sequence[Sequence[str]]) -> tuple[list[str], int]:
    """A heading for each column, and the number of rows before the first case."""
    sizes = [sum(map(bool, row)) for row in top]
    numeric = [at for at in range(len(top[0])) if _are_numbers([row[at] for row in top])]

    def is_wordy(row: int) -> bool:
        cells = [top[row][at] for at in numeric] if row < len(top) else []
        return any(cells) and not any(map(is_number, cells))

    # Titles and notes fill a cell or two, and the headings most of the width.
    wide = [row for row, size in enumerate(sizes) if 2 * size > max(sizes)]
    first = wide[0]
    for row in wide[1:]:
        is_note = top[first][0].startswith("#") or sizes[first] < sizes[row]
        if not (is_note and (is_wordy(row) or not numeric) and not _are_units(top, row, numeric)):
            break
        first = row
    if _is_a_case([top[first][at] for at in numeric if top[first][at]], len(numeric)):
        return [""] * len(top[0]), first
    headings = [top[first][0].lstrip("# ") or top[first][0], *top[first][1:]]
    if first:
        headings = _under_groups(headings, top[first - 1])
    if is_wordy(first + 1) and _are_units(top, first + 1, numeric):
        for at in numeric:
            if unit := top[first + 1][at].strip("()[]-–"):
                headings[at] += f" ({unit})"
        return headings, first + 2
    return headings, first + 1


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell)) or read_number(cell) is not None


def _are_numbers(cells: Sequence[str]) -> bool:
    """Judged by the last rows, which lie below any titles."""
    given = [cell for cell in cells[len(cells) // 3 :] if cell][-20:]
    return 2 * sum(map(is_number, given)) > len(given)


def _is_a_case(cells: Sequence[str], columns: int) -> bool:
    """Numbers can be headings too, but then they run in order, as years and wavelengths do."""
    numbers = [number for number in map(read_number, cells) if number is not None]
    if not numbers or len(numbers) < len(cells) or 2 * len(numbers) <= columns:
        return False
    steps = {np.sign(second - first) for first, second in pairwise(numbers)}
    are_whole = all(number.is_integer() for number in numbers)
    return not (steps <= {1} or steps == {-1}) or not (are_whole or len(numbers) > 5)


def _are_units(top: Sequence[Sequence[str]], row: int, numeric: Sequence[int]) -> bool:
    """Whether a row says g or mL under headings that are all there."""
    cells = [top[row][at] for at in numeric if top[row][at]]
    above = [top[row - 1][at] for at in numeric]
    if not cells or not all(above) or top[row - 1][0].startswith("#"):
        return False
    below = {each[at] for each in top[row + 1 :] for at in range(len(each))} - {""}
    is_new = not below.intersection(top[row])
    return is_new and not any(_NO_UNIT.fullmatch(cell) for cell in cells if cell != "-")


def _under_groups(headings: list[str], above: Sequence[str]) -> list[str]:
    """With the row above, where that tells equal headings apart or holds the missing ones."""
    if sum(map(bool, above)) < 2:
        return headings
    groups: Iterator[str] = accumulate(above, lambda last, cell: cell or last)
    return [
        f"{group} {heading}" if heading and headings.count(heading) > 1 else heading or cell
        for heading, group, cell in zip(headings, groups, above, strict=True)
    ]


def _repeat_headings(columns: Sequence[TextColumn], head: Sequence[Sequence[str]]) -> Mask:
    """Files that were pasted together keep their headings."""
    found = np.zeros(len(columns[0].texts), np.bool_)
    for row in head[-2:]:
        same = np.ones_like(found)
        for column, cell in zip(columns, row, strict=True):
            if same.sum() > 1:
                same &= to_mask(pc.equal(column.texts, scalar(cell)))
        found |= same if same.sum() > 1 else False
    return found


def _footer_size(columns: Sequence[TextColumn], filled: Mask, body: Index) -> int:
    """How many of the last rows hold totals or notes."""
    width = filled[:, body].any(axis=1).sum()
    size = 0
    for at in range(len(body) - 1, max(len(body) - _TOP_ROWS, 1), -1):
        row = body[at]
        cell, cells = _first_cell(columns, row), filled[:, row].sum()
        is_apart = row > body[at - 1] + 1
        is_prose = " " in cell or not any(map(str.isalnum, cell))
        is_note = cells == 1 < width and not is_number(cell) and (is_apart or is_prose)
        if is_note or _is_summary(cell, columns[int(filled[:, row].argmax())].take(body), is_apart):
            size = len(body) - at
        elif 2 * cells > width:
            break
    return size


def _is_summary(cell: str, column: TextColumn, is_apart: bool) -> bool:
    """A word that recurs is a level. Among codes, SD is South Dakota and Max is a name."""
    if not _SUMMARY.fullmatch(cell.rstrip(":.")):
        return False
    if pc.equal(column.texts, scalar(cell)).true_count > 1:
        return False
    are_words = matching(column.texts[:_TOP_ROWS], r"\pL+").mean() > 0.5
    return is_apart or len(cell) > 3 or cell.lower() in ("sum", "avg") or not are_words


def _first_cell(columns: Sequence[TextColumn], row: int) -> str:
    return next(str(each.texts[row].as_py()) for each in columns if each.filled[row])


def _counts_rows(column: TextColumn) -> bool:
    """R and pandas write the number of each row under an empty heading."""
    return bool(matching(column.texts, r"\d+").all()) and len(column.texts.unique()) == len(
        column.texts
    )
