"""The evidence for a category's categorical parents: a mixture of local models."""

from math import exp, log

import numpy as np
from numpy.typing import NDArray

from assistant.learning.kernels.jit import inner
from assistant.learning.kernels.layout import LEVELS, MOST_LEVELS, SLOTS

Indices = NDArray[np.int32]


@inner
def log_gamma(x: float) -> float:
    """Stirling's series, less its constant; several times as quick as the library's."""
    shift = 1.0
    if x < 4.0:
        shift = x * (x + 1.0) * (x + 2.0) * (x + 3.0)
        x += 4.0
    inverse = 1.0 / x
    series = (x - 0.5) * log(x) - x + inverse * (1 / 12 - inverse * inverse / 360)
    return series if shift == 1.0 else series - log(shift)


@inner
def log_add(one: float, other: float) -> float:
    return max(one, other) + log(1.0 + exp(-abs(one - other)))


@inner
def tally(codes, shapes, child, parents, first, rows, integers, counts):
    """Counts the child's levels, then their total, in each parent configuration that occurs."""
    slots = integers[:SLOTS]
    index = integers[SLOTS : SLOTS + rows]
    examples = integers[SLOTS + rows :]
    for row in range(rows):
        index[row] = 0
    for parent in parents:
        column = codes[parent][first:]
        radix = np.int32(shapes[parent, LEVELS] | 1)
        for row in range(rows):
            index[row] = (index[row] * radix + column[row]) & (SLOTS - 1)
    width = shapes[child, LEVELS] + 1
    column = codes[child][first:]
    found = 0
    for row in range(rows):
        slot = slots[np.uint32(index[row])]
        if slot == 0:
            examples[found] = first + row
            for cell in range(found * width, (found + 1) * width):
                counts[cell] = 0.0
            found += 1
            slot = slots[index[row]] = found
        counts[np.uint64((slot - 1) * width + column[row])] += 1.0
    for config in range(found):
        slots[index[examples[config] - first]] = 0
        total = 0.0
        for cell in range(config * width, (config + 1) * width - 1):
            total += counts[cell]
        counts[(config + 1) * width - 1] = total
    return found


@inner
def dirichlet(counts, configs, levels, centre, stride, strength):
    """The log probability of the counts when each configuration draws its own distribution."""
    total = 0.0
    product = 1.0
    for config in range(configs):
        for level in range(levels + 1):
            count = counts[config * (levels + 1) + level]
            if count == 0.0:
                continue
            prior = strength if level == levels else strength * centre[config * stride + level]
            if count > 8.0:
                rise = log_gamma(prior + count) - log_gamma(prior)
                total += -rise if level == levels else rise
            else:
                rise = prior
                while count > 1.0:
                    count -= 1.0
                    rise *= prior + count
                product *= 1.0 / rise if level == levels else rise
                if not 1e-200 < product < 1e200:
                    total += log(product)
                    product = 1.0
    return total + log(product)


@inner
def fit_centre(counts, configs, levels, strength, centre, flat):
    """Finds what the configurations have in common; returns the cost of not knowing it before."""
    for level in range(levels):
        centre[level] = 0.0
    cases = 0.0
    for config in range(configs):
        size = counts[config * (levels + 1) + levels]
        weight = (1.0 + strength) / (size + strength)
        cases += weight * size
        for level in range(levels):
            centre[level] += weight * counts[config * (levels + 1) + level]
    cost = log_gamma(cases + levels * flat) - log_gamma(levels * flat) + levels * log_gamma(flat)
    for level in range(levels):
        share = (centre[level] + flat) / (cases + levels * flat)
        cost += centre[level] * log(share) - log_gamma(centre[level] + flat)
        centre[level] = share
    return cost


