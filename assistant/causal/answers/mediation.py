"""Answers "how much goes through Z?" by the difference method (VanderWeele, 2015, chapter 2).

The direct part is the effect with the mediators held at the values that the cases have.
"""

import math
from dataclasses import replace

from assistant.causal.answers.subject import Subject
from assistant.causal.estimate.contrasts import effect_size
from assistant.causal.estimate.uncertainty import Estimate
from assistant.model.acts import Verb
from assistant.model.analyses import CannotAnalyse, Hindrance, Mediation
from assistant.model.document import Interval


def mediation(subject: Subject, named: tuple[str, ...]) -> Mediation | CannotAnalyse:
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
    inner = subject.refit(adjust_for=(*mediators, *held, *others), rows=rows, curved=None)
    fewer = bool((rows != subject.rows).any())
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


def _other_causes(subject: Subject, mediators: tuple[str, ...]) -> list[str]:
    """Holding a mediator fixed links the cause to the mediator's other causes, so those must be
    held too, unless the cause moves them."""
    graph, barred = subject.evidence.graph, subject.evidence.plan.never_adjust_for
    parents = (parent for name in (*mediators, subject.effect) for parent in graph.parents(name))
    return [
        name
        for name in dict.fromkeys(parents)
        if name not in (*subject.pair, *mediators, *barred) and not subject.moves(name)
    ]


def _share(part: Estimate, total: Estimate) -> Interval:
    share = part.value / total.value
    return ((part - total * share) * (1 / total.value) + share).interval()
