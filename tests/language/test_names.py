import pytest

from assistant.language import Lexicon, understand
from assistant.model.acts import Act, Comparison, Reading, Verb
from assistant.model.replies.reply import Reply
from assistant.model.survey import Attribute, Entity, Survey, Unit
from assistant.model.table import Kind, Table


def lexicon_of(*useful, aside=(), entities=(), aliases=None, threshold=0.75):
    attributes = tuple(
        Attribute(name, name, name, Kind.NUMBER, 100, set_aside=Reply() if name in aside else None)
        for name in (*useful, "taste", *aside)
    )
    own = (
        Entity(each.name, (aliases or {}).get(each.name, ()), (each.name,)) for each in attributes
    )
    survey = Survey(Unit("film", 100), attributes, (*own, *entities), Table((), 100))
    return Lexicon(survey, threshold)


def cause_in(typed, lexicon):
    """The entity that `typed` is taken for; None if it is reported as unknown."""
    reading = understand(f"Does {typed} cause taste?", lexicon)
    (act,) = reading.acts
    assert act == Act(Verb.HYPOTHESIS, act.causes, ("taste",))
    assert not reading.unknown or reading.unknown == act.causes == (typed,)
    return None if reading.unknown else " + ".join(act.causes)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("OVEN TEMPERATURE", "oven temperature"),
        ("the oven temperatures", "oven temperature"),
        ("oven tempreature", "oven temperature"),
        ("oven temp", "oven temperature"),
        ("the temperature of the oven", "oven temperature"),
        ("oven_temperature", "oven temperature"),
        ("loaf volume", "loafVolume"),
        ("bake time", "baking time"),
        ("dioxido de nitrogeno", "Dióxido de Nitrógeno"),
        ("nitrogen dioxide (Dióxido de Nitrógeno)", "Dióxido de Nitrógeno"),
        ("the BI-RADS score", "bi rads"),
        ("birads", "BI-RADS"),
        ("body mass", "adult body mass g"),
        ("gestation length", "gestationlen d"),
        ("health expenditure per capita", "percapita health expenditure"),
        ("life expectancy in 2018", "life expectancy birth total 2018"),
        ("the number of physicians", "health workers physicians"),
        ("being legendary", "is legendary"),
        ("the shape of the mass", "shape"),
        ("shape of mass", "shape"),
        ("BMI", "body mass index"),
        ("step1", "step 1"),
        ("p1's value", "p1"),
        ("cause of death", "cause of death"),
        ("time before harvest", "time before harvest"),
        ("research and development", "research and development"),
        ("mass, dry [kg]", "mass, dry [kg]"),
        ("'does not apply'", "does not apply"),
        ("“Show”", "show"),
        ("order", "order"),
        ("A", "A"),
    ],
)
def test_a_name_as_people_type_it(typed, name):
    assert cause_in(typed, lexicon_of(name, "humidity")) == name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("p1", "p10"),
        ("p10", "p1"),
        ("o4", "o5"),
        ("step 2", "step 1"),
        ("step 2 temperature", "step 1 temperature"),
        ("pH", "phase"),
        ("male", "female"),
        ("weight", "height"),
        ("C#", "C++"),
        ("room temperature", "oven temperature"),
        ("baker age", "baker"),
        ("rolling direction", "test piece role"),
    ],
)
def test_a_different_name_is_not_matched(typed, name):
    assert cause_in(typed, lexicon_of(name)) is None


def test_the_threshold_sets_how_alike_a_name_must_be():
    def matched(typed, threshold):
        return cause_in(typed, lexicon_of("humidity", "oven temperature", threshold=threshold))

    assert [matched("humidty", each) for each in (0.75, 0.95)] == ["humidity", None]
    assert [matched("hummidty", each) for each in (0.6, 0.75)] == ["humidity", None]
    assert [matched("oven", each) for each in (0.75, 1)] == ["oven temperature", None]
    assert matched("Humidity", 1) == "humidity"


