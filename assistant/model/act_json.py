"""An act's details as JSON, for transcripts and for programs."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any

from assistant.model import acts
from assistant.model.acts import Act, Lag, TimeUnit, Verb
from assistant.model.formula import Formula, Operation, Operator
from assistant.model.questions import Asking
from assistant.model.replies.remarks import Aggregate
from assistant.model.schema import Role
from assistant.model.table import Scale

_UNDER_TEXT = {
    **dict.fromkeys((Verb.YES, Verb.NO, Verb.UNSURE, Verb.CHOOSE, Verb.FORGET), "question"),
    **dict.fromkeys((Verb.EXPORT, Verb.SAVE, Verb.READ), "file"),
    **dict.fromkeys((Verb.RENAME, Verb.DEFINE), "new_name"),
    Verb.PLACE: "step",
    Verb.FILTER: "comparison",
    Verb.RETYPE: "treat_as",
    Verb.AGGREGATE: "aggregate",
    Verb.WHY: "doubt",
    Verb.OPTIMISE: "goal",
    Verb.SHOW: "panel",
    Verb.HELP: "term",
}
"""The field of each verb that goes by the key "text"."""

_LISTS = {"causes": str, "effects": str, "names": str, "values": str, "numbers": float}
_FROM_STRING: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(("step", "file", "new_name", "term", "measure"), str),
    "role": Role,
    "question": Asking,
    "comparison": acts.Comparison,
    "treat_as": acts.Treatment,
    "gaps": acts.GapRule,
    "aggregate": Aggregate,
    "scale": Scale,
    "contrast": acts.Change,
    "statistic": acts.Statistic,
    "doubt": acts.Doubt,
    "goal": acts.Goal,
    "panel": acts.Panel,
}
_KEY_ORDER = ("causes", "effects", "names", "role", "text")


def text_of(act: Act) -> str:
    return str(getattr(act, _UNDER_TEXT[act.verb]) or "") if act.verb in _UNDER_TEXT else ""


def with_text(act: Act, text: str) -> Act:
    """Raises ValueError for a text that the verb cannot have."""
    return replace(act, **_fields(act.verb, {"text": text})) if text else act


def details_of(act: Act) -> dict[str, Any]:
    given = dict.fromkeys(_KEY_ORDER) | {
        "text" if each.name == _UNDER_TEXT.get(act.verb) else each.name: getattr(act, each.name)
        for each in fields(act)[1:]
    }
    return {key: _plain(value) for key, value in given.items() if value}


def act_from(verb: Verb, details: Mapping[str, object]) -> Act:
    """Raises ValueError. Numbers in `details` are floats."""
    return Act(verb, **_fields(verb, details))


def _plain(value: object) -> object:
    if isinstance(value, Lag):
        return [value.amount, value.unit]
    if isinstance(value, Operation):
        return [value.operator, *map(_plain, value.operands)]
    return value


def _fields(verb: Verb, details: Mapping[str, object]) -> dict[str, Any]:
    named = {_UNDER_TEXT.get(verb, key) if key == "text" else key: details[key] for key in details}
    return {name: _typed(name, value) for name, value in named.items() if value != ""}


def _typed(name: str, value: object) -> object:
    match name, value:
        case "formula", _:
            return _formula(value)
        case "lag", [float(amount), str(unit)]:
            return Lag(amount, TimeUnit(unit))
        case "adjustment" | "in_report", bool():
            return value
        case _, str(text) if name in _FROM_STRING:
            return _FROM_STRING[name](text)
        case _, list(items) if name in _LISTS and all(type(each) is _LISTS[name] for each in items):
            return tuple(items)
    raise ValueError(f"an act cannot have {name!a} with that value")


def _formula(value: object) -> Formula:
    match value:
        case str() | float():
            return value
        case [str(operator), *operands] if len(operands) == Operator(operator).arity:
            return Operation(Operator(operator), tuple(map(_formula, operands)))
    raise ValueError("a formula is a name, a number, or an operator with its operands")
