import statistics

import pytest

from assistant.model.act_json import with_text
from assistant.model.acts import Act, Verb
from assistant.model.replies.remarks import Filtered, Obstacle
from assistant.model.survey import Recipe
from assistant.model.table import Kind
from assistant.wording import sentence
from tests.knowledge.graphs import COLOUR, MASS, cells, check_query, each, open_graph, oracle

SCORES = [(1, 2, 9), (4,), (3, 5, 6, 20)]
GRAPH = each(
    ":s{n} a :Sample ; :mass {mass} ; :colour '{colour}' ; :origin {origin} ; :grade '{grade}' ;"
    " :releaseDate '{year}-06-15'^^xsd:date ; :score {scores} ; :tag {tags} .",
    origin=[0, 1, 2, 3],
    grade=["1", "2", "high", "low", "3"],
    year=range(1985, 1995),
    scores=[", ".join(map(str, each)) for each in SCORES],
    tags=[":a, :b", ":b", ":c, :a", ":c, :b"],
)


@pytest.fixture(scope="module")
def base():
    return open_graph(GRAPH)


@pytest.fixture(scope="module")
def store():
    return oracle(GRAPH)


def edit(verb, name=None, text="", *values, numbers=()):
    return with_text(Act(verb, names=(name,) if name else (), values=values, numbers=numbers), text)


def edited(base, *edits):
    return base.survey(Recipe(edits=edits))


@pytest.mark.parametrize(
    ("act", "count"),
    [
        (edit(Verb.FILTER, None, ">", "1990"), 24),
        (edit(Verb.FILTER, None, ">=", "1990"), 30),
        (edit(Verb.FILTER, "release date", "<", "1990-07-01"), 36),
        (edit(Verb.FILTER, None, "between", "1986", "1988"), 18),
        (edit(Verb.FILTER, "mass", "<=", str(MASS[0])), sum(MASS[0] >= MASS)),
        (edit(Verb.FILTER, "colour", "=", "RED", "blue"), sum(COLOUR != "green")),
        (edit(Verb.FILTER, "origin", "!=", "0"), 45),
        (edit(Verb.FILTER, "tag a", "=", "true"), 30),
    ],
)
def test_a_filter_keeps_some_cases(base, store, act, count):
    survey = edited(base, act)

    assert survey.unit.count == survey.table.rows == len(survey.unit.labels) == count
    assert Filtered(count, 60) in survey.remarks
    check_query(base, survey, "mass", store)


def test_a_value_can_be_treated_as_missing(base, store):
    survey = edited(
        base, edit(Verb.MISSING, "origin", "", "0"), edit(Verb.MISSING, None, "", "red")
    )

    assert cells(survey, "origin")[:4] == [None, 1, 2, 3]
    assert survey.table["colour"].levels == ("blue", "green")
    for name in ("origin", "colour"):
        check_query(base, survey, name, store)


def test_an_attribute_can_change_its_kind(base, store):
    acts = edit(Verb.RETYPE, "origin", "category"), edit(Verb.RETYPE, "grade", "number")
    survey = edited(base, *acts)

    assert survey.attribute["origin"].levels == tuple((str(n), 15) for n in range(4))
    assert cells(survey, "grade")[:5] == [1, 2, None, None, 3]
    check_query(base, survey, "grade", store)
    again = edited(base, *acts, edit(Verb.RETYPE, "origin", "number"))
    assert again.attribute["origin"].kind is Kind.NUMBER


def test_cuts_leave_the_numbers_as_they_are(base):
    column = edited(base, edit(Verb.CUT, "mass", numbers=(55, 45))).table["mass"]

    assert (column.cuts, column.values.tolist()) == ((45, 55), MASS.tolist())


def test_a_renamed_attribute_keeps_its_key_and_its_old_name(base):
    survey = edited(base, edit(Verb.RENAME, "mass", "heft"), edit(Verb.CUT, "heft", numbers=(50,)))

    assert survey.attribute["heft"].key == base.survey().attribute["mass"].key
    assert "mass" in survey.entity["heft"].aliases
    assert "heft" in survey.entity["sample"].attributes
    assert survey.table["heft"].cuts == (50,)


@pytest.mark.parametrize(
    ("how", "function"),
    [
        ("mean", statistics.mean),
        ("median", statistics.median),
        ("sum", sum),
        ("min", min),
        ("max", max),
        ("count", len),
        ("mode", statistics.mode),
        ("has", lambda scores: "yes" if 4 in scores else "no"),
    ],
)
def test_the_aggregate_can_be_changed(base, store, how, function):
    survey = edited(base, edit(Verb.AGGREGATE, "score", how, "4"))

    assert cells(survey, "score")[:3] == pytest.approx(list(map(function, SCORES)))
    check_query(base, survey, "score", store)


def test_a_list_is_of_use_once_it_has_an_aggregate(base):
    survey = edited(base, edit(Verb.AGGREGATE, "tag", "mode"))

    assert "tag" in survey.useful
    assert cells(survey, "tag")[:4] == ["a", "b", "a", "b"]


@pytest.mark.parametrize(
    ("act", "why"),
    [
        (edit(Verb.FILTER, "mass", ">", "1000"), Obstacle.NOTHING_LEFT),
        (edit(Verb.FILTER, "mass", ">", "heavy"), Obstacle.UNREADABLE),
        (edit(Verb.FILTER, "colour", ">", "red"), Obstacle.UNORDERED),
        (edit(Verb.FILTER, "colour", "=", "pink"), Obstacle.NO_SUCH_VALUE),
        (edit(Verb.MISSING, "mass", "", "0"), Obstacle.NO_SUCH_VALUE),
        (edit(Verb.MISSING, None, "", "pink"), Obstacle.NO_SUCH_VALUE),
        (edit(Verb.RETYPE, "colour", "number"), Obstacle.NOT_NUMBERS),
        (edit(Verb.RETYPE, "tag c", "number"), Obstacle.NOT_NUMBERS),
        (edit(Verb.CUT, "mass", numbers=(50, 500)), Obstacle.OUT_OF_RANGE),
        (edit(Verb.CUT, "sample", numbers=(50,)), Obstacle.SEVERAL),
        (edit(Verb.RENAME, "mass", "Colour"), Obstacle.NAME_TAKEN),
        (edit(Verb.RENAME, "mass", "\x1b[2J"), Obstacle.BAD_NAME),
        (edit(Verb.RENAME, "teapot", "pot"), Obstacle.NO_ATTRIBUTE),
        (edit(Verb.AGGREGATE, "tag", "mean"), Obstacle.NOT_NUMBERS),
    ],
)
def test_a_refused_edit_changes_nothing(base, act, why):
    survey = edited(base, act)
    ((refused, reason),) = survey.refused

    assert (refused, reason.why) == (act, why)
    assert "{" not in sentence(reason)
    assert survey.table is base.survey().table
    assert edited(base, act) is survey
