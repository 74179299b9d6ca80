"""Binds a short answer to the question that it answers, so that the record names its subject."""

from dataclasses import replace

from assistant.dialogue.inheritance import Dispute, subject
from assistant.dialogue.name_meanings import attributes_meant
from assistant.dialogue.state import Clarification, State
from assistant.model.acts import Act, Verb
from assistant.model.questions import Asking, Question
from assistant.model.replies.reply import Reply
from assistant.model.replies.talk import Choice, Notice, Profile, Said, Topic, UndecidedJoin
from assistant.model.schema import Role
from assistant.model.survey import Attribute

Bound = tuple[Act, ...] | Clarification

_EDGE_VERBS = (Verb.KEEP, Verb.REVERSE, Verb.REMOVE)
_ABOUT_THE_QUESTION = (Verb.CONFOUNDED, Verb.INCLUDE, Verb.EXCLUDE, Verb.PLACE, *_EDGE_VERBS)


class RefusedError(Exception):
    """An act that was understood but cannot be carried out."""

    def __init__(self, reason: Reply) -> None:
        super().__init__(reason)
        self.reason = reason


def is_short_answer(act: Act) -> bool:
    if act.verb in (Verb.YES, Verb.NO, Verb.UNSURE):
        return act.question is None
    return act.verb in _ABOUT_THE_QUESTION and not act.mentioned


def bind(act: Act, state: State, question: Question | None) -> Bound:
    if not is_short_answer(act):
        return _bind_named(act, state)
    if question is None:
        raise RefusedError(Notice(Topic.NOTHING_ASKED))
    if question.kind is Asking.JUDGE:
        return _judge(act, question.names)
    if question.kind is Asking.FIXED:
        return _answer_whether_fixed(act, question.names)
    return _answer_about_attributes(act, state, question)


def choice(options: tuple[tuple[Act, ...], ...]) -> Choice:
    return Choice(tuple(tuple(map(Said, option)) for option in options))


def arbitration(dispute: Dispute) -> Clarification:
    """Two experts disagree: each option is what one of their files says."""
    sources = dict.fromkeys(each.source for each in dispute)
    sides = tuple(tuple(each for each in dispute if each.source == source) for source in sources)
    names = subject(dispute)
    settled = Act(Verb.CHOOSE, names=names, question=Asking.CLARIFY)
    options = tuple((settled, *(each.act for each in side)) for side in sides)
    return Clarification(Choice(sides), options, names, (replace(settled, verb=Verb.UNSURE),))


def notation_choice(attribute: Attribute) -> Clarification:
    """An attribute of the question can be read in several ways: 1.234, or 01/02/2024."""
    names, options = (attribute.name,), tuple((each,) for each in attribute.readings)
    prompt = replace(choice(options), preamble=Profile(attribute, None, attribute.count))
    passed = Act(Verb.UNSURE, names=names, question=Asking.CLARIFY)
    return Clarification(prompt, options, names, (passed,))


def join_choice(join: UndecidedJoin) -> Clarification:
    options = tuple((Act(Verb.READ, file=join.table, values=(each,)),) for each in join.headings)
    return Clarification(replace(choice(options), preamble=join), options)


def _judge(act: Act, ends: tuple[str, ...]) -> Bound:
    cause, effect = ends[:1], ends[1:]
    reverse, remove = Act(Verb.REVERSE, effect, cause), Act(Verb.REMOVE, cause, effect)
    passed = Act(Verb.UNSURE, names=ends, question=Asking.JUDGE)
    match act.verb:
        case Verb.YES | Verb.KEEP | Verb.INCLUDE:
            return (Act(Verb.KEEP, cause, effect),)
        case Verb.REVERSE:
            return (reverse,)
        case Verb.REMOVE | Verb.EXCLUDE:
            return (remove,)
        case Verb.UNSURE:
            return (passed,)
        case Verb.CONFOUNDED:
            return replace(act, names=ends), passed
        case Verb.NO:
            options = ((reverse,), (remove,))
            return Clarification(
                choice(options), options, ends, (Act(Verb.FORBID, cause, effect), passed)
            )
    raise RefusedError(Notice(Topic.NEEDS_NAMES))


