"""The fold of the recorded acts: what has been decided, about which attributes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from assistant.dialogue.firm import FirmKnowledge, Statement
from assistant.dialogue.history import STATEMENTS, map_names
from assistant.dialogue.name_meanings import attributes_meant, useful_attributes
from assistant.model.acts import EDITS, Act, Verb
from assistant.model.questions import Asking
from assistant.model.schema import Role
from assistant.model.study import Hypothesis
from assistant.model.survey import Survey


@dataclass
class Decisions:
    """Only `fold` changes one."""

    survey: Survey
    statements: list[Statement]
    hypothesis: Hypothesis | None = None
    exploring: bool = False
    excluded: set[str] = field(default_factory=set)
    confirmed: set[str] = field(default_factory=set)
    placed: set[str] = field(default_factory=set)
    """Attributes whose placement question has been answered, if only with a yes or a shrug."""
    unsure_of_place: set[str] = field(default_factory=set)
    passed_edges: set[frozenset[str]] = field(default_factory=set)
    settled_disputes: set[frozenset[str]] = field(default_factory=set)
    one_by_one: bool = False
    defaults: bool = False
    ask_less: bool = False
    threshold: float | None = None
    unfit: list[Act] = field(default_factory=list)
    contradictions: list[tuple[Statement, ...]] = field(default_factory=list)
    """In each, the last statement gave way to the others."""

    def __post_init__(self) -> None:
        self._meaning = cache(partial(attributes_meant, self.survey))
        self.firm = FirmKnowledge((), self.survey)

    @property
    def has_question(self) -> bool:
        return self.hypothesis is not None or self.exploring

    @property
    def answered_edges(self) -> frozenset[frozenset[str]]:
        judged = self.firm.required.keys() | self.firm.removed.keys()
        return frozenset(self.passed_edges | {frozenset(arc) for arc in judged})

    def _attributes(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(each for name in names for each in self._meaning(name))

    def _apply(self, act: Act) -> None:
        match act.verb:
            case Verb.HYPOTHESIS:
                self._ask(Hypothesis(act.causes, act.effects))
            case Verb.EXPLORE:
                self._ask(None)
            case Verb.DEFAULTS:
                self.defaults = True
            case Verb.ASK_LESS:
                self.ask_less = True
            case Verb.ASK_ALL:
                self.ask_less = self.defaults = False
            case Verb.THRESHOLD if act.numbers:
                self.threshold = act.numbers[0]
            case verb if verb not in EDITS:
                if not all(map(self._meaning, act.mentioned)):
                    self.unfit.append(act)
                if verb in STATEMENTS:
                    self._state(map_names(act, self._meaning))
                else:
                    self._answer(act, set(self._attributes(act.names)))

    def _ask(self, hypothesis: Hypothesis | None) -> None:
        """A new question keeps what was stated and drops what was only assumed."""
        self.hypothesis, self.exploring = hypothesis, hypothesis is None
        self.defaults = self.one_by_one = False
        self.unsure_of_place.clear()
        if hypothesis:
            for name in hypothesis.causes + hypothesis.effects:
                if self.excluded.issuperset(self._meaning(name)):
                    self.excluded.difference_update(self._meaning(name))
            self.statements = [self._anchored(each) for each in self.statements]

    def _answer(self, act: Act, names: set[str]) -> None:
        match act.verb, act.question:
            case Verb.EXCLUDE, _:
                self.excluded |= names
            case Verb.INCLUDE, _:
                self.excluded -= names
                self.confirmed |= names
                self.placed |= names
            case Verb.FORGET, _:
                self._forget(names, only_placements=act.question == Asking.PLACE)
            case Verb.NO, Asking.CONFIRM:
                self.one_by_one = True
            case _, Asking.CONFIRM:
                self.confirmed |= names
            case verb, Asking.PLACE:
                self.placed |= names
                if verb is Verb.UNSURE:
                    self.unsure_of_place |= names
            case _, Asking.JUDGE:
                self.passed_edges.add(frozenset(names))
            case _, Asking.CLARIFY:
                self.settled_disputes.add(frozenset(names))

    def _state(self, act: Act) -> None:
        if act.verb is not Verb.PLACE:
            self.statements.append(Statement(act))
            return
        self._forget(set(act.names), only_placements=True)
        self.excluded.difference_update(act.names)
        self.placed.update(act.names)
        self.confirmed.update(act.names)
        self.unsure_of_place.difference_update(act.names)
        self.statements += [
            self._anchored(Statement(replace(act, names=(name,)))) for name in act.names
        ]

    def _anchored(self, statement: Statement) -> Statement:
        act = statement.act
        is_placed = act.verb is Verb.PLACE and act.role is not None
        if not is_placed or statement.against is not None or self.hypothesis is None:
            return statement
        causes, effects = (
            tuple(each for name in side for each in useful_attributes(self.survey, name))
            for side in (self.hypothesis.causes, self.hypothesis.effects)
        )
        if act.names[0] in causes + effects:
            # Placing one end alone must not make the hypothesis's own direction firm.
            return replace(statement, against=())
        return replace(statement, against=effects if act.role is Role.EXPLAINING else causes)

    def _forget(self, names: set[str], only_placements: bool) -> None:
        def is_meant(act: Act) -> bool:
            if only_placements:
                return act.verb is Verb.PLACE and act.names[0] in names
            return names.issuperset(act.mentioned) or names.issubset(act.mentioned)

        self.statements = [each for each in self.statements if not is_meant(each.act)]
        if not only_placements:
            self.passed_edges = {ends for ends in self.passed_edges if not names <= ends}

    def _reconcile(self) -> None:
        self.statements = list(dict.fromkeys(self.statements))
        while True:
            self.firm = FirmKnowledge(tuple(self.statements), self.survey)
            culprits = self.firm.contradiction()
            if not culprits:
                return
            self.contradictions.append(culprits)
            self.statements.remove(culprits[-1])


def fold(acts: Iterable[Act], survey: Survey, inherited: Sequence[Statement]) -> Decisions:
    decisions = Decisions(survey, list(inherited))
    for act in acts:
        decisions._apply(act)
    decisions._reconcile()
    return decisions
