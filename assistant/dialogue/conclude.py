"""The study as it stands, with the default taken for every open question."""

from dataclasses import replace
from itertools import product

from assistant.dialogue.identify import why_empty
from assistant.dialogue.jobs import Assess, DescribeSources, FindNearNames, Learn, Resample, Work
from assistant.dialogue.state import State
from assistant.model.acts import Act, Verb
from assistant.model.constraints import Constraints
from assistant.model.graph import EssentialGraph, Resampling
from assistant.model.replies.findings import Finding, Verdict
from assistant.model.replies.reply import Reply
from assistant.model.replies.talk import Notice, Topic
from assistant.model.schema import Schema
from assistant.model.study import Evidence, Study


def gather_evidence(state: State) -> Work[Evidence]:
    if state.study and not state.layout.found.cannot_check:
        return state.study.evidence
    graph = state.graph or (yield from Learn(state.problem))
    table = state.survey.table
    dropped = [name for name in state.survey.useful if name in state.decisions.excluded]
    return Evidence(
        table.select(state.layout.names),
        state.layout.constraints,
        graph,
        Resampling(),
        state.layout.found.pairs,
        table.select(dropped) if dropped else None,
        state.setting.method,
        state.decisions.plan,
        state.survey.unit.names or state.survey.unit.labels,
    )


def conclude(state: State) -> Work[Study]:
    if state.study:
        return state.study
    if state.layout.found.cannot_check:
        evidence, schema, findings = yield from _unchecked(state)
    else:
        evidence = yield from gather_evidence(state)
        schema = (state if state.graph else replace(state, graph=evidence.graph)).schema
        findings = (yield from Assess(evidence)) if evidence.pairs else ()
    verdicts = {finding.verdict for finding in findings}
    return Study(
        state.survey,
        evidence,
        schema,
        state.decisions.hypothesis,
        findings,
        next((verdict for verdict in Verdict if verdict in verdicts), None),
        standing_decisions(state),
        state.setting.sources,
        state.setting.named_graph,
        source_remarks=(yield from DescribeSources(state.history.recipe)),
        findings_files=tuple(
            {each.source: None for each in state.decisions.statements if each.source}
        ),
    )


def resampled(evidence: Evidence, state: State) -> Work[Evidence]:
    """With each edge's confidence. No verdict needs it, so it is only worked out to be shown."""
    if evidence.resampling.presence or not evidence.graph.edges:
        return evidence
    return replace(evidence, resampling=(yield from Resample(state.problem, evidence.graph)))


def conclude_with_confidence(state: State) -> Work[Study]:
    study = yield from conclude(state)
    return replace(study, evidence=(yield from resampled(study.evidence, state)))


def standing_decisions(state: State) -> tuple[Act, ...]:
    decisions = state.decisions
    excluded = tuple(name for name in state.survey.attribute if name in decisions.excluded)
    return (
        *state.history.recipe.reads,
        *state.history.recipe.edits,
        *([Act(Verb.EXCLUDE, names=excluded)] if excluded else []),
        *(
            Act(Verb.INCLUDE if adjust else Verb.EXCLUDE, names=(name,), adjustment=True)
            for name, adjust in sorted(decisions.adjustment.items())
        ),
        *(statement.act for statement in decisions.statements),
        *(Act(Verb.ORDER, arc[:1], arc[1:]) for arc in decisions.firm.anchored_order),
    )


def _unchecked(state: State) -> Work[tuple[Evidence, Schema, tuple[Finding, ...]]]:
    """As in the paper, nothing is learned for a hypothesis that cannot be checked."""
    found, survey = state.layout.found, state.survey
    names = found.attributes
    reasons: tuple[Reply, ...] = ()
    for name in found.empty_names:
        near = yield from FindNearNames(survey, state.threshold, name)
        reasons += tuple(why_empty(name, survey, near))
    reasons = reasons or (Notice(Topic.UNCONNECTED, names, survey.unit.name),)
    causes, effects = (
        dict.fromkeys(each for name, meant in side for each in meant or (name,))
        for side in (found.causes, found.effects)
    )
    findings = tuple(
        Finding(cause, effect, Verdict.CANNOT_CHECK, remarks=reasons)
        for cause, effect in product(causes, effects)
    )
    classes = (
        replace(each, attributes=tuple(name for name in each.attributes if name in names))
        for each in state.layout.schema.classes
    )
    evidence = Evidence(
        survey.table.select(names), Constraints(), EssentialGraph(names), Resampling()
    )
    return evidence, Schema(tuple(each for each in classes if each.attributes)), findings
