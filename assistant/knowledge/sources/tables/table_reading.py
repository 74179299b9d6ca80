"""Reads a file of any table format, or a DataFrame."""

from assistant.knowledge.sources.documents import Document
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.syntax import TableFormat
from assistant.knowledge.sources.tables import delimited_text, typed_tables
from assistant.knowledge.sources.tables.replicates import stack_replicates
from assistant.knowledge.sources.tables.sheet_layout import find_table
from assistant.knowledge.sources.tables.source_table import SourceTable, title_of
from assistant.model.progress import Monitor
from assistant.model.replies.reply import Reply
from assistant.model.source import InlineTable, NotRead, Unread

_NO_TABLE = "it holds no table: I need a row of headings and at least two rows below it"


def read_tables(
    document: Document, kind: TableFormat, monitor: Monitor
) -> tuple[list[SourceTable], list[Reply]]:
    name = document.short_name
    if kind is TableFormat.WORKBOOK:
        tables, remarks = _read_workbook(document, name, monitor)
    else:
        if kind is TableFormat.PARQUET:
            table, remarks = typed_tables.as_text(typed_tables.read_parquet(document), name)
        else:
            grid = delimited_text.read_grid(document, monitor)
            table, remarks = find_table(grid, name, title_of(name))
        tables = [table] if table else []
    document.check_unchanged()
    if not tables:
        raise SourceError(document.name, _NO_TABLE)
    stacked = list(map(stack_replicates, tables))
    return [each for each, _ in stacked], remarks + [e for _, said in stacked for e in said]


def read_inline(source: InlineTable, name: str) -> tuple[SourceTable, list[Reply]]:
    table, remarks = typed_tables.as_text(typed_tables.read_frame(source.frame), name)
    if not table:
        raise SourceError(source.name, _NO_TABLE)
    table, said = stack_replicates(table)
    return table, remarks + said


def _read_workbook(
    document: Document, name: str, monitor: Monitor
) -> tuple[list[SourceTable], list[Reply]]:
    from assistant.knowledge.sources.tables.workbooks import read_sheets  # few sources need it

    sheets = [
        (sheet, grid) for sheet, grid in read_sheets(document, monitor) if not grid or grid.columns
    ]
    tables: list[SourceTable] = []
    remarks: list[Reply] = []
    for sheet, grid in sheets:
        own, title = (
            (f"{name}, sheet {sheet}", sheet) if len(sheets) > 1 else (name, title_of(name))
        )
        table, found = find_table(grid, own, title) if grid else (None, [])
        if table and (len(table.columns) > 1 or len(sheets) == 1):
            tables.append(table)
            remarks += found
        else:
            remarks.append(NotRead((own,), Unread.NO_TABLE if grid else Unread.HIDDEN))
    return tables, remarks
