from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from assistant.language import Lexicon, spell, understand
from assistant.language.parsing.grammar import grammar
from assistant.model.acts import (
    Act,
    Change,
    Doubt,
    GapRule,
    Lag,
    Statistic,
    TimeUnit,
    Treatment,
    Verb,
)
from assistant.model.formula import Operation, Operator
from assistant.model.questions import Asking, Question
from assistant.model.schema import Role
from assistant.model.table import Scale
from benchmarks.language import survey_of

QUESTIONS = [None, *(Question(kind, ("x1", "x2")) for kind in Asking)]


def every_act(a, b, c):
    arc = {"causes": (a,), "effects": (b,)}
    one, two, three = {"names": (a,)}, {"names": (a, b)}, {"names": (c, a, b)}
    bare = "explore yes no unsure defaults ask_less ask_all include keep reverse remove confounded"
    bare += " why effect experiment show help undo redo export resume quit"
    yield from (Act(Verb(verb)) for verb in bare.split())
    for verb in ["hypothesis", "order", "forbid", "require"]:
        yield Act(Verb(verb), (a, c), (b,))
        yield Act(Verb(verb), (a,), (b, c))
    for verb in [
        "hypothesis",
        "order",
        "forbid",
        "require",
        "keep",
        "reverse",
        "remove",
        "why",
        "effect",
    ]:
        yield Act(Verb(verb), **arc)
    for verb in [
        "exclude",
        "include",
        "randomised",
        "unit",
        "why",
        "causes_of",
        "effects_of",
        "show",
        "query",
    ]:
        yield Act(Verb(verb), **one)
    for verb in [
        "exclude",
        "include",
        "keep",
        "reverse",
        "remove",
        "confounded",
        "unit",
        "why",
        "show",
        "forget",
    ]:
        yield Act(Verb(verb), **two)
    yield from (Act(verb, **three) for verb in (Verb.EXCLUDE, Verb.INCLUDE))
    for role in Role:
        yield from (Act(Verb.PLACE, role=role, **names) for names in ({}, one, three))
        yield Act(Verb.PLACE, role=role, step=c, **one)
    yield Act(Verb.PLACE, step=c, **one)
    yield Act(Verb.PLACE, numbers=(3,), **two)
    yield Act(Verb.CHOOSE, numbers=(2,))
    yield Act(Verb.THRESHOLD, numbers=(0.85,))
    for text in ("<", "<=", ">", ">=", "=", "!="):
        yield Act(Verb.FILTER, comparison=text, values=("-1.5",), **one)
        yield Act(Verb.FILTER, comparison=text, values=("1990",))
    yield Act(Verb.FILTER, comparison="outside", values=("1990", "1999"))
    yield Act(Verb.FILTER, comparison="=", values=(b, "rye"), **one)
    yield Act(Verb.FILTER, comparison="between", values=("1", "2019-10-02"), **one)
    yield from (Act(Verb.MISSING, values=("0", c), **names) for names in ({}, two))
    yield from (Act(Verb.RETYPE, treat_as=text, **one) for text in ("number", "category"))
    yield Act(Verb.CUT, numbers=(-4, 1e-7, 60.5, 1e22), **one)
    yield Act(Verb.RENAME, new_name=b, **one)
    for text in ["mean", "median", "sum", "min", "max", "count", "mode"]:
        yield Act(Verb.AGGREGATE, aggregate=text, **one)
    yield Act(Verb.AGGREGATE, aggregate="has", values=(b,), **one)
    for text in ("sure", "absent"):
        yield from (Act(Verb.WHY, doubt=text or None, **about) for about in ({}, two, arc))
    yield from (Act(Verb.EFFECT, values=values, **arc) for values in (("240",), ("rye", c)))
    yield from (Act(Verb.OPTIMISE, goal=text, **one) for text in ("high", "low"))
    yield Act(Verb.OPTIMISE, values=(b,), **one)
    for text in ["attributes", "graph", "classes", "verdict", "decisions", "overview", "aside"]:
        yield Act(Verb.SHOW, panel=text)
    yield from (Act(Verb.HELP, term=text) for text in ("this", "collider"))
    yield from (Act(verb, file=a) for verb in (Verb.EXPORT, Verb.SAVE))
    yield from (Act(verb, file="a/b-1.html") for verb in (Verb.EXPORT, Verb.SAVE))
    yield from newer_acts(a, b, c)


