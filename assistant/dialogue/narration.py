"""What to tell the expert, found by comparing the state before a line with the state after."""

from collections.abc import Iterator

from assistant import causal
from assistant.dialogue import identify, review
from assistant.dialogue.state import State
from assistant.model import talk
from assistant.model.acts import Act
from assistant.model.graph import EssentialGraph
from assistant.model.questions import Asking
from assistant.model.replies import Reply
from assistant.model.survey import Survey
from assistant.model.talk import Notice, Topic
from assistant.model.view import Stage

MANY_QUESTIONS = 8
"""From this many open questions on, the expert is told how to have fewer."""


def profile(survey: Survey, name: str, in_full: bool = False) -> talk.Profile:
    column = next((each for each in survey.table.columns if each.name == name), None)
    return talk.Profile(survey.attribute[name], column, survey.unit.count, in_full)


def developments(old: State, new: State) -> Iterator[Reply]:
    if new.survey.unit != old.survey.unit:
        yield talk.UnitChosen(new.survey)
    if lapsed := tuple(act for act in misfits(new) if act not in misfits(old)):
        yield talk.Unfit(lapsed)
    found = new.layout.found
    asked_anew = new.decisions.hypothesis != old.decisions.hypothesis
    if asked_anew and found.causes and not found.cannot_check:
        yield from identify.report(found, new.survey)
    if new.graph is not None:
        yield from _graph_news(None if asked_anew else old, new, new.graph)
    entered = new.stage != old.stage or asked_anew
    if entered and new.stage is Stage.ENRICH:
        yield talk.Enriching(len(new.layout.unplaced), new.survey.steps)
    if entered and new.stage in (Stage.ENRICH, Stage.REVIEW) and _could_ask_less(new):
        yield Notice(Topic.ASK_LESS_OFFER)


def misfits(state: State) -> tuple[Act, ...]:
    """The recorded decisions that have no effect on the data as they are now read."""
    return (
        *state.decisions.unfit,
        *(clash[-1].act for clash in state.decisions.contradictions),
        *(edit for edit, _ in state.survey.refused),
    )


def ask(state: State, with_evidence: bool) -> Iterator[Reply]:
    """The open question. Its evidence is shown once, not each time that it is repeated."""
    question = state.question
    if state.clarification:
        yield state.clarification.prompt
    elif question and question.kind is Asking.JUDGE and state.graph:
        edge = state.graph.between(*question.names)
        if edge and with_evidence:
            yield causal.edge_evidence(state.survey.table, state.graph, edge)
        yield talk.Prompt(question, len(state.agenda), edge=edge)
    elif question:
        if with_evidence:
            yield from (profile(state.survey, name) for name in question.names)
        suggestion = state.schema.classes[state.schema.position[question.names[0]]]
        yield talk.Prompt(question, len(state.agenda), suggestion)


def _could_ask_less(state: State) -> bool:
    return len(state.agenda) >= MANY_QUESTIONS and not state.decisions.ask_less


def _graph_news(old: State | None, new: State, graph: EssentialGraph) -> Iterator[Reply]:
    previous = old.graph if old and old.graph and old.survey is new.survey else None
    if old is None or previous is None:
        yield talk.Learned(len(graph.nodes), len(graph.edges))
    elif old.problem != new.problem:
        spoken_of = new.decisions.answered_edges ^ old.decisions.answered_edges
        yield review.changes(previous, graph, (old.schema, new.schema), spoken_of)
    yield from review.objections(previous or EssentialGraph(), graph, new.layout)
    yield from review.overruled(previous or EssentialGraph(), graph, new.layout)
