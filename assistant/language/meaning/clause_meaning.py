"""Turns one clause into the act that it would be on its own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

from assistant.language.lexing.tokens import Lattice, Token
from assistant.language.lexing.words import number
from assistant.language.parsing.clause_search import Clause
from assistant.model.act_json import with_text
from assistant.model.acts import Act, Doubt, Panel, Verb
from assistant.model.schema import Role

_VERBS = {verb.value: verb for verb in Verb} | {
    "claim": Verb.HYPOTHESIS,
    "loose_claim": Verb.HYPOTHESIS,
    "check": Verb.HYPOTHESIS,
    "insist": Verb.REQUIRE,
    "contrast": Verb.REVERSE,
    "denial": Verb.FORBID,
    "approve": Verb.YES,
    "acknowledge": Verb.YES,
    "disapprove": Verb.NO,
    "discard": Verb.EXCLUDE,
    "retain": Verb.KEEP,
    "spare": Verb.KEEP,
    "include_only": Verb.INCLUDE,
    "exchange": Verb.INCLUDE,
    "bare_place": Verb.PLACE,
    "turn": Verb.REVERSE,
    "mention": Verb.SHOW,
}

# The terminals that choose an act's text.
_TEXTS = {
    Verb.FILTER: {
        "ABOVE": ">", "BELOW": "<", "AT_LEAST": ">=", "AT_MOST": "<=", "OR_MORE": ">=",
        "OR_LESS": "<=", "BETWEEN": "between", "FROM": "between", "UNEQUAL": "!=", "VALUE": "=",
        "LEVEL": "=",
    },
    Verb.RETYPE: {"A_CATEGORY": "category", "A_NUMBER": "number"},
    Verb.AGGREGATE: {
        "MEAN": "mean", "MEDIAN": "median", "SUM": "sum", "MIN": "min", "MAX": "max",
        "COUNT": "count", "COUNT_THE": "count", "SUM_THE": "sum", "MODE": "mode", "HAS": "has",
    },
    Verb.WHY: {"HOW_SURE": "sure", "NOT": "absent", "UNRELATED": "absent"},
    Verb.OPTIMISE: {"HIGH": "high", "MAXIMISE": "high", "LOW": "low", "MINIMISE": "low"},
    Verb.SHOW: {
        "ATTRIBUTES": "attributes", "GRAPH": "graph", "CLASSES": "classes", "VERDICT": "verdict",
        "DECISIONS": "decisions", "OVERVIEW": "overview", "SET_ASIDE": "aside",
    },
    Verb.HELP: {"PUZZLED": "this", "MEANING": "this"},
}  # fmt: skip
_OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "!="}
_SUFFIXES = {
    "markdown": "md", "graphviz": "dot", "turtle": "ttl", "rdf": "ttl", "spreadsheet": "csv",
    "web": "html",
}  # fmt: skip
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_EARLY, _LATE = ("EXPLAINING", "FIRST", "EARLIER"), ("CONSEQUENCE", "LAST", "LATER")


@dataclass(frozen=True)
class Said:
    rule: str
    act: Act
    clause: Clause


def meaning(
    clause: Clause, lattice: Lattice, resolve: Callable[[Token], tuple[str, ...]]
) -> Said | None:
    """`resolve` gives the names that a token stands for. None if the clause makes no sense."""
    assert clause.rule is not None

    def named(terminal: str) -> tuple[str, ...]:
        return tuple({name: None for token in clause.tokens(terminal) for name in resolve(token)})

    verb = _VERBS[clause.rule]
    texts = [text for terminal, text in _TEXTS.get(verb, {}).items() if clause.has(terminal)]
    typed = [token.values[0] for token in clause.tokens("TEXT", "QUOTED", "FILE", "STEP")]
    numbers = [number(token.values[0]) for token in clause.tokens("NUMBER")]
    numbers += [_ordinal(lattice.words[token.start].text) for token in clause.tokens("ORDINAL")]
    if None in numbers:
        return None
    act = Act(
        verb,
        named("CAUSE"),
        named("EFFECT"),
        named("NAME") or named("MENTIONED"),
        numbers=tuple(each for each in numbers if each is not None),
        values=tuple(token.values[0] for token in clause.tokens("VALUE", "FIGURE", "LEVEL")),
    )
    act = with_text(act, next(iter(typed + texts), ""))
    finished = _FINISHERS.get(verb, lambda act, *_: act)(act, clause, lattice)
    return Said(clause.rule, finished, clause) if finished else None


def unchained(said: Said, resolve: Callable[[Token], tuple[str, ...]]) -> list[Said]:
    """The acts of a clause that holds several: "a, then b, then c", "swap a for b"."""
    if said.rule == "exchange":
        sides = {Verb.EXCLUDE: said.act.causes, Verb.INCLUDE: said.act.effects}
        return [replace(said, act=Act(verb, names=names)) for verb, names in sides.items()]
    if said.rule != "order" or not said.act.names:
        return [said]
    links: list[tuple[str, ...]] = [()]
    for terminal, token in said.clause.taken:
        if terminal in ("CAUSE", "EFFECT", "NAME"):
            links[-1] += resolve(token)
        elif terminal != "JOIN" and links[-1]:
            links.append(())
    return [replace(said, act=Act(Verb.ORDER, *pair)) for pair in pairwise(links)]


def _ordinal(word: str) -> float:
    if word[0].isdigit():
        return float(word[0])
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else 1 + (word == "latter")


def _spoken(token: Token, lattice: Lattice) -> str:
    return " ".join(word.text for word in lattice.words[token.start : token.end])


def _hypothesis(act: Act, clause: Clause, _: Lattice) -> Act | None:
    if clause.has("LINKED") and not act.effects:  # "are salt and taste related?"
        return (
            replace(act, causes=act.causes[:1], effects=act.causes[1:]) if act.causes[1:] else None
        )
    return _between_two(act)


def _between_two(act: Act, *_: object) -> Act | None:
    return None if act.causes and act.causes == act.effects else act


def _effects_of(act: Act, clause: Clause, _: Lattice) -> Act:
    """The last word of "what are salt's causes" looks like a verb, and is none."""
    first, last = clause.taken[0].token, clause.taken[-1].token
    noun = "WHAT_IS" in first.kinds and "ITS_CAUSES" in last.kinds
    return Act(Verb.CAUSES_OF if noun else act.verb, names=act.mentioned)


def _place(act: Act, clause: Clause, _: Lattice) -> Act:
    role = Role.EXPLAINING if clause.has(*_EARLY) else Role.CONSEQUENCE
    return replace(act, role=role if clause.has(*_EARLY, *_LATE) else None)


def _reverse(act: Act, clause: Clause, _: Lattice) -> Act:
    return replace(act, causes=act.effects, effects=act.causes) if clause.rule == "turn" else act


def _remove(act: Act, clause: Clause, _: Lattice) -> Act:
    return act if clause.has("POINTING") else Act(act.verb, names=act.mentioned)


def _filter(act: Act, clause: Clause, _: Lattice) -> Act | None:
    for level in clause.tokens("LEVEL"):
        act = replace(act, names=level.values[1:])
    if any("UNIT_NAME" in token.kinds for token in clause.tokens("NAME")):
        act = replace(act, names=())
    if not clause.has("DROP"):
        return act
    return with_text(act, _OPPOSITE[act.comparison]) if act.comparison in _OPPOSITE else None


def _why(act: Act, clause: Clause, _: Lattice) -> Act:
    about_a_link = act.causes or clause.has("LINK", "IMPACT", "LINKED", "UNRELATED")
    return replace(act, doubt=None) if act.doubt is Doubt.ABSENT and not about_a_link else act


def _show(act: Act, clause: Clause, _: Lattice) -> Act:
    if clause.has("IN_THE_CLASS"):
        return replace(act, panel=Panel.CLASSES)
    return replace(act, panel=None) if act.names and act.panel is not Panel.GRAPH else act


def _help(act: Act, clause: Clause, lattice: Lattice) -> Act:
    terms = clause.tokens("TERM")
    return replace(act, term=_spoken(terms[0], lattice)) if terms else act


def _export(act: Act, clause: Clause, lattice: Lattice) -> Act:
    for token in clause.tokens("FORMAT"):
        kind = lattice.words[token.start].text
        act = replace(act, file=f"study.{_SUFFIXES.get(kind, kind)}")
    return act


_FINISHERS: dict[Verb, Callable[[Act, Clause, Lattice], Act | None]] = {
    Verb.HYPOTHESIS: _hypothesis,
    Verb.EFFECT: _between_two,
    Verb.EFFECTS_OF: _effects_of,
    Verb.PLACE: _place,
    Verb.REVERSE: _reverse,
    Verb.REMOVE: _remove,
    Verb.FILTER: _filter,
    Verb.WHY: _why,
    Verb.SHOW: _show,
    Verb.HELP: _help,
    Verb.EXPORT: _export,
}
