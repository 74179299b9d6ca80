"""Answers "what experiment should I run?"."""

from assistant.causal.direction.routes import Routes
from assistant.causal.verdict.verdict_rule import Appraiser
from assistant.model.constraints import Arc
from assistant.model.graph import Edge, EssentialGraph
from assistant.model.replies.explanations import Experiment


def best_experiment(appraiser: Appraiser) -> Experiment:
    """Setting an attribute at random directs every edge at it, and those that follow from them."""
    graph, pairs = appraiser.evidence.graph, appraiser.evidence.pairs
    undirected = [edge for edge in graph.edges if not edge.basis.is_firm]
    unsettled = tuple(pair for pair in pairs if not appraiser.directions.between(*pair))
    relevant = [edge for edge in undirected if _is_on_the_way(appraiser.routes, edge, unsettled)]
    if pairs and not relevant:
        return _direct_test(appraiser)
    relevant = relevant or undirected
    if not relevant:
        return Experiment(None)
    causes = {cause for cause, _ in pairs}
    candidates = sorted({name for edge in relevant for name in edge.arc})
    settled = {name: len(_settled_by(graph, name) & set(relevant)) for name in candidates}
    best = max(candidates, key=lambda name: (settled[name], name in causes))
    return Experiment(best, appraiser.routes.open_neighbours(best), settled[best], len(relevant))


def _is_on_the_way(routes: Routes, edge: Edge, pairs: tuple[Arc, ...]) -> bool:
    """Whether it lies on a possible path of one of the pairs."""
    for cause, effect in pairs:
        if not routes.possible(cause, effect):
            continue
        for near, far in (edge.arc, edge.arc[::-1]):
            before = {cause, *routes.possible_descendants(cause, avoiding=[far, effect])}
            after = {far, *routes.possible_descendants(far, avoiding=[near, cause])}
            if near in before and far != cause and effect in after:
                return True
    return False


def _direct_test(appraiser: Appraiser) -> Experiment:
    """With no direction open, an experiment still rules out hidden causes."""
    pairs, randomised = appraiser.evidence.pairs, appraiser.evidence.constraints.randomised
    untested = [
        pair for pair in pairs if pair[0] not in randomised and not appraiser.directions.bar(*pair)
    ]
    if not untested:
        return Experiment(None)
    cause, _ = max(untested, key=lambda pair: bool(appraiser.routes.firm(*pair)))
    return Experiment(cause, tuple(effect for other, effect in pairs if other == cause))


def _settled_by(graph: EssentialGraph, name: str) -> set[Edge]:
    """If the graph as drawn is true: the open edges at `name`, and what Meek's rules add."""
    import pyagrum

    node = {each: index for index, each in enumerate(graph.nodes)}
    mixed = pyagrum.MixedGraph()
    mixed.addNodes(len(node))
    for edge in graph.edges:
        add = mixed.addArc if edge.basis.is_firm or name in edge.arc else mixed.addEdge
        add(node[edge.cause], node[edge.effect])
    closed = pyagrum.MeekRules().propagate(mixed)
    return {e for e in graph.edges if not closed.existsEdge(node[e.cause], node[e.effect])}
