"""Each analysis against statsmodels, or against a simulation whose answer is known."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.oneway import anova_generic

from assistant.causal import answer
from assistant.causal.answers import follow_ups, methods
from assistant.model.acts import Act, Change, Statistic, Verb
from assistant.model.constraints import Constraints
from assistant.model.replies import analyses as said
from assistant.model.replies.analyses import Agreement, CurveShape, Hindrance, Variation
from assistant.model.replies.reply import Tone
from assistant.model.study import AnalysisPlan
from assistant.wording import sentence, word
from assistant.wording.glyphs import to_ascii
from benchmarks.analyses import WORLDS, study_of, trial
from tests.causal.worlds import asking, only
from tests.learning.tables import table_of


def study(**columns):
    """Everything else comes before x, then m, then y."""
    return study_of(table_of(**columns))


def ask(study, verb, **fields):
    return answer(Act(verb, **fields), study.evidence)[0]


def noise(columns, rows=600, seed=0):
    return np.random.default_rng(seed).normal(size=(columns, rows))


def figures(size):
    return size.value, size.low, size.high


def ols(formula, columns, term):
    model = smf.ols(formula, pd.DataFrame(columns)).fit(cov_type="HC2", use_t=True)
    return np.array([model.params[term], *model.conf_int().loc[term]])


@cache
def world(name):
    return study_of(WORLDS[name].table(600, 0))


def test_every_level_against_a_reference_is_least_squares():
    x = np.arange(600) % 4
    columns = {"x": x, "y": np.array([0, 1, 3, 0.5])[x] + noise(1)[0]}
    reply = ask(study(**columns), Verb.EFFECT, contrast=Change.EVERY_LEVEL, values=("2",))
    assert [each.size.end for each in reply.contrasts] == ["0", "1", "3"]
    for size in (each.size for each in reply.contrasts):
        expected = ols("y ~ C(x, Treatment(2))", columns, f"C(x, Treatment(2))[T.{size.end}]")
        assert figures(size) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(("typed", "step"), [((), 1), (("2.5",), 2.5)])
def test_a_change_per_unit_is_the_slope(typed, step):
    x, error = noise(2)
    columns = {"x": 10 + 3 * x, "y": 2 * x + error}
    reply = ask(study(**columns), Verb.EFFECT, contrast=Change.PER_UNIT, values=typed)
    expected = step * ols("y ~ x", columns, "x")
    assert figures(reply.contrasts[0].size) == pytest.approx(expected, rel=0.005)


def test_a_doubling_is_the_slope_on_log_scales():
    x, error = noise(2)
    columns = {"x": np.exp(2 * x), "y": np.exp(0.8 * x + error)}
    size = ask(study(**columns), Verb.EFFECT, contrast=Change.DOUBLING).contrasts[0].size
    assert size.ratio == pytest.approx(
        2 ** ols("np.log(y) ~ np.log(x)", columns, "np.log(x)"), 0.002
    )


@pytest.mark.parametrize("statistic", [Statistic.RISK_RATIO, Statistic.ODDS_RATIO])
def test_ratios_are_those_of_the_two_by_two_table(statistic):
    x = np.arange(1000) % 2
    y = (np.random.default_rng(0).random(1000) < 0.2 + 0.25 * x).astype(int)
    counts = Table2x2(pd.crosstab(1 - x, 1 - y).to_numpy())
    name = statistic.replace("_", "")
    expected = getattr(counts, name), *getattr(counts, f"{name}_confint")()
    reply = ask(study(x=x, y=y), Verb.EFFECT, statistic=statistic)
    assert reply.contrasts[0].ratio == pytest.approx(expected, rel=0.01)


def test_subgroups_are_separate_regressions_compared_by_welchs_test():
    (x, error), kind = noise(2), np.arange(600) % 3
    columns = {"kind": kind, "x": x, "y": (1 + 0.12 * kind) * x + error}
    reply = ask(study(**columns), Verb.SUBGROUPS, names=("kind",))
    frame, run = pd.DataFrame(columns), reply.size.end - reply.size.start
    expected = np.array([run * ols("y ~ x", part, "x") for _, part in frame.groupby("kind")])
    assert [figures(each.size) for each in reply.strata] == pytest.approx(expected, rel=0.005)
    variances = 200 * ((expected[:, 2] - expected[:, 0]) / 1.972) ** 2
    welch = anova_generic(expected[:, 0], variances, np.full(3, 200), use_var="unequal")
    assert reply.p_value == pytest.approx(welch.pvalue, rel=0.1)


def test_a_number_is_split_in_parts_that_hold_every_case():
    reply = ask(world("Straight, uneven noise"), Verb.SUBGROUPS, names=("z",))
    cases = [each.cases for each in reply.strata]
    assert (sum(cases), cases) == (600, pytest.approx([200] * 3, abs=20))


def test_splitting_by_a_mediator_is_warned_of():
    assert ask(world("Peaks"), Verb.SUBGROUPS, names=("m",)).follows_cause


def test_the_indirect_part_is_the_product_of_the_two_paths():
    x, one, other = noise(3, 2000)
    columns = {"x": x, "m": 0.7 * x + one, "y": 0.5 * x + 0.9 * (0.7 * x + one) + other}
    reply = ask(study(**columns), Verb.MEDIATION)
    run = reply.size.end - reply.size.start
    first, second = ols("m ~ x", columns, "x"), ols("y ~ x + m", columns, "m")
    sobel = np.hypot(first[0] * (second[2] - second[0]), second[0] * (first[2] - first[0]))
    assert reply.mediators == ("m",)
    assert reply.indirect.value / run == pytest.approx(first[0] * second[0], rel=0.02)
    assert (reply.indirect.high - reply.indirect.value) / run == pytest.approx(sobel, rel=0.1)
    assert reply.direct.value + reply.indirect.value == pytest.approx(reply.total.value)


def test_a_common_cause_of_the_mediator_and_the_effect_is_held_too():
    x, z, one, other = noise(4, 3000)
    reply = ask(study(z=z, x=x, m=x + z + one, y=x + 2 * z + other), Verb.MEDIATION, names=("m",))
    assert not reply.indirect.is_clear


def test_on_log_scales_the_parts_still_add_up():
    reply = ask(world("Power law"), Verb.MEDIATION, names=("m",))
    assert reply.direct.value + reply.indirect.value == pytest.approx(reply.total.value, rel=0.01)
    assert reply.direct.ratio[0] * reply.indirect.ratio[0] == pytest.approx(reply.total.ratio[0])


@pytest.mark.parametrize(
    ("law", "shape", "turn"),
    [
        (lambda x: 0 * x, CurveShape.FLAT, None),
        (lambda x: 2 - x, CurveShape.STRAIGHT, None),
        (lambda x: 5 * np.minimum(x, 2), CurveShape.LEVELS_OFF, 2),
        (lambda x: 10 * np.exp(-x), CurveShape.LEVELS_OFF, 2.5),
        (lambda x: np.maximum(x - 6, 0) ** 2, CurveShape.STEEPENS, None),
        (lambda x: -((x - 6) ** 2) / 4, CurveShape.PEAKS, 6),
        (lambda x: (x - 4) ** 2 / 4, CurveShape.DIPS, 4),
    ],
)
def test_the_shape_of_a_curve_is_named(law, shape, turn):
    x = np.random.default_rng(1).uniform(0, 10, 600)
    reply = ask(study(x=x, y=law(x) + noise(1)[0]), Verb.CURVE)
    assert (reply.shape, reply.turn) == (shape, turn and pytest.approx(turn, abs=0.9))


def test_the_curve_of_a_few_doses_has_their_own_means():
    x = np.array([0.5, 1, 2])[np.arange(90) % 3]
    y = 10 * np.log(x) + noise(1, 90)[0]
    (curve,) = ask(study(x=x, y=y), Verb.CURVE).curves
    assert curve.doses == (0.5, 1, 2)
    assert [mean for mean, _, _ in curve.means] == pytest.approx(pd.Series(y).groupby(x).mean())


def test_curves_are_compared_between_subgroups():
    differing, alike = (
        ask(world("Differs by kind"), Verb.CURVE, names=(n,)) for n in ("kind", "z")
    )
    assert len(differing.curves) == 3
    assert differing.p_value < 0.001 < alike.p_value


def test_a_sound_finding_stands_and_its_placebo_shows_nothing():
    reply = ask(world("Straight, uneven noise"), Verb.CHECKS)
    assert word(reply)[0].text.startswith("The finding stands")
    assert not reply.variants[-1].size.is_clear
    assert (reply.variants[-1].variation, reply.violated) == (Variation.PLACEBO, ())


def test_the_cases_that_carry_a_finding_are_named():
    x, y = noise(2, 120)
    x[:4], y[:4] = x[:4] / 10 + 4, y[:4] / 10 + 9
    labels = tuple(f"https://example.org/tree{n}" for n in range(120))
    evidence = replace(study(x=x, y=y).evidence, case_labels=labels)
    (reply,) = answer(Act(Verb.CHECKS), evidence)
    (without,) = (each for each in reply.variants if each.variation is Variation.INFLUENTIAL)
    assert set(without.names) & set(labels[:4])
    assert "tree" in sentence(reply)
    assert "example.org" not in sentence(reply)


def test_complete_cases_are_tried_where_there_are_gaps():
    x, other, error = noise(3)
    other[:100] = np.nan
    reply = ask(study(other=other, x=x, y=x + error), Verb.CHECKS)
    assert [e.cases for e in reply.variants if e.variation is Variation.COMPLETE] == [500]


def test_groups_that_hardly_overlap_are_told_from_those_that_do():
    z, one, other = noise(3)
    shares = [
        ask(study(z=z, x=x, y=x + z + other), Verb.CHECKS).overlap
        for x in ((z + scatter * one > 0).astype(int) for scatter in (0.15, 3))
    ]
    assert shares[0] < 0.4 < 0.9 < shares[1]


def test_an_independence_that_the_graph_wrongly_implies_is_found():
    x, w, error = noise(3)
    evidence = study(w=w, x=x + w, y=x + 2 * w + error).evidence
    edges = tuple(edge for edge in evidence.graph.edges if "w" not in edge.arc)
    unheld = AnalysisPlan(never_adjust_for=frozenset("w"))
    evidence = replace(evidence, graph=replace(evidence.graph, edges=edges), plan=unheld)
    (reply,) = answer(Act(Verb.CHECKS), evidence)
    assert reply.missed_causes == ("w",)
    assert "only with a caveat" in word(reply)[0].text


def test_a_finding_that_another_adjustment_turns_round_does_not_stand():
    z, one, other = noise(3)
    table = table_of(z=z, x=z + one, y=3 * z - 0.5 * (z + one) + other)
    evidence = asking(table, "x", "y", Constraints(required=frozenset({("x", "y")})))
    assert (
        only(said.Robustness, answer(Act(Verb.CHECKS), evidence)).outcome is Agreement.CONTRADICTS
    )


def test_only_a_real_interaction_is_pointed_out_unasked():
    assert follow_ups(world("Differs by kind")).interaction.by == "kind"
    assert follow_ups(world("Straight, uneven noise")).interaction is None


@pytest.mark.parametrize(
    ("name", "act"),
    [
        ("Peaks", Act(Verb.CURVE)),
        ("Four levels", Act(Verb.EFFECT, contrast=Change.EVERY_LEVEL)),
        ("Straight, uneven noise", Act(Verb.MEDIATION, names=("m",))),
    ],
)
def test_the_suggestions_fit_the_finding(name, act):
    suggested = follow_ups(world(name)).acts
    assert act in suggested
    assert 2 <= len(suggested) <= 3


@pytest.mark.parametrize(
    ("act", "hindrance"),
    [
        (Act(Verb.MEDIATION, names=("z",)), Hindrance.NOT_BETWEEN),
        (Act(Verb.SUBGROUPS, names=("x",)), Hindrance.OWN_END),
        (Act(Verb.EFFECT, contrast=Change.DOUBLING), Hindrance.NOT_A_NUMBER),
        (Act(Verb.EFFECT, statistic=Statistic.ODDS_RATIO), Hindrance.NOT_A_CATEGORY),
        (Act(Verb.CURVE, ("y",), ("kind",)), Hindrance.RULED_OUT),
    ],
)
def test_what_cannot_be_done_is_said(act, hindrance):
    (reply,) = answer(act, world("Four levels").evidence)
    assert reply.hindrance is hindrance


@pytest.mark.parametrize("name", WORLDS)
def test_every_analysis_starts_from_the_verdicts_size_and_fits_a_narrow_terminal(name):
    acts = [Act(Verb.EFFECT), Act(Verb.CURVE), Act(Verb.CHECKS), Act(Verb.MEDIATION)]
    for act in (*acts, Act(Verb.SUBGROUPS, names=("lot",)), Act(Verb.CURVE, names=("kind",))):
        reply = answer(act, world(name).evidence)[0]
        assert reply.size == world(name).findings[0].size
        rows = [to_ascii(line.text) for line in word(reply) if line.tone is Tone.FIGURE]
        assert all(len(row) <= 56 and "?" not in row for row in rows)


def test_the_methods_say_what_was_done_and_cite_only_that():
    plain, sites = (
        sentence(methods(Act(Verb.METHODS), world(name))[0])
        for name in ("Power law", "Cases in sites")
    )
    assert "the logarithm of y on the logarithm of x, entered as a straight line" in plain
    assert "Snowdon (1991)" in plain
    assert "Snowdon" not in sites
    assert "z (against confounding)" in sites
    assert "site (as fixed effects)" in sites


def test_intervals_cover_nine_times_in_ten():
    intervals = {"Contrasts", "Ratios", "Subgroups", "Direct", "Indirect", "Curve"}
    covered = [
        holds
        for each in (WORLDS["Straight, uneven noise"], WORLDS["Yes or no"])
        for seed in range(10)
        for measure, holds in trial(each, study_of(each.table(200, seed)))
        if measure in intervals
    ]
    assert np.mean(covered) >= 0.9


def test_chance_imbalance_in_another_cause_is_not_taken_for_mediation():
    w, m, error = noise(3, 120)
    x = np.arange(120) % 2
    stated = Constraints(randomised=frozenset("x"))
    evidence = asking(table_of(x=x, w=w + 0.3 * x, m=m, y=x + 5 * w + error), "x", "y", stated)
    (reply,) = answer(Act(Verb.MEDIATION, names=("m",)), evidence)
    assert reply.total == reply.size
    assert abs(reply.indirect.value) < 0.5 < reply.direct.value


def test_a_risk_difference_comes_with_the_number_needed_to_treat():
    x = np.arange(1000) % 2
    y = (np.arange(1000) // 2 < 100 + 110 * x).astype(int)
    assert "one case more in every 5 (" in sentence(ask(study(x=x, y=y), Verb.EFFECT))


def test_a_cause_that_never_varies_within_a_batch_gets_a_caveat():
    batch = np.arange(80) % 4
    table = table_of(batch=batch, x=batch % 2, y=2 * (batch % 2) + noise(1, 80)[0])
    evidence = asking(table, "x", "y", Constraints(fixed=frozenset("x")))
    unheld = AnalysisPlan(never_adjust_for=frozenset({"batch"}))
    (reply,) = answer(Act(Verb.CHECKS), replace(evidence, plan=unheld))
    assert (reply.aliases, reply.outcome) == (("batch",), Agreement.QUALIFIED)
