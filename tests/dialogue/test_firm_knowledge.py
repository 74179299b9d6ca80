from itertools import product

import pytest


def test_order_is_transitive_even_through_an_attribute_left_out(chat):
    expert = chat().say("crop comes before height", "height comes before growth", "exclude height")
    assert expert.edges["crop", "growth"] == "expert"


def test_an_attribute_set_aside_can_still_be_named(chat):
    assert chat().say("species comes before crop").refusal is None


def test_a_ban_forbids_that_direction_only(chat):
    expert = chat().say("crop can't cause revenue")
    assert expert.conversation.study().evidence.constraints.forbidden == {("crop", "revenue")}
    assert ("revenue", "crop") in expert.edges


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (["rain comes before feed", "feed comes before crop"], "crop comes before rain"),
        (["rain can't cause crop"], "rain definitely causes crop"),
        (["we randomised feed"], "rain definitely causes feed"),
        (["rain is explaining", "crop is a consequence"], "crop comes before rain"),
    ],
)
def test_a_contradiction_is_refused_and_names_the_earlier_answers(chat, earlier, later):
    expert = chat().say(*earlier)
    before = expert.study
    refusal = expert.say(later).refusal
    named = {name for name in ("rain", "feed", "crop") for each in earlier if name in each}
    assert all(name in refusal for name in named)
    assert expert.study == before


def test_forgetting_makes_room_for_a_change_of_mind(chat):
    expert = chat().say("rain comes before crop", "forget what I said about rain and crop")
    assert expert.say("crop comes before rain").refusal is None


def test_the_expert_may_overrule_the_order_of_steps_after_a_remark(chat):
    expert = chat("example:process").say("o3 comes before o2")
    assert expert.refusal is None
    assert "order of steps has o2 before o3" in expert.text
    before = expert.conversation.study().evidence.constraints.before
    assert ("o3", "o2") in before
    assert all(arc in before for arc in product(["a1", "a2", "o1"], ["o4", "o5"]))


def test_the_data_get_a_word_when_the_expert_goes_against_them(chat):
    expert = chat().say("Does rain cause crop?").shrug_until("judge", {"rain", "growth"})
    assert "data point from rain to growth" in expert.say("reverse").text
    assert "do not back height → crop" in expert.say("height definitely causes crop").text


def test_a_question_about_an_excluded_attribute_leaves_it_excluded(chat):
    expert = chat().say("exclude feed", "Does rain cause crop?", "use the defaults")
    assert "growth" in expert.say("what does feed affect?").text
    assert "feed" not in expert.classes
    assert "back in" in expert.say("Does feed cause crop?").text


def test_statements_follow_a_renamed_attribute(chat):
    expert = chat().say("revenue comes before crop", "rename revenue to income")
    assert expert.edges["income", "crop"] == "expert"


def test_exported_findings_come_back_as_firm_knowledge(chat, orchard):
    first = chat().say("Does rain cause crop?").shrug_until("judge", {"crop", "revenue"})
    first.say("keep", "export to first.ttl")
    second = chat(orchard, "first.ttl").say("Does rain cause crop?")
    assert second.conversation.study().evidence.constraints.required == {("crop", "revenue")}
    while second.question:
        assert set(second.question[1:]) != {"crop", "revenue"}
        second.say("I don't know")


def test_two_experts_who_disagree_are_both_shown(chat, orchard):
    chat().say("crop comes before revenue", "export to one.ttl")
    chat().say("revenue comes before crop", "export to other.ttl")
    expert = chat(orchard, "one.ttl", "other.ttl")
    assert expert.question[0] == "clarify"
    assert "one.ttl" in expert.text
    assert "other.ttl" in expert.text
    assert not expert.conversation.study().evidence.constraints.before
    expert.say("2")
    assert expert.question is None
    assert expert.edges["revenue", "crop"] == "expert"


def test_everything_else_stands_for_the_other_attributes(chat):
    others = {"rain", "feed", "height", "growth", "revenue"}
    for sentence, side in (
        ("crop comes before everything else", "effects"),
        ("crop is measured after all the others", "causes"),
        ("nothing can cause crop", "causes"),
    ):
        expert = chat().say(sentence)
        (understood,) = expert.turn.understood
        assert set(getattr(understood.act, side)) == others
        assert not expert.refusal
    assert "crop" not in {effect for _, effect in expert.say("find all causal relations").edges}
