"""The small plots of a report: an effect with its interval, and an attribute's values."""

import numpy as np

from assistant.export.markup import ACCENT, MUTED, RULE, add, canvas, points, serialised
from assistant.model.findings import EffectSize
from assistant.model.table import Column, Kind
from assistant.wording.sizes import amount

_INTERVAL_WIDTH = 240
_INTERVAL_MARGIN = 14
_BARS = 16
_BAR_HEIGHT = 20
_HISTOGRAM_WIDTH = 80


def interval_svg(size: EffectSize) -> str:
    """The axis always holds zero, so that the eye can judge the distance from no effect."""
    figures = [0.0, size.low, size.value, size.high]
    if not np.isfinite(figures).all():
        return ""
    is_share = size.level is not None
    ends = _INTERVAL_MARGIN, _INTERVAL_WIDTH - _INTERVAL_MARGIN
    zero, low, value, high = np.interp(figures, (min(figures), max(figures)), ends).tolist()
    root = canvas(_INTERVAL_WIDTH, 36, amount(size.value, is_share, size.effect_measure))
    add(root, "path", d=f"M0,11 H{_INTERVAL_WIDTH}", stroke=RULE)
    add(root, "path", d=f"M{points((zero, 1))} V21", stroke=MUTED, stroke_dasharray="3 2")
    whiskers = f"M{points((low, 6))} v10 m0,-5 H{high:.1f} m0,-5 v10"
    add(root, "path", d=whiskers, stroke=ACCENT, stroke_width=2, fill="none")
    add(root, "circle", cx=value, cy=11, r=4, fill=ACCENT)
    ticks = add(root, "g", font_size=11, fill=MUTED, text_anchor="middle")
    add(ticks, "text", "0", x=zero, y=33)
    far = max(size.low, size.high, key=abs)
    anchor, x = ("end", _INTERVAL_WIDTH) if far > 0 else ("start", 0)
    if far:
        add(
            ticks, "text", amount(far, is_share, size.effect_measure), x=x, y=33, text_anchor=anchor
        )
    return serialised(root)


def histogram_svg(column: Column) -> str:
    values = column.values[np.isfinite(column.values)]
    if not len(values):
        return ""
    if column.kind is Kind.NUMBER:
        counts = np.histogram(values, np.linspace(values.min(), values.max(), _BARS + 1))[0]
    else:
        counts = -np.sort(-np.bincount(values.astype(np.int64)))[:_BARS]
    root = canvas(_HISTOGRAM_WIDTH, _BAR_HEIGHT + 1, column.name)
    step = _HISTOGRAM_WIDTH / len(counts)
    for index in np.flatnonzero(counts).tolist():
        height = max(1.0, _BAR_HEIGHT * counts[index] / counts.max())
        x, y = index * step, _BAR_HEIGHT - height
        add(root, "rect", x=x, y=y, width=0.85 * step, height=height, fill="#8aa9c9")
    add(root, "path", d=f"M0,{_BAR_HEIGHT + 0.5} H{_HISTOGRAM_WIDTH}", stroke=RULE)
    return serialised(root)
