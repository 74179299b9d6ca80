"""The evidence for parents where numbers are involved: a regression with optional curves.

It is a penalised Gaussian likelihood, with categories as indicators (the degenerate Gaussian score
of Andrews, Ramsey and Cooper, 2019). Terms are added one at a time to a Cholesky factor. For a
child of several columns each is also added to a second factor, which starts with the child, and
gains the log ratio of what the two leave of it.
"""

from math import sqrt

from assistant.learning.kernels.kernel_arrays import (
    FIRST_TERM,
    LEVELS,
    MODELS,
    MOST_LEVELS,
    MOST_PRODUCTS,
    MOST_TERMS,
    ROWS,
    STRAIGHT,
    TERMS,
    TOLL,
    VIEW,
    Indices,
    Sample,
)
from assistant.learning.kernels.maths import kernel, ln
from assistant.model.table import Floats, Integers

_TERM_COST = 1.4
"""Nats for each coefficient after a parent's first; noise alone gains 0.5."""
_CURVE_COST = 1.5
"""Nats for bending at all, since every parent is given the opportunity."""
_NUMBER_SHARE, _CATEGORY_SHARE = 0.5, 0.1
"""How much of a clear curve's gain counts, by the kind of child. Curves fit better in one
direction than in the other, which in full would pay for false edges."""
_LOOK_AHEAD = 3
"""Bends that may fail to pay before the finer ones are given up. `_project` takes so many."""
_RIDGE = 1e-6
_TOO_MANY_TERMS = -1e8
_ROOM = MOST_TERMS - 2 * MOST_LEVELS
_TERM_LIST = MOST_TERMS * MOST_TERMS
_FACTOR = _TERM_LIST + MOST_TERMS
"""A row for each term, with the inverse on the diagonal; then the terms' numbers."""


@kernel
def _project(moments: Floats, term: int, size: int, factor: Floats) -> None:
    """Starts the next three rows of a factor together, which is nearly as quick as one."""
    terms, last = factor[_TERM_LIST:], len(moments) - 1
    first = factor[size * MOST_TERMS :]
    second, third = first[MOST_TERMS:], first[2 * MOST_TERMS :]
    for earlier in range(size):
        other, cross = factor[earlier * MOST_TERMS :], moments[int(terms[earlier])]
        a, b, c = cross[term], cross[min(term + 1, last)], cross[min(term + 2, last)]
        for each in range(earlier):
            a -= first[each] * other[each]
            b -= second[each] * other[each]
            c -= third[each] * other[each]
        scale = other[earlier]
        first[earlier], second[earlier], third[earlier] = a * scale, b * scale, c * scale


@kernel
def _append(moments: Floats, term: int, size: int, done: int, factor: Floats) -> float:
    """Ends a row of which `done` entries are there; returns the variance that the others leave."""
    terms, row = factor[_TERM_LIST:], factor[size * MOST_TERMS :]
    terms[size] = term
    for earlier in range(done, size):
        other = factor[earlier * MOST_TERMS :]
        value = moments[int(terms[earlier]), term]
        for each in range(earlier):
            value -= row[each] * other[each]
        row[earlier] = value * other[earlier]
    left = moments[term, term] + _RIDGE
    for each in range(size):
        left -= row[each] * row[each]
    left = max(left, _RIDGE)
    row[size] = 1.0 / sqrt(left)
    return left


@kernel
def _straight_terms(shape: Integers) -> int:
    return int(shape[TERMS]) if shape[LEVELS] else 1


