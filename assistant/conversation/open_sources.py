"""The sources of a chat, opened: those that it began with, and the files read since."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from assistant import examples
from assistant.conversation.locations import EXAMPLE, is_path, user_path
from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load
from assistant.knowledge.store.interface import Loaded
from assistant.model.acts import Act
from assistant.model.constraints import Method
from assistant.model.errors import InputError
from assistant.model.progress import Monitor
from assistant.model.replies.talk import UndecidedJoin
from assistant.model.source import AmbiguousJoinError, Fingerprint, InlineSource, Source
from assistant.model.study import Prior


@dataclass(frozen=True)
class Setup:
    sources: Sequence[Source]
    method: Method = Method.ORDER
    threshold: float | None = None
    graph: str | None = None
    unit: str | None = None
    """The IRI of the class whose members are the cases."""
    find_file: Callable[[str], str] = str
    """Where a file that is read in mid-chat lies, given its name as typed."""


@dataclass(frozen=True)
class OpenSources:
    sources: tuple[Source, ...]
    join_on: Mapping[str, str]
    loaded: Loaded
    knowledge: KnowledgeBase
    undecided: tuple[UndecidedJoin, ...]

    @property
    def priors(self) -> tuple[Prior, ...]:
        if not self.loaded.findings:
            return ()
        # rdflib is slow to import.
        from assistant.knowledge.sources.earlier_findings import read_priors

        return tuple(prior for path in self.loaded.findings for prior in read_priors(path))


class SourceShelf:
    """Opens each list of sources once, so that undo and redo of `read` cost nothing."""

    def __init__(self, setup: Setup, monitor: Monitor) -> None:
        self._setup = setup
        self.read: dict[str, Fingerprint] = {}
        """Each file read in mid-chat, by its name as typed."""
        self.first = self._open(tuple(map(_materialised, setup.sources)), {}, monitor)
        self._opened: dict[tuple[Act, ...], OpenSources] = {(): self.first}

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(path for each in self._opened.values() for path in each.loaded.files)

    def after(self, reads: tuple[Act, ...], monitor: Monitor) -> OpenSources:
        if reads not in self._opened:
            self._opened[reads] = self._with(self.after(reads[:-1], monitor), reads[-1], monitor)
        return self._opened[reads]

    def _with(self, earlier: OpenSources, act: Act, monitor: Monitor) -> OpenSources:
        join_on = {**earlier.join_on}
        if any(each.table == act.file for each in earlier.undecided):
            return self._open(earlier.sources, join_on | {act.file: "".join(act.values)}, monitor)
        if not act.file or not is_path(act.file):
            raise InputError('"read" takes a file. Name an endpoint when you start the chat.')
        path = str(user_path(self._setup.find_file(act.file)))
        join_on |= {Path(path).name: heading for heading in act.values}
        opened = self._open((*earlier.sources, path), join_on, monitor)
        self.read[act.file] = opened.loaded.fingerprints[-1]
        return opened

    def _open(
        self, sources: tuple[Source, ...], join_on: Mapping[str, str], monitor: Monitor
    ) -> OpenSources:
        setup, undecided = self._setup, list[UndecidedJoin]()
        while True:
            unjoined = {each.table: "" for each in undecided}
            try:
                loaded = load(sources, monitor, setup.graph, setup.unit, {**join_on, **unjoined})
            except AmbiguousJoinError as error:
                undecided.append(UndecidedJoin(error.source, error.other, error.headings))
            else:
                knowledge = KnowledgeBase(loaded.store, setup.unit)
                return OpenSources(sources, join_on, loaded, knowledge, tuple(undecided))


def _materialised(source: Source) -> Source:
    if isinstance(source, str) and source.startswith(EXAMPLE):
        return InlineSource(source, examples.generate(source.removeprefix(EXAMPLE)))
    return source
