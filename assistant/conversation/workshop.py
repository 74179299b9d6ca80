"""Opens the sources and does the dialogue's jobs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from assistant import causal, examples
from assistant.conversation.desks import Desk
from assistant.conversation.locations import EXAMPLE
from assistant.dialogue import jobs
from assistant.dialogue.jobs import Job, Problem, Result, Work
from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load
from assistant.learning import Learner
from assistant.model.errors import InputError
from assistant.model.progress import Monitor
from assistant.model.source import InlineSource
from assistant.model.study import Prior


class Workshop:
    def __init__(
        self, sources: Sequence[str | InlineSource], graph: str | None, monitor: Monitor
    ) -> None:
        loaded = load([_materialised(each) for each in sources], monitor, graph)
        self.fingerprints = loaded.fingerprints
        self.files = loaded.files
        self.priors = _priors(loaded.findings)
        self._knowledge = KnowledgeBase(loaded.store)
        self._learner: tuple[Problem, Learner] | None = None

    def run(self, work: Work[Result], desk: Desk, monitor: Monitor) -> Result:
        """The dialogue hears of bad input; any other failure abandons the work."""
        try:
            job = next(work)
            while True:
                try:
                    result = self._do(job, desk, monitor)
                except InputError as error:
                    job = work.throw(error)
                else:
                    job = work.send(result)
        except StopIteration as finished:
            outcome: Result = finished.value
            return outcome

    def _do(self, job: Job[Any], desk: Desk, monitor: Monitor) -> object:
        match job:
            case jobs.TakeSurvey(recipe):
                return self._knowledge.survey(recipe, monitor)
            case jobs.GiveOverview(survey):
                return self._knowledge.overview(survey)
            case jobs.WriteQuery(survey, name):
                return self._knowledge.query(survey, name)
            case jobs.Learn(problem):
                return self._learner_for(problem).learn(problem.constraints, monitor)
            case jobs.Resample(problem, graph):
                return self._learner_for(problem).resample(problem.constraints, graph, monitor)
            case jobs.Assess(evidence):
                return causal.assess(evidence, monitor)
            case jobs.Explain(act, evidence):
                return causal.answer(act, evidence, monitor)
            case jobs.WouldOverwrite(path):
                return desk.would_overwrite(path)
            case jobs.Export(study, path):
                desk.write(study, path)
                return None
        raise NotImplementedError(type(job).__name__)

    def _learner_for(self, problem: Problem) -> Learner:
        """One learner, with its cached scores, serves as long as only the constraints change."""
        if self._learner:
            last, learner = self._learner
            if replace(last, constraints=problem.constraints) == problem:
                return learner
        learner = Learner(problem.survey.table.select(problem.names), problem.method)
        self._learner = problem, learner
        return learner


def _materialised(source: str | InlineSource) -> str | InlineSource:
    if isinstance(source, str) and source.startswith(EXAMPLE):
        return InlineSource(source, examples.generate(source.removeprefix(EXAMPLE)))
    return source


def _priors(files: tuple[Path, ...]) -> tuple[Prior, ...]:
    if not files:
        return ()
    from assistant.knowledge.sources.earlier_findings import read_priors  # rdflib is slow to import

    return tuple(prior for path in files for prior in read_priors(path))
