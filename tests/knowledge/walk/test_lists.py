"""Lists of any length, also broken ones, give their members."""

import numpy as np

from tests.knowledge.graphs import SIZE, cells, each, survey_of


def test_lists_of_any_length_give_their_means():
    random = np.random.default_rng(3)
    lists = [random.integers(0, 9, random.integers(0, 70) * (n > 0)) for n in range(SIZE)]
    texts = [" ".join(map(str, each)) for each in lists]
    survey = survey_of(each(":s{n} a :Sample ; :mass {mass} ; :counts ( {list} ) .", list=texts))

    expected = [each.mean() if len(each) else np.nan for each in lists]
    np.testing.assert_allclose(np.array(cells(survey, "counts"), dtype=float), expected)


def test_a_list_that_runs_in_a_circle_ends():
    circle = ":s{n} a :Sample ; :mass {mass} ; :counts :a{n} . :a{n} rdf:first {height} ;"
    circle += " rdf:rest :b{n} . :b{n} rdf:first {height} ; rdf:rest :a{n} ."
    assert "mass" in survey_of(each(circle)).useful
