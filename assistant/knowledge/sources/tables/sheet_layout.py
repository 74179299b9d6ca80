"""Finds the table in a sheet as people lay one out: under titles, and above totals and notes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.sources.tables.heading_rows import SheetTop, is_number
from assistant.knowledge.sources.tables.source_table import (
    SourceTable,
    TextColumn,
    distinct_headings,
)
from assistant.knowledge.store.arrow_columns import scalar, to_mask
from assistant.knowledge.store.integer_sets import Index, Mask
from assistant.knowledge.store.literals import matching
from assistant.model.replies.reply import Reply
from assistant.model.source import NoHeadings, RowsPassedOver

_TOP_ROWS = 200
"""The headings are looked for among these."""
_SUMMARY = re.compile(
    r"((grand|sub) ?)?totals?|totaux|sum(me)?|gesamt|mean|average|avg|median|min(imum)?|"
    r"max(imum)?|s\.?d|st\.? ?dev|std|standard (deviation|error)|sem?|n|count",
    re.IGNORECASE,
)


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
    first_rows = _cells(columns, rows[:_TOP_ROWS])
    top = SheetTop(first_rows, rows.tolist())
    written, start = top.headings()
    if len(rows) - start < 2:
        return None, []
    remarks: list[Reply] = [] if any(written) else [NoHeadings(name)]
    body = rows[start:]
    repeats = _repeat_headings(columns, first_rows[:start])
    is_case = ~repeats[body]
    end = len(body) if repeats[body].any() else _second_table(columns, body, top)
    is_case[end - _footer_size(columns, filled, body[:end]) :] = False
    if not is_case.all():
        firsts = (_first_cell(columns, row) for row in body[~is_case][:20])
        remarks.append(RowsPassedOver(name, tuple(dict.fromkeys(firsts)), int((~is_case).sum())))
    found = {}
    cases = body[is_case]
    for at, heading in enumerate(distinct_headings(written)):
        column = columns[at].take(cases)
        if grid.numeric and grid.numeric[at][cases[column.filled]].all():
            column = TextColumn(column.texts, "double")
        if column.filled.any() and (written[at] or not any(written) or not _counts_rows(column)):
            found[heading] = column
    return SourceTable(name, title, found) if found else None, remarks


def _second_table(columns: Sequence[TextColumn], body: Index, top: SheetTop) -> int:
    """Where other headings follow an empty line, with a title at most between; else the end."""
    for at in (np.flatnonzero(np.diff(body) > 1) + 1)[:_TOP_ROWS].tolist():
        first, *second = _cells(columns, body[at : at + 2])
        has_title = sum(map(bool, first)) == 1 and bool(second)
        if top.are_headings(second[0] if has_title else first):
            return int(at)
    return len(body)


def _cells(columns: Sequence[TextColumn], rows: Index) -> list[tuple[str, ...]]:
    return list(zip(*(each.take(rows).texts.to_pylist() for each in columns), strict=True))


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
