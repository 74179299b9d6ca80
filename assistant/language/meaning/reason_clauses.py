"""Tells a clause that only gives a reason from one that asks for something."""

from assistant.language.meaning.clause_meaning import ClauseAct
from assistant.language.meaning.rule_families import JUDGEMENTS, REACTIONS
from assistant.model.acts import Verb
from assistant.model.questions import Asking

_ABOUT_ATTRIBUTES = frozenset({Verb.INCLUDE, Verb.EXCLUDE, Verb.PLACE})


def without_reasons(line: list[ClauseAct], kind: Asking | None) -> list[ClauseAct]:
    line = [
        said
        for said in line
        if not any(_explains(said, other, kind) for other in line if other is not said)
    ]
    if any(each.rule in ("yes", "approve") for each in line):
        line = [each for each in line if not _only_agrees(each, kind)]
    if all(_is_a_reason(each, kind) or each.rule in REACTIONS for each in line):
        return line
    return [each for each in line if not _is_a_reason(each, kind)]


def _only_agrees(said: ClauseAct, kind: Asking | None) -> bool:
    """The second half of "yes, keep it" or "yes, it matters", said of an attribute."""
    return said.rule == "include" and (_is_a_reason(said, kind) or not said.act.names)


def _is_a_reason(said: ClauseAct, kind: Asking | None) -> bool:
    """Beside an instruction, "it's a cause" or "that's confounding" only says why."""
    terminal, first = said.clause.taken[0]
    if said.rule == "bare_place":
        return kind is not Asking.PLACE and not said.act.names
    return terminal == "NAME" and not first.values and said.rule in ("include", "exclude")


def _explains(said: ClauseAct, other: ClauseAct, kind: Asking | None) -> bool:
    clause = said.clause
    if said.rule == "claim":  # "add age, it affects both", "remove it, both are driven by age"
        pronoun = any(not token.values for token in clause.tokens("CAUSE", "EFFECT"))
        if other.act.verb is Verb.REMOVE:
            return kind is Asking.JUDGE and pronoun
        shared = pronoun or not set(said.act.mentioned).isdisjoint(other.act.names)
        return kind is not None and shared and other.act.verb in _ABOUT_ATTRIBUTES
    if said.rule in ("discard", "include") and not said.act.names:  # "scrap that, undo"
        return other.clause.start > clause.start and other.rule in ("undo", "redo")
    if said.rule == "bare_place" and clause.has("FIRST", "LAST", "EARLIER", "LATER"):
        return kind is not Asking.PLACE and other.rule not in REACTIONS  # "flip it, it comes later"
    if said.rule == "quit":  # "stop, go back"
        return other.clause.start > clause.start and "HALT" in clause.taken[0].token.kinds
    if clause.taken[0].terminal != "NAME" or other.rule in REACTIONS:
        return False
    same = set(said.act.names) <= set(other.act.mentioned)
    if clause.has("WRONG"):  # "salt is on the wrong side, it's a cause"
        return same and other.act.verb is Verb.PLACE
    if clause.has("FIRST", "LAST"):  # "taste is last, it comes after salt"
        return (same and other.rule == "order") or other.rule in JUDGEMENTS
    return False
