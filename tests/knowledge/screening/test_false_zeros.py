import numpy as np
import pytest

from assistant.model.acts import Act, GapRule, Verb
from assistant.model.replies.remarks import ZerosAsGaps
from tests.knowledge.graphs import each, survey_of

ROWS = 120
RANDOM = np.random.RandomState(11)
A, B, C, D = RANDOM.gamma(2, 10, (4, ROWS)).round(1) + 0.1
ON = np.arange(ROWS) % 6 > 0


def counts(*edits, **columns):
    template = ":s{n} a :Case" + "".join(f" ; :{name} {{{name}}}" for name in columns) + " ."
    survey = survey_of(each(template, ROWS, **columns), *edits)
    return [survey.attribute[name].count for name in columns], survey


def test_rows_that_are_all_zero_are_gaps_with_a_way_back():
    logged = {"a": A * ON, "b": B * ON, "c": C * ON, "hour": list(range(24))}
    found, survey = counts(**logged)
    real = Act(Verb.MISSING, values=("0",), gaps=GapRule.REAL)

    assert found == [100, 100, 100, ROWS]
    assert survey.attribute["a"].remarks == (ZerosAsGaps("a", 20, together=True),)
    assert counts(real, **logged)[0] == [ROWS] * 4


@pytest.mark.parametrize(("name", "base"), [("bmi", 18), ("x", 1000)])
def test_a_few_zeros_that_no_case_could_have_are_gaps(name, base):
    assert counts(**{name: (base + A / 3) * (np.arange(ROWS) >= 5), "b": B})[0] == [115, ROWS]


@pytest.mark.parametrize(
    "columns",
    [
        {n: v * (RANDOM.rand(ROWS) > 0.3) * ON for n, v in zip("abc", (A, B, C), strict=True)},
        {"a": (A + 40) * ON, "b": (B + 40) * ON, "c": (C + 40) * ON, "crop": D},
        {"dose": (A / 10 + 100) * ON, "b": B},
        {"age": RANDOM.randint(0, 80, ROWS), "visits": RANDOM.poisson(3, ROWS)},
    ],
    ids=["earnings", "untreated plots", "controls", "ages and counts"],
)
def test_true_zeros_stay(columns):
    assert set(counts(**columns)[0]) == {ROWS}
