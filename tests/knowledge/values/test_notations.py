"""A column is read in one notation, which is told from all of its values."""

from datetime import date, timedelta

import numpy as np
import pytest

from assistant.model.acts import Act, GapRule, Treatment, Verb
from assistant.model.replies import remarks as said
from assistant.model.survey import Recipe
from assistant.wording import sentence
from tests.knowledge.graphs import cells, check_query, each, open_graph, oracle, survey_of

AMOUNTS = (np.random.RandomState(4).lognormal(7.2, 0.7, 40) // 10 * 10).tolist()
DAYS = [date(2018, 3, 2) + timedelta(int(n)) for n in np.random.RandomState(5).choice(900, 40)]


def graph_of(texts, name="x"):
    template = f':s{{n}} a :Sample ; :mass {{mass}} ; :{name} "{{text}}" .'
    return each(template, max(40, len(texts)), text=list(texts))


def read(texts, *edits, name="x"):
    """The values and the attribute, once its query has been seen to give the same."""
    graph = graph_of(texts, name)
    base = open_graph(graph)
    survey = base.survey(Recipe(edits=edits))
    assert not survey.refused
    check_query(base, survey, name, oracle(graph))
    return cells(survey, name)[: len(texts)], survey.attribute[name]


def grouped(value, thousands, decimal=".", places=0):
    return f"{value:,.{places}f}".translate({ord(","): thousands, ord("."): decimal})


NOTATIONS = {
    "points": lambda v: (grouped(v, "."), v),
    "commas": lambda v: (grouped(v, ","), v),
    "narrow spaces": lambda v: (grouped(v, "\u202f"), v),
    "apostrophes": lambda v: (grouped(v, "’", ".", 2), v),
    "points and a comma": lambda v: (grouped(v, ".", ",", 2), v),
    "millions by points": lambda v: (grouped(v * 501, "."), v * 501),
    "points with a unit": lambda v: (grouped(v, ".") + " €", v),
    "three decimals": lambda v: (f"{v / 1000:.3f}", v / 1000),
    "three decimals after a comma": lambda v: (grouped(v / 1000, "", ",", 3), v / 1000),
    "decimal commas, trimmed": lambda v: (f"{v / 800:g}".replace(".", ","), v / 800),
    "K and M": lambda v: (f"{v / 1000:g}M" if v >= 1000 else f"{v:g}K", v * 1000),
    "dollars with K and M": lambda v: (f"${v / 1000:g}M" if v >= 1000 else f"${v:g}K", v * 1000),
    "K beside plain": lambda v: (f"{v / 1000:g}K" if v >= 1000 else f"{v:g}", v),
    "kelvin": lambda v: (f"{v:g}K", v),
    "brackets": lambda v: (f"(${1500 - v:,.2f})" if v < 1500 else f"${v - 1500:,.2f}", v - 1500),
    "a dash": lambda v: (f"{v - 1500:g}".replace("-", "–"), v - 1500),
    "a minus behind": lambda v: (f"{1500 - v:g}-" if v < 1500 else f"{v - 1500:g}", v - 1500),
    "errors": lambda v: (f"{v:g} ± 3.5 mg", v),
    "errors in brackets": lambda v: (f"{v:g} (3.5)", v),
    "line breaks": lambda v: (f"\\n\\t {v:g}\\r\\n", v),
    "a unit now and then": lambda v: (f"{v:g} kg" if v % 30 == 0 else f"{v:g}", v),
    "hours and minutes": lambda v: (f"{v // 60:g} h {v % 60:g} min", v / 60),
    "months": lambda v: (f"P{v / 10:g}M", v / 10),
    "years and months": lambda v: (f"P{v / 10 // 12:g}Y{v / 10 % 12:g}M", v / 10),
}


@pytest.mark.parametrize("notation", NOTATIONS)
def test_numbers_are_read_back_without_a_question(notation):
    texts, expected = zip(*map(NOTATIONS[notation], AMOUNTS), strict=True)
    values, attribute = read(texts)

    assert values == pytest.approx(expected)
    assert not attribute.readings


def test_a_few_decimals_of_three_places_beside_whole_numbers_are_decimals():
    values, attribute = read(["1", "2", "3", "1.125", "2.375"])

    assert (values, attribute.readings) == ([1, 2, 3, 1.125, 2.375], ())


@pytest.mark.parametrize(("thousands", "stray"), [(",", "12,50"), (".", "12.5")])
def test_one_stray_cell_does_not_decide(thousands, stray):
    values, _ = read([stray, *(grouped(each, thousands) for each in AMOUNTS[1:])])

    assert values == [None, *AMOUNTS[1:]]


def test_what_stays_ambiguous_is_left_to_the_expert():
    texts = [grouped(each + 1000, ",") for each in AMOUNTS]
    values, attribute = read(texts)
    (doubt,) = attribute.remarks
    in_force, other = attribute.readings

    assert doubt.value in texts
    assert "thousands" in sentence(doubt)
    assert read(texts, in_force)[0] == values == [each + 1000 for each in AMOUNTS]
    assert read(texts, other)[0] == pytest.approx([1 + each / 1000 for each in AMOUNTS])
    assert not read(texts, other)[1].readings


@pytest.mark.parametrize("code", ["9999.99", "-999.9", "-1", "-9", "999999", "-999.25", "32767"])
def test_a_code_far_from_the_values_is_a_gap_until_it_is_called_real(code):
    texts = [code] * 4 + [f"{each / 100:g}" for each in AMOUNTS[4:]]
    real = Act(Verb.MISSING, names=("x",), values=(code,), gaps=GapRule.REAL)

    assert read(texts)[0][:5] == [None] * 4 + [AMOUNTS[4] / 100]
    assert f"“{code} is a real value for x”" in sentence(read(texts)[1].remarks[0])
    assert read(texts, real)[0][0] == float(code)


@pytest.mark.parametrize(
    "values", [[0, 24, 96], [-1, 0, 1], [1, 10, 100, 1000], [*range(-1, 19)], [*range(60, 100)],
               [199.99, 499.99, 799.99, 999.99]],
)  # fmt: skip
def test_values_that_only_resemble_codes_stay(values):
    assert read([str(each) for each in values])[0] == values


@pytest.mark.parametrize(
    ("text", "value"), [("<0.8", 0.4), ("< 0,8", 0.4), ("ND", 0.5), ("<LOD", 0.5), (">50", 50)]
)
def test_a_value_beyond_a_limit_is_low_or_high_and_not_missing(text, value):
    texts = [text] * 15 + [str(n) for n in range(1, 26)]
    values, attribute = read(texts)

    assert values[0] == value
    assert attribute.remarks == (said.BeyondLimit(15, text, text != ">50"),)
    assert read(texts, Act(Verb.MISSING, names=("x",), values=(text,)))[1].count == 25


@pytest.mark.parametrize(
    "form",
    ["%d/%m/%y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%b %d, %Y", "%Y/%m/%d", "%d %B %Y 00:00",
     "%m/%d/%y 12:00 AM", "%Y%m%d", "%d%b%Y", "%y-%m-%d", "%d-%m-%y"],
)  # fmt: skip
def test_dates_are_read_as_their_standard_form_is(form):
    values, attribute = read([each.strftime(form) for each in DAYS], name="date")

    assert values == read([each.isoformat() for each in DAYS], name="date")[0]
    assert not attribute.readings


def test_an_impossible_date_is_a_gap():
    values, attribute = read(["2021-02-29", "2020-04-31", *(each.isoformat() for each in DAYS[2:])])

    assert values[:2] == [None, None]
    assert attribute.remarks == (said.Gaps(2, "2020-04-31"),)


def test_seasons_are_read_by_the_year_in_which_they_start():
    assert read(["2009/10", "2010/11", "2011/12"])[0] == [2009, 2010, 2011]


def test_years_of_two_digits_stay_together():
    values, _ = read([f"15/06/{year}" for year in range(25, 95)])

    assert np.floor(values).tolist() == list(range(1925, 1995))


def test_the_order_of_day_and_month_is_asked_unless_one_gives_an_even_series():
    monthly = [f"{month}/1/{year}" for year in range(2001, 2005) for month in range(1, 13)]
    mixed = [f"{1 + each.day % 12}/{each.month}/{each.year}" for each in DAYS]
    month_first = Act(Verb.RETYPE, names=("x",), treat_as=Treatment.MONTH_FIRST)

    assert read(monthly)[0] == pytest.approx([2001 + n / 12 for n in range(48)])
    assert not read(monthly)[1].readings
    assert read(mixed)[1].readings[1] == month_first
    assert read(mixed, month_first)[0] != read(mixed)[0]


def test_one_instant_in_two_zones_has_one_value():
    texts = ["2024-06-01T10:00:00.5Z", "2024-06-01T12:00:00.5+02:00", "2024-06-01T11:00:00Z"]

    assert read(texts)[0] == pytest.approx([10 + 0.5 / 3600, 10 + 0.5 / 3600, 11])


@pytest.mark.parametrize(
    "form", ["id/month/%Y-%m", "interval/%Y-%m-01T00:00:00/P1M", "period#%YM%m", "day/%Y-%m-01"]
)
def test_a_period_may_be_named_by_an_iri(form):
    months = [date(2001 + n, 7, 1).strftime(form) for n in range(5)]
    graph = each(":s{n} :mass {mass} ; :refPeriod <http://example.org/2009/{p}> .", p=months)

    assert cells(survey_of(graph), "period")[:2] == [2001.5, 2002.5]


@pytest.mark.parametrize(
    ("texts", "levels"),
    [
        (["M", "M", "m", "F", "F", "f"], ("F", "M")),
        (["Male", "Male", "M", "female", "female", "F"], ("Male", "female")),
        (["dark red", "dark red", "Dark_Red", "blue"], ("blue", "dark red")),
        (["A+", "A-", "A", "B"], ("A", "A+", "A-", "B")),
        (["AaBb", "aabb", "AABB"], ("AABB", "AaBb", "aabb")),
    ],
)
def test_spellings_of_one_level_are_merged(texts, levels):
    assert survey_of(graph_of(texts)).table["x"].levels == levels


@pytest.mark.parametrize(
    "levels",
    [
        ("Low", "Medium", "High"),
        ("none", "mild", "moderate", "severe"),
        ("strongly disagree", "disagree", "neutral", "agree", "strongly agree"),
        ("<5", "5-9", "10-19", "20+"),
        ("under 18", "18 to 64 years", "65 and over"),
        ("stage I", "stage II", "stage IV", "stage V"),
        ("0", "1", "2", "3+"),
        ("1 - poor", "2 - fair", "3 - good"),
        ("placebo", "5 mg", "20 mg"),
    ],
)
def test_the_rungs_of_a_scale_are_ordered(levels):
    column = survey_of(graph_of(sorted(levels))).table["x"]

    assert (column.levels, column.ordered) == (levels, True)


@pytest.mark.parametrize(
    "levels", [("I", "II", "III"), ("low", "rye"), ("2-3 weeks", "4-6 days"), ("1a", "2b", "3c")]
)
def test_other_levels_have_no_order(levels):
    assert not survey_of(graph_of(levels)).table["x"].ordered


def test_what_cannot_be_read_is_not_called_an_identifier():
    pressures = [f"{100 + n}/{60 + n // 2}" for n in range(40)]

    assert survey_of(graph_of(pressures)).attribute["x"].set_aside == said.Unreadable("100/60")
