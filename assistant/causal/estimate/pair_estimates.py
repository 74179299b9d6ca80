"""The effect of one attribute on another, under each adjustment that is defensible."""

from dataclasses import dataclass, replace

import numpy as np

from assistant.causal.direction.established import Directions
from assistant.causal.direction.past import lead
from assistant.causal.direction.witnesses import CLEAR
from assistant.causal.estimate.adjustment_sets import AdjustmentSets, adjustment_sets
from assistant.causal.estimate.contrasts import (
    effect_size,
    round_values,
    settings_of,
    shown_value,
    telling_contrast,
    telling_size,
)
from assistant.causal.estimate.estimator import Fit, Specification, fit
from assistant.causal.estimate.hidden_causes import front_door_size, identify
from assistant.causal.estimate.uncertainty import ALPHA
from assistant.model.replies.findings import EffectSize, Stratum
from assistant.model.study import Evidence
from assistant.model.table import Column, Kind, Table
from assistant.stats.correlations import correlations
from assistant.stats.link_test import measure_link
from assistant.stats.regression_terms import Levels, products, standardised
from assistant.stats.row_structure import Mask

_MOST_PARTNERS = 12
_MOST_MODERATORS = 2
_MOST_STRATA = 4
_PROMISING = 5.0
"""The excess of a chi-square statistic over its mean, from which the full test is worth making."""


@dataclass(frozen=True, eq=False)
class Sized:
    fit: Fit
    size: EffectSize


@dataclass(frozen=True, eq=False)
class PairEstimates:
    sets: AdjustmentSets
    main: Sized | None
    """None where the cause does not vary once the rest is held fixed."""
    rivals: tuple[Sized, ...] = ()
    """The same contrast with none of the undecided attributes held fixed, and with all."""
    through: tuple[str, ...] = ()
    """The intermediates of a front-door estimate."""
    is_confounded: bool = False
    """Whether a hidden cause that the expert stated is left in it."""
    is_linked: bool = True
    """False if neither the graph nor the least adjustment links the two: no rival then counts."""


def estimate_pair(
    evidence: Evidence,
    directions: Directions,
    cause: str,
    effect: str,
    lag: int | None = None,
    contrast: tuple[float, float] | None = None,
) -> PairEstimates:
    """With no `lag`, a series gets the one at which the link is closest."""
    table = with_left_out(evidence, directions.table)
    sets = adjustment_sets(evidence, directions, cause, effect)
    sure = tuple(each.name for each in sets.sure)
    at_once = bool(lag and evidence.plan.lag and directions.stated(cause, effect))
    if lag is None:
        ahead = lead(directions.table, cause, effect)
        lag = ahead.lag if ahead.p_value < ALPHA / 5 and ahead.strength > ahead.at_once else 0
    spec = Specification(cause, effect, sure, evidence.plan.never_adjust_for)
    spec = replace(spec, lag=lag, acts_at_once=at_once)

    def sized(spec: Specification) -> Sized | None:
        if (fitted := fit(table, spec)) is None:
            return None
        if contrast:
            return Sized(fitted, effect_size(fitted, *contrast))
        size = telling_size(fitted)
        if fitted.spec.curved and not size.is_clear and fitted.link.p_value < ALPHA:
            return sized(replace(spec, curved=False))  # the slope shows, though no two doses differ
        return Sized(fitted, size)

    # An expert who names what to adjust for has chosen the analysis; the rest only checks it.
    drawn = (*sure, *(() if evidence.plan.adjust_for else sets.leaning))
    door = identify(evidence, directions.routes, cause, effect, drawn)
    if door and (door.through or door.held != drawn):
        main = sized(replace(spec, adjust_for=door.held))
        if main and door.through:
            ends = settings_of(table[cause], main.size)
            size = front_door_size(main.fit, door.through, *ends)
            main = Sized(main.fit, size) if size else None
        return PairEstimates(sets, main, through=door.through)
    if (least := sized(spec)) is None:
        return PairEstimates(sets, None)
    if (least.size.p_value or 0.0) >= ALPHA / 5 and not contrast:
        least = _where_it_acts(evidence, directions, least) or least
    # Holding fixed what may be a common effect can make a link where there is none.
    is_linked = least.size.is_clear or evidence.graph.between(cause, effect) is not None
    shown = least
    if is_linked and drawn != sure and not least.size.within:
        shown = sized(replace(spec, adjust_for=drawn)) or least
    others = dict.fromkeys((sure, (*sure, *sets.undecided)))
    rivals = (_again(shown, held) for held in others if set(held) != set(shown.fit.spec.adjust_for))
    every = [shown, *filter(None, rivals)]
    clearest = min(every, key=lambda each: each.fit.link.p_value)
    is_missed = not shown.size.is_clear and (clearest.size.p_value or 0.0) >= CLEAR
    if is_missed and not contrast and clearest.fit.link.p_value < CLEAR:
        # The contrast was picked where nothing shows, so it may miss what another adjustment does.
        ends = telling_contrast(clearest.fit)
        every = [Sized(each.fit, effect_size(each.fit, *ends)) for each in every]
    return PairEstimates(sets, every[0], tuple(every[1:]), (), door is None, is_linked)


