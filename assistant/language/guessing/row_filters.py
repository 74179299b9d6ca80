"""Filters as people put them: by level, by age group, by rank, by year."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from math import prod

from assistant.language.guessing.line import UNACCOUNTED, Line, Proposals
from assistant.language.guessing.tagger import Mention
from assistant.language.lexing.words import spoken_number
from assistant.language.meaning.clause_meaning import OPPOSITE
from assistant.language.names.by_meaning import Candidate
from assistant.model.acts import Act, Comparison, Verb
from assistant.model.survey import Attribute
from assistant.text.numbers import number_text

_COMPARISONS = {each.name.lower(): each for each in Comparison}
_RANKS = (Comparison.HIGHEST, Comparison.LOWEST)
_YES, _NO = {"1", "yes", "true", "y", "t"}, {"0", "no", "false", "n", "f"}
_DENIED = re.compile(r"(?i)\b(non|not|no|never|without|un(?=\w{4}))|n['’]t\b")
_YEARS = (1500, 2200)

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
    years = comparison not in _RANKS and all(_is_a_year(each) for each in numbers)
    named = line.candidates(owner) if owner else []
    for each in named or _implied(line, comparison, numbers, years):
        attribute = line.lexicon.attribute(each.name)
        short = years and attribute and attribute.mean is not None and 0 < attribute.mean < 100
        values = tuple(number_text(n % 100 if short and not named else n) for n in numbers)
        yield (
            Act(Verb.FILTER, names=(each.name,), comparison=comparison, values=values),
            each.probability,
        )
    if years and not named:
        values = tuple(map(number_text, numbers))
        yield Act(Verb.FILTER, comparison=comparison, values=values), UNACCOUNTED**2


def _is_a_year(value: float) -> bool:
    return value == round(value) and _YEARS[0] < value < _YEARS[1]


def _implied(
    line: Line, comparison: Comparison, numbers: list[float], years: bool
) -> list[Candidate]:
    """The attribute of a figure that has no name beside it: "after 1990", "the under-30s"."""
    if comparison in _RANKS:
        ends = line.situation.hypothesis
        return [Candidate(name, UNACCOUNTED) for name in (ends.effects[:1] if ends else ())]
    guesses = line.lexicon.meant("year" if years else "age")[:1]
    guesses = [each for each in guesses if each.probability > 0.9]
    others = [] if years else line.lexicon.meant(line.text, line.situation.focus)[:2]
    return guesses + [each._replace(probability=each.probability * UNACCOUNTED) for each in others]


def _by_level(line: Line, mention: Mention) -> Iterator[tuple[Act, float]]:
    before = line.text[: mention.end].rsplit(maxsplit=len(mention.text.split()) + 2)[1:]
    denied = bool(_DENIED.search(" ".join(before) or mention.text))
    owners = [each for name in line.named if name != mention for each in line.candidates(name)[:1]]
    for each in line.candidates(mention) or owners:
        if (attribute := line.lexicon.attribute(each.name)) is None:
            continue
        levels = [each.level] if each.level else _levels_meant(attribute, denied)
        for level in levels:
            act = Act(Verb.FILTER, names=(each.name,), comparison=Comparison.EQUAL, values=(level,))
            yield act, each.probability / len(levels) ** 0.1
        if not attribute.levels:  # "the smokers", where cigarettes are counted
            having = Comparison.EQUAL if denied else Comparison.ABOVE
            act = Act(Verb.FILTER, names=(each.name,), comparison=having, values=("0",))
            yield act, each.probability * UNACCOUNTED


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
