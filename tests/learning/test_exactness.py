import random
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest

from assistant.learning import Learner, warm_up
from assistant.learning.kernels import kernel_threads
from assistant.learning.kernels.kernel_threads import KernelJob
from assistant.learning.orient.essential_graph import orient
from assistant.learning.prepare.constraint_matrices import firm_knowledge
from assistant.learning.prepare.encoding import encode, in_canonical_order
from assistant.learning.search.order_search import search
from assistant.learning.search.scoring import Scorer
from assistant.model.constraints import Basis, Constraints, Method
from assistant.model.errors import CancelledError, InputError
from assistant.model.progress import unwatched
from assistant.model.table import Column, Kind, Table
from benchmarks.networks import STYLES, random_network, tiered, with_gaps
from tests.learning.oracles import all_dags, compelled_arcs, dag_of, obeys

JOB = KernelJob(unwatched, "")


def constraints_along(order, draw, arcs=None):
    """Random knowledge that agrees with an order and, if they are given, with a DAG's arcs."""
    pairs = list(combinations(order, 2))
    cut = draw.randrange(len(order))
    early, late = order[:cut], order[cut:]
    tiers = [draw.sample(each, draw.randint(0, len(each))) for each in (early, late)]
    wanted = pairs if arcs is None else arcs
    required = frozenset(draw.sample(wanted, min(len(wanted), draw.randint(0, 2))))
    banned = {pair[::-1] for pair in draw.sample(pairs, 2)}
    if arcs is None:
        banned |= set(draw.sample(pairs, 2)) - required
    randomised = frozenset(order[:1] if draw.random() < 0.3 else ())
    known = {"forbidden": frozenset(banned), "required": required, "randomised": randomised}
    return replace(tiered(tiers), **known)


def shape(graph):
    return {(e.arc if e.basis.is_firm else frozenset(e.arc), e.basis) for e in graph.edges}


@pytest.mark.parametrize("seed", range(150))
def test_the_essential_graph_agrees_with_brute_force(seed):
    draw = random.Random(seed)
    order = draw.sample("abcdef", 6)
    arcs = draw.sample(list(combinations(order, 2)), draw.randint(3, 8))
    constraints = constraints_along(order, draw, arcs) if seed % 3 else Constraints()
    ranks = {name: draw.randrange(3) for name in order}
    drawn = orient(tuple(order), arcs, replace(constraints, assumed_rank=ranks))
    firm = {arc for arc, how in drawn.items() if how.basis.is_firm}
    assert firm == compelled_arcs(dag_of(order, arcs), constraints)
    assert compelled_arcs(dag_of(order, drawn), constraints) == firm


def scorer_of(table):
    warm_up()
    return Scorer(encode(in_canonical_order(table), unwatched))


def total(scorer, parents):
    return scorer.scores(scorer.pack(np.arange(scorer.size), parents), JOB).sum()


@pytest.mark.parametrize("style", STYLES)
def test_the_search_finds_the_best_of_all_dags_that_the_constraints_allow(style):
    scorer = scorer_of(random_network(4, style, 1).sample(300))
    names = scorer.data.names
    dags = list(all_dags(names))
    assert len(dags) == 543
    for seed in range(4):
        draw = random.Random(seed)
        constraints = constraints_along(draw.sample(names, 4), draw) if seed else Constraints()
        best = max(
            total(scorer, np.array([[dag.has_edge(p, c) for p in names] for c in names]))
            for dag in dags
            if obeys(dag, constraints)
        )
        found = search(scorer, firm_knowledge(names, constraints), JOB)
        assert total(scorer, found.parents) == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("style", STYLES)
