"""Times the full-screen app, and counts the bytes that it sends, through a pseudo-terminal."""

import argparse
import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter

COMMAND = str(Path(sys.executable).with_name("ontocause"))
QUESTION = "Does yeast dose cause loaf volume?"
ENQUIRY = "show yeast dose"
QUIET = 0.25
"""Seconds without output after which the screen counts as drawn."""
PATIENCE = 300

Row = tuple[str, str, str]


@dataclass
class Terminal:
    descriptor: int
    started: float

    def read(self, seconds: float) -> bytes:
        ready, _, _ = select.select([self.descriptor], [], [], seconds)
        return os.read(self.descriptor, 1 << 16) if ready else b""

    def wait_for(self, text: str) -> float:
        """The seconds from launch until the text is sent."""
        seen = b""
        while text.encode() not in seen:
            if not (chunk := self.read(PATIENCE)):
                raise TimeoutError(text)
            seen = seen[-100:] + chunk
        return perf_counter() - self.started

    def press(self, keys: str, quiet: float = QUIET) -> tuple[float, int]:
        """The seconds until the last byte that the keys bring, and how many bytes they bring."""
        start, size = perf_counter(), 0
        os.write(self.descriptor, keys.encode())
        end = start
        while chunk := self.read(quiet if size or not keys else PATIENCE):
            end, size = perf_counter(), size + len(chunk)
        return end - start, size

    def say(self, sentence: str) -> float:
        self.press(sentence)
        return self.press("\r")[0]


@contextmanager
def launched(
    columns: int = 80, rows: int = 24, arguments: Sequence[str] = ()
) -> Iterator[Terminal]:
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
    with TemporaryDirectory() as state:
        environment = {name: os.environ[name] for name in os.environ.keys() - {"COLUMNS", "LINES"}}
        environment |= {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "XDG_STATE_HOME": state}
        terminal = Terminal(ours, perf_counter())
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        with subprocess.Popen(
            [COMMAND, *arguments], env=environment, start_new_session=True, **streams
        ) as app:
            try:
                yield terminal
            finally:
                app.kill()
                os.close(ours)
                os.close(theirs)


def start_up(runs: int) -> Iterator[Row]:
    helps, screens, overviews = [], [], []
    for _ in range(runs):
        start = perf_counter()
        subprocess.run([COMMAND, "--help"], check=True, capture_output=True)
        helps.append(perf_counter() - start)
        with launched() as terminal:
            screens.append(terminal.wait_for("Quit"))
            overviews.append(terminal.wait_for("cases"))
    yield "`--help`", f"{median(helps):.2f} s", "0.2 s"
    yield "First screen", f"{median(screens):.2f} s", "1 s"
    yield "The bakery's overview on screen", f"{median(overviews):.2f} s", ""


def traffic(columns: int, rows: int) -> Iterator[Row]:
    with launched(columns, rows) as terminal:
        terminal.wait_for("cases")
        terminal.press("", quiet=1)
        sizes = [terminal.press(character)[1] for character in QUESTION]
        terminal.press("\r", quiet=1)
        idle = terminal.press("", quiet=5)[1]
    typed = f"mean {mean(sizes):.0f}, most {max(sizes)}"
    yield f"Bytes for a typed character, {columns}x{rows}", typed, "300"
    yield f"Bytes in 5 idle seconds, {columns}x{rows}", str(idle), "0"


def turns(runs: int, messages: int) -> Iterator[Row]:
    with launched() as terminal:
        terminal.wait_for("cases")
        terminal.press(f"{QUESTION}\r", quiet=3)
        terminal.press("yes\r", quiet=3)
        yield from _timed_turns(terminal, runs, "at the start")
        for _ in range(messages // 100):
            terminal.press(f"\x1b[200~{(ENQUIRY + chr(13)) * 100}\x1b[201~", quiet=1)
        yield from _timed_turns(terminal, runs, f"after {messages:,} messages")


def _timed_turns(terminal: Terminal, runs: int, when: str) -> Iterator[Row]:
    enquiries = [terminal.say(ENQUIRY) for _ in range(runs)]
    answers = [terminal.say(each) for _ in range(runs) for each in ("yes", "undo")]
    yield f'"{ENQUIRY}", {when}', f"{1000 * median(enquiries):.0f} ms", "50 ms"
    yield (
        f"Placing an attribute, or undoing it, {when}",
        f"{1000 * median(answers):.0f} ms",
        "50 ms",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--messages", type=int, default=2000)
    options = parser.parse_args()
    print("| What | Measured | Limit |\n|---|---|---|")
    parts = start_up(options.runs), turns(options.runs, options.messages)
    for part in (*parts, traffic(80, 24), traffic(200, 50)):
        for row in part:
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
