"""Finds the best-scoring graph that firm knowledge allows."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from assistant.learning.kernels import kernel_arrays
from assistant.learning.kernels.kernel_arrays import Flags, Rules
from assistant.learning.kernels.kernel_threads import Job
from assistant.learning.kernels.machine_code import improve
from assistant.learning.prepare.constraint_matrices import Knowledge
from assistant.learning.search.scoring import Scorer
from assistant.model.table import Floats, Integers

EXHAUSTIVE = 8
"""Up to this many variables, every graph is weighed."""
_ROUGH_ROUNDS = 3
_CHAINS = 2
"""Fixed, so that the result does not depend on the number of cores."""
_RIVALS = 2
_FIRST_CANDIDATES = 8
_MORE_CANDIDATES = 3


@dataclass(frozen=True, eq=False)
class Dag:
    order: Integers
    parents: Flags
    """By child and parent."""
    candidates: Flags
    """The pairs that the search thought worth trying."""


def search(scorer: Scorer, knowledge: Knowledge, job: Job) -> Dag:
    if scorer.size <= EXHAUSTIVE:
        return _exhaustive(scorer, knowledge, job)
    if scorer.sketch is not scorer:
        dag = search(scorer.sketch, knowledge, job)
        dag = replace(dag, candidates=dag.parents | dag.parents.T)
        for _ in job.steps(2):
            dag = refine(scorer, knowledge, dag, job, 0)
        return _best_climb(scorer, knowledge, dag, job, 0)
    dag = first_guess(scorer.rough, knowledge, job)
    for turn in job.steps(_ROUGH_ROUNDS + 1):
        if turn < _ROUGH_ROUNDS:
            dag = refine(scorer.rough, knowledge, dag, job, scorer.size, turn)
        else:
            dag = refine(scorer, knowledge, dag, job, scorer.size // 2, turn)
    return _best_climb(scorer, knowledge, dag, job, 0)


def polish(scorer: Scorer, knowledge: Knowledge, dag: Dag, job: Job) -> Dag:
    """The search, taken up again from a graph that is nearly right."""
    if scorer.size <= EXHAUSTIVE:
        return _exhaustive(scorer, knowledge, job)
    dag = refine(scorer, knowledge, dag, job, scorer.size // 2 if scorer.sketch is scorer else 0)
    return _best_climb(scorer, knowledge, dag, job, 0)


def rivals(scorer: Scorer, knowledge: Knowledge, best: Dag, job: Job) -> list[Dag]:
    """Where other searches end that set out from the same links in a random order."""
    scorer, rough = scorer.sketch, scorer.sketch.rough

    def afresh(seed: int) -> Dag:
        order = knowledge.in_order(np.random.default_rng(seed).permutation(scorer.size))
        dag = Dag(order, best.parents | best.parents.T, best.candidates)
        dag = climb(rough, knowledge, dag, scorer.size, job, seed)[1]
        return climb(scorer, knowledge, dag, scorer.size // 4, job, seed)[1]

    return job.map(afresh, range(_RIVALS))


def first_guess(scorer: Scorer, knowledge: Knowledge, job: Job) -> Dag:
    alone = scorer.gains(np.zeros_like(knowledge.allowed), knowledge.allowed, job)
    order = np.argsort(knowledge.precedes.sum(axis=0), kind="stable")
    return Dag(order, knowledge.required, _most_promising(alone, _FIRST_CANDIDATES, scorer.cost))


def refine(
    scorer: Scorer, knowledge: Knowledge, dag: Dag, job: Job, shakes: int, turn: int = 0
) -> Dag:
    """Chains set out from the graph; the best is kept, and more pairs are let in."""
    dag = _best_climb(scorer, knowledge, dag, job, shakes, turn)
    gains = scorer.gains(dag.parents, knowledge.allowed & ~dag.candidates, job)
    return replace(
        dag, candidates=dag.candidates | _most_promising(gains, _MORE_CANDIDATES, scorer.cost)
    )


def _best_climb(
    scorer: Scorer, knowledge: Knowledge, dag: Dag, job: Job, shakes: int, turn: int = 0
) -> Dag:
    seeds = range(turn * _CHAINS, (turn + 1) * _CHAINS)
    results = job.map(partial(climb, scorer, knowledge, dag, shakes, job), seeds)
    return max(results, key=lambda result: result[0])[1]


def _most_promising(gains: Floats, count: int, cost: float) -> Flags:
    best = np.argsort(-gains, axis=1, kind="stable")[:, :count]
    chosen = np.zeros(gains.shape, dtype=np.bool_)
    np.put_along_axis(chosen, best, True, axis=1)
    chosen &= gains > -cost - 1
    return chosen | chosen.T


def climb(
    scorer: Scorer, knowledge: Knowledge, dag: Dag, shakes: int, job: Job, seed: int
) -> tuple[int, Dag]:
    """One chain of local search, with the score that it reached."""
    arcs = (knowledge.allowed & dag.candidates).astype(np.int8)
    arcs[knowledge.required] = kernel_arrays.REQUIRED
    places = np.argsort(dag.order)
    parents = dag.parents & (arcs != kernel_arrays.BARRED) & (places[:, None] > places)
    state = scorer.pack(np.arange(scorer.size), parents | knowledge.required)
    state[:, kernel_arrays.ORDER] = dag.order
    rules = Rules(arcs, knowledge.precedes)
    best = improve(scorer.sample, scorer.scratch, rules, state, shakes, seed, job.stop)
    found = Dag(best[:, kernel_arrays.ORDER], scorer.unpack(best), dag.candidates)
    return int(best[:, kernel_arrays.SCORE].sum()), found


def _exhaustive(scorer: Scorer, knowledge: Knowledge, job: Job) -> Dag:
    """Dynamic programming over subsets (Silander and Myllymäki, 2006)."""
    size = scorer.size
    members = np.arange(1 << size)[:, None] >> np.arange(size) & 1 == 1
    scores, choices = _best_within(scorer, knowledge, members, job)
    best: list[tuple[float, tuple[int, ...]]] = [(0.0, ())]
    may_end = (members & ~(members @ knowledge.precedes.T)).tolist()
    for subset in range(1, 1 << size):
        rests = [(last, subset ^ 1 << last) for last in range(size) if may_end[subset][last]]
        best.append(
            max(
                (best[rest][0] + scores[last, rest], (*best[rest][1], last)) for last, rest in rests
            )
        )
    order = np.array(best[-1][1], dtype=np.int64)
    parents = np.zeros_like(knowledge.allowed)
    parents[order] = members[choices[order, np.cumsum(1 << order) - (1 << order)]]
    return Dag(order, parents, ~np.eye(size, dtype=np.bool_))


def _best_within(
    scorer: Scorer, knowledge: Knowledge, members: Flags, job: Job
) -> tuple[Floats, Integers]:
    """By child and subset: the best score of parents from that subset, and those parents."""
    children, subsets = np.nonzero(
        ~(~knowledge.allowed @ members.T | knowledge.required @ ~members.T)
    )
    scores = np.full((scorer.size, len(members)), -np.inf)
    scores[children, subsets] = scorer.scores(children, members[subsets], job)
    choices = np.tile(np.arange(len(members)), (scorer.size, 1))
    for variable in range(scorer.size):
        larger = np.flatnonzero(members[:, variable])
        smaller = larger ^ 1 << variable
        better = scores[:, smaller] >= scores[:, larger]
        for table in (choices, scores):
            table[:, larger] = np.where(better, table[:, smaller], table[:, larger])
    return scores, choices
