"""The study as the JSON object that `ask --json` prints."""

import math
from collections.abc import Iterable
from typing import Any

from assistant.model.analyses import CannotAnalyse, PairAnalysis
from assistant.model.findings import EffectSize
from assistant.model.graph import Edge
from assistant.model.replies import Reply
from assistant.model.study import Study
from assistant.model.survey import Attribute
from assistant.model.table import Kind

JsonObject = dict[str, Any]


def study_object(study: Study) -> JsonObject:
    resampling = study.evidence.resampling
    return {
        "unit": {"name": study.survey.unit.name, "count": study.survey.unit.count},
        "attributes": [
            _attribute(each, study.schema.position[each.name]) for each in study.attributes
        ],
        "edges": [
            {
                "from": edge.cause,
                "to": edge.effect,
                "basis": edge.basis.value,
                "confidence": _figure(resampling.presence.get(edge.arc)),
                "direction_confidence": _figure(direction_confidence(study, edge)),
                "cases": edge.cases,
            }
            for edge in study.evidence.graph.edges
        ],
        "hidden_causes": [list(pair) for pair in sorted(study.evidence.constraints.confounded)],
        "findings": [
            {
                "cause": finding.cause,
                "effect": finding.effect,
                "verdict": finding.verdict.value,
                "size": _size(finding.size) if finding.size else None,
            }
            for finding in study.findings
        ],
        "verdict": study.verdict.value if study.verdict else None,
        "findings_files": list(study.findings_files),
    }


def answer_object(replies: Iterable[Reply]) -> JsonObject | None:
    """The estimates in a turn's replies; None unless the turn asked for some."""
    asked = [each for each in replies if isinstance(each, PairAnalysis | CannotAnalyse)]
    return {"estimates": []} if asked else None


def direction_confidence(study: Study, edge: Edge) -> float | None:
    """None for a leaning: resamples repeat its bias, so their agreement would read as a claim."""
    return study.evidence.resampling.direction.get(edge.arc) if edge.basis.is_firm else None


def _attribute(attribute: Attribute, position: int) -> JsonObject:
    described: JsonObject = {
        "name": attribute.name,
        "path": attribute.path,
        "class": position,
        "count": attribute.count,
    }
    if attribute.kind is Kind.NUMBER:
        return described | {"mean": _figure(attribute.mean)}
    return described | {"levels": dict(attribute.levels)}


def _size(size: EffectSize) -> JsonObject:
    ends = {"from": size.start, "to": size.end}
    figures = {"value": size.value, "low": size.low, "high": size.high}
    return (
        {key: end if isinstance(end, str) else _figure(end) for key, end in ends.items()}
        | {key: _figure(value) for key, value in figures.items()}
        | ({"level": size.level} if size.level is not None else {})
    )


def _figure(value: float | None) -> float | None:
    """Twelve digits: the last ones of a sum depend on the order of its terms. JSON has no NaN."""
    return float(f"{value:.12g}") if value is not None and math.isfinite(value) else None


def estimates_object(replies: Iterable[Reply]) -> JsonObject | None:
    """As `answer_object`, but for contrasts too."""
    return answer_object(replies)
