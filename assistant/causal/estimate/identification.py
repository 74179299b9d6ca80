"""What must be held fixed for a comparison to show the effect of an intervention."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from assistant.causal.direction.routes import Path, Routes, stops
from assistant.model.constraints import Arc
from assistant.model.study import Evidence

_MOST_OPEN_NEIGHBOURS = 5
_MOST_FRONT_DOOR_CANDIDATES = 12


@dataclass(frozen=True)
class Door:
    held: tuple[str, ...] = ()
    through: tuple[str, ...] = ()
    """If any, the effect is traced through these intermediates, by the front door."""


def background(
    evidence: Evidence, routes: Routes, cause: str, effect: str, parents: Iterable[str]
) -> tuple[str, ...]:
    """The cause's parents, which close every back door, and the effect's other causes, which
    sharpen the comparison and cover for a parent that the graph missed."""
    held = [name for name in parents if name != effect]
    downstream = routes.possible_descendants(cause, avoiding=held)
    if effect not in routes.ancestors(cause):
        held += [
            name
            for name in routes.firm_parents(effect)
            if name not in (cause, *held, *downstream)
            and (cause, name) not in evidence.constraints.before
            and _is_well_filled(evidence, name, (cause, effect))
        ]
    return tuple(held)


def assumed_parents(routes: Routes, cause: str, path: Path) -> tuple[str, ...]:
    """The cause's parents as drawn, unless the path from it needs an open edge turned round."""
    as_drawn = all(edge.cause == name for edge, name in zip(path, stops(cause, path), strict=False))
    drawn = [name for name in routes.open_neighbours(cause) if name in routes.graph.parents(cause)]
    return (*routes.firm_parents(cause), *(drawn if as_drawn else ()))


def possible_parents(routes: Routes, cause: str) -> Iterator[tuple[str, ...]]:
    """Each set of parents that directing the open edges can give without a new collider."""
    firm = routes.firm_parents(cause)
    neighbours = routes.open_neighbours(cause)[:_MOST_OPEN_NEIGHBOURS]
    for count in range(len(neighbours) + 1):
        for chosen in combinations(neighbours, count):
            pairs = [*combinations(chosen, 2), *((one, other) for one in chosen for other in firm)]
            if all(routes.graph.between(*pair) for pair in pairs):
                yield (*firm, *chosen)


def identify(
    evidence: Evidence, routes: Routes, cause: str, effect: str, parents: Iterable[str]
) -> Door | None:
    """None where a hidden cause that the expert stated leaves no way to tell the effect."""
    parents = tuple(parents)
    held = background(evidence, routes, cause, effect, parents)
    nodes = set(evidence.graph.nodes) - evidence.constraints.randomised
    hidden = sorted(pair for pair in evidence.constraints.confounded if nodes.issuperset(pair))
    if not hidden:
        return Door(held)
    return _identify_with_hidden(_directed(routes, cause, parents), hidden, cause, effect, held)


def _is_well_filled(evidence: Evidence, name: str, pair: Arc) -> bool:
    rows = evidence.table.complete_rows(pair)
    return bool((rows & evidence.table.complete_rows([name])).sum() >= 0.75 * rows.sum())


def _directed(routes: Routes, cause: str, parents: tuple[str, ...]) -> list[Arc]:
    """The graph as a DAG in which the cause has these parents, and all else that may be
    downstream of it is so."""
    downstream = {cause, *routes.possible_descendants(cause, avoiding=parents)}
    arcs = []
    for edge in routes.graph.edges:
        leads_in = edge.effect == cause and edge.cause not in parents
        leads_out = edge.cause in downstream and edge.effect not in downstream
        turned = not edge.basis.is_firm and (leads_in or leads_out)
        arcs.append((edge.effect, edge.cause) if turned else edge.arc)
    return arcs


def _identify_with_hidden(
    arcs: list[Arc], hidden: list[Arc], cause: str, effect: str, preferred: tuple[str, ...]
) -> Door | None:
    import pyagrum

    names = sorted({cause, effect, *preferred, *(name for arc in arcs + hidden for name in arc)})
    node = {name: index for index, name in enumerate(names)}
    dag = pyagrum.DAG()
    dag.addNodes(len(names))
    for tail, head in arcs:
        if not dag.hasDirectedPath(node[head], node[tail]):
            dag.addArc(node[tail], node[head])
    for pair in hidden:
        latent = dag.addNode()
        for name in pair:
            dag.addArc(latent, node[name])

    def named(nodes: Iterable[int]) -> tuple[str, ...]:
        return tuple(names[index] for index in sorted(nodes) if index < len(names))

    x, y, doors = node[cause], node[effect], pyagrum.DoorCriteria
    # If any set closes the back doors then all the ancestors do, so no search is needed.
    ancestors = (dag.ancestors(x) | dag.ancestors(y)) - dag.descendants(x) - {x, y}
    for held in (preferred, named(ancestors)):
        if doors.satisfiesBackdoorCriterion(dag, x, y, {node[name] for name in held}):
            return Door(held)
    between = sorted(dag.descendants(x) & dag.ancestors(y))[:_MOST_FRONT_DOOR_CANDIDATES]
    for count in (1, 2, 3):
        for through in combinations(between, count):
            if doors.satisfiesFrontdoorCriterion(dag, x, y, set(through)):
                return Door(through=named(through))
    return None
