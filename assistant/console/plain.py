"""The chat line by line: for pipes, screen readers and simple terminals."""

import contextlib
import sys

from assistant.console.output import Progress, show
from assistant.conversation import Conversation
from assistant.model.replies.reply import Line, Tone
from assistant.model.replies.talk import Notice, Topic
from assistant.wording import printable, word
from assistant.wording.results.conclusion import progress

PROMPT = "> "


def run(conversation: Conversation) -> None:
    show(conversation.start(Progress())[-1].lines)
    interactive = sys.stdin.isatty()
    if interactive:
        _offer_line_editing(conversation)
    while (text := _read(interactive)) is not None:
        if not text.strip():
            continue
        try:
            turn = conversation.say(text, Progress())
            show(turn.lines)
            if turn.finished:
                return
            _show_provisional_verdict(conversation)
        except KeyboardInterrupt:
            show(word(Notice(Topic.INTERRUPTED)))


def _read(interactive: bool) -> str | None:
    try:
        text = input(f"\n{PROMPT}" if interactive else "")
    except (EOFError, KeyboardInterrupt):
        return None
    if not interactive:
        show([Line(""), Line(PROMPT + printable(text[:200]))])
    return text


def _show_provisional_verdict(conversation: Conversation) -> None:
    if conversation.view.question and conversation.view.verdict is None:
        conversation.settle(Progress())
        if text := progress(conversation.view):
            show([Line(text, Tone.DETAIL)])


def _offer_line_editing(conversation: Conversation) -> None:
    with contextlib.suppress(ImportError):  # Windows has no readline.
        import readline

        def complete(text: str, index: int) -> str | None:
            return [*conversation.complete(text), None][index]

        readline.set_completer_delims("")
        readline.set_completer(complete)
        readline.parse_and_bind("tab: complete")


def take_leave(conversation: Conversation) -> None:
    if conversation.transcript and conversation.transcript.exists():
        show(word(Notice(Topic.RECORDED, text=str(conversation.transcript))), sys.stderr)
