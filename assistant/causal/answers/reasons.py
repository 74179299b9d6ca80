"""Answers to "why?", "how sure are you?" and "why is there no link?"."""

from collections.abc import Iterator
from dataclasses import replace

from assistant.causal.answers.pictures import picture
from assistant.causal.direction.routes import stops
from assistant.causal.estimate.frame import FEWEST_CASES, count_cases
from assistant.causal.estimate.inquiry import Inquiry
from assistant.causal.estimate.links import ORDINARY
from assistant.causal.verdict.verdicts import accounting, full_finding, judge
from assistant.model.explanations import EdgeAccount, NoEdge, TooFewCases, Unrelated
from assistant.model.findings import Detectable, Unbacked, Unexplained, Verdict
from assistant.model.graph import Edge
from assistant.model.replies import Reply

_MOST_PAIRS = 3


def about_verdict(inquiry: Inquiry, how_sure: bool) -> Iterator[Reply]:
    """The leading pairs of the hypothesis, each with what stands behind it."""
    findings = [judge(inquiry, *pair) for pair in inquiry.evidence.pairs]
    findings.sort(key=lambda finding: list(Verdict).index(finding.verdict))
    leading = [finding for finding in findings if finding.verdict is findings[0].verdict]
    for finding in leading[:_MOST_PAIRS]:
        yield from about_claim(inquiry, finding.cause, finding.effect, how_sure)


def about_claim(inquiry: Inquiry, cause: str, effect: str, how_sure: bool) -> Iterator[Reply]:
    finding = full_finding(inquiry, cause, effect)
    yield replace(finding, path=())
    if finding.verdict is Verdict.CANNOT_CHECK:
        return
    yield from (_account(inquiry, edge) for edge in finding.path)
    yield inquiry.agreement(cause, effect) if how_sure else picture(inquiry.table, cause, effect)


def about_edge(inquiry: Inquiry, edge: Edge) -> Iterator[Reply]:
    yield _account(inquiry, edge)
    if not inquiry.is_backed(edge):
        yield Unbacked(edge)
    yield picture(inquiry.table, *edge.arc)


def about_absence(inquiry: Inquiry, one: str, other: str) -> Iterator[Reply]:
    """Why the graph has no edge between the two."""
    cases = count_cases(inquiry.table, (one, other))
    if cases < FEWEST_CASES:
        yield TooFewCases((one, other))
        return
    routes = inquiry.routes
    if not routes.firm(one, other) and routes.firm(other, one):
        one, other = other, one
    path = routes.firm(one, other) or routes.possible(one, other)
    route = stops(one, path) if path else ()
    yield NoEdge(one, other, cases, inquiry.is_removed(one, other), route)
    yield from _what_is_left(inquiry, one, other)
    yield picture(inquiry.table, one, other)


def _what_is_left(inquiry: Inquiry, one: str, other: str) -> Iterator[Reply]:
    graph = inquiry.evidence.graph
    # In any DAG, the parents of two attributes that are not adjacent separate them.
    held = tuple(dict.fromkeys((*graph.parents(one), *graph.parents(other))))
    plain, link = inquiry.plain_link(one, other), inquiry.link(one, other, held)
    if plain.chance >= inquiry.alpha:
        yield Unrelated(plain.correlation)
        link = plain
    elif link.chance < inquiry.alpha and link.strength >= plain.strength / 3:
        yield Unexplained(link.correlation, faint=link.chance > inquiry.alpha / 10)
        return
    else:
        yield accounting(inquiry, one, other, held)
    detectable = link.detectable(inquiry.alpha)
    yield Detectable(detectable, link.cases_needed(inquiry.alpha) if detectable > ORDINARY else 0)


def _account(inquiry: Inquiry, edge: Edge) -> EdgeAccount:
    resampling = inquiry.evidence.resampling
    return EdgeAccount(edge, resampling.presence.get(edge.arc), resampling.direction.get(edge.arc))
