"""Answers "how much goes through Z?" by the difference method (VanderWeele, 2015, chapter 2).

The direct part is the effect with the mediators held at the values that the cases have.
"""

import math
from dataclasses import replace

from assistant.causal.answers.subject import AnalysisSubject
from assistant.causal.estimate.contrasts import effect_size
from assistant.causal.estimate.uncertainty import ALPHA, Estimate
from assistant.model.acts import Verb
from assistant.model.document import Interval
from assistant.model.replies.analyses import CannotAnalyse, Hindrance, Mediation
from assistant.stats.correlations import correlations


def mediation(subject: AnalysisSubject, named: tuple[str, ...]) -> Mediation | CannotAnalyse:
    """With none named, the mediators are those of the graph: the established ones, if any."""
    for name in named:
        if name in subject.pair:
            return subject.hindered(Verb.MEDIATION, Hindrance.OWN_END, name)
        if name not in subject.table or not subject.may_mediate(name):
            return subject.hindered(Verb.MEDIATION, Hindrance.NOT_BETWEEN, name)
    mediators = named or tuple(filter(subject.is_between, subject.mediators)) or subject.mediators
    if not mediators:
        return subject.hindered(Verb.MEDIATION, Hindrance.NO_MEDIATOR)
    before = subject.spec.adjust_for
    held = tuple(name for name in before if name not in mediators)
    others = tuple(name for name in _other_causes(subject, mediators) if name not in held)
    rows = subject.rows & subject.table.complete_rows(mediators)
    # Both fits hold the same, or chance imbalance in what only one holds would pass for mediation.
    held, fewer = (*held, *others), bool((rows != subject.rows).any())
    inner = subject.refit(adjust_for=(*mediators, *held), rows=rows)
    whole = subject.refit(adjust_for=held, rows=rows) if fewer or held != before else subject.fit
    if inner is None or whole is None or not all(map(subject.can_compare, (inner, whole))):
        return subject.hindered(Verb.MEDIATION, Hindrance.INSEPARABLE, *mediators)
    start, end = subject.contrast
    total, direct = whole.change(start, end), inner.change(start, end)
    indirect = effect_size(whole, start, end, total - direct)
    if indirect.log_effect:
        # Factors multiply, so the parts add up only if the second starts where the first ends.
        base = math.exp(direct.value)
        value, low, high = (base * each for each in (indirect.value, indirect.low, indirect.high))
        indirect = replace(indirect, value=value, low=low, high=high)
    size = subject.size if whole is subject.fit else effect_size(whole, start, end)
    return Mediation(
        *subject.heading,
        mediators,
        inner.sample.cases,
        size,
        effect_size(whole, start, end, direct),
        indirect,
        _share(total - direct, total) if size.is_clear else None,
        others,
        released=tuple(name for name in before if name in mediators),
        unordered=tuple(name for name in mediators if not subject.is_between(name)),
        fewer_cases=fewer,
    )


def _other_causes(subject: AnalysisSubject, mediators: tuple[str, ...]) -> list[str]:
    """Holding a mediator fixed links the cause to the mediator's other causes. Those that bear on
    the effect must be held too, unless the cause moves them."""
    graph, every = subject.evidence.graph, correlations(subject.table)
    parents = (parent for name in (*mediators, subject.effect) for parent in graph.parents(name))

    def goes_with(name: str, end: str) -> bool:
        return bool(graph.between(name, end)) or every.p_value(name, end) < ALPHA

    return [
        name
        for name in dict.fromkeys(parents)
        if name not in mediators
        and subject.may_hold(name)
        and goes_with(name, subject.effect)
        and any(goes_with(name, each) for each in mediators)
    ]


def _share(part: Estimate, total: Estimate) -> Interval:
    share = part.value / total.value
    return ((part - total * share) * (1 / total.value) + share).interval()
