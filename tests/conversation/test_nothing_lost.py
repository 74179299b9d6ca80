import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from assistant.conversation import Conversation
from assistant.conversation.replay import replay
from assistant.model.errors import CancelledError, InputError

QUESTION = "Does rain cause crop?"


def test_a_killed_chat_resumes_at_the_same_question(orchard, join):
    arguments = [sys.executable, "-m", "assistant", "chat", orchard, "--json"]
    with subprocess.Popen(arguments, stdin=-1, stdout=-1, text=True) as process:
        process.stdout.readline()
        for sentence in (QUESTION, "yes", "consequence"):
            print(sentence, file=process.stdin, flush=True)
            acknowledged = json.loads(process.stdout.readline())
        process.kill()
    question = acknowledged["question"]
    assert join(Conversation.resuming(None)).question == (question["kind"], *question["names"])
    assert os.name == "nt" or Path(acknowledged["transcript"]).stat().st_mode & 0o077 == 0


def test_a_turn_cut_short_is_dropped_and_the_file_stays_usable(chat, join):
    expert = chat().say(QUESTION, "yes")
    path = expert.conversation.transcript
    expert.conversation.close()
    with path.open("a") as file:
        file.write('\n> drop it\n= exclude {"nam')
    resumed = join(Conversation.resuming(path))
    assert resumed.question == expert.question
    resumed.say("yes").conversation.close()
    assert replay(path).differences() == []


def test_an_open_clarification_survives_a_resume(chat, join):
    expert = chat().say(QUESTION).shrug_until("judge").say("no", "help")
    expert.conversation.close()
    assert join(Conversation.resuming(None)).question == expert.question
    assert expert.question[0] == "clarify"


def test_a_new_chat_on_the_same_sources_offers_the_unfinished_one(chat):
    first = chat().say(QUESTION, "yes")
    first.conversation.close()
    second = chat()
    assert '"resume"' in second.text
    assert second.say("resume").question == first.question
    assert second.conversation.transcript == first.conversation.transcript


def test_two_chats_never_share_a_transcript(chat, join, tmp_path):
    path = tmp_path / "one.chat"
    first = chat(transcript=path).say(QUESTION)
    content = path.read_text("utf-8")
    with pytest.raises(InputError, match="in use"):
        chat(transcript=path)
    second = join(Conversation.resuming(path))
    assert second.question == first.question
    assert second.say("yes").conversation.transcript != path
    first.conversation.close()
    with pytest.raises(InputError, match="already exists"):
        chat(transcript=path)
    assert path.read_text("utf-8") == content


def test_a_full_disk_is_reported_at_once_and_the_chat_can_move(chat, monkeypatch, tmp_path):
    expert = chat().say(QUESTION)
    path = expert.conversation.transcript
    content, write = path.read_text("utf-8"), os.write

    def fill_up(descriptor, data):
        write(descriptor, data[:9])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "write", fill_up)
        assert "No space left" in expert.say("yes").text
    assert path.read_text("utf-8") == content
    expert.say("save the chat to elsewhere.chat").conversation.close()
    assert "\n> yes\n" in (tmp_path / "elsewhere.chat").read_text("utf-8")
    assert replay(tmp_path / "elsewhere.chat").differences() == []


def test_a_folder_that_cannot_be_written_is_reported_at_the_start(chat, tmp_path):
    (tmp_path / "file").touch()
    expert = chat(transcript=tmp_path / "file" / "a.chat")
    assert "not being recorded" in expert.text
    assert expert.say(QUESTION).question[0] == "confirm"


def test_decisions_that_fit_a_changed_source_apply(chat, join, make_orchard, tmp_path):
    source = tmp_path / "orchard.ttl"
    source.write_text(make_orchard())
    expert = chat(source).say("height comes before rain", "revenue comes before crop", QUESTION)
    expert.conversation.close()
    source.write_text(make_orchard(without=["height"]))
    resumed = join(Conversation.resuming(None))
    assert "has changed" in resumed.text
    assert "height before rain" in resumed.text
    assert resumed.edges["revenue", "crop"] == "expert"
    resumed.conversation.close()
    assert "has changed" not in join(Conversation.resuming(None)).text


def test_a_moved_source_is_found_or_can_be_named(chat, join, orchard, tmp_path):
    for folder in ("old", "new"):
        (tmp_path / folder).mkdir()
    expert = chat(shutil.copy(orchard, "old")).say(QUESTION, "yes")
    expert.conversation.close()
    shutil.move("old/orchard.ttl", "new")
    with pytest.raises(InputError, match="missing"):
        join(Conversation.resuming(None))
    resumed = join(Conversation.resuming(None, ["new/orchard.ttl"]))
    assert "has moved" in resumed.text
    assert resumed.question == expert.question


@pytest.mark.parametrize("failure", [ZeroDivisionError, CancelledError])
def test_a_failed_job_leaves_the_state_as_it_was(chat, monkeypatch, failure):
    def fail(*arguments):
        raise failure

    expert = chat().say(QUESTION)
    before = expert.question, expert.conversation.transcript.read_text("utf-8")
    with monkeypatch.context() as patch:
        patch.delenv("ONTOCAUSE_DEBUG")
        patch.setattr("assistant.learning.Learner.learn", fail)
        assert "Nothing changed" in expert.say("use the defaults").text
    assert (expert.question, expert.conversation.transcript.read_text("utf-8")) == before
    assert expert.say("use the defaults").study["verdict"] == "supported"


def test_a_chat_asks_before_overwriting_and_never_overwrites_a_source(chat, orchard, tmp_path):
    target = tmp_path / "graph.dot"
    target.write_text("mine")
    expert = chat().say(QUESTION)
    for answer in ("no", "I don't know", "use the defaults"):
        assert expert.say("export to graph.dot").question == ("clarify",)
        expert.say(answer)
        assert target.read_text("utf-8") == "mine"
    expert.say("export to graph.dot", "yes")
    assert "growth" in target.read_text("utf-8")
    (tmp_path / "link.ttl").symlink_to(orchard)
    assert "never overwritten" in expert.say("export to link.ttl").refusal


@pytest.mark.parametrize(
    "lines",
    [
        ["export to lab.csv, yes"],
        ["export to lab.csv", "show rain", "yes"],
        ["read lab.csv", "yes"],
    ],
)
def test_only_a_yes_to_the_question_itself_overwrites_a_file(chat, tmp_path, lines):
    (tmp_path / "lab.csv").write_text("mine")
    chat().say(QUESTION, *lines)
    assert (tmp_path / "lab.csv").read_text("utf-8") == "mine"
