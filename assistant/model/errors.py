"""Failures that the expert is told about."""

import os


class InputError(Exception):
    """Input that cannot be used. The message names the file, the line if any, and the cause."""


class CancelledError(Exception):
    """The expert stopped a job."""


def internal_fault(error: Exception) -> str:
    """An unexpected error in a few words. A developer sets ONTOCAUSE_DEBUG to have it raised."""
    if os.environ.get("ONTOCAUSE_DEBUG"):
        raise error
    return f"{type(error).__name__}: {error}"
