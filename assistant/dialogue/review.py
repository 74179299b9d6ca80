"""Step 4 of the paper: what an answer changed, and where the data speak against it."""

from collections.abc import Iterator

from assistant.dialogue.enrich import Layout
from assistant.model.constraints import Basis
from assistant.model.graph import Edge, EssentialGraph
from assistant.model.replies.talk import Changes, Move, Notice, Topic
from assistant.model.schema import Schema, SchemaClass

CLEAR_LINK = 5.0
"""A loss of score (a log Bayes factor) from which removing an edge is worth a remark."""


def changes(
    old: EssentialGraph,
    new: EssentialGraph,
    stacks: tuple[Schema, Schema],
    spoken_of: frozenset[frozenset[str]],
) -> Changes:
    """Leaves out the edges that the answer itself was about, and those of dropped attributes."""
    added, turned, settled, opened = [], [], [], []
    for edge in new.edges:
        was = old.between(*edge.arc)
        if frozenset(edge.arc) in spoken_of:
            continue
        if was is None:
            added.append(edge)
        elif was.basis.is_firm and not edge.basis.is_firm:
            opened.append(edge)
        elif edge.basis.is_firm and not was.basis.is_firm:
            settled.append(edge)
        elif was.arc != edge.arc and edge.basis is not Basis.OPEN:
            turned.append(edge)
    lost = [
        edge
        for edge in old.edges
        if not new.between(*edge.arc)
        and frozenset(edge.arc) not in spoken_of
        and set(edge.arc) <= set(new.nodes)
    ]
    return Changes(tuple(_moves(*stacks)), *map(tuple, (added, lost, turned, settled, opened)))


def objections(old: EssentialGraph, new: EssentialGraph, layout: Layout) -> Iterator[Notice]:
    """Where the graph as it was spoke against what the expert has just said."""
    constraints = layout.constraints
    for edge in old.edges:
        backwards = edge.effect, edge.cause
        if edge.arc in constraints.forbidden and backwards in constraints.forbidden:
            if edge.strength >= CLEAR_LINK:
                yield Notice(Topic.AGAINST_LINK, edge.arc)
        elif edge.basis is Basis.DATA and (
            edge.arc in constraints.forbidden
            or backwards in constraints.required
            or backwards in constraints.before
        ):
            yield Notice(Topic.AGAINST_DIRECTION, edge.arc)
    for edge in new.edges:
        was = old.between(*edge.arc)
        if _is_unbacked(edge) and edge.arc in constraints.required and not _is_unbacked(was):
            yield Notice(Topic.UNBACKED, edge.arc)


def overruled(old: EssentialGraph, new: EssentialGraph, layout: Layout) -> Iterator[Notice]:
    """The new edges that the data point against the assumed order of classes."""
    rank = layout.schema.position
    known = {edge.arc for edge in old.edges}
    against = [
        edge
        for edge in new.edges
        if rank[edge.cause] > rank[edge.effect] and edge.basis.is_firm and edge.arc not in known
    ]
    if against:
        yield Notice(
            Topic.DATA_OVERRULED, tuple(f"{each.cause} → {each.effect}" for each in against)
        )


def _is_unbacked(edge: Edge | None) -> bool:
    return edge is not None and edge.strength <= 0


def _moves(old: Schema, new: Schema) -> Iterator[Move]:
    def label(each: SchemaClass) -> tuple[object, ...]:
        return each.step, each.role, each.depth

    old_labels = {label(each) for each in old.classes}
    for each in new.classes:
        for name in each.attributes:
            if name in old.position and label(old.classes[old.position[name]]) != label(each):
                yield Move(
                    name, each, class_is_new=each.depth > 0 and label(each) not in old_labels
                )