def newer_acts(a, b, c):
    arc, one, two = {"causes": (a,), "effects": (b,)}, {"names": (a,)}, {"names": (a, b)}
    for verb in (Verb.ONLY, Verb.SET, Verb.SELECTED, Verb.GROUP):
        yield from (Act(verb, **one), Act(verb, **two))
    yield from (Act(verb, adjustment=True, **two) for verb in (Verb.INCLUDE, Verb.EXCLUDE))
    yield from (Act(Verb.HYPOTHESIS, lag=Lag(2, unit), **arc) for unit in TimeUnit)
    yield Act(Verb.HYPOTHESIS, lag=Lag(1, TimeUnit.HOUR), **arc)
    yield Act(Verb.HYPOTHESIS, values=("rye", c), **arc)
    for comparison in ("highest", "lowest", "not highest", "not lowest"):
        yield Act(Verb.FILTER, comparison=comparison, values=("5",), **one)
    yield Act(Verb.FILTER, comparison="outside", values=("1", "2"), **one)
    yield from (Act(Verb.RETYPE, treat_as=each, **one) for each in Treatment)
    yield Act(Verb.RETYPE, treat_as=Treatment.ORDERED, values=("low", "mid", "high"), **one)
    for names in ({}, one):
        yield Act(Verb.MISSING, values=("0",), gaps=GapRule.REAL, **names)
        yield Act(Verb.MISSING, gaps=GapRule.LEVEL, **names)
    ratio = Operation(Operator.DIVIDE, (a, Operation(Operator.POWER, (b, -2.0))))
    for formula in (ratio, Operation(Operator.LOG, (ratio,))):
        yield Act(Verb.DEFINE, new_name=c, formula=formula, **two)
    yield from (Act(Verb.RESCALE, scale=scale, **one) for scale in Scale)
    yield from (Act(Verb.RESCALE, measure=each, **one) for each in ("months", "mg/L", "kg", "in"))
    yield from (Act(Verb.READ, file=each) for each in ("lab.csv", "my lab/a.xlsx"))
    yield Act(Verb.READ, file="lab.csv", values=(a,))
    yield Act(Verb.WHY, doubt=Doubt.ROWS)
    yield from (Act(Verb.METHODS, adjustment=each) for each in (False, True))
    for about in ({}, arc):
        yield from (Act(Verb.EFFECT, contrast=each, **about) for each in Change)
        yield from (Act(Verb.EFFECT, statistic=each, **about) for each in Statistic)
        yield Act(Verb.EFFECT, values=("1", "2"), statistic=Statistic.ODDS_RATIO, **about)
        yield from (
            Act(verb, names=(c,), **about) for verb in (Verb.SUBGROUPS, Verb.MEDIATION, Verb.CURVE)
        )
        yield from (Act(verb, **about) for verb in (Verb.MEDIATION, Verb.CURVE, Verb.CHECKS))


def lexicon_of(*names):
    return Lexicon(replace(survey_of(names), steps=names[2:3]))


def test_every_verb_is_covered():
    assert {act.verb for act in every_act("a", "b", "c")} == set(Verb)


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda each: each and each.kind)
def test_an_act_reads_back_under_any_question(question):
    names = ("yeast dose", "p1", "mixing")
    lexicon = lexicon_of(*names)
    for act in every_act(*names):
        assert understand(spell(act), lexicon, question).acts == (act,), spell(act)


words = st.sampled_from([*sorted(grammar().vocabulary.words), "salt", "2", "p1", "é"])
plain = st.sampled_from(["salt", "Salt", "salts", "dose", "p1", "p10", "step", "1", "2", "Dióxido"])
awkward = st.text(min_size=1, max_size=12) | st.lists(words | plain, min_size=1, max_size=3).map(
    " ".join
)


@settings(max_examples=8, deadline=None)
@given(st.lists(awkward, min_size=3, max_size=3, unique=True))
@example(["salt", "pepper", "salt and pepper"])
@example(["Budget", "budget", "budgets"])
@example(['say "no"', "a\\b\n", "C#"])
@example(["cause of death", "not", "mass, dry [kg]"])
def test_any_name_reads_back(names):
    lexicon = lexicon_of(*names)
    for act in every_act(*names):
        assert understand(spell(act), lexicon).acts == (act,), spell(act)


def test_plain_names_are_not_quoted():
    act = Act(Verb.HYPOTHESIS, ("p1", "Dióxido de Nitrógeno"), ("life expectancy 2018",))
    assert spell(act) == "Do p1 and Dióxido de Nitrógeno cause life expectancy 2018?"
