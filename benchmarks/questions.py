"""Questions asked against errors left, with a simulated expert on 15 to 30 variables."""

import random
from collections.abc import Iterator
from dataclasses import replace
from statistics import mean

import networkx as nx

from assistant.causal import assess, edges_to_ask, establish
from assistant.causal.direction.routes import Routes
from assistant.learning import Learner
from assistant.model.constraints import Arc, Constraints
from assistant.model.graph import Edge, EssentialGraph, Resampling
from assistant.model.replies.findings import Verdict
from assistant.model.schema import Role, Schema, SchemaClass
from assistant.model.study import Evidence
from benchmarks.causal_trials import (
    Truth,
    arguments,
    pairs_by_truth,
    print_table,
    public_networks,
    random_networks,
    share,
)
from benchmarks.networks import KnownNetwork

Answers = tuple[frozenset[Arc], frozenset[Arc]]
ROWS = 5000
PAIRS_OF_A_KIND = 2
BUDGETS = (0, 1, 2, 4, 8)


class Case:
    """One sample of a network, whose learner and graphs all the reviews share."""

    def __init__(self, network: KnownNetwork, seed: int) -> None:
        self.network, self.seed = network, seed
        self.table = network.sample(ROWS, seed)
        self.learner = Learner(self.table)
        self._graphs: dict[Answers, EssentialGraph] = {}
        pools, draw = pairs_by_truth(network), random.Random(seed)
        self.causal = set(pools[Truth.PATH])
        kinds = pools[Truth.PATH], pools[Truth.REVERSE], pools[Truth.UNDECIDED] + pools[Truth.NONE]
        self.pairs = [pair for kind in kinds for pair in draw.sample(kind, PAIRS_OF_A_KIND)]

    def graph(self, constraints: Constraints) -> EssentialGraph:
        key = constraints.required, constraints.forbidden
        if key not in self._graphs:
            self._graphs[key] = establish(self.learner.learn(constraints), self.table, constraints)
        return self._graphs[key]

    def evidence(self, constraints: Constraints) -> Evidence:
        return Evidence(self.table, constraints, self.graph(constraints), Resampling())


class Review:
    """An expert who knows the true graph, and gives one of the two wrong answers now and then."""

    def __init__(self, case: Case, reliability: float, pairs: tuple[Arc, ...] = ()) -> None:
        self.case, self.reliability, self.pairs = case, reliability, pairs
        self.constraints = Constraints()
        self.answered: frozenset[frozenset[str]] = frozenset()
        effects = tuple(effect for _, effect in pairs)
        others = tuple(name for name in case.network.names if name not in effects)
        classes = SchemaClass(Role.EXPLAINING, others), SchemaClass(Role.CONSEQUENCE, effects)
        self.schema = Schema(tuple(each for each in classes if each.attributes))

    @property
    def graph(self) -> EssentialGraph:
        return self.case.graph(self.constraints)

    def waiting(self, only_what_matters: bool = False) -> tuple[Edge, ...]:
        return edges_to_ask(self.graph, self.pairs, self.schema, self.answered, only_what_matters)

    def ask(self, edge: Edge) -> None:
        arc, known = (min(edge.arc), max(edge.arc)), self.constraints
        options = [arc, arc[::-1], None]
        said = next(each for each in options if each is None or each in self.case.network.arcs)
        draw = random.Random(f"{self.case.seed} {self.case.network.name} {arc}")
        if draw.random() > self.reliability:
            said = draw.choice([each for each in options if each != said])
        self.answered |= {frozenset(arc)}
        if said is None:
            self.constraints = replace(known, forbidden=known.forbidden | {arc, arc[::-1]})
        elif nx.is_directed_acyclic_graph(nx.DiGraph([*known.required, said])):
            self.constraints = replace(known, required=known.required | {said})

    def graphs(self, count: int, draw: random.Random | None = None) -> Iterator[EssentialGraph]:
        """The graph after each number of questions up to `count`; at random if there is a draw."""
        yield self.graph
        for _ in range(count):
            if waiting := self.waiting():
                self.ask(draw.choice(waiting) if draw else waiting[0])
            yield self.graph


