"""The fold of the recorded acts: what has been decided, about which attributes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from assistant.dialogue.firm import FirmKnowledge, Statement, firm_knowledge
from assistant.dialogue.history import STATEMENTS, map_names
from assistant.dialogue.name_meanings import attributes_meant, useful_attributes
from assistant.model.acts import EDITS, Act, Verb
from assistant.model.questions import Asking
from assistant.model.schema import Role
from assistant.model.study import AnalysisPlan, Hypothesis
from assistant.model.survey import Survey


@dataclass
class Decisions:
    """Only `fold` changes one."""

    survey: Survey
    statements: list[Statement]
    hypothesis: Hypothesis | None = None
    exploring: bool = False
    excluded: set[str] = field(default_factory=set)
    spared: set[str] = field(default_factory=set)
    """Attributes that "only use ..." would leave out, were they not in the question."""
    adjustment: dict[str, bool] = field(default_factory=dict)
    """Whether to adjust for each attribute of which the expert has said so."""
    analyses: list[Act] = field(default_factory=list)
    confirmed: set[str] = field(default_factory=set)
    placed: set[str] = field(default_factory=set)
    """Attributes whose placement question has been answered, if only with a yes or a shrug."""
    unsure_of_place: set[str] = field(default_factory=set)
    fixedness_answered: set[str] = field(default_factory=set)
    not_fixed: set[str] = field(default_factory=set)
    passed_edges: set[frozenset[str]] = field(default_factory=set)
    settled_disputes: set[frozenset[str]] = field(default_factory=set)
    one_by_one: set[Asking] = field(default_factory=set)
    """The questions about several attributes that got a "no", and are asked of each in turn."""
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

    @property
    def candidates(self) -> tuple[str, ...]:
        """The useful attributes that the expert has not left out."""
        return tuple(name for name in self.survey.useful if name not in self.excluded)

    @property
    def plan(self) -> AnalysisPlan:
        wanted = {name for name, adjust in self.adjustment.items() if adjust}
        return AnalysisPlan(
            frozenset(wanted),
            frozenset(self.excluded | (self.adjustment.keys() - wanted)),
            frozenset(self.firm.selected),
            self.hypothesis.lag if self.hypothesis else None,
            self.hypothesis.levels if self.hypothesis else (),
        )

    def _attributes(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(each for name in names for each in self._meaning(name))

    def _apply(self, act: Act) -> None:
        match act.verb:
            case _ if act.in_report:
                self.analyses = [*(each for each in self.analyses if each != act), act]
            case Verb.HYPOTHESIS:
                self._ask(_hypothesis_of(act))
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
        if self.hypothesis and hypothesis != self.hypothesis:
            self._file_away(self.hypothesis)
        self.hypothesis, self.exploring = hypothesis, hypothesis is None
        self.defaults = False
        self.excluded |= self.spared
        self.spared, self.one_by_one = set(), set()
        self.analyses = [
            act for act in self.analyses if _hypothesis_of(act) != self.hypothesis or not hypothesis
        ]
        self.unsure_of_place.clear()
        if hypothesis:
            for name in hypothesis.causes + hypothesis.effects:
                if self.excluded.issuperset(self._meaning(name)):
                    self.excluded.difference_update(self._meaning(name))
            self.statements = [self._anchored(each) for each in self.statements]

    def _file_away(self, old: Hypothesis) -> None:
        """A side question must not lose the main one, so it stays for the report."""
        asked = Act(Verb.HYPOTHESIS, old.causes, old.effects, values=old.levels, lag=old.lag)
        pinned = [
            replace(act, causes=old.causes, effects=old.effects)
            for act in self.analyses
            if not act.causes and act.verb is not Verb.METHODS and not act.names[1:]
        ]
        kept = [act for act in self.analyses if act.causes or act.names[1:]]
        self.analyses = list(dict.fromkeys([*kept, asked, *pinned]))

    def _answer(self, act: Act, names: set[str]) -> None:
        match act.verb, act.question:
            case Verb.EXCLUDE, _ if act.adjustment:
                self.adjustment |= dict.fromkeys(names, False)
            case Verb.EXCLUDE, _:
                self.excluded |= names
                self._drop_adjustment(names)
            case Verb.INCLUDE, _:
                self.excluded -= names
                self.spared -= names
                self.confirmed |= names
                self.placed |= names
                self.adjustment |= dict.fromkeys(names, True) if act.adjustment else {}
            case Verb.ONLY, _:
                self._keep_only(names)
            case Verb.FORGET, _:
                self._forget(names, only_placements=act.question == Asking.PLACE)
            case Verb.NO, Asking.CONFIRM:
                self.one_by_one.add(Asking.CONFIRM)
            case Verb.NO, Asking.FIXED if len(names) > 1:
                self.one_by_one.add(Asking.FIXED)
            case verb, Asking.FIXED:
                self.fixedness_answered |= names
                self.not_fixed |= names if verb is Verb.NO else set()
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

    def _keep_only(self, names: set[str]) -> None:
        asked = self.hypothesis.causes + self.hypothesis.effects if self.hypothesis else ()
        self.spared = {
            each
            for name in asked
            if names.isdisjoint(self._meaning(name))
            for each in self._meaning(name)
        }
        self.excluded = set(self.survey.useful) - names - self.spared
        self._drop_adjustment(self.excluded)

    def _drop_adjustment(self, names: set[str]) -> None:
        self.adjustment = {key: each for key, each in self.adjustment.items() if key not in names}

    def _state(self, act: Act) -> None:
        if act.verb is not Verb.PLACE:
            self.statements.append(Statement(act))
            return
        self._forget(set(act.names), only_placements=True)
        self.excluded.difference_update(act.names)
        self.placed.update(act.names)
        self.fixedness_answered.update(act.names)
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
            self._drop_adjustment(names)
            self.passed_edges = {ends for ends in self.passed_edges if not names <= ends}

    def _reconcile(self) -> None:
        self.statements = list(dict.fromkeys(self.statements))
        while True:
            self.firm = firm_knowledge(tuple(self.statements), self.survey)
            culprits = self.firm.contradiction()
            if not culprits:
                return
            self.contradictions.append(culprits)
            self.statements.remove(culprits[-1])


def _hypothesis_of(act: Act) -> Hypothesis | None:
    if act.verb is not Verb.HYPOTHESIS:
        return None
    return Hypothesis(act.causes, act.effects, act.lag, act.values)


def fold(acts: Iterable[Act], survey: Survey, inherited: Sequence[Statement]) -> Decisions:
    decisions = Decisions(survey, list(inherited))
    for act in acts:
        decisions._apply(act)
    decisions._reconcile()
    return decisions
