"""From a transcript's file to an engine on the same sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from assistant.conversation import archive, locations, transcript
from assistant.conversation.engine import Engine, Setup
from assistant.conversation.transcript import Transcript
from assistant.model.progress import Monitor
from assistant.model.source import Fingerprint
from assistant.model.talk import Notice, Topic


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
                self.engine.workshop.fingerprints,
                recorded_sources(self.engine, self.path),
                strict=True,
            )
        ]

    def source_news(self) -> Iterator[Notice]:
        known = {each.digest: each.location for each in self.chat.sources}
        for now in self.sources:
            if now.digest not in known and "" not in known:
                yield Notice(Topic.SOURCE_CHANGED, (now.location,))
            elif known.get(now.digest, now.location) != now.location:
                yield Notice(Topic.SOURCE_MOVED, (known[now.digest],), now.location)


def reopen(path: Path, sources: Sequence[str], monitor: Monitor) -> Reopened:
    """`sources`, if there are any, stand in for those that the transcript names."""
    chat = transcript.read(path)
    trusted = archive.is_own(path)
    found = [locations.resolved(each, Path()) for each in sources] or [
        locations.located(each.location, path, trusted) for each in chat.sources
    ]
    return Reopened(
        path, chat, Engine(Setup(found, chat.method, chat.threshold, chat.graph), monitor)
    )


def recorded_sources(engine: Engine, path: Path) -> list[Fingerprint]:
    return [
        Fingerprint(locations.as_recorded(each.location, path), each.digest)
        for each in engine.workshop.fingerprints
    ]
