"""From a tagged line to acts: each likely intent, filled with the line's names and values."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from assistant.language.guessing.causal_acts import analyses, arcs, links
from assistant.language.guessing.row_filters import filters
from assistant.language.guessing.tagged_line import (
    DOUBTFUL,
    UNACCOUNTED,
    Proposals,
    TaggedLine,
    names_in,
)
from assistant.language.guessing.tagger import Slot
from assistant.language.lexing.tokens import any_of
from assistant.language.lexing.words import spoken_number
from assistant.language.meaning.clause_meaning import file_in_format
from assistant.language.names.by_meaning import Cues
from assistant.language.names.short_forms import numbers_in
from assistant.language.parsing.formulas import formula_of
from assistant.model.acts import (
    Act,
    Change,
    Comparison,
    Doubt,
    GapRule,
    Goal,
    Panel,
    Treatment,
    Verb,
)
from assistant.model.formula import Formula, Operation, Operator, inputs_of, written
from assistant.model.replies.remarks import Aggregate
from assistant.model.schema import Role
from assistant.model.table import Scale
from assistant.text.numbers import number_text

_MOST_INTENTS = 4
_UNLIKELY = 0.004
_NOT_RANDOM = re.compile(r"(?i)(not|n['’]?t|never) (\w+ )?random")
_BY = re.compile(r"(?i)\b(by|within|per)( each| the)? $")
_OF_WHOLE_COLUMNS = (Verb.EXCLUDE, Verb.INCLUDE, Verb.ONLY)
_DROPPING = (Comparison.UNEQUAL, Comparison.OUTSIDE, Comparison.NOT_HIGHEST, Comparison.NOT_LOWEST)
_ANSWERS = (Verb.YES, Verb.NO, Verb.UNSURE)
_WITHOUT_NAMES = (Verb.EXCLUDE, Verb.INCLUDE, Verb.PLACE)
"""Under a question these need no name, for it is about one."""
_SPECIAL = {
    "adjust": Act(Verb.INCLUDE, adjustment=True),
    "unadjust": Act(Verb.EXCLUDE, adjustment=True),
    "why_rows": Act(Verb.WHY, doubt=Doubt.ROWS),
    "not_missing": Act(Verb.MISSING, gaps=GapRule.REAL),
    "gap_level": Act(Verb.MISSING, gaps=GapRule.LEVEL),
}
"""The intents that are not verbs."""


class Guess(NamedTuple):
    acts: tuple[Act, ...]
    probability: float


def guesses(line: TaggedLine) -> list[Guess]:
    """The likeliest first."""
    if any_of(line.lattice.pieces, "SURVIVAL"):
        return [Guess((Act(Verb.HELP, term="censoring"),), 1)]
    found: dict[tuple[Act, ...], float] = {}
    for intent, likelihood in islice(line.tagging.intents.items(), _MOST_INTENTS):
        if likelihood > _UNLIKELY and intent in _FILLERS:
            for acts, share in _FILLERS[intent](line, intent):
                share *= DOUBTFUL ** (len(line.unread_names(acts)) + _drops_a_lag(line, acts))
                found[acts] = found.get(acts, 0) + likelihood * share
    return sorted(map(Guess._make, found.items()), key=lambda each: -each.probability)


def _drops_a_lag(line: TaggedLine, acts: tuple[Act, ...]) -> bool:
    return bool(line.typed(Slot.LAG)) and not any(act.lag for act in acts)


def intents_of(act: Act) -> set[str]:
    """The model's labels for an act."""
    if act.verb is Verb.FILTER:
        return {"filter_drop"} if act.comparison in _DROPPING else {"filter_keep", "filter_drop"}
    core = Act(act.verb, adjustment=act.adjustment, gaps=act.gaps, doubt=act.doubt)
    return {intent for intent, each in _SPECIAL.items() if each == core} or {act.verb.value}


def _bare(intent: str) -> Act:
    return _SPECIAL.get(intent) or Act(Verb(intent))


def _fixed(line: TaggedLine, intent: str) -> Proposals:
    act, detail = _bare(intent), line.tagging.details.get(intent)
    if act.verb not in _ANSWERS or line.situation.question:
        yield (replace(act, adjustment=detail == "adjustment"),), 1


def _help(line: TaggedLine, _: str) -> Proposals:
    longest = max(
        line.lattice.of_kind("TERM"), key=lambda token: token.end - token.start, default=None
    )
    yield (Act(Verb.HELP, term=line.lattice.spoken(longest) if longest else ""),), 1


