"""Whatever is done in the list, the explorer or the palette arrives as a sentence."""

from dataclasses import replace

from assistant.language import Lexicon, understand
from assistant.model.acts import Act, Verb
from assistant.model.questions import Asking, Question
from assistant.model.schema import Role
from tests.tui import scenes
from tests.tui.scenes import Scripted, calm, chatting, screen_text, type_fast, until


def acts_heard(chat):
    lexicon = Lexicon(chat.view.survey)
    return [act for text in chat.heard for act in understand(text, lexicon).acts]


async def test_the_list_places_many_attributes_at_once():
    chat = Scripted(replace(scenes.PLACING, pending=scenes.PLACING.pending[:5]))
    async with chatting(chat) as pilot:
        type_fast(pilot, "", "ctrl+l", "down", "f5", "space", "space", "down", "f6", "enter")
        await calm(pilot)
    assert acts_heard(chat) == [
        Act(Verb.EXCLUDE, names=("baker",)),
        Act(Verb.PLACE, names=("salt [g]",), role=Role.CONSEQUENCE),
        Act(Verb.INCLUDE, names=("flour type", "dough rise")),
    ]


async def test_the_list_ticks_what_looks_fixed_and_sends_the_changes():
    asked = Question(Asking.FIXED, ("flour type", "baker"))
    chat = Scripted(replace(scenes.PLACING, question=asked, listed=asked))
    async with chatting(chat) as pilot:
        type_fast(pilot, "", "ctrl+l", "down", "space", "down", "space", "enter")
        await calm(pilot)
    third = scenes.PLACING.pending[2]
    assert acts_heard(chat) == [Act(Verb.SET, names=("flour type", third)), Act(Verb.NO)]


async def test_typing_works_while_the_list_is_open_and_its_choices_are_kept():
    chat = Scripted(scenes.PLACING)
    async with chatting(chat) as pilot:
        type_fast(pilot, "", "ctrl+l", "left", "ctrl+a", "f5")
        type_fast(pilot, "show baker\r")
        await calm(pilot)
        assert "Heard show baker." in screen_text(pilot.app)
        type_fast(pilot, "", "ctrl+l", "enter")
        await calm(pilot)
    assert acts_heard(chat)[1:] == [Act(Verb.EXCLUDE, names=("flour type",))]


async def test_with_nothing_pending_the_list_shows_an_attribute():
    chat = Scripted()
    async with chatting(chat) as pilot:
        type_fast(pilot, "", "ctrl+l", "down", "enter")
        await calm(pilot)
    assert acts_heard(chat) == [Act(Verb.SHOW, names=("baker",))]


async def test_the_explorer_follows_links_and_judges_the_selected_one():
    chat = Scripted(scenes.JUDGING)
    async with chatting(chat) as pilot:
        type_fast(pilot, "", "ctrl+g", "enter", "left")
        await until(lambda: "Link 1 of 2: flour type → loaf volume" in screen_text(pilot.app))
        type_fast(pilot, "", "f3")
        await calm(pilot)
    assert acts_heard(chat) == [Act(Verb.REVERSE, ("loaf volume",), ("flour type",))]


async def test_a_click_on_a_name_in_the_drawing_shows_that_attribute():
    chat = Scripted(scenes.JUDGING)
    async with chatting(chat) as pilot:
        rows = screen_text(pilot.app).splitlines()
        y = next(y for y, row in enumerate(rows) if "crust" in row)
        await pilot.click(offset=(rows[y].index("crust"), y))
        await calm(pilot)
    assert acts_heard(chat) == [Act(Verb.SHOW, names=("crust colour",))]


async def test_the_palette_finds_a_sentence_with_brackets_in_it():
    chat = Scripted(scenes.JUDGING)
    async with chatting(chat) as pilot:
        await pilot.press("ctrl+p")
        await until(lambda: "explore the graph" in screen_text(pilot.app))
        type_fast(pilot, "[g] show")
        await until(lambda: "explore the graph" not in screen_text(pilot.app))
        await until(lambda: "salt [g]" in screen_text(pilot.app))
        await pilot.press("enter")
        await until(lambda: chat.heard)
    assert acts_heard(chat) == [Act(Verb.SHOW, names=("salt [g]",))]
