"""The analyses in a chat, as JSON, and in the reports."""

import re
from pathlib import Path

import pytest

from assistant.causal import answer
from assistant.export.summary import answer_object, estimates_object
from assistant.model.acts import Act, Change, Verb
from benchmarks.analyses import WORLDS, study_of
from tests.export.test_files import page_of

MANUAL = Path(__file__).parents[2] / "docs" / "analyses.md"


@pytest.fixture(scope="module")
def study():
    return study_of(WORLDS["Differs by kind"].table(300, 0))


def labels(figures):
    assert all(each["low"] <= each["value"] <= each["high"] for each in figures["estimates"])
    return [each["label"] for each in figures["estimates"]]


def test_the_json_has_the_fixed_labels_and_the_findings_own_contrast(study):
    subgroups, mediation, curve, checks = (
        answer_object(answer(act, study.evidence))
        for act in (
            Act(Verb.SUBGROUPS, names=("kind",)),
            Act(Verb.MEDIATION, names=("m",)),
            Act(Verb.CURVE),
            Act(Verb.CHECKS),
        )
    )
    size = study.findings[0].size
    assert (labels(subgroups), subgroups["p"] < 0.001) == (["0", "1", "2"], True)
    assert labels(mediation) == ["total", "direct", "indirect"]
    assert list(map(float, labels(curve))) == [each["at"] for each in curve["estimates"]]
    assert "with a placebo cause" in labels(checks)
    rows = [row for each in (subgroups, mediation, checks) for row in each["estimates"]]
    assert {(row["from"], row["to"]) for row in rows} == {(size.start, size.end)}


def test_contrasts_make_a_frame_but_no_answer(study):
    replies = answer(Act(Verb.EFFECT, contrast=Change.EVERY_LEVEL), study.evidence)
    assert answer_object(replies) is None
    assert len(labels(estimates_object(replies))) == 4


def test_a_finding_has_its_p_value_and_adjustment(chat):
    (finding,) = chat("example:bakery").say("Does yeast dose cause loaf volume?").study["findings"]
    assert finding["p"] < 0.001
    assert "flour type" in finding["adjusted_for"]
    assert finding["lag"] is None


def test_the_manual_goes_as_it_is_told_and_ends_in_a_full_report(chat, tmp_path):
    expert = chat("example:bakery")
    lines = "".join(re.findall(r"```text\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL))
    for line in lines.splitlines():
        if line.startswith("> "):
            expert.say(line[2:])
            assert expert.turn.understood, line
            assert not expert.refusal, line
        else:
            assert line in expert.text
    expert.say("export to report.md")
    html, markdown = (page_of(tmp_path / f"report{suffix}") for suffix in (".html", ".md"))
    for expected in ("Adjustment", "Methods", "The finding stands", "indirect", "Welch (1951)"):
        assert expected in html.text
        assert expected in markdown.text
    assert "polyline" in html.tags
    assert "•" in markdown.text
