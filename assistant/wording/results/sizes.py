"""Effect sizes, correlations and directions in words."""

from assistant.model.constraints import Basis
from assistant.model.graph import Direction, Edge, Ground
from assistant.model.replies.explanations import Value
from assistant.model.replies.findings import EffectSize, Stratum
from assistant.wording.phrases import counted, listing, number

_GROUNDS = {
    Ground.TIME: "{cause} comes earlier in time than {effect}",
    Ground.LATER: "{effect} is taken {steps} after {cause}",
    Ground.ORDER: "you said that {cause} comes before {effect}",
    Ground.RANDOMISED: "you said that {cause} was randomised",
    Ground.SET: "you said that {cause} was set, or fixed from the start",
    Ground.FORMULA: "{effect} is worked out from {cause}",
    Ground.DESIGN: (
        "the values of {cause} occur equally often with each value of {names}, so someone set them"
    ),
    Ground.LADDER: (
        "{cause} takes only a few values, as settings do, and is unrelated to {names}, which goes "
        "with {effect}"
    ),
    Ground.PAST: (
        "{cause} foretells {effect} {steps} later, beyond what the past of {effect} does"
    ),
    Ground.WITNESS: (
        "{names} goes with {effect} but not with {cause}, which it would if {effect} were the cause"
    ),
    Ground.RELAY: "{names} comes before {cause}, and goes with {effect} only through it",
    Ground.COLLIDER: (
        "{cause} and {names} meet at {effect} in a pattern that only separate causes make, and the "
        "graph as a whole fits the data"
    ),
    Ground.IMPLIED: (
        "the other way would not agree with the arrows at {names}, and the graph as a whole fits "
        "the data"
    ),
    Ground.CHAIN: "established arrows lead from {cause} through {names} to {effect}",
}
_IMPERSONAL = {
    Ground.ORDER: "{cause} was known to come before {effect}",
    Ground.RANDOMISED: "{cause} was randomised",
    Ground.SET: "{cause} was set, or fixed from the start",
}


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
    unit = "percentage points" if is_share or measure == "%" else measure
    return f"{_change(value, is_share, signed)} {unit}".rstrip()


def interval(low: float, high: float, is_share: bool, signed: bool = True) -> str:
    bounds = (low, high) if signed else sorted((abs(low), abs(high)))
    return "95% interval " + " to ".join(_change(each, is_share, signed) for each in bounds)


def outcome(name: str, level: str | None) -> str:
    return name if level is None else f"the chance that {name} is {level}"


def span(size: EffectSize) -> str:
    return f"from {value_of(size.start)} to {value_of(size.end, size.cause_measure)}"


def percent_change(factor: float, signed: bool = True) -> str:
    change = 100 * (factor - 1)
    sign = "" if not signed or change == 0 else "+" if change > 0 else "-"
    return f"{sign}{number(float(f'{abs(change):.{2 if abs(change) < 100 else 3}g}'))}%"


def change_of(cause: str, size: EffectSize) -> str:
    is_doubled = size.log_cause and isinstance(size.start, float) and size.end == 2 * size.start
    if is_doubled and size.slope:  # on a straight line, every doubling does the same
        return f"doubling {cause}"
    return f"changing {cause} {span(size)}"


def stratum(where: Stratum) -> str:
    relation = "" if isinstance(where.value, str) else "above " if where.above else "at most "
    return f"where {where.name} is {relation}{value_of(where.value)}"


def extent(size: EffectSize, signed: bool = True) -> str:
    """The change with its interval; in percent where the effect is analysed as logs."""
    doubt = "" if size.is_clear else ", which includes no change"
    if size.ratio:
        value, *ends = size.ratio
        ends = ends if signed else sorted(ends, key=lambda each: abs(each - 1))
        bounds = " to ".join(percent_change(each, signed) for each in ends)
        return f"{percent_change(value, signed)} (95% interval {bounds}{doubt})"
    is_share = size.level is not None
    by = amount(size.value, is_share, size.effect_measure, signed)
    return f"{by} ({interval(size.low, size.high, is_share, signed)}{doubt})"


def intervention(cause: str, effect: str, size: EffectSize) -> str:
    verb = "moves" if not size.is_clear else "raises" if size.value > 0 else "lowers"
    where = f", {stratum(size.within)}" if size.within else ""
    by = extent(size, signed=not size.is_clear)
    return f"{change_of(cause, size)} {verb} {outcome(effect, size.level)} by {by}{where}"


def largest(cause: str, effect: str, size: EffectSize) -> str:
    """The ends of an interval that includes no change."""
    if size.ratio:
        down, up = (percent_change(each, signed=False) for each in size.ratio[1:])
    else:
        is_share, measure = size.level is not None, size.effect_measure
        down, up = (amount(each, is_share, measure, False) for each in (size.low, size.high))
    change, what = change_of(cause, size), outcome(effect, size.level)
    return f"{change} lowers {what} by more than {down}, or raises it by more than {up}"


def correlation(value: float) -> str:
    return f"correlation {round(value, 2) + 0.0:.2f}"


def grounds(direction: Direction, methods: bool = False) -> str:
    """The evidence for a direction; for a methods section, without "you"."""
    words = {
        "cause": direction.cause,
        "effect": direction.effect,
        "names": listing(direction.names, most=4),
        "steps": counted(direction.lag, "step"),
    }
    text = (_IMPERSONAL if methods else {}).get(direction.ground, _GROUNDS[direction.ground])
    if direction.ground in (Ground.COLLIDER, Ground.IMPLIED, Ground.CHAIN) and not direction.names:
        text = "the graph fits the data, and would not with this arrow turned round"
    if direction.ground is Ground.DESIGN and not direction.names:
        text = "each value of {cause} occurs equally often, so someone set them"
    return text.format(**words)


def what_fixed(edge: Edge) -> str:
    """Why an edge points as it does."""
    if edge.direction:
        return grounds(edge.direction)
    if edge.basis is Basis.DATA:
        others = [name for arc in edge.witnesses for name in arc if name != edge.effect]
        if not others:
            return "the data point it this way"
        return f"it meets {others[0]} → {edge.effect} in a pattern that only two causes make"
    if edge.basis is Basis.IMPLIED:
        arcs = listing(f"{tail} → {head}" for tail, head in edge.witnesses)
        return f"the other way would not fit with {arcs or 'what is known to come first'}"
    return {
        Basis.TIME: "the order of the steps fixes the direction",
        Basis.EXPERT: "the direction is as you told me",
        Basis.ASSUMED: "only an assumption points it this way",
        Basis.OPEN: "nothing establishes which way it points",
    }[edge.basis]
