"""The compiled score against the same model worked out by least squares and by SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

from assistant.learning import warm_up
from assistant.learning.kernels import machine_code
from assistant.learning.kernels.kernel_threads import KernelJob
from assistant.learning.prepare.encoding import encode
from assistant.learning.search.scoring import Scorer
from assistant.model.progress import unwatched
from tests.learning.oracles import dirichlet_evidence, likelihood_gain, normal_scores
from tests.learning.tables import draws, table_of

ROWS = 400
EDGE = 0.9 * np.log(5)
FIRST_COEFFICIENT, COEFFICIENT = np.log(ROWS) / 2 + 5e-4 * ROWS, 1.4


def scorer_of(**values):
    warm_up()
    return Scorer(encode(table_of(**values), unwatched))


def score(scorer, child, *parents):
    flags = np.isin(np.arange(scorer.size), parents)[None]
    return scorer.scores(scorer.pack(np.array([child]), flags), KernelJob(unwatched, ""))[0]


def indicators(codes):
    """The commonest level is the baseline, and the others follow by their counts."""
    return 1.0 * (codes[:, None] == pd.Series(codes).value_counts().index.to_numpy()[1:])


@pytest.mark.parametrize("draw", list(draws(4)))
@pytest.mark.parametrize("child_is_number", [True, False])
def test_the_straight_score_is_a_penalised_gaussian_likelihood(draw, child_is_number):
    kind, x = draw.integers(3, size=ROWS), draw.lognormal(size=ROWS)
    y = np.log(x) + kind + draw.normal(size=ROWS)
    y = y if child_is_number else np.digitize(y, [0, 1, 2])
    outcomes = normal_scores(y)[:, None] if child_is_number else indicators(y)
    columns = [*indicators(kind).T, normal_scores(x)]
    expected = sum(likelihood_gain(outcomes, columns[:at], columns[at]) for at in range(3))
    expected -= 2 * (EDGE + FIRST_COEFFICIENT) + COEFFICIENT * (3 * outcomes.shape[1] - 2)
    found = score(scorer_of(y=y, kind=kind, x=x).straight, 0, 1, 2)
    assert found == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("draw", list(draws(4)))
@pytest.mark.parametrize("child_is_number", [True, False])
def test_a_curve_keeps_the_bends_that_pay(draw, child_is_number):
    x = draw.normal(size=ROWS)
    y = np.sin(2 * x) + x**2 / 2 + 0.4 * draw.normal(size=ROWS)
    y = y if child_is_number else np.digitize(y, [0, 1])
    outcomes = normal_scores(y)[:, None] if child_is_number else indicators(y)
    scorer, outputs = scorer_of(y=y, x=x), outcomes.shape[1]
    columns = list(scorer.data.variables[1].terms[scorer.data.codes[1]].T)
    line, *bends = (likelihood_gain(outcomes, columns[:at], c) for at, c in enumerate(columns))
    curve = max(np.cumsum(np.array(bends) - COEFFICIENT * outputs)) - 1.5
    assert curve > np.log(ROWS)
    counted = np.log(ROWS) + (curve - np.log(ROWS)) * (0.5 if child_is_number else 0.1)
    expected = line + counted - EDGE - FIRST_COEFFICIENT - COEFFICIENT * (outputs - 1)
    assert score(scorer, 0, 1) - score(scorer, 0) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("draw", list(draws(4)))
def test_the_score_of_a_table_is_a_mixture_of_dirichlet_models(draw):
    cause = draw.integers(4, size=ROWS)
    effect = np.where(draw.random(ROWS) < 0.4, cause % 3, draw.integers(3, size=ROWS))
    counts = pd.crosstab(cause, effect).to_numpy()
    models = [dirichlet_evidence(counts, np.full(3, 2 / 4 / 3)) - 2]
    for strength in 0.03 * 3 * 4.0 ** np.arange(6):
        weighted = (1 + strength) / (counts.sum(axis=1) + strength) @ counts
        centre = (weighted + 1) / (weighted.sum() + 3)
        fitting = weighted @ np.log(centre) - dirichlet_evidence(weighted[None], np.ones(3))
        models.append(dirichlet_evidence(counts, strength * centre) - fitting - 1)
    expected = special.logsumexp(models) - EDGE
    assert score(scorer_of(effect=effect, cause=cause), 0, 1) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("spoil", [lambda a: a.astype(np.int32), lambda a: a[:, ::-1], np.ravel])
def test_a_kernel_refuses_an_array_that_it_would_misread(spoil):
    scorer = scorer_of(x=np.arange(9.0), y=np.arange(9.0))
    families = spoil(scorer.pack(np.arange(2), np.zeros((2, 2), dtype=bool)))
    with pytest.raises(TypeError, match="argument 11"):
        machine_code.score_families(scorer.sample, scorer.scratch, families, np.zeros(1, bool))
