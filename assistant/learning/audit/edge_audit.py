"""Second opinions on what the search found, from the values that are really there.

The score is quick because it takes short cuts: stand-ins for gaps, additive curves, independent
rows. Each can make an edge or a collider that is not there.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import log

import numpy as np

from assistant.learning.audit.association import Association, table_information
from assistant.learning.kernels.kernel_threads import Job
from assistant.learning.prepare.encoding import Data
from assistant.learning.search.scoring import Scorer
from assistant.model.progress import unwatched
from assistant.model.table import Integers

Given = tuple[int, ...]

_MOST_ROWS = 60_000
_FEWEST_ROWS = 8
BEYOND_DOUBT = 15.0
"""Nats. What shows this strongly on all the rows is not checked again on each resample."""
_SMALL_SAMPLE = 50
_FALSE_EDGES = 0.1
"""The test's level, before it is divided among the variables."""
_SLACK = 2.0
"""Nats. An edge with stand-ins has already passed the search, on more rows than are complete."""
_COLLIDER_COST = 0.5
_CLEAR, _ABSENT = 0.001, 0.05
"""P-values."""


class Audit:
    def __init__(self, observed: Data, completed: Data, whole: "Audit | None" = None) -> None:
        self.observed = observed
        self.completed = completed
        self._whole = whole
        self.link = cache(self._link)
        self.collider = cache(self._collider)
        self._alone: Callable[[int, int], float] = whole._alone if whole else cache(self._plain)

    def part(self, rows: Integers) -> "Audit":
        return Audit(self.observed.take(rows), self.completed.take(rows), self)

    def rows_depend(self, *variables: int) -> bool:
        data = self.observed
        shared = any(data.variables[each].owners is not None for each in variables)
        return shared or bool(data.groupings) or data.clock is not None

    def may_lean(self, *variables: int) -> bool:
        """Whether the score may prefer one direction among these for reasons of its own."""
        chosen = (self.observed.variables[each] for each in variables)
        return any(not each.levels or each.sparse or each.owners is not None for each in chosen)

    def _cases(self, ends: Given, given: Given) -> Data:
        """Rows with values for `ends`, and for as many of `given` as leaves enough of them."""
        known = self.observed.codes[[*ends, *given]] >= 0
        rows = known[: len(ends)].all(axis=0)
        enough = rows.sum() / 2
        for each in sorted(known[len(ends) :], key=np.count_nonzero, reverse=True):
            if np.count_nonzero(rows & each) >= enough:
                rows &= each
        chosen = np.flatnonzero(rows)
        cases = self.completed.take(chosen[:_MOST_ROWS], [*ends, *given])
        as_seen = self.observed.take(chosen[:_MOST_ROWS], list(ends)).variables
        return replace(cases, variables=as_seen + cases.variables[len(ends) :])

    def _link(self, child: int, parent: int, given: Given) -> float:
        """Nats by which the edge clears the bar; at most 0 if it fails."""
        family = (child, parent, *given)
        numbers = not all(self.observed.variables[each].levels for each in family)
        gappy = any(self.observed.gappy[each] for each in family)
        doubtful = bool(given) or gappy or self.observed.rows < _SMALL_SAMPLE
        tested = self.rows_depend(child, parent) or (numbers and doubtful)
        if not tested and not gappy:
            return np.inf
        cases = self._cases((child, parent), given)
        if cases.rows < _FEWEST_ROWS:
            return -np.inf
        margin = self._significance(cases) if tested else self._gain(cases)
        return min(margin, self._beside_sparse(child, parent, given)) if margin > 0 else margin

    def _significance(self, cases: Data) -> float:
        chance = Association(cases).chance(list(range(2, len(cases.variables))))
        return log(_FALSE_EDGES / max(len(self.observed.variables), 10)) - log(max(chance, 1e-300))

    def _gain(self, cases: Data) -> float:
        scorer = Scorer(cases, len(self.observed.variables), memo=0)
        parents = np.ones((2, scorer.size), dtype=np.bool_)
        parents[:, 0] = parents[1, 1] = False
        scores = scorer.scores(np.zeros(2, dtype=np.int64), parents, Job(unwatched, ""))
        return float(scores[0] - scores[1]) + _SLACK

    def _beside_sparse(self, child: int, parent: int, given: Given) -> float:
        """Below 0 if, where a sparse attribute is known, the link shows without it but not with."""
        for sparse in (each for each in given if self.observed.variables[each].sparse):
            cases = self._cases((child, parent, sparse), tuple(set(given) - {sparse}))
            if cases.rows >= _FEWEST_ROWS:
                association, rest = Association(cases), list(range(3, len(cases.variables)))
                if association.chance(rest) < 1e-4 and association.chance([2, *rest]) > 0.01:
                    return -1.0
        return np.inf

    def _plain(self, one: int, other: int) -> float:
        """The p-value of their link with nothing held fixed, from the end that shows it best."""
        cases = self._cases((one, other), ())
        if cases.rows < _FEWEST_ROWS:
            return 1.0
        chance = Association(cases).chance([])
        if chance < _CLEAR:
            return chance
        return min(chance, Association(self._cases((other, one), ())).chance([]))

    def _collider(self, one: int, other: int, effect: int, given: Given) -> float:
        """Nats by which two causes go together more once their common effect is known."""
        if self._alone(one, other) < _CLEAR and any(
            self._alone(cause, effect) > _ABSENT for cause in (one, other)
        ):
            # A cause that goes with the other one, but not with the effect: the mark of a collider
            # elsewhere in the three, which attributes that stand in for one another have hidden.
            return -np.inf
        shown = self._whole.collider(one, other, effect, given) if self._whole else 0.0
        if shown > BEYOND_DOUBT:
            return shown
        cases = self._cases((one, other, effect), given)
        if cases.rows < _FEWEST_ROWS:
            return -np.inf
        association, rest = Association(cases), list(range(3, len(cases.variables)))
        shown = max(gain - bends for bends, gain in enumerate(association.gains(2, rest)))
        if shown < BEYOND_DOUBT and all(each.levels for each in cases.variables):
            counted = table_information(cases, [2, *rest]) - table_information(cases, rest)
            independent = association.dependence.instances == cases.rows and not cases.groupings
            shown = max(shown, counted - 1) if independent else shown
        return shown - _COLLIDER_COST
