"""A knowledge base as seen from one unit of analysis, before the expert has changed anything."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from assistant.knowledge.attributes.drafting import draft_all
from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.attributes.entities import NameIndex
from assistant.knowledge.attributes.naming import name_all
from assistant.knowledge.attributes.path_words import PathWords
from assistant.knowledge.attributes.step_order import find_steps
from assistant.knowledge.attributes.unread_properties import omissions
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.store.integer_sets import Index
from assistant.knowledge.store.rdf_terms import Term
from assistant.knowledge.walk.populations import BLANK, Population, gather
from assistant.knowledge.walk.walker import LONGEST_PATH, MOST_ATTRIBUTES, walk
from assistant.model.progress import Monitor
from assistant.model.replies.remarks import (
    CutShort,
    Keyless,
    OnRequest,
    OrderDisputed,
    Reserve,
    Sampled,
)
from assistant.model.replies.reply import Reply


class FirstReading:
    """The cases, their named attributes and the order of their steps."""

    def __init__(
        self,
        ontology: Ontology,
        population: Population,
        name: str,
        foreign: Iterable[Term],
        monitor: Monitor,
    ) -> None:
        monitor("Finding the cases")
        self.ontology, self.name = ontology, name
        self.cases = gather(ontology.graph, population, ontology.graph.store.unit_limit)
        walked = walk(ontology, self.cases, monitor)
        drafts: list[Draft] = []
        for draft in draft_all(ontology, walked.trails, self.cases.count):
            monitor("Reading the values", min(len(drafts), len(walked.trails)), len(walked.trails))
            # "Vehicle" is the unit's name, so the kinds of vehicle go by "type".
            drafts.append(replace(draft, kind=None) if draft.kind == population.kind else draft)
        self.namer = PathWords(ontology, walked.reaches)
        places = ontology.stated_order()
        drafts.sort(
            key=lambda each: (
                bool(each.variant),
                len(each.trail.hops),
                places.get(each.trail.predicate, -1),
            )
        )
        self.drafts = name_all(
            ontology, self.namer, drafts[:MOST_ATTRIBUTES], len(population.keys) == 1
        )
        monitor("Reading the order of steps")
        self.steps = find_steps(ontology, walked.reaches, self.drafts, self.namer.reach_name)
        self.drafts = list(map(self._unless_a_stamp, self.drafts))
        self.glossary = NameIndex(ontology, self.namer, self.drafts, self.steps, foreign)
        self.labels = self.cases.labels(ontology.graph)
        self._omissions = tuple(omissions(ontology, walked, self.drafts))
        self._cut_short = walked.cut_short or len(drafts) > MOST_ATTRIBUTES

    def _unless_a_stamp(self, draft: Draft) -> Draft:
        """The dates of steps all move together, and have served to put the steps in order."""
        is_stamp = draft.is_date and draft.key in self.steps.stamps
        return replace(draft, reserve=OnRequest(Reserve.STAMP)) if is_stamp else draft

    @cached_property
    def case_names(self) -> list[str]:
        """Beside `labels`, what people call the cases. Empty if the graph does not say."""
        return self.cases.names(self.ontology)

    @cached_property
    def order(self) -> Index:
        """The rows as the table has them. Blank nodes have no name, so those go by their values."""
        if not self.drafts or not any(BLANK in label for label in self.labels):
            return np.arange(self.cases.count)
        return np.lexsort([draft.values for draft in reversed(self.drafts)])

    @property
    def remarks(self) -> list[Reply]:
        cases, disputed = self.cases, self.steps.disputed
        found = [
            cases.is_sample and Sampled(cases.count),
            cases.keyless and Keyless(cases.keyless),
            disputed and OrderDisputed(disputed),
            self._cut_short and CutShort(MOST_ATTRIBUTES, LONGEST_PATH),
        ]
        return [each for each in (*found, *self._omissions) if isinstance(each, Reply)]
