"""What a knowledge base offers to a study, seen from one unit of analysis."""

from dataclasses import dataclass, field
from functools import cached_property

from assistant.model.acts import Act
from assistant.model.replies.reply import Reply
from assistant.model.schema import Role
from assistant.model.table import Kind, Table


@dataclass(frozen=True)
class Attribute:
    """A path from the unit of analysis to a value."""

    name: str
    """Short, unique in its survey, and typeable."""
    key: str
    """The path spelt with full IRIs: the same in every run, whatever the attribute is called."""
    path: str
    """The path in words."""
    kind: Kind
    count: int
    """The units that have a value."""
    iris: tuple[str, ...] = ()
    """The ontology's own terms that identify it, the most telling first."""
    mean: float | None = None
    levels: tuple[tuple[str, int], ...] = ()
    step: str | None = None
    role: Role = Role.EXPLAINING
    """The class that its place in the ontology suggests: consequence for an observation."""
    hops: int = 1
    set_aside: Reply | None = None
    """Why it is not useful; None for a useful attribute."""
    remarks: tuple[Reply, ...] = ()
    """What the expert should know of its values: currencies left out, zeros like gaps."""
    readings: tuple[Act, ...] = ()
    """Where its notation is ambiguous, the edits among which the expert must choose."""


@dataclass(frozen=True)
class Entity:
    """Something that the expert can name: an attribute, a property, a class, a step."""

    name: str
    """Unique in its survey."""
    aliases: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    """What it stands for, useful or not. Empty if it cannot be reached from this unit."""


@dataclass(frozen=True)
class Unit:
    name: str
    count: int
    labels: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """An IRI or key for each row of the table."""
    names: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """What each row is called, where the graph says."""


@dataclass(frozen=True)
class Recipe:
    """What the expert has said about how the graph is to be read."""

    focus: tuple[str, ...] = ()
    """Entity names in the question at hand. They steer the choice of the unit."""
    wanted: tuple[str, ...] = ()
    """Names that the expert asked for. A copy or a total among them is not set aside."""
    edits: tuple[Act, ...] = ()
    """Acts of the kinds in `acts.EDITS`, in the order said, less those that read a file."""
    reads: tuple[Act, ...] = ()


@dataclass(frozen=True, eq=False)
class Survey:
    unit: Unit
    attributes: tuple[Attribute, ...]
    """Useful or set aside, the nearest to the unit first."""
    entities: tuple[Entity, ...]
    """Every name in the knowledge base that can be typed, each attribute among them."""
    table: Table
    """A column for each attribute that has values, also those set aside where that makes sense."""
    steps: tuple[str, ...] = ()
    """In time order, as far as there is one."""
    precedes: frozenset[tuple[str, str]] = frozenset()
    """The pairs of steps whose order is firm, transitively closed."""
    other_units: tuple[Unit, ...] = ()
    remarks: tuple[Reply, ...] = ()
    """About the survey as a whole: a sample was taken, instances disagree on the order."""
    refused: tuple[tuple[Act, Reply], ...] = ()
    """The recipe's edits that could not be carried out, with the reason."""
    outcome: tuple[Reply, ...] = ()
    """What the last edit that was carried out did."""

    @cached_property
    def attribute(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in self.attributes}

    @cached_property
    def entity(self) -> dict[str, Entity]:
        return {entity.name: entity for entity in self.entities}

    @cached_property
    def useful(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.attributes if each.set_aside is None)
