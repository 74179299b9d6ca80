"""Ten public knowledge bases give, with no configuration, the figures counted from their files."""

from functools import cache

import pytest

from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load
from assistant.model.acts import Act, Verb
from assistant.model.survey import Recipe
from assistant.wording import sentence
from tests.knowledge.graphs import entity

# Folder, rows, a name as it might be typed, its count, and its mean or its commonest value's count.
FACTS = [
    ("dbpedia_films", 199, "budget", 80, 27_560_981.39),
    ("dbpedia_films", 199, "gross", 75, 56_252_559.08),
    ("dbpedia_films", 199, "runtime", 192, 6_405.099),
    ("madrid_air_sosa", 576, "Ozono", 279, 52.2531 * 336 / 279),
    ("madrid_air_sosa", 576, "Dióxido de Nitrógeno", 480, 17.7743 * 576 / 480),
    ("madrid_air_sosa", 576, "tipo", 576, 12 * 24),
    ("mammographic", 961, "age", 956, 55.1988 * 961 / 956),
    ("mammographic", 961, "shape", 930, 400),
    ("mammographic", 961, "bi rads", 961, 4.3392),
    ("pmd_s355_tensile", 10, "tensile strength", 10, 510.1),
    ("pmd_s355_tensile", 10, "Rp0.2", 8, 385.625),
    ("pmd_s355_tensile", 10, "rolling direction", 10, 4),
    ("po2_cellextradry", 3, "aeration", 3, 1),
    ("pokemon", 801, "attack", 801, 77.8577),
    ("pokemon", 801, "legendary", 801, 731),
    ("pokemon", 801, "type 1", 801, 114),
    ("ungulate_traits", 257, "body mass", 227, 162_056.785),
    ("ungulate_traits", 257, "gestation length", 189, 229.3113),
    ("ungulate_traits", 257, "domestication", 257, 234),
    ("unicef_imr_cube", 35_827, "infant mortality rate", 35_827, 52.9725),
    ("unicef_imr_cube", 35_827, "infant mortality", 35_827, 52.9725),
    ("unicef_imr_cube", 35_827, "sex", 35_827, 12_039),
    ("wikidata_litwd1k", 126, "P2132", 123, 9_170.2852),
    ("wikidata_litwd1k", 126, "HDI", 120, 0.6570),
    ("wikidata_litwd1k", 126, "fertility rate", 122, 3.2283),
    ("wikidata_litwd1k", 610, "height", 493, 1.8005),
    ("wikidata_litwd1k", 610, "P2067", 484, 68.7717),
    ("worldbank_health_cube", 210, "life expectancy", 198, 72.6616),
    ("worldbank_health_cube", 210, "health expenditure per capita", 185, 1_080.9303),
    ("worldbank_health_cube", 210, "number of physicians", 182, 1.9286),
    ("worldbank_health_cube", 210, "infant mortality", 192, 21.0208),
]


@pytest.fixture(scope="module")
def opened(public_data):
    return cache(lambda name: KnowledgeBase(load([str(public_data / "rdf" / name)]).store))


@pytest.mark.parametrize(("folder", "rows", "typed", "count", "figure"), FACTS)
def test_a_fact(opened, folder, rows, typed, count, figure):
    base = opened(folder)
    name = entity(base.survey(), typed).name
    survey = base.survey(Recipe((name,), (name,)))
    attribute = survey.attribute[entity(survey, name).attributes[0]]

    assert (survey.unit.count, attribute.count, attribute.set_aside) == (rows, count, None)
    found = attribute.levels[0][1] if attribute.levels else attribute.mean
    assert found == pytest.approx(figure, rel=1e-4)


@pytest.mark.parametrize(
    ("folder", "name", "reason"),
    [
        ("dbpedia_films", "property budget", "a copy of budget"),
        ("dbpedia_films", "work runtime", "a copy of runtime"),
        ("pokemon", "base total", "the total of attack, defense, HP"),
        ("pokemon", "pokedex number", "an identifier"),
        ("ungulate_traits", "carry weight", "a copy of adult body mass"),
        ("ungulate_traits", "motility", "constant"),
        ("unicef_imr_cube", "Infant Mortality Rate Lower Bound", "only a bound"),
    ],
)
def test_dirt_is_set_aside(opened, folder, name, reason):
    assert sentence(opened(folder).survey().attribute[name].set_aside).startswith(reason)


def test_the_steps_of_the_po2_itineraries(opened):
    survey = opened("po2_cellextradry").survey()

    assert len(survey.steps) == 22
    assert {("Pré-culture 1", "Culture"), ("Culture", "Stockage")} <= survey.precedes


def test_a_cube_can_have_a_row_for_each_country_and_year(opened):
    act = Act(Verb.UNIT, names=("Country", "Year"))
    survey = opened("unicef_imr_cube").survey(Recipe(edits=(act,)))
    means = sorted(
        survey.attribute[a].mean for a in entity(survey, "infant mortality rate").attributes
    )

    assert survey.unit.count == 12_039
    assert means == pytest.approx([48.2919, 53.7483, 56.8679], rel=1e-5)
