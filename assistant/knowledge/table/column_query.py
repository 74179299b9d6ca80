"""Writes the SPARQL query that gives an attribute's values."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import indent

import numpy as np

from assistant.knowledge.attributes.drafts import GAP_LEVEL, Derivation, Draft
from assistant.knowledge.rdf.merged_graph import Graph
from assistant.knowledge.rdf.path_patterns import (
    hop_patterns,
    link_path,
    place_variables,
    qualifier_patterns,
    quoted,
    sparql_term,
)
from assistant.knowledge.rdf.property_paths import Hop, Way
from assistant.knowledge.rdf.vocabulary_hints import PREFIXES, Hint, hints_of_term
from assistant.knowledge.store.integer_sets import distinct
from assistant.knowledge.table.cleaning_query import double, value_of
from assistant.knowledge.table.edits import EditedReading
from assistant.knowledge.table.filters import Condition
from assistant.model.formula import Formula, Operation, Operator
from assistant.model.replies.remarks import Aggregate
from assistant.model.table import Scale
from assistant.text.numbers import LARGEST

_MATH = (
    "# SPARQL itself has no logs or powers. These are XPath's, which not every store knows.\n"
    "PREFIX math: <http://www.w3.org/2005/xpath-functions/math#>\n"
)


def write_query(sheet: EditedReading, draft: Draft) -> str:
    writer = _Writer(sheet)
    lines = [writer.values(draft)]
    tests = [writer.condition(each, index) for index, each in enumerate(sheet.conditions)]
    if draft.scale is Scale.LOG:
        tests.append("FILTER(?value > 0)")
    if tests:
        lines = [_select(f"{writer.row} ?value", [_braced(lines[0]), *tests])]
    head = f"PREFIX xsd: <{PREFIXES['xsd']}>\n" + _MATH * writer.uses_math
    return f"{head}{lines[0]}\n"


def _select(head: str, lines: list[str], group_by: str = "") -> str:
    body = indent("\n".join(lines), "  ")
    return f"SELECT {head} WHERE {{\n{body}\n}}" + (group_by and f" GROUP BY {group_by}")


def _braced(text: str) -> str:
    return f"{{\n{indent(text, '  ')}\n}}"


def _range(name: str, low: float, high: float) -> str:
    sides = [(">=", low), ("<", high)]
    return " && ".join(f"{name} {sign} {double(end)}" for sign, end in sides if np.isfinite(end))


class _Writer:
    def __init__(self, sheet: EditedReading) -> None:
        self._graph: Graph = sheet.reading.ontology.graph
        self._cases = sheet.reading.cases
        self._population = self._cases.population
        self._keys = [f"?key{index}" for index, _ in enumerate(self._population.keys, 1)]
        self.row = " ".join(self._keys) or "?unit"
        self.uses_math = False

    def values(self, draft: Draft, result: str = "?value") -> str:
        if draft.gap_level:
            known = self.values(replace(draft, gap_level=False), f"{result}_known")
            lines = [*self._walk([]), f"OPTIONAL {_braced(known)}"]
            head = (
                f"DISTINCT {self.row} (COALESCE({result}_known, {quoted(GAP_LEVEL)}) AS {result})"
            )
            return _select(head, lines)
        if draft.derivation and draft.levels:
            numbers = self._derived(draft.derivation, f"{result}_number")
            rows = " ".join(f"({double(float(each))} {quoted(each)})" for each in draft.levels)
            near = f"FILTER(ABS({result}_number - {result}_near) <= 1e-11 * ABS({result}_near))"
            lines = [_braced(numbers), f"VALUES ({result}_near {result}) {{ {rows} }}", near]
            return _select(f"{self.row} {result}", lines)
        if draft.derivation:
            return self._derived(draft.derivation, result)
        row = self.row
        *path, last = draft.trail.hops
        start = list(self._walk(path))
        holder = self._node(len(path) - 1)
        cell = [
            *hop_patterns(self._graph, holder, last, "?term"),
            *qualifier_patterns(self._graph, "?term", last),
        ]
        if hints_of_term(draft.trail.predicate) & Hint.TYPE:
            kinds = sorted(self._graph.terms(distinct(draft.trail.values)))
            cell.append(f"FILTER(?term IN ({', '.join(map(sparql_term, kinds))}))")
        for stating, variable in zip(draft.cells.beside, ("?stated", "?power"), strict=True):
            if stating and draft.cells.levels is None:
                cell.append(
                    f"OPTIONAL {{ {holder} {link_path(self._graph, stating.hop)} {variable} }}"
                )
        cell += value_of(self._graph, draft)
        if draft.closed:
            cell = ["OPTIONAL " + _braced("\n".join(cell))]
        if not draft.is_tally and draft.trail.count == len(draft.trail.rows):
            return _select(f"DISTINCT {row} (?one AS {result})", start + cell)
        places = place_variables(self._graph, last, "?term")
        head = " ".join(dict.fromkeys([*row.split(), holder, *places, "?term", "?one"]))
        entries = _braced(_select(f"DISTINCT {head}", start + cell))
        return self._aggregate(draft, entries, result)

    def _derived(self, derivation: Derivation, result: str) -> str:
        names = {key: f"{result}_{index}" for index, key in enumerate(derivation.inputs, 1)}
        lines = [_braced(self.values(derivation.inputs[key], name)) for key, name in names.items()]
        numbers = {
            key: f'IF({name} = "yes", 1, 0)' if derivation.inputs[key].levels else name
            for key, name in names.items()
        }
        lines.append(f"BIND({self._expression(derivation.computed, numbers)} AS {result})")
        lines.append(f"FILTER(ABS({result}) < {double(LARGEST)})")
        lines += [f"FILTER(!({_range(result, *each)}))" for each in derivation.gaps]
        return _select(f"{self.row} {result}", lines)

    def _expression(self, formula: Formula, names: dict[str, str]) -> str:
        if not isinstance(formula, Operation):
            return f"xsd:double({names[formula]})" if isinstance(formula, str) else double(formula)
        operands = [self._expression(each, names) for each in formula.operands]
        if formula.operator is Operator.POWER and formula.operands[1] == 2:
            return f"({operands[0]} * {operands[0]})"
        if formula.operator is not Operator.POWER and formula.operator.arity == 2:
            return f"({f' {formula.operator} '.join(operands)})"
        self.uses_math = True
        function = "pow" if formula.operator is Operator.POWER else formula.operator
        return f"math:{function}({', '.join(operands)})"

    def _aggregate(self, draft: Draft, entries: str, result: str) -> str:
        row, levels = self.row, draft.cells.levels
        match draft.aggregate:
            case Aggregate.HAS:
                wanted = quoted(levels[int(draft.having)]) if levels else double(draft.having)
                test = "BOUND(?one)" + ("" if draft.cells.unfit else f" && ?one = {wanted}")
                total = f'IF(SUM(IF({test}, 1, 0)) > 0, "yes", "no")'
            case Aggregate.MODE:
                tally = _select(f"{row} ?one (COUNT(*) AS ?times)", [entries], f"{row} ?one")
                most = _select(f"{row} (MAX(?times) AS ?times_most)", [_braced(tally)], row)
                lines = [_braced(tally), _braced(most), "FILTER(?times = ?times_most)"]
                return _select(f"{row} (MIN(?one) AS {result})", lines, row)
            case Aggregate.MEDIAN:
                own = _braced(_select(f"DISTINCT {row} (?one AS ?pivot)", [entries]))
                head = f"{row} ?pivot (2 * SUM(IF(?one <= ?pivot, 1, 0)) - COUNT(*) AS ?excess)"
                entries = _braced(_select(head, [own, entries], f"{row} ?pivot"))
                sides = [f"MIN(IF(?excess {each} 0, ?pivot, 1e300))" for each in (">=", ">")]
                total = f"({' + '.join(sides)}) / 2"
            case how:
                total = f"{'AVG' if how is Aggregate.MEAN else how.upper()}(?one)"
        return _select(f"{row} ({total} AS {result})", [entries], row)

    def condition(self, condition: Condition, index: int) -> str:
        name, levels = f"?test{index}", condition.draft.levels
        tests = []
        for low, high in condition.ranges:
            if levels:
                inside = (each for at, each in enumerate(levels) if low <= at < high)
                tests.append(f"{name} IN ({', '.join(map(quoted, inside))})")
            else:
                tests.append(_range(name, low, high))
        negation = "" if condition.inside else "!"
        values = _braced(self.values(condition.draft, name))
        test = f"{negation}({' || '.join(tests)})"
        if condition.keeps_gaps:
            return f"OPTIONAL {values}\nFILTER(!BOUND({name}) || {test})"
        return f"{values}\nFILTER({test})"

    def _walk(self, path: list[Hop]) -> Iterator[str]:
        population = self._population
        start = self._node(0)
        links = "|".join(map(sparql_term, population.predicates))
        if population.classes:
            yield f"VALUES ?class {{ {' '.join(map(sparql_term, population.classes))} }}"
        yield f"{start} {links} {'?class' if population.classes else '?any'} ."
        for variable, key in zip(self._keys, population.keys, strict=True):
            yield from hop_patterns(self._graph, start, Hop(Way(key)), variable)
        yield from self._row_filters()
        for depth, hop in enumerate(path):
            if hop.way:
                yield from hop_patterns(self._graph, self._node(depth - 1), hop, self._node(depth))
            yield from qualifier_patterns(self._graph, self._node(depth), hop)

    def _row_filters(self) -> Iterator[str]:
        """Leaves out the keys that were unreadable, and a unit's other names."""
        graph = self._graph
        others = [each for each in graph.other_names(self._cases.records) if each[0] == "<"]
        if others and not self._keys:
            yield f"FILTER(?unit NOT IN ({', '.join(map(sparql_term, others))}))"
        for variable, unreadable in zip(self._keys, self._cases.unreadable, strict=False):
            if unreadable:
                yield f"FILTER(STR({variable}) NOT IN ({', '.join(map(sparql_term, unreadable))}))"

    def _node(self, depth: int) -> str:
        return f"?node{depth}" if depth else "?record" if self._keys else "?unit"
