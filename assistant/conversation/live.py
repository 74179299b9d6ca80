"""A chat as the front ends see it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from assistant import language
from assistant.conversation import archive, locations
from assistant.conversation.desks import RealDesk
from assistant.conversation.engine import Engine, worded
from assistant.conversation.journal import Journal
from assistant.conversation.lexicon_cache import lexicon_of
from assistant.conversation.open_sources import Setup
from assistant.conversation.reopening import Reopened, recorded_sources, reopen
from assistant.conversation.transcript import Record, Transcript
from assistant.model.acts import Act, Verb
from assistant.model.errors import CancelledError, InputError, internal_fault
from assistant.model.progress import Monitor, unwatched
from assistant.model.questions import Asking, Question
from assistant.model.replies.reply import Line, Tone
from assistant.model.replies.talk import ClassWanted, Notice, Topic
from assistant.model.source import UnitNeededError
from assistant.model.study import Study
from assistant.model.view import Turn, View
from assistant.wording import printable

_TURNS_SHOWN = 200
"""How much of a resumed chat is put back on the screen."""
_CLASSES_OFFERED = 9


class Conversation:
    """One call at a time, from any thread. Only `view` and `complete` may overlap another."""

    def __init__(self, setup: Setup, transcript: Path | None = None, record: bool = True) -> None:
        self._setup = setup
        self._requested = transcript
        self._record = record
        self._resuming = False
        self._offered: Path | None = None
        self._class_wanted = ClassWanted(())
        self._engine: Engine | None = None
        self._journal: Journal | None = None
        self.view = View()

    @classmethod
    def resuming(cls, transcript: Path | None, sources: Sequence[str] = ()) -> "Conversation":
        conversation = cls(Setup(sources), transcript)
        conversation._resuming = True
        return conversation

    @property
    def engine(self) -> Engine:
        if self._engine is None:
            raise RuntimeError("the conversation has not been started")
        return self._engine

    @property
    def transcript(self) -> Path | None:
        return self._journal.path if self._journal else None

    def start(self, monitor: Monitor = unwatched, attended: bool = True) -> tuple[Turn, ...]:
        """If `attended`, an endpoint that is too large to survey gets a question, not an error."""
        try:
            turns = self._resume(monitor) if self._resuming else (self._open(monitor),)
        except UnitNeededError as error:
            if self._resuming or not attended:
                raise
            self._class_wanted = wanted = ClassWanted(error.classes[:_CLASSES_OFFERED])
            self.view = View(question=Question(Asking.CLARIFY, (), len(wanted.classes)))
            return (Turn(None, worded([wanted])),)
        if attended:
            self.engine.expect_free_wording()
        return turns

    def say(self, text: str, monitor: Monitor = unwatched) -> Turn:
        """Returns once the turn is on the disk."""
        try:
            return self._say(text, monitor) if self._engine else self._choose_class(text, monitor)
        except CancelledError:
            notice = Notice(Topic.CANCELLED)
        except InputError as error:
            notice = Notice(Topic.FAILED, text=str(error))
        except Exception as error:
            notice = Notice(Topic.CRASHED, text=internal_fault(error))
        return Turn(printable(text), worded([notice]), abandoned=True)

    def settle(self, monitor: Monitor = unwatched, with_confidence: bool = False) -> Study | None:
        """Fills in the figures that are only displayed, and gives the study once there is one."""
        state = self._engine.state if self._engine else None
        if state is None or (state.graph is None and not state.layout.found.cannot_check):
            return None
        try:
            return self.study(monitor, with_confidence)
        except CancelledError:
            raise
        except Exception as error:
            # The chat goes on without them; asking for the verdict will show the fault.
            internal_fault(error)
            return None

    def study(self, monitor: Monitor = unwatched, with_confidence: bool = True) -> Study:
        """The study as it stands, with the default taken for every open question."""
        study = self.engine.study(monitor, with_confidence)
        self.view = self.engine.state.view
        return study

    def complete(self, text: str) -> tuple[str, ...]:
        if self._engine is None:
            return ()
        state = self._engine.state
        return language.complete(text, lexicon_of(state.survey, state.threshold), state.question)

    def close(self) -> None:
        if self._journal:
            self._journal.close()

    @property
    def desk(self) -> RealDesk:
        return RealDesk(self.engine.shelf.files, self.transcript)

    def _open(self, monitor: Monitor) -> Turn:
        setup = self._setup
        self._engine = engine = Engine(setup, monitor)
        opening, notices = engine.opening(), []
        if self._record:
            sources = engine.shelf.first.loaded.fingerprints
            archive.note_endpoints(each.location for each in sources)
            self._offered = archive.unfinished(
                [locations.resolved(each.location, Path()) for each in sources]
            )
            path = self._requested or archive.new_path()
            chat = Transcript(
                recorded_sources(engine, path),
                setup.method,
                setup.threshold,
                setup.graph,
                [opening.record],
                unit=setup.unit,
            )
            self._journal = Journal(chat, path)
            notices = self._journal.start() + [Notice(Topic.RESUMABLE)] * bool(self._offered)
        return self._shown(opening.turn, notices)

    def _resume(self, monitor: Monitor) -> tuple[Turn, ...]:
        sources = [each for each in self._setup.sources if isinstance(each, str)]
        reopened = reopen(self._requested or archive.latest(), sources, monitor)
        earlier = [_as_turn(record) for record in reopened.chat.records[-_TURNS_SHOWN:]]
        return (*earlier, self._take_up(reopened, monitor))

    def _choose_class(self, text: str, monitor: Monitor) -> Turn:
        typed, wanted = printable(text).strip(), self._class_wanted
        if typed.lower() in ("quit", "exit"):
            return Turn(typed, (), finished=True)
        offered = {str(number): iri for number, (iri, _) in enumerate(wanted.classes, 1)}
        self._setup = replace(self._setup, unit=offered.get(typed, typed.strip("<>")))
        try:
            return replace(self._open(monitor), typed=typed)
        except InputError as error:
            return Turn(typed, worded([replace(wanted, trouble=str(error))]))

    def _take_up(self, reopened: Reopened, monitor: Monitor) -> Turn:
        reopened.engine.catch_up(reopened.chat.records, monitor)
        recap = reopened.engine.recap(monitor)
        news = list(reopened.source_news())
        self.close()
        self._engine, self._offered = reopened.engine, None
        self._journal = Journal(reopened.chat, reopened.path)
        news += self._journal.carry_on(reopened.sources, reopened.read)
        return self._shown(replace(recap, lines=worded(news) + recap.lines), [])

    def _say(self, text: str, monitor: Monitor) -> Turn:
        played = self.engine.play(text, self.desk, monitor)
        notices = self._journal.add(played.record, self.engine.shelf.read) if self._journal else []
        for act in played.record.acts:
            if act.verb is Verb.RESUME and self._offered:
                resumed = self._take_up(reopen(self._offered, (), monitor), monitor)
                return replace(played.turn, lines=resumed.lines)
            notices += self._house_keep(act)
        return self._shown(played.turn, notices)

    def _house_keep(self, act: Act) -> list[Notice]:
        if act.verb is Verb.RESUME:
            return [Notice(Topic.NOTHING_TO_RESUME)]
        if act.verb is not Verb.SAVE or self._journal is None:
            return []
        if not act.file:
            return [Notice(Topic.SAVED, text=str(self._journal.path))]
        return list(self._journal.move(locations.user_path(act.file)))

    def _shown(self, turn: Turn, notices: list[Notice]) -> Turn:
        """Notices about this machine are shown, above the question, but never recorded."""
        self.view = self.engine.state.view
        asking = bool(turn.lines) and turn.lines[-1].tone is Tone.QUESTION
        split = len(turn.lines) - asking
        return replace(turn, lines=turn.lines[:split] + worded(notices) + turn.lines[split:])


def _as_turn(record: Record) -> Turn:
    typed = None if record.typed is None else printable(record.typed)
    return Turn(typed, tuple(Line(printable(line), Tone.DETAIL) for line in record.reply))
