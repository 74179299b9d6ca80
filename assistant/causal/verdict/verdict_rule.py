"""The verdict on each pair of a hypothesis: a direction, and an estimate."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from assistant.causal.direction.established import Directions
from assistant.causal.direction.graph_fit import graph_fits
from assistant.causal.direction.past import lead
from assistant.causal.direction.routes import stops
from assistant.causal.direction.stated import formula_inputs, is_removed
from assistant.causal.direction.witnesses import CLEAR
from assistant.causal.estimate.asked_values import delay_of, lag_in_steps, read_contrast
from assistant.causal.estimate.contrasts import effect_size, spanning, turning_point
from assistant.causal.estimate.estimator import Fit
from assistant.causal.estimate.hidden_causes import front_door_size
from assistant.causal.estimate.pair_estimates import PairEstimates, Sized, estimate_pair
from assistant.causal.estimate.uncertainty import ALPHA
from assistant.causal.verdict import cautions
from assistant.causal.verdict.accounting import lost_correlation
from assistant.model.constraints import Basis
from assistant.model.graph import Direction, Ground
from assistant.model.progress import Monitor, unwatched
from assistant.model.replies.findings import (
    Adjustment,
    Bar,
    ByDefinition,
    Censored,
    CurveTurns,
    Detectable,
    Disagreement,
    EffectSize,
    FewUnits,
    Finding,
    Inseparable,
    LargestEffect,
    LooksFixed,
    Motive,
    RuledOut,
    Suggestive,
    Unbacked,
    Unexplained,
    UnwiseAdjustment,
    Verdict,
)
from assistant.model.replies.reply import Reply
from assistant.model.study import Evidence
from assistant.stats.adjusted_sample import FEWEST_CASES, count_cases
from assistant.stats.correlations import correlations
from assistant.stats.link_test import ORDINARY, Link, measure_link
from assistant.stats.row_structure import timeline

STRICT_ALPHA = 0.01
"""The level for a link that rests on one test of observations, or on a model of time."""
_FEW_UNITS = 20
_REMEMBERED = 8
_NEAR_MISS = 0.1
"""A trial, or an adjusted correlation, with a p-value below this has not shown no effect."""
_SURVIVES = 0.5
"""An effect is still there under another adjustment if this share of its size remains."""


@dataclass(frozen=True, eq=False)
class Appraisal:
    finding: Finding
    fit: Fit | None = None
    """The analysis behind the verdict; for `reversed`, that of the effect on the cause. None where
    the pair is ruled out or cannot be checked."""
    rivals: tuple[Fit, ...] = ()
    """The other adjustments that are defensible."""
    through: tuple[str, ...] = ()
    """The intermediates of a front-door estimate."""

    def size(self, start: float, end: float) -> EffectSize | None:
        """For another contrast."""
        if self.fit and self.through:
            return front_door_size(self.fit, self.through, start, end)
        return effect_size(self.fit, start, end) if self.fit else None


def assess(evidence: Evidence, monitor: Monitor = unwatched) -> tuple[Finding, ...]:
    """A finding for each of the evidence's pairs."""
    appraiser = appraiser_of(evidence, len(evidence.pairs))
    findings = []
    for done, pair in enumerate(evidence.pairs):
        monitor("Weighing the evidence", done, len(evidence.pairs))
        findings.append(appraiser.appraise(*pair).finding)
    return tuple(findings)


@lru_cache(maxsize=2)
def appraiser_of(evidence: Evidence, pairs: int = 1) -> "Appraiser":
    """The questions that follow a verdict reuse its fits."""
    return Appraiser(evidence, pairs)


