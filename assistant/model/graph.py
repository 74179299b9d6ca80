"""A learned graph, and how well it stands up to resampling."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from assistant.model.constraints import Arc, Basis

CROWDED = 3
"""Edges for each attribute. So many are the mark of hidden causes, or of attributes that determine
one another; either makes arrows that resamples share and that mean nothing."""


class Ground(StrEnum):
    """The kinds of evidence that establish a direction."""

    TIME = "time"
    ORDER = "order"
    """The expert's order, edge or ban."""
    RANDOMISED = "randomised"
    SET = "set"
    FORMULA = "formula"
    DESIGN = "design"
    """The cause is balanced against the attributes named."""
    LADDER = "ladder"
    """The cause takes a few set values, whatever the value of the attribute named."""
    PAST = "past"
    LATER = "later"
    """The question itself takes the effect at a later moment than the cause."""
    WITNESS = "witness"
    """The attribute named goes with the effect and not with the cause."""
    RELAY = "relay"
    """The attribute named comes before the cause, and reaches the effect only through it."""
    COLLIDER = "collider"
    """In a graph that fits, the attributes named are other causes of the effect."""
    IMPLIED = "implied"
    """In a graph that fits, the reverse would clash with the arrows at the attributes named."""
    CHAIN = "chain"
    """Established arrows lead through the attributes named."""

    @property
    def basis(self) -> Basis:
        if self in (Ground.ORDER, Ground.RANDOMISED, Ground.SET, Ground.FORMULA):
            return Basis.EXPERT
        if self in (Ground.RELAY, Ground.IMPLIED, Ground.CHAIN):
            return Basis.IMPLIED
        return Basis.TIME if self in (Ground.TIME, Ground.LATER) else Basis.DATA


@dataclass(frozen=True)
class Direction:
    """What shows that, if one of the two affects the other, it is `cause` that affects `effect`."""

    cause: str
    effect: str
    ground: Ground
    names: tuple[str, ...] = ()
    lag: int = 0


@dataclass(frozen=True)
class Edge:
    cause: str
    effect: str
    basis: Basis
    cases: int = 0
    """The independent cases that stand behind it."""
    strength: float = 0.0
    """How much the score would lose without it. At most 0 for one that only the expert wants."""
    witnesses: tuple[Arc, ...] = ()
    """For DATA, the other arcs of its collider; for IMPLIED, the arcs that it follows from."""
    direction: Direction | None = None
    """The evidence for a direction that is established."""

    @property
    def arc(self) -> Arc:
        return self.cause, self.effect


@dataclass(frozen=True)
class EssentialGraph:
    """The edges always form a DAG. Those whose basis is not firm could point the other way."""

    nodes: tuple[str, ...] = ()
    edges: tuple[Edge, ...] = ()
    backdrop: frozenset[str] = frozenset()
    """Attributes that say which group a case belongs to, or when it was seen. Unless an arrow
    into one is firm, it is taken for a common cause, and never for a link in a chain."""

    @cached_property
    def _by_ends(self) -> dict[frozenset[str], Edge]:
        return {frozenset(edge.arc): edge for edge in self.edges}

    def between(self, one: str, other: str) -> Edge | None:
        return self._by_ends.get(frozenset((one, other)))

    def parents(self, name: str) -> tuple[str, ...]:
        return tuple(edge.cause for edge in self.edges if edge.effect == name)

    def children(self, name: str) -> tuple[str, ...]:
        return tuple(edge.effect for edge in self.edges if edge.cause == name)


@dataclass(frozen=True)
class Resampling:
    presence: Mapping[Arc, float] = field(default_factory=dict)
    """For each edge of the learned graph, how often the link is found again. The data speak
    here, also for an edge that the expert requires."""
    direction: Mapping[Arc, float] = field(default_factory=dict)
    """For each of those edges, how often it is firmly directed that way when it is found."""
