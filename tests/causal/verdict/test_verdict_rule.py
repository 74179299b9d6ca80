from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest

from assistant.causal import assess
from assistant.causal.verdict.verdict_rule import Appraiser
from assistant.model.acts import Lag, TimeUnit
from assistant.model.constraints import Basis, Constraints
from assistant.model.graph import EssentialGraph, Resampling
from assistant.model.replies import findings
from assistant.model.replies.findings import Verdict
from assistant.model.study import AnalysisPlan, Evidence
from assistant.wording import sentence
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


def test_a_cause_that_acts_only_with_another_is_supported():
    draw = np.random.default_rng(0)
    a, b = draw.random((2, 2000)) < 0.5
    table = table_of(a=a, b=b, y=a ^ b ^ (draw.random(2000) < 0.2))
    assert finding(table, "a", "y", tiered([["a", "b"], ["y"]])).verdict is Verdict.SUPPORTED


def test_a_required_edge_that_the_data_do_not_back_is_not_supported():
    found = finding(field(), "noise", "crop", Constraints(required=frozenset({("noise", "crop")})))
    assert found.verdict is Verdict.NOT_SUPPORTED
    assert only(findings.Unbacked, found.remarks).edge.arc == ("noise", "crop")


def test_a_denial_says_how_large_an_effect_is_ruled_out():
    many, few = (finding(field(rows), "noise", "sun") for rows in (3000, 40))
    assert (many.verdict, few.verdict) == (Verdict.NOT_SUPPORTED, Verdict.TOO_LITTLE_DATA)
    size = only(findings.LargestEffect, many.remarks).size
    width = 2 * 1.96 * (size.end - size.start) / np.sqrt(3000)
    assert size.low < 0 < size.high == pytest.approx(size.low + width, abs=0.01)
    assert "rule out that changing noise" in sentence(many)
    # The textbook figure for 80% power at the 5% level is tanh(2.8 / sqrt(n - 3)).
    detectable = only(findings.Detectable, few.remarks).correlation
    assert detectable == pytest.approx(np.tanh(2.8 / np.sqrt(40 - 3)), rel=0.12)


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


def judged(table, plan=None, **known):
    """The finding on x and y, with x known to come first and no graph to lean on."""
    constraints = Constraints(**({"before": {("x", "y"): Basis.EXPERT}} | known))
    graph, plan = EssentialGraph(table.names), plan or AnalysisPlan()
    return assess(Evidence(table, constraints, graph, Resampling(), (("x", "y"),), plan=plan))[0]


@pytest.mark.parametrize("trap", false_links.TRAPS)
def test_rows_that_depend_on_each_other_fool_it_at_most_once_in_ten(trap):
    tables = [false_links.TRAPS[trap](draw) for draw in draws(20)]
    assert sum(judged(each).verdict in false_links.AFFIRMED for each in tables) <= 2
    with_effect = map(false_links.with_effect, tables[:4])
    assert Verdict.SUPPORTED in (judged(each).verdict for each in with_effect)


def test_a_near_copy_does_not_account_for_a_link():
    size, *errors = np.random.default_rng(0).normal(size=(4, 150))
    x, length = size + 0.2 * errors[0], size + 0.2 * errors[1]
    found = judged(table_of(x=x, length=length, y=size + errors[2]))
    assert (found.verdict, found.adjusted_for) == (Verdict.SUPPORTED, ())
    assert only(findings.NearCopy, found.remarks).copies == ("length",)


def simpson():
    z, one, other = np.random.default_rng(0).normal(size=(3, 800))
    return table_of(z=z, x=z + one, y=3 * z - 0.5 * (z + one) + other)


def test_adjustments_that_disagree_in_sign_bring_the_question_that_decides():
    found = judged(simpson())
    doubt = only(findings.Disagreement, found.remarks)
    assert doubt.names == ("z",) and doubt.adjusted.high < 0 < doubt.without.low
    assert '"z comes before x"' in sentence(found)
    told = judged(simpson(), before=tiered([["z"], ["x"], ["y"]]).before)
    assert told.size.slope[1] < -0.5 < told.size.slope[2] < 0
    assert told.adjustments == (findings.Adjustment("z", findings.Motive.COMMON_CAUSE),)


