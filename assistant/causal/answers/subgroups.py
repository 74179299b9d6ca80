"""Answers "does the effect differ by Z?", and looks for a strong interaction unasked."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from assistant.causal.answers.subject import AnalysisSubject
from assistant.causal.estimate.contrasts import effect_size
from assistant.causal.estimate.estimator import Fit
from assistant.causal.estimate.uncertainty import Estimate, joint_p_value
from assistant.model.acts import Verb
from assistant.model.replies.analyses import CannotAnalyse, Hindrance, Label, Subgroup, Subgroups
from assistant.model.table import Column, Integers, Kind, Table
from assistant.stats.binning import even_cuts
from assistant.stats.distributions import f_tail
from assistant.stats.regression_terms import FEW_VALUES
from assistant.stats.row_structure import Mask

_MOST_STRATA = 30
_CASES_FOR_THIRDS = 150
"""With fewer, a number is split in halves."""
_AMPLE_FREEDOM = 15
"""With fewer degrees of freedom, a standard error is itself uncertain by a fifth or more."""
_MOST_SCREENED = 20
_UNASKED_ALPHA = 0.01
"""Shared among all the attributes looked at. Stricter than a test that the expert planned."""
_STRONG = 0.5
"""An interaction is worth pointing out if strata differ by this share of the overall effect."""


def subgroups(subject: AnalysisSubject, by: str) -> Subgroups | CannotAnalyse:
    if by in subject.pair:
        return subject.hindered(Verb.SUBGROUPS, Hindrance.OWN_END, by)
    parts, omitted = split(subject, by)
    fits = [subject.refit(rows=rows) for _, rows in parts]
    usable = [each for each in fits if each and subject.can_compare(each)]
    if len(usable) < 2:
        return subject.hindered(Verb.SUBGROUPS, Hindrance.NO_STRATA, by)
    changes = dict(zip(usable, changes_by(usable, *subject.contrast), strict=True))
    strata = []
    for (label, rows), fit in zip(parts, fits, strict=True):
        if fit is None or fit not in changes:
            strata.append(Subgroup(label, int((rows & subject.rows).sum()), None))
            continue
        doses = subject.table[subject.cause].values[fit.sample.cause_rows]
        reaches = doses.min() <= min(subject.contrast) and max(subject.contrast) <= doses.max()
        size = effect_size(fit, *subject.contrast, changes[fit])
        strata.append(Subgroup(label, fit.sample.cases, size, not reaches))
    p_value = difference_p_value(list(changes.values()))
    return Subgroups(*subject.heading, by, tuple(strata), p_value, subject.moves(by), omitted)


def changes_by(fits: list[Fit], start: float, end: float) -> list[Estimate]:
    """A small stratum may show little scatter by luck, so it is given at least the average."""
    changes = [fit.change(start, end) for fit in fits]
    scatters = [each.error**2 / float(each.weights @ each.weights) for each in changes]
    usual = float(np.average(scatters, weights=[each.freedom for each in changes]))
    return [
        replace(each, influence=each.influence * math.sqrt(usual / scatter))
        if each.freedom < _AMPLE_FREEDOM and 0 < scatter < usual
        else each
        for each, scatter in zip(changes, scatters, strict=True)
    ]


def difference_p_value(changes: list[Estimate]) -> float:
    """Whether all are equal, by Welch's (1951) test, which allows for small strata."""
    errors = np.array([each.error for each in changes])
    if len(changes) == 2 or not errors.all():
        return joint_p_value([each - changes[0] for each in changes[1:]])
    values, count = np.array([each.value for each in changes]), len(changes)
    weights = errors**-2.0
    between = weights @ (values - np.average(values, weights=weights)) ** 2 / (count - 1)
    doubt = ((1 - weights / weights.sum()) ** 2 / [each.freedom for each in changes]).sum()
    statistic = between / (1 + 2 * (count - 2) * doubt / (count**2 - 1))
    return f_tail(float(statistic), count - 1, float((count**2 - 1) / (3 * doubt)))


def split(subject: AnalysisSubject, by: str) -> tuple[list[tuple[Label, Mask]], int]:
    """The largest strata, in their own order, and how many more there are."""
    table = subject.table
    codes = _codes(table, by, subject.rows)
    counts = np.bincount(codes[subject.rows & (codes >= 0)])
    largest = np.argsort(-counts, kind="stable")[: min(_MOST_STRATA, np.count_nonzero(counts))]
    parts: list[tuple[Label, Mask]] = []
    for code in sorted(largest.tolist()):
        rows = codes == code
        if by not in table:
            parts.append((f"{by} {code + 1}", rows))
        elif table[by].kind is Kind.CATEGORY:
            parts.append((table[by].levels[code], rows))
        else:
            values = table[by].values[rows & subject.rows]
            parts.append(((float(values.min()), float(values.max())), rows))
    return parts, int(np.count_nonzero(counts)) - len(parts)


def _codes(table: Table, name: str, rows: Mask) -> Integers:
    """Each row's stratum, or -1."""
    if name not in table:
        return next(each.members for each in table.groupings if each.name == name)
    column = table[name]
    known = ~np.isnan(column.values)
    if column.kind is Kind.CATEGORY or not (known & rows).any():
        return np.where(known & (column.kind is Kind.CATEGORY), column.values, -1).astype(np.int64)
    return np.where(known, _parts_of_range(column, known & rows), -1)


def _parts_of_range(column: Column, rows: Mask) -> Integers:
    values = column.values[rows]
    parts = 3 if len(values) >= _CASES_FOR_THIRDS else 2
    distinct = len(np.unique(values))
    cuts = column.cuts or even_cuts(values, distinct if distinct <= FEW_VALUES else parts)
    return np.searchsorted(cuts, column.values, side="right")


def strong_interaction(subject: AnalysisSubject) -> tuple[Subgroups | None, int]:
    """The one attribute by which the effect most clearly differs, and how many were looked at."""
    scores = dict(_screened(subject))
    if not scores:
        return None, 0
    by, alpha = min(scores, key=scores.__getitem__), _UNASKED_ALPHA / len(scores)
    found = subgroups(subject, by) if scores[by] < _UNASKED_ALPHA else None
    if not isinstance(found, Subgroups) or found.p_value >= alpha:
        return None, len(scores)
    sizes = [each.size for each in found.strata if each.size and not each.extrapolated]
    values = [each.ratio[0] - 1 if each.ratio else each.value for each in (subject.size, *sizes)]
    is_strong = len(sizes) > 1 and np.ptp(values[1:]) >= _STRONG * abs(values[0])
    return found if is_strong else None, len(scores)


def _screened(subject: AnalysisSubject) -> Iterator[tuple[str, float]]:
    """Where an effect is the same throughout, the cases' influences on it sum to about zero in
    every stratum (Zeileis and Hornik, 2007), so no attribute needs a fit of its own."""
    influence = subject.fit.change(*subject.contrast).influence
    graph = subject.evidence.graph
    names = [name for name in graph.nodes if name not in subject.pair and not subject.moves(name)]
    names.sort(key=lambda name: not graph.between(name, subject.effect))
    for name in names[:_MOST_SCREENED]:
        codes = _codes(subject.table, name, subject.rows)
        known = subject.rows & (codes >= 0)
        sums, squares = (np.bincount(codes[known], influence[known] ** power) for power in (1, 2))
        if 1 < (count := int(np.count_nonzero(squares))) <= FEW_VALUES:
            statistic = (sums[squares > 0] ** 2 / squares[squares > 0]).sum() / (count - 1)
            yield name, f_tail(float(statistic), count - 1, int(known.sum()))
