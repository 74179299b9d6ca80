"""The checked facts of a transcript, which make it a test."""

from assistant.model.graph import Edge
from assistant.model.study import Study
from assistant.wording import printable


def facts_of(study: Study) -> list[str]:
    verdict = [_verdict(study)] if study.verdict else []
    return verdict + sorted(_edge(edge) for edge in study.evidence.graph.edges)


def checked(fact: str, study: Study) -> str:
    """The fact if it holds, and otherwise what holds in its place."""
    kind, _, claim = fact.partition(": ")
    if kind == "verdict":
        return _verdict(study)
    graph = study.evidence.graph
    names = {_tidy(name): name for name in graph.nodes}
    one, _, other = claim.replace(" -- ", " -> ").partition(" -> ")
    other = other if other in names else other.rpartition(" (")[0]
    if kind not in ("edge", "no edge") or one not in names or other not in names:
        return f"unknown: {fact.removeprefix('unknown: ')}"
    edge = graph.between(names[one], names[other])
    if edge is None:
        return f"no edge: {one} -- {other}"
    return fact if fact == _edge(edge).rpartition(" (")[0] else _edge(edge)


def _verdict(study: Study) -> str:
    return f"verdict: {study.verdict or 'none'}"


def _edge(edge: Edge) -> str:
    return _tidy(f"edge: {edge.cause} -> {edge.effect} ({edge.basis})")


def _tidy(text: str) -> str:
    return " ".join(printable(text).split())
