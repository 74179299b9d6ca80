"""The text of a recorded chat. docs/transcripts.md describes the format."""

import codecs
import json
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from assistant.model.act_json import act_from, details_of
from assistant.model.acts import Act, Verb
from assistant.model.constraints import Method
from assistant.model.errors import InputError
from assistant.model.source import Fingerprint
from assistant.wording import printable

FORMAT = 2
MAX_BYTES = 64 * 2**20
_OPENING = "ontocause transcript"


@dataclass
class Record:
    """One turn. One written by a person may have no more than what was typed."""

    typed: str | None = None
    """None for the opening turn."""
    acts: list[Act] = field(default_factory=list)
    reply: list[str] = field(default_factory=list)
    question: str = ""
    """The question left open, as its kind and its names."""
    facts: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    """The comment lines above it."""

    @property
    def was_played(self) -> bool:
        return bool(self.acts or self.reply)

    def lines(self) -> Iterator[str]:
        yield ""
        yield from self.comments
        if self.typed is not None:
            yield f"> {self.typed}".rstrip()
        yield from (f"= {_spell_act(act)}" for act in self.acts)
        yield from (f"| {line}".rstrip() for line in self.reply)
        yield from (f"! {fact}" for fact in self.facts)
        if self.question:
            yield f"? {self.question}"


@dataclass
class Transcript:
    sources: list[Fingerprint] = field(default_factory=list)
    method: Method = Method.ORDER
    threshold: float | None = None
    graph: str | None = None
    records: list[Record] = field(default_factory=list)
    last_comments: list[str] = field(default_factory=list)
    unit: str | None = None
    read: dict[str, Fingerprint] = field(default_factory=dict)
    """Where each file that was read in mid-chat is, by its name as typed."""
    appendable: bool = field(default=True, compare=False)
    """False for a file of an older format, or one that was cut short."""

    def header(self) -> Iterator[str]:
        yield f"{_OPENING} {FORMAT}"
        yield from source_lines(self.sources)
        yield from read_lines(self.read)
        if self.unit:
            yield f"unit: {_quoted(self.unit)}"
        if self.graph:
            yield f"graph: {_quoted(self.graph)}"
        if self.method is not Method.ORDER:
            yield f"method: {self.method}"
        if self.threshold is not None:
            yield f"alpha: {self.threshold}"

    def lines(self) -> list[str]:
        body = [line for record in self.records for line in record.lines()]
        return [*self.header(), *body, *self.last_comments]


def source_lines(sources: list[Fingerprint]) -> Iterator[str]:
    for each in sources:
        yield f"source: {_quoted(each.location)} {each.digest}".rstrip()


def read_lines(read: Mapping[str, Fingerprint]) -> Iterator[str]:
    for typed, each in read.items():
        yield f"read: {_quoted(typed)} {_quoted(each.location)} {each.digest}".rstrip()


def as_text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def as_json(value: object) -> str:
    """On one line, and with nothing in it that a terminal would act on."""
    text = json.dumps(value, ensure_ascii=False)
    return text if printable(text) == text else json.dumps(value)


def read(path: Path) -> Transcript:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_BYTES >> 20} MB")
        decoder = codecs.getincrementaldecoder("utf-8-sig")()
        text = decoder.decode(path.read_bytes())
        return parse(text, str(path), cut_in_a_character=bool(decoder.getstate()[0]))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from error


def parse(text: str, name: str, cut_in_a_character: bool = False) -> Transcript:
    reader = _Reader()
    *whole, last = text.split("\n")
    for number, line in enumerate([*whole, last], 1):
        is_last = number > len(whole)
        try:
            if is_last and cut_in_a_character:
                reader.drop_torn_turn(line)
            else:
                reader.take(line.strip())
        except (ValueError, RecursionError) as error:
            if not (is_last and line.startswith("=")):
                raise InputError(f"{name}, line {number}: {error}") from error
            reader.drop_torn_turn(line)
    reader.transcript.appendable &= not (last or cut_in_a_character)
    if not reader.transcript.sources:
        raise InputError(f"{name}: not a transcript, as it names no source")
    return reader.transcript


