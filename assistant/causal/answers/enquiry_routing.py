"""Sends each of the expert's questions about a study to the part that can answer it."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import combinations, product

from assistant.causal.answers import reasons
from assistant.causal.answers.best_settings import best_settings
from assistant.causal.answers.experiments import best_experiment
from assistant.causal.answers.interventions import effect_of, ranking
from assistant.causal.estimate.inquiry import Inquiry
from assistant.model.acts import ANALYSES, Act, Doubt, Goal, Verb
from assistant.model.analyses import Methods
from assistant.model.constraints import Arc
from assistant.model.explanations import Lack, NeedsNames
from assistant.model.progress import Monitor, unwatched
from assistant.model.replies import Reply
from assistant.model.study import Evidence, Study


def answer(act: Act, evidence: Evidence, monitor: Monitor = unwatched) -> tuple[Reply, ...]:
    """The names in the act are attributes of the study. Without any, the hypothesis is meant."""
    if act.verb is Verb.EXPERIMENT:
        return (best_experiment(Inquiry(evidence)),)
    if act.verb is Verb.WHY:
        return tuple(_why(act, evidence, monitor)) or (NeedsNames(Lack.PAIR),)
    if act.verb is Verb.EFFECT or act.verb in ANALYSES:
        return tuple(_effects(act, evidence, monitor)) or (NeedsNames(Lack.PAIR),)
    side = 0 if act.verb is Verb.EFFECTS_OF else 1
    names = act.mentioned or tuple(dict.fromkeys(pair[side] for pair in evidence.pairs))
    inquiry = Inquiry(evidence)
    replies: list[Reply] = []
    for name in names:
        if act.verb is Verb.OPTIMISE:
            level = act.values[0] if act.values else None
            replies.append(best_settings(inquiry, name, act.goal is not Goal.LOW, level))
        else:
            replies.append(ranking(inquiry, name, act.verb is Verb.CAUSES_OF, monitor))
    return tuple(replies) or (NeedsNames(Lack.NAME),)


def methods(act: Act, study: Study) -> tuple[Reply, ...]:
    return (Methods(study, version("ontocause")),)


def _why(act: Act, evidence: Evidence, monitor: Monitor) -> Iterator[Reply]:
    how_sure = act.doubt is Doubt.SURE
    if not act.mentioned:
        yield from reasons.about_verdict(Inquiry(evidence, len(evidence.pairs)), how_sure)
        return
    pairs = _named_pairs(act)
    if not pairs:
        inquiry, name = Inquiry(evidence), act.mentioned[0]
        edges = [edge for edge in evidence.graph.edges if name in edge.arc]
        for edge in edges:
            yield from reasons.about_edge(inquiry, edge)
        yield from [] if edges else [ranking(inquiry, name, True, monitor)]
    for inquiry, one, other in _each(evidence, pairs, monitor):
        if edge_between := evidence.graph.between(one, other):
            yield from reasons.about_edge(inquiry, edge_between)
        elif act.doubt is not Doubt.ABSENT and (how_sure or act.causes):
            yield from reasons.about_claim(inquiry, one, other, how_sure)
        else:
            yield from reasons.about_absence(inquiry, one, other)


def _effects(act: Act, evidence: Evidence, monitor: Monitor) -> Iterator[Reply]:
    """A side that the expert left unsaid is taken from the hypothesis, or else from the graph."""
    pairs = _named_pairs(act)
    if not pairs:
        causes = act.causes or act.names or [cause for cause, _ in evidence.pairs]
        effects = act.effects or [effect for _, effect in evidence.pairs]
        pairs = _distinct(product(causes, effects))
        pairs = pairs or [e.arc for e in evidence.graph.edges if e.cause in causes]
        pairs = pairs or [e.arc for e in evidence.graph.edges if e.effect in act.effects]
    for inquiry, cause, effect in _each(evidence, pairs, monitor):
        yield from effect_of(inquiry, cause, effect, act.values)


def _named_pairs(act: Act) -> list[Arc]:
    return _distinct(product(act.causes, act.effects)) or _distinct(combinations(act.names, 2))


def _distinct(pairs: Iterable[Arc]) -> list[Arc]:
    return [pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1]]


def _each(
    evidence: Evidence, pairs: list[Arc], monitor: Monitor
) -> Iterator[tuple[Inquiry, str, str]]:
    """A pair of the hypothesis is held to the same thresholds as in its verdict."""
    hypothesis, asked = Inquiry(evidence, len(evidence.pairs)), Inquiry(evidence, len(pairs))
    for done, pair in enumerate(pairs):
        monitor("Weighing the evidence", done, len(pairs))
        yield hypothesis if pair in evidence.pairs else asked, *pair
