"""Small plots made of characters."""

import string
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len, set_cell_size

from assistant.model.document import Chart, ChartAxis, Forest, Interval
from assistant.model.replies.reply import Line, Tone
from assistant.model.table import Floats
from assistant.wording.phrases import number, percent

_HEIGHTS = " ▁▂▃▄▅▆▇█"
_LABEL_WIDTH = 20
_BAR_WIDTH = 18
_WIDTH = 56
_SPAN_WIDTH = 15
_CHART_WIDTH, _CHART_HEIGHT = 43, 11


def spark(counts: Sequence[float]) -> str:
    """A histogram one line high. Only an empty bin is blank."""
    top = max(counts, default=0)
    return "".join(_HEIGHTS[max(1, round(8 * each / top)) if each else 0] for each in counts)


def bars(rows: Sequence[tuple[str, float, str]]) -> list[Line]:
    """A bar for each (label, length, figure); the figure lets it be read without sight of it."""
    width = min(_LABEL_WIDTH, max((cell_len(label) for label, _, _ in rows), default=0))
    top = max((length for _, length, _ in rows), default=0) or 1
    lines = []
    for label, length, figure in rows:
        bar = "█" * round(_BAR_WIDTH * max(length, 0) / top)
        lines.append(Line(f"  {_fitted(label, width)} {bar:<{_BAR_WIDTH}} {figure}", Tone.FIGURE))
    return lines


def as_lines(blocks: Iterable[Line | Forest | Chart]) -> Iterator[Line]:
    for block in blocks:
        if isinstance(block, Line):
            yield block
        else:
            yield from forest(block) if isinstance(block, Forest) else chart(block)


def forest(plot: Forest) -> Iterator[Line]:
    """Labels go above their intervals if, beside them, they would lose too much."""
    room = _WIDTH - _SPAN_WIDTH - max(cell_len(row.figures) for row in plot.rows) - 4
    longest = max(cell_len(row.label) for row in plot.rows)
    labels = [_fitted(row.label, max(1, min(longest, room))) for row in plot.rows]
    beside = longest <= room or (longest <= 1.5 * room and len(set(labels)) == len(labels))
    yield Line(f"{plot.headings[1]}:", Tone.DETAIL)
    for label, row in zip(labels, plot.rows, strict=True):
        if not beside:
            yield Line(row.label + (f" ({row.note})" if row.note else ""), Tone.DETAIL)
        yield _row(f"  {label * beside} {_span(plot, row.interval)} {row.figures}")


def _span(plot: Forest, interval: Interval) -> str:
    cells = [" "] * _SPAN_WIDTH
    value, low, high = _cells(interval, plot.limits, _SPAN_WIDTH)
    cells[low : high + 1] = "-" * (high + 1 - low)
    if plot.null is not None:
        cells[_cells([plot.null], plot.limits, _SPAN_WIDTH)[0]] = "|"
    cells[value] = "•"
    return "".join(cells)


def chart(plot: Chart) -> Iterator[Line]:
    """One trace is drawn with its band; of several, each gets a letter and none a band."""
    if plot.stand_in:
        yield from plot.stand_in
        return
    lone = len(plot.traces) == 1
    marks = "•" if lone else string.ascii_lowercase
    ats = [at for trace in plot.traces for at in trace.at]
    heights = [end for t in plot.traces for each in t.heights for end in each[: 3 if lone else 1]]
    across, up = (scaled(a, [min(v), max(v)]) for a, v in ((plot.x, ats), (plot.y, heights)))
    grid = np.full((_CHART_HEIGHT, _CHART_WIDTH), " ")
    columns = np.linspace(across[0], across[1], _CHART_WIDTH)
    for mark, trace in zip(marks, plot.traces, strict=False):
        at, ends = scaled(plot.x, trace.at), scaled(plot.y, trace.heights).T
        first, last = _cells([at[0], at[-1]], across, _CHART_WIDTH)
        for column in range(first, last + 1):
            interval = [np.interp(columns[column], at, each) for each in ends]
            value, low, high = _cells(interval, up, _CHART_HEIGHT)
            if lone:
                grid[low : high + 1, column] = "·"
            grid[value, column] = mark if grid[value, column] in " ·" else "+"
    labels = {0: tick(plot.y, min(heights)), _CHART_HEIGHT - 1: tick(plot.y, max(heights))}
    margin = max(map(len, labels.values())) + 1
    yield Line(f"{axis_title(plot.y)} against {axis_title(plot.x)}:", Tone.DETAIL)
    for row in reversed(range(_CHART_HEIGHT)):
        yield _row(f"{labels.get(row, ''):>{margin}} |{''.join(grid[row])}")
    yield _row(f"{'':>{margin}} +{'-' * _CHART_WIDTH}")
    left, right = tick(plot.x, min(ats)), tick(plot.x, max(ats))
    yield _row(f"{'':>{margin}}  {left}{right:>{_CHART_WIDTH - len(left)}}")
    key = "; ".join(f"{mark}: {t.label}" for mark, t in zip(marks, plot.traces, strict=False))
    yield Line(plot.caption if lone else f"{key}.", Tone.DETAIL)


def scaled(axis: ChartAxis, values: ArrayLike) -> Floats:
    numbers = np.asarray(values, dtype=np.float64)
    return np.log10(numbers) if axis.log else numbers


def tick(axis: ChartAxis, value: float) -> str:
    return percent(value) if axis.share else number(value)


def axis_title(axis: ChartAxis) -> str:
    return axis.title + " [log scale]" * axis.log


def _cells(values: ArrayLike, limits: ArrayLike, count: int) -> list[int]:
    places = np.interp(np.asarray(values, np.float64), np.asarray(limits), (0, count - 1))
    return [round(each) for each in places.tolist()]


def _fitted(label: str, width: int) -> str:
    """Cut with a full stop, since an ellipsis takes three cells in ASCII."""
    shortened = label if cell_len(label) <= width else set_cell_size(label, width - 1) + "."
    return set_cell_size(shortened, width)


def _row(text: str) -> Line:
    return Line(set_cell_size(text, _WIDTH).rstrip(), Tone.FIGURE)
