"""Answers "what causes Y?" and "what does X affect?", each pair by the rule of the verdict."""

import numpy as np

from assistant.causal.direction.routes import stops
from assistant.causal.estimate.uncertainty import ALPHA
from assistant.causal.verdict.verdict_rule import Appraiser
from assistant.model.constraints import Arc
from assistant.model.progress import Monitor
from assistant.model.replies.explanations import Influence, Ranking
from assistant.model.replies.findings import Verdict
from assistant.model.table import Table
from assistant.stats.correlations import correlations

LINKED = (Verdict.SUPPORTED, Verdict.IF_DIRECTION_HOLDS)
_MOST_WEIGHED = 30


def ranking(appraiser: Appraiser, name: str, upstream: bool, monitor: Monitor) -> Ranking:
    pairs = _candidates(appraiser, name, upstream)
    influences = []
    for done, (cause, effect) in enumerate(pairs[:_MOST_WEIGHED]):
        monitor("Measuring effects", done, min(len(pairs), _MOST_WEIGHED))
        finding = appraiser.appraise(cause, effect).finding
        if finding.verdict in LINKED:
            through, drawn = stops(cause, finding.path)[1:-1], bool(finding.path)
            if not set(through).isdisjoint(finding.adjusted_for):
                through, drawn = (), False
            settled = finding.verdict is Verdict.SUPPORTED
            influences.append(Influence(cause, effect, finding.size, through, settled, drawn))
    influences.sort(key=lambda each: (not each.settled, -_standard_size(appraiser.table, each)))
    return Ranking(name, upstream, tuple(influences), len(pairs[_MOST_WEIGHED:]))


def _candidates(appraiser: Appraiser, name: str, upstream: bool) -> list[Arc]:
    """The pairs that the graph or a correlation joins: neighbours first, then the closest."""
    graph, every = appraiser.evidence.graph, correlations(appraiser.table)
    others = (other for other in graph.nodes if other != name)
    pairs = [
        pair
        for pair in ((other, name) if upstream else (name, other) for other in others)
        if not appraiser.directions.bar(*pair)
        and (every.p_value(*pair) < ALPHA or appraiser.routes.possible(*pair))
    ]
    return sorted(pairs, key=lambda pair: (not graph.between(*pair), -abs(every.between(*pair))))


def _standard_size(table: Table, influence: Influence) -> float:
    """In standard deviations, so that effects in different units can be ranked."""
    if influence.size is None:
        return 0.0
    is_share = influence.size.level is not None
    spread = 0.5 if is_share else float(np.nanstd(table[influence.effect].values))
    return abs(influence.size.value) / (spread or 1.0)