def test_on_eight_variables_the_search_reaches_the_best_of_all_orders(style):
    scorer = scorer_of(random_network(8, style, 2).sample(1000))
    subsets = np.arange(256)
    members = subsets[:, None] >> np.arange(8) & 1 == 1
    is_within = subsets[:, None] & subsets == subsets
    best_within = []
    for child in range(8):
        families = scorer.pack(np.full(256, child), members & (np.arange(8) != child))
        scores = scorer.scores(families, JOB)
        best_within.append(np.where(is_within, scores, -np.inf).max(axis=1))
    orders = np.array(list(permutations(range(8))))
    earlier = np.cumsum(1 << orders, axis=1) - (1 << orders)
    best = np.array(best_within)[orders, earlier].sum(axis=1).max()
    found = search(scorer, firm_knowledge(scorer.data.names, Constraints()), JOB)
    assert total(scorer, found.parents) == pytest.approx(best, abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_firm_constraints_hold_even_against_the_data(seed):
    draw = random.Random(seed)
    network = random_network(draw.choice([6, 14]), STYLES[seed % len(STYLES)], seed)
    table = with_gaps(network.sample(800, seed), 0.1 * (seed % 2))
    constraints = constraints_along(draw.sample(network.names, len(network.names)), draw)
    ranks = {name: draw.randrange(3) for name in network.names}
    learner = Learner(table, Method.PAPER if seed == 0 else Method.ORDER)
    graph = learner.learn(replace(constraints, assumed_rank=ranks if seed else {}))
    assert obeys(dag_of(network.names, (edge.arc for edge in graph.edges)), constraints)


@pytest.mark.parametrize("style", ["tables", "linear"])
def test_a_ban_forbids_one_direction_and_nothing_else(style):
    learner = Learner(random_network(12, style).sample(5000))
    free = learner.learn(Constraints())
    edge = next(each for each in free.edges if each.basis is Basis.OPEN)
    banned = learner.learn(Constraints(forbidden=frozenset({edge.arc})))
    assert banned.between(*edge.arc).arc == edge.arc[::-1]
    assert {frozenset(e.arc) for e in banned.edges} == {frozenset(e.arc) for e in free.edges}


@pytest.mark.parametrize("style", ["weak", "mixed"])
def test_rows_names_levels_and_threads_do_not_change_the_result(style, monkeypatch):
    table = with_gaps(random_network(14, style).sample(400), 0.1)
    learner = Learner(table)
    graph = learner.learn(Constraints())
    figures = learner.resample(Constraints(), graph)
    rows = np.random.default_rng(1).permutation(table.rows)
    alias = {name: f"{99 - place}" for place, name in enumerate(sorted(table.names))}

    def disguised(column):
        values = column.values[rows]
        values = len(column.levels) - 1 - values if column.levels else values
        return replace(column, name=alias[column.name], values=values, levels=column.levels[::-1])

    monkeypatch.setattr(kernel_threads, "THREADS", 1)
    other = Learner(replace(table, columns=tuple(map(disguised, reversed(table.columns)))))
    again = other.learn(Constraints())
    assert {(e.arc, e.basis) for e in again.edges} == {
        ((alias[e.cause], alias[e.effect]), e.basis) for e in graph.edges
    }
    assert other.resample(Constraints(), again).presence == {
        (alias[cause], alias[effect]): share for (cause, effect), share in figures.presence.items()
    }


@pytest.mark.parametrize("style", ["weak", "mixed", "linear"])
def test_relearning_equals_a_fresh_run(style):
    network = random_network(20, style)
    table, draw = network.sample(1500), random.Random(0)
    learner = Learner(table)
    for _ in range(3):
        order = draw.sample(network.names, len(network.names))
        constraints = constraints_along(order, draw)
        constraints = replace(constraints, before=dict.fromkeys(constraints.before, Basis.EXPERT))
        graph, fresh = learner.learn(constraints), Learner(table)
        assert graph == fresh.learn(constraints)
        figures = learner.resample(constraints, graph)
        assert figures == fresh.resample(constraints, graph)
        assert obeys(dag_of(order, (edge.arc for edge in graph.edges)), constraints)


def test_a_cancelled_search_leaves_the_learner_sound():
    table = random_network(30, "weak").sample(2000)
    learner, calls = Learner(table), []

    def impatient(activity, *progress):
        calls.append(activity)
        if calls.count("Learning the graph") == 3:
            raise CancelledError

    with pytest.raises(CancelledError):
        learner.learn(Constraints(), impatient)
    assert shape(learner.learn(Constraints())) == shape(Learner(table).learn(Constraints()))


def test_too_many_attributes_are_refused():
    columns = tuple(Column(f"x{each}", Kind.NUMBER, np.arange(9.0)) for each in range(501))
    with pytest.raises(InputError, match="at most 500"):
        Learner(Table(columns, 9)).learn(Constraints())
