from assistant.model.replies.reply import Line, Tone
from assistant.model.view import Turn
from assistant.tui import chat
from tests.tui import scenes
from tests.tui.scenes import Scripted, calm, chatting, screen_text, type_fast


async def test_text_stays_text():
    lines = (Line("mass [Kg] [/x] [1;2[ *a* \x1b]0;title\x07 \u202eabc"),)
    async with chatting(Scripted(turns=[Turn("[b]x[/b]", lines)])) as pilot:
        text = screen_text(pilot.app)
    assert "› [b]x[/b]" in text
    assert "mass [Kg] [/x] [1;2[ *a*  ]0;title  abc" in text


async def test_a_long_verdict_is_shown_from_its_start_and_says_that_there_is_more():
    script = [(scenes.CONCLUDE, scenes.CONCLUDED)]
    async with chatting(Scripted(scenes.JUDGING, script=script)) as pilot:
        type_fast(pilot, "use the defaults\r")
        await calm(pilot)
        text = screen_text(pilot.app)
        assert "Supported: yeast" in text and "PgDn 5 more" in text and "Remark 20" not in text
        await pilot.press("pagedown")
        assert "Remark 20" in screen_text(pilot.app)


async def test_a_new_question_is_in_sight_however_long_its_turn():
    turn = Turn("yes", (*scenes.CONCLUDE.lines, Line("Keep it?", Tone.QUESTION)))
    async with chatting(Scripted(scenes.PLACING, script=[(turn, scenes.JUDGING)])) as pilot:
        type_fast(pilot, "yes\r")
        await calm(pilot)
        assert "Keep it?" in screen_text(pilot.app) and "PgUp" in screen_text(pilot.app)


async def test_the_question_stays_in_sight_and_the_panels_give_way_as_the_window_shrinks():
    turns = scenes.WELCOME, scenes.PLACE, scenes.JUDGE
    async with chatting(Scripted(scenes.JUDGING, turns), (140, 40)) as pilot:
        for size, panels in [((80, 24), 1), ((60, 15), 0), ((20, 8), 0), ((140, 40), 2)]:
            await pilot.resize_terminal(*size)
            await calm(pilot)
            text = screen_text(pilot.app)
            assert "way." in text
            assert ("─ Graph" in text) + ("─ Class stack" in text) == panels


async def test_only_the_latest_lines_are_kept(monkeypatch):
    monkeypatch.setattr(chat, "SCROLLBACK", 50)
    turns = [Turn(f"line {number}", (Line("word " * 30),)) for number in range(100)]
    async with chatting(Scripted(turns=turns)) as pilot:
        assert len(pilot.app.query_one(chat.ChatLog).rows) < 100
        assert "› line 99" in screen_text(pilot.app)


async def test_text_dragged_over_is_copied_by_ctrl_c():
    async with chatting(Scripted()) as pilot:
        await pilot.mouse_down("ChatLog", offset=(2, 2))
        await pilot.hover("ChatLog", offset=(17, 2))
        await pilot.mouse_up("ChatLog", offset=(17, 2))
        await pilot.press("ctrl+c")
        assert pilot.app.clipboard.strip() == "Does yeast dose"
        assert pilot.app.return_code is None
