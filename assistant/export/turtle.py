"""A study as RDF, in the vocabulary that `earlier_findings.py` reads back."""

import hashlib
import re
from decimal import Decimal
from importlib.metadata import version

from rdflib import PROV, RDF, RDFS, XSD, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from assistant.export.safe_names import plain
from assistant.export.summary import direction_confidence
from assistant.knowledge.sources.earlier_findings import KNOWLEDGE, NAMESPACE
from assistant.model.acts import Act
from assistant.model.constraints import Arc
from assistant.model.graph import Edge
from assistant.model.replies.findings import EffectSize, Finding
from assistant.model.study import Study
from assistant.model.survey import Attribute
from assistant.wording.chat.echo import gist
from assistant.wording.legends import is_dag

OC = Namespace(NAMESPACE)
_ABSOLUTE_IRI = re.compile(r"[A-Za-z][\w+.-]*:[^\s<>\"{}|\\^`]*")

_Value = Node | str | int | float | None
_Facts = dict[URIRef, _Value | list[_Value]]


def findings_turtle(study: Study) -> str:
    return _FindingsWriter(study).graph.serialize(format="turtle")


class _FindingsWriter:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.graph = Graph(bind_namespaces="core")
        self.own = Namespace(f"urn:ontocause:study:{_identity(study)}:")
        for prefix, namespace in (("oc", OC), ("prov", PROV), ("", self.own)):
            self.graph.bind(prefix, namespace)
        self.attributes: dict[str, URIRef] = {}
        self._describe_study()

    def _node(self, name: str, facts: _Facts) -> URIRef:
        node = self.own[name]
        for predicate, values in facts.items():
            for value in values if isinstance(values, list) else [values]:
                if value is not None:
                    self.graph.add((node, predicate, _term(value)))
        return node

    def _describe_study(self) -> None:
        study, graph = self.study, self.study.evidence.graph
        hidden = sorted(study.evidence.constraints.confounded)
        decisions = [
            act
            for act in study.decisions
            if act.verb in KNOWLEDGE and study.survey.attribute.keys() >= set(act.mentioned)
        ]
        sources: list[_Value] = [
            self._node(
                f"source{n}",
                {RDF.type: PROV.Entity, RDFS.label: source.location, OC.digest: source.digest},
            )
            for n, source in enumerate(study.sources, 1)
        ]
        self._node(
            "study",
            {
                RDF.type: [OC.Study, PROV.Entity],
                OC.formatVersion: max((KNOWLEDGE[act.verb] for act in decisions), default=1),
                OC.graphKind: OC.DirectedAcyclicGraph if is_dag(graph) else OC.PartlyDirectedGraph,
                OC.unit: study.survey.unit.name,
                OC.cases: study.survey.unit.count,
                OC.verdict: study.verdict and OC[study.verdict.value],
                OC.attribute: [self._attribute(each.name) for each in study.attributes],
                OC.relation: [self._relation(n, edge) for n, edge in enumerate(graph.edges, 1)],
                OC.hiddenCause: [self._hidden_cause(n, pair) for n, pair in enumerate(hidden, 1)],
                OC.finding: [self._finding(n, each) for n, each in enumerate(study.findings, 1)],
                OC.decision: [self._decision(n, act) for n, act in enumerate(decisions, 1)],
                PROV.wasDerivedFrom: sources,
                PROV.wasGeneratedBy: self._activity(sources),
            },
        )

    def _activity(self, sources: list[_Value]) -> URIRef:
        software = self._node(
            "software",
            {RDF.type: PROV.SoftwareAgent, RDFS.label: f"ontocause {version('ontocause')}"},
        )
        expert = self._node("expert", {RDF.type: PROV.Person})
        return self._node(
            "analysis",
            {
                RDF.type: PROV.Activity,
                OC.method: self.study.evidence.method.value,
                OC.namedGraph: self.study.named_graph,
                PROV.used: sources,
                PROV.wasAssociatedWith: [software, expert],
            },
        )

    def _attribute(self, name: str) -> URIRef:
        if name not in self.attributes:
            facts: _Facts = {RDF.type: OC.Attribute, RDFS.label: name}
            if name in self.study.survey.attribute:
                facts |= self._ties(self.study.survey.attribute[name])
            self.attributes[name] = self._node(f"attribute{len(self.attributes) + 1}", facts)
        return self.attributes[name]

    def _ties(self, attribute: Attribute) -> _Facts:
        terms = [
            iri for iri in attribute.iris if _ABSOLUTE_IRI.fullmatch(iri) and iri == plain(iri)
        ]
        return {
            OC.key: Literal(attribute.key),
            OC.path: attribute.path,
            OC["term"]: [URIRef(iri) for iri in terms[:1]],
            OC.context: [URIRef(iri) for iri in terms[1:]],
            OC.cases: attribute.count,
            OC.classPosition: self.study.schema.position.get(attribute.name),
        }

    def _relation(self, position: int, edge: Edge) -> URIRef:
        cause, effect = map(self._attribute, edge.arc)
        # A query for causes must not find an arrow that nothing firm points that way.
        ends: _Facts = (
            {RDF.type: OC.CausalRelation, OC.cause: cause, OC.effect: effect}
            if edge.basis.is_firm
            else {RDF.type: OC.UndirectedRelation, OC.between: [cause, effect]}
        )
        resampling = self.study.evidence.resampling
        return self._node(
            f"relation{position}",
            ends
            | {
                OC.basis: OC[edge.basis.value],
                OC.cases: edge.cases,
                OC.confidence: resampling.presence.get(edge.arc),
                OC.directionConfidence: direction_confidence(self.study, edge),
                PROV.wasGeneratedBy: self.own["analysis"],
            },
        )

    def _hidden_cause(self, position: int, pair: Arc) -> URIRef:
        ends: list[_Value] = [self._attribute(name) for name in pair]
        return self._node(f"hidden{position}", {RDF.type: OC.HiddenCause, OC.sharedBy: ends})

    def _finding(self, position: int, finding: Finding) -> URIRef:
        return self._node(
            f"finding{position}",
            {
                RDF.type: OC.Finding,
                OC.supposedCause: self._attribute(finding.cause),
                OC.supposedEffect: self._attribute(finding.effect),
                OC.verdict: OC[finding.verdict.value],
                OC.cases: finding.cases,
                **(_size(finding.size) if finding.size else {}),
            },
        )

    def _decision(self, position: int, act: Act) -> URIRef:
        return self._node(
            f"decision{position}",
            {
                RDF.type: OC.Decision,
                RDFS.label: gist(act),
                OC.position: position,
                OC.verb: OC[act.verb.value],
                OC["from"]: [self._attribute(name) for name in act.causes],
                OC.to: [self._attribute(name) for name in act.effects],
                OC.about: [self._attribute(name) for name in act.names],
                OC.role: act.role and OC[act.role.value],
                OC.step: Literal(act.step) if act.step else None,
                PROV.wasAttributedTo: self.own["expert"],
            },
        )


def _size(size: EffectSize) -> _Facts:
    return {
        OC.setFrom: size.start,
        OC.setTo: size.end,
        OC.level: size.level,
        OC.change: size.value,
        OC.low: size.low,
        OC.high: size.high,
    }


def _term(value: Node | str | int | float) -> Node:
    if isinstance(value, Node):
        return value
    if isinstance(value, str):
        return Literal(plain(value))
    if isinstance(value, float):
        # rdflib would write a double with only seven digits.
        return Literal(format(Decimal(str(value)), "f"), datatype=XSD.decimal)
    return Literal(int(value))


def _identity(study: Study) -> str:
    """The same for the same study, so that exports can share a store without running together."""
    evidence = study.evidence
    content = (study.sources, study.named_graph, study.hypothesis, study.decisions)
    arcs = [(*edge.arc, edge.basis.value) for edge in evidence.graph.edges]
    return hashlib.sha256(
        ascii((content, evidence.method, evidence.table.names, arcs)).encode()
    ).hexdigest()[:16]
