"""Chooses the part of a graph to draw when the whole does not fit."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from assistant.model.constraints import Arc
from assistant.model.graph import Edge
from assistant.tui.text_graph import Arrangement, Drawing, Subject

_Links = dict[str, list[str]]

_FEWEST_LANES, _MOST_LANES = 5, 12
"""How many lines may run side by side in a neighbourhood. More are hard to follow by eye."""
_EXTRA_LANES = 3
"""How many more are worth it when that shows the whole graph."""
_CELLS_FOR_NAMES = 28


def draw_around(
    subject: Subject, centre: Sequence[str], width: int, height: int, pairs: Sequence[Arc] = ()
) -> Drawing:
    """The whole graph if it fits. Otherwise the marked edge, the centre, the shortest route
    between each pair, and then their neighbours, for as long as they fit."""
    lanes = min(max((width - _CELLS_FOR_NAMES) // 2, _FEWEST_LANES), _MOST_LANES)
    shown: Collection[str] = subject.schema.position
    if not Arrangement(subject, shown, width).fits(height, lanes + _EXTRA_LANES):
        links = _links(subject.edges)
        routes = (name for cause, effect in pairs[:height] for name in _route(links, cause, effect))
        wanted = [*(subject.marked.arc if subject.marked else ()), *centre, *routes]
        wanted = wanted or sorted(shown, key=lambda name: -len(links[name]))
        shown = _grown(subject, links, wanted, (width, height, lanes))
    airy = Arrangement(subject, shown, width, airy=True)
    return (
        airy if airy.fits(height, lanes + _EXTRA_LANES) else Arrangement(subject, shown, width)
    ).draw()


def _grown(
    subject: Subject, links: _Links, wanted: Sequence[str], room: tuple[int, int, int]
) -> set[str]:
    """Breadth first from what is wanted, but never through a name that had to be left out."""
    width, height, lanes = room
    shown: set[str] = set()
    candidates = list(dict.fromkeys(wanted))
    for name in islice(candidates, 2 * max(height, 0)):
        if Arrangement(subject, shown | {name}, width).fits(height, lanes):
            shown.add(name)
            candidates += [other for other in links[name] if other not in candidates]
    return shown


def _links(edges: Iterable[Edge]) -> _Links:
    """Each attribute's neighbours, the most strongly linked first."""
    links: _Links = defaultdict(list)
    for edge in sorted(edges, key=lambda each: -each.strength):
        links[edge.cause].append(edge.effect)
        links[edge.effect].append(edge.cause)
    return links


def _route(links: _Links, start: str, end: str) -> list[str]:
    """A shortest route, whichever way its edges point; empty if there is none."""
    routes = {start: [start]}
    frontier = [start]
    for name in frontier:
        for other in links[name]:
            if other not in routes:
                routes[other] = [*routes[name], other]
                frontier.append(other)
    return routes.get(end, [])
