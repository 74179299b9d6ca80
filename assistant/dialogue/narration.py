"""What to tell the expert, found by comparing the state before a line with the state after."""

from collections.abc import Iterator
from dataclasses import replace

from assistant.dialogue import identify, review
from assistant.dialogue.jobs import PictureEdge, SuggestFollowUps, Work
from assistant.dialogue.state import State
from assistant.model.acts import Act
from assistant.model.graph import EssentialGraph
from assistant.model.questions import Asking
from assistant.model.replies import talk
from assistant.model.replies.findings import Verdict
from assistant.model.replies.reply import Reply
from assistant.model.replies.talk import Notice, Topic
from assistant.model.study import Study
from assistant.model.survey import Survey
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
    if new.layout.is_narrowed and new.layout.names != old.layout.names:
        counts = len(new.layout.names), len(new.decisions.candidates)
        yield Notice(Topic.NARROWED, tuple(f"{each:,}" for each in counts))
    if new.graph is not None:
        yield from _graph_news(None if asked_anew else old, new, new.graph)
    entered = new.stage != old.stage or asked_anew
    if entered and new.stage is Stage.ENRICH:
        yield talk.Enriching(len(new.layout.unplaced), new.survey.steps)
        if new.agenda[0].kind is not Asking.FIXED and not new.decisions.firm.fixed:
            yield Notice(Topic.ANY_FIXED)
    if entered and new.stage in (Stage.ENRICH, Stage.REVIEW) and _could_ask_less(new):
        yield Notice(Topic.ASK_LESS_OFFER)


def misfits(state: State) -> tuple[Act, ...]:
    """The recorded decisions that have no effect on the data as they are now read."""
    return (
        *state.decisions.unfit,
        *(clash[-1].act for clash in state.decisions.contradictions),
        *(edit for edit, _ in state.survey.refused),
    )


def ask(state: State, with_evidence: bool) -> Work[list[Reply]]:
    """The open question. Its evidence is shown once, not each time that it is repeated."""
    question, left = state.question, len(state.agenda)
    if state.clarification:
        return [state.clarification.prompt]
    if question is None:
        return []
    if question.kind is Asking.FIXED:
        reasons = tuple(state.layout.looks_fixed[name] for name in question.names)
        return [talk.Prompt(question, left, reasons=reasons if with_evidence else ())]
    evidence: list[Reply] = []
    if question.kind is Asking.JUDGE and state.graph:
        edge = state.graph.between(*question.names)
        if edge and with_evidence:
            evidence.append((yield from PictureEdge(state.survey.table, state.graph, edge)))
        return [*evidence, talk.Prompt(question, left, edge=edge)]
    if with_evidence:
        evidence += [profile(state.survey, name) for name in question.names]
    suggestion = state.schema.classes[state.schema.position[question.names[0]]]
    return [*evidence, talk.Prompt(question, left, suggestion)]


def verdict(study: Study, earlier: Study | None) -> Work[list[Reply]]:
    """In full, unless the expert has just seen the same answer to the same question."""
    if earlier and study.findings and _outcome(earlier) == _outcome(study):
        return [Notice(Topic.VERDICT_STANDS, text=study.verdict or "")]
    replies: list[Reply] = [talk.Conclusion(study)]
    if study.findings_files:
        replies.append(Notice(Topic.RESTS_ON_FILES, study.findings_files))
    if study.verdict in (None, Verdict.CANNOT_CHECK):
        return [*replies, Notice(Topic.WHAT_NEXT, text=study.verdict or "")]
    return [*replies, (yield from SuggestFollowUps(study))]


def _outcome(study: Study) -> list[tuple[object, ...]]:
    """Without names, which a rename changes."""
    return [
        (each.verdict, each.cases, each.size and (each.size.value, each.size.low, each.size.high))
        for each in study.findings
    ]


def _could_ask_less(state: State) -> bool:
    return len(state.agenda) >= MANY_QUESTIONS and not state.decisions.ask_less


def _graph_news(old: State | None, new: State, graph: EssentialGraph) -> Iterator[Reply]:
    previous = old.graph if old and old.graph and old.survey is new.survey else None
    if old is None or previous is None:
        if new.agenda:
            yield talk.Learned(len(graph.nodes), len(graph.edges))
    elif old.problem != new.problem:
        spoken_of = new.decisions.answered_edges ^ old.decisions.answered_edges
        changes = review.changes(previous, graph, (old.schema, new.schema), spoken_of)
        # Classes follow the arrows. That is only news where the expert has corrected one.
        corrected = new.decisions.firm.corrections.keys() - old.decisions.firm.corrections.keys()
        yield changes if corrected else replace(changes, moves=())
    yield from review.objections(previous or EssentialGraph(), graph, new.layout)
    yield from review.overruled(previous or EssentialGraph(), graph, new.layout)
