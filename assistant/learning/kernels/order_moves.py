"""Search over orders of the variables, each taking its best parents among those before it."""

import numpy as np

from assistant.learning.kernels.category_score import category_evidence
from assistant.learning.kernels.kernel_arrays import (
    ALLOWED,
    BARRED,
    EDGE_COST,
    KEY,
    LEVELS,
    MOST_VARIABLES,
    ORDER,
    PARENTS,
    SCORE,
    UNIT,
    Flags,
    Rules,
    Sample,
    Scratch,
)
from assistant.learning.kernels.maths import kernel
from assistant.learning.kernels.regression_score import regression_evidence
from assistant.model.table import Integers

_TURNS = 3
"""Arcs that one move may reverse. Longer moves score large families that are never kept."""


@kernel
def _nobody() -> int:
    """A literal -1 would make Numba compile each kernel that it is passed to a second time."""
    return np.int64(-1)  # type: ignore[return-value]


@kernel
def _has(family: Integers, parent: int) -> bool:
    return bool(family[PARENTS + (parent >> 6)] >> (parent & 63) & 1)


@kernel
def _toggle(keys: Integers, family: Integers, parent: int) -> None:
    family[PARENTS + (parent >> 6)] ^= 1 << (parent & 63)
    family[KEY] ^= keys[parent]


@kernel
def _score(sample: Sample, scratch: Scratch, child: int, family: Integers) -> int:
    key = family[KEY]
    kept = sample.memo[key & (len(sample.memo) - 1)]
    score = kept[1]
    # An entry that two threads wrote at once fails this check.
    if kept[0] ^ score == key:
        return int(score)
    shapes = sample.shapes
    parents, size, categories = scratch.integers[:MOST_VARIABLES], 0, 0
    for numbers in range(2):
        categories = size
        for parent in range(len(shapes)):
            if _has(family, parent) and (shapes[parent, LEVELS] == 0) == numbers:
                parents[size] = parent
                size += 1
    evidence = -size * sample.settings[EDGE_COST]
    given = categories if shapes[child, LEVELS] else 0
    if shapes[child, LEVELS]:
        evidence += category_evidence(
            sample, child, parents[:given], scratch.integers[MOST_VARIABLES:], scratch.reals
        )
    if size > given:
        evidence += regression_evidence(sample, child, parents[:size], given, scratch.reals)
    score = int(evidence * UNIT)
    kept[0], kept[1] = key ^ score, score
    return score


@kernel
def score_families(sample: Sample, scratch: Scratch, families: Integers, stop: Flags) -> None:
    """Fills in the SCORE of each row, whose ORDER names the child."""
    for row in range(len(families)):
        if not stop[0]:
            families[row, SCORE] = _score(sample, scratch, families[row, ORDER], families[row])


@kernel
def _refit(
    sample: Sample, scratch: Scratch, rules: Rules, state: Integers, at: int, new: int
) -> int:
    """Grows and shrinks the parents of the variable `at` a position; returns what that gains.

    With a `new` candidate, the rest are only tried if it helps, alone or in another's place.
    """
    child = state[at, ORDER]
    family, keys, arcs = state[child], sample.keys[child], rules.arcs[child]
    before = family[SCORE]
    best = before
    if new >= 0:
        _toggle(keys, family, new)
    while True:
        score = _score(sample, scratch, child, family)
        best, choice = score, -1
        for place in range(at):
            other = state[place, ORDER]
            if arcs[other] == ALLOWED and other != new and (new < 0 or _has(family, other)):
                _toggle(keys, family, other)
                changed = _score(sample, scratch, child, family)
                _toggle(keys, family, other)
                if changed > best:
                    best, choice = changed, other
        if new >= 0 and best <= before:
            _toggle(keys, family, new)
            return 0
        if choice >= 0:
            _toggle(keys, family, choice)
        elif new < 0:
            family[SCORE] = best
            return int(best - before)
        new = -1


@kernel
def _random(seed: Integers, bound: int) -> int:
    seed[0] = seed[0] * 6364136223846793005 + 1442695040888963407
    return int((seed[0] >> 33 & 0x7FFFFFFF) % bound)


