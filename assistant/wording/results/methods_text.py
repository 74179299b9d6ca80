"""How an estimate was made: a paragraph to paste into a paper, and the adjustment with reasons."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import compress
from pathlib import Path

from assistant import language
from assistant.model.acts import Verb
from assistant.model.constraints import Method
from assistant.model.formula import Formula, written
from assistant.model.replies.analyses import AdjustmentAccount, Methods, Technique
from assistant.model.replies.findings import Adjustment, Finding, Motive, Verdict
from assistant.model.replies.remarks import Filtered, Groups
from assistant.model.replies.reply import Line, Reply, Tone
from assistant.model.study import Study
from assistant.model.survey import Attribute
from assistant.model.table import Kind
from assistant.stats.adjusted_sample import MOST_ROWS
from assistant.wording.phrases import counted, listing
from assistant.wording.results.analysis_replies import adjusted_name, line_on_logs, p_text
from assistant.wording.results.sizes import grounds, intervention, stratum
from assistant.wording.speech import phrase, sentence

_MOST_NAMED = 1000
"""A methods paragraph names everything."""
_REASONS = {
    Motive.COMMON_CAUSE: "a possible common cause of {cause} and {effect}",
    Motive.EARLIER: "known to precede {cause}, or to be fixed, and linked to {effect}",
    Motive.OTHER_CAUSE: "another cause of {effect}, which sharpens the comparison",
    Motive.ASKED: "chosen by the investigator",
    Motive.GROUP: "both differ from one to the next, so cases are compared within each",
    Motive.TREND: "both drift over time",
    Motive.SEASON: "both follow the same cycle",
    Motive.PAST: "both carry over from one moment to the next",
    Motive.MEDIATOR: "it may come after {cause}, and so carry some of the effect",
    Motive.COMMON_EFFECT: "it may be a consequence, and holding one fixed can make a false link",
    Motive.COPY: "a near copy of {cause} or of {effect}",
    Motive.DERIVED: "tied to {cause} or {effect} by a formula",
    Motive.DECLINED: "ruled out by the investigator",
}
_IN_A_PAPER = {
    Motive.COMMON_CAUSE: "against confounding",
    Motive.EARLIER: "against baseline differences",
    Motive.OTHER_CAUSE: "for precision",
    Motive.ASKED: "by the investigator's choice",
    Motive.GROUP: "as fixed effects",
    Motive.TREND: "as a spline",
    Motive.SEASON: "as harmonics",
    Motive.PAST: "as lagged values",
    Motive.MEDIATOR: "possibly on the causal path",
    Motive.COMMON_EFFECT: "to avoid collider bias",
    Motive.COPY: "nearly duplicating the exposure or the outcome",
    Motive.DERIVED: "arithmetically tied to the exposure or the outcome",
    Motive.DECLINED: "by the investigator's choice",
}
_REFERENCES = {
    "Hernán and Robins 2020": "Causal Inference: What If. Chapman & Hall/CRC.",
    "Liang and Zeger 1986": "Longitudinal data analysis using generalized linear models. "
    "Biometrika 73, 13-22.",
    "MacKinnon and White 1985": "Some heteroskedasticity-consistent covariance matrix estimators "
    "with improved finite sample properties. Journal of Econometrics 29, 305-325.",
    "Montiel Olea and Plagborg-Møller 2021": "Local projection inference is simpler and more "
    "robust than you think. Econometrica 89, 1789-1823.",
    "Munch, Dibie, Wuillemin and Manfredotti 2019": "Towards interactive causal relation "
    "discovery driven by an ontology. Proceedings of FLAIRS 32.",
    "Pearl 2009": "Causality, 2nd edition. Cambridge University Press.",
    "Snowdon 1991": "A ratio estimator for bias correction in logarithmic regressions. Canadian "
    "Journal of Forest Research 21, 720-724.",
    "VanderWeele 2015": "Explanation in Causal Inference. Oxford University Press.",
    "Welch 1951": "On the comparison of several mean values: an alternative approach. "
    "Biometrika 38, 330-336.",
}
_FURTHER = {
    Verb.SUBGROUPS: "For subgroups, the model was fitted within each, and the effects compared by "
    "the test of Welch 1951.",
    Verb.MEDIATION: "The indirect effect was the total less the effect with the mediator held "
    "fixed (VanderWeele 2015), which also assumes no unmeasured common cause of the mediator and "
    "the outcome.",
    Verb.CURVE: "The dose-response curve was a natural cubic spline, with a pointwise 95% band.",
    Verb.CHECKS: "Robustness was checked by repeating the analysis in other reasonable ways, and "
    "with a placebo cause.",
}


def ends(finding: Finding) -> tuple[str, str]:
    """The cause and the effect of its estimate."""
    pair = finding.cause, finding.effect
    return pair[::-1] if finding.verdict is Verdict.REVERSED else pair


def reasons(
    finding: Finding, adjustments: Iterable[Adjustment], words: Mapping[Motive, str] = _REASONS
) -> list[tuple[str, str]]:
    """What shares a reason is listed together."""
    cause, effect = ends(finding)
    names: dict[Motive, list[str]] = {}
    for each in adjustments:
        names.setdefault(each.motive, []).append(adjusted_name(each))
    return [
        (listing(each, most=_MOST_NAMED), words[motive].format(cause=cause, effect=effect))
        for motive, each in names.items()
    ]


def why_none(finding: Finding) -> str:
    cause, effect = ends(finding)
    if finding.p_value is None:
        return f"No effect of {cause} on {effect} was estimated, so nothing was adjusted for."
    return (
        f"Nothing needed adjusting for: no attribute in the study appears to be a common cause of "
        f"{cause} and {effect}."
    )


@phrase.register
def _adjustment_account(reply: AdjustmentAccount) -> Iterator[Line]:
    finding = reply.finding
    opening = "For the effect of {} on {}, I adjusted for:".format(*ends(finding))
    yield Line(opening if finding.adjustments else why_none(finding))
    for heading, listed in (("", finding.adjustments), ("But not for:", finding.unadjusted)):
        if heading and listed:
            yield Line(heading if finding.adjustments else "On purpose, I did not adjust for:")
        for names, reason in reasons(finding, listed):
            yield Line(f"- {names}: {reason.replace('by the investigator', 'by you')}.")
    yield Line('To change that, say "adjust for Z" or "don\'t adjust for Z".', Tone.DETAIL)


@phrase.register
def _methods(reply: Methods) -> Iterator[Line]:
    study, techniques = reply.study, reply.techniques
    sentences = [*_cases(study), *_variables(study, techniques), *_graph(study, reply.release)]
    paragraphs = [" ".join(sentences), *(" ".join(_estimate(study, each)) for each in techniques)]
    if techniques:
        asked = dict.fromkeys(each.act.verb for each in study.analyses)
        further = [_FURTHER[verb] for verb in asked if verb in _FURTHER]
        paragraphs[-1] = " ".join([paragraphs[-1], *further, *_assumptions(study, techniques)])
    if len(paragraphs) == 2:
        paragraphs = [" ".join(paragraphs)]
    yield from map(Line, paragraphs)
    yield Line("References:", Tone.DETAIL)
    for authors, rest in _REFERENCES.items():
        if any(authors in each for each in paragraphs):
            yield Line(f"{authors[:-5]} ({authors[-4:]}). {rest}", Tone.DETAIL)


def _cases(study: Study) -> Iterator[str]:
    unit = study.survey.unit
    sources = listing(Path(each.location).name or each.location for each in study.sources)
    each_is = f", one per {unit.name}" * (unit.name != "case")
    yield (
        f"The data were {counted(unit.count, 'case')}{each_is}"
        + (f", from {sources}." if sources else ".")
    )
    yield from (re.sub(r"\bI\b(?= [a-z])", "We", sentence(each)) for each in study.source_remarks)
    before = (
        f" from {each.total:,}" for each in study.survey.remarks if isinstance(each, Filtered)
    )
    groups = {
        f"The cases were chosen{next(before, '')} by these rules": (Verb.FILTER,),
        "Values were prepared as follows": (
            Verb.MISSING,
            Verb.RETYPE,
            Verb.AGGREGATE,
            Verb.RESCALE,
        ),
    }
    for opening, verbs in groups.items():
        if acts := [language.spell(act) for act in study.decisions if act.verb in verbs]:
            yield f"{opening}: {'; '.join(acts)}."
    if selected := sorted(study.evidence.plan.selected_on):
        yield f"The cases had been selected on {listing(selected)}."
    excluded = (a.names for a in study.decisions if a.verb is Verb.EXCLUDE and not a.adjustment)
    if names := [name for each in excluded for name in each]:
        yield f"The investigator left out {listing(names)}."


def _variables(study: Study, techniques: tuple[Technique, ...]) -> Iterator[str]:
    formulas = {a.new_name: a.formula for a in study.decisions if a.verb is Verb.DEFINE}
    used = [name for each in techniques for name in ends(each.finding)]
    described = []
    for name in dict.fromkeys(used + [n for each in techniques for n in each.finding.adjusted_for]):
        attribute = study.survey.attribute.get(name)
        if attribute is None or (name == study.evidence.table.clock_name and name not in used):
            continue
        notes = [_origin(attribute, formulas.get(name))]
        if name in study.survey.table and (measure := study.survey.table[name].measure):
            notes.append(f"in {measure}")
        if attribute.kind is Kind.CATEGORY:
            notes.append(counted(len(attribute.levels), "category", "categories"))
        notes += [
            _fact(remark)
            for remark in attribute.remarks
            if name in used and not isinstance(remark, Groups)
        ]
        described.append(f"{name} ({'; '.join(notes)})")
    if described:
        yield f"The variables were {listing(described, most=_MOST_NAMED)}."


def _origin(attribute: Attribute, formula: Formula | None) -> str:
    if formula is not None:
        return f"computed as {written(formula)}"
    steps = attribute.path.split(" > ")[1:]
    if len(steps) != 1:
        return f"by the path {attribute.path}"
    return "as recorded" if steps[0].startswith(attribute.name) else f'recorded as "{steps[0]}"'


def _fact(remark: Reply) -> str:
    """Without the advice to the expert that may follow it."""
    return sentence(remark).partition("; if ")[0].rstrip(".")


def _graph(study: Study, release: str) -> Iterator[str]:
    search = "hill climbing on binned values"
    if study.evidence.method is not Method.PAPER:
        search = "a score-based search over causal orders"
    yield (
        f"The analysis used ontocause {release} (after Munch, Dibie, Wuillemin and Manfredotti "
        f"2019). A causal graph of {counted(len(study.evidence.graph.nodes), 'variable')} was "
        f"learned by {search}, within what was known of their order."
    )
    if study.findings_files:
        files = listing(Path(each).name for each in study.findings_files)
        yield f"That knowledge included the statements in {files}."
    if len(study.findings) > 1:
        yield f"The verdicts allow for the {len(study.findings)} pairs that were tested."


def _estimate(study: Study, technique: Technique) -> Iterator[str]:
    finding, size = technique.finding, technique.size
    cause, effect = ends(finding)
    if finding.direction:
        why = grounds(finding.direction, methods=True)
        yield f"The direction from {cause} to {effect} was taken as established because {why}."
    else:
        yield f"The direction from {cause} to {effect} was not established, but assumed."
    yield _rows(study, technique)
    yield _model(technique, cause, effect)
    if finding.lag:
        delay = finding.delay or counted(finding.lag, "step")
        yield (
            f"The outcome was taken {delay} after the cause, as a local projection (Montiel Olea "
            "and Plagborg-Møller 2021)."
        )
    if technique.front_door:
        through = listing(technique.front_door)
        yield f"A stated hidden cause was bypassed by the front door of {through} (Pearl 2009)."
    yield from _adjustment(technique)
    dependence = [f"for clustering by {listing(technique.clusters)} (Liang and Zeger 1986)"]
    dependence = (
        dependence * bool(technique.clusters) + ["for serial correlation"] * technique.serial
    )
    allowing = listing(["for uneven variance (HC2; MacKinnon and White 1985)", *dependence])
    yield f"The 95% interval used sandwich standard errors that allow {allowing}."
    test = "" if size.p_value is None else f"; {p_text(size.p_value)}"
    yield f"By this analysis, {intervention(cause, effect, size)}{test}."
    yield from filter(None, [line_on_logs(cause, effect, size)])


def _rows(study: Study, technique: Technique) -> str:
    finding, size, table = technique.finding, technique.size, study.survey.table
    having = "{:,} cases with values for {} and {}".format(technique.with_both, *ends(finding))
    if technique.rows == technique.with_both:
        return f"All {having} were analysed."
    both = table.complete_rows(ends(finding))
    held = table.complete_rows(name for name in finding.adjusted_for if name in table)
    logged = compress(ends(finding), (size.log_cause, size.log_effect))
    lacks = {
        "a value to adjust for": (both & ~held).any(),
        "a positive value to take the log of": any((table[n].values <= 0).any() for n in logged),
        "earlier readings": any(each.motive is Motive.PAST for each in finding.adjustments),
    }
    why = f"the rest lacked {listing(compress(lacks, lacks.values()), 'or')}" * any(lacks.values())
    why = "these were a random sample" if technique.rows == MOST_ROWS else why
    why = f"these were the cases {stratum(size.within)}" if size.within else why
    return f"Of the {having}, {technique.rows:,} were analysed{'; ' * bool(why)}{why}."


def _model(technique: Technique, cause: str, effect: str) -> str:
    size = technique.size
    shape = "a natural cubic spline" if technique.curved else "a straight line"
    shape = "a category" if isinstance(size.start, str) else shape
    outcome = f"the logarithm of {effect}" if size.log_effect else effect
    if size.level is not None:
        outcome = f"whether {effect} was {size.level} (a linear probability model)"
    extras = ", whose effect could vary with the adjusted variables" * technique.interactions
    back = "; means were taken back from logs by a ratio estimator (Snowdon 1991)" * size.log_effect
    return (
        f"The total effect was estimated by least-squares regression of {outcome} on "
        f"{'the logarithm of ' * size.log_cause}{cause}, entered as {shape}{extras}, and "
        f"standardised over the cases (Hernán and Robins 2020){back}."
    )


def _adjustment(technique: Technique) -> Iterator[str]:
    finding = technique.finding
    held, free = (
        "; ".join(f"{names} ({reason})" for names, reason in reasons(finding, listed, _IN_A_PAPER))
        for listed in (finding.adjustments, finding.unadjusted)
    )
    yield f"It was adjusted for {held}." if held else why_none(finding)
    if free:
        yield f"It was not adjusted for {free}."
    if technique.filled:
        yield f"Gaps in {listing(technique.filled)} were kept, with an indicator."
    if technique.rivals:
        yield f"It was checked under {counted(technique.rivals, 'other adjustment')}."


def _assumptions(study: Study, techniques: tuple[Technique, ...]) -> Iterator[str]:
    assumed = ["that the stated knowledge is true", "that gaps are unrelated to the effect"]
    randomised = study.evidence.constraints.randomised
    if not all(ends(each.finding)[0] in randomised for each in techniques):
        assumed.insert(0, "that no common cause was left unmeasured")
    assumed.append("that the cases are typical of what is studied")
    yield f"A causal reading assumes {listing(assumed)}."