def test_an_alias_names_its_entity():
    assert cause_in("ozone", lexicon_of("Ozono", aliases={"Ozono": ("ozone", "O3")})) == "Ozono"


def test_an_entity_is_not_expanded():
    p1 = Entity("p1", (), ("a1", "a2"))
    assert cause_in("attributes of p1", lexicon_of("a1", "a2", entities=[p1])) == "p1"


def test_a_name_is_narrowed_by_another():
    film = Entity("film", (), ("budget", "x1", "x2"))
    heat = Entity("heat", (), ("x1", "x3"))
    lexicon = lexicon_of("budget", "x1", "x2", "x3", entities=[film, heat])
    assert cause_in("the film's budget", lexicon) == "budget"
    assert cause_in("the heat of the film", lexicon) == "x1"


def test_a_useful_attribute_is_preferred():
    lexicon = lexicon_of("net budget", aside=["budget note"], entities=[Entity("budget class")])
    assert cause_in("budget", lexicon) == "net budget"
    assert cause_in("budget note", lexicon) == "budget note"


def test_a_near_tie_is_offered_with_the_best_first():
    lexicon = lexicon_of("neonate body mass at birth", "adult body mass")
    assert understand("Does body mass cause taste?", lexicon) == Reading(
        options=tuple(
            (Act(Verb.HYPOTHESIS, (name,), ("taste",)),)
            for name in ("adult body mass", "neonate body mass at birth")
        )
    )


def test_a_keyword_beats_an_attribute_that_is_called_like_it():
    lexicon = lexicon_of("a", "class", aside=["after", "show"])
    (only,) = understand("only films after 1990", lexicon).acts
    assert only == Act(Verb.FILTER, comparison=Comparison.ABOVE, values=("1990",))
    assert understand("show show", lexicon).acts == (Act(Verb.SHOW, names=("show",)),)
    assert understand("treat taste as a category", lexicon).acts[0].names == ("taste",)


@pytest.mark.parametrize("text", ["exclude moonlight", "drop humidity and moonlight"])
def test_a_command_with_an_unknown_name_does_nothing(text):
    assert understand(text, lexicon_of("humidity")) == Reading(unknown=("moonlight",))


def test_near_names_are_useful_ones():
    lexicon = lexicon_of("humidity", "baker", "salt", aside=["humid note"])
    assert lexicon.near("humid air")[0] == "humidity"
    assert "humid note" not in lexicon.near("humid note")
    assert Lexicon(None).near("anything") == ()


def test_far_names_are_not_offered():
    lexicon = lexicon_of("oven temperature", "baker", "p1")
    assert lexicon.near("moon phase") == ()
    assert lexicon.near("room temperature") == ("oven temperature",)
    assert lexicon.near("p3") == ("p1",)


@pytest.mark.parametrize("typed", ["noise", "luck", "foo_bar", "test score"])
def test_a_word_of_the_language_can_be_an_unknown_name(typed):
    reading = understand(f"Do humidity and {typed} cause taste?", lexicon_of("humidity"))
    assert reading.acts == (Act(Verb.HYPOTHESIS, ("humidity", typed), ("taste",)),)
    assert reading.unknown == (typed,)


def test_headings_in_quotes_are_exact_however_many():
    names = [f"bill length {n}" for n in range(60)]
    typed = ", ".join(f'"{name.replace(" ", "_")}"' for name in names)
    reading = understand(f"{typed} come before taste", lexicon_of(*names))
    assert reading.acts == (Act(Verb.ORDER, tuple(names), ("taste",)),)


def test_a_quoted_name_is_never_replaced_by_its_meaning():
    reading = understand('Do "doctors" cause taste?', lexicon_of("physicians"))
    assert reading.unknown == ("doctors",)
    assert reading.options[0] == (Act(Verb.HYPOTHESIS, ("physicians",), ("taste",)),)
