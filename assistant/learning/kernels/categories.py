"""The evidence for a category's categorical parents: a mixture of local models."""

from assistant.learning.kernels.additive import fit_additive
from assistant.learning.kernels.counting import tally
from assistant.learning.kernels.layout import (
    LEVELS,
    MOST_ADDITIVE,
    MOST_LEVELS,
    SLOTS,
    Indices,
    Sample,
)
from assistant.learning.kernels.maths import kernel, ln, log_add, log_gamma, sum_log_gamma
from assistant.model.table import Floats


@kernel
def _fit_centre(
    counts: Floats,
    configs: int,
    levels: int,
    strength: float,
    centre: Floats,
    work: Floats,
    flat: float,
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
    cost = log_gamma(cases + levels * flat) - log_gamma(levels * flat) + levels * log_gamma(flat)
    for level in range(levels):
        share = (centre[level] + flat) / (cases + levels * flat)
        cost += centre[level] * ln(share) - log_gamma(centre[level] + flat)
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
def _near(counts: Floats, configs: int, levels: int, strength: float, fitted: Floats) -> float:
    """The same, if each draws it about its own fitted distribution, which this overwrites."""
    cells = levels * configs
    for cell in range(cells):
        fitted[cell] = strength * fitted[cell] + 1e-12
    total = -sum_log_gamma(fitted, cells)
    for cell in range(cells):
        fitted[cell] += counts[cell]
    total += sum_log_gamma(fitted, cells)
    return total - _normaliser(counts[cells:], configs, strength, fitted)


@kernel
def _pooled(
    counts: Floats, configs: int, levels: int, centre: Floats, fitted: Floats, flat: float
) -> float:
    """Fits one distribution to every configuration; returns its cost."""
    cost = _fit_centre(counts, configs, levels, 1e12, centre, fitted, flat)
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
def category_evidence(
    sample: Sample, child: int, parents: Indices, integers: Indices, reals: Floats
) -> float:
    knobs = sample.knobs
    levels = sample.shapes[child, LEVELS]
    centre, counts = reals[:MOST_LEVELS], reals[MOST_LEVELS:]
    configs = tally(sample, child, parents, integers, counts)
    work = counts[(levels + 1) * configs :]
    evidence = -1e300
    if len(parents) == 0 or levels == 1:
        cost = _pooled(counts, configs, levels, centre, work, knobs[1])
        evidence = _likelihood(counts, levels * configs, work) - cost - knobs[14]
    else:
        strength = knobs[2] * levels
        for _ in range(int(knobs[4])):
            cost = _fit_centre(counts, configs, levels, strength, centre, work, knobs[1])
            fit = _table(counts, configs, levels, strength, centre, work) - cost - knobs[5]
            if fit < evidence - 3.0:
                break
            evidence = log_add(evidence, fit)
            strength *= knobs[3]
    if knobs[6] > 0:
        for level in range(levels):
            centre[level] = 1.0 / levels
        evidence = log_add(
            evidence, _table(counts, configs, levels, knobs[6] / configs, centre, work) - knobs[7]
        )
    cells = 2.0 * levels
    for parent in parents:
        cells *= sample.shapes[parent, LEVELS]
    if (
        sample.thorough
        and knobs[15] <= len(parents) <= MOST_ADDITIVE
        and levels > 1
        and cells <= SLOTS
    ):
        cost = _pooled(counts, configs, levels, centre, work, knobs[1]) + knobs[11]
        cost += fit_additive(
            sample.shapes, parents, integers[SLOTS:], counts, configs, levels, work, knobs
        )
        evidence = log_add(evidence, _likelihood(counts, levels * configs, work) - cost)
        if knobs[12] > 0:
            evidence = log_add(
                evidence, _near(counts, configs, levels, knobs[12] * levels, work) - cost
            )
    return evidence