class _Reader:
    def __init__(self) -> None:
        self.transcript = Transcript()
        self._opened = False
        self._sources_ended = False

    def take(self, line: str) -> None:
        transcript = self.transcript
        marker, content = line[:1], line[1:].removeprefix(" ")
        if marker == "#":
            transcript.last_comments.append(line)
        elif not line:
            return
        elif not self._opened:
            self._open(line)
        elif marker in ">=|?!":
            if marker == ">" or not transcript.records:
                typed = content if marker == ">" else None
                transcript.records.append(Record(typed, comments=transcript.last_comments))
                transcript.last_comments, self._sources_ended = [], True
            self._extend(transcript.records[-1], marker, content)
        else:
            key, _, value = line.partition(":")
            self._set(key, value.strip())

    def drop_torn_turn(self, last_line: str) -> None:
        """The power failed while this turn was being written, so it was never acknowledged."""
        if last_line.startswith(tuple("=|?!")):
            del self.transcript.records[-1:]

    def _open(self, line: str) -> None:
        version = line.removeprefix(_OPENING).strip()
        if not line.startswith(_OPENING) or not version.isdecimal():
            raise ValueError(f'not a transcript, which starts with "{_OPENING} {FORMAT}"')
        if int(version) > FORMAT:
            raise ValueError(
                f"format {version} is newer than this ontocause, which reads {FORMAT}; upgrade it"
            )
        self._opened = True
        self.transcript.appendable = int(version) == FORMAT

    @staticmethod
    def _extend(record: Record, marker: str, content: str) -> None:
        if marker == "=":
            record.acts.append(_parse_act(content.strip()))
        elif marker == "|":
            record.reply.append(content)
        elif marker == "?":
            record.question = content.strip()
        elif marker == "!":
            record.facts.append(" ".join(content.split()))

    def _set(self, key: str, value: str) -> None:
        transcript = self.transcript
        if key == "source":
            # Sources named again after some turns replace the first: they had changed or moved.
            if self._sources_ended:
                transcript.sources, self._sources_ended = [], False
            transcript.sources.append(Fingerprint(*_unquoted(value)))
        elif key == "read":
            typed, rest = _unquoted(value)
            transcript.read[typed] = Fingerprint(*_unquoted(rest))
        elif key == "unit":
            transcript.unit = _unquoted(value)[0]
        elif key == "graph":
            transcript.graph = _unquoted(value)[0]
        elif key == "method":
            transcript.method = Method(value)
        elif key == "alpha" and 0 <= float(value) <= 1:
            transcript.threshold = float(value)
        else:
            raise ValueError("expected a setting, or a line that starts with one of > = | ! ? #")


def _quoted(text: str) -> str:
    return text if shlex.quote(text) == text else as_json(text)


def _unquoted(value: str) -> tuple[str, str]:
    """The first word or quoted text, and the rest."""
    if value.startswith('"'):
        text, end = json.JSONDecoder().raw_decode(value)
        return text, value[end:].strip()
    text, _, rest = value.partition(" ")
    if not text:
        raise ValueError("the setting has no value")
    return text, rest.strip()


def _spell_act(act: Act) -> str:
    details = details_of(act)
    return f"{act.verb} {as_json(details)}" if details else str(act.verb)


def _parse_act(text: str) -> Act:
    verb, _, rest = text.partition(" ")
    details = json.loads(rest or "{}", parse_int=float)
    if not isinstance(details, dict):
        raise ValueError("an act's details are a JSON object")
    act = act_from(Verb(verb), details)
    if act.verb is Verb.HYPOTHESIS and not (act.causes and act.effects):
        raise ValueError("a hypothesis needs causes and effects")
    return act
