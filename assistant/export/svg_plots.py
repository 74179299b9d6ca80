"""The plots of a report: intervals, curves, the cases behind a finding, and histograms."""

import math
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from assistant.export.markup import (
    ACCENT,
    MUTED,
    RULE,
    add,
    canvas,
    points,
    serialised,
    text_width,
)
from assistant.model.document import Chart, ChartAxis, Forest, ForestRow, Trace
from assistant.model.table import Column, Floats, Kind
from assistant.wording.text_plots import axis_title, scaled, tick

_INTERVAL_WIDTH = 220
_INTERVAL_MARGIN = 8
_BARS = 16
_BAR_HEIGHT = 20
_HISTOGRAM_WIDTH = 80
_CHART_WIDTH, _CHART_HEIGHT = 640, 310
_LEFT, _RIGHT, _TOP, _BOTTOM = 76, 630, 10, 264
_KEY_LINE = 18
_TICKS = 5
_PALE = "#8aa9c9"
_COLOURS = (ACCENT, "#c2570c", "#1b7145", "#8a3a9b", "#96620a", MUTED)
_DASHES = ("none", "7 3", "2 3", "9 3 2 3", "12 4", "4 4")
"""So that traces can be told apart in grey."""


def interval_svg(row: ForestRow, forest: Forest) -> str:
    if not np.isfinite(forest.limits).all():
        return ""
    ends = _INTERVAL_MARGIN, _INTERVAL_WIDTH - _INTERVAL_MARGIN
    value, low, high = np.interp(row.interval, forest.limits, ends).tolist()
    root = canvas(_INTERVAL_WIDTH, 22, row.figures)
    add(root, "path", d=f"M0,11 H{_INTERVAL_WIDTH}", stroke=RULE)
    if forest.null is not None:
        null = float(np.interp(forest.null, forest.limits, ends))
        add(root, "path", d=f"M{points((null, 0))} V22", stroke=MUTED, stroke_dasharray="3 2")
    whiskers = f"M{points((low, 11))} H{high:.1f}"
    for end, place in zip(row.interval[1:], (low, high), strict=True):
        is_whole = forest.limits[0] <= end <= forest.limits[1]
        whiskers += f" M{points((place, 6))} v10" * is_whole
    add(root, "path", d=whiskers, stroke=ACCENT, stroke_width=2, fill="none")
    add(root, "circle", cx=value, cy=11, r=4, fill=ACCENT)
    return serialised(root)


@dataclass(frozen=True)
class _Ruler:
    """Turns the values of an axis into places on the page."""

    axis: ChartAxis
    low: float
    high: float
    ends: tuple[float, float]

    @classmethod
    def of(cls, axis: ChartAxis, values: list[float], ends: tuple[float, float]) -> "_Ruler":
        if axis.levels:
            return cls(axis, -0.5, len(axis.levels) - 0.5, ends)
        low, high = scaled(axis, [min(values), max(values)]).tolist()
        margin = (high - low) / 25 or 1.0
        return cls(axis, low - margin, high + margin, ends)

    def __call__(self, values: ArrayLike) -> Floats:
        return np.asarray(np.interp(scaled(self.axis, values), (self.low, self.high), self.ends))

    def ticks(self) -> list[tuple[float, str]]:
        if self.axis.levels:
            most = max(3, int(abs(self.ends[1] - self.ends[0]) / len(self.axis.levels) / 6.5))
            labels = [e if len(e) <= most else e[: most - 1] + "…" for e in self.axis.levels]
            return list(zip(self(range(len(labels))).tolist(), labels, strict=True))
        values = self._round_values()
        labels = [tick(self.axis, each) for each in values]
        if len(set(labels)) < len(labels):
            labels = [f"{each:.10g}" for each in values]
        return list(zip(self(values).tolist(), labels, strict=True))

    def _round_values(self) -> list[float]:
        low, high = self.low, self.high
        if self.axis.log and high - low > 1:
            powers = range(math.floor(low), math.ceil(high), math.ceil((high - low) / 8))
            digits = (1, 2, 5) if high - low < 3 else (1,)
            values = [digit * 10.0**power for power in powers for digit in digits]
            return [each for each in values if low <= math.log10(each) <= high]
        if self.axis.log:
            low, high = 10**low, 10**high
        power = 10.0 ** math.floor(math.log10((high - low) / _TICKS))
        step = next(n * power for n in (1, 2, 5, 10) if (high - low) / (n * power) <= _TICKS + 2)
        return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def chart_svg(chart: Chart) -> str:
    xs = [at for trace in chart.traces for at in trace.at]
    ys = [end for trace in chart.traces for height in trace.heights for end in height]
    if chart.dots:
        xs, ys = xs + chart.dots[0].tolist(), ys + chart.dots[1].tolist()
    x, y = _Ruler.of(chart.x, xs, (_LEFT, _RIGHT)), _Ruler.of(chart.y, ys, (_BOTTOM, _TOP))
    named = [trace for trace in chart.traces if trace.label]
    root = canvas(
        _CHART_WIDTH, _CHART_HEIGHT + _KEY_LINE * math.ceil(len(named) / 3), chart.caption
    )
    _draw_axes(root, x, y)
    if chart.dots:
        dots = zip(x(chart.dots[0]).tolist(), y(chart.dots[1]).tolist(), strict=True)
        course = "".join(f"M{points(dot)}h0" for dot in dots)
        add(root, "path", d=course, stroke=_PALE, stroke_width=4, stroke_linecap="round")
    for index, trace in enumerate(chart.traces):
        colour, dashes = _COLOURS[index % len(_COLOURS)], _DASHES[index % len(_DASHES)]
        group = add(root, "g", stroke=colour, fill=colour, stroke_width=2, stroke_dasharray=dashes)
        _draw_trace(group, trace, x, y)
        if trace.label:
            left, level = _LEFT + index % 3 * 185, _CHART_HEIGHT + index // 3 * _KEY_LINE + 8
            add(group, "path", d=f"M{left},{level} h28")
            add(root, "text", _fitted(trace.label, 145), x=left + 34, y=level + 4, font_size=12)
    return serialised(root)


