"""The state of a chat, and how it follows from the history."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from assistant.causal.edge_agenda import edges_to_ask
from assistant.dialogue.decisions import Decisions, fold
from assistant.dialogue.enrich import Layout, lay_out
from assistant.dialogue.history import History
from assistant.dialogue.identify import identify
from assistant.dialogue.inheritance import Dispute, Inheritance, inherit, subject
from assistant.dialogue.jobs import ChooseRelevant, FindFixed, Learn, Problem, TakeSurvey, Work
from assistant.dialogue.name_meanings import candidates
from assistant.model.acts import Act
from assistant.model.constraints import Method
from assistant.model.graph import EssentialGraph
from assistant.model.questions import Asking, Question
from assistant.model.replies.reply import Reply
from assistant.model.schema import Schema
from assistant.model.source import Fingerprint
from assistant.model.study import MOST_ATTRIBUTES, Prior, Study
from assistant.model.survey import Attribute, Survey
from assistant.model.view import Stage, View


@dataclass(frozen=True)
class Setting:
    """What stays the same for a whole chat."""

    method: Method = Method.ORDER
    threshold: float | None = None
    sources: tuple[Fingerprint, ...] = ()
    priors: tuple[Prior, ...] = ()
    named_graph: str | None = None


@dataclass(frozen=True)
class Clarification:
    prompt: Reply
    options: tuple[tuple[Act, ...], ...]
    names: tuple[str, ...] = ()
    otherwise: tuple[Act, ...] = ()
    """What "no" or "I don't know" comes to."""
    default: tuple[Act, ...] = ()

    @property
    def is_about_the_last_line(self) -> bool:
        """If so, it lapses when the expert goes on to something else."""
        return not self.names

    @property
    def question(self) -> Question:
        return Question(Asking.CLARIFY, self.names, len(self.options) if self.options[1:] else 0)


@dataclass(frozen=True)
class State:
    setting: Setting
    history: History
    inheritance: Inheritance
    layout: Layout
    graph: EssentialGraph | None = None
    """Learned once the questions of steps 2 and 3 are out of the way."""
    study: Study | None = None
    """Filled in on demand. What is asked next never depends on it."""
    clarification: Clarification | None = None
    recent: tuple[str, ...] = ()
    """The names last spoken of, which "it" refers to."""

    @property
    def decisions(self) -> Decisions:
        return self.layout.decisions

    @property
    def survey(self) -> Survey:
        return self.decisions.survey

    @property
    def problem(self) -> Problem:
        layout = self.layout
        return Problem(self.survey, layout.names, layout.constraints, self.setting.method)

    @property
    def threshold(self) -> float | None:
        chosen = self.decisions.threshold
        return self.setting.threshold if chosen is None else chosen

    @cached_property
    def schema(self) -> Schema:
        if self.graph is None:
            return self.layout.schema
        return self.layout.restacked([edge.arc for edge in self.graph.edges])

    @cached_property
    def disputes(self) -> tuple[Dispute, ...]:
        if self.decisions.defaults:
            return ()
        settled = self.decisions.settled_disputes
        disputes = self.inheritance.disputes
        return tuple(each for each in disputes if frozenset(subject(each)) not in settled)

    @cached_property
    def ambiguous(self) -> tuple[Attribute, ...]:
        """The attributes of the hypothesis whose notation the expert has yet to choose."""
        decisions, found = self.decisions, self.layout.found
        asked = (name for name, _ in found.causes + found.effects)
        named = (each for name in asked for each in candidates(self.survey, name))
        return tuple(
            each
            for each in named
            if each.readings
            and not decisions.defaults
            and frozenset({each.name}) not in decisions.settled_disputes
        )

    @cached_property
    def agenda(self) -> tuple[Question, ...]:
        """The open questions of the four steps, as far as they are known yet."""
        decisions = self.decisions
        if decisions.defaults or not decisions.has_question or self.layout.found.cannot_check:
            return ()
        return (*self._attribute_questions(), *self._edge_questions())

    def _attribute_questions(self) -> Iterator[Question]:
        decisions, layout = self.decisions, self.layout
        unanswered = [
            name for name in layout.looks_fixed if name not in decisions.fixedness_answered
        ]
        if decisions.ask_less:
            unanswered = [name for name in unanswered if name in layout.found.attributes]
        for kind, names in (Asking.CONFIRM, self.unconfirmed), (Asking.FIXED, tuple(unanswered)):
            if kind in decisions.one_by_one:
                yield from (Question(kind, (name,)) for name in names)
            elif names:
                yield Question(kind, names)
        if not decisions.ask_less:
            yield from (Question(Asking.PLACE, (name,)) for name in layout.unplaced)

    def _edge_questions(self) -> Iterator[Question]:
        if self.graph is not None:
            edges = edges_to_ask(
                self.graph,
                self.layout.found.pairs,
                self.schema,
                self.decisions.answered_edges,
                self.decisions.ask_less,
            )
            yield from (Question(Asking.JUDGE, edge.arc) for edge in edges)

    @property
    def unconfirmed(self) -> tuple[str, ...]:
        confirmed = self.decisions.confirmed
        return tuple(name for name in self.layout.found.attributes if name not in confirmed)

    @property
    def step_question(self) -> Question | None:
        """The question that the steps are at, whatever is being clarified."""
        return self.agenda[0] if self.agenda else None

    @property
    def stage(self) -> Stage:
        if not self.decisions.has_question:
            return Stage.HYPOTHESIS
        return _STAGE_OF[self.agenda[0].kind] if self.agenda else Stage.VERDICT

    @property
    def question(self) -> Question | None:
        return self.clarification.question if self.clarification else self.step_question

    @property
    def view(self) -> View:
        pending = {
            Asking.CONFIRM: self.unconfirmed,
            Asking.FIXED: self.layout.names,
            Asking.PLACE: self.layout.unplaced,
        }
        return View(
            stage=self.stage,
            survey=self.survey,
            hypothesis=self.decisions.hypothesis,
            pairs=self.layout.found.pairs,
            schema=self.schema if self.decisions.has_question else Schema(),
            graph=self.graph,
            question=self.question,
            questions_left=len(self.agenda),
            options=self.clarification.options if self.clarification else (),
            listed=self.step_question,
            pending=pending.get(self.agenda[0].kind, ()) if self.agenda else (),
            verdict=self.study.verdict if self.study else None,
        )


_STAGE_OF = {
    Asking.CONFIRM: Stage.IDENTIFY,
    Asking.FIXED: Stage.ENRICH,
    Asking.PLACE: Stage.ENRICH,
    Asking.JUDGE: Stage.REVIEW,
}


def derive(setting: Setting, history: History) -> Work[State]:
    """The state that a history leads to, short of learning."""
    survey = yield from TakeSurvey(history.recipe)
    inheritance = inherit(setting.priors, survey)
    decisions = fold(history.acts, survey, inheritance.agreed)
    found, names = identify(decisions), decisions.candidates
    if len(names) > MOST_ATTRIBUTES and found.pairs:
        stated = (name for each in decisions.statements for name in each.act.mentioned)
        kept = frozenset({*found.attributes, *decisions.adjustment, *decisions.placed, *stated})
        names = yield from ChooseRelevant(survey, names, found.attributes, kept)
    layout = lay_out(decisions, found, names, (yield from FindFixed(survey, names)))
    return State(setting, history, inheritance, layout)


def advance(state: State) -> Work[State]:
    """Learns the graph if its turn has come."""
    waiting = state.agenda or not state.decisions.has_question or state.layout.found.cannot_check
    if state.graph is not None or waiting:
        return state
    return replace(state, graph=(yield from Learn(state.problem)))
