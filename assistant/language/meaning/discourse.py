"""Reads the clauses of a line in the light of each other and of the open question."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.language.lexing.tokens import any_of
from assistant.language.meaning.clause_meaning import ClauseAct
from assistant.language.meaning.reason_clauses import without_reasons
from assistant.language.meaning.rule_families import PROPS, REACTIONS
from assistant.model.acts import Act, Panel, Verb
from assistant.model.questions import Asking, Question
from assistant.model.schema import Role

_ASIDE_FROM_THE_QUESTION = frozenset({Verb.EXPORT, Verb.SAVE, Verb.QUIT, Verb.SHOW, Verb.ASK_LESS})
"""A "yes" or "no" beside one of these, or beside an enquiry, is an answer of its own."""
_ANSWERS = frozenset({Verb.YES, Verb.NO, Verb.KEEP, Verb.REVERSE})
_SPARING = frozenset({"yes", "no", "approve"})
_ENQUIRIES = frozenset({Verb.EFFECT, Verb.CAUSES_OF, Verb.EFFECTS_OF, Verb.OPTIMISE})


def combine(said: Sequence[ClauseAct], question: Question | None, asks: bool) -> tuple[Act, ...]:
    """`asks` is whether the line has a question mark."""
    kind = question.kind if question else None
    if asks and len(said) > 1 and _is_a_tag(said[-1]):
        said = said[:-1]
    if len(said) > 1:
        said = [each for each in said if not _means_it_only_alone(each)]
    line = _with_insistence([each for one in said if (each := _settled(one, kind))])
    rules = {each.rule for each in line}
    if "check" in rules:  # "I doubt that salt matters, but let's test it"
        line = [_recast(each, Verb.HYPOTHESIS) if each.rule == "denial" else each for each in line]
    if question and kind is Asking.JUDGE:
        if not asks and "check" not in rules:
            line = [_as_judgement(each, line, question) for each in line]
        if "spare" in rules and rules <= PROPS | REACTIONS:  # "no, don't flip it"
            line = [_recast(each, Verb.KEEP) if each.rule in _SPARING else each for each in line]
    elif "spare" in rules:  # the "no" of "no, don't drop it" answers nothing
        line = [each for each in line if each.rule != "no"]
    line = without_reasons([each for each in line if each.rule not in PROPS], kind)
    if any(each.rule == "unsure" for each in line):
        line = [each for each in line if each.rule != "defaults" or each.clause.has_a_phrase]
    return _folded([each.act for each in line if not _is_preamble(each, line, kind)])


def _is_a_tag(said: ClauseAct) -> bool:
    """The last word of "that's backwards, no?"."""
    return said.rule == "no" and said.clause.end - said.clause.start == 1


def _means_it_only_alone(said: ClauseAct) -> bool:
    return any("ONLY_ALONE" in token.kinds for _, token in said.clause.taken)


def _recast(said: ClauseAct, verb: Verb) -> ClauseAct:
    return replace(said, rule=verb.value, act=replace(said.act, verb=verb))


def _settled(said: ClauseAct, kind: Asking | None) -> ClauseAct | None:
    """What "drop it" or "the second" means depends on what was asked."""
    clause, names = said.clause, said.act.names
    about_attributes = kind in (Asking.CONFIRM, Asking.FIXED, Asking.PLACE)
    match said.rule:
        case "denial" if clause.has("DOUBT") and kind is None:
            return _recast(said, Verb.HYPOTHESIS)
        case "denial" if clause.has("DOUBT"):
            return replace(said, rule="remove", act=Act(Verb.REMOVE, names=said.act.mentioned))
        case "unsure" if names and any("DROP" in each.kinds for each in clause.tokens("UNSURE")):
            return _recast(said, Verb.EXCLUDE)
        case "discard" if kind is Asking.PLACE and "NOT_THERE" in clause.taken[0].token.kinds:
            return _recast(said, Verb.NO)
        case "discard" | "retain" if _is_the_bare_word(said):
            return _recast(said, Verb.REMOVE if said.rule == "discard" else Verb.KEEP)
        case "discard" if len(names) != 1 and kind is Asking.JUDGE:
            return _recast(said, Verb.REMOVE)
        case "exclude" if not names and kind is Asking.JUDGE:
            return _recast(said, Verb.REMOVE)
        case "discard" if not names and not about_attributes:
            return None
        case "remove" if about_attributes and len(names) != 2 and not clause.has("LINK"):
            return _recast(said, Verb.EXCLUDE)
        case "reverse" if about_attributes and not said.act.mentioned and clause.has("BACKWARDS"):
            return None
        case "include" if kind is Asking.CONFIRM and not names and any_of(clause.passed, "THEM"):
            return _recast(said, Verb.YES)
        case "causes_of" if kind is Asking.JUDGE and _names_nothing(said):
            return replace(said, rule="why", act=Act(Verb.WHY))
        case "retain" if kind is Asking.PLACE and not names and any_of(clause.passed, "THERE"):
            return _recast(said, Verb.YES)
        case "retain" if about_attributes or len(names) == 1:
            return _recast(said, Verb.INCLUDE)
        case "bare_place" if not about_attributes and not names:
            plain = len(clause.taken) == clause.end - clause.start or clause.has("PUT")
            return said if plain and not clause.has("FIRST", "LAST", "EARLIER", "LATER") else None
        case "choose" if kind is not Asking.CLARIFY and not clause.has("OPTION"):
            placing = kind is Asking.PLACE and clause.has("NUMBER")
            is_bare = clause.has("NUMBER") and clause.end - clause.start == 1
            return _recast(said, Verb.PLACE) if placing else said if is_bare else None
    return said


def _is_the_bare_word(said: ClauseAct) -> bool:
    """ "keep" and "remove" are answers in their own right, whatever the question."""
    kinds = said.clause.taken[0].token.kinds
    alone = len(said.clause.taken) == 1 and not said.clause.passed and not said.act.names
    return alone and ("KEEP" in kinds or "REMOVE" in kinds)


def _with_insistence(line: list[ClauseAct]) -> list[ClauseAct]:
    """In "salt causes taste, put that in", the edge is wanted, not a check of it."""
    orders = [
        each
        for each in line
        if each.rule == "insist" or (each.rule == "include" and _names_nothing(each))
    ]
    if not orders or not any(each.rule in ("claim", "require") for each in line):
        return line
    rest = [each for each in line if each not in orders]
    return [_recast(each, Verb.REQUIRE) if each.rule == "claim" else each for each in rest]


def _names_nothing(said: ClauseAct) -> bool:
    return not any(token.values for _, token in said.clause.taken)


def _as_judgement(said: ClauseAct, line: Sequence[ClauseAct], question: Question) -> ClauseAct:
    """Under a question about an edge, "salt causes taste" may say which way it should point."""
    verbs = {each.act.verb for each in line if not each.act.causes and each.rule not in PROPS}
    arc = said.act.causes + said.act.effects
    if said.rule == "denial" and Verb.REMOVE in verbs:
        return replace(said, rule="remove", act=Act(Verb.REMOVE, names=arc))
    if said.rule == "place" and _names_an_end(said, question) and len(verbs - _ANSWERS) == 1:
        cause = (said.act.names[0] == question.names[0]) == (said.act.role is Role.EXPLAINING)
        verb = Verb.KEEP if cause else Verb.REVERSE
        return replace(said, rule=verb.value, act=Act(verb))
    if said.rule not in ("claim", "order", "require") or len(arc) != 2:
        return said
    if Verb.REVERSE in verbs:
        return _recast(said, Verb.REVERSE)
    if said.rule != "claim":
        return said
    corrects = Verb.NO in verbs or any(each.rule == "contrast" for each in line)
    if arc == question.names[::-1] or (corrects and arc != question.names):
        return _recast(said, Verb.REVERSE)
    if arc == question.names or verbs & {Verb.KEEP, Verb.YES}:
        return _recast(said, Verb.KEEP)
    return said


def _names_an_end(said: ClauseAct, question: Question) -> bool:
    """As in "taste is the cause here"."""
    one_end = len(said.act.names) == 1 and said.act.names[0] in question.names
    return one_end and said.act.role is not None and not said.clause.has("PUT", "GOES")


def _is_preamble(said: ClauseAct, line: Sequence[ClauseAct], kind: Asking | None) -> bool:
    """The "no" of "no, the other way round" is not an answer of its own."""
    if said.rule not in REACTIONS:
        return False
    others = {each.act.verb for each in line if each.rule not in REACTIONS}
    if not others:
        reassured = line[-1].act.verb is Verb.YES and line[-1].rule != "acknowledge"
        return said is not max(line, key=lambda each: _reluctance(each, reassured))
    one_word = said.clause.end - said.clause.start == 1
    if kind is None or said.rule == "acknowledge" or (said.rule == "approve" and one_word):
        return True
    if (
        said is line[-1]
        and kind is Asking.CONFIRM
        and "PROCEED" in said.clause.taken[0].token.kinds
    ):
        return False
    if said.rule == "yes" and any(each.clause.has("DOES") for each in line):
        return False
    if said.act.verb is Verb.YES and not one_word and others == {Verb.WHY}:
        return False
    return not others <= _ASIDE_FROM_THE_QUESTION | _ENQUIRIES


def _reluctance(reaction: ClauseAct, reassured: bool) -> int:
    """Of "yeah, no" and "okay, not sure", the part that holds back is what is meant.

    But "no, that's fine" ends by reassuring, and agrees.
    """
    if reaction.clause.has("NO") and reaction.clause.end == 1 and reassured:
        return 0
    if any("ONWARD" in token.kinds for _, token in reaction.clause.taken):
        return 0
    return 1 + [Verb.YES, Verb.NO, Verb.UNSURE].index(reaction.act.verb)


def _folded(acts: Sequence[Act]) -> tuple[Act, ...]:
    """Says each thing once: "wrong way, flip it" is one reversal."""
    distinct = dict.fromkeys(acts)
    return tuple(act for act in distinct if not any(_says_less(act, other) for other in distinct))


def _says_less(act: Act, other: Act) -> bool:
    if act == Act(Verb.SHOW, panel=Panel.VERDICT) and other.verb is Verb.DEFAULTS:
        return True
    if act == Act(Verb.WHY) and other.verb is Verb.HELP:
        return True
    if act.verb is Verb.REMOVE and other.verb is Verb.FORBID:  # "it can't, so remove the arrow"
        return set(act.mentioned) == set(other.mentioned)
    if act.verb is Verb.KEEP and other.verb is Verb.REQUIRE:
        return act.mentioned == other.mentioned
    if act.verb is not other.verb or act == other:
        return False
    if act.verb is Verb.PLACE and other.role:
        return (
            act.names == other.names if act.role is None else act == Act(act.verb, role=other.role)
        )
    if act.verb is Verb.HELP:
        return act.term in ("", "this") and other.term != ""
    if act.verb is Verb.WHY and act == replace(other, doubt=None):
        return True
    only_names = act == Act(act.verb, names=act.names)
    return only_names and (not act.names or set(act.names) == {*other.causes, *other.effects})