@kernel
def _slide(
    sample: Sample,
    scratch: Scratch,
    rules: Rules,
    state: Integers,
    at: int,
    to: int,
    gains: Integers,
    turns: int,
) -> None:
    """Moves a variable towards a position, reversing at most `turns` arcs; notes each gain."""
    step = 1 if to > at else -1
    gain = 0
    while at != to:
        left = min(at, at + step)
        early, late = state[left, ORDER], state[left + 1, ORDER]
        turns -= _has(state[late], early)
        if rules.precedes[early, late] or turns < 0:
            return
        state[left, ORDER], state[left + 1, ORDER] = late, early
        if _has(state[late], early):
            _toggle(sample.keys[late], state[late], early)
            gain += _refit(sample, scratch, rules, state, left, _nobody())
        if rules.arcs[early, late] != BARRED:
            gain += _refit(sample, scratch, rules, state, left + 1, late)
        at += step
        gains[at] = gain


@kernel
def _copy(source: Integers, target: Integers) -> None:
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


@kernel
def _position(state: Integers, variable: int) -> int:
    at = 0
    while state[at, ORDER] != variable:
        at += 1
    return at


@kernel
def _mark_changes(old: Integers, new: Integers, pending: Integers) -> int:
    """Marks both ends of each arc that came or went; returns the gain in score."""
    gain = 0
    for child in range(len(old)):
        if old[child, KEY] != new[child, KEY]:
            gain += new[child, SCORE] - old[child, SCORE]
            pending[child] = 1
            for parent in range(len(old)):
                if _has(old[child], parent) != _has(new[child], parent):
                    pending[parent] = 1
    return gain


@kernel
def _settle(
    sample: Sample, scratch: Scratch, rules: Rules, states: Integers, notes: Integers, stop: Flags
) -> None:
    """Moves each pending variable to its best position, until no move gains anything."""
    state, trial = states[1], states[2]
    pending, gains, seed = notes[0], notes[1], notes[2]
    size = len(state)
    variable, idle, budget = _random(seed, size), 0, 20 * size
    while idle < size and budget > 0 and not stop[0]:
        variable = (variable + 1) % size
        idle += 1
        if not pending[variable]:
            continue
        at = _position(state, variable)
        for place in range(size):
            gains[place] = -1
        gains[at] = 0
        for end in range(2):
            _copy(state, trial)
            _slide(sample, scratch, rules, trial, at, end * (size - 1), gains, _TURNS)
        to, ties = at, 0
        for place in range(size):
            if gains[place] >= gains[to]:
                ties = ties + 1 if gains[place] == gains[to] else 1
                if _random(seed, ties) == 0:
                    to = place
        _copy(state, trial)
        _slide(sample, scratch, rules, state, at, to, gains, size)
        if gains[to] > 0:
            _mark_changes(trial, state, pending)
        pending[variable], idle, budget = 0, 0, budget - 1


@kernel
def _choose_parents(sample: Sample, scratch: Scratch, rules: Rules, state: Integers) -> None:
    """Refits every family, also trying each other candidate in the place of each parent."""
    for at in range(len(state)):
        child = state[at, ORDER]
        _refit(sample, scratch, rules, state, at, _nobody())
        for place in range(at):
            other = state[place, ORDER]
            if rules.arcs[child, other] == ALLOWED and not _has(state[child], other):
                _refit(sample, scratch, rules, state, at, other)


@kernel
def _neighbour(state: Integers, variable: int, seed: Integers) -> int:
    """One at random, or the variable itself if it has none."""
    chosen, found = variable, 0
    for other in range(len(state)):
        if _has(state[variable], other) or _has(state[other], variable):
            found += 1
            if _random(seed, found) == 0:
                chosen = other
    return chosen


@kernel
def improve(
    sample: Sample,
    scratch: Scratch,
    rules: Rules,
    states: Integers,
    notes: Integers,
    shakes: int,
    stop: Flags,
) -> None:
    """Settles `states[0]`; then shakes a few neighbours at a time, keeping what settles no worse.

    The other two states and the `notes` are working space; `notes[2]` starts with the seed.
    """
    best, state = states[0], states[1]
    pending, gains, seed = notes[0], notes[1], notes[2]
    size = len(best)
    _choose_parents(sample, scratch, rules, best)
    for variable in range(size):
        pending[variable] = 1
    for shake in range(shakes + 1):
        _copy(best, state)
        variable = _random(seed, size)
        for _ in range(1 + _random(seed, 4) if shake else 0):
            end, turns = _random(seed, 2) * (size - 1), 1 + _random(seed, 2)
            _slide(sample, scratch, rules, state, _position(state, variable), end, gains, turns)
            variable = _neighbour(best, variable, seed)
        _mark_changes(best, state, pending)
        _settle(sample, scratch, rules, states, notes, stop)
        if _mark_changes(best, state, gains) >= 0:
            _copy(state, best)
        if stop[0]:
            return
