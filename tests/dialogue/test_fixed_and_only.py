import numpy as np
import pandas as pd
import pytest

from assistant.model.progress import unwatched

QUESTION = "Does flipper cause mass?"


@pytest.fixture
def birds(chat, tmp_path):
    rng = np.random.default_rng(0)
    male, age = rng.random(300) < 0.5, rng.uniform(1, 9, 300)
    flipper = male + rng.normal(size=300)
    columns = {"sex": np.where(male, "male", "female"), "age": age, "flipper": flipper}
    columns |= {"mass": flipper + male + rng.normal(size=300), "fat": rng.normal(size=300)}
    pd.DataFrame(columns).to_csv(tmp_path / "birds.csv", index=False)
    return chat(tmp_path / "birds.csv")


def constraints(expert):
    return expert.conversation.study().evidence.constraints


def test_what_looks_fixed_is_asked_before_the_classes_and_one_key_makes_it_firm(birds):
    kind, *names = birds.say(QUESTION, "y").question
    assert (kind, set(names)) == ("fixed", {"sex", "age"})
    assert birds.say("y").question == ("place", "fat")
    assert (constraints(birds).fixed, constraints(birds).presumed_fixed) == ({"sex", "age"}, set())


@pytest.mark.parametrize("answer", ["I don't know", "use the defaults"])
def test_left_to_the_default_it_stays_assumed(birds, answer):
    birds.say("Does flipper cause sex?", "yes", answer)
    assert (constraints(birds).fixed, constraints(birds).presumed_fixed) == (set(), {"sex", "age"})
    assert birds.study["verdict"] != "supported"


def test_no_goes_through_them_one_at_a_time(birds):
    _, first, second = birds.say(QUESTION, "yes").question
    assert birds.say("no").question == ("fixed", first)
    birds.say("no", "yes")
    assert (constraints(birds).fixed, constraints(birds).presumed_fixed) == ({second}, set())


def test_only_leaves_the_rest_out_but_spares_the_question(birds):
    assert set(birds.say(QUESTION, "only use sex, age and mass").classes) == {
        "sex",
        "age",
        "mass",
        "flipper",
    }
    assert set(birds.say("Does sex cause mass?").classes) == {"sex", "age", "mass"}


def test_what_to_adjust_for_is_kept_and_can_be_forgotten(birds):
    def plan():
        return birds.conversation.study().evidence.plan

    birds.say(QUESTION, "adjust for fat", "don't adjust for sex", "exclude age")
    assert (plan().adjust_for, plan().never_adjust_for) == ({"fat"}, {"sex", "age"})
    assert "sex" in birds.classes
    birds.say("forget what I said about sex")
    assert plan().never_adjust_for == {"age"}


def test_a_rename_does_not_print_the_verdict_again(birds):
    assert "Verdict:" in birds.say(QUESTION, "use the defaults").text
    assert "Verdict:" not in birds.say("rename mass to bulk").text


def test_a_question_among_too_many_attributes_keeps_the_common_cause(chat, tmp_path, monkeypatch):
    monkeypatch.setattr("assistant.dialogue.state.MOST_ATTRIBUTES", 20)
    monkeypatch.setattr("assistant.conversation.relevance.CHOSEN", 4)
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 40))).add_prefix("gene ")
    table["gene 1"] += table["gene 33"]
    table["gene 2"] += table["gene 33"]
    table.to_csv(tmp_path / "genes.csv", index=False)
    expert = chat(tmp_path / "genes.csv").say("Does gene 1 cause gene 2?")
    assert "6 of 40" in expert.text
    assert "gene 33" in expert.classes
    assert (
        expert.say("gene 33 comes before gene 1", "gene 1 comes before gene 2").study["verdict"]
        == "not_supported"
    )


def test_a_side_question_does_not_lose_the_main_one_from_the_report(birds):
    birds.say("we set sex", "Does sex cause mass?", "show the curve", "Does age cause fat?")
    main, curve = birds.conversation.engine.full_study(unwatched).analyses
    assert [(each.cause, each.verdict) for each in main.replies] == [("sex", "supported")]
    assert (curve.act.verb, curve.act.causes) == ("curve", ("sex",))
