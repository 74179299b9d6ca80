"""The extracted table, as a DataFrame and as CSV."""

import csv
import io
import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from assistant.export.safe_names import distinct, plain
from assistant.model.study import Study
from assistant.model.table import Column, Integers, Kind

if TYPE_CHECKING:
    import pandas

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def table_frame(study: Study) -> "pandas.DataFrame":
    """A row for each unit, indexed by its IRI or key, and a column for each attribute."""
    import pandas

    heading, units = _units(study)
    columns = {
        each.name: each.values.copy()
        if each.kind is Kind.NUMBER
        else pandas.Categorical.from_codes(_codes(each), pandas.Index(each.levels))
        for each in study.evidence.table.columns
    }
    return pandas.DataFrame(columns, index=pandas.Index(units, name=heading))


def table_csv(study: Study) -> str:
    """Written without pandas, which takes longer to import than this takes to run."""
    table = study.evidence.table
    heading, units = _units(study)
    text = io.StringIO()
    # Without the byte-order mark, Excel reads accents in the local code page.
    text.write("\ufeff")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(distinct([heading, *table.names], _inert))
    writer.writerows(zip(map(_inert, units), *map(_cells, table.columns), strict=True))
    return text.getvalue()


def _units(study: Study) -> tuple[str, Sequence[str]]:
    table, unit = study.evidence.table, study.survey.unit
    heading = distinct([unit.name], str, reserved=table.names)[0]
    return heading, unit.labels or [str(row + 1) for row in range(table.rows)]


def _codes(column: Column) -> Integers:
    return np.nan_to_num(column.values, nan=-1).astype(np.int64)


def _cells(column: Column) -> list[str]:
    if column.kind is Kind.NUMBER:
        values = column.values.tolist()
        return ["" if math.isnan(each) else repr(each).removesuffix(".0") for each in values]
    levels_then_gap = [*distinct(column.levels, _inert), ""]
    return [levels_then_gap[code] for code in _codes(column).tolist()]


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = plain(text)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
