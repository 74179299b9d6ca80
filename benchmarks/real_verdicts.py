"""Verdicts on real tables whose causes are known, through the chat, beside Tetrad's BOSS and FCI.

Each folder holds a `data.csv` and a `truth.json` with `tiers`, `causes`, `not_causes`, `weak` and
`randomised`. Tetrad is measured only where `benchmarks.peers` can reach it.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

import assistant
from assistant.model.constraints import Arc
from assistant.model.table import Column, Kind, Table
from assistant.stats.reachability import closure
from benchmarks.causal_trials import print_table

MOST_PAIRS, MOST_ROWS = 6, 10_000
MOST_LEVELS = 30
"""Tetrad gets text with more values, such as dates, as their ranks, or it would not finish."""
DENIALS = ("reversed", "not_supported", "cannot_check")
FIGURES = {
    "False among unaided `supported`": ("false", "claims"),
    "True pairs `supported`, unaided": ("found", "true"),
    "Firm arrows that point backwards": ("backwards", "arrows"),
    "True pairs `supported` once tiers are stated": ("found when told", "told"),
    "True pairs denied once tiers are stated": ("denied", "told"),
    "`supported` with an interval that spans no change": ("at odds", "sized"),
}


@dataclass(frozen=True)
class RealTable:
    name: str
    data: pd.DataFrame
    tiers: list[list[str]]
    randomised: list[str]
    true: list[Arc]
    false: list[Arc]

    def is_earlier(self, one: str, other: str) -> bool:
        rank = {name: place for place, tier in enumerate(self.tiers) for name in tier}
        return one in rank and other in rank and rank[one] < rank[other]


def read(folder: Path) -> RealTable:
    """Up to six true pairs; those stated backwards; the six likeliest pairs with no effect."""
    data, truth = pd.read_csv(folder / "data.csv"), json.loads((folder / "truth.json").read_text())
    data = data.sample(min(len(data), MOST_ROWS), random_state=0).sort_index()
    clear = [tuple(pair) for pair in truth["causes"] if pair not in truth.get("weak", [])]
    true = [clear[place] for place in np.random.default_rng(0).permutation(len(clear))[:MOST_PAIRS]]
    table = RealTable(folder.name, data, truth["tiers"], truth["randomised"], true, [])
    denied = {tuple(pair) for pair in truth["not_causes"]}
    ranks = pd.DataFrame({each.name: each.values for each in as_table(data).columns})
    closeness = ranks.corr("spearman").abs().fillna(0).round(9)
    unrelated = sorted((-closeness.loc[a, b], (a, b)) for a, b in denied if (b, a) in denied)
    table.false.extend((b, a) for a, b in true if table.is_earlier(a, b) or (b, a) in denied)
    table.false.extend(pair for _, pair in unrelated[:MOST_PAIRS])
    return table


def as_table(data: pd.DataFrame) -> Table:
    def column(name: str) -> Column:
        if data[name].dtype.kind in "if":
            return Column(name, Kind.NUMBER, data[name].to_numpy(float))
        levels = data[name].astype("category").cat
        codes = np.where(levels.codes < 0, np.nan, levels.codes)
        if len(levels.categories) > MOST_LEVELS:
            return Column(name, Kind.NUMBER, codes)
        return Column(name, Kind.CATEGORY, codes, tuple(map(str, levels.categories)))

    return Table(tuple(map(column, data)), len(data))


def tally(
    table: RealTable, arrows: list[Arc], alone: dict[Arc, str], told: dict[Arc, str]
) -> Counter[str]:
    found, false = (
        [alone[pair] for pair in pairs].count("supported") for pairs in (table.true, table.false)
    )
    backwards = sum(table.is_earlier(b, a) for a, b in arrows)
    return Counter(
        {
            "found": found,
            "true": len(table.true),
            "false": false,
            "claims": found + false,
            "backwards": backwards,
            "arrows": backwards + sum(table.is_earlier(*arc) for arc in arrows),
            "told": len(told),
            "found when told": list(told.values()).count("supported"),
            "denied": sum(verdict in DENIALS for verdict in told.values()),
        }
    )


def statements(table: RealTable) -> Iterator[str]:
    for tiers in pairwise(table.tiers):
        yield " come before ".join(", ".join(f'"{name}"' for name in tier) for tier in tiers)
    yield from (f'we randomised "{name}"' for name in table.randomised)


def heading_of(table: RealTable, shown: str) -> str:
    """The column behind a name, which may have been respelt or have lost its unit."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    matches = (name for name in table.data if letters(name).startswith(letters(shown)))
    return min(matches, key=len, default=shown)


