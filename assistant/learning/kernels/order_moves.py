"""Search over orders of the variables, each taking its best parents among those before it.

Ordering-based search (Teyssier and Koller, 2005) with the move of BOSS (Andrews et al., 2023), a
variable to its best position, inside an iterated local search (Lee and van Beek, 2017).
"""

import numpy as np

from assistant.learning.kernels.category_score import category_evidence
from assistant.learning.kernels.kernel_arrays import (
    ALLOWED,
    BARRED,
    EDGE_COST,
    FOCUS,
    GAINS,
    KEY,
    LEVELS,
    MODELS,
    MOST_PRODUCTS,
    MOST_VARIABLES,
    ORDER,
    PARENTS,
    PENDING,
    SCORE,
    SEED,
    SHAKES,
    STRAIGHT,
    UNIT,
    WORK_LEFT,
    Flags,
    Rules,
    Sample,
    Scratch,
)
from assistant.learning.kernels.maths import kernel, lowest_bit
from assistant.learning.kernels.regression_score import regression_evidence
from assistant.model.table import Integers

_TURNS = 3
"""Arcs that one move may reverse. Longer moves score large families that are never kept."""
_MOVES = 20
"""For each variable, in one settling. Moves that gain nothing could go on for ever."""
_WORK_BITS = 12
"""The low bits of a kept score, which hold what it cost to work out."""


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
def _evaluate(sample: Sample, scratch: Scratch, child: int, family: Integers) -> int:
    """The score and its cost in work, as they are kept. Categories are listed before numbers."""
    shapes = sample.shapes
    parents, size, categories = scratch.integers[:MOST_VARIABLES], 0, 0
    for numbers in range(2):
        categories = size
        for place in range(len(family) - PARENTS):
            word = family[PARENTS + place]
            while word:
                parent = 64 * place + lowest_bit(word)
                word &= word - 1
                if (shapes[parent, LEVELS] == 0) == numbers:
                    parents[size] = parent
                    size += 1
    evidence, given, work = -size * sample.settings[EDGE_COST], 0 * size, 0 * size
    if shapes[child, LEVELS] and sample.settings[MODELS] != STRAIGHT:
        given = categories
        evidence += category_evidence(
            sample, child, parents[:given], scratch.integers[MOST_VARIABLES:], scratch.reals
        )
    if size > given:
        gain, work = regression_evidence(sample, child, parents[:size], given, scratch.reals)
        evidence += gain
    return int(evidence * UNIT) << _WORK_BITS | min(1 + work, (1 << _WORK_BITS) - 1)


@kernel
def _score(sample: Sample, scratch: Scratch, child: int, family: Integers) -> int:
    key = family[KEY]
    kept = sample.memo[key & (len(sample.memo) - 1)]
    entry = kept[1]
    # An entry that two threads wrote at once fails this check (Hyatt and Mann, 2002).
    if kept[0] ^ entry != key:
        entry = _evaluate(sample, scratch, child, family)
        kept[0], kept[1] = key ^ entry, entry
    scratch.effort[WORK_LEFT] -= entry & (1 << _WORK_BITS) - 1
    return int(entry >> _WORK_BITS)


@kernel
def score_families(sample: Sample, scratch: Scratch, families: Integers, stop: Flags) -> None:
    """Fills in the SCORE of each row, whose ORDER names the child."""
    for row in range(len(families)):
        if not stop[0]:
            families[row, SCORE] = _score(sample, scratch, families[row, ORDER], families[row])


@kernel
def _position(state: Integers, variable: int) -> int:
    at = 0
    while state[at, ORDER] != variable:
        at += 1
    return at


