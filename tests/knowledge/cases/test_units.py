"""The unit of analysis, what ties its rows together, and the names that can be typed."""

from dataclasses import dataclass

import numpy as np
import pytest

from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load
from assistant.knowledge.walk.walker import LONGEST_PATH, MOST_ATTRIBUTES
from assistant.model.acts import Act, Verb
from assistant.model.errors import CancelledError, InputError
from assistant.model.replies import remarks as said
from assistant.model.source import InlineSource
from assistant.model.survey import Recipe
from assistant.wording import sentence
from tests.knowledge.graphs import (
    PREFIXES,
    STYLES,
    cells,
    check_query,
    each,
    entity,
    open_graph,
    oracle,
    survey_of,
)

FILMS = each(
    ":f{n} a :Film ; :budget {mass} ; :gross {height} ; :genre '{colour}' ; :director :d{d} ."
    " :d{d} a :Person ; :age {age} ; :awards {awards} .",
    d=range(12),
    age=[31, 45, 52, 38, 61, 47, 29, 55, 41, 66, 35, 58],
    awards=[0, 3, 1, 7, 2, 2, 5, 0, 4, 1, 9, 3],
)
AIR = "".join(f":st{n} a sosa:Sensor ; :setting '{'ab'[n % 2]}' ." for n in range(10)) + "".join(
    each(
        f"[] a sosa:Observation ; sosa:madeBySensor 'st{{station}}' ;"
        f" sosa:observedProperty '{key}' ;"
        f" sosa:resultTime '2020-01-01T0{{hour}}:00:00'^^xsd:dateTime ;"
        f" sosa:hasSimpleResult {{{field}}} .",
        station=np.arange(60) // 6,
        hour=range(6),
    )
    for key, field in (("ozone", "mass"), ("dust", "height"))
)


def unit(*names):
    return Act(Verb.UNIT, names=names)


def test_a_shared_thing_owns_its_values_and_groups_the_cases():
    survey = survey_of(FILMS)

    assert survey.unit.name == "film"
    assert survey.table["director age"].owners.tolist() == list(range(12)) * 5
    assert survey.table["budget"].owners is None
    assert [each.name for each in survey.table.groupings] == ["director"]
    assert said.Groups(12) in survey.attribute["director"].remarks
    assert set(survey.entity["person"].attributes) == {"director age", "director awards"}
    assert "director age" not in survey.entity["film"].attributes


def test_a_value_copied_onto_the_rows_of_a_batch_belongs_to_the_batch():
    graph = each(
        ":s{n} a :Loaf ; :batchNumber {batch} ; :mass {mass} ; :heat {heat} ;"
        " :day '{day}'^^xsd:date .",
        batch=range(10),
        heat=[200, 231, 215, 244, 208, 219, 237, 203, 226, 211],
        day=[f"2020-01-{day:02}" for day in range(1, 8)],
    )
    table = survey_of(graph).table

    assert [each.name for each in table.groupings] == ["batch number"]
    assert table["heat"].owners.tolist() == list(range(10)) * 6
    assert table.clock.tolist()[:8] == [0, 1, 2, 3, 4, 5, 6, 0]


@pytest.mark.parametrize("name", ["person", "director"])
def test_the_expert_can_change_the_unit(name):
    base = open_graph(FILMS)
    survey = base.survey(Recipe(edits=(unit(name),)))
    budget = entity(survey, "budget").attributes[0]

    assert survey.unit.count == 12
    assert survey.attribute[budget].mean == pytest.approx(base.survey().attribute["budget"].mean)
    assert survey.table["age"].owners is None
    for each_name in (budget, "age"):
        check_query(base, survey, each_name, oracle(FILMS))


def test_repeated_values_are_told_apart_by_the_key_that_sets_their_scale():
    entry = ":s{n} :fiche [ :grandeur '%s' ; :par '%s' ; :valeur {%s} ] ."
    graph = ":s{n} a :Sample ." + "".join(
        entry % (key, who, key)
        for key in ("mass", "height")
        for who in ("{colour}", "x", "{colour}")
    )

    assert {"mass", "height"} <= set(survey_of(each(graph)).useful)


