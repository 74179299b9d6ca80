"""Whether a decision can stand, and what the expert should hear about it."""

from collections.abc import Iterator

from assistant.dialogue.firm import Statement
from assistant.dialogue.history import STATEMENTS
from assistant.dialogue.name_meanings import attributes_meant, candidates, useful_attributes
from assistant.dialogue.short_answers import RefusedError
from assistant.dialogue.state import State
from assistant.model.acts import EDITS, Act, Verb
from assistant.model.questions import Asking
from assistant.model.replies.reply import Reply
from assistant.model.replies.talk import Contradicts, Notice, SetAside, Topic

_DIRECTED = (Verb.ORDER, Verb.FORBID, Verb.REQUIRE, Verb.KEEP, Verb.REVERSE, Verb.REMOVE)


def placement_in_the_way(act: Act, old: State, new: State) -> Act | None:
    """A reversed edge corrects the class stack, so placements give way to it (step 4)."""
    if act.verb is not Verb.REVERSE:
        return None
    placed = [each.act.names[0] for each in _clash(old, new) if each.act.verb is Verb.PLACE]
    if not placed:
        return None
    mover = next((name for name in placed if name in act.effects), placed[0])
    return Act(Verb.FORGET, names=(mover,), question=Asking.PLACE)


def vet(act: Act, old: State, new: State) -> None:
    """Raises RefusedError if the act, which led from one state to the other, cannot stand."""
    for edit, reason in new.survey.refused:
        if edit == act:
            raise RefusedError(reason)
    if clash := _clash(old, new):
        earlier = tuple(each for each in clash if each in old.decisions.statements)
        raise RefusedError(Contradicts(earlier or clash[:-1]))
    if act.verb in _DIRECTED and (twice := set(act.causes) & set(act.effects)):
        raise RefusedError(Notice(Topic.SAME_ON_BOTH_SIDES, tuple(sorted(twice))))
    if act.verb is Verb.FORGET and _known(old) == _known(new):
        raise RefusedError(Notice(Topic.NOTHING_TO_FORGET, act.names))
    if act.verb in STATEMENTS or act.verb in (Verb.INCLUDE, Verb.EXCLUDE, Verb.ONLY):
        for name in act.mentioned:
            if not attributes_meant(new.survey, name):
                raise RefusedError(Notice(Topic.OUT_OF_REACH, (name,), new.survey.unit.name))
            if act.verb is Verb.INCLUDE and not useful_attributes(new.survey, name):
                raise RefusedError(SetAside(candidates(new.survey, name)))


def remarks(act: Act, old: State, new: State) -> Iterator[Reply]:
    if act.verb is Verb.HYPOTHESIS and (back := old.decisions.excluded - new.decisions.excluded):
        yield Notice(Topic.BROUGHT_BACK, tuple(sorted(back)))
    if act.verb is Verb.ONLY and new.decisions.spared:
        yield Notice(Topic.KEPT_FOR_THE_QUESTION, tuple(sorted(new.decisions.spared)))
    if act.verb in EDITS - {Verb.READ, Verb.UNIT}:
        yield from new.survey.outcome
    if act.verb in STATEMENTS and old.survey is new.survey:
        overruled = old.decisions.firm.time_order - new.decisions.firm.time_order
        named = {each for name in act.mentioned for each in attributes_meant(new.survey, name)}
        if overruled:
            closest = max(sorted(overruled), key=lambda arc: len(named.intersection(arc)))
            yield Notice(Topic.AGAINST_TIME, closest)


def _clash(old: State, new: State) -> tuple[Statement, ...]:
    if new.survey is not old.survey:
        return ()
    fresh = (
        each for each in new.decisions.contradictions if each not in old.decisions.contradictions
    )
    return next(fresh, ())


def _known(state: State) -> tuple[object, ...]:
    return state.decisions.statements, state.decisions.passed_edges, state.decisions.adjustment
