"""The verdict on each pair of a hypothesis."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from assistant.causal.direction.routes import Path, stops
from assistant.causal.estimate.frame import FEWEST_CASES, count_cases
from assistant.causal.estimate.inquiry import ALPHA, Inquiry
from assistant.causal.estimate.leeway import alternatives, with_leeway
from assistant.causal.estimate.links import ORDINARY, Link
from assistant.causal.verdict import doubts
from assistant.model.constraints import Basis
from assistant.model.findings import (
    AccountedFor,
    Bar,
    Detectable,
    Finding,
    Fragile,
    Inseparable,
    RuledOut,
    ShakyDirection,
    StatedHiddenCause,
    Unbacked,
    Unexplained,
    Verdict,
)
from assistant.model.graph import CROWDED
from assistant.model.progress import Monitor, unwatched
from assistant.model.replies import Reply
from assistant.model.study import Evidence

_STEADY = 0.8
"""The share of resamples in which a lone pair's path must be found again, firmly directed."""
_STEADY_IF_SAFE = 0.6
_FEW_CASES, _MANY_CASES = 300, 1000
_STEADY_AMONG_MANY, _KNOWN_AMONG_MANY = 0.92, 0.72
_BEYOND_REACH = 1.01
_RECURRING = 0.4
"""The share of resamples with some path above which a strong link is not denied."""
_FAINT = 0.1
"""A correlation that an imperfect adjustment can leave behind."""
_LINKED = (Verdict.SUPPORTED, Verdict.IF_DIRECTION_HOLDS)


def assess(evidence: Evidence, monitor: Monitor = unwatched) -> tuple[Finding, ...]:
    """A finding for each of the evidence's pairs."""
    inquiry = Inquiry(evidence, len(evidence.pairs))
    findings = []
    for done, (cause, effect) in enumerate(evidence.pairs):
        monitor("Weighing the evidence", done, len(evidence.pairs))
        findings.append(full_finding(inquiry, cause, effect))
    return tuple(findings)


def full_finding(inquiry: Inquiry, cause: str, effect: str) -> Finding:
    """The verdict, with the doubts that remain and the effect's size."""
    finding = with_doubts(inquiry, cause, effect)
    estimate = inquiry.effect(cause, effect) if finding.verdict in _LINKED else None
    if estimate is None:
        return finding
    # Any other verdict's size is given on condition that the arrows hold as they are drawn.
    others = alternatives(inquiry, estimate) if finding.verdict is Verdict.SUPPORTED else {}
    return replace(finding, size=with_leeway(inquiry, estimate, others).size)


def with_doubts(inquiry: Inquiry, cause: str, effect: str) -> Finding:
    finding = judge(inquiry, cause, effect)
    remarks = list(finding.remarks)
    if finding.verdict in (*_LINKED, Verdict.REVERSED):
        remarks += doubts.left_out_causes(inquiry, cause, effect)
    if finding.verdict is Verdict.IF_DIRECTION_HOLDS:
        remarks += doubts.hidden_cause_hints(inquiry, finding.path)
    if finding.verdict is Verdict.SUPPORTED:
        remarks.append(doubts.sensitivity(inquiry, cause, effect))
    return replace(
        finding,
        remarks=tuple(dict.fromkeys(remarks)),
        on_expert_word=inquiry.rests_on_expert(finding.path),
    )


def judge(inquiry: Inquiry, cause: str, effect: str) -> Finding:
    known = cause != effect and cause in inquiry.table and effect in inquiry.table
    cases = count_cases(inquiry.table, (cause, effect)) if known else 0
    blank = Finding(cause, effect, Verdict.CANNOT_CHECK, cases=cases)
    if not cases:
        return blank
    if cases < FEWEST_CASES:
        needed = Detectable(1.0, Link().cases_needed(inquiry.alpha))
        return replace(blank, verdict=Verdict.TOO_LITTLE_DATA, remarks=(needed,))
    if bar := inquiry.bar(cause, effect):
        return _ruled_out(inquiry, blank, bar)
    return (
        _forward(inquiry, blank)
        or _backward(inquiry, blank)
        or _undirected(inquiry, blank)
        or _pathless(inquiry, blank)
    )


def _steady(inquiry: Inquiry, path: Path) -> float:
    """A direction that few cases alone fix is the likeliest to be luck, the more so among many."""
    if all(edge.basis in (Basis.TIME, Basis.EXPERT) for edge in path):
        alone, among_many = _STEADY_IF_SAFE, _KNOWN_AMONG_MANY
    else:
        cases = min(edge.cases for edge in path)
        alone = float(np.interp(cases, (_FEW_CASES, _MANY_CASES), (_STEADY, _STEADY_IF_SAFE)))
        graph = inquiry.evidence.graph
        density = len(graph.edges) / len(graph.nodes)
        alone = float(np.interp(density, (CROWDED - 1, CROWDED), (alone, _BEYOND_REACH)))
        among_many = max(alone, _STEADY_AMONG_MANY)
    return among_many - (among_many - alone) / inquiry.pairs - 1e-9


