"""What is worth asking after a verdict."""

from collections.abc import Iterator
from itertools import islice

from assistant.causal.answers.subgroups import strong_interaction
from assistant.causal.answers.subject import AnalysisSubject, leading, subject_of
from assistant.causal.verdict.verdict_rule import appraiser_of
from assistant.model.acts import Act, Change, Statistic, Verb
from assistant.model.replies.analyses import FollowUps
from assistant.model.replies.findings import Verdict
from assistant.model.study import Study
from assistant.stats.regression_terms import Curve, Levels

_MOST = 3


def follow_ups(study: Study) -> FollowUps:
    evidence = study.evidence
    if study.verdict in (None, Verdict.CANNOT_CHECK):
        return FollowUps()
    finding = leading(study.findings)[0]
    appraiser = appraiser_of(evidence, len(evidence.pairs))
    subject = subject_of(appraiser, (finding.cause, finding.effect), Verb.SUBGROUPS)
    if not isinstance(subject, AnalysisSubject):
        return FollowUps((Act(Verb.WHY), Act(Verb.METHODS)))
    found, looked_at = None, 0
    if subject.is_established and not subject.size.within:
        found, looked_at = strong_interaction(subject)
    return FollowUps(tuple(islice(_fitting(subject), _MOST - bool(found))), found, looked_at)


def _fitting(subject: AnalysisSubject) -> Iterator[Act]:
    """The most useful first."""
    verdict, term = subject.finding.verdict, subject.fit.terms[0]
    if verdict is Verdict.IF_DIRECTION_HOLDS:
        yield Act(Verb.EXPERIMENT)
    if verdict in (Verdict.SUPPORTED, Verdict.REVERSED):
        yield Act(Verb.CHECKS)
        if isinstance(term, Levels) and len(term.kept) > 2:
            yield Act(Verb.EFFECT, contrast=Change.EVERY_LEVEL)
        elif isinstance(term, Curve) and subject.spec.curved:
            yield Act(Verb.CURVE)
        if between := [name for name in subject.mediators if subject.is_between(name)]:
            yield Act(Verb.MEDIATION, names=(between[0],))
        elif subject.size.level is not None and verdict is Verdict.SUPPORTED:
            yield Act(Verb.EFFECT, statistic=Statistic.RISK_RATIO)
        elif isinstance(term, Curve) and not subject.spec.curved and _has_doses(subject):
            yield Act(Verb.CURVE)
        yield Act(Verb.METHODS)
        return
    if subject.is_adjusted:
        yield Act(Verb.METHODS, adjustment=True)
    yield Act(Verb.CHECKS)
    yield Act(Verb.METHODS)


def _has_doses(subject: AnalysisSubject) -> bool:
    """Whether the cause takes a third value."""
    values = subject.fit.sample.values(subject.cause)
    return bool(((values.min() < values) & (values < values.max())).any())
