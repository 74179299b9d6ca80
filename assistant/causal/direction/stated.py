"""What firm knowledge says of a pair: time order, the expert's word and formulas."""

from assistant.model.constraints import Basis, Constraints
from assistant.model.graph import Direction, Ground
from assistant.model.replies.findings import Bar
from assistant.model.table import Table


def stated_direction(constraints: Constraints, cause: str, effect: str) -> Direction | None:
    if bar(constraints, cause, effect):
        return None
    grounds = {
        Ground.RANDOMISED: cause in constraints.randomised,
        Ground.TIME: constraints.before.get((cause, effect)) is Basis.TIME,
        Ground.SET: cause in constraints.fixed,
        Ground.ORDER: (cause, effect) in constraints.before
        or (cause, effect) in constraints.required
        or bar(constraints, effect, cause) is Bar.BAN,
    }
    return next((Direction(cause, effect, each) for each, holds in grounds.items() if holds), None)


def bar(constraints: Constraints, cause: str, effect: str) -> Bar | None:
    """The firm knowledge that rules out every path from the cause to the effect."""
    if (basis := constraints.before.get((effect, cause))) is not None:
        return Bar.TIME if basis is Basis.TIME else Bar.ORDER
    if effect in constraints.randomised:
        return Bar.RANDOMISED
    if effect in constraints.fixed:
        return Bar.FIXED
    if (effect, cause) in constraints.required:
        return Bar.ORDER
    if (cause, effect) in constraints.forbidden and not is_removed(constraints, cause, effect):
        return Bar.BAN
    return None


def is_removed(constraints: Constraints, one: str, other: str) -> bool:
    return {(one, other), (other, one)} <= constraints.forbidden


def formula_inputs(table: Table, name: str) -> set[str]:
    """All that the attribute is worked out from, at first hand or not."""
    direct = table[name].inputs if name in table else ()
    return {*direct, *(each for source in direct for each in formula_inputs(table, source))}
