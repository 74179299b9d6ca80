"""Chooses the part of a graph to draw when the whole does not fit."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from assistant.model.constraints import Arc
from assistant.model.graph import Edge
from assistant.tui.drawing import Drawing, Layout, Subject

_Links = dict[str, list[str]]


def draw_around(
    subject: Subject, centre: Sequence[str], width: int, height: int, pairs: Sequence[Arc] = ()
) -> Drawing:
    """The whole graph if it fits; otherwise as much as fits, nearest the centre first."""
    shown: Collection[str] = subject.schema.position
    if not Layout(subject, shown, width).fits(height):
        wanted = [*(subject.marked.arc if subject.marked else ()), *centre]
        nearest = [name for name in _by_nearness(subject.edges, wanted, pairs) if name in shown]
        shown = _as_many_as_fit(subject, nearest or list(shown), width, height)
    airy = Layout(subject, shown, width, airy=True)
    return (airy if airy.fits(height) else Layout(subject, shown, width)).draw()


def _as_many_as_fit(subject: Subject, names: Sequence[str], width: int, height: int) -> set[str]:
    shown: set[str] = set()
    for name in names[: 2 * height]:
        if Layout(subject, shown | {name}, width).fits(height):
            shown.add(name)
    return shown


def _by_nearness(edges: Iterable[Edge], centre: Sequence[str], pairs: Sequence[Arc]) -> list[str]:
    """The centre, the shortest route between each pair, then outwards, stronger edges first."""
    links: _Links = defaultdict(list)
    for edge in sorted(edges, key=lambda each: -each.strength):
        links[edge.cause].append(edge.effect)
        links[edge.effect].append(edge.cause)
    between = [name for cause, effect in pairs for name in _route(links, cause, effect)]
    return list(_spread(links, [*centre, *between]))


def _spread(links: _Links, starts: Iterable[str]) -> dict[str, str | None]:
    """What can be reached, breadth first, each with the name that it was reached from."""
    reached: dict[str, str | None] = dict.fromkeys(starts)
    frontier = list(reached)
    for name in frontier:
        for other in links[name]:
            if other not in reached:
                reached[other] = name
                frontier.append(other)
    return reached


def _route(links: _Links, start: str, end: str) -> list[str]:
    reached = _spread(links, [end])
    route = [start]
    while (following := reached.get(route[-1])) is not None:
        route.append(following)
    return route
