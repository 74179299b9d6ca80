"""What the expert meant by a sentence."""

from dataclasses import dataclass
from enum import StrEnum

from assistant.model.schema import Role


class Verb(StrEnum):
    """The comments name the fields of an Act that each verb uses; brackets mark optional ones."""

    HYPOTHESIS = "hypothesis"  # causes, effects
    EXPLORE = "explore"  # "find all causal relations"

    YES = "yes"
    NO = "no"
    UNSURE = "unsure"
    CHOOSE = "choose"  # numbers: which of the readings on offer, from 1
    DEFAULTS = "defaults"
    ASK_LESS = "ask_less"  # "only ask what matters"
    ASK_ALL = "ask_all"

    EXCLUDE = "exclude"  # [names]
    INCLUDE = "include"  # [names]
    PLACE = "place"  # role and/or text (a step's name) or numbers (a class, from 1), [names]
    ORDER = "order"  # causes come before effects
    FORBID = "forbid"  # causes, effects
    REQUIRE = "require"  # causes, effects
    KEEP = "keep"  # [causes, effects] or [names]
    REVERSE = "reverse"  # [causes, effects: the direction wanted] or [names]
    REMOVE = "remove"  # [names: the two ends] or [causes, effects]
    RANDOMISED = "randomised"  # names
    CONFOUNDED = "confounded"  # [names]: they share a hidden cause

    UNIT = "unit"  # names: one, or a pair of keys
    FILTER = "filter"  # [names: none means the unit's date], text (< <= > >= = != between), values
    MISSING = "missing"  # [names: none means all], values
    RETYPE = "retype"  # names, text ("number" or "category")
    CUT = "cut"  # names, numbers
    RENAME = "rename"  # names, text
    AGGREGATE = "aggregate"  # names, text (mean median sum min max count mode has), [values]
    THRESHOLD = "threshold"  # numbers: how alike a typed name must be, from 0 to 1

    WHY = "why"  # [causes, effects] or [names]; text: "", "sure" or "absent"
    EFFECT = "effect"  # [causes, effects], [values: to, or from and to]
    CAUSES_OF = "causes_of"  # names
    EFFECTS_OF = "effects_of"  # names
    OPTIMISE = "optimise"  # names, text ("high" or "low") or values (a level)
    EXPERIMENT = "experiment"
    SHOW = "show"  # [names] or [text: attributes graph classes verdict decisions overview aside]
    QUERY = "query"  # names
    HELP = "help"  # [text: the term asked about, or "this" for the one on screen]

    UNDO = "undo"
    REDO = "redo"
    FORGET = "forget"  # names: withdraws what the expert said about them
    RESUME = "resume"
    EXPORT = "export"  # [text: the file]
    SAVE = "save"  # text: another file for the transcript
    QUIT = "quit"


EDITS = frozenset(
    {Verb.UNIT, Verb.FILTER, Verb.MISSING, Verb.RETYPE, Verb.CUT, Verb.RENAME, Verb.AGGREGATE}
)
"""The verbs that change how the graph is read into a table."""


@dataclass(frozen=True)
class Act:
    """Names are those of entities. One that matches none stays as it was typed."""

    verb: Verb
    causes: tuple[str, ...] = ()
    effects: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    role: Role | None = None
    text: str = ""
    numbers: tuple[float, ...] = ()
    values: tuple[str, ...] = ()
    """Values of an attribute as typed: "240", "rye", "1990"."""

    @property
    def mentioned(self) -> tuple[str, ...]:
        return self.causes + self.effects + self.names


@dataclass(frozen=True)
class Reading:
    """What a line was taken to mean. Chatter, and a line that was not understood, have no acts."""

    acts: tuple[Act, ...] = ()
    options: tuple[tuple[Act, ...], ...] = ()
    """The nearest readings, where none is sure enough to act on."""
    unknown: tuple[str, ...] = ()
    """Names that match nothing in the knowledge base."""
    too_long: bool = False
