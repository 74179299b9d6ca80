"""Finds the best-scoring graph that firm knowledge allows."""

from dataclasses import dataclass, replace
from functools import partial
from math import log

import numpy as np

from assistant.learning.kernels import kernel_arrays
from assistant.learning.kernels.kernel_arrays import Flags, Rules
from assistant.learning.kernels.kernel_threads import KernelJob
from assistant.learning.kernels.machine_code import improve
from assistant.learning.prepare.constraint_matrices import Knowledge
from assistant.learning.search.scoring import Scorer
from assistant.model.table import Floats, Integers
from assistant.stats.reachability import closure_matrix

EXHAUSTIVE = 8
"""Up to this many variables, every graph is weighed."""
_ROUGH_ROUNDS = 3
_CHAINS = 2
"""Fixed, so that the result does not depend on the number of cores."""
_RIVALS = 2
_FIRST_CANDIDATES, _MORE_CANDIDATES = 8, 3
"""For each child, at the start and after each round (Friedman, Nachman and Pe'er, 1999)."""
_LEEWAY = 1.0
"""Nats by which a candidate may fall short even with the cost of an edge waived."""
_NO_LINK, _STRONG_LINK = 1.0, 5.0
"""Nats: before any cost, twice what noise gains; and after all costs, beyond doubt."""
_SEARCH_WORK, _RIVAL_WORK, SHORT_WORK = 6_000_000, 1_000_000, 150_000
"""For one climb, in the steps that `regression_evidence` counts; the last is for a resample, and
for each variable that a repair must move. A sparse graph settles sooner. A dense one has countless
orders that fit about equally well, and more work only trades one for another."""
_VARIABLES_PER_WORK = 100
"""A wider table is allowed more work in proportion."""


@dataclass(frozen=True, eq=False)
class Dag:
    order: Integers
    parents: Flags
    """By child and parent."""
    candidates: Flags
    """The pairs that the search thought worth trying."""


def search(scorer: Scorer, knowledge: Knowledge, job: KernelJob) -> Dag:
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


