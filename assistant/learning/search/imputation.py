"""Stand-ins for missing values, so that every family is scored on the same rows.

They only guide the search: each edge must then show on the values that are there (`audit`).
"""

from dataclasses import replace
from typing import Protocol

import numpy as np

from assistant.learning.kernels.kernel_arrays import Codes, Flags
from assistant.learning.kernels.kernel_threads import KernelJob
from assistant.learning.prepare.constraint_matrices import firm_knowledge
from assistant.learning.prepare.encoding import Data
from assistant.learning.search.order_search import first_guess, refine
from assistant.learning.search.scoring import Scorer
from assistant.model.constraints import Constraints
from assistant.model.table import Floats, Integers

_ROUNDS, _SWEEPS = 4, 4
"""Of searching for a graph, and of drawing every gap under each graph."""
_DONORS = 8
"""Observed values among which a number's gap chooses at each draw."""
_MOST_ROWS = 10_000
"""For learning the model that values are drawn from."""
_BATCH = 20_000
_SMOOTHINGS = (0.03, 0.3, 2.0, 10.0, 50.0)
"""Prior cases in a row of a table, from a rule to no link at all."""
_MOST_CELLS = 1 << 20
_ROWS_A_TERM = 25
"""A regression that draws values must not fit its own noise."""


def completed(data: Data, job: KernelJob) -> Data:
    """Structural EM (Friedman, 1998) with drawn values. A sparse variable gets a code for gaps."""
    dense = [place for place, each in enumerate(data.variables) if not each.sparse]
    codes = data.codes.copy()
    if any(data.gappy[each] for each in dense):
        codes[dense] = _drawn(data.take(np.arange(data.rows), dense), job)
    variables = list(data.variables)
    for place, each in enumerate(variables):
        if each.sparse:
            known = codes[place][codes[place] >= 0]
            mean = np.bincount(known, minlength=len(each.terms)) @ each.terms / max(len(known), 1)
            codes[place][codes[place] < 0] = len(each.terms)
            levels = each.levels + 1 if each.levels else 0
            terms = np.vstack([each.terms, mean])
            variables[place] = replace(each, levels=levels, terms=terms, gap=len(each.terms))
    return replace(data, variables=tuple(variables), codes=codes)


