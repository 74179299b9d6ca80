"""Reads Parquet files and DataFrames, whose columns have names and types."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.sources import limits
from assistant.knowledge.sources.documents import Document
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.sources.tables.source_table import (
    SourceTable,
    TextColumn,
    distinct_headings,
    number_texts,
    title_of,
)
from assistant.knowledge.store.arrow_columns import concatenated, scalar, to_arrow, to_numpy
from assistant.model.replies.reply import Reply
from assistant.model.source import NotRead, Unread

_PANDAS_INDEX = "__index_level_"
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


def read_parquet(document: Document) -> pa.Table:
    import pyarrow.parquet  # slow to import

    with document.open() as file:
        try:
            parquet = pyarrow.parquet.ParquetFile(file)
            if parquet.metadata.num_rows * parquet.metadata.num_columns > limits.MAX_TRIPLES:
                raise limits.table_too_large(document.name)
            return parquet.read()
        except (pa.ArrowException, OSError) as error:
            raise SourceError(document.name, f"the Parquet file is damaged ({error})") from error


def read_frame(frame: Any) -> pa.Table:
    """An index is a column too, unless it only numbers the rows."""
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    names = [" ".join(map(str, each)) if isinstance(each, tuple) else str(each) for each in frame]
    return pa.Table.from_arrays([_array(series) for _, series in frame.items()], names)


def _array(series: Any) -> pa.Array:
    try:
        array = pa.array(series, from_pandas=True)
        if not isinstance(getattr(array.type, "value_type", array.type), pa.BaseExtensionType):
            return array
    except (pa.ArrowException, OverflowError, TypeError):
        pass
    # Numbers mixed with text, periods and intervals are taken as pandas prints them.
    return pa.array(list(map(str, series)), pa.string(), mask=series.isna().to_numpy())


def as_text(table: pa.Table, name: str) -> tuple[SourceTable | None, list[Reply]]:
    """None if there are not two rows with values."""
    columns, nested = {}, []
    for heading, array in zip(distinct_headings(table.column_names), table.columns, strict=True):
        if heading.startswith(_PANDAS_INDEX):
            if pa.types.is_integer(array.type):
                continue
            heading = "index" + heading.strip("_").removeprefix("index_level_").lstrip("0")
        try:
            column = _column(array.combine_chunks())
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
            nested.append(f"the column {heading} of {name}")
        else:
            if column.filled.any():
                columns[heading] = column
    remarks: list[Reply] = [NotRead(tuple(nested), Unread.NESTED)] if nested else []
    is_table = columns and table.num_rows > 1
    return SourceTable(name, title_of(name), columns) if is_table else None, remarks


def _column(array: pa.Array) -> TextColumn:
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    kind, datatype = array.type, ""
    if pa.types.is_float64(kind):
        gap = to_arrow(np.array([np.nan]))[0]
        return TextColumn(number_texts(to_numpy(pc.coalesce(array, gap))), "double")
    if pa.types.is_duration(kind):
        seconds = pc.divide(
            array.cast(pa.int64()).cast(pa.float64(), False), _PER_SECOND[kind.unit]
        )
        texts = concatenated("PT", seconds.cast(pa.large_string()), "S")
        texts = pc.replace_substring(texts, "PT-", "-PT")
    else:
        texts = array.cast(pa.large_string())
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        texts, datatype = pc.replace_substring_regex(texts, "^nan$", ""), "double"
    elif pa.types.is_timestamp(kind):
        texts = pc.replace_substring_regex(texts, r"\.0+($|[Z+-])", r"\1")
        texts = pc.replace_substring_regex(texts, r"([+-]\d\d)(\d\d)$", r"\1:\2")
        are_days = not pc.ends_with(texts, " 00:00:00").false_count
        texts = pc.replace_substring(texts, *((" 00:00:00", "") if are_days else (" ", "T")))
    return TextColumn(pc.utf8_trim_whitespace(pc.coalesce(texts, scalar(""))), datatype)
