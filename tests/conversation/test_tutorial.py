import re
from pathlib import Path

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


def test_the_tutorial_goes_as_it_is_told(chat):
    expert = chat("example:bakery")
    lines = "".join(
        re.findall(r"```text\n(.*?)```", TUTORIAL.read_text("utf-8"), re.DOTALL)
    ).splitlines()
    for line in lines:
        if line.startswith("> "):
            expert.say(line[2:])
            assert expert.turn.understood, line
            assert not expert.refusal, line
        else:
            assert line in expert.text
    assert expert.turn.finished
