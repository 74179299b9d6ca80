"""Numbers, counts and lists as people write them."""

from collections.abc import Iterable


def listing(items: Iterable[str], conjunction: str = "and", most: int = 12) -> str:
    names = list(items)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {conjunction} {names[-1]}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def number(value: float) -> str:
    """Three significant digits or a whole number, with no exponent where people use none."""
    rounded = float(f"{value:.3g}")
    if 1e6 <= abs(rounded) < 1e12:
        return f"{rounded / 1e6:g}M" if abs(rounded) < 1e9 else f"{rounded / 1e9:g}bn"
    if 100 <= abs(rounded) < 1e6:
        return f"{value:.0f}" if abs(value) < 10_000 else f"{value:,.0f}"
    return f"{value + 0.0:.3g}"


def percent(share: float) -> str:
    return f"{share:.0%}"