@inner
def additive(
    codes, shapes, parents, examples, counts, configs, levels, centre, fitted, reals, knobs
):
    """Fits a logit with a term for each parent; returns the cost of its coefficients."""
    block = MOST_LEVELS * MOST_LEVELS
    residual, information, factor = reals[:block], reals[block:], reals[2 * block :]
    spreads, effects = reals[3 * block :], reals[4 * block :]
    free = (levels - 1) / levels
    for config in range(configs):
        for level in range(levels):
            fitted[config * levels + level] = centre[level]
    cost = 0.0
    sweeps = int(knobs[8])
    for sweep in range(sweeps):
        cost = 0.0
        for place in range(len(parents)):
            column = codes[parents[place]]
            states = shapes[parents[place], LEVELS]
            effect = effects[place * block :]
            for cell in range(states * levels):
                residual[cell] = 0.0
                information[cell] = 1e-9
                if sweep == 0:
                    effect[cell] = 0.0
            for config in range(configs):
                at = column[examples[config]] * levels
                size = counts[config * (levels + 1) + levels]
                for level in range(levels):
                    share = fitted[config * levels + level]
                    residual[at + level] += counts[config * (levels + 1) + level] - size * share
                    information[at + level] += size * share * (1.0 - share) / free
            spread = knobs[9] if sweep == 0 else spreads[place]
            squares = 0.0
            used = 0.0
            for level in range(levels):
                weights = 0.0
                mean = 0.0
                whole = 0.0
                volume = 1.0
                for cell in range(level, states * levels, levels):
                    shrink = 1.0 / (1.0 + spread * information[cell])
                    weights += information[cell] * shrink
                    mean += (information[cell] * effect[cell] + residual[cell]) * shrink
                    whole += information[cell]
                    volume *= shrink
                mean /= weights
                for cell in range(level, states * levels, levels):
                    step = (residual[cell] * spread - effect[cell] + mean) / (
                        1.0 + spread * information[cell]
                    )
                    step = max(-1.5, min(1.5, step))
                    effect[cell] += step
                    factor[cell] = exp(step)
                    squares += (effect[cell] - mean) ** 2
                    used += 1.0 - 1.0 / (1.0 + spread * information[cell])
                used -= 1.0 - weights / whole
                cost += 0.5 * free * log(weights / whole / volume)
            cost += 0.5 * squares / spread + 0.5 * knobs[10] * (
                knobs[9] / spread - 1.0 + log(spread / knobs[9])
            )
            cost += knobs[13] * log(1.0 + used * free / knobs[10])
            spreads[place] = (squares + knobs[10] * knobs[9]) / (used * free + knobs[10])
            for config in range(configs):
                at = column[examples[config]] * levels
                total = 0.0
                for level in range(levels):
                    fitted[config * levels + level] *= factor[at + level]
                    total += fitted[config * levels + level]
                total = 1.0 / total
                for level in range(levels):
                    fitted[config * levels + level] *= total
    return cost


@inner
def category_evidence(codes, shapes, child, parents, first, rows, integers, reals, knobs):
    levels = shapes[child, LEVELS]
    centre, counts = reals[:MOST_LEVELS], reals[MOST_LEVELS:]
    configs = tally(codes, shapes, child, parents, first, rows, integers, counts)
    evidence = -1e300
    if len(parents) == 0:
        cost = fit_centre(counts, configs, levels, 1e9, centre, knobs[1])
        evidence = -cost - knobs[14]
        for level in range(levels):
            evidence += counts[level] * log(centre[level])
    else:
        strength = knobs[2] * levels
        for _ in range(int(knobs[4])):
            cost = fit_centre(counts, configs, levels, strength, centre, knobs[1])
            fit = dirichlet(counts, configs, levels, centre, 0, strength) - cost - knobs[5]
            if fit < evidence - 3.0:
                break
            evidence = log_add(evidence, fit)
            strength *= knobs[3]
    if knobs[6] > 0:
        for level in range(levels):
            centre[level] = 1.0 / levels
        evidence = log_add(
            evidence, dirichlet(counts, configs, levels, centre, 0, knobs[6] / configs) - knobs[7]
        )
    if len(parents) >= knobs[15] and knobs[8] > 0 and len(parents) < 16:
        fitted = counts[configs * (levels + 1) :]
        cost = fit_centre(counts, configs, levels, 1e9, centre, knobs[1]) + knobs[11]
        cost += additive(
            codes,
            shapes,
            parents,
            integers[SLOTS + rows :],
            counts,
            configs,
            levels,
            centre,
            fitted,
            fitted[configs * levels :],
            knobs,
        )
        fit = 0.0
        for config in range(configs):
            for level in range(levels):
                if counts[config * (levels + 1) + level] > 0:
                    fit += counts[config * (levels + 1) + level] * log(
                        fitted[config * levels + level]
                    )
        evidence = log_add(evidence, fit - cost)
        if knobs[12] > 0:
            evidence = log_add(
                evidence,
                dirichlet(counts, configs, levels, fitted, levels, knobs[12] * levels) - cost,
            )
    return evidence
