"""Scores what scientists type about real tables, through whole chats.

Each line of the file is a JSON object: `table`, the name of a folder that holds a data.csv;
`after`, a cause and an effect already answered, or null; `text`; `acts`, any of which is right
(none for a line that must change nothing); and the columns meant, as `names` or as `causes` and
`effects`.
"""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from assistant.conversation.desks import RehearsalDesk
from assistant.conversation.engine import Engine
from assistant.conversation.lexicon_cache import lexicon_of
from assistant.conversation.open_sources import Setup
from assistant.language import prepare, spell
from assistant.model.acts import Act
from assistant.model.progress import unwatched

OUTCOMES = ("right", "offered", "asked", "misread")
_SIDES = ("names", "causes", "effects")


class Scored(NamedTuple):
    outcome: str
    text: str
    taken_as: tuple[Act, ...]
    milliseconds: float


def scored(file: Path, tables: Path) -> Iterator[Scored]:
    by_table: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for line in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        by_table[line["table"]].append(line)
    for name, lines in by_table.items():
        path = tables / name / "data.csv"
        engine, columns = (
            Engine(Setup((str(path),)), unwatched),
            list(map(str, pd.read_csv(path, nrows=0))),
        )
        states = {(): engine.state}
        for line in lines:
            after = tuple(line["after"] or ())
            if after not in states:
                engine.state = states[()]
                for said in ('Does "{}" cause "{}"?'.format(*after), "use the defaults"):
                    engine.play(said, RehearsalDesk(), unwatched)
                states[after] = engine.state
            engine.state = states[after]
            yield _scored_line(engine, line, columns)


def _scored_line(engine: Engine, line: dict[str, Any], columns: list[str]) -> Scored:
    prepare(lexicon_of(engine.state.survey, engine.state.threshold))
    began = time.process_time()
    reading = engine.read(line["text"])
    spent = 1000 * (time.process_time() - began)
    outcome, first = _outcome(line, reading.acts, columns), next(iter(reading.options), ())
    if outcome == "asked" and first and _outcome(line, first, columns) == "right":
        outcome = "offered"
    return Scored(outcome, line["text"], reading.acts or first, spent)


def _outcome(line: dict[str, Any], acts: Sequence[Act], columns: list[str]) -> str:
    if not acts:
        return "asked" if line["acts"] else "right"
    if any(act.verb not in line["acts"] for act in acts):
        return "misread"
    meant = {
        side: {_column(name, columns) for act in acts for name in getattr(act, side)}
        for side in _SIDES
    }
    everything = set().union(*meant.values())
    ends_fit = all(meant[side] == set(line[side]) for side in _SIDES[1:] if side in line)
    if ends_fit and set(line.get("names", ())) <= everything:
        return "right"
    return "asked" if None in everything else "misread"


def _column(name: str, columns: list[str]) -> str | None:
    """An attribute may be its heading respelt, or without its unit."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.lower()))

    fitting = (each for each in columns if letters(each).startswith(letters(name)))
    return min(fitting, key=len, default=None)


def report(file: Path, tables: Path, failures: bool) -> None:
    results = list(scored(file, tables))
    for each in results if failures else ():
        if each.outcome in ("asked", "misread"):
            print(f"{each.outcome}: {each.text} => {'; '.join(map(spell, each.taken_as))}")
    counts = Counter(each.outcome for each in results)
    times = sorted(each.milliseconds for each in results)
    shares = " | ".join(f"{counts[each] / len(results):.1%}" for each in OUTCOMES)
    print("| Sentences | Right | Offered | Asked | Misread | Median ms | Slowest ms |")
    print("|---|---|---|---|---|---|---|")
    print(f"| {len(results)} | {shares} | {times[len(times) // 2]:.0f} | {times[-1]:.0f} |")
