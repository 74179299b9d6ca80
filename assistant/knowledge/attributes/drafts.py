"""A draft is an attribute before screening: a path, its values, and how a unit gets one of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assistant.knowledge.rdf.property_paths import (
    Trail,
)
from assistant.knowledge.rdf.vocabulary_hints import Hint, hints_of_term
from assistant.knowledge.store.integer_sets import Index, changes, distinct, distinct_pairs
from assistant.knowledge.store.rdf_terms import Term
from assistant.knowledge.values.cells import Cells
from assistant.model.formula import Formula, written
from assistant.model.replies.remarks import (
    AbsenceCounts,
    Aggregate,
    Aggregated,
    GapCodes,
    ZerosAsGaps,
)
from assistant.model.replies.reply import Reply
from assistant.model.table import Floats, Integers, Scale

FLAG_LEVELS = ("no", "yes")
TRUTHS = frozenset({"true", "yes", "y", "x", "1", "present"})
GAP_LEVEL = "missing"


@dataclass(frozen=True, eq=False)
class Derivation:
    """How the expert defined an attribute. In formulas, attributes go by their keys."""

    stated: Formula
    computed: Formula
    """With the factors that put like quantities in one unit."""
    inputs: Mapping[str, "Draft"]
    """As numbers."""
    gaps: tuple[tuple[float, float], ...] = ()
    """The ranges of results that were declared missing."""


@dataclass(frozen=True, eq=False)
class Draft:
    trail: Trail
    cells: Cells
    units: int
    aggregate: Aggregate
    having: float = np.nan
    """The value that a flag looks for, as `cells` holds it."""
    closed: bool = False
    """A unit with no value has none, rather than a gap: it counts 0, or is flagged "no"."""
    as_category: bool = False
    variant: str = ""
    """Tells apart the attributes that one trail gives."""
    kind: Term | None = None
    """The class above those that are its values."""
    reserve: Reply | None = None
    name: str = ""
    measure: str = ""
    cuts: tuple[float, ...] = ()
    scale: Scale | None = None
    gap_level: bool = False
    """Having no value is a level of its own, the last."""
    derivation: Derivation | None = None
    """If set, `cells` has an entry for each unit, and `trail` is that of an input."""

    @property
    def key(self) -> str:
        if self.derivation:
            return f"= {written(self.derivation.stated, '({})'.format)}"
        return f"{self.trail.key} {self.variant}".strip()

    @property
    def is_tally(self) -> bool:
        return self.aggregate in (Aggregate.COUNT, Aggregate.HAS)

    @property
    def levels(self) -> tuple[str, ...] | None:
        """What `values` are positions in. None for numbers."""
        levels = self.cells.levels
        if self.is_tally:
            levels = FLAG_LEVELS if self.aggregate is Aggregate.HAS else None
        return (*levels, GAP_LEVEL) if levels and self.gap_level else levels

    @property
    def is_ordered(self) -> bool:
        return self.cells.ordered and not (self.is_tally or self.gap_level)

    @property
    def unit_of_measure(self) -> str:
        """As the values state it, or else the name."""
        return "" if self.is_tally else self.cells.measure or self.measure

    @property
    def is_own(self) -> bool:
        """Whether it is of the unit or a part of it, and not of a shared thing or a list."""
        reach = self.trail.reach
        return not reach.is_outside and (reach.bears_values or not reach.is_list)

    @property
    def is_date(self) -> bool:
        return self.cells.calendar is not None and not self.is_tally

    @cached_property
    def values(self) -> Floats:
        values = self.cells.values if self.derivation else self._aggregated()
        if self.gap_level and self.levels:
            return np.nan_to_num(values, nan=len(self.levels) - 1)
        return values

    def _aggregated(self) -> Floats:
        present = ~np.isnan(self.cells.values)
        rows, values = self.trail.rows[present], self.cells.values[present]
        result = np.full(self.units, np.nan)
        if self.closed:
            result[self.trail.reach.rows] = 0
        if not self.is_tally and changes(rows).all():
            result[rows] = values
        elif len(rows):
            # Sorted, so that sums do not depend on the order of the triples.
            order = np.lexsort((values, rows))
            result[distinct(rows)] = _combine(self, rows[order], values[order])
        return result

    @cached_property
    def sources(self) -> Integers | None:
        """For each unit, a number for the nodes that hold its values, if any of them are shared."""
        if self.derivation:
            found = [each.sources for each in self.derivation.inputs.values()]
            shared = [each for each in found if each is not None]
            return np.sum(shared, axis=0) if len(shared) == len(found) else None
        if not any(
            len(each.members) < len(each.nodes) for each in self.trail.reach.owner.lineage()
        ):
            return None
        rows, holders = distinct_pairs(self.trail.rows, self.trail.holders)
        if self.closed:
            rows, holders = self.trail.reach.rows, self.trail.reach.nodes
        mixed = (holders.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        sums = np.zeros(self.units, dtype=np.uint64)
        np.add.at(sums, rows, mixed ^ (mixed >> np.uint64(29)))
        return sums.view(np.int64)

    @property
    def remarks(self) -> tuple[Reply, ...]:
        remarks = [
            replace(each, name=self.name) if isinstance(each, GapCodes | ZerosAsGaps) else each
            for each in self.cells.remarks
        ]
        if self.derivation:
            return tuple(remarks)
        sizes = np.bincount(self.trail.rows[~np.isnan(self.cells.values)])
        if (several := int((sizes > 1).sum())) and self.aggregate is not Aggregate.HAS:
            remarks.append(Aggregated(self.aggregate, several))
        absent = self.trail.reach.count - self.trail.count
        if self.closed and absent and not hints_of_term(self.trail.predicate) & Hint.TYPE:
            remarks.append(AbsenceCounts(self.aggregate, absent))
        return tuple(remarks)


def _combine(draft: Draft, rows: Index, values: Floats) -> Floats:
    starts = np.flatnonzero(changes(rows))
    sizes = np.diff(starts, append=len(rows))
    match draft.aggregate:
        case Aggregate.COUNT:
            return sizes.astype(np.float64)
        case Aggregate.HAS:
            return np.maximum.reduceat(values == draft.having, starts).astype(np.float64)
        case Aggregate.MIN:
            return values[starts]
        case Aggregate.MAX:
            return values[starts + sizes - 1]
        case Aggregate.MEDIAN:
            medians: Floats = (values[starts + (sizes - 1) // 2] + values[starts + sizes // 2]) / 2
            return medians
        case Aggregate.MODE:
            runs = np.flatnonzero(changes(rows) | changes(values))
            longest_first = runs[np.lexsort((-np.diff(runs, append=len(rows)), rows[runs]))]
            return values[longest_first[changes(rows[longest_first])]]
        case Aggregate.SUM:
            return np.add.reduceat(values, starts)
        case Aggregate.MEAN:
            lowest = values[starts]  # equal values must give exactly that value
            means: Floats = lowest + np.add.reduceat(values - lowest.repeat(sizes), starts) / sizes
            return means
