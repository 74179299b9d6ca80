"""Attributes as the expert sees them: path, coverage and values."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from assistant.model.replies.overview import PropertiesOmitted
from assistant.model.replies.reply import Line, Tone
from assistant.model.replies.talk import Inventory, Matched, Profile, Query, SetAside, UnitChosen
from assistant.model.survey import Attribute
from assistant.model.table import Column, Floats, Kind
from assistant.wording.phrases import counted, listing, number
from assistant.wording.speech import phrase, sentence
from assistant.wording.text_plots import bars, spark

_BINS = 8
_MOST_LEVELS = 10
_MOST_REASONS = 4
_UNNAMED = "case"
"""What the rows of a table are called when nothing says what they are."""


def values_of(attribute: Attribute, column: Column | None) -> str:
    """The values in a few words, with a tiny histogram."""
    if attribute.kind is Kind.CATEGORY:
        return listing(
            (f"{level} ({count:,})" for level, count in _levels(attribute, column)), most=5
        )
    values = _present(column)
    if column is None or not len(values):
        return ""
    span = f"{number(values.min())} to {number(values.max())} {column.measure}".strip()
    shape = spark(np.histogram(values, _even_edges(values))[0].tolist()).replace(" ", "·")
    return f"{span}, mean {number(values.mean())} {shape}"


def _levels(attribute: Attribute, column: Column | None) -> list[tuple[str, int]]:
    """In their own order if they have one, and else the commonest first."""
    if column and column.ordered:
        return sorted(attribute.levels, key=lambda level: column.levels.index(level[0]))
    return sorted(attribute.levels, key=lambda level: -level[1])


def _present(column: Column | None) -> Floats:
    return np.empty(0) if column is None else column.values[np.isfinite(column.values)]


def _even_edges(values: Floats) -> Floats:
    return np.linspace(values.min(), values.max(), _BINS + 1)


def _histogram(attribute: Attribute, column: Column | None) -> list[Line]:
    values = _present(column)
    if attribute.kind is Kind.CATEGORY or column is None:
        rows = _levels(attribute, column)
        if rest := rows[_MOST_LEVELS:]:
            rows[_MOST_LEVELS:] = [(f"{len(rest)} others", sum(count for _, count in rest))]
    elif len(distinct := np.unique(values)) <= _MOST_LEVELS and not column.cuts:
        rows = [(number(each), int((values == each).sum())) for each in distinct]
    else:
        inner = [cut for cut in sorted(column.cuts) if values.min() < cut <= values.max()]
        edges = np.array([values.min(), *inner, values.max()]) if inner else _even_edges(values)
        labels = [f"{number(low)} to {number(high)}" for low, high in pairwise(edges)]
        rows = list(zip(labels, np.histogram(values, edges)[0].tolist(), strict=True))
    return bars([(label, count, f"{count:,}") for label, count in rows])


def _origin(attribute: Attribute, column: Column | None) -> Iterator[str]:
    """Where its values come from, unless its name says as much."""
    _, _, onward = attribute.path.partition(" > ")
    if column and column.inputs:
        yield attribute.path[0].upper() + attribute.path[1:]
    elif " > " in onward or attribute.hops != 1:
        yield f"Path: {attribute.path}"
    elif onward != attribute.name:
        yield f"Read from “{onward}”"


@phrase.register
def _profile(reply: Profile) -> Iterator[Line]:
    attribute = reply.attribute
    coverage = f"{attribute.kind}, in {attribute.count:,} of {reply.units:,}"
    values = values_of(attribute, reply.column)
    yield Line(f"{attribute.name} ({coverage}){': ' + values if values else ''}")
    yield from (Line(f"  {each}", Tone.DETAIL) for each in _origin(attribute, reply.column))
    if attribute.set_aside:
        yield Line(f"  Set aside: {sentence(attribute.set_aside)}", Tone.WARNING)
    for remark in attribute.remarks:
        yield Line(f"  Note: {sentence(remark)}", Tone.WARNING)
    if reply.in_full:
        yield from _histogram(attribute, reply.column)


@phrase.register
def _set_aside(reply: SetAside) -> Iterator[Line]:
    shown = reply.attributes if reply.in_full else reply.attributes[:_MOST_REASONS]
    for attribute in shown:
        if attribute.set_aside:
            yield Line(
                f"I set aside {attribute.name}: {sentence(attribute.set_aside)}", Tone.DETAIL
            )
    if hidden := len(reply.attributes) - len(shown):
        yield Line(f'And {hidden} more: say "show what was set aside".', Tone.DETAIL)
    if not reply.attributes:
        yield Line("Nothing was set aside.")


@phrase.register
def _matched(reply: Matched) -> Iterator[Line]:
    expanded = [
        f"{name} stands for {listing(meant)}" for name, meant in reply.meanings if meant != (name,)
    ]
    if expanded:
        yield Line("; ".join(expanded) + ".")
    unit = "" if reply.unit == _UNNAMED else f" ({reply.unit})"
    yield Line(f"{counted(reply.connected, 'case')}{unit} have values for both sides.")


@phrase.register
def _inventory(reply: Inventory) -> Iterator[Line]:
    survey = reply.survey
    unit = survey.unit
    # Among a handful of cases nothing varies, and what is recorded is all there is to show.
    shown = survey.useful or tuple(a.name for a in survey.attributes if a.mean is not None)
    owner = "" if unit.name == _UNNAMED else f" of {unit.name}"
    yield Line(f"{counted(len(shown), 'attribute')}{owner} ({unit.count:,} rows):")
    for name in shown:
        attribute = survey.attribute[name]
        left_out = " (left out)" if name in reply.excluded else ""
        values = values_of(attribute, survey.table[name])
        yield Line(f"- {name}{left_out}, in {attribute.count:,}: {values}")
    if aside := len(survey.attributes) - len(shown):
        yield Line(f'{aside} more are not useful: say "show what was set aside".', Tone.DETAIL)


@phrase.register
def _unit_chosen(reply: UnitChosen) -> Iterator[Line]:
    survey = reply.survey
    rows, useful = (
        counted(survey.unit.count, "row"),
        counted(len(survey.useful), "useful attribute"),
    )
    lead = "" if survey.unit.name == _UNNAMED else f"One row per {survey.unit.name}: "
    yield Line(f"{lead}{rows}, {useful}.")
    for remark in survey.remarks:
        yield from () if isinstance(remark, PropertiesOmitted) else phrase(remark)


@phrase.register
def _query(reply: Query) -> Iterator[Line]:
    yield from (Line(line, Tone.CODE) for line in reply.sparql.split("\n"))
