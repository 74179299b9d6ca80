"""Kills a chat at random moments, and checks that `resume` has every acknowledged answer."""

import argparse
import contextlib
import json
import os
import random
import subprocess
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant.conversation import Conversation
from benchmarks.terminal import COMMAND

SENTENCES = ["Does yeast dose cause loaf volume?", *["yes", "undo", "redo", "I don't know"] * 9]


def chat_until_killed(transcript: Path, seconds: float) -> list[object]:
    """The question of each reply that arrived. The clock starts at the first."""
    arguments = [COMMAND, "chat", "example:bakery", "--json", "--transcript", transcript]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    questions = []
    with subprocess.Popen(arguments, text=True, bufsize=1, **pipes) as process:
        killer = threading.Timer(seconds, process.kill)
        with contextlib.suppress(BrokenPipeError, json.JSONDecodeError):
            questions.append(json.loads(process.stdout.readline())["question"])
            killer.start()
            for sentence in SENTENCES:
                os.write(process.stdin.fileno(), f"{sentence}\n".encode())
                questions.append(json.loads(process.stdout.readline())["question"])
        killer.cancel()
        process.kill()
    return questions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--within", type=float, default=1.0, help="seconds from the first reply")
    options = parser.parse_args()
    rng = random.Random(0)
    lost = midway = 0
    with TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = scratch
        whole = chat_until_killed(Path(scratch, "whole.chat"), 3600)
        for kill in range(options.kills):
            transcript = Path(scratch, f"{kill}.chat")
            acknowledged = len(chat_until_killed(transcript, rng.uniform(0, options.within)))
            with contextlib.closing(Conversation.resuming(transcript)) as resumed:
                recorded = len(resumed.start()) - 1
                question = resumed.view.question
            asked = question and {"kind": question.kind, "names": list(question.names)}
            lost += recorded < acknowledged or asked != whole[recorded - 1]
            midway += acknowledged < len(whole)
    print(f"{options.kills} kills, {midway} before the chat's end; {lost} lost an answer")


if __name__ == "__main__":
    main()
