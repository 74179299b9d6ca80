"""Turns a filter into a condition on one attribute: by value, by level or by rank."""

from dataclasses import dataclass, replace

import numpy as np

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.store.integer_sets import Mask
from assistant.knowledge.table.typed_values import (
    EditError,
    Span,
    span_of,
    typed_in,
    unordered,
    within,
)
from assistant.model.acts import Act, Comparison
from assistant.model.replies.remarks import Obstacle, Tied
from assistant.text.numbers import read_number

_HIGH = (Comparison.HIGHEST, Comparison.NOT_HIGHEST)
_LOW = (Comparison.LOWEST, Comparison.NOT_LOWEST)


@dataclass(frozen=True, eq=False)
class Condition:
    """Keeps the units whose value lies in one of the ranges, or in none of them."""

    draft: Draft
    ranges: tuple[Span, ...]
    inside: bool = True
    keeps_gaps: bool = False
    tied: Tied | None = None

    @property
    def kept(self) -> Mask:
        values = self.draft.values
        gaps = np.isnan(values)
        return np.where(gaps, self.keeps_gaps, within(values, self.ranges) == self.inside)


def condition_of(draft: Draft, act: Act, kept: Mask) -> Condition:
    """Ranks are among the units that are still `kept`."""
    comparison, typed = act.comparison or Comparison.EQUAL, typed_in(act)
    if not typed or (draft.cells.unfit and not draft.is_tally and draft.levels is not None):
        raise EditError(Obstacle.UNREADABLE, draft.name, ", ".join(typed))
    is_equality = comparison in (Comparison.EQUAL, Comparison.UNEQUAL)
    if not is_equality and draft.levels is not None and not draft.is_ordered:
        raise unordered(draft)
    if comparison in (*_HIGH, *_LOW):
        return _by_rank(draft, comparison, typed[0], kept)
    spans = tuple(span_of(draft, _short_year(draft, each)) for each in typed)
    start, end = min(spans)[0], max(spans)[1]
    one_range = {
        Comparison.BELOW: (-np.inf, start),
        Comparison.AT_MOST: (-np.inf, end),
        Comparison.ABOVE: (end, np.inf),
        Comparison.AT_LEAST: (start, np.inf),
    }.get(comparison, (start, end))
    inside = comparison not in (Comparison.UNEQUAL, Comparison.OUTSIDE)
    return Condition(draft, spans if is_equality else (one_range,), inside)


def _short_year(draft: Draft, typed: str) -> str:
    """In a column of years from 70 to 82, 1975 is 75."""
    is_short = draft.levels is None and "year" in draft.name.lower().split()
    is_short = is_short and not (draft.values >= 100).any()
    return typed[2:] if is_short and len(typed) == 4 and typed[:2] in ("19", "20") else typed


def _by_rank(draft: Draft, comparison: Comparison, typed: str, kept: Mask) -> Condition:
    """Cases that tie go together, so that no result depends on the order of the rows."""
    count = read_number(typed)
    if count is None or count < 1 or count % 1:
        raise EditError(Obstacle.UNREADABLE, draft.name, typed)
    ordered = np.sort(draft.values[kept & ~np.isnan(draft.values)])
    if not len(ordered):
        raise EditError(Obstacle.NOTHING_LEFT, draft.name)
    asked = min(int(count), len(ordered))
    if comparison in _HIGH:
        span = (float(ordered[-asked]), np.inf)
    else:
        span = (-np.inf, float(np.nextafter(ordered[asked - 1], np.inf)))
    inside = comparison in (Comparison.HIGHEST, Comparison.LOWEST)
    condition = Condition(draft, (span,), inside, keeps_gaps=not inside)
    taken = int(within(ordered, (span,)).sum())
    return replace(condition, tied=Tied(draft.name, asked, taken)) if taken > asked else condition
