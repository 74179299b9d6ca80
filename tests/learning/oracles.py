"""Brute force, with none of the learner's own logic."""

from itertools import combinations, product

import networkx as nx
import numpy as np
from scipy import special, stats


def dag_of(names, arcs):
    dag = nx.DiGraph(list(arcs))
    dag.add_nodes_from(names)
    return dag


def colliders(dag):
    return {
        (frozenset(pair), child)
        for child in dag
        for pair in combinations(dag.predecessors(child), 2)
        if not dag.has_edge(*pair) and not dag.has_edge(*pair[::-1])
    }


def obeys(dag, constraints):
    return (
        nx.is_directed_acyclic_graph(dag)
        and not any(nx.has_path(dag, late, early) for early, late in constraints.before)
        and not any(dag.has_edge(*arc) for arc in constraints.forbidden)
        and all(dag.has_edge(*arc) for arc in constraints.required)
        and not any(dag.in_degree(name) for name in constraints.randomised)
        and all(set(dag.predecessors(name)) <= constraints.fixed for name in constraints.fixed)
    )


def compelled_arcs(dag, constraints):
    """The arcs that every equivalent DAG under the constraints shares."""
    turnings = product(*((arc, arc[::-1]) for arc in dag.edges))
    candidates = (dag_of(dag.nodes, arcs) for arcs in turnings)
    members = [
        set(each.edges)
        for each in candidates
        if colliders(each) == colliders(dag) and obeys(each, constraints)
    ]
    return set.intersection(*members)


def all_dags(names):
    choices = ((None, pair, pair[::-1]) for pair in combinations(names, 2))
    graphs = (dag_of(names, filter(None, arcs)) for arcs in product(*choices))
    return filter(nx.is_directed_acyclic_graph, graphs)


def normal_scores(values):
    return stats.norm.ppf((stats.rankdata(values) - 0.5) / len(values))


def log_volume(outcomes, columns):
    """The log determinant of the covariance of what least squares leaves of the outcomes."""
    design = np.column_stack([np.ones(len(outcomes)), *columns])
    left = outcomes - design @ np.linalg.lstsq(design, outcomes, rcond=None)[0]
    return np.linalg.slogdet(np.atleast_2d(np.cov(left.T)))[1]


def likelihood_gain(outcomes, held, column):
    """What one more column gains in a Gaussian regression, by the degrees of freedom left."""
    freedom = len(outcomes) - len(held) - outcomes.shape[1] / 2 - 2
    return freedom / 2 * (log_volume(outcomes, held) - log_volume(outcomes, [*held, column]))


def dirichlet_evidence(counts, prior):
    """The log probability of rows of counts, each with its own Dirichlet draw of shares."""
    total = special.gammaln(prior.sum()) - special.gammaln(prior.sum() + counts.sum(axis=1))
    return total.sum() + (special.gammaln(counts + prior) - special.gammaln(prior)).sum()
