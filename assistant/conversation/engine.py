"""The dialogue joined to its jobs. Live chats, replays and scripts all turn this one crank."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from assistant.conversation.desks import Desk, RehearsalDesk
from assistant.conversation.facts import facts_of
from assistant.conversation.lexicon_cache import lexicon_of
from assistant.conversation.open_sources import Setup, SourceShelf
from assistant.conversation.transcript import Record, as_json
from assistant.conversation.workshop import Workshop
from assistant.dialogue import machine
from assistant.dialogue.conclude import conclude, conclude_with_confidence
from assistant.dialogue.enquiries import full_study
from assistant.dialogue.history import History
from assistant.dialogue.jobs import Result, Work
from assistant.dialogue.machine import Outcome
from assistant.dialogue.state import Setting, State
from assistant.language import prepare, understand
from assistant.language.parsing.grammar import grammar
from assistant.learning import warm_up
from assistant.model.acts import Act, Reading, Verb
from assistant.model.progress import Monitor
from assistant.model.questions import Asking, Question
from assistant.model.replies.reply import Line, Reply
from assistant.model.study import Study
from assistant.model.view import Turn, Understood
from assistant.wording import printable, sentence, word
from assistant.wording.chat.quick_answers import quick_answers

_LONGEST_KEPT = 4001
"""One character more than the longest sentence, so that a longer one is refused on replay too."""


@dataclass(frozen=True)
class Played:
    turn: Turn
    record: Record


class Engine:
    def __init__(self, setup: Setup, monitor: Monitor) -> None:
        for preparation in (warm_up, grammar):
            threading.Thread(target=preparation, name="warm-up", daemon=True).start()
        self.shelf = SourceShelf(setup, monitor)
        self.workshop = Workshop(self.shelf)
        self._setting = Setting(
            setup.method,
            setup.threshold,
            self.shelf.first.loaded.fingerprints,
            self.shelf.first.priors,
            setup.graph,
        )
        self._opening = self._run(machine.begin(self._setting), monitor)
        self.state: State = self._opening.state

    def opening(self) -> Played:
        return _played(None, self._opening)

    def read(self, text: str) -> Reading:
        state = self.state
        lexicon = lexicon_of(state.survey, state.threshold)
        asked = state.decisions.hypothesis
        hypothesis = Act(Verb.HYPOTHESIS, asked.causes, asked.effects) if asked else None
        return understand(text, lexicon, state.question, state.recent, hypothesis)

    def expect_free_wording(self) -> None:
        """Loads the learned model meanwhile, so that the first sentence need not wait for it."""
        state = self.state
        lexicon = lexicon_of(state.survey, state.threshold)
        threading.Thread(target=prepare, args=[lexicon], name="warm-up", daemon=True).start()

    def play(self, text: str, desk: Desk, monitor: Monitor, acts: Sequence[Act] = ()) -> Played:
        """One line, meaning `acts` if they are given. If it raises, the state is as it was."""
        typed = printable(text[:_LONGEST_KEPT]).strip()
        short = {each.key: each.sentence for each in quick_answers(self.state.question)}
        meant = short.get(typed.lower(), typed)
        reading = Reading(tuple(acts)) if acts else self.read(meant)
        outcome = self.workshop.run(machine.respond(self.state, reading), desk, monitor)
        played = _played(typed, outcome)
        self.state = outcome.state
        return played

    def catch_up(self, records: Sequence[Record], monitor: Monitor) -> None:
        """Reaches the state after these turns, learning only where it cannot be avoided."""
        turns = [record for record in records if record.typed is not None]
        clarifying = takewhile(lambda each: each.question.startswith(Asking.CLARIFY), turns[::-1])
        # A clarification is not a decision, so the turns that raised it are played again.
        on_record = len(turns) - len(list(clarifying))
        history = History()
        for index, record in enumerate(turns):
            if record.was_played and index < on_record:
                history = history.after(record.acts)
            else:
                self._go_to(history, monitor)
                self.play(record.typed or "", RehearsalDesk(record.acts), monitor)
                history = self.state.history
        self._go_to(history, monitor)

    def recap(self, monitor: Monitor) -> Turn:
        outcome = self._run(machine.recap(self.state), monitor)
        self.state = outcome.state
        return _played(None, outcome).turn

    def study(self, monitor: Monitor, with_confidence: bool = True) -> Study:
        work = conclude_with_confidence if with_confidence else conclude
        study = self._run(work(self.state), monitor)
        if study is not self.state.study:
            self.state = replace(self.state, study=study)
        return study

    def full_study(self, monitor: Monitor, state: State | None = None) -> Study:
        """With the analyses that go into a report; now, or in an earlier state."""
        return self._run(full_study(state or self.state), monitor)

    def _go_to(self, history: History, monitor: Monitor) -> None:
        if history is not self.state.history:
            self.state = self._run(machine.restore(self._setting, history), monitor)

    def _run(self, work: Work[Result], monitor: Monitor) -> Result:
        return self.workshop.run(work, RehearsalDesk(), monitor)


def spell_question(question: Question | None) -> str:
    return f"{question.kind} {as_json(question.names)}" if question else ""


def worded(replies: Iterable[Reply]) -> tuple[Line, ...]:
    return tuple(line for reply in replies for line in word(reply))


def _played(typed: str | None, outcome: Outcome) -> Played:
    state = outcome.state
    turn = Turn(
        typed,
        worded(outcome.replies),
        tuple(
            Understood(act, sentence(reason) if reason else None) for act, reason in outcome.heard
        ),
        finished=any(act.verb is Verb.QUIT for act in outcome.done),
        answers=worded(outcome.answers),
        facts=tuple(outcome.answers),
    )
    record = Record(
        typed,
        outcome.done,
        [line.text for line in turn.lines],
        spell_question(state.question),
        facts_of(state.study) if outcome.concluded and state.study else [],
    )
    return Played(turn, record)
