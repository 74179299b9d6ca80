"""Small plots made of characters."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from assistant.model.replies import Line, Tone

_HEIGHTS = " ▁▂▃▄▅▆▇█"
_LABEL_WIDTH = 20
_BAR_WIDTH = 18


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
        fitted = label if cell_len(label) <= width else set_cell_size(label, width - 1) + "…"
        bar = "█" * round(_BAR_WIDTH * max(length, 0) / top)
        lines.append(
            Line(f"  {set_cell_size(fitted, width)} {bar:<{_BAR_WIDTH}} {figure}", Tone.FIGURE)
        )
    return lines
