"""Makes text fit a number of cells."""

from collections.abc import Collection, Iterable, Mapping

from rapidfuzz.distance import Prefix
from rich.cells import cell_len, set_cell_size

from assistant.wording import printable

_SHARES = (0.6, 1.0, 0.3, 0.0)


def shortened(text: str, width: int, share: float = 1.0) -> str:
    """The text, safe to show, with a cut after `share` of the cells that can be kept."""
    text = printable(text)
    if cell_len(text) <= width:
        return text
    if width < 1:
        return ""
    head = round(share * (width - 1))
    tail = set_cell_size(text[::-1], width - 1 - head)[::-1]
    return f"{set_cell_size(text, head)}…{tail}"


def shortened_apart(widths: Mapping[str, int]) -> dict[str, str]:
    """Each name within its width, cut at the place that keeps the most of them different."""
    best: dict[str, str] = {}
    for share in _SHARES:
        labels = {name: shortened(name, width, share) for name, width in widths.items()}
        if len(set(labels.values())) > len(set(best.values())):
            best = labels
        if len(set(best.values())) == len(widths):
            break
    return best


def shared_start(texts: Collection[str]) -> str:
    return min(texts)[: Prefix.similarity(min(texts), max(texts))]


def listed(names: Iterable[str], width: int) -> list[str]:
    """Rows of whole names with commas between them."""
    rows: list[str] = []
    for name in names:
        if rows and cell_len(f"{rows[-1]} {name}") < width:
            rows[-1] += f" {name},"
        else:
            rows.append(f"{name},")
    return [*rows[:-1], rows[-1][:-1]]


def padded(text: str, width: int) -> str:
    return set_cell_size(shortened(text, width), width)
