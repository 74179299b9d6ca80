"""Turns one clause into the act that it would be on its own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

from rapidfuzz import fuzz

from assistant.language.lexing.tokens import Lattice, Token
from assistant.language.parsing.clause_search import Clause
from assistant.model.acts import (
    Act,
    Change,
    Comparison,
    Doubt,
    GapRule,
    Goal,
    Lag,
    Panel,
    Statistic,
    TimeUnit,
    Treatment,
    Verb,
)
from assistant.model.formula import inputs_of
from assistant.model.replies.remarks import Aggregate
from assistant.model.schema import Role
from assistant.model.table import Scale
from assistant.text.numbers import read_number

_VERBS = {verb.value: verb for verb in Verb} | {
    "claim": Verb.HYPOTHESIS,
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
    "adjust": Verb.INCLUDE,
    "unadjust": Verb.EXCLUDE,
    "exchange": Verb.INCLUDE,
    "bare_place": Verb.PLACE,
    "turn": Verb.REVERSE,
    "mention": Verb.SHOW,
}

# For each verb, the fields that a terminal decides. The first terminal that the clause has wins.
_CHOICES: dict[Verb, dict[str, dict[str, Any]]] = {
    Verb.FILTER: {"comparison": {
        "ABOVE": Comparison.ABOVE, "BELOW": Comparison.BELOW, "AT_LEAST": Comparison.AT_LEAST,
        "AT_MOST": Comparison.AT_MOST, "OR_MORE": Comparison.AT_LEAST,
        "OR_LESS": Comparison.AT_MOST, "BETWEEN": Comparison.BETWEEN, "FROM": Comparison.BETWEEN,
        "OUTSIDE": Comparison.OUTSIDE, "MAX": Comparison.HIGHEST, "MIN": Comparison.LOWEST,
        "UNEQUAL": Comparison.UNEQUAL, "VALUE": Comparison.EQUAL, "LEVEL": Comparison.EQUAL,
        "DATED": Comparison.EQUAL,
    }},
    Verb.MISSING: {"gaps": {"ARE_REAL": GapRule.REAL, "AS_A_LEVEL": GapRule.LEVEL}},
    Verb.RETYPE: {"treat_as": {
        "A_CATEGORY": Treatment.CATEGORY, "A_NUMBER": Treatment.NUMBER, **Treatment.__members__,
    }},
    Verb.AGGREGATE: {"aggregate": {
        **Aggregate.__members__, "COUNT_THE": Aggregate.COUNT, "SUM_THE": Aggregate.SUM,
    }},
    Verb.RESCALE: {"scale": {"LOG_OF": Scale.LOG, "LOG_SCALE": Scale.LOG, "RAW_SCALE": Scale.RAW}},
    Verb.INCLUDE: {"adjustment": dict.fromkeys(("ADJUST_FOR", "HELD", "AS_A_COVARIATE"), True)},
    Verb.EXCLUDE: {"adjustment": {"ADJUST_FOR": True}},
    Verb.METHODS: {"adjustment": {"WHAT_WAS_ADJUSTED": True}},
    Verb.WHY: {"doubt": {
        "HOW_SURE": Doubt.SURE, "NOT": Doubt.ABSENT,
        "THESE_ROWS": Doubt.ROWS,
    }},
    Verb.EFFECT: {"contrast": {**Change.__members__}, "statistic": {**Statistic.__members__}},
    Verb.OPTIMISE: {"goal": {**Goal.__members__, "MAXIMISE": Goal.HIGH, "MINIMISE": Goal.LOW}},
    Verb.SHOW: {"panel": {**Panel.__members__, "SET_ASIDE": Panel.ASIDE}},
    Verb.HELP: {"term": {"MEANING": "this"}},
}  # fmt: skip
_TEXT_FIELDS = {
    **dict.fromkeys((Verb.EXPORT, Verb.SAVE, Verb.READ), "file"),
    **dict.fromkeys((Verb.RENAME, Verb.DEFINE), "new_name"),
    Verb.PLACE: "step",
    Verb.HELP: "term",
    Verb.RESCALE: "measure",
}
_OPPOSITES = (
    (Comparison.ABOVE, Comparison.AT_MOST),
    (Comparison.BELOW, Comparison.AT_LEAST),
    (Comparison.EQUAL, Comparison.UNEQUAL),
    (Comparison.BETWEEN, Comparison.OUTSIDE),
    (Comparison.HIGHEST, Comparison.NOT_HIGHEST),
    (Comparison.LOWEST, Comparison.NOT_LOWEST),
)
OPPOSITE = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}
_SUFFIXES = {
    "markdown": "md", "graphviz": "dot", "turtle": "ttl", "rdf": "ttl", "spreadsheet": "csv",
    "web": "html",
}  # fmt: skip
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_EARLY, _LATE = ("EXPLAINING", "FIRST", "EARLIER"), ("CONSEQUENCE", "LAST", "LATER")


@dataclass(frozen=True)
class ClauseAct:
    rule: str
    act: Act
    clause: Clause


def meaning(
    clause: Clause, lattice: Lattice, resolve: Callable[[Token], tuple[str, ...]]
) -> ClauseAct | None:
    """`resolve` gives the names that a token stands for. None if the clause makes no sense."""
    assert clause.rule is not None

    def named(terminal: str) -> tuple[str, ...]:
        return tuple({name: None for token in clause.tokens(terminal) for name in resolve(token)})

    verb = _VERBS[clause.rule]
    fields = {
        field: value
        for field, choices in _CHOICES.get(verb, {}).items()
        for terminal, value in reversed(choices.items())
        if clause.has(terminal)
    }
    typed = [token.values[0] for token in clause.tokens("TEXT", "QUOTED", "FILE", "STEP")]
    numbers = [read_number(token.values[0]) for token in clause.tokens("NUMBER")]
    numbers += [_ordinal(lattice.words[token.start].text) for token in clause.tokens("ORDINAL")]
    if None in numbers:
        return None
    act = Act(
        verb,
        named("CAUSE"),
        named("EFFECT"),
        named("NAME") or named("MENTIONED") or named("OTHER_UNIT"),
        numbers=tuple(each for each in numbers if each is not None),
        values=tuple(
            token.values[0] for token in clause.tokens("VALUE", "FIGURE", "BOUND", "LEVEL")
        ),
    )
    if typed and verb in _TEXT_FIELDS:
        fields[_TEXT_FIELDS[verb]] = typed[0]
    act = replace(act, **fields)
    finished = _FINISHERS.get(verb, lambda act, *_: act)(act, clause, lattice)
    return ClauseAct(clause.rule, finished, clause) if finished else None


def unchained(said: ClauseAct, resolve: Callable[[Token], tuple[str, ...]]) -> list[ClauseAct]:
    """The acts of a clause that holds several: "a, then b, then c", "swap a for b"."""
    if said.rule == "exchange":
        sides = {Verb.EXCLUDE: said.act.causes, Verb.INCLUDE: said.act.effects}
        return [replace(said, act=Act(verb, names=names)) for verb, names in sides.items()]
    if said.rule == "hypothesis":
        return [replace(said, act=act) for act in _with_its_manner(said.act, said.clause)]
    if said.rule != "order" or not said.act.names:
        return [said]
    links: list[tuple[str, ...]] = [()]
    for terminal, token in said.clause.taken:
        if terminal in ("CAUSE", "EFFECT", "NAME"):
            links[-1] += resolve(token)
        elif terminal != "JOIN" and links[-1]:
            links.append(())
    return [replace(said, act=Act(Verb.ORDER, *pair)) for pair in pairwise(links)]


def _with_its_manner(act: Act, clause: Clause) -> list[Act]:
    bare = replace(act, names=())
    if clause.has("GIVEN"):
        return [bare, Act(Verb.INCLUDE, names=act.names, adjustment=True)]
    if clause.has("SEPARATELY", "BY_ITSELF"):
        return [bare, Act(Verb.SUBGROUPS, names=act.names)]
    logs = Act(Verb.RESCALE, names=bare.mentioned, scale=Scale.LOG)
    return [logs, bare] if clause.has("LOG_SCALES") else [bare]


def _ordinal(word: str) -> float:
    if word[0].isdigit():
        return float(word[0])
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else 1 + (word == "latter")


def _hypothesis(act: Act, clause: Clause, lattice: Lattice) -> Act | None:
    repeated = clause.tokens("NAME", "BYSTANDER")[-2:]  # "station by station"
    if clause.has("BY_ITSELF") and repeated[0].values != repeated[1].values:
        return None
    for token in clause.tokens("TIME_UNIT"):
        unit = max(TimeUnit, key=partial(fuzz.ratio, lattice.spoken(token)))  # it may be misspelt
        act = replace(act, numbers=(), lag=Lag(act.numbers[0] if act.numbers else 1, unit))
    return _between_two(act)


def _between_two(act: Act, *_: object) -> Act | None:
    return None if act.causes and act.causes == act.effects else act


def _place(act: Act, clause: Clause, _: Lattice) -> Act:
    role = Role.EXPLAINING if clause.has(*_EARLY) else Role.CONSEQUENCE
    return replace(act, role=role if clause.has(*_EARLY, *_LATE) else None)


def _reverse(act: Act, clause: Clause, _: Lattice) -> Act:
    return replace(act, causes=act.effects, effects=act.causes) if clause.rule == "turn" else act


def _remove(act: Act, clause: Clause, _: Lattice) -> Act:
    return act if clause.has("POINTING") else Act(act.verb, names=act.mentioned)


def _filter(act: Act, clause: Clause, _: Lattice) -> Act | None:
    if owners := {level.values[1] for level in clause.tokens("LEVEL")}:
        if len(owners) > 1:
            return None
        act = replace(act, names=tuple(owners))
    if any("UNIT_NAME" in token.kinds for token in clause.tokens("NAME")):
        act = replace(act, names=())
    if act.numbers:  # a count of rows
        act = replace(act, numbers=(), values=(f"{act.numbers[0]:g}",))
    assert act.comparison
    return replace(act, comparison=OPPOSITE[act.comparison]) if clause.has("DROP") else act


def _define(act: Act, clause: Clause, _: Lattice) -> Act:
    formula = clause.tokens("FORMULA")[0].formula
    assert formula is not None
    return replace(act, formula=formula, names=inputs_of(formula))


def _read(act: Act, clause: Clause, _: Lattice) -> Act:
    return replace(act, values=tuple(token.values[0] for token in clause.tokens("TEXT")))


def _help(act: Act, clause: Clause, lattice: Lattice) -> Act:
    terms = clause.tokens("TERM")
    return replace(act, term=lattice.spoken(terms[0])) if terms else act


def _export(act: Act, clause: Clause, lattice: Lattice) -> Act:
    for token in clause.tokens("FORMAT"):
        act = replace(act, file=file_in_format(token, lattice))
    return act


def file_in_format(token: Token, lattice: Lattice) -> str:
    kind = lattice.words[token.start].text
    return f"study.{_SUFFIXES.get(kind, kind)}"


_FINISHERS: dict[Verb, Callable[[Act, Clause, Lattice], Act | None]] = {
    Verb.HYPOTHESIS: _hypothesis,
    Verb.EFFECT: _between_two,
    Verb.PLACE: _place,
    Verb.REVERSE: _reverse,
    Verb.REMOVE: _remove,
    Verb.FILTER: _filter,
    Verb.DEFINE: _define,
    Verb.READ: _read,
    Verb.HELP: _help,
    Verb.EXPORT: _export,
}
