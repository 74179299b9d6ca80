"""Directions that a third attribute shows.

If Y caused X, whatever goes with Y would go with X. So an attribute that goes with Y and not with
X is a witness that Y does not cause X: the collider rule of Spirtes, Glymour and Scheines (2000),
with a check that the data could have shown the missing link.
"""

import math
from functools import cache

import numpy as np

from assistant.model.table import Floats, Grouping, Integers, Table
from assistant.stats.correlations import Correlations, correlations
from assistant.stats.distributions import normal_quantiles
from assistant.stats.link_test import measure_link

CLEAR, ABSENT = 0.001, 0.05
"""The p-values below which a link is taken to be there, and above which it is taken not to be."""
_CURVED = 1e-4
"""A bend denies that two are unrelated only when it is beyond doubt: ranks with ties all bend."""
_SHORTFALL = 2.0
"""Standard errors by which a witness's link with the cause must fall short of the predicted one."""
_FALSE_WITNESS = 0.1
"""More are needed among many candidates, so that any falls short by chance no more often."""
_UNRELATED_SHARE = 1 / 8
"""Of all that goes with the effect. A lone exception among many is more likely an accident."""
_NEARLY_ALL = 0.75
_LARGE_GROUP, _LARGE_REGIME = 10, 100
_FAINT = 0.15
"""Weaker correlations come and go with small biases, so they need more evidence."""
_IF_DOUBTFUL = 2.5
"""Times the usual shortfall, for a faint link or a lone witness."""


class Witnesses:
    def __init__(self, table: Table, every: Correlations) -> None:
        self._table, self._all = table, every
        self._linked = (every.p_values < CLEAR) & ~np.eye(len(every.names), dtype=np.bool_)
        self._unrelated = (every.p_values > ABSENT) & (every.curved_p_values > _CURVED)
        if table.clock_name in every.place:  # what follows time is allowed for, never a witness
            self._unrelated[:, every.place[table.clock_name]] = False
        self.has_cause = cache(self._has_cause)

    def witness(self, cause: str, effect: str) -> str | None:
        """The clearest witness that the effect does not cause the cause. A witness leaves room for
        a common cause of the two, so it counts only for a cause that is itself nobody's effect."""
        every = self._all
        x, y = every.place[cause], every.place[effect]
        # Levels of a category can differ in separate ways, which makes the prediction too noisy.
        if every.freedom[y, y] > 1 or not self._linked[x, y] or self.has_cause(cause):
            return None
        margins = self._margins(np.array([x]), y)[0]
        is_lone = np.mean(self._unrelated[x][self._linked[y]]) < _UNRELATED_SHARE
        needed = _IF_DOUBTFUL if is_lone or every.strength[x, y] < _FAINT else 1
        best = (z for z in np.argsort(-margins, kind="stable")[:2] if margins[z] > needed)
        return next(
            (every.names[z] for z in best if self._holds(every.names[z], cause, effect)), None
        )

    def bystander(self, cause: str, effect: str) -> str | None:
        """As a witness, but with no proof that its link with the cause would have shown."""
        every = self._all
        x, y = every.place[cause], every.place[effect]
        p_values = np.where(self._unrelated[x], every.p_values[y], 1.0)
        p_values[y] = 1.0
        is_found = p_values.min() < ABSENT and not self.has_cause(cause)
        return every.names[int(p_values.argmin())] if is_found else None

    def _has_cause(self, name: str) -> bool:
        """Whether some other attribute has a witness for an arrow into this one."""
        y = self._all.place[name]
        return bool((self._margins(np.flatnonzero(self._linked[y]), y) > 1).any())

    def _margins(self, causes: Integers, y: int) -> Floats:
        """For each cause and each attribute: by how much their correlation falls short of what a
        chain through `y` predicts, in standard errors, over the number that is needed."""
        every, linked = self._all, self._linked[y]
        with_y = np.minimum(every.strength[y], 0.99)
        short = every.through(y, causes) - every.strength[causes]
        spread = np.sqrt(
            np.outer(1 - with_y[causes] ** 2, 1 - with_y**2) / every.cases[causes].clip(1)
        )
        share = _FALSE_WITNESS / max(int(linked.sum()) - 1, 1)
        needed = max(_SHORTFALL, -float(normal_quantiles(np.array(share))))
        usable = self._unrelated[causes] & linked & linked[causes, None]
        return np.asarray(np.where(usable, short / spread / needed, 0.0))

    def _holds(self, witness: str, cause: str, effect: str) -> bool:
        """Where rows depend on one another, the witness must pass the test that allows for it."""
        table = self._table
        shared = any(table[name].owners is not None for name in (witness, cause, effect))
        if not (shared or table.groupings or table.clock is not None):
            return True
        links = [measure_link(table, each, effect, straight=True) for each in (witness, cause)]
        predicted = math.prod(link.strength for link in links)
        error = math.sqrt(math.prod(1 - link.strength**2 for link in links))
        cases = min(link.information for link in links)
        return (
            all(link.p_value < ABSENT / 5 for link in links)
            and predicted**2 * cases > (_SHORTFALL * error) ** 2
        )


def witness_views(table: Table) -> list[Witnesses]:
    """Within groups, which can link attributes that are unrelated; and over all the cases."""
    groupings = (*table.groupings, *_regimes(table))
    large = [each for each in groupings if each.members.max() < table.rows / _LARGE_GROUP]
    within = [Correlations(table, each) for each in large[:1]]
    return [Witnesses(table, every) for every in (*within, correlations(table))]


def _regimes(table: Table) -> list[Grouping]:
    """Categories that shift nearly everything else, like the conditions of an experiment."""
    every = correlations(table)
    reach = dict(zip(every.names, (every.p_values < CLEAR).mean(axis=1).tolist(), strict=True))
    return [
        Grouping(name, np.nan_to_num(table[name].values, nan=-1).astype(np.int64))
        for name in sorted(reach, key=lambda name: -reach[name])
        if 2 < len(table[name].levels) <= table.rows / _LARGE_REGIME and reach[name] >= _NEARLY_ALL
    ]


def is_relayed(table: Table, source: str, cause: str, effect: str) -> bool:
    """Whether all that links the source with the effect runs through the cause. If the cause does
    not affect the source, it then affects the effect (Cooper's local causal discovery, 1997)."""
    every = correlations(table)
    whole = abs(every.between(source, effect))
    left, p_value = every.partial(source, effect, [cause])
    if p_value < ABSENT or whole < _FAINT or left > whole / 4:
        return False
    # Were the two merely alike, either would screen off the other.
    return (
        measure_link(table, source, cause, [effect], straight=True).p_value < CLEAR
        and measure_link(table, source, effect, straight=True).p_value < CLEAR**2
        and measure_link(table, source, effect, [cause]).p_value > ABSENT
    )
