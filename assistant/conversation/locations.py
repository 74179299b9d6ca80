"""Where a source is: as the expert names it, as a transcript records it, and after a move."""

import os
from dataclasses import replace
from pathlib import Path, PurePath

from assistant.model.errors import InputError
from assistant.model.source import Fingerprint, is_url

EXAMPLE = "example:"
PYTHON = "python:"
"""Marks a graph that was passed in memory."""


def is_path(location: str) -> bool:
    return not (is_url(location) or location.startswith((EXAMPLE, PYTHON)))


def resolved(location: str, base: Path) -> str:
    return os.path.normpath(base.resolve() / location) if is_path(location) else location


def as_recorded(source: Fingerprint, transcript: Path) -> Fingerprint:
    """Relative for a source in or near the transcript's folder, so that they can move together."""
    if not is_path(source.location):
        return source
    folder, path = transcript.parent.resolve(), Path(resolved(source.location, Path()))
    return replace(source, location=_seen_from(folder, path))


def _seen_from(folder: PurePath, path: PurePath) -> str:
    if len(folder.parts) > 2:
        for base, prefix in (folder, ""), (folder.parent, "../"):
            if path.is_relative_to(base):
                return prefix + path.relative_to(base).as_posix()
    return str(path)


def located(location: str, transcript: Path) -> str:
    """Where a recorded source is now: where it was, or by its name in a likely folder."""
    if location.startswith(PYTHON):
        raise InputError(f"{transcript} read data from Python; name its file with --source")
    if not is_path(location):
        return location
    recorded = Path(resolved(location, transcript.parent))
    for place in (recorded, transcript.parent / recorded.name, Path(recorded.name)):
        if os.path.exists(place):  # noqa: PTH110 (Path.exists raises on an impossible name)
            return str(place.absolute())
    raise InputError(
        f"{transcript} reads {recorded}, which is missing; say where it is now with --source"
    )


def user_path(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path.expanduser raises on ~stranger)
