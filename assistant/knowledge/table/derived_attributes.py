"""Works out an attribute from the expert's formula, with its unit where that follows."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from assistant.knowledge.attributes.drafts import Derivation, Draft
from assistant.knowledge.table.attribute_edits import as_number, scaled
from assistant.knowledge.table.typed_values import EditError
from assistant.knowledge.values.cells import Cells
from assistant.knowledge.values.units_of_measure import Conversion, conversions, written_measure
from assistant.model.formula import Formula, Operation, Operator, inputs_of
from assistant.model.replies.remarks import Aggregate, Obstacle, OutsideDomain
from assistant.model.table import Floats
from assistant.text.numbers import LARGEST

_FUNCTIONS: dict[Operator, Callable[..., Floats]] = {
    Operator.ADD: np.add,
    Operator.SUBTRACT: np.subtract,
    Operator.MULTIPLY: np.multiply,
    Operator.DIVIDE: np.divide,
    Operator.POWER: np.power,
    Operator.LOG: np.log,
    Operator.LOG10: np.log10,
    Operator.ROOT: np.sqrt,
}
_Powers = dict[str, float] | None
"""A product of units, each with its power. None where it is not known."""


def with_names(formula: Formula, name: Callable[[str], str]) -> Formula:
    if isinstance(formula, Operation):
        return replace(formula, operands=tuple(with_names(each, name) for each in formula.operands))
    return name(formula) if isinstance(formula, str) else formula


def derived(name: str, formula: Formula, drafts: Mapping[str, Draft]) -> Draft:
    """The formula names its inputs by their keys. Raises EditError."""
    inputs = _on_one_calendar({key: _as_input(drafts[key]) for key in inputs_of(formula)})
    if not inputs:
        raise EditError(Obstacle.NO_VALUES, name)
    computed, powers = _with_units(formula, inputs)
    with np.errstate(all="ignore"):
        values = _evaluated(computed, inputs)
    known = ~np.isnan(np.sum([each.values for each in inputs.values()], axis=0))
    values = np.where(known, values, np.nan)  # NumPy gives 1 for NaN ^ 0
    if (~np.isnan(values)).sum() < 2:
        raise EditError(Obstacle.NO_VALUES, name)
    outside = int((known & np.isnan(values)).sum())
    remarks = (OutsideDomain(outside),) if outside else ()
    first = next(iter(inputs.values()))
    return Draft(
        first.trail,
        Cells(values, measure=_spelt(powers), remarks=remarks),
        first.units,
        Aggregate.MEAN,
        name=name,
        derivation=Derivation(formula, computed, inputs),
    )


def _as_input(draft: Draft) -> Draft:
    if draft.aggregate is Aggregate.HAS:  # its values are 0 and 1 as they stand
        return replace(draft, gap_level=False)
    return as_number(draft)


def _on_one_calendar(inputs: dict[str, Draft]) -> dict[str, Draft]:
    """Dates are counted from different days in different units, until they are subtracted."""
    dated = {
        key: found
        for key, each in inputs.items()
        if each.is_date and (found := each.cells.calendar)
    }
    if len(set(dated.values())) < 2:
        return inputs
    common = min(dated.values(), key=lambda each: (bool(each.tick), -each.tick, each.origin))
    for key, calendar in dated.items():
        cells = inputs[key].cells
        values = common.scale(calendar.seconds(cells.values))
        cells = replace(cells, values=values, calendar=common, measure=common.measure)
        inputs[key] = replace(inputs[key], cells=cells)
    return inputs


def _evaluated(formula: Formula, inputs: Mapping[str, Draft]) -> Floats:
    if not isinstance(formula, Operation):
        return inputs[formula].values if isinstance(formula, str) else np.array([formula], float)
    result = _FUNCTIONS[formula.operator](*(_evaluated(each, inputs) for each in formula.operands))
    return np.where(np.abs(result) < LARGEST, result, np.nan)


def _with_units(formula: Formula, inputs: Mapping[str, Draft]) -> tuple[Formula, _Powers]:
    """Grams that are added to kilograms are converted first."""
    if isinstance(formula, str):
        measure = inputs[formula].unit_of_measure.partition(" since ")[0]
        return formula, {measure: 1} if measure else None
    if not isinstance(formula, Operation):
        return formula, None  # a factor may well be one that changes the unit
    operands, powers = zip(*(_with_units(each, inputs) for each in formula.operands), strict=True)
    first, last, operator = powers[0], powers[-1], formula.operator
    formula, result = Operation(operator, operands), None
    if first and operator is Operator.POWER and isinstance(operands[1], float | int):
        result = {unit: power * operands[1] for unit, power in first.items()}
    elif first and last and operator in (Operator.MULTIPLY, Operator.DIVIDE):
        total = Counter(first)
        (total.update if operator is Operator.MULTIPLY else total.subtract)(last)
        result = dict(total)
    elif first and last and operator in (Operator.ADD, Operator.SUBTRACT):
        ways = conversions(written_measure(_spelt(last)), written_measure(_spelt(first)))
        if ways and ways[0] != Conversion():
            formula = Operation(operator, (operands[0], scaled(operands[1], ways[0])))
        # A difference of temperatures converts otherwise than a temperature does.
        result = first if ways and "°" not in _spelt(first) else None
    return formula, result


def _spelt(powers: _Powers) -> str:
    sides: dict[bool, list[str]] = {True: [], False: []}
    for unit, power in (powers or {}).items():
        if not unit.isalpha() and (len(powers or ()) > 1 or power != 1):
            return ""
        if power:
            sides[power > 0].append(unit if abs(power) == 1 else f"{unit}^{abs(power):g}")
    return "/".join(["*".join(sides[True]) or "1" * bool(sides[False]), *sides[False]])
