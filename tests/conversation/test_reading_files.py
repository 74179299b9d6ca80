import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import assistant
from assistant.conversation import Conversation
from assistant.conversation.replay import replay


@pytest.fixture
def lab(own_state_folder, orchard):
    folder = Path("study").absolute()
    folder.mkdir()
    shutil.copy(orchard, folder)
    sugar = np.random.default_rng(0).normal(12, 1, 500).round(2)
    table = pd.DataFrame({"tree": [f"tree{n}" for n in range(500)], "sugar": sugar})
    table.to_csv(folder / "lab.csv", index=False)
    return folder


def test_a_file_read_in_mid_chat_is_joined_and_can_be_undone(chat, lab):
    expert = chat().say("rain comes before crop", "read study/lab.csv")
    assert "500" in expert.text
    assert "sugar" in expert.classes
    assert "sugar" not in expert.say("undo").classes
    assert "never overwritten" in expert.say("redo", "export to study/lab.csv").refusal
    assert "gone.csv" in expert.say("read gone.csv").refusal


def test_a_chat_that_read_a_file_moves_with_its_folder(chat, join, lab):
    expert = chat(lab / "orchard.ttl", transcript=lab / "a.chat")
    study = expert.say("read study/lab.csv", "Does rain cause sugar?", "use the defaults").study
    expert.conversation.close()
    path = lab.rename(lab.with_name("moved")) / "a.chat"
    assert replay(path).differences() == []
    assert join(Conversation.resuming(path)).study == study


def test_an_ambiguous_join_is_asked_about_and_stops_a_script(chat, command, lab):
    table = pd.read_csv(lab / "lab.csv")
    table["neighbour"] = table["tree"][::-1].to_list()
    table.rename(columns={"tree": "sampled"}).to_csv(lab / "lab.csv", index=False)
    expert = chat(lab)
    assert expert.question == ("clarify",)
    assert "sugar" in expert.say("1").classes
    status, _, errors = command("ask", lab, "--say", "Does rain cause crop?")
    assert status == 2
    assert "sampled" in errors


def test_a_data_frame_is_a_source_and_analyses_come_back_as_frames():
    rng = np.random.default_rng(0)
    dose, sex = rng.uniform(0, 10, 400), rng.choice(["f", "m"], 400)
    response = dose * np.where(sex == "f", 2, 1) + rng.normal(size=400)
    chat = assistant.open(pd.DataFrame({"dose": dose, "sex": sex, "response": response}))
    chat.say("we randomised dose")
    chat.say("Does dose cause response?")
    sizes = chat.say("does the effect differ by sex?").estimates
    assert sizes["value"][0] / sizes["value"][1] == pytest.approx(2, rel=0.1)
    assert sizes.attrs["p"] < 0.001
    (kept,) = chat.study().analyses.values()
    assert kept.equals(sizes)
    chat.say("undo")
    assert chat.study().analyses == {}
