"""Fixtures for tests that hold a whole chat."""

import json

import numpy as np
import pytest

from assistant.cli import main
from assistant.conversation import Conversation, Setup
from assistant.export.summary import study_object


def orchard_turtle(trees=600, seed=1, without=()):
    """rain → growth ← feed; growth → crop → revenue; height is unrelated; species is constant."""
    rng = np.random.default_rng(seed)
    rain, feed, height = rng.normal(size=(3, trees))
    growth = rain + feed + rng.normal(size=trees) * 0.7
    crop = growth + rng.normal(size=trees)
    revenue = crop + rng.normal(size=trees)
    columns = {"rain": rain, "feed": feed, "height": height}
    columns |= {"growth": growth, "crop": crop, "revenue": revenue}
    lines = ["@prefix : <http://example.org/orchard#> ."]
    for tree in range(trees):
        values = "".join(
            f"; :{name} {20 + column[tree]:.3f} "
            for name, column in columns.items()
            if name not in without
        )
        lines.append(f':tree{tree} a :Tree ; :species "apple" {values}.')
    return "\n".join(lines) + "\n"


@pytest.fixture(scope="session")
def make_orchard():
    return orchard_turtle


@pytest.fixture(scope="session")
def orchard(tmp_path_factory):
    path = tmp_path_factory.mktemp("orchard") / "orchard.ttl"
    path.write_text(orchard_turtle())
    return path


@pytest.fixture
def own_state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)


class Expert:
    """Holds a chat, and reads it back in the terms that the tests use."""

    def __init__(self, conversation):
        self.conversation = conversation
        self.turn = conversation.start()[-1]

    def say(self, *sentences):
        for sentence in sentences:
            self.turn = self.conversation.say(sentence)
        return self

    @property
    def text(self):
        return "\n".join(line.text for line in self.turn.lines)

    @property
    def refusal(self):
        return next((each.refused for each in self.turn.understood if each.refused), None)

    @property
    def question(self):
        question = self.conversation.view.question
        return question and (question.kind, *question.names)

    @property
    def study(self):
        return study_object(self.conversation.study())

    @property
    def edges(self):
        return {(edge["from"], edge["to"]): edge["basis"] for edge in self.study["edges"]}

    @property
    def classes(self):
        return {each["name"]: each["class"] for each in self.study["attributes"]}

    def shrug_until(self, kind, ends=None):
        while not (self.question[0] == kind and (ends is None or set(self.question[1:]) == ends)):
            self.say("I don't know")
        return self


@pytest.fixture
def join(own_state_folder):
    """Starts a conversation, and closes it after the test."""
    started = []

    def start(conversation):
        started.append(conversation)
        return Expert(conversation)

    yield start
    for conversation in started:
        conversation.close()


@pytest.fixture
def chat(join, orchard):
    def start(*sources, transcript=None, **options):
        setup = Setup([str(each) for each in sources or [orchard]], **options)
        return join(Conversation(setup, transcript))

    return start


@pytest.fixture
def command(capsys, own_state_folder):
    """Runs the command line; gives its status, standard output and standard error."""

    def run(*arguments):
        status = main([str(each) for each in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def ask(command):
    def run(source, *sentences, options=()):
        said = [part for sentence in sentences for part in ("--say", sentence)]
        status, output, errors = command("ask", source, *said, "--json", *options)
        assert status == 0, errors
        return json.loads(output)

    return run