@pytest.mark.parametrize(
    "name",
    ["result", "value", "type", "name", "unit", "before", "next", "input", "note", "time", "key"],
)
@pytest.mark.parametrize("values", ["{height}", "'{colour}'"])
def test_a_flat_table_stays_flat_whatever_its_columns_are_called(name, values):
    graph = (
        ":s{n} a :Trial ; :mass {mass} ; :soil '{soil}' ; :seed :{seed} ;" + f":{name} {values} ."
    )
    survey = survey_of(each(graph, soil="abcde", seed="uvwxyz"))

    assert (survey.unit.name, survey.unit.count) == ("trial", 60)
    assert set(survey.useful) == {"mass", "soil", "seed", name}


def test_a_unit_that_cannot_be_had_is_refused():
    survey = survey_of(FILMS, unit("teapot"))

    assert survey.unit.name == "film"
    assert sentence(survey.refused[0][1]).startswith("I can't make one row per teapot. Try film")


def test_readings_are_joined_on_station_and_hour():
    base = open_graph(AIR)
    survey = base.survey()

    assert (survey.unit.name, survey.unit.count) == ("sensor and time", 60)
    assert set(survey.useful) == {"sensor", "time", "ozone", "dust", "sensor setting"}
    assert survey.table.groupings[0].members.tolist() == (np.arange(60) // 6).tolist()
    assert survey.table.clock.tolist() == list(range(6)) * 10
    assert base.survey(Recipe(edits=(unit("station", "hour"),))) is survey
    assert base.survey(Recipe(edits=(unit("sensor"),))).unit.count == 10
    for name in survey.useful:
        check_query(base, survey, name, oracle(AIR))


def test_the_question_steers_the_choice_of_unit():
    base = open_graph(FILMS + each(":t{n} a :Tree ; :girth {mass} ; :crownSize {height} .", 30))
    films = base.survey()

    assert films.entity["girth"].attributes == ()
    assert base.survey(Recipe(focus=("girth", "crown size"))).unit.name == "tree"
    assert base.survey(Recipe(focus=("director age", "gross", "nonsense"))) is films
    assert base.survey(Recipe(focus=("budget",), wanted=("budget", "film"))) is films


@pytest.mark.parametrize(
    "schema", [":Oak rdfs:subClassOf :Tree . :Elm rdfs:subClassOf :Tree .", ""]
)
def test_kinds_of_one_thing_are_one_unit_with_a_category(schema):
    graph = schema + each(
        ":t{n} a :{kind} ; :mass {mass} ; :height {height} .", kind=["Oak", "Elm"]
    )

    assert cells(survey_of(graph), "type") == ["oak", "elm"] * 30


def test_kinds_of_one_part_are_one_part_with_a_category():
    graph = ":Rye rdfs:subClassOf :Flour . :Oat rdfs:subClassOf :Flour ." + each(
        ":b{n} a :Batch ; :hasInput [ a :{kind} ; :mass {mass} ], [ a :Water ; :mass {height} ] .",
        kind=["Rye", "Oat"],
    )
    survey = survey_of(graph)

    assert set(survey.useful) == {"flour mass", "flour type", "water mass"}
    assert survey.attribute["flour mass"].count == 60


def test_names_come_from_labels_in_any_language_and_from_synonyms():
    labels = (
        ':p1 rdfs:label "Masse"@de, "mass"@en ; skos:altLabel "heft" . :p2 rdfs:label "Höhe"@de .'
    )
    survey = survey_of(labels + each(":s{n} :p1 {mass} ; :p2 {height} ."))

    assert survey.useful == ("mass", "Höhe")
    assert {"Masse", "heft", "p1"} <= set(survey.entity["mass"].aliases)


def test_words_that_run_together_are_parted():
    survey = survey_of(each(":s{n} :adultbodyweight_g {mass} ; :gestationlength_d {height} ."))

    assert survey.useful == ("adult body weight", "gestation length")
    assert entity(survey, "body weight").name == "adult body weight"
    assert survey.table["gestation length"].measure == "d"


def test_hostile_labels_give_plain_unique_names_and_harmless_queries():
    hostile = r'"\u001b[31m} DROP ALL; #\n\"\u202e' + "x" * 500 + '"'
    graph = f":p1 rdfs:label {hostile} . :p2 rdfs:label {hostile} ." + each(
        f":s{{n}} a :S ; :p1 {{mass}} ; :p2 {{height}} ; :has [ :key {hostile.replace('}', '}}')} ;"
        " :value '{colour}' ] ."
    )
    base = open_graph(graph)
    survey = base.survey()

    assert len(set(survey.useful)) == 3
    for name in survey.useful:
        assert name.isprintable() and len(name) <= 90
        assert base.query(survey, name).replace("\n", "").isprintable()
        check_query(base, survey, name, oracle(graph))


def test_cycles_in_the_hierarchies_do_no_harm():
    cycles = (
        ":Sample rdfs:subClassOf :A . :A rdfs:subClassOf :Sample, :A ."
        " :height rdfs:subPropertyOf :b . :b rdfs:subPropertyOf :height ."
    )

    assert set(survey_of(cycles + STYLES["literals"]).useful) == {"mass", "height", "colour"}


@pytest.mark.parametrize(
    "graph",
    [
        ":A a owl:Class ; rdfs:label 'A' . :B a owl:Class ; rdfs:subClassOf :A ."
        " :p a owl:DatatypeProperty ; rdfs:domain :A .",
        ":A a owl:Class ; :author 'x' ; :status 'new' . :B a owl:Class ; :author 'y' ;"
        " :status 'old' .",
        ":a a :A . :b a :A .",
    ],
)
def test_an_ontology_without_instances_is_refused(graph):
    with pytest.raises(InputError, match="test: it has no instances"):
        survey_of(graph)


def test_a_path_has_a_limit():
    chain = "[ :level {mass} ; :link " * 40 + "1" + " ]" * 40
    survey = survey_of(each(f":s{{n}} a :S ; :link {chain} .", 12), unit("S"))

    assert max(each.hops for each in survey.attributes) == LONGEST_PATH
    assert said.CutShort(MOST_ATTRIBUTES, LONGEST_PATH) in survey.remarks


def test_the_number_of_attributes_has_a_limit(monkeypatch):
    for module in ("walk.walker", "attributes.first_reading"):
        monkeypatch.setattr(f"assistant.knowledge.{module}.MOST_ATTRIBUTES", 2)
    survey = survey_of(STYLES["literals"])

    assert len(survey.attributes) == 2
    assert said.CutShort(2, LONGEST_PATH) in survey.remarks


@dataclass
class Remote:
    """A store that, like an endpoint, is not worth reading whole."""

    store: object
    unit_limit: int

    def __getattr__(self, name):
        return getattr(self.store, name)


@pytest.mark.parametrize("style", ["sosa", "cubes"])
def test_a_sample_is_said_to_be_one(style):
    store = load([InlineSource("test", (PREFIXES + STYLES[style]).encode())]).store
    whole, part = (KnowledgeBase(Remote(store, limit)).survey() for limit in (60, 25))

    assert (whole.remarks, part.remarks) == ((), (said.Sampled(25),))
    rows = [set(zip(s.unit.labels, cells(s, "mass"), strict=True)) for s in (part, whole)]
    assert len(rows[0]) == 25 and rows[0] < rows[1]


def test_a_survey_can_be_cancelled_at_any_point_and_taken_again():
    expected = survey_of(AIR).attributes
    base = open_graph(AIR)
    for patience in range(1, 40, 3):
        calls = iter(range(patience))

        def monitor(*_, calls=calls):
            if next(calls, None) is None:
                raise CancelledError

        try:
            base.survey(monitor=monitor)
        except CancelledError:
            continue
        assert patience > 1
    assert base.survey().attributes == expected


def test_the_overview_offers_questions_about_what_varies_together():
    base = open_graph(FILMS)
    overview = base.overview(base.survey())

    assert [set(pair) for pair in overview.questions] == [{"director age", "director awards"}]
    assert "60 cases, one row per film" in sentence(overview)
