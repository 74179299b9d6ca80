"""Reads the sheets of Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator
from datetime import date, time, timedelta

import numpy as np
import pyarrow as pa
import python_calamine as calamine
from numpy.typing import NDArray

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.documents import Document, checked_members
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.tables.sheet_layout import Grid
from assistant.knowledge.sources.tables.source_table import number_texts
from assistant.knowledge.store.arrow_columns import strings, to_arrow
from assistant.knowledge.store.integer_sets import Mask
from assistant.model.progress import Monitor


def read_sheets(document: Document, monitor: Monitor) -> Iterator[tuple[str, Grid | None]]:
    """Each sheet's name, and its cells unless it is hidden."""
    if document.size() > limits.MAX_TABLE_BYTES:
        raise limits.table_too_large(document.name)
    with document.open() as file:
        content = io.BytesIO(file.read())
    if content.read(2) == b"PK":
        checked_members(document.name, content)
    content.seek(0)
    try:
        book = calamine.CalamineWorkbook.from_filelike(content)
        for done, about in enumerate(book.sheets_metadata):
            monitor(f"Reading the sheet {about.name}", done, len(book.sheets_metadata))
            if about.visible != calamine.SheetVisibleEnum.Visible:
                yield about.name, None
            elif about.typ == calamine.SheetTypeEnum.WorkSheet:
                yield about.name, _grid(document.name, book, about.name)
    except calamine.PasswordError as error:
        cause = "it is locked with a password. Save a copy without one"
        raise SourceError(document.name, cause) from error
    except calamine.CalamineError as error:
        raise SourceError(document.name, f"it is no workbook, or is damaged ({error})") from error


def _grid(name: str, book: calamine.CalamineWorkbook, sheet_name: str) -> Grid:
    try:
        sheet = book.get_sheet_by_name(sheet_name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except calamine.MergedCellsNotSupported:  # OpenDocument
        sheet, merged = book.get_sheet_by_name(sheet_name, load_merged_cells=False), []
    if (sheet.total_height + 1) * (sheet.total_width + 1) > limits.MAX_TRIPLES:
        raise limits.table_too_large(name)
    rows = sheet.to_python(skip_empty_area=False)
    # A cell that is merged down several rows holds for each of them.
    for (top, left), (bottom, right) in merged:
        for row in rows[top + 1 : bottom + 1] if left == right < len(rows[0]) else ():
            row[left] = rows[top][left]
    columns = [_column(np.array(each, object)) for each in zip(*rows, strict=True)]
    return Grid([texts for texts, _ in columns], [numeric for _, numeric in columns])


def _column(cells: NDArray[np.object_]) -> tuple[pa.Array, Mask]:
    """The texts, and which cells are numbers."""
    kinds = np.array(list(map(type, cells)), object)
    numeric = np.equal(kinds, np.array(float)) | np.equal(kinds, np.array(int))
    others = strings([_text(cell).encode() for cell in cells[~numeric]])
    texts = pa.concat_arrays([number_texts(cells[numeric].astype(np.float64)), others])
    places = np.where(numeric, np.cumsum(numeric), numeric.sum() + np.cumsum(~numeric)) - 1
    return texts.take(to_arrow(places)), numeric


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, timedelta):
        return f"{'-' * (cell.days < 0)}PT{abs(cell.total_seconds()):.15g}S"
    return str(cell)
