import pytest
from textual import events

from assistant.model.questions import Asking, Question
from assistant.model.view import View
from assistant.wording.chat.quick_answers import quick_answers
from tests.tui.scenes import JUDGING, Scripted, calm, chatting, screen_text, type_fast, until


@pytest.mark.parametrize(
    "view", [JUDGING, View(question=Question(Asking.CLARIFY, options=3))], ids=["judge", "choose"]
)
async def test_no_first_letter_is_taken_for_an_answer_and_no_key_overtakes_another(view):
    chat = Scripted(view)
    lines = ["keep", "yeast dose causes rise", "no idea", "2019 rate causes x", "?", "r"]
    async with chatting(chat) as pilot:
        type_fast(pilot, "\r".join(lines) + "\r\r \rremovv\be\nhalf")
        await calm(pilot)
        assert chat.heard == [*lines, "remove"]
        assert "› half" in screen_text(pilot.app)


async def test_a_function_key_or_a_click_says_the_sentence_of_its_quick_answer():
    chat = Scripted(JUDGING)
    answers = quick_answers(JUDGING.question)
    async with chatting(chat) as pilot:
        await pilot.press("f3")
        await calm(pilot)
        await pilot.click("Status", offset=(4, 0))
        await calm(pilot)
    assert chat.heard == [answers[1].sentence, answers[0].sentence]


async def test_a_paste_sends_its_whole_lines_and_keeps_the_rest():
    chat = Scripted()
    async with chatting(chat) as pilot:
        type_fast(pilot, "fir")
        pilot.app.post_message(events.Paste("st\r\n\r\nsecond\x1b[2J\rthi"))
        type_fast(pilot, "rd\r")
        await calm(pilot)
    assert chat.heard == ["first", "second [2J", "third"]


async def test_up_and_down_go_through_what_was_said_and_back_to_the_draft():
    chat = Scripted()
    async with chatting(chat) as pilot:
        type_fast(pilot, "one\rtwo\r", "up", "up", "up", "enter")
        type_fast(pilot, "draft", "up", "down", "enter")
        await calm(pilot)
    assert chat.heard == ["one", "two", "one", "draft"]


async def test_tab_completes_what_is_certain_and_then_goes_through_the_choices():
    chat = Scripted()
    async with chatting(chat) as pilot:
        type_fast(pilot, "show d", "tab")
        await until(lambda: " pH · rise " in screen_text(pilot.app))
        type_fast(pilot, "", "tab", "tab", "enter")
        type_fast(pilot, "show y", "tab", "enter")
        await calm(pilot)
    assert chat.heard == ["show dough rise", "show yeast dose"]


async def test_a_faint_completion_is_not_sent_unless_it_is_accepted():
    chat = Scripted()
    async with chatting(chat) as pilot:
        type_fast(pilot, "show m")
        await until(lambda: "› show moisture" in screen_text(pilot.app))
        type_fast(pilot, "\rshow y")
        await until(lambda: "› show yeast dose" in screen_text(pilot.app))
        type_fast(pilot, "", "right", "enter")
        await calm(pilot)
    assert chat.heard == ["show m", "show yeast dose"]


async def test_typing_goes_on_while_a_completion_is_slow():
    class Slow(Scripted):
        def complete(self, text):
            self.release.wait()
            return ()

    chat = Slow()
    async with chatting(chat) as pilot:
        type_fast(pilot, "why\r")
        await until(lambda: "Heard why." in screen_text(pilot.app))
        chat.release.set()
