import pytest

from assistant.examples import EXAMPLES
from assistant.model.constraints import Method

PAPERS_QUESTION = "The attributes of p1 and p2 have an influence over o4, o5"


@pytest.mark.parametrize("method", ["order", "paper"])
def test_the_papers_question_is_not_supported_and_the_true_graph_is_found(ask, method):
    study = ask("example:process", PAPERS_QUESTION, options=["--method", method])
    assert study["verdict"] == "not_supported"
    assert len(study["findings"]) == 6
    truth = set(EXAMPLES["process"].arcs)
    assert {frozenset((e["from"], e["to"])) for e in study["edges"]} == set(map(frozenset, truth))
    oriented = [edge for edge in study["edges"] if edge["basis"] != "open"]
    assert len(oriented) == len(truth) - 1
    assert {(edge["from"], edge["to"]) for edge in oriented} <= truth


@pytest.mark.parametrize("seed", [3, 9, 11])
def test_chance_and_common_effects_do_not_make_ample_data_too_little(command, ask, seed):
    command("example", "process", "--seed", seed, "-o", "process.ttl")
    assert ask("process.ttl", PAPERS_QUESTION)["verdict"] == "not_supported"


@pytest.mark.parametrize(
    ("folder", "question"),
    [("dbpedia_films", "Does budget cause gross?"), ("mammographic", "Does age influence shape?")],
)
def test_real_files_give_a_verdict_that_finds_the_link(ask, public_data, folder, question):
    study = ask(public_data / "rdf" / folder, question)
    assert study["verdict"] in ("supported", "if_direction_holds", "reversed")


def test_the_questions_come_in_the_papers_order(chat):
    expert = chat().say("Does rain cause crop?")
    kinds = []
    while expert.question:
        kinds.append(expert.question[0])
        expert.say("I don't know")
    assert kinds == ["confirm", "fixed"] + ["place"] * 4 + ["judge"] * 4
    assert expert.study["verdict"] == "supported"
    assert all(f"({number})" in expert.text for number in (1, 2, 3))


def test_a_hypothesis_stated_backwards_is_reversed(chat):
    expert = chat().say("Does crop cause feed?", "use the defaults")
    assert expert.study["verdict"] == "reversed"
    assert all(expert.classes[cause] <= expert.classes[effect] for cause, effect in expert.edges)


@pytest.mark.parametrize("answer", ["yes", "I don't know"])
def test_an_accepted_suggestion_never_fixes_a_direction(chat, answer):
    expert = chat().say("exclude rain and feed", "Does revenue cause crop?")
    while expert.question[0] != "judge":
        expert.say(answer)
    assert expert.edges["revenue", "crop"] == "assumed"
    assert expert.study["verdict"] == "if_direction_holds"


def test_placing_both_ends_is_the_experts_word_but_one_end_is_not(chat):
    expert = chat().say("exclude rain and feed", "Does crop cause revenue?", "crop is explaining")
    assert expert.study["verdict"] == "if_direction_holds"
    expert.say("revenue is a consequence")
    assert expert.edges["crop", "revenue"] == "expert"
    assert expert.study["verdict"] == "supported"


def test_a_new_hypothesis_keeps_statements_and_drops_assumptions(chat):
    expert = chat().say("exclude rain and feed", "height comes before crop")
    expert.say("Does crop cause revenue?", "use the defaults", "Does revenue cause crop?")
    assert expert.classes["revenue"] < expert.classes["crop"]
    assert ("height", "crop") in expert.conversation.study().evidence.constraints.before
    assert "rain" not in expert.classes


def test_the_papers_method_never_goes_against_a_placement(chat):
    expert = chat(method=Method.PAPER).say("Does growth cause rain?", "use the defaults")
    assert ("growth", "rain") in expert.edges


@pytest.mark.parametrize(
    ("sentences", "reason"),
    [
        (["Does moonlight cause crop?"], '"moonlight"'),
        (["Does species cause crop?"], "set aside species"),
        (["Does rain cause crop?", "exclude rain"], "left out rain"),
        (["Does rain cause crop?", "no", "no"], "left out rain"),
    ],
)
def test_a_name_without_an_attribute_cannot_be_checked(chat, sentences, reason):
    expert = chat().say(*sentences)
    assert expert.study["verdict"] == "cannot_check"
    assert expert.question in (None, ("clarify",))
    assert reason in expert.text


def test_attributes_that_no_unit_connects_cannot_be_checked(chat, tmp_path):
    rows = (
        f"<t:{n}> a <t:Tree> ; <t:age> {n % 17}.5 ; <t:{'rain' if n % 2 else 'crop'}> {n % 13}.5 ."
        for n in range(200)
    )
    (tmp_path / "apart.ttl").write_text("\n".join(rows))
    expert = chat("apart.ttl").say("Does rain cause crop?")
    assert expert.study["verdict"] == "cannot_check"
    assert "nothing connects" in expert.text


def test_a_reversal_between_classes_moves_an_attribute(chat):
    expert = chat().say("exclude rain and feed", "Does growth cause revenue?")
    expert.shrug_until("judge", {"crop", "revenue"})
    classes_before = len(set(expert.classes.values()))
    expert.say("reverse")
    assert expert.edges["revenue", "crop"] == "expert"
    assert expert.classes["crop"] == expert.classes["revenue"]
    assert len(set(expert.classes.values())) == classes_before
    assert "crop moves to consequence" in expert.text


def test_a_reversal_within_the_last_class_adds_a_class(chat):
    expert = chat().say("exclude rain and feed", "Does growth cause crop and revenue?")
    _, cause, effect = expert.shrug_until("judge", {"crop", "revenue"}).question
    expert.say("reverse")
    assert expert.classes[cause] == expert.classes[effect] + 1 == 2
    assert "a new class" in expert.text


def test_a_reversal_overrides_the_placement_that_caused_the_mistake(chat):
    expert = chat().say("Does rain cause revenue?", "crop is explaining", "growth is a consequence")
    assert expert.shrug_until("judge", {"crop", "growth"}).question == ("judge", "crop", "growth")
    assert expert.say("reverse").refusal is None
    assert ("growth", "crop") in expert.edges


@pytest.mark.parametrize("answer", ["keep", "reverse", "remove", "I don't know", "no"])
def test_nothing_is_asked_twice(chat, answer):
    expert = chat().say("Does rain cause revenue?").shrug_until("judge")
    asked = []
    while expert.question:
        if expert.question[0] == "judge":
            assert set(expert.question[1:]) not in asked
            asked.append(set(expert.question[1:]))
        if expert.say(answer).refusal:
            expert.say("I don't know")
    assert len(asked) >= 4


def test_one_line_answers_only_the_question_that_was_seen(chat):
    expert = chat().say("Does rain cause revenue?").shrug_until("judge")
    expert.say("yes, keep it")
    assert len(expert.conversation.study().evidence.constraints.required) == 1