@kernel
def _add_products(sample: Sample, scratch: Scratch, rules: Rules, state: Integers, at: int) -> int:
    """Tries both factors of a product at once, since neither helps alone; returns the gain."""
    child = state[at, ORDER]
    family, keys, arcs = state[child], sample.keys[child], rules.arcs[child]
    before = family[SCORE]
    for product in range(MOST_PRODUCTS):
        one, other = sample.products[child, product, 0], sample.products[child, product, 1]
        if one < 0 or arcs[one] == BARRED or arcs[other] == BARRED:
            continue
        lacks_both = not _has(family, one) and not _has(family, other)
        if lacks_both and max(_position(state, one), _position(state, other)) < at:
            _toggle(keys, family, one)
            _toggle(keys, family, other)
            score = _score(sample, scratch, child, family)
            if score > family[SCORE]:
                family[SCORE] = score
            else:
                _toggle(keys, family, one)
                _toggle(keys, family, other)
    return int(family[SCORE] - before)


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
    """Knuth's linear congruential generator (MMIX)."""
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
            gain += _add_products(sample, scratch, rules, state, left + 1)
        at += step
        gains[at] = gain


@kernel
def _copy(source: Integers, target: Integers) -> None:
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


@kernel
def _mark_changes(old: Integers, new: Integers, pending: Integers) -> int:
    """Marks both ends of each arc that came or went; returns the gain in score."""
    gain = 0
    for child in range(len(old)):
        if old[child, KEY] != new[child, KEY]:
            gain += new[child, SCORE] - old[child, SCORE]
            pending[child] = 1
            for place in range(old.shape[1] - PARENTS):
                word = old[child, PARENTS + place] ^ new[child, PARENTS + place]
                while word:
                    pending[64 * place + lowest_bit(word)] = 1
                    word &= word - 1
    return gain


@kernel
def _settle(
    sample: Sample, scratch: Scratch, rules: Rules, states: Integers, notes: Integers, stop: Flags
) -> None:
    """Moves each pending variable to its best position, until no move gains anything."""
    state, trial = states[1], states[2]
    pending, gains, seed = notes[PENDING], notes[GAINS], notes[SEED]
    size = len(state)
    variable, idle, moves = _random(seed, size), 0, _MOVES * size
    while idle < size and moves > 0 and scratch.effort[WORK_LEFT] > 0 and not stop[0]:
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
        pending[variable], idle, moves = 0, 0, moves - 1


@kernel
def _choose_parents(sample: Sample, scratch: Scratch, rules: Rules, state: Integers) -> None:
    """Refits every family, also trying each other candidate in the place of each parent."""
    for at in range(len(state)):
        child = state[at, ORDER]
        _refit(sample, scratch, rules, state, at, _nobody())
        _add_products(sample, scratch, rules, state, at)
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
    sample: Sample, scratch: Scratch, rules: Rules, states: Integers, notes: Integers, stop: Flags
) -> None:
    """Settles `states[0]`; then shakes a few neighbours at a time, keeping what settles no worse.

    The other two states are working space. It ends early once the work allowed is spent.
    """
    best, state = states[0], states[1]
    pending, gains, seed, focus = notes[PENDING], notes[GAINS], notes[SEED], notes[FOCUS]
    size, allowed, in_focus = len(best), scratch.effort[WORK_LEFT], 0
    for variable in range(size):
        if pending[variable]:
            focus[in_focus] = variable
            in_focus += 1
    _choose_parents(sample, scratch, rules, best)
    _mark_changes(state, best, pending)
    scratch.effort[WORK_LEFT] = allowed
    for shake in range(1 + (scratch.effort[SHAKES] if in_focus else 0)):
        _copy(best, state)
        variable = focus[_random(seed, max(in_focus, 1))]
        for _ in range(1 + _random(seed, 4) if shake else 0):
            end, turns = _random(seed, 2) * (size - 1), 1 + _random(seed, 2)
            _slide(sample, scratch, rules, state, _position(state, variable), end, gains, turns)
            variable = _neighbour(best, variable, seed)
        _mark_changes(best, state, pending)
        _settle(sample, scratch, rules, states, notes, stop)
        if _mark_changes(best, state, gains) >= 0:
            _copy(state, best)
        if stop[0] or scratch.effort[WORK_LEFT] <= 0:
            return
