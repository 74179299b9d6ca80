"""The Python interface. docs/python.md shows it in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd
import rdflib

from assistant import export
from assistant.conversation.live import Conversation
from assistant.conversation.locations import PYTHON
from assistant.conversation.open_sources import Setup
from assistant.export.summary import answer_object, estimates_object, study_object
from assistant.language import spell
from assistant.model.acts import Act
from assistant.model.constraints import Method
from assistant.model.errors import InputError
from assistant.model.progress import unwatched
from assistant.model.questions import Question
from assistant.model.replies.reply import Reply
from assistant.model.replies.talk import Conclusion
from assistant.model.source import InlineSource, InlineTable
from assistant.model.view import Turn
from assistant.wording import word

if TYPE_CHECKING:
    import pyagrum

Source = str | PathLike[str] | rdflib.Graph | pd.DataFrame


@dataclass(frozen=True, repr=False)
class Answer:
    """What the assistant made of a sentence."""

    text: str
    understood: tuple[Act, ...]
    """Empty if the sentence was not understood."""
    refused: tuple[str, ...]
    """The reasons, for acts that were understood but not carried out."""
    question: Question | None
    """What it now waits to hear."""
    options: tuple[str, ...] = ()
    """The readings on offer, the likeliest first, as plain sentences."""
    estimates: pd.DataFrame | None = None
    """The figures of a contrast, subgroups, a mediation, a curve or the robustness checks."""

    def __repr__(self) -> str:
        return self.text


class Study:
    """A study as it stood when it was taken. In a notebook it draws its graph."""

    def __init__(self, conversation: Conversation) -> None:
        self._study = conversation.study()
        self._desk = conversation.desk
        engine = conversation.engine
        self._with_analyses = cache(partial(engine.full_study, unwatched, engine.state))

    @property
    def verdict(self) -> str | None:
        return self._study.verdict.value if self._study.verdict else None

    @property
    def findings(self) -> pd.DataFrame:
        """A row for each pair, with the columns of its effect size."""
        rows = [finding | (finding["size"] or {}) for finding in self.to_dict()["findings"]]
        sizes = ["from", "to", "value", "low", "high", "level"]
        return pd.DataFrame(
            rows, columns=["cause", "effect", "verdict", *sizes, "p", "adjusted_for", "lag"]
        )

    @property
    def edges(self) -> pd.DataFrame:
        figures = ["confidence", "direction_confidence", "cases"]
        return pd.DataFrame(self.to_dict()["edges"], columns=["from", "to", "basis", *figures])

    @property
    def attributes(self) -> pd.DataFrame:
        columns = ["name", "path", "class", "count", "mean", "levels"]
        return pd.DataFrame(self.to_dict()["attributes"], columns=columns)

    @property
    def analyses(self) -> dict[str, pd.DataFrame]:
        """The estimates of each analysis that was asked for, by its plain sentence."""
        frames = {
            spell(each.act): _estimates(each.replies) for each in self._with_analyses().analyses
        }
        return {sentence: frame for sentence, frame in frames.items() if frame is not None}

    @property
    def table(self) -> pd.DataFrame:
        """A row for each unit, a column for each attribute."""
        return export.table_frame(self._study)

    @property
    def model(self) -> "pyagrum.BayesNet":
        """Keep it in a variable: what pyAgrum returns from a network does not keep it alive."""
        return export.bayes_net(self._study)

    def to_dict(self) -> dict[str, Any]:
        """The object that `ontocause ask --json` prints."""
        return study_object(self._study)

    def export(self, path: str | PathLike[str]) -> None:
        """The format follows the suffix. Overwrites any file but a source."""
        self._desk.write(self._with_analyses(), fspath(path))

    def __repr__(self) -> str:
        return "\n".join(line.text for line in word(Conclusion(self._study)))

    def _repr_svg_(self) -> str:
        return export.graph_svg(self._study)


class Chat:
    """A conversation about some sources. Make one with `assistant.open`."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self.opening = self._answer(conversation.start(attended=False)[-1])

    def say(self, sentence: str) -> Answer:
        """Anything that can be typed in the chat."""
        turn = self._conversation.say(sentence)
        if turn.abandoned:
            raise InputError(self._answer(turn).text)
        return self._answer(turn)

    def study(self) -> Study:
        """The study so far, with the default taken for every open question."""
        return Study(self._conversation)

    def close(self) -> None:
        self._conversation.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _answer(self, turn: Turn) -> Answer:
        return Answer(
            "\n".join(line.text for line in turn.lines),
            tuple(each.act for each in turn.understood),
            tuple(each.refused for each in turn.understood if each.refused),
            self._conversation.view.question,
            tuple("; ".join(map(spell, each)) for each in self._conversation.view.options),
            _estimates(turn.facts),
        )


def open(
    *sources: Source,
    method: str = "order",
    alpha: float | None = None,
    graph: str | None = None,
    transcript: str | PathLike[str] | None = None,
    unit: str | None = None,
) -> Chat:
    """Opens files, folders, `example:NAME`, an endpoint's URL, DataFrames or rdflib graphs.

    The options are those of `ontocause chat`. Nothing is recorded unless `transcript` is given.
    Raises InputError for a source that cannot be used.
    """
    given = [_source(each, position) for position, each in enumerate(sources, 1)]
    setup = Setup(given, Method(method), alpha, graph, unit)
    path = Path(transcript) if transcript else None
    return Chat(Conversation(setup, path, record=path is not None))


def _estimates(replies: Sequence[Reply]) -> pd.DataFrame | None:
    """Figures about the analysis as a whole, such as `p`, are in the frame's `attrs`."""
    figures = answer_object(replies) or estimates_object(replies)
    if not figures:
        return None
    frame = pd.DataFrame(figures["estimates"])
    frame.attrs = {key: value for key, value in figures.items() if key != "estimates"}
    return frame


def _source(source: Source, position: int) -> str | InlineSource | InlineTable:
    if isinstance(source, pd.DataFrame):
        return InlineTable(f"{PYTHON}table{position}", source)
    if not isinstance(source, rdflib.Graph):
        return fspath(source)
    triples = source
    if isinstance(source, rdflib.ConjunctiveGraph):
        triples = rdflib.Graph()
        triples.addN((*quad[:3], triples) for quad in source.quads())
    return InlineSource(f"{PYTHON}graph", triples.serialize(format="nt", encoding="utf-8"))
