"""The rows are the things that the values are about, and not their records or their parts."""

import pytest

from tests.knowledge.graphs import (
    HEIGHT,
    MASS,
    cells,
    check_query,
    each,
    entity,
    open_graph,
    oracle,
    survey_of,
)

STATIONS = each(
    ":t{n} a :Station ; :altitude {height} ; sosa:hosts :mass{n}, :height{n} .", size=10
)
DAY = '"2021-05-{day}T00:00:00"^^xsd:dateTime'


@pytest.mark.parametrize(
    "keys",
    [
        f"sosa:hasFeatureOfInterest :t{{station}} ; sosa:resultTime {DAY}",
        f"sosa:phenomenonTime [ a time:Instant ; time:inXSDDateTime {DAY} ]",
    ],
    ids=["stated", "a link away"],
)
def test_sensors_of_one_variable_are_joined_by_station_and_time(keys):
    readings = "".join(
        f"[] a sosa:Observation ; sosa:madeBySensor :{name}{{station}} ; {keys} ;"
        f" sosa:observedProperty :{name} ; sosa:hasSimpleResult {{{name}}} ."
        for name in ("mass", "height")
    )
    stations, days = zip(*((f"{n // 6:03}", 10 + n % 6) for n in range(60)), strict=True)
    graph = STATIONS + each(readings, station=stations, day=days)
    base = open_graph(graph)
    survey = base.survey()

    assert (survey.unit.name, survey.unit.count) == ("station and time", 60)
    assert (cells(survey, "mass"), cells(survey, "height")) == (MASS.tolist(), HEIGHT.tolist())
    for name in survey.useful:
        check_query(base, survey, name, oracle(graph))


def test_the_readings_of_a_single_station_are_joined_by_time():
    survey = survey_of(
        each(
            "[] sosa:madeBySensor :a ; sosa:observedProperty :mass ; :date '2{n}-01-01' ;"
            " sosa:hasSimpleResult {mass} . [] sosa:madeBySensor :b ; :date '2{n}-01-01' ;"
            " sosa:observedProperty :height ; sosa:hasSimpleResult {height} ."
        )
    )

    assert (cells(survey, "mass"), cells(survey, "height")) == (MASS.tolist(), HEIGHT.tolist())


def test_cases_without_a_record_keep_their_row():
    survey = survey_of(
        each(":p{n} a :Patient ; :colour '{colour}' .")
        + each("[] a :Report ; :of :p{n} ; :mass {mass} ; :height {height} .", size=42)
    )

    assert (survey.unit.name, survey.unit.count) == ("patient", 60)
    assert survey.attribute["mass"].count == 42


def test_films_are_seen_to_be_shared_among_more_reviews_than_are_sampled():
    films = each(":f{n} a :Film ; :budget {mass} ; :length {height} ; :colour '{colour}' .", 600)
    reviews = each("[] a :Review ; :about :f{n} ; :stars {stars} ." * 4, 600, stars=range(7))

    assert survey_of(films + reviews).unit.name == "film"


def test_a_cube_without_years_meets_another_on_the_area():
    cube = "[] a qb:Observation ; qb:dataSet :{0}Data ; :refArea :a{{n}} ; :{0} {{{1}}} {2} ."
    years = [f"; :year {year}" for year in range(2015, 2020)]
    yearly = [cube.format(name, "height", year) for name in ("jobs", "wages") for year in years]
    survey = survey_of(
        each(cube.format("size", "mass", "") + "".join(yearly)), focus=["size", "jobs"]
    )

    assert (survey.unit.name, cells(survey, "size")) == ("area", MASS.tolist())


def test_visits_are_grouped_by_patient_though_some_came_only_once():
    graph = "[] a :Visit ; :patient :p{who} ; :mass {mass} ; :height {height} ."
    survey = survey_of(each(graph, who=[n % 35 for n in range(60)]))

    assert survey.useful == ("height", "mass")
    assert [each.members.max() + 1 for each in survey.table.groupings] == [35]


def test_the_plots_of_a_block_are_cases():
    survey = survey_of(
        each(
            ":b{block} a :Block ; :hasPlot :p{n} ."
            " :p{n} a :Plot ; :dose :{dose} ; :mass {mass} ; :height {height} .",
            block=[n // 3 for n in range(60)],
            dose=["none", "low", "high"],
        )
    )

    assert survey.unit.name == "plot"
    assert [each.name for each in survey.table.groupings] == ["block"]


def test_classes_that_exclude_one_another_are_a_category_beside_a_flag():
    graph = ":red rdfs:subClassOf :Rod . :green rdfs:subClassOf :Rod . :blue rdfs:subClassOf :Rod ."
    graph += each(":s{n} a :{colour} {bent} ; :mass {mass} .", bent=["", "", ", :Bent"])
    base = open_graph(graph)
    survey = base.survey()

    assert (survey.unit.count, set(survey.useful)) == (60, {"type", "mass", "bent"})
    assert entity(survey, "red").attributes == ("type",)
    assert set(cells(survey, "type")) == {"red", "green", "blue"}
    for name in survey.useful:
        check_query(base, survey, name, oracle(graph))


def test_a_part_that_few_have_is_a_flag_and_parts_of_a_class_are_counted():
    graph = each(
        ":s{n} a :Compound ; :mass {mass} ; {award} :hasAtom {atoms} .",
        award=["", "", ":award [ a :Prize ] ;"],
        atoms=["[ a :Carbon ], [ a :Carbon ], [ a :Oxygen ]", "[ a :Carbon ], [ a :Oxygen ]"],
    )
    base = open_graph(graph)
    survey = base.survey()

    assert cells(survey, "award")[:3] == ["no", "no", "yes"]
    assert cells(survey, "carbon count")[:2] == [2, 1]
    for name in ("award", "carbon count"):
        check_query(base, survey, name, oracle(graph))
