"""The user's own transcripts, under their state directory."""

import contextlib
import secrets
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path

from platformdirs import user_state_path

from assistant.conversation import transcript
from assistant.conversation.locations import resolved
from assistant.conversation.transcript import Transcript
from assistant.dialogue.history import DECISIONS
from assistant.model.errors import InputError

_RECENT = 20
"""How many of the latest chats are looked through for one to offer."""


def folder() -> Path:
    return user_state_path("ontocause") / "transcripts"


def new_path() -> Path:
    with contextlib.suppress(OSError):  # The recorder reports it, and the chat goes on.
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder() / f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}.chat"


def remember(path: Path) -> None:
    """Links a transcript that is kept elsewhere, so that `resume` finds it."""
    if not is_own(path):
        with contextlib.suppress(OSError):
            new_path().symlink_to(path.resolve())


def is_own(path: Path) -> bool:
    return path.parent == folder() or path.resolve() in _all()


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
    paths = {each.resolve() for each in folder().glob("*.chat") if each.is_file()}
    return sorted(paths, key=lambda path: path.stat().st_mtime_ns, reverse=True)
