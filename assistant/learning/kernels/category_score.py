"""The evidence for a category's categorical parents: a mixture of local models.

They are BDeu (Heckerman, Geiger and Chickering, 1995), tables whose rows shrink towards a common
distribution (hierarchical Dirichlet; MacKay and Peto, 1995), and an additive logit.
"""

from assistant.learning.kernels.additive import fit_additive
from assistant.learning.kernels.counting import tally
from assistant.learning.kernels.kernel_arrays import (
    LEVELS,
    MODELS,
    MOST_ADDITIVE,
    MOST_LEVELS,
    SLOTS,
    THOROUGH,
    Indices,
    Sample,
)
from assistant.learning.kernels.maths import kernel, ln, log_add, log_gamma, sum_log_gamma
from assistant.model.table import Floats

_WEAKEST = 0.03
"""Prior cases for each level in a row of a table."""
_STRENGTHS, _STRENGTH_STEP = 6, 4.0
"""From the weakest prior up to about 30 cases a level, where the rows hardly differ."""
_PAST_THE_PEAK = 3.0
"""Nats below the sum so far, at which stronger priors can add nothing to it."""
_MODEL_COST = 1.0
"""Nats for each local model, as there are several to choose from."""
_LEFT_BY_A_RULE = 0.5
"""A table that leaves less than this share of the child's surprise is no sum of weak parents."""
_BDEU_SIZE = 2.0
"""Prior cases for each level in the whole table, shared among the rows that occur."""
_BDEU_COST = 2.0
"""Nats. It is there for tables that are nearly rules, and should not decide close calls."""


@kernel
def _fit_centre(
    counts: Floats,
    configs: int,
    levels: int,
    strength: float,
    centre: Floats,
    work: Floats,
) -> float:
    """Finds the distribution that the configurations vary about; returns the cost of fitting it."""
    sizes = counts[levels * configs :]
    for config in range(configs):
        work[config] = (1.0 + strength) / (sizes[config] + strength)
    cases = 0.0
    for level in range(levels):
        seen, total = counts[level * configs :], 0.0
        for config in range(configs):
            total += work[config] * seen[config]
        centre[level] = total
        cases += total
    cost = log_gamma(cases + levels) - log_gamma(1.0 * levels) + levels * log_gamma(1.0)
    for level in range(levels):
        share = (centre[level] + 1.0) / (cases + levels)
        cost += centre[level] * ln(share) - log_gamma(centre[level] + 1.0)
        centre[level] = share
    return cost


@kernel
def _normaliser(sizes: Floats, configs: int, strength: float, work: Floats) -> float:
    for config in range(configs):
        work[config] = sizes[config] + strength
    return sum_log_gamma(work, configs) - configs * log_gamma(strength)


@kernel
def _table(
    counts: Floats, configs: int, levels: int, strength: float, centre: Floats, work: Floats
) -> float:
    """The log probability of the counts if each configuration draws its own distribution."""
    for level in range(levels):
        work[level] = strength * centre[level]
    total = -configs * sum_log_gamma(work, levels)
    for level in range(levels):
        seen, cells, prior = (
            counts[level * configs :],
            work[level * configs :],
            strength * centre[level],
        )
        for config in range(configs):
            cells[config] = seen[config] + prior
    total += sum_log_gamma(work, levels * configs)
    return total - _normaliser(counts[levels * configs :], configs, strength, work)


@kernel
def _pooled(counts: Floats, configs: int, levels: int, centre: Floats, fitted: Floats) -> float:
    """Fits one distribution to every configuration; returns its cost."""
    cost = _fit_centre(counts, configs, levels, 1e12, centre, fitted)
    for level in range(levels):
        for config in range(configs):
            fitted[level * configs + config] = centre[level]
    return cost


@kernel
def _likelihood(counts: Floats, cells: int, fitted: Floats) -> float:
    total = 0.0
    for cell in range(cells):
        total += counts[cell] * ln(fitted[cell] + 1e-300)
    return total


@kernel
def _tables(counts: Floats, configs: int, levels: int, centre: Floats, work: Floats) -> float:
    """Sums over strengths, from a nearly deterministic table to one whose rows hardly differ."""
    evidence, strength = -1e300, _WEAKEST * levels
    for _ in range(_STRENGTHS):
        cost = _fit_centre(counts, configs, levels, strength, centre, work)
        fit = _table(counts, configs, levels, strength, centre, work) - cost - _MODEL_COST
        if fit < evidence - _PAST_THE_PEAK:
            break
        evidence = log_add(evidence, fit)
        strength *= _STRENGTH_STEP
    return evidence


@kernel
def _suits_additive(sample: Sample, levels: int, parents: Indices) -> bool:
    """Its configurations must be told apart, to be taken apart again."""
    cells = 2.0 * levels
    for parent in parents:
        cells *= sample.shapes[parent, LEVELS]
    is_wanted = sample.settings[MODELS] == THOROUGH
    return is_wanted and 2 <= len(parents) <= MOST_ADDITIVE and cells <= SLOTS


@kernel
def category_evidence(
    sample: Sample, child: int, parents: Indices, integers: Indices, reals: Floats
) -> float:
    levels = sample.shapes[child, LEVELS]
    if levels == 1:
        return 0.0
    centre, counts = reals[:MOST_LEVELS], reals[MOST_LEVELS:]
    configs = tally(sample, child, parents, integers, counts)
    work = counts[(levels + 1) * configs :]
    for level in range(levels):
        centre[level] = 1.0 / levels
    evidence = _table(counts, configs, levels, _BDEU_SIZE / configs, centre, work) - _BDEU_COST
    if configs > 1:
        evidence = log_add(evidence, _tables(counts, configs, levels, centre, work))
    if configs == 1 or _suits_additive(sample, levels, parents):
        cost = _pooled(counts, configs, levels, centre, work)
        if configs > 1:
            if evidence > _LEFT_BY_A_RULE * _likelihood(counts, levels * configs, work):
                return evidence
            found = integers[SLOTS:]
            cost += fit_additive(sample.shapes, parents, found, counts, configs, levels, work)
            cost += _MODEL_COST
        evidence = log_add(evidence, _likelihood(counts, levels * configs, work) - cost)
    return evidence
