from dataclasses import replace

import numpy as np
import pytest

from assistant.causal import edges_to_ask
from assistant.model.acts import Doubt, Goal
from assistant.model.constraints import Constraints
from assistant.model.replies import explanations as said
from assistant.model.replies.analyses import Contrasts
from assistant.model.replies.findings import AccountedFor
from assistant.model.schema import Role, Schema, SchemaClass
from assistant.wording import sentence
from benchmarks.causal_trials import learned
from benchmarks.networks import random_network, tiered
from benchmarks.questions import Case, brief_review
from tests.causal.worlds import ask, asking, chain, field, only
from tests.learning.tables import table_of


@pytest.fixture(scope="module")
def evidence():
    return asking(field(), "feed", "crop")


def slope(size):
    return size.value / (size.end - size.start)


def test_an_effect_is_an_intervention_with_the_plain_comparison_beside_it(evidence):
    effect = only(Contrasts, ask(evidence, "effect", "feed", "growth", values=("0", "1")))
    size = effect.contrasts[0].size
    assert size.low < 2 < size.high < size.low + 0.5
    assert effect.crude.value == pytest.approx(3, abs=0.3)


def test_a_value_far_outside_the_data_is_refused(evidence):
    (reply,) = ask(evidence, "effect", "feed", "growth", values=("40",))
    assert isinstance(reply, said.OutOfRange)


def test_a_stated_hidden_cause_is_got_round_by_the_front_door():
    hidden, *errors = np.random.default_rng(0).normal(size=(4, 5000))
    x = hidden + errors[0]
    middle = x + errors[1]
    table = table_of(x=x, middle=middle, y=0.5 * middle + 2 * hidden + errors[2])
    stated = replace(
        tiered([["x"], ["middle"], ["y"]]),
        confounded=frozenset({("x", "y")}),
        forbidden=frozenset({("x", "y"), ("y", "x")}),
    )
    effect = only(Contrasts, ask(learned(table, stated), "effect", "x", "y"))
    assert effect.through == ("middle",)
    assert slope(effect.size) == pytest.approx(0.5, abs=0.1)


def test_an_open_direction_gives_a_size_only_on_that_condition():
    effect = only(Contrasts, ask(learned(chain()), "effect", "a", "b", values=("0", "1")))
    assert not effect.established
    assert effect.contrasts[0].size.value == pytest.approx(1, abs=0.15)
    assert "only if the direction holds" in sentence(effect)


def test_an_intervention_on_categories_gives_the_true_distribution():
    draw = np.random.default_rng(0)
    z = draw.integers(2, size=20_000)
    x = draw.random(20_000) < 0.2 + 0.6 * z
    y = draw.binomial(2, 0.1 + 0.3 * x + 0.4 * z)
    evidence = learned(table_of(z=z, x=x, y=y), tiered([["z"], ["x"], ["y"]]))
    chances = only(said.Chances, ask(evidence, "effect", "x", "y", values=("1",)))
    expected = np.mean([[(1 - p) ** 2, 2 * p * (1 - p), p**2] for p in (0.4, 0.8)], axis=0)
    assert [share for _, share in chances.levels] == pytest.approx(expected, abs=0.02)


def test_causes_are_ranked_by_size_and_marked_direct_or_not(evidence):
    ranking = only(said.Ranking, ask(evidence, "causes_of", names=("growth",)))
    settled = [each for each in ranking.influences if each.settled]
    assert [each.cause for each in settled] == ["rain", "feed", "wind", "sun"]
    assert [each.through for each in settled] == [(), (), ("feed",), ()]


def test_the_best_setting_finds_a_peak():
    draw = np.random.default_rng(0)
    heat = draw.uniform(180, 260, 2000)
    table = table_of(heat=heat, taste=-(((heat - 220) / 20) ** 2) + draw.normal(size=2000))
    evidence = learned(table, tiered([["heat"], ["taste"]]))
    best = only(said.BestSettings, ask(evidence, "optimise", names=("taste",), goal=Goal.HIGH))
    assert best.settings[0].value == pytest.approx(220, abs=4)
    assert best.gain[1] < 4 / 3 < best.gain[2]


def test_the_experiment_is_the_one_that_settles_most():
    evidence = replace(learned(chain()), pairs=(("a", "c"),))
    experiment = only(said.Experiment, ask(evidence, "experiment"))
    assert (experiment.settles, experiment.open_edges) == (2, 2)


def test_a_missing_link_is_explained_by_what_lies_between(evidence):
    replies = ask(evidence, "why", "feed", "crop", doubt=Doubt.ABSENT)
    assert only(said.NoEdge, replies).route == ("feed", "growth", "crop")
    assert only(AccountedFor, replies).names == ("growth",)


def test_edges_between_classes_come_first_and_only_the_path_matters():
    graph = learned(field(), Constraints()).graph
    others = tuple(name for name in graph.nodes if name != "crop")
    schema = Schema(
        (SchemaClass(Role.EXPLAINING, others), SchemaClass(Role.CONSEQUENCE, ("crop",)))
    )
    every, few = (
        [edge.arc for edge in edges_to_ask(graph, [("feed", "crop")], schema, frozenset(), less)]
        for less in (False, True)
    )
    assert every[:2] == few == [("growth", "crop"), ("feed", "growth")]
    assert len(every) == len(graph.edges)


def test_asking_only_what_matters_takes_a_fifth_of_the_questions_and_is_right():
    cases = [Case(random_network(15, style), 0) for style in ("tables", "linear")]
    runs = [brief_review(case, pair, 1.0) for case in cases for pair in case.pairs]
    asked, by_the_paper, right = map(np.mean, zip(*runs, strict=True))
    assert asked <= by_the_paper / 5
    assert right >= 0.9