def test_the_experts_plan_is_obeyed():
    order = tiered([["z"], ["x"], ["y"]]).before
    waived = judged(simpson(), AnalysisPlan(never_adjust_for=frozenset("z")), before=order)
    assert waived.adjusted_for == () and waived.size.low > 0
    after = tiered([["x"], ["z"], ["y"]]).before
    asked = judged(simpson(), AnalysisPlan(adjust_for=frozenset("z")), before=after)
    assert only(findings.UnwiseAdjustment, asked.remarks).motive is findings.Motive.MEDIATOR
    assert "directly affects" in sentence(asked)


def test_selection_on_a_common_effect_stops_a_claim():
    x, y = np.random.default_rng(0).normal(size=(2, 1000))
    table = table_of(x=x[x + y > 0], y=y[x + y > 0])
    found = judged(table, AnalysisPlan(selected_on=frozenset({"admitted"})))
    assert found.verdict is Verdict.IF_DIRECTION_HOLDS
    assert only(findings.SelectedOn, found.remarks).name == "admitted"


def test_a_formula_is_no_finding():
    table = simpson()
    derived = replace(table, columns=(table["x"], replace(table["y"], inputs=("x",))))
    assert judged(derived).remarks == (findings.ByDefinition("y", "x"),)


def test_an_effect_that_comes_later_is_found_at_its_lag():
    rain, noise = np.random.default_rng(0).normal(size=(2, 302))
    table = table_of(x=rain[2:], y=rain[:-2] + noise[2:])
    table = replace(table, clock=np.arange(300.0), clock_unit="day")
    found = judged(table, before={})
    assert (found.verdict, found.lag, str(found.delay)) == (Verdict.SUPPORTED, 2, "2 days")
    asked = {
        hours: judged(table, AnalysisPlan(lag=Lag(hours, TimeUnit.HOUR))) for hours in (24, 30)
    }
    assert (asked[24].verdict, asked[24].lag) == (Verdict.NOT_SUPPORTED, 1)
    assert "the cases lie 1 day apart" in sentence(asked[30])


def test_a_product_is_sized_in_the_part_of_the_cases_where_it_shows():
    x, z, noise = np.random.default_rng(0).normal(size=(3, 600))
    found = judged(table_of(x=x, z=z, y=x * z + noise))
    assert found.verdict is Verdict.SUPPORTED and found.size.within.name == "z"
    assert (found.size.value > 0) == found.size.within.above


def test_batches_that_each_had_one_setting_are_the_units():
    draw, days = np.random.default_rng(0), np.arange(40) // 10
    table = table_of(x=days // 2, y=np.array([0.0, 2, 1.5, 4])[days] + draw.normal(size=40) / 3)
    found = judged(replace(table, clock=1.0 * days, clock_name="day"))
    assert found.verdict is Verdict.TOO_LITTLE_DATA
    assert only(findings.FewUnits, found.remarks).count == 4


def test_a_trial_adjusts_for_its_baseline_however_like_the_outcome():
    draw = np.random.default_rng(0)
    x, (start, noise) = np.arange(60) % 2, draw.normal(size=(2, 60))
    table = table_of(x=x, start=start, y=start + 0.3 * x + 0.2 * noise)
    found = judged(table, before={("start", "y"): Basis.TIME}, randomised=frozenset("x"))
    assert (found.verdict, found.adjusted_for) == (Verdict.SUPPORTED, ("start",))


def test_the_rates_of_verdicts_on_random_networks():
    given = defaultdict(list)
    for network in random_networks(12, 0):
        appraiser = Appraiser(learned(network.sample(2000)))
        for truth, pairs in verdicts.pools(network).items():
            for pair in pairs[:: len(pairs) // 12 + 1]:
                found = appraiser.appraise(*pair).finding
                given[truth].append(found.verdict is Verdict.SUPPORTED)
                assert found.verdict is not Verdict.SUPPORTED or found.size.is_clear
    supported = {truth: np.mean(flags) for truth, flags in given.items()}
    assert supported[Truth.PATH] > 0.2
    assert supported[Truth.REVERSE] <= 0.03 and supported[verdicts.NO_PATH] <= 0.05
