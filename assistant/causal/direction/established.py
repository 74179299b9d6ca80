"""Decides which arrows of a learned graph have an established direction."""

from dataclasses import replace

from assistant.model.constraints import Basis, Constraints, Method
from assistant.model.graph import EssentialGraph
from assistant.model.table import Table


def establish(
    graph: EssentialGraph, table: Table, constraints: Constraints, method: Method = Method.ORDER
) -> EssentialGraph:
    """The same links, with basis `open` for each arrow whose direction is only a leaning."""
    if method is Method.PAPER:
        return graph
    edges = tuple(
        replace(edge, basis=Basis.OPEN)
        if edge.basis in (Basis.DATA, Basis.IMPLIED) and edge.effect in constraints.presumed_fixed
        else edge
        for edge in graph.edges
    )
    return replace(graph, edges=edges)