def _answer_whether_fixed(act: Act, names: tuple[str, ...]) -> Bound:
    answered = Act(Verb.UNSURE, names=names, question=Asking.FIXED)
    match act.verb:
        case Verb.YES | Verb.KEEP | Verb.INCLUDE:
            return (Act(Verb.SET, names=names),)
        case Verb.NO:
            return (replace(answered, verb=Verb.NO),)
        case Verb.UNSURE:
            return (answered,)
        case Verb.PLACE if act.role:
            return Act(Verb.PLACE, names=names, role=act.role), answered
    raise RefusedError(Notice(Topic.NEEDS_NAMES))


def _answer_about_attributes(act: Act, state: State, question: Question) -> Bound:
    names = question.names
    unsure = Act(Verb.UNSURE, names=names, question=question.kind)
    exclude = Act(Verb.EXCLUDE, names=names)
    match act.verb:
        case Verb.YES | Verb.KEEP | Verb.INCLUDE:
            return (replace(unsure, verb=Verb.YES),)
        case Verb.UNSURE:
            return (unsure,)
        case Verb.PLACE:
            return _place(replace(act, names=names), state)
        case Verb.NO if question.kind is Asking.PLACE:
            suggested = state.schema.classes[state.schema.position[names[0]]].role
            other = next(role for role in Role if role is not suggested)
            options = ((Act(Verb.PLACE, names=names, role=other),), (exclude,))
            return Clarification(choice(options), options, names, (unsure,))
        case Verb.NO | Verb.EXCLUDE | Verb.REMOVE:
            return (replace(unsure, verb=Verb.NO),) if names[1:] else (exclude,)
    raise RefusedError(Notice(Topic.NO_EDGE_IN_QUESTION))


def _bind_named(act: Act, state: State) -> Bound:
    if act.verb is Verb.PLACE:
        return _place(act, state)
    if act.verb is Verb.HYPOTHESIS and set(act.causes) == set(act.effects) and not act.causes[1:]:
        raise RefusedError(Notice(Topic.SAME_ON_BOTH_SIDES, act.causes))
    if act.verb is Verb.THRESHOLD and not (act.numbers and 0 <= act.numbers[0] <= 1):
        raise RefusedError(Notice(Topic.BAD_THRESHOLD))
    if act.verb in (Verb.SET, Verb.ONLY, Verb.SELECTED, Verb.GROUP) and not act.names:
        raise RefusedError(Notice(Topic.NEEDS_NAMES))
    if act.verb is Verb.CONFOUNDED:
        return (Act(act.verb, names=act.mentioned),)
    if act.verb in _EDGE_VERBS and not (act.causes and act.effects):
        return _edge_between(act.verb, act.mentioned, state)
    return (act,)


def _edge_between(verb: Verb, names: tuple[str, ...], state: State) -> Bound:
    """ "Reverse X and Y" names the ends of an edge; "keep X" and "remove X" an attribute."""
    if len(names) == 2 and verb is Verb.REMOVE:
        return (Act(verb, names[:1], names[1:]),)
    ends = [each for name in names for each in attributes_meant(state.survey, name)]
    edge = state.graph.between(*ends) if state.graph and len(ends) == 2 else None
    if edge:
        cause, effect = edge.arc[::-1] if verb is Verb.REVERSE else edge.arc
        return (Act(verb, (cause,), (effect,)),)
    if verb is Verb.REVERSE:
        raise RefusedError(Notice(Topic.NO_SUCH_EDGE, names))
    return (Act(Verb.INCLUDE if verb is Verb.KEEP else Verb.EXCLUDE, names=names),)


def _place(act: Act, state: State) -> tuple[Act, ...]:
    if act.numbers:
        return _place_by_number(act, state)
    if not act.step:
        return (act,)
    step = next((each for each in state.survey.steps if each.lower() == act.step.lower()), None)
    if step is None:
        raise RefusedError(Notice(Topic.NO_SUCH_CLASS, state.survey.steps, act.step))
    return (replace(act, step=step),)


def _place_by_number(act: Act, state: State) -> tuple[Act, ...]:
    """Numbers shift as classes come and go, so the record says what the class is."""
    classes, index = state.schema.classes, int(act.numbers[0]) - 1
    if not 0 <= index < len(classes):
        raise RefusedError(Notice(Topic.NO_SUCH_CLASS, state.survey.steps, f"{index + 1}"))
    target = classes[index]
    placed = Act(Verb.PLACE, names=act.names, role=target.role, step=target.step or "")
    above = tuple(name for name in classes[index - 1].attributes if name not in act.names)
    return (placed, Act(Verb.ORDER, above, act.names)) if target.depth and above else (placed,)
