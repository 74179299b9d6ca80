from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from assistant.causal import assess
from assistant.model import findings
from assistant.model.constraints import Basis, Constraints
from assistant.model.findings import Verdict
from benchmarks import false_links, verdicts
from benchmarks.causal_trials import Truth, learned, random_networks
from benchmarks.networks import tiered
from tests.causal.worlds import asking, chain, field, finding, only
from tests.learning.tables import draws, table_of


@pytest.mark.parametrize(
    ("cause", "effect", "verdict"),
    [
        ("feed", "growth", Verdict.SUPPORTED),
        ("wind", "crop", Verdict.SUPPORTED),
        ("crop", "feed", Verdict.REVERSED),
        ("sun", "feed", Verdict.NOT_SUPPORTED),
        ("noise", "crop", Verdict.NOT_SUPPORTED),
        ("absent", "crop", Verdict.CANNOT_CHECK),
    ],
)
def test_a_verdict_on_a_known_system(cause, effect, verdict):
    assert finding(field(), cause, effect).verdict is verdict


def test_an_assumption_never_supports_but_the_experts_word_does():
    assumed = Constraints(assumed_rank={"c": 0, "b": 1, "a": 2}, supposed=(("c", "a"),))
    assert finding(chain(), "c", "a", assumed).verdict is Verdict.IF_DIRECTION_HOLDS
    stated = finding(chain(), "a", "c", Constraints(before={("a", "b"): Basis.EXPERT}))
    assert (stated.verdict, stated.on_expert_word) == (Verdict.SUPPORTED, True)


def test_in_a_crowded_graph_the_data_alone_affirm_no_direction():
    draw = np.random.default_rng(0)
    causes = draw.normal(size=(7, 3000))
    effects = draw.uniform(0.6, 1, (7, 7)) @ causes + draw.normal(size=(7, 3000))
    names = [f"{side}{place}" for side in "xy" for place in range(7)]
    table = table_of(**dict(zip(names, [*causes, *effects], strict=True)))
    found = finding(table, "x0", "y0")
    assert found.verdict is Verdict.IF_DIRECTION_HOLDS
    assert finding(table, "x0", "y0", tiered([names[:7], names[7:]])).verdict is Verdict.SUPPORTED


def test_a_cause_that_acts_only_with_another_is_supported():
    draw = np.random.default_rng(0)
    a, b = draw.random((2, 2000)) < 0.5
    table = table_of(a=a, b=b, y=a ^ b ^ (draw.random(2000) < 0.2))
    assert finding(table, "a", "y", tiered([["a", "b"], ["y"]])).verdict is Verdict.SUPPORTED


def test_a_required_edge_that_the_data_do_not_back_is_not_supported():
    found = finding(field(), "noise", "crop", Constraints(required=frozenset({("noise", "crop")})))
    assert found.verdict is Verdict.NOT_SUPPORTED
    assert only(findings.Unbacked, found.remarks).edge.arc == ("noise", "crop")


def test_a_denial_says_how_large_an_effect_could_have_been_seen():
    many, few = (finding(field(rows), "noise", "sun") for rows in (3000, 40))
    assert (many.verdict, few.verdict) == (Verdict.NOT_SUPPORTED, Verdict.TOO_LITTLE_DATA)
    # The textbook figure for 80% power at the 5% level is tanh(2.8 / sqrt(n - 3)).
    for found, rows in ((many, 3000), (few, 40)):
        detectable = only(findings.Detectable, found.remarks).correlation
        assert detectable == pytest.approx(np.tanh(2.8 / np.sqrt(rows - 3)), rel=0.12)


def confounded():
    heat, one, other = np.random.default_rng(0).normal(size=(3, 2000))
    return table_of(heat=heat, ice=heat + one, burns=heat + other)


