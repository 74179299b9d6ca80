"""Where replicates stand side by side in a row for each condition, gives each its own row."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from assistant.knowledge.sources.tables.key_matching import KeyColumn
from assistant.knowledge.sources.tables.source_table import (
    SourceTable,
    TextColumn,
    distinct_headings,
    end_to_end,
)
from assistant.knowledge.store.arrow_columns import strings, to_arrow
from assistant.model.replies.reply import Reply
from assistant.model.source import ReplicatesStacked

_REPLICATE = re.compile(
    r"(?P<before>.*?)[\s_.-]*(?<![a-z])(?:rep|replicate|repeat|trial)[\s_.#-]*"
    r"(?P<number>\d+)(?P<after>\s*[(\[].*)?",
    re.IGNORECASE,
)
_UNNAMED = "response"


def stack_replicates(table: SourceTable) -> tuple[SourceTable, list[Reply]]:
    found = {each: match for each in table.columns if (match := _REPLICATE.fullmatch(each))}
    conditions = {each: column for each, column in table.columns.items() if each not in found}
    measured: dict[str, dict[int, TextColumn]] = defaultdict(dict)
    for heading, match in found.items():
        name = (match["before"] or _UNNAMED) + (match["after"] or "")
        measured[name][int(match["number"])] = table.columns[heading]
    numbers = sorted({number for each in measured.values() for number in each})
    is_complete = len(found) == len(measured) * len(numbers)
    if len(numbers) < 2 or not is_complete or not _are_conditions(conditions):
        return table, []
    rows, which = np.divmod(np.arange(table.rows * len(numbers)), len(numbers))
    values = [
        end_to_end([e[n] for n in numbers]).take(which * table.rows + rows)
        for e in measured.values()
    ]
    labels = strings([f"no. {each}".encode() for each in numbers]).take(to_arrow(which))
    columns = [*(each.take(rows) for each in conditions.values()), TextColumn(labels), *values]
    given = np.flatnonzero(np.logical_or.reduce([each.filled for each in values]))
    headings = distinct_headings([*conditions, "replicate", *measured])
    stacked = {heading: each.take(given) for heading, each in zip(headings, columns, strict=True)}
    remark = ReplicatesStacked(table.name, tuple(found), tuple(headings[-len(measured) :]))
    return replace(table, columns=stacked), [remark]


def _are_conditions(columns: dict[str, TextColumn]) -> bool:
    """Beside a subject's name or its own measurements, replicates are not independent cases."""
    keys = [KeyColumn.of(heading, column.texts) for heading, column in columns.items()]
    if len(keys) == 1:
        return not keys[0].is_identifier
    return bool(keys) and not any(each.is_unique for each in keys)