def _shaky(share: float, backward: bool = False) -> ShakyDirection:
    return ShakyDirection(share, backward, crowded=share >= _STEADY_AMONG_MANY)


def _comes_to_nothing(inquiry: Inquiry, path: Path) -> bool:
    """An edge that shows only while one of its cause's own effects is held fixed. A cause that
    is hidden from that effect makes such edges, and setting the supposed cause changes nothing."""
    edge = path[0]
    if len(path) > 1 or edge.arc in inquiry.evidence.constraints.required:
        return False
    link = min(inquiry.total_link(*edge.arc).chance, inquiry.plain_link(*edge.arc).chance)
    others = inquiry.evidence.graph.parents(edge.effect)
    return link > ALPHA / 10 and any(inquiry.routes.possible(edge.cause, each) for each in others)


def _unless_confounded(inquiry: Inquiry, found: Finding, verdict: Verdict, share: float) -> Finding:
    """Against an edge that the expert has vouched for, the hint is a remark, and they decide."""
    hints = tuple(doubts.hidden_cause_hints(inquiry, found.path))
    if inquiry.evidence.constraints.required.issuperset((h.cause, h.effect) for h in hints):
        return replace(found, verdict=verdict, confidence=share, remarks=hints)
    return replace(found, verdict=Verdict.IF_DIRECTION_HOLDS, path=(), remarks=hints)


def _forward(inquiry: Inquiry, blank: Finding) -> Finding | None:
    path = inquiry.routes.firm(blank.cause, blank.effect, inquiry.is_sound)
    if not path:
        return None
    if _comes_to_nothing(inquiry, path):
        return _without_link(inquiry, blank, Unbacked(path[0]))
    agreement = inquiry.agreement(blank.cause, blank.effect)
    found = replace(blank, path=path)
    if agreement.forward >= _steady(inquiry, path):
        return _unless_confounded(inquiry, found, Verdict.SUPPORTED, agreement.forward)
    shaky = _shaky(agreement.forward)
    is_contested = agreement.undecided + agreement.backward > 0
    if (is_contested or shaky.crowded) and _is_linked(inquiry, blank, path):
        return replace(found, verdict=Verdict.IF_DIRECTION_HOLDS, remarks=(shaky,))
    return _without_link(inquiry, blank, Fragile(agreement.forward))


def _backward(inquiry: Inquiry, blank: Finding) -> Finding | None:
    cause, effect = blank.cause, blank.effect
    path = inquiry.routes.firm(effect, cause, inquiry.is_sound)
    if not path or inquiry.bar(effect, cause) or _comes_to_nothing(inquiry, path):
        return None
    agreement = inquiry.agreement(cause, effect)
    if agreement.backward >= _steady(inquiry, path):
        found = replace(blank, path=path)
        return _unless_confounded(inquiry, found, Verdict.REVERSED, agreement.backward)
    may_turn = len(path) == 1 or agreement.forward + agreement.undecided >= _RECURRING / 2
    if may_turn and inquiry.link(cause, effect, ()).chance < inquiry.alpha:
        shaky = _shaky(agreement.backward, backward=True)
        return replace(blank, verdict=Verdict.IF_DIRECTION_HOLDS, remarks=(shaky,))
    return None


def _undirected(inquiry: Inquiry, blank: Finding) -> Finding | None:
    path = inquiry.possible_path(blank.cause, blank.effect)
    if not path or not _is_linked(inquiry, blank, path):
        return None
    remarks = tuple(StatedHiddenCause(*edge.arc) for edge in path if inquiry.is_confounded(edge))
    return replace(blank, verdict=Verdict.IF_DIRECTION_HOLDS, path=path, remarks=remarks)


def _is_linked(inquiry: Inquiry, blank: Finding, path: Path) -> bool:
    """A chain of links, each real, may still carry nothing from one end to the other."""
    cause, effect = blank.cause, blank.effect
    if len(path) == 1 or inquiry.total_link(cause, effect).chance < inquiry.alpha:
        return True
    agreement = inquiry.agreement(cause, effect)
    return agreement.forward + agreement.undecided >= _STEADY


