"""Answers "write the methods" and "what did you adjust for?"."""

from importlib.metadata import version

from assistant.causal.answers.subject import AnalysisSubject, leading, subject_of
from assistant.causal.verdict.verdict_rule import appraiser_of
from assistant.model.acts import Act, Verb
from assistant.model.replies.analyses import AdjustmentAccount, Methods, Technique
from assistant.model.replies.findings import Finding
from assistant.model.replies.reply import Reply
from assistant.model.study import Study


def methods(act: Act, study: Study) -> tuple[Reply, ...]:
    if act.adjustment and study.findings:
        return tuple(map(AdjustmentAccount, leading(study.findings)))
    return (write_methods(study),)


def write_methods(study: Study) -> Methods:
    evidence, techniques = study.evidence, []
    for finding in leading(study.findings):
        if (pair := (finding.cause, finding.effect)) in evidence.pairs:
            subject = subject_of(appraiser_of(evidence, len(evidence.pairs)), pair, Verb.METHODS)
            techniques += (
                [_technique(subject, finding)] if isinstance(subject, AnalysisSubject) else []
            )
    return Methods(study, tuple(techniques), version("ontocause"))


def _technique(subject: AnalysisSubject, finding: Finding) -> Technique:
    fit, table = subject.fit, subject.table
    sample, dependence = fit.sample, fit.sample.dependence
    return Technique(
        finding,
        finding.size or subject.size,
        int(table.complete_rows(subject.pair).sum()),
        sample.size,
        bool(fit.spec.curved),
        fit.has_interactions,
        tuple(dependence.clusterings),
        dependence.sequence is not None,
        tuple(n for n in sample.given if not table.complete_rows([n])[sample.cause_rows].all()),
        len(subject.appraisal.rivals),
        subject.appraisal.through,
    )
