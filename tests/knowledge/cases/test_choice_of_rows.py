"""A unit named by the caller, the reasons for a choice, and graphs that once misled it."""

import pytest

from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load
from assistant.model.errors import InputError
from assistant.model.replies.overview import ChosenBy, Trait
from assistant.model.source import InlineSource
from assistant.wording import sentence
from tests.knowledge.graphs import PREFIXES, SIZE, cells, each, open_graph, survey_of

PLANTS = each(":p{n} a :Plant ; :mass {mass} ; :height {height} ; :colour :{colour} .")
BIRDS = each(":b{n} a schema:Bird ; :span {mass} ; :beak {height} ; :crest '{colour}' .", size=50)


def with_unit(unit):
    source = InlineSource("test", (PREFIXES + PLANTS + BIRDS).encode())
    return KnowledgeBase(load([source]).store, unit)


@pytest.mark.parametrize("unit", ["http://schema.org/Bird", "schema:Bird", "Bird", "birds"])
def test_the_caller_names_the_class(unit):
    base = with_unit(unit)
    survey = base.survey()

    assert (survey.unit.name, survey.unit.count) == ("bird", 50)
    assert base.why_these_rows(survey).chosen_by is ChosenBy.EXPERT
    assert base.overview(survey).runner_up is None


def test_a_class_without_members_is_refused_with_the_nearest():
    with pytest.raises(InputError, match=r"has no members\. Try http://schema\.org/Bird \(50\)"):
        with_unit("http://schema.org/Brid").survey()


def test_a_close_second_is_offered_and_explained():
    base = with_unit(None)
    survey = base.survey()
    why = base.why_these_rows(survey)

    assert "say “one row per bird”" in sentence(base.overview(survey))
    assert [(each.name, each.count) for each in why.candidates] == [("plant", 60), ("bird", 50)]
    assert Trait.STANDS_ALONE in dict(why.candidates[0].traits)
    assert "bird, score" in sentence(why)


def test_the_codes_of_a_cube_are_not_its_cases():
    cube = each(
        ":o{n} a qb:Observation ; qb:dataSet :catch ; :indicator :catch ; :refArea :a{area} ;"
        " :refPeriod <http://example.org/year/{year}> ; :obsValue {mass} ."
        " :a{area} skos:broader :zone{zone} ; :memberOf :areas .",
        size=240,
        area=range(20),
        zone=range(4),
        year=[2000 + n // 20 for n in range(240)],
    )
    survey = survey_of(cube)

    assert survey.unit.count == 240
    assert survey.table.clock is not None


def test_things_that_are_the_same_as_their_district_stay_apart():
    links = each(":p{n} owl:sameAs wd:Q{district} .", district=range(5))
    assert survey_of(PLANTS + links).unit.count == SIZE


@pytest.mark.parametrize("common", ["a :Plant ;", "a owl:NamedIndividual ;"])
def test_cases_known_only_by_their_classes(common):
    graph = each(
        f":p{{n}} {common} a :{{light}}, :{{soil}} {{pest}} .",
        light=["Light_Sun", "Light_Shade"],
        soil=["Clay", "Loam", "Sand"],
        pest=[", :Infested", "", "", "", ""],
    )
    survey = survey_of(
        graph + "".join(f":{s} rdfs:subClassOf :Soil ." for s in ("Clay", "Loam", "Sand"))
    )

    assert survey.unit.count == SIZE
    assert {
        name.lower(): sorted(dict(survey.attribute[name].levels).values()) for name in survey.useful
    } == {
        "light": [30, 30],
        "soil": [20, 20, 20],
        "infested": [12, 48],
    }


def test_a_node_shared_by_equal_values_owns_nothing():
    legs = [2 + 7 * n % 23 for n in range(SIZE)]
    graph = each(":p{n} :hasLegs :legs_{legs} . :legs_{legs} :amountOfLegs {legs} .", legs=legs)
    survey = survey_of(PLANTS + graph)

    assert "legs" in survey.useful
    assert (cells(survey, "legs"), survey.table["legs"].owners) == (legs, None)


def test_a_reading_shared_by_a_batch_stays_the_batch_s():
    graph = each(":p{n} :heat :r{b} . :r{b} :value {heat} .", b=range(6), heat=range(170, 230, 10))
    assert survey_of(PLANTS + graph).table["heat"].owners.max() == 5


def test_an_indicator_in_several_years_gives_an_attribute_for_each():
    record = "[] a qb:Observation ; :refArea :c{{n}} ; :indicator :{} ; :refYear {} ; :value {} ."
    cube = [("schools", 2009, "{mass}"), ("schools", 2010, "{height}"), ("literacy", 2012, "{n}.5")]
    survey = survey_of(each("".join(record.format(*each) for each in cube)))

    assert {name: survey.attribute[name].step for name in survey.useful} == {
        "schools 2009": "2009", "schools 2010": "2010", "literacy": "2012",
    }  # fmt: skip
    assert ("2010", "2012") in survey.precedes


def test_every_property_is_an_attribute_or_is_named_as_set_aside():
    extras = ":p{n} :page '{colour}' ; :neighbour :p{other} ; rdfs:comment 'plant {n}' ."
    base = open_graph(PLANTS + each(extras, other=[f"{n:03}" for n in range(1, SIZE)]) + BIRDS)
    survey = base.survey()
    omitted = {name: each.reason for each in survey.remarks for name in each.names}

    assert "page" in survey.attribute
    assert omitted == {
        "neighbour": "between_cases",
        "comment": "documentation",
        **dict.fromkeys(("span", "beak", "crest"), "not_reached"),
    }
    assert "not reached from these cases: beak, crest and span" in sentence(base.overview(survey))


def test_one_property_may_lead_to_several_categories():
    groups = ":p{n} :within :region{a}, :income{b} . :region{a} a :Region ; :in :world ."
    groups += " :income{b} a :Income ; :in :world ."
    survey = survey_of(PLANTS + each(groups, a=range(4), b=range(3)))

    assert [len(survey.attribute[name].levels) for name in ("region", "income")] == [4, 3]


def test_the_overview_of_a_table_asks_about_its_last_column(tmp_path):
    rows = (f"{n % 2},{'ab'[n // 2 % 2]},{5 * (n % 2) + n * 7 % 11 / 4}" for n in range(SIZE))
    (tmp_path / "trial.csv").write_text("\n".join(["watering,soil,growth", *rows]))
    base = KnowledgeBase(load([str(tmp_path / "trial.csv")]).store)

    assert base.overview(base.survey()).questions == (("watering", "growth"),)
