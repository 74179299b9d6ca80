"""Interventions on the PRM's tables, by pyAgrum. For categories only: bins would blur numbers."""

from collections.abc import Mapping

from assistant.causal.direction.routes import Routes
from assistant.model.explanations import Chances
from assistant.model.graph import EssentialGraph
from assistant.model.study import Evidence
from assistant.model.table import Kind

_MOST_ATTRIBUTES = 25
"""Exact inference holds the interpreter, so it is kept to networks on which it is instant."""


def chances(evidence: Evidence, effect: str, settings: Mapping[str, str]) -> Chances | None:
    """The effect's distribution when these causes are set; None where the tables cannot tell."""
    names = _upstream(evidence.graph, effect, settings)
    edges = tuple(e for e in evidence.graph.edges if e.effect in names and e.effect not in settings)
    if (
        len(names) > _MOST_ATTRIBUTES
        or not names.issuperset(settings)
        or any(evidence.table[name].kind is Kind.NUMBER for name in names)
        or any(names.issuperset(pair) for pair in evidence.constraints.confounded)
        or not all(Routes(evidence.graph).firm(name, effect) for name in settings)
    ):
        return None

    import pyagrum

    from assistant.learning import fit_network

    # With the arcs into the causes cut, to observe them is to set them.
    nodes = tuple(sorted(names))
    network = fit_network(evidence.table.select(nodes), EssentialGraph(nodes, edges))
    if any(level not in network.bins[name].labels for name, level in settings.items()):
        return None
    inference = pyagrum.LazyPropagation(network.net)
    for name, level in settings.items():
        inference.addEvidence(network.variables[name], network.bins[name].labels.index(level))
    shares = inference.posterior(network.variables[effect]).tolist()
    return Chances(effect, tuple(zip(network.bins[effect].labels, shares, strict=True)))


def _upstream(graph: EssentialGraph, effect: str, settings: Mapping[str, str]) -> set[str]:
    names, waiting = {effect}, [effect]
    while waiting:
        parents = set(graph.parents(waiting.pop())) - names
        names |= parents
        waiting += parents - settings.keys()
    return names
