"""How often free sentences are understood, how often they are misread, and how fast.

    python -m benchmarks.language [DATA_FOLDER] [--failures BATCH]
    python -m benchmarks.language --lines FILE.jsonl TABLES [--failures]

benchmarks/language_tables.py describes the second.

A batch in sentences/ has sections headed "[domain stage]" and lines of "sentence => label".
A label is an act, "causes > effects" or names parted by ";", and "field=value" after a "@".
"+" joins the acts of one line, and "|" parts readings that are equally right.
"""

import argparse
import gc
import json
import random
import statistics
import time
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import cycle, permutations
from pathlib import Path

from assistant.knowledge import KnowledgeBase
from assistant.knowledge.sources import load
from assistant.language import Lexicon, prepare, spell, understand
from assistant.model.act_json import text_of
from assistant.model.acts import Act, Reading
from assistant.model.questions import Asking, Question
from assistant.model.survey import Attribute, Entity, Survey, Unit
from assistant.model.table import Kind, Table
from benchmarks.language_tables import OUTCOMES, report

SENTENCES = Path(__file__).parent / "sentences"
HELD_OUT = "held-out"
MANY_NAMES = 5000
DOMAINS = tomllib.loads((SENTENCES / "domains.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Example:
    domain: str
    stage: str
    text: str
    label: str


def survey_of(names: Iterable[str]) -> Survey:
    attributes = tuple(Attribute(name, name, name, Kind.NUMBER, 100) for name in names)
    entities = tuple(Entity(each.name, (), (each.name,)) for each in attributes)
    return Survey(Unit("Batch", 100), attributes, entities, Table((), 100))


@cache
def lexicon_of(domain: str) -> Lexicon:
    return Lexicon(survey_of(DOMAINS[domain]))


def batch(path: Path) -> Iterator[Example]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            domain, stage = line.strip("[]").split()
        elif line and not line.startswith("#"):
            text, _, label = line.rpartition(" => ")
            yield Example(domain, stage, text, label)


def utterances(path: Path) -> Iterator[Example]:
    """Examples given as JSON lines, about the bakery."""
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        causes, effects, names = ("; ".join(row.get(k, ())) for k in ("causes", "effects", "names"))
        about = f"{causes} > {effects}" if causes else names
        role = f" @role={row['class']}" if "class" in row else ""
        yield Example("bakery", row["stage"], row["text"], f"{row['intent']} {about}{role}")


def read(example: Example) -> Reading:
    names = tuple(DOMAINS[example.domain])
    asked = names[:2] if example.stage == "judge" else names[2:3]
    question = None if example.stage == "open" else Question(Asking(example.stage), asked)
    return understand(example.text, lexicon_of(example.domain), question)


def outcome(example: Example, reading: Reading) -> str:
    def fits(acts: tuple[Act, ...]) -> bool:
        return any(_fits(label.strip(), acts) for label in example.label.split(" | "))

    if fits(reading.acts):
        return "right"
    if reading.acts:
        return "misread"
    return "offered" if reading.options and fits(reading.options[0]) else "asked"


def _fits(label: str, acts: tuple[Act, ...]) -> bool:
    if label == "multiple":
        return len(acts) > 1
    parts = [] if label == "none" else label.split(" + ")
    return len(parts) == len(acts) and all(map(_is, parts, acts))


def _is(label: str, act: Act) -> bool:
    head, *fields = label.split(" @")
    verb, _, about = head.partition(" ")
    sides = [{name.strip() for name in side.split(";")} - {""} for side in about.split(" > ")]
    named = [set(act.causes), set(act.effects)] if len(sides) == 2 else [set(act.mentioned)]
    wanted = dict(field.split("=", 1) for field in fields)
    found = {"role": act.role, "text": text_of(act), "values": ";".join(act.values)}
    found["numbers"] = ";".join(f"{each:g}" for each in act.numbers)
    return act.verb == verb and sides == named and wanted.items() <= found.items()


def _row(name: str, examples: list[Example]) -> str:
    outcomes = Counter(outcome(example, read(example)) for example in examples)
    shares = [f"{outcomes[each] / len(examples):.1%}" for each in OUTCOMES]
    return f"| {name} | {len(examples)} | {' | '.join(shares)} |"


def _surveys(data: Path | None) -> Iterator[tuple[str, Survey]]:
    for folder in sorted((data / "rdf").iterdir()) if data else ():
        yield folder.name, KnowledgeBase(load([str(folder)]).store).survey()
    words = sorted({word for names in DOMAINS.values() for name in names for word in name.split()})
    names = random.Random(0).sample([*map(" ".join, permutations(words, 2))], MANY_NAMES)
    yield "generated", survey_of(names)


def _survey_row(name: str, survey: Survey, examples: list[Example]) -> str:
    """Times the sentences with the survey's names in place of their own."""
    lexicon, times = Lexicon(survey), []
    preparing = _milliseconds(partial(prepare, lexicon))
    for example in examples:
        text = example.text
        for own, real in zip(DOMAINS[example.domain], cycle(survey.useful)):
            text = text.replace(own, real)
        times.append(_milliseconds(partial(understand, text, lexicon)))
    return f"| {name} | {len(survey.entities)} | {preparing:.0f} | {_speed(times)} |"


def _milliseconds(work: Callable[[], object]) -> float:
    """Without the collector, whose rare full pass over every module would land on one line."""
    gc.disable()
    began = time.process_time()
    work()
    spent = time.process_time() - began
    gc.enable()
    return 1000 * spent


def _speed(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} | {max(times):.0f}"


def _list_failures(examples: list[Example]) -> None:
    for example in examples:
        reading = read(example)
        if (result := outcome(example, reading)) != "right":
            acts = reading.acts or next(iter(reading.options), ())
            print(f"{result} [{example.stage}] {example.text} => {example.label}")
            print("    read as", "; ".join(map(spell, acts)) or "nothing")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures how well sentences are understood.")
    parser.add_argument("data", nargs="?", type=Path, help="the folder of public data")
    parser.add_argument("--failures", metavar="BATCH", nargs="*", help="list what these get wrong")
    parser.add_argument("--lines", nargs=2, type=Path, metavar=("FILE", "TABLES"))
    arguments = parser.parse_args()
    if arguments.lines:
        report(arguments.lines[0], arguments.lines[1], arguments.failures is not None)
        return
    batches = {path.stem: list(batch(path)) for path in sorted(SENTENCES.glob("*.txt"))}
    if arguments.data:
        batches["utterances"] = list(utterances(arguments.data / "utterances.jsonl"))
    if arguments.failures:
        if any(name.startswith(HELD_OUT) for name in arguments.failures):
            parser.error("a held-out batch is only measured: reading its failures would spoil it")
        _list_failures([example for name in arguments.failures for example in batches[name]])
        return
    prepare()
    print("| Batch | Sentences | Right | Offered | Asked | Misread |\n|---|---|---|---|---|---|")
    for name, examples in batches.items():
        if not name.startswith("practice"):
            print(_row(name, examples))
    print("\n| Graph | Names | Preparing ms | Median ms | Slowest ms |\n|---|---|---|---|---|")
    for name, survey in _surveys(arguments.data):
        print(_survey_row(name, survey, batches[HELD_OUT][::2]))


if __name__ == "__main__":
    main()
