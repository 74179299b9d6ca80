"""The evidence for parents where numbers are involved: a regression with optional curves.

What a term tells of the child is what the child tells of the term. So each term is added to two
Cholesky factors, one of which starts with the child, and gains the log ratio of what they leave.
"""

from math import sqrt

from assistant.learning.kernels.kernel_arrays import (
    FIRST_TERM,
    LEVELS,
    MOST_LEVELS,
    MOST_TERMS,
    ROWS,
    TERMS,
    TOLL,
    VIEW,
    Indices,
    Sample,
)
from assistant.learning.kernels.maths import kernel, ln
from assistant.model.table import Floats, Integers

_TERM_COST = 1.4
"""Nats for each coefficient after a parent's first; chance alone gains 0.5."""
_CURVE_COST = 1.5
_NUMBER_SHARE, _CATEGORY_SHARE = 0.5, 0.1
"""How much of a clear curve's gain counts, by the kind of child. Curves fit better in one
direction than in the other, which in full would pay for false edges."""
_RIDGE = 1e-6
_ROOM = MOST_TERMS - 2 * MOST_LEVELS
_FACTOR = (MOST_TERMS + 1) * MOST_TERMS
"""A row for each term, then the terms' numbers."""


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
        row[earlier] = value * other[earlier]
        left -= row[earlier] * row[earlier]
    left = max(left, _RIDGE)
    row[size] = 1.0 / sqrt(left)
    return left


@kernel
def _straight_terms(shape: Integers) -> int:
    return int(shape[TERMS]) if shape[LEVELS] else 1


@kernel
def _gain(moments: Floats, child: Integers, term: int, size: int, factors: Floats) -> float:
    """The log likelihood that one more term gains for a child of this shape."""
    outputs = _straight_terms(child)
    alone = _append(moments, term, size, factors)
    beside = _append(moments, term, size + outputs, factors[_FACTOR:])
    # By the degrees of freedom left, or a small sample with many terms would fit itself.
    return 0.5 * max(int(child[ROWS]) - size - 0.5 * outputs - 2, 0.0) * ln(alone / beside)


@kernel
def _bend(
    moments: Floats, child: Integers, parent: Integers, size: int, factors: Floats
) -> tuple[float, int]:
    """Adds as many of a parent's bends as pay; returns the net gain and the factors' new size."""
    gain, best, kept = -_CURVE_COST, 0.0, 0
    for bends in range(1, parent[TERMS]):
        gain += _gain(moments, child, parent[FIRST_TERM] + bends, size + bends - 1, factors)
        gain -= _TERM_COST * _straight_terms(child)
        if gain > best:
            best, kept = gain, bends
        elif bends >= kept + 3:
            break
    return best, size + kept


@kernel
def regression_evidence(
    sample: Sample, child: int, parents: Indices, given: int, factors: Floats
) -> float:
    """What the parents after the first `given` add to those, less the cost of their terms."""
    shapes, shape = sample.shapes, sample.shapes[child]
    moments, rows, outputs = sample.moments[shape[VIEW]], 1.0 * shape[ROWS], _straight_terms(shape)
    for output in range(outputs):
        _append(moments, shape[FIRST_TERM] + output, output, factors[_FACTOR:])
    size, evidence = 0, 0.0
    for place in range(len(parents)):
        parent = shapes[parents[place]]
        terms = _straight_terms(parent)
        if size + terms > _ROOM:
            return -1e9
        gain = -0.5 * ln(rows) - sample.settings[TOLL] * rows
        gain -= _TERM_COST * max(terms * outputs - 1, 0)
        for term in range(terms):
            gain += _gain(moments, shape, parent[FIRST_TERM] + term, size + term, factors)
        size += terms
        evidence += gain if place >= given else 0.0
    share = _CATEGORY_SHARE if shape[LEVELS] else _NUMBER_SHARE
    for each in parents:
        if not shapes[each, LEVELS] and size <= _ROOM:
            gain, size = _bend(moments, shape, shapes[each], size, factors)
            evidence += gain - (1.0 - share) * max(gain - ln(rows), 0.0)
    return evidence
