"""Generated knowledge bases whose causal truth is known."""

from numpy.random import RandomState

from assistant.examples.bakery import BAKERY
from assistant.examples.example import Example
from assistant.examples.films import FILMS
from assistant.examples.process import PROCESS
from assistant.model.errors import InputError

__all__ = ["EXAMPLES", "MOST_UNITS", "NAMES", "Example", "generate"]

EXAMPLES: dict[str, Example] = {"process": PROCESS, "films": FILMS, "bakery": BAKERY}
NAMES: tuple[str, ...] = tuple(EXAMPLES)
MOST_UNITS = 2_000_000
_SEEDS = 2**32


def generate(name: str, size: int | None = None, seed: int = 0) -> bytes:
    """The example as Turtle, with `size` units."""
    if name not in EXAMPLES:
        raise InputError(f"There is no example called {name!r}. Choose from {', '.join(NAMES)}.")
    example = EXAMPLES[name]
    size = example.size if size is None else size
    if not 1 <= size <= MOST_UNITS:
        raise InputError(f"The size of an example runs from 1 to {MOST_UNITS:,}, not {size:,}.")
    if not 0 <= seed < _SEEDS:
        raise InputError(f"The seed of an example runs from 0 to {_SEEDS - 1}, not {seed}.")
    # Transcripts record an example's hash, and only RandomState's stream is frozen across
    # releases of NumPy.
    return b"".join(piece.encode() for piece in example.write(RandomState(seed), size))
