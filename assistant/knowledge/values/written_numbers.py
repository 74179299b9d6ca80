"""A column of texts as numbers. What points and commas mean is decided for the whole column."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.store.arrow_columns import to_numpy
from assistant.knowledge.store.integer_sets import Mask
from assistant.knowledge.store.literals import matching, pick
from assistant.knowledge.store.rdf_terms import unescape
from assistant.knowledge.values.written_durations import read_durations, read_two_parts
from assistant.model.table import Floats
from assistant.text.dates import MONTH_NAME
from assistant.text.numbers import LARGEST, LEADING_WORDS, PLAIN, SHORT_SCALES, Mark, read_quantity

_SPACES = " \u00a0\u2007\u2009\u202f"
_OTHER = {Mark.POINT: Mark.COMMA, Mark.COMMA: Mark.POINT}
_NUMERIC = rf"[^A-Za-z\d]*(?:{LEADING_WORDS})?[^A-Za-z\d]*\d.*"
_BEFORE, _AFTER = r"(?:\D*[^\d.,]|\D*[A-Za-z]\.)?", r"(?:[^\d.,].*)?"
_WHOLE = rf"{_BEFORE}[1-9]\d{{0,2}}(?:[{_SPACES}]?[^\d.,{_SPACES}'’:].*)?"
_DATED = rf"\d{{4}}-\d\d-\d\d.*|\d\d?\.? ?(?i:{MONTH_NAME})\.?"
_UNDECIDED = r"[+-]?(?:[1-9]\d{0,2}(?:\.\d{3})?|0)"
_PROBED = 16
_LEAST_SHARE = 0.05
"""Of numbers with trailing zeros dropped, a tenth have fewer decimals. Half of that is no slip."""
_MANY = 30
"""Among so many numbers, chance would have given one a last digit of 0."""
_LEAST_CELLS = 3
"""Fewer cells than this may be slips."""


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats
    """NaN for a text that is no number."""
    measures: dict[int, str] = field(default_factory=dict)
    """By position, the units that the texts themselves state."""
    bounds: dict[int, str] = field(default_factory=dict)
    """By position, "<" or ">" where the value is only a limit."""
    mark: Mark | None = None
    """The decimal mark, unless the numbers are as a program writes them."""
    doubtful: str = ""
    """A text that the other mark would read differently, if nothing shows which is meant."""


def read_numbers(texts: pa.Array, mark: Mark | None = None) -> Numbers:
    try:
        values = _finite(texts)
        if mark is Mark.POINT or (mark is None and not _may_have_thousands(texts, values)):
            return Numbers(values)
    except pa.ArrowInvalid:
        pass
    texts = trimmed(texts)
    numeric = matching(texts, _NUMERIC) & ~matching(texts, _DATED)
    found = _Separators(texts, numeric)
    values = np.full(len(texts), np.nan)
    measures: dict[int, str] = {}
    bounds: dict[int, str] = {}
    chosen, doubtful = (dict.fromkeys(Mark, mark), "") if mark else found.marks()
    by_comma = found.decimal[Mark.COMMA].copy()
    for separator in Mark:
        by_comma |= found.either[separator] & (chosen[separator] is Mark.COMMA)
        # Among 1,100 and 4,050, a lone 12,50 could be anything.
        if chosen[separator] is not separator and (mark or found.either[separator].any()):
            numeric &= ~found.decimal[separator]
    by_comma |= found.thousands[Mark.POINT]
    simple = numeric & np.where(by_comma, matching(texts, r"[+-]?\d*,\d+"), matching(texts, PLAIN))
    values[simple] = _finite(pc.replace_substring(pick(texts, simple), ",", "."))
    rest = numeric & ~simple
    for at, text in zip(np.flatnonzero(rest).tolist(), pick(texts, rest).to_pylist(), strict=True):
        own = Mark.COMMA if by_comma[at] else Mark.POINT
        if quantity := read_quantity(unescape(text), own) or read_two_parts(unescape(text)):
            values[at] = quantity.value
            measures |= {at: quantity.unit} if quantity.unit else {}
            bounds |= {at: quantity.bound} if quantity.bound else {}
    _apply_short_scales(values, measures)
    spans, amounts, measure = read_durations(texts)
    values[spans] = amounts
    measures |= dict.fromkeys(np.flatnonzero(spans).tolist() if measure else (), measure)
    usual = Mark.COMMA if by_comma[numeric].sum() > found.by_point(by_comma) else Mark.POINT
    is_plain = not rest.any() and usual is Mark.POINT
    return Numbers(values, measures, bounds, None if is_plain else usual, doubtful)


def trimmed(texts: pa.Array) -> pa.Array:
    """Without the white space around each, which may still be escaped."""
    if not to_numpy(pc.count_substring(texts, "\\")).any():
        return pc.utf8_trim_whitespace(texts)
    return pc.replace_substring_regex(
        texts, rf"^(?:\\[nrt]|[{_SPACES}])+|(?:\\[nrt]|[{_SPACES}])+$", ""
    )


def _finite(texts: pa.Array) -> Floats:
    values = to_numpy(pc.cast(texts, pa.float64()))
    return np.where(np.abs(values) < LARGEST, values, np.nan)


def _may_have_thousands(texts: pa.Array, values: Floats) -> bool:
    """Whether nearly all have three decimals or none, and some have each, as 1.100 and 600 do."""
    are_whole = values % 1 == 0
    if (
        are_whole.all()
        or not are_whole.any()
        or (np.abs(values[~are_whole]) < 1).sum() >= _LEAST_CELLS
    ):
        return False
    # 50.000 is whole too, but written with its point.
    if to_numpy(pc.count_substring(texts, ".")).all():
        return False
    probed = texts[:_PROBED].to_pylist()
    return sum(re.fullmatch(_UNDECIDED, each) is None for each in probed) < _LEAST_CELLS


class _Separators:
    """For the point and the comma, the cells in which it is decimal, marks thousands, or either."""

    def __init__(self, texts: pa.Array, numeric: Mask) -> None:
        self._texts = texts
        self.either: dict[Mark, Mask] = {}
        self.decimal: dict[Mark, Mask] = {}
        self.thousands: dict[Mark, Mask] = {}
        self._three_places: dict[Mark, Mask] = {}
        for separator, other in _OTHER.items():
            own = f"[{separator}]"
            has = numeric & (to_numpy(pc.count_substring(texts, separator.value)) > 0)

            def having(pattern: str, has: Mask = has) -> Mask:
                return has & matching(texts, _BEFORE + pattern + _AFTER) if has.any() else has

            either = self.either[separator] = having(rf"[1-9]\d{{0,2}}{own}\d{{3}}")
            self.decimal[separator] = having(rf"(?:\d[\d{_SPACES}'’{other}]*)?{own}\d+") & ~either
            self._three_places[separator] = having(rf"\d*{own}\d{{3}}") & ~either
            grouped = rf"[1-9]\d{{0,2}}(?:{own}\d\d\d?)*{own}\d{{3}}(?:[{other}]\d+)?"
            self.thousands[separator] = having(grouped) & ~either
        self._numeric = numeric

    def by_point(self, by_comma: Mask) -> int:
        marked = self.decimal[Mark.POINT] | self.either[Mark.POINT] | self.either[Mark.COMMA]
        return int(((marked | self.thousands[Mark.COMMA]) & ~by_comma).sum())

    def marks(self) -> tuple[dict[Mark, Mark], str]:
        """By separator, the mark for the cells that could be either, and one left in doubt."""
        chosen, doubtful = {}, ""
        for separator, other in _OTHER.items():
            is_decimal, is_sure = self._is_decimal(separator)
            chosen[separator] = separator if is_decimal else other
            if not is_sure:
                doubtful = unescape(min(pick(self._texts, self.either[separator]).to_pylist()))
        return chosen, doubtful

    def _is_decimal(self, separator: Mark) -> tuple[bool, bool]:
        """Whether it is decimal in 1.100 or 1,100, and whether that is sure."""
        undecided = self.either[separator].sum()
        if not undecided:
            return True, True
        decimal, thousands = self.decimal[separator].sum(), self.thousands[separator].sum()
        enough = max(_LEAST_SHARE * undecided, min(undecided / 2, _LEAST_CELLS))
        if thousands and thousands >= decimal:
            return False, bool(thousands > decimal)
        if decimal >= enough or self._three_places[separator].any():
            return True, True
        if self.decimal[_OTHER[separator]].sum() >= enough:
            return False, True
        return self._by_size(separator)

    def _by_size(self, separator: Mark) -> tuple[bool, bool]:
        """Beside 1.100, the whole number 600 speaks for thousands, and 2 for decimals."""
        is_point = separator is Mark.POINT
        are_whole = self._numeric & matching(self._texts, _WHOLE)
        if not are_whole.any():
            return is_point, is_point
        whole, parted = (self._leading(each) for each in (are_whole, self.either[separator]))
        # A program that writes 600 drops the zeros of 1.100, and gives some values fewer decimals.
        is_padded = matching(pick(self._texts, self.either[separator]), r".*[.,]\d\d0.*").any()
        is_odd = is_padded or len(parted) >= _MANY
        if np.median(whole) > np.quantile(parted, 0.9) + 1:
            is_sure = not is_point or (is_odd and min(len(whole), len(parted)) >= _LEAST_CELLS)
            return not is_sure, is_sure
        return is_point, is_point and not (is_odd and len(whole) >= _LEAST_CELLS)

    def _leading(self, chosen: Mask) -> Floats:
        return _finite(pc.replace_substring_regex(pick(self._texts, chosen), r"^\D*(\d+).*", r"\1"))


def _apply_short_scales(values: Floats, measures: dict[int, str]) -> None:
    """K and M are thousands and millions beside each other, not kelvin and molar. k always is."""
    written = set(measures.values())
    scales = SHORT_SCALES | ({"m": 1e6, "b": 1e9} if written & {"k", "bn"} else {})
    if written and written <= scales.keys() and (len(written) > 1 or written <= {"k", "bn"}):
        for at, scale in measures.items():
            values[at] *= scales[scale]
        measures.clear()
    elif len(written) == 1 and written <= {"K", "M"} and _runs_on(values, measures):
        values[list(measures)] *= SHORT_SCALES[written.pop()]
        measures.clear()


def _runs_on(values: Floats, measures: dict[int, str]) -> bool:
    """Whether 1.2K takes over where 950 leaves off."""
    scaled = np.abs(values[list(measures)])
    bare = np.abs(np.delete(values, list(measures)))
    bare, scale = bare[bare > 0], SHORT_SCALES[next(iter(measures.values()))]
    return len(bare) > 0 and bool(bare.max() < scale and np.median(bare) > 10 * scaled.min())