def ours(table: RealTable, verbose: bool) -> Counter[str]:
    sizes: Counter[str] = Counter()

    def ask(chat: assistant.Chat, pair: Arc, wanted: bool) -> str:
        chat.say('Does "{}" cause "{}"?'.format(*pair))
        answer = chat.say("use the defaults")
        study = chat.study().to_dict()
        if is_supported := study["verdict"] == "supported":
            size = study["findings"][0]["size"]
            sizes.update({"sized": 1, "at odds": size["low"] <= 0 <= size["high"]})
        if verbose and is_supported != wanted:
            print(f"{table.name}: {answer.text}", flush=True)
        return str(study["verdict"])

    with assistant.open(table.data) as chat:
        chat.say("find all causal relations")
        chat.say("use the defaults")
        firm = (e for e in chat.study().to_dict()["edges"] if e["basis"] not in ("open", "assumed"))
        arrows = [(heading_of(table, e["from"]), heading_of(table, e["to"])) for e in firm]
        alone = {pair: ask(chat, pair, pair in table.true) for pair in (*table.true, *table.false)}
    with assistant.open(table.data) as chat:
        for sentence in statements(table):
            chat.say(sentence)
        told = {pair: ask(chat, pair, True) for pair in table.true if table.is_earlier(*pair)}
    return tally(table, arrows, alone, told) + sizes


def tetrad(table: RealTable, algorithm: str) -> Counter[str]:
    """A pair is supported if a path of directed edges joins it, and denied if no path could."""
    from benchmarks.peers import tetrad_edges

    def verdicts(tiers: list[list[str]]) -> tuple[list[Arc], dict[Arc, str]]:
        edges = tetrad_edges(algorithm, as_table(table.data), tiers)
        arrows = [(one, other) for one, mark, other in edges if mark == "-->"]
        onward = [(one, other) for one, mark, other in edges if mark != "<->"]
        either_way = [(other, one) for one, mark, other in edges if mark in ("---", "o-o")]
        given = dict.fromkeys((*table.true, *table.false), "not_supported")
        given |= dict.fromkeys(closure(onward + either_way), "if_direction_holds")
        return arrows, given | dict.fromkeys(closure(arrows), "supported")

    (arrows, alone), (_, told) = verdicts([]), verdicts(table.tiers)
    return tally(table, arrows, alone, {p: told[p] for p in table.true if table.is_earlier(*p)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of tables, such as DATA/real")
    parser.add_argument("names", nargs="*")
    parser.add_argument(
        "--tools", nargs="+", default=["ontocause"], choices=["ontocause", "BOSS", "FCI"]
    )
    parser.add_argument("--verbose", action="store_true", help="print each verdict that misses")
    options = parser.parse_args()
    folders = sorted(path.parent for path in options.folder.glob("*/data.csv"))
    totals = {tool: Counter[str]() for tool in options.tools}
    for table in (read(each) for each in folders if each.name in (options.names or [each.name])):
        for tool, total in totals.items():
            total.update(
                ours(table, options.verbose) if tool == "ontocause" else tetrad(table, tool)
            )
    print_table(
        ["", *totals],
        (
            [title, *(f"{t[part]} of {t[whole]}" if t[whole] else "-" for t in totals.values())]
            for title, (part, whole) in FIGURES.items()
        ),
    )


if __name__ == "__main__":
    main()
