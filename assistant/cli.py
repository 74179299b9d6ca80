"""Arguments and wiring. Each command imports what it needs, so that --help is instant."""

import argparse
import contextlib
import errno
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.model.errors import CancelledError, InputError, internal_fault

if TYPE_CHECKING:
    from assistant.conversation import Conversation

FIRST_EXAMPLE = "example:bakery"
DIFFERS, UNUSABLE, INTERRUPTED = 1, 2, 130

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_SOURCE_HELP = (
    "a table (CSV, TSV, Excel, Parquet), an RDF file, a folder or zip of them, example:NAME, "
    "or the URL of a SPARQL endpoint"
)
_EPILOG = f"""With no command, opens a chat on {FIRST_EXAMPLE}. Try:
  ontocause chat my-data.xlsx
  ontocause ask example:bakery --say "Does yeast dose cause loaf volume?"
"""


def run() -> int:
    """`main` as a process of its own, which these settings make quicker on small jobs."""
    # Our matrices are small, so NumPy's threads would only spin against the parser's and learner's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, and what is left at the end needs no sweeping.
    gc.set_threshold(100_000, 20, 100)
    status = main()
    try:
        sys.stdout.flush()
    except OSError:
        # It has been reported, and Python would try again at exit and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Pipes on Windows default to a code page that has no arrows.
            stream.reconfigure(encoding="utf-8" if os.name == "nt" else None, errors="replace")
    try:
        status: int = options.command(options) or 0
        sys.stdout.flush()
    except (KeyboardInterrupt, BrokenPipeError, CancelledError):
        return INTERRUPTED
    except Exception as error:
        from assistant.wording.speech import printable

        print(f"ontocause: {printable(_cause(error))}", file=sys.stderr)
        return UNUSABLE
    return status


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return f"cannot write {error.filename or 'the output'}: {error.strerror}"
    if isinstance(error, MemoryError):
        return "there is not enough memory for this study"
    return (
        str(error) if isinstance(error, InputError) else f"internal error ({internal_fault(error)})"
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ontocause",
        description="Checks causal hypotheses against a spreadsheet or an RDF knowledge base.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    parser.set_defaults(command=_bare)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(
        name: str, run: Callable[[argparse.Namespace], int | None], summary: str
    ) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        subparser.set_defaults(command=run)
        return subparser

    chat = command("chat", _chat, "talk about a knowledge base")
    _add_study_options(chat)
    _add_front_ends(chat)

    ask = command("ask", _ask, "say some sentences, take the defaults, print the study")
    _add_study_options(ask)
    ask.add_argument("--say", action="append", default=[], metavar="TEXT", help="a sentence")
    ask.add_argument(
        "--export", action="append", default=[], metavar="FILE", help="a file to write"
    )
    ask.add_argument("--json", action="store_true", help="print the study as JSON")

    resume = command("resume", _resume, "continue a chat; the latest if none is named")
    resume.add_argument("transcript", nargs="?", type=Path, metavar="TRANSCRIPT")
    _add_front_ends(resume)

    replay = command("replay", _replay, "play transcripts again and show what differs")
    replay.add_argument("transcripts", nargs="+", type=Path, metavar="TRANSCRIPT")
    replay.add_argument("--update", action="store_true", help="accept the new output")

    export = command("export", _export, "write a recorded chat's study to a file")
    export.add_argument("transcript", type=Path, metavar="TRANSCRIPT")
    export.add_argument("file", metavar="FILE", help="its suffix gives the format")

    for reopening in (resume, replay, export):
        reopening.add_argument(
            "--source", action="append", default=[], help="read this in place of the recorded ones"
        )

    example = command("example", _example, "write a built-in example as RDF")
    example.add_argument("name", metavar="NAME", help="bakery, films or process")
    example.add_argument("--size", type=int, metavar="N", help="how many units")
    example.add_argument("--seed", type=int, default=0, metavar="S")
    example.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    return parser


def _add_study_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=_SOURCE_HELP)
    parser.add_argument(
        "--method",
        choices=("order", "paper"),
        default="order",
        help="paper: hard classes and hill climbing on binned values, as published",
    )
    parser.add_argument(
        "--alpha", type=_share, metavar="A", help="how alike a typed name must be, from 0 to 1"
    )
    parser.add_argument("--unit", metavar="CLASS", help="the class whose members are the cases")
    parser.add_argument("--graph", metavar="IRI", help="read only this named graph")
    parser.add_argument("--transcript", type=Path, metavar="FILE", help="where to record")


def _add_front_ends(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--plain", action="store_true", help="line by line, not full screen")
    choice.add_argument("--json", action="store_true", help="an object for each line, for programs")


def _share(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError("must be a number from 0 to 1")


def _new_conversation(options: argparse.Namespace, record: bool = True) -> "Conversation":
    from assistant.conversation import Conversation, Setup
    from assistant.model.constraints import Method

    setup = Setup(
        options.sources, Method(options.method), options.alpha, options.graph, options.unit
    )
    return Conversation(setup, options.transcript, record)


def _bare(options: argparse.Namespace) -> None:
    if options.version:
        from importlib.metadata import version

        print(f"ontocause {version('ontocause')}")
    else:
        _chat(_parser().parse_args(["chat", FIRST_EXAMPLE]))


def _chat(options: argparse.Namespace) -> None:
    _converse(lambda: _new_conversation(options), options)


def _resume(options: argparse.Namespace) -> None:
    def reopened() -> "Conversation":
        from assistant.conversation import Conversation

        return Conversation.resuming(options.transcript, options.source)

    _converse(reopened, options)


def _converse(make: Callable[[], "Conversation"], options: argparse.Namespace) -> None:
    made: list[Conversation] = []

    def conversation() -> "Conversation":
        made.append(make())
        return made[-1]

    try:
        if options.json:
            from assistant.console import json_lines

            json_lines.run(conversation())
        elif options.plain or not (sys.stdin.isatty() and sys.stdout.isatty()):
            from assistant.console import plain

            plain.run(conversation())
        else:
            from assistant import tui

            tui.run(conversation)
    finally:
        for each in made:
            each.close()
    if made and not options.json:
        from assistant.console.plain import take_leave

        take_leave(made[-1])


def _ask(options: argparse.Namespace) -> None:
    from assistant.console import batch

    recorded = options.transcript is not None
    with contextlib.closing(_new_conversation(options, recorded)) as conversation:
        batch.ask(conversation, options.say, options.export, options.json)


def _replay(options: argparse.Namespace) -> int:
    from assistant.console import batch

    return 0 if batch.replay_all(options.transcripts, options.source, options.update) else DIFFERS


def _export(options: argparse.Namespace) -> None:
    from assistant.console import batch

    batch.export(options.transcript, options.file, options.source)


def _example(options: argparse.Namespace) -> None:
    from assistant.examples.saving import save

    save(options.name, options.size, options.seed, options.output)
