"""The replies of the dialogue itself. Other layers define the replies about their own work."""

from dataclasses import dataclass
from enum import Enum, auto

from assistant.model.acts import Act
from assistant.model.graph import Edge, EssentialGraph
from assistant.model.questions import Question
from assistant.model.replies.reply import Reply
from assistant.model.schema import Schema, SchemaClass
from assistant.model.study import Study
from assistant.model.survey import Attribute, Survey
from assistant.model.table import Column


class Topic(Enum):
    """Things that can be said with no more than some names and a text."""

    NOT_UNDERSTOOD = auto()
    TOO_LONG = auto()
    NOTHING_ASKED = auto()
    NO_EDGE_IN_QUESTION = auto()
    NO_SUCH_EDGE = auto()
    NO_SUCH_OPTION = auto()
    NO_SUCH_CLASS = auto()
    NEEDS_NAMES = auto()
    SAME_ON_BOTH_SIDES = auto()
    OUT_OF_REACH = auto()
    NARROWED = auto()
    KEPT_FOR_THE_QUESTION = auto()
    ANY_FIXED = auto()
    VERDICT_STANDS = auto()
    RESTS_ON_FILES = auto()
    NEAR_NAMES = auto()
    NOTHING_TO_UNDO = auto()
    NOTHING_TO_REDO = auto()
    NOTHING_TO_FORGET = auto()
    NO_HYPOTHESIS = auto()
    BAD_THRESHOLD = auto()
    BROUGHT_BACK = auto()
    BORROWED = auto()
    EXCLUDED = auto()
    UNCONNECTED = auto()
    AGAINST_TIME = auto()
    AGAINST_DIRECTION = auto()
    AGAINST_LINK = auto()
    UNBACKED = auto()
    DATA_OVERRULED = auto()
    ASK_LESS_OFFER = auto()
    WHY_MATCHED = auto()
    WHY_PROPOSED = auto()
    EXPORTED = auto()
    FAILED = auto()
    CANCELLED = auto()
    INTERRUPTED = auto()
    CRASHED = auto()
    WHAT_NEXT = auto()
    LEFT_AS_IT_WAS = auto()
    SAVED = auto()
    NOT_SAVED = auto()
    IN_USE = auto()
    SOURCE_CHANGED = auto()
    SOURCE_MOVED = auto()
    RESUMABLE = auto()
    NOTHING_TO_RESUME = auto()
    RESUMED = auto()
    REPLAY_SAME = auto()
    REPLAY_DIFFERS = auto()
    REPLAY_UPDATED = auto()
    RECORDED = auto()


@dataclass(frozen=True)
class Notice(Reply):
    topic: Topic
    names: tuple[str, ...] = ()
    text: str = ""


@dataclass(frozen=True)
class Echo(Reply):
    """What was done, each act naming its subject."""

    acts: tuple[Act, ...]
    undone: bool = False


@dataclass(frozen=True)
class Said:
    act: Act
    source: str = ""
    """The findings file that it came from; empty for this chat."""


@dataclass(frozen=True)
class TakenAs(Reply):
    """The plain sentences for a line that the grammar alone could not read."""

    acts: tuple[Act, ...]


@dataclass(frozen=True)
class Contradicts(Reply):
    earlier: tuple[Said, ...]


@dataclass(frozen=True)
class Refusal(Reply):
    reason: Reply


@dataclass(frozen=True)
class Inherited(Reply):
    files: tuple[str, ...]
    statements: int
    unmatched: int


@dataclass(frozen=True)
class Unfit(Reply):
    """Decisions that do not apply to the data as they now are."""

    acts: tuple[Act, ...]


@dataclass(frozen=True)
class UnknownName(Reply):
    name: str
    near: tuple[str, ...]


@dataclass(frozen=True)
class SetAside(Reply):
    attributes: tuple[Attribute, ...]
    in_full: bool = False


@dataclass(frozen=True)
class Profile(Reply):
    attribute: Attribute
    column: Column | None
    units: int
    in_full: bool = False


@dataclass(frozen=True)
class Inventory(Reply):
    survey: Survey
    excluded: frozenset[str]


@dataclass(frozen=True)
class UnitChosen(Reply):
    survey: Survey


@dataclass(frozen=True)
class Query(Reply):
    sparql: str


@dataclass(frozen=True)
class Matched(Reply):
    """What each name of the hypothesis stands for, and how many units connect them."""

    meanings: tuple[tuple[str, tuple[str, ...]], ...]
    connected: int
    unit: str


@dataclass(frozen=True)
class Enriching(Reply):
    count: int
    steps: tuple[str, ...]


@dataclass(frozen=True)
class Learned(Reply):
    attributes: int
    edges: int


@dataclass(frozen=True)
class Move:
    name: str
    into: SchemaClass
    class_is_new: bool


@dataclass(frozen=True)
class Changes(Reply):
    """What else came of an answer."""

    moves: tuple[Move, ...]
    added: tuple[Edge, ...]
    lost: tuple[Edge, ...]
    turned: tuple[Edge, ...]
    settled: tuple[Edge, ...]
    opened: tuple[Edge, ...]


@dataclass(frozen=True)
class Stack(Reply):
    schema: Schema


@dataclass(frozen=True)
class Links(Reply):
    graph: EssentialGraph
    around: tuple[str, ...] = ()


@dataclass(frozen=True)
class Decided(Reply):
    acts: tuple[Act, ...]


@dataclass(frozen=True)
class Prompt(Reply):
    question: Question
    left: int
    suggestion: SchemaClass | None = None
    edge: Edge | None = None
    reasons: tuple[str, ...] = ()
    """Why each of the question's names looks fixed from the start."""


@dataclass(frozen=True)
class Choice(Reply):
    """Numbered readings to choose from."""

    options: tuple[tuple[Said, ...], ...]
    preamble: Reply | None = None
    """Why there is a choice, if not because of the line that was typed."""


@dataclass(frozen=True)
class UndecidedJoin(Reply):
    """A table that stays unjoined until the expert says which column names the cases."""

    table: str
    other: str
    headings: tuple[str, ...]


@dataclass(frozen=True)
class ClassWanted(Reply):
    """An endpoint is too large to survey, so the expert is asked for the class of the cases."""

    classes: tuple[tuple[str, int | None], ...]
    trouble: str = ""


@dataclass(frozen=True)
class Overwrite(Reply):
    path: str


@dataclass(frozen=True)
class Conclusion(Reply):
    study: Study
    provisional: bool = False


@dataclass(frozen=True)
class Summary(Reply):
    """A whole study, for someone who has not seen the chat."""

    study: Study


@dataclass(frozen=True)
class Help(Reply):
    question: Question | None
    has_study: bool
    term: str = ""
