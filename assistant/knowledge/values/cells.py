"""Reads the terms at the end of a path as numbers, dates or categories."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Trail
from assistant.knowledge.rdf.term_labels import language_rank
from assistant.knowledge.rdf.vocabulary_hints import PREFIXES, Hint
from assistant.knowledge.store.arrow_columns import to_numpy
from assistant.knowledge.store.integer_sets import Index, Mask, distinct_pairs, locate
from assistant.knowledge.store.interface import Codes
from assistant.knowledge.store.literals import Literals, matching, pick, read_literals
from assistant.knowledge.store.rdf_terms import Term, text_of, tidy, unescape, words
from assistant.knowledge.values.units_of_measure import (
    Conversion,
    Measure,
    conversion,
    named_measure,
    written_measure,
)
from assistant.knowledge.values.written_dates import Calendar, read_times
from assistant.knowledge.values.written_numbers import Numbers, read_numbers
from assistant.model.remarks import Converted, FreeText, Gaps, Identifier, OtherMeasures
from assistant.model.replies import Reply
from assistant.model.table import Floats

MOST_LEVELS = 50_000
_PLACEHOLDERS = (
    r"(?i)|[-–—?.*]+|#?n/?a|n\.[ad]\.?|nan|-?inf|null|nil|unknown|unk|missing|undefined|unspecified|"
    r"not[ _-]?(available|applicable|known|recorded|reported|measured|specified|stated)|no data|"
    r"tbd|inconnue?|desconocid[oa]|unbekannt"
)
_SENTINELS = (-99, -999, -9999, -99999, 999, 9999, 99999)
_ANSWERS = dict.fromkeys(("yes", "y", "true", "t"), "yes") | dict.fromkeys(
    ("no", "n", "false", "f"), "no"
)
_MOSTLY = 0.7
_STANDARD = tuple(f"^^<{PREFIXES[each]}" for each in ("xsd", "rdf", "rdfs", "owl"))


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
    stated_by: Trail | None = None
    """The trail beside this one that gives the units of measure."""
    conversions: Mapping[str, Conversion] = field(default_factory=dict)
    """By the text of a datatype, or of a value of `stated_by`."""
    decimal_comma: bool = False


class CellReader:
    def __init__(self, ontology: Ontology, trail: Trail, stated_by: Trail | None) -> None:
        self._ontology, self._trail, self._stated_by = ontology, trail, stated_by
        self._codes, self._at, self._counts = np.unique(
            trail.values, return_inverse=True, return_counts=True
        )
        self._terms = ontology.graph.store.spell(self._codes)
        self._are_nodes = ~ontology.graph.store.is_literal(self._codes)

    def read(self) -> Cells:
        if self._trail.are_parts:
            return Cells(np.zeros(len(self._at)), (), unfit=Identifier())
        literals = read_literals(self._terms)
        if self._are_nodes.all() and (periods := self._periods()):
            return periods
        if self._is_mostly(self._are_nodes) or any("#boolean>" in s for s in literals.suffixes):
            return self._categories(literals)
        return self._quantities(literals) or self._categories(literals)

    def _periods(self) -> Cells | None:
        """Cubes name their years and months by IRIs."""
        if not self._ontology.has(self._trail.predicate, Hint.WHEN):
            return None
        ends = pc.replace_substring_regex(self._terms, r"^<.*[/#][A-Za-z_]*|>$", "")
        seconds = read_times(ends, years=True)
        return None if np.isnan(seconds).any() else self._dates(ends, seconds)

    def _dates(self, texts: pa.Array, seconds: Floats) -> Cells:
        calendar = Calendar.spanning(seconds)
        values = calendar.scale(seconds)
        gaps = self._gaps(texts, np.isnan(values))
        return Cells(values[self._at], None, calendar.measure, calendar, gaps)

    def _is_mostly(self, chosen: Mask, among: Mask | None = None) -> bool:
        total = self._counts.sum() if among is None else self._counts[among].sum()
        return bool(chosen.any() and self._counts[chosen].sum() >= _MOSTLY * total)

    def _quantities(self, literals: Literals) -> Cells | None:
        texts = literals.texts
        numbers = read_numbers(texts)
        read = ~np.isnan(numbers.values)
        given = read if read.all() else ~matching(texts, _PLACEHOLDERS) | self._are_nodes
        years = self._are_years(literals, numbers.values[read])
        if years or not read.all():
            seconds = read_times(texts, years=years or not self._is_mostly(read, given))
            if self._is_mostly(~np.isnan(seconds), given):
                return self._dates(texts, seconds)
        # "0", "1" and "2+" are a scale of their own, and not numbers with a few slips.
        is_scale = len(read) <= 12 and (self._counts[given & ~read] >= 3).any()
        if not self._is_mostly(read, given) or is_scale or self._are_codes(numbers):
            return None
        values = _without_sentinels(numbers.values)
        cells = Cells(
            values[self._at],
            remarks=self._gaps(texts, np.isnan(values)),
            decimal_comma=numbers.decimal_comma,
        )
        return self._in_one_measure(cells, literals, numbers)

    def _are_years(self, literals: Literals, values: Floats) -> bool:
        if any("#gYear>" in suffix for suffix in literals.suffixes):
            return True
        named = self._ontology.has(self._trail.predicate, Hint.WHEN) or "year" in words(
            self._ontology.labels.name(self._trail.predicate)
        )
        plausible = (values >= 1000) & (values <= 2200) & (values % 1 == 0)
        return named and len(values) > 0 and bool(plausible.all())

    def _are_codes(self, numbers: Numbers) -> bool:
        """Whether "1a", "2b" or "3rd" are no amounts with units."""
        suffixes = set(numbers.measures.values())
        spaced = to_numpy(pc.count_substring(self._terms, " ")).any()
        many = len(numbers.measures) >= 0.3 * len(self._codes)
        return len(suffixes) > 1 and many and len(self._codes) <= 30 and not spaced

    def _gaps(self, texts: pa.Array, gaps: Mask) -> tuple[Reply, ...]:
        if not gaps.any():
            return ()
        commonest = gaps & (self._counts == self._counts[gaps].max())
        example = tidy(unescape(min(pick(texts, commonest).to_pylist())), 30)
        return (Gaps(int(self._counts[gaps].sum()), example),)

    def _in_one_measure(self, cells: Cells, literals: Literals, numbers: Numbers) -> Cells:
        measures, texts, stated = self._stated_measures(literals, numbers)
        present = ~np.isnan(cells.values)
        sizes = np.bincount(stated[present], minlength=len(measures))
        tally: dict[str, int] = defaultdict(int)
        for measure, size in zip(measures, sizes.tolist(), strict=True):
            tally[measure.name] += size
        used = [measure for measure, size in zip(measures, sizes, strict=True) if size]
        target = min(used, key=lambda each: (-tally[each.name], not each.name, each))
        found = {measure: conversion(measure, target) for measure in set(used)}
        table = np.array([found.get(each) or (np.nan, np.nan) for each in measures])
        lost = sorted({each.name for each in used if found[each] is None})
        changed = {each.name for each in used if found[each] not in (None, Conversion())}
        remarks = list(cells.remarks)
        if changed:
            remarks.append(Converted(sum(map(tally.__getitem__, changed)), target.name))
        if lost:
            remarks.append(OtherMeasures(sum(map(tally.__getitem__, lost)), target.name, (*lost,)))
        by_text = {t: found.get(each) for t, each in zip(texts, measures, strict=False)}
        return replace(
            cells,
            values=cells.values * table[stated, 0] + table[stated, 1],
            measure=target.name,
            remarks=tuple(remarks),
            stated_by=self._stated_by,
            conversions={text: each for text, each in by_text.items() if each},
        )

    def _stated_measures(
        self, literals: Literals, numbers: Numbers
    ) -> tuple[list[Measure], list[str], Index]:
        """The units found, the terms that state the first of them, and each entry's unit."""
        terms: list[Term]
        if self._stated_by:
            holders, codes = distinct_pairs(self._stated_by.holders, self._stated_by.values)
            found, numbered = np.unique(codes, return_inverse=True)
            terms = ['""', *self._ontology.graph.terms(found)]
            beside = _unit_beside(self._trail.holders, holders)
            stated = np.where(beside >= 0, numbered[beside] + 1, 0)
        else:
            terms = [_datatype(suffix) for suffix in literals.suffixes]
            stated = literals.suffix_at[self._at]
        self._ontology.labels.fetch(terms if self._stated_by else ())
        measures = [self._named(term) for term in terms]
        if numbers.measures:
            written = {text: i for i, text in enumerate(sorted(set(numbers.measures.values())))}
            own = np.full(len(self._codes), -1)
            own[list(numbers.measures)] = [written[each] for each in numbers.measures.values()]
            stated = np.where(own[self._at] >= 0, own[self._at] + len(measures), stated)
            measures += map(written_measure, written)
        return measures, list(map(text_of, terms)), stated

    def _named(self, term: Term) -> Measure:
        labels = self._ontology.labels
        return named_measure(term, labels.stated(term) if self._stated_by else [])

    def _categories(self, literals: Literals) -> Cells:
        size, total = len(self._codes), len(self._at)
        lengths = to_numpy(pc.count_substring(literals.texts, " "))
        if np.median(lengths[self._at]) >= 6 and size > max(12, 0.2 * total):
            return Cells(np.zeros(total), (), unfit=FreeText())
        if size > MOST_LEVELS or size > max(1_000, 0.7 * total):
            return Cells(np.zeros(total), (), unfit=Identifier())
        terms = self._terms.to_pylist()
        labels = self._ontology.labels
        labels.fetch(self._ontology.graph.terms(self._codes[self._are_nodes]))
        name = labels.name if self._ontology.has(self._trail.predicate, Hint.TYPE) else labels.level
        names = _one_spelling([_truth(term) or name(term) for term in terms], self._counts.tolist())
        names = _without_prefix(names, labels.name(self._trail.predicate))
        placeholders = _placeholders(set(names))
        levels = tuple(sorted(set(names) - placeholders))
        position = {level: index for index, level in enumerate(levels)}
        values = np.array([position.get(name, np.nan) for name in names], dtype=np.float64)
        gaps = [
            (-n, name) for n, name in zip(self._counts, names, strict=True) if name in placeholders
        ]
        remarks = (Gaps(-int(sum(n for n, _ in gaps)), min(gaps)[1]),) if gaps else ()
        translations = self._translations(literals)
        return Cells(np.where(translations, np.nan, values[self._at]), levels, remarks=remarks)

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


