"""Step 3 of the paper: the other attributes, and the stack of classes that holds them all."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from assistant.dialogue.decisions import Decisions
from assistant.dialogue.identify import Identification
from assistant.dialogue.precedence import upstream_first, yielding
from assistant.model.constraints import Arc, Constraints
from assistant.model.schema import Role, Schema, SchemaClass
from assistant.stats.reachability import successors


class Place(NamedTuple):
    """Places sort as the stack does."""

    step: int
    """Attributes of no step come before all steps if explaining, and after them if not."""
    is_consequence: bool
    depth: int = 0


@dataclass(frozen=True)
class Layout:
    """The study's attributes and their classes, before the data have spoken."""

    decisions: Decisions
    found: Identification
    names: tuple[str, ...]
    constraints: Constraints
    schema: Schema
    looks_fixed: Mapping[str, str]
    """The attributes that are only presumed to be fixed from the start, each with the reason."""

    @property
    def is_narrowed(self) -> bool:
        return len(self.names) < len(self.decisions.candidates)

    def restacked(self, arcs: Collection[Arc]) -> Schema:
        """The stack in which no learned arc runs backwards: the data win over assumptions."""
        return _stack(self.decisions, self.found, self.names, self.constraints, arcs)

    @property
    def unplaced(self) -> tuple[str, ...]:
        decisions = self.decisions
        firm = decisions.firm
        done = {*self.found.attributes, *decisions.placed}
        done |= {*firm.placements, *firm.fixed, *firm.randomised}
        return tuple(name for name in self.names if name not in done)


def lay_out(
    decisions: Decisions,
    found: Identification,
    names: tuple[str, ...],
    fixed_candidates: Mapping[str, str],
) -> Layout:
    known = decisions.firm
    firm = known.constraints(names)
    schema = _stack(decisions, found, names, firm, ())
    # What the expert has said of an attribute outweighs what its name or a design suggests.
    spoken_for = {*known.fixed, *known.randomised, *decisions.not_fixed}
    spoken_for |= {later for _, later in (*known.order, *known.required)}
    spoken_for |= {name for name in known.placements if known.role_of(name) is Role.CONSEQUENCE}
    looks_fixed = {
        name: fixed_candidates[name]
        for name in names
        if name in fixed_candidates and name not in spoken_for
    }
    constraints = replace(
        firm,
        presumed_fixed=frozenset(looks_fixed),
        assumed_rank=schema.position,
        supposed=found.pairs,
    )
    return Layout(decisions, found, names, constraints, schema, looks_fixed)


def _stack(
    decisions: Decisions,
    found: Identification,
    names: tuple[str, ...],
    constraints: Constraints,
    learned: Collection[Arc],
) -> Schema:
    steps = decisions.survey.steps
    start = {name: _suggested_place(name, decisions, found) for name in names}
    level = {*constraints.required, *learned}
    # A reversal between two classes is met by a move; within one class it must split the two.
    splits = {
        arc
        for arc in decisions.firm.corrections.keys() & constraints.required
        if start[arc[0]] == start[arc[1]]
    }
    later = {*constraints.before, *splits}
    later |= yielding(found.pairs, level | later) if len(set(found.attributes)) > 1 else set()
    fixed_roles = {*decisions.firm.placements, *found.cause_attributes}
    movable = {arc for arc in splits if arc[1] not in fixed_roles}
    members: dict[Place, list[str]] = {}
    for name, place in _pushed(start, level, later, movable).items():
        members.setdefault(place, []).append(name)
    return Schema(
        tuple(
            SchemaClass(
                Role.CONSEQUENCE if place.is_consequence else Role.EXPLAINING,
                tuple(members[place]),
                steps[place.step] if 0 <= place.step < len(steps) else None,
                place.depth,
            )
            for place in sorted(members)
        )
    )


def _suggested_place(name: str, decisions: Decisions, found: Identification) -> Place:
    role = decisions.firm.role_of(name)
    if role is None:
        if name in found.cause_attributes or name in decisions.unsure_of_place:
            role = Role.EXPLAINING
        elif name in found.effect_attributes:
            role = Role.CONSEQUENCE
        else:
            role = decisions.survey.attribute[name].role
    is_consequence = role is Role.CONSEQUENCE
    steps, step = decisions.survey.steps, decisions.firm.step_of(name)
    if step in steps:
        return Place(steps.index(step), is_consequence)
    return Place(len(steps) if is_consequence else -1 if steps else 0, is_consequence)


def _pushed(
    start: Mapping[str, Place], level: set[Arc], later: set[Arc], movable: set[Arc]
) -> dict[str, Place]:
    """Each attribute at the earliest place, from its own on, that the arcs into it allow.

    The head of a `level` arc may share its tail's class; that of a `later` arc may not. It gets
    a new class unless the arc is `movable` and the step's consequence class will do.
    """
    places, arcs = dict(start), level | later
    tails = successors((head, tail) for tail, head in arcs)

    def least(tail: str, head: str) -> Place:
        step, is_consequence, depth = places[tail]
        if (tail, head) in movable and not is_consequence:
            return Place(step, is_consequence=True)
        return Place(step, is_consequence, depth + ((tail, head) in later))

    for head in upstream_first(arcs):
        own = places[head]
        pushing = (
            least(tail, head)
            for tail in tails.get(head, ())
            if places[tail] >= own or (tail, head) in movable
        )
        places[head] = max([own, *pushing])
    return places
