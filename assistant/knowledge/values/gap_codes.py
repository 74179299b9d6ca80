"""What stands in a column in place of a measurement: words for a gap, codes like -999, limits."""

import re

import numpy as np

from assistant.knowledge.store.integer_sets import Index, Mask
from assistant.model.table import Floats
from assistant.text.numbers import number_text

PLACEHOLDERS = (
    r"(?i)|[-–—?.*]+|#?n/?a|n\.[ad]\.?|nan|nat|<na>|-?inf|null|nil|unknown|unk|missing|undefined|"
    r"unspecified|not[ _-]?(available|applicable|known|recorded|reported|measured|specified|"
    r"stated)|no data|tbd|inconnue?|desconocid[oa]|unbekannt|"
    r"#(div/0|value|ref|num|null)!|#name\?"
)
UNDETECTED = (
    r"ND|(?i:(<|below|under)? ?(the )?(l?lo[dq]|mdl|dl|detection( limit)?|limit of detection)"
    r"|b\.?[dq]\.?l\.?|blq|(not |non-?|un)detect(ed|able)?|traces?)"
)
"""Words for an amount too small to measure. "n.d." may also mean no data, so it is a gap."""

_CODE = re.compile(r"(-9|-?(99|99+[6-9]|8{3,}|7{3,}))(\.9+)?")
_FAR = 3
"""A code lies so many times beyond the other values."""
_VERY_FAR = 20
"""A repeated value of any digits, like 32767, is a code so many ranges above the others."""
_REPEATED = 3
_MEASURED = 10
"""With fewer different values, a column may be a set of codes or doses."""


def sentinels(values: Floats, counts: Index) -> Mask:
    """Which of a column's distinct texts are numbers like -999 or 9999.99, far from the others."""
    read = ~np.isnan(values)
    found, at = np.unique(values[read], return_inverse=True)
    if len(found) < 3:
        return np.zeros(len(values), dtype=np.bool_)
    sizes = np.bincount(at, counts[read])
    low, high = 0, len(found)
    while low < len(found) - 2 and _looks_coded(found[low]):
        low += 1
    while high > low + 2 and _looks_coded(found[high - 1]):
        high -= 1
    others = found[low:high]
    beyond = np.maximum(found - others[-1], others[0] - found)
    far = (np.abs(found) > _FAR * np.abs(others).max()) | ((found < 0) & (others[0] >= 0))
    far &= (np.abs(found) > 100) | (found < 0) | (sizes >= _REPEATED)
    far |= (sizes >= _REPEATED) & (beyond > np.ptp(others)) & (len(others) >= _MEASURED)
    codes = found[far & (beyond > 0)].tolist()
    if len(others) > _MEASURED:
        codes += _repeated_extremes(others, sizes[low:high])
    return np.isin(values, codes)


def _looks_coded(value: float) -> bool:
    return _CODE.fullmatch(number_text(value)) is not None


def _repeated_extremes(found: Floats, sizes: Index) -> list[float]:
    """Such as -1 among ages, or the largest number that an instrument can write."""
    spread, step = found[-2] - found[1], np.median(np.diff(found[1 : _MEASURED + 1]))
    below = found[1] - found[0]
    is_lone_negative = found[0] < 0 <= found[1] and found[0] % 1 == 0 and below > _FAR * step
    is_low = is_lone_negative or (found[0] < 0 and below > _FAR * spread)
    is_high = found[-1] - found[-2] > _VERY_FAR * spread
    return [
        found[end] for end, odd in ((0, is_low), (-1, is_high)) if odd and sizes[end] >= _REPEATED
    ]


def within_limits(values: Floats, below: Mask, undetected: Mask) -> Floats:
    """A value under a limit counts as half of it, the usual substitute (Hornung and Reed, 1990).

    Where no limit is given, it is the lowest that is, or else the lowest amount measured.
    """
    if np.nanmin(values) < 0:
        return values
    positive = values > 0
    limits = values[below & positive] if (below & positive).any() else values[positive]
    result = np.where(below, values / 2, values)
    result[undetected] = limits.min() / 2 if len(limits) else 0
    return result


def is_limit(text: str) -> bool:
    return text.startswith(tuple("<>≤≥")) or re.fullmatch(UNDETECTED, text) is not None
