"""The user's own transcripts, under their state directory."""

import contextlib
import hashlib
import os
import secrets
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path

from platformdirs import user_state_path

from assistant.conversation import transcript
from assistant.conversation.locations import resolved
from assistant.conversation.transcript import Transcript
from assistant.dialogue.history import DECISIONS
from assistant.files import is_private, private_folder
from assistant.model.errors import InputError
from assistant.model.source import is_url

_RECENT = 20
"""How many of the latest chats are looked through for one to offer."""


def folder() -> Path:
    return user_state_path("ontocause") / "transcripts"


def new_path() -> Path:
    with contextlib.suppress(OSError):  # The recorder reports it, and the chat goes on.
        private_folder(folder())
    return folder() / f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}.chat"


def remember(path: Path) -> None:
    """Notes where a transcript is kept, if elsewhere, so that `resume` finds it."""
    if path.resolve() not in _all():
        with contextlib.suppress(OSError):
            new_path().with_suffix(".path").write_bytes(os.fsencode(path.resolve()))


def note_endpoints(locations: Iterable[str]) -> None:
    """The user named these, so a transcript may name them again."""
    for url in filter(is_url, locations):
        with contextlib.suppress(OSError):
            private_folder(_mark(url).parent)
            _mark(url).touch(0o600)


def may_contact(url: str, path: Path) -> bool:
    """Whether this user has named the endpoint, or their own chat wrote the transcript."""
    written_here = path.resolve().parent == folder().resolve()
    try:
        return is_private(folder() if written_here else _mark(url))
    except OSError:
        return False


def _mark(url: str) -> Path:
    digest = hashlib.sha256(url.encode(errors="replace")).hexdigest()
    return folder().with_name("endpoints") / digest


def latest() -> Path:
    """The last chat in which something was decided, or failing that the last of all."""
    worked_in = (path for path, chat in _recent() if _has_decisions(chat))
    path = next(worked_in, None) or next(iter(_all()), None)
    if path is None:
        raise InputError(f"there is no chat to resume in {folder()}")
    return path


def unfinished(locations: list[str]) -> Path | None:
    """The last chat on these sources, if it stopped at a question."""
    for path, chat in _recent():
        same = [resolved(each.location, path.parent) for each in chat.sources] == locations
        if same and _has_decisions(chat):
            return path if chat.records[-1].question else None
    return None


def _has_decisions(chat: Transcript) -> bool:
    return any(act.verb in DECISIONS for record in chat.records for act in record.acts)


def _recent() -> Iterator[tuple[Path, Transcript]]:
    for path in islice(_all(), _RECENT):
        try:
            chat = transcript.read(path)
        except InputError:
            continue
        yield path, chat


def _all() -> list[Path]:
    """The last written first."""
    elsewhere = (Path(os.fsdecode(each.read_bytes())) for each in folder().glob("*.path"))
    paths = {each.resolve() for each in (*folder().glob("*.chat"), *elsewhere) if each.is_file()}
    return sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True)