class Appraiser:
    """Its tests share their level among so many `pairs` (Bonferroni)."""

    def __init__(self, evidence: Evidence, pairs: int = 1) -> None:
        self.evidence, self.pairs = evidence, max(pairs, 1)
        self.alpha = ALPHA / self.pairs
        self.directions = Directions(
            evidence.table, evidence.constraints, evidence.graph, evidence.method
        )
        self.table, self.routes = self.directions.table, self.directions.routes
        self.appraise = lru_cache(maxsize=_REMEMBERED)(self._appraise)

    def _appraise(self, cause: str, effect: str) -> Appraisal:
        known = cause != effect and cause in self.table and effect in self.table
        cases = count_cases(self.table, (cause, effect)) if known else 0
        blank = Finding(cause, effect, Verdict.CANNOT_CHECK, cases=cases)
        if not cases:
            return Appraisal(blank)
        plan, is_asked = self.evidence.plan, (cause, effect) in self.evidence.pairs
        lag = lag_in_steps(self.table, plan.lag) if plan.lag and is_asked else None
        contrast = (
            read_contrast(self.table[cause], plan.levels) if plan.levels and is_asked else None
        )
        for source, derived in ((cause, effect), (effect, cause)):
            if source in formula_inputs(self.table, derived):
                return _only(blank, Verdict.CANNOT_CHECK, ByDefinition(derived, source))
        if isinstance(lag, Reply):
            return _only(blank, Verdict.CANNOT_CHECK, lag)
        if isinstance(contrast, Reply):
            return _only(blank, Verdict.CANNOT_CHECK, contrast)
        if cases < FEWEST_CASES:
            needed = Detectable(1.0, Link().cases_needed(self.alpha))
            return _only(blank, Verdict.TOO_LITTLE_DATA, needed)
        bar, direction = self._bar(cause, effect), self.directions.between(cause, effect)
        if lag and not bar:
            direction = direction or Direction(cause, effect, Ground.LATER, lag=lag)
        if not direction and (turned := self._reversed(blank, bar)):
            return turned
        if bar:
            route = self.routes.possible(cause, effect)
            ruled_out = RuledOut(cause, effect, bar, stops(cause, route) if route else ())
            return _only(blank, Verdict.NOT_SUPPORTED, ruled_out)
        return self._weigh(blank, direction, lag, contrast)

    def _bar(self, cause: str, effect: str) -> Bar | None:
        is_cut = is_removed(self.evidence.constraints, cause, effect)
        if is_cut and not self.routes.possible(cause, effect):
            return self.directions.bar(cause, effect) or Bar.REMOVED
        return self.directions.bar(cause, effect)

    def _reversed(self, blank: Finding, bar: Bar | None) -> Appraisal | None:
        cause, effect = blank.cause, blank.effect
        direction = self.directions.between(effect, cause)
        if not direction or self._bar(effect, cause):
            return None
        if not bar and lead(self.table, cause, effect).p_value < CLEAR:
            return None  # each series foretells the other, if unequally
        found = self._weigh(replace(blank, cause=effect, effect=cause), direction)
        if found.finding.verdict is not Verdict.SUPPORTED:
            return None
        turned = replace(found.finding, cause=cause, effect=effect, size=None)
        return replace(found, finding=replace(turned, verdict=Verdict.REVERSED))

    def _weigh(
        self,
        blank: Finding,
        direction: Direction | None,
        lag: int | None = None,
        contrast: tuple[float, float] | None = None,
    ) -> Appraisal:
        evidence, cause, effect = self.evidence, blank.cause, blank.effect
        if lag is None and direction and direction.ground is Ground.PAST:
            lag = direction.lag
        estimates = estimate_pair(evidence, self.directions, cause, effect, lag, contrast)
        if (main := estimates.main) is None:
            held = tuple(each.name for each in estimates.sets.sure)
            return _only(blank, Verdict.TOO_LITTLE_DATA, Inseparable(held))
        alpha = self._level(direction, main.fit)
        is_shown = _is_shown(main, alpha)
        disagreement = _disagreement(estimates, main, alpha)
        if is_linked := is_shown or (estimates.is_linked and disagreement is not None):
            doubts = list(cautions.objections(evidence, self.directions, main.fit, estimates))
            # An effect whose sign is in doubt is still there under every adjustment.
            is_there = not disagreement or (
                is_shown and all(each.size.is_clear for each in estimates.rivals)
            )
            is_claimed = direction and is_there and not doubts
            verdict = Verdict.SUPPORTED if is_claimed else Verdict.IF_DIRECTION_HOLDS
            remarks = [*filter(None, [disagreement]), *doubts]
            if is_there and not disagreement:
                main, spanned = _spanned(estimates, main)
                remarks += spanned
            remarks += self._cautions(estimates, main.fit, verdict)
        else:
            verdict, remarks = self._denial(main, alpha)
            turned = disagreement or _left_open(estimates, main, alpha)
            if turned and (direction or estimates.is_linked) and not self._is_apart(cause, effect):
                verdict, remarks = Verdict.TOO_LITTLE_DATA, [turned]
        remarks += (flaws := list(cautions.flaws_in_the_outcome(main.fit)))
        if verdict is Verdict.NOT_SUPPORTED and any(isinstance(e, Censored) for e in flaws):
            verdict, remarks = Verdict.TOO_LITTLE_DATA, flaws
        if (units := main.fit.sample.units) and units[1] < _FEW_UNITS:
            remarks.append(FewUnits(*units, main.fit.sample.size))
        unwise = (UnwiseAdjustment(each.name, each.motive) for each in estimates.sets.unwise)
        finding = self._described(blank, direction, estimates, main, is_linked)
        finding = replace(
            finding, verdict=verdict, remarks=tuple(dict.fromkeys((*remarks, *unwise)))
        )
        return Appraisal(
            finding, main.fit, tuple(each.fit for each in estimates.rivals), estimates.through
        )

    def _is_apart(self, cause: str, effect: str) -> bool:
        """A graph that fits allows no path. A link that only an adjustment brings out is then the
        mark of a common effect held fixed (Berkson's paradox), and no reason to doubt a denial."""
        constraints = self.evidence.constraints
        fixed = constraints.fixed | constraints.presumed_fixed
        return not self.routes.possible(cause, effect) and graph_fits(
            self.evidence.graph, self.table, fixed
        )

    def _level(self, direction: Direction | None, fit: Fit) -> float:
        """The usual level for a trial, and for an effect that the graph has found too."""
        spec, ground = fit.spec, direction.ground if direction else None
        is_trial = ground in (Ground.RANDOMISED, Ground.SET) and not spec.lag
        path = self.routes.possible(spec.cause, spec.effect)
        is_drawn = ground and path and not fit.sample.is_timed
        return (ALPHA if is_trial or is_drawn else STRICT_ALPHA) / self.pairs

    def _cautions(self, estimates: PairEstimates, fit: Fit, verdict: Verdict) -> Iterator[Reply]:
        if self.directions.looks_fixed(fit.spec.effect) and verdict is not Verdict.SUPPORTED:
            yield LooksFixed(fit.spec.effect)
        elif turn := turning_point(fit):
            yield CurveTurns(fit.spec.cause, fit.spec.effect, *turn)
        yield from cautions.near_copies(fit, estimates)
        yield from cautions.left_out_causes(self.evidence, fit)
        if (fit.spec.cause, fit.spec.effect) in self.evidence.constraints.required:
            yield from cautions.hidden_cause_hints(self.evidence, self.directions, fit)
        if verdict is Verdict.SUPPORTED and not estimates.through:
            yield cautions.sensitivity(self.evidence, fit)

    def _denial(self, main: Sized, alpha: float) -> tuple[Verdict, list[Reply]]:
        """Either the data rule out an effect of ordinary strength, or they are too few to say."""
        spec, link = main.fit.spec, main.fit.link
        largest = LargestEffect(spec.cause, spec.effect, main.size)
        remarks = lost_correlation(main.fit)
        edge = self.evidence.graph.between(spec.cause, spec.effect)
        if edge and edge.arc in self.evidence.constraints.required:
            remarks.insert(0, Unbacked(edge))
        # Among several pairs, one interval that misses zero is to be expected by chance.
        if main.size.is_clear and (self.pairs == 1 or _is_shown(main, self.alpha)):
            return Verdict.TOO_LITTLE_DATA, [largest, Suggestive(main.size.p_value or 0.0, alpha)]
        # Ranks show a link that a few wild values hide from an average.
        ranked = measure_link(
            main.fit.table,
            spec.cause,
            spec.effect,
            spec.adjust_for,
            ignore=spec.ignore,
            lag=spec.lag,
        )
        if ranked.p_value < CLEAR / self.pairs and ranked.strength >= ORDINARY / 3:
            return Verdict.TOO_LITTLE_DATA, [
                largest,
                Unexplained(ranked.correlation, by_ranks=True),
            ]
        is_near_miss = (main.size.p_value or 0.0) < _NEAR_MISS / self.pairs and (
            spec.cause in self.evidence.constraints.randomised
            or correlations(self.table).p_value(spec.cause, spec.effect) < STRICT_ALPHA
        )
        detectable = link.detectable(self.alpha)
        worth = round(link.information) if link.information < main.fit.sample.cases / 1.5 else 0
        if detectable > ORDINARY:
            remarks.append(Detectable(detectable, link.cases_needed(self.alpha), worth))
        if detectable > ORDINARY or is_near_miss or not link.rules_out_ordinary:
            return Verdict.TOO_LITTLE_DATA, [largest, *remarks]
        return Verdict.NOT_SUPPORTED, [replace(largest, is_bound=True), *remarks]

    def _described(
        self,
        blank: Finding,
        direction: Direction | None,
        estimates: PairEstimates,
        main: Sized,
        is_linked: bool,
    ) -> Finding:
        sample, ends = main.fit.sample, (blank.cause, blank.effect)
        path = (self.routes.firm(*ends) or self.routes.possible(*ends)) if is_linked else ()
        grounds = [direction.ground.basis] if direction else []
        if direction and direction.ground is Ground.CHAIN:
            grounds = [edge.basis for edge in path]
        motives = {each.name: each.motive for each in estimates.sets.sure}
        held = [Adjustment(n, motives.get(n, Motive.COMMON_CAUSE)) for n in sample.given]
        held += [Adjustment(n, motives.get(n, Motive.GROUP)) for n in sample.groups]
        timed = {Motive.TREND: sample.trend, Motive.SEASON: sample.season, Motive.PAST: sample.past}
        held += [Adjustment(self.table.clock_name or "time", m) for m in timed if timed[m]]
        is_series = timeline(self.table) is not None
        return replace(
            blank,
            path=path,
            cases=sample.cases,
            size=main.size if (direction or is_linked) and not estimates.is_confounded else None,
            on_expert_word=Basis.EXPERT in grounds,
            direction=direction,
            p_value=main.size.p_value,
            adjustments=tuple(dict.fromkeys(held)),
            unadjusted=estimates.sets.left,
            lag=sample.lag if is_series else None,
            delay=delay_of(self.table, sample.lag) if sample.lag else None,
        )


