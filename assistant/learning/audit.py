"""Second opinions on what the search found, from the values that are really there.

The score is quick because it takes short cuts: stand-ins for gaps, additive curves, independent
rows. Each can make an edge or a collider that is not there.
"""

from dataclasses import replace
from functools import cache
from math import log

import numpy as np

from assistant.learning.association import Association, table_information
from assistant.learning.encoding import Data
from assistant.learning.scoring import Scorer
from assistant.learning.workers import Job
from assistant.model.progress import unwatched
from assistant.model.table import Integers

Given = tuple[int, ...]

_MOST_ROWS = 60_000
_FEWEST_ROWS = 5
_BEYOND_DOUBT = 25.0
"""Nats. What shows this strongly on all the rows is not checked again on each resample."""
KEEP = 0.5
SLACK = 2.0
TAU = 0.5
ALPHA = 0.05


class Audit:
    def __init__(self, observed: Data, completed: Data, whole: "Audit | None" = None) -> None:
        self.observed = observed
        self.completed = completed
        self._whole = whole
        self.link = cache(self._link)
        self.collider = cache(self._collider)

    def part(self, rows: Integers) -> "Audit":
        return Audit(self.observed.take(rows), self.completed.take(rows), self)

    def rows_depend(self, *variables: int) -> bool:
        data = self.observed
        shared = any(data.variables[each].owners is not None for each in variables)
        return shared or bool(data.groupings) or data.clock is not None

    def favours_effect(self, effect: int, *causes: int) -> bool:
        """Whether the score may prefer this direction for reasons of its own."""
        family = [self.observed.variables[each] for each in (effect, *causes)]
        return any(not each.levels or each.sparse or each.owners is not None for each in family)

    def _cases(self, ends: Given, given: Given) -> Data:
        """Rows with values for `ends`, and for as many of `given` as leaves enough of them."""
        known = self.observed.codes[[*ends, *given]] >= 0
        rows = known[: len(ends)].all(axis=0)
        enough = KEEP * rows.sum()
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
        tested = self.rows_depend(child, parent) or (numbers and bool(given or gappy))
        if not tested and not gappy:
            return np.inf
        if self._whole and (margin := self._whole.link(child, parent, given)) > _BEYOND_DOUBT:
            return margin
        cases = self._cases((child, parent), given)
        if cases.rows < _FEWEST_ROWS:
            return -np.inf
        margin = self._significance(cases) if tested else self._gain(cases)
        return min(margin, self._beside_sparse(child, parent, given)) if margin > 0 else margin

    def _significance(self, cases: Data) -> float:
        chance = Association(cases).chance(list(range(2, len(cases.variables))))
        return log(ALPHA / max(len(self.observed.variables), 5)) - log(max(chance, 1e-300))

    def _gain(self, cases: Data) -> float:
        scorer = Scorer(cases, len(self.observed.variables))
        parents = np.ones((2, scorer.size), dtype=np.bool_)
        parents[:, 0] = parents[1, 1] = False
        scores = scorer.scores(np.zeros(2, dtype=np.int64), parents, Job(unwatched, ""))
        return float(scores[0] - scores[1]) + SLACK

    def _beside_sparse(self, child: int, parent: int, given: Given) -> float:
        """Below 0 if, where a sparse attribute is known, the link shows without it but not with."""
        for sparse in (each for each in given if self.observed.variables[each].sparse):
            cases = self._cases((child, parent, sparse), tuple(set(given) - {sparse}))
            if cases.rows >= _FEWEST_ROWS:
                association, rest = Association(cases), list(range(3, len(cases.variables)))
                if association.chance(rest) < 1e-4 and association.chance([2, *rest]) > 0.01:
                    return -1.0
        return np.inf

    def _collider(self, one: int, other: int, effect: int, given: Given) -> float:
        """Nats by which two causes go together more once their common effect is known."""
        if (
            self._whole
            and (shown := self._whole.collider(one, other, effect, given)) > _BEYOND_DOUBT
        ):
            return shown
        cases = self._cases((one, other, effect), given)
        if cases.rows < _FEWEST_ROWS:
            return -np.inf
        association, rest = Association(cases), list(range(3, len(cases.variables)))
        gains = np.subtract(association.information([2, *rest]), association.information(rest))
        shown = float((gains - np.arange(len(gains))).max())
        if shown < _BEYOND_DOUBT and all(each.levels for each in cases.variables):
            counted = table_information(cases, [2, *rest]) - table_information(cases, rest)
            independent = association.setting.instances == cases.rows and not cases.groupings
            shown = max(shown, counted - 1) if independent else shown
        return shown - TAU
