"""Plays a transcript again and compares."""

import difflib
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from assistant.conversation.desks import RehearsalDesk
from assistant.conversation.engine import Engine, spell_question
from assistant.conversation.facts import checked
from assistant.conversation.recorder import rewrite
from assistant.conversation.reopening import reopen
from assistant.conversation.transcript import Record, Transcript
from assistant.model.progress import Monitor, unwatched


@dataclass(frozen=True)
class Replay:
    path: Path
    recorded: Transcript
    played: Transcript

    def differences(self) -> list[str]:
        """A unified diff. What a person left out of a transcript is not compared."""
        old = self.recorded
        sources = self.played.sources if all(each.digest for each in old.sources) else old.sources
        moved_only = [each.digest for each in sources] == [each.digest for each in old.sources]
        played = self.played.records[len(self.played.records) - len(old.records) :]
        comparable = replace(
            old,
            sources=old.sources if moved_only else sources,
            records=[_as_full_as(was, now) for was, now in zip(old.records, played, strict=True)],
        )
        labels = f"{self.path} (recorded)", f"{self.path} (now)"
        return list(difflib.unified_diff(old.lines(), comparable.lines(), *labels, lineterm=""))

    def accept(self) -> None:
        rewrite(self.path, self.played.lines())


def replay(path: Path, sources: Sequence[str] = (), monitor: Monitor = unwatched) -> Replay:
    reopened = reopen(path, sources, monitor)
    chat, engine = reopened.chat, reopened.engine
    has_opening = bool(chat.records) and chat.records[0].typed is None
    records: list[Record] = []
    previous = Record()
    with tempfile.TemporaryDirectory(prefix="ontocause-") as scratch:
        for old in chat.records if has_opening else [Record(), *chat.records]:
            if old.typed is None:
                new = engine.opening().record
            else:
                # "Yes" to a question that is not asked this time keeps the subject it had.
                astray = previous.reply and previous.question != spell_question(
                    engine.state.question
                )
                desk = RehearsalDesk(old.acts, Path(scratch))
                new = engine.play(old.typed, desk, monitor, old.acts if astray else ()).record
            facts = _facts(old, new, engine, monitor)
            records.append(replace(new, typed=old.typed, facts=facts, comments=old.comments))
            previous = old
    return Replay(
        path, chat, replace(chat, sources=reopened.sources, read=reopened.read, records=records)
    )


def _facts(old: Record, new: Record, engine: Engine, monitor: Monitor) -> list[str]:
    """The recorded facts as they now stand, then any others that the turn states."""
    rechecked = [checked(fact, engine.study(monitor, with_confidence=False)) for fact in old.facts]
    return rechecked + [fact for fact in new.facts if fact not in rechecked]


def _as_full_as(old: Record, new: Record) -> Record:
    if old.reply:
        return new
    return replace(
        new,
        acts=new.acts if old.acts else [],
        reply=[],
        question=new.question if old.question else "",
        facts=new.facts[: len(old.facts)],
    )
