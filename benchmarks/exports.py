"""Times each export, in a fresh process, so that loading its libraries counts."""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from assistant import export
from assistant.conversation import Conversation, Setup
from assistant.model.study import Study


def timed_export(study: Study, path: Path) -> tuple[float, float]:
    wall, cpu = perf_counter(), process_time()
    export.write(study, path)
    return perf_counter() - wall, process_time() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", default="example:process")
    parser.add_argument("--say", default="Do attributes of p1 and p2 cause o4 and o5?")
    options = parser.parse_args()
    conversation = Conversation(Setup([options.source]), None, record=False)
    conversation.start()
    conversation.say(options.say)
    study = conversation.study()

    print("| Format | Seconds | CPU seconds | Kilobytes |\n|---|--:|--:|--:|")
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    with fresh, TemporaryDirectory() as folder:
        for suffix in export.SUFFIXES:
            path = Path(folder) / f"study{suffix}"
            wall, cpu = fresh.submit(timed_export, study, path).result()
            print(f"| `{suffix}` | {wall:.2f} | {cpu:.2f} | {path.stat().st_size / 1000:.0f} |")


if __name__ == "__main__":
    main()
