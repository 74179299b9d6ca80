"""Finds the best-scoring graph that firm knowledge allows."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from assistant.learning.kernels import layout
from assistant.learning.kernels.layout import Flags, Rules
from assistant.learning.kernels.machine import improve
from assistant.learning.knowledge import Knowledge
from assistant.learning.scoring import SKETCH_ROWS, Scorer
from assistant.learning.workers import Job
from assistant.model.table import Floats, Integers

EXHAUSTIVE = 8
"""Up to this many variables, every graph is weighed."""
ROUNDS = 3
FINE = 1
FINES = 0.5
SHAKES = 1.0
_CHAINS = 2
"""Fixed, so that the result does not depend on the number of cores."""
FIRST = 8
MORE = 3
AGAIN = 0.5
NEAR = False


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
    if scorer.data.rows > 2 * SKETCH_ROWS:
        dag = search(scorer.sketch, knowledge, job)
        job.total += 2
        for _ in range(2):
            dag = refine(scorer, knowledge, replace(dag, candidates=_near(dag.parents)), job, 0)
            job.done += 1
        return _settled(scorer, knowledge, dag, job)
    job.total += ROUNDS + FINE
    dag = first_guess(scorer.rough, knowledge, job)
    for turn in range(ROUNDS + FINE):
        if turn < ROUNDS:
            dag = refine(scorer.rough, knowledge, dag, job, int(SHAKES * scorer.size), turn)
        else:
            dag = refine(scorer, knowledge, dag, job, int(FINES * scorer.size), turn)
        job.done += 1
    return _settled(scorer, knowledge, dag, job)


def polish(scorer: Scorer, knowledge: Knowledge, dag: Dag, job: Job) -> Dag:
    """The search, taken up again from a graph that new bans have made a little wrong."""
    if scorer.size <= EXHAUSTIVE:
        return _exhaustive(scorer, knowledge, job)
    shakes = scorer.size if scorer.data.rows <= 2 * SKETCH_ROWS else 0
    return _settled(scorer, knowledge, refine(scorer, knowledge, dag, job, shakes), job)


def search_again(scorer: Scorer, knowledge: Knowledge, dag: Dag, job: Job, seed: int) -> Dag:
    """A shorter search, on a resample, that sets out from the graph of all the rows."""
    start = replace(dag, candidates=dag.candidates & _near(dag.parents) if NEAR else dag.candidates)
    return climb(scorer, knowledge, start, int(AGAIN * scorer.size), job, seed)[1]


def first_guess(scorer: Scorer, knowledge: Knowledge, job: Job) -> Dag:
    alone = scorer.gains(np.zeros_like(knowledge.allowed), knowledge.allowed, job)
    order = np.argsort(knowledge.precedes.sum(axis=0), kind="stable")
    return Dag(order, knowledge.required, _most_promising(alone, FIRST, scorer.cost))


def refine(
    scorer: Scorer, knowledge: Knowledge, dag: Dag, job: Job, shakes: int, turn: int = 0
) -> Dag:
    """Chains set out from the graph; the best is kept, and more pairs are let in."""
    seeds = range(turn * _CHAINS, (turn + 1) * _CHAINS)
    results = job.map(partial(climb, scorer, knowledge, dag, shakes, job), seeds)
    dag = max(results, key=lambda result: result[0])[1]
    gains = scorer.gains(dag.parents, knowledge.allowed & ~dag.candidates, job)
    return replace(dag, candidates=dag.candidates | _most_promising(gains, MORE, scorer.cost))


def _settled(scorer: Scorer, knowledge: Knowledge, dag: Dag, job: Job) -> Dag:
    return job.map(partial(climb, scorer, knowledge, dag, 0, job), [0])[0][1]


def _near(parents: Flags) -> Flags:
    """Pairs that are at most two edges apart."""
    linked = (parents | parents.T).astype(np.float32)
    near: Flags = linked + linked @ linked > 0
    return near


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
    arcs[knowledge.required] = layout.REQUIRED
    state = scorer.pack(np.arange(scorer.size), dag.parents & (arcs != layout.BARRED))
    state[:, layout.ORDER] = dag.order
    rules = Rules(arcs, knowledge.precedes)
    best = improve(scorer.sample, scorer.scratch, rules, state, shakes, seed, job.stop)
    found = Dag(best[:, layout.ORDER], scorer.unpack(best), dag.candidates)
    return int(best[:, layout.SCORE].sum()), found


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
