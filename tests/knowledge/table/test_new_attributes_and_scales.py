import numpy as np
import pytest

from assistant.model.acts import Act, Comparison, GapRule, Treatment, Verb
from assistant.model.formula import Operation, Operator
from assistant.model.replies import remarks as said
from assistant.model.replies.remarks import Obstacle
from assistant.model.survey import Recipe
from assistant.model.table import Scale
from assistant.wording import sentence
from tests.knowledge.graphs import HEIGHT, MASS, cells, check_query, each, open_graph, oracle

SCORES = np.tile([0, 1, 2, 4, 8, -1], 10)
GRAPH = each(
    ":s{n} a :Sample ; :mass '{mass} kg' ; :height_cm {height} ; :tare '{tare} g' ;"
    " :score {score} ; :colour '{colour}' ; :heat '{heat}' ; :tag 'T{tag}' ; :modelYear {year} ;"
    " :wind_mph {tare} ; :born '19{year}-01-01' ; :seen '1990-07-0{tare}' {more} .",
    tare=[1, 5, 3, 2, 7, 9, 4],
    score=SCORES,
    heat=["high", "low", "medium", "low"],
    tag=[n * 3 // 4 for n in range(60)],
    year=range(70, 80),
    more=[
        "; :soil 'clay' ; :depth 3",
        "; :soil 'sand' ; :depth 1",
        "; :soil 'clay' ; :depth 2",
        "",
    ],
)


@pytest.fixture(scope="module")
def edited():
    base, store = open_graph(GRAPH), oracle(GRAPH)

    def survey_with(*edits, check=None):
        survey = base.survey(Recipe(edits=edits))
        if check:
            assert not survey.refused
            assert all(sentence(each) for each in survey.outcome)
            check_query(base, survey, check, store)
        return survey

    return survey_with


def of(operator, *operands):
    return Operation(Operator(operator), operands)


def define(name, formula):
    return Act(Verb.DEFINE, new_name=name, formula=formula)


def act(verb, name, *values, **fields):
    return Act(verb, names=(name,) if name else (), values=values, **fields)


BMI = define("bmi", of("/", "mass", of("^", "height", 2.0)))


def test_a_defined_attribute_is_of_use_beside_its_inputs(edited):
    survey = edited(BMI, check="bmi")
    column = survey.table["bmi"]

    assert column.values == pytest.approx(MASS / HEIGHT**2)
    assert (column.inputs, column.measure) == (("mass", "height"), "kg/cm^2")
    assert set(survey.useful) == {"bmi", *edited().useful}
    assert survey.entity["bmi"].attributes == ("bmi",)


def test_a_defined_attribute_follows_its_inputs_and_keeps_its_key(edited):
    survey = edited(
        BMI,
        define("twice", of("*", "bmi", 2.0)),
        act(Verb.RENAME, "bmi", new_name="build"),
        act(Verb.RESCALE, "height", measure="m"),
        act(Verb.MISSING, "mass", str(MASS[0])),
        check="twice",
    )

    assert cells(survey, "twice")[:2] == [None, pytest.approx(2e4 * MASS[1] / HEIGHT[1] ** 2)]
    assert survey.table["twice"].inputs == ("build", "mass", "height")
    assert survey.attribute["build"].key == edited(BMI).attribute["bmi"].key


def test_like_quantities_are_put_in_one_unit_before_they_are_subtracted(edited):
    net = edited(define("net", of("-", "mass", "tare")), check="net")
    age = edited(define("age", of("-", "seen", "born")), check="age")

    assert cells(net, "net")[0] == pytest.approx(MASS[0] - 0.001)
    assert (cells(age, "age")[0], age.table["age"].measure) == (pytest.approx(20.5), "year")


@pytest.mark.parametrize(
    ("formula", "outside"),
    [(of("/", 1.0, "score"), 10), (of("log", "score"), 20), (of("sqrt", "score"), 10)],
)
def test_values_outside_the_domain_are_counted_gaps(edited, formula, outside):
    attribute = edited(define("y", formula)).attribute["y"]

    assert (attribute.count, attribute.remarks) == (60 - outside, (said.OutsideDomain(outside),))


def test_a_log_scale_leaves_the_values_raw_and_can_be_taken_back(edited):
    log = act(Verb.RESCALE, "score", scale=Scale.LOG)
    survey = edited(log, check="score")

    assert cells(survey, "score")[:6] == [None, 1, 2, 4, 8, None]
    assert survey.table["score"].scale is Scale.LOG
    assert said.OnLogScale(20) in survey.attribute["score"].remarks
    assert edited(log, act(Verb.RESCALE, "score", scale=Scale.RAW)).attribute["score"].count == 60


@pytest.mark.parametrize(
    ("name", "measure", "first"),
    [("mass", "pounds", MASS[0] * 2.20462), ("height", "m", HEIGHT[0] / 100)],
)
def test_another_unit(edited, name, measure, first):
    column = edited(act(Verb.RESCALE, name, measure=measure), check=name).table[name]

    assert (column.values[0], column.measure) == (pytest.approx(first, 1e-5), measure)


def test_a_unit_may_stand_only_in_the_name(edited):
    name = next(each.name for each in edited().attributes if each.name.startswith("wind"))

    assert cells(edited(act(Verb.RESCALE, name, measure="km/h")), name)[0] == 1.609344


def test_even_an_identifier_can_group_the_rows(edited):
    survey = edited(act(Verb.GROUP, "tag"))
    grouping = survey.table.groupings[0]

    assert survey.attribute["tag"].set_aside == said.Identifier()
    assert (grouping.name, grouping.stated) == ("tag", True)
    assert grouping.members.tolist() == [n * 3 // 4 for n in range(60)]
    assert survey.outcome == (said.Grouped("tag", 45),)


@pytest.mark.parametrize(
    ("name", "comparison", "values", "count"),
    [
        ("mass", Comparison.HIGHEST, ["5"], 5),
        ("mass", Comparison.NOT_LOWEST, ["5"], 55),
        ("score", Comparison.LOWEST, ["11"], 20),
        ("depth", Comparison.NOT_HIGHEST, ["15"], 45),
        ("score", Comparison.OUTSIDE, ["1", "4"], 30),
        ("heat", Comparison.AT_LEAST, ["medium"], 30),
        ("mass", Comparison.ABOVE, ["50,000 g"], sum(MASS > 50)),
        ("model year", Comparison.ABOVE, ["1975"], 24),
    ],
)
def test_filters(edited, name, comparison, values, count):
    survey = edited(act(Verb.FILTER, name, *values, comparison=comparison), check="height")

    assert survey.unit.count == count
    assert bool(survey.outcome) == (comparison is Comparison.LOWEST)


def test_a_stated_order_holds_for_filters_and_as_numbers(edited):
    order = act(Verb.RETYPE, "colour", "red", "green", "blue", treat_as=Treatment.ORDERED)
    below = act(Verb.FILTER, "colour", "blue", comparison=Comparison.BELOW)
    ranks = edited(order, act(Verb.RETYPE, "colour", treat_as=Treatment.NUMBER), check="colour")

    assert edited(order, below, check="colour").table["colour"].levels == ("red", "green")
    assert cells(ranks, "colour") == (edited(order).table["colour"].values + 1).tolist()


def test_a_gap_can_be_a_level(edited):
    survey = edited(act(Verb.MISSING, "soil", gaps=GapRule.LEVEL), check="soil")

    assert cells(survey, "soil")[:4] == ["clay", "sand", "clay", "missing"]


def test_a_value_that_was_declared_missing_can_be_called_real_again(edited):
    gone, real = act(Verb.MISSING, "score", "0"), act(Verb.MISSING, "", "0", gaps=GapRule.REAL)

    assert edited(gone, real).attribute["score"].count == 60
    assert edited(gone, real, gone).attribute["score"].count == 50


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (define("mass", of("log", "height")), Obstacle.NAME_TAKEN),
        (define("y", of("log", "colour")), Obstacle.NOT_NUMBERS),
        (define("y", of("log", "teapot")), Obstacle.NO_ATTRIBUTE),
        (define("y", of("/", "mass", 0.0)), Obstacle.NO_VALUES),
        (define("y", BMI.formula), Obstacle.DEFINED_ALREADY),
        (act(Verb.RESCALE, "score", measure="months"), Obstacle.NO_MEASURE),
        (act(Verb.RESCALE, "mass", measure="months"), Obstacle.OTHER_MEASURE),
        (act(Verb.RESCALE, "mass", measure="9**9**9"), Obstacle.UNKNOWN_MEASURE),
        (act(Verb.RESCALE, "colour", scale=Scale.LOG), Obstacle.NOT_NUMBERS),
        (act(Verb.GROUP, "bmi"), Obstacle.NO_GROUPS),
        (act(Verb.RETYPE, "colour", treat_as=Treatment.ORDERED), Obstacle.UNORDERED),
        (act(Verb.RETYPE, "colour", "red", treat_as=Treatment.ORDERED), Obstacle.LEVEL_LEFT_OUT),
        (act(Verb.RETYPE, "mass", treat_as=Treatment.DAY_FIRST), Obstacle.NOT_DATES),
        (act(Verb.RETYPE, "bmi", treat_as=Treatment.DECIMAL_COMMA), Obstacle.WORKED_OUT),
        (act(Verb.MISSING, "depth", gaps=GapRule.LEVEL), Obstacle.NOT_A_CATEGORY),
        (act(Verb.MISSING, "colour", gaps=GapRule.LEVEL), Obstacle.NO_GAPS),
    ],
)
def test_refusals(edited, edit, why):
    ((_, reason),) = edited(BMI, edit).refused

    assert reason.why is why
    assert "{" not in sentence(reason)