def with_weak_edges(
    scorer: Scorer, knowledge: Knowledge, dag: Dag, alone: Floats, job: KernelJob
) -> Dag:
    """The search taken up again, among the pairs of which the graph leaves a trace.

    `alone` is what each pair gains with nothing held fixed.
    """
    dag = replace(dag, candidates=dag.parents | dag.parents.T)
    others = ~np.eye(scorer.size, dtype=np.bool_)
    watched = replace(knowledge, allowed=knowledge.allowed | scorer.balanced_pairs() & others)
    dag = _with_traces(scorer, watched, dag, np.ones(scorer.size, dtype=np.bool_), job)
    # A trace that only shows once a parent is held fixed may belong to that parent instead.
    candidates = dag.candidates.copy()
    for child, other in np.argwhere(dag.candidates & ~_is_trace(scorer, alone)).tolist():
        if dag.parents[child].any():
            parent = np.where(dag.parents[child], alone[other], -np.inf).argmax()
            if alone[other, parent] > alone[other, child]:
                candidates[other, parent] = candidates[parent, other] = True
    for _ in range(2):
        dag = replace(dag, candidates=candidates)
        if scorer.size <= EXHAUSTIVE:
            dag = _exhaustive(scorer, knowledge.barring(~candidates), job)
        else:
            dag = _best_climb(scorer, knowledge, dag, job, _shakes(scorer, scorer.size // 2))
        if not (cancelled := _cancelled(scorer, knowledge, dag, alone, job)).any():
            break
        candidates = candidates & ~cancelled
    return dag


def _cancelled(
    scorer: Scorer, knowledge: Knowledge, dag: Dag, alone: Floats, job: KernelJob
) -> Flags:
    """Edges whose ends have no link of their own, and a strong one given a neighbour of both.

    Two paths that cancel so exactly are far less likely than a common effect taken for a cause.
    """
    links = dag.parents | dag.parents.T
    free_parents = dag.parents & ~knowledge.precedes.T
    meet = free_parents.astype(np.float32) @ links.astype(np.float32) > 0
    straight = scorer.straight.gains(np.zeros_like(links), dag.parents, job)
    unlinked = straight < _NO_LINK - scorer.cost - log(scorer.data.rows) / 2
    unlinked &= ~_is_trace(scorer, alone)
    suspects = dag.parents & ~knowledge.required & meet & unlinked
    cancelled = scorer.gains(dag.parents, suspects, job) > _STRONG_LINK
    return cancelled | cancelled.T


def repair(scorer: Scorer, knowledge: Knowledge, dag: Dag, job: KernelJob) -> Dag:
    """A graph that obeys more knowledge than `dag` was found under, and is otherwise like it.

    Only variables whose edges must change are moved, and then those that the moves disturb.
    """
    if scorer.size <= EXHAUSTIVE:
        return _exhaustive(scorer, knowledge.barring(~dag.candidates), job)
    orders = knowledge.in_order(dag.order), knowledge.pulled_forward(dag.order)

    def mend(seed: int) -> tuple[int, Dag]:
        start = replace(dag, order=orders[seed])
        focus = _ends(_legal_parents(knowledge, start) != dag.parents)
        shakes = _shakes(scorer, min(4 * int(focus.sum()), 2 * scorer.size))
        work = min(SHORT_WORK * int(focus.sum()), _SEARCH_WORK // 3)
        found = climb(scorer, knowledge, start, shakes, job, seed, work, focus)[1]
        changed = (found.parents != dag.parents).any(axis=1) | focus
        found = _with_traces(scorer, knowledge, found, changed, job)
        return climb(scorer, knowledge, found, shakes // 4, job, seed, work // 2, focus)

    return max(job.map(mend, range(len(orders))), key=lambda result: result[0])[1]


def rivals(scorer: Scorer, knowledge: Knowledge, best: Dag, job: KernelJob) -> list[Dag]:
    """Where other searches end that set out from the same links in a random order."""
    scorer, rough = scorer.sketch, scorer.sketch.rough

    def afresh(seed: int) -> Dag:
        order = knowledge.in_order(np.random.default_rng(seed).permutation(scorer.size))
        dag = Dag(order, best.parents | best.parents.T, best.candidates)
        dag = climb(rough, knowledge, dag, scorer.size, job, seed, _RIVAL_WORK)[1]
        if rough is scorer:
            return dag
        return climb(scorer, knowledge, dag, scorer.size // 4, job, seed, _RIVAL_WORK // 4)[1]

    return job.map(afresh, range(_RIVALS))


def first_guess(scorer: Scorer, knowledge: Knowledge, job: KernelJob) -> Dag:
    alone = scorer.gains(np.zeros_like(knowledge.allowed), knowledge.allowed, job)
    order = np.argsort(knowledge.precedes.sum(axis=0), kind="stable")
    candidates = _most_promising(alone, _FIRST_CANDIDATES, scorer.cost) | _in_products(scorer)
    return Dag(order, knowledge.required, candidates)


def gains_alone(scorer: Scorer, job: KernelJob) -> Floats:
    """What each pair gains with nothing held fixed, from the end that shows it best."""
    others = ~np.eye(scorer.size, dtype=np.bool_)
    gains = scorer.gains(np.zeros_like(others), others, job)
    return np.maximum(gains, gains.T)


def related_pairs(scorer: Scorer, alone: Floats) -> Flags:
    """Those that show a trace of a link by themselves, or that meet in a product."""
    return _is_trace(scorer, alone) | _in_products(scorer)


def refine(
    scorer: Scorer, knowledge: Knowledge, dag: Dag, job: KernelJob, shakes: int, turn: int = 0
) -> Dag:
    """Chains set out from the graph; the best is kept, and more pairs are let in."""
    dag = _best_climb(scorer, knowledge, dag, job, shakes, turn)
    gains = scorer.gains(dag.parents, knowledge.allowed & ~dag.candidates, job)
    return replace(
        dag, candidates=dag.candidates | _most_promising(gains, _MORE_CANDIDATES, scorer.cost)
    )


def _best_climb(
    scorer: Scorer, knowledge: Knowledge, dag: Dag, job: KernelJob, shakes: int, turn: int = 0
) -> Dag:
    seeds = range(turn * _CHAINS, (turn + 1) * _CHAINS)
    results = job.map(partial(climb, scorer, knowledge, dag, shakes, job), seeds)
    return max(results, key=lambda result: result[0])[1]


def _shakes(scorer: Scorer, wanted: int) -> int:
    """None on a long table, where each new family takes a pass over all the rows."""
    return wanted if scorer.sketch is scorer else 0


def _ends(arcs: Flags) -> Flags:
    return np.asarray(arcs.any(axis=0) | arcs.any(axis=1))


def _in_products(scorer: Scorer) -> Flags:
    pairs = np.zeros((scorer.size, scorer.size), dtype=np.bool_)
    for each in scorer.data.products:
        pairs[each.child, list(each.factors)] = True
    return pairs | pairs.T


def _is_trace(scorer: Scorer, gains: Floats) -> Flags:
    """An edge that would pay at half the cost of an edge."""
    return gains > -scorer.cost / 2


def _with_traces(
    scorer: Scorer, knowledge: Knowledge, dag: Dag, children: Flags, job: KernelJob
) -> Dag:
    """Lets in any parent that leaves a trace on one of these children and is not its descendant."""
    descends = closure_matrix(dag.parents.T)
    wanted = knowledge.allowed & ~dag.candidates & ~descends & children[:, None]
    traces = _is_trace(scorer, scorer.gains(dag.parents, wanted, job))
    return replace(dag, candidates=dag.candidates | traces | traces.T)


def _most_promising(gains: Floats, count: int, cost: float) -> Flags:
    best = np.argsort(-gains, axis=1, kind="stable")[:, :count]
    chosen = np.zeros(gains.shape, dtype=np.bool_)
    np.put_along_axis(chosen, best, True, axis=1)
    chosen &= gains > -cost - _LEEWAY
    return chosen | chosen.T


def _legal_parents(knowledge: Knowledge, dag: Dag) -> Flags:
    places = np.argsort(dag.order)
    legal = knowledge.allowed & dag.candidates & (places[:, None] > places)
    return np.asarray(dag.parents & legal | knowledge.required)


def climb(
    scorer: Scorer,
    knowledge: Knowledge,
    dag: Dag,
    shakes: int,
    job: KernelJob,
    seed: int,
    work: int = _SEARCH_WORK,
    focus: Flags | None = None,
) -> tuple[int, Dag]:
    """One chain of local search, with the score that it reached. It moves the variables in
    `focus` first, or else all of them."""
    arcs = (knowledge.allowed & dag.candidates).astype(np.int8, order="C")
    arcs[knowledge.required] = kernel_arrays.REQUIRED
    state = scorer.pack(np.arange(scorer.size), _legal_parents(knowledge, dag))
    state[:, kernel_arrays.ORDER] = dag.order
    states, notes = np.stack([state] * 3), np.zeros((4, scorer.size), dtype=np.int64)
    notes[kernel_arrays.PENDING] = True if focus is None else focus
    notes[kernel_arrays.SEED] = seed
    scratch = scorer.scratch
    scratch.effort[kernel_arrays.WORK_LEFT] = work * max(1, scorer.size / _VARIABLES_PER_WORK)
    scratch.effort[kernel_arrays.SHAKES] = shakes
    improve(scorer.sample, scratch, Rules(arcs, knowledge.precedes), states, notes, job.stop)
    best = states[0]
    found = Dag(best[:, kernel_arrays.ORDER], scorer.unpack(best), dag.candidates)
    return int(best[:, kernel_arrays.SCORE].sum()), found


def _exhaustive(scorer: Scorer, knowledge: Knowledge, job: KernelJob) -> Dag:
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
    return Dag(order, parents, knowledge.allowed | knowledge.allowed.T)


def _best_within(
    scorer: Scorer, knowledge: Knowledge, members: Flags, job: KernelJob
) -> tuple[Floats, Integers]:
    """By child and subset: the best score of parents from that subset, and those parents."""
    children, subsets = np.nonzero(
        ~(~knowledge.allowed @ members.T | knowledge.required @ ~members.T)
    )
    scores = np.full((scorer.size, len(members)), -np.inf)
    scores[children, subsets] = scorer.scores(scorer.pack(children, members[subsets]), job)
    choices = np.tile(np.arange(len(members)), (scorer.size, 1))
    for variable in range(scorer.size):
        larger = np.flatnonzero(members[:, variable])
        smaller = larger ^ 1 << variable
        better = scores[:, smaller] >= scores[:, larger]
        for table in (choices, scores):
            table[:, larger] = np.where(better, table[:, smaller], table[:, larger])
    return scores, choices
