"""A table as the readers hand it on: headed columns of text."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import PurePath

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assistant.knowledge.store.arrow_columns import to_arrow, to_mask
from assistant.knowledge.store.integer_sets import Index, Mask
from assistant.knowledge.store.rdf_terms import folded, one_line


@dataclass(frozen=True, eq=False)
class TextColumn:
    texts: pa.Array
    """Trimmed, and empty where a cell is."""
    datatype: str = ""
    """Its name in XML Schema, where the format leaves no doubt about the notation."""

    @cached_property
    def filled(self) -> Mask:
        return to_mask(pc.binary_length(self.texts).cast(pa.bool_()))

    def take(self, rows: Index) -> "TextColumn":
        return TextColumn(self.texts.take(to_arrow(rows)), self.datatype)


@dataclass(frozen=True, eq=False)
class SourceTable:
    name: str
    """The file's name without its folder, and the sheet if there are several."""
    title: str
    """A word or two for it: the name of the sheet, or of the file without its suffix."""
    columns: dict[str, TextColumn]
    """By heading."""
    origins: TextColumn | None = None
    """For a stack of tables, the one that each row came from."""

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values())).texts)

    @property
    def digest(self) -> str:
        content = hashlib.sha256()
        for heading, column in self.columns.items():
            content.update("\0".join([heading, *column.texts.to_pylist(), ""]).encode())
        return content.hexdigest()


def number_texts(numbers: NDArray[np.float64]) -> pa.Array:
    """Whole numbers are spelt out, since they may be barcodes. NaN gives an empty text."""
    is_whole = (numbers == np.rint(numbers)) & (np.abs(numbers) < 2**53)
    whole = to_arrow(np.where(is_whole, numbers, 0).astype(np.int64)).cast(pa.large_string())
    texts = pc.replace_substring(to_arrow(numbers).cast(pa.large_string()), "nan", "")
    return pc.if_else(to_arrow(is_whole.view(np.uint8)).cast(pa.bool_()), whole, texts)


def end_to_end(columns: Sequence[TextColumn]) -> TextColumn:
    datatypes = {each.datatype for each in columns if each.filled.any()}
    texts = pa.concat_arrays([each.texts for each in columns])
    return TextColumn(texts, datatypes.pop() if len(datatypes) == 1 else "")


def title_of(name: str) -> str:
    return " ".join(PurePath(name).name.split(".")[0].replace("_", " ").split()) or "table"


def distinct_headings(headings: Iterable[str]) -> list[str]:
    """A column without a heading goes by its letter, and a repeated heading gets a number."""
    found: dict[str, None] = {}
    for position, written in enumerate(headings):
        heading = one_line(written) or f"column {_letter(position)}"
        variants = (f"{heading} {number}" if number > 1 else heading for number in count(1))
        found[next(each for each in variants if each not in found)] = None
    return list(found)


def by_folded_heading(table: SourceTable) -> dict[str, str]:
    """Headings under the form in which they are compared with those of another table."""
    found: dict[str, str] = {}
    for heading in table.columns:
        found[heading if folded(heading) in found else folded(heading)] = heading
    return found


def _letter(position: int) -> str:
    before, last = divmod(position, 26)
    return (_letter(before - 1) if before else "") + chr(ord("A") + last)
