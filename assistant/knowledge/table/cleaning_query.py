"""SPARQL that cleans values as we do: a formula, and a table of the texts that it would misread."""

import math
import re

import numpy as np

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.rdf.merged_graph import Graph
from assistant.knowledge.rdf.path_patterns import quoted
from assistant.knowledge.rdf.property_paths import Trail
from assistant.knowledge.store.arrow_columns import strings
from assistant.knowledge.store.rdf_terms import Term, text_of
from assistant.knowledge.values.units_of_measure import Conversion
from assistant.knowledge.values.written_dates import Calendar, read_times
from assistant.text.dates import DAY
from assistant.text.numbers import PLAIN, Mark

_DATE = r"^\d{4}(-\d\d(-\d\d(T([01]\d|2[0-3]):\d\d:\d\d.*)?)?)?$"
_NOTATIONS: dict[Mark | None, tuple[str, dict[int, str]]] = {
    None: ("xsd:double(?text)", {}),
    Mark.POINT: ('xsd:double(REPLACE(?text, ",", ""))', {ord(","): ""}),
    Mark.COMMA: (
        'xsd:double(REPLACE(REPLACE(?text, "[.]", ""), ",", "."))',
        {ord("."): "", ord(","): "."},
    ),
}


def double(value: float) -> str:
    spelt = repr(float(value))
    return spelt if "e" in spelt else f"{spelt}e0"


def value_of(graph: Graph, draft: Draft) -> list[str]:
    """Lines that turn ?term, and the unit ?stated beside it, into ?one, and drop the gaps."""
    cells = draft.cells
    if cells.unfit:
        return ["BIND(?term AS ?one)"]
    terms = graph.store.spell(draft.trail.values).to_pylist()
    texts = list(map(text_of, terms))
    expected: list[str | float | None]
    if cells.levels is not None:
        formula, expected = _category(terms, texts)
        wanted: list[str | float | None] = [
            None if np.isnan(each) else cells.levels[int(each)] for each in cells.values
        ]
        return _with_exceptions("LANG(?term)", formula, _tagged(terms, texts), expected, wanted)
    wanted = [None if np.isnan(each) else each for each in cells.values.tolist()]
    if cells.calendar:
        formula, expected = _date(cells.calendar, texts)
        return _with_exceptions("LANG(?term)", formula, _tagged(terms, texts), expected, wanted)
    return _number(graph, draft, terms, texts, wanted)


def _tagged(terms: list[Term], texts: list[str]) -> list[tuple[str, str]]:
    tags = (term[term.rfind('"') + 2 :] if re.search('"@[\\w-]+$', term) else "" for term in terms)
    return list(zip(texts, tags, strict=True))


def _category(terms: list[Term], texts: list[str]) -> tuple[str, list[str | float | None]]:
    if any(term[0] == "<" for term in terms):
        formula = 'REPLACE(REPLACE(?text, "^.*[/#]", ""), "_", " ")'
        return formula, [re.sub("^.*[/#]", "", text).replace("_", " ") for text in texts]
    return "?text", list(texts)


def _date(calendar: Calendar, texts: list[str]) -> tuple[str, list[str | float | None]]:
    def part(start: int, length: int, default: int) -> str:
        return f"COALESCE(xsd:double(SUBSTR(?text, {start}, {length})), {default})"

    year, month, day = "xsd:double(SUBSTR(?text, 1, 4))", part(6, 2, 1), part(9, 2, 1)
    clock = f"({part(12, 2, 0)} * 3600 + {part(15, 2, 0)} * 60 + {part(18, 2, 0)})"
    if calendar.tick:
        days = (
            f"367 * {year} - FLOOR(7 * ({year} + FLOOR(({month} + 9) / 12)) / 4)"
            f" + FLOOR(275 * {month} / 9e0) + {day} - 719574"
        )
        formula = f"(({days}) * {DAY} + {clock} - ({calendar.origin})) / {calendar.tick}"
    else:
        formula = f"{year} + ({month} - 1 + ({day} - 1 + {clock} / {DAY}) / 31) / 12"
    seconds = read_times(strings([each.encode() for each in texts]), years=True)
    values = calendar.scale(np.floor(seconds)).tolist()
    pattern = _DATE.replace(r"\d{4}", r"(19|20)\d\d") if calendar.tick else _DATE
    regular = [
        re.match(pattern, text) and not np.isnan(v) for text, v in zip(texts, values, strict=True)
    ]
    # Whatever else the formula would make of a text, listing it puts that right.
    return formula, [v if ok else np.inf for v, ok in zip(values, regular, strict=True)]


