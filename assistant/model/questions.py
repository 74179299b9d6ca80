"""What the assistant is waiting to hear."""

from dataclasses import dataclass
from enum import StrEnum


class Asking(StrEnum):
    CONFIRM = "confirm"
    FIXED = "fixed"
    """Which attributes were set, or fixed from the start?"""
    PLACE = "place"
    JUDGE = "judge"
    CLARIFY = "clarify"


@dataclass(frozen=True)
class Question:
    kind: Asking
    names: tuple[str, ...] = ()
    """For an edge: from and to, as drawn."""
    options: int = 0
    """For a clarification: how many numbered readings are on offer; 0 for yes or no."""
