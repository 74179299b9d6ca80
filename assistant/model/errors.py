"""Failures that the expert is told about."""


class InputError(Exception):
    """Input that cannot be used. The message names the file, the line if any, and the cause."""


class CancelledError(Exception):
    """The expert stopped a job."""