def test_a_common_cause_is_named_as_what_accounts_for_a_correlation():
    found = finding(confounded(), "ice", "burns", tiered([["heat"], ["ice"], ["burns"]]))
    assert found.verdict is Verdict.NOT_SUPPORTED
    assert only(findings.AccountedFor, found.remarks).names == ("heat",)


def test_a_dropped_common_cause_is_pointed_out():
    table = confounded()
    evidence = asking(table.select(["ice", "burns"]), "ice", "burns", tiered([["ice"], ["burns"]]))
    (found,) = assess(replace(evidence, left_out=table.select(["heat"])))
    assert only(findings.LeftOutCause, found.remarks).name == "heat"


def test_the_strength_needed_of_a_hidden_cause_is_that_of_the_real_one():
    table, order = confounded().select(["ice", "burns"]), tiered([["ice"], ["burns"]])
    needed = only(findings.Sensitivity, finding(table, "ice", "burns", order).remarks)
    assert needed.correlation == pytest.approx(0.5**0.5, abs=0.07)


def test_a_hidden_cause_that_the_data_betray_stops_the_verdict():
    dial, hidden, one, other = np.random.default_rng(0).normal(size=(4, 3000))
    table = table_of(dial=dial, x=dial + hidden + one, y=hidden + other)
    order = tiered([["dial"], ["x"], ["y"]])
    found = finding(table, "x", "y", order)
    assert found.verdict is Verdict.IF_DIRECTION_HOLDS
    assert only(findings.HiddenCauseHint, found.remarks).witness == "dial"
    vouched = finding(table, "x", "y", replace(order, required=frozenset({("x", "y")})))
    assert vouched.verdict is Verdict.SUPPORTED
    assert only(findings.HiddenCauseHint, vouched.remarks).witness == "dial"
    assert finding(table, "dial", "y", order).verdict is Verdict.NOT_SUPPORTED
    assert finding(table, "y", "x", order).verdict is Verdict.NOT_SUPPORTED


def test_what_the_expert_says_of_hidden_causes_is_honoured():
    table, order = confounded().select(["ice", "burns"]), tiered([["ice"], ["burns"]])
    stated = replace(order, confounded=frozenset({("burns", "ice")}))
    doubted = finding(table, "ice", "burns", stated)
    assert (doubted.verdict, doubted.size) == (Verdict.IF_DIRECTION_HOLDS, None)
    randomised = finding(table, "ice", "burns", Constraints(randomised=frozenset({"ice"})))
    assert randomised.verdict is Verdict.SUPPORTED
    assert randomised.remarks == (findings.Randomised("ice"),)


@pytest.mark.parametrize("trap", false_links.TRAPS)
def test_rows_that_depend_on_each_other_fool_it_at_most_once_in_ten(trap):
    tables = [false_links.TRAPS[trap](draw) for draw in draws(30)]
    assert sum(false_links.verdict_on(each) in false_links.AFFIRMED for each in tables) <= 3
    with_effect = map(false_links.with_effect, tables[:4])
    assert Verdict.SUPPORTED in map(false_links.verdict_on, with_effect)


@pytest.mark.parametrize(("rows", "seeds", "least_found"), [(2000, 1, 0.6), (150, 4, 0.1)])
def test_the_rates_of_verdicts_on_random_networks(rows, seeds, least_found):
    given = defaultdict(list)
    networks = [each for seed in range(seeds) for each in random_networks(12, seed)]
    for network in networks:
        for truth, verdict in verdicts.verdicts(network, learned(network.sample(rows)), 0):
            given[truth].append(verdict is Verdict.SUPPORTED)
    supported = {truth: np.mean(flags) for truth, flags in given.items()}
    assert supported[Truth.PATH] > least_found * np.mean(list(map(verdicts.ceiling, networks)))
    assert max(supported[Truth.REVERSE], supported[verdicts.SIX_BACKWARDS]) <= 0.03
    assert max(supported[verdicts.NO_PATH], supported[verdicts.SIX_UNRELATED]) <= 0.05
