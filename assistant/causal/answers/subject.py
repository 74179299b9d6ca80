"""The finding that an analysis takes further, with the very fit that stands behind its verdict."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from assistant.causal.direction.established import Directions
from assistant.causal.direction.routes import stops
from assistant.causal.estimate.contrasts import clipped, settings_of, telling_size
from assistant.causal.estimate.estimator import Fit, Specification, fit
from assistant.causal.estimate.uncertainty import Estimate
from assistant.causal.verdict.verdict_rule import Appraisal, Appraiser
from assistant.model.acts import Verb
from assistant.model.constraints import Arc
from assistant.model.document import Interval
from assistant.model.replies.analyses import CannotAnalyse, Hindrance
from assistant.model.replies.findings import (
    EffectSize,
    Finding,
    Motive,
    RuledOut,
    StatedHiddenCause,
    Verdict,
)
from assistant.model.study import Evidence
from assistant.model.table import Floats, Scale, Table
from assistant.stats.regression_terms import Levels
from assistant.stats.row_partitions import clusters_of
from assistant.stats.row_structure import Dependence, Mask

_DOWNSTREAM = (Motive.MEDIATOR, Motive.COMMON_EFFECT, Motive.COPY)
_MOST_LEADING = 3
_CASES_PER_KNOT = 15
_GROUPS_FOR_A_SAMPLE = 8
"""Of about equal size. Fewer are taken to be all the groups of interest."""


@dataclass(frozen=True, eq=False)
class AnalysisSubject:
    """For a `reversed` verdict, the cause and the effect are those that the evidence favours."""

    evidence: Evidence
    directions: Directions
    appraisal: Appraisal
    fit: Fit
    table: Table
    """The fit's own, with whatever else the question names."""

    @property
    def finding(self) -> Finding:
        return self.appraisal.finding

    @property
    def spec(self) -> Specification:
        return self.fit.spec

    @property
    def cause(self) -> str:
        return self.spec.cause

    @property
    def effect(self) -> str:
        return self.spec.effect

    @property
    def pair(self) -> Arc:
        return self.cause, self.effect

    @cached_property
    def size(self) -> EffectSize:
        return self.finding.size or telling_size(self.fit)

    @cached_property
    def contrast(self) -> tuple[float, float]:
        return settings_of(self.table[self.cause], self.size)

    @property
    def is_established(self) -> bool:
        finding = self.finding
        return bool(finding.direction) and finding.verdict is not Verdict.IF_DIRECTION_HOLDS

    @property
    def heading(self) -> tuple[str, str, bool, EffectSize]:
        """The fields that every `PairAnalysis` starts with."""
        return self.cause, self.effect, self.is_established, self.size

    @cached_property
    def rows(self) -> Mask:
        """Those that the fit used."""
        return self.fit.sample.spread_out(np.ones(self.fit.sample.size)) > 0

    @property
    def is_adjusted(self) -> bool:
        return bool(self.finding.adjustments)

    def refit(self, **changes: Any) -> Fit | None:
        """Groups that the verdict held fixed stay so, even if fewer cases do not call for it."""
        spec = replace(self.spec, **changes)
        if self.spec.curved and "curved" not in changes:
            spec = replace(spec, knots=self._knots(spec.rows))
        groups = () if spec.plain else self.fit.sample.groups
        held = tuple(dict.fromkeys((*spec.adjust_for, *groups)))
        return fit(self.table, replace(spec, adjust_for=held))

    def _knots(self, rows: Mask | None) -> Floats | None:
        """The verdict's, as far as these rows bear them: a coarser spline would shift the size."""
        sample, term = self.fit.sample, self.fit.terms[0]
        doses = sample.values(self.cause)[slice(None) if rows is None else rows[sample.rows]]
        if isinstance(term, Levels) or len(doses) < _CASES_PER_KNOT * len(term.knots):
            return None
        knots = term.knots[(doses.min() <= term.knots) & (term.knots <= doses.max())]
        return knots if 2 < len(knots) <= len(np.unique(doses)) else None

    def can_compare(self, other: Fit) -> bool:
        """Whether another fit has enough cases at both values of the finding's contrast."""
        if isinstance(term := other.terms[0], Levels):
            return bool(np.isin(self.contrast, term.kept).all())
        return other.spec.cause_scale is not Scale.LOG or min(self.contrast) > 0

    def hindered(self, verb: Verb, hindrance: Hindrance, *names: str) -> CannotAnalyse:
        return CannotAnalyse(verb, *self.pair, hindrance, names)

    def moves(self, name: str) -> bool:
        """Whether the cause may change it."""
        is_barred = self.directions.bar(self.cause, name) or self._is_fixed(name)
        return not is_barred and name in self._downstream

    def may_hold(self, name: str) -> bool:
        """Whether nothing speaks against adjusting for it."""
        barred = {*self.pair, *self.evidence.plan.never_adjust_for, self.table.clock_name}
        barred |= {each.name for each in self.finding.unadjusted}
        return name not in barred and not self.moves(name)

    def may_mediate(self, name: str) -> bool:
        """Whether nothing firm keeps it from lying between the two."""
        bar = self.directions.bar
        return not (bar(self.cause, name) or bar(name, self.effect) or self._is_fixed(name))

    def is_between(self, name: str) -> bool:
        between = self.directions.between
        in_study = name in self.evidence.table
        return bool(in_study and between(self.cause, name) and between(name, self.effect))

    @cached_property
    def mediators(self) -> tuple[str, ...]:
        """The last stops on the graph's paths from the cause to the effect."""
        graph, routes = self.evidence.graph, self.directions.routes
        barred = (Motive.COPY, Motive.COMMON_EFFECT, Motive.DERIVED)
        unfit = {each.name for each in self.finding.unadjusted if each.motive in barred}
        return tuple(
            name
            for name in graph.parents(self.effect)
            if name not in (self.cause, *unfit)
            and self.moves(name)
            and self.effect not in stops(self.cause, routes.possible(self.cause, name))
        )

    def _is_fixed(self, name: str) -> bool:
        is_said_later = (self.cause, name) in self.evidence.constraints.before
        return self.directions.looks_fixed(name) and not is_said_later

    @cached_property
    def _downstream(self) -> set[str]:
        names = self.directions.routes.possible_descendants(self.cause, self.spec.adjust_for)
        return names | {e.name for e in self.finding.unadjusted if e.motive in _DOWNSTREAM}


