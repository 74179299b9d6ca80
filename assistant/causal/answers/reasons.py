"""Answers to "why?", "how sure are you?" and "why is there no link?"."""

from collections.abc import Iterator
from dataclasses import replace

from assistant.causal.answers.pictures import picture
from assistant.causal.answers.robustness import robustness
from assistant.causal.answers.subject import AnalysisSubject, subject_of
from assistant.causal.direction.routes import stops
from assistant.causal.direction.stated import is_removed
from assistant.causal.estimate.uncertainty import ALPHA
from assistant.causal.verdict.accounting import accounted_for
from assistant.causal.verdict.verdict_rule import Appraiser
from assistant.model.acts import Verb
from assistant.model.constraints import Arc
from assistant.model.graph import Edge
from assistant.model.progress import Monitor
from assistant.model.replies.explanations import EdgeAccount, NoEdge, TooFewCases, Unrelated
from assistant.model.replies.findings import Detectable, Unbacked, Unexplained, Verdict
from assistant.model.replies.reply import Reply
from assistant.model.study import Evidence
from assistant.stats.adjusted_sample import FEWEST_CASES, count_cases
from assistant.stats.link_test import ORDINARY, measure_link


def about_claim(
    appraiser: Appraiser, pair: Arc, how_sure: bool, monitor: Monitor
) -> Iterator[Reply]:
    finding = appraiser.appraise(*pair).finding
    subject = subject_of(appraiser, pair, Verb.CHECKS) if how_sure else None
    yield replace(finding, path=())
    if isinstance(subject, AnalysisSubject):
        yield replace(robustness(subject, monitor), remarks=())
    elif finding.verdict is not Verdict.CANNOT_CHECK:
        yield from (_account(appraiser.evidence, edge) for edge in finding.path)
        yield picture(appraiser.table, *pair)


def about_edge(evidence: Evidence, edge: Edge) -> Iterator[Reply]:
    yield _account(evidence, edge)
    others = [name for name in evidence.graph.parents(edge.effect) if name != edge.cause]
    if measure_link(evidence.table, *edge.arc, others).p_value >= ALPHA:
        yield Unbacked(edge)
    yield picture(evidence.table, *edge.arc)


def about_absence(appraiser: Appraiser, one: str, other: str) -> Iterator[Reply]:
    """Why the graph has no edge between the two."""
    evidence, routes = appraiser.evidence, appraiser.routes
    cases = count_cases(evidence.table, (one, other))
    if cases < FEWEST_CASES:
        yield TooFewCases((one, other))
        return
    if not routes.firm(one, other) and routes.firm(other, one):
        one, other = other, one
    path = routes.firm(one, other) or routes.possible(one, other)
    route = stops(one, path) if path else ()
    yield NoEdge(one, other, cases, is_removed(evidence.constraints, one, other), route)
    yield from _what_is_left(evidence, one, other, appraiser.alpha)
    yield picture(evidence.table, one, other)


def _what_is_left(evidence: Evidence, one: str, other: str, alpha: float) -> Iterator[Reply]:
    graph, table = evidence.graph, evidence.table
    # In any DAG, the parents of two attributes that are not adjacent separate them.
    held = tuple(dict.fromkeys((*graph.parents(one), *graph.parents(other))))
    plain, link = measure_link(table, one, other, plain=True), measure_link(table, one, other, held)
    if plain.p_value >= alpha:
        yield Unrelated(plain.correlation)
        link = plain
    elif link.p_value < alpha and link.strength >= plain.strength / 3:
        yield Unexplained(link.correlation, faint=link.p_value > alpha / 10)
        return
    else:
        yield accounted_for(table, one, other, held)
    detectable = link.detectable(alpha)
    yield Detectable(detectable, link.cases_needed(alpha) if detectable > ORDINARY else 0)


def _account(evidence: Evidence, edge: Edge) -> EdgeAccount:
    return EdgeAccount(edge, evidence.resampling.presence.get(edge.arc))
