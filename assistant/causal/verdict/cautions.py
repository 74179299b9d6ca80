"""What could explain a link away: a hidden cause, one left out, a near copy, or selection."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from assistant.causal.direction.established import Directions
from assistant.causal.direction.witnesses import ABSENT, CLEAR
from assistant.causal.estimate.estimator import Fit
from assistant.causal.estimate.pair_estimates import PairEstimates
from assistant.model.replies.findings import (
    Censored,
    HiddenCauseHint,
    LeftOutCause,
    Motive,
    NearCopy,
    Randomised,
    SelectedOn,
    Sensitivity,
    StatedHiddenCause,
    UnevenGaps,
)
from assistant.model.replies.reply import Reply
from assistant.model.study import Evidence
from assistant.model.table import Column, Kind, Table
from assistant.stats.correlations import NEAR_COPY, correlations
from assistant.stats.link_test import measure_link
from assistant.text.identifiers import words

_NOTABLE_GAPS = 0.05
_DURATION = frozenset(("time", "survival", "duration", "followup", "futime", "days", "months"))
_CENSORING = frozenset(("event", "status", "censored", "censor", "censoring", "cens"))
_MOST_NAMED = 2
_MOST_WITNESSES = 3
_SHORTFALL = 3.0
"""Standard errors by which a witness's link with the effect must miss what a chain predicts."""
_MUCH_LESS = 0.7
"""A correlation that falls below this share of itself has been much reduced."""


def objections(
    evidence: Evidence, directions: Directions, fit: Fit, estimates: PairEstimates
) -> Iterator[Reply]:
    """Each of these keeps an effect from being claimed."""
    cause, effect, constraints = fit.spec.cause, fit.spec.effect, evidence.constraints
    for name in sorted(evidence.plan.selected_on - {cause, effect}):
        is_earlier = any(directions.stated(name, end) for end in (cause, effect))
        if not is_earlier and not directions.looks_fixed(name):
            yield SelectedOn(name, cause, effect)
    if cause in constraints.randomised:
        return
    if estimates.is_confounded:
        pairs = sorted(constraints.confounded, key=lambda pair: -len({cause, effect} & set(pair)))
        yield StatedHiddenCause(*pairs[0])
    if (cause, effect) not in constraints.required and not estimates.through:
        yield from hidden_cause_hints(evidence, directions, fit)
    yield from (copy for copy in near_copies(fit, estimates) if copy.fits_better)


def hidden_cause_hints(
    evidence: Evidence, directions: Directions, fit: Fit
) -> Iterator[HiddenCauseHint]:
    """FCI's collider rule. If X causes Y, what moves X moves Y. A witness that moves X and not Y,
    yet goes with Y once X is held fixed, shows that X and Y only share a cause."""
    table, cause, effect = directions.table, fit.spec.cause, fit.spec.effect
    if fit.spec.lag or directions.looks_fixed(cause):
        return
    every = correlations(table)
    for witness in directions.routes.firm_parents(cause)[:_MOST_WITNESSES]:
        held = [name for name in fit.sample.given if name != witness and name in table]
        if witness == effect:
            continue
        left, p_value = every.partial(witness, effect, held)
        chain = every.partial(witness, cause, held)[0] * every.partial(cause, effect, held)[0]
        if (
            p_value > ABSENT
            and (chain - left) * math.sqrt(max(fit.link.information, 0)) > _SHORTFALL
            and measure_link(table, witness, effect, held).p_value > ABSENT
            and measure_link(table, witness, effect, [cause, *held]).p_value < CLEAR
        ):
            yield HiddenCauseHint(cause, effect, witness)
            return


def near_copies(fit: Fit, estimates: PairEstimates) -> Iterator[NearCopy]:
    """One for each end that has any."""
    every, cause, effect = correlations(fit.table), fit.spec.cause, fit.spec.effect
    copies = [each.name for each in estimates.sets.left if each.motive is Motive.COPY]

    def closeness(name: str, end: str) -> float:
        return float(every.overlap[every.place[name], every.place[end]])

    for end in (cause, effect):
        names = [n for n in copies if max((cause, effect), key=lambda e: closeness(n, e)) == end]
        better = [
            name
            for name in names
            if end == cause
            and closeness(name, cause) < 0.999
            and every.partial(name, effect, [cause])[1] < CLEAR
            and every.partial(cause, effect, [name])[1] > ABSENT
        ]
        if shown := better[:1] or names:
            yield NearCopy(end, tuple(shown), min(closeness(n, end) for n in shown), bool(better))


def sensitivity(evidence: Evidence, fit: Fit) -> Reply:
    """Cinelli and Hazlett's (2020) robustness value, as a correlation with both ends."""
    if fit.spec.cause in evidence.constraints.randomised:
        return Randomised(fit.spec.cause)
    odds = fit.link.strength**2 / max(1 - fit.link.strength**2, 1e-9)
    return Sensitivity(math.sqrt((math.sqrt(odds**2 + 4 * odds) - odds) / 2))


def left_out_causes(evidence: Evidence, fit: Fit) -> list[LeftOutCause]:
    cause, effect, constraints = fit.spec.cause, fit.spec.effect, evidence.constraints
    if evidence.left_out is None or cause in constraints.randomised:
        return []
    dropped = [column for column in evidence.left_out.columns if column.name not in fit.table]
    held = fit.sample.given
    kept = fit.table.select((cause, effect, *held)).columns
    every = correlations(replace(fit.table, columns=(*kept, *dropped), groupings=()))
    before, found = every.partial(cause, effect, held)[0], []
    for name in (column.name for column in dropped):
        is_linked = all(every.p_value(name, end) < CLEAR for end in (cause, effect))
        is_copy = any(abs(every.between(name, end)) >= NEAR_COPY for end in (cause, effect))
        if is_linked and not is_copy and (cause, name) not in constraints.before:
            after = every.partial(cause, effect, (name, *held))[0]
            found += [LeftOutCause(name, before, after)] if after < _MUCH_LESS * before else []
    return sorted(found, key=lambda each: each.after)[:_MOST_NAMED]


def flaws_in_the_outcome(fit: Fit) -> Iterator[Reply]:
    """Gaps that follow the cause, and times that may have been cut short."""
    table, cause, effect = fit.table, fit.table[fit.spec.cause], fit.table[fit.spec.effect]
    gaps = np.isnan(effect.values)
    if (share := float(gaps[~np.isnan(cause.values)].mean())) >= _NOTABLE_GAPS:
        pair = Table((cause, Column("", Kind.NUMBER, gaps.astype(np.float64))), table.rows)
        if measure_link(pair, cause.name, "", straight=True).p_value < CLEAR:
            yield UnevenGaps(cause.name, effect.name, share)
    if effect.kind is Kind.NUMBER and _DURATION.intersection(words(effect.name.lower())):
        for flag in (each for each in table.columns if each is not cause):
            is_named = _CENSORING.intersection(words(flag.name.lower()))
            if is_named and len(np.unique(flag.values[~np.isnan(flag.values)])) == 2:
                yield Censored(effect.name, flag.name)
                return
