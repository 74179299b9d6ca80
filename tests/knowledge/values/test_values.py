import numpy as np
import pytest

from assistant.model.replies import remarks as said
from assistant.model.table import Kind
from tests.knowledge.graphs import cells, check_query, each, open_graph, oracle, survey_of

XSD = "^^xsd:"


def column(*objects, times=4):
    """A graph in which `x` takes each of the objects in turn."""
    return each(":s{n} a :Sample ; :mass {mass} ; :x {x} .", len(objects) * times, x=objects)


def quoted(*texts, suffix=""):
    return [f'"{text}"{suffix}' for text in texts]


@pytest.mark.parametrize(
    ("objects", "expected", "measure"),
    [
        (quoted("1.5", " 2 ", "+3", "4e1"), [1.5, 2, 3, 40], ""),
        (quoted("2.08e+09", "+1.5", "3", suffix=XSD + "decimal"), [2.08e9, 1.5, 3], ""),
        (quoted("12", "7", "3", suffix="^^rdfs:Literal"), [12, 7, 3], ""),
        (quoted("0,025", "1,5", "2,250", "3.5"), [0.025, 1.5, 2.25, 3.5], ""),
        (quoted("1,250", "987", "26,000,000"), [1250, 987, 26e6], ""),
        (quoted("1.234,5", "2.000", "1 500,25"), [1234.5, 2000, 1500.25], ""),
        (quoted("US$2,000", "$3 million", "$7", "FRF 5"), [2000, 3e6, 7, None], "USD"),
        (quoted("2 kg", "3 kg", "500 g", "4kg"), [2, 3, 0.5, 4], "kg"),
        (quoted("20 °C", "25 °C", "212 °F"), [20, 25, 100], "°C"),
        (quoted("45%", "12.5 %", "3%"), [45, 12.5, 3], "%"),
        (quoted("PT1H30M", "PT45M", "P1D", suffix=XSD + "duration"), [90, 45, 1440], "min"),
        (quoted("1990", "2005", "-0044", suffix=XSD + "gYear"), [1990, 2005, -44], "year"),
        (quoted("1990-07-01", "2001-01-01Z", suffix=XSD + "date"), [1990.5, 2001], "year"),
        (quoted("1/7/1990", "13/01/2001"), [1990.5, 2001 + 12 / 372], "year"),
        (
            quoted("2020-03-01T06:30:00", "2020-03-01T24:00:00", suffix=XSD + "dateTime"),
            [6.5, 24],
            "hours since 2020-03-01",
        ),
        (quoted("1", "2", "NaN", "INF", "3", suffix=XSD + "double"), [1, 2, None, None, 3], ""),
        (quoted("1", "unknown", "n/a", "", "2", "5"), [1, None, None, None, 2, 5], ""),
        (quoted("1", "2", "3", "-999", "4"), [1, 2, 3, None, 4], ""),
        (['"2"^^:minute', '"3"^^:minute', '"90"^^:second'], [2, 3, 1.5], "minute"),
        (['"2"^^:usDollar', '"3"^^:usDollar', '"9"^^:euro'], [2, 3, None], "USD"),
        (
            [
                f"[ qudt:value {v} ; qudt:unit unit:{u} ]"
                for v, u in [(2, "KiloGM"), (3, "KiloGM"), (500, "GM"), (7, "M")]
            ],
            [2, 3, 0.5, None],
            "kg",
        ),
        (
            [
                f"[ schema:value {v} ; schema:unitCode '{u}' ]"
                for v, u in [(2, "MTR"), (3, "MTR"), (50, "CMT")]
            ],
            [2, 3, 0.5],
            "m",
        ),
    ],
)
def test_numbers_are_read_as_people_write_them(objects, expected, measure):
    graph = column(*objects)
    base = open_graph(graph)
    survey = base.survey()

    assert cells(survey, "x")[: len(expected)] == pytest.approx(expected)
    assert survey.table["x"].measure == measure
    check_query(base, survey, "x", oracle(graph))


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        (["true", "false", '"1"^^xsd:boolean'], ["true", "false", "true"]),
        (["0", "1", "1.0"], ["0", "1", "1"]),
        (quoted("rye", "Rye", " rye", "oat", "Unknown"), ["rye", "rye", "rye", "oat", None]),
        (quoted("AA", "Aa", "aa"), ["AA", "Aa", "aa"]),
        (quoted("EU", "NA", "AS", "AF"), ["EU", "NA", "AS", "AF"]),
        (quoted("1a", "2b", "3c"), ["1a", "2b", "3c"]),
        (quoted("0", "1", "2", "3+"), ["0", "1", "2", "3+"]),
        (quoted("0-9", "10-19", "20-29"), ["0-9", "10-19", "20-29"]),
        ([":dark_red", ":unknown", ":blue"], ["dark red", None, "blue"]),
        (['"red"@en, "rouge"@fr', '"blue"@en, "bleu"@fr'], ["red", "blue"]),
        (quoted('say \\"hi\\"', "a\\\\u0041", "[b]"), ['say "hi"', "a\\u0041", "[b]"]),
    ],
)
def test_categories_are_cleaned(objects, expected):
    graph = column(*objects)
    base = open_graph(graph)
    survey = base.survey()

    assert survey.attribute["x"].kind is Kind.CATEGORY
    assert cells(survey, "x")[: len(expected)] == expected
    if "true" not in expected:
        check_query(base, survey, "x", oracle(graph))


