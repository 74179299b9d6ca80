"""The arithmetic that defines a new attribute."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum


class Operator(StrEnum):
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    POWER = "^"
    LOG = "log"
    """The natural logarithm."""
    LOG10 = "log10"
    ROOT = "sqrt"

    @property
    def arity(self) -> int:
        return 1 if self.value.isalnum() else 2


@dataclass(frozen=True)
class Operation:
    operator: Operator
    operands: tuple["Formula", ...]


Formula = Operation | str | float
"""A string is the name of an attribute."""


def inputs_of(formula: Formula) -> tuple[str, ...]:
    if isinstance(formula, Operation):
        return tuple({name: None for each in formula.operands for name in inputs_of(each)})
    return (formula,) if isinstance(formula, str) else ()


def written(formula: Formula, spell_name: Callable[[str], str] = str) -> str:
    """As one would type it."""
    if not isinstance(formula, Operation):
        return spell_name(formula) if isinstance(formula, str) else f"{formula:.12g}"
    if formula.operator.arity == 1:
        return f"{formula.operator}({written(formula.operands[0], spell_name)})"

    def operand(each: Formula) -> str:
        is_compound = isinstance(each, Operation) and each.operator.arity == 2
        return f"({written(each, spell_name)})" if is_compound else written(each, spell_name)

    return f" {formula.operator} ".join(map(operand, formula.operands))
