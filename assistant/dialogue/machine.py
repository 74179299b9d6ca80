"""The dialogue: a state and a reading in; jobs out; then a state and replies."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from assistant.dialogue import narration, vetting
from assistant.dialogue.conclude import conclude
from assistant.dialogue.enquiries import belongs_in_report, enquire, full_study
from assistant.dialogue.history import DECISIONS, STATEMENTS, History
from assistant.dialogue.jobs import (
    DescribeSources,
    Export,
    FindNearNames,
    GiveOverview,
    Work,
    WouldOverwrite,
)
from assistant.dialogue.short_answers import (
    RefusedError,
    arbitration,
    bind,
    choice,
    is_short_answer,
    join_choice,
    notation_choice,
)
from assistant.dialogue.state import Clarification, Setting, State, advance, derive
from assistant.model.acts import (
    EDITS,
    Act,
    Reading,
    Verb,
)
from assistant.model.errors import InputError
from assistant.model.questions import Question
from assistant.model.replies import talk
from assistant.model.replies.reply import Reply
from assistant.model.replies.talk import Notice, Topic
from assistant.model.study import Study
from assistant.model.view import Stage

DEFAULT_EXPORT = "ontocause-report.html"
FILE_EXISTS, EXPORT_FAILED = "exists", "failed"

FOR_THE_HOST = frozenset({Verb.QUIT, Verb.SAVE, Verb.RESUME})
"""Acts about the chat rather than the study. Whoever runs the dialogue carries them out."""

CLARIFYING = (Verb.YES, Verb.NO, Verb.UNSURE, Verb.CHOOSE)
_OPENING = (Verb.HYPOTHESIS, Verb.EXPLORE)


@dataclass
class Outcome:
    state: State
    replies: list[Reply] = field(default_factory=list)
    answers: list[Reply] = field(default_factory=list)
    """The replies worth reading even in a script: above all, answers to the expert's questions."""
    heard: list[tuple[Act, Reply | None]] = field(default_factory=list)
    """Each act as it was said, with the reason if it was refused."""
    done: list[Act] = field(default_factory=list)
    """What was carried out, each act naming its subject: the record."""
    concluded: bool = False


def restore(setting: Setting, history: History) -> Work[State]:
    return _with_open_choice((yield from advance((yield from derive(setting, history)))))


def begin(setting: Setting) -> Work[Outcome]:
    state = yield from restore(setting, History())
    state, notes = yield from _source_news(state, known=())
    overview = yield from GiveOverview(state.survey)
    if setting.priors:
        files = tuple(dict.fromkeys(prior.source for prior in setting.priors))
        notes.append(talk.Inherited(files, len(setting.priors), state.inheritance.unmatched))
    notes += yield from narration.ask(state, with_evidence=True)
    return Outcome(state, [overview, *notes], answers=notes)


def recap(state: State) -> Work[Outcome]:
    """Where a resumed chat stands."""
    outcome = Outcome(state, [Notice(Topic.RESUMED)])
    if lapsed := narration.misfits(state):
        outcome.replies.append(talk.Unfit(lapsed))
    yield from _close(outcome, changed=True)
    return outcome


def respond(state: State, reading: Reading) -> Work[Outcome]:
    turn = _Turn(state)
    outcome = turn.outcome
    if reading.guessed and reading.acts:
        turn.tell([talk.TakenAs(reading.acts)])
    for act in reading.acts:
        try:
            yield from turn.hear(act)
            outcome.heard.append((act, None))
        except RefusedError as refusal:
            outcome.heard.append((act, refusal.reason))
            outcome.replies.append(talk.Refusal(refusal.reason))
    if reading.guessed and reading.acts:
        outcome.replies = [each for each in outcome.replies if not isinstance(each, talk.Echo)]
    if not reading.acts:
        yield from turn.fail_to_understand(reading)
    changed = _decided(outcome.state) != _decided(state)
    if changed:
        outcome.replies += narration.developments(state, outcome.state)
    if all(act.verb is not Verb.QUIT for act in reading.acts):
        wants_it = any(act.verb in (*_OPENING, Verb.DEFAULTS) for act in outcome.done)
        was_shown = changed and state.stage is Stage.VERDICT and not wants_it
        shown = (yield from conclude(state)) if was_shown else None
        yield from _close(outcome, changed, state.step_question, shown)
    if reading.acts and reading.options and not outcome.state.question:
        # A name that nothing is called: the verdict says so, and the nearest in meaning is offered.
        offer = Clarification(choice(reading.options), reading.options)
        outcome.state = replace(outcome.state, clarification=offer)
        outcome.replies.append(offer.prompt)
    asked = outcome.state.question
    named = tuple(name for act in reading.acts for name in act.mentioned)
    recent = asked.names if asked and changed else named or state.recent
    outcome.state = replace(outcome.state, recent=recent)
    return outcome


