"""Finds the best-scoring graph that firm knowledge allows."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from assistant.learning.kernels import layout
from assistant.learning.kernels.layout import Flags, Rules
from assistant.learning.kernels.search import improve
from assistant.learning.knowledge import Knowledge
from assistant.learning.scoring import Scorer
from assistant.learning.workers import Job
from assistant.model.table import Floats, Integers

EXHAUSTIVE = 8
"""Up to this many variables, every graph is weighed."""
ROUNDS = 4
SHAKES = 1.0
_CHAINS = 2
"""Fixed, so that the result does not depend on the number of cores."""
_FIRST_CANDIDATES = 8
_MORE_CANDIDATES = 3


@dataclass(frozen=True, eq=False)
class Dag:
    order: Integers
    parents: Flags
    """By child and parent."""
    candidates: Flags
    """The pairs that the search thought worth trying."""


def search(scorer: Scorer, knowledge: Knowledge, job: Job, rounds: int = 0) -> Dag:
    if scorer.size <= EXHAUSTIVE:
        return _exhaustive(scorer, knowledge, job)
    alone = scorer.gains(np.zeros_like(knowledge.allowed), knowledge.allowed, job)
    order = np.argsort(knowledge.precedes.sum(axis=0), kind="stable")
    dag = Dag(order, knowledge.required, _most_promising(alone, _FIRST_CANDIDATES, scorer.cost))
    return refine(scorer, knowledge, dag, job, rounds or ROUNDS, int(SHAKES * scorer.size))


def refine(
    scorer: Scorer, knowledge: Knowledge, dag: Dag, job: Job, rounds: int, shakes: int
) -> Dag:
    """In each round, chains set out from the best graph so far; then more pairs are let in."""
    for turn in range(rounds):
        seeds = range(turn * _CHAINS, (turn + 1) * _CHAINS)
        results = job.map(partial(climb, scorer, knowledge, dag, shakes, job), seeds)
        dag = max(results, key=lambda result: result[0])[1]
        gains = scorer.gains(dag.parents, knowledge.allowed & ~dag.candidates, job)
        more = _most_promising(gains, _MORE_CANDIDATES, scorer.cost)
        dag = Dag(dag.order, dag.parents, dag.candidates | more)
        job.done += 1
    return job.map(partial(climb, scorer, knowledge, dag, 0, job), [0])[0][1]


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
    states = np.stack([state] * 3)
    notes = np.full((3, scorer.size), seed)
    rules = Rules(arcs, knowledge.precedes)
    improve(scorer.sample, scorer.scratch, rules, states, notes, shakes, job.stop)
    best = states[0]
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
