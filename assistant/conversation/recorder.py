"""Keeps a transcript's file up to date, a whole turn at a time."""

import contextlib
import os
import sys
from pathlib import Path

from assistant.conversation.transcript import MAX_BYTES, as_text
from assistant.files import write_atomically
from assistant.model.errors import InputError


class Recorder:
    """What could not be written is kept, and goes out with the next turn that can."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._descriptor: int | None = None
        self._backlog = b""

    def claim(self, existing: bool = False) -> None:
        """Opens and locks the file. A new chat never takes one that already has content."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        flags = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
        descriptor = os.open(self.path, flags, 0o600)
        locked = _lock(descriptor)
        if not locked or (os.fstat(descriptor).st_size and not existing):
            os.close(descriptor)
            cause = "already exists" if locked else "is in use by another chat"
            raise InputError(f"{self.path} {cause}; name another file, or resume it")
        self._descriptor = descriptor

    def append(self, lines: list[str]) -> None:
        """Returns once the lines are on the disk; raises OSError if they are not."""
        self._backlog += _encoded(lines)
        if self._descriptor is None:
            self.claim()
        assert self._descriptor is not None
        size = os.fstat(self._descriptor).st_size
        try:
            written = 0
            while written < len(self._backlog):
                written += os.write(self._descriptor, self._backlog[written:])
            os.fsync(self._descriptor)
        except OSError:
            with contextlib.suppress(OSError):
                os.ftruncate(self._descriptor, size)
            raise
        self._backlog = b""

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None


def rewrite(path: Path, lines: list[str]) -> None:
    """Replaces a transcript in one step, unless a chat is writing to it."""
    holder = Recorder(path.resolve())
    try:
        holder.claim(existing=True)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    holder.close()  # Windows replaces no file that is open.
    write_atomically(path, _encoded(lines))


def _lock(descriptor: int) -> bool:
    """False if another chat holds the file. Others can still read it."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # A locked byte cannot be read there, so the one locked lies past any transcript's end.
            os.lseek(descriptor, 2 * MAX_BYTES, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _encoded(lines: list[str]) -> bytes:
    return as_text(lines).encode("utf-8", "replace")
