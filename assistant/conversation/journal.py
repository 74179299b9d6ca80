"""A live chat's transcript: what has been said, and the file that it is kept in."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from assistant.conversation import archive, locations
from assistant.conversation.recorder import Recorder, rewrite
from assistant.conversation.transcript import Record, Transcript, read_lines
from assistant.model.errors import InputError
from assistant.model.replies.talk import Notice, Topic
from assistant.model.source import Fingerprint


class Journal:
    """Trouble with the file never stops the chat: each method returns what to tell the expert."""

    def __init__(self, chat: Transcript, path: Path) -> None:
        self.chat = chat
        self._recorder = Recorder(path)
        self._remembered = False

    @property
    def path(self) -> Path:
        return self._recorder.path

    def start(self) -> list[Notice]:
        """Raises InputError rather than write over another transcript."""
        return self._write(self.chat.lines())

    def carry_on(self, sources: list[Fingerprint], read: dict[str, Fingerprint]) -> list[Notice]:
        """Takes up an existing file, or a copy of it if another chat still holds it."""
        chat = self.chat
        changed = (sources, read) != (chat.sources, chat.read)
        chat.sources, chat.read = sources, read
        try:
            if changed or not chat.appendable:
                rewrite(self.path, chat.lines())
            self._recorder.claim(existing=True)
        except (InputError, OSError):
            original, copy = self.path, archive.new_path()
            self._relocate(Recorder(copy))
            return [Notice(Topic.IN_USE, (str(original),), str(copy)), *self.start()]
        return self._write([])

    def add(self, record: Record, read: Mapping[str, Fingerprint]) -> list[Notice]:
        """`read` has the files read so far, by their names as typed."""
        new = {
            typed: locations.as_recorded(each, self.path)
            for typed, each in read.items()
            if typed not in self.chat.read
        }
        self.chat.read |= new
        self.chat.records.append(record)
        return self._write([*read_lines(new), *record.lines()])

    def move(self, path: Path) -> Iterator[Notice]:
        recorder = Recorder(path)
        try:
            recorder.claim()
        except (InputError, OSError, ValueError) as error:
            yield Notice(Topic.FAILED, text=_cause(error, path))
            return
        self._relocate(recorder)
        yield from self.start() or [Notice(Topic.SAVED, text=str(path))]

    def close(self) -> None:
        self._recorder.close()

    def _relocate(self, recorder: Recorder) -> None:
        def seen_from_there(source: Fingerprint) -> Fingerprint:
            location = locations.resolved(source.location, self.path.parent)
            return locations.as_recorded(replace(source, location=location), recorder.path)

        self.chat.sources = [seen_from_there(each) for each in self.chat.sources]
        self.chat.read = {typed: seen_from_there(each) for typed, each in self.chat.read.items()}
        self.close()
        self._recorder, self._remembered = recorder, False

    def _write(self, lines: list[str]) -> list[Notice]:
        try:
            self._recorder.append(lines)
        except OSError as error:
            return [Notice(Topic.NOT_SAVED, text=_cause(error, self.path))]
        if not self._remembered:
            archive.remember(self.path)
            self._remembered = True
        return []


def _cause(error: Exception, path: Path) -> str:
    return f"{path}: {error.strerror}" if isinstance(error, OSError) else str(error)
