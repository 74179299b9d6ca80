"""Questions from the expert. They can come at any point and change nothing."""

from dataclasses import replace
from itertools import product

from assistant.dialogue.conclude import (
    conclude,
    conclude_with_confidence,
    gather_evidence,
    resampled,
    standing_decisions,
)
from assistant.dialogue.history import map_names
from assistant.dialogue.jobs import (
    Assess,
    Explain,
    ExplainRows,
    GiveOverview,
    Learn,
    Work,
    WriteMethods,
    WriteQuery,
)
from assistant.dialogue.name_meanings import attributes_meant, candidates, useful_attributes
from assistant.dialogue.narration import profile
from assistant.dialogue.short_answers import RefusedError
from assistant.dialogue.state import State, derive
from assistant.model.acts import ANALYSES, Act, Doubt, Panel, Verb
from assistant.model.questions import Asking
from assistant.model.replies import talk
from assistant.model.replies.analyses import CannotAnalyse
from assistant.model.replies.overview import PropertiesOmitted
from assistant.model.replies.reply import Reply
from assistant.model.replies.talk import Notice, Topic
from assistant.model.study import Analysis, Study
from assistant.model.survey import Survey

_MOST_IN_FULL = 3
"""Past this many attributes, "show" gives a line for each instead of a histogram."""


def enquire(act: Act, state: State) -> Work[list[Reply]]:
    if act.verb is Verb.HELP:
        return [talk.Help(state.question, state.graph is not None, act.term)]
    if act.verb in (Verb.SHOW, Verb.QUERY):
        return (yield from _look(act, state))
    if act.verb is Verb.WHY and act.doubt is Doubt.ROWS:
        return [(yield from ExplainRows(state.survey))]
    if act.verb in ANALYSES and _lacks_a_question(act, state):
        raise RefusedError(Notice(Topic.NO_HYPOTHESIS))
    if act.verb is Verb.METHODS and not state.layout.found.cannot_check:
        return [*(yield from WriteMethods(act, (yield from conclude(state))))]
    question = state.step_question
    about_attributes = question is not None and question.kind is not Asking.JUDGE
    if (
        act.verb is Verb.WHY
        and not act.causes
        and not act.names[1:]
        and act.doubt is not Doubt.ABSENT
    ):
        names = act.names or (question.names if question and about_attributes else ())
        outside = names and not set(_meant(names, state)) & set(state.layout.names)
        if names and (about_attributes or outside):
            return _why_offered(names, state)
    return (yield from _reason(_about_the_question(act, state), state))


def _lacks_a_question(act: Act, state: State) -> bool:
    if act.verb is Verb.METHODS:
        return not state.decisions.has_question
    return not (act.causes or act.names[1:] or state.decisions.hypothesis)


def belongs_in_report(act: Act) -> bool:
    is_contrast = act.verb is Verb.EFFECT and bool(act.values or act.contrast or act.statistic)
    return is_contrast or act.verb in ANALYSES


def full_study(state: State) -> Work[Study]:
    """The study with each analysis that the expert asked for, answered as things now stand."""
    state = replace(state, study=(yield from conclude_with_confidence(state)))
    assert state.study is not None
    analyses = []
    for act in state.decisions.analyses:
        answering = _earlier_findings if act.verb is Verb.HYPOTHESIS else enquire
        try:
            replies = yield from answering(act, state)
        except RefusedError as refusal:
            replies = [refusal.reason]
        if replies:
            analyses.append(Analysis(act, tuple(replies)))
    return replace(state.study, analyses=tuple(analyses))


def _earlier_findings(hypothesis: Act, state: State) -> Work[list[Reply]]:
    """Those of its pairs that are still in the study."""
    evidence = yield from gather_evidence(state)
    causes, effects = (
        [name for name in _meant(side, state) if name in evidence.table]
        for side in (hypothesis.causes, hypothesis.effects)
    )
    pairs = tuple(pair for pair in product(causes, effects) if pair[0] != pair[1])
    plan = replace(evidence.plan, lag=hypothesis.lag, levels=hypothesis.values)
    return [*(yield from Assess(replace(evidence, pairs=pairs, plan=plan)))] if pairs else []


def _about_the_question(act: Act, state: State) -> Act:
    question = state.step_question
    if act.mentioned or act.verb not in (Verb.WHY, Verb.EFFECT):
        return act
    if question and question.kind is Asking.JUDGE:
        return replace(act, causes=question.names[:1], effects=question.names[1:])
    if state.decisions.hypothesis is None:
        raise RefusedError(Notice(Topic.NO_HYPOTHESIS))
    return act