def _draw_axes(root: Element, x: _Ruler, y: _Ruler) -> None:
    ticks = add(root, "g", font_size=11, fill=MUTED)
    for place, text in y.ticks():
        add(ticks, "path", d=f"M{_LEFT},{place:.1f} H{_RIGHT}", stroke="#e8ebee")
        add(ticks, "text", text, x=_LEFT - 6, y=place + 4, text_anchor="end")
    for place, text in x.ticks():
        add(ticks, "path", d=f"M{place:.1f},{_BOTTOM} v4", stroke=MUTED)
        add(ticks, "text", text, x=place, y=_BOTTOM + 17, text_anchor="middle")
    add(root, "path", d=f"M{_LEFT},{_TOP} V{_BOTTOM} H{_RIGHT}", stroke=MUTED, fill="none")
    titles = add(root, "g", font_size=12, text_anchor="middle")
    across, up = _fitted(axis_title(x.axis), _RIGHT), _fitted(axis_title(y.axis), _CHART_HEIGHT)
    add(titles, "text", across, x=(_LEFT + _RIGHT) / 2, y=_BOTTOM + 37)
    add(titles, "text", up, transform=f"translate(13,{_CHART_HEIGHT / 2 - 8}) rotate(-90)")


def _draw_trace(group: Element, trace: Trace, x: _Ruler, y: _Ruler) -> None:
    across = x(trace.at).tolist()
    line, low, high = (list(zip(across, each, strict=True)) for each in y(trace.heights).T.tolist())
    if trace.joined:
        add(group, "polygon", points=points(*low, *high[::-1]), stroke="none", opacity="0.16")
        add(group, "polyline", points=points(*line), fill="none")
        return
    for centre, bottom, top in zip(line, low, high, strict=True):
        add(group, "path", d=f"M{points(bottom)} L{points(top)}")
        add(group, "circle", cx=centre[0], cy=centre[1], r=3.5)


def _fitted(text: str, width: float) -> str:
    """A title too long for its place loses its middle."""
    if text_width(text, 11) <= width:
        return text
    half = int(len(text) * width / text_width(text, 11) / 2) - 1
    return f"{text[:half]}…{text[-half:]}"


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
        add(root, "rect", x=x, y=y, width=0.85 * step, height=height, fill=_PALE)
    add(root, "path", d=f"M0,{_BAR_HEIGHT + 0.5} H{_HISTOGRAM_WIDTH}", stroke=RULE)
    return serialised(root)
