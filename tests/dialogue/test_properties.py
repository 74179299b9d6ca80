"""Random chats, seeded."""

import random

import networkx as nx
import pytest

from assistant.conversation import Conversation
from assistant.conversation.replay import replay

NAMES = ["rain", "feed", "height", "growth", "crop", "revenue", "species"]
ANSWERS = ["yes", "no", "keep", "reverse", "remove", "I don't know", "explaining", "consequence"]
OTHERS = [
    *("Does {} cause {}?", "{} comes before {}", "{} can't cause {}", "{} definitely causes {}"),
    *("exclude {}", "include {}", "{} is explaining", "{} is a consequence", "we randomised {}"),
    *("reverse {} and {}", "forget what I said about {}", "why?", "what causes {}?", "show {}"),
    *("use the defaults", "only ask what matters", "find all causal relations", "undo", "redo"),
    *(
        "treat {} as a category",
        "cut {} at 20",
        "1",
        "2",
        "help",
        "lovely weather",
        "show the graph",
    ),
]


def sentences(seed, count=30):
    rng = random.Random(seed)
    yield "Does {} cause {}?".format(*rng.sample(NAMES[:-1], 2))
    for _ in range(count):
        yield rng.choice(rng.choice([ANSWERS, OTHERS])).format(*rng.sample(NAMES, 2))


def assert_valid(expert):
    conversation = expert.conversation
    if expert.question is None and conversation.view.hypothesis:
        assert conversation.view.verdict is not None
    study = conversation.study()
    firm, arcs = study.evidence.constraints, set(expert.edges)
    graph = nx.DiGraph(arcs)
    graph.add_nodes_from(study.evidence.table.names)
    assert nx.is_directed_acyclic_graph(graph)
    assert firm.required <= arcs
    assert not firm.forbidden & arcs
    assert not any(nx.has_path(graph, later, earlier) for earlier, later in firm.before)
    assert not any(graph.in_degree(name) for name in firm.randomised)
    classes = expert.classes
    assert all(classes[cause] <= classes[effect] for cause, effect in arcs)


@pytest.mark.parametrize("seed", range(6))
def test_any_chat_stays_valid_and_replays_and_resumes_to_the_same(chat, join, seed):
    expert = chat()
    for sentence in sentences(seed):
        assert_valid(expert.say(sentence))
    path = expert.conversation.transcript
    expert.conversation.close()
    assert replay(path).differences() == []
    resumed = join(Conversation.resuming(path))
    assert (resumed.question, resumed.study) == (expert.question, expert.study)


@pytest.mark.parametrize("seed", range(6, 9))
def test_undo_restores_the_state_and_redo_the_next(chat, seed):
    expert = chat()
    for sentence in sentences(seed, 20):
        state = expert.conversation.engine.state
        before = state.step_question, expert.study
        expert.say(sentence)
        now = expert.conversation.engine.state
        if sentence != "redo" and len(now.history.done) > len(state.history.done):
            after = expert.question, expert.study
            expert.say("undo")
            assert (expert.conversation.view.question, expert.study) == before
            assert (expert.say("redo").question, expert.study) == after
