"""Times each feature through each interface, on small, real and ten times larger inputs."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

import assistant
from assistant import examples
from benchmarks.terminal import COMMAND, launched

FEATURES = {
    "question": "Does {0} cause {1}?",
    "show": "show {0}",
    "order": "{0} comes before {1}",
    "undo": "undo",
    "verdict": "use the defaults",
    "why": "why?",
    "effect": "how big is the effect of {0} on {1}?",
    "causes": "what causes {1}?",
    "relearn": "{1} can't cause {0}",
    "edit": "treat 0 as missing for {0}",
    "export": "export to {2}",
}
INTERFACES = ("full screen", "plain", "JSON", "Python", "ask")

Say = Callable[[str], float]
"""Says a sentence, and gives the seconds until its reply."""


@dataclass(frozen=True)
class Case:
    name: str
    source: str
    warm_up_turns: int = 0


def staged_graph(steps: int, per_step: int, units: int = 2000) -> str:
    """A process whose attributes each depend on two earlier ones."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(steps * per_step, units))
    for index in range(2, len(values)):
        values[index] += 0.5 * values[rng.choice(index, 2, replace=False)].sum(axis=0)
        values[index] /= values[index].std()
    lines = ["@prefix : <http://example.org/> . @prefix time: <http://www.w3.org/2006/time#> ."]
    for unit in range(units):
        for step in range(steps):
            own = range(step * per_step, (step + 1) * per_step)
            facts = "".join(f"; :m{index} {values[index, unit]:.4f} " for index in own)
            later = f"; time:before :s{unit}_{step + 1} " if step + 1 < steps else ""
            lines.append(f":run{unit} a :Run ; :hasStep :s{unit}_{step} .")
            lines.append(f":s{unit}_{step} a :Stage{step} {facts}{later}.")
    return "\n".join(lines)


def cases(data: Path | None, scratch: Path) -> Iterator[Case]:
    yield from (Case(name, f"example:{name}") for name in examples.NAMES)
    for folder in sorted((data / "rdf").iterdir()) if data else ():
        yield Case(folder.name, str(folder))
    large = {
        "10x triples": lambda: examples.generate("process", 50_000),
        "10x attributes": lambda: staged_graph(steps=2, per_step=50).encode(),
        "10x classes": lambda: staged_graph(steps=20, per_step=2).encode(),
    }
    for name, generate in large.items():
        path = scratch / f"{name.replace(' ', '-')}.ttl"
        path.write_bytes(generate())
        yield Case(name, str(path))
    yield Case("10x turns", "example:bakery", warm_up_turns=300)


def timed(action: Callable[[], object]) -> float:
    start = perf_counter()
    action()
    return perf_counter() - start


@contextmanager
def in_python(source: str, transcript: Path) -> Iterator[Say]:
    with assistant.open(source, transcript=transcript) as chat:
        yield lambda sentence: timed(lambda: chat.say(sentence))


@contextmanager
def in_json(source: str, transcript: Path) -> Iterator[Say]:
    arguments = [COMMAND, "chat", source, "--json", "--transcript", transcript]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(arguments, text=True, **pipes) as process:

        def say(sentence: str) -> None:
            print(sentence, file=process.stdin, flush=True)
            json.loads(process.stdout.readline())

        process.stdout.readline()
        yield lambda sentence: timed(lambda: say(sentence))


@contextmanager
def in_terminal(source: str, transcript: Path, *options: str) -> Iterator[Say]:
    with launched(
        arguments=["chat", source, "--transcript", str(transcript), *options]
    ) as terminal:

        def say(sentence: str) -> float:
            """A turn is recorded just before it is shown, which tells it from progress."""
            terminal.press(sentence, quiet=0.05)
            size, start = transcript.stat().st_size, perf_counter()
            os.write(terminal.descriptor, b"\r")
            while transcript.stat().st_size == size:
                terminal.read(0.002)
            recorded = perf_counter() - start
            return recorded + terminal.press("", quiet=0.05)[0]

        terminal.wait_for("cases")
        yield say


def chat_times(interface: str, case: Case, sentences: list[str], transcript: Path) -> list[float]:
    chats = {
        "full screen": in_terminal,
        "plain": lambda *given: in_terminal(*given, "--plain"),
        "JSON": in_json,
        "Python": in_python,
    }
    start = perf_counter()
    with chats[interface](case.source, transcript) as say:
        opening = perf_counter() - start
        for _ in range(case.warm_up_turns // 2):
            say("exclude baker")
            say("include baker")
        return [opening, *map(say, sentences)]


def command_time(*arguments: str | Path) -> float:
    run = {"check": True, "capture_output": True, "stdin": subprocess.DEVNULL}
    return timed(lambda: subprocess.run([COMMAND, *arguments], **run))


def suggested_pair(source: str) -> tuple[str, str]:
    """The first question that the overview offers; else any two attributes."""
    chat = assistant.open(source)
    for line in chat.opening.text.splitlines():
        if line.strip().startswith("Does "):
            act = chat.say(line).understood[0]
            return act.causes[0], act.effects[0]
    first, second, *_ = chat.study().attributes["name"]
    return first, second


def rows(case: Case, interfaces: list[str], files: Iterator[Path]) -> Iterator[tuple[str, str]]:
    pair = [f'"{name}"' for name in suggested_pair(case.source)]
    for interface in interfaces:
        transcript = next(files).with_suffix(".chat")
        sentences = [
            each.format(*pair, transcript.with_suffix(".html")) for each in FEATURES.values()
        ]
        if interface == "ask":
            said = ["ask", case.source, "--say", sentences[0]]
            # An edit is refused where there are no zeros, and that stops `ask`.
            del sentences[list(FEATURES).index("edit")]
            times = [
                command_time(*said),
                command_time(
                    *said,
                    *(part for each in sentences[1:] for part in ("--say", each)),
                    "--transcript",
                    transcript,
                ),
                command_time("resume", transcript),
                command_time("replay", transcript),
            ]
        else:
            times = chat_times(interface, case, sentences, transcript)
        yield interface, f"| {case.name} | {' | '.join(f'{each:.2f}' for each in times)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="the folder of public data")
    parser.add_argument("--interface", action="append", choices=INTERFACES)
    parser.add_argument("--only", default="", help="only inputs whose name holds this")
    options = parser.parse_args()
    tables: dict[str, list[str]] = {each: [] for each in options.interface or INTERFACES}
    with TemporaryDirectory() as scratch:
        os.environ.update(XDG_STATE_HOME=scratch, ONTOCAUSE_CACHE=scratch)
        files = (Path(scratch, f"run{index}") for index in count())
        for case in cases(options.data, Path(scratch)):
            if options.only in case.name:
                for interface, row in rows(case, list(tables), files):
                    print(interface, row, file=sys.stderr, flush=True)
                    tables[interface].append(row)
    for interface, table in tables.items():
        whole_commands = ["one question", "every feature", "resume", "replay"]
        columns = whole_commands if interface == "ask" else ["open", *FEATURES]
        print(f"\n| {interface} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
        print("\n".join(table))


if __name__ == "__main__":
    main()
