"""From a transcript's file to an engine on the same sources."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from assistant.conversation import archive, locations, transcript
from assistant.conversation.engine import Engine
from assistant.conversation.open_sources import Setup
from assistant.conversation.transcript import Transcript
from assistant.model.errors import InputError
from assistant.model.progress import Monitor
from assistant.model.replies.talk import Notice, Topic
from assistant.model.source import Fingerprint, is_url


@dataclass(frozen=True)
class Reopened:
    path: Path
    chat: Transcript
    engine: Engine
    """At the start of the chat."""

    @property
    def sources(self) -> list[Fingerprint]:
        """As they are now, and spelt as in the transcript if they have not moved."""
        spelling = {
            locations.resolved(each.location, self.path.parent): each.location
            for each in self.chat.sources
        }
        return [
            Fingerprint(spelling.get(each.location) or now.location, each.digest)
            for each, now in zip(
                self.engine.shelf.first.loaded.fingerprints,
                recorded_sources(self.engine, self.path),
                strict=True,
            )
        ]

    @property
    def read(self) -> dict[str, Fingerprint]:
        """The files read in mid-chat, as they are now."""
        now = self.engine.shelf.read
        return self.chat.read | {key: locations.as_recorded(now[key], self.path) for key in now}

    def source_news(self) -> Iterator[Notice]:
        chat = self.chat
        known = {each.digest: each.location for each in (*chat.sources, *chat.read.values())}
        for now in (*self.sources, *(self.read[typed] for typed in chat.read)):
            if now.digest not in known and "" not in known:
                yield Notice(Topic.SOURCE_CHANGED, (now.location,))
            elif known.get(now.digest, now.location) != now.location:
                yield Notice(Topic.SOURCE_MOVED, (known[now.digest],), now.location)


def reopen(path: Path, sources: Sequence[str], monitor: Monitor) -> Reopened:
    """`sources`, if there are any, stand in for those that the transcript names."""
    chat = transcript.read(path)
    found = [locations.resolved(each, Path()) for each in sources] or [
        _recorded_source(each.location, path) for each in chat.sources
    ]
    setup = Setup(
        found,
        chat.method,
        chat.threshold,
        chat.graph,
        chat.unit,
        partial(_find_read_file, chat, path),
    )
    engine = Engine(setup, monitor)
    archive.note_endpoints(each.location for each in engine.shelf.first.loaded.fingerprints)
    return Reopened(path, chat, engine)


def recorded_sources(engine: Engine, path: Path) -> list[Fingerprint]:
    return [locations.as_recorded(each, path) for each in engine.shelf.first.loaded.fingerprints]


def _recorded_source(location: str, path: Path) -> str:
    if is_url(location) and not archive.may_contact(location, path):
        raise InputError(
            f"{path} reads the endpoint {location}. You have never named it, so nothing was sent "
            f"there; to allow it, add --source {location}"
        )
    return locations.located(location, path)


def _find_read_file(chat: Transcript, path: Path, typed: str) -> str:
    """A file that a person's transcript reads has no recorded place, and lies beside it."""
    if typed in chat.read and locations.is_path(recorded := chat.read[typed].location):
        return locations.located(recorded, path)
    beside = locations.resolved(typed, path.parent)
    return beside if os.path.exists(beside) else typed  # noqa: PTH110
