"""Does the dialogue's jobs."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from assistant import causal
from assistant.causal.answers import answer, follow_ups, methods
from assistant.causal.answers.pictures import edge_evidence
from assistant.conversation.desks import Desk
from assistant.conversation.lexicon_cache import lexicon_of
from assistant.conversation.open_sources import SourceShelf
from assistant.conversation.relevance import most_relevant
from assistant.dialogue import jobs
from assistant.dialogue.jobs import Job, Problem, Result, Work
from assistant.knowledge import KnowledgeBase
from assistant.learning import Learner
from assistant.model.errors import InputError
from assistant.model.graph import EssentialGraph
from assistant.model.progress import Monitor
from assistant.model.survey import Survey


class Workshop:
    def __init__(self, shelf: SourceShelf) -> None:
        self._shelf = shelf
        self._origin: WeakKeyDictionary[Survey, KnowledgeBase] = WeakKeyDictionary()
        self._learner: tuple[Problem, Learner] | None = None
        self._learned: tuple[Problem, EssentialGraph] | None = None
        # Every line derives the state anew, and these depend on little of it.
        self._fixed = lru_cache(4)(_fixed)
        self._relevant = lru_cache(4)(most_relevant)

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
                knowledge = self._shelf.after(recipe.reads, monitor).knowledge
                survey = knowledge.survey(recipe, monitor)
                self._origin[survey] = knowledge
                return survey
            case jobs.DescribeSources(recipe):
                opened = self._shelf.after(recipe.reads, monitor)
                return (*opened.loaded.remarks, *opened.undecided)
            case jobs.GiveOverview(survey):
                return self._origin[survey].overview(survey)
            case jobs.ExplainRows(survey):
                return self._origin[survey].why_these_rows(survey)
            case jobs.WriteQuery(survey, name):
                return self._origin[survey].query(survey, name)
            case jobs.FindNearNames(survey, threshold, name):
                return lexicon_of(survey, threshold).near(name)
            case jobs.FindFixed(survey, names):
                return self._fixed(survey, names)
            case jobs.ChooseRelevant(survey, names, asked, kept):
                return self._relevant(survey.table, names, asked, kept)
            case jobs.Learn(problem):
                return self._learn(problem, monitor)
            case jobs.Resample(problem, graph):
                return self._learner_for(problem).resample(problem.constraints, graph, monitor)
            case jobs.PictureEdge(table, graph, edge):
                return edge_evidence(table, graph, edge)
            case jobs.Assess(evidence):
                return causal.assess(evidence, monitor)
            case jobs.Explain(act, evidence):
                return answer(act, evidence, monitor)
            case jobs.WriteMethods(act, study):
                return methods(act, study)
            case jobs.SuggestFollowUps(study):
                return follow_ups(study)
            case jobs.WouldOverwrite(path):
                return desk.would_overwrite(path)
            case jobs.Export(study, path):
                desk.write(study, path)
                return None
        raise NotImplementedError(type(job).__name__)

    def _learn(self, problem: Problem, monitor: Monitor) -> EssentialGraph:
        if self._learned is None or self._learned[0] != problem:
            graph = self._learner_for(problem).learn(problem.constraints, monitor)
            table = problem.survey.table.select(problem.names)
            self._learned = (
                problem,
                causal.establish(graph, table, problem.constraints, problem.method),
            )
        return self._learned[1]

    def _learner_for(self, problem: Problem) -> Learner:
        """One learner, with its cached scores, serves as long as only the constraints change."""
        if self._learner:
            last, learner = self._learner
            if replace(last, constraints=problem.constraints) == problem:
                return learner
        learner = Learner(problem.survey.table.select(problem.names), problem.method)
        self._learner = problem, learner
        return learner


def _fixed(survey: Survey, names: tuple[str, ...]) -> Mapping[str, str]:
    return dict(causal.fixed_candidates(survey, names))
