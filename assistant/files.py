"""Writes a file whole or not at all, and keeps caches out of other users' reach."""

import os
import secrets
import shutil
import stat
import sys
from pathlib import Path

from assistant.model.errors import InputError


def write_atomically(path: Path, content: bytes, mode: int | None = None) -> None:
    """A symbolic link stays a link. Without `mode`, a file that is there keeps its permissions."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not an ordinary file.")
        _replace(target, content, mode)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def is_private(file: Path | int) -> bool:
    """Whether only this user, or root, can have written a path or an open file. Raises OSError."""
    status = os.stat(file)  # noqa: PTH116
    if sys.platform == "win32":
        return True  # It has no such bits, and a profile's folders are closed to other users.
    open_to_others = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return status.st_uid in (os.geteuid(), 0) and not open_to_others


def private_folder(folder: Path) -> Path:
    """Makes the folder, or closes it to others. Raises OSError if it belongs to someone else."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not is_private(folder):
        folder.chmod(0o700)
    if not is_private(folder):
        raise PermissionError(f"{folder} belongs to another user")
    return folder


def read_private(path: Path) -> bytes:
    """Raises OSError for a file that another user could have written."""
    with path.open("rb") as file:
        if not is_private(file.fileno()):
            raise PermissionError(f"another user could have written {path}")
        return file.read()


def _replace(target: Path, content: bytes, mode: int | None) -> None:
    # Beside the target, because a rename is only atomic within one file system.
    draft = target.with_name(f".ontocause-{secrets.token_hex(6)}.part")
    draft.touch(0o666 if mode is None else mode, exist_ok=False)
    try:
        with draft.open("wb") as file:
            if mode is None and target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
