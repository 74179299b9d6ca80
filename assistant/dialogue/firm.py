"""Firm knowledge: what the expert stated and what the order of steps says."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise, permutations, product

from assistant.dialogue.precedence import yielding
from assistant.model.acts import Act, Verb
from assistant.model.constraints import Arc, Basis, Constraints
from assistant.model.replies.talk import Said
from assistant.model.schema import Role
from assistant.model.survey import Survey
from assistant.stats.reachability import closure

Reasons = dict[Arc, tuple["Statement", ...]]


@dataclass(frozen=True)
class Statement(Said):
    """An act whose names are attributes. A placement has a single one."""

    against: tuple[str, ...] | None = None
    """For a placement, the other side of the hypothesis that it was stated under: "humidity is
    explaining" says that humidity comes before those effects, not before any later question's."""


def arcs_of(act: Act) -> Iterator[Arc]:
    return (arc for arc in product(act.causes, act.effects) if arc[0] != arc[1])


@dataclass(frozen=True)
class FirmKnowledge:
    statements: Sequence[Statement]
    survey: Survey
    _constraints: dict[tuple[str, ...], Constraints] = field(default_factory=dict, compare=False)

    def _of(self, *verbs: Verb) -> Iterator[Statement]:
        return (each for each in self.statements if each.act.verb in verbs)

    def _arcs(self, *verbs: Verb) -> Reasons:
        return {arc: (each,) for each in self._of(*verbs) for arc in arcs_of(each.act)}

    @cached_property
    def placements(self) -> dict[str, Statement]:
        return {each.act.names[0]: each for each in self._of(Verb.PLACE)}

    def step_of(self, name: str) -> str | None:
        placement = self.placements.get(name)
        if placement and placement.act.step:
            return placement.act.step
        attribute = self.survey.attribute.get(name)
        return attribute.step if attribute else None

    def role_of(self, name: str) -> Role | None:
        if name in self.placements:
            return self.placements[name].act.role
        return Role.EXPLAINING if name in self.fixed or name in self.randomised else None

    @cached_property
    def required(self) -> Reasons:
        return self._arcs(Verb.REQUIRE, Verb.KEEP, Verb.REVERSE)

    @cached_property
    def corrections(self) -> Reasons:
        return self._arcs(Verb.REVERSE)

    @cached_property
    def removed(self) -> Reasons:
        return {
            (one, other): (each,)
            for each in self._of(Verb.REMOVE)
            for cause, effect in arcs_of(each.act)
            for one, other in permutations((cause, effect))
        }

    @cached_property
    def forbidden(self) -> Reasons:
        return self._arcs(Verb.FORBID) | self.removed

    def _named(self, *verbs: Verb) -> dict[str, Statement]:
        return {name: each for each in self._of(*verbs) for name in each.act.names}

    @cached_property
    def randomised(self) -> dict[str, Statement]:
        return self._named(Verb.RANDOMISED)

    @cached_property
    def fixed(self) -> dict[str, Statement]:
        return self._named(Verb.SET)

    @cached_property
    def selected(self) -> dict[str, Statement]:
        return self._named(Verb.SELECTED)

    @cached_property
    def confounded(self) -> Reasons:
        return {
            pair: (each,)
            for each in self._of(Verb.CONFOUNDED)
            for pair in combinations(sorted(each.act.names), 2)
        }

    @cached_property
    def order(self) -> Reasons:
        """The expert's order. Between two steps, time speaks rather than the roles."""
        placed: Reasons = {}
        consequences = [name for name in self.placements if self.role_of(name) is Role.CONSEQUENCE]
        for name, statement in self.placements.items():
            explains = statement.act.role is Role.EXPLAINING
            for other in statement.against or ():
                if other not in self.placements:
                    placed[(name, other) if explains else (other, name)] = (statement,)
            for other in consequences if explains else ():
                placed[name, other] = (statement, self.placements[other])
        within_a_step = {
            arc: reasons
            for arc, reasons in placed.items()
            if len({self.step_of(arc[0]), self.step_of(arc[1])} - {None}) < 2
        }
        return within_a_step | self._arcs(Verb.ORDER)

    @property
    def anchored_order(self) -> list[Arc]:
        """The order that placements owe to a hypothesis, and would lose in another study."""
        return [
            arc
            for arc, (first, *others) in self.order.items()
            if first.act.verb is Verb.PLACE and not others
        ]

    @cached_property
    def step_order(self) -> set[Arc]:
        """Steps in their order, and the inputs of a formula before what it defines."""
        members: dict[str | None, list[str]] = {}
        for name in self.survey.attribute:
            members.setdefault(self.step_of(name), []).append(name)
        steps = {
            arc
            for earlier, later in self.survey.precedes
            for arc in product(members.get(earlier, ()), members.get(later, ()))
        }
        columns = self.survey.table.columns
        defined = {(each, column.name) for column in columns for each in column.inputs}
        return closure(yielding(steps, defined) | defined) if defined else steps

    def contradiction(self) -> tuple[Statement, ...]:
        """Some statements that cannot all hold, in the order said; none if all can."""
        culprits = set(next(self._clashes(), ()))
        return tuple(each for each in self.statements if each in culprits) if culprits else ()

    def _clashes(self) -> Iterator[Iterable[Statement]]:
        for arc, reasons in self.required.items():
            if arc in self.forbidden:
                yield reasons + self.forbidden[arc]
            if uncaused := self.randomised.get(arc[1]) or self.fixed.get(arc[1]):
                yield (*reasons, uncaused)
        for pair, reasons in self.confounded.items():
            yield from ((*reasons, self.randomised[end]) for end in pair if end in self.randomised)
        forward = self.order | self.required
        sorter: TopologicalSorter[str] = TopologicalSorter()
        for earlier, later in forward:
            sorter.add(later, earlier)
        try:
            sorter.prepare()
        except CycleError as error:
            yield [each for arc in pairwise(error.args[1]) for each in forward[arc]]

    @cached_property
    def time_order(self) -> set[Arc]:
        """The order of steps, less what the expert has overruled."""
        return yielding(self.step_order, self.order | self.required)

    def constraints(self, names: tuple[str, ...]) -> Constraints:
        if names not in self._constraints:
            self._constraints[names] = self._among(set(names))
        return self._constraints[names]

    def _among(self, inside: set[str]) -> Constraints:
        """Order is closed before it is narrowed, so it runs through attributes left out too."""
        by_the_expert = {name for name, each in self.placements.items() if each.act.step}
        by_the_expert |= {each.name for each in self.survey.table.columns if each.inputs}
        before = closure(self.time_order | self.order.keys()) if self.order else self.time_order

        def within(arcs: Iterable[Arc]) -> frozenset[Arc]:
            return frozenset(arc for arc in arcs if arc[0] in inside and arc[1] in inside)

        def basis(arc: Arc) -> Basis:
            by_time = arc in self.time_order and by_the_expert.isdisjoint(arc)
            return Basis.TIME if by_time else Basis.EXPERT

        return Constraints(
            before={arc: basis(arc) for arc in sorted(within(before))},
            forbidden=within(self.forbidden),
            required=within(self.required),
            randomised=frozenset(inside & self.randomised.keys()),
            fixed=frozenset(inside & self.fixed.keys()),
            confounded=within(self.confounded),
        )


@lru_cache(maxsize=4)
def firm_knowledge(statements: tuple[Statement, ...], survey: Survey) -> FirmKnowledge:
    """Shared between turns, as most change no statement and 400 steps order 80,000 pairs."""
    return FirmKnowledge(statements, survey)
