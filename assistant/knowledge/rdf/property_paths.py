"""Paths from the unit of analysis, and what lies at their ends.

A *way* is a property, followed forwards or backwards. A *hop* is a way with the qualifiers that
pick some of the nodes it leads to. A *reach* is the nodes that some hops lead to, for each row.
A *trail* is a reach and one more hop, which ends in values: the makings of an attribute.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from assistant.knowledge.rdf.merged_graph import Edges
from assistant.knowledge.store.integer_sets import Index, changes, ranges
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.rdf_terms import Term

FEW_UNITS = 10
"""Below this, statistics cannot tell a shared part from a category, or a constant from chance."""
OPTIONAL = 0.6
"""What at most this share of the units have says something by being there. More leaves gaps."""


class Way(NamedTuple):
    """A property and the direction in which it is followed."""

    predicate: Term
    backward: bool = False

    def __str__(self) -> str:
        return "^" * self.backward + self.predicate


@dataclass(frozen=True)
class Qualifier:
    """Keeps the nodes from which a chain of properties leads to one of some values."""

    via: tuple[Term, ...]
    """Empty for the node's own IRI."""
    values: tuple[Term, ...]
    term: Term | None
    """What the nodes are called. None keeps the other nodes, those with none of the values."""
    onward: int | None = None
    """Instead of values: how many times in a row, at most, the one property can be followed."""
    by_pattern: bool = False
    """The values are patterns that the text must match or, after a !, must not."""

    def __str__(self) -> str:
        return f"[{'/'.join(self.via)} {self.term or 'other'}]"


@dataclass(frozen=True)
class Hop:
    """One link of a path, and which of the nodes at its end are kept."""

    way: Way | None
    """None for no move: the start of a path, at the unit or at the records that make it up."""
    alternatives: tuple[Way, ...] = ()
    """All the links that are followed, where the ontology makes several mean the same."""
    qualifiers: tuple[Qualifier, ...] = ()

    def __str__(self) -> str:
        return str(self.way or "") + "".join(map(str, self.qualifiers))


@dataclass(eq=False)
class Reach:
    """The nodes at the end of a path, as distinct pairs of a row and a node, sorted by row."""

    hop: Hop
    parent: "Reach | None"
    rows: Codes
    nodes: Codes
    pooled: bool = False
    """Several of the parent's nodes lead to the same node, as films do to a director."""
    classes: tuple[Term, ...] = ()
    label: Term | None = None
    """The label that all the nodes have."""
    bears_values: bool = False
    """The nodes only carry a value, as an observation or a quantity does."""
    value: Term | None = None
    """The property whose number each node stands for, if all with that number link to one node."""
    is_bare: bool = False
    """Nothing is said of the nodes but their classes and labels."""
    also_from: list["Reach"] = field(default_factory=list)
    """The other reaches that link to the same nodes."""

    @cached_property
    def _numbered(self) -> tuple[Codes, Index]:
        return np.unique(self.nodes, return_inverse=True)

    @property
    def members(self) -> Codes:
        """The distinct nodes, sorted. The sources of edges are positions in it."""
        return self._numbered[0]

    @cached_property
    def count(self) -> int:
        return int(changes(self.rows).sum())

    @property
    def is_shared(self) -> bool:
        if self.value and self.parent:
            return self.parent.is_shared
        return self.pooled or len(self.members) < 0.9 * len(self.nodes)

    @property
    def owner(self) -> "Reach":
        """The nodes that its values belong to. Sharing a node for 5 kg is sharing nothing."""
        return self.parent if self.value and self.parent else self

    @cached_property
    def is_list(self) -> bool:
        return is_list(self.rows)

    @cached_property
    def is_outside(self) -> bool:
        """Whether the path passes through a thing that units share and that is no part of them."""
        beyond = self.parent is not None and self.parent.is_outside
        return beyond or (self.pooled and not self.hop.qualifiers)

    @cached_property
    def is_remote(self) -> bool:
        """Whether the path passes through a list of shared things, like a film's actors."""
        beyond = self.parent is not None and self.parent.is_remote
        return beyond or (self.pooled and self.is_list)

    @property
    def is_single(self) -> bool:
        """Whether a unit has at most one of the nodes, and has it to itself."""
        return not (self.is_list or self.is_shared or self.is_outside)

    def lineage(self) -> Iterator["Reach"]:
        """Itself, then back to the start."""
        reach: Reach | None = self
        while reach:
            yield reach
            reach = reach.parent

    def fan_out(self, edges: Edges) -> Index:
        """How many edges leave each pair."""
        return np.bincount(edges.sources, minlength=len(self.members))[self._numbered[1]]

    def follow(self, edges: Edges) -> tuple[Index, Codes]:
        """For each edge from each pair, the pair's position and the target."""
        counts = np.bincount(edges.sources, minlength=len(self.members))
        starts, at = np.cumsum(counts) - counts, self._numbered[1]
        pairs, found = ranges(starts[at], counts[at])
        return pairs, edges.targets[found]


@dataclass(frozen=True, eq=False)
class Trail:
    """The values at the end of a path: one entry for each row, holder and value, sorted by row."""

    reach: Reach
    hop: Hop
    rows: Codes
    holders: Codes
    """The node that has the value."""
    values: Codes
    are_parts: bool = False
    """The values are nodes of the holder's own, which can only be counted."""
    classes: tuple[Term, ...] = ()
    """The classes that the values have in common."""

    @property
    def predicate(self) -> Term:
        assert self.hop.way is not None
        return self.hop.way.predicate

    @cached_property
    def hops(self) -> tuple[Hop, ...]:
        return (*reversed([each.hop for each in self.reach.lineage()]), self.hop)

    @cached_property
    def key(self) -> str:
        return "/".join(filter(None, map(str, self.hops)))

    @cached_property
    def count(self) -> int:
        return int(changes(self.rows).sum())


def is_list(rows: Index) -> bool:
    """Whether it is usual, and no mere accident, for a row to have several entries."""
    sizes = np.bincount(rows)
    return bool((sizes > 1).sum() > 0.2 * (sizes > 0).sum())


def enough(units: int) -> float:
    """How many units must have a value for an attribute to be of use."""
    return max(min(10, units / 2), min(0.1 * units, 100))