def _pathless(inquiry: Inquiry, blank: Finding) -> Finding:
    """The graph can miss a link, so the data are asked directly before one is denied."""
    cause, effect = blank.cause, blank.effect
    link, plain = inquiry.total_link(cause, effect), inquiry.plain_link(cause, effect)
    is_clear = max(link.chance, plain.chance) < inquiry.alpha / 10 and link.strength >= _FAINT
    if is_clear and inquiry.is_removed(cause, effect):
        return _without_link(inquiry, blank, RuledOut(cause, effect, Bar.REMOVED, (cause, effect)))
    if is_clear:
        unexplained = Unexplained(link.correlation)
        return replace(blank, verdict=Verdict.IF_DIRECTION_HOLDS, remarks=(unexplained,))
    drawn = inquiry.routes.possible(cause, effect)
    notable = [edge for edge in drawn if len(drawn) == 1 or edge.basis is Basis.EXPERT]
    unbacked = [Unbacked(edge) for edge in notable if not inquiry.is_backed(edge)]
    finding = _without_link(inquiry, blank, *unbacked[:1])
    if plain.chance < inquiry.alpha and plain.strength >= ORDINARY and not unbacked:
        agreement = inquiry.agreement(cause, effect)
        share = agreement.forward + agreement.undecided
        is_shown = link.chance < inquiry.alpha / 2 and link.strength >= ORDINARY
        if drawn and (share >= _STEADY or is_shown) and not any(map(inquiry.is_confounded, drawn)):
            # Attributes that stand in for one another share a route out among several weak ones.
            return replace(blank, verdict=Verdict.IF_DIRECTION_HOLDS, path=drawn)
        if share >= _RECURRING:
            remarks = (Fragile(share), *correlation_remarks(inquiry, cause, effect))
            return replace(finding, verdict=Verdict.TOO_LITTLE_DATA, remarks=remarks)
    return finding


def _ruled_out(inquiry: Inquiry, blank: Finding, bar: Bar) -> Finding:
    cause, effect = blank.cause, blank.effect
    route = inquiry.routes.possible(cause, effect, inquiry.is_backed)
    remark = RuledOut(cause, effect, bar, stops(cause, route) if route else ())
    backward = _backward(inquiry, blank)
    if backward and backward.verdict is Verdict.REVERSED:
        return backward
    return _without_link(inquiry, blank, remark)


def _without_link(inquiry: Inquiry, finding: Finding, *reasons: Reply) -> Finding:
    """Either there is no causal path, or the data are too few to say so."""
    link = inquiry.total_link(finding.cause, finding.effect)
    plain = inquiry.plain_link(finding.cause, finding.effect)
    if link.inseparable and plain.chance >= inquiry.alpha:
        link = plain  # there is no correlation whose source would need telling
    detectable = link.detectable(inquiry.alpha)
    is_hinted = link.chance < inquiry.alpha
    is_ruled_out = any(isinstance(reason, RuledOut) for reason in reasons)
    may_be_real = is_hinted and link.could_be_ordinary and not is_ruled_out
    remarks = [*reasons, *correlation_remarks(inquiry, finding.cause, finding.effect)]
    if detectable > ORDINARY:
        remarks.append(Detectable(detectable, link.cases_needed(inquiry.alpha)))
    elif not may_be_real:
        remarks.append(Detectable(detectable))
    is_scarce = may_be_real or (detectable > ORDINARY and not (is_ruled_out and is_hinted))
    verdict = Verdict.TOO_LITTLE_DATA if is_scarce else Verdict.NOT_SUPPORTED
    return replace(finding, verdict=verdict, remarks=tuple(remarks))


def correlation_remarks(inquiry: Inquiry, cause: str, effect: str) -> Iterator[Reply]:
    """What becomes of the plain correlation when the common causes are held fixed."""
    link, plain = inquiry.total_link(cause, effect), inquiry.plain_link(cause, effect)
    held = inquiry.held_for(cause, effect)
    is_left = link.chance < inquiry.alpha
    if link.inseparable and plain.chance < inquiry.alpha:
        yield Inseparable((*held, *link.groups))
    elif plain.chance < inquiry.alpha and (not is_left or link.strength < plain.strength / 3):
        yield accounting(inquiry, cause, effect, held)
    elif is_left and plain.chance < inquiry.alpha:
        yield Unexplained(link.correlation, faint=link.chance > inquiry.alpha / 10)


def accounting(inquiry: Inquiry, one: str, other: str, held: tuple[str, ...]) -> Reply:
    """The fewest of `held` that take away about as much of a correlation as all of them do."""
    floor = inquiry.link(one, other, held).strength
    plain = inquiry.plain_link(one, other)
    tolerance = floor + 0.15 * max(plain.strength - floor, 0)
    needed = held
    for name in reversed(held):
        fewer = tuple(each for each in needed if each != name)
        if inquiry.link(one, other, fewer).strength <= tolerance:
            needed = fewer
    left = inquiry.link(one, other, needed)
    if needed or left.groups or left.trend:
        return AccountedFor(plain.correlation, needed, left.groups, left.trend)
    return Unexplained(plain.correlation, faint=True)
