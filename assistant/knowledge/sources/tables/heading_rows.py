"""Finds the headings among the first rows of a sheet: under titles, and above a row of units."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median_low

from assistant.text.numbers import PLAIN, read_number

Cells = Sequence[str]

_PLAIN = re.compile(PLAIN)
_VALUE = re.compile(
    r"na|n/a|nan|null|n\.?d\.?|missing|[?.]+|#.*|[<>≤≥$€£]?\s?[-+]?[\d.,]+\W*", re.I
)
"""What may stand among numbers, and is never a heading."""
_UNIT = re.compile(r"[(\[].*[)\]]|\S*[%/°µμ]\S{0,6}|[-–]?")
_YEAR = re.compile(r"(1[89]|20)\d\d")
_MOST_FIGURES_ABOVE = 3
"""Rows with numbers that may stand above the headings, such as the year and the replicate."""


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell)) or read_number(cell) is not None


class SheetTop:
    """Columns of numbers tell most: the headings are the last row of words above them."""

    def __init__(self, rows: Sequence[Cells], lines: Sequence[int]) -> None:
        """`rows` are those that are not empty, and `lines` their places in the sheet."""
        self._rows, self._lines = rows, lines
        self._sizes = [sum(map(bool, row)) for row in rows]
        self._usual_size = median_low(self._sizes[len(rows) // 3 :])
        self._numeric = [
            at for at, each in enumerate(zip(*rows, strict=True)) if _are_numbers(each)
        ]

    def headings(self) -> tuple[list[str], int]:
        """A heading for each column, and the number of rows before the first case."""
        wide = [at for at, row in enumerate(self._rows) if self._is_wide(row) and not _is_note(row)]
        cases = [at for at in wide if self._is_full_of_figures(at)]
        last = self._last_row_of_words(cases)
        if last is None:
            first = next((at for at in wide if self._sizes[at] >= self._usual_size - 1), 0)
            if self._has_no_headings(self._rows[first]):
                return [""] * len(self._rows[0]), first
            last = first
        first = last
        while self._are_units(first):
            first -= 1
        headings = list(self._rows[first])
        headings[0] = headings[0].lstrip("# ") or headings[0]
        if first and self._lines[first - 1] + 1 == self._lines[first]:
            headings = _under_groups(headings, self._rows[first - 1])
        for at in self._numeric if first < last else ():
            if unit := self._rows[first + 1][at].strip("()[]-–"):
                headings[at] += f" ({unit})"
        return headings, last + 1

    def are_headings(self, row: Cells) -> bool:
        """A case with "died" for a number still has a level or a name like those of the others."""
        if not self._are_words(row):
            return False
        others = [each for each in self._rows[len(self._rows) // 3 :] if each != row]
        return not any(
            _shape(cell) in {_shape(each[column]) for each in others}
            for column, cell in enumerate(row)
            if cell.strip("-–")
        )

    def _are_words(self, row: Cells) -> bool:
        """Whether a row fills the width, and has words where the cases have numbers."""
        cells = self._over_numbers(row)
        is_value = any(is_number(each) or _VALUE.fullmatch(each) for each in cells)
        return bool(cells) and not is_value and self._is_wide(row)

    def _over_numbers(self, row: Cells) -> list[str]:
        return [row[at] for at in self._numeric if row[at]]

    def _is_wide(self, row: Cells) -> bool:
        return (
            2 * sum(map(bool, row)) > self._usual_size
            or 2 * len(self._over_numbers(row)) > len(self._numeric) > 0
        )

    def _is_full_of_figures(self, row: int) -> bool:
        cells = self._over_numbers(self._rows[row])
        return self._sizes[row] >= self._usual_size and any(map(is_number, cells))

    def _last_row_of_words(self, cases: list[int]) -> int | None:
        """Above the first case, or after an empty line that ends a block of particulars."""
        found = None
        for case in cases[: _MOST_FIGURES_ABOVE + 1]:
            if found is not None and self._lines[case] - self._lines[found] == case - found:
                continue
            cells = self._over_numbers(self._rows[case])
            years = [each for each in cells if _YEAR.fullmatch(each)]
            if len(years) > max(2, len(cells) / 2) and _run_in_order(years):
                return case
            found = max(
                (at for at in range(case) if self.are_headings(self._rows[at])), default=found
            )
        return found

    def _has_no_headings(self, row: Cells) -> bool:
        """Numbers can be headings too, but then they run in order, as days and wavelengths do."""
        cells = self._over_numbers(row)
        if 2 * len(cells) <= len(self._numeric) or not all(map(is_number, cells)):
            return False
        return not (_run_in_order(cells) and (len(cells) > 5 or all(map(str.isdigit, cells))))

    def _are_units(self, at: int) -> bool:
        """Whether a row says g or mL, right under a heading for each column of numbers."""
        row, above = self._rows[at], self._rows[at - 1]
        if not at or self._lines[at - 1] + 1 < self._lines[at] or _is_note(above):
            return False
        if len(self._over_numbers(above)) < len(self._numeric) or not self._are_words(above):
            return False
        cells = self._over_numbers(row)
        are_marked = any(_UNIT.fullmatch(own) for own, e in zip(row, above, strict=True) if e)
        are_short = max(map(len, cells)) <= 3 < max(map(len, self._over_numbers(above)))
        return are_marked or are_short or len(set(cells)) < len(cells)


def _is_note(row: Cells) -> bool:
    first = next(filter(None, row))
    return first.endswith(":") or first.startswith("# ")


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def _are_numbers(cells: Cells) -> bool:
    """Judged by the later rows, which lie below any titles."""
    given = [cell for cell in cells[len(cells) // 3 :] if cell]
    some = given[:: 1 + len(given) // 20]
    return 2 * sum(map(is_number, some)) > len(some)


def _run_in_order(cells: Cells) -> bool:
    steps = [(read_number(b) or 0) - (read_number(a) or 0) for a, b in pairwise(cells)]
    return all(step > 0 for step in steps) or all(step < 0 for step in steps)


def _under_groups(headings: list[str], above: Cells) -> list[str]:
    """With the row above, where that tells equal headings apart or holds the missing ones."""
    if sum(map(bool, above)) < 2:
        return headings
    groups: Iterator[str] = accumulate(above, lambda last, cell: cell or last)
    return [
        f"{group} {heading}" if heading and headings.count(heading) > 1 else heading or cell
        for heading, group, cell in zip(headings, groups, above, strict=True)
    ]
