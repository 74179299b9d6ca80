"""What exported graphs and models say about themselves."""

from assistant.model.constraints import Basis
from assistant.model.graph import EssentialGraph
from assistant.wording.short_labels import BASIS_NAMES

LINE_KEY = {
    Basis.DATA: "firm direction",
    Basis.ASSUMED: BASIS_NAMES[Basis.ASSUMED],
    Basis.OPEN: BASIS_NAMES[Basis.OPEN],
}
BOX_KEY = ("supposed cause", "supposed effect")
PATH_KEY = "path behind a finding"


def is_dag(graph: EssentialGraph) -> bool:
    return all(edge.basis.is_firm for edge in graph.edges)


def graph_kind(graph: EssentialGraph) -> str:
    if is_dag(graph):
        return "Essential graph, fully directed (a DAG): no direction is left open."
    return "Essential graph, partly directed: an open or assumed link could run either way."


def model_kind(graph: EssentialGraph) -> list[str]:
    """A model needs a direction for every edge, so it says which of them are not findings."""
    loose = [f"{edge.cause} -> {edge.effect}" for edge in graph.edges if not edge.basis.is_firm]
    if not loose:
        return ["This model is a DAG, and no direction in it is left open."]
    return [
        "This model is one DAG of a partly directed graph. These arcs could run the other way:",
        *loose,
    ]
