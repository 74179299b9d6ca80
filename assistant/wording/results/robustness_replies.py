"""Whether a finding stands under other analyses, in words and as one table."""

import re

from assistant.model.document import Forest
from assistant.model.replies.analyses import Agreement, Robustness, Variant, Variation
from assistant.model.replies.findings import Verdict
from assistant.model.replies.reply import Line, Tone
from assistant.wording.phrases import counted, listing, percent
from assistant.wording.results.analysis_replies import Parts, change_heading, parts, size_row
from assistant.wording.speech import phrase

_MOST_NAMED = 6
_IRI = re.compile(r"\b(?:https?|urn|file):\S+")
_LABELS = {
    Variation.LOG_SCALE: "with {names} as logs",
    Variation.RAW_SCALE: "without logs",
    Variation.SHAPE: "with a curve in place of the line",
    Variation.COMPLETE: "with complete cases only",
    Variation.OVERLAP: "on only the cases that overlap",
    Variation.INFLUENTIAL: "without the {count} most influential cases",
    Variation.PLACEBO: "with a placebo cause",
}
_MARKS = {
    Agreement.VAGUE: "too vague to count",
    Agreement.RESIZED: "another size",
    Agreement.WAVERS: "differs",
    Agreement.CONTRADICTS: "disagrees",
}


def variant_label(variant: Variant) -> str:
    names, dropped = (listing(each, most=3) for each in (variant.names, variant.dropped))
    if variant.variation is not Variation.ADJUSTMENT:
        return _LABELS[variant.variation].format(names=names, count=len(variant.names))
    if names and dropped:
        return f"with {names} adjusted for, and not {dropped}"
    return f"with {names} adjusted for too" if names else f"without adjusting for {dropped}"


@parts.register
def _robustness(reply: Robustness) -> Parts:
    yield Line(_standing(reply))
    rows = [size_row("as in the verdict", reply.size, reply.size, counted(reply.cases, "case"))]
    for each in reply.variants:
        notes = [counted(each.cases, "case")] * (each.cases != reply.cases)
        notes += ["should show nothing"] * (each.variation is Variation.PLACEBO)
        if each.variation is Variation.RAW_SCALE and each.outcome is Agreement.VAGUE:
            notes.append("not counted: a few large values decide it")
        elif each.outcome in _MARKS:
            notes.append(_MARKS[each.outcome])
        rows.append(size_row(variant_label(each), each.size, reply.size, "; ".join(notes)))
    yield Forest(("Analysis", change_heading(reply)), tuple(rows))
    for each in reply.variants:
        if each.variation is Variation.INFLUENTIAL:
            cases = listing(map(_case_name, each.names), most=_MOST_NAMED)
            yield Line(f"The most influential cases: {cases}.", Tone.DETAIL)
    yield from _not_tried(reply)
    if reply.aliases and reply.outcome is not Agreement.QUALIFIED:
        yield Line(f"Besides, {_caveat(reply)}.", Tone.WARNING)
    yield _overlap(reply)
    yield _independences(reply)
    for remark in reply.remarks:
        yield from phrase(remark)


def _case_name(label: str) -> str:
    """A label is an IRI, or several keys; each IRI is cut to its last part."""
    from assistant.knowledge.store.rdf_terms import local_name  # the first screen must not wait

    return _IRI.sub(lambda found: local_name(f"<{found[0]}>") or found[0], label).replace(
        "row_", "row "
    )


def _standing(reply: Robustness) -> str:
    finding = "link" if reply.verdict is Verdict.IF_DIRECTION_HOLDS else "finding"
    worst = listing(
        (variant_label(e) for e in reply.variants if e.outcome is reply.outcome), most=3
    )
    if reply.verdict is Verdict.TOO_LITTLE_DATA:
        return "There is no finding to stand or fall: the data are too few for a verdict."
    if reply.outcome is Agreement.QUALIFIED:
        caveat = f"the other analyses agree, but {_caveat(reply)}"
        return f"The {finding} stands only with a caveat: {caveat}."
    if not reply.size.is_clear:
        if reply.outcome is Agreement.AGREES:
            return "The finding stands: no other analysis that I tried shows a clear effect either."
        return f"The finding is fragile: an effect does show {worst}."
    if worst == _LABELS[Variation.PLACEBO]:
        return f"The {finding} does not stand: a placebo cause shows much the same effect."
    return {
        Agreement.AGREES: f"The {finding} stands: no other analysis that I tried changes it.",
        Agreement.RESIZED: f"The {finding} stands, but its size changes more than twofold {worst}.",
        Agreement.WAVERS: f"The {finding} is fragile: it is no longer clear {worst}.",
        Agreement.CONTRADICTS: f"The {finding} does not stand: the effect changes sign {worst}.",
    }[reply.outcome]


def _caveat(reply: Robustness) -> str:
    if reply.aliases:
        alias = reply.aliases[0]
        return (
            f"{reply.cause} never varies within one {alias}, so the effect could be that of {alias}"
        )
    if reply.overlaps_poorly:
        return "the cases that are compared hardly overlap"
    return f"{reply.missed_causes[0]} may be a common cause that the graph has missed"


def _not_tried(reply: Robustness) -> Parts:
    tried = {each.variation for each in reply.variants}
    reasons = {
        "other adjustments, since I know of none that is defensible": {Variation.ADJUSTMENT},
        "other scales, since none applies": {Variation.LOG_SCALE, Variation.RAW_SCALE},
        "complete cases only, which leaves the same cases or too few": {Variation.COMPLETE},
    }
    if idle := [reason for reason, kinds in reasons.items() if not kinds & tried]:
        yield Line(f"Not in the table: {'; '.join(idle)}.", Tone.DETAIL)


def _overlap(reply: Robustness) -> Line:
    if reply.overlap is None:
        return Line("Overlap: nothing is adjusted for, so all cases are compared.", Tone.DETAIL)
    text = (
        f"{percent(reply.overlap)} of cases have counterparts that are alike in what is adjusted "
        f"for, but differ in {reply.cause}"
    )
    if reply.overlaps_poorly:
        return Line(f"Overlap is poor: only {text}. The rest is extrapolation.", Tone.WARNING)
    return Line(f"Overlap: {text}.", Tone.DETAIL)


def _independences(reply: Robustness) -> Line:
    if not reply.independences:
        return Line("The graph implies no independence to test for these two.", Tone.DETAIL)
    tested = f"{counted(reply.independences, 'independence')} that the graph implies for these two"
    if not reply.violated:
        return Line(f"I tested {tested}, and none fails.", Tone.DETAIL)
    pairs = listing((f"{one} with {other}" for one, other in reply.violated), most=4)
    return Line(
        f"I tested {tested}, and found links that it lacks: {pairs}.",
        Tone.WARNING,
    )
