"""Writes a file whole or not at all."""

import os
import secrets
import shutil
from pathlib import Path

from assistant.model.errors import InputError


def write_atomically(path: Path, content: bytes) -> None:
    """A file that is there keeps its permissions, and a symbolic link stays a link."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not an ordinary file.")
        _replace(target, content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _replace(target: Path, content: bytes) -> None:
    # Beside the target, because a rename is only atomic within one file system.
    draft = target.with_name(f".ontocause-{secrets.token_hex(6)}.part")
    file = draft.open("xb")
    try:
        with file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