def _reason(act: Act, state: State) -> Work[list[Reply]]:
    on_the_hypothesis = not act.mentioned or (act.verb in ANALYSES and not act.causes)
    if on_the_hypothesis and state.layout.found.cannot_check:
        return [talk.Conclusion((yield from conclude(state)))]
    # A subgroup or a mediator must not change the study, or its sizes would not be the verdict's.
    has_pair = act.causes or (act.verb is Verb.CURVE and act.names[1:])
    aside = act.names if act.verb in ANALYSES and (act.causes or not has_pair) else ()
    needed = tuple(name for name in act.mentioned if name not in aside)
    wider = yield from _reaching(needed, state)
    for name in aside:
        meant = attributes_meant(wider.survey, name)
        if not meant or not all(each in wider.survey.table for each in meant):
            raise RefusedError(talk.SetAside(candidates(wider.survey, name)))
    for name in needed:
        if not useful_attributes(wider.survey, name):
            raise RefusedError(talk.SetAside(candidates(wider.survey, name)))
    act = map_names(act, lambda name: attributes_meant(wider.survey, name))
    evidence = yield from gather_evidence(wider)
    if act.verb is Verb.WHY:
        evidence = yield from resampled(evidence, wider)
    outside = [name for name in act.mentioned if name not in state.layout.names]
    if beside := [name for name in outside if name not in evidence.table]:
        dropped = evidence.left_out.names if evidence.left_out else ()
        left_out = wider.survey.table.select(dict.fromkeys([*dropped, *beside]))
        evidence = replace(evidence, left_out=left_out)
    replies = yield from Explain(act, evidence)
    if replies and all(isinstance(each, CannotAnalyse) for each in replies):
        raise RefusedError(replies[0])
    borrowed = tuple(name for name in outside if name not in beside)
    return [*([Notice(Topic.BORROWED, borrowed)] if borrowed else []), *replies]


def _reaching(names: tuple[str, ...], state: State) -> Work[State]:
    """The state, or for the sake of one answer a wider one that has these names in its study."""
    inside = set(state.layout.names)
    outside = tuple(name for name in names if not inside.intersection(_meant((name,), state)))
    if not outside:
        return state
    wider = yield from derive(state.setting, state.history.after([Act(Verb.INCLUDE, names=names)]))
    for name in outside:
        if not attributes_meant(wider.survey, name):
            raise RefusedError(Notice(Topic.OUT_OF_REACH, (name,), wider.survey.unit.name))
    return wider


def _look(act: Act, state: State) -> Work[list[Reply]]:
    question = state.step_question
    names = act.mentioned
    if not names and act.verb is Verb.QUERY:
        names = question.names if question else state.recent
        if not names:
            raise RefusedError(Notice(Topic.NEEDS_NAMES))
    if not names and act.panel is Panel.ASIDE:
        return _all_set_aside(state.survey)
    if not names:
        return [(yield from _panel(act.panel, state))]
    if not all(attributes_meant(state.survey, name) for name in names):
        state = yield from _reaching(names, state)
    meant = _meant(names, state)
    replies: list[Reply] = []
    for name in meant:
        if act.verb is Verb.QUERY:
            replies.append(talk.Query((yield from WriteQuery(state.survey, name))))
        else:
            replies.append(profile(state.survey, name, in_full=len(meant) <= _MOST_IN_FULL))
    if act.verb is Verb.SHOW and state.graph and set(meant) & set(state.graph.nodes):
        replies.append(talk.Links(state.graph, meant))
    return replies


def _panel(panel: Panel | None, state: State) -> Work[Reply]:
    survey = state.survey
    match panel:
        case Panel.GRAPH:
            return talk.Links(state.graph or (yield from Learn(state.problem)))
        case Panel.CLASSES:
            return talk.Stack(state.schema)
        case Panel.DECISIONS:
            return talk.Decided(standing_decisions(state))
        case Panel.OVERVIEW:
            return (yield from GiveOverview(survey))
        case Panel.VERDICT if state.decisions.has_question:
            return talk.Conclusion((yield from conclude(state)), provisional=bool(state.agenda))
        case Panel.VERDICT:
            return Notice(Topic.NO_HYPOTHESIS)
    return talk.Inventory(survey, frozenset(state.decisions.excluded))


def _all_set_aside(survey: Survey) -> list[Reply]:
    aside = tuple(each for each in survey.attributes if each.set_aside)
    omitted: list[Reply] = [each for each in survey.remarks if isinstance(each, PropertiesOmitted)]
    return [talk.SetAside(aside, in_full=True), *omitted] if aside or not omitted else omitted


def _why_offered(names: tuple[str, ...], state: State) -> list[Reply]:
    replies: list[Reply] = []
    for name in _meant(names, state):
        replies.append(profile(state.survey, name))
        if name in state.decisions.excluded:
            replies.append(Notice(Topic.EXCLUDED, (name,)))
        elif name in state.layout.found.attributes:
            replies.append(Notice(Topic.WHY_MATCHED, (name,)))
        elif name in state.layout.names:
            replies.append(Notice(Topic.WHY_PROPOSED, (name,)))
    return replies or [Notice(Topic.OUT_OF_REACH, names, state.survey.unit.name)]


def _meant(names: tuple[str, ...], state: State) -> tuple[str, ...]:
    meant = (each for name in names for each in attributes_meant(state.survey, name))
    return tuple(dict.fromkeys(meant))
