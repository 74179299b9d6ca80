"""What the expert meant by a sentence."""

from dataclasses import dataclass
from enum import StrEnum, auto

from assistant.model.formula import Formula
from assistant.model.questions import Asking
from assistant.model.replies.remarks import Aggregate
from assistant.model.schema import Role
from assistant.model.table import Scale


class Verb(StrEnum):
    """The comments name the fields of an Act that each verb uses; brackets mark optional ones."""

    HYPOTHESIS = "hypothesis"  # causes, effects, [lag], [values: two levels to compare]
    EXPLORE = "explore"  # "find all causal relations"

    YES = "yes"  # once recorded: names, question
    NO = "no"
    UNSURE = "unsure"
    CHOOSE = "choose"  # numbers: which of the readings on offer, from 1
    DEFAULTS = "defaults"
    ASK_LESS = "ask_less"  # "only ask what matters"
    ASK_ALL = "ask_all"

    EXCLUDE = "exclude"  # [names], [adjustment: "don't adjust for"]
    INCLUDE = "include"  # [names], [adjustment: "adjust for"]
    ONLY = "only"  # names: every other attribute is left out
    PLACE = "place"  # role and/or step or numbers (a class, from 1), [names]
    ORDER = "order"  # causes come before effects
    FORBID = "forbid"  # causes, effects
    REQUIRE = "require"  # causes, effects
    KEEP = "keep"  # [causes, effects] or [names]
    REVERSE = "reverse"  # [causes, effects: the direction wanted] or [names]
    REMOVE = "remove"  # [names: the two ends] or [causes, effects]
    SET = "set"  # names: nothing in the study causes them
    RANDOMISED = "randomised"  # names
    CONFOUNDED = "confounded"  # [names]: they share a hidden cause
    SELECTED = "selected"  # names: cases were selected on them

    READ = "read"  # file, [values: the heading of the column to join on]
    UNIT = "unit"  # names: one, or a pair of keys
    GROUP = "group"  # names: rows with the same value are not independent
    FILTER = "filter"  # [names: none means the unit's date], comparison, values
    MISSING = "missing"  # [names: none means all], values, [gaps]
    RETYPE = "retype"  # names, treat_as, [values: the levels, lowest first]
    CUT = "cut"  # names, numbers
    RENAME = "rename"  # names, new_name
    AGGREGATE = "aggregate"  # names, aggregate, [values]
    DEFINE = "define"  # new_name, formula, names: the formula's inputs
    RESCALE = "rescale"  # names, scale or measure
    THRESHOLD = "threshold"  # numbers: how alike a typed name must be, from 0 to 1

    WHY = "why"  # [causes, effects] or [names], [doubt]
    EFFECT = "effect"  # [causes, effects], [values: to, or from and to], [contrast], [statistic]
    SUBGROUPS = "subgroups"  # names, [causes, effects]
    MEDIATION = "mediation"  # [names: none means the graph's mediators], [causes, effects]
    CURVE = "curve"  # [causes, effects]
    CHECKS = "checks"  # [causes, effects]
    METHODS = "methods"  # [adjustment: "what did you adjust for?"]
    CAUSES_OF = "causes_of"  # names
    EFFECTS_OF = "effects_of"  # names
    OPTIMISE = "optimise"  # names, goal or values (a level)
    EXPERIMENT = "experiment"
    SHOW = "show"  # [names] or [panel]
    QUERY = "query"  # names
    HELP = "help"  # [term: the one asked about, or "this" for the one on screen]

    UNDO = "undo"
    REDO = "redo"
    FORGET = "forget"  # names: withdraws what the expert said about them
    RESUME = "resume"
    EXPORT = "export"  # [file]
    SAVE = "save"  # file: another one for the transcript
    QUIT = "quit"


EDITS = frozenset(
    {Verb.READ, Verb.UNIT, Verb.GROUP, Verb.FILTER, Verb.MISSING, Verb.RETYPE, Verb.CUT}
    | {Verb.RENAME, Verb.AGGREGATE, Verb.DEFINE, Verb.RESCALE}
)
"""The verbs that change how the sources are read into a table."""

