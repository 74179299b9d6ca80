"""What is known, or only assumed, about a graph before it is learned."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

Arc = tuple[str, str]


class Basis(StrEnum):
    """What fixes a direction."""

    DATA = "data"
    TIME = "time"
    EXPERT = "expert"
    IMPLIED = "implied"
    ASSUMED = "assumed"
    OPEN = "open"

    @property
    def is_firm(self) -> bool:
        return self not in (Basis.ASSUMED, Basis.OPEN)


class Method(StrEnum):
    ORDER = "order"
    PAPER = "paper"


@dataclass(frozen=True)
class Constraints:
    """Free of contradictions: the dialogue refuses a statement that would make one."""

    before: Mapping[Arc, Basis] = field(default_factory=dict)
    """Firm order (TIME or EXPERT), transitively closed: no path leads from later to earlier."""
    forbidden: frozenset[Arc] = frozenset()
    """Firm: this arc is absent, though its reverse may be there. A removed edge is two of these."""
    required: frozenset[Arc] = frozenset()
    """Firm: this arc is present."""
    randomised: frozenset[str] = frozenset()
    """Firm: nothing causes these, seen or hidden."""
    fixed: frozenset[str] = frozenset()
    """Firm: set by someone or fixed from the start, so nothing in the study causes these."""
    presumed_fixed: frozenset[str] = frozenset()
    """Assumed: these look fixed from the start, so no arrow into one of them is claimed."""
    confounded: frozenset[Arc] = frozenset()
    """Pairs, each sorted, that the expert says share a hidden cause."""
    assumed_rank: Mapping[str, int] = field(default_factory=dict)
    """Each attribute's place in the class stack. It only chooses among graphs that fit about
    equally well, except under the paper's method, where it is never violated."""
    supposed: tuple[Arc, ...] = ()
    """The hypothesis's pairs. Where the ranks cannot all be followed, these come first."""
