"""Finds the unit that each value is stated in: in its text, its datatype, or beside it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import Reach, Trail
from assistant.knowledge.rdf.vocabulary_hints import PREFIXES, Hint
from assistant.knowledge.store.integer_sets import Index, distinct, distinct_pairs, locate
from assistant.knowledge.store.literals import Literals, read_literals
from assistant.knowledge.store.rdf_terms import Term, local_name, text_of
from assistant.knowledge.values.one_measure import in_one_measure
from assistant.knowledge.values.units_of_measure import (
    Conversion,
    Measure,
    named_measure,
    written_measure,
)
from assistant.knowledge.values.written_numbers import Numbers, read_numbers
from assistant.model.replies.remarks import Multiplied
from assistant.model.replies.reply import Reply
from assistant.model.table import Floats
from assistant.text.numbers import read_number

_STANDARD = tuple(f"^^<{PREFIXES[each]}" for each in ("xsd", "rdf", "rdfs", "owl"))
_POWERS = {"units": 0, "tens": 1, "hundreds": 2, "thousands": 3, "millions": 6, "billions": 9}
_LARGEST_POWER = 30
_UNIT_WORDS = ("unit", "units", "currency", "uom")
_NO_MEASURE = Hint.WHEN | Hint.IDENTIFIER | Hint.CODE | Hint.GROUP | Hint.SUBJECT
_MOST_UNITS = 12


class Beside(NamedTuple):
    """The trails from a value's holder that say how to read it."""

    unit: Trail | None = None
    multiplier: Trail | None = None
    """A power of ten, as in SDMX."""


@dataclass(frozen=True, eq=False)
class StatedUnits:
    measures: list[Measure]
    at: Index
    """For each entry, its position in `measures`."""
    texts: list[str]
    """The terms that state the first of the measures. The rest are written in the values."""
    factors: dict[str, float]
    """By the text of each multiplier. All 1 unless they differ."""
    factor_at: Index | None = None

    def multiplied(self, values: Floats) -> Floats:
        if self.factor_at is None:
            return values
        products: Floats = values * np.array(list(self.factors.values()))[self.factor_at]
        return products

    @property
    def remarks(self) -> Iterator[Reply]:
        if self.factor_at is not None:
            yield Multiplied(int((self.multiplied(np.ones(len(self.at))) != 1).sum()))

    def by_text(self, conversions: list[Conversion | None]) -> dict[str, Conversion]:
        """By the text of the unit, followed by that of the multiplier if there is one."""
        return {
            f"{unit} {power}" if self.factors else unit: Conversion(factor).then(conversion)
            for unit, conversion in zip(self.texts, conversions, strict=False)
            for power, factor in (self.factors or {"": 1.0}).items()
            if conversion and not np.isnan(factor)
        }


def find_beside(ontology: Ontology, trails: list[Trail]) -> dict[Trail, Beside]:
    siblings: dict[Reach, list[Trail]] = {}
    for trail in trails:
        siblings.setdefault(trail.reach, []).append(trail)
    found = dict.fromkeys(trails, Beside())
    for group in siblings.values():
        powers = [each for each in group if ontology.has(each.predicate, Hint.MULTIPLIER)]
        units = [t for t in group if ontology.has(t.predicate, Hint.MEASURE) and t not in powers]
        others = [each for each in group if each not in units and each not in powers]
        for trail in others if units or powers else ():
            # The multiplier of an observation is that of its measure, which is no date or code.
            is_measure = not ontology.has(trail.predicate, _NO_MEASURE)
            power = powers[0] if powers and is_measure else None
            found[trail] = Beside(_unit_trail(ontology, trail, units, len(others) == 1), power)
    return found


def _unit_trail(ontology: Ontology, trail: Trail, units: list[Trail], alone: bool) -> Trail | None:
    """One that is named after the value, or beside a bare value, or that explains its sizes."""
    name = ontology.labels.name
    for each in units:
        if name(each.predicate).lower().startswith(name(trail.predicate).lower() + " "):
            return each
    general = [each for each in units if name(each.predicate).lower().split()[0] in _UNIT_WORDS]
    if ontology.has(trail.predicate, Hint.VALUE):
        return max(general or units, key=lambda each: each.count, default=None)
    return next((each for each in general if alone or _explains(ontology, trail, each)), None)


def _explains(ontology: Ontology, trail: Trail, stating: Trail) -> bool:
    """Whether a column called "unit" is about this one of several: converted, its values agree."""
    terms, stated = terms_beside(ontology, trail, stating)
    if not 2 < len(terms) <= _MOST_UNITS:
        return False
    values = read_numbers(read_literals(ontology.graph.store.spell(trail.values)).texts).values
    measures = [named_measure(each, ontology.labels.stated(each)) for each in terms]
    converted = in_one_measure(values, measures, stated).values
    both = (values > 0) & (converted > 0)
    return both.sum() > 2 and bool(np.log(converted[both]).var() < np.log(values[both]).var() / 2)


def stated_units(
    ontology: Ontology,
    trail: Trail,
    beside: Beside,
    literals: Literals,
    numbers: Numbers,
    at: Index,
) -> StatedUnits:
    """`at` is each entry's position among the distinct `literals`."""
    if beside.unit:
        terms, stated = terms_beside(ontology, trail, beside.unit)
        ontology.labels.fetch(terms)
        measures = [named_measure(each, ontology.labels.stated(each)) for each in terms]
    else:
        terms, stated = list(map(_datatype, literals.suffixes)), literals.suffix_at[at]
        measures = [named_measure(each, []) for each in terms]
    if numbers.measures:
        written = {text: i for i, text in enumerate(sorted(set(numbers.measures.values())))}
        own = np.full(len(numbers.values), -1)
        own[list(numbers.measures)] = [written[each] for each in numbers.measures.values()]
        stated = np.where(own[at] >= 0, own[at] + len(measures), stated)
        measures += map(written_measure, written)
    texts = list(map(text_of, terms))
    if not beside.multiplier:
        return StatedUnits(measures, stated, texts, {})
    powers, power_at = terms_beside(ontology, trail, beside.multiplier)
    factors = {text_of(each): _factor(each) for each in powers}
    if len({factors[text_of(powers[each])] for each in distinct(power_at).tolist()}) == 1:
        return StatedUnits(measures, stated, texts, dict.fromkeys(factors, 1.0))
    position = np.array([list(factors).index(text_of(each)) for each in powers])
    return StatedUnits(measures, stated, texts, factors, position[power_at])


def terms_beside(ontology: Ontology, trail: Trail, stating: Trail) -> tuple[list[Term], Index]:
    """The terms stated, and each entry's position among them: 0 unless it has exactly one."""
    holders, codes = distinct_pairs(stating.holders, stating.values)
    found, numbered = np.unique(codes, return_inverse=True)
    positions = locate(trail.holders, holders)
    twice = np.append(holders[1:] == holders[:-1], False)
    known = (positions >= 0) & ~twice[positions]
    return ['""', *ontology.graph.terms(found)], np.where(known, numbered[positions] + 1, 0)


def _factor(term: Term) -> float:
    """A multiplier is a number, a word, or an IRI that ends in one, like unitMult-3."""
    text = (
        (local_name(term).partition("-")[2] or local_name(term))
        if term[0] == "<"
        else text_of(term)
    )
    power = _POWERS.get(text.lower(), read_number(text)) if text else 0
    return 10.0**power if power is not None and abs(power) <= _LARGEST_POWER else np.nan


def _datatype(suffix: str) -> Term:
    own = suffix.startswith("^^") and not suffix.startswith(_STANDARD)
    return suffix[2:] if own else '""'
