"""How a job reports progress and learns that it was cancelled."""

from typing import Protocol


class Monitor(Protocol):
    """Called often during long work. It cancels the job by raising CancelledError."""

    def __call__(self, activity: str, done: float = 0, total: float = 0) -> None:
        """`activity` is a few plain words; a `total` of 0 means that the end is not known."""


def unwatched(activity: str, done: float = 0, total: float = 0) -> None:
    """The monitor of a job that nobody watches."""