@kernel
def _gain(
    moments: Floats, child: Integers, term: int, size: int, done: int, factors: Floats
) -> float:
    """The log likelihood that one more term gains for a child of this shape."""
    outputs, second = _straight_terms(child), factors[_FACTOR:]
    before = _append(moments, term, size, done, factors)
    if outputs == 1:
        # The second factor then only holds the child's own row, and what is left of the child.
        row, left = factors[size * MOST_TERMS :], second[MOST_TERMS:]
        cross = moments[child[FIRST_TERM], term]
        for each in range(size):
            cross -= row[each] * second[each]
        second[size] = cross * row[size]
        before = left[size]
        after = left[size + 1] = max(before - second[size] * second[size], _RIDGE)
    else:
        after = _append(moments, term, size + outputs, done + outputs if done else 0, second)
    # By the degrees of freedom left, or a small sample with many terms would fit itself.
    return 0.5 * max(int(child[ROWS]) - size - 0.5 * outputs - 2, 0.0) * ln(before / after)


@kernel
def _bend(
    moments: Floats, child: Integers, parent: Integers, size: int, factors: Floats
) -> tuple[float, int]:
    """Adds as many of a parent's bends as pay; returns the net gain and the factors' new size."""
    outputs = _straight_terms(child)
    gain, best, kept, done = -_CURVE_COST, 0.0, 0, 0
    for bends in range(1, parent[TERMS]):
        term, at = parent[FIRST_TERM] + bends, size + bends - 1
        if bends % _LOOK_AHEAD == 1:
            done = at
            _project(moments, term, at, factors)
            if outputs != 1:
                _project(moments, term, at + outputs, factors[_FACTOR:])
        gain += _gain(moments, child, term, at, done, factors) - _TERM_COST * outputs
        if gain > best:
            best, kept = gain, bends
        elif bends >= kept + _LOOK_AHEAD:
            break
    return best, size + kept


@kernel
def _are_parents(parents: Indices, one: int, other: int) -> bool:
    found = 0
    for parent in parents:
        found += int(parent == one) + int(parent == other)
    return found == 2


@kernel
def regression_evidence(
    sample: Sample, child: int, parents: Indices, given: int, factors: Floats
) -> tuple[float, int]:
    """What the parents after the first `given` add to those, less the cost of their terms; and
    the work that it took, in steps that last about as long as adding a term to a small factor."""
    shapes, shape = sample.shapes, sample.shapes[child]
    moments, rows, outputs = sample.moments[shape[VIEW]], 1.0 * shape[ROWS], _straight_terms(shape)
    size, evidence = 0 * given, 0.0
    none = size
    for output in range(outputs):
        left = _append(moments, shape[FIRST_TERM] + output, output, none, factors[_FACTOR:])
        if outputs == 1:
            factors[_FACTOR + MOST_TERMS] = left
    # Schwarz's (1978) penalty for a parent's first coefficient.
    cost = 0.5 * ln(rows) + sample.settings[TOLL] * rows
    for place in range(len(parents)):
        parent = shapes[parents[place]]
        terms = _straight_terms(parent)
        if size + terms > _ROOM:
            return _TOO_MANY_TERMS, size
        gain = -cost - _TERM_COST * max(terms * outputs - 1, 0)
        for term in range(terms):
            gain += _gain(moments, shape, parent[FIRST_TERM] + term, size + term, none, factors)
        size += terms
        evidence += gain if place >= given else 0.0
    if sample.settings[MODELS] == STRAIGHT:
        return evidence, size
    tried = none
    share = _CATEGORY_SHARE if shape[LEVELS] else _NUMBER_SHARE
    for each in parents:
        if not shapes[each, LEVELS] and size <= _ROOM:
            gain, size = _bend(moments, shape, shapes[each], size, factors)
            evidence += gain - (1.0 - share) * max(gain - ln(rows), 0.0)
            tried += _LOOK_AHEAD
    for place in range(MOST_PRODUCTS):
        product = sample.products[child, place]
        if product[0] >= 0 and _are_parents(parents, product[0], product[1]):
            gain = _gain(moments, shape, product[2], size, none, factors)
            evidence += max(gain - cost - _TERM_COST * outputs, 0.0)
            size += 1
    width = size + outputs
    return evidence, (size + tried) * (16 + width + width * width // 32) * min(outputs, 2) // 24