def _is_shown(estimate: Sized, alpha: float) -> bool:
    return (estimate.size.p_value or 0.0) < alpha


def _disagreement(estimates: PairEstimates, main: Sized, alpha: float) -> Disagreement | None:
    """Two defensible adjustments, of which one shows an effect that the other loses or turns."""
    for rival in estimates.rivals:
        for shown, other in ((main, rival), (rival, main)):
            share = other.size.value / shown.size.value if _is_shown(shown, alpha) else 1.0
            if share <= 0 or (share < _SURVIVES and not other.size.is_clear):
                return _between(main, rival)
    return None


def _left_open(estimates: PairEstimates, main: Sized, alpha: float) -> Disagreement | None:
    """An adjustment that stands against a denial: it shows an effect, or turns the sign round."""
    for rival in estimates.rivals:
        value = rival.size.value
        turns = value * main.size.value < 0 and not main.size.low <= value <= main.size.high
        if turns or (_is_shown(rival, alpha) and not main.size.is_clear):
            return _between(main, rival)
    return None


def _spanned(estimates: PairEstimates, main: Sized) -> tuple[Sized, list[Reply]]:
    """The interval holds those of the other adjustments that show the effect; with a remark, if
    one of their sizes lay outside it."""
    size, clear = main.size, [each for each in estimates.rivals if each.size.is_clear]
    apart = [each for each in clear if not size.low <= each.size.value <= size.high]
    remarks: list[Reply] = [replace(_between(main, each), is_spanned=True) for each in apart[:1]]
    return Sized(main.fit, spanning(size, [each.size for each in clear])), remarks


def _between(one: Sized, other: Sized) -> Disagreement:
    fewer, more = sorted((one, other), key=lambda each: len(each.fit.spec.adjust_for))
    spec, held = more.fit.spec, fewer.fit.spec.adjust_for
    names = tuple(name for name in spec.adjust_for if name not in held)
    return Disagreement(spec.cause, spec.effect, names, fewer.size, more.size)


def _only(blank: Finding, verdict: Verdict, reason: Reply) -> Appraisal:
    return Appraisal(replace(blank, verdict=verdict, remarks=(reason,)))
