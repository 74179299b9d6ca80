"""What a knowledge base holds, and questions that it could answer."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import permutations

import numpy as np

from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.property_paths import FEW_UNITS
from assistant.knowledge.screening.copies import ranks
from assistant.knowledge.screening.determination import spaced
from assistant.knowledge.store.rdf_terms import is_opaque
from assistant.model.replies.overview import Omission, Overview, PropertiesOmitted
from assistant.model.replies.remarks import AbsenceCounts, Groups, Identifier
from assistant.model.replies.reply import Reply
from assistant.model.schema import Role
from assistant.model.survey import Attribute, Survey, Unit
from assistant.model.table import Column, Integers, Kind

_COLUMN = "<urn:ontocause:column:"
_QUESTIONS = 3
_MUCH = 0.2
_MOST_ATTRIBUTES = 24
_FAINT = 0.02
"""Beside the best question, the appeal below which another is not offered."""
_BINS = 4
_ROWS = 2_000
_OUTCOME = re.compile(
    r"\b(yield|score|rating|rate|gross|revenue|sales|price|profit|mortality|expectancy|survival|"
    r"outcome|response|strength|quality|hardness|performance|success|failure|risk|severity|"
    r"died|death|survived|recurrence)\b",
    re.IGNORECASE,
)
_CIRCUMSTANCE = re.compile(
    r"(.* )?(lat(itude)?|long(itude)?|lon|serial number|note|name|date)|time", re.IGNORECASE
)
_TREATMENT = re.compile(r"(.* )?(treatment|dose|arm|intervention|exposure|condition)", re.I)
_GIVEN = re.compile(
    r"(.* )?(age|sex|gender|race|ethnicity|species|variety|year|season|lat|long|country)|"
    r"\w+ since .*",
    re.IGNORECASE,
)


def overview_of(
    survey: Survey, ontology: Ontology, runner_up: Unit | None, occasions: Collection[str]
) -> Overview:
    predicates = ontology.graph.predicates
    triples = sum(predicates.values())
    is_table = all(each.startswith(_COLUMN) for each in predicates if ontology.is_data(each))
    recorded = () if survey.useful or survey.unit.count >= FEW_UNITS else _recorded(survey)
    placed = [name for name in recorded if survey.attribute[name].step] or recorded
    in_turn = tuple(zip(placed[:_QUESTIONS], placed[: _QUESTIONS - 1 : -1], strict=False))
    ordered = {step for pair in survey.precedes for step in pair}
    return Overview(
        None if is_table and any(map(ontology.is_data, predicates)) else triples,
        survey.unit.name,
        survey.unit.count,
        tuple(each.name for each in _showiest(survey)),
        len(survey.attributes) - len(survey.useful),
        tuple(each for each in survey.steps if each in ordered and each not in occasions),
        tuple((each.name, each.count) for each in survey.other_units),
        _questions(survey, bool(ontology.stated_order())) or in_turn,
        tuple(each for each in survey.remarks if _is_worth_opening_with(each, triples)),
        recorded,
        tuple(each for each in survey.steps if each not in ordered),
        (runner_up.name, runner_up.count) if runner_up else None,
        tuple(each for each in survey.steps if each in occasions),
    )


def _is_worth_opening_with(remark: Reply, triples: int) -> bool:
    """Omitted properties are listed with what was set aside, unless they are much of the data."""
    if not isinstance(remark, PropertiesOmitted):
        return True
    return remark.reason is not Omission.DOCUMENTATION and remark.triples >= _MUCH * triples


def _recorded(survey: Survey) -> tuple[str, ...]:
    """The quantities that every case has, in the order of their steps."""
    place = {step: index for index, step in enumerate(survey.steps)}
    found = [
        each
        for each in survey.attributes
        if each.count == survey.unit.count and each.mean is not None
        if not isinstance(each.set_aside, Identifier)
    ]
    return tuple(each.name for each in sorted(found, key=lambda a: place.get(a.step or "", -1)))


def _showiest(survey: Survey) -> list[Attribute]:
    """The useful attributes, but families like "against fire" and "against ice" come late."""
    useful = [survey.attribute[name] for name in survey.useful]
    family = Counter(each.name.split()[0] for each in useful)
    return sorted(
        useful,
        key=lambda each: (
            not _is_plain(survey, each),
            family[each.name.split()[0]] > 5,
            each.count < 0.3 * survey.unit.count,
        ),
    )


def _questions(survey: Survey, has_columns: bool) -> tuple[tuple[str, str], ...]:
    """Pairs that vary together, in a direction that is at least possible. None is a finding."""
    attributes = _showiest(survey)
    bins = {each: _binned(survey.table[each.name]) for each in attributes[:_MOST_ATTRIBUTES]}
    place = {name: index / len(survey.useful) for index, name in enumerate(survey.useful, 1)}
    appeal = {}
    for cause, effect in permutations(bins, 2):
        weight = _plausibility(survey, cause, effect)
        if has_columns:  # people put what they set or knew first, and the outcome last
            weight *= place[effect.name] ** 3 * (place[cause.name] < place[effect.name])
        if weight:
            # A question that the data would deny is offered only where there is no other.
            strength = _association(bins[cause], bins[effect])
            appeal[cause.name, effect.name] = weight * (0.1 + strength if strength else 1e-6)
    chosen: list[tuple[str, str]] = []
    least = _FAINT * max(appeal.values(), default=0)
    while len(chosen) < _QUESTIONS and any(each > least for each in appeal.values()):
        best = max(appeal, key=appeal.__getitem__)
        chosen.append(best)
        for pair in appeal:
            # Another cause of the same effect makes a good question, and its reverse none.
            is_same = pair[1] == best[1]
            appeal[pair] *= (1, 0.5 if is_same else 0.2, 0)[len({*pair} & {*best})]
    return tuple(chosen)


def _is_plain(survey: Survey, attribute: Attribute) -> bool:
    """Measured for itself, and not a count, a flag, a place, a date or a link to other things."""
    tallied = attribute.key.endswith(" count") or "> has " in attribute.key
    flagged = any(isinstance(each, AbsenceCounts) for each in attribute.remarks)
    alone = survey.entity[attribute.name].attributes[1:] == ()
    circumstance = _CIRCUMSTANCE.fullmatch(attribute.name) or is_opaque(attribute.name)
    return alone and not (circumstance or tallied or flagged or len(attribute.levels) > 3 * _BINS)


def _plausibility(survey: Survey, cause: Attribute, effect: Attribute) -> float:
    column = survey.table[effect.name]
    is_given = _GIVEN.fullmatch(effect.name) or _GIVEN.fullmatch(column.measure)
    is_given = is_given or _TREATMENT.fullmatch(effect.name)
    is_group = any(isinstance(each, Groups) for each in effect.remarks)
    if (effect.step, cause.step) in survey.precedes or is_given or is_group:
        return 0.0
    favourable = (
        (cause.step, effect.step) in survey.precedes,
        (cause.role, effect.role) == (Role.EXPLAINING, Role.CONSEQUENCE),
        effect.kind is Kind.NUMBER,
        _OUTCOME.search(effect.name) is not None,
        _OUTCOME.search(cause.name) is None,
        *[_TREATMENT.fullmatch(cause.name) is not None] * 3,
        2 * min(cause.count, effect.count) >= survey.unit.count,
        column.owners is None,
        not {*cause.name.split()} & {*effect.name.split()},
    )
    plain = _is_plain(survey, cause) and _is_plain(survey, effect)
    return 1.5 ** sum(favourable) * (1 if plain else 0.05)


def _binned(column: Column) -> Integers:
    values = column.values[spaced(len(column.values), _ROWS)]
    if column.kind is Kind.NUMBER:
        values = ranks(values) * _BINS // max(1, (~np.isnan(values)).sum())
    return np.nan_to_num(values, nan=-1).astype(np.int64).clip(max=3 * _BINS)


def _association(first: Integers, second: Integers) -> float:
    """Cramér's V less its bias. A near-perfect link is trivial, and counts for little."""
    both = (first >= 0) & (second >= 0)
    width = 3 * _BINS + 1
    counts = np.bincount(first[both] * width + second[both], minlength=width**2)
    table = counts.reshape(width, width)
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return 0.0
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / both.sum()
    excess = ((table - expected) ** 2 / expected).sum() - (len(table) - 1) * (len(table.T) - 1)
    if excess < 2 * np.sqrt(2 * (len(table) - 1) * (len(table.T) - 1)):
        return 0.0  # within two standard deviations of chi-squared's mean
    strength = float(np.sqrt(max(0, excess) / both.sum() / (min(table.shape) - 1)))
    return round(float(min(strength, 1.2 - strength) * min(1, both.sum() / 100)), 6)
