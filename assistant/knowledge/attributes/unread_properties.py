"""The properties that gave no attribute, so that nothing vanishes without a word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from assistant.knowledge.attributes.drafts import Draft
from assistant.knowledge.rdf.merged_graph import OnwardLink
from assistant.knowledge.rdf.ontology import Ontology
from assistant.knowledge.rdf.vocabulary_hints import Hint, expand
from assistant.knowledge.store.rdf_terms import Term
from assistant.knowledge.walk.walker import Walk
from assistant.model.replies.overview import Omission, PropertiesOmitted

_PUT_TO_USE = Hint.TYPE | Hint.LABEL | Hint.SYNONYM | Hint.ORDER | Hint.FLOW | Hint.DATA_SET


def omissions(ontology: Ontology, walked: Walk, drafts: list[Draft]) -> Iterator[PropertiesOmitted]:
    graph, name = ontology.graph, ontology.labels.name
    used = {*_on_paths(drafts), *graph.slots, expand("owl:sameAs")}
    shortcuts = (each for each in graph.references.values() if isinstance(each, OnwardLink))
    used |= {link for each in shortcuts for link in each.onward}
    # A twin by another IRI has the same name as the property that was read.
    known = {name(each) for each in used & graph.predicates.keys()}
    found: dict[Omission, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for predicate, count in graph.predicates.items():
        if predicate in used or ontology.has(predicate, _PUT_TO_USE) or name(predicate) in known:
            continue
        if not ontology.is_data(predicate):
            reason = Omission.DOCUMENTATION if predicate in walked.of_cases else None
        elif predicate in walked.links_back:
            reason = Omission.BETWEEN_CASES
        elif predicate in walked.met:
            reason = None if ontology.has(predicate, Hint.NAME) else Omission.INDIRECT
        else:
            reason = Omission.NOT_REACHED
        if reason:
            found[reason][name(predicate)] += count
    for reason in (each for each in Omission if each in found):
        counts = found[reason]
        names = sorted(counts, key=lambda each: (-counts[each], each))
        yield PropertiesOmitted(reason, tuple(names), sum(counts.values()))


def _on_paths(drafts: Iterable[Draft]) -> Iterator[Term]:
    for hop in {hop for draft in drafts for hop in draft.trail.hops}:
        yield from (way.predicate for way in (hop.way, *hop.alternatives) if way)
        yield from (each for qualifier in hop.qualifiers for each in qualifier.via)