def _source_news(state: State, known: tuple[Reply, ...]) -> Work[tuple[State, list[Reply]]]:
    notes = yield from DescribeSources(state.history.recipe)
    if joins := [each for each in notes if isinstance(each, talk.UndecidedJoin)]:
        state = replace(state, clarification=join_choice(joins[0]))
    return state, [each for each in notes if each not in (*known, *joins)]


def _decided(state: State) -> list[Act]:
    return [act for act in state.history.acts if not act.in_report]


def _close(
    outcome: Outcome, changed: bool, seen: Question | None = None, shown: Study | None = None
) -> Work[None]:
    """Ends a turn with the next question or, once there is none, the verdict."""
    state = outcome.state
    if state.question:
        question = state.question
        again = seen and seen.kind is question.kind and set(question.names) <= set(seen.names)
        fresh = changed and not again
        outcome.replies += yield from narration.ask(state, with_evidence=fresh)
    elif changed and state.stage is Stage.VERDICT:
        study = yield from conclude(state)
        outcome.state, outcome.concluded = replace(state, study=study), True
        outcome.replies += yield from narration.verdict(study, shown)
    elif changed and state.decisions.defaults:
        outcome.replies.append(Notice(Topic.NO_HYPOTHESIS))


def _with_open_choice(state: State) -> State:
    if state.disputes:
        return replace(state, clarification=arbitration(state.disputes[0]))
    if state.ambiguous:
        return replace(state, clarification=notation_choice(state.ambiguous[0]))
    return state