def test_what_was_left_out_is_said():
    survey = survey_of(column("'2 kg'", "'3 kg'", "'500 g'", "'4 m'", "'?'"))

    assert set(survey.attribute["x"].remarks) == {
        said.Gaps(4, "?"),
        said.Converted(4, "kg"),
        said.OtherMeasures(4, "kg", ("m",)),
    }


def test_a_unit_cannot_make_pint_compute():
    survey = survey_of(column(*(f"[ :value 2 ; :unit '{u}' ]" for u in ("m", "m", "9**9**9**9"))))

    assert cells(survey, "x")[:3] == [2, 2, None]


def test_zeros_far_from_the_other_values_are_pointed_out():
    ages = [0, *range(30, 59)]

    assert said.ZerosLikeGaps("x", 4) in survey_of(column(*ages)).attribute["x"].remarks
    assert survey_of(column(*range(30))).attribute["x"].remarks == ()


def test_several_numbers_become_their_mean():
    survey = survey_of(column("1, 2, 6", "4"))

    assert cells(survey, "x")[:2] == [3, 4]
    assert survey.attribute["x"].remarks == (said.Aggregated(said.Aggregate.MEAN, 4),)


def test_a_list_becomes_a_count_and_flags():
    graph = column(":drama, :comedy", ":drama", ":horror, :comedy, :drama", ":horror", times=10)
    base = open_graph(graph)
    survey = base.survey()

    assert cells(survey, "x count")[:4] == [2, 1, 3, 1]
    assert cells(survey, "x comedy")[:4] == ["yes", "no", "yes", "no"]
    assert "x" not in survey.useful
    assert {"x count", "x horror"} < set(survey.entity["x"].attributes)
    for name in ("x", "x count", "x comedy"):
        check_query(base, survey, name, oracle(graph))


@pytest.mark.parametrize(
    ("mark", "name"),
    [("; :isOrganic true", "organic"), ("; a :Organic", "organic"), ("; :seal :eco", "seal eco")],
)
def test_a_flag_may_be_only_present_or_absent(mark, name):
    graph = each(":s{n} a :Sample ; :mass {mass} {mark} .", mark=[mark, "", ""])
    base = open_graph(graph)
    survey = base.survey()

    assert cells(survey, name) == ["yes", "no", "no"] * 20
    check_query(base, survey, name, oracle(graph))


def test_gaps_in_lists_of_shared_things_are_not_zeros():
    actors = np.random.RandomState(0).choice(90, (60, 3))
    casts = [f"; :actor :a{a}, :a{b}, :a{c}" if n % 4 else "" for n, (a, b, c) in enumerate(actors)]
    survey = survey_of(each(":f{n} a :Film ; :mass {mass} {cast} .", cast=casts))

    assert survey.attribute["actor count"].count == 45


def test_long_identifiers_cost_nothing():
    survey = survey_of(each(":s{n} :mass {mass} ; :height {height} ; :eolId 900000000000{n} ."))

    assert survey.useful == ("height", "mass")


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        (["'Y'", "'yes'", "'yes'", "'NO'", "'n'", "'n'"], {"yes", "n"}),
        (["'caf\\u00e9'", "'cafe\\u0301'", "'tea'"], {"café", "tea"}),
        (["'1 Jan 1990'", "'January 1, 1995'"], {1990, 1995}),
        (["<http://example.org/year/1990>", ":Y1995"], {1990, 1995}),
    ],
)
def test_other_spellings_of_a_value(spellings, expected):
    survey = survey_of(each(":s{n} :mass {mass} ; :year {value} .", value=spellings))

    assert set(cells(survey, "year")) == expected
