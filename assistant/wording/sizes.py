"""Effect sizes, correlations and directions in words."""

from assistant.model.constraints import Basis
from assistant.model.explanations import Value
from assistant.model.findings import EffectSize
from assistant.model.graph import Edge
from assistant.wording.phrases import listing, number


def value_of(value: Value, measure: str = "") -> str:
    """A setting keeps its digits, since 1990 and 1994 must not read alike."""
    if isinstance(value, str):
        return value
    exact = f"{value:,.10g}" if abs(value) >= 10_000 else f"{value + 0.0:.6g}"
    if abs(value) >= 1e6 and float(f"{value:.3g}") == value:
        exact = number(value)
    return f"{exact} {measure}".rstrip()


def _change(value: float, is_share: bool, signed: bool) -> str:
    figure = number(abs(value) * (100 if is_share else 1))
    if is_share and abs(value) >= 0.001:
        figure = f"{abs(value) * 100:.{0 if abs(value) >= 0.1 else 1}f}"
    return ("" if not signed or value == 0 else "+" if value > 0 else "-") + figure


def amount(value: float, is_share: bool, measure: str = "", signed: bool = True) -> str:
    """A change with its unit."""
    unit = "percentage points" if is_share else measure
    return f"{_change(value, is_share, signed)} {unit}".rstrip()


def interval(low: float, high: float, is_share: bool, signed: bool = True) -> str:
    bounds = (low, high) if signed else sorted((abs(low), abs(high)))
    return "95% interval " + " to ".join(_change(each, is_share, signed) for each in bounds)


def outcome(name: str, level: str | None) -> str:
    return name if level is None else f"the chance that {name} is {level}"


def span(size: EffectSize) -> str:
    return f"from {value_of(size.start)} to {value_of(size.end, size.cause_measure)}"


def intervention(cause: str, effect: str, size: EffectSize) -> str:
    is_share, signed = size.level is not None, not size.is_clear
    verb = "moves" if signed else "raises" if size.value > 0 else "lowers"
    by = amount(size.value, is_share, size.effect_measure, signed)
    bounds = interval(size.low, size.high, is_share, signed)
    doubt = ", which includes no change" if signed else ""
    what = outcome(effect, size.level)
    return f"changing {cause} {span(size)} {verb} {what} by {by} ({bounds}{doubt})"


def correlation(value: float) -> str:
    return f"correlation {round(value, 2) + 0.0:.2f}"


def what_fixed(edge: Edge) -> str:
    """Why an edge points as it does."""
    effect = edge.effect
    if edge.basis is Basis.DATA:
        others = [name for arc in edge.witnesses for name in arc if name != effect]
        if not others:
            return "the data point it this way"
        return f"it meets {others[0]} → {effect} in a pattern that only two causes make"
    if edge.basis is Basis.IMPLIED:
        grounds = listing(f"{tail} → {head}" for tail, head in edge.witnesses)
        return f"the other way would not fit with {grounds or 'what is known to come first'}"
    return {
        Basis.TIME: "the order of the steps fixes the direction",
        Basis.EXPERT: "the direction is as you told me",
        Basis.ASSUMED: "only an assumption points it this way",
        Basis.OPEN: "nothing says which way it points",
    }[edge.basis]
