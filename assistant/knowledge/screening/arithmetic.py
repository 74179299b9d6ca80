"""Numbers that are worked out from others: totals, differences, products and ratios."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from assistant.knowledge.screening.copies import correlations, ranks, unit_rows
from assistant.knowledge.screening.determination import spaced
from assistant.knowledge.store.integer_sets import Index
from assistant.model.replies.remarks import Redundant, Relation
from assistant.model.table import Column, Floats

_ROWS = 600
_MOST_TERMS = 24
_LEAST_CLOSENESS = 0.3
"""The squared correlations of a sum with its independent terms add up to 1."""
_ROUNDING = 1e-4
"""The share of the variance that rounding may leave unexplained."""
_DERIVED = re.compile(
    r"\b(total|sum|per|ratio|rate|index|bmi|density|mean|average|difference|change|gain|loss|"
    r"profit|net|percent\w*|share|duration|age)\b",
    re.IGNORECASE,
)


def find_arithmetic(columns: Sequence[Column]) -> Iterator[tuple[str, Redundant]]:
    """Each result with what it comes from. A result takes no part in later finds."""
    if len(columns) < 3:
        return
    rows = spaced(len(columns[0].values), _ROWS)
    plain = np.array([each.values[rows] for each in columns])
    logs = np.log(np.where(plain > 0, plain, np.nan))
    closeness = np.abs(correlations(np.array([ranks(each) for each in plain])))
    free = np.ones(len(columns), dtype=np.bool_)
    neighbours = np.argsort(-closeness, axis=1, kind="stable")[:, : 4 * _MOST_TERMS]
    for matrix, usable in ((plain, free), (logs, (plain < 0).sum(axis=1) == 0)):
        scores = unit_rows(matrix)
        for target in np.flatnonzero(usable).tolist():
            order = neighbours[target]
            nearest = order[free[order] & usable[order] & (order != target)][: 2 * _MOST_TERMS]
            likely = free[target] and _may_fit(scores, closeness, target, nearest[:_MOST_TERMS])
            weights = _exact_fit(matrix, target, nearest.tolist()) if likely else {}
            if len(weights) >= 3 and _are_simple(weights, powers=matrix is logs):
                result = _result(weights, columns, plain)
                free[result] = False
                others = sorted(weights.keys() - {result})
                is_sum = matrix is plain and all(
                    abs(weights[each] / weights[result] + 1) < 0.02 for each in others
                )
                relation = Relation.TOTAL if is_sum else Relation.ARITHMETIC
                yield (
                    columns[result].name,
                    Redundant(relation, (*(columns[i].name for i in others),)),
                )


def _may_fit(scores: Floats, closeness: Floats, target: int, terms: Index) -> bool:
    """What is a sum of others correlates with them, so most need no closer look."""
    if (closeness[target, terms] ** 2).sum() <= _LEAST_CLOSENESS:
        return False
    others = scores[terms]
    shared = others @ scores[target]
    if np.isnan(shared).any():
        return True
    gram = others @ others.T + 1e-9 * np.eye(len(terms))
    return bool(1 - shared @ np.linalg.solve(gram, shared) <= 2 * _ROUNDING)


def _exact_fit(matrix: Floats, target: int, nearest: list[int]) -> dict[int, float]:
    """Weights with which some columns, the target among them, add up to a constant."""
    present = {each: ~np.isnan(matrix[each]) for each in (target, *nearest)}
    rows = present[target]
    terms: list[int] = []
    for other in nearest:
        both = rows & present[other]
        if other != target and len(terms) < _MOST_TERMS and both.sum() >= 2 * len(terms) + 14:
            rows = both
            terms.append(int(other))
    weights: dict[int, float] = {}
    for _ in range(2):  # with every likely term, then with those that mattered on all their rows
        values = matrix[[target, *terms]]
        values = values[:, ~np.isnan(values).any(axis=0)]
        if len(terms) < 2 or not (spread := values.std(axis=1))[0] > 0:
            return {}
        standard = (values - values.mean(axis=1, keepdims=True)) / np.where(spread, spread, 1)[
            :, None
        ]
        fit = np.linalg.lstsq(standard[1:].T, standard[0], rcond=1e-9)[0]
        if np.var(standard[0] - fit @ standard[1:]) > _ROUNDING:
            return {}
        kept = np.flatnonzero(np.abs(fit) > 0.01)
        weights = {terms[i]: float(fit[i] * spread[0] / spread[i + 1]) for i in kept}
        terms = list(weights)
    return weights | {target: -1.0}


def _are_simple(weights: dict[int, float], powers: bool) -> bool:
    """A close law of nature has odd weights. A formula has whole powers, or round weights."""
    sizes = np.abs(list(weights.values()))
    for unit in sizes:
        steps = sizes / unit * (2 if powers else 20)
        if (np.abs(steps - steps.round()) < 0.04).all() and steps.round().min() >= 1:
            return bool(steps.max() <= 6 or not powers)
    return not powers and np.ptp(np.sort(sizes)[:-1]) < 0.02 * sizes.min()


def _result(weights: dict[int, float], columns: Sequence[Column], values: Floats) -> int:
    """The one on its own side of the equation, unless a name says which is worked out."""

    def likelihood(index: int) -> tuple[bool, bool, int]:
        alone = sum(weights[index] * each > 0 for each in weights.values()) == 1
        return bool(_DERIVED.search(columns[index].name)), alone, len(np.unique(values[index]))

    return max(sorted(weights), key=likelihood)
