"""Reads the terms at the end of a path as numbers, dates or categories."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Trail
from assistant.knowledge.rdf.term_labels import language_rank
from assistant.knowledge.rdf.vocabulary_hints import Hint
from assistant.knowledge.store.arrow_columns import strings, to_numpy
from assistant.knowledge.store.integer_sets import Mask
from assistant.knowledge.store.literals import Literals, matching, pick, read_literals
from assistant.knowledge.store.rdf_terms import Term, text_of, tidy, unescape
from assistant.knowledge.values import levels as category
from assistant.knowledge.values.gap_codes import PLACEHOLDERS, UNDETECTED, sentinels, within_limits
from assistant.knowledge.values.one_measure import in_one_measure
from assistant.knowledge.values.stated_units import Beside, stated_units
from assistant.knowledge.values.units_of_measure import Conversion
from assistant.knowledge.values.written_dates import Calendar, Dates, period_texts, read_dates
from assistant.knowledge.values.written_numbers import Numbers, read_numbers, trimmed
from assistant.model.acts import Treatment
from assistant.model.replies import remarks as said
from assistant.model.replies.reply import Reply
from assistant.model.source import FILE_PROPERTY
from assistant.model.table import Floats
from assistant.text.dates import read_date
from assistant.text.identifiers import words
from assistant.text.numbers import Mark, read_number, read_quantity

MOST_LEVELS = 50_000
_MOSTLY = 0.7
"""The share of a column that must be numbers, or dates, for the rest to be taken for slips."""
_SHORT_SCALE = 12
"""A column with no more different values than this may be a scale of its own, like 0, 1, 2+."""
_FEW_WORDS = 3
_PROSE_WORDS = 7


@dataclass(frozen=True)
class Notation:
    """What the expert has said of how a column is written. The rest is told from the column."""

    mark: Mark | None = None
    month_first: bool | None = None
    real: frozenset[str] = frozenset()
    """Values that are what they say, though they look like gaps or like other values."""
    as_numbers: bool = False
    """However many of the values are no numbers."""

    @property
    def real_numbers(self) -> list[float]:
        return [each for each in map(read_number, self.real) if each is not None]


@dataclass(frozen=True, eq=False)
class Cells:
    values: Floats
    """One for each entry of the trail: a number or a position in `levels`, NaN for a gap."""
    levels: tuple[str, ...] | None = None
    measure: str = ""
    calendar: Calendar | None = None
    remarks: tuple[Reply, ...] = ()
    unfit: Reply | None = None
    """Why the values were not worth reading. They can still be counted."""
    beside: Beside = field(default_factory=Beside)
    conversions: Mapping[str, Conversion] = field(default_factory=dict)
    """By the text of a datatype, or of what is stated `beside` a value."""
    notation: Notation = Notation()
    """As it was read."""
    readings: tuple[Treatment, ...] = ()
    """Where the notation is in doubt: the one in force, and the other."""
    ordered: bool = False
    limits: Mask | None = None
    """The entries that only give a limit, like <0.5."""


class CellReader:
    def __init__(
        self, ontology: Ontology, trail: Trail, beside: Beside, notation: Notation
    ) -> None:
        self._ontology, self._trail, self._beside = ontology, trail, beside
        self._notation = notation
        self._codes, self._at, self._counts = np.unique(
            trail.values, return_inverse=True, return_counts=True
        )
        self._terms = ontology.graph.store.spell(self._codes)
        self._are_nodes = ~ontology.graph.store.is_literal(self._codes)

    def read(self) -> Cells:
        if self._trail.are_parts:
            return Cells(np.zeros(len(self._at)), (), unfit=said.Identifier())
        literals = read_literals(self._terms)
        if self._are_nodes.all() and (periods := self._periods()):
            return periods
        are_names = self._is_mostly(self._are_nodes) or self._trail.predicate == FILE_PROPERTY
        if are_names or any("#boolean>" in each for each in literals.suffixes):
            return self._categories(literals)
        return replace(
            self._quantities(literals) or self._categories(literals), beside=self._beside
        )

    def _periods(self) -> Cells | None:
        """Cubes name their years and months by IRIs."""
        if not self._ontology.has(self._trail.predicate, Hint.WHEN):
            return None
        texts = period_texts(self._terms)
        dates = read_dates(texts, years=True)
        if np.isnan(dates.seconds).any() and len(texts) <= MOST_LEVELS:
            texts = strings([each.encode() for each in self._level_names()])
            dates = read_dates(texts, years=True)
        return None if np.isnan(dates.seconds).any() else self._dates(texts, dates)

    def _dates(self, texts: pa.Array, dates: Dates) -> Cells:
        seconds = dates.in_one_zone
        calendar = Calendar.spanning(seconds)
        values = calendar.scale(seconds)
        remarks = self._gaps(texts, np.isnan(values))
        notation = Notation(month_first=dates.month_first)
        cells = Cells(
            values[self._at], None, calendar.measure, calendar, remarks, notation=notation
        )
        if not dates.doubtful:
            return cells
        orders = (Treatment.DAY_FIRST, Treatment.MONTH_FIRST)[:: -1 if dates.month_first else 1]
        doubt = said.AmbiguousNotation(tidy(dates.doubtful, 30), orders[0].value)
        return replace(cells, remarks=(*remarks, doubt), readings=orders)

    def _is_mostly(self, chosen: Mask, among: Mask | None = None) -> bool:
        total = self._counts.sum() if among is None else self._counts[among].sum()
        return bool(chosen.any() and self._counts[chosen].sum() >= _MOSTLY * total)

    def _quantities(self, literals: Literals) -> Cells | None:
        texts = literals.texts
        if len(texts) <= _SHORT_SCALE and not re.search(r"\d", "".join(texts.to_pylist())):
            return None  # most categories, for which compiling the patterns would take longest
        numbers = read_numbers(texts, self._notation.mark)
        read = ~np.isnan(numbers.values)
        given, undetected = read, ~read
        if not read.all():
            texts = trimmed(texts)
            given = ~matching(texts, PLACEHOLDERS) | self._are_nodes
            undetected = matching(texts, UNDETECTED)
        if dated := self._as_dates(texts, literals, numbers, given):
            return dated
        limits = undetected.copy()
        limits[list(numbers.bounds)] = True
        unread = given & ~read & ~undetected
        is_scale = len(read) <= _SHORT_SCALE and (self._counts[unread] >= 3).any()
        is_scale = is_scale or limits.sum() >= (read & ~limits).sum()
        # A few words, like "pending", among many different numbers only stand for gaps.
        has_few_words = unread.sum() <= _FEW_WORDS and read.sum() > _SHORT_SCALE
        is_numeric = has_few_words or self._is_mostly(read | undetected, given)
        is_text = is_scale or not is_numeric or self._are_codes(numbers)
        if is_text and not (self._notation.as_numbers and read.any()):
            return None
        return self._numbers(texts, literals, numbers, undetected, limits)

    def _as_dates(
        self, texts: pa.Array, literals: Literals, numbers: Numbers, given: Mask
    ) -> Cells | None:
        read = ~np.isnan(numbers.values)
        values = numbers.values[read]
        years = any("#gYear>" in suffix for suffix in literals.suffixes)
        if len(values) and values.min() >= 1000 and self._is_named_as_a_date():
            years = years or bool(((values <= 2200) & (values % 1 == 0)).all())
            compact = r"^((?:18|19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)$"
            if self._is_mostly(matching(texts, compact), given):
                texts, years = pc.replace_substring_regex(texts, compact, r"\1-\2-\3"), True
        if not years and self._is_mostly(read, given):
            return None
        dates = read_dates(texts, years=True, month_first=self._notation.month_first)
        return (
            self._dates(texts, dates) if self._is_mostly(~np.isnan(dates.seconds), given) else None
        )

    def _is_named_as_a_date(self) -> bool:
        predicate = self._trail.predicate
        named = {each.lower() for each in words(self._ontology.labels.name(predicate))}
        return self._ontology.has(predicate, Hint.WHEN) or bool(named & {"year", "date"})

    def _are_codes(self, numbers: Numbers) -> bool:
        """Whether "1a", "2b" or "3rd" are no amounts with units."""
        suffixes = set(numbers.measures.values())
        if len(suffixes) < 2 or len(numbers.measures) < 0.3 * len(self._codes):
            return False
        is_lettered = all(len(each) == 1 and each.isalpha() for each in suffixes)
        is_spaced = to_numpy(pc.count_substring(self._terms, " ")).any()
        are_ordinals = suffixes <= {"st", "nd", "rd", "th"}
        return are_ordinals or (is_lettered and not is_spaced and bool(suffixes - {*"gtmshdyLl"}))

    def _numbers(
        self, texts: pa.Array, literals: Literals, numbers: Numbers, undetected: Mask, limits: Mask
    ) -> Cells:
        values = numbers.values
        coded = sentinels(np.where(limits, np.nan, values), self._counts)
        coded &= ~np.isin(values, self._notation.real_numbers)
        values = np.where(coded, np.nan, values)
        stated = stated_units(
            self._ontology, self._trail, self._beside, literals, numbers, self._at
        )
        unified = in_one_measure(stated.multiplied(values[self._at]), stated.measures, stated.at)
        remarks = [*stated.remarks, *unified.remarks]
        result = unified.values
        if limits.any():
            below = np.zeros(len(values), dtype=np.bool_)
            below[[at for at, sign in numbers.bounds.items() if sign == "<"]] = True
            result = within_limits(result, below[self._at], undetected[self._at])
            low = below | undetected
            for side, is_low in ((low, True), (limits & ~low, False)):
                remarks += (
                    [said.BeyondLimit(*self._tally(texts, side), is_low)] if side.any() else []
                )
        remarks += [said.GapCodes(*self._tally(texts, coded))] if coded.any() else []
        readings: tuple[Treatment, ...] = ()
        if numbers.doubtful:
            readings = (Treatment.DECIMAL_POINT, Treatment.DECIMAL_COMMA)
            remarks.append(said.AmbiguousNotation(tidy(numbers.doubtful, 30), readings[0].value))
        return Cells(
            result,
            measure=unified.measure,
            remarks=(*self._gaps(texts, np.isnan(numbers.values) & ~undetected), *remarks),
            conversions=stated.by_text(unified.conversions),
            notation=replace(self._notation, mark=numbers.mark),
            readings=readings,
            limits=limits[self._at] if limits.any() else None,
        )

    def _gaps(self, texts: pa.Array, gaps: Mask) -> tuple[Reply, ...]:
        return (said.Gaps(*self._tally(texts, gaps)),) if gaps.any() else ()

    def _tally(self, texts: pa.Array, chosen: Mask) -> tuple[int, str]:
        """How many entries have one of the chosen texts, and the commonest of those."""
        commonest = chosen & (self._counts == self._counts[chosen].max())
        example = tidy(unescape(min(pick(texts, commonest).to_pylist())), 30)
        return int(self._counts[chosen].sum()), example

    def _categories(self, literals: Literals) -> Cells:
        size, total = len(self._codes), len(self._at)
        spaces = to_numpy(pc.count_substring(literals.texts, " "))
        if np.median(spaces[self._at]) + 1 >= _PROSE_WORDS and size > max(_SHORT_SCALE, total / 5):
            return Cells(np.zeros(total), (), unfit=said.FreeText())
        if size > MOST_LEVELS or size > max(1_000, _MOSTLY * total):
            return Cells(np.zeros(total), (), unfit=self._why_unique(literals))
        spelt = self._level_names()
        names = category.one_spelling(spelt, self._counts.tolist(), self._notation.real)
        placeholders = category.placeholders(set(names)) - self._notation.real
        levels = tuple(sorted(set(names) - placeholders))
        order = category.natural_order(levels, self._ontology.labels.name(self._trail.predicate))
        position = {level: index for index, level in enumerate(order or levels)}
        values = np.array([position.get(name, np.nan) for name in names], dtype=np.float64)
        remarks: list[Reply] = []
        if gaps := [(-n, s) for n, s in zip(self._counts, names, strict=True) if s in placeholders]:
            remarks.append(said.Gaps(-int(sum(n for n, _ in gaps)), min(gaps)[1]))
        if merged := [
            (a, b) for a, b in zip(spelt, names, strict=True) if a != b and b in position
        ]:
            remarks.append(said.Respelt(*min(merged)))
        entries = np.where(self._translations(literals), np.nan, values[self._at])
        return Cells(entries, order or levels, remarks=tuple(remarks), ordered=order is not None)

    def _level_names(self) -> list[str]:
        labels, predicate = self._ontology.labels, self._trail.predicate
        labels.fetch(self._ontology.graph.terms(self._codes[self._are_nodes]))
        name = labels.name if self._ontology.has(predicate, Hint.TYPE) else labels.level
        names = [_truth(term) or name(term) for term in self._terms.to_pylist()]
        return category.without_list_name(names, labels.name(predicate))

    def _why_unique(self, literals: Literals) -> Reply:
        return why_unique(literals.texts.sort()[:: max(1, len(self._codes) // 200)].to_pylist())

    def _translations(self, literals: Literals) -> Mask:
        """The entries that only say again, in another language, what their holder says."""
        if sum(suffix.startswith("@") for suffix in literals.suffixes) < 2:
            return np.zeros(len(self._at), dtype=np.bool_)
        ranks = [language_rank(f'""{suffix}') for suffix in literals.suffixes]
        rank = np.array([sorted(ranks).index(each) for each in ranks])[literals.suffix_at[self._at]]
        holders, at = np.unique(self._trail.holders, return_inverse=True)
        best = np.full(len(holders), len(ranks))
        np.minimum.at(best, at, rank)
        worse: Mask = rank > best[at]
        return worse


def why_unique(texts: Sequence[str]) -> Reply:
    """Texts that cases have to themselves are names, unless they look like amounts or dates."""
    numeric = [each for each in texts if re.match(r"\W*\d+(?:\W|$)", each)]
    unread = [each for each in texts if read_quantity(each) is None and read_date(each) is None]
    codes = [each for each in unread if re.fullmatch(r"\d+(-\d+){2,}", each)]
    if 2 * len(numeric) <= len(texts) or not unread or 2 * len(codes) > len(texts):
        return said.Identifier()
    return said.Unreadable(tidy(min(unread), 30))


def _truth(term: Term) -> str | None:
    if not term.endswith("#boolean>"):
        return None
    text = text_of(term).strip().lower()
    return {"1": "true", "0": "false"}.get(text, text)
