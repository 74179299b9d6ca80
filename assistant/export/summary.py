"""The study, and the answer to an analysis, as the JSON objects that `--json` prints."""

import math
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from assistant.model.acts import Verb
from assistant.model.document import Interval
from assistant.model.graph import Edge
from assistant.model.replies.analyses import (
    CannotAnalyse,
    Contrast,
    Contrasts,
    DoseCurve,
    DoseResponse,
    Mediation,
    PairAnalysis,
    Robustness,
    Subgroups,
)
from assistant.model.replies.findings import EffectSize, Finding
from assistant.model.replies.reply import Reply
from assistant.model.study import Study
from assistant.model.survey import Attribute
from assistant.model.table import Kind
from assistant.wording.results.analysis_replies import label_text
from assistant.wording.results.robustness_replies import variant_label
from assistant.wording.results.sizes import value_of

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
        "findings": [_finding(each) for each in study.findings],
        "verdict": study.verdict.value if study.verdict else None,
        "findings_files": list(study.findings_files),
    }


def answer_object(replies: Iterable[Reply]) -> JsonObject | None:
    """Null unless the turn asked for subgroups, mediation, the curve or robustness."""
    return estimates_object(
        each
        for each in replies
        if not isinstance(each, Contrasts) and getattr(each, "verb", None) is not Verb.EFFECT
    )


def estimates_object(replies: Iterable[Reply]) -> JsonObject | None:
    """The first analysis among the replies, contrasts too, with any others under `more`."""
    answers = [_answer(each) for each in replies if isinstance(each, PairAnalysis | CannotAnalyse)]
    answers.sort(key=lambda answer: not answer["estimates"])
    return answers[0] | ({"more": answers[1:]} if answers[1:] else {}) if answers else None


def _answer(reply: PairAnalysis | CannotAnalyse) -> JsonObject:
    pair: JsonObject = {"cause": reply.cause, "effect": reply.effect}
    if isinstance(reply, CannotAnalyse):
        return pair | {"estimates": []}
    pair["established"] = reply.established
    match reply:
        case Contrasts():
            rows = [_contrast(each, reply) for each in reply.contrasts]
            return pair | {"estimates": rows, "p": _figure(reply.overall_p_value or rows[0]["p"])}
        case Subgroups():
            strata = [(label_text(each.label), each.size, each.cases) for each in reply.strata]
            rows = [_labelled(label, size) | {"cases": n} for label, size, n in strata if size]
            return pair | {"by": reply.by, "estimates": rows, "p": _figure(reply.p_value)}
        case Mediation():
            sizes = {"total": reply.total, "direct": reply.direct, "indirect": reply.indirect}
            rows = [_labelled(label, size) for label, size in sizes.items()]
            share = reply.share and _interval(reply.share)
            return pair | {"through": list(reply.mediators), "estimates": rows, "share": share}
        case DoseResponse():
            rows = [row for curve in reply.curves for row in _doses(curve)]
            shape = {"shape": reply.shape and reply.shape.value, "turn": reply.turn}
            return pair | {"estimates": rows, "p": _figure(reply.p_value)} | shape
        case Robustness():
            rows = [
                _labelled(variant_label(each), each.size)
                | {"cases": each.cases, "outcome": each.outcome.value}
                for each in reply.variants
            ]
            checks: JsonObject = {"outcome": reply.outcome.value, "overlap": _figure(reply.overlap)}
            checks["aliases"] = list(reply.aliases)
            return pair | {"estimates": rows, "violated": [*map(list, reply.violated)]} | checks
    raise NotImplementedError(f"no JSON for {type(reply).__name__}")


def _contrast(contrast: Contrast, reply: Contrasts) -> JsonObject:
    size = contrast.size
    row = _labelled(f"{value_of(size.start)} to {value_of(size.end)}", size)
    return row | ({str(reply.statistic): _interval(contrast.ratio)} if contrast.ratio else {})


def _doses(curve: DoseCurve) -> list[JsonObject]:
    group = {"group": label_text(curve.label)} if curve.label else {}
    return [
        {"label": dose if isinstance(dose, str) else f"{dose:.12g}"}
        | {"at": None if isinstance(dose, str) else _figure(dose)}
        | _interval(mean)
        | group
        for dose, mean in zip(curve.doses, curve.means, strict=True)
    ]


def _labelled(label: str, size: EffectSize) -> JsonObject:
    return {"label": label} | _size(size)


def _finding(finding: Finding) -> JsonObject:
    return {
        "cause": finding.cause,
        "effect": finding.effect,
        "verdict": finding.verdict.value,
        "cases": finding.cases,
        "size": _size(finding.size) if finding.size else None,
        "p": _figure(finding.p_value),
        "adjusted_for": list(finding.adjusted_for),
        "lag": finding.lag,
    }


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
    optional = {
        "level": size.level,
        "p": _figure(size.p_value),
        "ratio": size.ratio and _interval(size.ratio),
        "slope": size.slope and _interval(size.slope),
        "logs": ["cause"] * size.log_cause + ["effect"] * size.log_effect or None,
        "within": size.within and asdict(size.within),
    }
    return (
        {key: end if isinstance(end, str) else _figure(end) for key, end in ends.items()}
        | _interval((size.value, size.low, size.high))
        | {key: value for key, value in optional.items() if value is not None}
    )


def _interval(interval: Interval) -> JsonObject:
    return dict(zip(("value", "low", "high"), map(_figure, interval), strict=True))


def _figure(value: float | None) -> float | None:
    """Twelve digits: the last ones of a sum depend on the order of its terms. JSON has no NaN."""
    return float(f"{value:.12g}") if value is not None and math.isfinite(value) else None
