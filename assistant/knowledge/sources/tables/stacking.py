"""Puts tables of the same shape one below the other."""

from collections.abc import Sequence

import numpy as np

from assistant.knowledge.sources.tables.key_matching import compound, key_texts, may_be_key
from assistant.knowledge.sources.tables.source_table import (
    SourceTable,
    TextColumn,
    by_folded_heading,
    end_to_end,
)
from assistant.knowledge.store.arrow_columns import positions, strings, to_arrow
from assistant.model.replies.reply import Reply
from assistant.model.source import NotRead, Stacked, Unread

_NEARLY_ALL = 0.9


def stack_alike(tables: Sequence[SourceTable]) -> tuple[list[SourceTable], list[Reply]]:
    """A table that only repeats another is left out: it would count each case twice."""
    stacks: list[list[SourceTable]] = []
    remarks: list[Reply] = []
    for table in tables:
        stack = next((each for each in stacks if _continues(table, each[0])), None)
        if stack is None:
            stacks.append([table])
        elif any(_share_of_equal_rows(table, each) >= _NEARLY_ALL for each in stack):
            remarks.append(NotRead((table.name,), Unread.DUPLICATE))
        else:
            stack.append(table)
    remarks += [Stacked(tuple(each.name for each in stack)) for stack in stacks if len(stack) > 1]
    return [_stacked(stack) if len(stack) > 1 else stack[0] for stack in stacks], remarks


def _continues(table: SourceTable, first: SourceTable) -> bool:
    """With a column more or less it may hold other cases, or more about the same ones."""
    headings = by_folded_heading(table)
    own, other = headings.keys(), by_folded_heading(first).keys()
    if own == other:
        return True
    if len(own & other) <= max(1, len(own | other) / 2):
        return False
    # Tables about the same cases often share an identifier, a date and a column of notes.
    share_measurements = not all(may_be_key(table.columns[headings[e]].texts) for e in own & other)
    is_alike = share_measurements or own < other or own > other
    return is_alike and _share_of_equal_rows(table, first) < 0.5


def _share_of_equal_rows(table: SourceTable, earlier: SourceTable) -> float:
    """In the columns that both have. Where rows recur anyway, only the same order tells."""
    headings = by_folded_heading(table), by_folded_heading(earlier)
    shared = [each for each in headings[0] if each in headings[1]]
    own, other = (
        compound([key_texts(side.columns[named[each]].texts) for each in shared])
        for side, named in zip((table, earlier), headings, strict=True)
    )
    if len(own.unique()) < _NEARLY_ALL * len(own):
        return float(own.equals(other))
    return float((positions(own, other) >= 0).mean())


def _stacked(tables: Sequence[SourceTable]) -> SourceTable:
    own = [by_folded_heading(each) for each in tables]
    headings: dict[str, str] = {}
    for named in own:
        headings |= {key: heading for key, heading in named.items() if key not in headings}
    columns = {}
    for key, heading in headings.items():
        parts = [
            table.columns[named[key]] if key in named else TextColumn(strings([b""] * table.rows))
            for table, named in zip(tables, own, strict=True)
        ]
        columns[heading] = end_to_end(parts)
    names = strings([each.name.encode(errors="replace") for each in tables])
    which = np.repeat(np.arange(len(tables)), [each.rows for each in tables])
    return SourceTable(
        tables[0].name, tables[0].title, columns, TextColumn(names.take(to_arrow(which)))
    )
