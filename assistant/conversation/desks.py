"""Where a chat's exports go: to the files named, or nowhere near them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from assistant import export
from assistant.conversation.locations import user_path
from assistant.dialogue.machine import EXPORT_FAILED, FILE_EXISTS
from assistant.model.acts import Act, Verb
from assistant.model.errors import InputError
from assistant.model.study import Study


class Desk(Protocol):
    def would_overwrite(self, path: str) -> bool: ...

    def write(self, study: Study, path: str) -> None: ...


@dataclass(frozen=True)
class RealDesk:
    sources: tuple[Path, ...]
    transcript: Path | None = None

    def would_overwrite(self, path: str) -> bool:
        target = user_path(path)
        if not os.path.exists(target):  # noqa: PTH110 (Path.exists raises on an impossible name)
            return False
        if any(each.exists() and target.samefile(each) for each in self.sources):
            raise InputError(f"{path} is a source of this study, which is never overwritten")
        if self.transcript and self.transcript.exists() and target.samefile(self.transcript):
            raise InputError(f"{path} is this chat's transcript")
        return True

    def write(self, study: Study, path: str) -> None:
        self.would_overwrite(path)
        export.write(study, user_path(path), self.transcript)


@dataclass(frozen=True)
class RehearsalDesk:
    """Answers as the file system did when the turn was recorded; writes only under `scratch`."""

    recorded: Sequence[Act] = ()
    scratch: Path | None = None

    def would_overwrite(self, path: str) -> bool:
        for act in self.recorded:
            if act.verb is Verb.EXPORT and act.file == path and act.values:
                if act.values[0] == EXPORT_FAILED:
                    raise InputError(act.values[-1])
                return act.values[0] == FILE_EXISTS
        return False

    def write(self, study: Study, path: str) -> None:
        if self.scratch:
            export.write(study, self.scratch / f"export{Path(path).suffix}")
