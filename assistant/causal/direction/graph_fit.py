"""Whether a learned graph fits the data well enough for its own arrows to be believed.

Measurements with hidden causes and near copies give crowded graphs, which imply few independences,
and break many of those. Such a graph's arrows are only leanings, however often they recur.
"""

import random
from collections.abc import Collection
from itertools import combinations

from assistant.causal.direction.witnesses import CLEAR, is_relayed
from assistant.model.constraints import Arc, Basis
from assistant.model.graph import Direction, Edge, EssentialGraph, Ground
from assistant.model.table import Kind, Table
from assistant.stats.correlations import NEAR_COPY, correlations
from assistant.stats.link_test import measure_link
from assistant.stats.reachability import reachable, successors

FEWEST_TO_TEST = 800
"""Cases: with fewer, a faint link (0.1) that the graph lacks would often go unseen."""
_FAINT = 0.1
_TESTS_PER_EDGE = 2
_MOST_EDGES = 2.25
"""For each attribute."""
_MOST_BROKEN = 0.03
_MOST_TESTS = 300


def graph_fits(graph: EssentialGraph, table: Table, fixed: Collection[str]) -> bool:
    """It is sparse, points no arrow into what looks `fixed`, and its independences hold."""
    nodes, edges = sorted(graph.nodes), len(graph.edges)
    apart = len(nodes) * (len(nodes) - 1) // 2 - edges
    if table.rows < FEWEST_TO_TEST or apart < _TESTS_PER_EDGE * edges:
        return False
    if edges > _MOST_EDGES * len(nodes):
        return False
    by_data = (edge for edge in graph.edges if edge.basis in (Basis.DATA, Basis.IMPLIED))
    if any(edge.effect in fixed and edge.cause not in fixed for edge in by_data):
        return False
    every = correlations(table)
    parents = successors((edge.effect, edge.cause) for edge in graph.edges)
    pairs = [pair for pair in combinations(nodes, 2) if not graph.between(*pair)]
    pairs = random.Random(0).sample(pairs, min(len(pairs), _MOST_TESTS))
    broken = 0
    for one, other in pairs:
        # An attribute is independent of all but its descendants, given its parents.
        later = one if other in reachable(parents, one) else other
        given = parents.get(later, ())
        strength, p_value = every.partial(one, other, given)
        if p_value < CLEAR and strength > _FAINT:  # the quick screen knows nothing of interactions
            link = measure_link(table, one, other, given, straight=True)
            broken += link.p_value < CLEAR and link.strength > _FAINT
            if broken > _MOST_BROKEN * len(pairs):
                return False
    return True


def graph_directions(graph: EssentialGraph, table: Table) -> list[Direction]:
    """For a graph that fits: its colliders whose arms are both plain to see, and the arrows that
    follow from those and from firm knowledge. A faint arm may be two effects that nearly cancel."""
    every = correlations(table)

    def is_plain(arc: Arc) -> bool:
        return every.p_value(*arc) < CLEAR

    def are_copies(edge: Edge) -> bool:
        """Of two near copies, the learner may take the better measure for the cause."""
        are_numbers = all(table[name].kind is Kind.NUMBER for name in edge.arc)
        if not are_numbers or abs(every.between(*edge.arc)) < NEAR_COPY:
            return False
        sources = graph.parents(edge.cause)
        return edge.basis is Basis.IMPLIED and not any(
            is_relayed(table, n, *edge.arc) for n in sources
        )

    edges = sorted(graph.edges, key=lambda edge: (-edge.strength, edge.arc))
    edges = [e for e in edges if not 0 < e.cases < FEWEST_TO_TEST and not are_copies(e)]
    found = {
        edge.arc: _direction(edge, Ground.COLLIDER, arms)
        for edge in edges
        if edge.basis is Basis.DATA
        and is_plain(edge.arc)
        and (arms := list(filter(is_plain, edge.witnesses)))
    }
    known = {edge.arc for edge in graph.edges if edge.basis in (Basis.TIME, Basis.EXPERT)}
    waiting = [edge for edge in edges if edge.basis is Basis.IMPLIED]
    while ready := [e for e in waiting if all(a in found or a in known for a in e.witnesses)]:
        found |= {edge.arc: _direction(edge, Ground.IMPLIED, edge.witnesses) for edge in ready}
        waiting = [edge for edge in waiting if edge.arc not in found]
    return list(found.values())


def _direction(edge: Edge, ground: Ground, arcs: Collection[Arc]) -> Direction:
    others = dict.fromkeys(name for arc in arcs for name in arc if name not in edge.arc)
    return Direction(*edge.arc, ground, tuple(others))
