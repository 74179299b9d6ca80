"""The analyses on simulated studies with known answers: coverage, false alarms, and seconds."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from time import perf_counter, process_time

import numpy as np
from scipy.special import expit

from assistant.causal import answer, assess, establish
from assistant.causal.answers import follow_ups, methods
from assistant.learning import Learner
from assistant.model.acts import Act, Change, Statistic, Verb
from assistant.model.graph import Resampling
from assistant.model.replies import analyses as said
from assistant.model.replies.findings import EffectSize
from assistant.model.schema import Schema
from assistant.model.study import Evidence, Study
from assistant.model.survey import Survey, Unit
from assistant.model.table import Column, Floats, Grouping, Kind, Table
from assistant.wording import word
from benchmarks.causal_trials import print_table, share
from benchmarks.networks import tiered

_POPULATION = 400_000
_ROWS_PER_SITE = 10


@dataclass(frozen=True, eq=False)
class Cases:
    """All that is fixed before x: a common cause z, a kind, a site, and each attribute's noise."""

    z: Floats
    kind: Floats
    site: Floats
    """What the cases of one site share."""
    noise: Floats

    @classmethod
    def drawn(cls, rows: int, seed: int) -> "Cases":
        draw = np.random.default_rng(seed)
        site = draw.normal(size=rows // _ROWS_PER_SITE).repeat(_ROWS_PER_SITE)
        kind = draw.integers(3, size=rows).astype(float)
        return cls(draw.normal(size=rows), kind, site, draw.normal(size=(3, rows)))


@dataclass(frozen=True, eq=False)
class World:
    """x acts on y directly and through m. `y` is its mean, or for a yes-or-no effect its risk."""

    x: Callable[[Cases], Floats]
    m: Callable[[Cases, Floats], Floats]
    y: Callable[[Cases, Floats, Floats], Floats]
    shape: said.CurveShape | None = None
    interacts: bool = False
    levels: int = 0
    binary: bool = False
    sites: bool = False

    def table(self, rows: int, seed: int) -> Table:
        cases, draw = Cases.drawn(rows, seed), np.random.default_rng([seed, 1])
        x = self.x(cases)
        m = self.m(cases, x)
        y = self.y(cases, x, m)
        columns = (
            _column("z", cases.z),
            _column("kind", cases.kind, 3),
            _column("lot", draw.integers(10, size=rows).astype(float), 10),
            _column("x", x, self.levels),
            _column("m", m),
            _column("y", (draw.random(rows) < y).astype(float), 2)
            if self.binary
            else _column("y", y),
        )
        site = Grouping("site", np.arange(rows) // _ROWS_PER_SITE)
        return Table(columns, rows, (site,) * self.sites)


def _column(name: str, values: Floats, levels: int = 0) -> Column:
    kind = Kind.CATEGORY if levels else Kind.NUMBER
    return Column(name, kind, values, tuple(map(str, range(levels))))


def _dose(cases: Cases) -> Floats:
    return np.asarray(0.7 * cases.z + cases.noise[0])


def _relay(cases: Cases, x: Floats) -> Floats:
    return np.asarray(0.6 * x + 0.3 * cases.z + cases.noise[1])


WORLDS = {
    "Straight, uneven noise": World(
        _dose,
        _relay,
        lambda c, x, m: x + 0.8 * m + c.z + c.noise[2] * (1 + 0.5 * np.abs(x)),
        said.CurveShape.STRAIGHT,
    ),
    "Differs by kind": World(
        _dose,
        _relay,
        lambda c, x, m: c.kind * x + 0.8 * m + c.z + c.noise[2],
        said.CurveShape.STRAIGHT,
        interacts=True,
    ),
    "Levels off": World(
        _dose,
        lambda c, x: 2 - 2 * np.exp(-(x + 3) / 2) + c.noise[1],
        lambda c, x, m: -8 * np.exp(-(x + 3) / 1.5) + 0.8 * m + c.z + c.noise[2],
        said.CurveShape.LEVELS_OFF,
    ),
    "Peaks": World(
        _dose,
        _relay,
        lambda c, x, m: -0.7 * x**2 + 0.8 * m + c.z + c.noise[2],
        said.CurveShape.PEAKS,
    ),
    "Power law": World(
        lambda c: np.exp(1.5 * _dose(c)),
        lambda c, x: 0.4 * np.log(x) + c.noise[1],
        lambda c, x, m: x**0.4 * np.exp(0.4 * m + 0.3 * c.z + 0.5 * c.noise[2]),
        said.CurveShape.LEVELS_OFF,
    ),
    "Four levels": World(
        lambda c: np.digitize(_dose(c), (-0.8, 0, 0.8)).astype(float),
        _relay,
        lambda c, x, m: np.array([0, 1.5, 0.5, 2])[x.astype(int)] + 0.8 * m + c.z + c.noise[2],
        levels=4,
    ),
    "Yes or no": World(
        lambda c: (_dose(c) > 0).astype(float),
        _relay,
        lambda c, x, m: expit(-1.2 + 1.2 * x + 0.6 * m + 0.5 * c.z),
        levels=2,
        binary=True,
    ),
    "Risk by dose": World(
        _dose,
        _relay,
        lambda c, x, m: expit(-1 + 0.6 * x + 0.5 * m + 0.5 * c.z),
        binary=True,
    ),
    "Cases in sites": World(
        lambda c: _dose(c) + c.site,
        _relay,
        lambda c, x, m: x + 0.8 * m + c.z + 2 * c.site + c.noise[2],
        said.CurveShape.STRAIGHT,
        sites=True,
    ),
}


def study_of(table: Table) -> Study:
    """The order is stated; the graph is learned."""
    earliest = [name for name in table.names if name not in ["x", "m", "y"]]
    constraints = tiered([earliest, ["x"], ["m"], ["y"]])
    graph = establish(Learner(table).learn(constraints), table, constraints)
    evidence = Evidence(table, constraints, graph, Resampling(), (("x", "y"),))
    (finding,) = assess(evidence)
    survey = Survey(Unit("case", table.rows), (), (), table)
    return Study(survey, evidence, Schema(()), None, (finding,), finding.verdict)


@cache
def _population() -> Cases:
    return Cases.drawn(_POPULATION, 10**6)


@cache
def true_means(world: World, x: float, mediator_at: float | None = None) -> Floats:
    """Of y, in each kind and then in all, with x set, and m as it would be at `mediator_at`."""
    cases = _population()
    m = world.m(cases, np.full(_POPULATION, x if mediator_at is None else mediator_at))
    y, kind = world.y(cases, np.full(_POPULATION, x), m), cases.kind.astype(int)
    return np.append(np.bincount(kind, y) / np.bincount(kind), y.mean())


def trial(world: World, study: Study) -> Iterator[tuple[str, bool]]:
    """Whether each interval covers, and whether each statement is right."""

    def ask(verb: Verb, **fields: object) -> object:
        return answer(replace(Act(verb), **fields), study.evidence)[0]  # type: ignore[arg-type]

    def change(size: EffectSize, kind: int = -1) -> float:
        before, after = (true_means(world, float(each)) for each in (size.start, size.end))
        return float((after - before)[kind])

    def covers(size: EffectSize, truth: float) -> bool:
        return size.low <= truth <= size.high

    contrasts = (Change.EVERY_LEVEL,) if world.levels else (None, Change.PER_UNIT)
    statistics = (Statistic.RISK_RATIO, Statistic.ODDS_RATIO) if world.binary else (None,)
    for contrast, statistic in product(contrasts, statistics):
        found = ask(Verb.EFFECT, contrast=contrast, statistic=statistic)
        for each in found.contrasts if isinstance(found, said.Contrasts) else ():
            yield "Contrasts", covers(each.size, change(each.size))
            if each.ratio:
                ends = float(each.size.start), float(each.size.end)
                risks = np.array([true_means(world, x)[-1] for x in ends])
                risks /= 1 - risks if statistic is Statistic.ODDS_RATIO else 1
                yield "Ratios", each.ratio[1] <= risks[1] / risks[0] <= each.ratio[2]
    if isinstance(found := ask(Verb.SUBGROUPS, names=("kind",)), said.Subgroups):
        for kind, size in ((int(str(e.label)), e.size) for e in found.strata if e.size):
            yield "Subgroups", covers(size, change(size, kind))
        yield "Difference by kind", found.p_value < 0.05
    if isinstance(found := ask(Verb.SUBGROUPS, names=("lot",)), said.Subgroups):
        yield "Difference by lot", found.p_value < 0.05
    if isinstance(found := ask(Verb.MEDIATION, names=("m",)), said.Mediation):
        start, end = float(found.total.start), float(found.total.end)
        direct = float((true_means(world, end, start) - true_means(world, start))[-1])
        yield "Direct", covers(found.direct, direct)
        yield "Indirect", covers(found.indirect, change(found.total) - direct)
    if isinstance(found := ask(Verb.CURVE), said.DoseResponse):
        for dose, (_, low, high) in zip(found.curves[0].doses, found.curves[0].means, strict=True):
            yield "Curve", low <= true_means(world, float(dose))[-1] <= high
        yield from [("Shape right", found.shape is world.shape)] if world.shape else []
    if isinstance(found := ask(Verb.CHECKS), said.Robustness):
        for variant in found.variants:
            if variant.variation in (said.Variation.INFLUENTIAL, said.Variation.SHAPE):
                yield "Robustness", covers(variant.size, change(variant.size))
        yield "Said not to stand", found.outcome is said.Agreement.CONTRADICTS
    yield "Pointed out unasked", follow_ups(study).interaction is not None


def accuracy(rows: int, runs: int) -> None:
    results: dict[str, dict[str, list[bool]]] = {name: defaultdict(list) for name in WORLDS}
    for name, world in WORLDS.items():
        for seed in range(runs):
            for measure, holds in trial(world, study_of(world.table(rows, seed))):
                results[name][measure].append(holds)
    intervals = ("Contrasts", "Ratios", "Subgroups", "Direct", "Indirect", "Curve", "Robustness")
    claims = ("Difference by kind", "Difference by lot", "Pointed out unasked", "Shape right")
    for measures in (intervals, (*claims, "Said not to stand")):
        lines = ((name, *(share(found[m]) for m in measures)) for name, found in results.items())
        print_table((f"{rows:,} cases", *measures), lines)


def speed(rows: int) -> None:
    """The slowest of the worlds, each with ten noisy measures of z, from the act to the words."""
    acts = {
        "Contrasts": Act(Verb.EFFECT, contrast=Change.EVERY_LEVEL),
        "Subgroups (10)": Act(Verb.SUBGROUPS, names=("lot",)),
        "Mediation": Act(Verb.MEDIATION, names=("m",)),
        "Curve": Act(Verb.CURVE),
        "Robustness": Act(Verb.CHECKS),
        "Methods": Act(Verb.METHODS),
        "Suggestions": None,
    }
    times = defaultdict(list)
    for world in WORLDS.values():
        table = world.table(rows, 0)
        echoes = table["z"].values + 2 * np.random.default_rng(0).normal(size=(10, rows))
        more = tuple(_column(f"z{n}", values) for n, values in enumerate(echoes))
        study = study_of(replace(table, columns=(*more, *table.columns)))
        for name, act in reversed(acts.items()):
            wall, cpu = perf_counter(), process_time()
            if act is None or act.verb is Verb.METHODS:
                replies = methods(act, study) if act else (follow_ups(study),)
            else:
                replies = answer(act, study.evidence)
            assert all(map(word, replies))
            times[name].append((perf_counter() - wall, process_time() - cpu))
    worst = ((name, *(f"{s:.2f}" for s in np.max(times[name], axis=0))) for name in acts)
    print_table((f"{rows:,} cases", "Seconds", "CPU seconds"), worst)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("accuracy", "speed"))
    parser.add_argument("rows", type=int, nargs="+")
    parser.add_argument("--runs", type=int, default=200)
    options = parser.parse_args()
    for rows in options.rows:
        if options.part == "speed":
            speed(rows)
        else:
            accuracy(rows, options.runs)


if __name__ == "__main__":
    main()
