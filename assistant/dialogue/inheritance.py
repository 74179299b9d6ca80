"""Firm knowledge brought back from the exported findings of earlier studies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from assistant.dialogue.firm import FirmKnowledge, Statement
from assistant.dialogue.history import map_names
from assistant.model.acts import Verb
from assistant.model.study import Prior
from assistant.model.survey import Survey

Dispute = tuple[Statement, ...]
"""Statements of different files that cannot all hold. None applies until the expert chooses."""


@dataclass(frozen=True)
class Inheritance:
    agreed: tuple[Statement, ...] = ()
    disputes: tuple[Dispute, ...] = ()
    unmatched: int = 0
    """How many priors speak of attributes that this unit lacks."""


def inherit(priors: Sequence[Prior], survey: Survey) -> Inheritance:
    if not priors:
        return Inheritance()
    name_of = {attribute.key: attribute.name for attribute in survey.attributes}
    matched = [prior for prior in priors if name_of.keys() >= set(prior.act.mentioned)]
    statements = list({each.act: each for each in _statements(matched, name_of)}.values())
    disputes: list[Dispute] = []
    while dispute := (
        _rival_placements(statements) or FirmKnowledge(statements, survey).contradiction()
    ):
        disputes.append(dispute)
        statements = [each for each in statements if each not in dispute]
    return Inheritance(tuple(statements), tuple(disputes), len(priors) - len(matched))


def subject(dispute: Dispute) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for each in dispute for name in each.act.mentioned))


def _statements(priors: Sequence[Prior], name_of: dict[str, str]) -> Iterator[Statement]:
    for prior in priors:
        act = map_names(prior.act, lambda key: (name_of[key],))
        if act.verb is Verb.PLACE:
            for name in act.names:
                yield Statement(replace(act, names=(name,)), prior.source, against=())
        elif act.verb is Verb.REMOVE and act.names:
            yield Statement(
                replace(act, causes=act.names[:1], effects=act.names[1:], names=()), prior.source
            )
        else:
            yield Statement(act, prior.source)


def _rival_placements(statements: Sequence[Statement]) -> Dispute:
    placements = [each for each in statements if each.act.verb is Verb.PLACE]
    pairs = combinations(placements, 2)
    return next(((one, other) for one, other in pairs if one.act.names == other.act.names), ())
