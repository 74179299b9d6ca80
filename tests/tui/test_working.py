"""While the conversation is busy, and when it ends."""

import pytest

from assistant import tui
from assistant.model.errors import CancelledError, InputError
from assistant.tui.app import ChatApp
from tests.tui.scenes import JUDGING, Scripted, calm, chatting, screen_text, type_fast, until


async def test_progress_shows_and_typed_lines_wait_but_an_unseen_question_gets_no_key():
    chat = Scripted(JUDGING)
    async with chatting(chat) as pilot:
        type_fast(pilot, "wait\rone\r", "f2")
        type_fast(pilot, "two\r")
        await until(lambda: "40%" in screen_text(pilot.app))
        await until(lambda: "2 lines waiting" in screen_text(pilot.app))
        chat.release.set()
        await calm(pilot)
    assert chat.heard == ["wait", "one", "two"]


async def test_escape_cancels_the_work_and_leaves_waiting_lines_in_the_history():
    chat = Scripted()
    async with chatting(chat) as pilot:
        type_fast(pilot, "wait\rkeep\r")
        await until(lambda: chat.heard)
        await pilot.press("escape")
        await calm(pilot)
        assert chat.heard == ["wait"]
        assert "Stopped." in screen_text(pilot.app)
        assert "1 waiting line not sent" in screen_text(pilot.app)
        type_fast(pilot, "", "up", "enter")
        await calm(pilot)
    assert chat.heard == ["wait", "keep"]


async def test_settling_gives_way_to_the_next_sentence_and_then_fills_in_the_verdict():
    class Slow(Scripted):
        def settle(self, monitor):
            if self.heard == ["one"]:
                self.heard.append("settling")
                self.work(monitor)
            elif self.heard:
                self.view = JUDGING

    chat = Slow()
    async with chatting(chat) as pilot:
        type_fast(pilot, "one\r")
        await until(lambda: "settling" in chat.heard)
        type_fast(pilot, "two\r")
        await calm(pilot)
        assert "Verdict so far: supported" in screen_text(pilot.app)


async def test_a_fault_while_settling_leaves_the_chat_alive():
    class Faulty(Scripted):
        def settle(self, monitor):
            raise ZeroDivisionError

    async with chatting(Faulty()) as pilot:
        type_fast(pilot, "one\r")
        await calm(pilot)
        assert "Heard one." in screen_text(pilot.app)


@pytest.mark.parametrize("keys", [("quit\r",), ("wait\r", "ctrl+q"), ("x", "ctrl+c", "ctrl+c")])
async def test_leaving_closes_the_conversation(keys):
    chat = Scripted()
    async with chatting(chat) as pilot:
        type_fast(pilot, *keys)
        await until(lambda: pilot.app.return_code == 0)
    assert chat.closed


async def test_escape_stops_the_loading():
    class Loading(Scripted):
        def start(self, monitor):
            self.work(monitor)

    app = ChatApp(Loading)
    async with app.run_test() as pilot:
        await until(lambda: "Learning the graph" in screen_text(app))
        type_fast(pilot, "", "escape")
        await until(lambda: app.return_value)
    assert isinstance(app.return_value, CancelledError)


def test_an_error_from_opening_is_raised_once_the_app_has_gone(monkeypatch):
    def open_conversation():
        raise InputError("data.ttl, line 3: cut short")

    run = ChatApp.run
    monkeypatch.setattr(ChatApp, "run", lambda app: run(app, headless=True))
    with pytest.raises(InputError, match="line 3"):
        tui.run(open_conversation)
