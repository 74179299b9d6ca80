"""Filters as people put them: by level, by age group, by rank, by year."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from math import prod

import numpy as np

from assistant.language.guessing.line import UNACCOUNTED, Line, Proposals
from assistant.language.guessing.tagger import Mention
from assistant.language.lexing.words import spoken_number
from assistant.language.meaning.clause_meaning import OPPOSITE
from assistant.language.meaning.left_unsaid import is_by_date
from assistant.language.names.by_meaning import Candidate
from assistant.model.acts import Act, Comparison, Verb
from assistant.model.survey import Attribute
from assistant.text.numbers import number_text

_COMPARISONS = {each.name.lower(): each for each in Comparison}
_RANKS = (Comparison.HIGHEST, Comparison.LOWEST)
_YES, _NO = {"1", "yes", "true", "y", "t"}, {"0", "no", "false", "n", "f"}
_DENIED = re.compile(r"(?i)\b(non|not|no|never|without|un(?=\w{4}))|n['’]t\b")
_ENDS = {"highest": np.nanmax, "top": np.nanmax, "lowest": np.nanmin, "bottom": np.nanmin}

Conditions = list[tuple[Act, float]]
"""The rival readings of one condition."""


def filters(line: Line, intent: str) -> Proposals:
    comparison = _COMPARISONS[line.tagging.details[intent]]
    figures = line.figures
    owner = min(line.named, key=lambda each: _gap(each, figures), default=None) if figures else None
    conditions = [list(_by_figure(line, comparison, owner))] if figures else []
    # A name beside a level only says whose level it is: "where sex is female".
    groups = line.levels or [each for each in line.named if not figures]
    conditions += [list(_by_level(line, each)) for each in groups]
    read = [each for each in conditions if each]
    for way in islice(product(*read), 9) if read else ():
        acts = _merged([act for act, _ in way])
        if intent == "filter_drop":
            acts = tuple(
                replace(act, comparison=OPPOSITE[act.comparison]) for act in acts if act.comparison
            )
        yield acts, prod(share for _, share in way) * UNACCOUNTED ** (len(conditions) - len(read))


def _gap(name: Mention, figures: list[Mention]) -> int:
    return min(max(each.start - name.end, name.start - each.end) for each in figures)


def _by_figure(
    line: Line, comparison: Comparison, owner: Mention | None
) -> Iterator[tuple[Act, float]]:
    numbers = [value for each in line.figures if (value := spoken_number(each.text)) is not None]
    if comparison is Comparison.BETWEEN and len(numbers) != 2:
        comparison = Comparison.EQUAL
    if comparison not in (Comparison.BETWEEN, Comparison.EQUAL):
        numbers = numbers[:1]
    if comparison in _RANKS and re.match(r"\s*(%|per ?cent)", line.text[line.figures[0].end :]):
        rows = line.lexicon.survey.unit.count if line.lexicon.survey else 0
        numbers = [max(round(rows * numbers[0] / 100), 1)]
    act = Act(Verb.FILTER, comparison=comparison, values=tuple(map(number_text, numbers)))
    named = line.candidates(owner) if owner else []
    if not named and comparison not in _RANKS and is_by_date(act):
        yield act, 1
    else:
        for each in named or _implied(line, comparison):
            yield replace(act, names=(each.name,)), each.probability


def _implied(line: Line, comparison: Comparison) -> list[Candidate]:
    """The attribute of a figure that has no name beside it: "the under-30s"."""
    others = line.lexicon.meant(line.text, line.situation.focus)[:2]
    others = [each._replace(probability=each.probability * UNACCOUNTED) for each in others]
    if comparison in _RANKS:
        effects = line.situation.hypothesis.effects if line.situation.hypothesis else ()
        return others + [Candidate(name, UNACCOUNTED**2) for name in effects[:1]]
    return [each for each in line.lexicon.meant("age")[:1] if each.probability > 0.9] + others


def _by_level(line: Line, mention: Mention) -> Iterator[tuple[Act, float]]:
    denied = bool(
        _DENIED.search(" ".join([*line.text[: mention.start].split()[-2:], mention.text]))
    )
    owners = [each for name in line.named if name != mention for each in line.candidates(name)[:1]]
    for each in owners if mention.text.lower() in _ENDS else line.candidates(mention) or owners:
        if (attribute := line.lexicon.attribute(each.name)) is None:
            continue
        if mention.text.lower() in _ENDS and (
            end := _end_of(line, each.name, mention.text.lower())
        ):
            yield (
                Act(Verb.FILTER, names=(each.name,), comparison=Comparison.EQUAL, values=(end,)),
                each.probability,
            )
            continue
        levels = [each.level] if each.level else _levels_meant(attribute, denied)
        for level in levels:
            act = Act(Verb.FILTER, names=(each.name,), comparison=Comparison.EQUAL, values=(level,))
            yield act, each.probability / len(levels) ** 0.1
        if not attribute.levels:  # "the smokers", where cigarettes are counted
            having = Comparison.EQUAL if denied else Comparison.ABOVE
            act = Act(Verb.FILTER, names=(each.name,), comparison=having, values=("0",))
            yield act, each.probability * UNACCOUNTED


def _end_of(line: Line, name: str, end: str) -> str | None:
    """The value that "the highest dose" is."""
    table = line.lexicon.survey.table if line.lexicon.survey else None
    if table is None or name not in table or table[name].levels:
        return None
    return number_text(float(_ENDS[end](table[name].values)))


def _levels_meant(attribute: Attribute, denied: bool) -> list[str]:
    """The words name the attribute, as "smokers" does. How sex was coded only the expert knows."""
    levels = sorted(level for level, _ in attribute.levels)
    if len(levels) != 2:
        return levels[:3]
    likely = _NO if denied else _YES
    return sorted(levels, key=lambda level: level.lower() not in likely)


def _merged(acts: list[Act]) -> tuple[Act, ...]:
    """Levels of one attribute are alternatives."""
    merged: dict[object, Act] = {}
    for act in acts:
        earlier = merged.setdefault((act.names, act.comparison), act)
        values = tuple(dict.fromkeys(earlier.values + act.values))
        merged[act.names, act.comparison] = replace(act, values=values)
    return tuple(merged.values())