def _number(
    graph: Graph,
    draft: Draft,
    terms: list[Term],
    texts: list[str],
    wanted: list[str | float | None],
) -> list[str]:
    cells = draft.cells
    if beside := cells.beside.unit:
        stated, tag = _beside(graph, draft, beside), "STR(?stated)"
    else:
        datatypes = (re.search(r'"\^\^<(?!http://www.w3.org/)(.*)>$', term) for term in terms)
        stated = [found[1] if found else "" for found in datatypes]
        tag = 'REPLACE(STR(DATATYPE(?term)), "^http://www.w3.org/.*", "")'
    if cells.beside.multiplier:
        powers = _beside(graph, draft, cells.beside.multiplier)
        stated = [f"{unit} {power}" for unit, power in zip(stated, powers, strict=True)]
        tag = f'CONCAT(COALESCE({tag}, ""), " ", COALESCE(STR(?power), ""))'
    formula, replacements = _NOTATIONS[cells.notation.mark]
    conversions = dict.fromkeys(stated, Conversion()) | {
        unit: each for unit, each in cells.conversions.items() if unit in stated
    }
    branches = [
        f"IF(?tag = {quoted(unit)}, {formula} * {double(factor)} + {double(offset)}, "
        for unit, (factor, offset) in sorted(conversions.items())
        if (factor, offset) != Conversion()
    ]
    expected: list[str | float | None] = []
    for text, unit in zip(texts, stated, strict=True):
        digits = text.translate(replacements)
        factor, offset = conversions[unit]
        expected.append(float(digits) * factor + offset if re.fullmatch(PLAIN, digits) else np.inf)
    formula = "".join(branches) + formula + ")" * len(branches)
    return _with_exceptions(tag, formula, list(zip(texts, stated, strict=True)), expected, wanted)


def _beside(graph: Graph, draft: Draft, stating: Trail) -> list[str]:
    texts = map(text_of, graph.store.spell(stating.values).to_pylist())
    by_holder = dict(zip(stating.holders.tolist(), texts, strict=True))
    return [by_holder.get(holder, "") for holder in draft.trail.holders.tolist()]


def _with_exceptions(
    tag: str,
    formula: str,
    entries: list[tuple[str, str]],
    expected: list[str | float | None],
    wanted: list[str | float | None],
) -> list[str]:
    """An entry is a text with a tag: its language, or for a number its unit."""
    outcomes: dict[tuple[str, str], str | float | None] = {}
    for entry, formula_gives, value in zip(entries, expected, wanted, strict=True):
        if isinstance(value, float) and isinstance(formula_gives, float):
            formula_gives = (
                value if math.isclose(formula_gives, value, rel_tol=1e-14) else formula_gives
            )
        if formula_gives != value:
            outcomes[entry] = value
    lines = ['BIND(COALESCE(STR(?term), "") AS ?text)']
    if outcomes or "?tag" in formula:
        lines.append(f'BIND(COALESCE({tag}, "") AS ?tag)')
    if not outcomes:
        return [*lines, f"BIND({formula} AS ?one)"]
    rows = [
        f"  ({quoted(text)} {quoted(tag)} {_constant(value)})"
        for (text, tag), value in sorted(outcomes.items(), key=lambda item: item[0])
    ]
    return [
        *lines,
        "OPTIONAL { VALUES (?text ?tag ?listed) {",
        *rows,
        "} }",
        f"BIND(COALESCE(?listed, {formula}) AS ?one)",
        "FILTER(!sameTerm(?one, false))",
    ]


def _constant(value: str | float | None) -> str:
    """False marks a gap."""
    if value is None:
        return "false"
    return quoted(value) if isinstance(value, str) else double(value)