def _with_names(line: TaggedLine, intent: str) -> Proposals:
    """An act with the names of the line, or of its levels, or those that "it" stands for."""
    act, mentions = _bare(intent), line.named or line.levels
    # "Drop block 2" is about rows, whatever else it resembles.
    fit = (
        UNACCOUNTED
        if act.verb in _OF_WHOLE_COLUMNS and line.named and line.mentions(Slot.VALUE)
        else 1
    )
    for way, share in line.linked(mentions):
        if way:
            yield (replace(act, names=names_in(way)),), share * fit
    if unread := line.unread_names([]):  # the model may have marked the wrong words
        yield (replace(act, names=tuple(unread)),), DOUBTFUL ** (1 + len(mentions) / 2)
    if mentions:
        return
    last = line.situation.hypothesis
    if act.verb in _WITHOUT_NAMES and line.situation.question and not act.adjustment:
        yield (act,), 1
    elif last and act.verb in (Verb.CAUSES_OF, Verb.OPTIMISE, Verb.CONFOUNDED):
        yield (replace(act, names=last.effects),), DOUBTFUL
    elif last and act.verb in (Verb.EFFECTS_OF, Verb.RANDOMISED, Verb.SET):
        yield (replace(act, names=last.causes),), DOUBTFUL
    elif last and act.verb is Verb.RESCALE:
        yield (replace(act, names=last.mentioned),), DOUBTFUL
    elif line.pointed_at:
        yield (replace(act, names=line.pointed_at),), UNACCOUNTED


def _randomised(line: TaggedLine, intent: str) -> Proposals:
    """The name after "by" is the cluster that was randomised as a whole."""
    if _NOT_RANDOM.search(line.text):
        yield from _with_names(line, Verb.FORGET)
        return
    clusters = [each for each in line.named[1:] if _BY.search(line.text[: each.start])]
    if not clusters:
        yield from _with_names(line, intent)
    for way, share in line.linked(line.named) if clusters else ():
        treated = names_in(tuple(each for each in way if each[0] not in clusters))
        groups = tuple(name for name in names_in(way) if name not in treated)
        acts = (Act(Verb.RANDOMISED, names=treated), Act(Verb.GROUP, names=groups))
        if treated:
            yield acts[: 1 + bool(groups)], share


def _detailed(line: TaggedLine, intent: str) -> Proposals:
    """An act with names, and a field that the line's wording or values decide."""
    detail = line.tagging.details.get(intent, "")
    numbers, last = tuple(line.numbers), line.situation.hypothesis
    levels = tuple(each.text for each in line.levels)
    for (act,), share in _with_names(line, intent):
        match intent:
            case "place":
                yield (replace(act, role=Role(detail)),), share
            case "optimise" if last and act.names == last.causes:  # "which dose is best?"
                attribute = line.lexicon.attribute(act.names[0])
                compared = Act(Verb.EFFECT, contrast=Change.EVERY_LEVEL)
                yield (compared if attribute and attribute.levels else Act(Verb.CURVE),), share
            case "optimise":
                yield (replace(act, names=act.names[:1], goal=Goal(detail)),), share
            case "aggregate":
                yield (replace(act, aggregate=Aggregate(detail)),), share
            case "retype":
                order = levels if detail == Treatment.ORDERED and levels[1:] else ()
                yield (replace(act, treat_as=Treatment(detail), values=order),), share
            case "cut" if numbers:
                yield (replace(act, numbers=numbers),), share
            case "rename" if line.typed(Slot.NEW_NAME):
                yield (
                    (replace(act, names=act.names[:1], new_name=line.typed(Slot.NEW_NAME)),),
                    share,
                )
            case "rescale" if line.typed(Slot.MEASURE):
                yield (replace(act, measure=line.typed(Slot.MEASURE)),), share
            case "rescale" if detail == "root":
                yield (
                    tuple(_definition(line, Operation(Operator.ROOT, (n,))) for n in act.names),
                    share,
                )
            case "rescale" if detail in set(Scale):
                yield (replace(act, scale=Scale(detail)),), share


def _show(line: TaggedLine, intent: str) -> Proposals:
    detail = line.tagging.details[intent]
    if line.named or line.levels:
        panel = Panel.GRAPH if detail == Panel.GRAPH else None
        yield from (
            ((replace(act, panel=panel),), share) for (act,), share in _with_names(line, intent)
        )
    else:
        yield (Act(Verb.SHOW, panel=Panel(detail) if detail in set(Panel) else Panel.OVERVIEW),), 1


