"""The study as it stands, with the default taken for every open question."""

from dataclasses import replace
from itertools import product

from assistant.dialogue.identify import why_empty
from assistant.dialogue.jobs import Assess, Learn, Resample, Work
from assistant.dialogue.lexicon_cache import lexicon_of
from assistant.dialogue.state import State
from assistant.model.acts import Act, Verb
from assistant.model.constraints import Constraints
from assistant.model.findings import Finding, Verdict
from assistant.model.graph import EssentialGraph, Resampling
from assistant.model.replies import Reply
from assistant.model.schema import Schema
from assistant.model.study import Evidence, Study
from assistant.model.talk import Notice, Topic


def gather_evidence(state: State) -> Work[Evidence]:
    if state.study and not state.layout.found.cannot_check:
        return state.study.evidence
    graph = state.graph or (yield from Learn(state.problem))
    resampling = yield from Resample(state.problem, graph)
    table = state.survey.table
    dropped = [name for name in state.survey.useful if name in state.decisions.excluded]
    return Evidence(
        table.select(state.layout.names),
        state.layout.constraints,
        graph,
        resampling,
        state.layout.found.pairs,
        table.select(dropped) if dropped else None,
        state.setting.method,
    )


def conclude(state: State) -> Work[Study]:
    if state.study:
        return state.study
    if state.layout.found.cannot_check:
        evidence, schema, findings = _unchecked(state)
    else:
        evidence = yield from gather_evidence(state)
        schema = state.layout.restacked([edge.arc for edge in evidence.graph.edges])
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
    )


def standing_decisions(state: State) -> tuple[Act, ...]:
    decisions = state.decisions
    excluded = tuple(name for name in state.survey.attribute if name in decisions.excluded)
    return (
        *state.history.recipe.edits,
        *([Act(Verb.EXCLUDE, names=excluded)] if excluded else []),
        *(statement.act for statement in decisions.statements),
        *(Act(Verb.ORDER, arc[:1], arc[1:]) for arc in decisions.firm.anchored_order),
    )


def _unchecked(state: State) -> tuple[Evidence, Schema, tuple[Finding, ...]]:
    """As in the paper, nothing is learned for a hypothesis that cannot be checked."""
    found, survey = state.layout.found, state.survey
    names = found.attributes
    lexicon = lexicon_of(survey, state.threshold)
    reasons: tuple[Reply, ...] = tuple(
        reason
        for name in found.empty_names
        for reason in why_empty(name, survey, lexicon.near(name))
    ) or (Notice(Topic.UNCONNECTED, names, survey.unit.name),)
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