def with_left_out(evidence: Evidence, table: Table) -> Table:
    """The table, with what the expert wants adjusted for although it is not in the study."""
    spare = evidence.left_out.columns if evidence.left_out else ()
    asked = [each for each in spare if each.name in evidence.plan.adjust_for - set(table.names)]
    return replace(table, columns=(*table.columns, *asked)) if asked else table


def _again(main: Sized, held: tuple[str, ...]) -> Sized | None:
    table, spec = main.fit.table, main.fit.spec
    if (fitted := fit(table, replace(spec, adjust_for=held))) is None:
        return None
    size = effect_size(fitted, *settings_of(table[spec.cause], main.size))
    return Sized(fitted, replace(size, within=main.size.within))


def _where_it_acts(evidence: Evidence, directions: Directions, main: Sized) -> Sized | None:
    """A cause that acts only together with another may have opposite effects in two parts."""
    table, spec, graph = main.fit.table, main.fit.spec, evidence.graph
    every, cause, effect = correlations(table), spec.cause, spec.effect
    names = [name for name in spec.adjust_for if name in table]
    # Without a sign of a link, a partner that may follow the effect could be the effect of both.
    has_sign = graph.between(cause, effect) or every.p_value(cause, effect) < CLEAR

    def may_partner(name: str) -> bool:
        if name in (effect, *names) or every.p_value(name, cause) < CLEAR:
            return False
        is_near = graph.between(name, effect) or every.p_value(name, effect) < CLEAR
        return bool((has_sign and is_near) or directions.stated(name, effect))

    others = sorted(filter(may_partner, every.names), key=lambda name: every.p_value(name, effect))
    names += others[:_MOST_PARTNERS]
    names = [name for name in names if name not in spec.ignore]
    sample = main.fit.sample
    one, other = (sample.residual(sample.scores(end)) for end in (spec.cause, spec.effect))

    def promise(name: str) -> float:
        shared = standardised(products(one[:, :_MOST_STRATA], sample.outline(name))).T @ other
        return float((shared**2).sum() / sample.size - shared.size)

    promises = {name: promise(name) for name in names}
    for name in sorted(names, key=lambda name: -promises[name])[:_MOST_MODERATORS]:
        if promises[name] < _PROMISING or directions.between(spec.effect, name):
            continue
        if measure_link(table, spec.cause, spec.effect, [name], lag=spec.lag).p_value >= CLEAR:
            continue
        ends = settings_of(table[spec.cause], main.size)
        parts = [
            Sized(fitted, replace(effect_size(fitted, *ends), within=stratum))
            for stratum, rows in _strata(table[name])
            if (fitted := fit(table, replace(spec, rows=rows, curved=None)))
        ]
        clear = [each for each in parts if each.size.is_clear]
        if len({each.size.value > 0 for each in clear}) == 2:
            return min(clear, key=lambda each: each.size.p_value or 0.0)
    return None


def _strata(column: Column) -> list[tuple[Stratum, Mask]]:
    values, name = column.values, column.name
    present = values[~np.isnan(values)]
    if column.kind is Kind.CATEGORY:
        levels = Levels.of(present, _MOST_STRATA).kept.tolist()
        return [(Stratum(name, shown_value(column, each)), values == each) for each in levels]
    (middle,) = round_values(present, [0.5])
    middle = middle if middle < present.max() else float(present.min())
    return [
        (Stratum(name, middle, True), values > middle),
        (Stratum(name, middle), values <= middle),
    ]
