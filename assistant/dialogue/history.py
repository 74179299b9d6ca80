"""The recorded decisions. The rest of the state is a fold over them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from assistant.model.acts import EDITS, Act, Verb
from assistant.model.survey import Recipe

STATEMENTS = frozenset(
    {
        Verb.PLACE,
        Verb.ORDER,
        Verb.FORBID,
        Verb.REQUIRE,
        Verb.KEEP,
        Verb.REVERSE,
        Verb.REMOVE,
        Verb.SET,
        Verb.RANDOMISED,
        Verb.CONFOUNDED,
        Verb.SELECTED,
    }
)
"""The verbs that give firm knowledge."""

DECISIONS = (
    STATEMENTS
    | EDITS
    | {Verb.HYPOTHESIS, Verb.EXPLORE, Verb.YES, Verb.NO, Verb.UNSURE, Verb.CHOOSE, Verb.FORGET}
    | {Verb.DEFAULTS, Verb.ASK_LESS, Verb.ASK_ALL, Verb.EXCLUDE, Verb.INCLUDE, Verb.THRESHOLD}
    | {Verb.ONLY}
)
"""The verbs that change the study, and so can be undone."""

Decision = tuple[Act, ...]
"""What one line decided. It is undone as a whole."""


@dataclass(frozen=True)
class History:
    done: tuple[Decision, ...] = ()
    undone: tuple[Decision, ...] = ()

    def after(self, line: Iterable[Act]) -> "History":
        """The history once the acts of one line have been carried out."""
        done, undone, same_decision = self.done, self.undone, False
        for act in line:
            if act.verb is Verb.UNDO:
                done, undone, same_decision = done[:-1], undone + done[-1:], False
            elif act.verb is Verb.REDO:
                done, undone, same_decision = done + undone[-1:], undone[:-1], False
            elif act.verb in DECISIONS or act.in_report:
                done = (*done[:-1], (*done[-1], act)) if same_decision else (*done, (act,))
                undone, same_decision = (), True
        return History(done, undone)

    @cached_property
    def acts(self) -> tuple[Act, ...]:
        """In order, with today's names. Edits keep theirs: they are applied in order anyway."""
        acts: list[Act] = []
        renamed: dict[str, str] = {}
        for act in reversed([act for decision in self.done for act in decision]):
            if act.verb is Verb.RENAME:
                renamed.update(dict.fromkeys(act.names, renamed.get(act.new_name, act.new_name)))
            stale = renamed and act.verb not in EDITS
            acts.append(map_names(act, lambda name: (renamed.get(name, name),)) if stale else act)
        return tuple(reversed(acts))

    @cached_property
    def recipe(self) -> Recipe:
        question: tuple[str, ...] = ()
        stated: dict[str, None] = {}
        included: dict[str, None] = {}
        edits, reads = [], []
        for act in self.acts:
            if act.verb is Verb.HYPOTHESIS:
                question = act.mentioned
            elif act.verb is Verb.READ:
                reads.append(act)
            elif act.verb in EDITS:
                edits.append(act)
            elif act.verb in (Verb.INCLUDE, Verb.ONLY):
                included.update(dict.fromkeys(act.names))
            elif act.verb in STATEMENTS and not question:
                stated.update(dict.fromkeys(act.mentioned))
        focus = question or tuple(stated | included)
        return Recipe(focus, (*question, *included), tuple(edits), tuple(reads))


def map_names(act: Act, meaning: Callable[[str], Iterable[str]]) -> Act:
    """The act with each name replaced by those that it means."""

    def mapped(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each for name in names for each in meaning(name)))

    return replace(
        act, causes=mapped(act.causes), effects=mapped(act.effects), names=mapped(act.names)
    )
