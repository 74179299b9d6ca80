"""The full-screen front end."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from assistant.tui.app import ChatApp
from assistant.tui.terminal import read_keys_in_the_locale
from assistant.wording.glyphs import terminal_is_utf8

if TYPE_CHECKING:
    from assistant.conversation import Conversation

__all__ = ["run"]


def run(open_conversation: Callable[[], "Conversation"]) -> None:
    """Draws the screen, then opens the conversation in a thread and chats until the expert leaves.

    An error from opening it, such as InputError, is raised once the screen has been restored.
    """
    read_keys_in_the_locale()
    # The screen waits this long for a busy worker at every write; the default makes typing lag.
    sys.setswitchinterval(0.001)
    app = ChatApp(open_conversation, unicode=terminal_is_utf8())
    try:
        error = app.run()
    finally:
        app.worker.stop()
    if error:
        raise error
    if app.return_code:
        raise SystemExit(app.return_code)
