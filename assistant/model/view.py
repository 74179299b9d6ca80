"""What a front end shows."""

from dataclasses import dataclass, field
from enum import IntEnum

from assistant.model.acts import Act
from assistant.model.constraints import Arc
from assistant.model.graph import EssentialGraph
from assistant.model.questions import Question
from assistant.model.replies.findings import Verdict
from assistant.model.replies.reply import Line, Reply
from assistant.model.schema import Schema
from assistant.model.study import Hypothesis
from assistant.model.survey import Survey


class Stage(IntEnum):
    """The paper's four steps, and the end."""

    HYPOTHESIS = 1
    IDENTIFY = 2
    ENRICH = 3
    REVIEW = 4
    VERDICT = 5


@dataclass(frozen=True)
class QuickAnswer:
    key: str
    label: str
    sentence: str
    """Pressing the key is the same as typing this."""


@dataclass(frozen=True)
class View:
    stage: Stage = Stage.HYPOTHESIS
    survey: Survey | None = None
    hypothesis: Hypothesis | None = None
    pairs: tuple[Arc, ...] = ()
    schema: Schema = field(default_factory=Schema)
    graph: EssentialGraph | None = None
    question: Question | None = None
    questions_left: int = 0
    options: tuple[tuple[Act, ...], ...] = ()
    """The readings that a clarification offers, the likeliest first."""
    listed: Question | None = None
    """The question that the steps are at, whatever is being clarified."""
    pending: tuple[str, ...] = ()
    """Every attribute that awaits the same kind of question, for answering from a list."""
    verdict: Verdict | None = None
    """Provisional until the last stage; None until the conversation has settled it."""


@dataclass(frozen=True)
class Understood:
    act: Act
    refused: str | None = None


@dataclass(frozen=True)
class Turn:
    typed: str | None
    """None for the opening turn."""
    lines: tuple[Line, ...]
    understood: tuple[Understood, ...] = ()
    finished: bool = False
    """The expert asked to leave."""
    answers: tuple[Line, ...] = ()
    """The lines worth reading even in a script: above all, answers to the expert's questions."""
    facts: tuple[Reply, ...] = ()
    """Those answers before they were put into words."""
    abandoned: bool = False
    """The work was cancelled or failed, and nothing changed."""
