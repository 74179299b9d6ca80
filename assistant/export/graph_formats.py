"""The essential graph for other tools: Graphviz and DAGitty."""

from assistant.export.latent_nodes import hidden_causes
from assistant.export.safe_names import label, respelt
from assistant.model.constraints import Basis
from assistant.model.graph import Edge
from assistant.model.study import Study
from assistant.wording.legends import graph_kind, is_dag
from assistant.wording.short_labels import class_title

_DOT_STYLE = {
    Basis.OPEN: ", dir=none, style=dashed",
    Basis.ASSUMED: ", style=dashed, arrowhead=empty",
}


def graph_dot(study: Study) -> str:
    graph = study.evidence.graph
    hidden = hidden_causes(study)
    node = respelt(study.schema.position, label, hidden)
    asked = {name for pair in study.evidence.pairs for name in pair}
    lines = [f"label={_dot(graph_kind(graph))};", "node [shape=box, style=rounded];"]
    for position, each in enumerate(study.schema.classes):
        lines += [f"subgraph cluster_{position} {{", f"  label={_dot(class_title(each))};"]
        lines += [
            f"  {_dot(node[name])}{' [penwidth=2]' if name in asked else ''};"
            for name in each.attributes
        ]
        lines.append("}")
    lines += [
        f"{_dot(node[edge.cause])} -> {_dot(node[edge.effect])} [{_dot_traits(study, edge)}];"
        for edge in graph.edges
    ]
    for name, pair in hidden.items():
        lines.append(f"{_dot(name)} [shape=ellipse, style=dotted, latent=true];")
        lines += [f"{_dot(name)} -> {_dot(node[end])} [basis={Basis.EXPERT}];" for end in pair]
    return _block("digraph study", lines)


def _dot_traits(study: Study, edge: Edge) -> str:
    presence = study.evidence.resampling.presence.get(edge.arc)
    confidence = "" if presence is None else f", confidence={presence:.2f}"
    return f"basis={edge.basis}{confidence}{_DOT_STYLE.get(edge.basis, '')}"


def _dot(text: str) -> str:
    """Graphviz reads backslash codes and HTML entities even inside quotes."""
    return _quoted(label(text).replace("\\", "\\\\").replace("&", "&amp;"))


def graph_dagitty(study: Study) -> str:
    """DAGitty would find adjustment sets from any arrow, so an assumed one is left undirected."""
    evidence, hidden = study.evidence, hidden_causes(study)
    # Its syntax has no way to end a name with a backslash, and keeps "graph" for options.
    spelt = respelt(
        evidence.table.names, lambda name: label(name).replace("\\", "/"), ["graph", *hidden]
    )
    node = {name: _quoted(spelling) for name, spelling in spelt.items()}
    roles = dict.fromkeys(evidence.plan.selected_on, "selected,")
    roles |= {effect: "outcome," for _, effect in evidence.pairs}
    roles |= {cause: "exposure," for cause, _ in evidence.pairs}
    lines = [
        f'{node[name]} [{roles.get(name, "")}pos="{column},{row - len(each.attributes) / 2:g}"]'
        for column, each in enumerate(study.schema.classes)
        for row, name in enumerate(each.attributes)
    ]
    lines += [
        f"{node[edge.cause]} {'->' if edge.basis.is_firm else '--'} {node[edge.effect]}"
        for edge in evidence.graph.edges
    ]
    # Not "<->", which DAGitty loses where another edge joins the same pair.
    for row, (name, pair) in enumerate(hidden.items()):
        lines.append(f'{_quoted(name)} [latent,pos="-1,{row - len(hidden) / 2:g}"]')
        lines += [f"{_quoted(name)} -> {node[end]}" for end in pair]
    return _block("dag" if is_dag(evidence.graph) else "pdag", lines)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'


def _block(opening: str, lines: list[str]) -> str:
    return "".join([f"{opening} {{\n", *(f"  {line}\n" for line in lines), "}\n"])
