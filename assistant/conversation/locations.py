"""Where a source is: as the expert names it, as a transcript records it, and after a move."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from assistant.model.errors import InputError

EXAMPLE = "example:"
PYTHON = "python:"
"""Marks a graph that was passed in memory."""


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def is_path(location: str) -> bool:
    return not (is_url(location) or location.startswith((EXAMPLE, PYTHON)))


def resolved(location: str, base: Path) -> str:
    return os.path.normpath(base.resolve() / location) if is_path(location) else location


def as_recorded(location: str, transcript: Path) -> str:
    """Relative for a source in or near the transcript's folder, so that they can move together."""
    if not is_path(location):
        return location
    folder = transcript.parent.resolve()
    location = resolved(location, Path())
    relative = Path(os.path.relpath(location, folder))
    near = relative.parts.count("..") <= 1 and len(folder.parts) > 2
    return relative.as_posix() if near else location


def located(location: str, transcript: Path, trusted: bool) -> str:
    """Where a recorded source is now: where it was, or by its name in a likely folder."""
    if is_url(location) and not trusted and not _is_on_this_machine(location):
        raise InputError(
            f"{transcript} reads the endpoint {location}. It is not a chat of yours, so nothing "
            f"was sent there; to allow it, add --source {location}"
        )
    if location.startswith(PYTHON):
        raise InputError(f"{transcript} read a graph from Python; name its file with --source")
    if not is_path(location):
        return location
    recorded = Path(resolved(location, transcript.parent))
    for place in (recorded, transcript.parent / recorded.name, Path(recorded.name)):
        if os.path.exists(place):  # noqa: PTH110 (Path.exists raises on an impossible name)
            return str(place.absolute())
    raise InputError(
        f"{transcript} reads {recorded}, which is missing; say where it is now with --source"
    )


def _is_on_this_machine(url: str) -> bool:
    try:
        return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
    except ValueError:
        return False
