"""The evidence for parents where numbers are involved: a regression with optional curves."""

from math import sqrt

from assistant.learning.kernels.layout import (
    FIRST_TERM,
    LEVELS,
    MOST_LEVELS,
    MOST_TERMS,
    ROWS,
    TERMS,
    Indices,
)
from assistant.learning.kernels.maths import kernel, ln
from assistant.model.table import Floats, Integers

_TERM_COST = 1.4
"""Nats for each coefficient after a parent's first; chance alone gains 0.5."""
_CURVE_COST = 1.5
_NEGLIGIBLE = 2e-4
"""Nats for each row. No model of numbers is exact, and many rows would show up its flaws."""
_RIDGE = 1e-6


@kernel
def _append(moments: Floats, term: int, size: int, factor: Floats) -> float:
    """Adds a row to a Cholesky factor; returns the variance that the earlier terms leave."""
    terms, row = factor[MOST_TERMS * MOST_TERMS :], factor[size * MOST_TERMS :]
    terms[size] = term
    left = moments[term, term] + _RIDGE
    for earlier in range(size):
        other = factor[earlier * MOST_TERMS :]
        value = moments[term, int(terms[earlier])]
        for each in range(earlier):
            value -= row[each] * other[each]
        row[earlier] = value / other[earlier]
        left -= row[earlier] * row[earlier]
    left = max(left, _RIDGE)
    row[size] = sqrt(left)
    return left


@kernel
def _misfit(
    moments: Floats, first: int, outputs: int, size: int, rows: int, factor: Floats
) -> float:
    """Minus the log likelihood of the child's terms, given the `size` terms in the factor."""
    total, crowding = 0.0, size / max(rows - size - outputs, 1)
    for output in range(outputs):
        left = _append(moments, first + output, size + output, factor)
        # Dividing by the degrees of freedom keeps a crowded small sample from fitting itself.
        total += ln(left) + 0.5 * crowding * crowding
    return 0.5 * rows * total


@kernel
def regression_evidence(
    moments: Floats, shapes: Integers, child: int, parents: Indices, given: int, factor: Floats
) -> float:
    """What the parents after the first `given` add to those, less the cost of their terms."""
    rows, first = shapes[child, ROWS], shapes[child, FIRST_TERM]
    outputs = shapes[child, TERMS] if shapes[child, LEVELS] else 1
    size, base, cost = 0, 0.0, 0.0
    for place in range(len(parents)):
        if place == given:
            base = _misfit(moments, first, outputs, size, rows, factor)
        parent = parents[place]
        terms = shapes[parent, TERMS] if shapes[parent, LEVELS] else 1
        if size + terms > MOST_TERMS - 2 * MOST_LEVELS:
            return -1e9
        for term in range(terms):
            _append(moments, shapes[parent, FIRST_TERM] + term, size, factor)
            size += 1
        if place >= given:
            cost += 0.5 * ln(rows) + _NEGLIGIBLE * rows + _TERM_COST * (terms * outputs - 1)
    best = _misfit(moments, first, outputs, size, rows, factor)
    for parent in parents:
        if shapes[parent, LEVELS] or size > MOST_TERMS - 2 * MOST_LEVELS:
            continue
        before, paid = size, 0.0
        for term in range(1, shapes[parent, TERMS]):
            _append(moments, shapes[parent, FIRST_TERM] + term, before + term - 1, factor)
            bends = _CURVE_COST + _TERM_COST * term * outputs
            misfit = _misfit(moments, first, outputs, before + term, rows, factor) + bends
            if misfit < best:
                best, size, paid = misfit, before + term, bends
            elif term >= size - before + 3:
                break
        if size > before:
            best -= paid
            cost += paid
    return base - best - cost