ANALYSES = frozenset({Verb.SUBGROUPS, Verb.MEDIATION, Verb.CURVE, Verb.CHECKS, Verb.METHODS})
"""The verbs that take a finding further. Their answers go into the report."""


class Comparison(StrEnum):
    """Which rows a filter keeps. The last four go by rank, and their value is a count of rows."""

    BELOW = "<"
    AT_MOST = "<="
    ABOVE = ">"
    AT_LEAST = ">="
    EQUAL = "="
    UNEQUAL = "!="
    BETWEEN = "between"
    OUTSIDE = "outside"
    HIGHEST = "highest"
    LOWEST = "lowest"
    NOT_HIGHEST = "not highest"
    NOT_LOWEST = "not lowest"


class Treatment(StrEnum):
    """What an attribute's values are to be read as."""

    NUMBER = "number"
    CATEGORY = "category"
    ORDERED = "ordered"
    DECIMAL_POINT = "decimal point"
    DECIMAL_COMMA = "decimal comma"
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"


class GapRule(StrEnum):
    REAL = auto()
    """The values are measurements, though they look like gaps."""
    LEVEL = auto()
    """A gap is a level of its own."""


class Doubt(StrEnum):
    SURE = auto()
    """How sure are you?"""
    ABSENT = auto()
    """Why is there no link?"""
    ROWS = auto()
    """Why these rows?"""


class Goal(StrEnum):
    HIGH = auto()
    LOW = auto()


class Panel(StrEnum):
    ATTRIBUTES = auto()
    GRAPH = auto()
    CLASSES = auto()
    VERDICT = auto()
    DECISIONS = auto()
    OVERVIEW = auto()
    ASIDE = auto()


class Change(StrEnum):
    """A contrast that names no values."""

    DOUBLING = auto()
    PER_UNIT = auto()
    EVERY_LEVEL = auto()


class Statistic(StrEnum):
    RISK_RATIO = auto()
    ODDS_RATIO = auto()
    P_VALUE = auto()


class TimeUnit(StrEnum):
    STEP = auto()
    SECOND = auto()
    MINUTE = auto()
    HOUR = auto()
    DAY = auto()
    WEEK = auto()
    MONTH = auto()
    YEAR = auto()


@dataclass(frozen=True)
class Lag:
    amount: float
    unit: TimeUnit

    def __str__(self) -> str:
        return f"{self.amount:g} {self.unit}{'s' * (self.amount != 1)}"


@dataclass(frozen=True)
class Act:
    """Names are those of entities. One that matches none stays as it was typed."""

    verb: Verb
    causes: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    role: Role | None = None
    numbers: tuple[float, ...] = ()
    values: tuple[str, ...] = ()
    """Values of an attribute as typed: "240", "rye", "1990"."""

    question: Asking | None = None
    """The kind of question that a recorded answer was given to."""
    step: str = ""
    file: str = ""
    new_name: str = ""
    term: str = ""
    comparison: Comparison | None = None
    treat_as: Treatment | None = None
    gaps: GapRule | None = None
    aggregate: Aggregate | None = None
    formula: Formula | None = None
    scale: Scale | None = None
    measure: str = ""
    """A unit of measure, as typed."""
    adjustment: bool = False
    """The act is about what an estimate adjusts for, not about what is in the study."""
    in_report: bool = False
    """A question whose answer goes into the report, and which can so be undone."""
    lag: Lag | None = None
    contrast: Change | None = None
    statistic: Statistic | None = None
    doubt: Doubt | None = None
    goal: Goal | None = None
    panel: Panel | None = None

    @property
    def mentioned(self) -> tuple[str, ...]:
        return self.causes + self.effects + self.names


@dataclass(frozen=True)
class Reading:
    """What a line was taken to mean. Chatter, and a line that was not understood, have no acts."""

    acts: tuple[Act, ...] = ()
    options: tuple[tuple[Act, ...], ...] = ()
    """The nearest readings, the likeliest first, where none is sure enough to act on."""
    unknown: tuple[str, ...] = ()
    """Names that match nothing in the knowledge base."""
    too_long: bool = False
    guessed: bool = False
    """The learned model, not the grammar, gave the reading, so its plain sentence is shown."""
