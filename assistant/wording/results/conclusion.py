"""The verdict on a hypothesis as a whole."""

from collections.abc import Iterator

from assistant.model.constraints import Method
from assistant.model.replies.findings import Finding, RuledOut, Verdict
from assistant.model.replies.reply import Line, Tone
from assistant.model.replies.talk import Conclusion, Links
from assistant.model.study import Study
from assistant.model.view import View
from assistant.wording.phrases import counted, listing
from assistant.wording.results.finding_replies import is_direct
from assistant.wording.short_labels import VERDICT_NAMES
from assistant.wording.speech import phrase

ASSUMPTIONS = (
    "the data are typical of what is studied",
    "nothing that matters was left unmeasured",
    "what was stated as known is true",
)

_MEANINGS = {
    Verdict.SUPPORTED: "The direction is established, and the data show the effect",
    Verdict.IF_DIRECTION_HOLDS: "There is a link, but nothing firm says what causes what",
    Verdict.REVERSED: "The evidence points from the supposed effect to the supposed cause",
    Verdict.TOO_LITTLE_DATA: "The data are too few to tell",
    Verdict.NOT_SUPPORTED: "The data show no effect",
}
_MOST_IN_FULL = 2


def headline(study: Study) -> str:
    if study.verdict is None:
        graph = study.evidence.graph
        firm = sum(edge.basis.is_firm for edge in graph.edges)
        return f"Found {counted(len(graph.edges), 'link')}, {firm} with an established direction."
    title = f"Verdict: {VERDICT_NAMES[study.verdict]}."
    if study.verdict is Verdict.CANNOT_CHECK:
        return title
    leading = [each for each in study.findings if each.verdict is study.verdict]
    total, agreeing, meaning = len(study.findings), len(leading), _MEANINGS[study.verdict]
    if study.verdict is Verdict.IF_DIRECTION_HOLDS and all(each.direction for each in leading):
        meaning = "There is a link in that direction, but something else may explain it"
    if study.verdict is Verdict.NOT_SUPPORTED and any(map(is_direct, leading)):
        meaning = "The data show no direct effect, beside what runs through what you adjusted for"
    if all(any(isinstance(r, RuledOut) for r in each.remarks) for each in study.findings):
        meaning = "What is known rules it out"
    if total == 1:
        return f"{title} {meaning}."
    if study.verdict is Verdict.NOT_SUPPORTED:
        return f"{title} {meaning}: 0 of {total} pairs hold."
    none_certain = "" if study.verdict is Verdict.SUPPORTED else "; none is supported"
    return f"{title} {meaning} for {agreeing} of {total} pairs{none_certain}."


def progress(view: View) -> str:
    """The provisional verdict, for a front end that has no panel for it."""
    return f"Verdict so far: {VERDICT_NAMES[view.verdict]}." if view.verdict else ""


@phrase.register
def _conclusion(reply: Conclusion) -> Iterator[Line]:
    study = reply.study
    yield Line(("So far. " if reply.provisional else "") + headline(study), Tone.VERDICT)
    if study.verdict is Verdict.CANNOT_CHECK:
        for reason in study.findings[0].remarks:
            yield from phrase(reason)
        return
    if study.verdict is None:
        yield from phrase(Links(study.evidence.graph))
    yield from _findings(study.findings)
    if study.evidence.method is Method.PAPER and study.verdict is Verdict.IF_DIRECTION_HOLDS:
        yield Line(
            "The paper's method counts this as confirmed, because it takes the order of classes "
            "as true.",
            Tone.DETAIL,
        )
    assumed = listing(f"({index}) {each}" for index, each in enumerate(ASSUMPTIONS, 1))
    yield Line(f"This assumes that {assumed}.", Tone.DETAIL)


def _findings(findings: tuple[Finding, ...]) -> Iterator[Line]:
    """The leading findings in full, then a line for each verdict among the rest."""
    ranked = sorted(findings, key=lambda each: list(Verdict).index(each.verdict))
    notable = sum(each.verdict is not Verdict.NOT_SUPPORTED for each in ranked)
    in_full = max(1, min(notable, _MOST_IN_FULL))
    for finding in ranked[:in_full]:
        yield from phrase(finding)
    for verdict in Verdict:
        pairs = [
            f"{each.cause} on {each.effect}" for each in ranked[in_full:] if each.verdict is verdict
        ]
        if pairs:
            yield Line(f"{VERDICT_NAMES[verdict].capitalize()}: {listing(pairs, most=8)}.")