def _missing(line: TaggedLine, intent: str) -> Proposals:
    act = _bare(intent)
    if act.gaps is not GapRule.LEVEL:
        typed = {each.text: spoken_number(each.text) for each in line.mentions(Slot.VALUE)}
        values = (text if value is None else number_text(value) for text, value in typed.items())
        act = replace(act, values=tuple(dict.fromkeys(values)) or ("0",))
    if act.values and (bounds := line.lattice.of_kind("BOUND")):
        act = replace(act, values=tuple(each.values[0] for each in bounds))
    for way, share in line.linked(line.named):
        yield (replace(act, names=names_in(way)),), share


def _file(line: TaggedLine, intent: str) -> Proposals:
    files = [token.values[0] for token in line.lattice.of_kind("FILE")]
    path = (
        line.typed(Slot.FILE) if line.typed(Slot.FILE) in files else min(files, key=len, default="")
    )
    formats = [file_in_format(token, line.lattice) for token in line.lattice.of_kind("FORMAT")]
    if path or intent == "export":
        yield (Act(Verb(intent), file=path or next(iter(formats), "")),), 1


def _define(line: TaggedLine, intent: str) -> Proposals:
    mentions = line.named
    if not mentions:
        return

    def best(typed: str) -> tuple[str, ...]:
        return tuple(
            each.name for each in line.lexicon.meant(typed, Cues(numbers=numbers_in(typed)))
        )

    # The arithmetic may stand in the line as it is, with a bracket before it or a factor after.
    start = len(line.text[: mentions[0].start].rstrip("( "))
    formula = formula_of(line.text[start:], line.lexicon, best)
    inputs = inputs_of(formula) if isinstance(formula, Operation) else ()
    if formula and len(inputs) == len(mentions) and set(inputs) <= line.lexicon.entities.keys():
        yield (_definition(line, formula),), 1
        return
    for way, share in line.linked(mentions):
        if formula := _arithmetic(line.tagging.details[intent], names_in(way)):
            yield (_definition(line, formula),), share


def _arithmetic(detail: str, names: tuple[str, ...]) -> Formula | None:
    if len(names) < 2 or (names[2:] and detail not in ("add", "average", "multiply")):
        return None
    if detail == "average":
        total = _arithmetic("add", names)
        return total and Operation(Operator.DIVIDE, (total, float(len(names))))
    if detail in ("subtract_from", "divide_into", "percent_change"):
        names = names[::-1]
    operator = Operator["DIVIDE" if detail.startswith("percent") else detail.split("_")[0].upper()]
    formula: Formula = names[0]
    for name in names[1:]:
        formula = Operation(operator, (formula, name))
    if detail == "percent_change":
        formula = Operation(Operator.SUBTRACT, (formula, 1.0))
    return (
        Operation(Operator.MULTIPLY, (100.0, formula)) if detail.startswith("percent") else formula
    )


def _definition(line: TaggedLine, formula: Formula) -> Act:
    """One that the expert did not name is called after its arithmetic."""
    name = written(formula).replace("(", " ").replace(")", " ")
    for symbol, word in {"/": "per", "*": "times", "+": "plus", "-": "minus"}.items():
        name = name.replace(f" {symbol} ", f" {word} ")
    name = line.typed(Slot.NEW_NAME) or " ".join(name.split())
    return Act(Verb.DEFINE, names=inputs_of(formula), new_name=name, formula=formula)


_FILLERS: dict[str, Callable[[TaggedLine, str], Proposals]] = {
    intent: filler
    for filler, intents in {
        arcs: "hypothesis effect order forbid require keep reverse",
        analyses: "subgroups mediation curve checks",
        links: "why remove confounded",
        filters: "filter_keep filter_drop",
        _with_names: "exclude include adjust unadjust only set selected unit group "
        "causes_of effects_of query forget",
        _detailed: "place optimise aggregate retype cut rename rescale",
        _fixed: "explore yes no unsure defaults ask_less ask_all why_rows methods experiment "
        "undo redo resume quit",
        _missing: "missing not_missing gap_level",
        _file: "read export save",
        _randomised: "randomised",
        _define: "define",
        _show: "show",
        _help: "help",
    }.items()
    for intent in intents.split()
}
