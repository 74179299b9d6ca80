"""The extracted table, as a DataFrame and as CSV."""

import re

import numpy as np
import pandas as pd

from assistant.export.names import distinct, plain
from assistant.model.study import Study
from assistant.model.table import Column, Kind

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-\d+(\.\d+)?")


def unit_frame(study: Study) -> pd.DataFrame:
    table, unit = study.evidence.table, study.survey.unit
    heading = distinct([unit.name], str, reserved=table.names)[0]
    index = pd.Index(unit.labels or range(1, table.rows + 1), name=heading)
    return pd.DataFrame({column.name: _series(column) for column in table.columns}, index=index)


def _series(column: Column) -> object:
    if column.kind is Kind.NUMBER:
        return column.values.copy()
    codes = np.nan_to_num(column.values, nan=-1).astype(np.int64)
    return pd.Categorical.from_codes(codes, categories=pd.Index(column.levels))


def table_csv(study: Study) -> str:
    frame = unit_frame(study).reset_index()
    frame.isetitem(0, frame.iloc[:, 0].map(lambda unit: _cell(str(unit))).array)
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.rename_categories(distinct(frame[name].cat.categories, _cell))
    frame.columns = pd.Index(distinct(frame.columns, _cell))
    # Without the byte-order mark, Excel reads accents in the local code page.
    return "\ufeff" + frame.to_csv(index=False, lineterminator="\n", float_format=_shortest)


def _cell(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    text = plain(text)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _shortest(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
