"""Effect sizes, correlations and directions in words."""

from assistant.model.constraints import Basis
from assistant.model.explanations import Value
from assistant.model.findings import EffectSize
from assistant.model.graph import Edge
from assistant.wording.phrases import listing, number


def value_of(value: Value, measure: str = "") -> str:
    """A value that the expert might type, with all the digits that it has."""
    if isinstance(value, str):
        return value
    exact = f"{value:,.10g}" if 10_000 <= abs(value) < 1e10 else f"{value + 0.0:.6g}"
    return f"{exact} {measure}".rstrip()


def change(value: float, is_share: bool, measure: str = "", signed: bool = True) -> str:
    figure = number(abs(value) * (100 if is_share else 1))
    if is_share and abs(value) >= 0.001:
        figure = f"{abs(value) * 100:.{0 if abs(value) >= 0.1 else 1}f}"
    sign = "" if not signed or value == 0 else "+" if value > 0 else "-"
    return f"{sign}{figure} {'percentage points' if is_share and measure else measure}".rstrip()


def amount(value: float, is_share: bool, measure: str = "", signed: bool = True) -> str:
    """A change with its unit."""
    return change(value, is_share, "%" if is_share else measure, signed)


def interval(low: float, high: float, is_share: bool) -> str:
    return f"95% interval {change(low, is_share)} to {change(high, is_share)}"


def outcome(name: str, level: str | None) -> str:
    return name if level is None else f"the chance that {name} is {level}"


def intervention(cause: str, effect: str, size: EffectSize) -> str:
    is_share = size.level is not None
    setting = f"from {value_of(size.start)} to {value_of(size.end, size.cause_measure)}"
    what, bounds = outcome(effect, size.level), interval(size.low, size.high, is_share)
    if not size.is_clear:
        estimate = amount(size.value, is_share, size.effect_measure)
        return (
            f"changing {cause} {setting} makes no clear difference to {what} ({estimate}; {bounds})"
        )
    verb = "raises" if size.value > 0 else "lowers"
    by = amount(size.value, is_share, size.effect_measure, signed=False)
    return f"changing {cause} {setting} {verb} {what} by {by} ({bounds})"


def correlation(value: float) -> str:
    return f"correlation {round(value, 2) + 0.0:.2f}"


def what_fixed(edge: Edge) -> str:
    """Why an edge points as it does."""
    cause, effect = edge.arc
    if edge.basis is Basis.DATA:
        others = [name for arc in edge.witnesses for name in arc if name != effect]
        if not others:
            return "the data point it this way"
        return (
            f"{cause} and {listing(others[:1])} have no link of their own, and they meet in "
            f"{effect} as only two causes do"
        )
    if edge.basis is Basis.IMPLIED:
        grounds = listing(f"{tail} → {head}" for tail, head in edge.witnesses)
        return f"the other way would not fit with {grounds or 'what is known to come first'}"
    return {
        Basis.TIME: f"{cause} comes at an earlier step than {effect}",
        Basis.EXPERT: "the direction is as you told me",
        Basis.ASSUMED: "only an assumption points it this way",
        Basis.OPEN: "nothing says which way it points",
    }[edge.basis]
