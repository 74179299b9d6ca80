"""After a deliberate change: UPDATE_SNAPSHOTS=1 pytest tests/tui, then look at each picture."""

import os
from pathlib import Path

import pytest

from assistant.model.act_json import text_of
from assistant.model.constraints import Basis
from assistant.model.replies.findings import Verdict
from assistant.model.view import QuickAnswer, Stage
from assistant.tui import app, heading, palette
from assistant.wording import screen
from benchmarks.screenshot import picture
from tests.tui import scenes
from tests.tui.scenes import Scripted, calm, chatting, screen_text, until

SNAPSHOTS = Path(__file__).parent / "snapshots"
PLACING = scenes.PLACING, (scenes.WELCOME, scenes.PLACE)
JUDGING = scenes.JUDGING, (scenes.WELCOME, scenes.PLACE, scenes.JUDGE)
SCENES = {
    "opening": (scenes.OPENING, (scenes.WELCOME,), ["s", "h"]),
    "placing": (*PLACING, []),
    "list": (*PLACING, ["ctrl+l", "down", "f5", "f4"]),
    "judging": (*JUDGING, []),
    "explorer": (*JUDGING, ["ctrl+g", "left"]),
    "palette": (*JUDGING, ["ctrl+p"]),
    "verdict": (scenes.CONCLUDED, (*JUDGING[1], scenes.CONCLUDE), []),
}
ARRIVING_LATE = {"palette": "experiment", "opening": "› show flour type"}


@pytest.fixture(autouse=True)
def fixed_wording(monkeypatch):
    """The pictures are about layout, so words that belong to other modules are held still."""
    answers = {
        "place": ("yes", "explaining", "consequence", "drop", "don't know"),
        "judge": ("keep", "reverse", "remove", "don't know"),
    }

    def quick_answers(question):
        return [QuickAnswer("", each, each) for each in answers[question.kind]] if question else []

    stages = "Question", "Attributes", "Classes", "Links", "Verdict"
    monkeypatch.setattr(app, "quick_answers", quick_answers)
    monkeypatch.setattr(heading, "STAGE_NAMES", dict(zip(Stage, stages, strict=True)))
    monkeypatch.setattr(heading, "VERDICT_NAMES", {each: str(each) for each in Verdict})
    monkeypatch.setattr(screen, "BASIS_NAMES", {each: str(each) for each in Basis})
    monkeypatch.setattr(screen, "class_title", lambda each: f"{each.step}: {each.role}")
    monkeypatch.setattr(palette, "spell", lambda act: f"{act.verb} {text_of(act)}")


def check(svg, name):
    path = SNAPSHOTS / f"{name}.svg"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(svg, encoding="utf-8")
    assert svg.splitlines() == path.read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("size", [(80, 24), (140, 40)], ids=["80x24", "140x40"])
@pytest.mark.parametrize("scene", SCENES)
async def test_the_screen_is_as_in_its_snapshot(scene, size):
    view, turns, keys = SCENES[scene]
    async with chatting(Scripted(view, turns), size) as pilot:
        await pilot.press(*keys)
        await until(lambda: ARRIVING_LATE.get(scene, "") in screen_text(pilot.app))
        await calm(pilot)
        check(picture(pilot.app), f"{scene}-{size[0]}x{size[1]}")


async def test_the_screen_without_unicode_is_as_in_its_snapshot():
    async with chatting(Scripted(*JUDGING), unicode=False) as pilot:
        assert screen_text(pilot.app).isascii()
        check(picture(pilot.app), "ascii-80x24")
