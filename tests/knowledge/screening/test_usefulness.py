import numpy as np
import pytest

from assistant.model.replies import remarks as said
from assistant.model.replies.remarks import Redundant, Relation
from tests.knowledge.graphs import HEIGHT, MASS, SIZE, each, survey_of

NOISE = np.random.RandomState(3).normal(size=SIZE)


def with_column(name, values, **recipe):
    template = ":s{n} a :Sample ; :mass {mass} ; :height {height} ; :colour '{colour}' {extra} ."
    extra = ["" if value is None else f"; :{name} {value!r}" for value in list(values)]
    return survey_of(each(template, extra=extra), **recipe)


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (["g"], said.Constant("g")),
        ([f"S-{n}" for n in range(SIZE)], said.Identifier()),
        (range(100, 100 + SIZE), said.Identifier()),
        ([f"this one was left out in the rain for {n} days" for n in range(SIZE)], said.FreeText()),
        ([1.5, 2.5] + [None] * 28, said.TooFew(4, SIZE)),
        ((MASS * 2.20462).round(1).tolist(), Redundant(Relation.COPY, ("mass",))),
        ((MASS + HEIGHT).tolist(), Redundant(Relation.TOTAL, ("height", "mass"))),
        ((MASS * HEIGHT).tolist(), Redundant(Relation.ARITHMETIC, ("height", "mass"))),
    ],
)
def test_what_is_of_no_use_is_set_aside_with_its_reason(values, reason):
    survey = with_column("zzzzzzz", values)

    assert survey.attribute["zzzzzzz"].set_aside == reason
    assert set(survey.useful) == {"mass", "height", "colour"}


def test_a_ratio_is_known_by_its_name():
    survey = with_column("bmi", (MASS / (HEIGHT / 100) ** 2).round(2).tolist())

    assert survey.attribute["bmi"].set_aside.relation is Relation.ARITHMETIC


@pytest.mark.parametrize("values", [2 * MASS + 2 * NOISE, MASS + HEIGHT + 2 * NOISE])
def test_a_strong_effect_is_no_copy(values):
    assert len(with_column("effect", values.tolist()).useful) == 4


def test_a_copy_that_the_expert_names_takes_the_place_of_the_original():
    pounds = (MASS * 2.20462).tolist()

    assert set(with_column("pounds", pounds, wanted=["pounds"]).useful) >= {"pounds"}
    assert "mass" not in with_column("pounds", pounds, wanted=["pounds"]).useful
    assert {"pounds", "mass"} < set(with_column("pounds", pounds, wanted=["pounds", "mass"]).useful)
    assert "pounds" not in with_column("pounds", pounds, wanted=["sample"]).useful


def test_a_total_that_the_expert_names_stays_with_a_remark():
    total = with_column("total", (MASS + HEIGHT).tolist(), wanted=["total"]).attribute["total"]

    assert total.set_aside is None
    assert total.remarks == (Redundant(Relation.TOTAL, ("height", "mass")),)


def test_a_bound_shadows_its_measure():
    survey = with_column("massUpperBound", (MASS + 4 + NOISE).tolist())

    assert survey.attribute["mass upper bound"].set_aside == Redundant(Relation.BOUND, ("mass",))


def test_of_two_properties_of_one_name_the_fuller_has_the_name():
    rough = [f"; <http://other.org/raw/mass> {m + 3 * e}" for m, e in zip(MASS, NOISE, strict=True)]
    survey = survey_of(each(":s{n} a :S ; :mass {mass} {raw} .", raw=rough[:40] + [""] * 20))

    assert survey.attribute["mass"].count == SIZE
    assert survey.attribute["raw mass"].set_aside == Redundant(Relation.COPY, ("mass",))


def test_a_determined_category_stays_and_is_pointed_out():
    a, b = np.random.RandomState(1).choice(["yes", "no"], (2, SIZE))
    graph = each(
        ":s{n} a :S ; :a '{a}' ; :b '{b}' ; :either '{either}' ; :mass {mass} ; :size '{band}' .",
        a=a,
        b=b,
        either=np.where((a == "yes") | (b == "yes"), "yes", "no"),
        band=np.where(MASS > 50, "large", "small"),
    )
    survey = survey_of(graph)

    assert len(survey.useful) == 5
    assert survey.attribute["either"].remarks == (said.Determined(("a", "b")),)
    assert survey.attribute["size"].remarks == (said.Determined(("mass",)),)
    assert survey.attribute["a"].remarks == ()


def test_a_total_among_its_parts_is_pointed_out():
    survey = with_column("sex", ["female", "male", "total"])

    assert said.TotalAmongParts("sex", "total") in survey.attribute["sex"].remarks


def test_among_very_few_cases_a_constant_comes_back_when_named():
    graph = each(":s{n} a :Run ; :speed 200 ; :mass {mass} .", 3)

    assert survey_of(graph).useful == ("mass",)
    assert survey_of(graph, wanted=["speed"]).useful == ("mass", "speed")
    assert "g" not in with_column("g", ["g"], wanted=["g"]).useful
