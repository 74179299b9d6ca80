"""A knowledge base, from which surveys are taken."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from weakref import WeakKeyDictionary

from assistant.knowledge.attributes.first_reading import FirstReading
from assistant.knowledge.cases.unit_choice import UnitChoice
from assistant.knowledge.rdf.merged_graph import Graph
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.sources.source_errors import SourceError
from assistant.knowledge.store.interface import Store
from assistant.knowledge.store.rdf_terms import Term, folded
from assistant.knowledge.table.column_query import write_query
from assistant.knowledge.table.edits import EditedReading
from assistant.knowledge.table.survey_assembly import SurveyBuilder
from assistant.knowledge.table.survey_overview import overview_of
from assistant.knowledge.table.typed_values import EditError
from assistant.knowledge.walk.populations import Population
from assistant.model.acts import Act, Verb
from assistant.model.progress import Monitor, unwatched
from assistant.model.replies.overview import ChosenBy, WhyTheseRows
from assistant.model.replies.remarks import EditRefused, Obstacle
from assistant.model.replies.reply import Reply
from assistant.model.survey import Recipe, Survey

_Refusals = tuple[tuple[Act, Reply], ...]
_READINGS_KEPT = 6
_EDITIONS_KEPT = 24


class KnowledgeBase:
    def __init__(self, store: Store, unit: str | None = None) -> None:
        """`unit` names the class whose members are the cases, unless a recipe says otherwise."""
        self._store = store
        self._unit_class = unit
        self._choices: WeakKeyDictionary[Survey, ChosenBy] = WeakKeyDictionary()
        self._monitor: Monitor = unwatched
        self._sheets: WeakKeyDictionary[Survey, EditedReading] = WeakKeyDictionary()
        self._units = lru_cache(1)(self._find_units)
        self._reading = lru_cache(_READINGS_KEPT)(self._read)
        self._builder = lru_cache(_EDITIONS_KEPT)(self._build)
        self._with_refusals = lru_cache(_EDITIONS_KEPT)(_with_refusals)

    def survey(self, recipe: Recipe = Recipe(), monitor: Monitor = unwatched) -> Survey:  # noqa: B008
        """A function of the triples and the recipe. Raises InputError if there are no instances."""
        self._monitor = monitor
        try:
            population, chosen_by, refused = self._unit(recipe)
            sheet, accepted = EditedReading.of(self._reading(population)), []
            for act in (each for each in recipe.edits if each.verb is not Verb.UNIT):
                try:
                    sheet = sheet.edited(act)
                    accepted.append(act)
                except EditError as error:
                    refused += ((act, error.reply),)
            builder = self._builder(population, tuple(accepted))
            survey = builder.survey(recipe.wanted)
        finally:
            self._monitor = unwatched
        survey = self._with_refusals(survey, refused) if refused else survey
        self._sheets[survey], self._choices[survey] = builder.sheet, chosen_by
        return survey

    def overview(self, survey: Survey) -> Reply:
        """What the graph holds, and up to three questions that it could answer."""
        units, reading = self._units(), self._sheets[survey].reading
        cases = reading.cases
        is_open = self._choices[survey] is ChosenBy.SCORE
        runner_up = units.runner_up(cases.population, cases.count) if is_open else None
        return overview_of(survey, units.ontology, runner_up, set(reading.steps.occasions.values()))

    def why_these_rows(self, survey: Survey) -> Reply:
        """The kinds of thing that could be the rows, each with the parts of its score."""
        unit = survey.unit
        return WhyTheseRows(unit.name, unit.count, self._choices[survey], self._units().scores())

    def query(self, survey: Survey, name: str) -> str:
        """SPARQL that gives the values of one of the survey's attributes, as ?value."""
        sheet = self._sheets[survey]
        return write_query(sheet, sheet.named(name)[0])

    def _find_units(self) -> UnitChoice:
        self._monitor("Reading the ontology")
        return UnitChoice(Ontology(Graph(self._store)), self._monitor)

    def _read(self, population: Population) -> FirstReading:
        units = self._units()
        name = units.name(population)
        return FirstReading(units.ontology, population, name, units.terms, self._monitor)

    def _build(self, population: Population, edits: tuple[Act, ...]) -> SurveyBuilder:
        sheet = EditedReading.of(self._reading(population))
        for act in edits:
            sheet = sheet.edited(act)
        self._monitor("Checking the attributes")
        return SurveyBuilder(sheet, self._units().others(population, sheet.reading.cases.count))

    def _unit(self, recipe: Recipe) -> tuple[Population, ChosenBy, _Refusals]:
        """The last unit that the expert asked for and can have, else the one that suits best."""
        units = self._units()
        asked = self._given_unit()
        current = asked or units.candidates[0].population
        refused: _Refusals = ()
        for index, act in enumerate(recipe.edits):
            if act.verb is Verb.UNIT:
                names = _first_names(act.names, recipe.edits[:index])
                found = units.asked_for([self._terms(current, name) for name in names], current)
                found = found or units.called(" and ".join(names))
                if found and self._reading(found).cases.count > 1 and self._reading(found).drafts:
                    current = asked = found
                else:
                    choices = tuple(units.name(each.population) for each in units.candidates[:3])
                    reason = EditRefused(Obstacle.NO_UNIT, " and ".join(act.names), "", choices)
                    refused += ((act, reason),)
        if asked:
            return asked, ChosenBy.EXPERT, refused
        suiting = self._suiting(_first_names(recipe.focus, recipe.edits))
        return suiting, ChosenBy.SCORE if suiting == current else ChosenBy.QUESTION, refused

    def _given_unit(self) -> Population | None:
        if not self._unit_class:
            return None
        population = self._units().census.population_named(self._unit_class)
        reading = self._reading(population)
        if reading.cases.count < 2 or not reading.drafts:
            lack = "one member" if reading.cases.count < 2 else "no values to learn from"
            raise SourceError(self._store.origin, f"the class {self._unit_class} has {lack}")
        return population

    def _terms(self, current: Population, name: str) -> list[Term]:
        """The classes and properties that a name may mean."""
        units = self._units()
        if found := units.census.named(name):
            return found
        own = EditedReading.of(self._reading(current)).own(name)
        return [own.trail.predicate] if own else []

    def _suiting(self, names: list[str]) -> Population:
        units = self._units()
        best = units.candidates[0].population
        fit = self._builder(best, ()).fit(names) if names else (0, True)
        for rival in units.rivals(names) if fit != (len(names), True) else ():
            if (rival_fit := self._builder(rival, ()).fit(names)) > fit:
                best, fit = rival, rival_fit
            if fit == (len(names), True):
                break
        return best


def _with_refusals(survey: Survey, refused: _Refusals) -> Survey:
    return replace(survey, refused=refused)


def _first_names(names: Sequence[str], edits: Sequence[Act]) -> list[str]:
    """The names as they were before the expert renamed them."""
    found = list(names)
    for act in reversed(edits):
        if act.verb is Verb.RENAME and act.names:
            found = [
                act.names[0] if folded(name) == folded(act.new_name) else name for name in found
            ]
    return found
