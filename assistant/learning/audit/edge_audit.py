"""Second opinions on the edges of a search, from the values that are really there.

The score is quick because it takes short cuts: stand-ins for gaps, additive curves, independent
rows. Each can make an edge that is not there. The test of a link takes none of them.
"""

from dataclasses import replace
from functools import cache, cached_property
from math import sqrt

import numpy as np

from assistant.learning.kernels.kernel_arrays import Flags
from assistant.learning.prepare.encoding import Data
from assistant.model.table import Floats, Table
from assistant.stats.adjusted_sample import MOST_ROWS
from assistant.stats.distributions import normal_below, normal_quantiles
from assistant.stats.link_test import measure_link

Given = tuple[int, ...]

_FALSE_EDGES, _FEWEST_VARIABLES = 0.1, 10
"""The test's level, before it is divided among the variables."""
_SMALL_SAMPLE = 50
"""With fewer rows, the score's large-sample penalty lets too much through."""
_FIRST_ROWS, _AMPLE_GAIN = 500, 50.0
"""An edge is first tested on as many rows as should gain so many nats, were it what it seems."""
_ABSENT = 0.1
"""A p-value that more rows are unlikely to bring down to the level."""
_FEW_LEVELS = 10
"""The test keeps no more of an effect's levels apart, but it does those of a cause."""
_CLEAR, _GONE = 1e-4, 0.01
"""P-values of a link that shows without a sparse attribute, and not with it."""


class Audit:
    def __init__(self, table: Table, data: Data) -> None:
        """The table is in canonical order, and `data` is its encoding, gaps and all."""
        self._table, self.data = table, data
        self.level = _FALSE_EDGES / max(len(data.variables), _FEWEST_VARIABLES)
        self._test = cache(self._test_on)

    @cached_property
    def _head(self) -> Table:
        """As many rows as a test takes, so that no terms are worked out for the others."""
        columns = (
            replace(each, values=each.values[:MOST_ROWS], owners=None)
            for each in self._table.columns
        )
        return Table(tuple(columns), MOST_ROWS)

    def rows_depend(self, *variables: int) -> bool:
        shared = any(self.data.variables[each].owners is not None for each in variables)
        return shared or bool(self.data.groupings) or self.data.clock is not None

    def is_plain(self, *variables: int) -> bool:
        """Whether these are complete, and the rows independent as to the first two."""
        return not (
            any(self.data.gappy[each] for each in variables) or self.rows_depend(*variables[:2])
        )

    def may_lean(self, *variables: int) -> bool:
        """Whether the score may prefer one direction among these for reasons of its own."""
        chosen = (self.data.variables[each] for each in variables)
        return any(not each.levels or each.sparse or each.owners is not None for each in chosen)

    def p_value(self, child: int, parent: int, given: Given, gain: float = 0.0) -> float:
        """Of an edge that gains so many nats; 0 if the score can be taken at its word."""
        data, family = self.data, (child, parent, *given)
        if not self.is_plain(*family) or gain <= 0:
            p_value = self._test(child, parent, given, data.rows)
            hidden = p_value < self.level and self._is_due_to_sparse(child, parent, given)
            return 1.0 if hidden else p_value
        numbers = not all(data.variables[each].levels for each in family)
        if not numbers or not (given or data.rows < _SMALL_SAMPLE):
            return 0.0
        rows = _FIRST_ROWS
        while rows * gain < _AMPLE_GAIN * data.rows and rows < data.rows:
            rows *= 2
        if 2 * rows <= data.rows:
            p_value = self._test(child, parent, given, rows)
            if p_value > _ABSENT:
                return p_value
            if p_value < self.level:
                # What so clear a link would show on all the rows.
                return float(2 * normal_below(-_z(p_value) * sqrt(data.rows / rows)))
        return self._test(child, parent, given, data.rows)

    def share_passing(self, p_values: Floats, share: float) -> Floats:
        """How often a test would pass on this share of the rows, drawn without replacement.

        Given its z on all of them, its z on the part is normal, with mean z √share and variance
        1 - share.
        """
        return normal_below((_z(p_values) * sqrt(share) - _z(self.level)) / sqrt(1 - share))

    def _test_on(self, child: int, parent: int, given: Given, rows: int) -> float:
        first = None if rows == self.data.rows else np.arange(self.data.rows) < rows
        return self._measure(child, parent, given, first)

    def _measure(self, child: int, parent: int, given: Given, rows: Flags | None) -> float:
        names = self.data.names
        if self.data.variables[child].levels > max(self.data.variables[parent].levels, _FEW_LEVELS):
            child, parent = parent, child
        held, table = [names[each] for each in given], self._table
        if table.rows > MOST_ROWS and self.is_plain(child, parent, *given):
            table, rows = self._head, None if rows is None else rows[:MOST_ROWS]
        return measure_link(table, names[parent], names[child], held, rows=rows).p_value

    def _is_due_to_sparse(self, child: int, parent: int, given: Given) -> bool:
        """Whether, where a sparse attribute is known, the link shows without it but not with."""
        for sparse in (each for each in given if self.data.variables[each].sparse):
            rows = self.data.codes[sparse] >= 0
            rest = tuple(each for each in given if each != sparse)
            shows = self._measure(child, parent, rest, rows) < _CLEAR
            if shows and self._measure(child, parent, given, rows) > _GONE:
                return True
        return False


def _z(p_values: Floats | float) -> Floats:
    return -normal_quantiles(np.clip(p_values, 0, 1) / 2)
