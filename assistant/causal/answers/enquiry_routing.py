"""Sends each of the expert's questions about a study to the part that can answer it."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product

from assistant.causal.answers import reasons
from assistant.causal.answers.best_settings import best_settings
from assistant.causal.answers.dose_response import dose_response
from assistant.causal.answers.effect_contrasts import effect_of
from assistant.causal.answers.experiments import best_experiment
from assistant.causal.answers.mediation import mediation
from assistant.causal.answers.rankings import ranking
from assistant.causal.answers.robustness import robustness
from assistant.causal.answers.subgroups import subgroups
from assistant.causal.answers.subject import AnalysisSubject, leading, subject_of
from assistant.causal.verdict.verdict_rule import Appraiser, appraiser_of
from assistant.model.acts import ANALYSES, Act, Doubt, Goal, Verb
from assistant.model.constraints import Arc
from assistant.model.progress import Monitor, unwatched
from assistant.model.replies.analyses import Hindrance
from assistant.model.replies.explanations import Lack, NeedsNames
from assistant.model.replies.reply import Reply
from assistant.model.study import Evidence


def answer(act: Act, evidence: Evidence, monitor: Monitor = unwatched) -> tuple[Reply, ...]:
    """The names in the act are attributes. Without any, the hypothesis is meant."""
    if act.verb is Verb.EXPERIMENT:
        return (best_experiment(appraiser_of(evidence, 1)),)
    if act.verb in (Verb.WHY, Verb.EFFECT, *ANALYSES):
        part = {Verb.WHY: _why, Verb.EFFECT: _effects}.get(act.verb, _analyses)
        return tuple(part(act, evidence, monitor)) or (NeedsNames(Lack.PAIR),)
    side = 0 if act.verb is Verb.EFFECTS_OF else 1
    names = act.mentioned or tuple(dict.fromkeys(pair[side] for pair in evidence.pairs))
    appraiser = appraiser_of(evidence, 1)
    replies: list[Reply] = []
    for name in names:
        if act.verb is Verb.OPTIMISE:
            level = act.values[0] if act.values else None
            replies.append(best_settings(appraiser, name, act.goal is not Goal.LOW, level))
        else:
            replies.append(ranking(appraiser, name, act.verb is Verb.CAUSES_OF, monitor))
    return tuple(replies) or (NeedsNames(Lack.NAME),)


def _why(act: Act, evidence: Evidence, monitor: Monitor) -> Iterator[Reply]:
    how_sure = act.doubt is Doubt.SURE
    pairs = _named_pairs(act) if act.mentioned else _leading_pairs(evidence)
    if act.mentioned and not pairs:
        name = act.mentioned[0]
        edges = [edge for edge in evidence.graph.edges if name in edge.arc]
        for edge in edges:
            yield from reasons.about_edge(evidence, edge)
        yield from [] if edges else [ranking(appraiser_of(evidence, 1), name, True, monitor)]
    for appraiser, pair in _each(evidence, pairs, monitor):
        if act.mentioned and (edge_between := evidence.graph.between(*pair)):
            yield from reasons.about_edge(evidence, edge_between)
        elif not act.mentioned or (act.doubt is not Doubt.ABSENT and (how_sure or act.causes)):
            yield from reasons.about_claim(appraiser, pair, how_sure, monitor)
        else:
            yield from reasons.about_absence(appraiser, *pair)


def _effects(act: Act, evidence: Evidence, monitor: Monitor) -> Iterator[Reply]:
    """A side that the expert left unsaid is taken from the hypothesis, or else from the graph."""
    pairs = _named_pairs(act)
    if not pairs:
        causes = act.causes or act.names or [cause for cause, _ in evidence.pairs]
        effects = act.effects or [effect for _, effect in evidence.pairs]
        pairs = _distinct(product(causes, effects))
        pairs = pairs or [pair for pair in evidence.pairs if pair[1] in act.names]
        pairs = pairs or [e.arc for e in evidence.graph.edges if e.cause in causes]
        pairs = pairs or [e.arc for e in evidence.graph.edges if e.effect in act.effects]
    for appraiser, pair in _each(evidence, pairs, monitor):
        yield from effect_of(appraiser, pair, act)


def _analyses(act: Act, evidence: Evidence, monitor: Monitor) -> Iterator[Reply]:
    names, pairs = act.names, _distinct(product(act.causes, act.effects))
    if act.verb in (Verb.CURVE, Verb.CHECKS) and not pairs and names[1:]:
        pair = names[0], names[1]
        names, pairs = names[2:], [pair[::-1] if pair[::-1] in evidence.pairs else pair]
    elif not pairs and (act.causes or act.effects):
        causes, effects = ([pair[side] for pair in evidence.pairs] for side in (0, 1))
        pairs = _distinct(product(act.causes or causes, act.effects or effects))
    for appraiser, pair in _each(evidence, pairs or _leading_pairs(evidence), monitor):
        subject = subject_of(appraiser, pair, act.verb, names)
        if isinstance(subject, AnalysisSubject):
            yield from _analysis(subject, act.verb, names, monitor)
        else:
            yield subject


def _analysis(
    subject: AnalysisSubject, verb: Verb, names: tuple[str, ...], monitor: Monitor
) -> Iterator[Reply]:
    match verb:
        case Verb.SUBGROUPS if not names:
            yield subject.hindered(verb, Hindrance.NO_SPLIT)
        case Verb.SUBGROUPS:
            yield from (subgroups(subject, name) for name in names)
        case Verb.MEDIATION:
            yield mediation(subject, names)
        case Verb.CURVE:
            yield dose_response(subject, next((n for n in names if n not in subject.pair), ""))
        case _:
            yield robustness(subject, monitor)


def _leading_pairs(evidence: Evidence) -> list[Arc]:
    appraiser = appraiser_of(evidence, len(evidence.pairs))
    findings = leading(appraiser.appraise(*pair).finding for pair in evidence.pairs)
    return [(each.cause, each.effect) for each in findings]


def _named_pairs(act: Act) -> list[Arc]:
    return _distinct(product(act.causes, act.effects)) or _distinct(combinations(act.names, 2))


def _distinct(pairs: Iterable[Arc]) -> list[Arc]:
    return [pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1]]


def _each(
    evidence: Evidence, pairs: list[Arc], monitor: Monitor
) -> Iterator[tuple[Appraiser, Arc]]:
    """A pair of the hypothesis is held to the same thresholds as in its verdict."""
    for done, pair in enumerate(pairs):
        monitor("Weighing the evidence", done, len(pairs))
        yield appraiser_of(evidence, len(evidence.pairs if pair in evidence.pairs else pairs)), pair
