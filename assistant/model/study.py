"""A study: the question, the data, the expert's knowledge, the graph and the verdict."""

from dataclasses import dataclass

from assistant.model.acts import Act, Lag
from assistant.model.constraints import Arc, Constraints, Method
from assistant.model.graph import EssentialGraph, Resampling
from assistant.model.replies.findings import Finding, Verdict
from assistant.model.replies.reply import Reply
from assistant.model.schema import Schema
from assistant.model.source import Fingerprint
from assistant.model.survey import Attribute, Survey
from assistant.model.table import Table

MOST_ATTRIBUTES = 500
"""In one study. Past it, those that bear on the hypothesis are chosen."""


@dataclass(frozen=True)
class Hypothesis:
    """Entity names, as the expert asked."""

    causes: tuple[str, ...]
    effects: tuple[str, ...]
    lag: Lag | None = None
    levels: tuple[str, ...] = ()
    """Values of the cause to compare, as typed."""


@dataclass(frozen=True)
class AnalysisPlan:
    """What the expert has said about estimates. A name may be that of a grouping or the date."""

    adjust_for: frozenset[str] = frozenset()
    never_adjust_for: frozenset[str] = frozenset()
    """Also every attribute that the expert left out."""
    selected_on: frozenset[str] = frozenset()
    lag: Lag | None = None
    levels: tuple[str, ...] = ()
    """The hypothesis's values of the cause, from and to, as typed."""


@dataclass(frozen=True)
class Analysis:
    """A question that took a finding further, with its answer on the study as it now stands."""

    act: Act
    replies: tuple[Reply, ...]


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
    plan: AnalysisPlan = AnalysisPlan()
    case_labels: tuple[str, ...] = ()
    """An IRI or key for each row, to name the cases that carry an estimate."""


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
    analyses: tuple[Analysis, ...] = ()
    findings_files: tuple[str, ...] = ()
    """The exported findings whose statements count in this study."""
    source_remarks: tuple[Reply, ...] = ()
    """How the sources were joined or sampled, and what was not read."""

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return tuple(self.survey.attribute[name] for name in self.evidence.table.names)


@dataclass(frozen=True)
class Prior:
    """Firm knowledge from the exported findings of an earlier study."""

    act: Act
    """Its names are attribute keys."""
    source: str
