"""Estimating an effect in spite of a hidden cause that the expert has stated (Pearl, 2009, 3.3)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations

from assistant.causal.direction.routes import Routes
from assistant.causal.estimate.contrasts import effect_size
from assistant.causal.estimate.estimator import Fit, Specification, fit
from assistant.model.constraints import Arc
from assistant.model.replies.findings import EffectSize
from assistant.model.study import Evidence
from assistant.model.table import Column, Kind, Scale

_MOST_FRONT_DOOR_CANDIDATES = 12


@dataclass(frozen=True)
class Door:
    held: tuple[str, ...] = ()
    through: tuple[str, ...] = ()
    """If any, the effect is traced through these intermediates, by the front door."""


def identify(
    evidence: Evidence, routes: Routes, cause: str, effect: str, held: tuple[str, ...]
) -> Door | None:
    """`held` if that will do. None where a hidden cause leaves no way to tell the effect."""
    nodes = set(evidence.graph.nodes) - evidence.constraints.randomised
    hidden = sorted(pair for pair in evidence.constraints.confounded if nodes.issuperset(pair))
    if not hidden or cause not in nodes:
        return Door(held)
    return _identify_with_hidden(_directed(routes, cause, held), hidden, cause, effect, held)


def front_door_size(
    plain: Fit, through: tuple[str, ...], start: float, end: float
) -> EffectSize | None:
    """The cause's effect on what the intermediates contribute, with the error of both stages."""
    table, spec = plain.table, plain.spec
    rows = table.complete_rows((spec.cause, spec.effect, *through))
    second = replace(spec, cause=through[0], also_set=through[1:], adjust_for=(spec.cause,))
    onward = fit(table, replace(second, rows=rows, cause_scale=None, curved=None))
    if onward is None:
        return None
    carried = Column("", Kind.NUMBER, onward.sample.spread_out(onward.contribution()))
    first = Specification(spec.cause, "", rows=rows, cause_scale=spec.cause_scale)
    inward = fit(
        replace(table, columns=(*table.columns, carried)), replace(first, effect_scale=Scale.RAW)
    )
    if inward is None:
        return None
    change = inward.change(start, end)
    later = onward.weighted_contribution(change.weights[onward.sample.rows])
    return effect_size(plain, start, end, change + later - later.value)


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
