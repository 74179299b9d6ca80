"""The app on the real conversation."""

from assistant.conversation import Conversation, Setup
from assistant.model.replies.findings import Verdict
from assistant.model.view import Stage
from assistant.wording.short_labels import VERDICT_NAMES
from tests.tui.scenes import calm, chatting, screen_text, type_fast, until


async def test_the_papers_question_ends_in_not_supported(tmp_path):
    conversation = Conversation(Setup(["example:process"]), tmp_path / "paper.chat")
    async with chatting(conversation) as pilot:
        app = pilot.app
        type_fast(pilot, "Do attributes of p1 and p2 cause o4?\r")
        await calm(pilot)
        type_fast(pilot, "", "f2")
        await calm(pilot)
        type_fast(pilot, "", "ctrl+l", "enter")
        await calm(pilot)
        assert app.view.stage is Stage.REVIEW
        type_fast(pilot, "I don't know\r" * app.view.questions_left)
        await until(lambda: app.view.stage is Stage.VERDICT)
        await calm(pilot)
        assert app.view.verdict is Verdict.NOT_SUPPORTED
        assert f"Verdict: {VERDICT_NAMES[Verdict.NOT_SUPPORTED]}" in screen_text(app)


async def test_an_answer_by_key_is_there_when_the_chat_is_resumed(tmp_path):
    path = tmp_path / "bakery.chat"
    async with chatting(Conversation(Setup(["example:bakery"]), path)) as pilot:
        type_fast(pilot, "Does yeast dose cause loaf volume?\r")
        await calm(pilot)
        first = pilot.app.view.question
        type_fast(pilot, "", "f2")
        await calm(pilot)
        second = pilot.app.view.question
    async with chatting(Conversation.resuming(path)) as pilot:
        assert pilot.app.view.question == second != first
        assert "Does yeast dose cause loaf volume?" in screen_text(pilot.app)