class _Turn:
    """The acts of one line, carried out in order."""

    def __init__(self, state: State) -> None:
        self.outcome = Outcome(state)
        self._start = state
        # Short answers go to the question that the expert saw, never to the one after it.
        self._seen = state.step_question
        self._answered = False

    @property
    def _state(self) -> State:
        return self.outcome.state

    def hear(self, act: Act) -> Work[None]:
        pending = self._state.clarification
        if pending and (act.verb in CLARIFYING or act.verb is Verb.DEFAULTS):
            # "Export to lab.csv, yes" must not confirm an overwrite that was never shown.
            if pending == self._start.clarification:
                yield from self._clarify(act, pending)
            if act.verb is not Verb.DEFAULTS:
                return
        elif pending == self._start.clarification and act.verb not in (Verb.HELP, Verb.UNDO):
            self._move_on()
        if act.verb is Verb.CHOOSE and act.question is None:
            raise RefusedError(Notice(Topic.NOTHING_ASKED))
        yield from self._carry_out(act)

    def fail_to_understand(self, reading: Reading) -> Work[None]:
        state, replies = self._state, self.outcome.replies
        self._move_on()
        if reading.options:
            default = () if reading.guessed else _best_match(reading.options)
            self._ask(Clarification(choice(reading.options), reading.options, default=default))
        elif reading.unknown:
            for name in reading.unknown:
                near = yield from FindNearNames(state.survey, state.threshold, name)
                replies.append(talk.UnknownName(name, near))
        else:
            replies.append(Notice(Topic.TOO_LONG if reading.too_long else Topic.NOT_UNDERSTOOD))

    def _move_on(self) -> None:
        pending = self._state.clarification
        if pending and pending.is_about_the_last_line:
            self._ask(None)

    def _carry_out(self, act: Act) -> Work[None]:
        if act.verb is Verb.READ:
            yield from self._read(act)
        elif act.verb in DECISIONS:
            yield from self._decide(act)
        elif act.verb in (Verb.UNDO, Verb.REDO):
            yield from self._travel(act)
        elif act.verb is Verb.EXPORT:
            yield from self._export(act)
        elif belongs_in_report(act):
            yield from self._analyse(replace(act, in_report=True))
        else:
            if act.verb not in FOR_THE_HOST:
                self.tell((yield from enquire(act, self._state)))
            self.outcome.done.append(act)

    def tell(self, answers: list[Reply]) -> None:
        self.outcome.replies += answers
        self.outcome.answers += answers

    def _ask(self, clarification: Clarification | None) -> None:
        self.outcome.state = replace(self._state, clarification=clarification)

    def _clarify(self, act: Act, pending: Clarification) -> Work[None]:
        if act.verb in (Verb.YES, Verb.CHOOSE):
            number = int(act.numbers[0]) if act.numbers else 1
            if not 1 <= number <= len(pending.options):
                raise RefusedError(Notice(Topic.NO_SUCH_OPTION))
            if act.verb is Verb.YES and pending.options[1:] and not pending.is_about_the_last_line:
                raise RefusedError(Notice(Topic.NO_SUCH_OPTION))
            chosen = pending.options[number - 1]
        elif act.verb is Verb.DEFAULTS:
            chosen = pending.default
        else:
            chosen = pending.otherwise or (pending.default if act.verb is Verb.UNSURE else ())
        self._ask(None)
        if not chosen and act.verb is not Verb.DEFAULTS:
            self.outcome.replies.append(Notice(Topic.LEFT_AS_IT_WAS))
        for each in chosen:
            yield from self._carry_out(each)

    def _decide(self, act: Act) -> Work[None]:
        short = is_short_answer(act)
        if short and self._answered:
            return
        bound = bind(act, self._state, self._seen)
        if isinstance(bound, Clarification):
            self._ask(bound)
            return
        state, done, remarks = self._state, list(self.outcome.done), list[Reply]()
        for each in bound:
            old, state = state, (yield from self._after([*done, each]))
            while withdrawal := vetting.placement_in_the_way(each, old, state):
                done.append(withdrawal)
                state = yield from self._after([*done, each])
            vetting.vet(each, old, state)
            remarks += vetting.remarks(each, old, state)
            done.append(each)
        self.outcome.replies += [talk.Echo(tuple(done[len(self.outcome.done) :])), *remarks]
        self.outcome.answers += remarks
        self.outcome.done = done
        self.outcome.state = _with_open_choice((yield from advance(state)))
        self._answered |= short
        if act.verb in _OPENING:
            self._look_again()

    def _read(self, act: Act) -> Work[None]:
        known = yield from DescribeSources(self._state.history.recipe)
        unit = self._state.survey.unit
        try:
            yield from self._decide(act)
        except InputError as error:
            raise RefusedError(Notice(Topic.FAILED, text=str(error))) from error
        if (
            self._state.survey.unit.count != unit.count
            and self._state.survey.unit.name != unit.name
        ):
            # The new file adds to the cases under study, however many rows it has itself.
            with suppress(RefusedError):
                yield from self._decide(Act(Verb.UNIT, names=(unit.name,)))
        self.outcome.state, notes = yield from _source_news(self._state, known)
        self.tell([*notes, talk.UnitChosen(self._state.survey)])

    def _analyse(self, act: Act) -> Work[None]:
        old = self._state
        self.tell((yield from enquire(act, old)))
        self.outcome.done.append(act)
        new = yield from self._after(self.outcome.done)
        self.outcome.state = replace(old, history=new.history, layout=new.layout)

    def _after(self, acts: list[Act]) -> Work[State]:
        return derive(self._start.setting, self._start.history.after(acts))

    def _look_again(self) -> None:
        self._seen, self._answered = self._state.step_question, False

    def _travel(self, act: Act) -> Work[None]:
        undoing = act.verb is Verb.UNDO
        state = self._state
        if undoing and state.clarification and not (state.disputes or state.ambiguous):
            self._ask(None)
            self.outcome.replies.append(Notice(Topic.LEFT_AS_IT_WAS))
            return
        pile = state.history.done if undoing else state.history.undone
        if not pile:
            raise RefusedError(Notice(Topic.NOTHING_TO_UNDO if undoing else Topic.NOTHING_TO_REDO))
        self.outcome.done.append(act)
        self.outcome.replies.append(talk.Echo(pile[-1], undone=undoing))
        history = self._start.history.after(self.outcome.done)
        self.outcome.state = yield from restore(state.setting, history)
        self._look_again()

    def _export(self, act: Act) -> Work[None]:
        """The record says what the file system answered, so that a replay can do without it."""
        path = act.file or DEFAULT_EXPORT
        export = Act(Verb.EXPORT, file=path)
        try:
            if (yield from WouldOverwrite(path)) and act.values != (FILE_EXISTS,):
                export = replace(export, values=(FILE_EXISTS,))
                self._ask(Clarification(talk.Overwrite(path), ((export,),)))
            else:
                yield from Export((yield from full_study(self._state)), path)
                self.tell([Notice(Topic.EXPORTED, text=path)])
        except InputError as error:
            export = replace(export, values=(EXPORT_FAILED, str(error)))
            raise RefusedError(Notice(Topic.FAILED, text=str(error))) from error
        finally:
            self.outcome.done.append(export)


def _best_match(options: tuple[tuple[Act, ...], ...]) -> tuple[Act, ...]:
    """The default among readings that differ only in a name. It is never the expert's word."""
    verbs = {tuple(act.verb for act in option) for option in options}
    states_something = any(act.verb in STATEMENTS | EDITS for act in options[0])
    return options[0] if len(verbs) == 1 and options[1:] and not states_something else ()