def _drawn(data: Data, job: KernelJob) -> Codes:
    part = data.take(np.arange(min(data.rows, _MOST_ROWS)))
    sampler = _Sampler(part)
    knowledge, dag = firm_knowledge(data.names, Constraints()), None
    for _ in job.steps(_ROUNDS):
        scorer = Scorer(sampler.data, memo=64).rough
        dag = dag or first_guess(scorer, knowledge, job)
        dag = refine(scorer, knowledge, dag, job, scorer.size // 2)
        sampler.sweep(dag.parents, job)
    if part.rows < data.rows and dag:
        drawn, sampler = sampler.data.codes, _Sampler(data)
        sampler.data.codes[:, : part.rows] = drawn
        sampler.sweep(dag.parents, job)
    return sampler.data.codes


class _Model(Protocol):
    def lift(self, rows: Integers, variable: int, choices: Codes) -> Floats:
        """By row and choice for `variable`: log p(child | parents) - log p(child)."""


class _Sampler:
    """Draws each gap in turn, given the rest of its row (Gibbs sampling; Geman and Geman, 1984)."""

    def __init__(self, data: Data) -> None:
        self.random = np.random.default_rng(0)
        self.data = replace(data, codes=data.codes.copy())
        self.missing = [np.flatnonzero(row < 0) for row in data.codes]
        self.fitted_on = [np.flatnonzero(row[:_MOST_ROWS] >= 0) for row in data.codes]
        for variable, rows in enumerate(self.missing):
            self.data.codes[variable, rows] = self._donors(variable, len(rows))

    def _donors(self, variable: int, size: int | tuple[int, int]) -> Codes:
        rows = self.random.choice(self.fitted_on[variable], size)
        return np.asarray(self.data.codes[variable, rows])

    def sweep(self, parents: Flags, job: KernelJob) -> None:
        families = [
            [child, *np.flatnonzero(row).tolist()] for child, row in enumerate(parents) if row.any()
        ]
        # Earlier draws are not trusted: two that agree with each other would never be given up.
        stale = np.zeros(self.data.codes.shape, dtype=np.bool_)
        for variable, rows in enumerate(self.missing):
            stale[variable, rows] = True
        for _ in range(_SWEEPS):
            models = [(family, self._fit(family[0], family[1:])) for family in families]
            for variable, rows in enumerate(self.missing):
                stale[variable] = False
                near = [
                    (model, np.asarray(~stale[each].any(axis=0)))
                    for each, model in models
                    if variable in each
                ]
                for start in range(0, len(rows), _BATCH):
                    job.check()
                    self._draw(variable, rows[start : start + _BATCH], near)

    def _fit(self, child: int, parents: list[int]) -> _Model:
        levels = [float(self.data.variables[each].levels) for each in (child, *parents)]
        kind = _Counts if 0 < np.prod(levels) <= _MOST_CELLS else _Regression
        return kind(self.data, child, parents, self.fitted_on[child])

    def _draw(self, variable: int, rows: Integers, models: list[tuple[_Model, Flags]]) -> None:
        codes, levels = self.data.codes[variable], self.data.variables[variable].levels
        if levels:
            choices = np.tile(np.arange(levels, dtype=codes.dtype), (len(rows), 1))
            weights = np.log(np.bincount(codes[self.fitted_on[variable]], minlength=levels) + 1e-3)
        else:
            choices = np.column_stack([codes[rows], self._donors(variable, (len(rows), _DONORS))])
            weights = np.zeros(1)
        weights = weights + self.random.gumbel(size=choices.shape)
        for model, trusted in models:
            weights += model.lift(rows, variable, choices) * trusted[rows, None]
        codes[rows] = choices[np.arange(len(rows)), weights.argmax(axis=1)]


class _Counts:
    def __init__(self, data: Data, child: int, parents: list[int], rows: Integers) -> None:
        self.data, self.family = data, [*parents, child]
        self._members = np.array(self.family)[:, None]
        shape = [data.variables[each].levels for each in self.family]
        self.strides = np.cumprod([1, *shape[:0:-1]])[::-1]
        self.own = np.full(data.rows, -1)
        self.own[rows] = self.strides @ data.codes[self._members, rows]
        self.counts = np.bincount(self.own[rows], minlength=np.prod(shape))
        table = self.counts.reshape(-1, shape[-1])
        self.sizes, self.shares = table.sum(axis=1), (table.sum(axis=0) + 0.5) / len(rows)
        configs, levels = np.nonzero(table)
        counts = table[configs, levels]
        others, sizes = (counts - 1) / self.shares[levels], self.sizes[configs] - 1
        # The smoothing that best foretells each row from the others.
        self.smoothing = max(
            _SMOOTHINGS, key=lambda each: counts @ np.log((others + each) / (sizes + each))
        )

    def lift(self, rows: Integers, variable: int, choices: Codes) -> Floats:
        codes, own = self.data.codes, self.own[rows, None]
        now = self.strides @ codes[self._members, rows]
        stride = self.strides[self.family.index(variable)]
        cells = now[:, None] + stride * (choices - codes[variable, rows, None])
        configs, levels = np.divmod(cells, len(self.shares))
        # A row is left out of its own counts, or its first draw would vouch for itself.
        count = self.counts[cells] - (cells == own)
        size = self.sizes[configs] - (configs == own // len(self.shares))
        lift: Floats = np.log(
            (count / self.shares[levels] + self.smoothing) / (size + self.smoothing)
        )
        return lift


class _Regression:
    """Gaussian in the child's terms; for a category, that is discriminant analysis."""

    def __init__(self, data: Data, child: int, parents: list[int], rows: Integers) -> None:
        self.data, self.child = data, child
        most = max(1, len(rows) // (_ROWS_A_TERM * len(parents)))
        tables = {each: data.variables[each].leading(most) for each in parents}
        tables[child] = data.variables[child].leading(1)
        blocks = {each: table[data.codes[each, rows]] for each, table in tables.items()}
        tables = {each: tables[each] - block.mean(axis=0) for each, block in blocks.items()}
        *inputs, output = (block - block.mean(axis=0) for block in blocks.values())
        design = np.hstack(inputs)
        slopes = np.linalg.solve(
            design.T @ design + 0.1 * np.eye(design.shape[1]), design.T @ output
        )
        whiten = _whitener(output - design @ slopes)
        parts = np.split(slopes, np.cumsum([each.shape[1] for each in inputs])[:-1])
        # By variable and code, its share of the standardised residual.
        self.shares = {
            p: -tables[p] @ part @ whiten for p, part in zip(parents, parts, strict=True)
        }
        self.shares[child] = tables[child] @ whiten
        self.surprise = 0.5 * ((tables[child] @ _whitener(output)) ** 2).sum(axis=1)

    def lift(self, rows: Integers, variable: int, choices: Codes) -> Floats:
        residual = self.shares[variable][choices]
        for other, share in self.shares.items():
            if other != variable:
                residual += share[self.data.codes[other, rows]][:, None, :]
        lift: Floats = -0.5 * (residual**2).sum(axis=2)
        return lift + self.surprise[choices] if variable == self.child else lift


def _whitener(centred: Floats) -> Floats:
    covariance = centred.T @ centred / len(centred) + 1e-4 * np.eye(centred.shape[1])
    return np.linalg.inv(np.linalg.cholesky(covariance)).T.astype(np.float64)
