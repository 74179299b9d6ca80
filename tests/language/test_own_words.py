"""Wording that the grammar does not cover, about a table that the model was not trained on."""

import subprocess
import sys

import pytest

from assistant.language import Lexicon, spell, understand
from assistant.model.acts import Act, Verb
from assistant.model.survey import Attribute, Entity, Survey, Unit
from assistant.model.table import Kind, Table
from benchmarks.language import survey_of

NUMBERS = ("dose", "growth", "age", "body mass", "temperature", "year", "weight_change")
LEVELS = {"sex": ("female", "male"), "breed": ("Texel", "Romney", "Dorset"), "lame": ("0", "1")}
STUDIED = Act(Verb.HYPOTHESIS, ("dose",), ("growth",))


def flock():
    attributes = [Attribute(name, name, name, Kind.NUMBER, 200) for name in NUMBERS]
    attributes += [
        Attribute(name, name, name, Kind.CATEGORY, 200, levels=tuple((each, 50) for each in levels))
        for name, levels in LEVELS.items()
    ]
    entities = tuple(Entity(each.name, (), (each.name,)) for each in attributes)
    return Lexicon(Survey(Unit("sheep", 200), tuple(attributes), entities, Table((), 200)))


FLOCK = flock()


def read(text):
    return understand(text, FLOCK, hypothesis=STUDIED)


def spelt(acts):
    return "; ".join(map(spell, acts))


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("drop everything except dose and growth", "only use dose and growth"),
        ("read lab.csv", "read lab.csv"),
        ("hold dose constant", "adjust for dose"),
        ("use the logarithm of body mass", "use the log of body mass"),
        ("gain = weight_change / age", 'define "gain" as "weight_change" / age'),
        ('only use "weight_change", dose', 'only use "weight_change" and dose'),
        ("just the females", 'only rows where sex is "female"'),
        ("ignore anything before 1975", "only rows where year is at least 1975"),
    ],
)
def test_an_instruction_that_the_grammar_accounts_for(text, plain):
    assert read(text).acts == understand(plain, FLOCK).acts != ()


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Does the growth suffer when it's warmer?", "Does temperature cause growth?"),
        ("are older sheep more likely to be lame", "Does age cause lame?"),
        ("Does this effect depend on the age at testing?", "does the effect differ by age?"),
        ("Can you draw the growth as a function of the dose?", "show the curve"),
        ("Could a couple of odd animals be behind this?", "is it robust?"),
        ("how much of that comes from body mass?", "how much goes through body mass?"),
        (
            "does heat lower the growth a week later",
            "Does temperature cause growth 1 week later?",
        ),
    ],
)
def test_a_question_is_answered_at_once(text, plain):
    assert spelt(read(text).acts) == plain


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Leave out the five heaviest animals", "drop the 5 rows with the highest body mass"),
        ("Could we look at the under-3s alone?", "only rows where age is below 3"),
        ("I'd like to focus on the lame ones", "only rows where lame is 1"),
        (
            "look at the cold days alone, so below 5 degrees of warmth",
            "only rows where temperature is below 5",
        ),
        ("The dose was something we picked for each animal", "we set dose"),
        ("exclude the weather", "exclude temperature"),
        ("subtract dose from growth", 'define "growth minus dose" as growth - dose'),
    ],
)
def test_a_change_is_offered_and_not_made(text, plain):
    reading = read(text)
    assert not reading.acts
    assert spelt(reading.options[0]) == plain
    for option in reading.options:
        assert (
            tuple(each for act in option for each in understand(spell(act), FLOCK).acts) == option
        )


@pytest.mark.parametrize(
    "text",
    [
        "don't drop age",
        "my colleague says we should drop age",
        "we dropped age last year",
        "thanks!",
    ],
)
def test_talk_changes_nothing(text):
    assert read(text).acts == ()


def test_levels_name_their_attribute():
    reading = read("Texel against Romney, how big is the gap?")
    (act,) = reading.acts or reading.options[0]
    assert act == Act(Verb.EFFECT, ("breed",), ("growth",), values=("Romney", "Texel"))


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("doctors", "physicians"),
        ("fuel economy", "mpg"),
        ("mortality", "deaths"),
        ("bp", "blood pressure"),
        ("hp", "horsepower"),
        ("temperature", "shed temp"),
        ("particle size", "particlesizem"),
        ("NO2", "nitrogen dioxide"),
        ("ozone", "O3"),
    ],
)
def test_a_name_by_its_meaning_is_shown(typed, name):
    lexicon = Lexicon(survey_of([name, "taste", "region", "colour"]))
    reading = understand(f"Does {typed} cause taste?", lexicon)
    assert reading.acts == (Act(Verb.HYPOTHESIS, (name,), ("taste",)),)
    assert reading.guessed


def test_another_thing_of_the_same_kind_is_only_offered():
    lexicon = Lexicon(survey_of(["oven temperature", "taste"]))
    reading = understand("Does room temperature cause taste?", lexicon)
    assert reading.unknown == ("room temperature",)
    assert spelt(reading.options[0]) == "Does oven temperature cause taste?"


def test_a_name_is_found_by_meaning_among_thousands():
    lexicon = Lexicon(survey_of([*(f"gene {n}" for n in range(2000)), "physicians", "taste"]))
    assert (
        spelt(understand("Do doctors cause taste?", lexicon).acts) == "Does physicians cause taste?"
    )


def test_a_plain_sentence_does_not_load_the_model():
    script = (
        "from assistant.language import Lexicon, understand;"
        "from assistant.language.encoder.transformer import adapter;"
        "assert understand('use the defaults', Lexicon(None)).acts;"
        "assert not adapter.cache_info().currsize"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
