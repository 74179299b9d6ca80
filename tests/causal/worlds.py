"""Small systems whose equations are known, and the evidence that is learned from them."""

from dataclasses import replace
from functools import cache

import numpy as np

from assistant.causal import answer, assess
from assistant.model.acts import Act, Verb
from benchmarks.causal_trials import learned
from tests.learning.tables import table_of


@cache
def field(rows=3000, seed=0):
    """rain → feed → growth → crop, sun → growth ← rain, wind → feed; noise stands alone."""
    rain, sun, wind, noise, *errors = np.random.default_rng(seed).normal(size=(7, rows))
    feed = rain + wind + errors[0]
    growth = 2 * feed + 3 * rain + sun + errors[1]
    crop = 0.5 * growth + errors[2]
    return table_of(rain=rain, sun=sun, wind=wind, noise=noise, feed=feed, growth=growth, crop=crop)


def chain(rows=2000):
    """a → b → c, which the data alone cannot direct."""
    a, one, other = np.random.default_rng(0).normal(size=(3, rows))
    return table_of(a=a, b=a + one, c=a + one + other)


def asking(table, cause, effect, constraints=None):
    return replace(learned(table, constraints), pairs=((cause, effect),))


def finding(table, cause, effect, constraints=None):
    return assess(asking(table, cause, effect, constraints))[0]


def ask(evidence, verb, *sides, **more):
    return answer(Act(Verb(verb), *((each,) for each in sides), **more), evidence)


def only(kind, replies):
    (found,) = (each for each in replies if isinstance(each, kind))
    return found
