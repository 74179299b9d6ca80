import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.language import Lexicon, understand
from assistant.language.parsing.formulas import formula_of
from assistant.model.formula import Operation, Operator, written
from benchmarks.language import survey_of

VALUES = {"a": 7.0, "b": 3.0, "mass (kg)": 80.0, "deaths per 1000": 5.0, "x-ray dose": 2.0}
LEXICON = Lexicon(survey_of(VALUES))


def value_of(formula):
    """By Python's own arithmetic."""
    text = written(formula, lambda name: repr(VALUES[name])).replace("^", "**")
    return eval(text, {"log": math.log, "log10": math.log10, "sqrt": math.sqrt})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a - b - 1", 3),
        ("a + b * 2", 13),
        ("(a + b) / 2", 5),
        ("-b ^ 2", -9),
        ("2 ^ b ^ 2", 512),
        ("mass (kg) / b squared", 80 / 9),
        ("deaths per 1000 times x-ray dose", 10),
        ("log(a / b)", math.log(7 / 3)),
        ("the ratio of a to b", 7 / 3),
        ("the sum of a, b and 1", 11),
    ],
)
def test_arithmetic_has_its_usual_meaning(text, value):
    assert value_of(formula_of(text, LEXICON)) == pytest.approx(value)


@pytest.mark.parametrize("text", ["a +", "(a", "a b )", "", "(" * 500 + "a" + ")" * 500])
def test_what_is_no_formula(text):
    assert formula_of(text, LEXICON) is None


def test_an_unknown_input_defines_nothing():
    reading = understand("define r as a / zzyzx", LEXICON)
    assert (reading.acts, reading.unknown) == ((), ("zzyzx",))


formulas = st.recursive(
    st.sampled_from([*VALUES, 2.0, 0.5]),
    lambda inner: st.sampled_from(Operator).flatmap(
        lambda each: st.builds(Operation, st.just(each), st.tuples(*[inner] * each.arity))
    ),
    max_leaves=6,
)


@settings(max_examples=60)
@given(formulas)
def test_a_formula_reads_back(formula):
    assert formula_of(written(formula), LEXICON) == formula
