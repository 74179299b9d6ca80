"""Reads the clauses of a line in the light of each other and of the open question."""

from collections.abc import Sequence
from dataclasses import replace

from assistant.language.guards import REACTIONS
from assistant.language.meaning import Said
from assistant.model.acts import Act, Verb
from assistant.model.questions import Asking, Question

_PROPS = frozenset(["check", "insist", "spare", "mention"])
"""Rules that only lend their force to another clause."""
_ANSWERS = frozenset(
    {Verb.EXCLUDE, Verb.INCLUDE, Verb.PLACE, Verb.KEEP, Verb.REVERSE, Verb.REMOVE, Verb.UNSURE}
)
_CORRECTIONS = _ANSWERS | {
    Verb.FORBID,
    Verb.REQUIRE,
    Verb.ORDER,
    Verb.UNDO,
    Verb.REDO,
    Verb.CHOOSE,
    Verb.HYPOTHESIS,
    Verb.DEFAULTS,
}


def combine(said: Sequence[Said], question: Question | None, asks: bool) -> tuple[Act, ...]:
    """`asks` is whether the line has a question mark."""
    settled = [each for one in said if (each := _settle(one, question))]
    rules = {each.rule for each in settled}
    if question and question.kind is Asking.JUDGE and not asks and "check" not in rules:
        settled = [_as_judgement(each, settled, question) for each in settled]
    if "insist" in rules:
        settled = [
            _recast(each, Verb.REQUIRE) if each.rule == "claim" else each for each in settled
        ]
    if "spare" in rules and "approve" in rules and _is(question, Asking.JUDGE):
        return (Act(Verb.KEEP),)
    acts = [each for each in settled if each.rule not in _PROPS]
    if len(acts) > 1 and not _is(question, Asking.PLACE):
        acts = [each for each in acts if each.rule != "bare_place" or each.act.names]
    acts = [each for each in acts if not _is_preamble(each, acts)]
    return _folded([each.act for each in acts])


def _is_bare(said: Said) -> bool:
    return not any(token.values for _, token in said.clause.taken)


def _required(line: Sequence[Said]) -> list[Said]:
    """ "salt causes taste, put that in" asks for the edge, not for a check."""
    if not any(each.rule in ("claim", "require") for each in line):
        return list(line)
    kept = [each for each in line if not (each.rule == "include" and _is_bare(each))]
    return [_recast(each, Verb.REQUIRE) if each.rule == "claim" else each for each in kept]


def _is(question: Question | None, kind: Asking) -> bool:
    return question is not None and question.kind is kind


def _recast(said: Said, verb: Verb) -> Said:
    return replace(said, rule=verb.value, act=replace(said.act, verb=verb))


def _settle(said: Said, question: Question | None) -> Said | None:
    """What "drop it" or "the second" means depends on what was asked."""
    judging = _is(question, Asking.JUDGE)
    about_attributes = _is(question, Asking.CONFIRM) or _is(question, Asking.PLACE)
    match said.rule:
        case "hypothesis" if _is_a_statement(said):
            return replace(said, rule="claim")
        case "unsure" if said.act.names and said.clause.has("UNSURE") and _skips(said):
            return _recast(said, Verb.EXCLUDE)
        case "discard" if len(said.act.names) != 1 and (judging or _is_remove(said, question)):
            return _recast(said, Verb.REMOVE)
        case "retain" if about_attributes or len(said.act.names) == 1:
            return _recast(said, Verb.INCLUDE)
        case "bare_place" if (judging or not question) and not (
            said.act.names or said.clause.has("PUT")
        ):
            return None
        case "choose" if not _is(question, Asking.CLARIFY) and not said.clause.has("OPTION"):
            placing = _is(question, Asking.PLACE) and said.clause.has("NUMBER")
            return _recast(said, Verb.PLACE) if placing else None
    return said


def _is_a_statement(said: Said) -> bool:
    """The "is" of "it is salt that causes taste" asks nothing."""
    before = [piece for piece in said.clause.passed if piece.end == said.clause.opening]
    return said.clause.has("IS") and any("PRONOUN" in piece.kinds for piece in before)


def _skips(said: Said) -> bool:
    return any("DROP" in token.kinds for token in said.clause.tokens("UNSURE"))


def _is_remove(said: Said, question: Question | None) -> bool:
    return question is None and said.clause.has("REMOVE")


def _as_judgement(said: Said, line: Sequence[Said], question: Question) -> Said:
    """Under a question about an edge, "salt causes taste" may say which way it should point."""
    verbs = {each.act.verb for each in line if not each.act.causes and each.rule != "spare"}
    arc = said.act.causes + said.act.effects
    if said.rule == "denial" and Verb.REMOVE in verbs:
        return replace(said, rule="remove", act=Act(Verb.REMOVE, names=arc))
    if said.rule not in ("claim", "order") or len(arc) != 2:
        return said
    if Verb.REVERSE in verbs:
        return _recast(said, Verb.REVERSE)
    if said.rule == "order" or Verb.REQUIRE in verbs:
        return said
    if arc == question.names[::-1] or (Verb.NO in verbs and arc != question.names):
        return _recast(said, Verb.REVERSE)
    if arc == question.names or verbs & {Verb.KEEP, Verb.YES}:
        return _recast(said, Verb.KEEP)
    return said


def _is_preamble(said: Said, line: Sequence[Said]) -> bool:
    """The "no" of "no, the other way round" is not an answer of its own."""
    if said.rule not in REACTIONS:
        return False
    others = [each for each in line if each.rule not in REACTIONS]
    if not others:
        return said is not max(line, key=_weight)
    if said.rule == "acknowledge" or (
        said.rule == "approve" and said.clause.end - said.clause.start == 1
    ):
        return True
    return any(each.act.verb in _CORRECTIONS for each in others)


def _weight(reaction: Said) -> int:
    """Of "yeah, no" and "okay, not sure", the part that holds back is what is meant."""
    return [Verb.YES, Verb.NO, Verb.UNSURE].index(reaction.act.verb)


def _folded(acts: Sequence[Act]) -> tuple[Act, ...]:
    """Says each thing once: "wrong way, flip it" is one reversal."""
    kept: list[Act] = []
    for act in acts:
        if act not in kept and not any(_says_less(act, other) for other in acts):
            kept.append(act)
    return tuple(kept)


def _says_less(act: Act, other: Act) -> bool:
    if act.verb is not other.verb or act == other:
        return False
    if act.verb is Verb.PLACE:
        vaguer = not act.role and act.names == other.names
        return bool(other.role) and (vaguer or (act.role is other.role and not act.names))
    return act == Act(act.verb) or (
        bool(other.causes) and act == Act(act.verb, names=other.mentioned)
    )
