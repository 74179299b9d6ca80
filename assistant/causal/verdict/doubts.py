"""What could explain a link away: a cause that is hidden, or one that was left out."""

import math
from collections.abc import Iterator
from dataclasses import replace

from assistant.causal.direction.routes import Path
from assistant.causal.estimate.inquiry import ALPHA, Inquiry
from assistant.causal.estimate.links import measure_link
from assistant.model.findings import HiddenCauseHint, LeftOutCause, Randomised, Sensitivity
from assistant.model.replies import Reply

_CLEAR = 0.01
_MOST_LEFT_OUT = 2
_MOST_WITNESSES = 3


def sensitivity(inquiry: Inquiry, cause: str, effect: str) -> Reply:
    """Cinelli and Hazlett's robustness value, as a correlation with both ends."""
    if cause in inquiry.evidence.constraints.randomised:
        return Randomised(cause)
    strength = inquiry.total_link(cause, effect).strength
    odds = strength**2 / max(1 - strength**2, 1e-9)
    return Sensitivity(math.sqrt((math.sqrt(odds**2 + 4 * odds) - odds) / 2))


def left_out_causes(inquiry: Inquiry, cause: str, effect: str) -> list[LeftOutCause]:
    evidence = inquiry.evidence
    if evidence.left_out is None or cause in evidence.constraints.randomised:
        return []
    dropped = [column for column in evidence.left_out.columns if column.name not in inquiry.table]
    table = replace(inquiry.table, columns=(*inquiry.table.columns, *dropped))
    held, before = inquiry.held_for(cause, effect), inquiry.total_link(cause, effect).strength
    found = []
    for name in (column.name for column in dropped):
        if (cause, name) in evidence.constraints.before:
            continue
        if all(
            measure_link(table, name, end, plain=True).chance < _CLEAR for end in (cause, effect)
        ):
            after = measure_link(table, cause, effect, (name, *held))
            if after.information > 0 and after.strength < 0.7 * before:
                found.append(LeftOutCause(name, before, after.strength))
    return sorted(found, key=lambda each: each.after)[:_MOST_LEFT_OUT]


def hidden_cause_hints(inquiry: Inquiry, path: Path) -> Iterator[HiddenCauseHint]:
    """FCI's collider rule. If X causes Y, what moves X moves Y. A witness that moves X and not Y,
    yet goes with Y once X is held fixed, shows that X and Y only share a cause."""
    constraints = inquiry.evidence.constraints
    for edge in path:
        if edge.cause in constraints.randomised:
            return
        touching = [e for e in inquiry.evidence.graph.edges if edge.cause in e.arc and e != edge]
        touching.sort(key=lambda each: (each.effect != edge.cause, -each.strength))
        near = [name for each in touching for name in each.arc if name != edge.cause]
        near = [name for name in near if (edge.cause, name) not in constraints.before]
        for witness in near[:_MOST_WITNESSES]:
            if _stops_at_cause(inquiry, witness, *edge.arc):
                yield HiddenCauseHint(*edge.arc, witness)
                break


def _stops_at_cause(inquiry: Inquiry, witness: str, cause: str, effect: str) -> bool:
    skipped = {cause, witness, *inquiry.routes.possible_descendants(cause)}
    others = tuple(name for name in inquiry.evidence.graph.parents(effect) if name not in skipped)
    for held in dict.fromkeys((others, ())):
        if inquiry.link(witness, effect, (cause, *held)).chance > _CLEAR / 10:
            return False
        if inquiry.link(witness, effect, held).chance > ALPHA:
            return True
    return False
