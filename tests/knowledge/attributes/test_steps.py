import pytest

from assistant.examples import EXAMPLES, generate
from assistant.model.replies.remarks import OrderDisputed
from assistant.model.schema import Role
from tests.knowledge.graphs import MASS, cells, check_query, each, open_graph, oracle, survey_of

PARTS = (
    ":b{n} a :Batch ; :hasStep :m{n}, :k{n}, :c{n} . :m{n} a :Mixing ; :mass {mass} ."
    " :k{n} a :Baking ; :height {height} . :c{n} a :Cooling ; :colour '{colour}' ."
)
ORDER = {("mixing", "baking"), ("baking", "cooling"), ("mixing", "cooling")}
STEP_OF = {"mass": "mixing", "height": "baking", "colour": "cooling"}


def at(step, start, end, zone="Z"):
    times = (f'"2021-05-{{day}}T{hour}:00:00{zone}"^^xsd:dateTime' for hour in (start, end))
    return ":{}{{n}} prov:startedAtTime {} ; prov:endedAtTime {} .".format(step, *times)


@pytest.mark.parametrize(
    "graph",
    [
        PARTS + ":m{n} time:before :k{n} . :c{n} :follows :k{n} .",
        PARTS + ":m{n} :existsAt :i{n} . :k{n} :existsAt :j{n} . :c{n} :existsAt :l{n} ."
        " :i{n} time:intervalBefore :j{n} . :j{n} time:intervalMeets :l{n} .",
        PARTS + ":m{n} prov:generated :d{n} . :k{n} prov:used :d{n} ."
        " :e{n} prov:wasGeneratedBy :k{n} . :c{n} prov:used :e{n} .",
        PARTS + at("m", "08", "09") + at("k", "04", "05", "-05:00") + at("c", "11", "12"),
        ":b{n} a :Batch ; prov:wasGeneratedBy :c{n} ."
        " :c{n} a :Cooling ; :colour '{colour}' ; prov:used [ prov:wasGeneratedBy :k{n} ] ."
        " :k{n} a :Baking ; :height {height} ; prov:used [ prov:wasGeneratedBy :m{n} ] ."
        " :m{n} a :Mixing ; :mass {mass} .",
        ":b{n} a :Batch ; :hasStep :m{n} . :m{n} a :Mixing ; :mass {mass} ; :nextStep :k{n} ."
        " :k{n} a :Baking ; :height {height} ; :nextStep [ a :Cooling ; :colour '{colour}' ] .",
        ":b{n} a :Batch . :m{n} :partOf :b{n} ; rdfs:label 'mixing' ; :mass {mass} ;"
        " :precedes :k{n} ."
        " :k{n} :partOf :b{n} ; rdfs:label 'baking' ; :height {height} ; :precedes :c{n} ."
        " :c{n} :partOf :b{n} ; rdfs:label 'cooling' ; :colour '{colour}' .",
        PARTS + ":Mixing :precedes :Baking . :Baking :precedes :Cooling .",
        PARTS + ":m{n} :stepNumber 1 . :k{n} :stepNumber 2 . :c{n} :stepNumber 3 .",
        ":m{n} a :Mixing ; :mass {mass} . :k{n} a :Baking ; :height {height} ;"
        " prov:wasDerivedFrom :m{n} . [] a :Cooling ; :colour '{colour}' ; :follows :k{n} .",
        ":m{n} a :Mixing ; :job :b{n} ; :mass {mass} . :k{n} a :Baking ; :job :b{n} ;"
        " :height {height} . :c{n} a :Cooling ; :job :b{n} ; :colour '{colour}' ."
        + at("m", "08", "09")
        + at("k", "09", "10")
        + at("c", "11", "12"),
        ":m{n} a prov:Activity ; rdfs:label 'mixing' ; :mass {mass} ; prov:generated :d{n} ."
        " :k{n} a prov:Activity ; rdfs:label 'baking' ; :height {height} ; prov:used :d{n} ;"
        " prov:generated :e{n} ."
        " :c{n} a prov:Activity ; rdfs:label 'cooling' ; :colour '{colour}' ; prov:used :e{n} .",
        PARTS.replace(":hasStep :m{n}, :k{n}, :c{n}", ":steps ( :m{n} :k{n} :c{n} )"),
    ],
    ids=[
        *("direct", "intervals", "products", "timestamps", "provenance", "chain", "labels"),
        *("classes", "numbers", "no whole", "an untyped whole", "one class of activity"),
        "a list",
    ],
)
def test_the_order_of_steps_is_read(graph):
    survey = survey_of(each(graph, day=range(10, 29)))

    assert survey.unit.count == 60
    assert survey.steps == ("mixing", "baking", "cooling")
    assert survey.precedes == ORDER
    assert {name: survey.attribute[name].step for name in STEP_OF} == STEP_OF


