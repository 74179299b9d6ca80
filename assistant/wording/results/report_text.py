"""What a report says, whatever its format."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, starmap
from pathlib import Path

import numpy as np

from assistant import language
from assistant.causal.answers import scatter, write_methods
from assistant.model.acts import EDITS, Act, Verb
from assistant.model.constraints import Method
from assistant.model.document import (
    Block,
    Card,
    Cell,
    Chart,
    GraphFigure,
    Preformatted,
    Report,
    ReportTable,
    Section,
    Steps,
    Trace,
)
from assistant.model.graph import Edge
from assistant.model.replies.analyses import PairAnalysis
from assistant.model.replies.findings import EffectSize, Finding, Verdict
from assistant.model.replies.reply import Line, Reply, Tone
from assistant.model.study import Study
from assistant.model.survey import Attribute
from assistant.model.table import Kind
from assistant.wording.chat.echo import gist
from assistant.wording.data.attribute_profiles import values_of
from assistant.wording.legends import graph_kind
from assistant.wording.phrases import counted, listing, percent
from assistant.wording.results.analysis_replies import blocks, p_text
from assistant.wording.results.conclusion import ASSUMPTIONS, headline
from assistant.wording.results.curve_replies import chart_axis
from assistant.wording.results.methods_text import ends, reasons, why_none
from assistant.wording.results.sizes import amount, extent, interval, outcome, span, stratum
from assistant.wording.short_labels import BASIS_NAMES, VERDICT_NAMES, arrow, class_title
from assistant.wording.speech import sentence, word

_MOST_DRAWN_AT_FIRST = 16
_JITTER = 0.25
_EXCLUDED = "left out by the expert"


def report(study: Study, transcript: Path | None, release: str) -> Report:
    contents = {
        "Findings": _findings(study),
        "Size of the effects": _effects(study),
        "Further analyses": _analyses(study),
        "Adjustment": _adjustment(study),
        "Methods": _methods(study),
        "The causal graph": _graph(study),
        "Attributes": _attributes(study),
        "Set aside": _set_aside(study),
        "The expert's decisions": _decisions(study),
        "Assumptions": _assumptions(study),
        "How to reproduce this": _reproduction(study, transcript, release),
    }
    sections = (Section(title, tuple(blocks)) for title, blocks in contents.items())
    unit = study.survey.unit
    sources = listing((Path(each.location).name or each.location for each in study.sources), most=3)
    cases = counted(unit.count, "case") + f" of {unit.name}" * (unit.name != "case")
    return Report(
        _title(study),
        cases + (f", from {sources}" if sources else ""),
        headline(study),
        study.verdict,
        tuple(section for section in sections if section.blocks),
    )


def _title(study: Study) -> str:
    if study.hypothesis is None:
        return f"Causal relations among the attributes of {study.survey.unit.name}"
    causes, effects = study.hypothesis.causes, study.hypothesis.effects
    return f"{'Do' if causes[1:] else 'Does'} {listing(causes)} cause {listing(effects)}?"


def _findings(study: Study) -> Iterator[Block]:
    if study.verdict is Verdict.CANNOT_CHECK:
        for reason in study.findings[0].remarks:
            yield from word(reason)
        return
    if study.findings:
        yield Line("In the assistant's words; “you” is the expert who led the study.", Tone.DETAIL)
    if study.findings_files:
        files = listing(Path(each).name for each in study.findings_files)
        yield Line(f"Statements from the findings in {files} count as the expert's.", Tone.WARNING)
    for finding in sorted(study.findings, key=lambda each: list(Verdict).index(each.verdict)):
        pair = f"The effect of {finding.cause} on {finding.effect}"
        title = f"{pair}: {VERDICT_NAMES[finding.verdict]}"
        yield Card(title, finding.verdict, tuple(_blocks(study, finding)))


def _blocks(study: Study, reply: Reply) -> Iterator[Block]:
    yield from blocks(reply) if isinstance(reply, PairAnalysis) else word(reply)
    if isinstance(reply, Finding) and reply.verdict is not Verdict.CANNOT_CHECK:
        yield from _data(study, reply)


def _data(study: Study, finding: Finding) -> Iterator[Chart]:
    cause, effect = ends(finding)
    if (found := scatter(study.survey.table, cause, effect, finding)) is None:
        return
    picture, table, size = found.picture, study.survey.table, finding.size
    x = chart_axis(cause, table[cause].measure, bool(size and size.log_cause))
    y = chart_axis(effect, table[effect].measure, bool(size and size.log_effect), picture.level)
    across = found.causes
    if levels := tuple(each.label for each in picture.bands if isinstance(each.label, str)):
        x = replace(x, levels=levels)
        across = across + np.random.default_rng(0).uniform(-_JITTER, _JITTER, len(across))
    means = tuple((each.outcome,) * 3 for each in picture.bands)
    caption = f"The data, with nothing adjusted for ({counted(picture.cases, 'case')}). "
    if picture.level is None:
        sampled = ", of a random sample" * (len(across) < sum(each.cases for each in picture.bands))
        caption += (
            f"Each pale dot is a row{sampled}; the dark ones are {'geometric ' * y.log}means."
        )
    else:
        caption += f"Each dot is the share among cases that are alike in {cause}."
    if finding.lag:
        caption += f" {effect} is taken {finding.delay or counted(finding.lag, 'step')} later."
    dots = (across, found.effects) if len(across) else None
    yield Chart(x, y, (Trace(found.centres, means, joined=False),), caption, dots, word(picture))


def _every_finding(study: Study) -> list[Finding]:
    """Of this question, and then of the earlier ones."""
    earlier = (
        e for each in study.analyses for e in each.replies if each.act.verb is Verb.HYPOTHESIS
    )
    findings = (each for each in (*study.findings, *earlier) if isinstance(each, Finding))
    return [each for each in findings if each.verdict is not Verdict.CANNOT_CHECK]


def _effects(study: Study) -> Iterator[Block]:
    sized = [(each, each.size) for each in _every_finding(study) if each.size]
    if sized:
        yield ReportTable(("Setting", "Changes", "By", "Test"), tuple(starmap(_effect, sized)))
        yield Line(
            "Each is the change to expect from an intervention, not a correlation. An interval "
            "that spans zero is consistent with no effect.",
            Tone.DETAIL,
        )


def _effect(finding: Finding, size: EffectSize) -> tuple[Cell, ...]:
    is_share, (cause, effect) = size.level is not None, ends(finding)
    by = amount(size.value, is_share, size.effect_measure)
    bounds = interval(size.low, size.high, is_share)
    test = "" if size.p_value is None else p_text(size.p_value)
    return (
        Cell(cause, span(size)),
        Cell(outcome(effect, size.level), stratum(size.within) if size.within else ""),
        Cell(extent(size), f"{by} ({bounds})") if size.log_effect else Cell(by, bounds),
        Cell(test, VERDICT_NAMES[finding.verdict]),
    )


def _analyses(study: Study) -> Iterator[Block]:
    for analysis in study.analyses:
        if analysis.act.verb is not Verb.METHODS:
            question = language.spell(analysis.act)
            shown = (_blocks(study, reply) for reply in analysis.replies)
            yield Card(question[:1].upper() + question[1:], None, tuple(chain(*shown)))


def _adjustment(study: Study) -> Iterator[Block]:
    for finding in _every_finding(study):
        listed = {"yes": finding.adjustments, "no": finding.unadjusted}
        rows = tuple(
            (Cell(names), Cell(answer), Cell(reason))
            for answer, each in listed.items()
            for names, reason in reasons(finding, each)
        )
        if not finding.adjustments:
            yield Line(why_none(finding))
        if rows:
            yield ReportTable(
                ("For the effect of {} on {}".format(*ends(finding)), "Adjusted for", "Why"), rows
            )


def _methods(study: Study) -> Iterator[Block]:
    if study.verdict is not Verdict.CANNOT_CHECK:
        if any(each.act.verb is Verb.HYPOTHESIS for each in study.analyses):
            yield Line("For the question in the title, and not the earlier ones.", Tone.DETAIL)
        yield from word(write_methods(study))


def _graph(study: Study) -> Iterator[Block]:
    graph = study.evidence.graph
    if study.verdict is Verdict.CANNOT_CHECK or not graph.nodes:
        return
    around = _neighbourhood(study)
    if len(graph.nodes) > max(_MOST_DRAWN_AT_FIRST, len(around)) and around:
        yield GraphFigure(around, "The attributes in the question, and their direct neighbours.")
    yield GraphFigure(
        graph.nodes, "Every attribute in the study. Each band is a class, the earliest at the top."
    )
    if not graph.edges:
        yield Line("No link was found between any two attributes.")
        return
    position = study.schema.position
    edges = sorted(graph.edges, key=lambda edge: (position[edge.cause], position[edge.effect]))
    yield ReportTable(
        ("Link", "Direction", "Found again", "Cases"),
        tuple(_link(study, edge) for edge in edges),
        figures=(2, 3),
    )
    yield Line(
        f"{graph_kind(graph)} "
        "“Found again” is how often the link comes back when the cases are resampled.",
        Tone.DETAIL,
    )


def _neighbourhood(study: Study) -> tuple[str, ...]:
    graph = study.evidence.graph
    asked = {name for pair in study.evidence.pairs for name in pair}
    edges = [edge for edge in graph.edges if asked.intersection(edge.arc)]
    edges += [edge for finding in study.findings for edge in finding.path]
    near = asked.union(*(edge.arc for edge in edges))
    return tuple(name for name in graph.nodes if name in near)


def _link(study: Study, edge: Edge) -> tuple[Cell, ...]:
    presence = study.evidence.resampling.presence.get(edge.arc)
    found_again = "" if presence is None else percent(presence)
    return tuple(map(Cell, (arrow(edge), BASIS_NAMES[edge.basis], found_again, f"{edge.cases:,}")))


def _attributes(study: Study) -> Iterator[Block]:
    rows = tuple(
        _attribute(study, study.survey.attribute[name], class_title(each))
        for each in study.schema.classes
        for name in each.attributes
    )
    if rows:
        yield ReportTable(("Attribute and path", "Class", "Coverage", "Values"), rows, figures=(2,))
    for remark in (*study.source_remarks, *study.survey.remarks):
        yield Line(sentence(remark), Tone.DETAIL)


def _attribute(study: Study, attribute: Attribute, title: str) -> tuple[Cell, ...]:
    column = study.evidence.table[attribute.name]
    values = values_of(attribute, column)
    if attribute.kind is Kind.NUMBER:
        # The chat's histogram of characters comes last; a report draws its own.
        values = values.rpartition(" ")[0]
    return (
        Cell(attribute.name, attribute.path),
        Cell(title),
        Cell(percent(attribute.count / max(study.survey.unit.count, 1)), f"{attribute.count:,}"),
        Cell(values, "; ".join(map(sentence, attribute.remarks)), column),
    )


def _set_aside(study: Study) -> Iterator[Block]:
    """Grouped by reason, since an untidy graph has hundreds."""
    exclusions = (a for a in study.decisions if a.verb is Verb.EXCLUDE and not a.adjustment)
    excluded = {name for act in exclusions for name in act.names}
    names: dict[str, list[str]] = {_EXCLUDED: []}
    for attribute in study.survey.attributes:
        if attribute.name in study.evidence.table:
            continue
        if attribute.name in excluded:
            reason = _EXCLUDED
        elif attribute.set_aside:
            reason = sentence(attribute.set_aside)
        else:
            reason = "usable, but the study did not reach it"
        names.setdefault(reason, []).append(attribute.name)
    rows = tuple((Cell(reason), Cell("; ".join(each))) for reason, each in names.items() if each)
    yield ReportTable(("Why", "Attributes"), rows) if rows else Line("Nothing was set aside.")


def _decisions(study: Study) -> Iterator[Block]:
    if study.decisions:
        yield Steps(tuple(map(gist, study.decisions)))
    else:
        yield Line("The expert stated nothing beyond the question.")
    yield Line("A default or an accepted suggestion never counts as a decision.", Tone.DETAIL)


def _assumptions(study: Study) -> Iterator[Block]:
    yield Line("An arrow can be read as a cause only if:")
    yield Steps(ASSUMPTIONS)
    if study.evidence.method is Method.PAPER:
        yield Line(
            "The paper's method was used: it takes the order of classes as true.", Tone.WARNING
        )


def _reproduction(study: Study, transcript: Path | None, release: str) -> Iterator[Block]:
    yield Line(f"With ontocause {release}, and sources that have the content listed below, run:")
    yield Preformatted(_command(study))
    if transcript:
        yield Line("Or play the whole conversation again from its transcript:")
        yield Preformatted((shlex.join(["ontocause", "replay", transcript.name]),))
    rows = tuple((Cell(each.location, each.digest),) for each in study.sources)
    if rows:
        yield ReportTable(("Source and the hash of its content",), rows)


def _command(study: Study) -> tuple[str, ...]:
    asked = study.hypothesis
    question = Act(Verb.EXPLORE)
    if asked:
        question = Act(
            Verb.HYPOTHESIS, asked.causes, asked.effects, values=asked.levels, lag=asked.lag
        )
    edits = [act for act in study.decisions if act.verb in EDITS]
    statements = [act for act in study.decisions if act.verb not in EDITS]
    words = ["ontocause", "ask", *(each.location for each in study.sources)]
    if study.evidence.method is Method.PAPER:
        words += ["--method", Method.PAPER]
    if study.named_graph:
        words += ["--graph", study.named_graph]
    lines = [
        shlex.join(words),
        *(f"  --say {shlex.quote(language.spell(act))}" for act in (*edits, question, *statements)),
    ]
    return (*(f"{line} \\" for line in lines[:-1]), lines[-1])
