"""Keeps what is slow to compile, so that it is done once for each installation."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from assistant.files import private_folder, read_private, write_atomically
from assistant.model.errors import InputError

_BESIDE_THE_CODE = Path(__file__).with_name("__pycache__")
_DIGEST = hashlib.sha256().digest_size


def compiled_once(
    name: str, sources: Iterable[Path], version: str, build: Callable[[], bytes]
) -> bytes:
    """What `build` gives. It runs again if a source or the version changes, or after damage.

    What is kept gets run, so a file that another user could have written counts as damaged.
    """
    key = hashlib.sha256(b"".join(map(Path.read_bytes, sources)) + version.encode()).digest()
    for folder in _folders():
        with suppress(OSError):
            stored = read_private(folder / name)
            if hashlib.sha256(key + stored[_DIGEST:]).digest() == stored[:_DIGEST]:
                return stored[_DIGEST:]
    content = build()
    for folder in _folders():
        with suppress(OSError, InputError):
            (folder / name).unlink(missing_ok=True)  # A planted link must not be written through.
            write_atomically(folder / name, hashlib.sha256(key + content).digest() + content, 0o644)
            break
    return content


def _folders() -> Iterator[Path]:
    """The user's cache serves where the package's folder is read-only."""
    with suppress(OSError):
        _BESIDE_THE_CODE.mkdir(exist_ok=True)
    yield _BESIDE_THE_CODE
    from platformdirs import user_cache_path

    with suppress(OSError):
        yield private_folder(user_cache_path("ontocause-compiled"))
