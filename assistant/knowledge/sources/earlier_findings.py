"""Reads back what the expert stated or confirmed, from the findings that a study exported."""

from collections import defaultdict
from pathlib import Path

import pyoxigraph

from assistant.knowledge.sources.documents import Document
from assistant.knowledge.sources.syntax import recognise
from assistant.knowledge.sources.unpacking import blocks
from assistant.model.acts import Act, Verb
from assistant.model.errors import InputError
from assistant.model.progress import unwatched
from assistant.model.schema import Role
from assistant.model.study import Prior

NAMESPACE = "https://w3id.org/ontocause#"

_OF_PAIRS = frozenset({Verb.KEEP, Verb.REVERSE, Verb.REQUIRE, Verb.REMOVE, Verb.FORBID, Verb.ORDER})
KNOWLEDGE = {
    **dict.fromkeys(_OF_PAIRS | {Verb.PLACE, Verb.RANDOMISED, Verb.CONFOUNDED}, 1),
    **dict.fromkeys((Verb.SET, Verb.SELECTED), 2),
}
"""The decisions that are about the world, and so hold beyond the study that they were made in,
each with the first format that has it. A file is written in the lowest format that holds it."""
FORMAT_VERSION = max(KNOWLEDGE.values())

_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"


class _Findings:
    """The triples of one file, by subject and by the local name of the property."""

    def __init__(self, path: Path) -> None:
        self._objects: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._members: dict[str, set[str]] = defaultdict(set)
        document = Document(str(path), path)
        syntax = pyoxigraph.RdfFormat.from_extension(recognise(document))
        content = b"".join(blocks(document, unwatched))
        for triple in pyoxigraph.parse(content, syntax, base_iri="file:///", lenient=True):
            subject, predicate, value = (
                getattr(term, "value", "").removeprefix(NAMESPACE) for term in triple.triple
            )
            if predicate == _TYPE:
                self._members[value].add(subject)
            self._objects[subject, predicate].append(value)

    def members(self, kind: str) -> list[str]:
        return sorted(self._members[kind])

    def every(self, subject: str, predicate: str) -> list[str]:
        return sorted(set(self._objects[subject, predicate]))

    def one(self, subject: str, predicate: str) -> str:
        values = self.every(subject, predicate)
        if len(values) != 1:
            raise ValueError(f"<{subject}> needs exactly one oc:{predicate}")
        return values[0]

    def keys(self, decision: str, predicate: str) -> tuple[str, ...]:
        return tuple(sorted(self.one(each, "key") for each in self.every(decision, predicate)))


def read_priors(path: Path) -> tuple[Prior, ...]:
    """The expert's decisions in the order made. What the data suggested is never among them."""
    try:
        findings = _Findings(path)
        _check_version(findings, path)
        decisions = findings.members("Decision")
        decisions.sort(key=lambda decision: int(findings.one(decision, "position")))
        return tuple(Prior(_act(findings, decision), str(path)) for decision in decisions)
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{path}: these findings cannot be read: {error}.") from error


def _check_version(findings: _Findings, path: Path) -> None:
    studies = findings.members("Study")
    if not studies:
        raise ValueError("they hold no oc:Study")
    version = max(int(findings.one(study, "formatVersion")) for study in studies)
    if version > FORMAT_VERSION:
        raise InputError(
            f"{path}: these findings are in format {version}, and this release of ontocause reads "
            f"up to format {FORMAT_VERSION}. Upgrade ontocause to open them."
        )


def _act(findings: _Findings, decision: str) -> Act:
    verb = findings.one(decision, "verb")
    if verb not in KNOWLEDGE:
        raise ValueError(f"<{decision}> has the unknown verb {verb!r}")
    act = Act(
        Verb(verb),
        causes=findings.keys(decision, "from"),
        effects=findings.keys(decision, "to"),
        names=findings.keys(decision, "about"),
        role=next(map(Role, findings.every(decision, "role")), None),
        step="".join(findings.every(decision, "step")),
    )
    if not (act.causes and act.effects if verb in _OF_PAIRS else act.names):
        raise ValueError(f"<{decision}> does not say which attributes it is about")
    return act
