"""Cuts CSV, TSV and the like into cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest

import pyarrow as pa
import pyarrow.csv

from assistant.knowledge.sources import limits, unpacking
from assistant.knowledge.sources.documents import Document
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.tables.heading_rows import is_number
from assistant.knowledge.sources.tables.sheet_layout import Grid
from assistant.knowledge.store.arrow_columns import strings
from assistant.model.progress import Monitor

_DELIMITERS = "\t;|,"
"""On a tie the first wins, since commas also stand in numbers."""
_SPACES = " "
_SAMPLE_LINES = 200
_EXCEL_DIRECTIVE = re.compile(rb'"?sep=([ -~\t])"?[,;]*(?=\n)', re.IGNORECASE)


def read_grid(document: Document, monitor: Monitor) -> Grid:
    content = bytearray()
    for block in unpacking.blocks(document, monitor):
        content += block
        if len(content) > limits.MAX_TABLE_BYTES:
            raise limits.table_too_large(document.name)
    if stated := _EXCEL_DIRECTIVE.match(content):
        delimiter, content = stated[1].decode(), content[stated.end() :]
    else:
        delimiter, _ = _delimiter_and_width(content, _DELIMITERS)
    return Grid(_even_rows(content, delimiter) or _any_rows(document.name, content, delimiter))


def _delimiter_and_width(content: bytearray, candidates: str) -> tuple[str, int]:
    """The one that cuts the most lines into the same number of cells."""
    start = content[: 1 << 20].decode(errors="ignore")

    def fit(delimiter: str) -> tuple[int, int]:
        rows = islice(_rows(start, delimiter, strict=False), _SAMPLE_LINES)
        try:
            widths = Counter(len(row) for _, row in rows if len(row) > 1)
        except csv.Error:
            return 0, 1
        return max(((lines, width) for width, lines in widths.items()), default=(0, 1))

    fits = {each: fit(each) for each in candidates}
    best = max(candidates, key=lambda each: fits[each][0])
    lines = sum(map(bool, start.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]))
    if candidates == _DELIMITERS and 2 * fits[best][0] < lines < 2 * fit(_SPACES)[0]:
        return _SPACES, fit(_SPACES)[1]
    return best, fits[best][1]


def _even_rows(content: bytearray, delimiter: str) -> list[pa.Array] | None:
    """Arrow is many times quicker, but needs lines of one length and paired quotes."""
    if delimiter == _SPACES or content.count(b'"') % 2 or f'{delimiter} "'.encode() in content:
        return None
    names = list(map(str, range(_delimiter_and_width(content, delimiter)[1])))
    copy = pa.BufferOutputStream()  # Arrow's threads must not hold on to Python's memory
    copy.write(content)
    try:
        table = pyarrow.csv.read_csv(
            copy.getvalue(),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    return [column.combine_chunks() for column in table.columns]


def _any_rows(name: str, content: bytearray, delimiter: str) -> list[pa.Array]:
    lines: list[int] = []
    rows: list[list[str]] = []
    try:
        # In TSV a quote is only a character, such as the sign for inches.
        for line, row in _rows(content.decode(), delimiter, strict=delimiter != "\t"):
            lines.append(line)
            rows.append(row)
    except csv.Error as error:
        cause = "a quote is left open, or stands in the middle of a quoted cell"
        raise SourceError(name, cause, lines[-1] + 1 if lines else 1) from error
    if len(rows) * max(map(len, rows), default=0) > limits.MAX_TRIPLES:
        raise limits.table_too_large(name)
    _check_widths(name, lines, rows)
    return [strings([cell.encode() for cell in each]) for each in zip_longest(*rows, fillvalue="")]


def _check_widths(name: str, lines: list[int], rows: list[list[str]]) -> None:
    """A delimiter inside a cell shifts the rest of its row into the wrong columns."""
    full = [(line, row) for line, row in zip(lines, rows, strict=True) if len(row) > 1]
    if not full:
        return
    usual = Counter(len(row) for _, row in full).most_common(1)[0][0]
    first = next(at for at, (_, row) in enumerate(full) if len(row) >= usual)
    (line_above, above), (line, row) = full[max(first - 1, 0)], full[first]
    is_under_headings = line == line_above + 1 and 2 * len(above) >= usual and all(above)
    is_case = any(map(is_number, row)) and not any(map(is_number, above))
    if is_under_headings and is_case and any(any(e[len(above) :]) for _, e in full[first:]):
        # R writes no heading over the names of the rows.
        are_named = len({each[0] for _, each in full[first:]}) == len(full) - first
        if len(above) < usual - 1 or not are_named or any(len(e) < usual for _, e in full[first:]):
            raise _too_many_cells(name, line, usual, len(above))
        above.insert(0, "")
    width = max(usual, len(full[first][1]))
    for line, row in full[first:]:
        if any(map(str.strip, row[width:])):
            raise _too_many_cells(name, line, len(row), width)


def _too_many_cells(name: str, line: int, cells: int, width: int) -> SourceError:
    cause = (
        f"this row has {cells} cells, but the table has {width} columns. "
        "Put quotes around a cell that holds the separator, such as a number with a comma"
    )
    return SourceError(name, cause, line)


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its last line."""
    lines = map(str.strip, io.StringIO(text)) if delimiter == _SPACES else io.StringIO(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    return ((reader.line_num, row) for row in reader)