def leading(findings: Iterable[Finding]) -> list[Finding]:
    """The first few of those that gave the hypothesis its verdict."""
    ranked = sorted(findings, key=lambda each: list(Verdict).index(each.verdict))
    return [each for each in ranked if each.verdict is ranked[0].verdict][:_MOST_LEADING]


def subject_of(
    appraiser: Appraiser, pair: Arc, verb: Verb, names: Sequence[str] = ()
) -> AnalysisSubject | CannotAnalyse:
    """`names` may be those of attributes that are not in the study."""
    appraisal, evidence = appraiser.appraise(*pair), appraiser.evidence
    kinds = {type(remark) for remark in appraisal.finding.remarks}
    if appraisal.fit is None:
        hindrance = Hindrance.RULED_OUT if RuledOut in kinds else Hindrance.UNESTIMABLE
        return CannotAnalyse(verb, *pair, hindrance)
    # Through the front door there is a size, but no one regression to take apart.
    is_traced = appraisal.through and verb not in (Verb.EFFECT, Verb.METHODS)
    if is_traced or StatedHiddenCause in kinds:
        return CannotAnalyse(verb, *pair, Hindrance.HIDDEN_CAUSE)
    table = appraisal.fit.table
    spare = evidence.left_out.columns if evidence.left_out else ()
    if more := [each for each in spare if each.name in names and each.name not in table]:
        table = replace(table, columns=(*table.columns, *more))
    return AnalysisSubject(evidence, appraiser.directions, appraisal, appraisal.fit, table)


def mean_interval(fitted: Fit, mean: Estimate) -> Interval:
    """For what `Fit.expected` gives: a share stays a share, and a mean of logs stays positive.

    A difference within groups does not depend on which groups were drawn, but a mean does.
    """
    for grouping in fitted.table.groupings:
        if grouping.name in fitted.sample.groups:
            clusters = clusters_of(grouping.members)
            sizes = np.bincount(clusters[fitted.sample.rows])
            if sizes.sum() ** 2 / (sizes @ sizes) >= _GROUPS_FOR_A_SAMPLE:
                drawn = Dependence({grouping.name: clusters})
                mean = replace(mean, dependence=mean.dependence | drawn)
    if fitted.spec.effect_scale is Scale.LOG:
        logs = mean.map(math.log, 1 / mean.value).interval()
        value, low, high = (math.exp(min(each, 700)) for each in logs)
        return value, low, high
    return mean.interval() if fitted.spec.level is None else clipped(mean.interval(), 0.0)
