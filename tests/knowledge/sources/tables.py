"""Tables for the tests, and what the later stages make of them."""

import numpy as np

from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load

COUNT = 30
DOSES = [round(1.5 + 0.37 * (7 * n % 11), 2) for n in range(COUNT)]
YIELDS = [round(20.25 + 1.13 * (5 * n % 13), 2) for n in range(COUNT)]
SOILS = [("clay", "sand", "löss")[n % 3] for n in range(COUNT)]
PLOTS = [f"p{n}" for n in range(COUNT)]
FIELD = {"plot": PLOTS, "soil": SOILS, "dose": DOSES, "yield": YIELDS}


def rows_of(columns):
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def as_text(columns, delimiter=","):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows_of(columns))


def survey(*sources, **options):
    return KnowledgeBase(load(sources, **options).store).survey()


def cells(*sources, **options):
    """By attribute, with None for a gap."""
    return {
        column.name: [
            None if np.isnan(each) else column.levels[int(each)] if column.levels else each
            for each in column.values.tolist()
        ]
        for column in survey(*sources, **options).table.columns
    }


def pairs(table, first, second):
    return sorted(zip(table[first], table[second], strict=True), key=str)
