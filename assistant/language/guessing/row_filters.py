"""Filters as people put them: by level, by age group, by rank, by year."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from math import prod

import numpy as np

from assistant.language.guessing.tagged_line import DOUBTFUL, UNACCOUNTED, Proposals, TaggedLine
from assistant.language.guessing.tagger import Mention
from assistant.language.lexing.words import spoken_number
from assistant.language.meaning.clause_meaning import OPPOSITE
from assistant.language.meaning.left_unsaid import is_by_date
from assistant.language.names.by_meaning import Candidate
from assistant.model.acts import Act, Comparison, Verb
from assistant.text.dates import read_date
from assistant.text.numbers import number_text, read_number

_RANKS = (Comparison.HIGHEST, Comparison.LOWEST)
_BEFORE_A_FIGURE = ("ABOVE", "BELOW", "AT_LEAST", "AT_MOST")
_AFTER_A_FIGURE = {"OR_MORE": Comparison.AT_LEAST, "OR_LESS": Comparison.AT_MOST}
_A_RANGE = re.compile(r"(?i) *(to|-|–|through|until|up to)? *")
_MOST_WAYS = 9
_YES, _NO = {"1", "yes", "true", "y", "t"}, {"0", "no", "false", "n", "f"}
_DENIED = re.compile(r"(?i)\b(non|un\w+ed\b|(no|not|nothing|never)\b)|(s|re|id|do)n['’]?t\b")
_ENDS = {"highest": np.nanmax, "top": np.nanmax, "lowest": np.nanmin, "bottom": np.nanmin}

Condition = Iterator[tuple[Act, float]]
"""The rival readings of one condition, as a filter that keeps the rows which meet it."""


def filters(line: TaggedLine, intent: str) -> Proposals:
    comparison = Comparison[line.tagging.details[intent].upper()]
    conditions = [list(_by_figures(line, *each)) for each in _grouped(line, comparison)]
    if conditions:  # a word beside figures may only describe them: "calm days, wind below 10"
        levels = [
            each for each in line.levels if any(one.level for one in line.candidates(each)[:1])
        ]
    else:  # a name beside a level only says whose level it is
        levels = line.levels or line.named
    conditions += [list(_by_level(line, each)) for each in levels]
    read = [each for each in conditions if each]
    for way in islice(product(*read), _MOST_WAYS) if read else ():
        acts = _merged([act for act, _ in way])
        if intent == "filter_drop":
            acts = tuple(
                replace(act, comparison=OPPOSITE[act.comparison]) for act in acts if act.comparison
            )
        yield acts, prod(share for _, share in way) * UNACCOUNTED ** (len(conditions) - len(read))


def _grouped(line: TaggedLine, guessed: Comparison) -> list[tuple[list[Mention], Comparison]]:
    """The figures of each condition, with its comparison."""
    figures = line.figures
    if len(figures) == 2:
        gap = line.text[figures[0].end : figures[1].start]
        if guessed is Comparison.BETWEEN or _A_RANGE.fullmatch(gap):
            return [(figures, Comparison.BETWEEN)]
    if guessed is Comparison.BETWEEN:
        guessed = Comparison.EQUAL
    return [([each], _stated(line, each) or guessed) for each in figures]


def _stated(line: TaggedLine, figure: Mention) -> Comparison | None:
    """The comparison, if words of the grammar give it."""
    if line.text[figure.start : figure.end + 1].endswith("+"):
        return Comparison.AT_LEAST
    tokens = line.lattice.of_kind(*_BEFORE_A_FIGURE, *_AFTER_A_FIGURE)
    for token in sorted(tokens, key=lambda each: each.start - each.end):
        start, end = line.lattice.span(token)
        if end <= figure.start and not line.text[end : figure.start].strip(" $€£"):
            kinds = [kind for kind in token.kinds if kind in _BEFORE_A_FIGURE]
            if (
                kinds
                and line.lattice.spoken(token) != "from"
                and not _is_denied(line, start, start)
            ):
                return Comparison[kinds[0]]
        elif start == figure.end + 1 and (
            kinds := [k for k in token.kinds if k in _AFTER_A_FIGURE]
        ):
            return _AFTER_A_FIGURE[kinds[0]]
    return None


def _is_denied(line: TaggedLine, start: int, end: int) -> bool:
    return bool(_DENIED.search(" ".join([*line.text[:start].split()[-1:], line.text[start:end]])))


def _by_figures(line: TaggedLine, figures: list[Mention], comparison: Comparison) -> Condition:
    def gap(name: Mention) -> int:
        return max(figures[0].start - name.end, name.start - figures[-1].end)

    numbers = [spoken_number(each.text) or 0 for each in figures]
    if comparison is Comparison.BETWEEN:
        numbers[1] = abs(numbers[1]) if numbers[1] < numbers[0] else numbers[1]  # "20 -30"
    if comparison in _RANKS and re.match(r"\s*(%|per ?cent)", line.text[figures[0].end :]):
        rows = line.lexicon.survey.unit.count if line.lexicon.survey else 0
        numbers = [max(round(rows * numbers[0] / 100), 1)]
    if numbers == [0] and figures[0].text.isalpha() and not _stated(line, figures[0]):
        comparison = Comparison.EQUAL  # "no slag"
    act = Act(Verb.FILTER, comparison=comparison, values=tuple(map(number_text, numbers)))
    named = line.candidates(min(line.named, key=gap)) if line.named else []
    if comparison not in _RANKS and is_by_date(act):
        yield act, 1 - sum(each.probability for each in named)
    units = {
        line.lattice.span(each)[0]: each
        for each in line.lattice.of_kind("FIGURE")
        if each.kinds == ("FIGURE",)
    }
    if comparison not in _RANKS and not figures[1:] and figures[0].start in units:
        act = replace(act, values=units[figures[0].start].values)
    for each in named or _implied(line, act):
        attribute = line.lexicon.attribute(each.name)
        levels = [read_number(level) for level, _ in attribute.levels] if attribute else []
        # Of a category, only a figure among its levels can be meant.
        if not levels or comparison in _RANKS or any(level == numbers[0] for level in levels):
            yield replace(act, names=(each.name,)), each.probability


def _implied(line: TaggedLine, act: Act) -> list[Candidate]:
    """The attribute of a figure that has no name beside it: "the under-30s"."""
    found = line.candidates(line.rest())
    found = [each._replace(probability=each.probability * UNACCOUNTED) for each in found]
    if act.comparison in _RANKS:
        effects = line.situation.hypothesis.effects if line.situation.hypothesis else ()
        return found + [Candidate(name, UNACCOUNTED**2) for name in effects[:1]]
    ages = [] if is_by_date(act) else line.lexicon.meant("age")[:1]
    return [each for each in ages if each.probability > DOUBTFUL] + found


def _by_level(line: TaggedLine, mention: Mention) -> Condition:
    if read_date(mention.text):
        dated = Act(
            Verb.FILTER,
            comparison=_stated(line, mention) or Comparison.EQUAL,
            values=(mention.text,),
        )
        yield dated, 1
        return
    owners = [each for name in line.named if name != mention for each in line.candidates(name)[:1]]
    found = [] if mention.text.lower() in _ENDS else line.candidates(mention)
    of_an_owner = [each for each in found if each.name in {owner.name for owner in owners}]
    denied = _is_denied(line, mention.start, mention.end)
    for each in of_an_owner or found or owners:
        share = DOUBTFUL if of_an_owner else each.probability
        for rank, (comparison, value) in enumerate(_values_meant(line, mention, each, denied)):
            act = Act(Verb.FILTER, names=(each.name,), comparison=comparison, values=(value,))
            yield act, share * DOUBTFUL**rank


def _values_meant(
    line: TaggedLine, mention: Mention, meant: Candidate, denied: bool
) -> list[tuple[Comparison, str]]:
    attribute, survey = line.lexicon.attribute(meant.name), line.lexicon.survey
    if meant.level:
        opposite = denied and not _DENIED.search(meant.level)
        stated = _stated(line, mention) or Comparison.EQUAL  # "above mild"
        return [(Comparison.UNEQUAL if opposite else stated, meant.level)]
    if attribute is None or survey is None:
        return []
    if levels := sorted(level for level, _ in attribute.levels):
        # "Smokers" names the attribute. How sex was coded only the expert knows, so offer each.
        likely = _NO if denied else _YES
        levels.sort(key=lambda level: level.lower() not in likely)
        return [(Comparison.EQUAL, level) for level in levels[:3]]
    if (end := _ENDS.get(mention.text.lower())) and meant.name in survey.table:
        return [(Comparison.EQUAL, number_text(float(end(survey.table[meant.name].values))))]
    return []


def _merged(acts: list[Act]) -> tuple[Act, ...]:
    """Levels of one attribute are alternatives."""
    merged: dict[object, Act] = {}
    for act in acts:
        if act.comparison is Comparison.EQUAL:
            values = merged.get(act.names, act).values + act.values
            merged[act.names] = replace(act, values=tuple(dict.fromkeys(values)))
        else:
            merged[act] = act
    return tuple(merged.values())
