"""A multinomial logit with one term for each parent: few parameters for many weak parents."""

import numpy as np

from assistant.learning.kernels.kernel_arrays import LEVELS, MOST_LEVELS, Indices
from assistant.learning.kernels.maths import exp, kernel, ln
from assistant.model.table import Floats, Integers

_BLOCK = MOST_LEVELS * MOST_LEVELS
_SWEEPS = 3
"""Rounds of backfitting (Hastie and Tibshirani, 1990). Weak effects have settled by then."""
_LONGEST_STEP = 1.5
"""In log odds. Newton's method overshoots where a level is never seen."""
_SPREAD_COST = 0.3
"""Nats for each log of the effects' degrees of freedom: the price of fitting their variance."""


@kernel
def _decode(shapes: Integers, parents: Indices, found: Indices, configs: int) -> None:
    """After the configurations' numbers, writes a run of each parent's levels in them."""
    for place in range(len(parents) - 1, -1, -1):
        radix, states = np.uint32(shapes[parents[place], LEVELS]), found[(place + 1) * configs :]
        for config in range(configs):
            rest = np.uint32(found[config]) // radix
            states[config], found[config] = found[config] - rest * radix, rest


@kernel
def _gradient(
    counts: Floats, fitted: Floats, states: Indices, configs: int, levels: int, work: Floats
) -> None:
    """Sums residuals and information by the child's level and the parent's."""
    sizes, inflation = counts[levels * configs :], levels / (levels - 1)
    for level in range(levels):
        residual, information = work[level * MOST_LEVELS :], work[_BLOCK + level * MOST_LEVELS :]
        seen, shares = counts[level * configs :], fitted[level * configs :]
        for config in range(configs):
            state, expected = np.uint32(states[config]), sizes[config] * shares[config]
            residual[state] += seen[config] - expected
            information[state] += expected * (1.0 - shares[config]) * inflation


@kernel
def _step(effects: Floats, states: int, levels: int, work: Floats) -> float:
    """A Newton step on one parent's effects and their spread; returns their cost (Laplace).

    The effects are normal about a free mean. Their variance, kept after them, is about 1 a priori.
    """
    spread: float = effects[_BLOCK]
    squares, used, volume = 0.0, 0.0, 0.0
    for level in range(levels):
        at = level * MOST_LEVELS
        effect, residual, information = effects[at:], work[at:], work[_BLOCK + at :]
        weights, mean, whole, shrinkage = 0.0, 0.0, 0.0, 1.0
        for state in range(states):
            known = information[state] + 1e-9
            shrink = 1.0 / (1.0 + spread * known)
            weights += known * shrink
            mean += (known * effect[state] + residual[state]) * shrink
            whole += known
            shrinkage *= shrink
            used += 1.0 - shrink
        mean /= weights
        for state in range(states):
            pull = residual[state] * spread - effect[state] + mean
            step = pull / (1.0 + spread * information[state])
            step = max(-_LONGEST_STEP, min(_LONGEST_STEP, step))
            effect[state] += step
            squares += (effect[state] - mean) * (effect[state] - mean)
            work[2 * _BLOCK + at + state] = exp(step)
            residual[state], information[state] = 0.0, 0.0
        used -= 1.0 - weights / whole
        volume += ln(weights / whole / shrinkage)
    free = (levels - 1) / levels
    effects[_BLOCK] = (squares + 1.0) / (used * free + 1.0)
    unusual = 1.0 / spread - 1.0 + ln(spread)
    return 0.5 * (free * volume + squares / spread + unusual) + _SPREAD_COST * ln(1.0 + used * free)


@kernel
def _apply(fitted: Floats, states: Indices, configs: int, levels: int, factors: Floats) -> None:
    totals = fitted[levels * configs :]
    for config in range(configs):
        totals[config] = 0.0
    for level in range(levels):
        shares, factor = fitted[level * configs :], factors[level * MOST_LEVELS :]
        for config in range(configs):
            shares[config] *= factor[np.uint32(states[config])]
            totals[config] += shares[config]
    for level in range(levels):
        shares = fitted[level * configs :]
        for config in range(configs):
            shares[config] /= totals[config]


@kernel
def fit_additive(
    shapes: Integers,
    parents: Indices,
    found: Indices,
    counts: Floats,
    configs: int,
    levels: int,
    fitted: Floats,
) -> float:
    """Moves `fitted`, laid out as `counts` is, to the logit's; returns the parameters' cost."""
    work = fitted[(levels + 1) * configs :]
    effects = work[3 * _BLOCK :]
    _decode(shapes, parents, found, configs)
    for cell in range(levels * MOST_LEVELS):
        work[cell], work[_BLOCK + cell] = 0.0, 0.0
    cost = 0.0
    for sweep in range(_SWEEPS):
        cost = 0.0
        for place in range(len(parents)):
            states, effect = found[(place + 1) * configs :], effects[place * (_BLOCK + 1) :]
            if sweep == 0:
                for cell in range(levels * MOST_LEVELS):
                    effect[cell] = 0.0
                effect[_BLOCK] = 1.0
            _gradient(counts, fitted, states, configs, levels, work)
            cost += _step(effect, shapes[parents[place], LEVELS], levels, work)
            _apply(fitted, states, configs, levels, work[2 * _BLOCK :])
    return cost