def brief_review(case: Case, pair: Arc, reliability: float) -> tuple[int, int, bool]:
    """The questions asked, those that the paper asks, and whether the verdict is right."""
    review = Review(case, reliability, (pair,))
    paper = len(case.network.names) - 2 + len(review.graph.edges)
    while waiting := review.waiting(only_what_matters=True):
        review.ask(waiting[0])
    (finding,) = assess(replace(case.evidence(review.constraints), pairs=(pair,)))
    if pair in case.causal:
        return len(review.answered), paper, finding.verdict is Verdict.SUPPORTED
    denied = finding.verdict in (Verdict.NOT_SUPPORTED, Verdict.REVERSED)
    return len(review.answered), paper, denied


def misleads(case: Case, graph: EssentialGraph, pair: Arc) -> bool:
    """Whether the graph lacks a firm path for a causal pair, or allows one for any other."""
    routes = Routes(graph)
    return not routes.firm(*pair) if pair in case.causal else bool(routes.possible(*pair))


def wrong_arrows(case: Case, graph: EssentialGraph) -> int:
    """The pairs that are not as in the true graph; an open edge counts."""
    true = set(case.network.arcs)
    firm = {edge.arc for edge in graph.edges if edge.basis.is_firm}
    drawn = {frozenset(edge.arc) for edge in graph.edges}
    return len(drawn | set(map(frozenset, true))) - len(firm & true)


def curve_rows(cases: list[Case], reliability: float) -> Iterator[list[object]]:
    most = BUDGETS[-1]
    shuffled = [
        (case, list(Review(case, reliability).graphs(2 * most, random.Random(case.seed))))
        for case in cases
    ]
    guided = [
        (case, pair, list(Review(case, reliability, (pair,)).graphs(most // 2)))
        for case in cases
        for pair in case.pairs
    ]
    exploring = [(case, list(Review(case, reliability).graphs(most))) for case in cases]
    for asked in (*BUDGETS, 2 * most):
        yield [
            asked,
            share(misleads(c, g[asked], pair) for c, pair, g in guided if asked < len(g)),
            share(misleads(c, g[asked], pair) for c, g in shuffled for pair in c.pairs),
            f"{mean(wrong_arrows(c, g[asked]) for c, g in exploring):.1f}"
            if asked <= most
            else "-",
            f"{mean(wrong_arrows(c, g[asked]) for c, g in shuffled):.1f}",
        ]


def brief_row(cases: list[Case], reliability: float) -> list[object]:
    runs = [brief_review(case, pair, reliability) for case in cases for pair in case.pairs]
    asked, paper, right = zip(*runs, strict=True)
    shares = [own / all_of_them for own, all_of_them, _ in runs]
    counts = f"{mean(asked):.1f}", f"{mean(paper):.0f}", f"{max(shares):.0%}"
    return [f"{reliability:.0%}", len(runs), *counts, share(right)]


def main() -> None:
    options = arguments(__doc__, seeds=1)
    public = public_networks(options.data, fewest=15)
    cases = [
        Case(network, seed)
        for seed in range(options.seeds)
        for network in (*public, *random_networks(15, seed))
    ]
    print_table(
        ["Expert right", "Runs", "Questions", "The paper's", "Largest share", "Verdict right"],
        (brief_row(cases, reliability) for reliability in (1.0, 0.8)),
    )
    for reliability in (1.0, 0.8):
        title = f"Questions (expert right {reliability:.0%})"
        print_table(
            [title, "Pairs wrong", "In random order", "Arrows wrong", "In random order"],
            curve_rows(cases, reliability),
        )


if __name__ == "__main__":
    main()
