"""What becomes of a plain correlation once other things are held fixed."""

from collections.abc import Collection

from assistant.causal.estimate.estimator import Fit
from assistant.causal.estimate.uncertainty import ALPHA
from assistant.model.replies.findings import AccountedFor, Unexplained
from assistant.model.replies.reply import Reply
from assistant.model.table import Table
from assistant.stats.adjusted_sample import AdjustedSample
from assistant.stats.correlations import correlations
from assistant.stats.link_test import measure_link

_TOLERANCE = 0.15
"""The share of what all the attributes take away that the fewest may leave."""


def accounted_for(
    table: Table, one: str, other: str, held: tuple[str, ...], ignore: Collection[str] = ()
) -> Reply:
    """The fewest of `held` that take away about as much of a correlation as all of them do."""
    plain = measure_link(table, one, other, plain=True, straight=True).correlation
    return _fewest(AdjustedSample(table, [one], other, held, ignore=ignore), plain)


def lost_correlation(fit: Fit) -> list[Reply]:
    """For an effect that is not there: why the two go together all the same, if they do."""
    plain = measure_link(fit.table, fit.spec.cause, fit.spec.effect, plain=True, straight=True)
    if plain.p_value >= ALPHA / 5 or fit.link.strength > plain.strength / 2 or fit.spec.lag:
        return []
    return [_fewest(fit.sample, plain.correlation)]


def _fewest(sample: AdjustedSample, plain: float) -> Reply:
    every, ends = correlations(sample.table), (*sample.causes, sample.effect)
    needed = list(sample.given)

    def left(names: list[str]) -> float:
        return every.partial(ends[0], ends[1], names)[0]

    floor = left(needed)
    tolerance = floor + _TOLERANCE * max(abs(plain) - floor, 0)
    for name in reversed(needed):
        if left(fewer := [each for each in needed if each != name]) <= tolerance:
            needed = fewer
    drifts = sample.trend or sample.past
    if needed or sample.groups or drifts or sample.season:
        return AccountedFor(plain, tuple(needed), sample.groups, drifts, sample.season)
    return Unexplained(plain, faint=True)
