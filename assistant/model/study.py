"""A study: the question, the data, the expert's knowledge, the graph and the verdict."""

from dataclasses import dataclass

from assistant.model.acts import Act
from assistant.model.constraints import Arc, Constraints, Method
from assistant.model.findings import Finding, Verdict
from assistant.model.graph import EssentialGraph, Resampling
from assistant.model.schema import Schema
from assistant.model.source import Fingerprint
from assistant.model.survey import Attribute, Survey
from assistant.model.table import Table


@dataclass(frozen=True)
class Hypothesis:
    """Entity names, as the expert asked."""

    causes: tuple[str, ...]
    effects: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that causal reasoning works from."""

    table: Table
    """The attributes in the study."""
    constraints: Constraints
    graph: EssentialGraph
    resampling: Resampling
    pairs: tuple[Arc, ...] = ()
    """The hypothesis, as pairs of attributes."""
    left_out: Table | None = None
    """Useful attributes that the expert dropped, for the same units."""
    method: Method = Method.ORDER


@dataclass(frozen=True, eq=False)
class Study:
    survey: Survey
    evidence: Evidence
    schema: Schema
    """No edge runs from a later class to an earlier one."""
    hypothesis: Hypothesis | None = None
    findings: tuple[Finding, ...] = ()
    verdict: Verdict | None = None
    decisions: tuple[Act, ...] = ()
    """What the expert said that still holds, each naming its subject, in the order said."""
    sources: tuple[Fingerprint, ...] = ()
    named_graph: str | None = None

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return tuple(self.survey.attribute[name] for name in self.evidence.table.names)


@dataclass(frozen=True)
class Prior:
    """Firm knowledge from the exported findings of an earlier study."""

    act: Act
    """Its names are attribute keys."""
    source: str