def _unit_beside(holders: Codes, stating: Codes) -> Index:
    """For each holder, its position among those that state a unit, or -1 if not exactly one."""
    positions = locate(holders, stating)
    twice = np.append(stating[1:] == stating[:-1], False)
    return np.where(twice[positions], -1, positions)


def _datatype(suffix: str) -> Term:
    own = suffix.startswith("^^") and not suffix.startswith(_STANDARD)
    return suffix[2:] if own else '""'


def _without_sentinels(values: Floats) -> Floats:
    """Numbers like -999 stand for a gap where they lie far from all the others."""
    marked = np.isin(values, _SENTINELS)
    others = values[~marked & ~np.isnan(values)]
    if not marked.any() or len(others) < 3:
        return values
    far = (np.abs(values) > 3 * np.abs(others).max()) | ((values < 0) & (others.min() >= 0))
    return np.where(marked & far, np.nan, values)


def _truth(term: Term) -> str | None:
    if not term.endswith("#boolean>"):
        return None
    text = text_of(term).strip().lower()
    return {"1": "true", "0": "false"}.get(text, text)


def _one_spelling(names: list[str], counts: list[int]) -> list[str]:
    """Makes rye, Rye and RYE one value. Aa and aA, or m and M, stay apart."""
    keys = [
        name.lower() if len(name) > 2 and (name[1:].islower() or name.isupper() or " " in name)
        else "no" if name.lower() == "no" else name
        for name in names
    ]  # fmt: skip
    if {name.lower() for name in names} - _placeholders(set(map(str.lower, names))) <= {*_ANSWERS}:
        keys = [_ANSWERS.get(name.lower(), name) for name in names]
    tally: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for key, name, count in zip(keys, names, counts, strict=True):
        tally[key][name] += count
    best = {key: max(sorted(found), key=found.__getitem__) for key, found in tally.items()}
    return [best[key] for key in keys]


def _without_prefix(names: list[str], attribute: str) -> list[str]:
    """Code lists repeat the attribute's name in each value, as in sex-F."""
    prefix = f"{attribute.lower()}-"
    if all(name.lower().startswith(prefix) and name[len(prefix) :] for name in names):
        return [name[len(prefix) :] for name in names]
    return names


def _placeholders(names: set[str]) -> set[str]:
    found = {name for name in names if re.fullmatch(_PLACEHOLDERS, name)}
    others = names - found
    if len(others) > 2 and all(len(name) <= 2 and name[0].isupper() for name in others):
        found -= {"NA", "Na"}  # North America, Namibia, sodium
    if found & {"-", "–"} and "+" in names:
        found -= {"-", "–"}
    return found
