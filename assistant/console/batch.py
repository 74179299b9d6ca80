"""The commands that ask nothing back: ask, replay and export."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from assistant.console.output import Progress, show
from assistant.conversation import Conversation
from assistant.conversation.desks import RealDesk
from assistant.conversation.engine import worded
from assistant.conversation.reopening import reopen
from assistant.conversation.replay import replay
from assistant.conversation.script import run_script
from assistant.export.summary import study_object
from assistant.model.replies.reply import Line, Tone
from assistant.model.replies.talk import Notice, Summary, Topic
from assistant.wording import printable, word


def ask(
    conversation: Conversation, sentences: Sequence[str], exports: Sequence[str], as_json: bool
) -> None:
    """With `as_json`, standard output holds the study and nothing else."""
    progress = Progress()
    show(conversation.start(progress, attended=False)[-1].answers, sys.stderr)
    for turn in run_script(conversation, sentences, progress):
        show(turn.answers, sys.stderr if as_json else sys.stdout)
    study = conversation.study(progress, as_json)
    report = conversation.engine.full_study(progress) if exports else study
    for path in exports:
        conversation.desk.write(report, path)
    if as_json:
        print(json.dumps(study_object(study)))
    else:
        show(word(Summary(study)))


def replay_all(paths: Sequence[Path], sources: Sequence[str], update: bool) -> bool:
    """Whether all of them played as recorded, or have been updated."""
    all_same = True
    for path in paths:
        replayed = replay(path, sources, Progress())
        differences = replayed.differences()
        show(Line(printable(line), Tone.CODE) for line in differences)
        if update:
            replayed.accept()
        outcome = Topic.REPLAY_UPDATED if update else Topic.REPLAY_DIFFERS
        show(word(Notice(outcome if differences else Topic.REPLAY_SAME, text=str(path))))
        all_same &= update or not differences
    return all_same


def export(transcript: Path, target: str, sources: Sequence[str]) -> None:
    progress = Progress()
    reopened = reopen(transcript, sources, progress)
    engine = reopened.engine
    engine.catch_up(reopened.chat.records, progress)
    show(worded(reopened.source_news()), sys.stderr)
    RealDesk(engine.shelf.files, transcript).write(engine.full_study(progress), target)
    show(word(Notice(Topic.EXPORTED, text=target)))
