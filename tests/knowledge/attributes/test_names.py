"""Headings and labels become short names, with their units of measure apart."""

import pytest

from assistant.knowledge.attributes.measures_in_names import split_measure
from tests.knowledge.graphs import each, entity, survey_of


@pytest.mark.parametrize(
    ("heading", "measure"),
    [
        *(("height (cm)", "cm"), ("yield [t/ha]", "t/ha"), ("glucose (mmol/L)", "mmol/L")),
        *(("heat (°C)", "°C"), ("body mass g", "g"), ("age in years", "years")),
        *(("dose g ha", "g/ha"), ("mother height in", "in"), ("high temp f", "°F")),
        *(("air (Deg C)", "Deg C"), ("cells in", ""), ("survival at 5 years", "")),
        *(("GDP (PPP)", ""), ("cover [2019]", ""), ("vitamin d", ""), ("age m", "")),
        *(("temperature min", ""), ("beats per min", ""), ("income (female)", "")),
    ],
)
def test_a_unit_at_the_end_of_a_name(heading, measure):
    name, found = split_measure(heading)

    assert found == measure
    assert heading.startswith(name)
    assert (name == heading) == (not measure)


def test_a_lifted_table_is_named_by_the_titles_of_its_columns():
    column = ":c a csvw:Column ; csvw:name 'Soakings' ; csvw:title 'Soakings', 'soakTime [min]' ."
    survey = survey_of(column + each(":r{n} :Soakings {mass} ; :Body.height {height} ."))

    assert set(survey.useful) == {"soak time", "body height"}
    assert survey.table["soak time"].measure == "min"
    assert entity(survey, "Soakings").name == "soak time"


def test_years_in_names_become_steps():
    survey = survey_of(each(":r{n} :cover_1990 {mass} ; :cover_2019 {height} ; :soil :{colour} ."))

    assert survey.precedes == {("1990", "2019")}
    assert [(each.name, each.step) for each in survey.attributes] == [
        ("cover 1990", "1990"), ("cover 2019", "2019"), ("soil", None),
    ]  # fmt: skip
