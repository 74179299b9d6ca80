"""Runs the conversation in a thread of its own, one sentence at a time."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.message import Message

from assistant.model.errors import CancelledError
from assistant.model.view import Turn, View
from assistant.wording import screen

if TYPE_CHECKING:
    from assistant.conversation import Conversation

_SECONDS_TO_STOP = 2


@dataclass
class Opened(Message):
    turns: tuple[Turn, ...]
    view: View


@dataclass
class Heard(Message):
    """Work on a sentence has begun."""

    text: str


@dataclass
class Answered(Message):
    turn: Turn
    view: View


@dataclass
class Settled(Message):
    view: View


@dataclass
class Failed(Message):
    error: Exception


@dataclass(frozen=True)
class Activity:
    activity: str = screen.WORKING
    done: float = 0
    total: float = 0


class Worker:
    """Sentences wait their turn. Between them it settles the view, until the next one comes."""

    def __init__(
        self, open_conversation: Callable[[], "Conversation"], post: Callable[[Message], object]
    ) -> None:
        self.progress = Activity()
        self._open = open_conversation
        self._post = post
        self._conversation: Conversation | None = None
        self._waiting: deque[str] = deque()
        self._changed = threading.Condition()
        self._cancelled = False
        self._stopping = False
        # A daemon, so that a job which never looks at its monitor cannot hold up the exit.
        self._thread = threading.Thread(target=self._run, name="conversation", daemon=True)

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def start(self) -> None:
        self._thread.start()

    def send(self, text: str) -> None:
        with self._changed:
            self._waiting.append(text)
            self._changed.notify()

    def cancel(self) -> int:
        """Stops the job, and drops the sentences that counted on its result. Says how many."""
        with self._changed:
            self._cancelled = True
            self.progress = Activity(screen.STOPPING)
            unsent = len(self._waiting)
            self._waiting.clear()
        return unsent

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()
        if self._thread.is_alive():
            self._thread.join(_SECONDS_TO_STOP)

    def complete(self, text: str) -> tuple[str, ...]:
        return self._conversation.complete(text) if self._conversation else ()

    def _run(self) -> None:
        try:
            with closing(self._open()) as conversation:
                turns = conversation.start(self._watch)
                self._conversation = conversation
                self._post(Opened(turns, conversation.view))
                self._converse(conversation)
        except Exception as error:
            self._post(Failed(error))

    def _converse(self, conversation: "Conversation") -> None:
        while True:
            if not self._waiting:
                # These figures are only for display. If they cannot be had, the turn that
                # needs the verdict will say why; the chat must not end over them.
                with suppress(Exception):
                    conversation.settle(self._watch_idly)
            self._post(Settled(conversation.view))
            text = self._next()
            if text is None:
                return
            self._post(Heard(text))
            turn = conversation.say(text, self._watch)
            self._post(Answered(turn, conversation.view))
            if turn.finished:
                return

    def _next(self) -> str | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._stopping)
            self._cancelled = False
            self.progress = Activity()
            return None if self._stopping else self._waiting.popleft()

    def _watch(self, activity: str, done: float = 0, total: float = 0) -> None:
        if self._cancelled or self._stopping:
            raise CancelledError
        self.progress = Activity(activity, done, total)

    def _watch_idly(self, activity: str, done: float = 0, total: float = 0) -> None:
        if self._waiting:
            raise CancelledError
        self._watch(activity, done, total)