def test_steps_that_differ_only_in_their_place():
    graph = each(
        ":b{n} a :Batch ; :hasStep :s1{n}, :s2{n} . :s1{n} a :Step ; :heat {mass} ;"
        " time:before :s2{n} . :s2{n} a :Step ; :heat {height} ."
    )
    base = open_graph(graph)
    survey = base.survey()

    assert survey.precedes == {("step 1", "step 2")}
    assert cells(survey, "step 1 heat") == MASS.tolist()
    for name in ("step 1 heat", "step 2 heat"):
        check_query(base, survey, name, oracle(graph))


def test_a_step_that_the_cases_share_comes_first():
    survey = survey_of(
        each(":m{n} a :Melting ; :carbon {mass} ; prov:generated :h{n} .", size=12)
        + each(
            ":r{n} a :Rolling ; prov:used :h{heat} ; :force {height} ; :colour '{colour}' .",
            heat=[f"{n:03}" for n in range(12)],
        )
    )

    assert survey.precedes == {("melting", "rolling")}
    assert survey.table["melting carbon"].owners.max() == 11


def test_an_order_on_which_the_cases_disagree_is_not_firm():
    usual, odd = "m k c", "m c k"
    links = [
        ":{0}{n:03} time:before :{1}{n:03} . :{1}{n:03} time:before :{2}{n:03} .".format(
            *(usual if n else odd).split(), n=n
        )
        for n in range(60)
    ]
    survey = survey_of(each(PARTS + "{links}", links=links))

    assert survey.precedes == {("mixing", "baking"), ("mixing", "cooling")}
    assert survey.remarks == (OrderDisputed(("baking", "cooling")),)


def test_timestamps_that_disagree_give_no_firm_order():
    graph = PARTS + at("m", "08", "09") + at("k", "{hour}", "{hour}")
    survey = survey_of(each(graph, day=range(10, 29), hour=["10"] * 9 + ["07"]))

    assert survey.precedes == frozenset()
    assert survey.remarks == (OrderDisputed(("baking", "mixing")),)


def test_a_cycle_in_time_gives_no_order():
    cycle = ":m{n} time:before :k{n} . :k{n} time:before :c{n} . :c{n} time:before :m{n} ."

    assert survey_of(each(PARTS + cycle)).precedes == frozenset()


def test_a_link_to_the_next_case_does_not_undo_the_order():
    links = ":m{n} time:before :k{n} . :k{n} time:before :c{n} . :c{n} time:before :m{next} ."
    survey = survey_of(each(PARTS + links, next=[f"{(n + 1) % 60:03}" for n in range(60)]))

    assert survey.precedes == ORDER


def test_a_product_belongs_to_the_step_that_made_it():
    links = ":d{n} prov:wasGeneratedBy :m{n} ; :acidity {acid} . :k{n} prov:used :d{n} ."

    assert survey_of(each(PARTS + links, acid=range(7))).attribute["acidity"].step == "mixing"


def test_what_takes_part_in_two_steps_belongs_to_neither():
    links = (
        ":m{n} time:before :k{n} ; :hasParticipant :d{n} . :k{n} :hasParticipant :d{n} ."
        " :d{n} :acidity {acid} ."
    )

    assert survey_of(each(PARTS + links, acid=range(7))).attribute["acidity"].step is None


def test_the_times_of_measurements_are_no_order_of_causes():
    graph = ":s{n} a :Sample ." + "".join(
        f"[] sosa:hasFeatureOfInterest :s{{n}} ; sosa:observedProperty :{key} ;"
        f" sosa:hasSimpleResult {{{key}}} ; sosa:resultTime '2021-0{month}-{{day}}'^^xsd:date ."
        for month, key in enumerate(("mass", "height"), 1)
    )
    survey = survey_of(each(graph, day=range(10, 29)))

    assert (survey.steps, survey.useful) == ((), ("height", "mass"))


@pytest.mark.parametrize("name", ["process", "bakery"])
def test_the_examples_have_their_true_tiers(name):
    survey = survey_of(generate(name, 100).decode())
    tiers = [{a for a in survey.useful if survey.attribute[a].step == s} for s in survey.steps]

    assert tiers == [set(tier) for tier in EXAMPLES[name].tiers]


def test_the_papers_names_stand_for_its_attributes():
    survey = survey_of(generate("process", 100).decode())

    def useful(name):
        return [each for each in survey.entity[name].attributes if each in survey.useful]

    assert (useful("p1"), useful("p2"), useful("o4")) == (["a1", "a2"], ["a3"], ["o4"])
    assert useful("Observation") == ["o1", "o2", "o3", "o4", "o5"]
    assert useful("Participant") == [
        "a1",
        "a2",
        "a3",
    ]
    assert survey.attribute["a1"].role is Role.EXPLAINING
    assert survey.attribute["o1"].role is Role.CONSEQUENCE
